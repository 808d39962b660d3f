/* A head's time differences change sign from left to right, and an offset does not. So it is the
 * median of what the usual time differences, scaled to the head, leave unexplained. */
#include "audio/ear_offset.h"

#include "audio/direct_sound.h"
#include "base/lists.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Between the onsets, for a source at the side of an ordinary head. */
static const double SIDE_US = 680;

/* The least offsets that are believed, and the most by which takes may disagree about them. */
static const double LEAST_COARSE_US = 300, COARSE_SCATTER_US = 120;
static const double LEAST_FINE_US = 55, FINE_SCATTER_US = 60, USUAL_DEVIATIONS = 3.3;

/* Of a time difference that heads' sizes differ by, and of what remains. */
static const double SIZE_SHARE = 0.06, DETAIL_US = 25;

/* Within this, a tool may have moved both ears to one time. */
static const double ALIGNED_US = 130, LATERAL = 0.3;

static double median_of(const GArray *values)
{
    g_autofree double *copy = g_memdup2(values->data, values->len * sizeof *copy);
    return gsl_stats_median(copy, 1, values->len);
}

/* The median of the gaps, or 0 unless most of them are within `scatter_us` of it. */
static double agreed_us(const GArray *gaps_us, double scatter_us)
{
    if (gaps_us->len == 0)
        return 0;
    const double median_us = median_of(gaps_us);
    size_t agreeing = 0;
    for (size_t i = 0; i < gaps_us->len; i++)
        agreeing += fabs(g_array_index(gaps_us, double, i) - median_us) < scatter_us;
    return 2 * agreeing > gaps_us->len ? median_us : 0;
}

static GArray *doubles_new(void)
{
    return g_array_new(false, false, sizeof(double));
}

/* Exchanged ears would pass for a large offset. */
static bool is_on_wrong_side(Direction direction, double left_excess)
{
    return fabs(direction.y) > LATERAL && direction.y * left_excess < 0;
}

double ear_offset_remove_coarse(const RawTakes *raw)
{
    g_autoptr(GArray) gaps_us = doubles_new();
    size_t aligned = 0;
    for (size_t set = 0; set < raw->sets->len; set++) {
        const Responses *responses = raw->sets->pdata[set];
        for (size_t i = 0; i < responses->direction_count; i++) {
            const Direction direction = responses->directions[i];
            if (is_on_wrong_side(direction, responses_energy(responses, EAR_LEFT, i) -
                                                responses_energy(responses, EAR_RIGHT, i)))
                continue;
            const double lag_us = onset_lag_us(responses, i),
                         gap_us = lag_us + SIDE_US * direction.y;
            if (isnan(lag_us))
                continue;
            aligned += fabs(lag_us) < ALIGNED_US;
            g_array_append_val(gaps_us, gap_us);
        }
    }
    const double offset_us = agreed_us(gaps_us, COARSE_SCATTER_US);
    if (fabs(offset_us) < LEAST_COARSE_US || aligned == gaps_us->len)
        return 0;
    for (size_t set = 0; set < raw->sets->len; set++) {
        const Responses *responses = raw->sets->pdata[set];
        const size_t late = (size_t)lround(fabs(offset_us) * responses->rate_hz / 1e6);
        responses_rotate(responses, offset_us > 0 ? EAR_LEFT : EAR_RIGHT,
                         MIN(late, responses->samples.cols));
    }
    return offset_us;
}

/* What is left of each of a head's time differences after the mean's, scaled by ridge regression.
 * `own` has the head's direction for each of `places`. */
static GArray *unexplained_us(const Head *head, const uint32_t *own, const Head *mean,
                              const GArray *places)
{
    GArray *gaps_us = doubles_new();
    const uint32_t *at = (const void *)places->data;
    double centre_us = 0, along = 0, squares = pow(DETAIL_US / SIZE_SHARE, 2);
    for (size_t i = 0; i < places->len; i++)
        centre_us += mean->itds_us[at[i]] / (double)places->len;
    for (size_t i = 0; i < places->len; i++) {
        const double usual_us = mean->itds_us[at[i]];
        along += (usual_us - centre_us) * (head->itds_us[own[i]] - usual_us);
        squares += pow(usual_us - centre_us, 2);
    }
    const double growth = CLAMP(along / squares, -3 * SIZE_SHARE, 3 * SIZE_SHARE);
    for (size_t i = 0; i < places->len; i++) {
        const double gap_us = head->itds_us[own[i]] - (1 + growth) * mean->itds_us[at[i]];
        g_array_append_val(gaps_us, gap_us);
    }
    return gaps_us;
}

/* The standard deviation of the population's own offsets, by their median size. */
static double usual_offset_us(const Population *population, const GArray *places)
{
    g_autoptr(GArray) sizes_us = doubles_new();
    for (size_t i = 0; i < population->count; i++) {
        g_autoptr(GArray) gaps_us = unexplained_us(
            &population->heads[i], (const void *)places->data, population->mean, places);
        const double size_us = fabs(median_of(gaps_us));
        g_array_append_val(sizes_us, size_us);
    }
    return 1.48 * median_of(sizes_us);
}

double ear_offset_remove_fine(const Takes *takes, const Population *population, bool is_expected)
{
    const Head *direct = takes->direct;
    g_autoptr(GArray) used = indexes_new(), places = indexes_new();
    bool is_aligned = true, has_lateral = false;
    for (uint32_t i = 0; i < takes->count; i++) {
        if (takes->at[i].verdict != VERDICT_SOUND ||
            is_on_wrong_side(direct->directions[i], head_ild_db(direct, i)))
            continue;
        g_array_append_val(used, i);
        g_array_append_val(places, takes->at[i].place);
        is_aligned &= fabsf(direct->itds_us[i]) < ALIGNED_US;
        has_lateral |= fabs(direct->directions[i].y) > LATERAL;
    }
    if (used->len == 0 || (is_aligned && has_lateral))
        return 0;
    g_autoptr(GArray) gaps_us =
        unexplained_us(direct, (const void *)used->data, population->mean, places);
    const double offset_us = agreed_us(gaps_us, FINE_SCATTER_US);
    const double least_us =
        fmax(LEAST_FINE_US, USUAL_DEVIATIONS * usual_offset_us(population, places));
    if (!is_expected && fabs(offset_us) < least_us)
        return 0;
    for (size_t i = 0; i < takes->count; i++)
        direct->itds_us[i] -= (float)offset_us;
    return offset_us;
}
