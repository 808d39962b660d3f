/* Study 1: personalizing HRTFs from anthropometry (Grijalva et al. 2016), in folds, on the
 * interaural grid. */
#include "experiment/budget.h"
#include "experiment/finished.h"
#include "experiment/listener.h"
#include "experiment/predictions.h"
#include "experiment/subjects.h"
#include "hrtf/interpolation.h"
#include "methods/anthropometric/conditions.h"
#include "methods/anthropometric/reconstruction.h"
#include "methods/anthropometric/regression.h"
#include "methods/external.h"
#include "scores/score.h"

#define GUESS_READS                                                                                \
    SPLIT_READS, &SETTING_METHOD, &SETTING_WITHOUT, &SETTING_SCORED_PART, &SETTING_LISTENER

/* An array of Anthropometry: all that is known of those to predict for. */
static GArray *listeners_of(const Call *call, const Split *split)
{
    GArray *listeners = g_array_new(false, false, sizeof(Anthropometry));
    const Listener *outsider = stage_data(call, &SETTING_LISTENER);
    if (outsider)
        g_array_append_vals(listeners, &outsider->anthropometry, 1);
    for (size_t i = 0; i < split->test_count; i++) {
        const Anthropometry own = cohort_anthropometry(split->cohort, split->test[i]),
                            given = features_given(call->settings, &own);
        g_array_append_val(listeners, given);
    }
    /* Time differences go by whatever measurements there are, unless the inputs were chosen. */
    for (size_t i = 0; method_of(call->settings)->uses == USES_ANTHROPOMETRY && i < listeners->len;
         i++)
        anthropometry_keep_inputs(call->settings, &g_array_index(listeners, Anthropometry, i));
    return listeners;
}

/* The method's own answer. */
static void *guess_on_grid(const Call *call, size_t *bytes, GError **error)
{
    const Method *method = method_of(call->settings);
    /* The built-in methods have stages of their own for what they learn from the heads. */
    const TrainingSet *training = stage_get(
        call, method->external ? &STAGE_TRAINING_ON_GRID : &STAGE_TRAINING_SUMMARY, error);
    if (!training)
        return NULL;
    g_autoptr(GArray) listeners = listeners_of(call, training->split);
    const Problem problem = {.call = call,
                             .training = training,
                             .anthropometry = (const void *)listeners->data,
                             .grid = &training->split->cohort->grid,
                             .counts = {.length = 1}};
    Heads *heads =
        heads_new(training->mean->directions, training->mean->count, FULL_BINS, listeners->len);
    g_autoptr(Predictions) predictions = predictions_new(heads, &problem.counts, training->split);
    if (!method->predict(&problem, heads, error))
        return NULL;
    keep_scored_part(call->settings, problem.grid, heads->spectra_db);
    *bytes = matrix_bytes(heads->spectra_db);
    return g_steal_pointer(&predictions);
}

static const Stage STAGE_GUESSES = {.phase = "predict",
                                    .reads = SETTING_LIST(GUESS_READS),
                                    .compute = guess_on_grid,
                                    .free = (GDestroyNotify)predictions_unref};

/* Only the difference from the mean is resampled, so the mean keeps its detail and its reach. */
static void leave_grid(const Heads *guesses, const Head *mean_on_grid, const Head *mean,
                       const Heads *whole)
{
    const size_t size = mean->spectra_db.rows * FULL_BINS;
    g_autoptr(Interpolation) from_grid =
        interpolation_new(mean_on_grid->directions, mean_on_grid->count, mean->directions,
                          mean->count, RESAMPLING_NEIGHBOURS);
    g_autoptr(Head) difference = head_new(mean_on_grid->directions, mean_on_grid->count, FULL_BINS);
    for (size_t i = 0; i < guesses->count; i++) {
        head_assign(difference, &guesses->at[i]);
        row_add(difference->spectra_db.data, -1, mean_on_grid->spectra_db.data,
                difference->spectra_db.rows * FULL_BINS);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            interpolation_apply(from_grid, head_ear(difference, ear), head_ear(&whole->at[i], ear));
        row_add(whole->at[i].spectra_db.data, 1, mean->spectra_db.data, size);
    }
}

/* `training` is at the directions wanted. */
static Heads *place_guesses(const Call *call, const Heads *guesses, const TrainingSet *training,
                            GError **error)
{
    const Head *mean = training->mean;
    g_autoptr(Heads) heads = heads_new(mean->directions, mean->count, FULL_BINS, guesses->count);
    if (head_is_at(guesses->at, mean->directions, mean->count)) {
        memcpy(heads->spectra_db.data, guesses->spectra_db.data, matrix_bytes(guesses->spectra_db));
        return g_steal_pointer(&heads);
    }
    const TrainingSet *on_grid = stage_get(call, &STAGE_TRAINING_SUMMARY, error);
    if (!on_grid)
        return NULL;
    leave_grid(guesses, on_grid->mean, mean, heads);
    return g_steal_pointer(&heads);
}

static void *predict(const Call *call, size_t *bytes, GError **error)
{
    if (method_is_finished(method_of(call->settings)))
        return finished_in_fold(call, bytes, error);
    const Predictions *guesses = stage_get(call, &STAGE_GUESSES, error);
    if (!guesses)
        return NULL;
    *bytes = matrix_bytes(guesses->heads->spectra_db);
    const bool is_whole = settings_switch(call->settings, &SETTING_WHOLE);
    if (!is_whole && !wants_natural_contrast(call->settings))
        return g_atomic_rc_box_acquire((void *)guesses);
    const TrainingSet *training =
        stage_get(call, is_whole ? &STAGE_TRAINING_EVERYWHERE : &STAGE_TRAINING_SUMMARY, error);
    Heads *heads = training ? place_guesses(call, guesses->heads, training, error) : NULL;
    if (!heads)
        return NULL;
    g_autoptr(Predictions) predictions = predictions_new(heads, &guesses->counts, training->split);
    g_autoptr(GArray) listeners = listeners_of(call, training->split);
    for (size_t i = 0; is_whole && i < heads->count; i++) {
        if (!external_place_itds(method_of(call->settings), &guesses->heads->at[i], &heads->at[i]))
            predict_itds(call, training, &g_array_index(listeners, Anthropometry, i),
                         &heads->at[i]);
    }
    return predictions_restore_contrast(call, heads, error) ? g_steal_pointer(&predictions) : NULL;
}

static const Stage STAGE_PREDICTIONS = {
    .phase = "predict",
    .reads = SETTING_LIST(GUESS_READS, &SETTING_WHOLE, &SETTING_CONTRAST),
    .compute = predict,
    .free = (GDestroyNotify)predictions_unref};

static bool check_folds(const Cohort *cohort, Settings settings, GError **error)
{
    const size_t people = cohort_known_people(cohort), folds = fold_count(cohort, settings),
                 only_fold = settings_count(settings, &SETTING_ONLY_FOLD);
    if (folds > people)
        return fail(error, ERROR_USAGE,
                    NAMING("folds") " cannot be %zu with %zu listeners; give at most %zu", folds,
                    people, people);
    if (folds > 1 && people - (people + folds - 1) / folds < 2)
        return fail(error, ERROR_USAGE,
                    "%s %zu leaves one training subject, and the network needs two; give more",
                    NAMING("folds"), folds);
    return only_fold <= folds ||
           fail(error, ERROR_USAGE, NAMING("only-fold") " cannot be %zu with %zu folds", only_fold,
                folds);
}

/* A table may have only columns of its own, and no condition takes those unless told to. */
static bool check_something_to_learn(const Cohort *cohort, Settings settings, GError **error)
{
    if (!settings_is_default(settings, &SETTING_INPUTS) ||
        settings_switch(settings, &SETTING_EXTERNAL_ONLY) ||
        settings_include(settings, &SETTING_CONDITIONS, SETTING_CONDITIONS.zero_word))
        return true;
    for (size_t i = 0; i < cohort->home_count; i++) {
        if (anthropometry_gaps(&cohort_subject(cohort, i)->anthropometry) < FEATURE_SLOTS)
            return true;
    }
    g_autofree char *columns = other_columns_at_home(cohort);
    return fail(error, ERROR_USAGE,
                "%s has none of CIPIC's body measurements, such as x1 or L_d5; give %s any of %s",
                cohort_subject(cohort, 0)->dataset->table, NAMING("inputs"), columns);
}

static bool check(const Cohort *cohort, Settings settings, Counts *counts, GError **error)
{
    *counts = (Counts){.length = 1};
    if (grid_size(&cohort->grid) == 0)
        return fail(error, ERROR_DATA,
                    "the directions in %s cover too little of the sphere for study 1; earmap "
                    "sparse works on any",
                    cohort_subject(cohort, 0)->dataset->folder);
    if (scores_intraconic_part(settings) && wants_natural_contrast(settings))
        return fail(error, ERROR_USAGE,
                    "%s applies to whole HRTFs, so it cannot be used with %s intraconic",
                    NAMING("contrast"), NAMING("score"));
    return inputs_check(cohort, settings, error) &&
           check_something_to_learn(cohort, settings, error) &&
           check_folds(cohort, settings, error);
}

static size_t kinds_of_spectra(Settings settings)
{
    g_autoptr(GPtrArray) methods = study_chosen_methods(&STUDY_ANTHROPOMETRIC, settings);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (method->spectra)
            g_hash_table_add(kinds, (void *)method->spectra);
    }
    return g_hash_table_size(kinds);
}

/* The heads on the grid, the points of each kind of spectra, and each thread's predictions. Points
 * and plug-ins also need centred copies of other databases. */
static size_t shared_bytes(Settings settings, const Workload *workload)
{
    const Cohort *cohort = workload->cohort;
    const size_t subjects = cohort->subjects->len, rows = EAR_COUNT * workload->direction_count,
                 tested = subjects - workload->training_count + 1,
                 kinds = kinds_of_spectra(settings);
    const size_t copied = kinds > 0 || has_external_methods(settings)
                              ? subjects - cohort->first_tested - cohort->tested_count
                              : 0;
    return rows * sizeof(float) *
           (subjects * (FULL_BINS + kinds * PAPER_STRIDE) +
            workload->threads * (3 * tested + copied) * FULL_BINS);
}

static const Pair PAIRS_OF_PAPER[] = {{"intra-iso", "intra-pca"},
                                      {"full-iso", "full-pca"},
                                      {"intra-iso", "full-iso"},
                                      {"intra-pca", "full-pca"},
                                      {0}};

const Study STUDY_ANTHROPOMETRIC = {
    .choice = {"run", "1", "Predict HRTFs from body measurements, and cross-validate (study 1)"},
    .method_noun = "condition",
    .shows_labels = true,
    .settings = SETTING_LIST(
        &SETTING_CRITERIA, &SETTING_K, &SETTING_DIMS, &SETTING_LANDMARKS, &SETTING_REGRESSOR,
        &SETTING_HIDDEN, &SETTING_REBUILD_K, &SETTING_CONDITIONS, &SETTING_BAND, &SETTING_SMOOTHING,
        &SETTING_DISTANCE_METRIC, &SETTING_SCORED_PART, &SETTING_BUDGET, &SETTING_FOLDS,
        &SETTING_ONLY_FOLD, &SETTING_SHUFFLE, &SETTING_WITHOUT, &SETTING_SUBJECTS,
        &SETTING_EVERYONE, &SETTING_SEED, &SETTING_REPEATS, &SETTING_INPUTS, &SETTING_LENGTHS,
        &SETTING_CONTRAST, &SETTING_METRICS, &SETTING_DATA, &SETTING_TEST_ON, &SETTING_ALSO_TRAIN,
        EXTERNAL_SETTINGS),
    .methods = &SETTING_CONDITIONS,
    .costly = SETTING_LIST(&SETTING_SUBJECTS, &SETTING_FOLDS, &SETTING_SHUFFLE, &SETTING_SEED,
                           &SETTING_BAND, &SETTING_SMOOTHING, GRAPH_SETTINGS, &SETTING_LANDMARKS),
    .gives = USES_ANTHROPOMETRY,
    .pairs = PAIRS_OF_PAPER,
    .check = check,
    .shared_bytes = shared_bytes,
    .predictions = &STAGE_PREDICTIONS,
    .answers = &STAGE_GUESSES,
};
