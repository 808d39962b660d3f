/* A mono stream through the pair of responses nearest to a moving direction. */
#pragma once

#include "hrtf/responses.h"

/* Each block costs a transform as long as the responses, which is why their length has a limit. */
enum { CONVOLVER_BLOCK = 512, CONVOLVER_MAX_LENGTH = 16384 };

typedef struct Convolver Convolver;

/* The responses must outlive it. They are resampled to `rate_hz`, and their delays applied. */
Convolver *convolver_new(const Responses *responses, double rate_hz);
void convolver_free(Convolver *convolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Convolver, convolver_free)

/* How many samples the output goes on after the input. */
size_t convolver_tail(const Convolver *convolver);

/* One block in, and one block of left and right pairs out. A change of response fades in
 * over it. */
void convolver_run(Convolver *convolver, Direction direction, const float *samples, float *frames);
