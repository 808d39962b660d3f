/* When sound arrives at each ear. */
#pragma once

#include "hrtf/responses.h"

/* Where the response first reaches a quarter of its peak, plus its stored delay. That agrees with
 * the onsets that CIPIC lists to about 3 microseconds. */
double onset_us(const Responses *responses, Ear ear, size_t direction);

/* The interaural time difference: positive when the left ear is later, for a source on the right.
 */
double itd_us(const Responses *responses, size_t direction);
