/* Study 2: a whole set from a few measurements (Romigh), leaving one subject out. */
#include "experiment/arrangement.h"
#include "experiment/listener.h"
#include "experiment/planner.h"
#include "experiment/predictions.h"
#include "methods/contrast.h"
#include "methods/time_differences.h"
#include "scores/score.h"

#define ARRANGEMENT_READS                                                                          \
    &SETTING_COHORT, LAYOUT_SETTINGS, &SETTING_SEED, &SETTING_PAPER_BAND, &SETTING_WHOLE

static Arrangement *arrange(const Call *call, const GArray *measured, size_t count, GError **error)
{
    const Recordings *recordings = stage_get(call, &STAGE_RECORDINGS, error);
    if (!recordings)
        return NULL;
    g_autoptr(GArray) scored =
        settings_switch(call->settings, &SETTING_WHOLE) ? NULL : layout_scored(recordings->cohort);
    const size_t bins =
        settings_switch(call->settings, &SETTING_PAPER_BAND) ? PAPER_BINS : FULL_BINS;
    return arrangement_new(recordings, measured, count, scored, bins, &call->work, error);
}

/* Where all subjects are measured, and which directions are scored. */
typedef struct SharedLayout {
    Counts counts;
    GArray *measured, *scored;
} SharedLayout;

static void shared_layout_free(void *value)
{
    SharedLayout *layout = value;
    g_array_unref(layout->measured);
    g_array_unref(layout->scored);
    g_free(layout);
}

static void *lay_out(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    SharedLayout layout;
    if (!layout_counts(cohort, call->settings, &layout.counts, error))
        return NULL;
    layout.measured = layout_measured(cohort, call->settings, NULL);
    layout.scored = layout_scored(cohort);
    *bytes = (layout.measured->len + layout.scored->len) * sizeof(uint32_t);
    return g_memdup2(&layout, sizeof layout);
}

static const Stage STAGE_LAYOUT = {
    .phase = "layout",
    .reads = SETTING_LIST(&SETTING_COHORT, LAYOUT_SETTINGS, &SETTING_SEED),
    .compute = lay_out,
    .free = shared_layout_free};

static void *arrange_for_all(const Call *call, size_t *bytes, GError **error)
{
    const SharedLayout *layout = stage_get(call, &STAGE_LAYOUT, error);
    Arrangement *arrangement =
        layout ? arrange(call, layout->measured, counts_most(&layout->counts), error) : NULL;
    *bytes = arrangement ? 2 * matrix_bytes(arrangement->mirrors->spectra_db) : 0;
    return arrangement;
}

static const Stage STAGE_ARRANGEMENT = {.phase = "layout",
                                        .reads = SETTING_LIST(ARRANGEMENT_READS),
                                        .compute = arrange_for_all,
                                        .free = (GDestroyNotify)arrangement_free,
                                        .points_into_inputs = true};

/* One listener's case, from what is measured to what is predicted. */
typedef struct Case {
    const Split *split;
    const Listener *outsider;   /* or NULL for the split's test subject */
    const SharedLayout *layout; /* NULL for an outsider */
    Counts counts;
    const Arrangement *arrangement;
    Arrangement *own_arrangement;
    TrainingSet *training;

    Head *measured; /* in the full band, at the first of the arranged directions */
    float level_db; /* of the measurements, over the home database's */
} Case;

static void case_clear(Case *listener)
{
    g_clear_pointer(&listener->training, training_set_free);
    g_clear_pointer(&listener->own_arrangement, arrangement_free);
    g_clear_pointer(&listener->measured, head_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

static bool arrange_outsider(const Call *call, Case *listener, GError **error)
{
    const Listener *outsider = listener->outsider;
    listener->counts = (Counts){.length = 1, .values = {outsider->fitted}};
    listener->measured =
        head_new(outsider->measured->directions, outsider->measured->count, FULL_BINS);
    head_assign(listener->measured, outsider->measured);
    listener->arrangement = listener->own_arrangement =
        arrange(call, outsider->directions, outsider->directions->len, error);
    return listener->arrangement != NULL;
}

/* A planned layout differs from subject to subject, so its arrangement is not kept. */
static bool arrange_test_subject(const Call *call, Case *listener, GError **error)
{
    const Heads *everywhere = stage_get(call, &STAGE_EVERYWHERE, error);
    listener->layout = everywhere ? stage_get(call, &STAGE_LAYOUT, error) : NULL;
    if (!listener->layout)
        return false;
    listener->counts = listener->layout->counts;
    const size_t most = counts_most(&listener->counts);
    if (layout_is_planned(call->settings)) {
        const GArray *plan = stage_get(call, &STAGE_PLAN, error);
        listener->arrangement = listener->own_arrangement =
            plan ? arrange(call, plan, most, error) : NULL;
    } else {
        listener->arrangement = stage_get(call, &STAGE_ARRANGEMENT, error);
    }
    if (!listener->arrangement)
        return false;
    listener->measured = head_select(&everywhere->at[listener->split->test[0]],
                                     (const void *)listener->arrangement->indexes->data, most);
    return listener_imitate(call, listener->measured, listener->arrangement->indexes, error);
}

/* Laboratories differ in level by tens of dB. This takes the measurements to the home database's,
 * by the fewest that any count has, and puts the mean's where their rate does not reach. */
static bool align_level(const Call *call, Case *listener, GError **error)
{
    const TrainingSet *home = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    if (!home)
        return false;
    const Head *measured = listener->measured;
    g_autoptr(Head) usual = head_select(
        home->mean, (const void *)listener->arrangement->indexes->data, measured->count);
    const size_t valid = listener->outsider ? listener->outsider->valid_bins : FULL_BINS,
                 first = PAPER_FIRST_BIN - FULL_FIRST_BIN, end = MIN(valid, first + PAPER_BINS),
                 count = listener->counts.values[0];
    double sum_db = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t bin = first; bin < end; bin++)
                sum_db += head_spectrum(measured, ear, i)[bin] - head_spectrum(usual, ear, i)[bin];
        }
    }
    listener->level_db = (float)(sum_db / (double)(EAR_COUNT * count * (end - first)));
    for (size_t row = 0; row < measured->spectra_db.rows; row++) {
        float *spectrum_db = matrix_row(measured->spectra_db, row);
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            spectrum_db[bin] = bin < valid ? spectrum_db[bin] - listener->level_db
                                           : matrix_row(usual->spectra_db, row)[bin];
    }
    return true;
}

static bool open_case(const Call *call, Case *listener, GError **error)
{
    const Split *split = listener->split = stage_get(call, &STAGE_SPLIT, error);
    listener->outsider = stage_data(call, &SETTING_LISTENER);
    if (!split ||
        !(listener->outsider ? arrange_outsider : arrange_test_subject)(call, listener, error))
        return false;
    listener->training = training_set_new(
        split, split->training_count, listener->arrangement->heads, listener->arrangement->mirrors);
    const bool is_from_home = !listener->outsider && split->cohort->first_tested == 0;
    return is_from_home || align_level(call, listener, error);
}

/* A head for each count, in the method's band at the arranged directions. */
static Heads *guess(const Call *call, const Case *listener, GError **error)
{
    const Head *mean = listener->training->mean;
    const size_t most = counts_most(&listener->counts);
    g_autoptr(Head) known = head_new(mean->directions, most, mean->spectra_db.cols);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        spectra_copy_band(head_ear(listener->measured, ear), head_ear(known, ear));
    g_autoptr(Heads) heads =
        heads_new(mean->directions, mean->count, mean->spectra_db.cols, listener->counts.length);
    memset(heads->spectra_db.data, 0, matrix_bytes(heads->spectra_db));
    const Problem problem = {
        .call = call, .training = listener->training, .known = known, .counts = listener->counts};
    const Method *method = method_of(call->settings);
    work_begin(&call->work, method->choice.name);
    return method->predict(&problem, heads, error) ? g_steal_pointer(&heads) : NULL;
}

/* The scored directions count, less any that were measured. */
static Predictions *for_scoring(const Call *call, const Case *listener, Heads *guesses)
{
    Predictions *predictions = predictions_new(guesses, &listener->counts, listener->split);
    const Head *truth = &listener->arrangement->heads->at[listener->split->test[0]];
    predictions->truth = head_new(truth->directions, truth->count, truth->spectra_db.cols);
    head_assign(predictions->truth, truth);

    const GArray *scored = listener->layout->scored, *indexes = listener->arrangement->indexes;
    g_autofree bool *is_listed = g_new0(bool, listener->split->cohort->direction_count);
    for (size_t i = 0; i < scored->len; i++)
        is_listed[g_array_index(scored, uint32_t, i)] = true;
    predictions->is_scored = g_new0(bool, guesses->count * indexes->len);
    for (size_t count = 0; count < guesses->count; count++) {
        for (size_t i = listener->counts.values[count]; i < indexes->len; i++)
            predictions->is_scored[count * indexes->len + i] =
                is_listed[g_array_index(indexes, uint32_t, i)];
    }

    g_autoptr(Contrast) contrast =
        wants_natural_contrast(call->settings)
            ? contrast_of(listener->training->heads, listener->split->home_count)
            : NULL;
    for (size_t i = 0; contrast && i < guesses->count; i++)
        contrast_restore(contrast, &guesses->at[i]);
    return predictions;
}

/* Puts what was measured in place of what was predicted for it. */
static void keep_measurements(const Case *listener, size_t count, const Head *whole)
{
    const Head *measured = listener->measured;
    for (size_t i = 0; i < (listener->outsider ? measured->count : count); i++) {
        const size_t direction = g_array_index(listener->arrangement->indexes, uint32_t, i);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(head_spectrum(whole, ear, direction), head_spectrum(measured, ear, i),
                   FULL_BINS * sizeof(float));
    }
}

static Predictions *made_whole(const Call *call, const Case *listener, const Heads *guesses,
                               GError **error)
{
    const TrainingSet *home = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    if (!home)
        return NULL;
    Heads *heads = heads_new(home->mean->directions, home->mean->count, FULL_BINS, guesses->count);
    g_autoptr(Predictions) predictions = predictions_new(heads, &listener->counts, listener->split);
    for (size_t i = 0; i < heads->count; i++) {
        head_assign(&heads->at[i], home->mean);
        arrangement_restore(listener->arrangement, &guesses->at[i], &heads->at[i]);
    }
    if (!predictions_restore_contrast(call, heads, error))
        return NULL;
    const Anthropometry measures =
        listener->outsider ? listener->outsider->measures : anthropometry_unknown();
    const bool uses_measurements = method_of(call->settings)->uses == USES_MEASUREMENTS;
    for (size_t i = 0; i < heads->count; i++) {
        const size_t count = listener->counts.values[i];
        predict_itds(call, home, &measures, &heads->at[i]);
        if (!uses_measurements)
            continue;
        keep_measurements(listener, count, &heads->at[i]);
        predictions->has_measured_itds = itds_by_measurements(
            home->heads, home->count, (const void *)listener->arrangement->indexes->data,
            listener->measured->itds_us, count, heads->at[i].itds_us);
    }
    return g_steal_pointer(&predictions);
}

static void *predict(const Call *call, size_t *bytes, GError **error)
{
    g_auto(Case) listener = {0};
    g_autoptr(Heads) guesses =
        open_case(call, &listener, error) ? guess(call, &listener, error) : NULL;
    if (!guesses)
        return NULL;
    Predictions *predictions = settings_switch(call->settings, &SETTING_WHOLE)
                                   ? made_whole(call, &listener, guesses, error)
                                   : for_scoring(call, &listener, g_steal_pointer(&guesses));
    if (!predictions)
        return NULL;
    const Matrix spectra_db = predictions->heads->spectra_db;
    for (size_t row = 0; listener.level_db != 0 && row < spectra_db.rows; row++) {
        for (size_t bin = 0; bin < spectra_db.cols; bin++)
            matrix_row(spectra_db, row)[bin] += listener.level_db;
    }
    predictions->measured = g_array_set_size(g_array_copy(listener.arrangement->indexes),
                                             (unsigned)counts_most(&listener.counts));
    *bytes = matrix_bytes(spectra_db);
    return predictions;
}

static const Stage STAGE_PREDICTIONS = {
    .phase = "layout",
    .reads = SETTING_LIST(SPLIT_READS, ARRANGEMENT_READS, &SETTING_METHOD, &SETTING_CONTRAST,
                          &SETTING_LISTENER, &SETTING_TREATMENT),
    .compute = predict,
    .free = (GDestroyNotify)predictions_unref};

static bool check(const Cohort *cohort, Settings settings, Counts *counts, GError **error)
{
    if (cohort->first_tested == 0 && cohort_known_people(cohort) < 2)
        return fail(error, ERROR_DATA, "%s has only one listener, and leaving one out needs two",
                    cohort_subject(cohort, 0)->dataset->folder);
    return layout_counts(cohort, settings, counts, error);
}

/* Arrangements in both bands with their mirror images, and each thread's predictions. */
static size_t shared_bytes(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t heads = 4 * workload->cohort->subjects->len + workload->threads * MAX_COUNTS;
    return heads * EAR_COUNT * workload->direction_count * FULL_BINS * sizeof(float);
}

const Study STUDY_FROM_MEASUREMENTS = {
    .choice = {"sparse", "2",
               "Complete HRTF sets from a few measurements, leaving one out (study 2)"},
    .method_noun = "method",
    .settings = SETTING_LIST(&SETTING_METHODS, LAYOUT_SETTINGS, &SETTING_LEAK, &SETTING_CONTRAST,
                             &SETTING_SUBJECTS, &SETTING_SEED, &SETTING_METRICS, &SETTING_DATA,
                             &SETTING_TEST_ON, &SETTING_ALSO_TRAIN),
    .methods = &SETTING_METHODS,
    .costly = SETTING_LIST(&SETTING_SUBJECTS, &SETTING_SEED, LAYOUT_SETTINGS),
    .gives = USES_MEASUREMENTS,
    .leaves_one_out = true,
    .check = check,
    .shared_bytes = shared_bytes,
    .predictions = &STAGE_PREDICTIONS,
};
