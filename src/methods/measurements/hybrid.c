/* Our method: a mix of the training heads, stretched in frequency, that explains the measurements,
 * and then kriging of what it misses. */
#include "methods/measurements/hybrid.h"

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    g_autoptr(Head) mean = heads_mean(problem->training->heads, 2 * problem->training->count);
    return hybrid_mix(problem, mean->spectra_db, out, error) &&
           hybrid_krige(problem, mean->spectra_db, out, error);
}

/* Kriging keeps a third of the bins of every head and its mirror image. */
static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t rows = EAR_COUNT * workload->direction_count;
    return (Footprint){.each_fold = rows *
                                    (2 * workload->training_count * HYBRID_FIT_BINS +
                                     8 * workload->most_measurements) *
                                    sizeof(float)};
}

const Method METHOD_HYBRID = {
    .choice = {"hybrid", "hybrid",
               "Our method: a mix of stretched heads, then kriging of the rest"},
    .uses = USES_MEASUREMENTS,
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
