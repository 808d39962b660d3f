#include "report/findings.h"

#include "base/lists.h"
#include "experiment/caveats.h"
#include "manifold/embedder.h"
#include "report/test_tables.h"
#include "report/text.h"

#include <math.h>

typedef enum { BEATS, TIES, LOSES } TestOutcome;

static Metric metric_for(const Result *result)
{
    return metric_of(leading_quantity(result->settings));
}

static Estimate test_of(const Result *result, const char *first, const char *second)
{
    const size_t count = result_featured_count(result);
    return result_difference(result, (Row){first, count}, (Row){second, count}, metric_for(result));
}

static TestOutcome outcome_of(const Result *result, const char *first, const char *second)
{
    const Estimate test = test_of(result, first, second);
    if (!(test.p < SIGNIFICANT_P))
        return TIES;
    return test.mean < 0 ? BEATS : LOSES;
}

static double error_at(const Result *result, const char *method, size_t count)
{
    return result_estimate(result, (Row){method, count}, metric_for(result)).mean;
}

/* On those of the study's own pairs that differ in their embedding. */
static void compare_embeddings(const Result *result, GString *text)
{
    const char *winner = NULL, *loser = NULL;
    size_t compared = 0, won = 0;
    for (const Pair *pair = result->study->pairs; pair && pair->first; pair++) {
        const Embedder *first = method_named(pair->first)->embedder,
                       *second = method_named(pair->second)->embedder;
        if (!first || !second || first == second ||
            test_of(result, pair->first, pair->second).count == 0)
            continue;
        winner = first->choice.label;
        loser = second->choice.label;
        compared++;
        won += outcome_of(result, pair->first, pair->second) == BEATS;
    }
    if (compared == 0)
        return;
    if (won == compared)
        g_string_append_printf(text, " %s beats %s, as in the paper.", winner, loser);
    else if (won > 0)
        g_string_append_printf(text, " %s clearly beats %s on only one kind of spectra.", winner,
                               loser);
    else
        g_string_append_printf(text, " Unlike in the paper, %s does not clearly beat %s.", winner,
                               loser);
}

/* The method's embedding, if all the methods that have it fare alike against the mean; otherwise
 * its own label. */
static const char *name_in_verdict(const Result *result, const GPtrArray *methods,
                                   const char *method)
{
    const char *mean = METHOD_MEAN.choice.name;
    const Embedder *embedder = result_method(result, method)->embedder;
    for (size_t i = 0; embedder && i < methods->len; i++) {
        if (result_method(result, methods->pdata[i])->embedder == embedder &&
            outcome_of(result, methods->pdata[i], mean) != outcome_of(result, method, mean))
            embedder = NULL;
    }
    return embedder ? embedder->choice.label : result_label(result, method);
}

/* Lists the methods with this verdict against the mean, and returns how many names that takes. */
static size_t list_against_mean(const Result *result, TestOutcome wanted, GString *text)
{
    g_autoptr(GPtrArray) methods = result_methods(result, NULL), names = g_ptr_array_new();
    for (size_t i = 0; i < methods->len; i++) {
        const char *name = name_in_verdict(result, methods, methods->pdata[i]);
        if (outcome_of(result, methods->pdata[i], METHOD_MEAN.choice.name) == wanted &&
            !names_include(names, name))
            g_ptr_array_add(names, (void *)name);
    }
    text_append_listed(text, names);
    return names->len;
}

static void compare_with_mean(const Result *result, GString *text)
{
    g_autoptr(GString) better = g_string_new(NULL), worse = g_string_new(NULL);
    const size_t winners = list_against_mean(result, BEATS, better),
                 losers = list_against_mean(result, LOSES, worse);
    g_string_append_printf(text, "%s beat%s the population mean",
                           winners ? better->str : "No condition", winners > 1 ? "" : "s");
    if (losers > 0)
        g_string_append_printf(text, "; %s lose%s to it", worse->str, losers > 1 ? "" : "s");
    g_string_append_c(text, '.');
}

/* The best method with a few measured directions, and how many the others need to match it. */
static void compare_by_count(const Result *result, Pair best, GString *text)
{
    const size_t few = result_featured_count(result);
    const double reached_db = error_at(result, best.first, few);
    g_string_append_printf(
        text, "With %zu measured direction%s %s is best, at %.2f dB; %s is next, at %.2f dB%s.",
        few, plural(few), best.first, reached_db, best.second, error_at(result, best.second, few),
        outcome_of(result, best.first, best.second) == BEATS ? "" : ", which is not clearly worse");

    size_t unmatched = 0;
    for (size_t i = 0; i < result->counts.length; i++) {
        const size_t count = result->counts.values[i];
        const char *rival = result_best_method(result, best.first, count, metric_for(result));
        if (!rival || error_at(result, rival, count) <= reached_db)
            break;
        unmatched = count;
    }
    if (unmatched > few)
        g_string_append_printf(
            text, " No other method reaches that error, even with %zu directions.", unmatched);
}

/* Beating the mean says little, so an external method is set against the best of the rest. */
static void place_external(const Result *result, const char *method, GString *text)
{

    const char *rival =
        result_best_method(result, method, result_featured_count(result), metric_for(result));
    const Estimate test = rival ? test_of(result, method, rival) : estimate_mean(NULL, 0);
    if (isnan(test.p))
        return;
    static const char *const verbs[] = {
        [BEATS] = "beats", [TIES] = "is not clearly different from", [LOSES] = "loses to"};
    g_string_append_printf(text, " %s %s the best of the others, %s (%+.3f dB, p %s %.3f).", method,
                           verbs[outcome_of(result, method, rival)], result_label(result, rival),
                           test.mean, test.p < 0.001 ? "<" : "=", MAX(test.p, 0.001));
}

char *result_verdict(const Result *result)
{
    if (result_is_leaked(result))
        return g_strdup("Leaked: each test subject was in its own training set, so these figures "
                        "say nothing about a new listener.");
    const Pair best = result_best_two(result, result_featured_count(result), metric_for(result));
    if (!result_is_whole(result) || !best.second || result_scored_subjects(result) < 2)
        return NULL;
    GString *text = g_string_new(NULL);
    if (crosses_laboratories(result->settings))
        g_string_printf(text, "%s: ", leading_quantity(result->settings)->title);
    if (result->study->counts)
        compare_by_count(result, best, text);
    else
        compare_with_mean(result, text);
    compare_embeddings(result, text);
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    for (size_t i = 0; i < methods->len; i++) {
        if (methods->len > 2 && result_method(result, methods->pdata[i])->external)
            place_external(result, methods->pdata[i], text);
    }
    return g_string_free(text, false);
}

char *result_findings(const Result *result)
{
    g_autofree char *said = result_verdict(result);
    g_auto(GStrv) doubts = result_doubts(result);
    GString *text = g_string_new(said);
    for (char **doubt = doubts; *doubt; doubt++)
        g_string_append_printf(text, "%s%s.", text->len ? " " : "", *doubt);
    return g_string_free(text, text->len == 0);
}
