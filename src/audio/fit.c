/* A measurement, less what the others share, should be the population's mean at its direction. The
 * gap is a Mahalanobis distance over both ears' levels in bands, after the scaling in frequency
 * that suits the listener best (Middlebrooks 1999). */
#include "audio/fit.h"

#include "base/cholesky.h"
#include "hrtf/decomposition.h"

#include <math.h>

/* Bins, from 700 Hz to 14 kHz. */
static const uint8_t BAND_EDGES[] = {7,  10, 13, 17, 21, 26,  31,  37,  43,  50,
                                     57, 65, 73, 82, 91, 101, 112, 124, 138, 162};
enum { MOST_BANDS = G_N_ELEMENTS(BAND_EDGES) - 1, MOST_SAMPLED = 64, SCALINGS_EACH_WAY = 4 };
static const double SCALING_STEP = 0.035;

/* The floor allows for other laboratories, and the gain's variance makes a gain cost nothing. */
static const float FLOOR_DB2 = 1, GAIN_DB2 = 1e4F;

/* Levels are [direction][ear and band]. */
struct Fitter {
    const Takes *takes;
    const Population *population;
    size_t bands;
    bool has_itds;
    Matrix factor;           /* of the covariance of real ears' levels */
    Matrix usual_db, own_db; /* the mean's levels and the takes' */
    Matrix usual, own;       /* the same, whitened */
    GArray *sound;
    Matrix common; /* one row: the sum of the sound takes' whitened differences from the mean */
};

static void set_levels(const Head *head, size_t direction, size_t bands, double scale,
                       float *levels_db)
{
    for (size_t i = 0; i < EAR_COUNT * bands; i++) {
        const float *spectrum_db = head_spectrum(head, i / bands, direction);
        const double from = scale * BAND_EDGES[i % bands], to = scale * BAND_EDGES[i % bands + 1];
        double sum = 0;
        for (size_t bin = (size_t)from; (double)bin < to; bin++)
            sum += spectrum_db[bin] * (MIN((double)bin + 1, to) - MAX((double)bin, from));
        levels_db[i] = (float)(sum / (to - from));
    }
}

static void set_all_levels(const Head *head, double scale, Matrix levels_db)
{
    for (size_t i = 0; i < head->count; i++)
        set_levels(head, i, levels_db.cols / EAR_COUNT, scale, matrix_row(levels_db, i));
}

static void whiten_into(const Fitter *fitter, Matrix levels_db, Matrix whitened)
{
    memcpy(whitened.data, levels_db.data, matrix_bytes(levels_db));
    cholesky_whiten(fitter->factor, whitened);
}

static void centre_rows(Matrix rows)
{
    g_auto(Matrix) mean = matrix_new(1, rows.cols);
    average_part(rows, mean.data);
    for (size_t i = 0; i < rows.rows; i++)
        row_add(matrix_row(rows, i), -1, mean.data, rows.stride);
}

static double inner_product(Matrix a, Matrix b)
{
    double sum = 0;
    for (size_t i = 0; i < a.rows * a.stride; i++)
        sum += a.data[i] * b.data[i];
    return sum;
}

/* How each of the population's heads differs from the mean at `places`, less what those share. */
static Matrix deviations_at(const Fitter *fitter, const uint32_t *places, size_t count)
{
    const Population *population = fitter->population;
    const Matrix deviations = matrix_new(population->count * count, fitter->usual_db.cols);
    for (size_t head = 0; head < population->count; head++) {
        const Matrix own = matrix_rows(deviations, head * count, count);
        for (size_t i = 0; i < count; i++) {
            set_levels(&population->heads[head], places[i], fitter->bands, 1, matrix_row(own, i));
            row_add(matrix_row(own, i), -1, matrix_row(fitter->usual_db, places[i]), own.stride);
        }
        centre_rows(own);
    }
    return deviations;
}

static bool learn_covariance(const Fitter *fitter)
{
    const size_t directions = fitter->usual.rows, count = MIN(directions, MOST_SAMPLED);
    uint32_t places[MOST_SAMPLED];
    for (size_t i = 0; i < count; i++)
        places[i] = (uint32_t)(i * directions / count);
    g_auto(Matrix) deviations = deviations_at(fitter, places, count);
    matrix_gram(PRODUCT_AT_B, 1 / (float)deviations.rows, deviations, 0, fitter->factor);
    for (size_t row = 0; row < fitter->factor.rows; row++) {
        matrix_row(fitter->factor, row)[row] += FLOOR_DB2;
        for (size_t col = 0; col <= row; col++)
            matrix_row(fitter->factor, row)[col] += GAIN_DB2;
    }
    return cholesky_factor(fitter->factor);
}

/* The take for each of `count` even steps through the sound ones. */
static uint32_t sampled_take(const Fitter *fitter, size_t index, size_t count)
{
    return g_array_index(fitter->sound, uint32_t, index * fitter->sound->len / count);
}

/* A share of the rows of `own`, less those of `usual` at their places. */
static Matrix differences(const Fitter *fitter, Matrix own, float own_share, Matrix usual,
                          size_t count)
{
    const Matrix gaps = matrix_new(count, own.cols);
    for (size_t i = 0; i < count; i++) {
        const uint32_t take = sampled_take(fitter, i, count);
        row_add(matrix_row(gaps, i), own_share, matrix_row(own, take), gaps.stride);
        row_add(matrix_row(gaps, i), -1, matrix_row(usual, fitter->takes->at[take].place),
                gaps.stride);
    }
    return gaps;
}

static double total_gap(const Fitter *fitter, size_t count)
{
    g_auto(Matrix) gaps = differences(fitter, fitter->own, 1, fitter->usual, count);
    centre_rows(gaps);
    return inner_product(gaps, gaps);
}

static void scale_takes(const Fitter *fitter, int steps)
{
    set_all_levels(fitter->takes->direct, exp(steps * SCALING_STEP), fitter->own_db);
    whiten_into(fitter, fitter->own_db, fitter->own);
}

static void choose_scaling(const Fitter *fitter)
{
    int best = 0;
    double least = INFINITY;
    for (int steps = -SCALINGS_EACH_WAY; steps <= SCALINGS_EACH_WAY; steps++) {
        scale_takes(fitter, steps);
        const double gap = total_gap(fitter, fitter->sound->len);
        if (gap < least) {
            least = gap;
            best = steps;
        }
    }
    scale_takes(fitter, best);
}

Fitter *fitter_new(const Takes *takes, const Population *population, size_t end_bin, bool has_itds)
{
    size_t bands = MOST_BANDS;
    while (bands > 1 && BAND_EDGES[bands] * exp(SCALINGS_EACH_WAY * SCALING_STEP) > (double)end_bin)
        bands--;
    const size_t width = EAR_COUNT * bands, directions = population->mean->count;
    g_autoptr(Fitter) fitter = g_new(Fitter, 1);
    *fitter = (Fitter){.takes = takes,
                       .population = population,
                       .bands = bands,
                       .has_itds = has_itds,
                       .factor = matrix_new(width, width),
                       .usual_db = matrix_new(directions, width),
                       .own_db = matrix_new(takes->count, width),
                       .usual = matrix_new(directions, width),
                       .own = matrix_new(takes->count, width),
                       .sound = takes_with(takes, VERDICT_SOUND),
                       .common = matrix_new(1, width)};
    set_all_levels(population->mean, 1, fitter->usual_db);
    if (!learn_covariance(fitter))
        return NULL;
    whiten_into(fitter, fitter->usual_db, fitter->usual);
    fitter_update(fitter);
    return g_steal_pointer(&fitter);
}

void fitter_free(Fitter *fitter)
{
    matrix_clear(&fitter->factor);
    matrix_clear(&fitter->usual_db);
    matrix_clear(&fitter->own_db);
    matrix_clear(&fitter->usual);
    matrix_clear(&fitter->own);
    matrix_clear(&fitter->common);
    g_array_unref(fitter->sound);
    g_free(fitter);
}

void fitter_update(Fitter *fitter)
{
    g_array_unref(fitter->sound);
    fitter->sound = takes_with(fitter->takes, VERDICT_SOUND);
    choose_scaling(fitter);
    g_auto(Matrix) gaps = differences(fitter, fitter->own, 1, fitter->usual, fitter->sound->len);
    memset(fitter->common.data, 0, matrix_bytes(fitter->common));
    for (size_t i = 0; i < gaps.rows; i++)
        row_add(fitter->common.data, 1, matrix_row(gaps, i), gaps.stride);
}

/* The estimate can jump to a second peak, so its part in a gap is bounded. */
static float itd_gap(const Fitter *fitter, uint32_t take, size_t place)
{
    const float usual_us = fitter->population->mean->itds_us[place];
    const float score =
        (fitter->takes->direct->itds_us[take] - usual_us) / (40 + fabsf(usual_us) / 10);
    return fitter->has_itds ? MIN(score * score, 30) : 0;
}

KERNEL void fitter_gaps(const Fitter *fitter, uint32_t take, float *gaps)
{
    const size_t stride = fitter->own.stride;
    const float share = 1 / (float)(fitter->sound->len - 1);
    g_auto(Matrix) own = matrix_new(1, fitter->own.cols);
    row_add(own.data, 1 + share, matrix_row(fitter->own, take), stride);
    row_add(own.data, -share, matrix_row(fitter->usual, fitter->takes->at[take].place), stride);
    row_add(own.data, -share, fitter->common.data, stride);
    /* The others have errors too, which the division allows for. */
    for (size_t place = 0; place < fitter->usual.rows; place++)
        gaps[place] =
            squared_distance(own.data, matrix_row(fitter->usual, place), stride) / (1 + share) +
            itd_gap(fitter, take, place);
}

double fitter_misfit(const Fitter *fitter)
{
    const size_t count = MIN(fitter->sound->len, MOST_SAMPLED);
    if (count < 2 || fitter->population->count < FIT_LEAST_HEADS)
        return NAN;
    uint32_t places[MOST_SAMPLED];
    for (size_t i = 0; i < count; i++)
        places[i] = fitter->takes->at[sampled_take(fitter, i, count)].place;
    g_auto(Matrix) theirs = deviations_at(fitter, places, count);
    cholesky_whiten(fitter->factor, theirs);
    const double usual_gap =
        inner_product(theirs, theirs) * population_held_out_share(fitter->population);
    return usual_gap > 1 ? sqrt(total_gap(fitter, count) / usual_gap) : NAN;
}

/* The slope of the regression of the takes on the mean, without the level of any spectrum. */
double fitter_likeness(const Fitter *fitter)
{
    const size_t count = fitter->sound->len, bands = fitter->bands;
    g_auto(Matrix) gaps = differences(fitter, fitter->own_db, 1, fitter->usual_db, count);
    g_auto(Matrix) negated = differences(fitter, fitter->own_db, 0, fitter->usual_db, count);
    centre_rows(negated);
    for (size_t i = 0; i < EAR_COUNT * count; i++)
        row_remove_mean(matrix_row(negated, i / EAR_COUNT) + i % EAR_COUNT * bands, bands);
    const double strength_db2 = inner_product(negated, negated);
    return strength_db2 > 600 ? 1 - inner_product(negated, gaps) / strength_db2 : NAN;
}
