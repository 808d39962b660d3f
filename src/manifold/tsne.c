/* t-SNE (van der Maaten and Hinton 2008) on sparse affinities, by gradient descent with momentum
 * and a gain for each coordinate. The schedule and defaults are those of openTSNE 1.0. */
#include "manifold/tsne.h"

#include "base/memory.h"
#include "manifold/graph/kd_order.h"
#include "manifold/optimizers/lanes.h"
#include "manifold/optimizers/repulsion.h"
#include "manifold/optimizers/start.h"
#include "manifold/placing.h"

#include <math.h>

#define GREATEST_WIDTH ((size_t)4)

enum {
    NEIGHBOURS_A_PERPLEXITY = 3,
    EARLY_ITERATIONS = 250,
    ITERATIONS_AN_ORDER = 10,
    POINTS_A_TURN = 512,
    PLACING_ITERATIONS = 80
};

static const float START_DEVIATION = 1e-4F, START_NOISE = 1e-6F;
static const float MOMENTUM = 0.8F, LEAST_GAIN = 0.01F, LONGEST_STEP = 5;
static const float PLACING_RATE = 0.5F, PLACING_MOMENTUM = 0.7F;

static const Setting SETTING_PERPLEXITY = {
    .name = "perplexity",
    .kind = &KIND_REAL,
    .initial = "30",
    .section = "t-SNE",
    .label = "Perplexity",
    .help = "t-SNE: about how many neighbours count; at most a third of the points",
    .min = 1,
    .max = 10000,
    .step = 5};
static const Setting SETTING_EXAGGERATION = {
    .name = "exaggeration",
    .kind = &KIND_REAL,
    .initial = "12",
    .label = "Exaggeration",
    .help = "t-SNE: how much harder neighbours attract in the first 250 iterations",
    .min = 1,
    .max = 1000,
    .step = 1};

/* As in openTSNE, so four times scikit-learn's. */
static const Setting SETTING_LEARNING_RATE = {
    .name = "learning-rate",
    .kind = &KIND_REAL,
    .initial = "auto",
    .zero_word = "auto",
    .label = "Learning rate",
    .help = "t-SNE: the size of a step; auto is the points over the exaggeration",
    .max = 1000000000,
    .step = 50};
static const Setting SETTING_ITERATIONS = {.name = "iterations",
                                           .kind = &KIND_DOUBLING,
                                           .initial = "750",
                                           .label = "Iterations",
                                           .help = "t-SNE: iterations, with the first 250",
                                           .min = 1,
                                           .max = 10000};

typedef struct Plan {
    double exaggeration, learning_rate;
    Affinities affinities;
    uint32_t *rows; /* near points together, so that their neighbours stay in the cache */
} Plan;

static void plan_clear(void *context)
{
    Plan *plan = context;
    affinities_clear(&plan->affinities);
    g_free(plan->rows);
}

/* The parts of a layout's memory. */
typedef struct Memory {
    float *velocities, *gains; /* [point][width] */
    uint32_t *order;           /* for the repulsion */
} Memory;

static size_t memory_bytes(size_t count, size_t dims)
{
    return count * (2 * round_up(dims, 2) * sizeof(float) + sizeof(uint32_t));
}

static Memory memory_of(const Layout *layout)
{
    float *floats = layout->memory;
    const size_t size = layout->count * layout->width;
    return (Memory){floats, floats + size, (uint32_t *)(floats + 2 * size)};
}

typedef struct Attraction {
    const Layout *layout;
    float *gradient; /* [point][width]; at first the repulsion's sums */
    float exaggeration, inverse_total;
} Attraction;

INLINE void attract_point(const Attraction *job, const Affinities *ties, size_t i, size_t width)
{
    const float *positions = job->layout->positions;
    Vec own[GREATEST_WIDTH], gaps[GREATEST_WIDTH], pulls[GREATEST_WIDTH] = {0};
    for (size_t axis = 0; axis < width; axis++)
        own[axis] = vec_all(positions[i * width + axis]);
    for (size_t at = ties->starts[i]; at < ties->starts[i + 1]; at += VEC_LANES) {
        const Vec squared = lanes_gaps(own, positions, width, ties->others + at, gaps);
        const Vec weights = vec_load(ties->weights + at) / (1 + squared);
        for (size_t axis = 0; axis < width; axis++)
            pulls[axis] += weights * gaps[axis];
    }
    float *gradient = job->gradient + i * width;
    for (size_t axis = 0; axis < width; axis++)
        gradient[axis] =
            job->exaggeration * vec_sum(pulls[axis]) - job->inverse_total * gradient[axis];
}

KERNEL static void attract(void *context, size_t first, size_t end)
{
    const Attraction *job = context;
    const Affinities ties = ((const Plan *)job->layout->plan)->affinities;
    for (size_t i = first; i < end; i++) {
        if (job->layout->width == 2)
            attract_point(job, &ties, i, 2);
        else
            attract_point(job, &ties, i, GREATEST_WIDTH);
    }
}

/* A new array, [point][width]. */
static float *find_gradient(const Layout *layout, float exaggeration, const Work *work)
{
    Matrix gradient = layout_view(layout);
    gradient.data = array_new0(float, layout->count * layout->width);
    g_autoptr(Repulsion) repulsion = repulsion_new(layout_view(layout), memory_of(layout).order);
    /* Two far points may round to 0. */
    const double total = fmax(repulsion_sum(repulsion, work, gradient), 1e-6);
    Attraction job = {layout, gradient.data, exaggeration, (float)(1 / total)};
    work_for_ranges(work, layout->count, POINTS_A_TURN, attract, &job, NULL);
    return gradient.data;
}

Matrix tsne_gradient(const Layout *layout)
{
    g_autofree float *gradient = find_gradient(layout, 1, &(Work){0});
    return layout_in_true_order(layout,
                                (Matrix){gradient, layout->count, layout->dims, layout->width});
}

/* A gain grows while its coordinate keeps going downhill (Jacobs 1988). */
KERNEL static void accelerate(Memory memory, const float *gradient, size_t size, float rate)
{
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        const float is_downhill = (float)((memory.velocities[i] < 0) != (gradient[i] < 0));
        const float shrunk = 0.8F * memory.gains[i] + LEAST_GAIN;
        memory.gains[i] = shrunk + is_downhill * (memory.gains[i] + 0.2F - shrunk);
        memory.velocities[i] =
            MOMENTUM * memory.velocities[i] - rate * memory.gains[i] * gradient[i];
    }
}

INLINE void move_points(Layout *layout, float *velocities, size_t width)
{
    for (size_t i = 0; i < layout->count * width; i += width) {
        float squared = 0;
        for (size_t axis = 0; axis < width; axis++)
            squared += velocities[i + axis] * velocities[i + axis];
        if (squared > LONGEST_STEP * LONGEST_STEP) {
            for (size_t axis = 0; axis < width; axis++)
                velocities[i + axis] *= LONGEST_STEP / sqrtf(squared);
        }
        for (size_t axis = 0; axis < width; axis++)
            layout->positions[i + axis] += velocities[i + axis];
    }
}

/* Exaggeration may shrink a picture without end. It is kept about the origin and no smaller than it
 * started; at that size the forces are linear, so scaling does not change its course. */
static void keep_digits(Layout *layout, float *velocities)
{
    layout_centre(layout_view(layout));
    const size_t size = layout->count * layout->width;
    float extent = START_NOISE;
    for (size_t i = 0; i < size && extent < START_DEVIATION; i++)
        extent = MAX(extent, fabsf(layout->positions[i]));
    for (size_t i = 0; i < size && extent < START_DEVIATION; i++) {
        layout->positions[i] *= START_DEVIATION / extent;
        velocities[i] *= START_DEVIATION / extent;
    }
}

static void step(Layout *layout, const Work *work)
{
    const Plan *plan = layout->plan;
    const Memory memory = memory_of(layout);
    const size_t size = layout->count * layout->width;
    const double exaggeration = layout->iteration < EARLY_ITERATIONS ? plan->exaggeration : 1;
    const double rate =
        plan->learning_rate > 0 ? plan->learning_rate : (double)layout->count / exaggeration;
    if (layout->iteration == EARLY_ITERATIONS)
        memset(memory.velocities, 0, size * sizeof(float));

    g_autofree float *gradient = find_gradient(layout, (float)exaggeration, work);
    accelerate(memory, gradient, size, (float)rate);
    if (layout->width == 2)
        move_points(layout, memory.velocities, 2);
    else
        move_points(layout, memory.velocities, GREATEST_WIDTH);

    if (layout->iteration < EARLY_ITERATIONS)
        keep_digits(layout, memory.velocities);
    if ((layout->iteration + 1) % ITERATIONS_AN_ORDER == 0)
        repulsion_order(layout_view(layout), memory.order);
}

static const Optimizer OPTIMIZER = {.phase = "t-SNE",
                                    .clear_plan = plan_clear,

                                    .step = step};

static bool check(const EmbeddingOptions *options, G_GNUC_UNUSED size_t count,
                  G_GNUC_UNUSED size_t columns, GError **error)
{
    return options->dims <= REPULSION_MAX_DIMS ||
           fail(error, ERROR_USAGE,
                "t-SNE has at most %d dimensions; lower " NAMING("dims") ", or use UMAP",
                REPULSION_MAX_DIMS);
}

static size_t neighbour_count(const EmbeddingOptions *options)
{
    return (size_t)(NEIGHBOURS_A_PERPLEXITY *
                    settings_real(options->settings, &SETTING_PERPLEXITY));
}

static size_t bytes(const EmbeddingOptions *options, size_t count, G_GNUC_UNUSED size_t threads)
{
    return affinities_bytes(count, MIN(neighbour_count(options), count)) +
           start_bytes(count, options->dims) + repulsion_bytes(count) +
           2 * memory_bytes(count, options->dims);
}

static double perplexity_for(Settings settings, size_t count)
{
    const double most = round(100 * (double)(count - 1) / NEIGHBOURS_A_PERPLEXITY) / 100;
    return fmax(fmin(settings_real(settings, &SETTING_PERPLEXITY), most), 1);
}

static void settle(const EmbeddingInput *input, EmbeddingOptions *options)
{
    const double perplexity = perplexity_for(options->settings, input->points.count);
    if (perplexity < settings_real(options->settings, &SETTING_PERPLEXITY))
        embedding_options_note(options, &SETTING_PERPLEXITY, perplexity);
}

/* Principal components, unless a ready-made graph or a table of distances stands in for the
 * points. */
static bool find_start(const EmbeddingInput *input, const EmbeddingOptions *options,
                       const Affinities *affinities, const Work *work, Matrix *start,
                       GError **error)
{
    const Work quiet = work_quietly(work);
    if (input->neighbours && input->metric != DISTANCE_PRECOMPUTED)
        return start_principal(&input->points, options->dims, &quiet, start, error);
    g_auto(Matrix) spectral = {0};
    if (!start_spectral(input, affinities, options->dims, options->seed, &quiet, &spectral, error))
        return false;
    const Points rescaled = points_of(spectral);
    return start_principal(&rescaled, options->dims, &quiet, start, error);
}

static bool embed(const EmbeddingInput *input, const EmbeddingOptions *options, const Work *work,
                  Embedding *embedding, GError **error)
{
    const Settings settings = options->settings;
    const size_t count = input->points.count;
    g_auto(Affinities) affinities = {0};
    g_auto(Matrix) start = {0};
    if (!affinities_gaussian(input, perplexity_for(settings, count), work, &affinities, error) ||
        !find_start(input, options, &affinities, work, &start, error))
        return false;
    Plan plan = {.exaggeration = settings_real(settings, &SETTING_EXAGGERATION),
                 .learning_rate = settings_real(settings, &SETTING_LEARNING_RATE),
                 .affinities = affinities};
    affinities = (Affinities){0};
    start_shake(start, START_DEVIATION, START_NOISE, options->seed);
    plan.rows = kd_order(start, VEC_LANES);
    affinities_renumber(&plan.affinities, plan.rows);

    Layout *layout = layout_new(&OPTIMIZER, g_atomic_rc_box_dup(sizeof plan, &plan), plan.rows,
                                start, settings_count(settings, &SETTING_ITERATIONS),
                                memory_bytes(count, options->dims));
    const Memory memory = memory_of(layout);
    for (size_t i = 0; i < layout->count * layout->width; i++)
        memory.gains[i] = 1;
    repulsion_order(layout_view(layout), memory.order);
    return layout_finish(layout, input->metric, &input->points, input->paused, work, embedding,
                         error);
}

typedef struct Newcomers {
    Matrix fitted;
    const Repulsion *repulsion;
    double perplexity;
} Newcomers;

/* Descends the divergence of the point's own probabilities of picking each fitted point. */
static void place_point(const void *context, const Arc *near, size_t count, double *position)
{
    const Newcomers *job = context;
    const size_t dims = job->fitted.cols;
    g_autofree float *weights = g_new(float, round_up(count, VEC_LANES));
    affinity_gaussian_row(near, count, job->perplexity, weights);
    Vec at = {0}, velocity = {0};
    placing_start(job->fitted, near, weights, count, (float *)&at);
    for (size_t iteration = 0; iteration < PLACING_ITERATIONS; iteration++) {
        Vec push = {0}, pull = {0};
        const float total = repulsion_at(job->repulsion, (float *)&at, (float *)&push);
        for (size_t i = 0; i < count; i++) {
            const Vec gap = vec_load(matrix_row(job->fitted, near[i].to)) - at;
            pull += weights[i] / (1 + vec_sum(gap * gap)) * gap;
        }
        velocity = PLACING_MOMENTUM * velocity + PLACING_RATE * (pull + push / total);
        at += velocity;
    }
    for (size_t dim = 0; dim < dims; dim++)
        position[dim] = at[dim];
}

static bool place(const PlacingJob *job, const Work *work, Embedding *placed, GError **error)
{
    const Matrix fitted = job->fitted->coordinates;
    g_autofree uint32_t *order = array_new(uint32_t, fitted.rows);
    repulsion_order(fitted, order);
    g_autoptr(Repulsion) repulsion = repulsion_new(fitted, order);
    const Newcomers newcomers = {fitted, repulsion,
                                 perplexity_for(job->options->settings, fitted.rows)};
    return placing_each(job, place_point, &newcomers, work, placed, error);
}

const Embedder EMBEDDER_TSNE = {
    .choice = {"tsne", "t-SNE", "Neighbours attract and all points repel, until each has room"},
    .settings = SETTING_LIST(&SETTING_PERPLEXITY, &SETTING_EXAGGERATION, &SETTING_LEARNING_RATE,
                             &SETTING_ITERATIONS, &SETTING_SEED, &SETTING_PAUSE),
    .omits_outliers = true,
    .keeps_signs = true,
    .forgives_missed_neighbours = true,
    .most_dims = REPULSION_MAX_DIMS,
    .check = check,
    .neighbour_count = neighbour_count,
    .bytes = bytes,
    .settle = settle,
    .embed = embed,
    .place = place};
