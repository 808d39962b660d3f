#include "report/listening_report.h"

#include "experiment/listening_errors.h"
#include "report/text.h"

#include <math.h>

enum { MOST_PAIRS_TOLD = 6 };

static const struct {
    const char *key, *heading;
} MISSES[MISS_KINDS] = {
    [MISS_QUADRANT] = {"quadrant_percent", "Quadrant, %"},
    [MISS_FRONT_BACK] = {"front_back_percent", "Front-back, %"},
    [MISS_POLAR] = {"polar_deg", "Polar, deg"},
    [MISS_LATERAL] = {"lateral_deg", "Lateral, deg"},
};

static const char *set_name(const Listening *listening, size_t set)
{
    return listening->sets->pdata[set];
}

static const char *yes_if_simulated(const Listening *listening)
{
    return listening->is_simulated ? "yes" : "no";
}

Table *trials_table(const Listening *listening, size_t first)
{
    Table *table = table_new("Trials");
    TABLE_HEADINGS(table, "listener", "session", "simulated", "set", "trial", "target",
                   "target_lateral_deg", "target_polar_deg", "answer_lateral_deg",
                   "answer_polar_deg", "gain_db", "seconds");
    for (size_t i = first; i < listening->trials->len; i++) {
        const ListeningTrial *trial = &g_array_index(listening->trials, ListeningTrial, i);
        table_row(table, TONE_PLAIN, "%s",
                  (const char *)listening->listeners->pdata[trial->listener]);
        table_text(table, TONE_PLAIN, "%s", listening->session);
        table_text(table, TONE_PLAIN, "%s", yes_if_simulated(listening));
        table_text(table, TONE_PLAIN, "%s", set_name(listening, trial->set));
        table_figure(table, TONE_PLAIN, 0, (double)i + 1);
        table_figure(table, TONE_PLAIN, 0, trial->pair + 1);
        const double figures[] = {
            trial->target.lateral_deg, trial->target.polar_deg, trial->answer.lateral_deg,
            trial->answer.polar_deg,   trial->gain_db,          trial->seconds};
        for (size_t j = 0; j < G_N_ELEMENTS(figures); j++)
            table_figure(table, TONE_PLAIN, 2, figures[j]);
    }
    return table;
}

static void add_bounded(Table *table, Bounded figure)
{
    if (isnan(figure.low))
        table_figure(table, TONE_PLAIN, 0, figure.value);
    else
        table_text(table, TONE_PLAIN, "%.0f (%.0f-%.0f)", figure.value, figure.low, figure.high);
}

Table *listening_table(const Listening *listening)
{
    const unsigned listeners = listening->listeners->len;
    Table *table = table_new("Errors of %u %slistener%s, with 95%% intervals", listeners,
                             listening->is_simulated ? "simulated " : "", plural(listeners));
    TABLE_HEADINGS(table, "Set", "Trials");
    for (MissKind kind = 0; kind < MISS_KINDS; kind++)
        table_text(table, TONE_PLAIN, "%s", MISSES[kind].heading);
    for (uint32_t set = 0; set < listening->sets->len; set++) {
        const SetErrors found = listening_errors(listening, set);
        table_row(table, TONE_PLAIN, "%s", set_name(listening, set));
        table_figure(table, TONE_PLAIN, 0, (double)found.trials);
        for (MissKind kind = 0; kind < MISS_KINDS; kind++)
            add_bounded(table, found.errors[kind]);
    }
    return table;
}

Table *listening_data_table(const Listening *listening)
{
    Table *table = table_new("Errors");
    TABLE_HEADINGS(table, "set", "simulated", "listeners", "trials");
    for (MissKind kind = 0; kind < MISS_KINDS; kind++) {
        table_text(table, TONE_PLAIN, "%s", MISSES[kind].key);
        table_text(table, TONE_PLAIN, "%s_low", MISSES[kind].key);
        table_text(table, TONE_PLAIN, "%s_high", MISSES[kind].key);
    }
    for (uint32_t set = 0; set < listening->sets->len; set++) {
        const SetErrors found = listening_errors(listening, set);
        table_row(table, TONE_PLAIN, "%s", set_name(listening, set));
        table_text(table, TONE_PLAIN, "%s", yes_if_simulated(listening));
        table_figure(table, TONE_PLAIN, 0, (double)found.listeners);
        table_figure(table, TONE_PLAIN, 0, (double)found.trials);
        for (MissKind kind = 0; kind < MISS_KINDS; kind++) {
            table_figure(table, TONE_PLAIN, 2, found.errors[kind].value);
            table_figure(table, TONE_PLAIN, 2, found.errors[kind].low);
            table_figure(table, TONE_PLAIN, 2, found.errors[kind].high);
        }
    }
    return table;
}

static void append_test(GString *text, const Listening *listening, const SetTest *test)
{
    const char *first = set_name(listening, test->first),
               *second = set_name(listening, test->second);
    const bool is_first_better = test->difference.value < 0,
               is_one = listening->listeners->len == 1;
    g_autofree char *p =
        test->holm_p < 0.001 ? g_strdup("p < 0.001") : g_strdup_printf("p = %.3f", test->holm_p);
    if (test->holm_p < SIGNIFICANT_P) {
        g_string_append_printf(text, "%s gave fewer quadrant errors than %s, by %.0f points (%s). ",
                               is_first_better ? first : second, is_first_better ? second : first,
                               fabs(test->difference.value), p);
        return;
    }
    g_string_append_printf(text,
                           "These %s cannot tell %s from %s (%s). To show a true difference of "
                           "%.0f points in quadrant errors would take about %.0f %s. ",
                           is_one ? "trials" : "listeners", first, second, p, test->sought,
                           test->needed, is_one ? "trials for each set" : "listeners");
}

static int by_p(const void *a, const void *b)
{
    const double first = ((const SetTest *)a)->p, second = ((const SetTest *)b)->p;
    return (first > second) - (first < second);
}

char *listening_verdict(const Listening *listening)
{
    GString *text = g_string_new(
        listening->is_simulated ? "Simulated: a model answered, and nobody listened. " : "");
    g_autoptr(GArray) tests = listening_tests(listening);
    g_array_sort(tests, by_p);
    for (size_t i = 0; i < MIN(tests->len, MOST_PAIRS_TOLD); i++)
        append_test(text, listening, &g_array_index(tests, SetTest, i));
    if (tests->len > MOST_PAIRS_TOLD)
        g_string_append_printf(
            text, "Those are the clearest of %u pairs. The JSON output has them all. ", tests->len);
    if (tests->len > 1)
        g_string_append(text, "Each p has Holm's correction for the number of pairs. ");
    if (tests->len == 0)
        g_string_append(
            text,
            "No two sets have a target or a listener in common, so there is nothing to compare. ");
    else if (listening->listeners->len == 1 && !listening->is_simulated)
        g_string_append(text, "That holds for this listener alone. ");
    return g_strchomp(g_string_free(text, false));
}

static json_t *interval_json(Bounded figure)
{
    return json_figures((double[]){figure.low, figure.high}, 2);
}

static json_t *set_json(const Listening *listening, uint32_t set)
{
    const SetErrors found = listening_errors(listening, set);
    json_t *json = json_pack("{sI sI}", "trials", (json_int_t)found.trials, "listeners",
                             (json_int_t)found.listeners),
           *intervals = json_object();
    for (MissKind kind = 0; kind < MISS_KINDS; kind++) {
        json_object_set_new(json, MISSES[kind].key, json_figure(found.errors[kind].value));
        json_object_set_new(intervals, MISSES[kind].key, interval_json(found.errors[kind]));
    }
    json_object_set_new(json, "interval95", intervals);
    return json;
}

json_t *listening_json(const Listening *listening)
{
    json_t *results = json_object(), *all = json_array();
    for (uint32_t set = 0; set < listening->sets->len; set++)
        json_object_set_new(results, set_name(listening, set), set_json(listening, set));
    g_autoptr(GArray) tests = listening_tests(listening);
    for (size_t i = 0; i < tests->len; i++) {
        const SetTest *test = &g_array_index(tests, SetTest, i);
        json_array_append_new(
            all,
            json_pack("{ss ss ss sI so so so so sb sf sI}", "a", set_name(listening, test->first),
                      "b", set_name(listening, test->second), "score", MISSES[MISS_QUADRANT].key,
                      "units", (json_int_t)test->units, "difference",
                      json_figure(test->difference.value), "interval95",
                      interval_json(test->difference), "p", json_figure(test->p), "p_holm",
                      json_figure(test->holm_p), "significant", test->holm_p < SIGNIFICANT_P,
                      "sought_difference", test->sought, "units_needed", (json_int_t)test->needed));
    }
    return json_pack("{sb sI ss so so}", "simulated", listening->is_simulated, "listeners",
                     (json_int_t)listening->listeners->len, "unit",
                     listening->listeners->len == 1 ? "trial" : "listener", "results", results,
                     "tests", all);
}

GPtrArray *listening_plots(const Listening *listening)
{
    GPtrArray *plots = plots_new();
    for (uint32_t set = 0; set < MIN(listening->sets->len, LISTENING_MOST_SETS); set++) {
        Plot *plot = plot_new(g_strdup(set_name(listening, set)), "Target polar angle (°)",
                              listening->is_simulated ? "Simulated answer (°)" : "Answer (°)");
        plot_set_subtitle(plot, "0 is ahead, 90 above and 180 behind");
        plot->x.is_angle = plot->y.is_angle = true;
        plot->x.min = plot->y.min = -90;
        plot->x.max = plot->y.max = 270;
        const Series *right = plot_add(plot, "Right answer", MARK_LINE, 1),
                     *answers = plot_add(plot, "Answers", MARK_SYMBOLS, 0);
        series_add(right, ANSWER_LEAST_POLAR_DEG, ANSWER_LEAST_POLAR_DEG, NAN);
        series_add(right, ANSWER_MOST_POLAR_DEG, ANSWER_MOST_POLAR_DEG, NAN);
        for (size_t i = 0; i < listening->trials->len; i++) {
            const ListeningTrial *trial = &g_array_index(listening->trials, ListeningTrial, i);
            if (trial->set == set)
                series_add(answers, trial->target.polar_deg, trial->answer.polar_deg, NAN);
        }
        g_ptr_array_add(plots, plot);
    }
    return plots;
}
