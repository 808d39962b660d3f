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
    FLC = SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
    FRC = SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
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

/* The bits of WAV's mask that are at ear level, from the lowest. */
static const int MASK_ORDER[] = {FL, FR, FC, LFE, BL, BR, FLC, FRC, BC, SL, SR};

/* Core Audio's layouts, by the upper half of their tag. */
enum { LAYOUT_7_1 = 128 };
static const struct {
    unsigned number;
    int order[MOST_ORDERED];
} LAYOUTS[] = {
    {100, {FC}},
    {101, {FL, FR}},
    {102, {FL, FR}},
    {108, {FL, FR, BL, BR}},
    {113, {FL, FR, FC}},
    {114, {FC, FL, FR}},
    {115, {FL, FR, FC, BC}},
    {116, {FC, FL, FR, BC}},
    {117, {FL, FR, FC, SL, SR}},
    {118, {FL, FR, SL, SR, FC}},
    {119, {FL, FC, FR, SL, SR}},
    {120, {FC, FL, FR, SL, SR}},
    {121, {FL, FR, FC, LFE, SL, SR}},
    {122, {FL, FR, SL, SR, FC, LFE}},
    {123, {FL, FC, FR, SL, SR, LFE}},
    {124, {FC, FL, FR, SL, SR, LFE}},
    {125, {FL, FR, FC, LFE, SL, SR, BC}},
    {126, {FL, FR, FC, LFE, SL, SR, FLC, FRC}},
    {127, {FC, FLC, FRC, FL, FR, SL, SR, LFE}},
    {LAYOUT_7_1, {FL, FR, FC, LFE, SL, SR, BL, BR}},
    {131, {FL, FR, BC}},
    {132, {FL, FR, SL, SR}},
    {133, {FL, FR, LFE}},
    {134, {FL, FR, LFE, BC}},
    {135, {FL, FR, LFE, SL, SR}},
    {136, {FL, FR, FC, LFE}},
    {137, {FL, FR, FC, LFE, BC}},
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
    const struct {
        int left, right;
        double azimuth_deg;
    } pairs[] = {
        {FC, LFE, 0},
        {SF_CHANNEL_MAP_MONO, SF_CHANNEL_MAP_FRONT_CENTER, 0},
        {FL, FR, LOUDSPEAKER_FRONT_DEG},
        {SF_CHANNEL_MAP_FRONT_LEFT, SF_CHANNEL_MAP_FRONT_RIGHT, LOUDSPEAKER_FRONT_DEG},
        {FLC, FRC, LOUDSPEAKER_FRONT_DEG / 2.0},
        {SL, SR, has_two_pairs ? LOUDSPEAKER_SIDE_DEG : LOUDSPEAKER_SURROUND_DEG},
        {BL, BR, has_two_pairs ? LOUDSPEAKER_BACK_DEG : LOUDSPEAKER_SURROUND_DEG},
        {BC, BC, 180},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (channel == pairs[i].left)
            return pairs[i].azimuth_deg;
        if (channel == pairs[i].right)
            return -pairs[i].azimuth_deg;
    }
    return NAN;
}

/* Each of these leaves a channel that it cannot place as it was, SF_CHANNEL_MAP_INVALID. */
static void map_by_mask(uint32_t mask, size_t count, int *map)
{
    for (size_t bit = 0, channel = 0; bit < G_N_ELEMENTS(MASK_ORDER) && channel < count; bit++) {
        if (mask >> bit & 1)
            map[channel++] = MASK_ORDER[bit];
    }
}

static void map_by_order(const int *order, size_t count, int *map)
{
    memcpy(map, order, MIN(count, MOST_ORDERED) * sizeof *map);
}

static void map_by_layout(const Container *container, size_t count, int *map)
{
    const unsigned number = container->layout_tag >> 16;
    for (size_t i = 0; i < G_N_ELEMENTS(LAYOUTS); i++) {
        if (LAYOUTS[i].number == number)
            map_by_order(LAYOUTS[i].order, count, map);
    }
    /* ffmpeg gives this tag to channels in WAV's order, with the back pair first. */
    if (number == LAYOUT_7_1 && container->is_from_ffmpeg)
        map_by_order(WAV_ORDERS[MOST_ORDERED - 1], count, map);
}

/* False if the file has no map. */
static bool read_map(SNDFILE *file, const SF_INFO *info, const Container *container, int *map)
{
    const size_t count = (size_t)info->channels;
    if (container->channel_mask) {
        map_by_mask(container->channel_mask, count, map);
        return true;
    }
    if (container->layout_tag) {
        map_by_layout(container, count, map);
        return count > 2 || map[0] != SF_CHANNEL_MAP_INVALID;
    }
    /* Asked about an AIFF file, libsndfile can read past the end of its own map. */
    return (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_AIFF &&
           sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map, (int)(count * sizeof *map)) == SF_TRUE &&
           map[0] != SF_CHANNEL_MAP_INVALID;
}

bool channel_map_azimuths(SNDFILE *file, const SF_INFO *info, const Container *container,
                          double *azimuths_deg, bool *is_guessed)
{
    const size_t count = (size_t)info->channels;
    const int type = info->format & SF_FORMAT_TYPEMASK;
    if (sf_command(file, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT)
        return false;
    g_autofree int *map = g_new0(int, count);
    const bool is_mapped = read_map(file, info, container, map);
    if (!is_mapped && count <= MOST_ORDERED)
        map_by_order((type == SF_FORMAT_OGG ? VORBIS_ORDERS : WAV_ORDERS)[count - 1], count, map);
    *is_guessed = !is_mapped && count > 2 && type != SF_FORMAT_OGG && type != SF_FORMAT_FLAC;
    const bool has_two_pairs = has(map, count, SL) && has(map, count, BL);
    for (size_t i = 0; i < count; i++) {
        azimuths_deg[i] = azimuth_deg(map[i], has_two_pairs);
        if (isnan(azimuths_deg[i]))
            return false;
    }
    return true;
}
