#include "manifold/graph/kd_order.h"

#include "base/memory.h"
#include "base/rank.h"

enum { SPREAD_SAMPLES = 64 };

size_t kd_split(size_t count, size_t leaf_size)
{
    g_assert(leaf_size > 0);
    return round_up(count, leaf_size) / leaf_size / 2 * leaf_size;
}

INLINE size_t widest_column(Matrix coordinates, const Ranked *items, size_t count)
{
    const Vec origin = vec_load(matrix_row(coordinates, ranked_index(items[0])));
    Vec sum = {0}, squares = {0};
    float samples = 0;
    for (size_t i = 0; i < count; i += count / SPREAD_SAMPLES + 1) {
        const Vec offset = vec_load(matrix_row(coordinates, ranked_index(items[i]))) - origin;
        sum += offset;
        squares += offset * offset;
        samples++;
    }
    const Vec spread = squares - sum * sum / samples;
    size_t widest = 0;
    for (size_t col = 1; col < VEC_LANES; col++)
        widest = spread[col] > spread[widest] ? col : widest;
    return widest;
}

static void split(Matrix coordinates, Ranked *items, size_t count, size_t leaf_size)
{
    if (count <= leaf_size)
        return;
    const size_t col = widest_column(coordinates, items, count);
    for (size_t i = 0; i < count; i++) {
        const size_t row = ranked_index(items[i]);
        items[i] = ranked(matrix_row(coordinates, row)[col], row);
    }
    const size_t half = kd_split(count, leaf_size);
    rank_select(items, count, half);
    split(coordinates, items, half, leaf_size);
    split(coordinates, items + half, count - half, leaf_size);
}

uint32_t *kd_order(Matrix coordinates, size_t leaf_size)
{
    g_autofree Ranked *items = array_new(Ranked, coordinates.rows);
    for (size_t row = 0; row < coordinates.rows; row++)
        items[row] = ranked(0, row);
    split(coordinates, items, coordinates.rows, leaf_size);
    uint32_t *order = array_new(uint32_t, coordinates.rows);
    for (size_t i = 0; i < coordinates.rows; i++)
        order[i] = ranked_index(items[i]);
    return order;
}
