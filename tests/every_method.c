/* What every method in the list must do. A new one is tested here without a line being added. */
#include "datasets/simulated.h"
#include "experiment/predictions.h"
#include "methods/anthropometric/conditions.h"
#include "tests/support/experiments.h"

enum { SUBJECTS = 4, TESTED = 1, TRAINING = 2 };

typedef void Change(size_t subject, Responses *responses);

static Responses *(*read_plainly)(const Subject *subject, GError **error);
static Change *change;

/* The directions at which study 2 measures a test subject. */
static GArray *measured;

static Responses *read_changed(const Subject *subject, GError **error)
{
    Responses *responses = read_plainly(subject, error);
    unsigned index = 0;
    g_ptr_array_find(subject->dataset->subjects, subject, &index);
    if (change)
        change(index, responses);
    return responses;
}

static void add_echo(const Responses *responses, size_t direction)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        responses_at(responses, ear, direction)[30 + (direction + ear) % 9] += 0.3F;
}

static bool is_measured(size_t direction)
{
    for (size_t i = 0; measured && i < measured->len; i++) {
        if (g_array_index(measured, uint32_t, i) == direction)
            return true;
    }
    return false;
}

static void change_what_is_held_out(size_t subject, Responses *responses)
{
    for (size_t i = 0; subject == TESTED && i < responses->direction_count; i++) {
        if (!is_measured(i))
            add_echo(responses, i);
    }
}

static void change_training_subject(size_t subject, Responses *responses)
{
    for (size_t i = 0; subject == TRAINING && i < responses->direction_count; i++)
        add_echo(responses, i);
}

/* One is the same in every direction and bin, one has exact nulls, and one is 60 dB louder. */
static void make_odd(size_t subject, Responses *responses)
{
    for (size_t row = 0; row < responses->samples.rows; row++) {
        float *samples = matrix_row(responses->samples, row);
        for (size_t time = 0; time < responses->samples.cols; time++) {
            if (subject == 0)
                samples[time] = time == 24 ? 1 : 0;
            else if (subject == TRAINING)
                samples[time] = time == 24 || time == 28 + 4 * (row % 2) ? 1 : 0;
            else if (subject != TESTED)
                samples[time] *= 1000;
        }
    }
}

/* The methods of a study, with the requests for their whole predictions of the test subject. */
typedef struct Trial {
    Engine *engine;
    GPtrArray *methods;
    GArray *requests;
} Trial;

static void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->engine, engine_free);
    g_clear_pointer(&trial->methods, g_ptr_array_unref);
    g_clear_pointer(&trial->requests, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

typedef struct Setup {
    const Study *study;
    const char *settings;
    const char *only_method; /* optional */
} Setup;

/* The steps of a condition know nothing of each other, so each kind of spectra and each embedding
 * is tried once, beyond the usual conditions. */
static bool is_tried(const Setup *setup, const Method *method)
{
    if (setup->only_method)
        return g_str_equal(setup->only_method, method->choice.name);
    if (method->is_left_out_of_all)
        return setup->study->gives == USES_ANTHROPOMETRY &&
               (method->spectra == spectra_at(0) || method->embedder->invert);
    return method->uses == USES_NOTHING || method->uses == setup->study->gives;
}

static Trial trial_of(const Setup *setup, Change *wanted, size_t threads)
{
    Dataset *dataset = simulated_open(SUBJECTS);
    read_plainly = dataset->read;
    dataset->read = read_changed;
    change = wanted;
    Trial trial = {engine_new(threads, (size_t)1 << 30), g_ptr_array_new(), requests_new()};
    const Experiment experiment = experiment_on(trial.engine, dataset, setup->study,
                                                settings_from(setup->study, setup->settings));
    Experiment thin = experiment;
    thin.staged = cohort_thinned(trial.engine, thin.staged);
    thin.cohort = cohort_of(trial.engine, thin.staged);
    for (size_t i = 0; method_at(i); i++) {
        const Method *method = method_at(i);
        if (!is_tried(setup, method))
            continue;
        g_ptr_array_add(trial.methods, (void *)method);
        requests_add(trial.requests,
                     experiment_predictions(method->is_left_out_of_all ? &thin : &experiment,
                                            method, TESTED, true));
    }
    return trial;
}

static const char *name_at(const Trial *trial, size_t index)
{
    return ((const Method *)trial->methods->pdata[index])->choice.name;
}

static void digest_finite(GChecksum *digest, const float *values, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        check(isfinite(values[i]), "%s predicts %g", name, values[i]);
    g_checksum_update(digest, (const void *)values, (gssize)(count * sizeof *values));
}

/* For each method, its name and a digest of what it predicts, which must be finite. */
static GStrv digests_of(const Trial *trial)
{
    g_autoptr(Run) run =
        run_to_end(trial->engine, (const void *)trial->requests->data, trial->requests->len);
    GStrv digests = g_new0(char *, run_length(run) + 1);
    for (size_t i = 0; i < run_length(run); i++) {
        const Predictions *predictions = run_value(run, i);
        g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
        for (size_t count = 0; count < predictions->heads->count; count++) {
            const Head *head = &predictions->heads->at[count];
            for (size_t row = 0; row < head->spectra_db.rows; row++)
                digest_finite(digest, matrix_row(head->spectra_db, row), head->spectra_db.cols,
                              name_at(trial, i));
            digest_finite(digest, head->itds_us, head->count, name_at(trial, i));
        }
        digests[i] = g_strconcat(name_at(trial, i), " ", g_checksum_get_string(digest), NULL);
        if (predictions->measured && !measured)
            measured = g_array_copy(predictions->measured);
    }
    return digests;
}

static GStrv predict(const Setup *setup, Change *wanted, size_t threads)
{
    g_auto(Trial) trial = trial_of(setup, wanted, threads);
    return digests_of(&trial);
}

#define SMALL_NETWORK "folds=4 hidden=8 landmarks=32 contrast=natural"

static const Setup STUDIES[] = {
    {&STUDY_ANTHROPOMETRIC, SMALL_NETWORK, NULL},
    {&STUDY_SPARSE, "measurements=3,6 lvm-steps=5 lvm-bases=3 contrast=natural", NULL},
};

/* The threads differ too, so equal digests also show that their number changes nothing. */
static void check_no_leak(const Setup *setup)
{
    g_auto(GStrv) plain = predict(setup, NULL, 1);
    g_auto(GStrv) with_other_test_subject = predict(setup, change_what_is_held_out, 3);
    g_auto(GStrv) with_other_training_subject = predict(setup, change_training_subject, 2);
    g_clear_pointer(&measured, g_array_unref);
    check_that(plain[0]);
    for (size_t i = 0; plain[i]; i++) {
        assert_string_equal(plain[i], with_other_test_subject[i]);
        assert_string_not_equal(plain[i], with_other_training_subject[i]);
    }
}

TEST(none_depends_on_what_is_held_out_or_on_the_threads)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STUDIES); i++)
        check_no_leak(&STUDIES[i]);
}

TEST(the_shared_neighbour_search_and_the_planner_do_not_leak)
{
    check_no_leak(
        &(Setup){&STUDY_ANTHROPOMETRIC, SMALL_NETWORK " criteria=none k=60", "intra-iso"});
    check_no_leak(&(Setup){&STUDY_ANTHROPOMETRIC, SMALL_NETWORK " criteria=1", "intra-iso"});
    check_no_leak(&(Setup){&STUDY_SPARSE, "measurements=4 layout=planned", "hybrid"});
}

TEST(all_stay_finite_on_odd_data)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STUDIES); i++)
        g_strfreev(predict(&STUDIES[i], make_odd, 2));
    g_clear_pointer(&measured, g_array_unref);
}

/* Cancels it as soon as it enters its first phase, then its second, and so on until it ends. */
static size_t cancel_in_each_phase(Engine *engine, const Request *request)
{
    for (size_t phases = 1;; phases++) {
        g_autoptr(Run) run = run_start(engine, request, 1);
        const char *phase = NULL;
        for (size_t seen = 0; seen < phases && run_state(run) == RUN_BUSY; g_thread_yield()) {
            const char *current = run_activity(run, 0).phase;
            seen += current && current != phase;
            phase = current;
        }
        run_cancel(run);
        if (run_state(run) == RUN_FINISHED)
            return phases - 1;
        assert_int_equal(run_state(run), RUN_CANCELLED);
    }
}

TEST(a_cancelled_prediction_leaves_nothing_half_done)
{
    for (size_t study = 0; study < G_N_ELEMENTS(STUDIES); study++) {
        g_auto(GStrv) plain = predict(&STUDIES[study], NULL, 2);
        g_auto(Trial) trial = trial_of(&STUDIES[study], NULL, 2);
        size_t cancellations = 0;
        for (size_t i = 0; i < trial.requests->len; i++)
            cancellations +=
                cancel_in_each_phase(trial.engine, &g_array_index(trial.requests, Request, i));
        check_that(cancellations > 0);
        g_auto(GStrv) resumed = digests_of(&trial);
        for (size_t i = 0; plain[i]; i++)
            assert_string_equal(plain[i], resumed[i]);
    }
    g_clear_pointer(&measured, g_array_unref);
}

RUN_TESTS(CASE(none_depends_on_what_is_held_out_or_on_the_threads),
          CASE(the_shared_neighbour_search_and_the_planner_do_not_leak),
          CASE(all_stay_finite_on_odd_data), CASE(a_cancelled_prediction_leaves_nothing_half_done))
