/* Variance matching on the cosine transform over frequency, whose terms we call ripples. A ripple
 * that varies less over all directions than in the training ears gets more of its own course, and
 * the amount is solved for so that the localization model finds the contrast of a real ear. What is
 * added is smooth over the sphere, since broad trends are what a prediction gets right. */
#include "methods/contrast.h"

#include "hrtf/auditory.h"
#include "scores/cues.h"

#include <cblas.h>
#include <math.h>

/* The constants were chosen on HUTUBS and on SONICOM's training subjects. */
enum { RIPPLES = 64, ANCHORS = 64, SAMPLED_DIRECTIONS = 200, SECANT_STEPS = 3 };
static const double MOST_SHORTFALL = 0.5, SMOOTHING_DEG = 32;
static const double WANTED_CONTRAST = 1.05; /* real ears lie between about 0.9 and 1.1 */
static const double FIRST_AMOUNT = 2, MOST_AMOUNT = 6;

/* Long waves pass any head alike, so nothing is missing from them. The change fades in between. */
static const double UNTOUCHED_HZ = 400, WHOLLY_CHANGED_HZ = 1000;

enum { LATERAL_POWERS = 5, BALANCING_STEPS = 4 };

struct Contrast {
    float shares[FULL_BINS]; /* of the change that each bin gets */
    Matrix cosines;          /* [ripple][bin], orthonormal */
    Matrix gather,
        spread; /* [direction][anchor]: one averages round each anchor, one blends them */
    Matrix lateral_trends; /* [power][direction], orthonormal */
    Matrix filters;
    SagittalPlane *planes[MOST_PLANES];
    size_t plane_count;
    double variances_db2[RIPPLES], wanted_db; /* the last is a deviation of the band steps */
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

static float share_at(double frequency_hz)
{
    const double way = log(frequency_hz / UNTOUCHED_HZ) / log(WHOLLY_CHANGED_HZ / UNTOUCHED_HZ);
    return (float)(1 - cos(G_PI * CLAMP(way, 0, 1))) / 2;
}

/* Polynomials in how far left a direction is, by Gram and Schmidt. Where the directions lie on too
 * few cones to tell a power from the lower ones, its row is zero. */
static Matrix lateral_trends_over(const Head *head)
{
    const Matrix trends = matrix_new(LATERAL_POWERS, head->count);
    for (size_t power = 0; power < trends.rows; power++) {
        float *trend = matrix_row(trends, power);
        for (size_t i = 0; i < head->count; i++)
            trend[i] = (float)pow(head->directions[i].y, (double)power);
        for (size_t lower = 0; lower < power; lower++) {
            const float *other = matrix_row(trends, lower);
            row_add(trend, -cblas_sdot((int)head->count, trend, 1, other, 1), other, trends.stride);
        }
        const double squares = cblas_sdot((int)head->count, trend, 1, trend, 1);
        const double scale = squares > 1e-6 * (double)head->count ? 1 / sqrt(squares) : 0;
        for (size_t i = 0; i < head->count; i++)
            trend[i] *= (float)scale;
    }
    return trends;
}

/* Smoothing in two steps, through a Fibonacci lattice, takes time in proportion to
 * the directions. */
static void prepare_smoothing(Contrast *contrast, const Head *head)
{
    const double sharpness = 2 / pow(SMOOTHING_DEG * G_PI / 180, 2);
    const Matrix gather = contrast->gather = matrix_new(head->count, ANCHORS);
    const Matrix spread = contrast->spread = matrix_new(head->count, ANCHORS);
    double anchor_totals[ANCHORS] = {0};
    g_autofree double *direction_totals = g_new0(double, head->count);
    for (size_t anchor = 0; anchor < ANCHORS; anchor++) {
        const double elevation_deg = asin(1 - (2 * (double)anchor + 1) / ANCHORS) * 180 / G_PI;
        const Direction place =
            direction_from_spherical((double)anchor * 180 * (3 - sqrt(5)), elevation_deg);
        for (size_t i = 0; i < head->count; i++) {
            const double weight =
                exp(sharpness * (direction_cosine(place, head->directions[i]) - 1));
            matrix_row(gather, i)[anchor] = (float)weight;
            anchor_totals[anchor] += weight;
            direction_totals[i] += weight;
        }
    }
    for (size_t i = 0; i < head->count; i++) {
        for (size_t anchor = 0; anchor < ANCHORS; anchor++) {
            const double weight = matrix_row(gather, i)[anchor];
            matrix_row(gather, i)[anchor] = (float)(weight / anchor_totals[anchor]);
            matrix_row(spread, i)[anchor] = (float)(weight / direction_totals[i]);
        }
    }
}

/* Adds a share of each ripple's variance over a sample of the directions, as a mean of the ears. */
static void add_variances(Matrix cosines, const Head *head, double share, double *variances_db2)
{
    const size_t step = head->count / SAMPLED_DIRECTIONS | 1, count = head->count / step;
    g_auto(Matrix) ripples = matrix_new(RIPPLES, count);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        Matrix sample_db = matrix_rows(head_ear(head, ear), 0, count);
        sample_db.stride *= step;
        matrix_multiply(PRODUCT_A_BT, 1, cosines, sample_db, 0, ripples);
        for (size_t ripple = 0; ripple < RIPPLES; ripple++) {
            float *values = matrix_row(ripples, ripple), squares = 0;
            row_remove_mean(values, count);
            for (size_t i = 0; i < count; i++)
                squares += values[i] * values[i];
            variances_db2[ripple] += share * squares / (double)(EAR_COUNT * count);
        }
    }
}

/* What the contrast score compares, up to a factor. */
static double step_deviation_db(const Contrast *contrast, const Head *head)
{
    Cues cues[MOST_PLANES];
    cues_of(head, contrast->filters, contrast->planes, contrast->plane_count, cues);
    double sum_db2 = 0;
    for (size_t i = 0; i < contrast->plane_count; i++) {
        sum_db2 += cues[i].spread_db2;
        cues_clear(&cues[i]);
    }
    return sqrt(sum_db2);
}

Contrast *contrast_of(const Head *training, size_t count)
{
    Contrast *contrast = g_new0(Contrast, 1);
    contrast->cosines = cosines_over(training->spectra_db.cols);
    for (size_t bin = 0; bin < training->spectra_db.cols; bin++)
        contrast->shares[bin] = share_at(spectrum_frequency_hz(training->spectra_db.cols, bin));
    contrast->filters = auditory_filters(training->spectra_db.cols);
    contrast->plane_count =
        sagittal_planes_among(training->directions, training->count, contrast->planes);
    prepare_smoothing(contrast, training);
    contrast->lateral_trends = lateral_trends_over(training);
    /* The harmonic mean, since the score divides by the listener's own. */
    double inverses = 0;
    for (size_t i = 0; i < count; i++) {
        add_variances(contrast->cosines, &training[i], 1 / (double)count, contrast->variances_db2);
        inverses += 1 / fmax(step_deviation_db(contrast, &training[i]), 1e-9);
    }
    contrast->wanted_db = WANTED_CONTRAST * (double)count / inverses;
    return contrast;
}

void contrast_free(Contrast *contrast)
{
    matrix_clear(&contrast->cosines);
    matrix_clear(&contrast->gather);
    matrix_clear(&contrast->spread);
    matrix_clear(&contrast->lateral_trends);
    matrix_clear(&contrast->filters);
    for (size_t i = 0; i < contrast->plane_count; i++)
        sagittal_plane_free(contrast->planes[i]);
    g_free(contrast);
}

/* [ripple][bin]: each cosine, times the share by which the guess falls short in it. */
static Matrix missing_cosines(const Contrast *contrast, const Head *guess)
{
    double variances_db2[RIPPLES] = {0};
    add_variances(contrast->cosines, guess, 1, variances_db2);
    const Matrix missing = matrix_new(RIPPLES, contrast->cosines.cols);
    for (size_t i = 0; i < RIPPLES; i++) {
        const double shortfall = sqrt(contrast->variances_db2[i] / (variances_db2[i] + 1e-12)) - 1;
        const float gain = (float)CLAMP(shortfall, 0, MOST_SHORTFALL);
        for (size_t bin = 0; bin < missing.cols; bin++)
            matrix_row(missing, i)[bin] =
                gain * contrast->shares[bin] * matrix_row(contrast->cosines, i)[bin];
    }
    return missing;
}

/* The change for an amount of one. Its mean is zero in each ear, and so is its trend from left to
 * right, which adds no contrast and would upset the level differences band by band. */
static Head *change_for(const Contrast *contrast, const Head *guess)
{
    Head *change = head_new(guess->directions, guess->count, guess->spectra_db.cols);
    g_auto(Matrix) missing = missing_cosines(contrast, guess);
    g_auto(Matrix) anchored_db = matrix_new(ANCHORS, missing.cols);
    g_auto(Matrix) ripples = matrix_new(ANCHORS, RIPPLES);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        matrix_multiply(PRODUCT_AT_B, 1, contrast->gather, head_ear(guess, ear), 0, anchored_db);
        matrix_multiply(PRODUCT_A_BT, 1, anchored_db, contrast->cosines, 0, ripples);
        matrix_multiply(PRODUCT_AB, 1, ripples, missing, 0, anchored_db);
        matrix_multiply(PRODUCT_AB, 1, contrast->spread, anchored_db, 0, head_ear(change, ear));
        g_auto(Matrix) trends_db = matrix_new(contrast->lateral_trends.rows, missing.cols);
        matrix_multiply(PRODUCT_AB, 1, contrast->lateral_trends, head_ear(change, ear), 0,
                        trends_db);
        matrix_multiply(PRODUCT_AT_B, -1, contrast->lateral_trends, trends_db, 1,
                        head_ear(change, ear));
    }
    return change;
}

KERNEL static void add_change(const Head *guess, double amount, const Head *change)
{
    for (size_t row = 0; row < guess->spectra_db.rows; row++) {
        float *spectrum_db = matrix_row(guess->spectra_db, row);
        const float *change_db = matrix_row(change->spectra_db, row);
        for (size_t bin = 0; bin < guess->spectra_db.cols; bin++)
            spectrum_db[bin] += (float)amount * change_db[bin];
    }
}

/* By the secant method. Contrast is nearly linear in the amount. */
static void add_until_natural(const Contrast *contrast, const Head *guess, const Head *change)
{
    double deviation_db = step_deviation_db(contrast, guess), amount = 0, next = FIRST_AMOUNT;
    if (deviation_db >= contrast->wanted_db)
        return;
    for (int step = 0; step < SECANT_STEPS && next != amount; step++) {
        add_change(guess, next - amount, change);
        const double reached_db = step_deviation_db(contrast, guess);
        const double slope_db = (reached_db - deviation_db) / (next - amount);
        amount = next;
        deviation_db = reached_db;
        if (slope_db > 0)
            next =
                fmin(fmax(amount + (contrast->wanted_db - reached_db) / slope_db, 0), MOST_AMOUNT);
    }
    add_change(guess, next - amount, change);
}

/* Higher peaks carry more energy, which would move the source sideways. It is taken back from the
 * bins that changed, by the secant method. */
static void balance_ears(const Contrast *contrast, const Head *guess, size_t direction,
                         double wanted_db)
{
    double excess_db = head_ild_db(guess, direction) - wanted_db, slope = 1;
    for (int step = 0; step < BALANCING_STEPS && fabs(excess_db) > 1e-4; step++) {
        const float half_db = (float)(excess_db / slope / 2);
        for (size_t bin = 0; bin < guess->spectra_db.cols; bin++) {
            head_spectrum(guess, EAR_LEFT, direction)[bin] -= half_db * contrast->shares[bin];
            head_spectrum(guess, EAR_RIGHT, direction)[bin] += half_db * contrast->shares[bin];
        }
        const double remaining_db = head_ild_db(guess, direction) - wanted_db;
        slope = fmax((excess_db - remaining_db) / (2 * half_db), 0.25);
        excess_db = remaining_db;
    }
}

void contrast_restore(const Contrast *contrast, const Head *guess)
{
    g_autoptr(Head) change = change_for(contrast, guess);
    g_autofree double *ilds_db = g_new0(double, guess->count);
    for (size_t direction = 0; direction < guess->count; direction++)
        ilds_db[direction] = head_ild_db(guess, direction);
    if (contrast->plane_count > 0)
        add_until_natural(contrast, guess, change);
    else
        add_change(guess, FIRST_AMOUNT, change);
    for (size_t direction = 0; direction < guess->count; direction++)
        balance_ears(contrast, guess, direction, ilds_db[direction]);
}
