#include "tui/widgets/export_prompt.h"

#include "base/files.h"
#include "base/intern.h"
#include "base/stream.h"
#include "report/export.h"
#include "report/plot_table.h"
#include "tui/app.h"
#include "tui/databases.h"

static const char NOTHING[] = "there is nothing here to export now";

/* It is interned. */
static const char *source_of_view(App *app)
{
    const View *view = app_view(app);
    const char *own = view->source ? view->source(app, app_slot(app)->state) : NULL;
    g_autofree char *databases = own || !app->dataset ? NULL : databases_in_full(app);
    return intern(own ? own : databases);
}

/* What was typed, and the file that it names. The texts are interned. */
typedef struct Destination {
    const char *text, *path, *source;
    GPtrArray *datasets; /* the engine's */
    bool exists;
} Destination;

static void destination_free(void *data)
{
    g_ptr_array_unref(((Destination *)data)->datasets);
    g_free(data);
}

static bool check_destination(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    Destination *destination = data;
    const char *path = destination->path;
    bool is_data = destination->source && file_is_same(path, destination->source);
    for (size_t i = 0; i < destination->datasets->len; i++)
        is_data |= file_is_among(path, ((const Dataset *)destination->datasets->pdata[i])->files);
    if (!*path || stream_is_named(path))
        return fail(error, ERROR_USAGE, "give the name of a plain file");
    if (is_data)
        return fail(error, ERROR_USAGE, "%s is a file of the data; type another name", path);
    destination->exists = g_file_test(path, G_FILE_TEST_EXISTS);
    return file_check_writable(path, error);
}

static void start_writer(App *app, void *data)
{
    const Destination *destination = data;
    const bool needs_leave =
        destination->exists && destination->path != app->prompt->path_to_replace;
    app->prompt->path_to_replace = destination->exists ? destination->path : NULL;
    g_autoptr(GError) error = NULL;
    if (needs_leave)
        g_set_error(&error, EARMAP_ERROR, ERROR_USAGE,
                    "%s exists. Press Enter again to replace it, or type another name.",
                    destination->path);
    if (!needs_leave && app->prompt->writer(app, destination->text, &error))
        prompt_close(app);
    else
        prompt_refuse(app, NULL, error);
}

static void check_then_write(App *app, const char *text, const char *path)
{
    static const TaskKind checking = {.work = check_destination,
                                      .finish = start_writer,
                                      .failed = prompt_refuse,
                                      .free = destination_free};
    const Destination destination = {.text = intern(text),
                                     .path = intern(path),
                                     .source = source_of_view(app),
                                     .datasets = databases_all(app)};
    prompt_await(app, &checking, g_memdup2(&destination, sizeof destination));
}

static bool take_path(App *app, const char *path, G_GNUC_UNUSED const void *subject,
                      G_GNUC_UNUSED GError **error)
{
    check_then_write(app, path, path);
    return true;
}

void ask_where_to_write(App *app, const char *question, const char *advice, const char *suggestion,
                        FileWriter *writer)
{
    prompt_open_file(app, question, advice, suggestion, take_path, NULL);
    app->prompt->writer = writer;
}

typedef struct Export {
    char *path;
    const char *source;
    FigureSize size;
    LateTable late;
    Table *table;
    GPtrArray *plots;
} Export;

static void export_free(Export *export)
{
    g_free(export->path);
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
        return export_plots(export->plots, export->source, export->path, export->size, error);
    /* Here, since freeing a long one takes time too. */
    g_autoptr(Table) table = g_steal_pointer(&export->table);
    if (export->late.make)
        table = export->late.make(export->late.data);
    else if (!table)
        table = plots_as_table(export->plots);
    if (!table)
        return fail(error, ERROR_USAGE, NOTHING);
    return export_table(table, export->source, export->path, error);
}

static void tell_of_export(App *app, void *data)
{
    app_tell(app, TONE_GOOD, "Wrote %s", ((const Export *)data)->path);
}

static const TaskKind EXPORTING = {
    .work = write_export, .finish = tell_of_export, .free = (GDestroyNotify)export_free};

/* A plot's name may be followed by a size, which this cuts off. */
static bool read_destination(char *path, FigureSize *size, GError **error)
{
    char *space = strrchr(path, ' ');
    *size = FIGURE_SLIDE;
    if (export_is_table(path) || export_is_plot(path))
        return true;
    if (space)
        *space = '\0';
    if (space && export_is_plot(g_strchomp(path)))
        return figure_size_parse(space[1] ? space + 1 : NULL, size, error);
    return fail(error, ERROR_USAGE,
                "end the name in " EXPORT_TABLE_ENDINGS " for the table, or " EXPORT_PLOT_ENDINGS
                " for the plot");
}

static bool start_export(App *app, const char *text, GError **error)
{
    const View *view = app_view(app);
    void *state = app_slot(app)->state;
    if (!app_view_can_work(app) || !view->plots)
        return fail(error, ERROR_USAGE, NOTHING);
    g_autoptr(Export) export = g_new(Export, 1);
    *export = (Export){.path = g_strdup(text), .source = source_of_view(app)};
    read_destination(export->path, &export->size, NULL);
    const bool is_table = export_is_table(export->path);
    if (is_table && view->late_table)
        export->late = view->late_table(app, state);
    if (is_table && view->table && !export->late.make)
        export->table = view->table(app, state);
    const bool has_table = export->table || export->late.make;
    if (!has_table)
        export->plots = view->plots(app, state);
    if (!has_table && !(export->plots && export->plots->len > 0))
        return fail(error, ERROR_USAGE, "%s",
                    is_table ? NOTHING
                             : "there is no plot here now; a table is " EXPORT_TABLE_ENDINGS);
    app_tell(app, TONE_PLAIN, "Writing %s", export->path);
    app_start_task(app, &EXPORTING, g_steal_pointer(&export));
    return true;
}

static bool take_export(App *app, const char *text, G_GNUC_UNUSED const void *subject,
                        GError **error)
{
    g_autofree char *path = g_strdup(text);
    if (!read_destination(path, &(FigureSize){0}, error))
        return false;
    check_then_write(app, text, path);
    return true;
}

void ask_for_export(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    const View *view = app_view(app);
    if (!app_view_can_work(app) || !view->plots)
        return;
    g_autofree char *name = g_ascii_strdown(view->name, -1);
    g_autofree char *suggestion =
        g_strconcat(name, view->keeps_settings || !view_settings(view) ? ".csv" : ".svg", NULL);
    prompt_open_file(app, "Export to",
                     "The table or the plot's numbers as " EXPORT_TABLE_ENDINGS
                     "; the plot as " EXPORT_PLOT_ENDINGS
                     ". A size may follow: plot.pdf column, or page, slide or 85x60mm.",
                     suggestion, take_export, NULL);
    app->prompt->writer = start_export;
}
