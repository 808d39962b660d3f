/* The Study view: the tables of study 1, filling in as the folds finish. */
#include "base/lists.h"
#include "experiment/caveats.h"
#include "methods/anthropometric/fold_graph.h"
#include "report/fit_tables.h"
#include "report/naming.h"
#include "report/overview_table.h"
#include "report/score_plots.h"
#include "report/test_tables.h"
#include "scores/sd.h"
#include "tui/app.h"
#include "tui/widgets/folds_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/sweep_prompt.h"

typedef enum { PANE_SCORES, PANE_BANDS, PANE_CORRELATION, PANE_TESTS, PANE_COUNT } Pane;
static const char *const PANE_NAMES[] = {"scores", "SD by band", "correlation", "all tests"};

typedef enum { SCORES_OVERVIEW, SCORES_ALL, SCORES_PAGES } ScoresPage;
typedef enum { TESTS_VERDICTS, TESTS_BY_BAND, TESTS_MODEL, TESTS_PAGES } TestsPage;

enum { TABLES_WIDTH = 58, DETAILS_WIDTH = 77, PLOT_HEIGHT = 11, LEAST_PART_ROWS = 7 };

typedef struct StudyView {
    size_t pages[PANE_COUNT]; /* the ScoresPage, the quantity, the condition and the TestsPage */
    Scroll scrolls[PANE_COUNT];
    bool shows_paper, shows_changes, shows_margins;
} StudyView;

static Report report_for(const App *app, const StudyView *view, bool is_narrow)
{
    const StudyPreview *preview = app->study.session->preview;
    return (Report){.result = app_study(app),
                    .previous = app->study.previous,
                    .preview = preview ? preview->result : NULL,
                    .shows_paper = view->shows_paper,
                    .shows_changes = view->shows_changes,
                    .shows_margins = view->shows_margins || !is_narrow,
                    .is_narrow = is_narrow};
}

/* The one that the correlation pane shows; NULL if there is none. */
static const Method *embedded_method(const App *app, const StudyView *view)
{
    g_autoptr(GPtrArray) methods = embedded_methods(app_study(app));
    return methods->len ? methods->pdata[view->pages[PANE_CORRELATION] % methods->len] : NULL;
}

/* The quantities that have bands come first. */
static size_t band_pages(void)
{
    size_t count = 0;
    while (quantity_at(count)->overall)
        count++;
    return count;
}

static Table *with_caveats(const App *app, Table *table)
{
    g_auto(GStrv) caveats = experiment_caveats(app_experiment(app));
    for (char **caveat = caveats; *caveat; caveat++) {
        g_autofree char *text = naming_in_quotes(*caveat);
        table_note(table, "%s.", text);
    }
    return table;
}

/* NULL if the pane has nothing to show. */
static Table *pane_table(App *app, const StudyView *view, Pane pane, bool is_narrow)
{
    const Report report = report_for(app, view, is_narrow);
    const size_t page = view->pages[pane];
    if (pane == PANE_SCORES)
        return with_caveats(app, page == SCORES_OVERVIEW
                                     ? overview_table(&report, app_quantity(app))
                                     : scores_table(&report));
    if (pane == PANE_BANDS)
        return band_table(&report, quantity_at(page));
    if (pane == PANE_CORRELATION)
        return embedded_method(app, view) ? correlation_table(&report, embedded_method(app, view))
                                          : NULL;
    if (page == TESTS_VERDICTS)
        return verdict_table(&report, app_quantity(app));
    return page == TESTS_BY_BAND ? p_value_table(&report) : model_table(&report);
}

/* The scores stand in while the settings have the focus. */
static Pane current_pane(App *app)
{
    return (Pane)(MAX(app_slot(app)->focus, 1) - 1);
}

/* The current pane comes first, then the scores with their tests against the mean. The others are
 * shown whole or not at all. Returns the rows that are left. */
static int share_rows(App *app, const int *wanted, int spare, int *heights)
{
    /* Other criteria change what the components mean, which is what the correlations show. */
    const bool is_usual_graph = settings_is_default(app->settings, &SETTING_CRITERIA);
    const Pane order[] = {
        current_pane(app), PANE_SCORES,      is_usual_graph ? PANE_BANDS : PANE_CORRELATION,
        PANE_BANDS,        PANE_CORRELATION, PANE_TESTS};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const Pane pane = order[i];
        const bool may_be_cut = i == 0 || (pane == PANE_SCORES && spare >= LEAST_PART_ROWS);
        if (heights[pane] > 0 || (wanted[pane] > spare && !may_be_cut))
            continue;
        heights[pane] = MIN(wanted[pane], spare);
        spare -= heights[pane];
    }
    return spare;
}

static void name_hidden_panes(const Canvas *canvas, Rect *area, const int *wanted,
                              const int *heights)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        if (wanted[pane] > 0 && heights[pane] == 0)
            text_join(names, ", ", PANE_NAMES[pane]);
    }
    if (names->len == 0)
        return;
    g_autofree char *title = g_strconcat("Tab opens: ", names->str, NULL);
    canvas_pane(canvas, rect_cut_top(area, 1), title, false);
}

static void draw_tables(App *app, StudyView *view, const Canvas *canvas, Rect *area)
{
    Table *tables[PANE_COUNT];
    int wanted[PANE_COUNT], heights[PANE_COUNT] = {0};
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        tables[pane] = pane_table(app, view, pane, true);
        wanted[pane] = tables[pane] ? table_widget_height(tables[pane], area->width) : 0;
    }
    const int folds =
        MIN(folds_widget_demand(app->study.session, area->width).wanted, area->height / 2);
    const int spare = share_rows(app, wanted, area->height - folds, heights);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        if (heights[pane] > 0)
            table_widget_draw(canvas, rect_cut_top(area, heights[pane]), tables[pane],
                              &view->scrolls[pane], app_slot(app)->focus == pane + 1);
        g_clear_pointer(&tables[pane], table_free);
    }
    if (spare > 0)
        name_hidden_panes(canvas, area, wanted, heights);
    folds_widget_draw(canvas, rect_cut_top(area, folds), app->study.session);
}

static void draw_details(const App *app, const StudyView *view, const Canvas *canvas, Rect *area)
{
    const Report report = report_for(app, view, true);
    Table *tables[] = {p_value_table(&report), model_table(&report)};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        const int height = table_widget_height(tables[i], area->width);
        if (tables[i]->rows->len > 1 && height + PLOT_HEIGHT <= area->height)
            table_widget_draw(canvas, rect_cut_top(area, height), tables[i], &(Scroll){0}, false);
        table_free(tables[i]);
    }
}

static Plot *score_plot(App *app)
{
    return g_str_equal(app_quantity(app)->key, KEY_SD)
               ? band_plot_at(app_study(app), 0)
               : method_plot(app_study(app), app_quantity(app));
}

static GPtrArray *plots(App *app, G_GNUC_UNUSED void *state)
{
    if (current_pane(app) == PANE_CORRELATION)
        return plots_of(residual_plot(app_study(app)), NULL);
    return plots_of(
        current_pane(app) == PANE_BANDS ? band_plot_at(app_study(app), 0) : score_plot(app), NULL);
}

static void draw_plot_if_room(const Canvas *canvas, Rect area, Plot *plot)
{
    if (area.height >= PLOT_HEIGHT)
        plot_widget_draw(canvas, area, plot, false);
    plot_free(plot);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    const bool is_wide = body.width >= TABLES_WIDTH + 2 + DETAILS_WIDTH;
    if (is_wide) {
        Rect details = rect_cut_right(&body, MAX(DETAILS_WIDTH, body.width / 2));
        rect_cut_right(&body, 2);
        draw_details(app, state, canvas, &details);
        draw_plot_if_room(canvas, details, score_plot(app));
    }
    draw_tables(app, state, canvas, &body);
    if (!is_wide)
        draw_plot_if_room(canvas, body, score_plot(app));
    else if (embedded_method(app, state))
        draw_plot_if_room(canvas, body, residual_plot(app_study(app)));
}

static char *hint(App *app, void *state)
{
    if (current_pane(app) == PANE_SCORES)
        return g_strdup(
            "Lower is better, but contrast is best at 1. A star marks p < 0.05, paired.");
    if (current_pane(app) == PANE_BANDS)
        return g_strdup(
            "Lower is better. The change is since the last settings, on the same subjects.");
    if (current_pane(app) == PANE_TESTS)
        return g_strdup("Each test takes one value a test subject. A star marks p < 0.05.");
    const Method *method = embedded_method(app, state);
    if (!method)
        return g_strdup("No chosen condition has an embedding, so there are no correlations.");
    const double edges = result_fit(app_study(app), method->choice.name, "graph", "edges");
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
    const size_t page_counts[PANE_COUNT] = {SCORES_PAGES, band_pages(), methods->len, TESTS_PAGES};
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
    bool *shows = &view->shows_margins;
    if (key == 'p')
        shows = &view->shows_paper;
    else if (key == 'c')
        shows = &view->shows_changes;
    *shows = !*shows;
    if (key == 'c' && !app->study.previous)
        app_tell(app, TONE_PLAIN, "Changes show once a setting has changed.");
}

static const Action ACTIONS[] = {
    {{' '}, "next", "Show the pane's next table: scores, ear, condition or test", turn_page},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT}, NULL, "Scroll the table", scroll},
    {SCORE_KEYS},
    {{'p'}, "paper", "Show the paper's figures beside ours", toggle_rows},
    {SWEEP_KEYS},
    {{'c'}, "changes", "Show each figure's change since the previous settings", toggle_rows},
    {{'i'}, "intervals", "Show 95% intervals", toggle_rows},
    {PREDICTIONS_KEYS},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_STUDY = {
    .name = "Study",
    .actions = ACTIONS,
    .pane_count = PANE_COUNT,
    .study = &STUDY_FROM_MEASURES,
    .keeps_settings_open = true,
    .needs_study = true,
    .state_size = sizeof(StudyView),
    .draw = draw,
    .hint = hint,
    .table = table,
    .plots = plots,
};
