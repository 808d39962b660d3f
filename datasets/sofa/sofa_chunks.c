#include "datasets/sofa/sofa_chunks.h"

#include "base/memory.h"
#include "hrtf/direction.h"

#include <hdf5.h>
#include <string.h>
#include <zlib.h>

enum { MEASUREMENT, EAR, TIME, RANK };

/* Past these, reading through netCDF is no slower, or takes less memory. */
enum { MOST_CHUNKS = 4096, MOST_CHUNK_VALUES = 1 << 24 };

typedef struct Chunk {
    hsize_t corner[RANK];
    hsize_t size;
    Bytef *bytes;
} Chunk;

struct SofaChunks {
    hsize_t whole[RANK], shape[RANK];
    size_t count;
    Chunk *list;
};

void sofa_chunks_free(SofaChunks *chunks)
{
    for (size_t i = 0; i < chunks->count; i++)
        g_free(chunks->list[i].bytes);
    g_free(chunks->list);
    g_free(chunks);
}

static size_t values_in_chunk(const SofaChunks *chunks)
{
    return chunks->shape[MEASUREMENT] * chunks->shape[EAR] * chunks->shape[TIME];
}

static H5Z_filter_t filter_at(hid_t properties, unsigned place)
{
    return H5Pget_filter2(properties, place, NULL, &(size_t){0}, NULL, 0, NULL, NULL);
}

/* Sets the chunks' shape if so. */
static bool is_stored_as_usual(hid_t variable, SofaChunks *chunks)
{
    const hid_t type = H5Dget_type(variable), space = H5Dget_space(variable),
                properties = H5Dget_create_plist(variable);
    hsize_t whole[RANK];
    const bool is_usual =
        H5Tequal(type, H5T_IEEE_F64LE) > 0 && H5Sget_simple_extent_ndims(space) == RANK &&
        H5Sget_simple_extent_dims(space, whole, NULL) == RANK &&
        memcmp(whole, chunks->whole, sizeof whole) == 0 && H5Pget_nfilters(properties) == 2 &&
        filter_at(properties, 0) == H5Z_FILTER_SHUFFLE &&
        filter_at(properties, 1) == H5Z_FILTER_DEFLATE &&
        H5Pget_chunk(properties, RANK, chunks->shape) == RANK;
    H5Pclose(properties);
    H5Sclose(space);
    H5Tclose(type);
    for (size_t axis = 0; is_usual && axis < RANK; axis++) {
        if (chunks->shape[axis] < 1 || chunks->shape[axis] > whole[axis])
            return false;
    }
    return is_usual && values_in_chunk(chunks) <= MOST_CHUNK_VALUES;
}

static bool read_chunk(hid_t variable, const Chunk *chunk, uint32_t *skipped_filters)
{
#if H5_VERSION_GE(2, 0, 0)
    size_t size = chunk->size;
    return H5Dread_chunk2(variable, H5P_DEFAULT, chunk->corner, skipped_filters, chunk->bytes,
                          &size) >= 0;
#else
    return H5Dread_chunk(variable, H5P_DEFAULT, chunk->corner, skipped_filters, chunk->bytes) >= 0;
#endif
}

/* False if a chunk was never written, or skipped a filter. */
static bool read_stored(hid_t variable, SofaChunks *chunks)
{
    size_t across[RANK], count = 1;
    for (size_t axis = 0; axis < RANK; axis++) {
        across[axis] = (chunks->whole[axis] + chunks->shape[axis] - 1) / chunks->shape[axis];
        count *= across[axis];
    }
    if (count > MOST_CHUNKS)
        return false;
    chunks->list = g_new0(Chunk, count);
    chunks->count = count;
    for (size_t i = 0; i < count; i++) {
        Chunk *chunk = &chunks->list[i];
        for (size_t axis = RANK, rest = i; axis-- > 0; rest /= across[axis])
            chunk->corner[axis] = rest % across[axis] * chunks->shape[axis];
        if (H5Dget_chunk_storage_size(variable, chunk->corner, &chunk->size) < 0 ||
            chunk->size < 1 ||
            chunk->size > compressBound(values_in_chunk(chunks) * sizeof(double)))
            return false;
        chunk->bytes = array_new(Bytef, chunk->size);
        uint32_t skipped = 0;
        if (!read_chunk(variable, chunk, &skipped) || skipped)
            return false;
    }
    return true;
}

SofaChunks *sofa_chunks_read(const char *path, const char *variable, size_t count, size_t length)
{
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        return NULL;
    g_autoptr(SofaChunks) chunks = g_new(SofaChunks, 1);
    *chunks = (SofaChunks){.whole = {count, EAR_COUNT, length}};
    const hid_t data = H5Dopen2(file, variable, H5P_DEFAULT);
    const bool is_read = data >= 0 && is_stored_as_usual(data, chunks) && read_stored(data, chunks);
    if (data >= 0)
        H5Dclose(data);
    H5Fclose(file);
    return is_read ? g_steal_pointer(&chunks) : NULL;
}

/* Shuffling stores the first bytes of all `plane` values, then their second bytes, and so on. */
KERNEL static void unshuffle(const Bytef *restrict bytes, size_t plane, size_t count,
                             float *restrict samples)
{
    for (size_t i = 0; i < count; i++) {
        union {
            uint64_t bits;
            double value;
        } sample = {0};
        UNROLL
        for (size_t byte = 0; byte < sizeof sample; byte++)
            sample.bits |= (uint64_t)bytes[byte * plane + i] << (8 * byte);
        samples[i] = (float)sample.value;
    }
}

bool sofa_chunks_inflate(const SofaChunks *chunks, Matrix samples)
{
    const hsize_t *whole = chunks->whole, *shape = chunks->shape;
    const size_t plane = values_in_chunk(chunks);
    g_autofree Bytef *bytes = array_new(Bytef, plane * sizeof(double));
    for (const Chunk *chunk = chunks->list; chunk < chunks->list + chunks->count; chunk++) {
        uLongf size = plane * sizeof(double);
        if (uncompress(bytes, &size, chunk->bytes, chunk->size) != Z_OK ||
            size != plane * sizeof(double))
            return false;
        const size_t start = chunk->corner[TIME];
        for (size_t row = 0; row < shape[MEASUREMENT] * shape[EAR]; row++) {
            const size_t measurement = chunk->corner[MEASUREMENT] + row / shape[EAR],
                         ear = chunk->corner[EAR] + row % shape[EAR];
            if (measurement < whole[MEASUREMENT])
                unshuffle(bytes + row * shape[TIME], plane, MIN(shape[TIME], whole[TIME] - start),
                          matrix_row(samples, ear * whole[MEASUREMENT] + measurement) + start);
        }
    }
    return true;
}
