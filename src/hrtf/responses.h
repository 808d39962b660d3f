/* One listener's impulse responses. */
#pragma once

#include "base/error.h"
#include "base/matrix.h"
#include "hrtf/grid.h"

typedef struct Responses {
    double rate_hz;
    size_t direction_count;
    Direction *directions;
    Matrix samples; /* [ear and direction][time] */
    float *delays;  /* in samples, to be added to each response */
    char *remark;   /* what was mended in reading them, or NULL */
} Responses;

/* Takes `directions`. The samples are zero. */
Responses *responses_new(Direction *directions, size_t direction_count, size_t length,
                         double rate_hz);
void responses_free(Responses *responses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Responses, responses_free)

INLINE float *responses_at(const Responses *responses, Ear ear, size_t direction)
{
    return matrix_row(responses->samples, ear * responses->direction_count + direction);
}

/* Adds to the remark. */
void responses_add_remark(Responses *responses, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The sum of a response's squared samples. */
double responses_energy(const Responses *responses, Ear ear, size_t direction);

/* New responses with the directions listed. */
Responses *responses_select(const Responses *responses, const uint32_t *directions, size_t count);

/* Fails, naming `source`, if a response is silent or holds a value that is not a number. */
bool responses_check(const Responses *responses, const char *source, GError **error);
