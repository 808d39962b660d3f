/* What release 2.0 stored, for simulated ears, is in tests/release_2: runs in format 2 and a sweep
 * in format 1. Every later release must open them whole. tests/golden has those of release 1.0. */
#include "experiment/run_list.h"
#include "experiment/saved_run.h"
#include "settings/settings_json.h"
#include "tests/support/shell.h"

static void fill_store(void)
{
    g_autofree char *folder = source_path("tests/release_2");
    shell_do(
        "mkdir -p .local/state/earmap && cp -R '%s'/* .local/state/earmap && chmod -R u+w .local",
        folder);
}

static void check_same(double read, const json_t *stored)
{
    check_that(json_is_null(stored) ? isnan(read) : read == json_number_value(stored));
}

static void check_entry(const Result *result, json_t *entry)
{
    const Row row = {json_string_value(json_at(entry, "method")),
                     (size_t)number_at(entry, "count")};
    const char *key = json_string_value(json_at(entry, "score")),
               *column = json_string_value(json_object_get(entry, "column"));
    const json_t *values = json_object_get(entry, column ? "values" : "means");
    check_that(json_array_size(values) > 0);
    for (size_t i = 0; i < json_array_size(values); i++) {
        const Tally *tally =
            result_find(result, row, (Metric){key, column ? column : reading_place(i)});
        check(tally, "%s has no %s", row.method, key);
        check_same(tally->values[column ? i : 0], json_array_get(values, i));
    }
}

/* Two real numbers were stored as text. */
static void check_settings(const Result *result, json_t *stored)
{
    g_autoptr(json_t) read = settings_as_json(result->settings, result->study->settings);
    for (void *each = json_object_iter(stored); each; each = json_object_iter_next(stored, each)) {
        const json_t *then = json_object_iter_value(each),
                     *now = json_object_get(read, json_object_iter_key(each));
        const bool is_same =
            json_is_string(then) && json_is_real(now)
                ? g_ascii_strtod(json_string_value(then), NULL) == json_real_value(now)
                : json_equal(then, now);
        check(is_same, "the setting %s is not as it was stored", json_object_iter_key(each));
    }
}

TEST(every_figure_and_setting_of_a_run_is_read)
{
    fill_store();
    g_autoptr(GPtrArray) ids = store_ids();
    assert_int_equal(ids->len, 4);
    for (size_t i = 0; i < ids->len; i++) {
        g_autofree char *path = store_path(ids->pdata[i]);
        g_autoptr(json_t) stored = parse_json(read_text(path));
        g_autoptr(GError) error = NULL;
        g_autoptr(Result) result = saved_run_read(path, &error);
        check(result, "%s", error->message);
        check_that(result_is_whole(result) && saved_run_is_outdated(result));
        check_settings(result, json_at(stored, "settings"));
        for (size_t j = 0; j < json_array_size(json_at(stored, "figures/table")); j++)
            check_entry(result, json_at(stored, "figures/table/%zu", j));

        g_autoptr(json_t) merged =
            shell_json("earmap sweep --merge '%s' --format json --figures drawn", path);
        const size_t count = (size_t)number_at(stored, "summary/0/count");
        g_autofree char *column = count ? g_strdup_printf("%zu", count) : g_strdup("0.2-15");
        check_near(number_at(merged, "cells/0/results/%s/sd_db/%s",
                             json_string_value(json_at(stored, "summary/0/method")), column),
                   number_at(stored, "summary/0/values/0"), 1e-4);
    }
}

TEST(a_sweep_is_listed_with_its_cells)
{
    fill_store();
    g_autoptr(RunList) list = run_list_next(NULL, G_MAXINT);
    check_that(list->complaints->len == 0 && list->runs->len == 4 && list->sweeps->len == 1);
    const StoredSweep *sweep = list->sweeps->pdata[0];
    assert_string_equal(sweep->varied, "knn-subjects");
    assert_int_equal(g_strv_length(sweep->cells), 2);
    for (char **cell = sweep->cells; *cell; cell++)
        check_that(run_list_head(list, *cell));
}

RUN_TESTS(CASE(every_figure_and_setting_of_a_run_is_read), CASE(a_sweep_is_listed_with_its_cells))
