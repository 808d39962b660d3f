/* The bass of a set for listening. Laboratories' loudspeakers and short responses do not measure
 * it, but physics gives it: a head is small against those waves (Kuhn, J. Acoust. Soc. Am. 62,
 * 1977). */
#pragma once

#include "hrtf/head.h"

/* Gives an equalized head, in place, the levels of a sphere's bass: the nearer ear a little the
 * louder. */
void head_set_bass(const Head *head);

/* The time difference of the phase below 500 Hz for a source at the left, from the size of the head
 * that its time differences show. Elsewhere it is in proportion to how far left the source is. */
double bass_itd_us(const Head *head);
