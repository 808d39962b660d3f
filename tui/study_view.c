#include "tui/study_view.h"

#include "experiment/caveats.h"
#include "experiment/result_trim.h"
#include "experiment/sweep.h"
#include "report/change_table.h"
#include "report/hearing_plots.h"
#include "report/naming.h"
#include "tui/app.h"
#include "tui/drill.h"
#include "tui/request.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

#include <math.h>

enum { TABLES_WIDTH = 62, GUTTER = 2, PLOT_WIDTH = 50, PLOT_HEIGHT = 10, LEAST_TABLE_ROWS = 3 };

static const StudyPage *page_of(const StudyView *view)
{
    return view->pages[view->page];
}

const Result *study_view_result(const StudyView *view)
{
    return view->live->session->result;
}

const Experiment *study_view_experiment(const StudyView *view)
{
    return &view->live->session->experiment;
}

const char *study_view_subject_name(const StudyView *view)
{
    return study_view_result(view)->subject_names->pdata[view->subject];
}

size_t study_view_tested(const StudyView *view)
{
    return result_subject_in(study_view_result(view), view->subject, study_view_experiment(view));
}

size_t study_view_count(const StudyView *view)
{
    return study_view_result(view)->counts.values[view->count_index];
}

static GPtrArray *methods_of(const StudyView *view)
{
    return study_methods(view->live->study, study_view_result(view)->settings);
}

void study_view_clear(void *state)
{
    StudyView *view = state;
    g_clear_pointer(&view->folds, run_free);
    g_clear_pointer(&view->run, run_free);
    audition_clear(&view->audition);
}

/* Finished predictions can leave a result with no subject that they all have. */
bool study_view_has_subjects(const StudyView *view)
{
    return view->live->session && study_view_result(view)->subject_names->len > 0;
}

static bool is_ready(const StudyView *view)
{
    return study_view_has_subjects(view) &&
           (!page_of(view)->add_requests || is_finished(view->run));
}

/* FOLD_NONE until that is known, and for one who is not tested. */
static uint32_t fold_of_subject(const StudyView *view)
{
    return is_finished(view->folds)
               ? ((const uint32_t *)run_value(view->folds, 0))[study_view_tested(view)]
               : FOLD_NONE;
}

/* An outside method may fail, never end, or leave a subject out. Its score says that it has not. */
static bool lacks_prediction(const StudyView *view)
{
    if (!view->method->external || !(page_of(view)->picks & PICKS_SUBJECT))
        return false;
    const Row row = {view->method->choice.name, study_view_count(view)};
    const Tally *tally = result_find(study_view_result(view), row, METRIC_SD);
    return !tally || isnan(tally->values[view->subject]);
}

static void follow_sound(App *app, StudyView *view, uint32_t fold)
{
    const Experiment *experiment = study_view_experiment(view);
    if (fold == FOLD_NONE) {
        audition_follow(app, &view->audition, NULL, 0);
        return;
    }
    const Request whole = hearing_request(experiment, view->method, fold, study_view_count(view));
    audition_follow(app, &view->audition, &whole.settings,
                    experiment->cohort->first_tested + study_view_tested(view));
}

void study_view_play(App *app, void *state, int key)
{
    StudyView *view = state;
    const bool has_direction = page_of(view)->direction && is_ready(view);
    if (page_of(view)->picks & PICKS_SUBJECT)
        audition_press(app, &view->audition, key,
                       has_direction ? page_of(view)->direction(view) : (Direction){.x = 1});
    else
        app_tell(app, TONE_PLAIN, "Sound plays on the pages that show one subject, such as Map.");
}

void study_view_update(App *app, void *state, bool is_shown)
{
    StudyView *view = state;
    if (!is_shown || !study_view_has_subjects(view)) {
        study_view_clear(view);
        return;
    }
    g_autoptr(GPtrArray) methods = methods_of(view);
    if (!g_ptr_array_find(methods, view->method, NULL))
        view->method = methods->len > 0 ? methods->pdata[0] : &METHOD_MEAN;
    view->subject %= study_view_result(view)->subject_names->len;
    view->count_index = MIN(view->count_index, study_view_result(view)->counts.length - 1);

    const StudyPage *page = page_of(view);
    keep_requested(
        app, &view->folds,
        &(Request){.stage = &STAGE_FOLDS, .settings = study_view_experiment(view)->staged},
        page->add_requests != NULL);
    g_autoptr(GArray) requests = requests_new();
    const uint32_t fold =
        lacks_prediction(view) || view->live->session->shortage ? FOLD_NONE : fold_of_subject(view);
    if (page->add_requests && fold != FOLD_NONE)
        page->add_requests(view, fold, requests);
    /* The later run goes first, and the picture is wanted before the sound. */
    follow_sound(app, view, page->picks & PICKS_SUBJECT ? fold : FOLD_NONE);
    keep_requested(app, &view->run, (const void *)requests->data, requests->len);
    if (page->settle && is_ready(view))
        page->settle(view);
}

static Report report_for(const StudyView *view, bool is_narrow)
{
    const StudyPreview *preview = view->live->session->preview;
    return (Report){.result = study_view_result(view),
                    .previous = view->live->previous,
                    .preview = preview ? preview->result : NULL,
                    .count = page_of(view)->picks & PICKS_COUNT ? study_view_count(view) : 0,
                    .shows_paper = view->shows_paper,
                    .shows_margins = view->shows_margins || !is_narrow,
                    .is_narrow = is_narrow};
}

static Table *first_table(App *app, const StudyView *view, bool is_narrow)
{
    if (!page_of(view)->table || !is_ready(view))
        return NULL;
    const Report report = report_for(view, is_narrow);
    Table *table = page_of(view)->table(app, view, &report);
    g_auto(GStrv) caveats =
        page_of(view)->is_summary ? experiment_caveats(study_view_experiment(view)) : NULL;
    for (char **caveat = caveats; caveat && *caveat; caveat++) {
        g_autofree char *text = naming_in_quotes(*caveat);
        table_note(table, "%s.", text);
    }
    return table;
}

/* Puts a cursor on one of the table's figures. Its method is NULL if there is none. */
static FigureLink figure_in(const Table *table, Scroll *scroll)
{
    const FigureLink *link = table ? table_cursor_move(scroll, table, PRESS_NONE) : NULL;
    return link ? *link : (FigureLink){0};
}

static FigureLink first_figure(App *app, StudyView *view)
{
    g_autoptr(Table) table = page_of(view)->move ? NULL : first_table(app, view, true);
    return figure_in(table, &view->scrolls[0]);
}

static Table *failures_table(const Session *session)
{
    const char *first = session->failures->pdata[0];
    g_autofree char *cause = g_strndup(first, strcspn(first, "\n")),
                    *title = naming_in_quotes(cause);
    Table *table = table_new("%s", title);
    table_row(table, TONE_PLAIN, "R runs the plug-ins again.");
    for (size_t i = 0; i < session->failures->len; i++) {
        g_autofree char *text = naming_in_quotes(session->failures->pdata[i]);
        g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
        for (char **line = lines; *line; line++)
            table_note(table, "%s", *line);
    }
    return table;
}

static Table *second_table(App *app, StudyView *view, bool is_narrow)
{
    if (!is_ready(view))
        return NULL;
    const Report report = report_for(view, is_narrow);
    if (page_of(view)->is_summary && view->live->session->failures->len > 0)
        return failures_table(view->live->session);
    if (page_of(view)->second)
        return page_of(view)->second(app, view, &report);
    const FigureLink figure = first_figure(app, view);
    return figure.method && report.previous && !page_of(view)->has_no_change
               ? change_table(&report, figure)
               : NULL;
}

static bool is_on_second(App *app)
{
    return app_slot(app)->focus == STUDY_PANES;
}

static FigureLink figure_at_cursor(App *app, StudyView *view)
{
    if (!is_on_second(app))
        return first_figure(app, view);
    g_autoptr(Table) table = second_table(app, view, true);
    return figure_in(table, &view->scrolls[1]);
}

Table *study_view_table(App *app, void *state)
{
    return is_on_second(app) ? second_table(app, state, false) : first_table(app, state, false);
}

GPtrArray *study_view_plots(App *app, void *state)
{
    const StudyView *view = state;
    const bool can_plot =
        is_ready(view) || (page_of(view)->shows_progress && study_view_has_subjects(view));
    return can_plot && page_of(view)->plots ? page_of(view)->plots(app, view) : NULL;
}

static void draw_absence(const StudyView *view, const Canvas *canvas, Rect body)
{
    g_autofree char *lack =
        g_strdup_printf("%s has no prediction for %s%s.", view->method->choice.label,
                        study_view_subject_name(view), view->live->session->is_over ? "" : " yet");
    const Run *awaited = view->run ? view->run : view->folds;
    if (page_of(view)->add_requests && view->live->session->shortage)
        progress_draw_notice(canvas, body, view->live->session->shortage->message);
    else if (lacks_prediction(view))
        progress_draw_notice(canvas, body, lack);
    else if (is_finished(view->folds) && fold_of_subject(view) == FOLD_NONE)
        progress_draw_notice(
            canvas, body, "This person is also among the training subjects, and so is not tested.");
    else if (awaited && !is_finished(awaited))
        progress_draw_waiting(canvas, body, awaited);
    else if (page_of(view)->lack)
        progress_draw_notice(canvas, body, page_of(view)->lack);
}

/* The tables, and under them the study's progress or findings. Cuts what it uses off `area`. */
static void draw_tables(App *app, StudyView *view, const Canvas *canvas, Rect *area,
                        Table *const *tables)
{
    const Session *session = view->live->session;
    const bool is_summary = page_of(view)->is_summary;
    if (is_summary && view->introduction && !tables[1])
        canvas_paragraph(canvas, area, TONE_PLAIN, view->introduction);
    Demand demands[STUDY_PANES + 1] = {{0}};
    for (size_t i = 0; i < STUDY_PANES && tables[i]; i++)
        demands[i] = (Demand){LEAST_TABLE_ROWS, table_widget_height(tables[i], area->width)};
    if (is_summary || run_state(session->run) != RUN_FINISHED)
        demands[STUDY_PANES] = folds_widget_demand(session, area->width);
    /* A failure's last line says most. */
    if (is_summary && session->failures->len > 0 && !is_on_second(app))
        view->scrolls[1].row = G_MAXSHORT;
    Rect rects[STUDY_PANES + 1];
    layout_stack(area, demands, STUDY_PANES + 1, is_on_second(app), rects);
    for (size_t i = 0; i < STUDY_PANES && tables[i]; i++) {
        const bool has_figure =
            !page_of(view)->move && figure_in(tables[i], &view->scrolls[i]).method;
        if (i == is_on_second(app))
            view->is_on_figure = has_figure;
        table_widget_draw(canvas, rects[i], tables[i], &view->scrolls[i],
                          app_slot(app)->focus == i + 1);
    }
    if (rects[STUDY_PANES].height > 0)
        folds_widget_draw(canvas, rects[STUDY_PANES], session);
}

void study_view_draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    StudyView *view = state;
    if (!study_view_has_subjects(view)) {
        progress_draw_notice(
            canvas, body,
            view->live->refusal ? view->live->refusal->message
                                : "The predictions given with --with have no subject in common, so "
                                  "nothing can be compared.");
        return;
    }
    g_autoptr(Table) first = first_table(app, view, true), second = second_table(app, view, true);
    view->has_second = second;
    if (first) {
        const int width = MAX(
            TABLES_WIDTH, MAX(table_widget_width(first), second ? table_widget_width(second) : 0));
        const bool is_wide = page_of(view)->plots && body.width >= width + GUTTER + PLOT_WIDTH;
        Rect left = rect_cut_left(&body, is_wide ? width + GUTTER : 0);
        rect_cut_right(&left, GUTTER);
        draw_tables(app, view, canvas, is_wide ? &left : &body, (Table *[]){first, second});
    }
    g_autoptr(GPtrArray) plots =
        !first || body.height >= PLOT_HEIGHT ? study_view_plots(app, view) : NULL;
    if (plots)
        plot_widget_draw_all(canvas, body, plots, !first && app_slot(app)->focus != FOCUS_SETTINGS);
    else if (!first)
        draw_absence(view, canvas, body);
}

char *study_view_hint(G_GNUC_UNUSED App *app, void *state)
{
    const StudyView *view = state;
    if (!view->live->session)
        return NULL;
    if (page_of(view)->hint && is_ready(view))
        return page_of(view)->hint(view);
    if (!page_of(view)->table && !page_of(view)->add_requests &&
        !result_is_whole(study_view_result(view)))
        return g_strdup("Partial: only the folds that have finished.");
    return is_ready(view) ? g_strdup(page_of(view)->note) : NULL;
}

static void explain_method(GString *text, const Result *result, const char *name)
{
    const Method *method = study_method_named(result->study, result->settings, name);
    g_string_append_printf(text, " %s", result_label(result, name));
    if (method && method->choice.help)
        g_string_append_printf(text, ": %s.", method->choice.help);
    else
        g_string_append(text,
                        method ? " is your own method." : " is a yardstick, and not a method.");
}

char *study_view_explain(App *app, void *state)
{
    StudyView *view = state;
    GString *text = g_string_new(page_of(view)->about);
    if (!study_view_has_subjects(view))
        return g_string_free(text, false);
    const Result *result = study_view_result(view);
    const FigureLink figure = view->figure.method ? view->figure : figure_at_cursor(app, view);
    if (is_on_second(app) && !page_of(view)->second)
        g_string_append(text, " The lower table has the change since the settings before, on the "
                              "same subjects, with its paired interval.");
    const Quantity *quantity = figure.method ? quantity_named(figure.key) : NULL;
    if (quantity) {
        g_string_append_printf(text, " The figure is \"%s\"%s%s. %s.", quantity->title,
                               figure.less ? ", minus that of " : "",
                               figure.less ? result_label(result, figure.less) : "",
                               score_of(quantity)->choice.help);
        explain_method(text, result, figure.method);
    } else if (page_of(view)->picks & PICKS_METHOD) {
        explain_method(text, result, view->method->choice.name);
    }
    return g_string_free(text, false);
}

const char *study_view_page_name(const void *state, size_t index)
{
    const StudyView *view = state;
    return view->pages[index] ? view->pages[index]->name : NULL;
}

size_t study_view_page(const void *state)
{
    return ((const StudyView *)state)->page;
}

void study_view_show_page(App *app, void *state, size_t page)
{
    StudyView *view = state;
    view->page = page;
    view->variant = 0;
    view->has_second = view->is_on_figure = false;
    memset(view->scrolls, 0, sizeof view->scrolls);
    if (!page_of(view)->keeps_settings)
        app_slot(app)->focus = 1;
}

bool study_view_keeps_settings(const void *state)
{
    return page_of(state)->keeps_settings;
}

size_t study_view_panes(const void *state)
{
    return 1 + ((const StudyView *)state)->has_second;
}

bool study_view_uses_setting(App *app, void *state, const Setting *setting)
{
    const Study *study = ((const StudyView *)state)->live->study;
    const Settings settings = *app_settings(app);
    for (size_t i = 0; score_at(i); i++) {
        if (setting_named(score_at(i)->settings, setting->name))
            return score_is_run(score_at(i), settings);
    }
    g_autoptr(GPtrArray) methods = study_methods(study, settings);
    for (size_t i = 0; i < methods->len; i++) {
        if (setting_affects(study, settings, setting, methods->pdata[i]))
            return true;
    }
    return setting == study->methods;
}

void study_view_move(App *app, void *state, int key)
{
    StudyView *view = state;
    g_autoptr(Table) table =
        is_on_second(app) ? second_table(app, view, true) : first_table(app, view, true);
    const bool can_move =
        page_of(view)->moves_early ? study_view_has_subjects(view) : is_ready(view);
    if (page_of(view)->move && can_move)
        page_of(view)->move(view, key);
    else if (table)
        table_cursor_move(&view->scrolls[is_on_second(app)], table, key);
}

void study_view_open(App *app, void *state, G_GNUC_UNUSED int key)
{
    StudyView *view = state;
    const FigureLink figure = figure_at_cursor(app, view);
    if (figure.method)
        drill_open_figure(app, view, figure);
    else if (page_of(view)->open && study_view_has_subjects(view))
        page_of(view)->open(app, view);
}

bool study_view_uses_key(const void *state, int key)
{
    const StudyView *view = state;
    const StudyPage *page = page_of(view);
    switch (key) {
    case PRESS_ENTER:
        return page->open || view->is_on_figure;
    case '%':
        return page->picks & PICKS_PAPER;
    case 's':
        return !(page->picks & PICKS_SUBJECT);
    case 'v':
    case 'S':
        return page->variant_count > 0;
    case 'y':
        return page->picks & PICKS_SCORE;
    case 'o':
        return page->picks & PICKS_EAR;
    case 'm':
        return page->picks & PICKS_METHOD;
    case 'n':
        return page->picks & PICKS_COUNT;
    case '<':
    case '>':
    case 'a':
        return page->picks & PICKS_SUBJECT;
    default:
        return true;
    }
}

void study_view_choose(App *app, void *state, int key)
{
    StudyView *view = state;
    const char letter = g_ascii_tolower((char)key);
    g_autoptr(GPtrArray) methods = study_view_has_subjects(view) ? methods_of(view) : NULL;
    if (letter == 'i')
        view->shows_margins = !view->shows_margins;
    else if (letter == '%')
        view->shows_paper = !view->shows_paper;
    else if (!methods || !study_view_uses_key(view, letter))
        app_tell(app, TONE_PLAIN, "This page has no %s to pick.", key_meaning(key)->word);
    else if (letter == 'v')
        view->variant = cycle(view->variant, page_of(view)->variant_count, key);
    else if (letter == 'o')
        view->ear = EAR_RIGHT - view->ear;
    else if (letter == 'm')
        view->method = methods->len > 0 ? cycle_among(methods, view->method, key) : view->method;
    else if (letter == 'n')
        view->count_index = cycle(view->count_index, study_view_result(view)->counts.length, key);
    else
        view->subject = cycle(view->subject, study_view_result(view)->subject_names->len, key);
}
