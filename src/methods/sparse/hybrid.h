/* The steps of our own method. docs/methods.md gives the reasons, and how the constants were
 * chosen. All work in the full band, on the training subjects and their mirror images. */
#pragma once

#include "hrtf/stretch.h"
#include "methods/method.h"

enum {
    MIX_BANDS = 7,
    MIX_BAND_BINS = 32,
    MIX_FIRST_BIN = 4, /* below 400 Hz loudspeakers differ more than ears do */
    MIX_STRETCHES = 3,
    MIX_TERMS = 4, /* of a weight: a constant, and a slope along each axis of the direction */
    MIX_MOST_HEADS = 160,
    KRIGING_BANDS = 3
};

typedef struct Hybrid {
    const Problem *problem;
    const Head *heads;
    size_t head_count;
    const Head *mean;     /* of those heads */
    const Head *usual;    /* the same, as lopsided as their laboratory's heads are */
    Matrix variances_db2; /* about the mean: [ear and direction][bin] */
    Stretch stretches[MIX_STRETCHES];
} Hybrid;

/* A training head's spectrum where the listener's measurement was taken. */
INLINE const float *hybrid_measured(const Hybrid *hybrid, const Head *head, Ear ear,
                                    size_t measurement)
{
    return head_spectrum(head, ear, hybrid->problem->order[measurement]);
}

typedef struct BinRange {
    size_t first, end;
} BinRange;

/* The bins that the stretches read for a range. */
INLINE BinRange hybrid_bins_read(const Hybrid *hybrid, BinRange range)
{
    return (BinRange){.first = hybrid->stretches[0].below[range.first],
                      .end = hybrid->stretches[MIX_STRETCHES - 1].below[range.end - 1] + 2U};
}

/* What explains one count of measurements: the usual head at some level, plus weighted differences.
 * A difference is that of one head at one stretch from the mean. */
typedef struct Mix {
    float level_db;
    Matrix weights; /* [ear, term, band and stretch][head] */
} Mix;

INLINE Matrix mix_weights(const Mix *mix, Ear ear, size_t term)
{
    const size_t rows = (size_t)MIX_BANDS * MIX_STRETCHES;
    return matrix_rows(mix->weights, ((size_t)ear * MIX_TERMS + term) * rows, rows);
}

/* What a term's weights are multiplied by at a direction. */
INLINE float mix_term_at(size_t term, Direction direction)
{
    return (float)(const double[MIX_TERMS]){1, direction.x, direction.y, direction.z}[term];
}

/* Adjoining bands of one width. Their results fade into each other from centre to centre. */
typedef struct Bands {
    size_t count;
    float first_bin, width;
} Bands;

/* The bins where a band's share is not zero, and those shares. At each bin they sum to 1. */
typedef struct Fade {
    size_t first, end;
    float shares[FULL_BINS];
} Fade;

Fade hybrid_fade(Bands bands, size_t band);

/* A new matrix, [bin][blurred bin], of Gaussian averages. They end at four deviations. */
Matrix hybrid_blur(float deviation_bins);

/* Sets the mean, the usual head and the variances, which must be zeros. */
bool hybrid_moments(const Hybrid *hybrid, GError **error);

/* Fits a mix for each count. The weights must be zeros. */
bool hybrid_fit(const Hybrid *hybrid, Mix *mixes, GError **error);

/* Sets a head of `out` from each mix. */
bool hybrid_mix(const Hybrid *hybrid, const Mix *mixes, const Heads *out, GError **error);

/* Adds to `out` what it still misses at the measured directions, spread to the others. */
bool hybrid_krige(const Hybrid *hybrid, const Heads *out, GError **error);
