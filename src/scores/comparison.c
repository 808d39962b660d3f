#include "scores/comparison.h"

#include "hrtf/dataset.h"
#include "hrtf/matching.h"

#include <math.h>

/* The left ear's power over all bins against the right's. */
static double ild_db(const Head *head, size_t direction)
{
    double powers[EAR_COUNT] = {0};
    for (size_t i = 0; i < EAR_COUNT * PAPER_BINS; i++)
        powers[i / PAPER_BINS] +=
            expf(matrix_row(head_ear(head, i / PAPER_BINS), direction)[i % PAPER_BINS] *
                 (float)(G_LN10 / 10));
    return 10 * log10(powers[EAR_LEFT] / powers[EAR_RIGHT]);
}

/* Pairs in which each is the other's nearest, so that the order of the sets does not matter. */
static size_t pair_directions(const Head *first, const Head *second, uint32_t *ours,
                              uint32_t *theirs)
{
    g_autofree uint32_t *forth = directions_match(
        second->directions, second->count, first->directions, first->count, DATASET_TOLERANCE_DEG);
    g_autofree uint32_t *back = directions_match(
        first->directions, first->count, second->directions, second->count, DATASET_TOLERANCE_DEG);
    size_t count = 0;
    for (uint32_t i = 0; i < first->count; i++) {
        ours[count] = i;
        theirs[count] = forth[i];
        count += forth[i] != UNMATCHED && back[forth[i]] == i;
    }
    return count;
}

Comparison compare_heads(const Head *first, const Head *second)
{
    g_autofree uint32_t *ours = g_new0(uint32_t, first->count),
                        *theirs = g_new0(uint32_t, first->count);
    Comparison comparison = {.directions = pair_directions(first, second, ours, theirs)};
    const size_t rows = EAR_COUNT * comparison.directions;
    for (size_t i = 0; i < comparison.directions; i++) {
        comparison.ild_error_db += fabs(ild_db(first, ours[i]) - ild_db(second, theirs[i])) /
                                   (double)comparison.directions;
        comparison.itd_error_us += fabsf(first->itds_us[ours[i]] - second->itds_us[theirs[i]]) /
                                   (double)comparison.directions;
    }
    /* The first pass finds the level, and the second removes it. */
    for (Distortion *total = &comparison.as_given; total;
         total = total == &comparison.as_given ? &comparison.levelled : NULL) {
        const float removed_db = (float)comparison.level_db;
        for (size_t row = 0; row < rows; row++) {
            const float *a = matrix_row(head_ear(first, row % EAR_COUNT), ours[row / EAR_COUNT]);
            const float *b = matrix_row(head_ear(second, row % EAR_COUNT), theirs[row / EAR_COUNT]);
            float lowered[PAPER_STRIDE] = {0};
            for (size_t bin = 0; bin < PAPER_BINS; bin++) {
                lowered[bin] = a[bin] - removed_db;
                comparison.level_db += (lowered[bin] - b[bin]) / (double)(rows * PAPER_BINS);
            }
            const Distortion one = distortion_between(lowered, b);
            distortion_add(total, 1 / (double)rows, &one);
        }
    }
    return comparison;
}
