/* Selecting and sorting items by a float. This is the inner loop of every neighbour search, so an
 * item is one integer and partitioning has no branches; qsort takes several times as long. */
#pragma once

#include "base/simd.h"

#include <string.h>

/* Orders by value, then by index. */
typedef uint64_t Ranked;

INLINE Ranked ranked(float value, size_t index)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits ^= (uint32_t)((int32_t)bits >> 31) | 0x80000000U;
    return (Ranked)bits << 32 | (uint32_t)index;
}

INLINE uint32_t ranked_index(Ranked item)
{
    return (uint32_t)item;
}

/* The same value with another index. */
INLINE Ranked ranked_as(Ranked item, uint32_t index)
{
    return item - ranked_index(item) + index;
}

INLINE float ranked_value(Ranked item)
{
    uint32_t bits = (uint32_t)(item >> 32);
    bits ^= ~(uint32_t)((int32_t)bits >> 31) | 0x80000000U;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Puts the item of rank `nth` (from 0) in its place, with the lesser ones before it. The items are
 * distinct, here and below. */
void rank_select(Ranked *items, size_t count, size_t nth);

void rank_sort(Ranked *items, size_t count);

/* A binary heap with the least item first. It starts as zeros; free its items with g_free. */
typedef struct RankHeap {
    Ranked *items;
    size_t count, capacity;
} RankHeap;

void rank_push(RankHeap *heap, Ranked item);
Ranked rank_pop(RankHeap *heap);
