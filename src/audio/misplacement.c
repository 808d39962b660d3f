/* A leave-one-out test. A measurement is misplaced if the others make a distant direction much
 * likelier than any near its own, and the more surely the worse it fits its own. */
#include "audio/misplacement.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* With more, one bad take hardly moves what the others share. */
enum { MOST_ONE_BY_ONE = 32 };

/* Chosen on sound sets of seven from HUTUBS and SONICOM, against the ears of three laboratories. */
static const double SUSPICION_BAR = 2;

/* Real ears often sound a little higher or lower than the mean, but not further to one side. */
static bool is_near(Direction stated, Direction other)
{
    return direction_cosine(stated, other) > 0.88 && fabs(stated.y - other.y) < 0.22;
}

/* A sound take never fits far round at its own height, so less evidence of that will do.
 * Laboratories differ most far from ear level, so there it takes more. */
static double handicap(Direction stated, Direction other)
{
    const bool is_turned = direction_cosine(stated, other) < 0.3 && fabs(stated.z - other.z) < 0.15;
    if (fabs(stated.z) > 0.53)
        return 1.35;
    return is_turned ? 0.62 : 1;
}

/* Sets the take's gap at its own direction, and where it is likelier to be from. Returns how many
 * times better a distant direction fits it than a near one. */
static double distant_advantage(const Fitter *fitter, Takes *takes, const Head *mean,
                                uint32_t index, double *own_gap)
{
    g_autofree float *gaps = g_new(float, mean->count);
    fitter_gaps(fitter, index, gaps);
    Take *take = &takes->at[index];
    const Direction stated = mean->directions[take->place];
    double near = INFINITY, distant = INFINITY;
    size_t best = 0;
    for (size_t place = 0; place < mean->count; place++) {
        const Direction other = mean->directions[place];
        if (is_near(stated, other))
            near = MIN(near, gaps[place] + 1);
        else
            distant = MIN(distant, (gaps[place] + 1) * handicap(stated, other));
        if (gaps[place] < gaps[best])
            best = place;
    }
    take->likelier = mean->directions[best];
    *own_gap = gaps[take->place] + 1;
    return near / distant;
}

bool takes_set_aside_misplaced(const Fitter *fitter, Takes *takes, const Head *mean)
{
    g_autoptr(GArray) sound = takes_with(takes, VERDICT_SOUND);
    const uint32_t *indexes = (const void *)sound->data;
    const size_t count = sound->len;
    if (count < MISPLACEMENT_LEAST_TAKES)
        return false;
    g_autofree double *advantages = g_new(double, count), *gaps = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        advantages[i] = distant_advantage(fitter, takes, mean, indexes[i], &gaps[i]);
    g_autofree double *sorted = g_memdup2(gaps, count * sizeof *gaps);
    const double usual_gap = gsl_stats_median(sorted, 1, count);

    /* The more there are, the odder the oddest sound one is. */
    double bar = SUSPICION_BAR * pow(MAX((double)count / 8, 1), 0.2);
    Take *worst = NULL;
    for (size_t i = 0; i < count; i++) {
        const double suspicion = advantages[i] * pow(gaps[i] / usual_gap, 0.25);
        if (suspicion <= bar)
            continue;
        worst = &takes->at[indexes[i]];
        if (count > MOST_ONE_BY_ONE)
            worst->verdict = VERDICT_MISPLACED;
        else
            bar = suspicion;
    }
    if (worst)
        worst->verdict = VERDICT_MISPLACED;
    return worst != NULL;
}
