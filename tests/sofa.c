/* Reading SOFA files, and folders of them. */
#include "datasets/locate.h"
#include "datasets/sofa/sofa_read.h"
#include "hrtf/itd.h"
#include "scores/comparison.h"
#include "tests/support/experiments.h"
#include "tests/support/heads.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

static double itd_us(const Responses *responses, size_t direction)
{
    g_autoptr(ItdMeter) meter = itd_meter_new(responses);
    return itd_meter_read_us(meter, direction);
}

static Comparison compare(const Responses *first, const Responses *second)
{
    g_autoptr(Head) a = head_of(first, PAPER_BINS), b = head_of(second, PAPER_BINS);
    return compare_heads(a, b);
}

static double error_by(const char *name, const Responses *first, const Responses *second)
{
    g_autoptr(Head) a = head_of(first, PAPER_BINS), b = head_of(second, PAPER_BINS);
    g_autoptr(GArray) readings = readings_new();
    compare_by_score(score_named(name), a, b, readings);
    return reading_named(readings, score_named(name)->quantities->key);
}

TEST(every_way_of_storing_gives_the_same_set)
{
    g_autoptr(Responses) original = simulated_responses(0, 31);
    for (unsigned ways = 0; ways < 2 * SOFA_LAST_WAY; ways++) {
        write_sofa("way.sofa", original, ways);
        g_autoptr(Responses) read = sofa_read("way.sofa", NULL);
        check(read, "cannot read way %u", ways);
        const Comparison comparison = compare(read, original);
        assert_int_equal(comparison.directions, original->direction_count);
        check_between(comparison.as_given.sd_db[BAND_ALL] + error_by("itd", read, original), 0,
                      1e-4);
        assert_int_equal(read->remark != NULL, (ways & SOFA_MIRRORED) != 0);
    }
}

TEST(a_stored_delay_counts_and_a_repeat_is_dropped)
{
    g_autoptr(Responses) original = simulated_responses(0, 200);
    g_autoptr(Responses) doubled = responses_select(original, (uint32_t[]){0, 1, 0}, 3);
    doubled->delays[1] = 4.41F;
    write_sofa("delay.sofa", doubled, SOFA_PLAIN);
    g_autoptr(Responses) read = sofa_read("delay.sofa", NULL);
    assert_int_equal(read->direction_count, 2);
    check_near(itd_us(read, 1) - itd_us(original, 1), 100, 0.01);
}

TEST(the_awkward_cipic_files_match_the_original)
{
    g_autofree char *mat = real_data("cipic/standard_hrir_database/subject_003/hrir_final.mat"),
                    *folder = real_data("sofa");
    for (const char *const *name = (const char *[]){"mirrored", "delay_field", NULL}; *name;
         name++) {
        g_autoptr(json_t) report = shell_json(
            "earmap compare --format json '%s/cipic_003_%s.sofa' '%s'", folder, *name, mat);
        check_near(number_at(report, "directions"), 1250, 0);
        check_between(number_at(report, "sd_db/0.2-15"), 0, 0.01);
        check_between(number_at(report, "itd_error_us"), 0, 0.1);
    }
    g_autoptr(json_t) listen =
        shell_json("earmap info --format json '%s/listen_1002_48k.sofa'", folder);
    check_near(number_at(listen, "subjects/0/directions"), 187, 0);
    check_that(!strchr(json_string_value(json_at(listen, "subjects/0/status")), ';'));
    g_autoptr(json_t) chunky =
        shell_json("earmap info --format json '%s/large_chunk.sofa'", folder);
    check_near(number_at(chunky, "subjects/0/rate_hz"), 48000, 0);
}

TEST(compare_gives_known_differences)
{
    g_autoptr(Responses) first = simulated_responses(1, 50), second = simulated_responses(1, 100);
    for (size_t i = 0; i < second->direction_count; i++) {
        row_add(responses_at(second, EAR_LEFT, i), 1, responses_at(second, EAR_LEFT, i),
                second->samples.stride);
        second->delays[i] = 2.205F;
    }
    const Comparison comparison = compare(second, first);
    const double doubled_db = 20 * log10(2);
    assert_int_equal(comparison.directions, 13);
    check_near(error_by("ild", second, first), doubled_db, 1e-3);
    check_near(comparison.level_db, doubled_db / 2, 1e-3);
    check_near(comparison.levelled.sd_db[0], doubled_db / 2, 1e-3);
    check_near(error_by("itd", second, first), 50, 0.01);
}

TEST(bad_files_are_refused_by_name)
{
    g_autoptr(Responses) responses = simulated_responses(0, 100);
    write_sofa("whole.sofa", responses, SOFA_PLAIN);
    check_refused(1, "cut.sofa", "head -c 9000 whole.sofa >cut.sofa; earmap info cut.sofa");
    check_refused(1, "page.sofa", "echo '<html>' >page.sofa; earmap info page.sofa");
    check_refused(1, "at most 2000 MB", "truncate -s 3G vast.sofa; earmap info vast.sofa");
    responses->rate_hz = 22050;
    write_sofa("slow.sofa", responses, SOFA_PLAIN);
    check_refused(1, "too low", "earmap compare slow.sofa whole.sofa");
    responses_at(responses, EAR_RIGHT, 3)[9] = NAN;
    write_sofa("nan.sofa", responses, SOFA_PLAIN);
    check_refused(1, "response 4 of the right ear", "earmap render nan.sofa -o x.wav");
    g_autoptr(Responses) lengthy = responses_new(
        g_memdup2(responses->directions, sizeof(Direction)), 1, SOFA_MAX_LENGTH + 1, 44100);
    write_sofa("long.sofa", lengthy, SOFA_DEFLATED);
    check_refused(1, "the limits are", "earmap info long.sofa");
}

TEST(a_folder_names_what_it_leaves_out)
{
    for (size_t i = 0; i < 5; i++) {
        g_autoptr(Responses) responses = simulated_responses(i, i == 3 ? 20 : 10);
        g_autofree char *path = g_strdup_printf("mixed/=ears 48k_s%zu.sofa", i + 8);
        responses->rate_hz = i == 1 ? 48000 : 44100;
        write_sofa(path, responses, i == 2 ? SOFA_MIRRORED : SOFA_PLAIN);
    }
    write_text("mixed/broken.sofa", "nothing");
    g_autofree char *info = shell_output("earmap info mixed --format csv");
    check_contains(info, "\n'=ears 48k_s9,125,200,48000,");
    check_contains(info, "'=ears 48k_s11,0,0,0,left out: it lacks 62 of the 125 directions");
    check_contains(info, "broken,0,0,0,");
    g_autoptr(json_t) report = shell_json(
        "earmap sparse --data mixed --methods mean,hybrid --measurements 5 --format json");
    check_near(number_at(report, "dataset/subjects"), 4, 0);
    check_refused(1, "needs a table of body measurements", "earmap run --data mixed");
}

TEST(hutubs_works_and_its_twins_are_never_split)
{
    g_autofree char *hutubs = real_data("hutubs");
    g_autoptr(Engine) engine = engine_new(0, (size_t)1 << 30);
    const Experiment experiment =
        experiment_on(engine, locate_open(hutubs, NULL), &STUDY_ANTHROPOMETRIC, (Settings){0});
    assert_int_equal(experiment.cohort->tested_count, 9);
    check_near(anthropometry_at(&cohort_subject(experiment.cohort, 1)->anthropometry, HEAD_WIDTH,
                                EAR_LEFT),
               15, 0.1);
    for (int seed = 0; seed < 20; seed++) {
        const Settings settings =
            settings_with(settings_with_number(experiment.staged, &SETTING_SEED, seed),
                          &SETTING_SHUFFLE, seed > 0 ? "on" : "off");
        g_autoptr(Run) run =
            run_to_end(engine, &(Request){.stage = &STAGE_FOLDS, .settings = settings}, 1);
        const uint32_t *folds = run_value(run, 0);
        assert_int_equal(folds[0], folds[8]);
    }
    /* If its twin were left in, the first subject's best fit would be its own head. */
    g_autoptr(json_t) sparse =
        shell_json("earmap sparse --data '%s' --methods knn,best-fit,lmmse,hybrid --measurements 5 "
                   "--format json",
                   hutubs);
    check_between(number_at(sparse, "results/best-fit/sd_by_subject_db/5/0"), 4, 9);
    check_between(number_at(sparse, "results/hybrid/sd_db/5"), 3,
                  number_at(sparse, "results/knn/sd_db/5") - 0.1);
    g_autoptr(json_t) study = shell_json(
        "earmap run --data '%s' --conditions intra-iso --only-fold 1 --hidden 8 --format json",
        hutubs);
    check_between(number_at(study, "results/intra-iso/correlation/elevation/0"), 0.85, 1);
}

TEST(only_covered_directions_are_resampled)
{
    Direction rings[23 * 72];
    for (size_t i = 0; i < G_N_ELEMENTS(rings); i++)
        rings[i] = direction_from_spherical(5 * (double)(i % 72), -30 + 5 * floor((double)i / 72));
    const Grid grid = grid_covered_by(rings, G_N_ELEMENTS(rings));
    check_near(grid.elevations_deg[0], -28.125, 0);
    check_near(grid.elevations_deg[grid.elevation_count - 1], 208.125, 0);
    assert_int_equal(grid_covered_by(rings + (size_t)6 * 72, 72).elevation_count, 0);
}

RUN_TESTS(CASE(every_way_of_storing_gives_the_same_set),
          CASE(a_stored_delay_counts_and_a_repeat_is_dropped),
          CASE(the_awkward_cipic_files_match_the_original), CASE(compare_gives_known_differences),
          CASE(bad_files_are_refused_by_name), CASE(a_folder_names_what_it_leaves_out),
          CASE(hutubs_works_and_its_twins_are_never_split),
          CASE(only_covered_directions_are_resampled))
