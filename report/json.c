#include "report/json.h"

#include <math.h>

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_figures(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_figure(values[i]));
    return array;
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_settings(const Settings *settings, unsigned purposes)
{
    json_t *object = json_object();
    EACH_SETTING (setting, purposes) {
        g_autofree char *text = setting_format(setting, settings);
        const int number = *(const int *)setting_value(setting, settings);
        const bool is_numeric = setting->kind == &KIND_NUMBER || setting->kind == &KIND_DOUBLING;
        json_object_set_new(object, setting->name,
                            setting->kind == &KIND_SWITCH          ? json_boolean(number)
                            : is_numeric && g_ascii_isdigit(*text) ? json_integer(number)
                                                                   : json_text(text));
    }
    return object;
}

json_t *json_dataset(const Origin *origin)
{
    json_t *names = json_array();
    for (size_t i = 0; i < origin->subject_names->len; i++)
        json_array_append_new(names, json_text(origin->subject_names->pdata[i]));
    return json_pack("{so si sb so}", "name", json_text(origin->dataset_name), "subjects",
                     (int)origin->subject_names->len, "simulated", origin->is_simulated,
                     "subject_names", names);
}

json_t *json_rows(const Table *table)
{
    json_t *rows = json_array();
    for (size_t row = 1; row < table->rows->len; row++) {
        json_t *object = json_object();
        for (size_t column = 0; column < table_columns(table); column++) {
            const Cell *cell = table_cell(table, row, column);
            json_object_set_new(object, table_cell(table, 0, column)->text,
                                cell->is_figure ? json_loads(cell->text, JSON_DECODE_ANY, NULL)
                                                : json_text(cell->text));
        }
        json_array_append_new(rows, object);
    }
    return rows;
}

/* A row for each number under `json`: the texts in `leading`, which ends with NULL, its path and
 * itself. */
static void add_numbers(Table *table, const char *const *leading, const char *path, json_t *json)
{
    if (json_is_number(json)) {
        table_headings(table, leading, g_strv_length((char **)leading));
        table_text(table, TONE_PLAIN, "%s", path + 1);
        table_exact(table, json_number_value(json));
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        g_autofree char *inner = g_strdup_printf("%s.%zu", path, i + 1);
        add_numbers(table, leading, inner, json_array_get(json, i));
    }
    for (void *member = json_object_iter(json); member;
         member = json_object_iter_next(json, member)) {
        g_autofree char *inner = g_strconcat(path, ".", json_object_iter_key(member), NULL);
        add_numbers(table, leading, inner, json_object_iter_value(member));
    }
}

Table *json_as_figures(json_t *json)
{
    Table *table = table_new("Figures");
    table_headings(table, (const char *[]){"figure", "value"}, 2);
    add_numbers(table, (const char *[]){NULL}, "", json);
    return table;
}

Table *json_as_tidy_table(const json_t *report, const char *heading)
{
    const char *dataset =
        json_string_value(json_object_get(json_object_get(report, "dataset"), "name"));
    Table *table = table_new("Figures");
    table_headings(table, (const char *[]){"dataset", heading, "figure", "value"}, 4);
    for (const char *const *name = (const char *[]){"results", "tests", NULL}; *name; name++) {
        json_t *part = json_object_get(report, *name);
        for (void *member = json_object_iter(part); member;
             member = json_object_iter_next(part, member))
            add_numbers(table, (const char *[]){dataset, json_object_iter_key(member), NULL}, "",
                        json_object_iter_value(member));
    }
    if (json_is_true(json_object_get(report, "leaked")))
        table_append_column(table, "warning", "leaked");
    return table;
}
