#include "report/sparse_report.h"

#include "hrtf/distortion.h"
#include "report/spectrum_plots.h"

#include <math.h>

/* lmmse runs off to tens of dB where the measurements equal the training subjects in number. */
enum { HIGHEST_PLOTTED_DB = 9 };

static const char *leak_mark(bool is_leaked)
{
    return is_leaked ? " (leaked)" : "";
}

static size_t subjects_scored(const SparseResult *result, size_t method)
{
    return sparse_estimate(result, method, 0).count;
}

static bool is_whole(const SparseResult *result, size_t method)
{
    return subjects_scored(result, method) == result->origin.subject_names->len;
}

static bool is_lowest(const SparseResult *result, size_t method, size_t count_index)
{
    for (size_t i = 0; i < method_count(); i++) {
        if (is_whole(result, i) && sparse_estimate(result, i, count_index).mean <
                                       sparse_estimate(result, method, count_index).mean)
            return false;
    }
    return is_whole(result, method);
}

static void add_method_row(Table *table, const SparseResult *result, size_t method, bool is_stale,
                           int decimals)
{
    table_row(table, is_stale ? TONE_FAINT : TONE_PLAIN, "%s%s", method_at(method)->choice.name,
              leak_mark(result->origin.settings.leak));
    for (size_t i = 0; i < result->counts.length; i++) {
        const double mean = sparse_estimate(result, method, i).mean;
        table_figure(table,
                     is_stale                       ? TONE_FAINT
                     : is_lowest(result, method, i) ? TONE_STRONG
                                                    : TONE_PLAIN,
                     decimals - (mean >= 10) - (mean >= 100), mean);
    }
    if (is_stale)
        table_text(table, TONE_FAINT, "old");
    else if (!is_whole(result, method))
        table_text(table, TONE_FAINT, "%zu/%u", subjects_scored(result, method),
                   result->origin.subject_names->len);
}

Table *sparse_table(const SparseResult *result, const SparseResult *stale, int decimals)
{
    const Settings *settings = &result->origin.settings;
    Table *table =
        table_new("Spectral distortion, dB, by measurements%s", settings->leak ? ": LEAKED" : "");
    table_row(table, TONE_PLAIN, "n");
    for (size_t i = 0; i < result->counts.length; i++)
        table_figure(table, TONE_PLAIN, 0, (double)result->counts.values[i]);
    table_figure(table, TONE_PLAIN, 0, NAN);
    const bool is_alike = stale &&
                          memcmp(stale->counts.values, result->counts.values,
                                 result->counts.length * sizeof(size_t)) == 0 &&
                          stale->counts.length == result->counts.length;
    for (size_t method = 0; method < method_count(); method++) {
        const bool is_stale =
            is_alike && subjects_scored(result, method) == 0 && subjects_scored(stale, method) > 0;
        if (method_is_chosen(settings, method))
            add_method_row(table, is_stale ? stale : result, method, is_stale, decimals);
    }
    return table;
}

json_t *sparse_as_json(const SparseResult *result)
{
    const Settings *settings = &result->origin.settings;
    json_t *results = json_object();
    for (size_t method = 0; method < method_count(); method++) {
        if (!method_is_chosen(settings, method))
            continue;
        json_t *means = json_object(), *margins = json_object(), *by_subject = json_object();
        for (size_t i = 0; i < result->counts.length; i++) {
            g_autofree char *count = g_strdup_printf("%zu", result->counts.values[i]);
            json_object_set_new(means, count, json_figure(sparse_estimate(result, method, i).mean));
            json_object_set_new(margins, count,
                                json_figure(sparse_estimate(result, method, i).margin));
            json_object_set_new(
                by_subject, count,
                json_figures(sparse_scores(result, method, i), result->origin.subject_names->len));
        }
        json_object_set_new(results, method_at(method)->choice.name,
                            json_pack("{so so so}", "sd_db", means, "sd_margin95_db", margins,
                                      "sd_by_subject_db", by_subject));
    }
    return json_pack("{so so sb so}", "settings", json_settings(settings, FOR_SPARSE), "dataset",
                     json_dataset(&result->origin), "leaked", settings->leak, "results", results);
}

char *sparse_findings(const SparseResult *result)
{
    if (result->origin.settings.leak)
        return g_strdup("Leaked: each test subject was in its own training set, so these figures "
                        "say nothing about a new listener.");
    const size_t ours = method_named("hybrid"), naive = method_named("naive-knn"),
                 few = MIN(result->counts.length - 1, 1);
    if (!is_whole(result, ours) || !is_whole(result, naive))
        return NULL;
    const double reached_db = sparse_estimate(result, ours, few).mean;
    size_t short_of = SIZE_MAX;
    for (size_t i = few;
         i < result->counts.length && sparse_estimate(result, naive, i).mean > reached_db; i++)
        short_of = i;
    if (short_of == SIZE_MAX)
        return NULL;
    return g_strdup_printf(
        "With %zu measurements hybrid reaches %.2f dB. Interpolation is still at %.2f dB with %zu.",
        result->counts.values[few], reached_db, sparse_estimate(result, naive, short_of).mean,
        result->counts.values[short_of]);
}

Plot *sparse_curve_plot(const SparseResult *result)
{
    Plot *plot = plot_new(g_strconcat("Spectral distortion against measurements",
                                      leak_mark(result->origin.settings.leak), NULL),
                          "measured directions", "dB");
    plot->x.is_log = true;
    for (size_t method = 0; method < method_count(); method++) {
        const Series *series =
            subjects_scored(result, method)
                ? plot_add(plot, method_at(method)->choice.name, MARK_LINE, method)
                : NULL;
        for (size_t i = 0; series && i < result->counts.length; i++)
            series_add(series, (double)result->counts.values[i],
                       sparse_estimate(result, method, i).mean, 0);
    }
    Axis x, y;
    plot_frame(plot, 1, &x, &y);
    double lowest_db = INFINITY;
    for (size_t i = 0; i < method_count() * result->counts.length; i++)
        lowest_db =
            fmin(lowest_db, sparse_estimate(result, i % method_count(), i / method_count()).mean);
    if (y.max > HIGHEST_PLOTTED_DB && lowest_db < HIGHEST_PLOTTED_DB - 2) {
        plot->y.min = lowest_db - 0.2;
        plot->y.max = HIGHEST_PLOTTED_DB;
    }
    return plot;
}

/* The listener's right is on the right. */
static void add_direction(const Series *series, Direction direction, double value)
{
    series_add(series, -remainder(direction_azimuth_deg(direction), 360),
               direction_elevation_deg(direction), value);
}

Plot *sparse_map_plot(const Dataset *dataset, const Preview *preview, Ear ear)
{
    Plot *plot = plot_new(g_strdup_printf("Error%s: %s, %s ear", leak_mark(preview->is_leaked),
                                          preview->label, EAR_NAMES[ear]),
                          "degrees to the right", "degrees up");
    plot->x = (Axis){plot->x.label, -185, 185, false, {NULL}};
    plot->y = (Axis){plot->y.label, -92, 92, false, {NULL}};
    const Series *errors = plot_add(plot, NULL, MARK_DOTS, 0);
    Series *measured = plot_add(plot, "measured", MARK_SYMBOLS, SYMBOL_RING);
    measured->ink = INK_DEFAULT;
    g_autofree bool *is_measured = g_new0(bool, dataset->direction_count);
    for (size_t i = 0; i < preview->measured->len; i++)
        is_measured[g_array_index(preview->measured, uint32_t, i)] = true;
    for (size_t i = 0; i < dataset->direction_count; i++) {
        const double sd_db =
            distortion_between(matrix_row(interleaved_ear(preview->guess_db, ear), i),
                               matrix_row(interleaved_ear(preview->truth_db, ear), i))
                .sd_db[BAND_ALL];
        add_direction(is_measured[i] ? measured : errors, dataset->directions[i],
                      is_measured[i] ? 0 : sd_db);
    }
    plot_set_scale(plot, "dB", 0, 8);
    return plot;
}

static Plot *median_plot(const Dataset *dataset, char *title, Matrix spectra_db)
{
    const Grid grid = grid_size(&dataset->grid) ? dataset->grid : grid_full();
    g_auto(Matrix) plane = matrix_new(grid.elevation_count, PAPER_BINS);
    for (size_t i = 0; i < plane.rows; i++) {
        const size_t nearest =
            direction_nearest(dataset->directions, dataset->direction_count,
                              direction_from_interaural(0, grid.elevations_deg[i]));
        row_add(matrix_row(plane, i), 1, matrix_row(spectra_db, nearest), PAPER_STRIDE);
    }
    return notch_plot(title, plane, grid.elevations_deg[0], grid.elevations_deg[plane.rows - 1]);
}

GPtrArray *sparse_median_plots(const Dataset *dataset, const Preview *preview, Ear ear)
{
    GPtrArray *plots =
        plots_of(median_plot(dataset, g_strdup_printf("Measured, %s ear", EAR_NAMES[ear]),
                             interleaved_ear(preview->truth_db, ear)),
                 median_plot(dataset,
                             g_strdup_printf("From %u%s: %s", preview->measured->len,
                                             leak_mark(preview->is_leaked), preview->label),
                             interleaved_ear(preview->guess_db, ear)));
    notch_plots_share_scale(plots);
    return plots;
}

Table *directions_table(const Dataset *dataset, const GArray *directions, size_t count)
{
    static const char *const headings[] = {"order", "azimuth", "elevation"};
    Table *table = table_new("Where to measure, best first");
    table->text_columns = 0;
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < MIN(count, directions->len); i++) {
        const Direction direction = dataset->directions[g_array_index(directions, uint32_t, i)];
        table_row(table, TONE_PLAIN, "%zu", i + 1);
        table_figure(table, TONE_PLAIN, 1, direction_azimuth_deg(direction));
        table_figure(table, TONE_PLAIN, 1, direction_elevation_deg(direction));
    }
    table_note(table, "In degrees. Azimuth is 0 ahead and 90 on the left; elevation is 90 above.");
    return table;
}
