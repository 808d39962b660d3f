#include "experiment/measured_directions.h"

#include "base/lists.h"

void measured_directions_clear(MeasuredDirections *given)
{
    g_clear_pointer(&given->directions, g_array_unref);
    g_clear_pointer(&given->measured, head_free);
}

/* Laboratories differ in level by tens of dB. This takes the measurements to the home database's,
 * by the fewest that any count has, and puts the mean's where their rate does not reach. */
static bool align_level(const Call *call, size_t valid_bins, MeasuredDirections *given,
                        GError **error)
{
    const TrainingSet *home = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    if (!home)
        return false;
    const Head *measured = given->measured;
    g_autoptr(Head) usual =
        head_select(home->mean, (const void *)given->directions->data, measured->count);
    const size_t first = PAPER_FIRST_BIN - FULL_FIRST_BIN,
                 end = MIN(valid_bins, first + PAPER_BINS);
    const size_t count = given->counts.values[0];
    double sum_db = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t bin = first; bin < end; bin++)
                sum_db += head_spectrum(measured, ear, i)[bin] - head_spectrum(usual, ear, i)[bin];
        }
    }
    given->level_db = (float)(sum_db / (double)(EAR_COUNT * count * (end - first)));
    for (size_t row = 0; row < measured->spectra_db.rows; row++) {
        float *spectrum_db = matrix_row(measured->spectra_db, row);
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            spectrum_db[bin] = bin < valid_bins ? spectrum_db[bin] - given->level_db
                                                : matrix_row(usual->spectra_db, row)[bin];
    }
    return true;
}

static GArray *first_of(const GArray *directions, size_t count)
{
    return g_array_append_vals(indexes_new(), directions->data, (unsigned)count);
}

bool measured_directions_of_subject(const Call *call, const GArray *directions, Counts counts,
                                    MeasuredDirections *given, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Heads *everywhere = split ? stage_get(call, &STAGE_EVERYWHERE, error) : NULL;
    if (!everywhere)
        return false;
    const size_t most = counts_most(&counts);
    *given = (MeasuredDirections){.directions = first_of(directions, most),
                                  .measured = head_select(&everywhere->at[split->test[0]],
                                                          (const void *)directions->data, most),
                                  .counts = counts};
    if (!listener_imitate(call, given->measured, given->directions, error))
        return false;
    const bool is_from_home = split->cohort->first_tested == 0;
    return is_from_home || align_level(call, FULL_BINS, given, error);
}

bool measured_directions_of_outsider(const Call *call, const Listener *outsider,
                                     MeasuredDirections *given, GError **error)
{
    const Head *measured = outsider->measured;
    *given = (MeasuredDirections){.directions = first_of(outsider->directions, measured->count),
                                  .measured = head_copy(measured),
                                  .counts = {.length = 1, .values = {outsider->fitted}}};
    return align_level(call, outsider->valid_bins, given, error);
}
