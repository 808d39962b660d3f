#include "report/spectrum_plots.h"

#include "experiment/predictions.h"
#include "hrtf/decomposition.h"
#include "report/annotations.h"
#include "report/captions.h"
#include "report/score_plots.h"

#include <math.h>

enum { NOTCH_RANGE_DB = 35 };

static const char MEASURED[] = "Measured", FREQUENCY_LABEL[] = "Frequency (kHz)",
                  LEVEL_LABEL[] = "Level (dB)";

Plot *spectrum_plot(char *title)
{
    return plot_new(title, FREQUENCY_LABEL, LEVEL_LABEL);
}

/* NULL if it is none. */
static const char *row_labelled(const char *label)
{
    for (size_t i = 0; method_at(i); i++) {
        if (g_str_equal(method_at(i)->choice.label, label) ||
            g_str_equal(method_at(i)->choice.name, label))
            return method_at(i)->choice.name;
    }
    return NULL;
}

void spectrum_plot_add_band(Plot *plot, const char *name, size_t style, const float *spectrum_db,
                            size_t bins)
{
    const bool is_measured = g_strcmp0(name, MEASURED) == 0;
    const char *row = name ? row_labelled(name) : NULL;
    Series *series = row ? plot_add_method(plot, name, MARK_LINE, row)
                         : plot_add(plot, name, MARK_LINE, is_measured ? SYMBOL_TARGET : style);
    /* What was measured has the foreground's colour here, and the mean steps back. */
    if (g_strcmp0(row, METHOD_MEAN.choice.name) == 0)
        series->ink = INK_GREY;
    if (is_measured) {
        series->ink = INK_DEFAULT;
        series->symbol = SYMBOL_NONE;
        series->is_strong = true;
    }
    spectrum_series_fill(series, spectrum_db, spectrum_frequency_hz(bins, 0), bins);
}

void spectrum_plot_add(Plot *plot, const char *name, size_t style, const float *spectrum_db)
{
    spectrum_plot_add_band(plot, name, style, spectrum_db, PAPER_BINS);
}

void spectrum_series_fill(const Series *series, const float *levels_db, double first_hz,
                          size_t count)
{
    const double step_hz =
        spectrum_frequency_hz(PAPER_BINS, 1) - spectrum_frequency_hz(PAPER_BINS, 0);
    for (size_t i = 0; i < count; i++)
        series_add(series, (first_hz + (double)i * step_hz) / 1000, levels_db[i], 0);
}

Plot *notch_plot(char *title, Matrix spectra_db, double first_elevation_deg,
                 double last_elevation_deg)
{
    Plot *plot = plot_new(title, FREQUENCY_LABEL, "Elevation (°)");
    plot->heat = matrix_copy(spectra_db);
    /* Each value is at the middle of its cell. */
    const double low_khz = spectrum_frequency_hz(PAPER_BINS, 0) / 1000,
                 bin_khz = spectrum_frequency_hz(PAPER_BINS, 1) / 1000 - low_khz,
                 step_deg = fmax((last_elevation_deg - first_elevation_deg) /
                                     fmax((double)spectra_db.rows - 1, 1),
                                 1);
    plot->x.min = low_khz - bin_khz / 2;
    plot->x.max = plot->x.min + PAPER_BINS * bin_khz;
    plot->y.min = first_elevation_deg - step_deg / 2;
    plot->y.max = last_elevation_deg + step_deg / 2;
    float peak_db = -INFINITY;
    for (size_t i = 0; i < spectra_db.rows * PAPER_BINS; i++)
        peak_db = MAX(peak_db, matrix_row(spectra_db, i / PAPER_BINS)[i % PAPER_BINS]);
    plot_set_scale(plot, LEVEL_LABEL, ceilf(peak_db) - NOTCH_RANGE_DB, ceilf(peak_db));
    return plot;
}

void notch_plots_share_scale(const GPtrArray *plots)
{
    const Plot *first = plots->pdata[0];
    for (size_t i = 1; i < plots->len; i++)
        plot_set_scale(plots->pdata[i], LEVEL_LABEL, first->scale.min, first->scale.max);
    plots_mark_saturation(plots);
}

static void add_parts(const GPtrArray *plots, const Grid *grid, const EarSpectra *ear, size_t place,
                      size_t direction)
{
    const size_t elevation = direction % grid->elevation_count;
    g_auto(Matrix) parts = matrix_new(2, PAPER_BINS),
                   cone = matrix_new(grid->elevation_count, PAPER_BINS);
    float *average = matrix_row(parts, 0), *lateral = matrix_row(parts, 1);
    average_part(ear->spectra_db, average);
    intraconic_part(grid, matrix_rows(ear->spectra_db, direction - elevation, cone.rows), cone);
    for (size_t bin = 0; bin < PAPER_BINS; bin++)
        lateral[bin] = matrix_row(ear->spectra_db, direction)[bin] - average[bin] -
                       matrix_row(cone, elevation)[bin];
    spectrum_plot_add(plots->pdata[0], ear->name, place, average);
    spectrum_plot_add(plots->pdata[1], ear->name, place, lateral);
    spectrum_plot_add(plots->pdata[2], ear->name, place, matrix_row(cone, elevation));
}

GPtrArray *ear_plots(const Grid *grid, const EarSpectra *ears, size_t count, size_t direction,
                     SpectraDisplay display)
{
    static const char *const part_names[] = {"Average part", "Lateral part", "Intraconic part"};
    const size_t elevations = grid->elevation_count;
    const double azimuth_deg = grid_leftward_deg(grid, direction);
    GPtrArray *plots = plots_new();
    if (display == SPECTRA_AS_THEY_ARE)
        g_ptr_array_add(plots, spectrum_plot(grid_caption(grid, direction)));
    for (size_t i = 0; display == SPECTRA_IN_PARTS && i < G_N_ELEMENTS(part_names); i++)
        g_ptr_array_add(plots, spectrum_plot(g_strdup(part_names[i])));
    for (size_t i = 0; i < count; i++) {
        g_auto(Matrix) spectra_db = matrix_new(ears[i].spectra_db.rows, PAPER_BINS);
        spectra_copy_band(ears[i].spectra_db, spectra_db);
        if (display == SPECTRA_AS_THEY_ARE)
            spectrum_plot_add(plots->pdata[0], ears[i].name, i, matrix_row(spectra_db, direction));
        else if (display == SPECTRA_IN_PARTS)
            add_parts(plots, grid, &(EarSpectra){ears[i].name, spectra_db}, i, direction);
        else
            g_ptr_array_add(
                plots,
                notch_plot(g_strdup_printf("%s, interaural azimuth %g", ears[i].name, azimuth_deg),
                           matrix_rows(spectra_db, direction - direction % elevations, elevations),
                           grid->elevations_deg[0], grid->elevations_deg[elevations - 1]));
    }
    if (display == SPECTRA_BY_ELEVATION)
        notch_plots_share_scale(plots);
    return plots;
}

void test_subject_requests(const Experiment *experiment, const Method *method, size_t fold,
                           Request *requests)
{
    requests[0] = experiment_predictions(experiment, method, (int)fold, false);
    requests[1] = (Request){
        .stage = &STAGE_TRAINING_ON_GRID, .settings = requests[0].settings, .follows = true};
    requests[2] =
        (Request){.stage = &STAGE_ON_GRID, .settings = requests[0].settings, .follows = true};
}

Matrix spectra_at_level_of(Matrix spectra_db, Matrix reference_db)
{
    Matrix moved_db = matrix_copy(spectra_in_band(spectra_db, PAPER_BINS));
    reference_db = spectra_in_band(reference_db, PAPER_BINS);
    double sum_db = 0;
    for (size_t row = 0; row < moved_db.rows; row++) {
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            sum_db += matrix_row(reference_db, row)[bin] - matrix_row(moved_db, row)[bin];
    }
    for (size_t row = 0; row < moved_db.rows; row++) {
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            matrix_row(moved_db, row)[bin] +=
                (float)(sum_db / (double)(moved_db.rows * PAPER_BINS));
    }
    return moved_db;
}

GPtrArray *test_subject_plots(const Run *run, size_t subject, Ear ear, size_t direction,
                              SpectraDisplay display)
{
    const Predictions *predictions = run_value(run, 0);
    const TrainingSet *training = run_value(run, 1);
    const Heads *measured = run_value(run, 2);
    const Settings settings = run_request(run, 0)->settings;
    EarSpectra ears[3] = {{MEASURED, head_ear(&measured->at[subject], ear)}};
    size_t count = 1;
    /* Predictions from files may lack a subject. */
    for (size_t i = 0; i < predictions->subjects->len; i++) {
        if (g_array_index(predictions->subjects, uint32_t, i) == subject &&
            method_of(settings) != &METHOD_MEAN)
            ears[count++] = (EarSpectra){method_of(settings)->choice.label,
                                         head_ear(&predictions->heads->at[i], ear)};
    }
    ears[count++] = (EarSpectra){METHOD_MEAN.choice.label, head_ear(training->mean, ear)};
    const bool is_levelled = crosses_laboratories(settings);
    for (size_t i = 1; is_levelled && i < count; i++)
        ears[i].spectra_db = spectra_at_level_of(ears[i].spectra_db, ears[0].spectra_db);
    const Cohort *cohort = training->split->cohort;
    GPtrArray *plots = ear_plots(&cohort->grid, ears, count, direction, display);
    for (size_t i = 1; is_levelled && i < count; i++)
        matrix_clear(&ears[i].spectra_db);
    g_autofree char *fold = fold_caption(settings), *where = grid_caption(&cohort->grid, direction);
    for (size_t i = 0; i < plots->len; i++)
        plot_set_subtitle(plots->pdata[i], "%s, %s ear, %s%s%s%s",
                          cohort_subject(cohort, subject)->name, EAR_NAMES[ear], fold,
                          is_levelled ? LEVELLED_NOTE : "", display == SPECTRA_IN_PARTS ? ". " : "",
                          display == SPECTRA_IN_PARTS ? where : "");
    return plots;
}
