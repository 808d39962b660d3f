/* Inflating a SOFA file's samples on the caller's own thread. netCDF would do it behind the HDF5
 * lock, and it is nine tenths of the time that a file takes to read. */
#pragma once

#include "base/matrix.h"

typedef struct SofaChunks SofaChunks;

/* The chunks of a variable as they are stored, or NULL unless they are as SOFA's own tools write
 * them: [measurement][ear][time] in doubles, shuffled and deflated. The caller holds the lock. */
SofaChunks *sofa_chunks_read(const char *path, const char *variable, size_t count, size_t length);
void sofa_chunks_free(SofaChunks *chunks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SofaChunks, sofa_chunks_free)

/* Sets `samples`, [ear and measurement][time]. False if a chunk is damaged. It needs no lock. */
bool sofa_chunks_inflate(const SofaChunks *chunks, Matrix samples);
