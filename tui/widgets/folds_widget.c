#include "tui/widgets/folds_widget.h"

#include "report/sparse_report.h"
#include "report/study_tables.h"
#include "tui/widgets/progress_widget.h"

#include <math.h>

enum { BUSY_ROWS = 2, NUMBERED_FOLDS = 8 };

/* NULL while the run is busy. */
static char *outcome(const Session *session)
{
    if (!session->is_over)
        return NULL;
    if (run_error(session->run))
        return g_strdup(run_error(session->run)->message);
    if (run_state(session->run) == RUN_CANCELLED)
        return g_strdup("Press r to resume.");
    char *findings = session->record->study ? study_findings(session->record->study)
                                            : sparse_findings(session->record->sparse);
    return findings ? findings : g_strdup("");
}

Demand folds_widget_demand(const Session *session, int width)
{
    g_autofree char *text = outcome(session);
    const int rows = text ? paragraph_height(text, width - 1) : 0;
    const int height = 1 + MAX(rows, BUSY_ROWS);
    return (Demand){run_error(session->run) ? height : 1 + BUSY_ROWS, height};
}

static char *describe_state(const Session *session)
{
    const double left = session_seconds_left(session);
    if (!session->is_over)
        return isnan(left) ? g_strdup("running")
                           : g_strdup_printf("running, about %.0f s left", ceil(left));
    if (session->was_saved_before)
        return g_strdup("finished earlier, and saved");
    if (run_state(session->run) == RUN_FINISHED)
        return g_strdup_printf("finished in %.1f s", (double)session->elapsed_us / 1e6);
    return g_strdup(run_error(session->run) ? "failed" : "cancelled");
}

static char *describe_folds(const Session *session)
{
    const Run *run = session->run;
    GString *text = g_string_new(run_job_count(run) ? "Folds " : "Folds: ");
    size_t done = 0;
    for (size_t job = 0; job < run_job_count(run);) {
        const size_t fold = run_job(run, job)->task.part;
        bool is_done = true;
        for (; job < run_job_count(run) && run_job(run, job)->task.part == fold; job++)
            is_done &= run_job_is_done(run, job);
        done += is_done;
        g_string_append_printf(text, "%zu%s ", fold + 1, is_done ? "✓" : "·");
    }
    const StudyResult *study = session->record->study;
    if (!study)
        g_string_printf(text, session->is_over ? "Study 2 " : "Study 2 at %.0f%%, ",
                        floor(100 * run_fraction(run)));
    else if (study->fold_count > NUMBERED_FOLDS && run_job_count(run))
        g_string_printf(text, "Folds %zu of %zu, ", done, study->fold_count);
    g_autofree char *state = describe_state(session);
    return g_string_free(g_string_append(text, state), false);
}

void folds_widget_draw(const Canvas *canvas, Rect rect, const Session *session)
{
    g_autofree char *title = describe_folds(session), *text = outcome(session);
    Rect area = canvas_pane(canvas, rect, title, false);
    rect_cut_left(&area, 1);
    if (text)
        canvas_paragraph(canvas, &area, run_error(session->run) ? TONE_BAD : TONE_PLAIN, text);
    for (size_t job = 0; !text && job < run_job_count(session->run); job++) {
        const Activity activity = run_activity(session->run, job);
        const Task *task = &run_job(session->run, job)->task;
        if (activity.phase) {
            Rect line = rect_cut_top(&area, 1);
            canvas_print(canvas, &line, TONE_PLAIN, "%s%zu %-*s",
                         session->record->study ? "" : "subject ", task->part + 1,
                         session->record->study ? 11 : 1,
                         session->record->study ? condition_at(task->method)->choice.label : "");
            progress_draw_activity(canvas, line, &activity);
        }
    }
}
