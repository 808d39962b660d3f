/* The polar angle is drawn from the chances of the localization score's model (scores/cues.c), at
 * its direction nearest to the target. The lateral angle follows the time difference. */
#include "experiment/model_listener.h"

#include "audio/sphere.h"
#include "hrtf/auditory.h"
#include "scores/cues.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static const double LATERAL_SCATTER_DEG = 8;

/* A head with a smaller slope of time difference has none to go by. */
static const double LEAST_SLOPE_US = 200;

typedef struct Heard {
    Matrix chances[MOST_PLANES];
    float *itds_us;
} Heard;

struct ModelListener {
    Head *own;
    SagittalPlane *planes[MOST_PLANES];
    size_t plane_count, set_count;
    Heard *sets;
};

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
    g_autoptr(ModelListener) model = g_new0(ModelListener, 1);
    model->own = head_of(own, FULL_BINS);
    model->plane_count =
        sagittal_planes_among(own->directions, own->direction_count, model->planes);
    if (model->plane_count == 0)
        return fail_null(error, ERROR_DATA,
                         "%s has too few directions near the median plane for the model of hearing",
                         source);
    g_auto(Matrix) filters = auditory_filters(FULL_BINS);
    Cues known[MOST_PLANES], heard[MOST_PLANES];
    cues_of(model->own, filters, model->planes, model->plane_count, known);
    model->set_count = sets->len;
    model->sets = g_new0(Heard, sets->len);
    for (size_t set = 0; set < sets->len; set++) {
        g_autoptr(Head) head = head_like(sets->pdata[set], model->own);
        cues_of(head, filters, model->planes, model->plane_count, heard);
        for (size_t i = 0; i < model->plane_count; i++) {
            model->sets[set].chances[i] = cues_answers(model->planes[i], &known[i], &heard[i]);
            cues_clear(&heard[i]);
        }
        model->sets[set].itds_us = g_steal_pointer(&head->itds_us);
    }
    for (size_t i = 0; i < model->plane_count; i++)
        cues_clear(&known[i]);
    return g_steal_pointer(&model);
}

void model_listener_free(ModelListener *model)
{
    for (size_t i = 0; i < model->plane_count; i++) {
        sagittal_plane_free(model->planes[i]);
        for (size_t set = 0; set < model->set_count; set++)
            matrix_clear(&model->sets[set].chances[i]);
    }
    for (size_t set = 0; set < model->set_count; set++)
        g_free(model->sets[set].itds_us);
    g_free(model->sets);
    head_free(model->own);
    g_free(model);
}

static double draw_polar_deg(const ModelListener *model, const Heard *heard, Direction target,
                             gsl_rng *random)
{
    const float *chances = NULL;
    double nearest = -INFINITY;
    for (size_t i = 0; i < model->plane_count; i++) {
        for (size_t member = 0; member < model->planes[i]->count; member++) {
            const double cosine =
                direction_cosine(target, model->own->directions[model->planes[i]->members[member]]);
            if (cosine > nearest) {
                nearest = cosine;
                chances = matrix_row(heard->chances[i], member);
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
    const Heard *heard = &model->sets[trial->set];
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
