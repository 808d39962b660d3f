/* Release 2.0's figures on the simulated cohort, and runs saved by release 1.0. The files hold only
 * what rounding cannot move far: no lmmse near a singular matrix, and of a network only its mean
 * scores. Every number in them is checked. */
#include "tests/support/shell.h"

/* BLAS kernels differ in their last bits, and that is magnified by training a network, and by
 * the choices of lmmse-aic. */
static double tolerance_at(const char *path)
{
    const bool has_network = strstr(path, "-iso/sd_db") || strstr(path, "-pca/sd_db");
    return has_network || strstr(path, "lmmse-aic") ? 1e-3 : 2e-5;
}

static void check_holds(json_t *actual, json_t *expected, const char *path,
                        double (*tolerance)(const char *))
{
    check(actual, "%s is gone", path);
    if (json_is_number(expected)) {
        const double wanted = json_number_value(expected), got = json_number_value(actual);
        check(json_is_number(actual) &&
                  fabs(got - wanted) <= tolerance(path) * MAX(fabs(wanted), 1),
              "%s is %.9g, and was %.9g", path, got, wanted);
    } else if (!json_is_array(expected) && !json_is_object(expected)) {
        check(json_equal(actual, expected), "%s has changed", path);
    }
    check(json_array_size(actual) == json_array_size(expected), "%s has another length", path);
    for (size_t i = 0; i < json_array_size(expected); i++)
        check_holds(json_array_get(actual, i), json_array_get(expected, i), path, tolerance);
    for (void *member = json_object_iter(expected); member;
         member = json_object_iter_next(expected, member)) {
        g_autofree char *inner = g_strconcat(path, "/", json_object_iter_key(member), NULL);
        check_holds(json_object_get(actual, json_object_iter_key(member)),
                    json_object_iter_value(member), inner, tolerance);
    }
}

static json_t *golden(const char *name)
{
    g_autofree char *relative = g_strdup_printf("tests/golden/%s.json", name),
                    *path = source_path(relative);
    return parse_json(read_text(path));
}

TEST(the_commands_give_the_figures_and_keys_of_release_2)
{
    g_autofree char *path = source_path("tests/golden/commands"), *text = read_text(path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, " ", 2);
        g_autoptr(json_t) expected = golden(parts[0]),
                          actual = shell_json("earmap %s --format json", parts[1]);
        check_holds(actual, expected, parts[0], tolerance_at);
    }
}

static double printed_digits(G_GNUC_UNUSED const char *path)
{
    return 1e-8;
}

TEST(runs_saved_in_format_1_open_whole)
{
    static const char *const files[][2] = {{"5e9fac5a95241ede1ab16e56", "format_1_run"},
                                           {"21a42d3c90ecdcc5f49c4370", "format_1_sparse"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(json_t) expected = golden(files[i][1]),
                          merged = shell_json("earmap sweep --merge --format json "
                                              "\"$EARMAP_SOURCE\"/tests/golden/format_1/%s.json",
                                              files[i][0]);
        check_holds(json_at(merged, "cells/0"), expected, files[i][1], printed_digits);
    }
}

RUN_TESTS(CASE(the_commands_give_the_figures_and_keys_of_release_2),
          CASE(runs_saved_in_format_1_open_whole))
