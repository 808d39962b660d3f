/* Nothing about a test subject's HRTFs may reach what its fold fits. */
#include "datasets/simulated.h"
#include "study/condition.h"
#include "study/score.h"
#include "study/study.h"
#include "tests/support/test.h"

static Responses *(*read_plainly)(const Subject *subject, GError **error);
static const Subject *_Atomic altered;

static Responses *read_altered(const Subject *subject, GError **error)
{
    Responses *responses = read_plainly(subject, error);
    for (size_t row = 0; subject == altered && row < responses->samples.rows; row++)
        matrix_row(responses->samples, row)[30 + row % 9] += 0.3F;
    return responses;
}

static void digest_matrix(GChecksum *digest, Matrix matrix)
{
    g_checksum_update(digest, (const void *)matrix.data, (gssize)matrix_bytes(matrix));
}

static void *digest_fit(const Call *call, size_t *bytes, GError **error)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    const Reducer *reducer = condition_at(call->task.method)->reducer;
    if (reducer) {
        const Reduction *reduction = stage_get(call, reducer->stage, error);
        const Regression *regression = stage_get(call, &STAGE_REGRESSION, error);
        digest_matrix(digest, reduction->embedding.coordinates);
        digest_matrix(digest, network_hidden_weights(&regression->network));
        g_checksum_update(digest, stage_get(call, &STAGE_DIMENSION, error), sizeof(double));
    }
    g_auto(Matrix) predicted = {0};
    if (!predict_test_subjects(call, stage_get(call, &STAGE_FOLD, error), SPECTRA_FULL, &predicted,
                               error))
        return NULL;
    digest_matrix(digest, predicted);
    *bytes = 0;
    return g_strdup(g_checksum_get_string(digest));
}

static const Stage STAGE_DIGEST = {"digest", SCORE_DEPENDS, digest_fit, .free = g_free};

/* A digest of all that the second fold fits and predicts, for each of the first conditions. */
static GStrv fit(const Settings *settings, size_t conditions, size_t altered_subject,
                 size_t threads)
{
    g_autoptr(Dataset) dataset = simulated_open(4);
    read_plainly = dataset->read;
    dataset->read = read_altered;
    altered = altered_subject < 4 ? dataset_subject(dataset, altered_subject) : NULL;
    Job jobs[CONDITION_LIMIT];
    for (size_t i = 0; i < conditions; i++)
        jobs[i] = (Job){condition_task(i, 1), {&STAGE_DIGEST}};
    g_autoptr(Engine) engine = engine_new(dataset, threads, 0);
    g_autoptr(Run) run = run_start(engine, settings, jobs, conditions);
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FINISHED);
    GStrv digests = g_new0(char *, conditions + 1);
    for (size_t i = 0; i < conditions; i++)
        digests[i] = g_strdup(run_value(run, i, &STAGE_DIGEST));
    return digests;
}

static void check_no_leak(int criteria, int k, size_t conditions)
{
    Settings settings = settings_default();
    settings.folds = 4;
    settings.hidden = 8;
    settings.landmarks = 32;
    settings.criteria = criteria;
    settings.k = k;
    g_auto(GStrv) plain = fit(&settings, conditions, SIZE_MAX, 1);
    g_auto(GStrv) with_other_test_subject = fit(&settings, conditions, 1, 3);
    g_auto(GStrv) with_other_training_subject = fit(&settings, conditions, 2, 2);
    for (size_t i = 0; i < conditions; i++) {
        assert_string_equal(plain[i], with_other_test_subject[i]);
        assert_string_not_equal(plain[i], with_other_training_subject[i]);
    }
}

TEST(no_condition_sees_its_test_subject)
{
    check_no_leak(CRITERIA_ALL, 0, condition_count());
}

TEST(the_shared_neighbour_search_does_not_leak)
{
    check_no_leak(0, 60, 1);
    check_no_leak(CRITERION_SUBJECTS, 0, 1);
}

RUN_TESTS(CASE(no_condition_sees_its_test_subject), CASE(the_shared_neighbour_search_does_not_leak))
