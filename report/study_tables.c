#include "report/study_tables.h"

#include "study/paper.h"

#include <math.h>

static const double SIGNIFICANT = 0.05;

static const char *label_of(size_t condition)
{
    return condition_at(condition)->choice.label;
}

static int decimals_of(const StudyReport *report)
{
    return report->is_narrow ? 2 : 3;
}

static bool shows_band(const StudyReport *report, size_t band)
{
    return band != BAND_BELOW_8K || !report->is_narrow;
}

void table_p_value(Table *table, Tone tone, double p)
{
    if (isnan(p))
        table_figure(table, tone, 0, NAN);
    else if (p < 0.001)
        table_text(table, tone, "<0.001*");
    else
        table_text(table, tone, "%.3f%c", p, p < SIGNIFICANT ? '*' : ' ');
}

void table_sd_change(Table *table, int decimals, Estimate change)
{
    const Tone tone = !(change.p < SIGNIFICANT) ? TONE_PLAIN
                      : change.mean < 0         ? TONE_GOOD
                                                : TONE_BAD;
    table_change(table, tone, decimals, change.mean);
}

static void add_band_headings(Table *table, const StudyReport *report)
{
    for (size_t band = 0; band < BAND_COUNT; band++) {
        if (shows_band(report, band))
            table_text(table, TONE_PLAIN, "%s",
                       band == BAND_ALL && report->is_narrow ? "all" : BANDS[band].name);
    }
}

/* Whether the figures are stale or partial; empty if they are final. */
static char *standing(const StudyResult *result, bool is_stale, size_t folds)
{
    if (is_stale)
        return g_strdup("old");
    return folds < result->fold_count ? g_strdup_printf("%zu/%zu", folds, result->fold_count)
                                      : g_strdup("");
}

static bool is_lowest(const StudyResult *result, Metric metric, size_t band, double value)
{
    for (size_t i = 0; i < condition_count(); i++) {
        if (condition_is_chosen(&result->origin.settings, i) &&
            (result->conditions[i].folds_scored < result->fold_count ||
             result_estimate(result, i, metric, band).mean < value))
            return false;
    }
    return true;
}

static void add_distortion_row(Table *table, const StudyReport *report, size_t condition,
                               Metric metric)
{
    const size_t folds = report->result->conditions[condition].folds_scored;
    const bool is_stale =
        folds == 0 && report->previous && report->previous->conditions[condition].folds_scored > 0;
    table_row(table, is_stale ? TONE_FAINT : TONE_PLAIN, "%s", label_of(condition));
    for (size_t band = 0; band < BAND_COUNT; band++) {
        const double mean =
            result_estimate(is_stale ? report->previous : report->result, condition, metric, band)
                .mean;
        const Tone tone = is_stale                                        ? TONE_FAINT
                          : is_lowest(report->result, metric, band, mean) ? TONE_STRONG
                                                                          : TONE_PLAIN;
        if (shows_band(report, band))
            table_figure(table, tone, decimals_of(report), mean);
    }
    if (report->previous)
        table_sd_change(
            table, decimals_of(report),
            result_change(report->result, report->previous, condition, metric, BAND_ALL));
    g_autofree char *status = standing(report->result, is_stale, folds);
    table_text(table, TONE_FAINT, "%s", status);
}

typedef enum { BESIDE_MARGIN, BESIDE_CHANGE, BESIDE_PAPER } Beside;

static void add_row_beside(Table *table, const StudyReport *report, size_t condition, Metric metric,
                           Beside beside)
{
    static const char *const labels[] = {" 95% +/-", " change", " paper"};
    table_row(table, beside == BESIDE_PAPER ? TONE_ACCENT : TONE_FAINT, "%s", labels[beside]);
    for (size_t band = 0; band < BAND_COUNT; band++) {
        if (!shows_band(report, band))
            continue;
        if (beside == BESIDE_MARGIN)
            table_figure(table, TONE_FAINT, decimals_of(report),
                         result_estimate(report->result, condition, metric, band).margin);
        else if (beside == BESIDE_CHANGE)
            table_sd_change(
                table, decimals_of(report),
                result_change(report->result, report->previous, condition, metric, band));
        else
            table_figure(table, TONE_ACCENT, band < NARROW_BANDS ? decimals_of(report) : 1,
                         paper_sd_db(condition, band));
    }
}

Table *study_distortion_table(const StudyReport *report, Metric metric)
{
    static const char *const titles[METRIC_COUNT] = {
        "Spectral distortion, dB", "Spectral distortion of the left ear, dB",
        "Spectral distortion of the right ear, dB", "Middlebrooks' metric, dB squared"};
    const Settings *settings = &report->result->origin.settings;
    const bool shows_paper = report->shows_paper && metric == METRIC_SD;
    Table *table = table_new("%s%s", titles[metric],
                             settings->score == SPECTRA_INTRACONIC ? ", intraconic part only" : "");
    table_row(table, TONE_PLAIN, "kHz");
    add_band_headings(table, report);
    if (report->previous)
        table_text(table, TONE_PLAIN, "change");
    table_figure(table, TONE_PLAIN, 0, NAN);
    for (size_t condition = 0; condition < condition_count(); condition++) {
        if (!condition_is_chosen(settings, condition))
            continue;
        add_distortion_row(table, report, condition, metric);
        if (report->shows_margins)
            add_row_beside(table, report, condition, metric, BESIDE_MARGIN);
        if (report->shows_changes && report->previous)
            add_row_beside(table, report, condition, metric, BESIDE_CHANGE);
        if (shows_paper && !isnan(paper_sd_db(condition, 0)))
            add_row_beside(table, report, condition, metric, BESIDE_PAPER);
    }
    if (shows_paper)
        table_note(table, "%s", PAPER_CAVEAT);
    return table;
}

static void add_correlation_rows(Table *table, const StudyReport *report, size_t condition,
                                 Correlate with, bool is_stale)
{
    const size_t components = table_columns(table) - 1;
    const ConditionResult *now = &report->result->conditions[condition];
    const ConditionResult *before =
        report->previous ? &report->previous->conditions[condition] : now;
    table_row(table, is_stale ? TONE_FAINT : TONE_PLAIN, "%s", CORRELATE_NAMES[with].label);
    for (size_t i = 0; i < components; i++) {
        const double r = is_stale              ? before->correlation[with][i]
                         : now->folds_embedded ? now->correlation[with][i]
                                               : NAN;
        table_figure(table,
                     is_stale         ? TONE_FAINT
                     : fabs(r) >= 0.7 ? TONE_STRONG
                                      : TONE_PLAIN,
                     decimals_of(report), r);
    }
    if (report->shows_changes && before != now && before->folds_embedded && now->folds_embedded) {
        table_row(table, TONE_FAINT, " change");
        for (size_t i = 0; i < components; i++)
            table_change(table, TONE_FAINT, decimals_of(report),
                         now->correlation[with][i] - before->correlation[with][i]);
    }
    if (report->shows_paper && !isnan(paper_correlation(condition, WITH_ELEVATION, 0))) {
        table_row(table, TONE_ACCENT, " paper");
        for (size_t i = 0; i < components; i++)
            table_figure(table, TONE_ACCENT, 2, paper_correlation(condition, with, i));
    }
}

Table *study_correlation_table(const StudyReport *report, size_t condition)
{
    const size_t folds = report->result->conditions[condition].folds_embedded;
    const bool is_stale = folds == 0 && report->previous &&
                          report->previous->conditions[condition].folds_embedded > 0;
    g_autofree char *status = standing(report->result, is_stale, folds);
    const double pieces = report->result->conditions[condition].components;
    g_autofree char *graph =
        pieces > 0 ? g_strdup_printf(", graph in %.0f piece%s", pieces, pieces > 1 ? "s" : "")
                   : g_strdup("");
    Table *table =
        table_new("Correlation, %s%s%s%s", label_of(condition), graph, *status ? ", " : "", status);
    table_row(table, TONE_PLAIN, "component");
    for (int i = 1; i <= report->result->origin.settings.dims; i++)
        table_figure(table, TONE_PLAIN, 0, i);
    for (Correlate with = 0; with < CORRELATE_COUNT; with++)
        add_correlation_rows(table, report, condition, with, is_stale);
    return table;
}

static void add_contrast_row(Table *table, Contrast contrast)
{
    table_row(table, TONE_PLAIN, "%s - %s", label_of(contrast.first), label_of(contrast.second));
}

Table *study_verdict_table(const StudyReport *report)
{
    Table *table = table_new("Paired t-tests, 0.2-15 kHz");
    static const char *const headings[] = {"", "dB", "+/-", "p ", "n", ""};
    table_headings(table, headings, G_N_ELEMENTS(headings));
    Contrast contrasts[CONTRAST_LIMIT];
    for (size_t i = 0, count = result_contrasts(report->result, contrasts); i < count; i++) {
        const Estimate test = result_contrast(report->result, contrasts[i], METRIC_SD, BAND_ALL);
        add_contrast_row(table, contrasts[i]);
        table_sd_change(table, decimals_of(report), test);
        table_figure(table, TONE_PLAIN, decimals_of(report), test.margin);
        table_p_value(table, TONE_PLAIN, test.p);
        table_figure(table, TONE_FAINT, 0, (double)test.count);
        if (test.p < SIGNIFICANT)
            table_text(table, test.mean < 0 ? TONE_GOOD : TONE_BAD, "%s",
                       test.mean < 0 ? "better" : "worse");
        else
            table_text(table, TONE_FAINT, "%s", isnan(test.p) ? "" : "unclear");
    }
    return table;
}

Table *study_p_value_table(const StudyReport *report)
{
    Table *table = table_new("Paired t-tests by band and by ear, p");
    table_row(table, TONE_PLAIN, "kHz");
    for (size_t band = 0; band < NARROW_BANDS; band++)
        table_text(table, TONE_PLAIN, "%s ", BANDS[band].name);
    table_text(table, TONE_PLAIN, "left ");
    table_text(table, TONE_PLAIN, "right ");
    Contrast contrasts[CONTRAST_LIMIT];
    for (size_t i = 0, count = result_contrasts(report->result, contrasts); i < count; i++) {
        add_contrast_row(table, contrasts[i]);
        for (size_t band = 0; band < NARROW_BANDS; band++)
            table_p_value(table, TONE_PLAIN,
                          result_contrast(report->result, contrasts[i], METRIC_SD, band).p);
        for (Metric ear = METRIC_SD_LEFT; ear <= METRIC_SD_RIGHT; ear++)
            table_p_value(table, TONE_PLAIN,
                          result_contrast(report->result, contrasts[i], ear, BAND_ALL).p);
        if (!report->shows_paper || isnan(paper_p_value(contrasts[i], 0)))
            continue;
        table_row(table, TONE_ACCENT, " paper");
        for (size_t band = 0; band < NARROW_BANDS; band++)
            table_p_value(table, TONE_ACCENT, paper_p_value(contrasts[i], band));
    }
    return table;
}

static double if_known(bool is_known, double value)
{
    return is_known ? value : NAN;
}

Table *study_model_table(const StudyReport *report)
{
    const Settings *settings = &report->result->origin.settings;
    Table *table = table_new("Graph, embedding and network");
    static const char *const headings[] = {"",       "edges", "pieces", "dim.",
                                           "resid.", "kept",  "R2",     "steps"};
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < condition_count(); i++) {
        const ConditionResult *result = &report->result->conditions[i];
        if (!condition_is_chosen(settings, i) || !condition_at(i)->reducer)
            continue;
        const double kept = result->variance_kept[settings->dims - 1];
        table_row(table, TONE_PLAIN, "%s", label_of(i));
        table_figure(table, TONE_PLAIN, 0, if_known(result->components > 0, result->edges));
        table_figure(table, TONE_PLAIN, 0, if_known(result->components > 0, result->components));
        table_figure(table, TONE_PLAIN, 1, if_known(result->folds_estimated, result->dimension));
        table_figure(
            table, TONE_PLAIN, 3,
            if_known(result->folds_embedded, result->residual_variance[settings->dims - 1]));
        table_figure(table, TONE_PLAIN, 2, if_known(kept > 0, kept));
        table_figure(table, TONE_PLAIN, 2, if_known(result->folds_trained, result->validation_r2));
        table_figure(table, TONE_PLAIN, 0, if_known(result->folds_trained, result->training_steps));
    }
    table_note(
        table,
        "Pieces are counted before joining. Dim. is the Levina-Bickel estimate. Resid. is the "
        "residual variance and kept is PCA's share of variance, at d = %d. R2 is on the validation "
        "subjects.",
        settings->dims);
    return table;
}

static bool is_clearly_lower(const StudyResult *result, size_t first, size_t second)
{
    const Estimate test = result_contrast(result, (Contrast){first, second}, METRIC_SD, BAND_ALL);
    return test.p < SIGNIFICANT && test.mean < 0;
}

static void compare_reducers(const StudyResult *result, GString *text)
{
    static const char *const pairs[][2] = {{"intra-iso", "intra-pca"}, {"full-iso", "full-pca"}};
    size_t compared = 0, won = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const size_t isomap = condition_named(pairs[i][0]), pca = condition_named(pairs[i][1]);
        compared += condition_is_chosen(&result->origin.settings, isomap) &&
                    condition_is_chosen(&result->origin.settings, pca);
        won += is_clearly_lower(result, isomap, pca);
    }
    if (compared > 0)
        g_string_append(text, won == compared ? "Isomap beats PCA, as in the paper. "
                              : won > 0
                                  ? "Isomap clearly beats PCA on only one kind of spectra. "
                                  : "Unlike in the paper, Isomap does not clearly beat PCA. ");
}

char *study_findings(const StudyResult *result)
{
    g_autoptr(GString) winners = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0; i < condition_count(); i++) {
        if (condition_is_chosen(&result->origin.settings, i) &&
            result->conditions[i].folds_scored < result->fold_count)
            return NULL;
        if (is_clearly_lower(result, i, condition_of_mean()))
            g_string_append_printf(winners, "%s%s", count++ ? ", " : "", label_of(i));
    }
    if (!result->origin.settings.conditions ||
        result_estimate(result, condition_of_mean(), METRIC_SD, BAND_ALL).count < 2)
        return NULL;
    GString *text = g_string_new(NULL);
    compare_reducers(result, text);
    g_string_append_printf(text, "%s beat%s the population mean.",
                           count ? winners->str : "No condition", count > 1 ? "" : "s");
    return g_string_free(text, false);
}
