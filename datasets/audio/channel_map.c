#include "datasets/audio/channel_map.h"

#include "audio/loudspeakers.h"

#include <math.h>
#include <string.h>

enum {
    FL = SF_CHANNEL_MAP_LEFT,
    FR = SF_CHANNEL_MAP_RIGHT,
    FC = SF_CHANNEL_MAP_CENTER,
    LFE = SF_CHANNEL_MAP_LFE,
    BL = SF_CHANNEL_MAP_REAR_LEFT,
    BR = SF_CHANNEL_MAP_REAR_RIGHT,
    BC = SF_CHANNEL_MAP_REAR_CENTER,
    SL = SF_CHANNEL_MAP_SIDE_LEFT,
    SR = SF_CHANNEL_MAP_SIDE_RIGHT,
};

enum { MOST_ORDERED = 8 };

/* [channels - 1][channel]. FLAC has WAV's order, and Opus that of Vorbis. */
static const int WAV_ORDERS[MOST_ORDERED][MOST_ORDERED] = {
    {FC},
    {FL, FR},
    {FL, FR, FC},
    {FL, FR, BL, BR},
    {FL, FR, FC, BL, BR},
    {FL, FR, FC, LFE, BL, BR},
    {FL, FR, FC, LFE, BC, SL, SR},
    {FL, FR, FC, LFE, BL, BR, SL, SR},
};
static const int VORBIS_ORDERS[MOST_ORDERED][MOST_ORDERED] = {
    {FC},
    {FL, FR},
    {FL, FC, FR},
    {FL, FR, BL, BR},
    {FL, FC, FR, BL, BR},
    {FL, FC, FR, BL, BR, LFE},
    {FL, FC, FR, SL, SR, BC, LFE},
    {FL, FC, FR, SL, SR, BL, BR, LFE},
};

static bool has(const int *map, size_t count, int channel)
{
    for (size_t i = 0; i < count; i++) {
        if (map[i] == channel)
            return true;
    }
    return false;
}

/* A lone pair behind the front is the surround pair, whether it is called side or back. */
static double azimuth_deg(int channel, bool has_two_pairs)
{
    const double side_deg = has_two_pairs ? LOUDSPEAKER_SIDE_DEG : LOUDSPEAKER_SURROUND_DEG,
                 back_deg = has_two_pairs ? LOUDSPEAKER_BACK_DEG : LOUDSPEAKER_SURROUND_DEG;
    switch (channel) {
    case FC:
    case LFE:
    case SF_CHANNEL_MAP_MONO:
    case SF_CHANNEL_MAP_FRONT_CENTER:
        return 0;
    case FL:
    case SF_CHANNEL_MAP_FRONT_LEFT:
        return LOUDSPEAKER_FRONT_DEG;
    case FR:
    case SF_CHANNEL_MAP_FRONT_RIGHT:
        return -LOUDSPEAKER_FRONT_DEG;
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER:
        return LOUDSPEAKER_FRONT_DEG / 2.0;
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER:
        return -LOUDSPEAKER_FRONT_DEG / 2.0;
    case SL:
        return side_deg;
    case SR:
        return -side_deg;
    case BL:
        return back_deg;
    case BR:
        return -back_deg;
    case BC:
        return 180;
    default:
        return NAN;
    }
}

bool channel_map_azimuths(SNDFILE *file, const SF_INFO *info, double *azimuths_deg)
{
    const size_t count = (size_t)info->channels;
    if (sf_command(file, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT)
        return false;
    g_autofree int *map = g_new0(int, count);
    const bool is_mapped =
        sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map, (int)(count * sizeof *map)) == SF_TRUE &&
        map[0] != SF_CHANNEL_MAP_INVALID;
    if (!is_mapped && count <= MOST_ORDERED) {
        const bool is_ogg = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
        memcpy(map, (is_ogg ? VORBIS_ORDERS : WAV_ORDERS)[count - 1], count * sizeof *map);
    }
    const bool has_two_pairs = has(map, count, SL) && has(map, count, BL);
    for (size_t i = 0; i < count; i++) {
        azimuths_deg[i] = azimuth_deg(map[i], has_two_pairs);
        if (isnan(azimuths_deg[i]))
            return false;
    }
    return true;
}
