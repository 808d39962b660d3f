/* Trustworthiness and continuity (Venna and Kaski 2001): a point's k nearest in one space are
 * charged for how far past k they rank in the other. Ranks are counted, so nothing is sorted. */
#include "manifold/quality.h"

#include "base/random.h"
#include "base/rank.h"

#include <math.h>

/* A batch of queries, one to a lane, shares each pass over the points. */
#define BATCH_VECTORS ((size_t)2)
#define BATCH (BATCH_VECTORS * VEC_LANES)
#define ROWS_AT_ONCE ((size_t)4)

enum { ORIGINAL, EMBEDDED, SPACES };

typedef struct Ranking {
    Matrix spaces[SPACES];
    size_t neighbours;
    const uint32_t *queries;
    uint64_t (*charges)[SPACES]; /* for each batch, by the space that gave the ranks */
} Ranking;

/* Sets [point][query] to the squared distance, and a query's own to the last rank of all. */
KERNEL static void measure(Matrix points, const uint32_t *queries, Matrix squared)
{
    g_auto(Matrix) columns = matrix_new(points.cols, BATCH);
    for (size_t i = 0; i < points.cols * BATCH; i++)
        matrix_row(columns, i / BATCH)[i % BATCH] =
            matrix_row(points, queries[i % BATCH])[i / BATCH];
    for (size_t first = 0; first < points.rows; first += ROWS_AT_ONCE) {
        const float *rows[ROWS_AT_ONCE];
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
            rows[i] = matrix_row(points, MIN(first + i, points.rows - 1));
        Vec sums[ROWS_AT_ONCE * BATCH_VECTORS] = {0};
        for (size_t col = 0; col < points.cols; col++) {
            UNROLL
            for (size_t i = 0; i < ROWS_AT_ONCE * BATCH_VECTORS; i++) {
                const Vec gap = vec_load(matrix_row(columns, col) + i % BATCH_VECTORS * VEC_LANES) -
                                rows[i / BATCH_VECTORS][col];
                sums[i] += gap * gap;
            }
        }
        UNROLL
        for (size_t i = 0; i < ROWS_AT_ONCE * BATCH_VECTORS; i++)
            vec_store(matrix_row(squared, first) + i * VEC_LANES, sums[i]);
    }
    for (size_t query = 0; query < BATCH; query++)
        matrix_row(squared, queries[query])[query] = NAN;
}

/* Squared distances order as their bits do, with NAN last. */
INLINE VecMask keys_at(Matrix squared, size_t row, size_t v)
{
    return (VecMask)vec_load(matrix_row(squared, row) + v * VEC_LANES);
}

/* Sets [query][k] to each query's nearest points. */
KERNEL static void find_nearest(Matrix squared, size_t k, Ranked *nearest)
{
    memset(nearest, 0xff, BATCH * k * sizeof *nearest);
    for (size_t v = 0; v < BATCH_VECTORS; v++) {
        VecMask cutoffs = (VecMask){0} + INT32_MAX;
        for (size_t row = 0; row < squared.rows; row++) {
            const VecMask keys = keys_at(squared, row, v);
            uint32_t lanes = vec_or((keys < cutoffs) & (VecMask){1, 2, 4, 8, 16, 32, 64, 128});
            for (; lanes; lanes &= lanes - 1) {
                const size_t lane = (size_t)__builtin_ctz(lanes);
                const Ranked item = (Ranked)keys[lane] << 32 | row;
                Ranked *list = nearest + (v * VEC_LANES + lane) * k;
                size_t place = k - 1;
                for (; place > 0 && list[place - 1] > item; place--)
                    list[place] = list[place - 1];
                list[place] = item;
                cutoffs[lane] = (int32_t)MIN(list[k - 1] >> 32, INT32_MAX);
            }
        }
    }
}

/* How far past k the points in `nearest` rank by these distances, over the first few queries. */
KERNEL static uint64_t charge(Matrix squared, const Ranked *nearest, size_t k, size_t queries)
{
    uint64_t sum = 0;
    for (size_t j = 0; j < k; j++) {
        int32_t rows[BATCH];
        float keys[BATCH];
        for (size_t query = 0; query < BATCH; query++) {
            rows[query] = (int32_t)ranked_index(nearest[query * k + j]);
            keys[query] = matrix_row(squared, (size_t)rows[query])[query];
        }
        VecMask here = {0}, ahead[BATCH_VECTORS] = {0};
        for (size_t row = 0; row < squared.rows; row++, here += 1) {
            /* A true comparison is -1, so a lower row wins a tie. */
            UNROLL
            for (size_t v = 0; v < BATCH_VECTORS; v++) {
                const VecMask is_lower = here < ((const VecMask *)rows)[v];
                ahead[v] -= keys_at(squared, row, v) + is_lower < ((const VecMask *)keys)[v];
            }
        }
        for (size_t query = 0; query < queries; query++) {
            const size_t rank = (size_t)ahead[query / VEC_LANES][query % VEC_LANES] + 1;
            sum += MAX(rank, k) - k;
        }
    }
    return sum;
}

static void rank_batch(void *context, size_t first, size_t end)
{
    const Ranking *ranking = context;
    const size_t count = ranking->spaces[ORIGINAL].rows, k = ranking->neighbours;
    uint32_t queries[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        queries[i] = ranking->queries[MIN(first + i, end - 1)];
    const size_t room = round_up(count, ROWS_AT_ONCE);
    g_auto(Matrix) both = matrix_new_unset(SPACES * room, BATCH);
    g_autofree Ranked *nearest = g_new(Ranked, BATCH * k);
    for (size_t space = 0; space < SPACES; space++)
        measure(ranking->spaces[space], queries, matrix_rows(both, space * room, count));
    for (size_t space = 0; space < SPACES; space++) {
        find_nearest(matrix_rows(both, (1 - space) * room, count), k, nearest);
        ranking->charges[first / BATCH][space] =
            charge(matrix_rows(both, space * room, count), nearest, k, end - first);
    }
}

bool quality_of_neighbours(Matrix points, Matrix coordinates, size_t neighbours, uint64_t seed,
                           const Work *work, Quality *quality, GError **error)
{
    const size_t count = points.rows, k = MIN(neighbours, (MAX(count, 1) - 1) / 2);
    const size_t sampled = count <= QUALITY_EXACT_UP_TO ? count : QUALITY_SAMPLES;
    *quality =
        (Quality){.trustworthiness = 1, .continuity = 1, .neighbours = k, .sampled = sampled};
    if (k == 0)
        return true;
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *queries = random_permutation(random, count);
    const size_t batches = round_up(sampled, BATCH) / BATCH;
    g_autofree void *charges = g_new0(uint64_t, batches * SPACES);
    Ranking ranking = {{points, coordinates}, k, queries, charges};
    work_begin(work, "quality");
    if (!work_for_ranges(work, sampled, BATCH, rank_batch, &ranking, error))
        return false;
    const double worst = (double)(sampled * k) * (double)(2 * count - 3 * k - 1) / 2;
    for (size_t batch = 0; batch < batches; batch++) {
        quality->trustworthiness -= (double)ranking.charges[batch][ORIGINAL] / worst;
        quality->continuity -= (double)ranking.charges[batch][EMBEDDED] / worst;
    }
    return true;
}

/* In double precision, since a view has no padding and large values must not overflow. */
static float row_distance(Matrix matrix, size_t from, size_t to)
{
    double squared = 0;
    for (size_t col = 0; col < matrix.cols; col++) {
        const double gap = (double)matrix_row(matrix, from)[col] - matrix_row(matrix, to)[col];
        squared += gap * gap;
    }
    return (float)sqrt(squared);
}

static void shepard_add(Shepard *shepard, Matrix points, Matrix coordinates, size_t from, size_t to)
{
    shepard->pairs[shepard->count] =
        (PairDistance){(uint32_t)from, (uint32_t)to, row_distance(points, from, to)};
    shepard->placed[shepard->count++] = row_distance(coordinates, from, to);
}

Shepard shepard_sample(Matrix points, Matrix coordinates, size_t most, uint64_t seed)
{
    const size_t count = points.rows, all = count * (count - 1) / 2;
    Shepard shepard = {.pairs = g_new(PairDistance, MIN(all, most)),
                       .placed = g_new(float, MIN(all, most))};
    if (all <= most) {
        for (size_t from = 0; from < count; from++) {
            for (size_t to = from + 1; to < count; to++)
                shepard_add(&shepard, points, coordinates, from, to);
        }
        return shepard;
    }
    g_autoptr(gsl_rng) random = random_new(seed);
    while (shepard.count < most) {
        const size_t from = gsl_rng_uniform_int(random, count);
        const size_t to = gsl_rng_uniform_int(random, count);
        if (from != to)
            shepard_add(&shepard, points, coordinates, from, to);
    }
    return shepard;
}

Shepard shepard_of_pairs(const PairDistance *pairs, size_t count, Matrix coordinates)
{
    const Shepard shepard = {count, g_memdup2(pairs, count * sizeof *pairs), g_new(float, count)};
    for (size_t i = 0; i < count; i++)
        shepard.placed[i] = row_distance(coordinates, pairs[i].from, pairs[i].to);
    return shepard;
}

void shepard_clear(Shepard *shepard)
{
    g_free(shepard->pairs);
    g_free(shepard->placed);
    *shepard = (Shepard){0};
}

void shepard_residual_variances(const Shepard *shepard, Matrix coordinates, double *variances)
{
    Embedding borrowed = {.coordinates = coordinates};
    embedding_assess(&borrowed, shepard->pairs, shepard->count);
    memcpy(variances, borrowed.residual_variance, sizeof borrowed.residual_variance);
}
