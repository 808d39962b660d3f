#include "report/completion_plots.h"

#include "experiment/layout.h"
#include "experiment/planner.h"
#include "experiment/predictions.h"
#include "hrtf/distortion.h"
#include "report/annotations.h"
#include "report/direction_plots.h"
#include "report/spectrum_plots.h"

#include <math.h>

void preview_requests(const Experiment *experiment, const Method *method, size_t subject,
                      size_t count, Request *requests)
{
    requests[0] = experiment_predictions(experiment, method, (int)subject, true);
    requests[0].settings =
        settings_with_number(requests[0].settings, &SETTING_MEASUREMENTS, (long long)count);
    requests[1] =
        (Request){.stage = &STAGE_EVERYWHERE, .settings = experiment->staged, .follows = true};
}

Preview preview_of(const Experiment *experiment, const Run *run)
{
    const Predictions *predictions = run_value(run, 0);
    const size_t subject = g_array_index(predictions->subjects, uint32_t, 0);
    return (Preview){.cohort = experiment->cohort,
                     .subject = cohort_subject(experiment->cohort, subject)->name,
                     .method = method_of(run_request(run, 0)->settings)->choice.name,
                     .is_leaked = settings_switch(experiment->settings, &SETTING_LEAK),
                     .is_levelled = crosses_laboratories(experiment->settings),
                     .measured = predictions->measured,
                     .truth = &((const Heads *)run_value(run, 1))->at[subject],
                     .guess = predictions->heads->at};
}

Request plan_request(const Experiment *experiment)
{
    return (Request){.stage = &STAGE_PLAN,
                     .settings = experiment_case(experiment, &METHOD_MEAN, FOLD_NOBODY)};
}

static const char *leak_mark(bool is_leaked)
{
    return is_leaked ? " (leaked)" : "";
}

static void set_caption(Plot *plot, const Preview *preview, Ear ear, const char *part)
{
    plot_set_subtitle(plot, "%s, %s ear, %s%s, n = %u%s", preview->subject, EAR_NAMES[ear], part,
                      preview->is_leaked ? "LEAKED" : "held out", preview->measured->len,
                      preview->is_levelled ? LEVELLED_NOTE : "");
}

static Matrix paper_ear(const Head *head, Ear ear)
{
    return spectra_in_band(head_ear(head, ear), PAPER_BINS);
}

/* A new matrix. */
static Matrix predicted_ear(const Preview *preview, Ear ear)
{
    const Matrix guess_db = paper_ear(preview->guess, ear);
    return preview->is_levelled ? spectra_at_level_of(guess_db, paper_ear(preview->truth, ear))
                                : matrix_copy(guess_db);
}

Plot *preview_map_plot(const Preview *preview, Ear ear)
{
    const Cohort *cohort = preview->cohort;
    g_auto(Matrix) guess_db = predicted_ear(preview, ear);
    g_autofree float *errors_db = g_new(float, cohort->direction_count);
    for (size_t i = 0; i < cohort->direction_count; i++)
        errors_db[i] = (float)distortion_between(matrix_row(guess_db, i),
                                                 matrix_row(paper_ear(preview->truth, ear), i))
                           .sd_db[BAND_ALL];
    const uint32_t *measured = (const void *)preview->measured->data;
    for (size_t i = 0; i < preview->measured->len; i++)
        errors_db[measured[i]] = NAN;
    Plot *plot = direction_map_plot(
        g_strdup_printf("Error%s: %s by %s, %s ear", leak_mark(preview->is_leaked),
                        preview->subject, preview->method, EAR_NAMES[ear]),
        cohort->directions, errors_db, cohort->direction_count, "Spectral distortion (dB)");
    set_caption(plot, preview, ear, "");
    for (size_t i = 0; i < preview->measured->len; i++)
        direction_map_mark(plot, "measured", SYMBOL_RING, cohort->directions[measured[i]]);
    /* One scale for every method and count, so that their maps can be compared. */
    plot->scale.min = 0;
    plot->scale.max = 8;
    plots_mark_saturation(&(GPtrArray){(void *[]){plot}, 1});
    return plot;
}

static void add_median_plot(GPtrArray *plots, const Preview *preview, Ear ear, char *title,
                            Matrix spectra_db)
{
    const Cohort *cohort = preview->cohort;
    const Grid grid = grid_size(&cohort->grid) ? cohort->grid : grid_full();
    g_auto(Matrix) plane = matrix_new(grid.elevation_count, PAPER_BINS);
    for (size_t i = 0; i < plane.rows; i++) {
        const size_t nearest =
            direction_nearest(cohort->directions, cohort->direction_count,
                              direction_from_interaural(0, grid.elevations_deg[i]));
        spectra_copy_band(matrix_rows(spectra_db, nearest, 1), matrix_rows(plane, i, 1));
    }
    Plot *plot =
        notch_plot(title, plane, grid.elevations_deg[0], grid.elevations_deg[plane.rows - 1]);
    set_caption(plot, preview, ear, "median plane, ");
    g_ptr_array_add(plots, plot);
}

void preview_add_median_plot(GPtrArray *plots, const Preview *preview, Ear ear)
{
    if (plots->len == 0)
        add_median_plot(plots, preview, ear, g_strdup_printf("Measured, %s ear", EAR_NAMES[ear]),
                        paper_ear(preview->truth, ear));
    g_auto(Matrix) guess_db = predicted_ear(preview, ear);
    char *title = g_strdup_printf("From %u by %s%s", preview->measured->len, preview->method,
                                  leak_mark(preview->is_leaked));
    add_median_plot(plots, preview, ear, title, guess_db);
    notch_plots_share_scale(plots);
}

GPtrArray *preview_median_plots(const Preview *preview, Ear ear)
{
    GPtrArray *plots = plots_new();
    preview_add_median_plot(plots, preview, ear);
    return plots;
}

void preview_add_spectrum(GPtrArray *plots, const Preview *preview, Ear ear, size_t direction)
{
    if (plots->len == 0) {
        const Direction where = preview->cohort->directions[direction];
        Plot *first = spectrum_plot(g_strdup_printf(
            "Azimuth %.0f, elevation %.0f", remainder(direction_azimuth_deg(where), 360) + 0.0,
            direction_elevation_deg(where) + 0.0));
        set_caption(first, preview, ear, "");
        spectrum_plot_add(first, "Measured", 0,
                          matrix_row(paper_ear(preview->truth, ear), direction));
        g_ptr_array_add(plots, first);
    }
    g_auto(Matrix) guess_db = predicted_ear(preview, ear);
    Plot *plot = plots->pdata[0];
    spectrum_plot_add(plot, preview->method, plot->series->len, matrix_row(guess_db, direction));
}

Table *directions_table(const Cohort *cohort, const GArray *directions, size_t count)
{
    Table *table = table_new("Where to measure, best first");
    table->text_columns = 0;
    TABLE_HEADINGS(table, "order", "azimuth", "elevation");
    for (size_t i = 0; i < MIN(count, directions->len); i++) {
        const Direction direction = cohort->directions[g_array_index(directions, uint32_t, i)];
        table_row(table, TONE_PLAIN, "%zu", i + 1);
        table_figure(table, TONE_PLAIN, 1, direction_azimuth_deg(direction));
        table_figure(table, TONE_PLAIN, 1, direction_elevation_deg(direction));
    }
    table_note(table, "In degrees. Azimuth is 0 ahead and 90 on the left; elevation is 90 above.");
    return table;
}
