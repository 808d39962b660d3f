/* Runs the tests once with each set of kernels that this processor has. */
#pragma once

#include "base/kernels/choice.h"
#include "tests/support/test.h"

#define RUN_TESTS_WITH_EACH_KERNEL(...)                                                            \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        int failures = 0;                                                                          \
        for (KernelKind kind = KERNELS_PORTABLE; kind <= KERNELS_AVX512; kind++) {                 \
            g_setenv("EARMAP_KERNELS", kernel_kind_name(kind), true);                              \
            if (kernel_kind() == kind)                                                             \
                failures +=                                                                        \
                    cmocka_run_group_tests_name(kernel_kind_name(kind), tests, NULL, NULL);        \
        }                                                                                          \
        return failures;                                                                           \
    }
