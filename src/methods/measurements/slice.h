/* For the methods that work on one frequency at a time. */
#pragma once

#include "methods/method.h"

/* One ear at one of the papers' bins. */
typedef struct Slice {
    Ear ear;
    size_t bin;
} Slice;

#define SLICE_COUNT (EAR_COUNT * PAPER_BINS)

/* Neighbouring indexes share cache lines. */
INLINE Slice slice_at(size_t index)
{
    return (Slice){.ear = (Ear)(index / PAPER_BINS), .bin = index % PAPER_BINS};
}

/* A new matrix, [subject][direction], of the training values, in the problem's order. */
Matrix slice_training(const Problem *problem, Slice slice);

/* Sets a head's values from some in that order, which lie `step` floats apart. */
void slice_store(const Problem *problem, Slice slice, const float *values_db, size_t step,
                 const Head *head);
