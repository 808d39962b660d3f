/* What every test uses. */
#pragma once

#include "base/matrix.h"
#include "base/random.h"
#include "base/work.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

/* cmocka has a macro of this name too. */
#undef fail
#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)
#define CASE cmocka_unit_test

#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);                        \
    }

/* Unlike cmocka's own, these are known not to return when they fail, and NAN never passes. */
#define check(condition, ...)                                                                      \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, __VA_ARGS__))
#define check_that(condition) check(condition, "%s", #condition)
#define check_near(actual, expected, tolerance)                                                    \
    check_between(actual, (expected) - (tolerance), (expected) + (tolerance))
#define check_between(actual, low, high) check_range(__FILE__, __LINE__, #actual, actual, low, high)
#define check_contains(text, part) check(strstr(text, part), "no '%s' in:\n%s", part, text)

_Noreturn void check_failed(const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void check_range(const char *file, int line, const char *name, double actual, double low,
                 double high);

/* The tests run in a new folder that is also their home, with no data in it. */
int scratch_enter(void **state);
int scratch_leave(void **state);

/* A path under the folder of real data. Skips the test if there is none. */
char *real_data(const char *relative);

/* How long to wait for a state before failing: EARMAP_TEST_PATIENCE seconds, or two minutes. */
int patience_ms(void);

char *source_path(const char *relative);
char *read_text(const char *path);
void write_text(const char *path, const char *text);

/* On this thread alone. */
extern const Work ALONE;

Matrix random_matrix(gsl_rng *random, size_t rows, size_t cols);
bool matrices_are_equal(Matrix a, Matrix b);
double distance_between(const float *a, const float *b, size_t dims);

/* The largest difference between the distances within two sets of points, over the largest. */
double shape_error(Matrix a, Matrix b);
