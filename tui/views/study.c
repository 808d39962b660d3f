/* The Study view: the tables of study 1, filling in as the folds finish. */
#include "report/fit_tables.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "scores/sd.h"
#include "tui/app.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"

typedef enum { PANE_DISTORTION, PANE_CORRELATION, PANE_TESTS, PANE_COUNT } Pane;
typedef enum { TESTS_VERDICTS, TESTS_BY_BAND, TESTS_MODEL, TESTS_PAGES } TestsPage;

enum { TABLES_WIDTH = 58, DETAILS_WIDTH = 76, PLOT_HEIGHT = 11 };

typedef struct StudyView {
    size_t pages[PANE_COUNT]; /* the quantity, the condition and the TestsPage */
    Scroll scrolls[PANE_COUNT];
    bool shows_paper, shows_changes, shows_margins;
} StudyView;

static Report report_for(const App *app, const StudyView *view, bool is_narrow)
{
    return (Report){.result = app_study(app),
                    .previous = app->study.previous,
                    .shows_paper = view->shows_paper,
                    .shows_changes = view->shows_changes,
                    .shows_margins = view->shows_margins,
                    .is_narrow = is_narrow};
}

/* The one that the correlation pane shows. */
static const Method *embedded_method(const App *app, const StudyView *view)
{
    g_autoptr(GPtrArray) methods = embedded_methods(app_study(app));
    return methods->len ? methods->pdata[view->pages[PANE_CORRELATION] % methods->len]
                        : method_at(0);
}

/* The quantities that have bands come first, and then one page of all scores. */
static size_t score_pages(void)
{
    size_t count = 0;
    while (quantity_at(count)->overall)
        count++;
    return count + 1;
}

static Table *pane_table(const App *app, const StudyView *view, Pane pane, bool is_narrow)
{
    const Report report = report_for(app, view, is_narrow);
    const size_t page = view->pages[pane];
    if (pane == PANE_DISTORTION)
        return page + 1 < score_pages() ? band_table(&report, quantity_at(page))
                                        : scores_table(&report);
    if (pane == PANE_CORRELATION)
        return correlation_table(&report, embedded_method(app, view));
    if (page == TESTS_VERDICTS)
        return verdict_table(&report, quantity_named(KEY_SD));
    return page == TESTS_BY_BAND ? p_value_table(&report) : model_table(&report);
}

/* The distortion pane stands in while the settings have the focus. */
static Pane current_pane(App *app)
{
    return (Pane)(MAX(app_slot(app)->focus, 1) - 1);
}

static void draw_tables(App *app, StudyView *view, const Canvas *canvas, Rect *area)
{
    Table *tables[PANE_COUNT];
    Demand demands[PANE_COUNT + 1];
    Rect rects[PANE_COUNT + 1];
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        tables[pane] = pane_table(app, view, pane, true);
        demands[pane] =
            (Demand){pane == PANE_TESTS ? 1 : 3, table_widget_height(tables[pane], area->width)};
        if (pane != PANE_DISTORTION &&
            g_str_equal(settings_text(app->settings, &SETTING_CONDITIONS), "none"))
            demands[pane] = (Demand){0};
    }
    demands[PANE_COUNT] = folds_widget_demand(app->study.session, area->width);
    layout_stack(area, demands, PANE_COUNT + 1, current_pane(app), rects);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        table_widget_draw(canvas, rects[pane], tables[pane], &view->scrolls[pane],
                          app_slot(app)->focus == pane + 1);
        table_free(tables[pane]);
    }
    folds_widget_draw(canvas, rects[PANE_COUNT], app->study.session);
}

static void draw_details(const App *app, const StudyView *view, const Canvas *canvas, Rect *area)
{
    const Report report = report_for(app, view, true);
    Table *tables[] = {model_table(&report), p_value_table(&report),
                       band_table(&report, quantity_named(KEY_MIDDLEBROOKS))};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        table_widget_draw(canvas, rect_cut_top(area, table_widget_height(tables[i], area->width)),
                          tables[i], &(Scroll){0}, false);
        table_free(tables[i]);
    }
}

static GPtrArray *plots(App *app, G_GNUC_UNUSED void *state)
{
    return STUDY_PLOTS[PLOTS_BY_BAND].make(app_study(app));
}

static void draw_plot_if_room(const Canvas *canvas, Rect area, Plot *plot)
{
    if (area.height >= PLOT_HEIGHT)
        plot_widget_draw(canvas, area, plot, false);
    plot_free(plot);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    if (body.width >= TABLES_WIDTH + 2 + DETAILS_WIDTH) {
        Rect details = rect_cut_right(&body, MAX(DETAILS_WIDTH, body.width / 2));
        rect_cut_right(&body, 2);
        draw_details(app, state, canvas, &details);
        draw_plot_if_room(canvas, details, residual_plot(app_study(app)));
    }
    draw_tables(app, state, canvas, &body);
    draw_plot_if_room(canvas, body, band_plot(app_study(app)));
}

static char *hint(App *app, void *state)
{
    const StudyView *view = state;
    const double edges =
        result_fit(app_study(app), embedded_method(app, view)->choice.name, "graph", "edges");
    if (current_pane(app) == PANE_DISTORTION)
        return g_strdup(
            "Lower is better. The change is since the previous settings, on the same subjects.");
    if (current_pane(app) == PANE_TESTS)
        return g_strdup("Each test takes one value a test subject. A star marks p < 0.05.");
    if (!(edges > 0))
        return g_strdup(
            "Pearson's r between each component and direction, on the training subjects.");
    return g_strdup_printf("Pearson's r on the training subjects. The graph has %.0f edges.",
                           edges);
}

static Table *table(App *app, void *state)
{
    return pane_table(app, state, current_pane(app), false);
}

static void turn_page(App *app, void *state, int key)
{
    StudyView *view = state;
    g_autoptr(GPtrArray) methods = embedded_methods(app_study(app));
    const size_t page_counts[PANE_COUNT] = {score_pages(), methods->len, TESTS_PAGES};
    const Pane pane = current_pane(app);
    view->pages[pane] = cycle(view->pages[pane], page_counts[pane], key);
    view->scrolls[pane] = (Scroll){0};
}

static void scroll(App *app, void *state, int key)
{
    scroll_by_key(&((StudyView *)state)->scrolls[current_pane(app)], key);
}

static void toggle_rows(App *app, void *state, int key)
{
    StudyView *view = state;
    bool *shows = key == 'p'   ? &view->shows_paper
                  : key == 'c' ? &view->shows_changes
                               : &view->shows_margins;
    *shows = !*shows;
    if (key == 'c' && !app->study.previous)
        app_tell(app, TONE_PLAIN, "Changes show once a setting has changed.");
}

static const Action ACTIONS[] = {
    {{' '},
     "next table",
     "Show the pane's next table: another metric, condition or test",
     turn_page},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Scroll the table", scroll},
    {{'p'}, "paper", "Show the paper's figures under ours", toggle_rows},
    {{'c'}, "changes", "Show each figure's change since the previous settings", toggle_rows},
    {{'i'}, "intervals", "Show 95% intervals", toggle_rows},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_STUDY = {
    "Study",
    ACTIONS,
    PANE_COUNT,
    .study = &STUDY_FROM_MEASURES,
    .keeps_settings_open = true,
    .needs_study = true,
    .state_size = sizeof(StudyView),
    .draw = draw,
    .hint = hint,
    .table = table,
    .plots = plots,
};
