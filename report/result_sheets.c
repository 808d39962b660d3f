#include "report/result_sheets.h"

#include "report/fit_tables.h"
#include "report/overview_table.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "scores/sd.h"

/* A sheet for each embedded method, or for each count, follows these. */
enum {
    OVERVIEW,
    BANDS_OF_SD,
    LEFT_EAR,
    RIGHT_EAR,
    VARIANCE,
    TESTS,
    P_VALUES,
    MODELS,
    FIRST_OF_METHODS
};
enum { BY_COUNT, TESTS_BY_COUNT, FIRST_OF_COUNTS };

size_t result_sheet_count(const Result *result)
{
    if (result->study->gives == USES_MEASUREMENTS)
        return FIRST_OF_COUNTS + result->counts.length;
    g_autoptr(GPtrArray) methods = embedded_methods(result);
    return methods->len > 0 ? FIRST_OF_METHODS + methods->len : MODELS;
}

static ResultSheet sheet_of_study_1(const Report *report, const Quantity *quantity, size_t index)
{
    const Result *result = report->result;
    g_autoptr(GPtrArray) methods = embedded_methods(result);
    switch (index) {
    case OVERVIEW:
        return (ResultSheet){overview_table(report, quantity),
                             plots_of(subject_plot(result, quantity, 0), NULL)};
    case BANDS_OF_SD:
        return (ResultSheet){band_table(report, quantity_named(KEY_SD)),
                             plots_of(band_plot_at(result, 0), NULL)};
    case LEFT_EAR:
    case RIGHT_EAR:
        return (ResultSheet){band_table(report, quantity_named(KEYS_SD_BY_EAR[index - LEFT_EAR])),
                             NULL};
    case VARIANCE:
        return (ResultSheet){band_table(report, quantity_named(KEY_MIDDLEBROOKS)), NULL};
    case TESTS:
        return (ResultSheet){verdict_table(report, quantity),
                             STUDY_PLOTS[PLOTS_BY_AZIMUTH].make(result)};
    case P_VALUES:
        return (ResultSheet){p_value_table(report), STUDY_PLOTS[PLOTS_BY_ELEVATION].make(result)};
    case MODELS:
        return (ResultSheet){model_table(report), plots_of(residual_plot(result), NULL)};
    default:
        return (ResultSheet){correlation_table(report, methods->pdata[index - FIRST_OF_METHODS]),
                             NULL};
    }
}

static ResultSheet sheet_of_study_2(const Report *report, const Quantity *quantity, size_t index)
{
    const Result *result = report->result;
    if (index == BY_COUNT)
        return (ResultSheet){count_table(report, quantity), quantity_plots(result, quantity)};
    if (index == TESTS_BY_COUNT)
        return (ResultSheet){tests_by_count_table(report, quantity), NULL};
    Report at_count = *report;
    at_count.count = result->counts.values[index - FIRST_OF_COUNTS];
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    const bool has_bands = result_find(result, (Row){methods->pdata[0], at_count.count},
                                       (Metric){KEY_SD, BANDS[0].name});
    return (ResultSheet){has_bands && g_str_equal(quantity->key, KEY_SD)
                             ? band_table(&at_count, quantity)
                             : scores_table(&at_count),
                         plots_of(subject_plot(result, quantity, at_count.count), NULL)};
}

ResultSheet result_sheet(const Report *report, const Quantity *quantity, size_t index)
{
    if (!score_is_run(score_of(quantity), report->result->settings))
        quantity = quantity_named(KEY_SD);
    return report->result->study->gives == USES_MEASURES
               ? sheet_of_study_1(report, quantity, index)
               : sheet_of_study_2(report, quantity, index);
}

void result_sheet_clear(ResultSheet *sheet)
{
    g_clear_pointer(&sheet->table, table_free);
    g_clear_pointer(&sheet->plots, g_ptr_array_unref);
}
