/* The 14-channel WAV file that HeSuVi and PipeWire's convolver read: each ear's response to each
 * loudspeaker of 7.1. */
#pragma once

#include "hrtf/head.h"

/* What such a file does to the level of stereo noise. Its players scale nothing. */
#define HESUVI_GAIN_DB (-1.0)

/* The head at the seven loudspeakers. One from head_on_sphere has exactly their directions. */
Head *hesuvi_head(const Head *sphere);

/* `responses` are those of a head from hesuvi_head, at any level. */
bool hesuvi_write(const Responses *responses, const char *path, GError **error);
