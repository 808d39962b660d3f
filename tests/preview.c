/* The first answer that a watched study gives. */
#include "datasets/registration.h"
#include "datasets/simulated.h"
#include "experiment/session.h"
#include "report/overview_table.h"
#include "scores/score.h"
#include "tests/support/experiments.h"

static Session *watch(Engine *engine, const char *words)
{
    Settings settings = settings_from(&STUDY_ANTHROPOMETRIC, words);
    dataset_register(engine, simulated_open(8), &settings, &SETTING_DATA);
    Session *session = session_start_watched(engine, &STUDY_ANTHROPOMETRIC, settings, false, NULL);
    check_that(session);
    while (run_wait(session->run))
        continue;
    session_update(session);
    check_that(run_state(session->run) == RUN_FINISHED);
    return session;
}

static Estimate distortion(const Result *result, const char *method)
{
    return result_estimate(result, (Row){method, 0}, METRIC_SD);
}

static const char *first_standing(const Table *table)
{
    return table_cell(table, 1, table_columns(table) - 1)->text;
}

TEST(a_slow_condition_gets_a_near_preview_that_leaves_the_result_alone)
{
    g_autoptr(Engine) engine = engine_new(2, 0);
    g_autoptr(Session) session =
        watch(engine, "conditions=intra-iso,full-pca k=500 folds=2 only-fold=2 hidden=4");
    check_that(session->preview);
    const Result *preview = session->preview->result;
    const Estimate rough = distortion(preview, "intra-iso"),
                   full = distortion(session->result, "intra-iso");
    assert_int_equal(rough.count, full.count);
    check_near(rough.mean, full.mean, 0.3);
    check_that(rough.mean != full.mean);
    assert_int_equal(distortion(preview, "full-pca").count, 0);
    assert_int_equal(result_folds_scored(session->result, "intra-iso"), 1);

    Result *empty = result_for(&session->experiment);
    g_autoptr(Table) early =
                         band_table(&(Report){.result = empty, .preview = preview}, quantity_at(0)),
                     late = band_table(&(Report){.result = session->result, .preview = preview},
                                       quantity_at(0));
    assert_string_equal(first_standing(early), "preview");
    assert_string_equal(first_standing(late), "");
    result_unref(empty);
}

TEST(large_networks_sub_bands_and_embeddings_that_iterate_get_one_too)
{
    static const char *const cases[][2] = {{"full-pca", "hidden=61 inputs=none"},
                                           {"full-pca", "regressor=ridge band=0.2-8+8-15"},
                                           {"dtf-laplacian", "regressor=direction rebuild-k=8"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Engine) engine = engine_new(2, 0);
        g_autofree char *words =
            g_strdup_printf("folds=2 only-fold=2 conditions=%s %s", cases[i][0], cases[i][1]);
        g_autoptr(Session) session = watch(engine, words);
        check_that(session->preview);
        const double ratio = distortion(session->preview->result, cases[i][0]).mean /
                             distortion(session->result, cases[i][0]).mean;
        check(fabs(ratio - 1) < 0.2, "%s: the preview is %g times the result", words, ratio);
    }
}

TEST(a_quick_study_has_none)
{
    g_autoptr(Engine) engine = engine_new(2, 0);
    g_autoptr(Session) session = watch(engine, "conditions=intra-iso folds=2 only-fold=2 hidden=4");
    check_that(!session->preview);
}

RUN_TESTS(CASE(a_slow_condition_gets_a_near_preview_that_leaves_the_result_alone),
          CASE(large_networks_sub_bands_and_embeddings_that_iterate_get_one_too),
          CASE(a_quick_study_has_none))
