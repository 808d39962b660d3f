/* Variance matching on the cosine transform over frequency, whose terms we call ripples. A ripple
 * that varies less over all directions than in the training ears gets more of its own course, and
 * the amount is solved for so that the localization model finds the contrast of a real ear. What is
 * added is smooth over the sphere, since broad trends are what a prediction gets right. It is cut
 * back at each direction that it would colour more than most training ears do. */
#include "methods/contrast.h"

#include "base/rank.h"
#include "hrtf/auditory.h"
#include "methods/rows.h"
#include "scores/colouration.h"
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

/* Ahead, where sound is mostly played from, the colouration is kept within that of this share of
 * the training ears. From 30 to 60 degrees away the share rises to all of them. */
static const double SHARE_OF_EARS_AHEAD = 0.8, AHEAD_COSINE = 0.85, ASIDE_COSINE = 0.5;

/* These colour a sound most and locate it least, so they are given up first. */
enum { BROAD_RIPPLES = 8 };

enum { LATERAL_POWERS = 5, BALANCING_STEPS = 4 };

struct Contrast {
    float shares[FULL_BINS]; /* of the change that each bin gets */
    Matrix cosines;          /* [ripple][bin], orthonormal */
    Matrix gather,
        spread; /* [direction][anchor]: one averages round each anchor, one blends them */
    Matrix lateral_trends; /* [power][direction], orthonormal */
    Matrix filters;
    float *most_colouration_db; /* at each row of a head's spectra */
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

/* Each ear is taken with the other's mirror image, which doubles the sample. */
static float *colouration_limits_db(const Head *training, size_t count, Matrix filters)
{
    const size_t directions = training->count, ears = EAR_COUNT * count;
    g_autofree uint32_t *opposites =
        directions_opposite(training->directions, directions, training->directions, directions);
    g_autofree Ranked *items = g_new(Ranked, (directions * ears));
    for (size_t i = 0; i < ears; i++) {
        const Ear ear = i % EAR_COUNT;
        g_auto(Matrix) levels_db = colouration_levels_db(&training[i / EAR_COUNT], ear, filters);
        for (size_t direction = 0; direction < directions; direction++) {
            const size_t own = ear == EAR_LEFT ? direction : opposites[direction];
            items[direction * ears + i] = ranked((float)colouration_at(levels_db, own), i);
        }
    }
    float *limits_db = g_new(float, (EAR_COUNT * directions));
    for (size_t direction = 0; direction < directions; direction++) {
        const double front =
            (training->directions[direction].x - ASIDE_COSINE) / (AHEAD_COSINE - ASIDE_COSINE);
        const double share = 1 - (1 - SHARE_OF_EARS_AHEAD) * CLAMP(front, 0, 1);
        const size_t place = (size_t)lround(share * (double)(ears - 1));
        rank_select(items + direction * ears, ears, place);
        limits_db[direction] = ranked_value(items[direction * ears + place]);
    }
    for (size_t direction = 0; direction < directions; direction++)
        limits_db[directions + direction] = limits_db[opposites[direction]];
    return limits_db;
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
    contrast->most_colouration_db = colouration_limits_db(training, count, contrast->filters);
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
    g_free(contrast->most_colouration_db);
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

/* The largest share of the way from one direction's plain levels to its raised ones that keeps
 * within the limit, or else that is no more coloured than the plain. */
static float share_within(const float *plain_db, const float *raised_db, size_t bands,
                          double limit_db)
{
    double own = 0, cross = 0, added = 0;
    for (size_t band = 0; band < bands; band++) {
        const double step_db = raised_db[band] - plain_db[band];
        own += plain_db[band] * plain_db[band];
        cross += plain_db[band] * step_db;
        added += step_db * step_db;
    }
    const double room = fmax((double)bands * limit_db * limit_db - own, 0);
    if (2 * cross + added <= room)
        return 1;
    return (float)((sqrt(cross * cross + added * room) - cross) / added);
}

/* Moves each direction back towards `plain` as far as needed. Band levels are nearly linear in
 * that. */
static void limit_colouration(const Contrast *contrast, const Head *plain, const Head *guess,
                              Ear ear)
{
    g_auto(Matrix) plain_db = colouration_levels_db(plain, ear, contrast->filters),
                   raised_db = colouration_levels_db(guess, ear, contrast->filters);
    for (size_t i = 0; i < guess->count; i++) {
        const float share =
            share_within(matrix_row(plain_db, i), matrix_row(raised_db, i), plain_db.cols,
                         contrast->most_colouration_db[ear * guess->count + i]);
        const float *from_db = head_spectrum(plain, ear, i);
        float *spectrum_db = head_spectrum(guess, ear, i);
        for (size_t bin = 0; share < 1 && bin < guess->spectra_db.cols; bin++)
            spectrum_db[bin] = from_db[bin] + share * (spectrum_db[bin] - from_db[bin]);
    }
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

/* The guess without the broad ripples of what was added to it. */
static Head *without_broad_change(const Contrast *contrast, const Head *plain, const Head *guess)
{
    Head *fine = head_new(guess->directions, guess->count, guess->spectra_db.cols);
    spectra_copy_band(guess->spectra_db, fine->spectra_db);
    const Matrix cosines = matrix_rows(contrast->cosines, 0, BROAD_RIPPLES);
    g_auto(Matrix) ripples = matrix_new(fine->spectra_db.rows, cosines.rows),
                   faded = matrix_new(cosines.rows, cosines.cols);
    for (size_t i = 0; i < faded.rows; i++) {
        for (size_t bin = 0; bin < faded.cols; bin++)
            matrix_row(faded, i)[bin] = contrast->shares[bin] * matrix_row(cosines, i)[bin];
    }
    matrix_multiply(PRODUCT_A_BT, 1, fine->spectra_db, cosines, 0, ripples);
    matrix_multiply(PRODUCT_A_BT, -1, plain->spectra_db, cosines, 1, ripples);
    matrix_multiply(PRODUCT_AB, -1, ripples, faded, 1, fine->spectra_db);
    return fine;
}

void contrast_restore(const Contrast *contrast, const Head *guess)
{
    g_autoptr(Head) change = change_for(contrast, guess);
    g_autoptr(Head) plain = head_new(guess->directions, guess->count, guess->spectra_db.cols);
    spectra_copy_band(guess->spectra_db, plain->spectra_db);
    g_autofree double *ilds_db = g_new0(double, guess->count);
    for (size_t direction = 0; direction < guess->count; direction++)
        ilds_db[direction] = head_ild_db(guess, direction);
    if (contrast->plane_count > 0)
        add_until_natural(contrast, guess, change);
    else
        add_change(guess, FIRST_AMOUNT, change);
    g_autoptr(Head) fine = without_broad_change(contrast, plain, guess);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        limit_colouration(contrast, fine, guess, ear);
        limit_colouration(contrast, plain, guess, ear);
    }
    for (size_t direction = 0; direction < guess->count; direction++)
        balance_ears(contrast, guess, direction, ilds_db[direction]);
}
