/* The methods that use the listener's measurements alone. */
#include "complete/completion.h"
#include "hrtf/interpolation.h"

#include <gsl/gsl_sf_legendre.h>
#include <lapacke.h>
#include <math.h>

/* By inverse angle. Romigh's equation 2 weights by the angle itself, which is a slip. */
bool complete_by_interpolation(const Completion *problem, Matrix out, GError **error)
{
    for (size_t i = 0; i < problem->counts.length; i++) {
        g_autoptr(Interpolation) nearest = interpolation_new(
            problem->directions, problem->counts.values[i], problem->directions,
            problem->direction_count, (size_t)problem->settings->naive_neighbours);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            interpolation_apply(nearest, interleaved_ear(problem->known, ear),
                                interleaved_ear(completion_head(problem, out, i), ear));
    }
    return work_continues(problem->work, error);
}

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
 * of least norm where that is not unique. Equation 3 holds only on a quadrature grid. */
static Matrix fitting_weights(Matrix measured, double penalty)
{
    const size_t count = measured.rows, terms = measured.cols, rows = count + terms;
    g_autofree double *system = g_new0(double, rows *terms),
                      *solutions = g_new0(double, rows *count);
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
    LAPACKE_dgelsy(LAPACK_COL_MAJOR, (int)rows, (int)terms, (int)count, system, (int)rows,
                   solutions, (int)rows, pivots, 1e-6, &rank);
    const Matrix weights = matrix_new(terms, count);
    for (size_t term = 0; term < terms; term++) {
        for (size_t i = 0; i < count; i++)
            matrix_row(weights, term)[i] = (float)solutions[i * rows + term];
    }
    return weights;
}

bool complete_by_harmonics(const Completion *problem, Matrix out, GError **error)
{
    g_auto(Matrix) harmonics =
        harmonics_at(problem->directions, problem->direction_count, problem->settings->sh_order);
    g_auto(Matrix) coefficients = matrix_new(harmonics.cols, PAPER_BINS);
    for (size_t i = 0; i < problem->counts.length && !work_is_cancelled(problem->work); i++) {
        const size_t count = problem->counts.values[i];
        g_auto(Matrix) weights =
            fitting_weights(matrix_rows(harmonics, 0, count), problem->settings->sh_penalty);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            matrix_multiply(PRODUCT_AB, 1, weights,
                            matrix_rows(interleaved_ear(problem->known, ear), 0, count), 0,
                            coefficients);
            matrix_multiply(PRODUCT_AB, 1, harmonics, coefficients, 0,
                            interleaved_ear(completion_head(problem, out, i), ear));
        }
    }
    return work_continues(problem->work, error);
}
