#include "report/result_sheets.h"

#include "report/budget_table.h"
#include "report/by_subject.h"
#include "report/fit_tables.h"
#include "report/overview_table.h"
#include "report/paper_claims.h"
#include "report/score_plots.h"
#include "report/test_tables.h"

/* It has one of the three ways to make a table. */
struct SheetKind {
    const char *name;
    Table *(*table)(const Report *report);
    Table *(*of_quantity)(const Report *report, const Quantity *quantity);
    Table *(*of_method)(const Report *report, const Method *method);
    GPtrArray *(*plots)(const Result *result, const ResultSheet *sheet); /* optional */
};

static Table *other_scores_table(const Report *report)
{
    return score_group_table(report, false);
}

static Table *hearing_table(const Report *report)
{
    return score_group_table(report, true);
}

static Table *tests_table(const Report *report, const Quantity *quantity)
{
    return report->result->study->counts ? tests_by_count_table(report, quantity)
                                         : verdict_table(report, quantity);
}

static GPtrArray *plot_scores(const Result *result, const ResultSheet *sheet)
{
    return quantity_plots(result, sheet->quantity);
}

static GPtrArray *plot_subjects(const Result *result, const ResultSheet *sheet)
{
    return plots_of(subject_plot(result, sheet->quantity, sheet->count), NULL);
}

static GPtrArray *plot_bands(const Result *result, const ResultSheet *sheet)
{
    return plots_of(band_plot_at(result, sheet->count), NULL);
}

static GPtrArray *plot_azimuths(const Result *result, G_GNUC_UNUSED const ResultSheet *sheet)
{
    return STUDY_PLOTS[PLOTS_BY_AZIMUTH].make(result);
}

static GPtrArray *plot_elevations(const Result *result, G_GNUC_UNUSED const ResultSheet *sheet)
{
    return STUDY_PLOTS[PLOTS_BY_ELEVATION].make(result);
}

static GPtrArray *plot_residuals(const Result *result, G_GNUC_UNUSED const ResultSheet *sheet)
{
    return plots_of(residual_plot(result), NULL);
}

static const SheetKind OVERVIEW = {"overview", .of_quantity = overview_table,
                                   .plots = plot_subjects};
static const SheetKind COUNTS = {"counts", .of_quantity = count_table, .plots = plot_scores};
static const SheetKind BY_BAND = {"bands", .of_quantity = band_table, .plots = plot_bands};
static const SheetKind SCORES = {"scores", .table = other_scores_table};
static const SheetKind LOCALIZATION = {"localization", .table = hearing_table};
static const SheetKind TESTS = {"tests", .of_quantity = tests_table};
static const SheetKind P_VALUES = {"p-values", .table = p_value_table};
static const SheetKind SUBJECTS = {"subjects", .of_quantity = subject_table,
                                   .plots = plot_subjects};
static const SheetKind LEFT = {"left", .of_quantity = band_table, .plots = plot_azimuths};
static const SheetKind RIGHT = {"right", .of_quantity = band_table, .plots = plot_elevations};
static const SheetKind MIDDLEBROOKS = {"middlebrooks", .of_quantity = band_table};
static const SheetKind CORRELATIONS = {"correlations", .of_method = correlation_table};
static const SheetKind MODELS = {"models", .table = model_table, .plots = plot_residuals};
static const SheetKind BUDGET = {"budget", .table = budget_table};
static const SheetKind PAPER = {"paper", .table = paper_claims_table};

typedef struct Binder {
    GArray *sheets;
    const Report *report;
    GPtrArray *errors; /* of Quantity, the leading one first */
    bool has_tests;
} Binder;

/* `detail` tells it from others of its kind, or is NULL. */
static void add(const Binder *binder, const SheetKind *kind, const char *detail, ResultSheet sheet)
{
    sheet.kind = kind;
    g_autofree char *full_name = g_strjoin("-", sheet.kind->name, detail, NULL);
    sheet.full_name = intern(full_name);
    sheet.name = sheet.kind->name;
    for (size_t i = 0; i < binder->sheets->len; i++) {
        if (g_array_index(binder->sheets, ResultSheet, i).kind == sheet.kind)
            sheet.name = sheet.full_name;
    }
    g_array_append_val(binder->sheets, sheet);
}

static void add_of_error(const Binder *binder, const SheetKind *kind, size_t index, bool is_default)
{
    const Quantity *quantity = binder->errors->pdata[index];
    const Result *result = binder->report->result;
    add(binder, kind, quantity->key,
        (ResultSheet){.quantity = quantity,
                      .count = result_featured_count(result),
                      .is_default = is_default && !quantity_is_offset(quantity, result->settings)});
}

static void add_breakdowns(const Binder *binder, size_t count, bool is_default)
{
    g_autofree char *detail = count ? g_strdup_printf("%zu", count) : NULL;
    const Result *result = binder->report->result;
    const Quantity *sd = quantity_named(KEY_SD);

    /* A run in progress will have them. Format 1 kept no bands by count. */
    if (result->folds_scored ||
        result_best_method(result, NULL, count, (Metric){KEY_SD, BANDS[0].name}))
        add(binder, &BY_BAND, detail,
            (ResultSheet){.quantity = sd, .count = count, .is_default = is_default});
    const ResultSheet sheet = {.count = count, .is_default = count == 0};
    g_autoptr(Table) scores = other_scores_table(binder->report),
                     hearing = hearing_table(binder->report);
    if (scores)
        add(binder, &SCORES, detail, sheet);
    if (hearing)
        add(binder, &LOCALIZATION, detail, sheet);
}

static void add_by_count(const Binder *binder)
{
    const Result *result = binder->report->result;
    for (size_t i = 0; i < binder->errors->len; i++) {
        add_of_error(binder, &COUNTS, i, true);
        if (binder->has_tests)
            add_of_error(binder, &TESTS, i, true);
    }
    add_breakdowns(binder, result_featured_count(result), true);
    for (size_t i = 0; i < result->counts.length; i++) {
        if (result->counts.values[i] != result_featured_count(result))
            add_breakdowns(binder, result->counts.values[i], false);
    }
    /* A command says why there is nothing to show. The screen leaves the page out. */
    g_autoptr(Table) claims = paper_claims_table(binder->report);
    if (claims->rows->len > 0 || !binder->report->is_narrow)
        add(binder, &PAPER, NULL, (ResultSheet){.is_default = binder->report->shows_paper});
}

static void add_by_band(const Binder *binder)
{
    const Report *report = binder->report;
    for (size_t i = 0; i < binder->errors->len; i++)
        add_of_error(binder, &OVERVIEW, i, i == 0);
    g_autoptr(Table) budget = budget_table(report);
    if (budget)
        add(binder, &BUDGET, NULL, (ResultSheet){.is_default = true});
    add_breakdowns(binder, 0, true);
    for (size_t i = 0; binder->has_tests && i < binder->errors->len; i++)
        add_of_error(binder, &TESTS, i, true);
    if (binder->has_tests && !report->is_narrow)
        add(binder, &P_VALUES, NULL, (ResultSheet){.is_default = report->shows_paper});
    add(binder, &LEFT, NULL, (ResultSheet){.quantity = quantity_named(KEYS_SD_BY_EAR[EAR_LEFT])});
    add(binder, &RIGHT, NULL, (ResultSheet){.quantity = quantity_named(KEYS_SD_BY_EAR[EAR_RIGHT])});
    add(binder, &MIDDLEBROOKS, NULL, (ResultSheet){.quantity = quantity_named(KEY_MIDDLEBROOKS)});
    g_autoptr(GPtrArray) embedded = embedded_methods(report->result);
    for (size_t i = 0; i < embedded->len; i++) {
        const Method *method = embedded->pdata[i];
        add(binder, &CORRELATIONS, method->choice.name,
            (ResultSheet){.method = method, .is_default = i == 0});
    }
    if (embedded->len > 0)
        add(binder, &MODELS, NULL, (ResultSheet){.is_default = true});
}

GArray *result_sheets(const Report *report, const Quantity *quantity)
{
    const Result *result = report->result;
    g_autoptr(GArray) pairs = result_pairs(result);
    g_autoptr(GPtrArray) quantities = result_quantities(result), errors = g_ptr_array_new();
    if (!g_ptr_array_find(quantities, quantity, NULL) ||
        quantity_is_offset(quantity, result->settings))
        quantity = leading_quantity(result->settings);
    for (size_t i = 0; i < quantities->len; i++) {
        const Quantity *each = quantities->pdata[i];
        if (each->is_error)
            g_ptr_array_insert(errors, each == quantity ? 0 : -1, (void *)each);
    }
    const Binder binder = {.sheets = g_array_new(false, false, sizeof(ResultSheet)),
                           .report = report,
                           .errors = errors,
                           .has_tests = pairs->len > 0};
    if (result->study->counts)
        add_by_count(&binder);
    else
        add_by_band(&binder);
    for (size_t i = 0; i < errors->len; i++)
        add_of_error(&binder, &SUBJECTS, i, false);
    return binder.sheets;
}

Table *sheet_table(const Report *report, const ResultSheet *sheet)
{
    const SheetKind *kind = sheet->kind;
    Report own = *report;
    own.count = sheet->count;
    Table *table = NULL;
    if (kind->of_quantity)
        table = kind->of_quantity(&own, sheet->quantity);
    else if (kind->of_method)
        table = kind->of_method(&own, sheet->method);
    else
        table = kind->table(&own);
    table->name = intern(sheet->name);
    return table;
}

GPtrArray *sheet_plots(const Result *result, const ResultSheet *sheet)
{
    return sheet->kind->plots ? sheet->kind->plots(result, sheet) : NULL;
}

const char *sheet_ears(const ResultSheet *sheet)
{
    if (sheet->kind == &LEFT)
        return "left ear";
    return sheet->kind == &RIGHT ? "right ear" : "both ears";
}
