/* Which loudspeaker each channel of an audio file is for. */
#pragma once

#include "datasets/audio/container.h"

#include <sndfile.h>

/* Sets an azimuth for each channel, by the file's map, or else by its format's order for so many
 * channels. Where the format has none, WAV's usual order is a guess. Low-frequency effects come
 * from ahead. False if some channel has no place at ear level. */
bool channel_map_azimuths(SNDFILE *file, const SF_INFO *info, const Container *container,
                          double *azimuths_deg, bool *is_guessed);
