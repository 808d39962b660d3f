/* Taking rooms and equipment out of measurements, and finding those that are faulty. */
#include "audio/direct_sound.h"
#include "audio/examination.h"
#include "datasets/locate.h"
#include "hrtf/heads.h"
#include "tests/support/heads.h"
#include "tests/support/room.h"

#include <gsl/gsl_randist.h>

enum { AHEAD, FRONT_LEFT, FRONT_RIGHT, LEFT, RIGHT, BACK_LEFT, BEHIND };

/* Twelve of CIPIC's heads, read once. */
static const Population *population(void)
{
    static const int numbers[] = {10, 18, 20, 27, 33, 40, 44, 48, 50, 51, 58, 59};
    static Head *owned[G_N_ELEMENTS(numbers)], heads[G_N_ELEMENTS(numbers)];
    static Population all = {
        .heads = heads, .count = G_N_ELEMENTS(numbers), .people = G_N_ELEMENTS(numbers)};
    for (size_t i = 0; !all.mean && i < all.count; i++) {
        owned[i] = cipic_head(numbers[i]);
        heads[i] = *owned[i];
    }
    if (!all.mean)
        all.mean = heads_mean(heads, all.count);
    return &all;
}

static Responses *real_set(const char *relative)
{
    g_autofree char *path = real_data(relative);
    Responses *responses = locate_read_file(path, NULL);
    check(responses, "cannot read %s", path);
    return responses;
}

static Responses *stranger(void)
{
    return real_set("cipic/standard_hrir_database/subject_061/hrir_final.mat");
}

/* Takes the responses. */
static Examination *examined(Responses *responses, GError **error)
{
    const Population *others = population();
    g_autoptr(RawTakes) raw = raw_takes_new("mine");
    raw_takes_add(raw, responses, NULL);
    return examine(raw, others, &ALONE, error);
}

static Examination *accepted(Responses *responses)
{
    g_autoptr(GError) error = NULL;
    Examination *examination = examined(responses, &error);
    check(examination, "%s", error->message);
    return examination;
}

static void check_refusal(Responses *responses, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Examination) examination = examined(responses, &error);
    check(!examination, "accepted, and not refused with '%s'", part);
    check_contains(error->message, part);
}

/* The RMS difference from 500 Hz to 12 kHz, less what all of an ear's directions share. */
static double relative_gap_db(const Head *one, const Head *other)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < (size_t)EAR_COUNT * 135; i++) {
        double total = 0, squares = 0;
        for (size_t direction = 0; direction < one->count; direction++, count++) {
            const double gap = head_spectrum(one, i % 2, direction)[5 + i / 2] -
                               head_spectrum(other, i % 2, direction)[5 + i / 2];
            total += gap;
            squares += gap * gap;
        }
        sum += squares - total * total / (double)one->count;
    }
    return sqrt(sum / (double)count);
}

static void check_room(const Room *room, double window_ms, double most_gap_db,
                       double most_itd_error_us)
{
    g_autoptr(Responses) all = stranger(), clean = at_ear_level(NULL, all);
    g_autoptr(Head) truth = head_of(clean, FULL_BINS);
    g_autoptr(Examination) found = accepted(at_ear_level(room, all));
    check_that(found->conditioned->count == EAR_LEVEL_COUNT);
    check_near(found->takes->window_ms, window_ms, 0.25);
    check_between(relative_gap_db(found->takes->recorded, truth), 2 * most_gap_db, 20);
    check_between(relative_gap_db(found->conditioned, truth), 0, most_gap_db);
    check_near(head_ild_db(found->conditioned, AHEAD), head_ild_db(truth, AHEAD), 1.2);
    double itd_error_us = 0;
    for (size_t i = 0; i < EAR_LEVEL_COUNT; i++)
        itd_error_us += fabsf(found->conditioned->itds_us[i] - truth->itds_us[i]) / EAR_LEVEL_COUNT;
    check_between(itd_error_us, 0, most_itd_error_us);
}

TEST(rooms_are_cut_off_and_equipment_is_taken_out)
{
    check_room(&LIVING_ROOM, 3, 1.3, 15);
    Room room = LIVING_ROOM;
    room.seed = 1;
    room.rate_hz = 96000;
    room.bounce_ms = 1.8;
    room.reverberant_share = 3;
    room.colour_db = 8;
    room.mismatch_db = -5;
    room.gains_db = 10;
    room.level_db = 60;
    check_room(&room, 1.8, 1.6, 50);
    check_room(&(Room){.rate_hz = 44100,
                       .length_s = 1,
                       .bounce_ms = 8,
                       .reverberant_share = 2,
                       .decay_s = 1.5,
                       .delay_ms = 200,
                       .level_db = -80},
               3, 1.3, 15);
}

TEST(the_result_is_the_same_whatever_the_colour_and_the_mismatch)
{
    g_autoptr(Responses) all = stranger();
    Room room = {
        .rate_hz = 48000, .length_s = 0.1, .bounce_ms = 3, .bounce_gain = 0.5, .delay_ms = 10};
    g_autoptr(Examination) plain = accepted(at_ear_level(&room, all));
    room.colour_db = 5;
    room.mismatch_db = 3;
    for (room.seed = 1; room.seed <= 4; room.seed++) {
        g_autoptr(Examination) coloured = accepted(at_ear_level(&room, all));
        check_near(curve_mean_db(coloured->equipment.mismatch_db, FULL_BINS) -
                       curve_mean_db(plain->equipment.mismatch_db, FULL_BINS),
                   3, 0.15);
        check_between(distance_between(coloured->conditioned->spectra_db.data,
                                       plain->conditioned->spectra_db.data, FULL_BINS) /
                          sqrt(FULL_BINS),
                      0, 0.6);
    }
}

TEST(an_ear_keeps_its_own_treble_and_a_microphone_loses_its_curve)
{
    static const uint32_t places[] = {8, 608, 1208};
    const Treatment treatment = {.is_mismatched = true, .end_bin = FULL_BINS};
    const Head *mean = population()->mean;
    g_autoptr(Head) lopsided = head_select(mean, places, 3), tilted = head_select(mean, places, 3);
    for (size_t i = 0; i < (size_t)3 * FULL_BINS; i++) {
        const size_t bin = i % FULL_BINS;
        head_spectrum(lopsided, EAR_LEFT, i / FULL_BINS)[bin] += bin > 80 ? 7 : 3;
        head_spectrum(tilted, EAR_LEFT, i / FULL_BINS)[bin] += 3 * log2f((float)(bin + 1) / 16);
    }
    check_near(equipment_remove(lopsided, places, mean, &treatment).mismatch_db[127], 3, 0.2);
    check_near(equipment_remove(tilted, places, mean, &treatment).mismatch_db[63], 6, 1);
}

TEST(the_mean_stands_in_above_the_rate_and_the_sweep)
{
    g_autoptr(Responses) all = stranger();
    Room room = LIVING_ROOM;
    room.top_hz = 12000;
    g_autoptr(Examination) swept = accepted(at_ear_level(&room, all));
    check_between(spectrum_frequency_hz(FULL_BINS, swept->treatment.end_bin), 11500, 12600);
    room.rate_hz = 16000;
    g_autoptr(Examination) slow = accepted(at_ear_level(&room, all));
    check_between(spectrum_frequency_hz(FULL_BINS, slow->treatment.end_bin), 7000, 8000);
    check_that(slow->conditioned->count == EAR_LEVEL_COUNT);
    check_that(head_spectrum(slow->conditioned, EAR_LEFT, 0)[100] ==
               head_spectrum(population()->mean, EAR_LEFT, slow->places[0])[100]);
}

TEST(laboratory_data_loses_only_its_level)
{
    g_autoptr(Responses) all = stranger(), clean = at_ear_level(NULL, all);
    g_autoptr(Head) truth = head_of(clean, FULL_BINS);
    g_autoptr(Examination) found = accepted(g_steal_pointer(&clean));
    check_that(found->takes->is_laboratory);
    for (size_t i = 0; i < truth->spectra_db.rows * FULL_BINS; i++)
        check_near(found->conditioned->spectra_db.data[i] + found->equipment.level_db,
                   truth->spectra_db.data[i], 1e-4);
}

static void check_all_are_sound(Responses *responses, const char *name)
{
    g_autoptr(Examination) found = accepted(responses);
    check(found->takes->window_ms == 0, "a room in %s", name);
    for (const Take *take = found->takes->at; take < found->takes->at + found->takes->count; take++)
        check(take->verdict <= VERDICT_UNMATCHED, "%s: %s is %s", name, take->name,
              verdict_name(take->verdict));
}

TEST(real_ears_from_other_laboratories_are_never_set_aside)
{
    static const char *const files[] = {
        "hutubs/pp1_HRIRs_measured.sofa", "hutubs/pp2_HRIRs_measured.sofa",
        "hutubs/pp3_HRIRs_measured.sofa", "hutubs/pp4_HRIRs_measured.sofa",
        "hutubs/pp5_HRIRs_measured.sofa", "sofa/listen_1002_48k.sofa"};
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        Responses *all = real_set(files[i]);
        check_all_are_sound(at_ear_level(NULL, all), files[i]);
        for (size_t count = 3; count < 30; count *= 2) {
            g_autofree uint32_t *order = random_permutation(random, all->direction_count);
            check_all_are_sound(responses_select(all, order, count), files[i]);
        }
        check_all_are_sound(all, files[i]);
    }
}

static void exchange_ears(const Responses *responses, size_t direction)
{
    float *left = responses_at(responses, EAR_LEFT, direction),
          *right = responses_at(responses, EAR_RIGHT, direction);
    for (size_t time = 0; time < responses->samples.cols; time++) {
        const float kept = left[time];
        left[time] = right[time];
        right[time] = kept;
    }
}

static void clip(const Responses *responses, size_t direction, float share)
{
    float *samples = responses_at(responses, EAR_LEFT, direction), peak = 0;
    for (size_t time = 0; time < responses->samples.cols; time++)
        peak = fmaxf(peak, fabsf(samples[time]));
    for (size_t time = 0; time < responses->samples.cols; time++)
        samples[time] = CLAMP(samples[time], -share * peak, share * peak);
}

static void check_only_fault(Responses *responses, size_t take, Verdict verdict)
{
    g_autoptr(Examination) found = accepted(responses);
    const Take *faulty = &found->takes->at[take];
    check(faulty->verdict == verdict, "%s is %s", faulty->name, verdict_name(faulty->verdict));
    check_that(found->conditioned->count == EAR_LEVEL_COUNT - 1);
}

TEST(one_faulty_measurement_is_set_aside)
{
    static const uint32_t each[] = {0, 1, 2, 3, 4, 5, 6};
    static const struct {
        size_t take;
        double azimuth_deg;
    } slips[] = {{FRONT_LEFT, 150}, {LEFT, 30}, {AHEAD, 45}, {AHEAD, 190}, {BACK_LEFT, 45}};
    g_autoptr(Responses) all = stranger(), sound = at_ear_level(&LIVING_ROOM, all);
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        Responses *slipped = responses_select(sound, each, EAR_LEVEL_COUNT);
        slipped->directions[slips[i].take] = direction_from_spherical(slips[i].azimuth_deg, 0);
        check_only_fault(slipped, slips[i].take, VERDICT_MISPLACED);
    }
    Responses *faulty = responses_select(sound, each, EAR_LEVEL_COUNT);
    exchange_ears(faulty, FRONT_RIGHT);
    check_only_fault(faulty, FRONT_RIGHT, VERDICT_EXCHANGED);
    faulty = responses_select(sound, each, EAR_LEVEL_COUNT);
    clip(faulty, LEFT, 0.5F);
    check_only_fault(faulty, LEFT, VERDICT_CLIPPED);
    faulty = responses_select(sound, each, EAR_LEVEL_COUNT);
    memset(responses_at(faulty, EAR_RIGHT, BEHIND), 0, faulty->samples.cols * sizeof(float));
    check_only_fault(faulty, BEHIND, VERDICT_SILENT);
    for (size_t i = 0; i < EAR_LEVEL_COUNT; i++)
        exchange_ears(sound, i);
    check_refusal(g_steal_pointer(&sound), "wrong way round");
}

typedef enum { ONE_EAR_TWICE, EACH_NORMALIZED, DEAD_MICROPHONE } Mishap;

static Responses *recorded_with(const Responses *all, Mishap mishap)
{
    g_autoptr(gsl_rng) random = random_new(1);
    Responses *made = at_ear_level(&LIVING_ROOM, all);
    for (size_t i = 0; i < EAR_LEVEL_COUNT; i++) {
        const float *left = responses_at(made, EAR_LEFT, i);
        float *right = responses_at(made, EAR_RIGHT, i), left_peak = 0, right_peak = 0;
        for (size_t time = 0; time < made->samples.cols; time++) {
            left_peak = fmaxf(left_peak, fabsf(left[time]));
            right_peak = fmaxf(right_peak, fabsf(right[time]));
        }
        for (size_t time = 0; time < made->samples.cols; time++) {
            const float samples[] = {[ONE_EAR_TWICE] = left[time],
                                     [EACH_NORMALIZED] = right[time] * left_peak / right_peak,
                                     [DEAD_MICROPHONE] =
                                         (float)gsl_ran_gaussian_ziggurat(random, 1e-5)};
            right[time] = samples[mishap];
        }
    }
    return made;
}

TEST(a_mishap_to_every_file_is_refused)
{
    g_autoptr(Responses) all = stranger();
    check_refusal(recorded_with(all, ONE_EAR_TWICE), "no louder");
    check_refusal(recorded_with(all, EACH_NORMALIZED), "one gain");
    check_refusal(recorded_with(all, DEAD_MICROPHONE), "check the microphones");
}

TEST(a_start_that_has_wrapped_round_to_the_end_is_found)
{
    g_autoptr(Responses) all = stranger();
    Responses *plain = at_ear_level(&LIVING_ROOM, all), *turned = at_ear_level(&LIVING_ROOM, all);
    const size_t length = plain->samples.cols;
    for (size_t row = 0; row < plain->samples.rows; row++) {
        const size_t shift = arrival_of(plain, row % EAR_LEVEL_COUNT).onset + 3;
        for (size_t time = 0; time < length; time++)
            matrix_row(turned->samples, row)[time] =
                matrix_row(plain->samples, row)[(time + shift) % length];
    }
    g_autoptr(Examination) one = accepted(plain), other = accepted(turned);
    check_that(other->conditioned->count == EAR_LEVEL_COUNT);
    check_between(relative_gap_db(one->conditioned, other->conditioned), 0, 0.5);
}

TEST(coarse_samples_are_not_taken_for_clipping)
{
    g_autoptr(Responses) all = stranger();
    for (size_t i = 0; i < all->samples.rows * all->samples.stride; i++)
        all->samples.data[i] = roundf(all->samples.data[i] * 300) / 32768;
    for (size_t row = 0; row < all->samples.rows; row++)
        check_that(
            !response_is_clipped(all, row % EAR_COUNT, row / EAR_COUNT, all->direction_count));
}

/* With the time and level differences of a head, and noise that dies away in `decay` samples. */
static Responses *headless(const Responses *like, double decay, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    Responses *made = at_ear_level(NULL, like);
    for (size_t row = 0; row < made->samples.rows; row++) {
        const double side =
            made->directions[row % EAR_LEVEL_COUNT].y * (row < EAR_LEVEL_COUNT ? 1 : -1);
        for (size_t time = 0; time < made->samples.cols; time++) {
            const double since = (double)time - round(40 - 14 * side);
            const double sample =
                since == 0 ? 1 : gsl_ran_ugaussian(random) * exp(-fabs(since) / decay);
            matrix_row(made->samples, row)[time] =
                since < 0 && isfinite(decay) ? 0 : (float)(sample * pow(2, side));
        }
    }
    return made;
}

TEST(what_is_not_from_a_head_is_refused)
{
    g_autoptr(Responses) all = stranger();
    for (uint64_t seed = 0; seed < 3; seed++) {
        check_refusal(headless(all, INFINITY, seed), "not from a head");
        check_refusal(headless(all, 15, seed), "not from a head");
        g_autoptr(Responses) impulses = headless(all, 1e-3, seed);
        Room room = LIVING_ROOM;
        room.seed = seed;
        check_refusal(at_ear_level(&room, impulses), "not from a head");
        check_refusal(g_steal_pointer(&impulses), "not from a head");
    }
}

static void delay_ear(const Responses *responses, Ear ear, size_t direction, size_t samples)
{
    float *response = responses_at(responses, ear, direction);
    memmove(response + samples, response, (responses->samples.cols - samples) * sizeof *response);
    memset(response, 0, samples * sizeof *response);
}

TEST(an_offset_between_the_ears_is_taken_out)
{
    g_autoptr(Responses) all = stranger();
    g_autoptr(Examination) on_time = accepted(at_ear_level(&LIVING_ROOM, all));
    check_that(on_time->offset_us == 0);
    for (size_t samples = 5, ear = 0; samples < 600; samples *= 3, ear = 1 - ear) {
        Responses *late = at_ear_level(&LIVING_ROOM, all);
        for (size_t i = 0; i < EAR_LEVEL_COUNT; i++)
            delay_ear(late, ear, i, samples);
        const double offset_us = (ear == EAR_LEFT ? 1e6 : -1e6) * (double)samples / late->rate_hz;
        g_autoptr(Examination) found = accepted(late);
        check_near(found->offset_us, offset_us, 30);
        for (size_t i = 0; i < EAR_LEVEL_COUNT; i++)
            check(found->takes->at[i].verdict == VERDICT_SOUND, "%zu samples late, take %zu is %s",
                  samples, i, verdict_name(found->takes->at[i].verdict));
        for (size_t i = 0; i < EAR_LEVEL_COUNT; i++)
            check_near(found->conditioned->itds_us[i], on_time->conditioned->itds_us[i], 35);
    }
    Responses *one_late = at_ear_level(&LIVING_ROOM, all);
    delay_ear(one_late, EAR_LEFT, FRONT_LEFT, 40);
    check_only_fault(one_late, FRONT_LEFT, VERDICT_OUT_OF_STEP);
}

/* What the microphones record of a sweep from one frequency to another, at one direction. */
static Responses *swept(const Responses *responses, double from_hz, double to_hz, double seconds)
{
    const size_t count = (size_t)(seconds * responses->rate_hz), taps = responses->samples.cols;
    Responses *recorded = responses_new(g_memdup2(responses->directions, sizeof(Direction)), 1,
                                        count + taps, responses->rate_hz);
    const double growth = log(to_hz / from_hz) / seconds;
    for (size_t time = 0; time < count; time++) {
        const double phase =
            2 * G_PI * from_hz * expm1(growth * (double)time / responses->rate_hz) / growth;
        const float sample = (float)sin(phase);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            const float *response = responses_at(responses, ear, 0);
            float *heard = responses_at(recorded, ear, 0) + time;
            for (size_t tap = 0; tap < taps; tap++)
                heard[tap] += sample * response[tap];
        }
    }
    return recorded;
}

TEST(a_recorded_sweep_is_no_impulse_response)
{
    g_autoptr(Responses) all = stranger(), clean = at_ear_level(NULL, all),
                         room = at_ear_level(&LIVING_ROOM, all);
    check_refusal(swept(clean, 20, 20000, 2), "deconvolve");
    check_refusal(swept(clean, 18000, 100, 0.1), "deconvolve");
    check_refusal(swept(room, 50, 16000, 0.3), "deconvolve");
}

RUN_TESTS(CASE(an_offset_between_the_ears_is_taken_out),
          CASE(a_recorded_sweep_is_no_impulse_response),
          CASE(rooms_are_cut_off_and_equipment_is_taken_out),
          CASE(the_result_is_the_same_whatever_the_colour_and_the_mismatch),
          CASE(an_ear_keeps_its_own_treble_and_a_microphone_loses_its_curve),
          CASE(the_mean_stands_in_above_the_rate_and_the_sweep),
          CASE(laboratory_data_loses_only_its_level),
          CASE(real_ears_from_other_laboratories_are_never_set_aside),
          CASE(one_faulty_measurement_is_set_aside), CASE(a_mishap_to_every_file_is_refused),
          CASE(a_start_that_has_wrapped_round_to_the_end_is_found),
          CASE(coarse_samples_are_not_taken_for_clipping), CASE(what_is_not_from_a_head_is_refused))
