#include "tui/widgets/export_prompt.h"

#include "base/stream.h"
#include "report/export.h"
#include "tui/app.h"

static bool take_path(App *app, const char *text, G_GNUC_UNUSED const void *subject, GError **error)
{
    g_autofree char *path = g_str_has_prefix(text, "~/")
                                ? g_build_filename(g_get_home_dir(), text + 2, NULL)
                                : g_strdup(text);
    if (!*path)
        return fail(error, ERROR_USAGE, "give the name of a file");
    if (stream_is_named(path))
        return fail(error, ERROR_USAGE, "give the name of a plain file");
    if (dataset_holds_file(app->dataset, path))
        return fail(error, ERROR_USAGE, "%s is a file of the database; type another name", text);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && g_strcmp0(path, app->path_to_replace) != 0) {
        g_free(app->path_to_replace);
        app->path_to_replace = g_strdup(path);
        return fail(error, ERROR_USAGE,
                    "%s exists. Press Enter again to replace it, or type another name.", text);
    }
    if (!app->writer(app, path, error))
        return false;
    if (!app->message)
        app_tell(app, TONE_GOOD, "Wrote %s", path);
    return true;
}

void ask_where_to_write(App *app, const char *question, const char *advice, const char *suggestion,
                        FileWriter *writer)
{
    g_clear_pointer(&app->path_to_replace, g_free);
    app->writer = writer;
    prompt_open(app, question, advice, suggestion, take_path, NULL);
}

static bool export_view(App *app, const char *path, GError **error)
{
    const View *view = app_view(app);
    void *state = app_slot(app)->state;
    const char *source = view->source ? view->source(app, state) : app->dataset->name;
    if (export_is_table(path)) {
        g_autoptr(Table) table = view->table ? view->table(app, state) : NULL;
        return table ? export_table(table, source, path, error)
                     : fail(error, ERROR_USAGE,
                            "there is no table here now; a plot is " EXPORT_PLOT_ENDINGS);
    }
    if (!export_is_plot(path))
        return fail(error, ERROR_USAGE,
                    "end the name in " EXPORT_TABLE_ENDINGS
                    " for the table, or " EXPORT_PLOT_ENDINGS " for the plot");
    g_autoptr(GPtrArray) plots = view->plots(app, state);
    return plots ? export_plots(plots, source, path, error)
                 : fail(error, ERROR_USAGE,
                        "there is no plot here now; a table is " EXPORT_TABLE_ENDINGS);
}

void ask_for_export(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    if (!app_view_can_work(app))
        return;
    const View *view = app_view(app);
    g_autofree char *name = g_ascii_strdown(view->name, -1);
    g_autofree char *suggestion = g_strconcat(
        name, view->keeps_settings_open || !view_settings(view) ? ".csv" : ".svg", NULL);
    ask_where_to_write(app, "Export to",
                       "The table as " EXPORT_TABLE_ENDINGS "; the plot as " EXPORT_PLOT_ENDINGS,
                       suggestion, export_view);
}
