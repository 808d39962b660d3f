/* Study 2: a whole set from a few measurements (Romigh), leaving one subject out. */
#include "experiment/arrangement.h"
#include "experiment/finished.h"
#include "experiment/measured_directions.h"
#include "experiment/planner.h"
#include "experiment/predictions.h"
#include "methods/contrast.h"
#include "methods/time_differences.h"
#include "scores/score.h"

#define LAYOUT_READS &SETTING_COHORT, LAYOUT_SETTINGS, &SETTING_SEED
#define ANSWER_READS                                                                               \
    SPLIT_READS, LAYOUT_READS, &SETTING_PAPER_BAND, &SETTING_METHOD, &SETTING_LISTENER,            \
        &SETTING_TREATMENT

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

/* A plan may pick any of the directions on offer, so all are kept for it. */
static void *lay_out(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    SharedLayout layout;
    if (!layout_counts(cohort, call->settings, &layout.counts, error))
        return NULL;
    layout.measured = layout_measured(cohort, call->settings, NULL);
    if (!layout_is_planned(call->settings))
        g_array_set_size(layout.measured,
                         (unsigned)MIN(layout.measured->len, counts_most(&layout.counts)));
    layout.scored = layout_scored(cohort);
    *bytes = (layout.measured->len + layout.scored->len) * sizeof(uint32_t);
    return g_memdup2(&layout, sizeof layout);
}

static const Stage STAGE_LAYOUT = {.phase = "layout",
                                   .reads = SETTING_LIST(LAYOUT_READS),
                                   .compute = lay_out,
                                   .free = shared_layout_free};

/* The papers' methods have no use for mirror images. */
static void *arrange(const Call *call, const GArray *measured, const GArray *scored, size_t *bytes,
                     GError **error)
{
    const Recordings *recordings = stage_get(call, &STAGE_RECORDINGS, error);
    if (!recordings)
        return NULL;
    const size_t bins =
        settings_switch(call->settings, &SETTING_PAPER_BAND) ? PAPER_BINS : FULL_BINS;
    g_autoptr(Arrangement) arrangement =
        arrangement_new(recordings, measured, scored, bins, &call->work, error);
    if (!arrangement || (bins == FULL_BINS &&
                         !arrangement_add_mirrors(arrangement, recordings, &call->work, error)))
        return NULL;
    *bytes = 2 * arrangement->heads->count * matrix_bytes(arrangement->heads->at->spectra_db);
    return g_steal_pointer(&arrangement);
}

static void *arrange_for_scoring(const Call *call, size_t *bytes, GError **error)
{
    const SharedLayout *layout = stage_get(call, &STAGE_LAYOUT, error);
    return layout ? arrange(call, layout->measured, layout->scored, bytes, error) : NULL;
}

static void *arrange_whole(const Call *call, size_t *bytes, GError **error)
{
    return arrange(call, NULL, NULL, bytes, error);
}

static const Stage STAGE_SCORED_ARRANGEMENT = {
    .phase = "layout",
    .reads = SETTING_LIST(LAYOUT_READS, &SETTING_PAPER_BAND, &SETTING_WHOLE),
    .compute = arrange_for_scoring,
    .free = (GDestroyNotify)arrangement_free,
    .points_into_inputs = true};
static const Stage STAGE_WHOLE_ARRANGEMENT = {
    .phase = "layout",
    .reads = SETTING_LIST(&SETTING_COHORT, &SETTING_PAPER_BAND),
    .compute = arrange_whole,
    .free = (GDestroyNotify)arrangement_free,
    .points_into_inputs = true};

/* What one listener is predicted from, beside the measurements. */
typedef struct ListenerCase {
    const Call *call;
    const Listener *outsider; /* or NULL for the split's test subject */
    const Arrangement *arrangement;
    TrainingSet *training; /* at the arranged directions */
    bool has_several_counts;
    size_t lap_count; /* the one in hand, which may be more than the directions that it has */
} ListenerCase;

static void case_clear(ListenerCase *listener)
{
    g_clear_pointer(&listener->training, training_set_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ListenerCase, case_clear)

static Heads *ask_method(const ListenerCase *listener, const MeasuredDirections *given,
                         GError **error)
{
    const Head *mean = listener->training->mean;
    g_autoptr(GArray) order = arrangement_order(listener->arrangement, given->directions);
    g_autoptr(Head) known =
        head_select(mean, (const void *)order->data, counts_most(&given->counts));
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        spectra_copy_band(head_ear(given->measured, ear), head_ear(known, ear));
    g_autoptr(Heads) heads =
        heads_new(mean->directions, mean->count, mean->spectra_db.cols, given->counts.length);
    memset(heads->spectra_db.data, 0, matrix_bytes(heads->spectra_db));
    const Problem problem = {.call = listener->call,
                             .training = listener->training,
                             .known = known,
                             .order = (const void *)order->data,
                             .counts = given->counts};
    const Method *method = method_of(listener->call->settings);
    work_begin(&listener->call->work, method->choice.name);
    return method->predict(&problem, heads, error) ? g_steal_pointer(&heads) : NULL;
}

static bool open_case(const Call *call, const Stage *arranging, ListenerCase *listener,
                      GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Arrangement *arrangement = split ? stage_get(call, arranging, error) : NULL;
    if (!arrangement)
        return false;
    *listener =
        (ListenerCase){.call = call,
                       .outsider = stage_data(call, &SETTING_LISTENER),
                       .arrangement = arrangement,
                       .training = training_set_new(split, split->training_count,
                                                    arrangement->heads, arrangement->mirrors)};
    return true;
}

/* In the order in which they are measured. The LAP protocol has its own. */
static const GArray *directions_measured(const Call *call, Counts *counts, GError **error)
{
    const SharedLayout *layout = stage_get(call, &STAGE_LAYOUT, error);
    if (!layout)
        return NULL;
    *counts = layout->counts;
    return layout_is_planned(call->settings) ? stage_get(call, &STAGE_PLAN, error)
                                             : layout->measured;
}

static void *ask_plugin(const Call *call, size_t *bytes, GError **error)
{
    Counts counts;
    const GArray *directions = directions_measured(call, &counts, error);
    g_auto(MeasuredDirections) given = {0};
    g_auto(ListenerCase) listener = {0};
    if (!directions || !measured_directions_of_subject(call, directions, counts, &given, error) ||
        !open_case(call, &STAGE_WHOLE_ARRANGEMENT, &listener, error))
        return NULL;
    Heads *heads = ask_method(&listener, &given, error);
    *bytes = heads ? matrix_bytes(heads->spectra_db) : 0;
    return heads;
}

/* A plug-in answers at all directions, and once for all scores, with or without contrast. */
static const Stage STAGE_PLUGIN_ANSWERS = {.phase = "layout",
                                           .reads = SETTING_LIST(ANSWER_READS),
                                           .compute = ask_plugin,
                                           .free = (GDestroyNotify)heads_free};

/* A head for each count, in the method's band at the arranged directions. */
static Heads *guess(const ListenerCase *listener, const MeasuredDirections *given, GError **error)
{
    const Call *call = listener->call;
    if (!method_is_plugin(method_of(call->settings)) || protocol_is_lap(call->settings))
        return ask_method(listener, given, error);
    const Heads *answers = stage_get(call, &STAGE_PLUGIN_ANSWERS, error);
    if (!answers)
        return NULL;
    const Head *mean = listener->training->mean;
    Heads *heads = heads_new(mean->directions, mean->count, FULL_BINS, answers->count);
    for (size_t i = 0; i < heads->count; i++) {
        g_autoptr(Head) arranged = head_select(
            &answers->at[i], (const void *)listener->arrangement->indexes->data, mean->count);
        head_assign(&heads->at[i], arranged);
    }
    return heads;
}

/* NULL with no error if the subject has none. */
static Heads *read_finished(const ListenerCase *listener, const MeasuredDirections *given,
                            GError **error)
{
    const Split *split = listener->training->split;
    const Head *mean = listener->training->mean;
    g_autoptr(Heads) heads =
        heads_new(mean->directions, mean->count, FULL_BINS, given->counts.length);
    for (size_t i = 0; i < heads->count; i++) {
        g_autoptr(GArray) measured =
            g_array_set_size(g_array_copy(given->directions), (unsigned)given->counts.values[i]);
        const Wanted wanted = {.call = listener->call,
                               .split = split,
                               .subject = split->test[0],
                               .count = listener->lap_count ? listener->lap_count : measured->len,
                               .measured = measured,
                               .has_other_counts = listener->has_several_counts};
        if (!finished_place(&wanted, &heads->at[i], error))
            return NULL;
    }
    return g_steal_pointer(&heads);
}

static bool lacks_contrast(const Call *call)
{
    return method_is_finished(method_of(call->settings)) ? finished_lack_contrast(call)
                                                         : wants_natural_contrast(call->settings);
}

/* The scored directions count, less any that were measured. */
static Predictions *for_scoring(const ListenerCase *listener, const MeasuredDirections *given,
                                Heads *guesses, GError **error)
{
    const Split *split = listener->training->split;
    g_autoptr(Predictions) predictions = predictions_new(guesses, &given->counts, split);
    const SharedLayout *layout = stage_get(listener->call, &STAGE_LAYOUT, error);
    if (!layout)
        return NULL;
    predictions->truth = head_copy(&listener->arrangement->heads->at[split->test[0]]);
    g_autoptr(GArray) scored = arrangement_order(listener->arrangement, layout->scored),
                      measured = arrangement_order(listener->arrangement, given->directions);
    predictions->is_scored = g_new0(bool, guesses->count * scored->len);
    for (size_t count = 0; count < guesses->count; count++) {
        bool *is_scored = predictions->is_scored + count * scored->len;
        for (size_t i = 0; i < layout->scored->len; i++)
            is_scored[g_array_index(scored, uint32_t, i)] = true;
        for (size_t i = 0; i < given->counts.values[count]; i++)
            is_scored[g_array_index(measured, uint32_t, i)] = false;
    }

    g_autoptr(Contrast) contrast = lacks_contrast(listener->call)
                                       ? contrast_of(listener->training->heads, split->home_count)
                                       : NULL;
    for (size_t i = 0; contrast && i < guesses->count; i++)
        contrast_restore(contrast, &guesses->at[i]);
    return g_steal_pointer(&predictions);
}

/* Puts what was measured in place of what was predicted for it. */
static void keep_measurements(const MeasuredDirections *given, size_t count, const Head *whole)
{
    for (size_t i = 0; i < count; i++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(head_spectrum(whole, ear, g_array_index(given->directions, uint32_t, i)),
                   head_spectrum(given->measured, ear, i), FULL_BINS * sizeof(float));
    }
}

static Predictions *made_whole(const ListenerCase *listener, const MeasuredDirections *given,
                               const Heads *guesses, GError **error)
{
    const Call *call = listener->call;
    const Method *method = method_of(call->settings);
    const TrainingSet *home = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    if (!home)
        return NULL;
    Heads *heads = heads_new(home->mean->directions, home->mean->count, FULL_BINS, guesses->count);
    g_autoptr(Predictions) predictions = predictions_new(heads, &given->counts, home->split);
    for (size_t i = 0; i < heads->count; i++) {
        head_assign(&heads->at[i], home->mean);
        spectra_copy_band(guesses->at[i].spectra_db, heads->at[i].spectra_db);
    }
    if (!predictions_restore_contrast(call, heads, error))
        return NULL;
    const Anthropometry anthropometry =
        listener->outsider ? listener->outsider->anthropometry : anthropometry_unknown();
    for (size_t i = 0; i < heads->count; i++) {
        const size_t count = given->counts.values[i];
        predict_itds(call, home, &anthropometry, &heads->at[i]);
        if (method->uses != USES_MEASURED_DIRECTIONS)
            continue;
        keep_measurements(given, listener->outsider ? given->measured->count : count,
                          &heads->at[i]);
        if (external_place_itds(method, &guesses->at[i], &heads->at[i]))
            continue;
        const uint32_t *directions = (const void *)given->directions->data;
        const float *measured_us = given->measured->itds_us;
        predictions->has_measured_itds =
            itds_are_held(directions, measured_us, count, heads->at[i].itds_us);
        if (predictions->has_measured_itds &&
            !itds_by_measured_directions(home->heads, home->count, directions, measured_us, count,
                                         heads->at[i].itds_us, error))
            return NULL;
    }
    return g_steal_pointer(&predictions);
}

/* At the level of the measurements. */
static Predictions *predict_anew(const ListenerCase *listener, const MeasuredDirections *given,
                                 GError **error)
{
    g_autoptr(Heads) guesses = guess(listener, given, error);
    if (!guesses)
        return NULL;
    Predictions *predictions = settings_switch(listener->call->settings, &SETTING_WHOLE)
                                   ? made_whole(listener, given, guesses, error)
                                   : for_scoring(listener, given, g_steal_pointer(&guesses), error);
    if (!predictions)
        return NULL;
    const Matrix spectra_db = predictions->heads->spectra_db;
    for (size_t row = 0; given->level_db != 0 && row < spectra_db.rows; row++) {
        for (size_t bin = 0; bin < spectra_db.cols; bin++)
            matrix_row(spectra_db, row)[bin] += given->level_db;
    }
    return predictions;
}

/* Finished predictions are at that level already, and are scored as they are. */
static Predictions *take_finished(const ListenerCase *listener, const MeasuredDirections *given,
                                  GError **error)
{
    const Call *call = listener->call;
    g_autoptr(GError) cause = NULL;
    Heads *heads = read_finished(listener, given, &cause);
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    const Head *mean = listener->training->mean;
    if (!heads)
        return predictions_new(heads_new(mean->directions, mean->count, FULL_BINS, 0),
                               &given->counts, &(Split){0});
    if (!settings_switch(call->settings, &SETTING_WHOLE))
        return for_scoring(listener, given, heads, error);
    g_autoptr(Predictions) predictions =
        predictions_new(heads, &given->counts, listener->training->split);
    return !lacks_contrast(call) || predictions_restore_contrast(call, heads, error)
               ? g_steal_pointer(&predictions)
               : NULL;
}

static Predictions *predict_from(const ListenerCase *listener, const MeasuredDirections *given,
                                 GError **error)
{
    Predictions *predictions = method_is_finished(method_of(listener->call->settings))
                                   ? take_finished(listener, given, error)
                                   : predict_anew(listener, given, error);
    if (predictions)
        predictions->measured = g_array_set_size(g_array_copy(given->directions),
                                                 (unsigned)counts_most(&given->counts));
    return predictions;
}

static Predictions *predict_subject(const ListenerCase *listener, const GArray *directions,
                                    Counts counts, GError **error)
{
    g_auto(MeasuredDirections) given = {0};
    if (!measured_directions_of_subject(listener->call, directions, counts, &given, error))
        return NULL;
    return predict_from(listener, &given, error);
}

/* Each count has directions of its own. */
static Predictions *predict_as_in_lap(ListenerCase *listener, const Counts *counts, GError **error)
{
    const Split *split = listener->training->split;
    const Heads *everyone = stage_get(listener->call, &STAGE_EVERYWHERE, error);
    if (!everyone)
        return NULL;
    g_autoptr(Predictions) all = predictions_new(
        heads_new(everyone->at->directions, everyone->at->count, FULL_BINS, counts->length), counts,
        split);
    all->truth = head_copy(&everyone->at[split->test[0]]);
    for (size_t i = 0; i < counts->length; i++) {
        g_clear_pointer(&all->measured, g_array_unref);
        all->measured = lap_directions(split->cohort, counts->values[i]);
        const Counts found = {.length = 1, .values = {all->measured->len}};
        listener->lap_count = counts->values[i];
        g_autoptr(Predictions) one = predict_subject(listener, all->measured, found, error);
        if (!one || one->heads->count == 0)
            return g_steal_pointer(&one);
        head_assign(&all->heads->at[i], one->heads->at);
    }
    return g_steal_pointer(&all);
}

static Predictions *predict_listener(ListenerCase *listener, GError **error)
{
    const Call *call = listener->call;
    if (listener->outsider) {
        g_auto(MeasuredDirections) given = {0};
        if (!measured_directions_of_outsider(call, listener->outsider, &given, error))
            return NULL;
        return predict_from(listener, &given, error);
    }
    Counts counts;
    const GArray *directions = directions_measured(call, &counts, error);
    if (!directions)
        return NULL;
    listener->has_several_counts = counts.length > 1;
    return protocol_is_lap(call->settings) ? predict_as_in_lap(listener, &counts, error)
                                           : predict_subject(listener, directions, counts, error);
}

static void *predict(const Call *call, size_t *bytes, GError **error)
{
    const Stage *arranging = settings_switch(call->settings, &SETTING_WHOLE)
                                 ? &STAGE_WHOLE_ARRANGEMENT
                                 : &STAGE_SCORED_ARRANGEMENT;
    g_auto(ListenerCase) listener = {0};
    Predictions *predictions =
        open_case(call, arranging, &listener, error) ? predict_listener(&listener, error) : NULL;
    *bytes = predictions ? matrix_bytes(predictions->heads->spectra_db) : 0;
    return predictions;
}

static Settings whole_as_in_lap(Settings settings)
{
    return protocol_is_lap(settings) ? settings_with(settings, &SETTING_WHOLE, "on") : settings;
}

static const Stage STAGE_PREDICTIONS = {
    .phase = "layout",
    .reads = SETTING_LIST(ANSWER_READS, &SETTING_WHOLE, &SETTING_CONTRAST),
    .compute = predict,
    .coarsen = whole_as_in_lap,
    .free = (GDestroyNotify)predictions_unref};

static bool check(const Cohort *cohort, Settings settings, Counts *counts, GError **error)
{
    if (cohort->first_tested == 0 && cohort_known_people(cohort) < 2)
        return fail(error, ERROR_DATA, "%s has only one listener, and leaving one out needs two",
                    cohort_subject(cohort, 0)->dataset->folder);
    return layout_counts(cohort, settings, counts, error);
}

/* Arrangements in both bands, mirror images, and each thread's predictions. */
static size_t shared_bytes(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t heads =
        (size_t)3 * workload->cohort->subjects->len + 2 * workload->threads * MAX_COUNTS;
    return heads * EAR_COUNT * workload->direction_count * FULL_BINS * sizeof(float);
}

const Study STUDY_SPARSE = {
    .choice = {"sparse", "2",
               "Complete HRTF sets from a few measurements, leaving one out (study 2)"},
    .method_noun = "method",
    .settings = SETTING_LIST(&SETTING_METHODS, LAYOUT_SETTINGS, &SETTING_LEAK, &SETTING_CONTRAST,
                             &SETTING_SUBJECTS, &SETTING_SEED, &SETTING_METRICS, &SETTING_DATA,
                             &SETTING_TEST_ON, &SETTING_ALSO_TRAIN, EXTERNAL_SETTINGS),
    .methods = &SETTING_METHODS,
    .costly = SETTING_LIST(&SETTING_SUBJECTS, &SETTING_SEED, LAYOUT_SETTINGS),
    .gives = USES_MEASURED_DIRECTIONS,
    .leaves_one_out = true,
    .counts = &SETTING_MEASUREMENTS,
    .uses_own_directions = true,
    .check = check,
    .shared_bytes = shared_bytes,
    .predictions = &STAGE_PREDICTIONS,
    .answers = &STAGE_PLUGIN_ANSWERS,
};
