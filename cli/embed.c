#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/csv/point_file.h"
#include "manifold/unfolding.h"

enum { DEFAULT_K = 10, DEFAULT_DIMS = 2 };
typedef enum { METHOD_ISOMAP, METHOD_PCA } Method;
static const char *const METHODS[] = {"isomap", "pca", NULL};

static const Option OPTION_METHOD = {"method", "NAME", .help = "isomap, the default, or pca"};
static const Option OPTION_LABELS = {
    "labels", "LIST", .help = "Columns of numbers that are labels, by name, number or range"};
static const Option OPTION_COLUMNS = {
    "columns", "LIST", .help = "The only columns that are coordinates, such as x,y or 2-5"};
static const Option OPTION_HEADER = {"header", "yes|no",
                                     .help = "Whether the first row names the columns"};
static const Option OPTION_STANDARDIZE = {"standardize",
                                          .help = "Give each column a standard deviation of 1"};

typedef struct Embedder {
    const PointFile *file;
    size_t method, dims;
    UnfoldingOptions options;
    Pool *pool;
    Unfolding *unfolding;
    GError **error;
} Embedder;

static void run_embedder(void *context)
{
    Embedder *job = context;
    g_auto(ProgressLine) line = {"embed", 0};
    const Work work = {.pool = job->pool, .report = progress_report, .listener = &line};
    job->unfolding = job->method == METHOD_PCA
                         ? unfold_by_pca(job->file->points, &work, job->error)
                         : unfold_by_isomap(job->file->points, job->options, &work, job->error);
}

static bool check_settings(const Embedder *job, GError **error)
{
    const Matrix points = job->file->points;
    if (job->method == METHOD_PCA)
        return job->dims <= points.cols ||
               fail(error, ERROR_USAGE,
                    "--dims cannot be %zu: PCA of %zu columns has no more components", job->dims,
                    points.cols);
    if (job->options.neighbours >= points.rows)
        return fail(error, ERROR_USAGE, "--k cannot be %zu with %zu points; give fewer",
                    job->options.neighbours, points.rows);
    if (job->options.landmarks && job->options.landmarks <= job->dims)
        return fail(error, ERROR_USAGE,
                    "--landmarks %zu cannot span %zu dimensions; give more than --dims",
                    job->options.landmarks, job->dims);
    return unfolding_check_memory(points, job->options, pool_thread_count(job->pool), error);
}

static const char *label_at(const PointFile *file, size_t row, size_t label)
{
    return sheet_cell(file->sheet, row, g_array_index(file->label_columns, size_t, label));
}

static double coordinate(const Embedder *job, size_t point, size_t dim)
{
    return job->file->scale * matrix_row(job->unfolding->embedding.coordinates, point)[dim] + 0.0;
}

static Table *as_table(const Embedder *job, bool with_header)
{
    const PointFile *file = job->file;
    Table *table = table_new("Coordinates");
    table->text_columns = file->label_columns->len;
    for (ptrdiff_t point = with_header ? -1 : 0; point < (ptrdiff_t)file->points.rows; point++) {
        const ptrdiff_t row = point + (ptrdiff_t)file->header_rows;
        table_start_row(table);
        for (size_t label = 0; label < file->label_columns->len; label++)
            table_text(table, TONE_PLAIN, "%s", row < 0 ? "" : label_at(file, (size_t)row, label));
        for (size_t dim = 0; dim < job->dims; dim++) {
            if (point < 0)
                table_text(table, TONE_PLAIN, "%s%zu", METHODS[job->method], dim + 1);
            else
                table_exact(table, coordinate(job, (size_t)point, dim));
        }
    }
    return table;
}

static json_t *as_json(const Embedder *job, const Settings *settings)
{
    const PointFile *file = job->file;
    json_t *points = json_array();
    for (size_t point = 0; point < file->points.rows; point++) {
        json_t *labels = json_array(), *coordinates = json_array();
        for (size_t label = 0; label < file->label_columns->len; label++)
            json_array_append_new(labels,
                                  json_text(label_at(file, file->header_rows + point, label)));
        for (size_t dim = 0; dim < job->dims; dim++)
            json_array_append_new(coordinates, json_figure(coordinate(job, point, dim)));
        json_array_append_new(points,
                              json_pack("{so so}", "labels", labels, "coordinates", coordinates));
    }
    const Unfolding *unfolding = job->unfolding;
    json_t *graph = unfolding->graph ? json_pack("{sI sI}", "edges", (json_int_t)unfolding->edges,
                                                 "components", (json_int_t)unfolding->components)
                                     : NULL;
    return json_pack("{ss so so* so so}", "method", METHODS[job->method], "settings",
                     json_settings(settings, FOR_EMBED), "graph", graph, "residual_variance",
                     json_figures(unfolding->embedding.residual_variance, EMBEDDING_DIMS), "points",
                     points);
}

static void print_embedding(const Invocation *invocation, const Embedder *job,
                            const Settings *settings)
{
    const PointFile *file = job->file;
    if (job->unfolding->components > 1)
        remark("the graph was in %zu pieces, now joined by their shortest links; a higher --k may "
               "connect it",
               job->unfolding->components);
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
    Settings settings = settings_default();
    settings.dims = DEFAULT_DIMS;
    Embedder job = {.error = error};
    if (!invocation_settings(invocation, &settings, error) ||
        !invocation_word(invocation, OPTION_METHOD.name, METHODS, &job.method, error))
        return false;
    g_autoptr(PointFile) file = read_points(invocation, error);
    if (!file)
        return false;
    settings.k = settings.k ? settings.k : (int)MIN(DEFAULT_K, file->points.rows - 1);
    g_autoptr(Pool) pool = pool_new(invocation->threads);
    job = (Embedder){file,
                     job.method,
                     (size_t)settings.dims,
                     {(size_t)settings.k, (size_t)settings.landmarks, (uint64_t)settings.seed},
                     pool,
                     NULL,
                     error};
    if (!check_settings(&job, error))
        return false;
    pool_call(pool, run_embedder, &job);
    g_autoptr(Unfolding) unfolding = job.unfolding;
    if (unfolding)
        print_embedding(invocation, &job, &settings);
    return unfolding != NULL;
}

const Command COMMAND_EMBED = {
    "embed",
    "Isomap or PCA of a CSV of points; K is 10 and d is 2 by default",
    "FILE",
    1,
    1,
    FOR_EMBED,
    .options = {&OPTION_METHOD, &OPTION_HEADER, &OPTION_COLUMNS, &OPTION_LABELS,
                &OPTION_STANDARDIZE, &OPTION_THREADS, &OPTION_FORMAT},
    .run = embed,
};
