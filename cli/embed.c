#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/csv/point_file.h"
#include "manifold/unfolding.h"
#include "settings/settings_json.h"

#include <math.h>

enum { MAX_NAMED_OUTLIERS = 5, FAR_SCALES = 100, FINE_DIGITS = 14 };

static const Setting *const EMBED_SETTINGS[] = {&SETTING_EMBEDDER, &SETTING_PICTURE_DIMS, NULL};

static const Option OPTION_LABELS = {
    "labels", "LIST", .help = "Columns of numbers that are labels, by name, number or range"};
static const Option OPTION_COLUMNS = {
    "columns", "LIST", .help = "The only columns that are coordinates, such as x,y or 2-5"};
static const Option OPTION_HEADER = {"header", "yes|no",
                                     .help = "Whether the first row names the columns"};
static const Option OPTION_STANDARDIZE = {"standardize",
                                          .help = "Give each column a standard deviation of 1"};

typedef struct Unfolder {
    const PointFile *file;
    const Embedder *embedder;
    EmbeddingOptions options;
    Pool *pool;
    Unfolding *unfolding;
    GError **error;
} Unfolder;

static void run_embedder(void *context)
{
    Unfolder *job = context;
    g_auto(ProgressLine) line = {"embed", 0};
    const Work work = {.pool = job->pool, .report = progress_report, .listener = &line};
    job->unfolding = unfold(job->embedder, job->file->points, job->file->remainders, &job->options,
                            &work, job->error);
}

static const char *label_at(const PointFile *file, size_t row, size_t label)
{
    return sheet_cell(file->sheet, row, g_array_index(file->label_columns, size_t, label));
}

static double coordinate(const Unfolder *job, size_t point, size_t dim)
{
    const double scale = job->embedder->keeps_units ? job->file->scale : 1;
    return scale * embedding_coordinate(&job->unfolding->embedding, point, dim) + 0.0;
}

/* Far from the middle, the digits that tell points apart come after a float's. */
static void add_coordinate(Table *table, const Unfolder *job, size_t point, size_t dim)
{
    const double value = coordinate(job, point, dim);
    if (job->unfolding->embedding.remainders.data && fabs(value) > FAR_SCALES * job->file->scale)
        table_figure(table, TONE_PLAIN, MAX(FINE_DIGITS - (int)ceil(log10(fabs(value))), 0), value);
    else
        table_exact(table, value);
}

static Table *as_table(const Unfolder *job, bool with_header)
{
    const PointFile *file = job->file;
    Table *table = table_new("Coordinates");
    table->text_columns = file->label_columns->len;
    for (ptrdiff_t point = with_header ? -1 : 0; point < (ptrdiff_t)file->points.rows; point++) {
        const ptrdiff_t row = point + (ptrdiff_t)file->header_rows;
        table_start_row(table);
        for (size_t label = 0; label < file->label_columns->len; label++)
            table_text(table, TONE_PLAIN, "%s", row < 0 ? "" : label_at(file, (size_t)row, label));
        for (size_t dim = 0; dim < job->options.dims; dim++) {
            if (point < 0)
                table_text(table, TONE_PLAIN, "%s%zu", job->embedder->choice.name, dim + 1);
            else
                add_coordinate(table, job, (size_t)point, dim);
        }
    }
    return table;
}

static json_t *as_json(const Unfolder *job, Settings settings)
{
    const PointFile *file = job->file;
    json_t *points = json_array();
    for (size_t point = 0; point < file->points.rows; point++) {
        json_t *labels = json_array(), *coordinates = json_array();
        for (size_t label = 0; label < file->label_columns->len; label++)
            json_array_append_new(labels,
                                  json_text(label_at(file, file->header_rows + point, label)));
        for (size_t dim = 0; dim < job->options.dims; dim++)
            json_array_append_new(coordinates, json_figure(coordinate(job, point, dim)));
        json_array_append_new(points,
                              json_pack("{so so}", "labels", labels, "coordinates", coordinates));
    }
    const Unfolding *unfolding = job->unfolding;
    json_t *graph = unfolding->graph ? json_pack("{sI sI}", "edges", (json_int_t)unfolding->edges,
                                                 "components", (json_int_t)unfolding->components)
                                     : NULL;
    json_t *outliers = json_array();
    for (size_t i = 0; i < unfolding->outliers->len; i++)
        json_array_append_new(outliers,
                              json_integer(g_array_index(unfolding->outliers, uint32_t, i) + 1));
    return json_pack("{ss so so* sI so so so}", "method", job->embedder->choice.name, "settings",
                     settings_as_json(settings, EMBED_SETTINGS), "graph", graph, "distinct_points",
                     (json_int_t)unfolding->distinct, "outliers", outliers, "residual_variance",
                     json_figures(unfolding->embedding.residual_variance, EMBEDDING_DIMS), "points",
                     points);
}

static void remark_on_outliers(const Unfolder *job)
{
    const GArray *outliers = job->unfolding->outliers;
    if (outliers->len == 0)
        return;
    g_autoptr(GString) text = g_string_new("far from nearly all the other points:");
    for (size_t i = 0; i < MIN(outliers->len, MAX_NAMED_OUTLIERS); i++)
        g_string_append_printf(text, "%s line %zu", i ? "," : "",
                               point_file_line(job->file, g_array_index(outliers, uint32_t, i)));
    if (outliers->len > MAX_NAMED_OUTLIERS)
        g_string_append_printf(text, " and %u more", outliers->len - MAX_NAMED_OUTLIERS);
    g_string_append(text, "; check for a mistake");
    if (job->embedder->omits_outliers)
        g_string_append(text, ". A lone outlier is drawn on its nearest point");
    else
        g_string_append(text,
                        ". Outliers take up the first components, so raise --dims to see the rest");
    remark("%s", text->str);
}

static void remark_on_points(const Unfolder *job)
{
    const Unfolding *unfolding = job->unfolding;
    if (unfolding->graph && unfolding->distinct < unfolding->rows)
        remark("%zu rows hold %zu distinct point%s; equal rows share their coordinates",
               unfolding->rows, unfolding->distinct, unfolding->distinct == 1 ? "" : "s");
    remark_on_outliers(job);
    if (unfolding->components > 1)
        remark("the graph was in %zu pieces, now joined by their shortest links; a higher --k may "
               "connect it",
               unfolding->components);
}

static void print_embedding(const Invocation *invocation, const Unfolder *job, Settings settings)
{
    const PointFile *file = job->file;
    remark_on_points(job);
    const Format format =
        invocation_text(invocation, OPTION_FORMAT.name) ? invocation->format : FORMAT_CSV;
    g_autoptr(json_t) json = format == FORMAT_JSON ? as_json(job, settings) : NULL;
    if (json)
        print_json(json);
    else
        print_table(format, as_table(job, format != FORMAT_CSV || file->header_rows));
}

static PointFile *read_points(const Invocation *invocation, GError **error)
{
    static const char *const answers[] = {
        [HEADER_AUTO] = "auto", [HEADER_YES] = "yes", [HEADER_NO] = "no", NULL};
    size_t header = HEADER_AUTO;
    if (!invocation_word(invocation, OPTION_HEADER.name, answers, &header, error))
        return NULL;
    const PointOptions options = {
        .header = (HeaderChoice)header,
        .labels = invocation_text(invocation, OPTION_LABELS.name),
        .columns = invocation_text(invocation, OPTION_COLUMNS.name),
        .standardizes = invocation_text(invocation, OPTION_STANDARDIZE.name) != NULL,
    };
    PointFile *file = point_file_read(invocation->operands[0], &options, error);
    if (file && file->sheet->remark->len > 0)
        remark("%s", file->sheet->remark->str);
    return file;
}

static bool embed(const Invocation *invocation, GError **error)
{
    Settings settings = {0};
    if (!invocation_settings(invocation, &settings, error))
        return false;
    const Embedder *embedder = embedder_of(settings);
    g_autoptr(PointFile) file = read_points(invocation, error);
    if (!file)
        return false;
    const EmbeddingOptions options = embedding_options(settings, file->points.rows);
    settings = settings_with_number(settings, &SETTING_K, (long long)MIN(options.neighbours, 500));
    g_autoptr(Pool) pool = pool_new(invocation->threads);
    Unfolder job = {
        .file = file, .embedder = embedder, .options = options, .pool = pool, .error = error};
    if (!unfolding_check(embedder, file->points, &job.options, pool_thread_count(pool), error))
        return false;
    pool_call(pool, run_embedder, &job);
    g_autoptr(Unfolding) unfolding = job.unfolding;
    if (unfolding)
        print_embedding(invocation, &job, settings);
    return unfolding != NULL;
}

const Command COMMAND_EMBED = {
    "embed",
    "Embed a CSV of points; K is 10 and d is 2 by default",
    "FILE",
    1,
    1,
    .settings = EMBED_SETTINGS,
    .options = {&OPTION_HEADER, &OPTION_COLUMNS, &OPTION_LABELS, &OPTION_STANDARDIZE,
                &OPTION_THREADS, &OPTION_FORMAT},
    .run = embed,
};
