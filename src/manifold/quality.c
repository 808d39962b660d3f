/* Trustworthiness and continuity (Venna and Kaski 2001): a point's k nearest in one space are
 * charged for how far past k they rank in the other. Ranks are counted, so nothing is sorted. */
#include "manifold/quality.h"

#include "base/memory.h"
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
    bool is_table; /* the original space is one of distances */
    size_t neighbours;
    const uint32_t *queries;
    uint64_t (*charges)[SPACES]; /* for each batch, by the space that gave the ranks */
} Ranking;

/* One pass of a batch of queries over the points of one space. Squared distances are handled as
 * keys: they order as their bits do. */
typedef struct Pass {
    Matrix points, columns; /* the latter is [coordinate][query] */
    bool is_table;          /* then a query's coordinates are its distances */
    const uint32_t *queries;
    size_t k;
    int32_t here[VEC_LANES]; /* the first row in hand, in every lane */

    Ranked *nearest; /* [query][k]: what it finds, unless the cutoffs start at 0 */
    int32_t cutoffs[BATCH];

    /* Each is [rival][query]: the points to be ranked, their keys, and how many are nearer. */
    size_t rival_count;
    int32_t *rivals, *rival_keys, *ahead;
    int32_t last_keys[BATCH];
} Pass;

INLINE VecMask *lanes_at(int32_t *values, size_t row, size_t v)
{
    return (VecMask *)(values + row * BATCH + v * VEC_LANES);
}

/* Sets [row][vector of queries]. */
INLINE void measure(const Pass *pass, const size_t *rows, Vec *squared)
{
    UNROLL
    for (size_t i = 0; i < ROWS_AT_ONCE * BATCH_VECTORS; i++)
        squared[i] = (Vec){0};
    if (pass->is_table) {
        for (size_t i = 0; i < ROWS_AT_ONCE * BATCH_VECTORS; i++) {
            const Vec distances = vec_load(matrix_row(pass->columns, rows[i / BATCH_VECTORS]) +
                                           i % BATCH_VECTORS * VEC_LANES);
            squared[i] = distances * distances;
        }
        return;
    }
    for (size_t col = 0; col < pass->points.cols; col++) {
        UNROLL
        for (size_t i = 0; i < ROWS_AT_ONCE * BATCH_VECTORS; i++) {
            const Vec gap =
                vec_load(matrix_row(pass->columns, col) + i % BATCH_VECTORS * VEC_LANES) -
                matrix_row(pass->points, rows[i / BATCH_VECTORS])[col];
            squared[i] += gap * gap;
        }
    }
}

/* By the same arithmetic as every other distance, so that ties stay ties. */
INLINE void measure_rivals(Pass *pass)
{
    for (size_t first = 0; first < pass->rival_count * BATCH; first += ROWS_AT_ONCE) {
        size_t rows[ROWS_AT_ONCE];
        Vec squared[ROWS_AT_ONCE * BATCH_VECTORS];
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
            rows[i] = (size_t)pass->rivals[first + i];
        measure(pass, rows, squared);
        for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
            const size_t query = (first + i) % BATCH;
            const int32_t key =
                ((VecMask)squared[i * BATCH_VECTORS + query / VEC_LANES])[query % VEC_LANES];
            pass->rival_keys[first + i] = key;
            pass->last_keys[query] = MAX(pass->last_keys[query], key);
        }
    }
}

INLINE void note_nearest(Pass *pass, size_t row, size_t v, VecMask keys)
{
    const VecMask is_near = keys < *lanes_at(pass->cutoffs, 0, v);
    for (uint32_t lanes = vec_or(is_near & (VecMask){1, 2, 4, 8, 16, 32, 64, 128}); lanes;
         lanes &= lanes - 1) {
        const size_t lane = (size_t)__builtin_ctz(lanes), query = v * VEC_LANES + lane;
        const Ranked item = (Ranked)keys[lane] << 32 | row;
        Ranked *list = pass->nearest + query * pass->k;
        size_t place = pass->k - 1;
        for (; place > 0 && list[place - 1] > item; place--)
            list[place] = list[place - 1];
        list[place] = item;
        pass->cutoffs[query] = (int32_t)MIN(list[pass->k - 1] >> 32, INT32_MAX);
    }
}

/* Takes in the rows from `first`, if any is near enough to matter to these queries. */
INLINE void take_rows(Pass *pass, size_t first, size_t v, const Vec *squared)
{
    Vec least = squared[v];
    UNROLL
    for (size_t i = 1; i < ROWS_AT_ONCE; i++)
        least = vec_min(least, squared[i * BATCH_VECTORS + v]);
    const VecMask is_near = (VecMask)least < *lanes_at(pass->cutoffs, 0, v),
                  is_ahead = (VecMask)least <= *lanes_at(pass->last_keys, 0, v);
    if (!vec_or(is_near | is_ahead))
        return;

    /* A query itself, and any row past the end, rank last. */
    const VecMask here = *lanes_at(pass->here, 0, 0);
    VecMask rows[ROWS_AT_ONCE], keys[ROWS_AT_ONCE];
    UNROLL
    for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
        rows[i] = here + (int32_t)i;
        const VecMask is_out = (rows[i] == *(const VecMask *)(pass->queries + v * VEC_LANES)) |
                               (rows[i] >= (int32_t)pass->points.rows);
        keys[i] = (VecMask)squared[i * BATCH_VECTORS + v] | (is_out & INT32_MAX);
    }
    for (size_t j = 0; j < pass->rival_count; j++) {
        const VecMask rival = *lanes_at(pass->rivals, j, v),
                      key = *lanes_at(pass->rival_keys, j, v);
        VecMask ahead = *lanes_at(pass->ahead, j, v);
        /* A true comparison is -1, so a lower row wins a tie. */
        UNROLL
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
            ahead -= keys[i] + (rows[i] < rival) < key;
        *lanes_at(pass->ahead, j, v) = ahead;
    }
    for (size_t i = 0; i < ROWS_AT_ONCE && vec_or(is_near); i++)
        note_nearest(pass, first + i, v, keys[i]);
}

KERNEL static void make_pass(Pass *pass)
{
    measure_rivals(pass);
    for (size_t first = 0; first < pass->points.rows; first += ROWS_AT_ONCE) {
        size_t rows[ROWS_AT_ONCE];
        Vec squared[ROWS_AT_ONCE * BATCH_VECTORS];
        UNROLL
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
            rows[i] = MIN(first + i, pass->points.rows - 1);
        measure(pass, rows, squared);
        UNROLL
        for (size_t v = 0; v < BATCH_VECTORS; v++)
            take_rows(pass, first, v, squared);
        *lanes_at(pass->here, 0, 0) += (int32_t)ROWS_AT_ONCE;
    }
}

/* Returns how far past k the `rivals` rank in this space, over the first few queries, and sets the
 * `nearest` in it. Both are [query][k], and either may be NULL. */
static uint64_t survey(const Ranking *ranking, size_t space, const uint32_t *queries,
                       size_t counted, const Ranked *rivals, Ranked *nearest)
{
    const Matrix points = ranking->spaces[space];
    const size_t k = ranking->neighbours;
    g_auto(Matrix) columns = matrix_new(points.cols, BATCH);
    for (size_t i = 0; i < points.cols * BATCH; i++)
        matrix_row(columns, i / BATCH)[i % BATCH] =
            matrix_row(points, queries[i % BATCH])[i / BATCH];
    g_autofree int32_t *room = g_new0(int32_t, 3 * k * BATCH);
    Pass pass = {.points = points,
                 .columns = columns,
                 .is_table = ranking->is_table && space == ORIGINAL,
                 .queries = queries,
                 .k = k,
                 .nearest = nearest,
                 .rival_count = rivals ? k : 0,
                 .rivals = room,
                 .rival_keys = room + k * BATCH,
                 .ahead = room + 2 * k * BATCH};
    for (size_t i = 0; i < k * BATCH; i++) {
        if (rivals)
            pass.rivals[i] = (int32_t)ranked_index(rivals[i % BATCH * k + i / BATCH]);
        if (nearest) {
            nearest[i] = UINT64_MAX;
            pass.cutoffs[i % BATCH] = INT32_MAX;
        }
    }
    make_pass(&pass);
    uint64_t charge = 0;
    for (size_t i = 0; i < pass.rival_count * BATCH; i++) {
        if (i % BATCH < counted)
            charge += MAX((size_t)pass.ahead[i] + 1, k) - k;
    }
    return charge;
}

/* The original space may have many dimensions, so it gets only one pass. */
static void rank_batch(void *context, size_t first, size_t end)
{
    const Ranking *ranking = context;
    const size_t k = ranking->neighbours, counted = end - first;
    uint32_t queries[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        queries[i] = ranking->queries[MIN(first + i, end - 1)];
    g_autofree Ranked *shown = g_new(Ranked, BATCH * k), *truly = g_new(Ranked, BATCH * k);
    uint64_t *charges = ranking->charges[first / BATCH];
    survey(ranking, EMBEDDED, queries, counted, NULL, shown);
    charges[ORIGINAL] = survey(ranking, ORIGINAL, queries, counted, shown, truly);
    charges[EMBEDDED] = survey(ranking, EMBEDDED, queries, counted, truly, NULL);
}

bool quality_measure(const Compared *compared, size_t neighbours, uint64_t seed, const Work *work,
                     Quality *quality, GError **error)
{
    g_auto(Matrix) unit_rows = {0};
    const Points prepared =
        distance_prepare(compared->metric, compared->points, (Matrix){0}, &unit_rows).rounded;
    const Matrix points = prepared.matrix;
    const size_t count = points.rows, k = MIN(neighbours, (MAX(count, 1) - 1) / 2);
    const size_t sampled = count <= QUALITY_EXACT_UP_TO ? count : QUALITY_SAMPLES;
    *quality =
        (Quality){.trustworthiness = 1, .continuity = 1, .neighbours = k, .sampled = sampled};
    Embedding borrowed = {.coordinates = compared->coordinates};
    embedding_assess_directly(&borrowed, compared->metric, &prepared);
    memcpy(quality->residual_variance, borrowed.residual_variance,
           sizeof borrowed.residual_variance);
    if (k == 0)
        return true;
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autofree uint32_t *queries = random_permutation(random, count);
    const size_t batches = round_up(sampled, BATCH) / BATCH;
    g_autofree void *charges = g_new0(uint64_t, batches * SPACES);
    Ranking ranking = {.spaces = {points, compared->coordinates},
                       .is_table = compared->metric == DISTANCE_PRECOMPUTED,
                       .neighbours = k,
                       .queries = queries,
                       .charges = charges};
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

/* [row][count]: the nearest others among some rows, which may be those of a view. */
static Ranked *nearest_others(Points points, DistanceKind metric, size_t count, const Work *work,
                              GError **error)
{
    g_auto(Matrix) copy = {0};
    if (distance_is_angular(metric))
        copy = distance_unit_rows(metric, points.matrix);
    else if (metric == DISTANCE_EUCLIDEAN && points.matrix.cols <= EMBEDDING_DIMS)
        copy = matrix_copy(points.matrix);
    if (copy.data)
        points.matrix = copy;
    return distance_nearest(metric, &points, NULL, count, work, error);
}

bool quality_misplacement(const Compared *compared, const Work *work, float *shares, GError **error)
{
    const size_t rows = compared->points.rows, k = MIN(QUALITY_LOCAL_NEIGHBOURS, (rows - 1) / 2);
    memset(shares, 0, rows * sizeof *shares);
    if (k == 0)
        return true;
    work_begin(work, "neighbours");
    g_autofree Ranked *truly =
        nearest_others(points_of(compared->points), compared->metric, k, work, error);
    g_autofree Ranked *shown =
        truly ? nearest_others(points_of(compared->coordinates), DISTANCE_EUCLIDEAN, k, work, error)
              : NULL;
    if (!shown)
        return false;
    for (size_t row = 0; row < rows; row++) {
        size_t lost = k;
        for (size_t i = 0; i < k * k; i++)
            lost -= ranked_index(truly[row * k + i / k]) == ranked_index(shown[row * k + i % k]);
        shares[row] = (float)lost / (float)k;
    }
    return true;
}

static uint32_t vote(const Points *voters, const uint32_t *classes, const Ranked *near, size_t k)
{
    uint32_t votes[QUALITY_LOCAL_NEIGHBOURS], winner = QUALITY_NO_CLASS;
    for (size_t i = 0; i < k; i++)
        votes[i] = classes[points_row(voters, ranked_index(near[i]))];
    for (size_t i = 0, most = 0; i < k; i++) {
        size_t same = 0;
        for (size_t j = 0; j < k; j++)
            same += votes[j] == votes[i];
        if (same > most || (same == most && votes[i] < winner)) {
            most = same;
            winner = votes[i];
        }
    }
    return winner;
}

bool quality_accuracy(Matrix points, DistanceKind metric, const uint32_t *classes, const Work *work,
                      double *accuracy, GError **error)
{
    g_autofree uint32_t *rows = array_new(uint32_t, points.rows);
    Points voters = {points, rows, 0};
    for (uint32_t row = 0; row < points.rows; row++) {
        if (classes[row] != QUALITY_NO_CLASS)
            rows[voters.count++] = row;
    }
    *accuracy = NAN;
    if (voters.count < 2)
        return true;
    const size_t k = MIN(QUALITY_LOCAL_NEIGHBOURS, voters.count - 1);
    g_autofree Ranked *near = nearest_others(voters, metric, k, work, error);
    if (!near)
        return false;
    size_t right = 0;
    for (size_t i = 0; i < voters.count; i++)
        right += vote(&voters, classes, near + i * k, k) == classes[rows[i]];
    *accuracy = (double)right / (double)voters.count;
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

static void shepard_add(Shepard *shepard, const Compared *prepared, size_t from, size_t to)
{
    const Points points = points_of(prepared->points);
    const float distance = prepared->metric == DISTANCE_EUCLIDEAN
                               ? row_distance(prepared->points, from, to)
                               : distance_of_pair(prepared->metric, &points, from, to);
    shepard->pairs[shepard->count] = (PairDistance){(uint32_t)from, (uint32_t)to, distance};
    shepard->placed[shepard->count++] = row_distance(prepared->coordinates, from, to);
}

Shepard shepard_of(const Compared *compared, size_t most, uint64_t seed)
{
    g_auto(Matrix) unit_rows = {0};
    Compared prepared = *compared;
    prepared.points = distance_prepare(compared->metric, compared->points, (Matrix){0}, &unit_rows)
                          .rounded.matrix;
    const size_t count = prepared.points.rows, all = count * (count - 1) / 2;
    Shepard shepard = {.pairs = g_new(PairDistance, MIN(all, most)),
                       .placed = g_new(float, MIN(all, most))};
    if (all <= most) {
        for (size_t from = 0; from < count; from++) {
            for (size_t to = from + 1; to < count; to++)
                shepard_add(&shepard, &prepared, from, to);
        }
        return shepard;
    }
    g_autoptr(gsl_rng) random = random_new(seed);
    while (shepard.count < most) {
        const size_t from = gsl_rng_uniform_int(random, count);
        const size_t to = gsl_rng_uniform_int(random, count);
        if (from != to)
            shepard_add(&shepard, &prepared, from, to);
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
