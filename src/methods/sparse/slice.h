/* For the methods that work on one ear and frequency at a time. */
#pragma once

#include "methods/method.h"

/* Its directions are in the problem's order, so the measured ones come first. */
typedef struct Slice {
    Ear ear;
    size_t bin;
    Matrix training_db; /* [subject][direction]; the method may overwrite it */
    Matrix known_db;    /* one row; likewise */
    Matrix guesses_db;  /* [count][direction], for the method to set */
} Slice;

typedef void SliceFunc(const void *context, const Slice *slice);

/* Sets `out` from the guesses for every slice of the papers' band. Fails only if cancelled. */
bool slices_predict(const Problem *problem, SliceFunc *guess, const void *context, const Heads *out,
                    GError **error);

/* What that takes on each thread. */
size_t slices_bytes(const Workload *workload);
