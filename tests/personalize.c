/* From measures or measurements to a file, and that file in other people's players. */
#include "audio/synthesis.h"
#include "complete/sparse_study.h"
#include "datasets/locate.h"
#include "datasets/mat/matfile.h"
#include "datasets/sofa/sofa_read.h"
#include "personal/itd.h"
#include "scores/comparison.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <mysofa.h>

/* In samples. The first time that a quarter of the peak is reached. */
static size_t arrival(const float *samples, size_t count, size_t stride, double *energy)
{
    float peak = 0;
    for (size_t i = 0; i < count; i++) {
        peak = fmaxf(peak, fabsf(samples[i * stride]));
        *energy += samples[i * stride] * samples[i * stride];
    }
    size_t time = 0;
    while (fabsf(samples[time * stride]) < peak / 4)
        time++;
    return time;
}

static void check_left_is_louder_and_earlier(const float *left, const float *right, size_t count,
                                             size_t stride)
{
    double left_energy = 0, right_energy = 0;
    check_between((double)arrival(right, count, stride, &right_energy) -
                      (double)arrival(left, count, stride, &left_energy),
                  24, 38);
    check_between(10 * log10(left_energy / right_energy), 9, 30);
}

static void check_in_players(const char *path, int rate_hz)
{
    int length = 0, status = 0;
    struct MYSOFA_EASY *set = mysofa_open(path, (float)rate_hz, &length, &status);
    check(set && status == MYSOFA_OK && length == SYNTHESIS_LENGTH, "libmysofa gives %d", status);
    float left[SYNTHESIS_LENGTH], right[SYNTHESIS_LENGTH], delays[EAR_COUNT];
    mysofa_getfilter_float_nointerp(set, 0.17F, 0.98F, 0, left, right, &delays[EAR_LEFT],
                                    &delays[EAR_RIGHT]);
    mysofa_close(set);
    check_that(delays[EAR_LEFT] == 0 && delays[EAR_RIGHT] == 0);
    check_left_is_louder_and_earlier(left, right, SYNTHESIS_LENGTH, 1);

    shell_do("timeout -s KILL 60 ffmpeg -y -v error -f lavfi -i 'aevalsrc=eq(n\\,0):s=%d:d=0.1' "
             "-af sofalizer=sofa=%s:rotation=80:normalize=0 -f f32le played.raw",
             rate_hz, path);
    g_autofree char *played = NULL;
    size_t size = 0;
    check_that(g_file_get_contents("played.raw", &played, &size, NULL) && size > 8000);
    check_left_is_louder_and_earlier((const float *)(void *)played,
                                     (const float *)(void *)played + 1,
                                     size / sizeof(float) / EAR_COUNT, EAR_COUNT);
}

/* What OpenAL Soft's makemhr asks of a grid. */
static void check_rings(const Responses *responses)
{
    for (size_t first = 0, end = 0, ring = 0; first < responses->direction_count;
         first = end, ring++) {
        const double elevation_deg = -90 + 5 * (double)ring;
        while (end < responses->direction_count &&
               fabs(direction_elevation_deg(responses->directions[end]) - elevation_deg) < 1e-6)
            end++;
        check_that(fabs(elevation_deg) == 90 ? end - first == 1 : end - first > 1);
        for (size_t i = first; i < end; i++)
            check_near(direction_azimuth_deg(responses->directions[i]),
                       360 * (double)(i - first) / (double)(end - first), 1e-6);
    }
    check_near(responses->directions[responses->direction_count - 1].z, 1, 1e-9);
}

TEST(players_put_a_source_on_the_left_in_the_left_ear)
{
    link_cipic("few", "0[0-2]?");
    write_text("me.csv", "measure,value\nx1,15.5\nx3,20\nd5,6.5\n");
    g_auto(Outcome) outcome = shell("earmap personalize --data few --anthro me.csv -o me.sofa");
    check_contains(outcome.errors, "x2 (head height)");
    check_contains(outcome.output, "population mean");
    check_in_players("me.sofa", 44100);
    shell_do("earmap personalize --data few --anthro me.csv -o round.sofa --rate 48000 --grid "
             "sphere --diffuse-field --method intra-pca");
    check_in_players("round.sofa", 48000);
    g_autoptr(Responses) round = sofa_read("round.sofa", NULL);
    check_rings(round);
    g_autoptr(Head) profile = head_of(round, PAPER_BINS);
    double powers[2] = {0};
    for (size_t i = 0; i < 2 * profile->spectra_db.rows; i++)
        powers[i % 2] += pow(10, matrix_row(profile->spectra_db, i / 2)[i % 2 ? 10 : 150] / 10);
    check_near(10 * log10(powers[0] / powers[1]), 0, 0.1);
}

/* A measured ear is rougher than any prediction. */
TEST(responses_keep_the_magnitudes_and_the_itd_at_a_safe_level)
{
    g_autofree char *path = real_data("cipic/standard_hrir_database/subject_003/hrir_final.mat");
    g_autoptr(Responses) measured = locate_read_file(path, NULL);
    g_autoptr(Head) wanted = head_of(measured, PAPER_BINS);
    for (int rate_hz = 44100; rate_hz <= 48000; rate_hz += 3900) {
        g_autoptr(Responses) made = synthesize(wanted, rate_hz, &ALONE, NULL);
        g_autoptr(Head) achieved = head_of(made, PAPER_BINS);
        const Comparison comparison = compare_heads(achieved, wanted);
        check_between(comparison.levelled.sd_db[BAND_ALL], 0, 0.3);
        check_between(comparison.itd_error_us, 0, 3);
        float loudest_db = -INFINITY;
        for (size_t i = 0; i < achieved->spectra_db.rows * PAPER_BINS; i++)
            loudest_db =
                fmaxf(loudest_db, matrix_row(achieved->spectra_db, i / PAPER_BINS)[i % PAPER_BINS]);
        check_between(loudest_db, -1, 0);
    }
}

static double error_of(const char *subject_path, const char *options)
{
    shell_do("earmap personalize --data others --measured five.sofa -o guess.sofa %s", options);
    g_autoptr(json_t) report =
        shell_json("earmap compare guess.sofa '%s' --format json", subject_path);
    return number_at(report, "aligned_sd_db/0.2-15");
}

TEST(five_measurements_at_any_level_beat_the_mean_for_held_out_subjects)
{
    static const char *const subjects[][2] = {{"003", "1??|0[1-9]?|00[89]"},
                                              {"061", "1??|0[0-5]?|06[05]"},
                                              {"163", "0??|1[0-5]?|16[25]"}};
    static const uint32_t spreads[][5] = {
        {608, 640, 66, 1166, 624}, {305, 905, 345, 945, 624}, {612, 8, 1240, 648, 424}};
    double gain_db = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        link_cipic("others", subjects[i][1]);
        g_autofree char *relative = g_strdup_printf(
                            "cipic/standard_hrir_database/subject_%s/hrir_final.mat",
                            subjects[i][0]),
                        *path = real_data(relative);
        g_autoptr(Responses) all = locate_read_file(path, NULL),
                             five = responses_select(all, spreads[i], 5);
        row_add(five->samples.data, 30 * (float)i, five->samples.data,
                five->samples.rows * five->samples.stride);
        write_sofa("five.sofa", five, SOFA_PLAIN);
        gain_db += (error_of(path, "--method mean") - error_of(path, "")) / 3;
    }
    check_between(gain_db, 0.7, 2);
}

static double itd_error_us(const Database *database, const GArray *training, const Subject *subject)
{
    float predicted_us[1250];
    MatArray onsets[] = {{.name = "OnL"}, {.name = "OnR"}};
    check_that(matfile_read(subject->source, onsets, 2, NULL));
    itd_from_measures(database, training, &subject->measures, predicted_us);
    double error_us = 0;
    for (size_t i = 0; i < 1250; i++)
        error_us += fabs(predicted_us[i % 25 * 50 + i / 25] -
                         (onsets[0].values[i] - onsets[1].values[i]) / 0.0441) /
                    1250;
    matfile_clear(onsets, 2);
    return error_us;
}

TEST(the_itd_of_held_out_subjects_is_near_their_stored_onsets)
{
    g_autofree char *cipic = real_data("cipic");
    g_autoptr(Dataset) dataset = locate_open(cipic, NULL);
    g_autoptr(GPtrArray) measured = dataset_measured_subjects(dataset, 0);
    g_autoptr(Engine) engine = engine_new(dataset, 0, 0);
    g_autoptr(Run) run = run_start(engine, &(Settings){0}, &(Job){{0}, {&STAGE_DATABASE}}, 1);
    while (run_wait(run))
        continue;
    double error_us = 0;
    for (size_t i = 0; i < measured->len; i++) {
        g_autoptr(GArray) training = g_array_new(false, false, sizeof(uint32_t));
        for (size_t j = 0; j < measured->len; j++) {
            const uint32_t place = (uint32_t)((const Subject *)measured->pdata[j])->person;
            if (j / 7 != i / 7)
                g_array_append_val(training, place);
        }
        error_us += itd_error_us(run_value(run, 0, &STAGE_DATABASE), training, measured->pdata[i]) /
                    measured->len;
    }
    print_message("mean ITD error: %.2f microseconds\n", error_us);
    check_between(error_us, 10, 24);
}

TEST(a_failure_leaves_the_old_file)
{
    write_text("me.csv", "x3\n20\n");
    write_text("kept/me.sofa", "precious");
    check_refused(
        1, "cannot write",
        "ulimit -f 2000; earmap personalize --anthro me.csv --method mean -o kept/me.sofa");
    check_refused(1, "head depth",
                  "echo x3,195 >slip.csv; earmap personalize --anthro slip.csv -o kept/me.sofa");
    check_refused(2, "replace an input", "earmap personalize --anthro me.csv -o ./me.csv");
    check_refused(2, "--anthro or --measured", "earmap personalize -o kept/me.sofa");
    g_autofree char *left = shell_output("ls kept; cat kept/me.sofa");
    assert_string_equal(left, "me.sofa\nprecious");
}

RUN_TESTS(CASE(players_put_a_source_on_the_left_in_the_left_ear),
          CASE(responses_keep_the_magnitudes_and_the_itd_at_a_safe_level),
          CASE(five_measurements_at_any_level_beat_the_mean_for_held_out_subjects),
          CASE(the_itd_of_held_out_subjects_is_near_their_stored_onsets),
          CASE(a_failure_leaves_the_old_file))
