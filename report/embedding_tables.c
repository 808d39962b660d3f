#include "report/embedding_tables.h"

#include "base/lists.h"
#include "points/point_remarks.h"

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
                 (each == embedder->settings || !settings_is_default(settings, setting)))
            g_string_append_printf(title, ", %s %s", setting->name,
                                   settings_text(settings, setting));
    }
    if (result->layout && !layout_is_finished(result->layout))
        g_string_append_printf(title, ", at %zu", result->layout->iteration);
    return g_string_free(title, false);
}

double embedding_result_unit(const PointSet *set, const EmbeddingResult *result)
{
    return result->embedder->keeps_units ? set->scaled->scale : 1;
}

double embedding_result_reading(const PointSet *set, const EmbeddingResult *result, size_t row,
                                size_t dim)
{
    /* Adding zero takes the sign from -0. */
    return embedding_result_unit(set, result) * embedding_coordinate(&result->embedding, row, dim) +
           0.0;
}

/* Far from the middle, the digits that tell points apart come after a float's. */
static void add_coordinate(Table *table, const PointSet *set, const EmbeddingResult *result,
                           size_t row, size_t dim)
{
    const double value = embedding_result_reading(set, result, row, dim);
    if (result->embedding.remainders.data && fabs(value) > FAR_SCALES * set->scaled->scale)
        table_figure(table, TONE_PLAIN, MAX(FINE_DIGITS - (int)ceil(log10(fabs(value))), 0), value);
    else
        table_exact(table, value);
}

static void start_header(Table *table, const PointSet *set, size_t columns)
{
    table_start_row(table);
    for (size_t column = 0; column < columns; column++) {
        /* A heading that the file leaves empty stays so, as pandas writes its index. */
        g_autofree char *name = set->table->has_header && column < set->table->label_count
                                    ? g_strdup(set->table->headings[column])
                                    : point_table_column_name(set->table, column);
        table_text(table, TONE_PLAIN, "%s", name);
    }
}

static void start_labels(Table *table, const PointSet *set, size_t row)
{
    table_start_row(table);
    for (size_t label = 0; label < set->table->label_count; label++) {
        g_autofree char *text = point_table_label(set->table, row, label);
        table_text(table, TONE_PLAIN, "%s", text);
    }
}

Table *embedding_results_table(const PointSet *set, const GPtrArray *results, bool with_header)
{
    Table *table = table_new("Coordinates");
    table->text_columns = set->table->label_count;
    if (with_header)
        start_header(table, set, set->table->label_count);
    for (size_t i = 0; i < results->len && with_header; i++) {
        const EmbeddingResult *result = results->pdata[i];
        const bool is_second =
            i > 0 && result->embedder == ((const EmbeddingResult *)results->pdata[i - 1])->embedder;
        for (size_t dim = 0; dim < result->options.dims; dim++)
            table_text(table, TONE_PLAIN, "%s%zu%s", result->embedder->choice.name, dim + 1,
                       is_second ? "_beside" : "");
    }
    for (size_t row = 0, point = 0; row < set->table->row_count; row++) {
        const bool is_point = point < set->points.rows && set->table->rows[point] == row;
        start_labels(table, set, row);
        for (size_t i = 0; i < results->len; i++) {
            const EmbeddingResult *result = results->pdata[i];
            for (size_t dim = 0; dim < result->options.dims; dim++) {
                if (is_point)
                    add_coordinate(table, set, result, point, dim);
                else
                    table_figure(table, TONE_PLAIN, 0, NAN);
            }
        }
        point += is_point;
    }
    return table;
}

Table *point_set_table(const PointSet *set)
{
    Table *table = table_new("Points");
    table->text_columns = set->table->label_count;
    start_header(table, set, set->table->column_count);
    for (size_t row = 0; row < set->points.rows; row++) {
        start_labels(table, set, set->table->rows[row]);
        for (size_t column = set->table->label_count; column < set->table->column_count; column++)
            table_text(table, TONE_PLAIN, "%.*g", set->toy ? 9 : FINE_DIGITS,
                       point_table_value(set->table, row, column));
    }
    return table;
}

Table *fidelity_table_new(const PointSet *set)
{
    static const char *const headings[] = {"Method", "d", "Trustworthiness", "Continuity",
                                           "Residual"};
    Table *table = table_new("How faithful each embedding of the %zu points is", set->points.rows);
    table_headings(table, headings, G_N_ELEMENTS(headings));
    table_note(table, "Residual variance is that of the geodesics for Isomap, and of the straight "
                      "distances for the others.");
    return table;
}

void fidelity_table_add(Table *table, const char *name, size_t dims, const Fidelity *fidelity)
{
    table_row(table, TONE_PLAIN, "%s", name);
    table_figure(table, TONE_PLAIN, 0, (double)dims);
    table_figure(table, TONE_PLAIN, 4, fidelity->quality.trustworthiness);
    table_figure(table, TONE_PLAIN, 4, fidelity->quality.continuity);
    table_figure(table, TONE_PLAIN, 4, fidelity->residual_variance);
}

Table *distances_table_new(void)
{
    static const char *const headings[] = {"method", "kind", "from", "to", "distance", "embedded"};
    Table *table = table_new("Distances before and after");
    table->text_columns = 2;
    table_headings(table, headings, G_N_ELEMENTS(headings));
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
        table_exact(table, set->table->rows[shepard->pairs[i].from] + 1);
        table_exact(table, set->table->rows[shepard->pairs[i].to] + 1);
        table_exact(table, set->scaled->scale * shepard->pairs[i].distance);
        table_exact(table, embedding_result_unit(set, result) * shepard->placed[i]);
    }
}

char *fidelity_text(const EmbeddingResult *result, const Fidelity *fidelity)
{
    const Quality *quality = &fidelity->quality;
    g_autofree char *sample = g_strdup_printf(" of %zu sampled points", quality->sampled);
    return g_strdup_printf(
        "trustworthiness %.4f, continuity %.4f (%zu neighbour%s%s), residual variance %.4f",
        quality->trustworthiness, quality->continuity, quality->neighbours,
        quality->neighbours == 1 ? "" : "s", quality->sampled < result->rows ? sample : "",
        fidelity->residual_variance);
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
        g_string_append(text, "A lone outlier is drawn on its nearest point");
    else
        g_string_append_printf(text,
                               "Outliers take up the first components, so raise %s to see the rest",
                               NAMING("dims"));
    return g_string_free(text, false);
}

GPtrArray *embedding_result_remarks(const PointSet *set, const EmbeddingResult *result)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    if (result->graph && result->distinct < result->rows)
        g_ptr_array_add(
            remarks, g_strdup_printf(
                         "%zu rows hold %zu distinct point%s; equal rows share their coordinates",
                         result->rows, result->distinct, result->distinct == 1 ? "" : "s"));
    if (!set->toy && result->outliers->len > 0)
        g_ptr_array_add(remarks, outliers_remark(set, result));
    if (result->components > 1)
        g_ptr_array_add(
            remarks,
            g_strdup_printf("the graph was in %zu pieces, now joined by their shortest links; "
                            "a higher " NAMING("%s") " may connect it",
                            result->components, result->embedder->settings[0]->name));
    return remarks;
}
