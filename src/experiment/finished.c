#include "experiment/finished.h"

#include "hrtf/decomposition.h"
#include "methods/anthropometric/conditions.h"

#include <math.h>

static void add_spectra(const Head *head, float scale, const Head *other)
{
    row_add(head->spectra_db.data, scale, other->spectra_db.data,
            head->spectra_db.rows * head->spectra_db.stride);
}

/* Of predictions on study 1's grid, only the difference from the mean is resampled, as for the
 * built-in methods. Otherwise they would be blamed for the grid's reach. It changes `given`. */
static bool place(const Wanted *wanted, const Head *given, const Head *head, GError **error)
{
    const Call *call = wanted->call;
    const Grid *grid = &wanted->split->cohort->grid;
    g_autofree Direction *on_grid = grid_directions(grid);
    const TrainingSet *there = NULL, *here = NULL;
    if (!wanted->measured && head_is_at(given, on_grid, grid_size(grid)) &&
        !head_is_at(head, on_grid, grid_size(grid))) {
        there = stage_get(call, &STAGE_TRAINING_SUMMARY, error);
        here = there ? stage_get(call, &STAGE_TRAINING_EVERYWHERE, error) : NULL;
        if (!here)
            return false;
        add_spectra(given, -1, there->mean);
    }
    const Placing placing = {
        .directions = head->directions, .direction_count = head->count, .bins = FULL_BINS};
    g_autoptr(Heads) placed = heads_placed(given, 1, placing, &call->work, error);
    if (!placed)
        return false;
    head_assign(head, placed->at);
    if (here)
        add_spectra(head, 1, here->mean);
    return true;
}

/* The plots of a fold on the grid look their subject up. All else that is shown needs everyone. */
static bool may_lack(const Wanted *wanted)
{
    const Settings settings = wanted->call->settings;
    return settings_switch(settings, &SETTING_MAY_LACK) ||
           (!wanted->measured && !settings_switch(settings, &SETTING_WHOLE));
}

bool finished_place(const Wanted *wanted, const Head *head, GError **error)
{
    const Call *call = wanted->call;
    const External *external = external_in_hand(call, error);
    g_autoptr(Head) given = NULL;
    if (!external || !external->read(external, wanted, &given, error))
        return false;
    if (!given && may_lack(wanted))
        return false;
    if (!given)
        return fail(error, ERROR_DATA, "%s has no prediction for %s",
                    method_of(call->settings)->choice.name,
                    cohort_subject(wanted->split->cohort, wanted->subject)->name);
    const bool has_itds = !isnan(given->itds_us[0]);
    if (!place(wanted, given, head, error))
        return false;
    if (has_itds)
        return true;
    memset(head->itds_us, 0, head->count * sizeof *head->itds_us);
    if (!settings_switch(call->settings, &SETTING_WHOLE))
        return true;
    const TrainingSet *training = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    const Anthropometry anthropometry =
        cohort_anthropometry(wanted->split->cohort, wanted->subject);
    if (training)
        predict_itds(call, training, &anthropometry, head);
    return training != NULL;
}

bool finished_lack_contrast(const Call *call)
{
    const External *external = external_in_hand(call, NULL);
    return external && !external->has_natural_contrast && wants_natural_contrast(call->settings);
}

Predictions *finished_in_fold(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    if (!split)
        return NULL;
    const Cohort *cohort = split->cohort;
    g_autofree Direction *grid = grid_directions(&cohort->grid);
    Heads *heads =
        settings_switch(call->settings, &SETTING_WHOLE)
            ? heads_new(cohort->directions, cohort->direction_count, FULL_BINS, split->test_count)
            : heads_new(grid, grid_size(&cohort->grid), FULL_BINS, split->test_count);
    g_autoptr(Predictions) predictions = predictions_new(heads, &(Counts){.length = 1}, split);
    GArray *subjects = g_array_set_size(predictions->subjects, 0);
    for (size_t i = 0; i < split->test_count; i++) {
        const Wanted wanted = {.call = call, .split = split, .subject = split->test[i]};
        GError *cause = NULL;
        if (finished_place(&wanted, &heads->at[subjects->len], &cause))
            g_array_append_val(subjects, split->test[i]);
        if (cause) {
            g_propagate_error(error, cause);
            return NULL;
        }
    }
    *bytes = matrix_bytes(heads->spectra_db);
    heads->count = subjects->len;
    heads->spectra_db.rows = heads->count * heads->at->spectra_db.rows;
    for (size_t i = 0; scores_intraconic_part(call->settings) && i < heads->count; i++)
        intraconic_part(&cohort->grid, heads->at[i].spectra_db, heads->at[i].spectra_db);
    if (finished_lack_contrast(call) && !predictions_restore_contrast(call, heads, error))
        return NULL;
    return g_steal_pointer(&predictions);
}
