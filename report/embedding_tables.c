#include "report/embedding_tables.h"

enum { MAX_NAMED_OUTLIERS = 5, FAR_SCALES = 100, FINE_DIGITS = 15 };

char *embedding_result_title(const EmbeddingResult *unfolding)
{
    const Embedder *embedder = unfolding->embedder;
    const Settings settings = unfolding->options.settings;
    GString *title = g_string_new(embedder->choice.label);
    for (SettingList each = embedder->settings; each && *each; each++) {
        const Setting *setting = *each;
        if (setting == &SETTING_K)
            g_string_append_printf(title, ", K %zu", unfolding->options.neighbours);
        else if (setting->help &&
                 (each == embedder->settings || !settings_is_default(settings, setting)))
            g_string_append_printf(title, ", %s %s", setting->name,
                                   settings_text(settings, setting));
    }
    if (unfolding->layout && !layout_is_finished(unfolding->layout))
        g_string_append_printf(title, ", at %zu", unfolding->layout->iteration);
    return g_string_free(title, false);
}

double embedding_result_unit(const PointSet *set, const EmbeddingResult *unfolding)
{
    return unfolding->embedder->keeps_units ? set->scale : 1;
}

double embedding_result_reading(const PointSet *set, const EmbeddingResult *unfolding, size_t row,
                                size_t dim)
{
    /* Adding zero takes the sign from -0. */
    return embedding_result_unit(set, unfolding) *
               embedding_coordinate(&unfolding->embedding, row, dim) +
           0.0;
}

/* Far from the middle, the digits that tell points apart come after a float's. */
static void add_coordinate(Table *table, const PointSet *set, const EmbeddingResult *unfolding,
                           size_t row, size_t dim)
{
    const double value = embedding_result_reading(set, unfolding, row, dim);
    if (unfolding->embedding.remainders.data && fabs(value) > FAR_SCALES * set->scale)
        table_figure(table, TONE_PLAIN, MAX(FINE_DIGITS - (int)ceil(log10(fabs(value))), 0), value);
    else
        table_exact(table, value);
}

static void start_header(Table *table, const PointSet *set, size_t columns)
{
    table_start_row(table);
    for (size_t column = 0; column < columns; column++) {
        /* A heading that the file leaves empty stays so, as pandas writes its index. */
        const bool is_given = set->file && set->file->header_rows && column < set->label_count;
        g_autofree char *name =
            is_given ? g_strdup(sheet_cell(set->file->sheet, 0,
                                           g_array_index(set->file->label_columns, size_t, column)))
                     : point_set_column_name(set, column);
        table_text(table, TONE_PLAIN, "%s", name);
    }
}

static void start_point(Table *table, const PointSet *set, size_t row)
{
    table_start_row(table);
    for (size_t label = 0; label < set->label_count; label++) {
        g_autofree char *text = point_set_text(set, row, label);
        table_text(table, TONE_PLAIN, "%s", text);
    }
}

Table *embedding_results_table(const PointSet *set, const GPtrArray *unfoldings, bool with_header)
{
    Table *table = table_new("Coordinates");
    table->text_columns = set->label_count;
    if (with_header)
        start_header(table, set, set->label_count);
    for (size_t i = 0; i < unfoldings->len && with_header; i++) {
        const EmbeddingResult *unfolding = unfoldings->pdata[i];
        const bool is_second =
            i > 0 &&
            unfolding->embedder == ((const EmbeddingResult *)unfoldings->pdata[i - 1])->embedder;
        for (size_t dim = 0; dim < unfolding->options.dims; dim++)
            table_text(table, TONE_PLAIN, "%s%zu%s", unfolding->embedder->choice.name, dim + 1,
                       is_second ? "_beside" : "");
    }
    for (size_t row = 0; row < set->points.rows; row++) {
        start_point(table, set, row);
        for (size_t i = 0; i < unfoldings->len; i++) {
            const EmbeddingResult *unfolding = unfoldings->pdata[i];
            for (size_t dim = 0; dim < unfolding->options.dims; dim++)
                add_coordinate(table, set, unfolding, row, dim);
        }
    }
    return table;
}

Table *point_set_table(const PointSet *set)
{
    Table *table = table_new("Points");
    table->text_columns = set->label_count;
    start_header(table, set, point_set_columns(set));
    for (size_t row = 0; row < set->points.rows; row++) {
        start_point(table, set, row);
        for (size_t column = set->label_count; column < point_set_columns(set); column++)
            table_text(table, TONE_PLAIN, "%.*g", set->toy ? 9 : FINE_DIGITS,
                       point_set_value(set, row, column));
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

void distances_table_add(Table *table, const PointSet *set, const EmbeddingResult *unfolding,
                         const Distances *distances)
{
    const Shepard *shepard = &distances->shepard;
    g_autofree char *title = embedding_result_title(unfolding);
    for (size_t i = 0; i < shepard->count; i++) {
        table_row(table, TONE_PLAIN, "%s", title);
        table_text(table, TONE_PLAIN, "%s",
                   SETTING_DISTANCES.choice(distances->are_geodesic)->name);
        table_exact(table, shepard->pairs[i].from + 1);
        table_exact(table, shepard->pairs[i].to + 1);
        table_exact(table, set->scale * shepard->pairs[i].distance);
        table_exact(table, embedding_result_unit(set, unfolding) * shepard->placed[i]);
    }
}

char *fidelity_text(const EmbeddingResult *unfolding, const Fidelity *fidelity)
{
    const Quality *quality = &fidelity->quality;
    g_autofree char *sample = g_strdup_printf(" of %zu sampled points", quality->sampled);
    return g_strdup_printf(
        "trustworthiness %.4f, continuity %.4f (%zu neighbour%s%s), residual variance %.4f",
        quality->trustworthiness, quality->continuity, quality->neighbours,
        quality->neighbours == 1 ? "" : "s", quality->sampled < unfolding->rows ? sample : "",
        fidelity->residual_variance);
}

static char *outliers_remark(const PointSet *set, const EmbeddingResult *unfolding)
{
    const GArray *outliers = unfolding->outliers;
    GString *text = g_string_new("far from nearly all the other points:");
    for (size_t i = 0; i < MIN(outliers->len, MAX_NAMED_OUTLIERS); i++)
        g_string_append_printf(text, "%s line %zu", i ? "," : "",
                               point_file_line(set->file, g_array_index(outliers, uint32_t, i)));
    if (outliers->len > MAX_NAMED_OUTLIERS)
        g_string_append_printf(text, " and %u more", outliers->len - MAX_NAMED_OUTLIERS);
    g_string_append(text, "; check for a mistake. ");
    if (unfolding->embedder->omits_outliers)
        g_string_append(text, "A lone outlier is drawn on its nearest point");
    else
        g_string_append_printf(text,
                               "Outliers take up the first components, so raise %s to see the rest",
                               NAMING("dims"));
    return g_string_free(text, false);
}

GPtrArray *embedding_result_remarks(const PointSet *set, const EmbeddingResult *unfolding)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    if (unfolding->graph && unfolding->distinct < unfolding->rows)
        g_ptr_array_add(
            remarks,
            g_strdup_printf(
                "%zu rows hold %zu distinct point%s; equal rows share their coordinates",
                unfolding->rows, unfolding->distinct, unfolding->distinct == 1 ? "" : "s"));
    if (set->file && unfolding->outliers->len > 0)
        g_ptr_array_add(remarks, outliers_remark(set, unfolding));
    if (unfolding->components > 1)
        g_ptr_array_add(
            remarks,
            g_strdup_printf("the graph was in %zu pieces, now joined by their shortest links; "
                            "a higher " NAMING("%s") " may connect it",
                            unfolding->components, unfolding->embedder->settings[0]->name));
    return remarks;
}
