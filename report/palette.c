#include "report/palette.h"

#include <math.h>

enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

const Colour PALETTE[INK_COUNT] = {
    [INK_DEFAULT] = {0x000000, -1, -1},
    [INK_GOOD] = {0x00875f, 35, GREEN},
    [INK_BAD] = {0xd70000, 167, RED},
    [INK_ACCENT] = {0x0087d7, 32, CYAN},
    [INK_GREY] = {0x999999, 244, -1},

    [INK_SERIES] = {0x0087d7, 32, CYAN},
    {0xd75f00, 166, RED},
    {0x00a05f, 35, GREEN},
    {0xaf5fd7, 134, MAGENTA},
    {0xaf8700, 136, YELLOW},
    {0xd75f87, 168, RED},
    {0x5f5fff, 63, BLUE},
    {0x00afaf, 37, CYAN},
    {0x875f5f, 95, YELLOW},
    {0x000000, -1, -1}, /* the mean, which stands beside the methods of both studies */
    {0xd70000, 160, RED},
    {0x5f87ff, 69, BLUE},
    {0x5faf00, 70, GREEN},
    {0xd78700, 172, YELLOW},
    {0xd700d7, 164, MAGENTA}, /* a user's own method, which is most often beside ridge */
    {0x008787, 30, CYAN},
    {0x875faf, 97, MAGENTA},
    {0x878700, 100, GREEN},
    {0x5f87af, 67, BLUE},
    {0xaf875f, 137, YELLOW},

    /* Points along viridis, by van der Walt, Smith and Firing (CC0). Text has mid tones instead. */
    [INK_RAMP] = {0x440154, 91, MAGENTA},
    {0x482878, 61, MAGENTA},
    {0x3e4a89, 26, BLUE},
    {0x31688e, 32, BLUE},
    {0x26828e, 37, CYAN},
    {0x1f9e89, 36, CYAN},
    {0x35b779, 35, GREEN},
    {0x6dcd59, 70, GREEN},
    {0xb4de2c, 142, YELLOW},
    {0xfde725, 214, YELLOW},

    /* Along inferno, by van der Walt and Smith (CC0). */
    [INK_HEAT] = {0x000004, 16, -1},
    {0x140b35, 17, -1},
    {0x3a0963, 54, -1},
    {0x60136e, 90, -1},
    {0x85216b, 125, -1},
    {0xa92e5e, 161, -1},
    {0xcb4149, 167, -1},
    {0xe65d2f, 202, -1},
    {0xf78311, 208, -1},
    {0xfcad12, 214, -1},
    {0xf5db4b, 221, -1},
    {0xfcffa4, 229, -1},

    /* Equal steps of lightness and chroma in Oklab, at hues of 250 and 30 degrees. */
    [INK_DIVERGING] = {0x3c90df, 33, CYAN},
    {0x6ea9e6, 75, CYAN},
    {0x9bc2eb, 117, CYAN},
    {0xc6daef, 189, CYAN},
    {0xf2f2f2, 255, -1},
    {0xeecfca, 224, RED},
    {0xe8ada2, 217, RED},
    {0xe08a7c, 210, RED},
    {0xd56655, 203, RED},

    [INK_GREYS] = {0x000000, 16, -1},
    {0x171717, 234, -1},
    {0x2e2e2e, 236, -1},
    {0x464646, 238, -1},
    {0x5d5d5d, 240, -1},
    {0x747474, 243, -1},
    {0x8b8b8b, 245, -1},
    {0xa2a2a2, 247, -1},
    {0xb9b9b9, 250, -1},
    {0xd1d1d1, 252, -1},
    {0xe8e8e8, 254, -1},
    {0xffffff, 231, -1},

    [INK_BLACK] = {0x000000, 16, -1},
};

Ink ink_along(Ink first, int count, double share)
{
    const int step = share >= 1 ? count - 1 : share > 0 ? (int)(share * count) : 0;
    return (Ink)(first + (unsigned)step);
}

uint32_t colour_blend(uint32_t from, uint32_t to, double share)
{
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)((1 - share) * (from >> shift & 0xff) + share * (to >> shift & 0xff) + 0.5)
               << shift;
    return rgb;
}

uint32_t colour_map_at(ColourMap map, double share)
{
    const double place = share > 0 ? fmin(share, 0.9999) * (map.count - 1) : 0;
    const Colour *below = &PALETTE[(int)map.first + (int)place];
    return colour_blend(below[0].rgb, below[1].rgb, place - floor(place));
}
