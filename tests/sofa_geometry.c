/* One head, stored in each of the ways that SOFA allows and in some that it does not. */
#include "datasets/sofa/sofa_read.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <complex.h>
#include <netcdf.h>

#define PATH "head.sofa"

enum { STEP = 53, COUNT = 24, LENGTH = 200 };

static Responses *head(void)
{
    return simulated_responses(0, STEP);
}

/* The file must hold `expected`, `shift` samples later, and its remark must have `remark` in it. */
static void check_file(const Responses *expected, size_t shift, const char *remark)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Responses) read = sofa_read(PATH, &error);
    check(read, "%s", error->message);
    assert_int_equal(read->direction_count, expected->direction_count);
    check_near(read->rate_hz, expected->rate_hz, 0);
    for (size_t row = 0; row < expected->samples.rows; row++) {
        const size_t i = row % expected->direction_count, length = expected->samples.cols;
        check_near(direction_cosine(read->directions[i], expected->directions[i]), 1, 1e-12);
        check_near(read->delays[row], expected->delays[row], 1e-4);
        for (size_t time = 0; time < length; time++)
            check_near(matrix_row(read->samples, row)[(time + shift) % length],
                       matrix_row(expected->samples, row)[time], 1e-5);
    }
    if (remark)
        check_contains(read->remark ? read->remark : "", remark);
    else
        check(!read->remark, "%s", read->remark);
}

static void check_fault(const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Responses) read = sofa_read(PATH, &error);
    check_that(!read);
    check_contains(error->message, part);
}

/* Rolls, pitches and then yaws. */
static void turn(double *point, const double *angles)
{
    for (size_t axis = 0; axis < 3; axis++) {
        double *a = &point[(axis + 1) % 3], *b = &point[(axis + 2) % 3];
        const double complex turned = (*a + I * *b) * cexp(I * angles[axis]);
        *a = creal(turned);
        *b = cimag(turned);
    }
}

TEST(the_listener_may_stand_and_face_anywhere)
{
    g_autoptr(Responses) original = head();
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t trial = 0; trial < 6; trial++) {
        const bool moves = trial % 2;
        double sources[COUNT][3], places[COUNT][3], views[COUNT][3], ups[COUNT][3], angles[3] = {0};
        for (size_t i = 0; i < COUNT; i++) {
            const Direction at = original->directions[i];
            for (size_t axis = 0; axis < 3; axis++) {
                if (i == 0 || moves)
                    angles[axis] = 6 * gsl_rng_uniform(random);
                sources[i][axis] = 2 * (double[]){at.x, at.y, at.z}[axis];
                views[i][axis] = (double[]){3, 0, 0}[axis];
                ups[i][axis] = (double[]){0.2, 0, 1}[axis];
            }
            turn(sources[i], angles);
            turn(views[i], angles);
            turn(ups[i], angles);
            for (size_t axis = 0; axis < 3; axis++) {
                places[i][axis] = angles[axis] - 2;
                sources[i][axis] += places[i][axis];
            }
        }
        write_sofa(PATH, original, SOFA_CARTESIAN);
        put_sofa_variable(PATH, "SourcePosition", "MC", *sources);
        put_sofa_variable(PATH, "ListenerPosition", moves ? "MC" : "IC", *places);
        put_sofa_variable(PATH, "ListenerView", moves ? "MC" : "IC", *views);
        put_sofa_variable(PATH, "ListenerUp", moves ? "MC" : "IC", *ups);
        check_file(original, 0, NULL);
    }
}

TEST(a_turntable_and_a_moving_emitter_give_the_same_directions)
{
    g_autoptr(Responses) original = head();
    double sources[COUNT][3], views[COUNT][3], emitters[3][COUNT], origins[COUNT][3] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        const Direction at = original->directions[i];
        memcpy(sources[i], (double[]){0, direction_elevation_deg(at), 0}, sizeof *sources);
        memcpy(views[i], (double[]){-direction_azimuth_deg(at), 0, 1}, sizeof *views);
        for (size_t axis = 0; axis < 3; axis++)
            emitters[axis][i] = (double[]){at.x, at.y, at.z}[axis];
    }
    write_sofa(PATH, original, SOFA_PLAIN);
    put_sofa_variable(PATH, "SourcePosition", "MC", *sources);
    put_sofa_variable(PATH, "ListenerView", "MC", *views);
    put_sofa_text(PATH, "ListenerView", "Type", "spherical");
    for (size_t is_spherical = 0; is_spherical < 2; is_spherical++) {
        put_sofa_variable(PATH, "ListenerUp", "IC", (double[]){0, is_spherical ? 90 : 0, 1});
        check_file(original, 0, NULL);
    }
    put_sofa_variable(PATH, "ListenerUp", "IC", views[0]);
    check_fault("are parallel in measurement 1");

    for (unsigned way = SOFA_EMITTER_LAST; way <= SOFA_EMITTER_FIRST; way *= 2) {
        write_sofa(PATH, original, way);
        check_file(original, 0, NULL);
        put_sofa_variable(PATH, "SourcePosition", "MC", *origins);
        put_sofa_variable(PATH, "EmitterPosition", "ECM", *emitters);
        check_file(original, 0, NULL);
    }
}

TEST(each_position_has_its_own_units)
{
    g_autoptr(Responses) original = head();
    double in_cm[COUNT][3], in_radians[COUNT][3];
    for (size_t i = 0; i < COUNT; i++) {
        const Direction at = original->directions[i];
        memcpy(in_cm[i], (double[]){150 * at.x, 150 * at.y, 150 * at.z + 120}, sizeof *in_cm);
        memcpy(in_radians[i], (double[]){atan2(at.y, at.x), asin(at.z), 1}, sizeof *in_radians);
    }
    write_sofa(PATH, original, SOFA_CARTESIAN);
    put_sofa_variable(PATH, "SourcePosition", "MC", *in_cm);
    put_sofa_text(PATH, "SourcePosition", "Units", "centimetre");
    put_sofa_variable(PATH, "ListenerPosition", "IC", (double[]){0, 0, 1.2});
    check_file(original, 0, NULL);

    write_sofa(PATH, original, SOFA_PLAIN);
    put_sofa_variable(PATH, "SourcePosition", "MC", *in_radians);
    check_fault("seems to be in radians");
    put_sofa_text(PATH, "SourcePosition", "Units", "radian, radian, metre");
    check_file(original, 0, NULL);
    put_sofa_text(PATH, "SourcePosition", "Units", "rad,rad,m");
    check_file(original, 0, NULL);

    write_sofa(PATH, original, SOFA_PLAIN);
    for (const char *const *units = (const char *[]){"Grad, Grad, Meter", "grados grados metros",
                                                     "azimuth, elevation, radius", NULL};
         *units; units++) {
        put_sofa_text(PATH, "SourcePosition", "Units", *units);
        check_file(original, 0, NULL);
    }
}

TEST(what_was_never_written_takes_its_default)
{
    static const double unwritten[] = {NC_FILL_DOUBLE, NC_FILL_DOUBLE, NC_FILL_DOUBLE};
    g_autoptr(Responses) original = head();
    write_sofa(PATH, original, SOFA_PLAIN);
    put_sofa_variable(PATH, "ListenerUp", "IC", unwritten);
    put_sofa_variable(PATH, "ListenerPosition", "IC", unwritten);
    put_sofa_variable(PATH, "EmitterPosition", "RCI", (double[6]){0});
    check_file(original, 0, NULL);
    put_sofa_variable(PATH, "ListenerPosition", "IC", (double[]){1, NC_FILL_DOUBLE, 0});
    check_fault("ListenerPosition has a value that is missing");
}

TEST(the_ears_are_exchanged_only_if_the_levels_agree)
{
    static const double right_first[] = {0, -0.09, 0, 0, 0.09, 0};
    g_autoptr(Responses) original = head(), exchanged = head();
    original->delays[2] = exchanged->delays[COUNT + 2] = 3;
    for (size_t row = 0; row < original->samples.rows; row++)
        memcpy(matrix_row(exchanged->samples, (row + COUNT) % original->samples.rows),
               matrix_row(original->samples, row), LENGTH * sizeof(float));
    write_sofa(PATH, exchanged, SOFA_PLAIN);
    put_sofa_variable(PATH, "ReceiverPosition", "RCI", right_first);
    check_file(original, 0, "the ears were exchanged");
    write_sofa(PATH, original, SOFA_PLAIN);
    put_sofa_variable(PATH, "ReceiverPosition", "RCI", right_first);
    check_file(original, 0, NULL);
}

TEST(the_farthest_distance_is_used)
{
    g_autoptr(Responses) original = head();
    uint32_t thrice[3 * COUNT];
    double sources[3 * COUNT][3];
    for (uint32_t i = 0; i < 3 * COUNT; i++)
        thrice[i] = i / 3;
    g_autoptr(Responses) all = responses_select(original, thrice, G_N_ELEMENTS(thrice));
    for (size_t i = 0; i < G_N_ELEMENTS(thrice); i++) {
        /* The nearest set has directions of its own, and the rig has a little play. */
        sources[i][0] = direction_azimuth_deg(all->directions[i]) + (i % 3 == 0 ? 7 : 0);
        sources[i][1] = direction_elevation_deg(all->directions[i]);
        sources[i][2] = (double[]){1.2, 2, 1.8}[i % 3] - 0.01 * (double)(i % 2);
        responses_at(all, EAR_LEFT, i)[50] += i % 3 == 1 ? 0 : 1;
    }
    write_sofa(PATH, all, SOFA_PLAIN);
    put_sofa_variable(PATH, "SourcePosition", "MC", *sources);
    check_file(original, 0, "the farthest (2 m) is used; nearer measurements dropped: 48");

    g_autoptr(Responses) pair = responses_select(all, (uint32_t[]){2, 1}, 2),
                         farther = responses_select(all, (uint32_t[]){1}, 1);
    write_sofa("pair.sofa", pair, SOFA_PLAIN);
    put_sofa_variable("pair.sofa", "SourcePosition", "MC", (double[]){0, 0, 1.47, 0, 0, 1.5});
    g_autoptr(Responses) read = sofa_read("pair.sofa", NULL);
    check_that(matrices_are_equal(read->samples, farther->samples));

    for (size_t i = 0; i < COUNT; i++)
        memcpy(sources[i],
               (double[]){sources[3 * i + 1][0], sources[3 * i + 1][1], 1.5 + 0.1 * (double)i},
               sizeof *sources);
    write_sofa(PATH, original, SOFA_PLAIN);
    put_sofa_variable(PATH, "SourcePosition", "MC", *sources);
    check_file(original, 0, "from 1.5 to 3.8 m, and all are used");
}

/* By the sums themselves, at the bins from `first` up to half the rate. */
static void write_spectra(const Responses *responses, size_t first, double warp, double phase_sign)
{
    const size_t bins = LENGTH / 2 + 1 - first, rows = responses->samples.rows;
    g_autofree double *real = g_new(double, (rows * bins)),
                      *imaginary = g_new(double, (rows * bins)), *hz = g_new(double, bins);
    for (size_t i = 0; i < rows * bins; i++) {
        const double turns = (double)(first + i % bins) / LENGTH;
        const float *samples = responses_at(responses, i / bins % EAR_COUNT, i / bins / EAR_COUNT);
        double complex sum = 0;
        for (size_t time = 0; time < LENGTH; time++)
            sum += samples[time] * cexp(-2 * G_PI * I * turns * (double)time);
        real[i] = creal(sum);
        imaginary[i] = phase_sign * cimag(sum);
        hz[i % bins] = pow(2 * turns, warp) * responses->rate_hz / 2;
    }
    g_autoptr(Responses) shape =
        responses_new(g_memdup2(responses->directions, COUNT * sizeof(Direction)), COUNT, bins, 1);
    write_sofa(PATH, shape, SOFA_NO_SAMPLES);
    put_sofa_variable(PATH, "N", "N", hz);
    put_sofa_variable(PATH, "Data.Real", "MRN", real);
    put_sofa_variable(PATH, "Data.Imag", "MRN", imaginary);
}

TEST(transfer_functions_give_the_responses)
{
    g_autoptr(Responses) original = head();
    write_spectra(original, 0, 1, 1);
    check_file(original, 0, NULL);
    write_spectra(original, 1, 1, 1);
    g_autoptr(Responses) read = sofa_read(PATH, NULL);
    assert_int_equal(read->samples.cols, LENGTH);
    for (size_t time = 0; time < LENGTH; time++)
        check_near(read->samples.data[time], original->samples.data[time], 1e-3);
    write_spectra(original, 0, 2, 1);
    check_fault("not evenly spaced");
}

TEST(a_fill_value_is_never_a_sample)
{
    static const float fills[] = {NC_FILL_FLOAT, -9999, NAN};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(fills); i++) {
        const float fill = fills[i / 2];
        g_autoptr(Responses) original = head(), filled = head();
        for (size_t time = 150; time < LENGTH; time++) {
            responses_at(original, EAR_RIGHT, 4)[time] = 0;
            responses_at(filled, EAR_RIGHT, 4)[time] = fill;
        }
        for (size_t has_hole = 0; has_hole < 2; has_hole++) {
            if (has_hole)
                responses_at(filled, EAR_LEFT, 6)[30] = fill;
            write_sofa(PATH, filled, i % 2 ? SOFA_SHUFFLED : SOFA_FLOATS);
            if (fill != NC_FILL_FLOAT)
                put_sofa_number(PATH, "Data.IR", "missing_value", fill);
            if (has_hole)
                check_fault("response 7 of the left ear has a fill value");
            else
                check_file(original, 0, "taken for silence: 1");
        }
    }
}

static size_t peak_time(const float *samples)
{
    size_t peak = 0;
    for (size_t time = 0; time < LENGTH; time++) {
        if (fabsf(samples[time]) > fabsf(samples[peak]))
            peak = time;
    }
    return peak;
}

TEST(responses_that_wrap_round_are_turned_back)
{
    g_autoptr(Responses) original = head(), wrapped = head();
    for (size_t advance = 16; advance < 56; advance += 5) {
        for (size_t row = 0; row < original->samples.rows; row++) {
            for (size_t time = 0; time < LENGTH; time++)
                matrix_row(wrapped->samples, row)[time] =
                    matrix_row(original->samples, row)[(time + advance) % LENGTH];
        }
        write_sofa(PATH, wrapped, SOFA_PLAIN);
        g_autoptr(Responses) read = sofa_read(PATH, NULL);
        /* The originals open with 11 samples of silence, and may gain a millisecond more. */
        const size_t shift =
            LENGTH + peak_time(read->samples.data) - peak_time(original->samples.data);
        check_between((double)shift - LENGTH, -11, 44);
        check_file(original, shift, "wrapped round");
    }
}

TEST(responses_that_are_cut_short_do_not_wrap)
{
    g_autoptr(Responses) cut = head();
    for (size_t row = 0; row < cut->samples.rows; row++) {
        float *samples = matrix_row(cut->samples, row);
        for (size_t time = 0; time < LENGTH; time++)
            samples[time] = time > 0 && time < 12 ? 0 : 0.001F;
        samples[12] = 1;
        samples[LENGTH - 2] = 0.15F;
    }
    write_sofa(PATH, cut, SOFA_PLAIN);
    check_file(cut, 0, NULL);
}

TEST(ringing_is_not_taken_for_wrapping)
{
    g_autofree char *path = real_data("sofa/listen_1004_ringing.sofa");
    g_autoptr(Responses) read = sofa_read(path, NULL);
    check(!read->remark, "%s", read->remark);
}

TEST(delays_in_seconds_become_samples)
{
    g_autoptr(Responses) original = head(), in_seconds = head();
    for (size_t row = 0; row < original->samples.rows; row++) {
        original->delays[row] = 100 + (float)row;
        in_seconds->delays[row] = original->delays[row] / 44100;
    }
    write_sofa(PATH, in_seconds, SOFA_PLAIN);
    check_file(original, 0, "in seconds");
    for (size_t row = 0; row < original->samples.rows; row++)
        original->delays[row] = 0.002F * (float)row;
    write_sofa(PATH, original, SOFA_PLAIN);
    check_file(original, 0, NULL);
}

TEST(a_response_may_last_for_seconds)
{
    g_autoptr(Responses) lengthy = responses_new(
        g_memdup2(&(Direction){1, 0, 0}, sizeof(Direction)), 1, 4 * (size_t)48000, 48000);
    responses_at(lengthy, EAR_LEFT, 0)[48000] = responses_at(lengthy, EAR_RIGHT, 0)[48001] = 1;
    write_sofa(PATH, lengthy, SOFA_DEFLATED);
    check_file(lengthy, 0, NULL);
}

TEST(a_damaged_chunk_is_refused)
{
    g_autofree char *path = real_data("hutubs/pp2_HRIRs_measured.sofa");
    shell_do("cat '%s' >" PATH " && printf xxxx | dd of=" PATH " bs=1000 seek=800 conv=notrunc",
             path);
    check_fault("damaged");
}

TEST(mesh2hrtf_runs_forwards_and_opposed_cues_are_named)
{
    g_autoptr(Responses) original = head();
    write_spectra(original, 0, 1, -1);
    g_autoptr(Responses) unnamed = sofa_read(PATH, NULL);
    check_contains(unnamed->remark, "time differences oppose");
    put_sofa_text(PATH, NULL, "ApplicationName", "Mesh2HRTF");
    check_file(original, 0, "conjugate");
    write_spectra(original, 0, 1, 1);
    put_sofa_text(PATH, NULL, "ApplicationName", "Mesh2HRTF");
    check_file(original, 0, NULL);

    for (size_t i = 0; i < COUNT; i++) {
        original->delays[i] = (float)(60 * (1 + original->directions[i].y));
        original->delays[COUNT + i] = 60;
    }
    write_sofa(PATH, original, SOFA_PLAIN);
    check_file(original, 0, "time differences oppose");
}

TEST(stray_measurements_do_not_displace_a_set)
{
    static const double distances_m[][3] = {{1.5, 3, 3}, {1.5, 2, 3}, {0.5, 3, 3}, {1.5, 1.6, 0.4}};
    g_autoptr(Responses) original = head();
    uint32_t listed[COUNT + 2];
    for (uint32_t i = 0; i < COUNT + 2; i++)
        listed[i] = i % COUNT;
    g_autoptr(Responses) all = responses_select(original, listed, COUNT + 2);
    responses_at(all, EAR_LEFT, COUNT)[50] = responses_at(all, EAR_LEFT, COUNT + 1)[50] = 1;
    for (size_t way = 0; way < G_N_ELEMENTS(distances_m); way++) {
        double sources[COUNT + 2][3];
        for (size_t i = 0; i < COUNT + 2; i++) {
            sources[i][0] = direction_azimuth_deg(all->directions[i]);
            sources[i][1] = direction_elevation_deg(all->directions[i]);
            sources[i][2] = distances_m[way][i < COUNT ? 0 : i - COUNT + 1];
        }
        write_sofa(PATH, all, SOFA_PLAIN);
        put_sofa_variable(PATH, "SourcePosition", "MC", *sources);
        check_file(original, 0, "dropped: 2");
    }
}

RUN_TESTS(CASE(mesh2hrtf_runs_forwards_and_opposed_cues_are_named),
          CASE(stray_measurements_do_not_displace_a_set),
          CASE(the_listener_may_stand_and_face_anywhere),
          CASE(a_turntable_and_a_moving_emitter_give_the_same_directions),
          CASE(each_position_has_its_own_units), CASE(what_was_never_written_takes_its_default),
          CASE(the_ears_are_exchanged_only_if_the_levels_agree),
          CASE(the_farthest_distance_is_used), CASE(transfer_functions_give_the_responses),
          CASE(a_fill_value_is_never_a_sample), CASE(responses_that_wrap_round_are_turned_back),
          CASE(responses_that_are_cut_short_do_not_wrap), CASE(ringing_is_not_taken_for_wrapping),
          CASE(delays_in_seconds_become_samples), CASE(a_response_may_last_for_seconds),
          CASE(a_damaged_chunk_is_refused))
