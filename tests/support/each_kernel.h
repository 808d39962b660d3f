/* Runs the tests once with each set of kernels that this processor has. */
#pragma once

#include "base/kernels/kernels.h"
#include "tests/support/test.h"

#define RUN_TESTS_WITH_EACH_KERNEL(...)                                                            \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        const char *const names[] = {"portable", "avx2", "avx512"};                                \
        int failures = 0;                                                                          \
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {                                         \
            g_setenv("EARMAP_KERNELS", names[i], true);                                            \
            if (i == 0 || g_str_equal(kernels()->name, names[i]))                                  \
                failures += cmocka_run_group_tests_name(names[i], tests, NULL, NULL);              \
        }                                                                                          \
        return failures;                                                                           \
    }
