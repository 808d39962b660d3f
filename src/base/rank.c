#include "base/rank.h"

#include <glib.h>

enum { INSERTION_LIMIT = 8 };

INLINE void swap(Ranked *a, Ranked *b)
{
    const Ranked kept = *a;
    *a = *b;
    *b = kept;
}

INLINE void order_pair(Ranked *a, Ranked *b)
{
    const Ranked low = *a < *b ? *a : *b;
    *b = *a < *b ? *b : *a;
    *a = low;
}

/* Returns where the pivot ends up. */
static size_t partition(Ranked *items, size_t count)
{
    Ranked *low = &items[count / 4], *middle = &items[count / 2], *high = &items[3 * count / 4];
    order_pair(low, middle);
    order_pair(middle, high);
    order_pair(low, middle);
    swap(middle, &items[count - 1]);
    const Ranked pivot = items[count - 1];
    size_t lesser = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const Ranked item = items[i];
        items[i] = items[lesser];
        items[lesser] = item;
        lesser += item < pivot;
    }
    swap(&items[lesser], &items[count - 1]);
    return lesser;
}

static void sort_few(Ranked *items, size_t count)
{
    for (size_t sorted = 1; sorted < count; sorted++) {
        for (size_t i = sorted; i > 0; i--)
            order_pair(&items[i - 1], &items[i]);
    }
}

void rank_select(Ranked *items, size_t count, size_t nth)
{
    while (count > INSERTION_LIMIT) {
        const size_t place = partition(items, count);
        if (place == nth)
            return;
        if (place > nth) {
            count = place;
        } else {
            items += place + 1;
            count -= place + 1;
            nth -= place + 1;
        }
    }
    sort_few(items, count);
}

void rank_sort(Ranked *items, size_t count)
{
    while (count > INSERTION_LIMIT) {
        const size_t place = partition(items, count);
        rank_sort(items, place);
        items += place + 1;
        count -= place + 1;
    }
    sort_few(items, count);
}

void rank_push(RankHeap *heap, Ranked item)
{
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 64;
        heap->items = g_renew(Ranked, heap->items, heap->capacity);
    }
    size_t place = heap->count++;
    for (; place > 0 && item < heap->items[(place - 1) / 2]; place = (place - 1) / 2)
        heap->items[place] = heap->items[(place - 1) / 2];
    heap->items[place] = item;
}

Ranked rank_pop(RankHeap *heap)
{
    Ranked *items = heap->items;
    const Ranked least = items[0], last = items[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += items[child + 1] < items[child];
        if (last <= items[child])
            break;
        items[place] = items[child];
    }
    items[place] = last;
    return least;
}
