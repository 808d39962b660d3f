#include "base/kernels/choice.h"

#include <glib.h>

const char *kernel_kind_name(KernelKind kind)
{
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[kind];
}

KernelKind kernel_kind(void)
{
#ifdef __x86_64__
    const char *wanted = g_getenv("EARMAP_KERNELS");
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi") ||
        g_strcmp0(wanted, kernel_kind_name(KERNELS_PORTABLE)) == 0)
        return KERNELS_PORTABLE;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512vnni") ||
        g_strcmp0(wanted, kernel_kind_name(KERNELS_AVX2)) == 0)
        return KERNELS_AVX2;
    return KERNELS_AVX512;
#else
    return KERNELS_PORTABLE;
#endif
}
