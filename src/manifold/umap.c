/* UMAP (McInnes, Healy and Melville 2018), with umap-learn's defaults and schedule of samples.
 * There, threads race to move both ends of an edge. Here each point makes all of its own moves of
 * an epoch against where the others were when the epoch began, so the threads do not matter. */
#include "base/memory.h"
#include "base/random.h"
#include "manifold/embedder.h"
#include "manifold/optimizers/curve.h"
#include "manifold/optimizers/start.h"
#include "manifold/optimizers/umap_forces.h"
#include "manifold/placing.h"

#include <math.h>

#define GREATEST_WIDTH (EMBEDDING_DIMS + EMBEDDING_DIMS % 2)

enum { DEFAULT_NEIGHBOURS = 15, POINTS_A_TURN = 8 * TEAM, PLACING_EPOCHS = 60 };
enum { FEW_POINTS = 10000, EPOCHS_FOR_FEW = 500, EPOCHS_FOR_MANY = 200 };
enum { STREAM_SPECTRAL, STREAM_NOISE, STREAM_STRANGERS, STREAM_EPOCHS };

static const float START_SPAN = 10, START_NOISE = 1e-4F, LONGEST_MOVE = 4;
static const float PLACING_RATE = 0.25F;

/* What a point does in an epoch, each time for all of its edges that are due. An edge is sampled
 * from both ends, so it pulls twice, and has five negative samples. A pull towards an old position
 * undoes the pushes before it, so most of them come last. With only one there, clusters could not
 * spread or slide past each other as they do in umap-learn. */
typedef enum { PULL, PUSH } Move;
static const Move MOVES[] = {PULL, PUSH, PUSH, PULL, PUSH, PUSH, PUSH};

static const Setting SETTING_MIN_DIST = {.name = "min-dist",
                                         .kind = &KIND_REAL,
                                         .initial = "0.1",
                                         .section = "UMAP",
                                         .label = "Min. distance",
                                         .help = "UMAP: how tightly points may pack",
                                         .max = 1,
                                         .step = 0.05};
static const Setting SETTING_EPOCHS = {
    .name = "epochs",
    .kind = &KIND_DOUBLING,
    .initial = "auto",
    .label = "Epochs",
    .help = "UMAP: epochs; auto is 500 up to 10,000 points, and 200 for more",
    .min = 1,
    .max = 10000,
    .zero_word = "auto"};

typedef struct Plan {
    Affinities ties; /* a weight is how often the edge is sampled, in samples an epoch */
    float a, b;
    uint64_t seed;

    /* By falling sum of weights, so that a team's members are about equally busy. */
    uint32_t *rows;

    /* The points in random order, and then a team's worth from the start again. A run from a random
     * place gives each member a uniform sample, with no gathering. */
    uint32_t *strangers;
} Plan;

static void plan_clear(void *context)
{
    Plan *plan = context;
    affinities_clear(&plan->ties);
    g_free(plan->rows);
    g_free(plan->strangers);
}

/* The positions when the epoch began. */
typedef struct Epoch {
    Layout *layout;
    float *before;    /* [point][width] */
    Matrix strangers; /* [axis][place among the plan's strangers] */
} Epoch;

/* Points that move at once, one to a lane. */
typedef struct Team {
    _Alignas(CACHE_LINE_BYTES) Vec at[TEAM_VECTORS][GREATEST_WIDTH];
    uint32_t members[TEAM]; /* the last point again, if there are too few */
    int32_t turns[TEAM];    /* how many edges of each member are due */

    /* Of the move in hand. */
    Vec gaps[TEAM_VECTORS][GREATEST_WIDTH], squared[TEAM_VECTORS], factors[TEAM_VECTORS];
    VecMask moving[TEAM_VECTORS];

    const uint32_t *partners; /* [turn][member]: the other end of each of those edges */
    float a, b, rate;
} Team;

/* An edge is due in the epochs that take its weight's multiple past a whole number. Lists the other
 * ends of a point's edges that are, and perhaps one more. Returns how many. */
INLINE size_t list_partners(const Affinities *ties, size_t point, size_t epoch, uint32_t *partners)
{
    size_t count = 0;
    for (size_t at = ties->starts[point]; at < ties->starts[point + 1]; at += VEC_LANES) {
        const Vec weights = vec_load(ties->weights + at);
        const VecMask is_due = __builtin_convertvector(weights * (float)(epoch + 1), VecMask) >
                               __builtin_convertvector(weights * (float)epoch, VecMask);
        UNROLL
        for (size_t lane = 0; lane < VEC_LANES; lane++) {
            partners[count] = ties->others[at + lane];
            count -= (size_t)is_due[lane];
        }
    }
    return count;
}

INLINE VecMask is_active(const Team *team, size_t v, size_t turn)
{
    return *(const VecMask *)(team->turns + v * VEC_LANES) > (int32_t)turn;
}

INLINE void move(size_t width, Team *team)
{
    const Vec longest = vec_all(team->rate * LONGEST_MOVE);
    for (size_t v = 0; v < TEAM_VECTORS; v++) {
        const Vec factor = lanes_where(team->moving[v], team->rate * team->factors[v]);
        for (size_t axis = 0; axis < width; axis++)
            team->at[v][axis] += vec_max(vec_min(factor * team->gaps[v][axis], longest), -longest);
    }
}

INLINE void attract(const Epoch *epoch, size_t width, size_t turn, Team *team)
{
    for (size_t v = 0; v < TEAM_VECTORS; v++) {
        const uint32_t *partners = team->partners + turn * TEAM + v * VEC_LANES;
        team->squared[v] = lanes_gaps(team->at[v], epoch->before, width, partners, team->gaps[v]);
        team->moving[v] = is_active(team, v, turn);
    }
    umap_attraction(team->squared, team->a, team->b, team->factors);
    move(width, team);
}

INLINE void repel(const Epoch *epoch, size_t width, size_t turn, size_t place, Team *team)
{
    const VecMask *strangers =
        (const VecMask *)(((const Plan *)epoch->layout->plan)->strangers + place);
    const VecMask *members = (const VecMask *)team->members;
    const Matrix others = matrix_cols(epoch->strangers, place, TEAM);
    for (size_t v = 0; v < TEAM_VECTORS; v++) {
        Vec squared = {0};
        for (size_t axis = 0; axis < width; axis++) {
            const Vec gap = team->at[v][axis] - vec_load(matrix_row(others, axis) + v * VEC_LANES);
            team->gaps[v][axis] = gap;
            squared += gap * gap;
        }
        team->squared[v] = squared;
        team->moving[v] = is_active(team, v, turn) & (strangers[v] != members[v]);
    }
    umap_repulsion(team->squared, team->a, team->b, team->factors);
    move(width, team);
}

/* Below `count`, by Knuth's MMIX generator. */
INLINE size_t next_random(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 32) * count >> 32;
}

/* umap-learn's rate falls in a straight line. Long steps towards old positions overshoot, which
 * blurs the borders between classes, so this one falls sooner. */
INLINE float rate_at(const Layout *layout)
{
    const float left = 1 - (float)layout->iteration / (float)layout->iterations;
    return left * left;
}

/* A point and its edges that are due. */
typedef struct Mover {
    uint32_t point, count;
    const uint32_t *partners;
} Mover;

/* The movers come by falling count. `partners` has room for a team's. */
INLINE void move_team(const Epoch *epoch, size_t width, const Mover *movers, size_t size,
                      uint32_t *partners)
{
    const Layout *layout = epoch->layout;
    const Plan *plan = layout->plan;
    Team team;
    for (size_t member = 0; member < TEAM; member++) {
        const Mover mover = movers[MIN(member, size - 1)];
        team.members[member] = mover.point;
        team.turns[member] = (int32_t)mover.count;
        for (size_t turn = 0; turn < mover.count; turn++)
            partners[turn * TEAM + member] = mover.partners[turn];
    }
    team.partners = partners;
    team.a = plan->a;
    team.b = plan->b;
    team.rate = rate_at(layout);
    for (size_t v = 0; v < TEAM_VECTORS; v++) {
        for (size_t axis = 0; axis < width; axis += 2)
            lanes_gather_pairs(epoch->before + axis, width, team.members + v * VEC_LANES,
                               &team.at[v][axis]);
    }
    uint64_t random = random_stream(random_stream(plan->seed, layout->iteration), movers->point);
    for (size_t i = 0; i < G_N_ELEMENTS(MOVES); i++) {
        for (size_t turn = 0; turn < movers->count; turn++) {
            const size_t place = next_random(&random, layout->count);
            if (MOVES[i] == PULL)
                attract(epoch, width, turn, &team);
            else
                repel(epoch, width, turn, place, &team);
        }
    }
    for (size_t member = 0; member < size; member++) {
        for (size_t axis = 0; axis < width; axis++)
            layout->positions[team.members[member] * width + axis] =
                team.at[member / VEC_LANES][axis][member % VEC_LANES];
    }
}

/* By falling count, so that few of a team's lanes are idle. It is a counting sort. */
static void sort_movers(const Mover *movers, size_t count, size_t most, Mover *sorted)
{
    g_autofree uint32_t *places = g_new0(uint32_t, most + 2);
    for (size_t i = 0; i < count; i++)
        places[most - movers[i].count + 1]++;
    for (size_t i = 0; i < most; i++)
        places[i + 1] += places[i];
    for (size_t i = 0; i < count; i++)
        sorted[places[most - movers[i].count]++] = movers[i];
}

KERNEL static void move_points(void *context, size_t first, size_t end)
{
    const Epoch *epoch = context;
    const Layout *layout = epoch->layout;
    const Affinities ties = ((const Plan *)layout->plan)->ties;
    g_autofree uint32_t *due = g_new(uint32_t, ties.starts[end] - ties.starts[first] + 1);
    Mover movers[POINTS_A_TURN] = {0}, sorted[POINTS_A_TURN] = {0};
    size_t most = 0;
    for (size_t point = first, used = 0; point < end; point++) {
        const size_t count = list_partners(&ties, point, layout->iteration, due + used);
        movers[point - first] = (Mover){(uint32_t)point, (uint32_t)count, due + used};
        most = MAX(most, count);
        used += count;
    }
    sort_movers(movers, end - first, most, sorted);
    /* Zeroed, since idle lanes still read a partner. */
    g_autofree uint32_t *partners = array_new0(uint32_t, (most * TEAM));
    for (size_t i = 0; i < end - first; i += TEAM) {
        const size_t size = MIN(TEAM, end - first - i);
        if (layout->width == 2)
            move_team(epoch, 2, sorted + i, size, partners);
        else
            move_team(epoch, layout->width, sorted + i, size, partners);
    }
}

static void step(Layout *layout, const Work *work)
{
    const Plan *plan = layout->plan;
    g_autofree float *before =
        g_memdup2(layout->positions, layout->count * layout->width * sizeof(float));
    g_auto(Matrix) strangers = matrix_new(layout->width, layout->count + TEAM);
    for (size_t axis = 0; axis < layout->dims; axis++) {
        float *row = matrix_row(strangers, axis);
        for (size_t place = 0; place < layout->count + TEAM; place++)
            row[place] = layout->positions[plan->strangers[place] * layout->width + axis];
    }
    work_for_ranges(work, layout->count, POINTS_A_TURN, move_points,
                    &(Epoch){layout, before, strangers}, NULL);
}

static const Optimizer OPTIMIZER = {.phase = "UMAP",
                                    .clear_plan = plan_clear,

                                    .step = step};

static uint32_t *busiest_first(const Affinities *ties)
{
    g_autofree Ranked *loads = array_new(Ranked, ties->count);
    for (size_t i = 0; i < ties->count; i++)
        loads[i] = ranked(-affinities_degree(ties, i), i);
    rank_sort(loads, ties->count);
    uint32_t *rows = array_new(uint32_t, ties->count);
    for (size_t i = 0; i < ties->count; i++)
        rows[i] = ranked_index(loads[i]);
    return rows;
}

static uint32_t *strangers_of(size_t count, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    uint32_t *strangers = g_renew(uint32_t, random_permutation(random, count), count + TEAM);
    for (size_t i = count; i < count + TEAM; i++)
        strangers[i] = strangers[i - count];
    return strangers;
}

/* Makes each column run from 0 to 1, unless it is constant. */
static void stretch_columns(Matrix start)
{
    for (size_t dim = 0; dim < start.cols; dim++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < start.rows; i++) {
            low = fminf(low, matrix_row(start, i)[dim]);
            high = fmaxf(high, matrix_row(start, i)[dim]);
        }
        for (size_t i = 0; i < start.rows; i++) {
            float *value = matrix_row(start, i) + dim;
            *value = high > low ? (*value - low) / (high - low) : 0;
        }
    }
}

static bool check(const EmbeddingOptions *options, G_GNUC_UNUSED size_t count,
                  G_GNUC_UNUSED size_t columns, GError **error)
{
    return options->neighbours >= 2 ||
           fail(error, ERROR_USAGE,
                "UMAP counts each point among its own neighbours; raise " NAMING("k") " to 2");
}

static size_t neighbour_count(const EmbeddingOptions *options)
{
    return options->neighbours - 1;
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    const size_t a_point = 3 * round_up(options->dims, 2) * sizeof(float) + 2 * sizeof(Ranked);
    return affinities_bytes(count, MIN(neighbour_count(options), count)) +
           start_bytes(count, options->dims) + count * a_point;
}

static size_t epochs_for(Settings settings, size_t count)
{
    if (settings_count(settings, &SETTING_EPOCHS) > 0)
        return settings_count(settings, &SETTING_EPOCHS);
    return count <= FEW_POINTS ? EPOCHS_FOR_FEW : EPOCHS_FOR_MANY;
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    const size_t count = input->points.count;
    g_auto(Affinities) ties = {0};
    g_auto(Matrix) start = {0};
    if (!affinities_fuzzy(input, work, &ties, error) ||
        !start_spectral(input, &ties, options->dims, random_stream(options->seed, STREAM_SPECTRAL),
                        work, &start, error))
        return false;
    stretch_columns(start);
    start_shake(start, START_SPAN, START_NOISE, random_stream(options->seed, STREAM_NOISE));

    const UmapCurve curve = umap_curve_fit(settings_real(options->settings, &SETTING_MIN_DIST));
    Plan *plan = g_atomic_rc_box_new(Plan);
    *plan =
        (Plan){.ties = ties,
               .a = (float)curve.a,
               .b = (float)curve.b,
               .seed = random_stream(options->seed, STREAM_EPOCHS),
               .rows = busiest_first(&ties),
               .strangers = strangers_of(count, random_stream(options->seed, STREAM_STRANGERS))};
    ties = (Affinities){0};
    affinities_renumber(&plan->ties, plan->rows);
    Layout *layout =
        layout_new(&OPTIMIZER, plan, plan->rows, start, epochs_for(options->settings, count), 0);
    return layout_finish(layout, input->metric, &input->points, input->paused, work, embedding,
                         error);
}

typedef struct Newcomers {
    Matrix fitted;
    UmapCurve curve;
    uint64_t seed;
} Newcomers;

static void move_alone(const Newcomers *job, Move kind, size_t other, float rate, float *at)
{
    const float *there = matrix_row(job->fitted, other);
    const float a = (float)job->curve.a, b = (float)job->curve.b;
    const float squared = squared_distance(at, there, job->fitted.stride) + UMAP_LEAST_SQUARED;
    const float power = powf(squared, b);
    const float factor = kind == PULL ? -2 * a * b * power / squared : 2 * b / (squared + 1e-3F);
    for (size_t dim = 0; dim < job->fitted.cols; dim++) {
        const float push = factor / (1 + a * power) * (at[dim] - there[dim]);
        at[dim] += rate * CLAMP(push, -LONGEST_MOVE, LONGEST_MOVE);
    }
}

/* Every new point meets the same strangers, so that it does not matter which others are placed. */
static void place_point(const void *context, const Arc *near, size_t count, double *position)
{
    const Newcomers *job = context;
    g_autofree float *weights = g_new(float, round_up(count, VEC_LANES));
    affinity_fuzzy_row(near, count, weights);
    float at[4 * VEC_LANES] = {0};
    placing_start(job->fitted, near, weights, count, at);
    uint64_t random = job->seed;
    for (size_t epoch = 0; epoch < PLACING_EPOCHS; epoch++) {
        const float rate = PLACING_RATE * (1 - (float)epoch / PLACING_EPOCHS);
        for (size_t i = count; i-- > 0;) {
            if (floorf(weights[i] * (float)(epoch + 1)) == floorf(weights[i] * (float)epoch))
                continue;
            for (size_t j = 0; j < G_N_ELEMENTS(MOVES); j++) {
                const size_t stranger = next_random(&random, job->fitted.rows);
                move_alone(job, MOVES[j], MOVES[j] == PULL ? near[i].to : stranger, rate, at);
            }
        }
    }
    for (size_t dim = 0; dim < job->fitted.cols; dim++)
        position[dim] = at[dim];
}

static bool place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    const Newcomers newcomers = {
        job->fitted->coordinates,
        umap_curve_fit(settings_real(job->options->settings, &SETTING_MIN_DIST)),
        random_stream(job->options->seed, STREAM_STRANGERS)};
    return placing_each(job, place_point, &newcomers, work, placed, error);
}

const Embedder EMBEDDER_UMAP = {
    .choice = {"umap", "UMAP", "Neighbours attract and strangers repel, from a spectral start"},
    .settings =
        SETTING_LIST(&SETTING_K, &SETTING_MIN_DIST, &SETTING_EPOCHS, &SETTING_SEED, &SETTING_PAUSE),
    .omits_outliers = true,
    .keeps_signs = true,
    .forgives_missed_neighbours = true,
    .default_neighbours = DEFAULT_NEIGHBOURS,
    .check = check,
    .neighbour_count = neighbour_count,
    .bytes = bytes,
    .embed = embed,
    .place = place};
