/* Large arrays, and how much room there is for them. */
#pragma once

#include "base/error.h"

/* Like g_new and g_new0, aligned to a cache line and on huge pages if large. Free with g_free. */
#define array_new(type, count) ((type *)memory_allocate((count), sizeof(type), false))
#define array_new0(type, count) ((type *)memory_allocate((count), sizeof(type), true))

void *memory_allocate(size_t count, size_t size, bool zeroed);

/* For a large array that a library has allocated and not yet filled. */
void memory_prefer_huge_pages(void *memory, size_t bytes);

/* From now on, freed memory stays with the process until memory_return_freed. The kernel would zero
 * it again for each fold, which is a tenth of a study's time. */
void memory_keep_freed(void);
void memory_return_freed(void);

/* Bytes that this process can still take: the least that the machine, its control group and its
 * resource limits allow. */
size_t memory_available(void);

/* The address space that ulimit -v and -d still allow; SIZE_MAX if they set no limit. */
size_t memory_address_room(void);

/* Fails with "`what` needs about N, and M is free; `remedy`" unless `bytes` are available. */
bool memory_require(size_t bytes, const char *what, const char *remedy, GError **error);
