/* A squared distance is |q|^2 + |p|^2 - 2 q.p. The products are taken in 16-bit whole numbers,
 * which is twice as fast as in floats, and leaves an error with a known bound. Only where the
 * bounds leave a rank in doubt is the distance itself measured, so every rank is exact. */
#include "manifold/ranking.h"

#include "base/memory.h"
#include "manifold/kernels/kernels.h"

#include <math.h>

#define PANEL_VECTORS (PANEL_QUERIES / VEC_LANES)

/* So many queries share a pass over the points, and so many points stay in the cache meanwhile. */
enum { PASS_QUERIES = 256, CHUNK_ROWS = 8 * PANEL_ROWS };

/* Each point is scaled to this length before it is rounded, so that no product overflows. */
static const float RADIUS = 32000;

/* Smaller squares lose digits to underflow. */
static const float LEAST_SQUARED = 1e-30F;

/* What is known of a point beside its whole numbers. */
typedef struct Rounded {
    float squared_norm;
    float unit; /* what a whole number of 1 stands for */
} Rounded;

/* Queries side by side, one to a lane. Spare lanes reach nothing. */
typedef struct Panel {
    _Alignas(CACHE_LINE_BYTES) float squared_norms[PANEL_QUERIES], units[PANEL_QUERIES];

    /* Squared distances: to the last of the nearest so far, and to the farthest point that counts.
     */
    float cutoffs[PANEL_QUERIES], reaches[PANEL_QUERIES];

    size_t first;         /* of the ranking's queries */
    int16_t *pairs;       /* [pair of columns][lane][2] */
    float *rival_squares; /* [rival][lane] */
    int32_t *ahead;       /* [rival][lane] */
} Panel;

/* Some consecutive points, and their products with the panel in hand. */
typedef struct Chunk {
    _Alignas(CACHE_LINE_BYTES) int32_t products[CHUNK_ROWS][PANEL_QUERIES];
    Rounded rounded[CHUNK_ROWS];
    size_t first, count;
} Chunk;

static size_t rival_count(const Ranking *ranking)
{
    return ranking->rivals ? ranking->count : 0;
}

static size_t lanes_in_use(const Ranking *ranking, const Panel *panel)
{
    return MIN(PANEL_QUERIES, ranking->query_count - panel->first);
}

INLINE Rounded round_point(const float *point, size_t stride, int16_t *values)
{
    Vec squares = {0};
    for (size_t col = 0; col < stride; col += VEC_LANES)
        squares += vec_load(point + col) * vec_load(point + col);
    const float squared_norm = vec_sum(squares);
    const float scale = RADIUS / sqrtf(squared_norm + LEAST_SQUARED);
#pragma omp simd
    for (size_t col = 0; col < stride; col++)
        values[col] = (int16_t)(int32_t)(point[col] * scale + copysignf(0.5F, point[col]));
    return (Rounded){squared_norm, 1 / scale};
}

KERNEL static float measure(const Ranking *ranking, size_t query, size_t point)
{
    const Points *points = &ranking->points;
    const float *row = points_at(points, ranking->queries[query]);
    if (ranking->is_table)
        return row[points_row(points, point)] * row[points_row(points, point)];
    return squared_distance(row, points_at(points, point), points->matrix.stride);
}

static Ranked rival_at(const Ranking *ranking, const Panel *panel, size_t lane, size_t index)
{
    return ranked(panel->rival_squares[index * PANEL_QUERIES + lane],
                  ranked_index(ranking->rivals[(panel->first + lane) * ranking->count + index]));
}

static void set_reach(const Ranking *ranking, Panel *panel, size_t lane)
{
    panel->reaches[lane] = panel->cutoffs[lane];
    for (size_t i = lane; i < rival_count(ranking) * PANEL_QUERIES; i += PANEL_QUERIES)
        panel->reaches[lane] = MAX(panel->reaches[lane], panel->rival_squares[i]);
}

static Panel panel_new(const Ranking *ranking, size_t first)
{
    const size_t stride = ranking->points.matrix.stride, count = ranking->count;
    Panel panel = {.first = first,
                   .pairs = array_new0(int16_t, (stride * PANEL_QUERIES)),
                   .rival_squares = array_new(float, (count * PANEL_QUERIES)),
                   .ahead = array_new0(int32_t, (count * PANEL_QUERIES))};
    for (size_t i = 0; i < count * PANEL_QUERIES; i++)
        panel.rival_squares[i] = -INFINITY;
    g_autofree int16_t *values = g_new(int16_t, stride);
    for (size_t lane = 0; lane < PANEL_QUERIES; lane++) {
        const size_t query = first + lane;
        panel.cutoffs[lane] = panel.reaches[lane] = -INFINITY;
        if (query >= ranking->query_count)
            continue;
        const Rounded rounded =
            round_point(points_at(&ranking->points, ranking->queries[query]), stride, values);
        panel.squared_norms[lane] = rounded.squared_norm;
        panel.units[lane] = rounded.unit;
        for (size_t col = 0; col < stride; col += 2)
            memcpy(panel.pairs + col * PANEL_QUERIES + 2 * lane, values + col, 2 * sizeof *values);
        for (size_t i = 0; i < rival_count(ranking); i++)
            panel.rival_squares[i * PANEL_QUERIES + lane] =
                measure(ranking, query, ranked_index(ranking->rivals[query * count + i]));
        if (ranking->nearest)
            panel.cutoffs[lane] = INFINITY;
        set_reach(ranking, &panel, lane);
    }
    return panel;
}

/* Hands over its counts, less the query itself. */
static void panel_finish(const Ranking *ranking, const Panel *panel)
{
    const size_t count = rival_count(ranking);
    for (size_t lane = 0; lane < lanes_in_use(ranking, panel); lane++) {
        const size_t query = panel->first + lane, own = ranking->queries[query];
        const Ranked itself = ranked(measure(ranking, query, own), own);
        for (size_t i = 0; i < count; i++)
            ranking->ahead[query * count + i] = (uint32_t)panel->ahead[i * PANEL_QUERIES + lane] -
                                                (itself < rival_at(ranking, panel, lane, i));
    }
    g_free(panel->pairs);
    g_free(panel->rival_squares);
    g_free(panel->ahead);
}

/* Rivals beyond `high` have counted the point already. */
static void take_exactly(const Ranking *ranking, Panel *panel, size_t lane, size_t point,
                         float high)
{
    const size_t query = panel->first + lane, count = ranking->count;
    const float squared = measure(ranking, query, point);
    if (squared > panel->reaches[lane])
        return;
    const Ranked item = ranked(squared, point);
    for (size_t i = 0, at = lane; i < rival_count(ranking); i++, at += PANEL_QUERIES)
        panel->ahead[at] +=
            panel->rival_squares[at] <= high && item < rival_at(ranking, panel, lane, i);
    if (!ranking->nearest || item > ranking->nearest[(query + 1) * count - 1] ||
        point == ranking->queries[query] || (ranking->skips_equal && squared == 0))
        return;
    Ranked *list = ranking->nearest + query * count;
    size_t place = count - 1;
    for (; place > 0 && list[place - 1] > item; place--)
        list[place] = list[place - 1];
    list[place] = item;
    if (list[count - 1] != RANKED_NONE)
        panel->cutoffs[lane] = ranked_value(list[count - 1]);
    set_reach(ranking, panel, lane);
}

/* Counts a point as ahead of the rivals beyond `high`. Returns a bit for each lane in which it may
 * also be ahead of another, or be among the nearest. */
INLINE uint32_t take_between(const Panel *panel, size_t rivals, size_t first, Vec low, Vec high)
{
    const float *squares = panel->rival_squares + first;
    int32_t *ahead = panel->ahead + first;
    VecMask in_doubt = low <= vec_load(panel->cutoffs + first);
    for (size_t at = 0; at < rivals * PANEL_QUERIES; at += PANEL_QUERIES) {
        const Vec rival = vec_load(squares + at);
        in_doubt |= (low <= rival) & ~(high < rival);
        *(VecMask *)(ahead + at) -= high < rival; /* a true comparison is -1 */
    }
    return vec_or(in_doubt & (VecMask){1, 2, 4, 8, 16, 32, 64, 128}) << first;
}

/* Rounding moves a point by at most half the root of the number of columns. `share` is what that
 * can do to a squared distance, beside the two squared norms, with a margin for the floats. */
KERNEL static void take_chunk(const Ranking *ranking, Panel *panel, const Chunk *chunk)
{
    const float share = 1.1F * sqrtf((float)ranking->points.matrix.cols) / RADIUS;
    const size_t rivals = rival_count(ranking);
    for (size_t row = 0; row < chunk->count; row++) {
        const Rounded point = chunk->rounded[row];
        Vec low[PANEL_VECTORS], high[PANEL_VECTORS];
        VecMask is_near = {0};
        UNROLL
        for (size_t v = 0, lane = 0; v < PANEL_VECTORS; v++, lane += VEC_LANES) {
            const Vec norms = vec_load(panel->squared_norms + lane) + point.squared_norm;
            const Vec products =
                __builtin_convertvector(*(const VecMask *)(chunk->products[row] + lane), Vec);
            const Vec slack = share * norms + LEAST_SQUARED;
            const Vec squared = norms - 2 * point.unit * products * vec_load(panel->units + lane);
            low[v] = squared - slack;
            high[v] = squared + slack;
            is_near |= low[v] <= vec_load(panel->reaches + lane);
        }
        if (!vec_or(is_near))
            continue;
        uint32_t in_doubt = 0;
        UNROLL
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            in_doubt |= take_between(panel, rivals, v * VEC_LANES, low[v], high[v]);
        for (EACH_BIT(lane, in_doubt))
            take_exactly(ranking, panel, lane, chunk->first + row,
                         high[lane / VEC_LANES][lane % VEC_LANES]);
    }
}

KERNEL static void pass_over_points(const Ranking *ranking, Panel *panels, size_t panel_count,
                                    const Work *work)
{
    const Points *points = &ranking->points;
    const size_t stride = points->matrix.stride;
    const GraphKernels *kernels = graph_kernels();
    g_autofree int16_t *values = array_new0(int16_t, (CHUNK_ROWS * stride));
    Chunk chunk = {0};
    for (; chunk.first < points->count && !work_is_cancelled(work); chunk.first += CHUNK_ROWS) {
        chunk.count = MIN(CHUNK_ROWS, points->count - chunk.first);
        for (size_t row = 0; row < chunk.count; row++)
            chunk.rounded[row] =
                round_point(points_at(points, chunk.first + row), stride, values + row * stride);
        for (Panel *panel = panels; panel < panels + panel_count; panel++) {
            kernels->panel_products(panel->pairs, values, CHUNK_ROWS, points->matrix.cols, stride,
                                    chunk.products[0]);
            take_chunk(ranking, panel, &chunk);
        }
    }
}

static void pass_over_table(const Ranking *ranking, Panel *panel)
{
    for (size_t lane = 0; lane < lanes_in_use(ranking, panel); lane++) {
        for (size_t point = 0; point < ranking->points.count; point++)
            take_exactly(ranking, panel, lane, point, INFINITY);
    }
}

typedef struct Passes {
    const Ranking *ranking;
    const Work *work;
} Passes;

static void make_pass(void *context, size_t first, size_t end)
{
    const Passes *job = context;
    const Ranking *ranking = job->ranking;
    Panel panels[PASS_QUERIES / PANEL_QUERIES];
    size_t panel_count = 0;
    for (size_t query = first; query < end; query += PANEL_QUERIES)
        panels[panel_count++] = panel_new(ranking, query);
    if (!ranking->is_table)
        pass_over_points(ranking, panels, panel_count, job->work);
    for (Panel *panel = panels; panel < panels + panel_count; panel++) {
        if (ranking->is_table)
            pass_over_table(ranking, panel);
        panel_finish(ranking, panel);
    }
}

bool ranking_run(const Ranking *ranking, const Work *work, GError **error)
{
    for (size_t i = 0; ranking->nearest && i < ranking->query_count * ranking->count; i++)
        ranking->nearest[i] = RANKED_NONE;
    return work_for_ranges(work, ranking->query_count, PASS_QUERIES, make_pass,
                           &(Passes){ranking, work}, error);
}
