/* Study 2 from end to end: what a listener's unmeasured directions hold reaches no prediction. */
#include "datasets/registration.h"
#include "experiment/experiment.h"
#include "experiment/predictions.h"
#include "tests/support/sofa_files.h"

enum { SUBJECTS = 5, STEP = 23 };

static const GArray *spared;

/* Spoils the first subject everywhere but at the spared directions. */
static Responses *read_spoiled(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    Responses *responses = simulated_responses(subject->person, STEP);
    if (!spared || subject->person != 0)
        return responses;
    g_autofree bool *is_spared = g_new0(bool, responses->direction_count);
    for (size_t i = 0; i < spared->len; i++)
        is_spared[g_array_index(spared, uint32_t, i)] = true;
    for (size_t direction = 0; direction < responses->direction_count; direction++) {
        for (Ear ear = 0; ear < EAR_COUNT && !is_spared[direction]; ear++)
            responses_at(responses, ear, direction)[40 + 9 * ear] += 0.5F;
    }
    return responses;
}

/* Of the first subject, by each method. `options` has names and values in turn. */
static Run *predict_all(Engine *engine, const char *options)
{
    g_autoptr(Responses) sample = simulated_responses(0, STEP);
    Dataset *dataset =
        dataset_new("test", NULL, g_steal_pointer(&sample->directions), sample->direction_count);
    dataset->read = read_spoiled;
    for (size_t i = 0; i < SUBJECTS; i++)
        dataset_add(dataset, "someone", "nowhere", NULL);
    Settings settings = {0};
    dataset_register(engine, dataset, &settings, &SETTING_DATA);
    g_auto(GStrv) words = g_strsplit(options, " ", 0);
    for (char **word = words; *word; word += 2)
        settings = settings_with(settings, setting_named(STUDY_SPARSE.settings, word[0]), word[1]);
    Experiment experiment;
    check_that(experiment_prepare(&experiment, engine, &STUDY_SPARSE, settings, NULL));
    g_autoptr(GPtrArray) methods = study_methods(experiment.study, settings);
    g_autoptr(GArray) requests = requests_new();
    for (size_t i = 0; i < methods->len; i++)
        requests_add(requests, experiment_predictions(&experiment, methods->pdata[i], 0, true));
    Run *run = run_start(engine, (const void *)requests->data, requests->len);
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FINISHED);
    return run;
}

/* The share of the methods whose guesses change with the test subject's unmeasured directions. */
static double share_that_peeks(const char *options)
{
    g_autoptr(Engine) first = engine_new(1, 0), second = engine_new(3, 0);
    spared = NULL;
    g_autoptr(Run) plain = predict_all(first, options);
    spared = ((const Predictions *)run_value(plain, 0))->measured;
    g_autoptr(Run) spoiled = predict_all(second, options);
    double peeking = 0;
    for (size_t i = 0; i < run_length(plain); i++) {
        const Head *a = ((const Predictions *)run_value(plain, i))->heads->at,
                   *b = ((const Predictions *)run_value(spoiled, i))->heads->at;
        peeking += !matrices_are_equal(a->spectra_db, b->spectra_db) ||
                   memcmp(a->itds_us, b->itds_us, a->count * sizeof(float)) != 0;
    }
    return peeking / (double)run_length(plain);
}

TEST(no_method_or_plan_sees_the_unmeasured_directions_unless_leaked)
{
    check_near(share_that_peeks("lvm-steps 3 measurements 4 contrast natural"), 0, 0);
    check_near(share_that_peeks("lvm-steps 3 measurements 4 layout planned"), 0, 0);
    check_near(share_that_peeks("lvm-steps 3 measurements 5 protocol lap"), 0, 0);
    check_near(share_that_peeks("lvm-steps 3 measurements 4 leak on"), 1, 0);
}

RUN_TESTS(CASE(no_method_or_plan_sees_the_unmeasured_directions_unless_leaked))
