#include "base/kernels/kernels.h"

#include <glib.h>

const Kernels *kernels(void)
{
#ifdef __x86_64__
    const char *wanted = g_getenv("EARMAP_KERNELS");
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi") || g_strcmp0(wanted, KERNELS_PORTABLE.name) == 0)
        return &KERNELS_PORTABLE;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512vnni") ||
        g_strcmp0(wanted, KERNELS_AVX2.name) == 0)
        return &KERNELS_AVX2;
    return &KERNELS_AVX512;
#else
    return &KERNELS_PORTABLE;
#endif
}
