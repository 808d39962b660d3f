/* The moments of the training heads. A laboratory's loudspeakers and microphones make its mean head
 * lopsided, and so does chance. A Wiener gain for each bin keeps the first and drops the second. */
#include "methods/sparse/hybrid.h"

typedef struct Asymmetry {
    const Hybrid *hybrid;
    Matrix lopsided_db;  /* [row][bin]: half of what the heads have over their mirror images */
    Matrix lopsided_db2; /* the variance of that among them */
} Asymmetry;

/* Sums are of differences from the training mean, so that they lose no digits. */
KERNEL static void measure_rows(void *context, size_t first, size_t end)
{
    const Asymmetry *job = context;
    const Hybrid *hybrid = job->hybrid;
    const size_t pairs = hybrid->head_count / 2, start = first * FULL_BINS, stop = end * FULL_BINS;
    const float share = 1 / (float)pairs,
                *origin = hybrid->problem->training->mean->spectra_db.data;
    float *means = hybrid->mean->spectra_db.data, *variances = hybrid->variances_db2.data;
    float *leans = job->lopsided_db.data, *lean_variances = job->lopsided_db2.data;
    for (size_t pair = 0; pair < pairs; pair++) {
        const float *head = hybrid->heads[pair].spectra_db.data,
                    *mirror = hybrid->heads[pairs + pair].spectra_db.data;
        for (size_t i = start; i < stop; i += VEC_LANES) {
            const Vec even = (vec_load(head + i) + vec_load(mirror + i)) / 2 - vec_load(origin + i);
            const Vec odd = (vec_load(head + i) - vec_load(mirror + i)) / 2;
            vec_store(means + i, vec_load(means + i) + share * even);
            vec_store(leans + i, vec_load(leans + i) + share * odd);
            vec_store(variances + i, vec_load(variances + i) + share * even * even);
            vec_store(lean_variances + i, vec_load(lean_variances + i) + share * odd * odd);
        }
    }
    for (size_t i = start; i < stop; i++) {
        variances[i] = MAX(variances[i] - means[i] * means[i], 0) + lean_variances[i];
        lean_variances[i] -= leans[i] * leans[i];
        means[i] += origin[i];
    }
}

static void set_usual(const Asymmetry *job)
{
    const Hybrid *hybrid = job->hybrid;
    const size_t size = job->lopsided_db.rows * FULL_BINS;
    const float freedom = (float)MAX(hybrid->problem->training->split->home_people, 2) - 1;
    float seen[FULL_BINS] = {0}, by_chance[FULL_BINS] = {0};
    for (size_t i = 0; i < size; i++) {
        seen[i % FULL_BINS] += job->lopsided_db.data[i] * job->lopsided_db.data[i];
        by_chance[i % FULL_BINS] += job->lopsided_db2.data[i] / freedom;
    }
    float gains[FULL_BINS];
    for (size_t bin = 0; bin < FULL_BINS; bin++)
        gains[bin] = CLAMP(1 - by_chance[bin] / (seen[bin] + 1e-9F), 0, 1);
    for (size_t i = 0; i < size; i++)
        hybrid->usual->spectra_db.data[i] =
            hybrid->mean->spectra_db.data[i] + gains[i % FULL_BINS] * job->lopsided_db.data[i];
}

bool hybrid_moments(const Hybrid *hybrid, GError **error)
{
    const size_t rows = hybrid->mean->spectra_db.rows;
    g_auto(Matrix) lopsided_db = matrix_new(rows, FULL_BINS),
                   lopsided_db2 = matrix_new(rows, FULL_BINS);
    Asymmetry job = {.hybrid = hybrid, .lopsided_db = lopsided_db, .lopsided_db2 = lopsided_db2};
    const Work work = work_quietly(&hybrid->problem->call->work);
    if (!work_for_ranges(&work, rows, 8, measure_rows, &job, error))
        return false;
    set_usual(&job);
    return true;
}
