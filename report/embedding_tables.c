#include "report/embedding_tables.h"

#include "base/lists.h"
#include "points/point_remarks.h"
#include "report/text.h"

#include <math.h>

enum { FAR_SCALES = 100, FINE_DIGITS = 15 };

char *embedding_result_title(const EmbeddingResult *result)
{
    const Embedder *embedder = result->embedder;
    const Settings settings = result->options.settings;
    GString *title = g_string_new(embedder->choice.label);
    for (SettingList each = embedder->settings; each && *each; each++) {
        const Setting *setting = *each;
        if (setting == &SETTING_K)
            g_string_append_printf(title, ", K %zu", result->options.neighbours);
        else if (setting->help &&
                 (each == embedder->settings || !settings_is_default(result->asked, setting)))
            g_string_append_printf(title, ", %s %s", setting->name,
                                   settings_text(settings, setting));
    }
    if (distance_is_angular(result->options.metric))
        g_string_append(title,
                        result->options.metric == DISTANCE_COSINE ? ", cosine" : ", correlation");
    if (result->layout && !layout_is_finished(result->layout))
        g_string_append_printf(title, ", at %zu", result->layout->iteration);
    return g_string_free(title, false);
}

double placed_reading(Placed placed, size_t point, size_t dim)
{
    /* Adding zero takes the sign from -0. */
    return placed.result->unit * embedding_coordinate(placed.embedding, point, dim) + 0.0;
}

/* Far from the middle, the digits that tell points apart come after a float's. */
static void add_coordinates(Table *table, Placed placed, size_t point)
{
    for (size_t dim = 0; dim < placed.result->options.dims; dim++) {
        const double value = point == SIZE_MAX ? NAN : placed_reading(placed, point, dim);
        if (isnan(value))
            table_figure(table, TONE_PLAIN, 0, NAN);
        else if (placed.embedding->remainders.data &&
                 fabs(value) > FAR_SCALES * placed.result->unit)
            table_figure(table, TONE_PLAIN, MAX(FINE_DIGITS - (int)ceil(log10(fabs(value))), 0),
                         value);
        else
            table_exact(table, value);
    }
}

static void start_header(Table *table, const PointTable *points, size_t columns)
{
    table_start_row(table);
    for (size_t column = 0; column < columns; column++) {
        /* A heading that the file leaves empty stays so, as pandas writes its index. */
        g_autofree char *name = points->has_header && column < points->label_count
                                    ? g_strdup(points->headings[column])
                                    : point_table_column_name(points, column);
        table_text(table, TONE_PLAIN, "%s", name);
    }
}

static void start_labels(Table *table, const PointTable *points, size_t row)
{
    table_start_row(table);
    for (size_t label = 0; label < points->label_count; label++) {
        g_autofree char *text = point_table_label(points, row, label);
        table_text(table, TONE_PLAIN, "%s", text);
    }
}

/* `point` is SIZE_MAX for an incomplete row. */
static void add_embedded_row(Table *out, const PointTable *table, const GArray *each, size_t row,
                             size_t point)
{
    start_labels(out, table, row);
    for (size_t i = 0; i < each->len; i++)
        add_coordinates(out, g_array_index(each, Placed, i), point);
}

Table *embedded_points_table(const PointTable *table, const GArray *each, const GArray *points,
                             bool with_header)
{
    Table *out = table_new("Coordinates");
    out->text_columns = table->label_count;
    if (with_header)
        start_header(out, table, table->label_count);
    const Placed *placed = (const void *)each->data;
    for (size_t i = 0; i < each->len && with_header; i++) {
        const EmbeddingResult *result = placed[i].result;
        const bool is_second = i > 0 && result->embedder == placed[i - 1].result->embedder;
        for (size_t dim = 0; dim < result->options.dims; dim++)
            table_text(out, TONE_PLAIN, "%s%zu%s", result->embedder->choice.name, dim + 1,
                       is_second ? "_beside" : "");
    }
    for (size_t i = 0; points && i < points->len; i++) {
        const size_t point = g_array_index(points, uint32_t, i);
        add_embedded_row(out, table, each, table->rows[point], point);
    }
    for (size_t row = 0, point = 0; !points && row < table->row_count; row++) {
        const bool is_point = point < point_table_count(table) && table->rows[point] == row;
        add_embedded_row(out, table, each, row, is_point ? point++ : SIZE_MAX);
    }
    return out;
}

Table *own_points_table(const PointTable *table, const GArray *points)
{
    Table *out = table_new("Points");
    out->text_columns = table->label_count;
    start_header(out, table, table->column_count);
    for (size_t i = 0; i < (points ? points->len : point_table_count(table)); i++) {
        const size_t point = points ? g_array_index(points, uint32_t, i) : i;
        start_labels(out, table, table->rows[point]);
        for (size_t column = table->label_count; column < table->column_count; column++)
            table_text(out, TONE_PLAIN, "%.*g", FINE_DIGITS,
                       point_table_value(table, point, column));
    }
    return out;
}

Table *fidelity_table_new(bool has_classes)
{
    static const char *const headings[] = {"Method",   "Trust",    "Continuity", "Direct",
                                           "Geodesic", "Rescaled", "Accuracy"};
    Table *table = table_new("How faithful each embedding is");
    table_headings(table, headings, G_N_ELEMENTS(headings) - !has_classes);
    table_note(
        table,
        "Trust (trustworthiness) and continuity are 1 if neighbours are kept. Direct, geodesic and "
        "rescaled are residual variances, which are 0 if distances are kept: the straight "
        "distances, the geodesics, and the geodesics once the axes are rescaled.");
    return table;
}

void fidelity_table_add(Table *table, const char *name, size_t dims, const Fidelity *fidelity,
                        const Accuracy *accuracy, const Distances *distances)
{
    table_row(table, TONE_PLAIN, "%s", name);
    const double figures[] = {fidelity->quality.trustworthiness, fidelity->quality.continuity,
                              fidelity->quality.residual_variance[dims - 1],
                              distances->residual_variance, distances->rescaled_variance};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_figure(table, TONE_PLAIN, 3, figures[i]);
    if (!isnan(accuracy->embedded))
        table_figure(table, TONE_PLAIN, 3, accuracy->embedded);
}

Table *curves_table(const GPtrArray *curves)
{
    Table *table = table_new("Trustworthiness and residual variances, by the number of dimensions");
    TABLE_HEADINGS(table, "Method", "d", "Trustworthiness", "Geodesic", "Direct");
    for (size_t i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        for (size_t dim = 0; dim < curve->count; dim++) {
            table_row(table, TONE_PLAIN, "%s", curve->embedder->choice.label);
            table_figure(table, TONE_PLAIN, 0, (double)dim + 1);
            table_figure(table, TONE_PLAIN, 4, curve->trustworthiness[dim]);
            table_figure(table, TONE_PLAIN, 4, curve->residual_variance[YARDSTICK_GEODESIC][dim]);
            table_figure(table, TONE_PLAIN, 4, curve->residual_variance[YARDSTICK_DIRECT][dim]);
        }
    }
    return table;
}

Table *distances_table_new(void)
{
    Table *table = table_new("Distances before and after");
    table->text_columns = 2;
    TABLE_HEADINGS(table, "method", "kind", "from", "to", "distance", "embedded");
    return table;
}

void distances_table_add(Table *table, const PointSet *set, const EmbeddingResult *result,
                         const Distances *distances)
{
    const Shepard *shepard = &distances->shepard;
    g_autofree char *title = embedding_result_title(result);
    for (size_t i = 0; i < shepard->count; i++) {
        table_row(table, TONE_PLAIN, "%s", title);
        table_text(table, TONE_PLAIN, "%s",
                   SETTING_DISTANCES.choice(distances->are_geodesic)->name);
        table_exact(table, (double)point_table_number(set->table, shepard->pairs[i].from));
        table_exact(table, (double)point_table_number(set->table, shepard->pairs[i].to));
        table_exact(table, set->unit * shepard->pairs[i].distance);
        table_exact(table, result->unit * shepard->placed[i]);
    }
}

char *distance_name(const PointSet *set, bool is_geodesic)
{
    static const char *const kinds[] = {[DISTANCE_EUCLIDEAN] = "Euclidean",
                                        [DISTANCE_COSINE] = "cosine",
                                        [DISTANCE_CORRELATION] = "correlation",
                                        [DISTANCE_PRECOMPUTED] = "given"};
    return g_strconcat(is_geodesic ? "geodesic" : kinds[set->metric], " distance", NULL);
}

char *fidelity_text(const EmbeddingResult *result, const Fidelity *fidelity)
{
    const Quality *quality = &fidelity->quality;
    g_autofree char *sample = g_strdup_printf(" of %zu sampled points", quality->sampled);
    return g_strdup_printf(
        "trustworthiness %.4f, continuity %.4f (%zu neighbour%s%s), residual variance %.4f",
        quality->trustworthiness, quality->continuity, quality->neighbours,
        plural(quality->neighbours), quality->sampled < result->rows ? sample : "",
        result->embedding.residual_variance[result->options.dims - 1]);
}

char *accuracy_text(const Accuracy *accuracy, const char *label)
{
    if (isnan(accuracy->embedded))
        return NULL;
    g_autofree char *before =
        g_strdup_printf(", and %.4f among the points themselves", accuracy->original);
    return g_strdup_printf("%d-nearest-neighbour accuracy for '%s' is %.4f in the embedding%s",
                           QUALITY_LOCAL_NEIGHBOURS, label, accuracy->embedded,
                           isnan(accuracy->original) ? "" : before);
}

char *fit_text(Fit fit)
{
    g_autofree char *accuracy = g_strdup_printf(", with accuracy %.3f", fit.accuracy);
    return g_strdup_printf("%.0f%% of their true neighbours%s", 100 * fit.kept,
                           isnan(fit.accuracy) ? "" : accuracy);
}

static char *outliers_remark(const PointSet *set, const EmbeddingResult *result)
{
    g_autoptr(GArray) rows = indexes_new();
    for (size_t i = 0; i < result->outliers->len; i++)
        g_array_append_val(rows, set->table->rows[g_array_index(result->outliers, uint32_t, i)]);
    g_autofree char *places = point_table_places(set->table, rows);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "far from nearly all the other points: %s; check for a mistake. ",
                    places);
    if (result->embedder->omits_outliers)
        g_string_append(
            text,
            "A lone outlier is left out of the fit, and drawn outside the others, not to scale");
    else
        g_string_append_printf(text,
                               "Outliers take up the first components, so raise %s to see the rest",
                               NAMING("dims"));
    return g_string_free(text, false);
}

GPtrArray *embedding_result_remarks(const PointSet *set, const EmbeddingResult *result)
{
    GPtrArray *remarks = embedding_result_adjustments(result);
    if (result->graph && result->distinct < result->rows)
        g_ptr_array_add(
            remarks, g_strdup_printf(
                         "%zu rows hold %zu distinct point%s; equal rows share their coordinates",
                         result->rows, result->distinct, plural(result->distinct)));
    if (result->outliers->len > 0)
        g_ptr_array_add(remarks, outliers_remark(set, result));
    if (result->components > 1)
        g_ptr_array_add(
            remarks,
            g_strdup_printf(
                "the graph was in %zu connected components, now joined by their shortest edges; "
                "a higher " NAMING("%s") " may connect it",
                result->components, result->embedder->settings[0]->name));
    return remarks;
}
