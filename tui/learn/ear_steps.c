#include "tui/learn/ear_steps.h"

#include "experiment/budget.h"
#include "report/budget_plot.h"
#include "report/findings.h"
#include "report/manifold_plots.h"
#include "report/score_plots.h"
#include "scores/sd.h"

#include <math.h>

static void add_embedding(const Experiment *experiment, GArray *requests)
{
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    embedding_requests(experiment, methods->pdata[0], 0,
                       (void *)g_array_set_size(requests, EMBEDDING_REQUESTS)->data);
}

static void add_study(const Experiment *experiment, GArray *requests)
{
    experiment_add_requests(experiment, false, requests);
}

static void add_budget(const Experiment *experiment, GArray *requests)
{
    experiment_add_requests(experiment, true, requests);
}

static Result *result_of_case(const EarCases *cases, size_t index)
{
    return result_of_run(&cases->experiments[index], cases->runs[index]);
}

static const char *lengths_of(const EarCases *cases, size_t index)
{
    return settings_is_default(cases->experiments[index].settings, &SETTING_LENGTHS)
               ? "lengths from spectra"
               : "equal lengths";
}

static GPtrArray *graph_plots(const EarCases *cases)
{
    const Camera flat = camera_flat();
    GPtrArray *plots = plots_new();
    for (size_t i = 0; i < cases->count; i++) {
        const FoldEmbedding embedding = fold_embedding(cases->runs[i], 0);
        Plot *plot = manifold_plot(&embedding, &flat, COLOUR_ELEVATION);
        if (cases->count > 1)
            plot_set_subtitle(plot, "fold 1, %s", lengths_of(cases, i));
        g_ptr_array_add(plots, plot);
    }
    return plots;
}

static double elevation_r(const EarCases *cases, size_t index, size_t component)
{
    return fabs(
        fold_embedding(cases->runs[index], 0).reduction->correlations.r[WITH_ELEVATION][component]);
}

static char *graph_finding(const EarCases *cases)
{
    if (cases->count > 1)
        return g_strdup_printf(
            "Component 1 follows elevation with |r| = %.2f with %s, and %.2f with %s.",
            elevation_r(cases, 0, 0), lengths_of(cases, 0), elevation_r(cases, 1, 0),
            lengths_of(cases, 1));
    const size_t components = fold_embedding(cases->runs[0], 0).reduction->graph.components;
    return g_strdup_printf(
        "The graph has %zu connected component%s. Axes 1 and 2 follow elevation with "
        "|r| = %.2f and %.2f.",
        components, plural(components), elevation_r(cases, 0, 0), elevation_r(cases, 0, 1));
}

static GPtrArray *error_plots(const EarCases *cases)
{
    g_autoptr(Result) result = result_of_case(cases, 0);
    Plot *plot = plot_new(g_strdup("Spectral distortion minus the mean's"), "", "Difference (dB)");
    plot_set_subtitle(plot, "paired 95%% intervals");
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    const Row mean = {METHOD_MEAN.choice.name, 0};
    Series *level =
        plot_add_method(plot, result_label(result, mean.method), MARK_LINE, mean.method);
    level->symbol = SYMBOL_NONE;
    for (size_t i = 0; i < methods->len; i++) {
        const Row row = {methods->pdata[i], 0};
        if (g_str_equal(row.method, mean.method))
            continue;
        const Estimate difference = result_difference(result, row, mean, METRIC_SD);
        series_add(plot_add_method(plot, NULL, MARK_SYMBOLS, row.method),
                   (double)axis_name_count(&plot->x), difference.mean, difference.margin);
        axis_add_name(&plot->x, result_label(result, row.method));
    }
    series_add(level, plot->x.min, 0, 0);
    series_add(level, plot->x.max, 0, 0);
    return plots_of(plot, NULL);
}

static char *error_finding(const EarCases *cases)
{
    g_autoptr(Result) result = result_of_case(cases, 0);
    g_autofree char *findings = result_findings(result);
    GString *text = g_string_new("SD:");
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++)
        g_string_append_printf(text, " %s %.2f%s", result_label(result, methods->pdata[i]),
                               result_estimate(result, (Row){methods->pdata[i], 0}, METRIC_SD).mean,
                               i + 1 == methods->len ? " dB." : ",");
    if (findings)
        g_string_append_printf(text, " %s", findings);
    return g_string_free(text, false);
}

static GPtrArray *budget_plots(const EarCases *cases)
{
    g_autoptr(Result) result = result_of_case(cases, 0);
    return plots_of(budget_plot(result), NULL);
}

static char *budget_finding(const EarCases *cases)
{
    enum { OWN_PLACE = 1 };
    g_autoptr(Result) result = result_of_case(cases, 0);
    const Metric own_place = {BUDGET_KEY, budget_step(OWN_PLACE)->name};
    return g_strdup_printf("At their own places, Isomap has an SD of %.2f dB and PCA of %.2f dB.",
                           result_estimate(result, (Row){"intra-iso", 0}, own_place).mean,
                           result_estimate(result, (Row){"intra-pca", 0}, own_place).mean);
}

/* A predictor by both scores. */
typedef struct Hearing {
    const char *name, *method;
    double sd_db, quadrant_percent;
} Hearing;

enum { OF_MEAN, OF_BLURRED, OF_RESTORED, HEARING_COUNT };

static double quadrant_percent(const Result *result, const char *method)
{
    return result_estimate(result, (Row){method, 0}, metric_of(quantity_named("quadrant_percent")))
        .mean;
}

/* Returns the quadrant errors with own ears. */
static double hearings_of(const EarCases *cases, Hearing *hearings)
{
    g_autoptr(Result) blurred = result_of_case(cases, 0), restored = result_of_case(cases, 1);
    hearings[OF_MEAN] = (Hearing){.name = "Mean", .method = METHOD_MEAN.choice.name};
    hearings[OF_BLURRED] = (Hearing){.name = "Ridge", .method = "ridge"};
    hearings[OF_RESTORED] = (Hearing){.name = "Ridge, natural contrast", .method = "ridge"};
    for (size_t i = 0; i < HEARING_COUNT; i++) {
        const Result *result = i == OF_RESTORED ? restored : blurred;
        hearings[i].sd_db = result_estimate(result, (Row){hearings[i].method, 0}, METRIC_SD).mean;
        hearings[i].quadrant_percent = quadrant_percent(result, hearings[i].method);
    }
    return quadrant_percent(blurred, ROW_OWN_EARS);
}

static GPtrArray *hearing_plots(const EarCases *cases)
{
    Hearing hearings[HEARING_COUNT];
    const double own_percent = hearings_of(cases, hearings);
    Plot *plot = plot_new(g_strdup("Two scores that disagree"), "Spectral distortion (dB)",
                          "Quadrant errors by a model (%)");
    double low_db = INFINITY, high_db = 0;
    for (size_t i = 0; i < HEARING_COUNT; i++) {
        Series *series = plot_add_method(plot, hearings[i].name, MARK_SYMBOLS, hearings[i].method);
        if (i == OF_RESTORED)
            series->symbol = SYMBOL_DISC;
        series_add(series, hearings[i].sd_db, hearings[i].quadrant_percent, 0);
        low_db = fmin(low_db, hearings[i].sd_db);
        high_db = fmax(high_db, hearings[i].sd_db);
    }
    Series *own = plot_add_inked(plot, "own ears", MARK_LINE, SYMBOL_NONE, INK_GREY);
    series_add(own, low_db, own_percent, 0);
    series_add(own, high_db, own_percent, 0);
    return plots_of(plot, NULL);
}

static char *hearing_finding(const EarCases *cases)
{
    Hearing hearings[HEARING_COUNT];
    const double own_percent = hearings_of(cases, hearings);
    if (isnan(own_percent))
        return g_strdup("This database has too few directions for the model of localization.");
    return g_strdup_printf(
        "It takes Ridge's SD from %.2f to %.2f dB, and a model listener's quadrant "
        "errors from %.1f%% to %.1f%%. The mean gives %.1f%%, and own ears %.1f%%.",
        hearings[OF_BLURRED].sd_db, hearings[OF_RESTORED].sd_db,
        hearings[OF_BLURRED].quadrant_percent, hearings[OF_RESTORED].quadrant_percent,
        hearings[OF_MEAN].quadrant_percent, own_percent);
}

static GPtrArray *completion_plots(const EarCases *cases)
{
    g_autoptr(Result) result = result_of_case(cases, 0);
    return plots_of(count_plot(result, quantity_named(KEY_SD)), NULL);
}

/* At the most measurements if they are leaked, and otherwise at the worst number. */
static char *completion_finding(const EarCases *cases)
{
    g_autoptr(Result) result = result_of_case(cases, 0);
    Row shown = {"lmmse", counts_most(&result->counts)};
    for (size_t i = 0; i < result->counts.length && !result_is_leaked(result); i++) {
        const Row row = {shown.method, result->counts.values[i]};
        if (result_estimate(result, row, METRIC_SD).mean >
            result_estimate(result, shown, METRIC_SD).mean)
            shown = row;
    }
    return g_strdup_printf(
        "With %zu measured directions lmmse's error is %.2f dB%s, and the mean's %.2f dB.",
        shown.count, result_estimate(result, shown, METRIC_SD).mean,
        result_is_leaked(result) ? " (leaked)" : "",
        result_estimate(result, (Row){METHOD_MEAN.choice.name, shown.count}, METRIC_SD).mean);
}

const EarKind EARS_GRAPH = {&STUDY_ANTHROPOMETRIC, add_embedding, graph_plots, graph_finding};
const EarKind EARS_ERRORS = {&STUDY_ANTHROPOMETRIC, add_study, error_plots, error_finding};
const EarKind EARS_HEARING = {&STUDY_ANTHROPOMETRIC, add_study, hearing_plots, hearing_finding};
const EarKind EARS_COMPLETION = {&STUDY_SPARSE, add_study, completion_plots, completion_finding};
const EarKind EARS_BUDGET = {&STUDY_ANTHROPOMETRIC, add_budget, budget_plots, budget_finding};
