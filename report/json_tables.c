#include "report/json_tables.h"

json_t *json_rows(const Table *shown)
{
    g_autoptr(Table) table = table_for_programs(shown);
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
    TABLE_HEADINGS(table, "figure", "value");
    add_numbers(table, (const char *[]){NULL}, "", json);
    return table;
}

Table *json_as_tidy_table(const json_t *report, const char *heading)
{
    const char *dataset =
        json_string_value(json_object_get(json_object_get(report, "dataset"), "name"));
    Table *table = table_new("Figures");
    TABLE_HEADINGS(table, "dataset", heading, "figure", "value");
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
