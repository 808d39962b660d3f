#include "cli/figures.h"
#include "datasets/point_file.h"
#include "report/embedding_plots.h"
#include "report/embedding_tables.h"
#include "settings/settings_json.h"

#include <math.h>

/* Beside a far outlier, the other points differ only in the last of these. */
enum { JSON_DIGITS = 15 };

/* The run's requests, in order: a wrong colour fails before any long work. The last two are only
 * for figures. */
enum { POINTS, SHADING, RESULT, FIDELITY, DISTANCES, CURVE, REQUEST_COUNT };

static const void *await_value(const Run *run, size_t index, GError **error)
{
    g_auto(ProgressLine) line = {"embed", 0};
    while (!run_value(run, index) && run_wait(run))
        progress_show(&line, run_activity(run, index).fraction);
    if (!run_value(run, index))
        g_propagate_error(error, g_error_copy(run_error(run)));
    return run_value(run, index);
}

static json_t *points_as_json(const PointSet *set, const EmbeddingResult *result)
{
    json_t *points = json_array();
    for (size_t row = 0, point = 0; row < set->table->row_count; row++) {
        const bool is_point = point < set->points.rows && set->table->rows[point] == row;
        json_t *labels = json_array(), *coordinates = json_array();
        for (size_t label = 0; label < set->table->label_count; label++) {
            g_autofree char *text = point_table_label(set->table, row, label);
            json_array_append_new(labels, json_text(text));
        }
        for (size_t dim = 0; dim < result->options.dims; dim++)
            json_array_append_new(
                coordinates,
                json_figure(is_point ? embedding_result_reading(set, result, point, dim) : NAN));
        point += is_point;
        json_array_append_new(points,
                              json_pack("{so so}", "labels", labels, "coordinates", coordinates));
    }
    return points;
}

/* K is the one that was used. */
static json_t *used_settings(const EmbeddingResult *result, Settings settings)
{
    json_t *json = settings_as_json(settings, SETTING_LIST(&SETTING_K, &SETTING_PICTURE_DIMS,
                                                           &SETTING_LANDMARKS, &SETTING_SEED,
                                                           &SETTING_STANDARDIZE));
    json_object_update_new(json, settings_as_json(settings, result->embedder->settings));
    if (settings_is_default(settings, &SETTING_K))
        json_object_set_new(json, SETTING_K.name,
                            json_integer((json_int_t)result->options.neighbours));
    return json;
}

static void print_as_json(const Run *run, Settings settings)
{
    const EmbeddingResult *result = run_value(run, RESULT);
    const Quality *quality = &((const Fidelity *)run_value(run, FIDELITY))->quality;
    json_t *graph = result->graph ? json_pack("{sI sI}", "edges", (json_int_t)result->edges,
                                              "components", (json_int_t)result->components)
                                  : NULL;
    json_t *outliers = json_array();
    for (size_t i = 0; i < result->outliers->len; i++)
        json_array_append_new(
            outliers, json_integer(((const PointSet *)run_value(run, POINTS))
                                       ->table->rows[g_array_index(result->outliers, uint32_t, i)] +
                                   1));
    g_autoptr(json_t) json = json_pack(
        "{ss so so* sI so sf sf s{sI sI} so so}", "method", result->embedder->choice.name,
        "settings", used_settings(result, settings), "graph", graph, "distinct_points",
        (json_int_t)result->distinct, "outliers", outliers, "trustworthiness",
        quality->trustworthiness, "continuity", quality->continuity, "quality_sample", "neighbours",
        (json_int_t)quality->neighbours, "points", (json_int_t)quality->sampled,
        "residual_variance", json_figures(result->embedding.residual_variance, EMBEDDING_DIMS),
        "points", points_as_json(run_value(run, POINTS), result));
    json_dumpf(json, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
}

/* The quality is worked out while the table is made. CSV has no place for it, so there it is a
 * remark. */
static bool print_embedding(const Run *run, Format format, Settings settings, GError **error)
{
    const PointSet *set = run_value(run, POINTS);
    const EmbeddingResult *result = run_value(run, RESULT);
    g_autoptr(GPtrArray) remarks = embedding_result_remarks(set, result),
                         results = g_ptr_array_new();
    for (size_t i = 0; i < remarks->len; i++)
        remark("%s", (const char *)remarks->pdata[i]);
    g_ptr_array_add(results, (void *)result);
    if (format == FORMAT_CSV)
        print_table(format, embedding_results_table(set, results, set->table->has_header));
    const Fidelity *fidelity = await_value(run, FIDELITY, error);
    if (!fidelity)
        return false;
    g_autofree char *text = fidelity_text(result, fidelity);
    if (format == FORMAT_JSON) {
        print_as_json(run, settings);
    } else if (format == FORMAT_CSV) {
        fflush(stdout);
        remark("%s", text);
    } else {
        Table *table = embedding_results_table(set, results, true);
        table_note(table, "%s: %s.", result->embedder->choice.label, text);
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
    return write_figure(invocation, run, "embedding",
                        plots_of(embedding_result_plot(set, result, run_value(run, FIDELITY),
                                                       run_value(run, SHADING), &camera),
                                 NULL),
                        error) &&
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
        if (!is_common && invocation_text(invocation, setting->name) &&
            !embedder_reads(embedder, setting))
            remark(NAMING("%s") " makes no difference to %s", setting->name,
                   embedder->choice.label);
    }
}

static bool embed(const Invocation *invocation, GError **error)
{
    static const Stage *const stages[REQUEST_COUNT] = {&STAGE_POINT_SET,        &STAGE_SHADING,
                                                       &STAGE_EMBEDDING_RESULT, &STAGE_FIDELITY,
                                                       &STAGE_DISTANCES,        &STAGE_CURVE};
    Settings settings = settings_with((Settings){0}, &SETTING_SHAPE, SHAPE_FILE);
    settings = settings_with(settings, &SETTING_POINT_TABLE, "points");
    if (!invocation_settings(invocation, &settings, error) || !figures_prepare(invocation, error))
        return false;
    remark_on_unread(invocation, embedder_of(settings));
    const bool has_figures = invocation_text(invocation, OPTION_FIGURES.name);
    Request requests[REQUEST_COUNT];
    for (size_t i = 0; i < REQUEST_COUNT; i++)
        requests[i] = (Request){.stage = stages[i], .settings = settings, .follows = true};
    g_autoptr(Engine) engine = engine_new(invocation->threads, 0);
    PointTable *table = point_file_read(invocation->operands[0], settings, NULL,
                                        &(Work){.pool = engine_pool(engine)}, error);
    if (!table)
        return false;
    engine_register(engine, "points", table, (GDestroyNotify)point_table_free);
    g_autoptr(Run) run = run_start(engine, requests, has_figures ? REQUEST_COUNT : FIDELITY + 1);
    const PointSet *set = await_value(run, POINTS, error);
    for (size_t i = 0; set && i < set->remarks->len; i++)
        remark("%s: %s", table->name, (const char *)set->remarks->pdata[i]);
    const Format format =
        invocation_text(invocation, OPTION_FORMAT.name) ? invocation->format : FORMAT_CSV;
    if (!set || !await_value(run, RESULT, error))
        return false;
    /* The figures go first, since a reader such as head ends the program when it has enough. */
    const bool has_drawn = !has_figures || write_figures(invocation, run, error);
    return print_embedding(run, format, settings, has_drawn ? error : NULL) && has_drawn;
}

const Command COMMAND_EMBED = {
    "embed",
    "Embed a CSV of points, and say how faithfully",
    "FILE",
    1,
    1,
    .settings = SETTING_LIST(&SETTING_EMBEDDER, &SETTING_PICTURE_DIMS, POINT_FILE_SETTINGS,
                             &SETTING_STANDARDIZE, &SETTING_COLOUR, &SETTING_DISTANCES),
    .options = {FIGURE_OPTIONS, &OPTION_THREADS, &OPTION_FORMAT},
    .run = embed,
};
