#include "report/fit_tables.h"

#include "experiment/paper.h"
#include "methods/anthropometric/reduction.h"

#include <math.h>

GPtrArray *embedded_methods(const Result *result)
{
    GPtrArray *methods = study_methods(result->study, result->settings);
    for (unsigned i = methods->len; i-- > 0;) {
        if (!((const Method *)methods->pdata[i])->embedder)
            g_ptr_array_remove_index(methods, i);
    }
    return methods;
}

static size_t dims_of(const Result *result, const Method *method)
{
    return reduction_dims(settings_with_method(result->settings, method));
}

/* Results keep CIPIC's azimuth, positive to the right. People are shown SOFA's. */
static double shown_sign(Correlate with)
{
    return with == WITH_ELEVATION ? 1 : -1;
}

static double correlation_in(const Result *result, const char *method, Correlate with,
                             size_t component)
{
    if (!result)
        return NAN;
    return shown_sign(with) *
           result_fit(result, method, CORRELATE_NAMES[with].key, reading_place(component));
}

static void add_correlation_rows(Table *table, const Report *report, const char *method,
                                 Correlate with, bool is_stale)
{
    const size_t components = table_columns(table) - 1;
    const int decimals = report->is_narrow ? 2 : 3;
    table_row(table, is_stale ? TONE_FAINT : TONE_PLAIN, "%s", CORRELATE_NAMES[with].label);
    for (size_t i = 0; i < components; i++) {
        const double r =
            correlation_in(is_stale ? report->previous : report->result, method, with, i);
        const Tone tone = fabs(r) >= 0.7 ? TONE_STRONG : TONE_PLAIN;
        table_figure(table, is_stale ? TONE_FAINT : tone, decimals, r);
    }
    if (report->shows_paper && !isnan(paper_correlation(method, WITH_ELEVATION, 0))) {
        table_row(table, TONE_ACCENT, " paper");
        for (size_t i = 0; i < components; i++)
            table_figure(table, TONE_ACCENT, 2,
                         shown_sign(with) * paper_correlation(method, with, i));
    }
}

Table *correlation_table(const Report *report, const Method *method)
{
    const char *name = method->choice.name;
    const size_t folds = result_estimate(report->result, (Row){name, 0},
                                         (Metric){"residual_variance", reading_place(0)})
                             .count;
    const bool is_stale =
        folds == 0 && !isnan(correlation_in(report->previous, name, WITH_ELEVATION, 0));
    const double connected = result_fit(report->result, name, "graph", "components");
    const double near = result_fit(report->result, name, "graph", "near_edges");
    g_autofree char *standing = report_standing(report, is_stale, folds);
    g_autoptr(GString) graph = g_string_new(NULL);
    if (near > 0 && !(connected > 1))
        g_string_printf(graph, ", %.0f nearest-neighbour edges", near);
    else if (connected > 0)
        g_string_printf(graph, ", graph in %.0f connected component%s", connected,
                        connected > 1 ? "s" : "");
    Table *table = table_new("Correlation, %s%s%s%s", method->choice.label, graph->str,
                             *standing ? ", " : "", standing);
    table_row(table, TONE_PLAIN, "component");
    for (size_t i = 1; i <= dims_of(report->result, method); i++)
        table_figure(table, TONE_PLAIN, 0, (double)i);
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        add_correlation_rows(table, report, name, with, is_stale);
    if (!report->is_narrow)
        table_note(table, "Azimuth is positive to the left.");
    return table;
}

typedef struct FitColumn {
    const char *heading, *meaning;
    Metric metric; /* with no column, at d */
    int decimals;
} FitColumn;

static const FitColumn FIT_COLUMNS[] = {
    {"edges", "the edges of the graph", {"graph", "edges"}, 0},
    {"near", "edges to nearest neighbours, not from the criteria", {"graph", "near_edges"}, 0},
    {"conn.", "connected components, before they are joined", {"graph", "components"}, 0},
    {"dim.", "the Levina-Bickel estimate of the dimension", {"dimension_estimate", ""}, 1},
    {"resid.", "the residual variance", {"residual_variance", NULL}, 3},
    {"kept", "the share of the variance that PCA keeps", {"variance_kept", NULL}, 2},
    {"R2", "the regressor's R squared on the validation subjects", {"network", "validation_r2"}, 2},
    {"steps", "training steps", {"network", "steps"}, 0},
};

Table *model_table(const Report *report)
{
    const size_t dims = settings_count(report->result->settings, &SETTING_DIMS);
    Table *table = table_new("Graph, embedding and network, at d = %zu", dims);
    table_row(table, TONE_PLAIN, "%s", "");
    for (size_t i = 0; i < G_N_ELEMENTS(FIT_COLUMNS); i++)
        table_text(table, TONE_PLAIN, "%s", FIT_COLUMNS[i].heading);
    g_autoptr(GPtrArray) methods = embedded_methods(report->result);
    for (size_t i = 0; i < methods->len; i++) {
        const Choice *method = &((const Method *)methods->pdata[i])->choice;
        const size_t own_dims = dims_of(report->result, methods->pdata[i]);
        table_row(table, TONE_PLAIN, "%s", method->label);
        for (size_t j = 0; j < G_N_ELEMENTS(FIT_COLUMNS); j++) {
            const Metric metric = FIT_COLUMNS[j].metric;
            table_figure(table, TONE_PLAIN, FIT_COLUMNS[j].decimals,
                         result_fit(report->result, method->name, metric.key,
                                    metric.column ? metric.column : reading_place(own_dims - 1)));
        }
        if (own_dims != dims)
            table_note(table, "%s has d = %zu, the most that its method gives.", method->label,
                       own_dims);
    }
    g_autoptr(GString) meanings = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FIT_COLUMNS); i++) {
        if (!table_column_is_empty(table, i + 1))
            g_string_append_printf(meanings, "%s%s: %s", meanings->len ? "; " : "",
                                   FIT_COLUMNS[i].heading, FIT_COLUMNS[i].meaning);
    }
    if (meanings->len > 0)
        table_note(table, "%s.", meanings->str);
    return table;
}
