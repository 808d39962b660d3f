/* From a head to a file, and that file in ffmpeg. */
#include "datasets/head_export.h"
#include "datasets/locate.h"
#include "tests/support/audio.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#ifdef HAVE_LIBMYSOFA
#include <mysofa.h>
#endif

/* After mysofa.h, which has a member named I. */
#include <complex.h>

static const char *const CIPIC = "cipic/standard_hrir_database/subject_003/hrir_final.mat",
                         *const HUTUBS = "hutubs/pp2_HRIRs_measured.sofa",
                         *const LISTEN = "sofa/listen_1002_48k.sofa";

static Responses *read_set(const char *path)
{
    g_autoptr(GError) error = NULL;
    Responses *responses = locate_read_file(path, &error);
    check(responses, "%s", error->message);
    return responses;
}

static Head *read_head(const char *path)
{
    g_autoptr(Responses) responses = read_set(path);
    return head_of(responses, FULL_BINS);
}

static Head *real_head(const char *relative)
{
    g_autofree char *path = real_data(relative);
    return read_head(path);
}

static Head *simulated_head(void)
{
    g_autoptr(Responses) responses = simulated_responses(0, 7);
    return head_of(responses, FULL_BINS);
}

static ExportReport write_set(const Head *head, ExportOptions options)
{
    options.method = options.database = "test";
    ExportReport report = {0};
    g_autoptr(GError) error = NULL;
    check(head_export(head, &options, &ALONE, &report, &error), "%s", error->message);
    return report;
}

/* By the definition of the transform. */
static double complex transfer_at(const Responses *set, Ear ear, size_t direction, double hz)
{
    double complex sum = 0;
    for (size_t i = 0; i < set->samples.cols; i++)
        sum += responses_at(set, ear, direction)[i] *
               cexp(-2 * G_PI * I * hz * (double)i / set->rate_hz);
    return sum;
}

static double level_db(const Responses *set, Ear ear, size_t direction, double hz)
{
    return 20 * log10(cabs(transfer_at(set, ear, direction, hz)));
}

static double ild_db(const Responses *set, size_t direction)
{
    return 10 * log10(responses_energy(set, EAR_LEFT, direction) /
                      responses_energy(set, EAR_RIGHT, direction));
}

static void check_for_analysis(const char *relative, double rate_hz)
{
    g_autofree char *path = real_data(relative);
    g_autoptr(Responses) measured = read_set(path);
    g_autoptr(Head) head = head_of(measured, FULL_BINS);
    g_auto(ExportReport) report = write_set(
        head, (ExportOptions){.purpose = PURPOSE_ANALYSIS, .rate_hz = rate_hz, .path = "a.sofa"});
    check_that(report.directions == head->count && isnan(report.extrapolated_below_deg));
    check_between(report.sd_db, 0, 0.01);
    g_autoptr(Responses) written = read_set("a.sofa");
    g_autoptr(Head) achieved = head_of(written, FULL_BINS);
    double ild_error_db = 0, itd_error_us = 0;
    for (size_t i = 0; i < head->count; i++) {
        const double hz = spectrum_frequency_hz(FULL_BINS, i % FULL_BINS);
        check_near(level_db(written, i % EAR_COUNT, i, hz),
                   level_db(measured, i % EAR_COUNT, i, hz), 0.3);
        ild_error_db += fabs(ild_db(written, i) - ild_db(measured, i)) / (double)head->count;
        itd_error_us += fabsf(achieved->itds_us[i] - head->itds_us[i]) / (double)head->count;
    }
    check_between(ild_error_db, 0, 0.03);
    check_between(itd_error_us, 0, 1);
}

TEST(a_set_for_analysis_gives_back_the_measurements)
{
    check_for_analysis(CIPIC, 44100);
    check_for_analysis(HUTUBS, 44100);
    check_for_analysis(HUTUBS, 48000);
}

/* White noise, and noise that is mostly bass, as music is: mono, in two unrelated channels, and the
 * same in both. */
static const char *const SOUNDS[] = {"white2.wav", "white1.wav", "bass2.wav", "bass1.wav",
                                     "shared.wav"};

static void write_sounds(void)
{
    shell_do(FFMPEG " -filter_complex 'anoisesrc=r=44100:d=1:a=0.1:s=1[l];"
                    "anoisesrc=r=44100:d=1:a=0.1:s=2[r];[l][r]amerge' white2.wav && " FFMPEG
                    " -i white2.wav -af 'pan=mono|c0=c0' white1.wav -af lowpass=200:p=1 bass2.wav "
                    "-af 'pan=mono|c0=c0,lowpass=200:p=1' bass1.wav "
                    "-af 'pan=stereo|c0=c0|c1=c0,lowpass=200:p=1' shared.wav");
}

static double power_db(const char *path)
{
    g_auto(Matrix) frames = read_audio(path);
    return 10 * log10(audio_energy(frames) / (double)(frames.rows * frames.cols));
}

static void check_loudness(const char *relative, Coverage coverage, double rate_hz)
{
    g_autoptr(Head) head = real_head(relative);
    g_auto(ExportReport) report = write_set(
        head, (ExportOptions){.coverage = coverage, .rate_hz = rate_hz, .path = "me.sofa"});
    g_autoptr(GString) command = g_string_new(FFMPEG);
    for (size_t i = 0; i < G_N_ELEMENTS(SOUNDS); i++)
        g_string_append_printf(command, " -i %s", SOUNDS[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(SOUNDS); i++)
        g_string_append_printf(command, " -map %zu -af sofalizer=sofa=me.sofa played_%s", i,
                               SOUNDS[i]);
    shell_do("%s", command->str);
    for (size_t i = 0; i < G_N_ELEMENTS(SOUNDS); i++) {
        g_autofree char *played = g_strconcat("played_", SOUNDS[i], NULL);
        const double gain_db = power_db(played) - power_db(SOUNDS[i]);
        check(fabs(gain_db) < 3.5, "%s plays %s at %+.1f dB", relative, SOUNDS[i], gain_db);
        if (i == 0)
            check_near(report.player_gain_db, gain_db, 0.6);
    }
}

TEST(a_set_for_headphones_plays_at_the_level_of_its_input)
{
    write_sounds();
    check_loudness(CIPIC, COVERAGE_USUAL, 44100);
    check_loudness(CIPIC, COVERAGE_DATA, 48000);
    check_loudness(HUTUBS, COVERAGE_USUAL, 48000);
    check_loudness(HUTUBS, COVERAGE_DATA, 44100);
    check_loudness(LISTEN, COVERAGE_USUAL, 44100);
}

/* What OpenAL Soft's makemhr asks of a grid. */
static void check_even_rings(const Head *head)
{
    for (size_t first = 0, end = 0, ring = 0; first < head->count; first = end, ring++) {
        const double elevation_deg = -90 + 5 * (double)ring;
        while (end < head->count &&
               fabs(direction_elevation_deg(head->directions[end]) - elevation_deg) < 1e-6)
            end++;
        check_that(fabs(elevation_deg) == 90 ? end - first == 1 : end - first >= 5);
        for (size_t i = first; i < end; i++)
            check_near(direction_azimuth_deg(head->directions[i]),
                       360 * (double)(i - first) / (double)(end - first), 1e-6);
    }
    check_near(head->directions[head->count - 1].z, 1, 1e-9);
}

#ifdef HAVE_LIBMYSOFA
/* makemhr prints any attribute of these that it does not know, and aborts if one has no text. */
static void check_attributes_have_text(const char *path)
{
    struct MYSOFA_HRTF *set = mysofa_load(path, &(int){0});
    check_that(set);
    const struct MYSOFA_ATTRIBUTE *lists[] = {
        set->DataIR.attributes, set->DataSamplingRate.attributes, set->DataDelay.attributes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        check_that(lists[i]);
        for (const struct MYSOFA_ATTRIBUTE *next = lists[i]; next; next = next->next)
            check(next->value, "%s has no text", next->name);
    }
    mysofa_free(set);
}
#endif

static void check_flat_and_safe(const Head *head)
{
    double least_db = INFINITY, most_db = -INFINITY;
    for (size_t i = 0; i < EAR_COUNT * FULL_BINS; i++) {
        double power = 0;
        for (size_t direction = 0; direction < head->count; direction++) {
            const double gain_db = head_spectrum(head, i % EAR_COUNT, direction)[i / EAR_COUNT];
            check_that(gain_db < 0);
            power += exp(gain_db * G_LN10 / 10);
        }
        least_db = fmin(least_db, 10 * log10(power));
        most_db = fmax(most_db, 10 * log10(power));
    }
    check_between(most_db - least_db, 0, 0.6);
}

typedef struct Steps {
    double spectrum_db, ild_db, itd_us;
} Steps;

/* The largest between directions within `reach_deg`, of which one is below `below_deg`. */
static Steps largest_steps(const Head *head, double reach_deg, double below_deg)
{
    const double least_cosine = cos(reach_deg * G_PI / 180);
    Steps steps = {0};
    for (size_t i = 0; i < head->count; i++) {
        if (direction_elevation_deg(head->directions[i]) >= below_deg)
            continue;
        for (size_t j = 0; j < head->count; j++) {
            if (direction_cosine(head->directions[i], head->directions[j]) < least_cosine)
                continue;
            for (Ear ear = 0; ear < EAR_COUNT; ear++) {
                const double distance = distance_between(head_spectrum(head, ear, i),
                                                         head_spectrum(head, ear, j), FULL_BINS);
                steps.spectrum_db = fmax(steps.spectrum_db, distance / sqrt(FULL_BINS));
            }
            steps.ild_db = fmax(steps.ild_db, fabs(head_ild_db(head, i) - head_ild_db(head, j)));
            steps.itd_us = fmax(steps.itd_us, fabs((double)head->itds_us[i] - head->itds_us[j]));
        }
    }
    return steps;
}

static void check_sphere(const char *relative, double spacing_deg, double lowest_deg)
{
    g_autoptr(Head) head = real_head(relative);
    g_auto(ExportReport) report = write_set(head, (ExportOptions){.path = "me.sofa"});
    g_autoptr(Head) sphere = read_head("me.sofa");
    check_even_rings(sphere);
#ifdef HAVE_LIBMYSOFA
    check_attributes_have_text("me.sofa");
    check_that(!report.remark);
#else
    check_contains(report.remark, "skipped");
#endif
    check_flat_and_safe(sphere);
    const Steps own = largest_steps(head, spacing_deg, 91), made = largest_steps(sphere, 6, 91);
    check_between(made.spectrum_db, 0, own.spectrum_db);
    check_between(made.ild_db, 0, own.ild_db);
    check_between(made.itd_us, 0, own.itd_us);
    if (lowest_deg == -90) {
        check_that(isnan(report.extrapolated_below_deg));
        return;
    }
    check_near(report.extrapolated_below_deg, lowest_deg, 0.01);
    const Steps below = largest_steps(sphere, 6, lowest_deg - 10);
    check_between(below.spectrum_db, 0.3, own.spectrum_db / 2);
    check_between(below.ild_db, 0.3, own.ild_db / 2);
    check_between(below.itd_us, 30, 90);
}

TEST(the_sphere_is_even_flat_and_smooth_to_the_pole)
{
    check_sphere(CIPIC, 15.1, -50.625);
    check_sphere(HUTUBS, 10.1, -90);
    check_sphere(LISTEN, 15.1, -45);
}

/* Runs a report's command, with an ffplay that plays into a file. */
static double gain_by_command_db(const ExportReport *report)
{
    shell_do("ffplay() { if [ $3 = - ]; then cat; else " FFMPEG " -i $5 $3 \"$4\" -f wav -; fi "
             ">played.wav; }; " FFMPEG " -i white2.wav song.flac && %s",
             report->command);
    return power_db("played.wav") - power_db("white2.wav");
}

TEST(the_command_plays_a_file_of_any_name_at_a_safe_level)
{
    write_sounds();
    g_autoptr(Head) head = real_head(HUTUBS);
    g_auto(ExportReport) set = write_set(head, (ExportOptions){.path = "it's [a]: $x,y; é.sofa"});
    check_near(gain_by_command_db(&set), set.player_gain_db, 0.6);
    g_auto(ExportReport) wav =
        write_set(head, (ExportOptions){.purpose = PURPOSE_HESUVI, .path = "a:b 'c',[d]\\.wav"});
    check_near(gain_by_command_db(&wav), wav.player_gain_db, 0.6);
    g_auto(ExportReport) raw =
        write_set(head, (ExportOptions){.purpose = PURPOSE_ANALYSIS, .path = "raw.sofa"});
    check_between(raw.player_gain_db, 10, 20);
    check_near(gain_by_command_db(&raw), 0, 1);
}

/* The order is that of PipeWire's sink-virtual-surround-7.1-hesuvi.conf. */
TEST(each_hesuvi_channel_is_an_ear_s_response_to_a_loudspeaker)
{
    static const int azimuths_deg[] = {30,  30,  90,  90,  135,  135,  0,
                                       -30, -30, -90, -90, -135, -135, 0};
    static const char ears[] = "LRLRLRLRLRLRLR";
    g_autoptr(Head) head = real_head(CIPIC);
    g_auto(ExportReport) set =
                             write_set(head, (ExportOptions){.rate_hz = 48000, .path = "me.sofa"}),
                         wav = write_set(
                             head, (ExportOptions){.purpose = PURPOSE_HESUVI, .path = "me.wav"});
    g_autoptr(Responses) sphere = read_set("me.sofa");
    g_auto(Matrix) frames = read_audio("me.wav");
    check_that(wav.rate_hz == set.rate_hz && frames.cols == 14 &&
               frames.rows == sphere->samples.cols);
    check_between(audio_peak(frames), 0.1, 1);
    double first_gain = 0;
    for (size_t channel = 0; channel < frames.cols; channel++) {
        const Ear ear = ears[channel] == 'L' ? EAR_LEFT : EAR_RIGHT;
        const size_t direction =
            direction_nearest(sphere->directions, sphere->direction_count,
                              direction_from_spherical(azimuths_deg[channel], 0));
        double product = 0, energy = 0;
        for (size_t time = 0; time < frames.rows; time++) {
            const double sample = matrix_row(frames, time)[channel];
            product += sample * responses_at(sphere, ear, direction)[time];
            energy += sample * sample;
        }
        check_near(product / sqrt(energy * responses_energy(sphere, ear, direction)), 1, 1e-3);
        if (channel == 0)
            first_gain = energy / product;
        check_near(energy / product / first_gain, 1, 1e-3);
    }
}

static void check_not_delivered(const Head *head, ExportOptions options, const char *part)
{
    options.method = options.database = "test";
    g_autoptr(GError) error = NULL;
    check_that(!head_export(head, &options, &ALONE, NULL, &error));
    check_contains(error->message, part);
}

TEST(a_name_must_suit_the_content_and_the_files_of_others_are_kept)
{
    g_autoptr(Head) head = simulated_head();
    check_not_delivered(head, (ExportOptions){.path = "x.wav"}, "ends in .sofa");
    check_not_delivered(head, (ExportOptions){.purpose = PURPOSE_HESUVI, .path = "x.sofa"},
                        "in .wav");
    check_not_delivered(head, (ExportOptions){.path = "-"}, "standard output");
    check_not_delivered(head, (ExportOptions){.path = "a\\b.sofa"}, "backslash");
    g_autoptr(Responses) measured = simulated_responses(0, 100);
    write_sofa("theirs.sofa", measured, SOFA_PLAIN);
    shell_do(FFMPEG " -f lavfi -i sine=d=0.1 theirs.wav");
    for (FilePurpose purpose = PURPOSE_ANALYSIS; purpose <= PURPOSE_HESUVI; purpose++) {
        ExportOptions options = {.purpose = purpose,
                                 .path = purpose == PURPOSE_HESUVI ? "theirs.wav" : "theirs.sofa"};
        shell_do("cp %s copy", options.path);
        check_not_delivered(head, options, "did not write");
        shell_do("cmp %s copy", options.path);
        options.is_forced = true;
        g_auto(ExportReport) forced = write_set(head, options);
        options.is_forced = false;
        g_auto(ExportReport) again = write_set(head, options);
        shell_do("! cmp %s copy", options.path);
    }
}

TEST(a_set_that_would_play_too_loud_gets_no_name)
{
    g_autoptr(Head) head = simulated_head();
    for (size_t row = 0; row < head->spectra_db.rows; row++) {
        const Direction direction = head->directions[row % head->count];
        for (size_t bin = 0; direction.x > 0.7 && fabs(direction.z) < 0.2 && bin < FULL_BINS; bin++)
            matrix_row(head->spectra_db, row)[bin] += 30;
    }
    check_not_delivered(head, (ExportOptions){.path = "loud.sofa"},
                        "players would change the level by +");
    shell_do("! ls loud.sofa*");
}

/* A sphere gives 3 r / c times the sine of the azimuth, which is 750 us at the side. */
static void check_bass(const char *relative, double rate_hz)
{
    g_autoptr(Head) head = real_head(relative);
    g_auto(ExportReport) report =
        write_set(head, (ExportOptions){.rate_hz = rate_hz, .path = "me.sofa"});
    g_autoptr(Responses) set = read_set("me.sofa");
    for (size_t i = 0; i < set->direction_count; i++) {
        const double side = set->directions[i].y;
        for (int hz = 120; hz <= 500 && fabs(side) > 0.45 && fabs(set->directions[i].z) < 0.4;
             hz += 95) {
            const double complex ratio =
                transfer_at(set, EAR_LEFT, i, hz) / transfer_at(set, EAR_RIGHT, i, hz);
            check_between(carg(ratio) / (2 * G_PI * hz) * 1e6 / side, 600, 900);
            check_between(20 * log10(cabs(ratio)) / side, 0, 6);
        }
    }
}

TEST(the_bass_has_the_cues_of_a_head_from_any_database)
{
    check_bass(CIPIC, 44100);
    check_bass(HUTUBS, 48000);
    check_bass(LISTEN, 44100);
}

RUN_TESTS(CASE(the_bass_has_the_cues_of_a_head_from_any_database),
          CASE(a_set_for_analysis_gives_back_the_measurements),
          CASE(a_set_for_headphones_plays_at_the_level_of_its_input),
          CASE(the_sphere_is_even_flat_and_smooth_to_the_pole),
          CASE(the_command_plays_a_file_of_any_name_at_a_safe_level),
          CASE(each_hesuvi_channel_is_an_ear_s_response_to_a_loudspeaker),
          CASE(a_name_must_suit_the_content_and_the_files_of_others_are_kept),
          CASE(a_set_that_would_play_too_loud_gets_no_name))
