#include "report/findings.h"

#include "base/lists.h"
#include "report/test_tables.h"
#include "report/text.h"
#include "scores/sd.h"

static Metric metric_for(const Result *result)
{
    return metric_of(leading_quantity(result->settings));
}

/* -1 if the first is clearly lower, 1 if the second is, and 0 if neither. */
static int verdict(const Result *result, const char *first, const char *second)
{
    const Estimate test =
        result_difference(result, (Row){first, 0}, (Row){second, 0}, metric_for(result));
    if (!(test.p < SIGNIFICANT_P))
        return 0;
    return test.mean < 0 ? -1 : 1;
}

static void compare_reducers(const Result *result, GString *text)
{
    static const Pair pairs[] = {{"intra-iso", "intra-pca"}, {"full-iso", "full-pca"}};
    size_t compared = 0, won = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        compared += result_find(result, (Row){pairs[i].first, 0}, metric_for(result)) &&
                    result_find(result, (Row){pairs[i].second, 0}, metric_for(result));
        won += verdict(result, pairs[i].first, pairs[i].second) < 0;
    }
    if (compared == 0)
        return;
    if (won == compared)
        g_string_append(text, " Isomap beats PCA, as in the paper.");
    else if (won > 0)
        g_string_append(text, " Isomap clearly beats PCA on only one kind of spectra.");
    else
        g_string_append(text, " Unlike in the paper, Isomap does not clearly beat PCA.");
}

/* "Isomap" or "PCA" if the method is one of those and all of them that were run fare alike against
 * the mean; otherwise its label. */
static const char *name_in_verdict(const Result *result, GPtrArray *methods, const char *method)
{
    static const struct {
        const char *name, *members[2];
    } families[] = {{"Isomap", {"intra-iso", "full-iso"}}, {"PCA", {"intra-pca", "full-pca"}}};
    const char *mean = METHOD_MEAN.choice.name;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(families); i++) {
        const char *other = families[i / 2].members[1 - i % 2];
        if (g_str_equal(method, families[i / 2].members[i % 2]) &&
            (!names_include(methods, other) ||
             verdict(result, other, mean) == verdict(result, method, mean)))
            return families[i / 2].name;
    }
    return result_label(result, method);
}

/* Lists the methods with this verdict against the mean, and returns how many names that takes. */
static size_t list_against_mean(const Result *result, int wanted, GString *text)
{
    g_autoptr(GPtrArray) methods = result_methods(result, NULL), names = g_ptr_array_new();
    for (size_t i = 0; i < methods->len; i++) {
        const char *name = name_in_verdict(result, methods, methods->pdata[i]);
        if (verdict(result, methods->pdata[i], METHOD_MEAN.choice.name) == wanted &&
            !names_include(names, name))
            g_ptr_array_add(names, (void *)name);
    }
    text_append_listed(text, names);
    return names->len;
}

static char *findings_from_measures(const Result *result)
{
    g_autoptr(GArray) pairs = result_pairs(result);
    if (!result_is_whole(result) || pairs->len == 0 ||
        result_estimate(result, (Row){METHOD_MEAN.choice.name, 0}, metric_for(result)).count < 2)
        return NULL;
    g_autoptr(GString) better = g_string_new(NULL), worse = g_string_new(NULL);
    const size_t winners = list_against_mean(result, -1, better),
                 losers = list_against_mean(result, 1, worse);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s beat%s the population mean", winners ? better->str : "No condition",
                    winners > 1 ? "" : "s");
    if (losers > 0)
        g_string_append_printf(text, "; %s lose%s to it", worse->str, losers > 1 ? "" : "s");
    compare_reducers(result, g_string_append_c(text, '.'));
    return g_string_free(text, false);
}

static double sd_at(const Result *result, const char *method, size_t count_index)
{
    return result_estimate(result, (Row){method, result->counts.values[count_index]},
                           metric_for(result))
        .mean;
}

static char *findings_from_measurements(const Result *result)
{
    if (result_is_leaked(result))
        return g_strdup("Leaked: each test subject was in its own training set, so these figures "
                        "say nothing about a new listener.");
    if (MIN(result_folds_scored(result, "hybrid"), result_folds_scored(result, "naive-knn")) <
        result->fold_count)
        return NULL;
    const size_t few = MIN(result->counts.length - 1, 1);
    const double reached_db = sd_at(result, "hybrid", few);
    size_t end = few;
    while (end < result->counts.length && sd_at(result, "naive-knn", end) > reached_db)
        end++;
    if (end == few)
        return NULL;
    return g_strdup_printf(
        "With %zu measurements hybrid reaches %.2f dB. Interpolation is still at %.2f dB with %zu.",
        result->counts.values[few], reached_db, sd_at(result, "naive-knn", end - 1),
        result->counts.values[end - 1]);
}

char *result_findings(const Result *result)
{
    g_autofree char *text = result->study->gives == USES_MEASURES
                                ? findings_from_measures(result)
                                : findings_from_measurements(result);
    const Quantity *quantity = leading_quantity(result->settings);
    if (!text || g_str_equal(quantity->key, KEY_SD))
        return g_steal_pointer(&text);
    return g_strdup_printf("%s: %s", quantity->title, text);
}
