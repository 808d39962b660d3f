/* Real spherical harmonics fitted to the measurements (Romigh, section 2), by least squares with a
 * penalty, since equation 3 holds only on a quadrature grid. */
#include "methods/method.h"

#include <gsl/gsl_sf_legendre.h>
#include <lapacke.h>
#include <math.h>

static const Setting SETTING_ORDER = {.name = "sh-order",
                                      .kind = &KIND_NUMBER,
                                      .initial = "7",
                                      .label = "sh order",
                                      .help = "The highest order of the spherical harmonics",
                                      .max = 15};
static const Setting SETTING_PENALTY = {.name = "sh-penalty",
                                        .kind = &KIND_REAL,
                                        .initial = "0.01",
                                        .label = "sh penalty",
                                        .help = "The penalty on a harmonic field's gradient",
                                        .max = 1000};

/* [direction][harmonic]: the real spherical harmonics, degree by degree. */
static Matrix harmonics_at(const Direction *directions, size_t count, int order)
{
    const Matrix harmonics = matrix_new(count, (size_t)(order + 1) * (size_t)(order + 1));
    for (size_t i = 0; i < count; i++) {
        const double around = atan2(directions[i].y, directions[i].x);
        float *next = matrix_row(harmonics, i);
        for (int degree = 0; degree <= order; degree++) {
            for (int m = 0; m <= degree; m++) {
                const double legendre =
                    gsl_sf_legendre_sphPlm(degree, m, CLAMP(directions[i].z, -1, 1)) *
                    (m ? G_SQRT2 : 1);
                *next++ = (float)(legendre * cos(m * around));
                if (m > 0)
                    *next++ = (float)(legendre * sin(m * around));
            }
        }
    }
    return harmonics;
}

/* [harmonic][measurement]: the least-squares fit with a penalty on the field's gradient, or the one
 * of least norm where that is not unique. Empty if LAPACK fails. */
static Matrix fitting_weights(Matrix measured, double penalty)
{
    const size_t count = measured.rows, terms = measured.cols, rows = count + terms;
    g_autofree double *system = g_new0(double, (rows * terms)),
                      *solutions = g_new0(double, (rows * count));
    g_autofree int *pivots = g_new0(int, terms);
    for (size_t term = 0; term < terms; term++) {
        const double degree = floor(sqrt((double)term));
        for (size_t i = 0; i < count; i++)
            system[term * rows + i] = matrix_row(measured, i)[term];
        system[term * rows + count + term] = sqrt(penalty * degree * (degree + 1));
    }
    for (size_t i = 0; i < count; i++)
        solutions[i * rows + i] = 1;
    int rank = 0;
    if (LAPACKE_dgelsy(LAPACK_COL_MAJOR, (int)rows, (int)terms, (int)count, system, (int)rows,
                       solutions, (int)rows, pivots, 1e-6, &rank) != 0)
        return (Matrix){0};
    const Matrix weights = matrix_new(terms, count);
    for (size_t term = 0; term < terms; term++) {
        for (size_t i = 0; i < count; i++)
            matrix_row(weights, term)[i] = (float)solutions[i * rows + term];
    }
    return weights;
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const Call *call = problem->call;
    const int order = settings_number(call->settings, &SETTING_ORDER);
    g_auto(Matrix) harmonics = harmonics_at(out->directions, out->at->count, order);
    g_auto(Matrix) measured =
        harmonics_at(problem->known->directions, problem->known->count, order);
    g_auto(Matrix) coefficients = matrix_new(harmonics.cols, PAPER_BINS);
    for (size_t i = 0; i < out->count && !work_is_cancelled(&call->work); i++) {
        const size_t count = problem->counts.values[i];
        g_auto(Matrix) weights = fitting_weights(matrix_rows(measured, 0, count),
                                                 settings_real(call->settings, &SETTING_PENALTY));
        if (!weights.data)
            return fail(error, ERROR_NUMERIC,
                        "spherical harmonics cannot be fitted to these %zu directions", count);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            matrix_multiply(PRODUCT_AB, 1, weights,
                            matrix_rows(head_ear(problem->known, ear), 0, count), 0, coefficients);
            matrix_multiply(PRODUCT_AB, 1, harmonics, coefficients, 0, head_ear(&out->at[i], ear));
        }
    }
    return work_continues(&call->work, error);
}

/* The harmonics at every direction, and the least-squares system with its solutions. */
static Footprint footprint(Settings settings, const Workload *workload)
{
    const size_t degrees = settings_count(settings, &SETTING_ORDER) + 1, terms = degrees * degrees;
    const size_t side = workload->most_measurements + terms;
    return (Footprint){.each_fold = workload->direction_count * terms * sizeof(float) +
                                    side * side * sizeof(double)};
}

const Method METHOD_SH = {
    .choice = {"sh", "sh", "Fits spherical harmonics to the measured directions"},
    .uses = USES_MEASURED_DIRECTIONS,
    .settings = SETTING_LIST(&SETTING_ORDER, &SETTING_PENALTY),
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
