#include "tui/widgets/export_prompt.h"

#include "base/files.h"
#include "base/stream.h"
#include "report/export.h"
#include "report/plot_table.h"
#include "tui/app.h"
#include "tui/app_tasks.h"
#include "tui/databases.h"

static char *source_of_view(App *app)
{
    const View *view = app_view(app);
    const char *own = view->source ? view->source(app, app_slot(app)->state) : NULL;
    return own ? g_strdup(own) : databases_in_full(app);
}

static bool may_write(App *app, const char *path, GError **error)
{
    g_autofree char *source = source_of_view(app);
    if (!*path)
        return fail(error, ERROR_USAGE, "give the name of a file");
    if (stream_is_named(path))
        return fail(error, ERROR_USAGE, "give the name of a plain file");
    if (databases_hold_file(app, path) || file_is_same(path, source))
        return fail(error, ERROR_USAGE, "%s is a file of the data; type another name", path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && g_strcmp0(path, app->path_to_replace) != 0) {
        g_free(app->path_to_replace);
        app->path_to_replace = g_strdup(path);
        return fail(error, ERROR_USAGE,
                    "%s exists. Press Enter again to replace it, or type another name.", path);
    }
    return true;
}

static bool take_path(App *app, const char *path, G_GNUC_UNUSED const void *subject, GError **error)
{
    if (!may_write(app, path, error) || !app->writer(app, path, error))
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
    prompt_open_file(app, question, advice, suggestion, take_path, NULL);
}

typedef struct Export {
    char *path, *source;
    FigureSize size;
    LateTable late;
    Table *table;
    GPtrArray *plots;
} Export;

static void export_free(Export *export)
{
    g_free(export->path);
    g_free(export->source);
    if (export->late.make)
        export->late.free(export->late.data);
    g_clear_pointer(&export->table, table_free);
    g_clear_pointer(&export->plots, g_ptr_array_unref);
    g_free(export);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

static bool write_export(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    Export *export = data;
    if (export_is_plot(export->path))
        return export_plots_sized(export->plots, export->source, export->path, export->size, error);
    /* Here, since freeing a long one takes time too. */
    g_autoptr(Table) table = g_steal_pointer(&export->table);
    if (export->late.make)
        table = export->late.make(export->late.data);
    else if (!table)
        table = plots_as_table(export->plots);
    if (!table)
        return fail(error, ERROR_USAGE, "there is nothing here to export now");
    return export_table(table, export->source, export->path, error);
}

static void tell_of_export(App *app, void *data, const GError *error)
{
    const Export *export = data;
    if (error)
        app_tell(app, TONE_BAD, "%s", error->message);
    else
        app_tell(app, TONE_GOOD, "Wrote %s", export->path);
}

static const TaskKind EXPORTING = {
    .work = write_export, .finish = tell_of_export, .free = (GDestroyNotify)export_free};

/* A plot's name may be followed by a size. */
static bool read_destination(const char *text, Export *export, GError **error)
{
    const char *space = strrchr(text, ' ');
    export->path = g_strdup(text);
    export->size = FIGURE_SLIDE;
    if (export_is_table(text) || export_is_plot(text))
        return true;
    if (space)
        export->path[space - text] = '\0';
    if (space && export_is_plot(g_strchomp(export->path)))
        return figure_size_parse(space[1] ? space + 1 : NULL, &export->size, error);
    return fail(error, ERROR_USAGE,
                "end the name in " EXPORT_TABLE_ENDINGS " for the table, or " EXPORT_PLOT_ENDINGS
                " for the plot");
}

static bool start_export(App *app, const char *text, G_GNUC_UNUSED const void *subject,
                         GError **error)
{
    const View *view = app_view(app);
    void *state = app_slot(app)->state;
    g_autoptr(Export) export = g_new0(Export, 1);
    if (!read_destination(text, export, error))
        return false;
    if (!app_view_can_work(app))
        return fail(error, ERROR_USAGE, "there is nothing here to export now");
    if (export_is_table(export->path) && view->late_table)
        export->late = view->late_table(app, state);
    if (export_is_table(export->path) && view->table && !export->late.make)
        export->table = view->table(app, state);
    const bool has_table = export->table || export->late.make;
    if (!has_table)
        export->plots = view->plots(app, state);
    if (!has_table && !(export->plots && export->plots->len > 0))
        return fail(error, ERROR_USAGE, "%s",
                    export_is_table(export->path)
                        ? "there is nothing here to export now"
                        : "there is no plot here now; a table is " EXPORT_TABLE_ENDINGS);
    if (!may_write(app, export->path, error) || !file_check_writable(export->path, error))
        return false;
    export->source = source_of_view(app);
    app_tell(app, TONE_PLAIN, "Writing %s", export->path);
    app_start_task(app, &EXPORTING, g_steal_pointer(&export));
    return true;
}

void ask_for_export(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    if (!app_view_can_work(app))
        return;
    const View *view = app_view(app);
    g_autofree char *name = g_ascii_strdown(view->name, -1);
    g_autofree char *suggestion = g_strconcat(
        name, view->keeps_settings_open || !view_settings(view) ? ".csv" : ".svg", NULL);
    g_clear_pointer(&app->path_to_replace, g_free);
    prompt_open_file(app, "Export to",
                     "The table or the plot's numbers as " EXPORT_TABLE_ENDINGS
                     "; the plot as " EXPORT_PLOT_ENDINGS
                     ". A size may follow: plot.pdf column, or page, slide or 85x60mm.",
                     suggestion, start_export, NULL);
}
