#include "hrtf/standard.h"

#include "hrtf/dataset.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

Standard standard_of(const GPtrArray *subjects)
{
    Standard standard;
    g_autofree double *values = g_new(double, (size_t)EAR_COUNT * subjects->len);
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        size_t count = 0;
        for (size_t ear = 0; ear < (size_t)EAR_COUNT * subjects->len; ear++) {
            values[count] =
                anthropometry_at(&((const Subject *)subjects->pdata[ear / EAR_COUNT])->measures,
                                 measure, ear % EAR_COUNT);
            count += isfinite(values[count]) != 0;
        }
        const double mean = standard.means[measure] = count ? gsl_stats_mean(values, 1, count) : 0;
        const double deviation = count ? gsl_stats_sd_with_fixed_mean(values, 1, count, mean) : 0;
        standard.deviations[measure] = deviation > 1e-6 * fabs(mean) ? deviation : NAN;
    }
    return standard;
}

double standard_score(const Standard *standard, const Anthropometry *listener, size_t measure,
                      Ear ear)
{
    return (anthropometry_at(listener, measure, ear) - standard->means[measure]) /
           standard->deviations[measure];
}

double standard_score_limited(const Standard *standard, const Anthropometry *listener,
                              size_t measure, Ear ear)
{
    const double score = standard_score(standard, listener, measure, ear);
    return CLAMP(score, -3, 3);
}
