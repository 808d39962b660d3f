/* The polar angle is drawn from the chances of the localization score's model (scores/cues.c), at
 * its direction nearest to the target. The lateral angle follows the time difference. */
#include "experiment/model_listener.h"

#include "audio/sphere.h"
#include "scores/localization.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static const double LATERAL_SCATTER_DEG = 8;

/* A head with a smaller slope of time difference has none to go by. */
static const double LEAST_SLOPE_US = 200;

/* What it hears through one set. */
typedef struct Heard {
    GPtrArray *planes; /* of PolarAnswers */
    float *itds_us;
} Heard;

struct ModelListener {
    Head *own;
    GArray *sets; /* of Heard */
};

static void heard_clear(void *data)
{
    const Heard *heard = data;
    g_ptr_array_unref(heard->planes);
    g_free(heard->itds_us);
}

/* The set at the directions nearest to the model's own. */
static Head *head_like(const Responses *set, const Head *own)
{
    g_autofree uint32_t *nearest = g_new(uint32_t, own->count);
    for (size_t i = 0; i < own->count; i++)
        nearest[i] =
            (uint32_t)direction_nearest(set->directions, set->direction_count, own->directions[i]);
    g_autoptr(Responses) part = responses_select(set, nearest, own->count);
    return head_of(part, FULL_BINS);
}

ModelListener *model_listener_new(const Responses *own, const char *source, const GPtrArray *sets,
                                  GError **error)
{
    g_autoptr(ModelListener) model = g_new(ModelListener, 1);
    model->own = head_of(own, FULL_BINS);
    model->sets = g_array_new(false, false, sizeof(Heard));
    g_array_set_clear_func(model->sets, heard_clear);
    for (size_t set = 0; set < sets->len; set++) {
        g_autoptr(Head) head = head_like(sets->pdata[set], model->own);
        Heard heard = {.planes = g_ptr_array_new_with_free_func((GDestroyNotify)polar_answers_free),
                       .itds_us = g_steal_pointer(&head->itds_us)};
        g_array_append_val(model->sets, heard);
        for (size_t i = 0; i < MOST_PLANES; i++) {
            PolarAnswers *answers = polar_answers_of(model->own, head, PLANE_LATERALS_DEG[i]);
            if (answers)
                g_ptr_array_add(heard.planes, answers);
        }
        if (heard.planes->len == 0)
            return fail_null(
                error, ERROR_DATA,
                "%s has too few directions near the median plane for the model of hearing", source);
    }
    return g_steal_pointer(&model);
}

void model_listener_free(ModelListener *model)
{
    g_array_unref(model->sets);
    head_free(model->own);
    g_free(model);
}

static double draw_polar_deg(const ModelListener *model, const Heard *heard, Direction target,
                             gsl_rng *random)
{
    const float *chances = NULL;
    double nearest = -INFINITY;
    for (size_t i = 0; i < heard->planes->len; i++) {
        const PolarAnswers *plane = heard->planes->pdata[i];
        for (size_t member = 0; member < plane->chances.rows; member++) {
            const double cosine =
                direction_cosine(target, model->own->directions[plane->directions[member]]);
            if (cosine > nearest) {
                nearest = cosine;
                chances = matrix_row(plane->chances, member);
            }
        }
    }
    double left = gsl_rng_uniform(random);
    size_t answer = 0;
    for (; chances && answer + 1 < POLAR_ANSWERS && left >= chances[answer]; answer++)
        left -= chances[answer];
    return polar_answer_deg(answer) + POLAR_STEP_DEG * (gsl_rng_uniform(random) - 0.5);
}

LateralPolar model_listener_answer(const ModelListener *model, const ListeningTrial *trial,
                                   gsl_rng *random)
{
    const Heard *heard = &g_array_index(model->sets, Heard, trial->set);
    const Direction target =
        direction_from_interaural(-trial->target.lateral_deg, trial->target.polar_deg);
    const size_t place = direction_nearest(model->own->directions, model->own->count, target);
    const double slope_us = head_itd_slope_us(model->own);
    double side = target.y;
    if (fabs(slope_us) > LEAST_SLOPE_US)
        side += (heard->itds_us[place] - model->own->itds_us[place]) / slope_us;
    const double lateral_deg =
        asin(CLAMP(side, -1, 1)) * 180 / G_PI + gsl_ran_gaussian(random, LATERAL_SCATTER_DEG);
    return nearest_answer(
        (LateralPolar){lateral_deg, draw_polar_deg(model, heard, target, random)});
}
