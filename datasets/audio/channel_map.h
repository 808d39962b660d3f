/* Which loudspeaker each channel of an audio file is for. */
#pragma once

#include <sndfile.h>
#include <stdbool.h>

/* Sets an azimuth for each channel, by the file's map, or else by its format's order for so many
 * channels. Low-frequency effects come from ahead. False if some channel has no place at
 * ear level. */
bool channel_map_azimuths(SNDFILE *file, const SF_INFO *info, double *azimuths_deg);
