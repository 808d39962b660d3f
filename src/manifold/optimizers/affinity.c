/* Weights that decay with distance, at a rate found for each point by bisection: to a perplexity
 * (van der Maaten and Hinton 2008), or to a sum (McInnes, Healy and Melville 2018). */
#include "manifold/optimizers/affinity.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "manifold/optimizers/lanes.h"

#include <float.h>
#include <math.h>

enum { BISECTIONS = 22, ROWS_A_TURN = 256 };

/* The range of log2(rate), for gaps of at most 1. */
static const float SLOWEST = -20, FASTEST = 100;

/* Weights below this move nothing, and their products would be slow subnormal numbers. */
static const float NEGLIGIBLE = 1e-12F;

/* umap-learn's least bandwidth, as a share of the mean distance. */
static const float LEAST_BANDWIDTH = 1e-3F;

typedef enum { GOAL_PERPLEXITY, GOAL_SUM } Goal;

void affinities_clear(Affinities *affinities)
{
    g_free(affinities->starts);
    g_free(affinities->others);
    g_free(affinities->weights);
    *affinities = (Affinities){0};
}

size_t affinities_bytes(size_t count, size_t used)
{
    const size_t tie = sizeof(uint32_t) + sizeof(float);
    return count * ((used + VEC_LANES) * 5 * tie + 3 * sizeof(size_t));
}

/* At most so many that the weight is nothing beside 1, yet far from subnormal. */
INLINE Vec halvings(const float *gaps, float rate)
{
    return vec_min(rate * vec_load(gaps), vec_all(64));
}

INLINE Vec decay(const float *gaps, size_t first, size_t used, float rate)
{
    const VecMask places = (VecMask){0, 1, 2, 3, 4, 5, 6, 7} + (int32_t)first;
    return lanes_where(places < (int32_t)used, lanes_exp2(-halvings(gaps + first, rate)));
}

/* Either measure falls as the rate rises. */
INLINE float measure(Goal goal, const float *gaps, size_t used, float rate)
{
    Vec sums = {0}, moments = {0};
    for (size_t i = 0; i < used; i += VEC_LANES) {
        const Vec weights = decay(gaps, i, used, rate);
        sums += weights;
        moments += weights * halvings(gaps + i, rate);
    }
    const float sum = vec_sum(sums);
    return goal == GOAL_SUM ? sum : sum * exp2f(vec_sum(moments) / sum);
}

/* Turns gaps, which rise from zero, into 2^(-rate * gap) at the rate that meets the target. */
KERNEL static void decay_to(Goal goal, float target, float greatest_rate, float *gaps, size_t used)
{
    const float widest = MAX(gaps[used - 1], FLT_MIN);
    for (size_t i = 0; i < round_up(used, VEC_LANES); i++)
        gaps[i] = i < used ? gaps[i] / widest : 0;
    float low = SLOWEST, high = FASTEST;
    for (size_t i = 0; i < BISECTIONS; i++) {
        const float middle = (low + high) / 2;
        if (measure(goal, gaps, used, exp2f(middle)) > target)
            low = middle;
        else
            high = middle;
    }
    const float rate = MIN(exp2f((low + high) / 2), greatest_rate * widest);
    for (size_t i = 0; i < used; i += VEC_LANES) {
        const Vec weights = decay(gaps, i, used, rate);
        vec_store(gaps + i, lanes_where(weights > NEGLIGIBLE, weights));
    }
}

/* A square that would overflow is brought into range. */
static float squared_length(Arc arc)
{
    return MIN(arc.length * arc.length, FLT_MAX);
}

void affinity_gaussian_row(const Arc *list, size_t used, double perplexity, float *weights)
{
    for (size_t i = 0; i < used; i++)
        weights[i] = squared_length(list[i]) - squared_length(list[0]);
    decay_to(GOAL_PERPLEXITY, (float)perplexity, INFINITY, weights, used);
    float sum = 0;
    for (size_t i = 0; i < used; i++)
        sum += weights[i];
    for (size_t i = 0; i < used; i++)
        weights[i] /= sum;
}

void affinity_fuzzy_row(const Arc *list, size_t used, float *weights)
{
    float nearest = 0, sum = FLT_MIN;
    for (size_t i = 0; i < used; i++) {
        const float distance = sqrtf(squared_length(list[i]));
        if (nearest == 0)
            nearest = distance;
        weights[i] = distance - nearest;
        sum += distance;
    }
    const float with_self = (float)used + 1;
    const float greatest_rate = with_self / ((float)G_LN2 * LEAST_BANDWIDTH * sum);
    decay_to(GOAL_SUM, log2f(with_self), greatest_rate, weights, used);
}

typedef struct Weighing {
    Adjacency near;
    size_t count;
    bool is_sorted;
    Goal goal;
    double perplexity;
    float *weights; /* beside the lists */
} Weighing;

static void weigh_rows(void *context, size_t first, size_t end)
{
    const Weighing *weighing = context;
    const Adjacency *near = &weighing->near;
    for (size_t i = first; i < end; i++) {
        const size_t start = near->starts[i], used = near->starts[i + 1] - start;
        if (used == 0)
            continue;
        if (!weighing->is_sorted)
            arcs_sort(near->arcs + start, used);
        g_autofree float *padded = g_new(float, round_up(used, VEC_LANES));
        if (weighing->goal == GOAL_SUM)
            affinity_fuzzy_row(near->arcs + start, used, padded);
        else
            affinity_gaussian_row(near->arcs + start, used, weighing->perplexity, padded);
        memcpy(weighing->weights + start, padded, used * sizeof(float));
    }
}

static Affinities affinities_new(size_t count, size_t capacity)
{
    return (Affinities){.count = count,
                        .starts = array_new0(size_t, count + 2),
                        .others = array_new(uint32_t, capacity),
                        .weights = array_new(float, capacity)};
}

void affinities_renumber(Affinities *affinities, const uint32_t *rows)
{
    g_auto(Affinities) old = *affinities;
    *affinities = affinities_new(old.count, old.starts[old.count]);
    g_autofree uint32_t *numbers = array_new(uint32_t, old.count);
    for (size_t i = 0; i < old.count; i++)
        numbers[rows[i]] = (uint32_t)i;
    for (size_t i = 0, end = 0; i < old.count; i++) {
        for (size_t at = old.starts[rows[i]]; at < old.starts[rows[i] + 1]; at++, end++) {
            affinities->others[end] = numbers[old.others[at]];
            affinities->weights[end] = old.weights[at];
        }
        affinities->starts[i + 1] = end;
    }
}

float affinities_degree(const Affinities *affinities, size_t row)
{
    float sum = 0;
    for (size_t at = affinities->starts[row]; at < affinities->starts[row + 1]; at++)
        sum += affinities->weights[at];
    return sum;
}

/* For each point, those that list it and the weight that they give it; not padded. */
static Affinities transpose(const Weighing *weighing)
{
    const Adjacency *near = &weighing->near;
    const size_t count = weighing->count;
    const Affinities incoming = affinities_new(count, near->starts[count]);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = near->starts[i]; j < near->starts[i + 1]; j++)
            incoming.starts[near->arcs[j].to + 2]++;
    }
    for (size_t i = 0; i < count; i++)
        incoming.starts[i + 2] += incoming.starts[i + 1];
    for (size_t i = 0; i < count; i++) {
        for (size_t j = near->starts[i]; j < near->starts[i + 1]; j++) {
            const uint32_t other = near->arcs[j].to;
            const size_t place = incoming.starts[other + 1]++;
            incoming.others[place] = (uint32_t)i;
            incoming.weights[place] = weighing->weights[j];
        }
    }
    return incoming;
}

/* Weights a and b, one either way, become scale * (a + b - overlap * a * b). */
static Affinities symmetrize(const Weighing *weighing, float scale, float overlap)
{
    const Adjacency *near = &weighing->near;
    const size_t count = weighing->count;
    g_auto(Affinities) incoming = transpose(weighing);
    g_autofree float *returned = array_new0(float, count);
    const Affinities both = affinities_new(count, 2 * near->starts[count] + count * VEC_LANES);
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = incoming.starts[i]; at < incoming.starts[i + 1]; at++)
            returned[incoming.others[at]] = incoming.weights[at];
        for (size_t j = near->starts[i]; j < near->starts[i + 1]; j++) {
            const uint32_t other = near->arcs[j].to;
            const float a = weighing->weights[j], b = returned[other];
            returned[other] = 0;
            both.others[end] = other;
            both.weights[end] = scale * (a + b - overlap * (a * b));
            end += a + b > 0;
        }
        for (size_t at = incoming.starts[i]; at < incoming.starts[i + 1]; at++) {
            const uint32_t other = incoming.others[at];
            both.others[end] = other;
            both.weights[end] = scale * returned[other];
            end += returned[other] > 0;
            returned[other] = 0;
        }
        for (; end % VEC_LANES != 0; end++) {
            both.others[end] = (uint32_t)i;
            both.weights[end] = 0;
        }
        both.starts[i + 1] = end;
    }
    return both;
}

static bool weigh(const EmbeddingInput *input, Goal goal, double perplexity, const Work *work,
                  Affinities *affinities, GError **error)
{
    work_begin(work, "affinities");
    const size_t count = input->points.count;
    g_auto(Adjacency) near = neighbourhoods_of(input, 0);
    g_autofree float *weights = array_new(float, near.starts[count]);
    Weighing weighing = {near, count, input->neighbours != NULL, goal, perplexity, weights};
    if (!work_for_ranges(work, count, ROWS_A_TURN, weigh_rows, &weighing, error))
        return false;
    if (goal == GOAL_SUM)
        *affinities = symmetrize(&weighing, 1, 1);
    else
        *affinities = symmetrize(&weighing, 0.5F / (float)count, 0);
    return true;
}

bool affinities_gaussian(const EmbeddingInput *input, double perplexity, const Work *work,
                         Affinities *affinities, GError **error)
{
    return weigh(input, GOAL_PERPLEXITY, perplexity, work, affinities, error);
}

bool affinities_fuzzy(const EmbeddingInput *input, const Work *work, Affinities *affinities,
                      GError **error)
{
    return weigh(input, GOAL_SUM, 0, work, affinities, error);
}
