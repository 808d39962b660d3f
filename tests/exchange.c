/* Folds and predictions, on their way to other programs and back. */
#include "audio/synthesis.h"
#include "tests/support/databases.h"
#include "tests/support/interpreters.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#define LAB " --data lab --folds 2 --format json"

static void write_lab(void)
{
    if (!g_file_test("lab", G_FILE_TEST_EXISTS))
        write_database("lab", (Laboratory){.count = 4});
}

static double sd_of(json_t *report, const char *method)
{
    return number_at(report, "results/%s/sd_db/0.2-15", method);
}

static void check_same_scores(json_t *ran, const char *method, json_t *scored)
{
    check_near(sd_of(scored, "scored"), sd_of(ran, method), 0.03);
    check_near(sd_of(scored, "mean"), sd_of(ran, "mean"), 1e-6);
    static const struct {
        const char *key;
        double tolerance;
    } keys[] = {
        {"lsd_db", 0.005}, {"ild_error_db", 0.1}, {"itd_error_us", 1}, {"quadrant_percent", 0.05}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        check_near(number_at(scored, "results/scored/%s", keys[i].key),
                   number_at(ran, "results/%s/%s", method, keys[i].key), keys[i].tolerance);
}

TEST(predictions_on_another_grid_score_as_they_did)
{
    write_lab();
    const char *folds = LAB " --shuffle --only-fold 1 --metrics all";
    g_autoptr(json_t) ran = shell_json(
        "earmap run %s --conditions full-pca --hidden 2 --contrast natural --predictions ours",
        folds);
    g_autoptr(json_t) scored = shell_json("earmap score ours/full-pca %s", folds);
    check_same_scores(ran, "full-pca", scored);
    check_near(number_at(scored, "tests/scored vs mean/difference_db/0.2-15"),
               number_at(ran, "tests/full-pca vs mean/difference_db/0.2-15"), 0.03);

    g_autofree char *listed = shell_output("earmap split --data lab --folds 2 --shuffle | "
                                           "sed -n 's/,1$/.sofa/p'"),
                    *written = shell_output("ls ours/mean");
    assert_string_equal(listed, written);
    check_refused(1, "not a measured listener", "earmap sparse --data ours");
}

TEST(predictions_for_cipic_score_as_they_did)
{
    link_cipic("cipic", "003|010|018|020");
    const char *folds = "--data cipic --folds 4 --only-fold 2 --metrics all --format json";
    g_autoptr(json_t) ran =
                          shell_json("earmap run %s --conditions ridge --predictions real", folds),
                      scored = shell_json("earmap score real/ridge %s", folds);
    check_same_scores(ran, "ridge", scored);
}

#define ON_LAB " --data lab --format json"

static void check_scores_as_sparse_did(const char *options, const char *folder, int count)
{
    g_autoptr(json_t) ran = shell_json(
                          "earmap sparse --methods knn %s --metrics lsd --predictions %s" ON_LAB,
                          options, folder),
                      one =
                          shell_json("earmap score %s/knn-%d --metrics lsd" ON_LAB, folder, count),
                      all = shell_json("earmap score %s/knn" ON_LAB, folder);
    const double sd_db = number_at(ran, "results/knn/sd_db/%d", count);
    check_near(number_at(one, "results/scored/sd_db/%d", count), sd_db, 0.03);
    check_near(number_at(all, "results/scored/sd_db/%d", count), sd_db, 0.03);
    check_near(number_at(one, "results/scored/lsd_db/%d", count),
               number_at(ran, "results/knn/lsd_db/%d", count), 0.005);
    g_autoptr(json_t) mean = shell_json("earmap sparse --methods mean %s" ON_LAB, options);
    check_near(number_at(one, "results/mean/sd_db/%d", count),
               number_at(mean, "results/mean/sd_db/%d", count), 1e-6);
}

TEST(completed_sets_are_scored_where_they_were_not_measured)
{
    write_lab();
    check_scores_as_sparse_did("--measurements 3,100 --layout random --seed 7", "random", 100);
    check_scores_as_sparse_did("--measurements 3,19 --protocol lap --subjects 3", "lap", 19);
    shell_do("rm lap/knn-3/s1.sofa && earmap score lap/knn --figures lacking" ON_LAB);
    check_refused(1, "from other measured directions", "earmap score random/knn-3 --seed 1" ON_LAB);
    check_refused(1, "give --measurements 3", "earmap score random/knn-3 --measurements 5" ON_LAB);
    check_refused(2, "made in study 2", "earmap score random/knn-3" LAB);
    check_refused(2, "made in study 2", "earmap run --with theirs=random/knn-3" LAB);
}

/* Against other folds, the mean would seem to lose to itself. */
TEST(predictions_are_scored_in_their_own_folds_or_refused)
{
    write_lab();
    shell_do("earmap run --conditions none --folds 4 --shuffle --seed 3 --predictions four" ON_LAB);
    g_autoptr(json_t) scored = shell_json("earmap score four/mean" ON_LAB);
    check_near(sd_of(scored, "scored"), sd_of(scored, "mean"), 0.03);
    check_near(number_at(scored, "settings/folds"), 4, 0);
    check_refused(1, "earmap run --folds 4 --shuffle --seed 3", "earmap score four/mean" LAB);
    write_database("louder/lab", (Laboratory){.count = 4, .level_db = 3});
    check_refused(1, "another database", "earmap score four/mean --data louder/lab");
    shell_do("cp -r lab renamed && earmap score four/mean --data renamed");
}

TEST(the_files_of_two_runs_are_never_blended)
{
    write_lab();
    const char *run = "earmap run --conditions ridge --predictions parts" LAB;
    shell_do("%s --only-fold 1 && %s --only-fold 2", run, run);
    g_autoptr(json_t) scored = shell_json("earmap score parts/ridge" ON_LAB);
    check_near(number_at(scored, "dataset/subjects"), 4, 0);
    shell_do("%s --only-fold 2 --inputs x1", run);
    check_refused(1, "not of one run", "earmap score parts/ridge" ON_LAB);
    write_subject("parts/mean/s2.sofa", 1, 0);
    check_refused(1, "not of one run", "earmap score parts/mean" ON_LAB);
}

TEST(exported_arrays_come_back_as_methods_beside_the_built_in_ones)
{
    python_with("numpy");
    write_lab();
    shell_do("earmap export --data lab --folds 2 --shuffle -o all.npz && "
             "earmap split --data lab --folds 2 --shuffle >folds.csv");
    run_python(
        "numpy",
        "a = dict(np.load('all.npz'))\n"
        "rows = ['%s,%d' % pair for pair in zip(a['subjects'], a['fold'])]\n"
        "assert rows == open('folds.csv').read().split()[1:]\n"
        "assert a['spectra_db'].shape == (4, 2, 1150, 232) and a['spectra_db'].dtype == 'f4'\n"
        "assert abs(a['frequencies_hz'][-1] - 232 * 44100 / 512) < 1e-9\n"
        "left = (abs(a['azimuth_deg'] - 80) < 1) & (abs(a['elevation_deg']) < 1)\n"
        "level = a['spectra_db'][:, :, left].mean(axis=(0, 2, 3))\n"
        "assert level[0] > level[1] + 3 and (a['itd_us'][:, left] < -400).all()\n"
        "mean = [a['spectra_db'][a['fold'] != f].mean(axis=0) for f in a['fold']]\n"
        "np.savez('mean.npz', subjects=a['subjects'][::-1], spectra_db=mean[::-1])\n"
        "np.savez('three.npz', subjects=a['subjects'][1:], fold=a['fold'][1:],\n"
        "         spectra_db=a['spectra_db'][1:] + 3.0)\n"
        "np.savez('short.npz', subjects=a['subjects'], spectra_db=a['spectra_db'][:, :, 1:])\n");
    g_autoptr(json_t) ran = shell_json("earmap run --conditions ridge --shuffle --metrics lsd,itd "
                                       "--with same=mean.npz --with louder=three.npz" LAB);
    check_near(number_at(ran, "dataset/subjects"), 3, 0);
    check_near(sd_of(ran, "same"), sd_of(ran, "mean"), 1e-4);
    check_near(number_at(ran, "results/same/lsd_db"), number_at(ran, "results/mean/lsd_db"), 1e-4);
    check_near(sd_of(ran, "louder"), 3, 1e-4);
    check_that(number_at(ran, "results/same/itd_error_us") < 100);
    check_that(json_at(ran, "tests/louder vs same") && json_at(ran, "tests/same vs ridge"));
    check_refused(1, "in fold", "earmap score three.npz --folds 4" ON_LAB);
    check_refused(1, "has 1149 directions", "earmap score short.npz" LAB);
    check_refused(1, "give that one number",
                  "earmap sparse --methods mean --with a=mean.npz" ON_LAB);
    check_refused(2, "must end in .npz", "earmap export --data lab -o all.csv");
    shell_do("earmap score mean.npz --shuffle --save saved.json --figures drawn" LAB
             " && test -s saved.json && ls drawn/scored-*");
}

TEST(a_database_too_thin_for_the_grid_is_exported_at_its_own_directions)
{
    for (size_t subject = 0; subject < 3; subject++) {
        g_autoptr(Responses) ring = simulated_responses(subject, 50);
        g_autofree char *path = g_strdup_printf("thin/s%zu.sofa", subject);
        write_sofa(path, ring, SOFA_PLAIN);
    }
    g_autoptr(json_t) scored =
        shell_json("earmap export --data thin --folds 3 -o thin.mat && "
                   "earmap score thin.mat --data thin --measurements 3 --format json");
    check_near(number_at(scored, "results/scored/sd_db/3"), 0, 1e-4);
    check_near(number_at(scored, "dataset/subjects"), 3, 0);
}

/* As many measurements as training subjects, which is where lmmse has no bound. */
TEST(a_method_that_blows_up_leaves_the_others_their_files)
{
    link_cipic("five", "003|010|018|020|027");
    g_auto(Outcome) outcome =
        shell("earmap sparse --data five --methods mean,lmmse --measurements 4 "
              "--predictions wild && ls wild/mean-4 | wc -l | grep -qx 5 && rm -r wild");
    assert_int_equal(outcome.status, 0);
    check_contains(outcome.errors, "not written");
}

TEST(subjects_without_a_file_are_left_out_of_every_row)
{
    write_lab();
    write_subject("theirs/s1.sofa", 0, 0);
    write_subject("theirs/s2.sofa", 1, 6);
    write_subject("theirs/nobody.sofa", 1, 0);
    g_auto(Outcome) outcome = shell("earmap score theirs" LAB);
    check_contains(outcome.errors, "2 of 4, such as s3");
    check_contains(outcome.errors, "nobody.sofa");
    g_autoptr(json_t) scored = parse_json(g_strdup(outcome.output)),
                      ran = shell_json("earmap run --conditions none --only-fold 1" LAB);
    check_near(number_at(scored, "dataset/subjects"), 2, 0);
    check_near(number_at(scored, "results/scored/sd_by_subject_db/0"), 0, 1e-3);
    check_near(number_at(scored, "results/scored/sd_by_subject_db/1"), 6, 1e-3);
    check_near(number_at(scored, "results/scored/directional_sd_db"), 0, 1e-3);
    check_near(sd_of(scored, "mean"), sd_of(ran, "mean"), 1e-6);
    write_subject("others/s3.sofa", 2, 0);
    check_refused(1, "in common", "earmap score theirs --with others=others" LAB);
    check_refused(1, "no subject of the fold", "earmap score theirs --only-fold 2" LAB);
}

TEST(a_prediction_may_have_another_rate_and_other_directions)
{
    write_lab();
    g_autoptr(Responses) dense = simulated_responses(0, 1);
    g_autoptr(Head) head = head_of(dense, FULL_BINS);
    g_autoptr(Responses) faster = synthesize(head, NAN, 48000, &ALONE, NULL);
    write_sofa("faster/s1.sofa", faster, SOFA_CARTESIAN);
    g_autoptr(json_t) scored = shell_json("earmap score faster --metrics lsd" LAB);
    check_near(number_at(scored, "results/scored/lsd_db"), 0, 0.05);

    g_autoptr(Responses) ring = simulated_responses(0, 50);
    write_sofa("ring/s1.sofa", ring, SOFA_PLAIN);
    check_refused(1, "nothing within 30 degrees", "earmap score ring" LAB);
}

TEST(bad_folders_are_refused)
{
    write_lab();
    shell_do("mkdir -p empty broken kept/mean && echo text >broken/s2.sofa && "
             "cp lab/s1.sofa kept/mean && ln -s lab link");
    check_refused(1, "not a folder", "earmap score absent" LAB);
    check_refused(1, "such as s1.sofa", "earmap score empty" LAB);
    check_refused(1, "broken/s2.sofa", "earmap score broken" LAB);
    check_refused(2, "inside the database",
                  "earmap run --conditions none --predictions link/a/b" LAB);
    check_refused(2, "did not write it", "earmap run --conditions ridge --predictions kept" LAB);
    check_refused(2, "nothing is held out", "earmap sparse --data lab --leak --predictions leaked");
    shell_do("cmp lab/s1.sofa kept/mean/s1.sofa && test ! -e lab/a && test ! -e kept/ridge");
}

RUN_TESTS(CASE(predictions_on_another_grid_score_as_they_did),
          CASE(predictions_for_cipic_score_as_they_did),
          CASE(completed_sets_are_scored_where_they_were_not_measured),
          CASE(predictions_are_scored_in_their_own_folds_or_refused),
          CASE(the_files_of_two_runs_are_never_blended),
          CASE(exported_arrays_come_back_as_methods_beside_the_built_in_ones),
          CASE(subjects_without_a_file_are_left_out_of_every_row),
          CASE(a_prediction_may_have_another_rate_and_other_directions),
          CASE(a_method_that_blows_up_leaves_the_others_their_files),
          CASE(a_database_too_thin_for_the_grid_is_exported_at_its_own_directions),
          CASE(bad_folders_are_refused))
