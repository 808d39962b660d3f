#include "hrtf/norms.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

FeatureNorms norms_of(const Anthropometry *listeners, size_t listener_count)
{
    FeatureNorms norms;
    g_autofree double *values = g_new(double, (EAR_COUNT * listener_count));
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        size_t count = 0;
        for (size_t ear = 0; ear < EAR_COUNT * listener_count; ear++) {
            values[count] = anthropometry_at(&listeners[ear / EAR_COUNT], feature, ear % EAR_COUNT);
            count += isfinite(values[count]) != 0;
        }
        const double mean = norms.means[feature] = count ? gsl_stats_mean(values, 1, count) : 0;
        const double deviation = count ? gsl_stats_sd_with_fixed_mean(values, 1, count, mean) : 0;
        norms.deviations[feature] = deviation > 1e-6 * fabs(mean) ? deviation : NAN;
    }
    return norms;
}

static double standard_score(const FeatureNorms *norms, const Anthropometry *listener,
                             size_t feature, Ear ear)
{
    return (anthropometry_at(listener, feature, ear) - norms->means[feature]) /
           norms->deviations[feature];
}

Matrix standard_scores(const FeatureNorms *norms, const Anthropometry *listeners, size_t count)
{
    const Matrix scores = matrix_new(EAR_COUNT * count, EAR_FEATURES);
    for (size_t row = 0; row < scores.rows; row++) {
        for (size_t feature = 0; feature < EAR_FEATURES; feature++)
            matrix_row(scores, row)[feature] =
                (float)standard_score(norms, &listeners[row / EAR_COUNT], feature, row % EAR_COUNT);
    }
    return scores;
}
