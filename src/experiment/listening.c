/* Targets keep within 30 degrees of the median plane, where quadrant errors are defined
 * (Middlebrooks, J. Acoust. Soc. Am. 106, 1999), and are spread evenly round it in each block. */
#include "experiment/listening.h"

#include "hrtf/matching.h"

#include <math.h>

/* A test that is broken off has heard all but its last block through every set. */
enum { BLOCK = 12 };
static const double MOST_LATERAL_DEG = 30, LEAST_POLAR_DEG = -30, MOST_POLAR_DEG = 210;

/* Another set's direction may be this far from a target. */
static const double TOLERANCE_DEG = 12, ROUNDING_DEG = 0.5;

static LateralPolar lateral_polar_of(Direction direction)
{
    const double polar_deg = atan2(direction.z, direction.x) * 180 / G_PI;
    return (LateralPolar){.lateral_deg = asin(CLAMP(direction.y, -1, 1)) * 180 / G_PI,
                          .polar_deg = polar_deg < -90 ? polar_deg + 360 : polar_deg};
}

static double nearest_step(double value, double step, double least, double most)
{
    return fmin(fmax(step * round(value / step), least), most) + 0.0; /* never -0 */
}

LateralPolar nearest_answer(LateralPolar angles)
{
    return (LateralPolar){nearest_step(angles.lateral_deg, ANSWER_LATERAL_STEP_DEG,
                                       -ANSWER_MOST_LATERAL_DEG, ANSWER_MOST_LATERAL_DEG),
                          nearest_step(angles.polar_deg, ANSWER_POLAR_STEP_DEG,
                                       ANSWER_LEAST_POLAR_DEG, ANSWER_MOST_POLAR_DEG)};
}

/* An array of Direction: those of the sparsest set that all can play. */
static GArray *shared_directions(const GPtrArray *sets)
{
    const Responses *sparsest = sets->pdata[0];
    for (size_t i = 1; i < sets->len; i++) {
        if (((const Responses *)sets->pdata[i])->direction_count < sparsest->direction_count)
            sparsest = sets->pdata[i];
    }
    g_autofree bool *is_lacking = g_new0(bool, sparsest->direction_count);
    for (size_t i = 0; i < sets->len; i++) {
        const Responses *set = sets->pdata[i];
        g_autofree uint32_t *matches =
            directions_match(set->directions, set->direction_count, sparsest->directions,
                             sparsest->direction_count, TOLERANCE_DEG);
        for (size_t j = 0; j < sparsest->direction_count; j++)
            is_lacking[j] |= matches[j] == UNMATCHED;
    }
    GArray *shared = g_array_new(false, false, sizeof(Direction));
    for (size_t i = 0; i < sparsest->direction_count; i++) {
        const LateralPolar angles = lateral_polar_of(sparsest->directions[i]);
        if (!is_lacking[i] && fabs(angles.lateral_deg) < MOST_LATERAL_DEG + ROUNDING_DEG &&
            angles.polar_deg > LEAST_POLAR_DEG - ROUNDING_DEG &&
            angles.polar_deg < MOST_POLAR_DEG + ROUNDING_DEG)
            g_array_append_val(shared, sparsest->directions[i]);
    }
    return shared;
}

static bool is_ahead_and_behind(const GArray *directions)
{
    bool is_ahead = false, is_behind = false;
    for (size_t i = 0; i < directions->len; i++) {
        is_ahead |= g_array_index(directions, Direction, i).x > 0.5;
        is_behind |= g_array_index(directions, Direction, i).x < -0.5;
    }
    return is_ahead && is_behind;
}

/* A shared direction at random within the `part`th of so many parts of the polar range. */
static Direction draw_target(const GArray *shared, size_t part, size_t parts, gsl_rng *random)
{
    const double share = ((double)part + gsl_rng_uniform(random)) / (double)parts;
    const double lateral_deg = MOST_LATERAL_DEG * (2 * gsl_rng_uniform(random) - 1);
    const Direction wanted = direction_from_interaural(
        lateral_deg, LEAST_POLAR_DEG + share * (MOST_POLAR_DEG - LEAST_POLAR_DEG));
    return g_array_index(shared, Direction,
                         direction_nearest((const void *)shared->data, shared->len, wanted));
}

GArray *listening_plan(const GPtrArray *sets, size_t count, double rove_db, gsl_rng *random,
                       GError **error)
{
    g_autoptr(GArray) shared = shared_directions(sets);
    if (!is_ahead_and_behind(shared))
        return fail_null(error, ERROR_DATA,
                         "a listening test needs directions both ahead and behind, within %g "
                         "degrees of the median plane, in every set",
                         MOST_LATERAL_DEG);
    GArray *plan = g_array_new(false, false, sizeof(ListeningTrial));
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t parts = MIN(BLOCK, count - first);
        Direction targets[BLOCK];
        for (size_t i = 0; i < parts; i++)
            targets[i] = draw_target(shared, i, parts, random);
        g_autofree uint32_t *order = random_permutation(random, parts * sets->len);
        for (size_t i = 0; i < parts * sets->len; i++) {
            const uint32_t part = order[i] / sets->len;
            ListeningTrial trial = {.set = order[i] % sets->len,
                                    .pair = (uint32_t)first + part,
                                    .gain_db = rove_db * (2 * gsl_rng_uniform(random) - 1),
                                    .seconds = NAN};
            const Responses *set = sets->pdata[trial.set];
            trial.direction =
                (uint32_t)direction_nearest(set->directions, set->direction_count, targets[part]);
            trial.target = lateral_polar_of(set->directions[trial.direction]);
            g_array_append_val(plan, trial);
        }
    }
    return plan;
}

Listening *listening_new(void)
{
    Listening *listening = g_new(Listening, 1);
    *listening = (Listening){.listeners = g_ptr_array_new_with_free_func(g_free),
                             .sets = g_ptr_array_new_with_free_func(g_free),
                             .trials = g_array_new(false, false, sizeof(ListeningTrial))};
    return listening;
}

Listening *listening_begin(const char *listener)
{
    Listening *listening = listening_new();
    /* The letter keeps a spreadsheet from taking it for a number. */
    listening->session = g_strdup_printf("s%08x", g_random_int());
    g_ptr_array_add(listening->listeners, g_strdup(listener ? listener : listening->session));
    return listening;
}

void listening_free(Listening *listening)
{
    g_ptr_array_unref(listening->listeners);
    g_ptr_array_unref(listening->sets);
    g_array_unref(listening->trials);
    g_free(listening->session);
    g_free(listening);
}
