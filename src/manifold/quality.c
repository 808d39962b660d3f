/* Trustworthiness and continuity (Venna and Kaski 2001): a point's k nearest in one space are
 * charged for how far past k they rank in the other. Ranks are counted, so nothing is sorted. */
#include "manifold/quality.h"

#include "base/memory.h"
#include "base/random.h"
#include "manifold/graph/kd_order.h"
#include "manifold/ranking.h"

#include <math.h>

/* A new array of rows. Those that are drawn near each other come together, and so can rule out the
 * same points together. */
static uint32_t *sample_in_order(Matrix coordinates, size_t count, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *rows = random_permutation(random, coordinates.rows);
    g_auto(Matrix) sample = matrix_new(count, coordinates.cols);
    for (size_t i = 0; i < count; i++)
        memcpy(matrix_row(sample, i), matrix_row(coordinates, rows[i]),
               sample.cols * sizeof(float));
    uint32_t *order = kd_order(sample, VEC_LANES);
    for (size_t i = 0; i < count; i++)
        order[i] = rows[order[i]];
    return order;
}

/* One less how far past k the rivals rank, as a share of the worst that they could. */
static double score_of(const Ranking *ranking)
{
    const size_t k = ranking->count, pairs = ranking->query_count * k;
    size_t charge = 0;
    for (size_t i = 0; i < pairs; i++)
        charge += MAX(ranking->ahead[i] + 1, k) - k;
    const double worst = (double)pairs * (double)(2 * ranking->points.count - 3 * k - 1) / 2;
    return 1 - (double)charge / worst;
}

bool quality_measure(const Compared *compared, size_t neighbours, uint64_t seed, const Work *work,
                     Quality *quality, GError **error)
{
    const Points *points = &compared->points;
    const size_t count = points->count, k = MIN(neighbours, (MAX(count, 1) - 1) / 2);
    const size_t sampled = count <= QUALITY_EXACT_UP_TO ? count : QUALITY_SAMPLES;
    *quality =
        (Quality){.trustworthiness = 1, .continuity = 1, .neighbours = k, .sampled = sampled};
    g_autofree PairDistance *pairs = embedding_sample_pairs(compared->metric, points);
    residual_variances(compared->coordinates, pairs, EMBEDDING_SAMPLE_PAIRS,
                       quality->residual_variance);
    if (k == 0)
        return true;
    g_autofree uint32_t *queries = sample_in_order(compared->coordinates, sampled, seed),
                        *ahead = g_new(uint32_t, (sampled * k));
    g_autofree Ranked *shown = g_new(Ranked, (sampled * k)), *truly = g_new(Ranked, (sampled * k));
    g_auto(Matrix) coordinates = matrix_copy(compared->coordinates);
    Ranking after = {.points = points_of(coordinates),
                     .queries = queries,
                     .query_count = sampled,
                     .count = k,
                     .nearest = shown,
                     .ahead = ahead};

    /* The original space may have many dimensions, so it gets only one pass. */
    Ranking before = after;
    before.points = *points;
    before.is_table = compared->metric == DISTANCE_PRECOMPUTED;
    before.rivals = shown;
    before.nearest = truly;
    work_begin(work, "quality");
    const Work quiet = work_quietly(work);
    if (!ranking_run(&after, &quiet, error) || !ranking_run(&before, work, error))
        return false;
    quality->trustworthiness = score_of(&before);

    after.nearest = NULL;
    after.rivals = truly;
    if (!ranking_run(&after, &quiet, error))
        return false;
    quality->continuity = score_of(&after);
    return true;
}

size_t quality_shared(const Ranked *some, const Ranked *others, size_t count)
{
    size_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            shared += ranked_index(some[i]) == ranked_index(others[j]);
    }
    return shared;
}

bool quality_misplacement(const Compared *compared, const Work *work, float *shares, GError **error)
{
    const size_t rows = compared->points.count, k = MIN(QUALITY_LOCAL_NEIGHBOURS, (rows - 1) / 2);
    memset(shares, 0, rows * sizeof *shares);
    if (k == 0)
        return true;
    work_begin(work, "neighbours");
    g_auto(Matrix) coordinates = matrix_copy(compared->coordinates);
    const Points placed = points_of(coordinates);
    g_autofree Ranked *truly =
        distance_nearest(compared->metric, &compared->points, NULL, k, work, error);
    g_autofree Ranked *shown =
        truly ? distance_nearest(DISTANCE_EUCLIDEAN, &placed, NULL, k, work, error) : NULL;
    for (size_t row = 0; shown && row < rows; row++)
        shares[row] = (float)(k - quality_shared(truly + row * k, shown + row * k, k)) / (float)k;
    return shown != NULL;
}

uint32_t quality_vote(const uint32_t *classes, const Ranked *near, size_t count)
{
    uint32_t winner = QUALITY_NO_CLASS;
    for (size_t i = 0, most = 0; i < count; i++) {
        const uint32_t own = classes[ranked_index(near[i])];
        size_t votes = 0;
        for (size_t j = 0; j < count; j++)
            votes += classes[ranked_index(near[j])] == own;
        if (own != QUALITY_NO_CLASS && (votes > most || (votes == most && own < winner))) {
            most = votes;
            winner = own;
        }
    }
    return winner;
}

bool quality_accuracy(Matrix points, DistanceKind metric, const uint32_t *classes, const Work *work,
                      double *accuracy, GError **error)
{
    g_autofree uint32_t *rows = array_new(uint32_t, points.rows),
                        *own = array_new(uint32_t, points.rows);
    Points voters = {points, rows, 0};
    for (uint32_t row = 0; row < points.rows; row++) {
        own[voters.count] = classes[row];
        if (classes[row] != QUALITY_NO_CLASS)
            rows[voters.count++] = row;
    }
    *accuracy = NAN;
    if (voters.count < 2)
        return true;
    const size_t k = MIN(QUALITY_LOCAL_NEIGHBOURS, voters.count - 1);
    g_autofree Ranked *near = distance_nearest(metric, &voters, NULL, k, work, error);
    if (!near)
        return false;
    size_t right = 0;
    for (size_t i = 0; i < voters.count; i++)
        right += quality_vote(own, near + i * k, k) == own[i];
    *accuracy = (double)right / (double)voters.count;
    return true;
}

Shepard shepard_of(const Compared *compared, size_t most, uint64_t seed)
{
    const size_t count = compared->points.count, all = count * (count - 1) / 2;
    g_autofree PairDistance *pairs = g_new0(PairDistance, MIN(all, most));
    size_t size = 0;
    for (uint32_t from = 0; from < count && all <= most; from++) {
        for (uint32_t to = from + 1; to < count; to++)
            pairs[size++] = (PairDistance){.from = from, .to = to};
    }
    g_autoptr(gsl_rng) random = random_new(seed);
    while (size < MIN(all, most)) {
        pairs[size].from = (uint32_t)gsl_rng_uniform_int(random, count);
        pairs[size].to = (uint32_t)gsl_rng_uniform_int(random, count);
        size += pairs[size].from != pairs[size].to;
    }
    for (PairDistance *pair = pairs; pair < pairs + size; pair++)
        pair->distance =
            distance_of_pair(compared->metric, &compared->points, pair->from, pair->to);
    return shepard_of_pairs(pairs, size, compared->coordinates);
}

Shepard shepard_of_pairs(const PairDistance *pairs, size_t count, Matrix coordinates)
{
    const Shepard shepard = {count, g_memdup2(pairs, count * sizeof *pairs), g_new(float, count)};
    const Points placed = points_of(coordinates);
    for (size_t i = 0; i < count; i++)
        shepard.placed[i] =
            distance_of_pair(DISTANCE_EUCLIDEAN, &placed, pairs[i].from, pairs[i].to);
    return shepard;
}

void shepard_clear(Shepard *shepard)
{
    g_clear_pointer(&shepard->pairs, g_free);
    g_clear_pointer(&shepard->placed, g_free);
}
