#include "tui/widgets/progress_widget.h"

#include "report/naming.h"

#include <math.h>

enum { BAR_WIDTH = 14, SPARK_LEVELS = 8, WAITING_WIDTH = 44 };

static void draw_sparkline(const Canvas *canvas, Rect line, const float *values, size_t count)
{
    const size_t shown = MIN(count, (size_t)MIN(line.width, BAR_WIDTH));
    values += count - shown;
    float low = INFINITY, high = 0;
    for (size_t i = 0; i < shown; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    for (size_t i = 0; i < shown; i++) {
        const float share = (values[i] - low) / (high - low);
        const int level = share > 0 ? (int)(share * (SPARK_LEVELS - 1)) : 0;
        canvas_fill(canvas, rect_cut_left(&line, 1), U'▁' + (gunichar)level, style_of(TONE_ACCENT));
    }
}

void progress_draw_activity(const Canvas *canvas, Rect line, const Activity *activity)
{
    if (activity->steps > 0) {
        canvas_print(canvas, &line, TONE_PLAIN, "%s, step %-3zu ", activity->phase,
                     activity->steps);
        draw_sparkline(canvas, line, activity->validation_error, activity->steps);
    } else {
        canvas_print(canvas, &line, TONE_PLAIN, "%-17s ", activity->phase);
        canvas_bar(canvas, &line, BAR_WIDTH, activity->fraction);
    }
}

static Rect middle_of(Rect area)
{
    rect_cut_top(&area, area.height / 3);
    return rect_centred(area, WAITING_WIDTH, area.height);
}

void progress_draw_notice(const Canvas *canvas, Rect area, const char *text)
{
    area = middle_of(area);
    g_autofree char *named = naming_in_quotes(text);
    canvas_paragraph(canvas, &area, TONE_PLAIN, named);
}

void progress_draw_waiting(const Canvas *canvas, Rect area, const Run *run)
{
    const char *state =
        run_state(run) == RUN_CANCELLED ? "Cancelled. Press r to resume." : "Computing…";
    progress_draw_notice(canvas, area, run_error(run) ? run_error(run)->message : state);
    area = middle_of(area);
    rect_cut_top(&area, 1);
    for (size_t request = 0; request < run_length(run); request++) {
        const Activity activity = run_activity(run, request);
        if (activity.phase)
            progress_draw_activity(canvas, rect_cut_top(&area, 1), &activity);
    }
}
