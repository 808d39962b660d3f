#include "hrtf/norms.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

MeasureNorms norms_of(const Anthropometry *listeners, size_t listener_count)
{
    MeasureNorms norms;
    g_autofree double *values = g_new(double, (EAR_COUNT * listener_count));
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        size_t count = 0;
        for (size_t ear = 0; ear < EAR_COUNT * listener_count; ear++) {
            values[count] = anthropometry_at(&listeners[ear / EAR_COUNT], measure, ear % EAR_COUNT);
            count += isfinite(values[count]) != 0;
        }
        const double mean = norms.means[measure] = count ? gsl_stats_mean(values, 1, count) : 0;
        const double deviation = count ? gsl_stats_sd_with_fixed_mean(values, 1, count, mean) : 0;
        norms.deviations[measure] = deviation > 1e-6 * fabs(mean) ? deviation : NAN;
    }
    return norms;
}

static double standard_score(const MeasureNorms *norms, const Anthropometry *listener,
                             size_t measure, Ear ear)
{
    return (anthropometry_at(listener, measure, ear) - norms->means[measure]) /
           norms->deviations[measure];
}

Matrix standard_scores(const MeasureNorms *norms, const Anthropometry *listeners, size_t count)
{
    const Matrix scores = matrix_new(EAR_COUNT * count, EAR_MEASURES);
    for (size_t row = 0; row < scores.rows; row++) {
        for (size_t measure = 0; measure < EAR_MEASURES; measure++)
            matrix_row(scores, row)[measure] =
                (float)standard_score(norms, &listeners[row / EAR_COUNT], measure, row % EAR_COUNT);
    }
    return scores;
}
