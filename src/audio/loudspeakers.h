/* Where the loudspeakers of stereo and surround sound stand, by ITU-R BS.775 and BS.2051. */
#pragma once

#include "hrtf/responses.h"

/* Azimuths of those on the left. 5.1 has a surround pair, and 7.1 a side and a back pair. */
enum {
    LOUDSPEAKER_FRONT_DEG = 30,
    LOUDSPEAKER_SIDE_DEG = 90,
    LOUDSPEAKER_SURROUND_DEG = 110,
    LOUDSPEAKER_BACK_DEG = 135,
};

/* What the responses do to the level of independent white noise from the two front loudspeakers. */
double stereo_gain_db(const Responses *responses);
