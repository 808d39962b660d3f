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

/* A name that was typed. The disk is asked about it in a task, and the prompt is put back if it
 * will not do. */
typedef struct Destination {
    char *text, *path, *source;
    GPtrArray *datasets; /* the engine's */
    bool may_replace, exists;
    PromptAnswer *answer;
} Destination;

static const char EXPORT_QUESTION[] = "Export to",
                  EXPORT_ADVICE[] =
                      "The table or the plot's numbers as " EXPORT_TABLE_ENDINGS
                      "; the plot as " EXPORT_PLOT_ENDINGS
                      ". A size may follow: plot.pdf column, or page, slide or 85x60mm.";

static Destination destination_new(App *app, const char *text, const char *path,
                                   PromptAnswer *answer)
{
    Destination destination = {.text = g_strdup(text),
                               .path = g_strdup(path),
                               .source = source_of_view(app),
                               .datasets = g_ptr_array_new(),
                               .may_replace = g_strcmp0(path, app->path_to_replace) == 0,
                               .answer = answer};
    for (SettingList each = SETTING_LIST(&SETTING_DATA, &SETTING_TEST_ON, &SETTING_ALSO_TRAIN);
         app->dataset && *each; each++) {
        g_auto(GStrv) names =
            g_strsplit(settings_text(app->settings, *each), DATABASE_SEPARATOR, 0);
        for (char **name = names; *name; name++)
            g_ptr_array_add(destination.datasets, (void *)engine_data(app->engine, *name));
    }
    return destination;
}

static void destination_clear(Destination *destination)
{
    g_free(destination->text);
    g_free(destination->path);
    g_free(destination->source);
    g_clear_pointer(&destination->datasets, g_ptr_array_unref);
}

static bool may_write(Destination *destination, GError **error)
{
    const char *path = destination->path;
    bool is_data = file_is_same(path, destination->source);
    for (size_t i = 0; i < destination->datasets->len; i++) {
        const Dataset *dataset = destination->datasets->pdata[i];
        is_data |= dataset && file_is_among(path, dataset->files);
    }
    if (!*path)
        return fail(error, ERROR_USAGE, "give the name of a file");
    if (stream_is_named(path))
        return fail(error, ERROR_USAGE, "give the name of a plain file");
    if (is_data)
        return fail(error, ERROR_USAGE, "%s is a file of the data; type another name", path);
    destination->exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (destination->exists && !destination->may_replace)
        return fail(error, ERROR_USAGE,
                    "%s exists. Press Enter again to replace it, or type another name.", path);
    return file_check_writable(path, error);
}

static void ask_again(App *app, const Destination *destination, const char *question,
                      const char *advice, const GError *error)
{
    g_free(app->path_to_replace);
    app->path_to_replace = destination->exists ? g_strdup(destination->path) : NULL;
    if (!app->prompt)
        prompt_open_file(app, question, advice, destination->text, destination->answer, NULL);
    app_tell(app, TONE_BAD, "%s", error->message);
}

static bool check_destination(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    return may_write(data, error);
}

static void start_writer(App *app, void *data, const GError *refusal)
{
    const Destination *destination = data;
    g_autoptr(GError) error = NULL;
    if (refusal || !app->writer(app, destination->path, &error))
        ask_again(app, destination, "Write to", "Tab completes the name",
                  refusal ? refusal : error);
}

static void destination_free(void *destination)
{
    destination_clear(destination);
    g_free(destination);
}

static const TaskKind CHECKING = {
    .work = check_destination, .finish = start_writer, .free = destination_free};

static bool take_path(App *app, const char *path, G_GNUC_UNUSED const void *subject,
                      G_GNUC_UNUSED GError **error)
{
    const Destination destination = destination_new(app, path, path, take_path);
    app_start_task(app, &CHECKING, g_memdup2(&destination, sizeof destination));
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
    Destination destination;
    FigureSize size;
    LateTable late;
    Table *table;
    GPtrArray *plots;
} Export;

static void export_free(Export *export)
{
    destination_clear(&export->destination);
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
    const char *path = export->destination.path, *source = export->destination.source;
    if (!may_write(&export->destination, error))
        return false;
    if (export_is_plot(path))
        return export_plots_sized(export->plots, source, path, export->size, error);
    /* Here, since freeing a long one takes time too. */
    g_autoptr(Table) table = g_steal_pointer(&export->table);
    if (export->late.make)
        table = export->late.make(export->late.data);
    else if (!table)
        table = plots_as_table(export->plots);
    if (!table)
        return fail(error, ERROR_USAGE, "there is nothing here to export now");
    return export_table(table, source, path, error);
}

static void tell_of_export(App *app, void *data, const GError *error)
{
    const Export *export = data;
    if (error)
        ask_again(app, &export->destination, EXPORT_QUESTION, EXPORT_ADVICE, error);
    else
        app_tell(app, TONE_GOOD, "Wrote %s", export->destination.path);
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

static bool start_export(App *app, const char *text, G_GNUC_UNUSED const void *subject,
                         GError **error)
{
    const View *view = app_view(app);
    void *state = app_slot(app)->state;
    g_autoptr(Export) export = g_new0(Export, 1);
    g_autofree char *path = g_strdup(text);
    if (!read_destination(path, &export->size, error))
        return false;
    if (!app_view_can_work(app))
        return fail(error, ERROR_USAGE, "there is nothing here to export now");
    if (export_is_table(path) && view->late_table)
        export->late = view->late_table(app, state);
    if (export_is_table(path) && view->table && !export->late.make)
        export->table = view->table(app, state);
    const bool has_table = export->table || export->late.make;
    if (!has_table)
        export->plots = view->plots(app, state);
    if (!has_table && !(export->plots && export->plots->len > 0))
        return fail(error, ERROR_USAGE, "%s",
                    export_is_table(path)
                        ? "there is nothing here to export now"
                        : "there is no plot here now; a table is " EXPORT_TABLE_ENDINGS);
    export->destination = destination_new(app, text, path, start_export);
    app_tell(app, TONE_PLAIN, "Writing %s", path);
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
    prompt_open_file(app, EXPORT_QUESTION, EXPORT_ADVICE, suggestion, start_export, NULL);
}
