#include "scores/comparison.h"

#include "hrtf/dataset.h"
#include "hrtf/matching.h"

/* Two heads, cut down to the same directions. Both are NULL if there are none. */
typedef struct Common {
    Head *first, *second;
} Common;

static void common_clear(Common *common)
{
    g_clear_pointer(&common->first, head_free);
    g_clear_pointer(&common->second, head_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Common, common_clear)

static Common common_of(const Head *first, const Head *second)
{
    g_autofree uint32_t *forth = directions_match(
        second->directions, second->count, first->directions, first->count, DATASET_TOLERANCE_DEG);
    g_autofree uint32_t *back = directions_match(
        first->directions, first->count, second->directions, second->count, DATASET_TOLERANCE_DEG);
    g_autofree uint32_t *in_first = g_new(uint32_t, first->count);
    g_autofree uint32_t *in_second = g_new(uint32_t, first->count);
    size_t count = 0;
    for (uint32_t i = 0; i < first->count; i++) {
        if (forth[i] == UNMATCHED || back[forth[i]] != i)
            continue;
        in_first[count] = i;
        in_second[count++] = forth[i];
    }
    if (count == 0)
        return (Common){0};
    return (Common){.first = head_select(first, in_first, count),
                    .second = head_select(second, in_second, count)};
}

static double mean_level_db(Matrix spectra_db)
{
    double sum_db = 0;
    for (size_t row = 0; row < spectra_db.rows; row++)
        for (size_t bin = 0; bin < spectra_db.cols; bin++)
            sum_db += matrix_row(spectra_db, row)[bin];
    return sum_db / (double)(spectra_db.rows * spectra_db.cols);
}

static Distortion mean_distortion(Matrix first_db, Matrix second_db, double removed_db)
{
    Distortion total = {0};
    for (size_t row = 0; row < first_db.rows; row++) {
        float lowered_db[PAPER_STRIDE] = {0}, other_db[PAPER_STRIDE] = {0};
        for (size_t bin = 0; bin < PAPER_BINS; bin++) {
            lowered_db[bin] = matrix_row(first_db, row)[bin] - (float)removed_db;
            other_db[bin] = matrix_row(second_db, row)[bin];
        }
        const Distortion one = distortion_between(lowered_db, other_db);
        distortion_add(&total, 1 / (double)first_db.rows, &one);
    }
    return total;
}

Comparison compare_heads(const Head *first, const Head *second)
{
    g_auto(Common) common = common_of(first, second);
    if (!common.first)
        return (Comparison){0};
    const Matrix first_db = spectra_in_band(common.first->spectra_db, PAPER_BINS);
    const Matrix second_db = spectra_in_band(common.second->spectra_db, PAPER_BINS);
    const double level_db = mean_level_db(first_db) - mean_level_db(second_db);
    return (Comparison){.directions = common.first->count,
                        .level_db = level_db,
                        .as_given = mean_distortion(first_db, second_db, 0),
                        .levelled = mean_distortion(first_db, second_db, level_db)};
}

void compare_by_score(const Score *score, const Head *listener, const Head *guess, GArray *readings)
{
    g_auto(Common) common = common_of(listener, guess);
    if (common.first)
        score->measure(&(Scoring){.truth = common.first, .guess = common.second}, readings);
}
