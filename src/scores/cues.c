/* Baumgartner, Majdak and Laback (J. Acoust. Soc. Am. 136, 2014, doi:10.1121/1.4887447): a listener
 * compares the rising edges of a spectrum with those learned for each direction, and points where
 * they are most alike. */
#include "scores/cues.h"

#include "hrtf/auditory.h"
#include "hrtf/decibels.h"

#include <math.h>

static const float SELECTIVITY_PER_DB = 6, SENSITIVITY_DB = 0.7F;
static const double BINAURAL_WIDTH_DEG = 13;

static Matrix steps_in_plane(const Head *head, Ear ear, const float *mean_db, Matrix filters,
                             const SagittalPlane *plane)
{
    g_auto(Matrix) directional_db = matrix_new(plane->count, head->spectra_db.cols);
    for (size_t member = 0; member < plane->count; member++) {
        const float *spectrum_db = head_spectrum(head, ear, plane->members[member]);
        for (size_t bin = 0; bin < directional_db.cols; bin++)
            matrix_row(directional_db, member)[bin] = spectrum_db[bin] - mean_db[bin];
    }
    return auditory_steps(filters, directional_db);
}

static void add_ear(Cues *cues, Ear ear, Matrix steps_db)
{
    cues->rises_db[ear] = matrix_new(AUDITORY_STEPS, steps_db.rows);
    for (size_t step = 0; step < AUDITORY_STEPS; step++) {
        double sum_db = 0, squares_db2 = 0;
        for (size_t member = 0; member < steps_db.rows; member++) {
            const float step_db = matrix_row(steps_db, member)[step];
            matrix_row(cues->rises_db[ear], step)[member] = MAX(step_db, 0);
            sum_db += step_db;
            squares_db2 += (double)step_db * step_db;
        }
        const double mean_db = sum_db / (double)steps_db.rows;
        const double variance_db2 = squares_db2 / (double)steps_db.rows - mean_db * mean_db;
        cues->spread_db2 += MAX(variance_db2, 0) / (EAR_COUNT * AUDITORY_STEPS);
    }
}

void cues_of(const Head *head, Matrix filters, SagittalPlane *const *planes, size_t count,
             Cues *cues)
{
    for (size_t i = 0; i < count; i++)
        cues[i] = (Cues){0};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        float mean_db[FULL_BINS];
        head_mean_spectrum(head, ear, mean_db);
        for (size_t i = 0; i < count; i++) {
            g_auto(Matrix) steps_db = steps_in_plane(head, ear, mean_db, filters, planes[i]);
            add_ear(&cues[i], ear, steps_db);
        }
    }
}

void cues_clear(Cues *cues)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        matrix_clear(&cues->rises_db[ear]);
}

/* Adds one ear's share to `similarities`, [target][template]. */
KERNEL static void add_similarities(Matrix known_db, Matrix heard_db, float weight,
                                    Matrix similarities)
{
    for (size_t target = 0; target < similarities.rows; target++) {
        for (size_t first = 0; first < similarities.stride; first += VEC_LANES) {
            Vec sum_db = {0};
            for (size_t step = 0; step < AUDITORY_STEPS; step++) {
                const Vec gap_db = vec_load(matrix_row(known_db, step) + first) -
                                   matrix_row(heard_db, step)[target];
                sum_db += (Vec)((VecMask)gap_db & INT32_MAX);
            }
            const Vec exponent =
                SELECTIVITY_PER_DB * (sum_db * (1.F / AUDITORY_STEPS) - SENSITIVITY_DB);
            float *out = matrix_row(similarities, target) + first;
            vec_store(out,
                      vec_load(out) + weight / (1 + power_of(exponent * (float)(10 / G_LN10))));
        }
    }
}

KERNEL static void clip_at_zero(Matrix values)
{
    for (size_t i = 0; i < values.rows * values.stride; i += VEC_LANES)
        vec_store(values.data + i, vec_max(vec_load(values.data + i), vec_all(0)));
}

KERNEL static void normalize_rows(Matrix values)
{
    for (size_t row = 0; row < values.rows; row++) {
        float *chances = matrix_row(values, row);
        Vec sums = {0};
        for (size_t i = 0; i < values.stride; i += VEC_LANES)
            sums += vec_load(chances + i);
        const float total = vec_sum(sums);
        /* With nothing alike, the listener guesses. */
        for (size_t i = 0; i < values.cols; i++)
            chances[i] = total > 0 ? chances[i] / total : 1 / (float)values.cols;
    }
}

Matrix cues_answers(const SagittalPlane *plane, const Cues *known, const Cues *heard)
{
    const float left_weight = (float)(1 / (1 + exp(-plane->lateral_deg / BINAURAL_WIDTH_DEG)));
    const float weights[EAR_COUNT] = {left_weight, 1 - left_weight};
    g_auto(Matrix) similarities = matrix_new(plane->count, plane->count);
    g_auto(Matrix) meant = matrix_new(plane->count, POLAR_ANSWERS);
    const Matrix chances = matrix_new(plane->count, POLAR_ANSWERS);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        add_similarities(known->rises_db[ear], heard->rises_db[ear], weights[ear], similarities);
    matrix_multiply(PRODUCT_AB, 1, similarities, plane->spline, 0, meant);
    clip_at_zero(meant);
    matrix_multiply(PRODUCT_AB, 1, meant, plane->blur, 0, chances);
    normalize_rows(chances);
    return chances;
}
