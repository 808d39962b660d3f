#include "report/export.h"

#include "base/files.h"
#include "report/figure.h"
#include "report/table_formats.h"

#include <string.h>

static const char *const TABLE_ENDINGS[] = {".csv", ".md", ".tex", NULL};
static const char *const PLOT_ENDINGS[] = {
    [FIGURE_SVG] = ".svg", [FIGURE_PDF] = ".pdf", [FIGURE_PNG] = ".png", NULL};

/* -1 if it has none of them. */
static int ending_of(const char *path, const char *const *endings)
{
    const char *dot = strrchr(path, '.');
    for (int i = 0; dot && endings[i]; i++) {
        if (g_ascii_strcasecmp(dot, endings[i]) == 0)
            return i;
    }
    return -1;
}

bool export_is_table(const char *path)
{
    return ending_of(path, TABLE_ENDINGS) >= 0;
}

bool export_is_plot(const char *path)
{
    return ending_of(path, PLOT_ENDINGS) >= 0;
}

bool export_table(Table *table, const char *source, const char *path, GError **error)
{
    static void (*const formats[])(const Table *, GString *) = {table_as_csv, table_as_markdown,
                                                                table_as_latex};
    const int ending = ending_of(path, TABLE_ENDINGS);
    if (ending < 0)
        return fail(error, ERROR_USAGE, "%s: a table's name ends in " EXPORT_TABLE_ENDINGS, path);
    if (formats[ending] == table_as_csv)
        table_append_column(table, "data", source);
    else
        table_note(table, "Data: %s.", source);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Table) filled = table_without_empty_columns(table);
    formats[ending](filled, text);
    return file_write(path, text->str, text->len, error);
}

bool export_plots(const GPtrArray *plots, const char *source, const char *path, FigureSize size,
                  GError **error)
{
    const int ending = ending_of(path, PLOT_ENDINGS);
    if (ending < 0)
        return fail(error, ERROR_USAGE, "%s: a plot's name ends in " EXPORT_PLOT_ENDINGS, path);
    g_autoptr(GByteArray) bytes = figure_render(plots, source, (FigureFormat)ending, size, error);
    if (!bytes)
        g_prefix_error(error, "%s: ", path);
    return bytes && file_write(path, bytes->data, bytes->len, error);
}
