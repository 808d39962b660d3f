/* Blind equalization. What all of an ear's measurements share, against the population's mean at the
 * same directions, is put down to the equipment so far as it is smooth in frequency. The rough part
 * is the ear's own resonances. */
#include "audio/equipment.h"

#include <math.h>

enum { FIRST_WEIGHED_BIN = 4, END_WEIGHED_BIN = 150, END_GAIN_BIN = 46 };

/* The standard deviation of the smoothing, as a share of the frequency. */
static const double SMOOTHING = 0.14;

/* Of the variance of the difference between two microphones. */
static const double TREBLE_OVER_BASS = 4;

/* A loudspeaker or a sweep that is this far down has ended. */
static const float DEAD_DB = -25;

static double weighed_moment(const float *curve_db, size_t end_bin, int power)
{
    double sum = 0, total = 0;
    for (size_t bin = FIRST_WEIGHED_BIN; bin < MIN(end_bin, END_WEIGHED_BIN); bin++) {
        const double weight = 1 / (double)(FULL_FIRST_BIN + bin);
        sum += weight * (power == 2 ? curve_db[bin] * curve_db[bin] : curve_db[bin]);
        total += weight;
    }
    return sum / total;
}

double curve_mean_db(const float *curve_db, size_t end_bin)
{
    return weighed_moment(curve_db, end_bin, 1);
}

double curve_size_db(const float *curve_db, size_t end_bin)
{
    return sqrt(weighed_moment(curve_db, end_bin, 2));
}

/* A weighted line through the neighbours of each bin, so that slopes and ends are followed. */
static void smooth(float *curve_db, size_t end_bin)
{
    float rough_db[FULL_BINS];
    memcpy(rough_db, curve_db, sizeof rough_db);
    for (size_t bin = 0; bin < end_bin; bin++) {
        const double width = MAX(SMOOTHING * (double)(FULL_FIRST_BIN + bin), 0.5);
        const size_t reach = (size_t)(3 * width) + 1;
        double total = 0, x_sum = 0, xx_sum = 0, y_sum = 0, xy_sum = 0;
        for (size_t other = bin - MIN(bin, reach); other < MIN(bin + reach + 1, end_bin); other++) {
            const double x = ((double)other - (double)bin) / width;
            const double root = MAX(1 - x * x / 9, 0), weight = root * root * root;
            total += weight;
            x_sum += weight * x;
            xx_sum += weight * x * x;
            y_sum += weight * rough_db[other];
            xy_sum += weight * x * rough_db[other];
        }
        curve_db[bin] =
            (float)((xx_sum * y_sum - x_sum * xy_sum) / (total * xx_sum - x_sum * x_sum));
    }
    for (size_t bin = end_bin; bin < FULL_BINS; bin++)
        curve_db[bin] = curve_db[end_bin - 1];
}

/* Sets each measurement's gain about their mean, by the frequencies at which ears differ least. The
 * curves are not yet smooth. `own` is NULL for a head that has only the measured directions. */
static Equipment differences(const Head *head, const uint32_t *own, const Head *mean,
                             const uint32_t *places, size_t count, size_t end_bin, float *gains_db)
{
    Equipment found = {0};
    const float share = 1 / (float)count;
    double mean_gain_db = 0, variance = 0;
    for (size_t i = 0; i < count; i++) {
        float both_db[FULL_BINS];
        const float *left = head_spectrum(head, EAR_LEFT, own ? own[i] : i);
        const float *right = head_spectrum(head, EAR_RIGHT, own ? own[i] : i);
        for (size_t bin = 0; bin < FULL_BINS; bin++) {
            const float left_db = left[bin] - head_spectrum(mean, EAR_LEFT, places[i])[bin];
            const float right_db = right[bin] - head_spectrum(mean, EAR_RIGHT, places[i])[bin];
            both_db[bin] = (left_db + right_db) / 2;
            found.colour_db[bin] += share * both_db[bin];
            found.mismatch_db[bin] += share * (left_db - right_db);
        }
        gains_db[i] = (float)curve_mean_db(both_db, MIN(end_bin, END_GAIN_BIN));
        mean_gain_db += share * gains_db[i];
    }
    for (size_t i = 0; i < count; i++) {
        gains_db[i] -= (float)mean_gain_db;
        variance += share * gains_db[i] * gains_db[i];
    }
    found.gain_spread_db = (float)sqrt(variance);
    found.level_db = (float)curve_mean_db(found.colour_db, end_bin);
    for (size_t bin = 0; bin < FULL_BINS; bin++)
        found.colour_db[bin] -= found.level_db;
    return found;
}

typedef struct Sizes {
    double colour_db, mismatch_db, gains_db;
} Sizes;

static Sizes sizes_of(const Equipment *found, size_t end_bin)
{
    return (Sizes){.colour_db = curve_size_db(found->colour_db, end_bin),
                   .mismatch_db =
                       fabs(curve_mean_db(found->mismatch_db, MIN(end_bin, END_GAIN_BIN))),
                   .gains_db = found->gain_spread_db};
}

/* The root mean square over the population's heads. */
static Sizes usual_sizes(const Population *population, const uint32_t *places, size_t count,
                         size_t end_bin)
{
    g_autofree float *gains_db = g_new(float, count);
    Sizes usual = {0};
    const double scale = sqrt(population_held_out_share(population));
    for (size_t i = 0; i < population->count; i++) {
        const Equipment found = differences(&population->heads[i], places, population->mean, places,
                                            count, end_bin, gains_db);
        const Sizes sizes = sizes_of(&found, end_bin);
        usual.colour_db = hypot(usual.colour_db, scale * sizes.colour_db);
        usual.mismatch_db = hypot(usual.mismatch_db, scale * sizes.mismatch_db);
        usual.gains_db = hypot(usual.gains_db, scale * sizes.gains_db);
    }
    /* A few heads can agree by chance. */
    return (Sizes){.colour_db = MAX(usual.colour_db, 1.2),
                   .mismatch_db = MAX(usual.mismatch_db, 0.5),
                   .gains_db = MAX(usual.gains_db, 0.2)};
}

/* Where the sound ends: the start of the last run of bins that are dead, from 4 kHz up. */
static size_t live_bins(const Equipment *found, size_t end_bin)
{
    const float middle_db = (float)curve_mean_db(found->colour_db, MIN(end_bin, END_GAIN_BIN));
    for (size_t bin = END_GAIN_BIN, run = 0; bin < end_bin; bin++) {
        run = found->colour_db[bin] < middle_db + DEAD_DB ? run + 1 : 0;
        if (run == 12)
            return bin - run - 4;
    }
    return end_bin;
}

Treatment treatment_for(const Head *measured, const uint32_t *places, const Population *population,
                        const Takes *takes)
{
    const double rate_hz = takes->rate_hz, window_ms = takes->window_ms;
    /* The last tenth below half the rate is the slope of the recorder's filter. */
    size_t end_bin =
        rate_hz >= SPECTRUM_RATE_HZ ? FULL_BINS : spectrum_bins_at(FULL_BINS, 0.9 * rate_hz);
    g_autofree float *gains_db = g_new(float, measured->count);
    Equipment found =
        differences(measured, NULL, population->mean, places, measured->count, end_bin, gains_db);
    end_bin = live_bins(&found, end_bin);
    found =
        differences(measured, NULL, population->mean, places, measured->count, end_bin, gains_db);
    const Sizes sizes = sizes_of(&found, end_bin);
    const Sizes usual = usual_sizes(population, places, measured->count, end_bin);
    const bool has_room = window_ms > 0;
    const bool is_coloured = sizes.colour_db > 1.7 * usual.colour_db,
               is_mismatched = sizes.mismatch_db > 3.2 * usual.mismatch_db;
    /* Outside a laboratory, one sign shows that the equipment is not calibrated. */
    const bool is_makeshift = has_room || (!takes->is_laboratory && (is_coloured || is_mismatched));
    return (Treatment){.is_coloured = is_makeshift || is_coloured,
                       .is_mismatched = is_makeshift || is_mismatched,
                       .has_gains = sizes.gains_db > (has_room ? 2.5 * usual.gains_db
                                                               : MAX(4 * usual.gains_db, 1.5)),
                       .first_bin = has_room ? spectrum_bins_at(FULL_BINS, 1000 / window_ms) : 0,
                       .end_bin = end_bin};
}

/* The standard deviation of the smoothed difference between a person's two ears, in HUTUBS and
 * SONICOM. */
static double usual_asymmetry_db(size_t bin)
{
    return MIN(0.3 + spectrum_frequency_hz(FULL_BINS, bin) / 3500, 3);
}

/* Two ears are alike in the bass and not in the treble. So the bass gives the microphones' gains,
 * and shows how unlike their curves are, by which a Wiener filter shares out the rest. */
static void leave_asymmetry(float *mismatch_db, size_t end_bin)
{
    const size_t end_gain_bin = MIN(end_bin, END_GAIN_BIN);
    const double gain_db = curve_mean_db(mismatch_db, end_gain_bin);
    const double bass_db2 = pow(curve_size_db(mismatch_db, end_gain_bin), 2) - gain_db * gain_db;
    const double microphones_db2 = TREBLE_OVER_BASS * MAX(bass_db2, 0);
    for (size_t bin = 0; bin < FULL_BINS; bin++) {
        const double share = microphones_db2 / (microphones_db2 + pow(usual_asymmetry_db(bin), 2));
        mismatch_db[bin] = (float)(gain_db + share * (mismatch_db[bin] - gain_db));
    }
}

static void keep_treated(Equipment *found, const Treatment *treatment)
{
    if (treatment->is_coloured)
        smooth(found->colour_db, treatment->end_bin);
    else
        memset(found->colour_db, 0, sizeof found->colour_db);
    if (treatment->is_mismatched) {
        smooth(found->mismatch_db, treatment->end_bin);
        leave_asymmetry(found->mismatch_db, treatment->end_bin);
    } else {
        memset(found->mismatch_db, 0, sizeof found->mismatch_db);
    }
    if (!treatment->has_gains)
        found->gain_spread_db = 0;
}

Equipment equipment_remove(const Head *measured, const uint32_t *places, const Head *mean,
                           const Treatment *treatment)
{
    g_autofree float *gains_db = g_new(float, measured->count);
    Equipment found =
        differences(measured, NULL, mean, places, measured->count, treatment->end_bin, gains_db);
    keep_treated(&found, treatment);
    for (size_t row = 0; row < measured->spectra_db.rows; row++) {
        const Ear ear = row / measured->count;
        const size_t i = row % measured->count;
        const float gain_db = found.level_db + (treatment->has_gains ? gains_db[i] : 0);
        const float side = ear == EAR_LEFT ? 0.5F : -0.5F;
        float *spectrum_db = head_spectrum(measured, ear, i);
        for (size_t bin = 0; bin < FULL_BINS; bin++) {
            if (bin < treatment->first_bin || bin >= treatment->end_bin)
                spectrum_db[bin] = head_spectrum(mean, ear, places[i])[bin];
            else
                spectrum_db[bin] -= gain_db + found.colour_db[bin] + side * found.mismatch_db[bin];
        }
    }
    return found;
}

void head_colour(const Head *head, float level_db, const float *colour_db)
{
    for (size_t row = 0; row < head->spectra_db.rows; row++) {
        for (size_t bin = 0; bin < FULL_BINS; bin++)
            matrix_row(head->spectra_db, row)[bin] += level_db + (colour_db ? colour_db[bin] : 0);
    }
}
