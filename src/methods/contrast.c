/* Variance matching: each coefficient of the cosine transform over frequency is scaled until it
 * varies over the directions as much as it does in the training ears. */
#include "methods/contrast.h"

#include <math.h>

enum { RIPPLES = 64 };
static const double MOST_GAIN = 2.5;

struct Contrast {
    Matrix cosines; /* [ripple][bin], orthonormal */
    double variances_db2[RIPPLES];
};

static Matrix cosines_over(size_t bins)
{
    const Matrix cosines = matrix_new(RIPPLES, bins);
    for (size_t ripple = 0; ripple < RIPPLES; ripple++) {
        const double scale = sqrt((ripple ? 2 : 1) / (double)bins);
        for (size_t bin = 0; bin < bins; bin++)
            matrix_row(cosines, ripple)[bin] =
                (float)(scale * cos(G_PI * (double)ripple * ((double)bin + 0.5) / (double)bins));
    }
    return cosines;
}

/* [direction][ripple], less the mean over the directions. Adds a share of their variances. */
static Matrix ripples_of(Matrix cosines, Matrix spectra_db, double share, double *variances_db2)
{
    const Matrix ripples = matrix_new(spectra_db.rows, RIPPLES);
    float mean[RIPPLES] = {0};
    matrix_multiply(PRODUCT_A_BT, 1, spectra_db, cosines, 0, ripples);
    for (size_t row = 0; row < ripples.rows; row++)
        row_add(mean, 1 / (float)ripples.rows, matrix_row(ripples, row), RIPPLES);
    for (size_t row = 0; row < ripples.rows; row++) {
        float *values = matrix_row(ripples, row);
        row_add(values, -1, mean, RIPPLES);
        for (size_t i = 0; i < RIPPLES; i++)
            variances_db2[i] += share / (double)ripples.rows * values[i] * values[i];
    }
    return ripples;
}

Contrast *contrast_of(const Head *training, size_t count)
{
    Contrast *contrast = g_new0(Contrast, 1);
    contrast->cosines = cosines_over(training->spectra_db.cols);
    for (size_t i = 0; i < count * EAR_COUNT; i++) {
        Matrix ripples =
            ripples_of(contrast->cosines, head_ear(&training[i / EAR_COUNT], i % EAR_COUNT),
                       1 / (double)(count * EAR_COUNT), contrast->variances_db2);
        matrix_clear(&ripples);
    }
    return contrast;
}

void contrast_free(Contrast *contrast)
{
    matrix_clear(&contrast->cosines);
    g_free(contrast);
}

void contrast_restore(const Contrast *contrast, const Head *guess)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double variances_db2[RIPPLES] = {0};
        g_auto(Matrix) ripples =
            ripples_of(contrast->cosines, head_ear(guess, ear), 1, variances_db2);
        for (size_t i = 0; i < RIPPLES; i++) {
            const double gain = sqrt(contrast->variances_db2[i] / (variances_db2[i] + 1e-12));
            for (size_t row = 0; row < ripples.rows; row++)
                matrix_row(ripples, row)[i] *= (float)(CLAMP(gain, 1, MOST_GAIN) - 1);
        }
        matrix_multiply(PRODUCT_AB, 1, ripples, contrast->cosines, 1, head_ear(guess, ear));
    }
}
