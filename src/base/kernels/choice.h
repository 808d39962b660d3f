/* A kernel is one of the hottest loops. It is written once, on the vectors of wide.h, in a folder
 * named kernels beside its method. There avx512.c, avx2.c and portable.c each compile a table of
 * them for one kind of processor, and this picks the table. */
#pragma once

#include "base/simd.h"

typedef enum { KERNELS_PORTABLE, KERNELS_AVX2, KERNELS_AVX512 } KernelKind;

/* The widest that the processor runs, or a narrower one that EARMAP_KERNELS names. */
KernelKind kernel_kind(void);

const char *kernel_kind_name(KernelKind kind);

/* The tables with this name, for a declaration; and a pointer to the one to use. */
#ifdef __x86_64__
#define KERNEL_TABLES(name) name##_PORTABLE, name##_AVX2, name##_AVX512
#define KERNEL_TABLE(name)                                                                         \
    ((const void *const[]){&name##_PORTABLE, &name##_AVX2, &name##_AVX512}[kernel_kind()])
#else
#define KERNEL_TABLES(name) name##_PORTABLE
#define KERNEL_TABLE(name) (&name##_PORTABLE)
#endif
