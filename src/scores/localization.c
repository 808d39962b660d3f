/* Quadrant and polar errors (Middlebrooks 1999) as the model of cues.c expects them, averaged over
 * three planes. Exaggerated spectra fool the model, so contrast and colouration are always reported
 * with them. */
#include "scores/localization.h"

#include "hrtf/auditory.h"
#include "scores/colouration.h"
#include "scores/cues.h"
#include "scores/score.h"

#include <math.h>
#include <string.h>

enum { QUADRANT, POLAR, CONTRAST, COLOURATION, QUANTITY_COUNT };

static const Quantity QUANTITIES[QUANTITY_COUNT + 1] = {
    [QUADRANT] = {.key = "quadrant_percent",
                  .title = "Quadrant errors, by a model",
                  .heading = "Quadrant",
                  .unit = "%",
                  .decimals = 1,
                  .is_error = true},
    [POLAR] = {.key = "polar_deg",
               .title = "Polar error, by a model",
               .heading = "Polar",
               .unit = "degrees",
               .decimals = 1,
               .is_error = true},
    [CONTRAST] = {.key = "contrast",
                  .title = "Spectral contrast against own ears",
                  .heading = "Contrast",
                  .unit = "",
                  .decimals = 2},
    [COLOURATION] = {.key = "colouration_db",
                     .title = "Colouration of sound from ahead",
                     .heading = "Colour",
                     .unit = "dB",
                     .decimals = 1},
};

static const double QUADRANT_DEG = 90;

/* Below this the listener's spectra do not vary, and a ratio would be one of rounding errors. */
static const double LEAST_SPREAD_DB2 = 1e-8;

/* What depends on the directions alone. The matrices are [target][answer]. */
typedef struct HearingModel {
    Matrix filters;
    size_t plane_count;
    SagittalPlane *planes[MOST_PLANES];
    Matrix is_local[MOST_PLANES];          /* one where the answer is no quadrant error */
    Matrix local_misses_deg2[MOST_PLANES]; /* the squared error there */
} HearingModel;

typedef struct HeadCues {
    Cues planes[MOST_PLANES];
    double colouration_db;
} HeadCues;

static void find_misses(HearingModel *model, size_t index)
{
    const SagittalPlane *plane = model->planes[index];
    model->is_local[index] = matrix_new(plane->count, POLAR_ANSWERS);
    model->local_misses_deg2[index] = matrix_new(plane->count, POLAR_ANSWERS);
    for (size_t target = 0; target < plane->count; target++) {
        for (size_t answer = 0; answer < POLAR_ANSWERS; answer++) {
            const double gap_deg = fabs(plane->polars_deg[target] - polar_answer_deg(answer));
            const double miss_deg = MIN(gap_deg, 360 - gap_deg);
            if (miss_deg >= QUADRANT_DEG)
                continue;
            matrix_row(model->is_local[index], target)[answer] = 1;
            matrix_row(model->local_misses_deg2[index], target)[answer] =
                (float)(miss_deg * miss_deg);
        }
    }
}

static HearingModel model_for(const Head *head)
{
    HearingModel model = {.filters = auditory_filters(FULL_BINS)};
    model.plane_count = sagittal_planes_among(head->directions, head->count, model.planes);
    for (size_t i = 0; i < model.plane_count; i++)
        find_misses(&model, i);
    return model;
}

static void model_clear(HearingModel *model)
{
    matrix_clear(&model->filters);
    for (size_t i = 0; i < model->plane_count; i++) {
        sagittal_plane_free(model->planes[i]);
        matrix_clear(&model->is_local[i]);
        matrix_clear(&model->local_misses_deg2[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HearingModel, model_clear)

static HeadCues head_cues_of(const HearingModel *model, const Head *head)
{
    HeadCues cues = {.colouration_db = NAN};
    cues_of(head, model->filters, model->planes, model->plane_count, cues.planes);
    return cues;
}

static void head_cues_clear(HeadCues *cues)
{
    for (size_t i = 0; i < MOST_PLANES; i++)
        cues_clear(&cues->planes[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeadCues, head_cues_clear)

KERNEL static float expected_value(Matrix values, Matrix chances, size_t target)
{
    Vec sum = {0};
    for (size_t i = 0; i < chances.stride; i += VEC_LANES)
        sum += vec_load(matrix_row(values, target) + i) * vec_load(matrix_row(chances, target) + i);
    return vec_sum(sum);
}

/* Adds a share of each quantity to `totals`. */
static void add_hearing(const HearingModel *model, const HeadCues *known, const HeadCues *heard,
                        double share, double *totals)
{
    double known_db2 = 0, heard_db2 = 0;
    for (size_t i = 0; i < model->plane_count; i++) {
        g_auto(Matrix) chances =
            cues_answers(model->planes[i], &known->planes[i], &heard->planes[i]);
        const double weight = share / (double)(model->plane_count * chances.rows);
        for (size_t target = 0; target < chances.rows; target++) {
            const double local = expected_value(model->is_local[i], chances, target);
            const double squares_deg2 =
                expected_value(model->local_misses_deg2[i], chances, target);
            totals[QUADRANT] += weight * 100 * MAX(1 - local, 0);
            totals[POLAR] += weight * sqrt(squares_deg2 / local);
        }
        known_db2 += known->planes[i].spread_db2;
        heard_db2 += heard->planes[i].spread_db2;
    }
    totals[COLOURATION] += share * heard->colouration_db;
    totals[CONTRAST] += known_db2 > LEAST_SPREAD_DB2 ? share * sqrt(heard_db2 / known_db2) : NAN;
}

static void measure_strangers(const Head *listeners, size_t count, const Head *strangers,
                              size_t stranger_count, GArray *const *readings)
{
    if (count == 0 || stranger_count == 0)
        return;
    g_auto(HearingModel) model = model_for(listeners);
    if (model.plane_count == 0)
        return;
    g_autofree HeadCues *heard = g_new(HeadCues, stranger_count);
    for (size_t i = 0; i < stranger_count; i++) {
        heard[i] = head_cues_of(&model, &strangers[i]);
        heard[i].colouration_db = colouration_ahead_db(&strangers[i], model.filters);
    }
    for (size_t listener = 0; listener < count; listener++) {
        g_auto(HeadCues) known = head_cues_of(&model, &listeners[listener]);
        double totals[QUANTITY_COUNT] = {0};
        for (size_t i = 0; i < stranger_count; i++)
            add_hearing(&model, &known, &heard[i], 1 / (double)stranger_count, totals);
        for (size_t i = 0; i < QUANTITY_COUNT; i++)
            if (isfinite(totals[i]))
                readings_add(readings[listener], QUANTITIES[i].key, "", totals[i]);
    }
    for (size_t i = 0; i < stranger_count; i++)
        head_cues_clear(&heard[i]);
}

static void measure(const Scoring *scoring, GArray *readings)
{
    measure_strangers(scoring->truth, 1, scoring->guess, 1, &readings);
}

const Score SCORE_LOCALIZATION = {
    .choice = {"localization", "Localization",
               "Where a model of the listener would hear each sound: front or back, up or down"},
    .quantities = QUANTITIES,
    .needs_whole_set = true,
    .measure = measure,
    .measure_strangers = measure_strangers,
};

PolarAnswers *polar_answers_of(const Head *listener, const Head *heard_through, double lateral_deg)
{
    g_autoptr(SagittalPlane) plane =
        sagittal_plane_new(listener->directions, listener->count, lateral_deg);
    if (!plane)
        return NULL;
    g_auto(Matrix) filters = auditory_filters(FULL_BINS);
    g_auto(Cues) known = {0}, heard = {0};
    cues_of(listener, filters, &plane, 1, &known);
    cues_of(heard_through, filters, &plane, 1, &heard);
    PolarAnswers *answers = g_new(PolarAnswers, 1);
    memcpy(answers->targets_deg, plane->polars_deg, sizeof answers->targets_deg);
    memcpy(answers->directions, plane->members, sizeof answers->directions);
    answers->chances = cues_answers(plane, &known, &heard);
    return answers;
}

void polar_answers_free(PolarAnswers *answers)
{
    matrix_clear(&answers->chances);
    g_free(answers);
}
