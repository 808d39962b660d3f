/* The direct sound in a pair of impulse responses: when it comes, and when the room follows. */
#pragma once

#include "hrtf/responses.h"

/* Moves the samples before `start` to the end of each of an ear's responses. */
void responses_rotate(const Responses *responses, Ear ear, size_t start);

/* A deconvolution is circular, so a response that begins at its peak has its start at its end. This
 * moves the last moment of long responses to their front. In others that moment is near silence. */
void responses_unwrap(const Responses *responses);

typedef struct Arrival {
    size_t onset;   /* the sample at which the sound reaches the nearer ear */
    double free_ms; /* from then until the first reflection, or until a head has stopped ringing */

    /* How far the strongest echo, or the reverberation, stands above what heads give. */
    double echo_db;
    bool is_distinct;         /* false for noise, in which nothing arrives */
    bool is_heard[EAR_COUNT]; /* the same of each ear alone */
} Arrival;

Arrival arrival_of(const Responses *responses, size_t direction);

/* How much later the sound starts in the left ear's samples; NAN unless it does in both. */
double onset_lag_us(const Responses *responses, size_t direction);

/* Whether it is the recording of a sweep, which was never deconvolved. */
bool response_is_sweep(const Responses *responses, Ear ear, size_t direction);

/* Whether a set of so many measurements, with this median echo_db, was made in a room. */
bool echoes_show_room(double median_echo_db, size_t count);

/* Whether more samples share a response's greatest size than chance explains in
 * `count` responses. */
bool response_is_clipped(const Responses *responses, Ear ear, size_t direction, size_t count);

/* New responses that hold each direction from just before its onset until its free_ms, and fade at
 * both ends. Time differences are kept. */
Responses *responses_window(const Responses *responses, const Arrival *arrivals);
