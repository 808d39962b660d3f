#include "tui/widgets/folds_widget.h"

#include "report/findings.h"
#include "report/naming.h"
#include "tui/widgets/progress_widget.h"

#include <math.h>

enum { BUSY_ROWS = 2, NUMBERED_FOLDS = 8 };

/* NULL while the run is busy. */
static char *outcome(const Session *session)
{
    if (!session->is_over)
        return NULL;
    if (run_error(session->run))
        return naming_in_quotes(run_error(session->run)->message);
    if (run_state(session->run) == RUN_CANCELLED)
        return g_strdup("Press r to resume.");
    char *findings = result_findings(session->result);
    return findings ? findings : g_strdup("");
}

Demand folds_widget_demand(const Session *session, int width)
{
    g_autofree char *text = outcome(session);
    const int rows = text ? paragraph_height(text, width - 1) : 0;
    const int height = 1 + MAX(rows, BUSY_ROWS);
    return (Demand){run_error(session->run) ? height : 1 + BUSY_ROWS, height};
}

/* NAN until there is something to go by. */
static double seconds_left(const Session *session)
{
    const double done = run_fraction(session->run);
    return done > 0.1 ? (double)session->elapsed_us / 1e6 * (1 - done) / done : NAN;
}

/* Methods that run one after another differ too much in cost for a guess at the time left. */
static char *describe_methods_done(const Result *result)
{
    g_autoptr(GPtrArray) methods = result_methods(result, NULL);
    unsigned done = 0;
    for (size_t i = 0; i < methods->len; i++)
        done += result_folds_scored(result, methods->pdata[i]) == result->fold_count;
    return g_strdup_printf("running, %u of %u methods done", done, methods->len);
}

static char *describe_state(const Session *session)
{
    const double left = seconds_left(session);
    if (!session->is_over && session->result->study->leaves_one_out)
        return describe_methods_done(session->result);
    if (!session->is_over)
        return isnan(left) ? g_strdup("running")
                           : g_strdup_printf("running, about %.0f s left", ceil(left));
    if (session->was_saved_before)
        return g_strdup("finished earlier, and saved");
    if (run_state(session->run) == RUN_FINISHED)
        return g_strdup_printf("finished in %.1f s", (double)session->elapsed_us / 1e6);
    return g_strdup(run_error(session->run) ? "failed" : "cancelled");
}

static size_t fold_of(const Run *run, size_t index)
{
    return settings_count(run_request(run, index)->settings, &SETTING_FOLD);
}

/* Lists the folds with a mark each, and returns how many are done. */
static size_t list_folds(const Session *session, GString *text)
{
    const Run *run = session->run;
    g_autoptr(GHashTable) unfinished = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; run_state(run) != RUN_FINISHED && i < run_length(run); i++) {
        if (!run_value(run, i))
            g_hash_table_add(unfinished, GSIZE_TO_POINTER(fold_of(run, i)));
    }
    g_autoptr(GArray) folds = experiment_folds(&session->experiment);
    size_t done = 0;
    for (size_t i = 0; run_length(run) > 0 && i < folds->len; i++) {
        const size_t fold = g_array_index(folds, uint32_t, i);
        const bool is_done = !g_hash_table_contains(unfinished, GSIZE_TO_POINTER(fold));
        done += is_done;
        g_string_append_printf(text, "%zu%s ", fold + 1, is_done ? "✓" : "·");
    }
    return done;
}

static char *describe_folds(const Session *session)
{
    const Run *run = session->run;
    const Result *result = session->result;
    GString *text = g_string_new(run_length(run) ? "Folds " : "Folds: ");
    if (result->study->leaves_one_out) {
        g_string_printf(text, "Study %s ", result->study->choice.label);
    } else {
        const size_t done = list_folds(session, text);
        if (result->fold_count > NUMBERED_FOLDS && run_length(run))
            g_string_printf(text, "Folds %zu of %zu, ", done, result->fold_count);
    }
    g_autofree char *state = describe_state(session);
    return g_string_free(g_string_append(text, state), false);
}

/* Half of a finding may read as another finding. */
static void keep_whole_sentences(char *text, Rect area)
{
    char *last = NULL;
    while (paragraph_height(text, area.width) > area.height && (last = g_strrstr(text, ". ")))
        last[1] = '\0';
}

void folds_widget_draw(const Canvas *canvas, Rect rect, const Session *session)
{
    g_autofree char *title = describe_folds(session), *text = outcome(session);
    Rect area = canvas_pane(canvas, rect, title, false);
    rect_cut_left(&area, 1);
    if (text && !run_error(session->run))
        keep_whole_sentences(text, area);
    if (text)
        canvas_paragraph(canvas, &area, run_error(session->run) ? TONE_BAD : TONE_PLAIN, text);
    for (size_t i = 0; !text && i < run_length(session->run); i++) {
        const Activity activity = run_activity(session->run, i);
        if (!activity.phase)
            continue;
        Rect line = rect_cut_top(&area, 1);
        if (session->result->study->leaves_one_out)
            canvas_print(canvas, &line, TONE_PLAIN, "subject %zu  ", fold_of(session->run, i) + 1);
        else
            canvas_print(canvas, &line, TONE_PLAIN, "%zu %-11s", fold_of(session->run, i) + 1,
                         method_of(run_request(session->run, i)->settings)->choice.label);
        progress_draw_activity(canvas, line, &activity);
    }
}
