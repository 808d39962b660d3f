#include "report/palette.h"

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
    {0xd700d7, 164, MAGENTA},
    {0xd78700, 172, YELLOW},
    {0x008787, 30, CYAN},
    {0x875faf, 97, MAGENTA},
    {0x878700, 100, GREEN},
    {0x5f87af, 67, BLUE},
    {0xaf875f, 137, YELLOW},

    [INK_RAMP] = {0x5f5fff, 63, BLUE},
    {0x0087ff, 33, BLUE},
    {0x00afd7, 38, CYAN},
    {0x00af87, 36, CYAN},
    {0x5faf00, 70, GREEN},
    {0xafaf00, 142, GREEN},
    {0xd78700, 172, YELLOW},
    {0xff5f00, 202, YELLOW},
    {0xd70000, 160, RED},
    {0xd70087, 162, MAGENTA},

    [INK_HEAT] = {0x000000, 16, -1},
    {0x00005f, 17, -1},
    {0x5f0087, 54, -1},
    {0x870087, 90, -1},
    {0xaf005f, 125, -1},
    {0xd7005f, 161, -1},
    {0xd75f5f, 167, -1},
    {0xff5f00, 202, -1},
    {0xff8700, 208, -1},
    {0xffaf00, 214, -1},
    {0xffd75f, 221, -1},
    {0xffffaf, 229, -1},

    [INK_DIVERGING] = {0x0087ff, 33, CYAN},
    {0x5fafff, 75, CYAN},
    {0x87d7ff, 117, CYAN},
    {0xd7ebff, 189, CYAN},
    {0xeeeeee, 255, -1},
    {0xffd7d7, 224, RED},
    {0xffafaf, 217, RED},
    {0xff8787, 210, RED},
    {0xff5f5f, 203, RED},

    [INK_BLACK] = {0x000000, 16, -1},
};

Ink ink_along(Ink first, int count, double share)
{
    const int step = share >= 1 ? count - 1 : share > 0 ? (int)(share * count) : 0;
    return (Ink)(first + (unsigned)step);
}
