/* Middlebrooks' errors (J. Acoust. Soc. Am. 106, 1999). One listener's shares have Wilson's
 * interval, and are compared by McNemar's mid-p test (Fagerland, Lydersen and Laake, BMC Med. Res.
 * Methodol. 13, 2013). Several listeners' figures have Student's interval and paired test. */
#include "experiment/listening_errors.h"

#include "regression/statistics.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

static const double QUADRANT_DEG = 90, OVERHEAD_DEG = 15, Z_95 = 1.959964, POWER = 0.8;
static const double LEAST_SOUGHT_PERCENT = 5;

/* A few trials can agree by chance. Between sets, one target's answers differ at least this often,
 * and listeners' differences vary by at least this many points. */
static const double LEAST_DISCORDANT = 0.15, LEAST_SPREAD_PERCENT = 5;

static bool is_share(MissKind kind)
{
    return kind == MISS_QUADRANT || kind == MISS_FRONT_BACK;
}

/* 0 or 1 for a share, or a squared error; NAN if the trial does not count. */
static double miss_of(const ListeningTrial *trial, MissKind kind)
{
    const double polar_deg =
        fabs(remainder(trial->answer.polar_deg - trial->target.polar_deg, 360));
    const double ahead = cos(trial->target.polar_deg * G_PI / 180);
    if (kind == MISS_QUADRANT)
        return polar_deg >= QUADRANT_DEG;
    if (kind == MISS_POLAR)
        return polar_deg < QUADRANT_DEG ? polar_deg * polar_deg : NAN;
    if (kind == MISS_LATERAL)
        return pow(trial->answer.lateral_deg - trial->target.lateral_deg, 2);
    if (fabs(ahead) < sin(OVERHEAD_DEG * G_PI / 180))
        return NAN;
    return ahead * cos(trial->answer.polar_deg * G_PI / 180) < -1e-9;
}

static double in_unit(double mean, MissKind kind)
{
    return is_share(kind) ? 100 * mean : sqrt(mean);
}

static bool has_one_listener(const Listening *listening)
{
    return listening->listeners->len == 1;
}

static size_t unit_count(const Listening *listening)
{
    if (!has_one_listener(listening))
        return listening->listeners->len;
    size_t count = 1;
    for (size_t i = 0; i < listening->trials->len; i++)
        count = MAX(count, g_array_index(listening->trials, ListeningTrial, i).pair + (size_t)1);
    return count;
}

/* For each target, its miss; or for each listener, their figure. NAN where there is none. */
static double *unit_values(const Listening *listening, uint32_t set, MissKind kind, size_t units)
{
    double *values = g_new0(double, units);
    g_autofree size_t *counts = g_new0(size_t, units);
    for (size_t i = 0; i < listening->trials->len; i++) {
        const ListeningTrial *trial = &g_array_index(listening->trials, ListeningTrial, i);
        const size_t unit = has_one_listener(listening) ? trial->pair : trial->listener;
        if (trial->set != set || isnan(miss_of(trial, kind)))
            continue;
        values[unit] += miss_of(trial, kind);
        counts[unit]++;
    }
    for (size_t unit = 0; unit < units; unit++) {
        values[unit] = counts[unit] > 0 ? values[unit] / (double)counts[unit] : NAN;
        if (!has_one_listener(listening))
            values[unit] = in_unit(values[unit], kind);
    }
    return values;
}

static Bounded bounded(Estimate estimate, double least, double most)
{
    const double low = estimate.mean - estimate.margin, high = estimate.mean + estimate.margin;
    return (Bounded){estimate.mean, MAX(least, low), MIN(most, high)};
}

static Bounded wilson(Estimate share)
{
    const double n = (double)share.count, z2 = Z_95 * Z_95, p = share.mean;
    const double centre = (n * p + z2 / 2) / (n + z2),
                 half = Z_95 * sqrt(n * p * (1 - p) + z2 / 4) / (n + z2);
    return (Bounded){p, MAX(0, centre - half), MIN(1, centre + half)};
}

SetErrors listening_errors(const Listening *listening, uint32_t set)
{
    SetErrors found = {0};
    for (size_t i = 0; i < listening->trials->len; i++)
        found.trials += g_array_index(listening->trials, ListeningTrial, i).set == set;
    const size_t units = unit_count(listening);
    for (MissKind kind = 0; kind < MISS_KINDS; kind++) {
        g_autofree double *values = unit_values(listening, set, kind, units);
        const Estimate estimate = estimate_mean(values, units);
        if (!has_one_listener(listening)) {
            found.listeners = MAX(found.listeners, estimate.count);
            found.errors[kind] = bounded(estimate, 0, is_share(kind) ? 100 : INFINITY);
            continue;
        }
        const Bounded mean = is_share(kind) ? wilson(estimate) : bounded(estimate, 0, INFINITY);
        found.listeners = found.trials > 0;
        found.errors[kind] =
            (Bounded){in_unit(mean.value, kind), in_unit(mean.low, kind), in_unit(mean.high, kind)};
    }
    return found;
}

/* Sets the test from pairs of 0 or 1, and returns the variance of their difference in points. The
 * interval is Agresti and Min's (Stat. Med. 24, 2005), which adds half a count to each cell. */
static double test_targets(const double *first, const double *second, size_t units, SetTest *test)
{
    unsigned worse = 0, better = 0;
    for (size_t i = 0; i < units; i++) {
        worse += first[i] > second[i];
        better += first[i] < second[i];
    }
    const unsigned fewer = MIN(worse, better), discordant = worse + better;
    test->p = discordant == 0
                  ? 1
                  : fmin(gsl_cdf_binomial_P(fewer, 0.5, discordant) +
                             (fewer > 0 ? gsl_cdf_binomial_P(fewer - 1, 0.5, discordant) : 0),
                         1);
    const double n = (double)test->units + 2, gap = (double)worse - better;
    const double half = Z_95 * sqrt(discordant + 1 - gap * gap / n) / n;
    test->difference = (Bounded){100 * gap / (double)test->units, 100 * fmax(gap / n - half, -1),
                                 100 * fmin(gap / n + half, 1)};
    return 1e4 * fmax(discordant / (double)test->units, LEAST_DISCORDANT);
}

static double test_listeners(Estimate difference, SetTest *test)
{
    const double n = (double)difference.count;
    test->difference = bounded(difference, -100, 100);
    if (difference.margin > 1e-9) {
        test->p = difference.p;
        return pow(fmax(difference.margin / gsl_cdf_tdist_Pinv(0.975, n - 1) * sqrt(n),
                        LEAST_SPREAD_PERCENT),
                   2);
    }
    /* Listeners who agree exactly leave Student's test no spread, so their signs are tested. */
    test->p = fabs(difference.mean) > 1e-9 ? pow(2, 1 - n) : 1;
    test->difference.low = test->difference.high = NAN;
    return pow(2 * LEAST_SPREAD_PERCENT, 2);
}

static SetTest test_pair(const Listening *listening, uint32_t first, uint32_t second)
{
    const size_t units = unit_count(listening), sets = listening->sets->len;
    g_autofree double *ones = unit_values(listening, first, MISS_QUADRANT, units),
                      *others = unit_values(listening, second, MISS_QUADRANT, units);
    const Estimate difference = estimate_difference(ones, others, units);
    SetTest test = {.first = first, .second = second, .units = difference.count};
    if (test.units == 0)
        return test;
    const double variance = has_one_listener(listening) ? test_targets(ones, others, units, &test)
                                                        : test_listeners(difference, &test);
    const double level = 0.05 / (double)(sets * (sets - 1));
    const double z = gsl_cdf_ugaussian_Qinv(level) + gsl_cdf_ugaussian_Pinv(POWER);
    test.sought = fmax(round(fabs(test.difference.value)), LEAST_SOUGHT_PERCENT);
    test.needed =
        fmax(ceil(z * z * variance / (test.sought * test.sought)) + 2, (double)test.units + 1);
    return test;
}

GArray *listening_tests(const Listening *listening)
{
    GArray *tests = g_array_new(false, false, sizeof(SetTest));
    g_autoptr(GArray) adjusted = g_array_new(false, false, sizeof(double));
    for (uint32_t first = 0; first < listening->sets->len; first++) {
        for (uint32_t second = first + 1; second < listening->sets->len; second++) {
            const SetTest test = test_pair(listening, first, second);
            if (test.units == 0)
                continue;
            g_array_append_val(tests, test);
            g_array_append_val(adjusted, test.p);
        }
    }
    if (tests->len > 0)
        holm_adjust((void *)adjusted->data, tests->len, tests->len);
    for (size_t i = 0; i < tests->len; i++)
        g_array_index(tests, SetTest, i).holm_p = g_array_index(adjusted, double, i);
    return tests;
}
