#include "hrtf/decomposition.h"

#include <string.h>

KERNEL void average_part(Matrix spectra_db, float *average_db)
{
    memset(average_db, 0, spectra_db.stride * sizeof(float));
    for (size_t row = 0; row < spectra_db.rows; row++)
        row_add(average_db, 1 / (float)spectra_db.rows, matrix_row(spectra_db, row),
                spectra_db.stride);
}

typedef struct Exchange {
    uint8_t low, high;
} Exchange;

/* Batcher's merge exchange (Knuth 5.2.2 M): a fixed list of swaps, so it sorts all lanes
 * at once. */
static size_t list_exchanges(size_t count, Exchange *exchanges)
{
    size_t listed = 0;
    const size_t top = count > 1 ? (size_t)1 << (g_bit_storage(count - 1) - 1) : 0;
    for (size_t p = top; p > 0; p /= 2) {
        for (size_t q = top, wanted = 0, gap = p; gap > 0; gap = q - p, q /= 2, wanted = p) {
            for (size_t i = 0; i + gap < count; i++) {
                if ((i & p) == wanted)
                    exchanges[listed++] = (Exchange){(uint8_t)i, (uint8_t)(i + gap)};
            }
        }
    }
    return listed;
}

/* The average part cancels: removing it first would lower the median by just as much. */
KERNEL void intraconic_part(const Grid *grid, Matrix spectra_db, Matrix intraconic_db)
{
    const size_t count = grid->elevation_count;
    Exchange exchanges[GRID_MAX_ELEVATIONS * GRID_MAX_ELEVATIONS / 2];
    const size_t exchange_count = list_exchanges(count, exchanges);
    for (size_t first = 0; first < spectra_db.rows; first += count) {
        for (size_t bin = 0; bin < spectra_db.stride; bin += VEC_LANES) {
            Vec sorted[GRID_MAX_ELEVATIONS];
            for (size_t i = 0; i < count; i++)
                sorted[i] = vec_load(matrix_row(spectra_db, first + i) + bin);
            for (size_t i = 0; i < exchange_count; i++) {
                const Vec a = sorted[exchanges[i].low], b = sorted[exchanges[i].high];
                sorted[exchanges[i].low] = vec_min(a, b);
                sorted[exchanges[i].high] = vec_max(a, b);
            }
            const Vec median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
            for (size_t i = first; i < first + count; i++)
                vec_store(matrix_row(intraconic_db, i) + bin,
                          vec_load(matrix_row(spectra_db, i) + bin) - median);
        }
    }
}
