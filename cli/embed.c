#include "cli/embed.h"

#include "cli/figures.h"
#include "datasets/point_file.h"
#include "points/point_remarks.h"
#include "report/embedding_json.h"
#include "report/embedding_plots.h"

/* Beside a far outlier, the other points differ only in the last of these. */
enum { JSON_DIGITS = 15 };

/* The run's requests, in order: a wrong colour fails before any long work. The last three are only
 * for figures. */
enum {
    POINTS,
    SHADING,
    CLASSES,
    RESULT,
    PLACING,
    FIDELITY,
    ACCURACY,
    COLOURS,
    DISTANCES,
    CURVE,
    REQUEST_COUNT
};

const Option OPTION_COLOR = {"color", "COLUMN", .help = "The same as --colour"};

bool invocation_point_settings(const Invocation *invocation, Settings *settings, GError **error)
{
    const char *colour = option_text(invocation, &OPTION_COLOR);
    return invocation_settings(invocation, settings, error) &&
           (!colour || settings_parse(settings, &SETTING_COLOUR, colour, error));
}

static const void *await_value(const Run *run, size_t index, GError **error)
{
    g_auto(ProgressLine) line = {"embed", 0};
    while (!run_value(run, index) && run_wait(run))
        progress_show(&line, run_activity(run, index).fraction);
    if (!run_value(run, index))
        g_propagate_error(error, g_error_copy(run_error(run)));
    return run_value(run, index);
}

/* NULL without new points. */
static const Placement *placing_of(const Run *run)
{
    return run_request(run, PLACING)->stage == &STAGE_PLACING ? run_value(run, PLACING) : NULL;
}

/* The points that are printed: the new ones if there are any. */
static const PointTable *printed_points(const Run *run, Placed *placed)
{
    const Placement *placing = placing_of(run);
    placed->result = run_value(run, RESULT);
    placed->embedding = placing ? &placing->embedding : &placed->result->embedding;
    return placing ? placing->table : ((const PointSet *)run_value(run, POINTS))->table;
}

static Table *coordinates_of(const Run *run, bool needs_header)
{
    Placed placed;
    const PointTable *table = printed_points(run, &placed);
    g_autoptr(GArray) each = g_array_new(false, false, sizeof placed);
    return embedded_points_table(table, g_array_append_val(each, placed), NULL,
                                 needs_header || table->has_header);
}

static void print_as_json(const Run *run)
{
    Placed placed;
    const PointTable *table = printed_points(run, &placed);
    const EmbeddingReport report = {.set = run_value(run, POINTS),
                                    .result = placed.result,
                                    .fidelity = run_value(run, FIDELITY),
                                    .classes = run_value(run, CLASSES),
                                    .accuracy = run_value(run, ACCURACY),
                                    .placing = placing_of(run)};
    g_autoptr(json_t) json = embedding_as_json(&report);
    json_object_set_new(json, "points", embedded_points_as_json(table, placed));
    json_dumpf(json, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
}

/* A new array of texts. */
static GPtrArray *figure_lines(const Run *run)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, fidelity_text(run_value(run, RESULT), run_value(run, FIDELITY)));
    char *accuracy =
        accuracy_text(run_value(run, ACCURACY), ((const Shading *)run_value(run, CLASSES))->label);
    if (accuracy)
        g_ptr_array_add(lines, accuracy);
    if (placing_of(run)) {
        g_autofree char *fit = fit_text(placing_of(run)->fit);
        g_ptr_array_add(lines, g_strconcat("the new points keep ", fit, NULL));
    }
    return lines;
}

/* The quality is worked out while the table is made. CSV has no place for it, so there it is a
 * remark. */
static bool print_embedding(const Run *run, Format format, GError **error)
{
    const EmbeddingResult *result = run_value(run, RESULT);
    g_autoptr(GPtrArray) remarks = embedding_result_remarks(run_value(run, POINTS), result);
    remark_each("", remarks);
    if (format == FORMAT_CSV)
        print_table(format, coordinates_of(run, false));
    if (!await_value(run, ACCURACY, error))
        return false;
    g_autoptr(GPtrArray) lines = figure_lines(run);
    if (format == FORMAT_JSON) {
        print_as_json(run);
    } else if (format == FORMAT_CSV) {
        fflush(stdout);
        remark_each("", lines);
    } else {
        Table *table = coordinates_of(run, true);
        for (size_t i = 0; i < lines->len; i++)
            table_note(table, "%s: %s.", result->embedder->choice.label,
                       (const char *)lines->pdata[i]);
        print_table(format, table);
    }
    return true;
}

static bool write_figure(const Invocation *invocation, const Run *run, const char *kind,
                         GPtrArray *plots, GError **error)
{
    const PointSet *set = run_value(run, POINTS);
    const EmbeddingResult *result = run_value(run, RESULT);
    g_autofree char *name = g_strconcat(result->embedder->choice.name, "-", kind, NULL);
    return figures_write(invocation, set->table->name, name, plots, error);
}

static bool write_figures(const Invocation *invocation, const Run *run, GError **error)
{
    if (!await_value(run, CURVE, error))
        return false;
    const PointSet *set = run_value(run, POINTS);
    const EmbeddingResult *result = run_value(run, RESULT);
    const Camera camera = camera_flat();
    g_autoptr(GPtrArray) curves = g_ptr_array_new();
    g_ptr_array_add(curves, (void *)run_value(run, CURVE));
    Plot *plot = embedding_result_plot(set, result, run_value(run, COLOURS), &camera);
    plot_set_figures(plot, run_value(run, FIDELITY), run_value(run, ACCURACY), false);
    Plot *placed = placing_of(run) ? placing_plot(plot, result, placing_of(run),
                                                  run_value(run, SHADING), &camera)
                                   : NULL;
    return write_figure(invocation, run, "embedding", plots_of(plot, placed), error) &&
           write_figure(invocation, run, "shepard",
                        plots_of(shepard_plot(set, result, run_value(run, DISTANCES)), NULL),
                        error) &&
           write_figure(invocation, run, "dimensions", curve_plots(curves), error);
}

static void remark_on_unread(const Invocation *invocation, const Embedder *embedder)
{
    g_autoptr(GPtrArray) of_any = settings_offered(SETTING_LIST(&SETTING_EMBEDDER));
    EACH_SETTING (setting, of_any) {
        const bool is_common = setting == &SETTING_EMBEDDER || setting == &SETTING_SEED;
        if (!is_common && setting_given(invocation, setting) && !embedder_reads(embedder, setting))
            remark(NAMING("%s") " makes no difference to %s", setting->name,
                   embedder->choice.label);
    }
}

/* Registers its points, and names them in a setting. */
static const PointTable *read_points(Engine *engine, const char *path, const PointTable *fitted,
                                     Settings *settings, GError **error)
{
    const Setting *setting = fitted ? &SETTING_NEW_TABLE : &SETTING_POINT_TABLE;
    PointTable *table =
        point_file_read(path, *settings, fitted, &(Work){.pool = engine_pool(engine)}, error);
    *settings = settings_with(*settings, setting, setting->name);
    return table ? engine_register(engine, setting->name, table, (GDestroyNotify)point_table_free)
                 : NULL;
}

static Run *start_run(Engine *engine, Settings settings, bool has_figures)
{
    const bool has_new_points = !settings_is_default(settings, &SETTING_NEW_TABLE);
    const Stage *const stages[REQUEST_COUNT] = {
        [POINTS] = &STAGE_POINT_SET,
        [SHADING] = &STAGE_SHADING,
        [CLASSES] = &STAGE_CLASSES,
        [RESULT] = &STAGE_EMBEDDING_RESULT,
        [PLACING] = has_new_points ? &STAGE_PLACING : &STAGE_EMBEDDING_RESULT,
        [FIDELITY] = &STAGE_FIDELITY,
        [ACCURACY] = &STAGE_ACCURACY,
        [COLOURS] = colours_by_misplacement(settings) ? &STAGE_MISPLACEMENT : &STAGE_SHADING,
        [DISTANCES] = &STAGE_DISTANCES,
        [CURVE] = &STAGE_CURVE};
    Request requests[REQUEST_COUNT];
    for (size_t i = 0; i < REQUEST_COUNT; i++)
        requests[i] = (Request){.stage = stages[i], .settings = settings, .follows = true};
    return run_start(engine, requests, has_figures ? REQUEST_COUNT : ACCURACY + 1);
}

static bool embed(const Invocation *invocation, GError **error)
{
    Settings settings = settings_with((Settings){0}, &SETTING_SHAPE, SHAPE_FILE);
    if (!invocation_point_settings(invocation, &settings, error) ||
        !figures_prepare(invocation, error))
        return false;
    remark_on_unread(invocation, embedder_of(settings));
    const bool has_figures = option_text(invocation, &OPTION_FIGURES);
    const char *new_path = setting_given(invocation, &SETTING_TRANSFORM);
    g_autoptr(Engine) engine = engine_new(invocation->threads, 0);
    const PointTable *table = read_points(engine, invocation->operands[0], NULL, &settings, error);
    const PointTable *fresh =
        table && new_path ? read_points(engine, new_path, table, &settings, error) : NULL;
    if (!table || (new_path && !fresh))
        return false;
    g_autoptr(Run) run = start_run(engine, settings, has_figures);
    const PointSet *set = await_value(run, POINTS, error);
    if (!set)
        return false;
    remark_each(table->name, set->remarks);
    if (fresh) {
        g_autoptr(GPtrArray) remarks = point_table_remarks(fresh);
        remark_each(fresh->name, remarks);
    }
    if (!await_value(run, PLACING, error))
        return false;
    const Format format = (Format)option_choice(invocation, &OPTION_FORMAT, FORMAT_CSV);
    /* The figures go first, since a reader such as head ends the program when it has enough. */
    const bool has_drawn = !has_figures || write_figures(invocation, run, error);
    return print_embedding(run, format, has_drawn ? error : NULL) && has_drawn;
}

const Command COMMAND_EMBED = {
    "embed",
    "Embed a table of points in few dimensions, and score the result",
    "FILE",
    1,
    1,
    .settings = SETTING_LIST(&SETTING_EMBEDDER, &SETTING_PICTURE_DIMS, &SETTING_POINT_METRIC,
                             &SETTING_TRANSFORM, &SETTING_ONLY, POINT_FILE_SETTINGS,
                             &SETTING_STANDARDIZE, &SETTING_COLOUR, &SETTING_DISTANCES),
    .options = {&OPTION_COLOR, FIGURE_OPTIONS, &OPTION_THREADS, &OPTION_FORMAT},
    .run = embed,
};
