/* The Manifold view: one fold's embedding, by two methods side by side. */
#include "report/naming.h"
#include "report/score_plots.h"
#include "tui/app.h"
#include "tui/camera_keys.h"
#include "tui/probe.h"
#include "tui/request.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

typedef enum { PAGE_POINTS, PAGE_COMPONENTS, PAGE_RESIDUAL, PAGE_EARS, PAGE_COUNT } Page;
static const char *const PAGE_NAMES[] = {"Points", "Components", "Residual variance", "Each ear",
                                         NULL};

enum {
    AT_MAIN,
    AT_BESIDE = EMBEDDING_REQUESTS,
    AT_GRAPH = 2 * EMBEDDING_REQUESTS,
    PROBE_ROWS = 2,
    TALL = 36
};

typedef struct ManifoldView {
    Run *run;
    size_t page, fold, colouring;
    size_t main, beside; /* among the conditions that embed one kind of spectra */
    bool is_full, hides_beside, is_tall;
    Camera camera;
    Probe probe;
    Settings probed; /* those that the probe's mark belongs to */
} ManifoldView;

static void start(G_GNUC_UNUSED App *app, void *state)
{
    ManifoldView *view = state;
    view->camera = camera_flat();
    view->beside = 1;
}

/* NULL past the last. */
static const Method *condition_at(const ManifoldView *view, size_t index)
{
    for (size_t i = 0; method_at(i); i++) {
        if (method_at(i)->embedder && method_at(i)->is_intraconic != view->is_full && index-- == 0)
            return method_at(i);
    }
    return NULL;
}

static size_t condition_count(const ManifoldView *view)
{
    size_t count = 0;
    while (condition_at(view, count))
        count++;
    return count;
}

static void drop_mark(ManifoldView *view)
{
    g_clear_pointer(&view->probe.routes, routes_free);
}

static void clear(void *state)
{
    drop_mark(state);
    g_clear_pointer(&((ManifoldView *)state)->run, run_free);
}

static size_t folds_of(const App *app)
{
    return fold_count(app_experiment(app)->cohort, app_experiment(app)->staged);
}

static void update(App *app, void *state, bool is_shown)
{
    ManifoldView *view = state;
    if (!settings_equal(view->probed, app->settings))
        drop_mark(view);
    view->probed = app->settings;
    if (!is_shown || !app->study.session) {
        g_clear_pointer(&view->run, run_free);
        return;
    }
    const size_t only_fold = settings_count(app->settings, &SETTING_ONLY_FOLD);
    view->fold = only_fold ? only_fold - 1 : view->fold % folds_of(app);
    Request requests[AT_GRAPH + 1];
    embedding_requests(app_experiment(app), condition_at(view, view->main), view->fold,
                       requests + AT_MAIN);
    embedding_requests(app_experiment(app),
                       condition_at(view, view->hides_beside ? view->main : view->beside),
                       view->fold, requests + AT_BESIDE);
    requests[AT_GRAPH] =
        (Request){.stage = &STAGE_ADJACENCY, .settings = requests[AT_MAIN].settings};
    keep_requested(app, &view->run, requests, view->probe.is_on ? AT_GRAPH + 1 : AT_GRAPH);
    const FoldEmbedding embedding =
        view->run ? fold_embedding(view->run, AT_MAIN) : (FoldEmbedding){0};
    if (!embedding.reduction)
        return;
    view->probe.node %= embedding.reduction->embedding.coordinates.rows;
    for (size_t i = 0; i < G_N_ELEMENTS(view->camera.axes); i++)
        view->camera.axes[i] %= fold_components(&embedding);
}

static const Adjacency *graph_of(const ManifoldView *view)
{
    return run_length(view->run) > AT_GRAPH ? run_value(view->run, AT_GRAPH) : NULL;
}

static GPtrArray *plots(App *app, void *state)
{
    const ManifoldView *view = state;
    if (view->page == PAGE_RESIDUAL)
        return STUDY_PLOTS[PLOTS_OF_RESIDUAL].make(app_study(app));
    const FoldEmbedding shown = fold_embedding(view->run, AT_MAIN),
                        beside = fold_embedding(view->run, AT_BESIDE);
    if (!shown.reduction)
        return NULL;
    if (view->page == PAGE_COMPONENTS)
        return component_plots(&shown, view->camera.axes[0], view->is_tall ? 2 : 1);
    if (view->page == PAGE_EARS)
        return manifold_ear_plots(&shown, &view->camera);
    Plot *plot = manifold_plot(&shown, &view->camera, view->colouring);
    if (view->probe.is_on)
        probe_add_marks(&view->probe, &shown, graph_of(view), &view->camera, plot);
    return plots_of(plot, beside.reduction && !view->hides_beside && !view->probe.is_on
                              ? manifold_plot(&beside, &view->camera, view->colouring)
                              : NULL);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    ManifoldView *view = state;
    view->is_tall = body.height >= TALL;
    canvas_pages(canvas, &body, PAGE_NAMES, view->page);
    g_autoptr(GPtrArray) shown = plots(app, view);
    if (!shown) {
        progress_draw_waiting(canvas, body, view->run);
        return;
    }
    if (view->probe.is_on && view->page == PAGE_POINTS) {
        const FoldEmbedding embedding = fold_embedding(view->run, AT_MAIN);
        g_autofree char *text = probe_describe(&view->probe, &embedding, graph_of(view),
                                               settings_count(app->settings, &SETTING_DIMS));
        canvas_caption(canvas, &body, PROBE_ROWS, text);
    }
    plot_widget_draw_all(canvas, body, shown, app_slot(app)->focus != FOCUS_SETTINGS);
}

static char *beside_status(const ManifoldView *view)
{
    const char *label = condition_at(view, view->beside)->choice.label;
    if (!run_error(view->run))
        return g_strdup_printf("%s is on its way.", label);
    g_autofree char *cause = naming_in_quotes(run_error(view->run)->message);
    return g_strdup_printf("%s: %s", label, cause);
}

static char *hint(App *app, void *state)
{
    const ManifoldView *view = state;
    if (view->run && view->page == PAGE_POINTS && !view->probe.is_on &&
        fold_embedding(view->run, AT_MAIN).reduction && run_state(view->run) != RUN_FINISHED)
        return beside_status(view);
    if (view->page == PAGE_RESIDUAL)
        return g_strdup("Where the curve stops falling, more dimensions add little.");
    if (view->page == PAGE_COMPONENTS)
        return g_strdup(
            "The mean and spread over subjects and directions. x shows the next component.");
    if (view->probe.is_on && view->page == PAGE_POINTS)
        return g_strdup(
            "Arrows move, [ ] subject, o other ear, n links or direction, m mark a point");
    return g_strdup_printf("Arrows %s, + - zoom, x y z components, i intra or full, f fold of %zu.",
                           view->camera.is_turnable ? "turn" : "pan", folds_of(app));
}

typedef struct HeldEmbedding {
    Run *run; /* keeps it in the cache, whatever the view goes on to show */
    size_t dims;
} HeldEmbedding;

static Table *held_coordinates(const void *source)
{
    const HeldEmbedding *held = source;
    const FoldEmbedding embedding = fold_embedding(held->run, 0);
    return coordinates_table(&embedding, held->dims);
}

static void held_free(void *source)
{
    run_free(((HeldEmbedding *)source)->run);
    g_free(source);
}

/* The other pages' tables are their plots' numbers. */
static LateTable late_table(App *app, void *state)
{
    const ManifoldView *view = state;
    const FoldEmbedding embedding = fold_embedding(view->run, AT_MAIN);
    if (!embedding.reduction || view->page == PAGE_COMPONENTS || view->page == PAGE_RESIDUAL)
        return (LateTable){0};
    size_t dims = settings_count(app->settings, &SETTING_DIMS);
    for (size_t i = 0; i < (view->camera.is_turnable ? 3 : 2); i++)
        dims = MAX(dims, view->camera.axes[i] + 1);
    Request requests[EMBEDDING_REQUESTS];
    for (size_t i = 0; i < EMBEDDING_REQUESTS; i++)
        requests[i] = *run_request(view->run, AT_MAIN + i);
    const HeldEmbedding held = {run_start(app->engine, requests, EMBEDDING_REQUESTS), dims};
    return (LateTable){held_coordinates, g_memdup2(&held, sizeof held), held_free};
}

static void steer(G_GNUC_UNUSED App *app, void *state, int key)
{
    ManifoldView *view = state;
    const FoldEmbedding embedding = fold_embedding(view->run, AT_MAIN);
    if (view->probe.is_on && view->page == PAGE_POINTS && key >= PRESS_UP && embedding.reduction)
        probe_move(&view->probe, &embedding, &view->camera, key);
    else
        camera_steer(&view->camera, key);
}

static void choose(App *app, void *state, int key)
{
    ManifoldView *view = state;
    const int letter = (int)g_unichar_tolower((gunichar)key);
    const FoldEmbedding embedding = fold_embedding(view->run, AT_MAIN);
    if (key == ' ')
        view->page = cycle(view->page, PAGE_COUNT, key);
    else if (letter == 'c')
        view->colouring = cycle(view->colouring, COLOUR_COUNT, key);
    else if (letter == 'f')
        view->fold = cycle(view->fold, folds_of(app), key);
    else if (letter == 'v')
        view->main = cycle(view->main, condition_count(view), key);
    else if (letter == 'b')
        view->beside = cycle(view->beside, condition_count(view), key);
    else if (letter >= 'x' && embedding.reduction)
        view->camera.axes[letter - 'x'] =
            cycle(view->camera.axes[letter - 'x'], fold_components(&embedding), key);
    view->camera.is_turnable ^= key == 't';
    view->hides_beside ^= key == 'p';
    view->is_full ^= key == 'i';
    if (letter == 'f' || key == 'i')
        drop_mark(view);
}

static void use_probe(App *app, void *state, int key)
{
    ManifoldView *view = state;
    Probe *probe = &view->probe;
    const FoldEmbedding embedding = fold_embedding(view->run, AT_MAIN);
    const size_t size = grid_size(&app_experiment(app)->cohort->grid),
                 count = embedding.reduction ? embedding.reduction->embedding.coordinates.rows : 0;
    view->page = PAGE_POINTS;
    probe->node =
        probe->is_on || probe->node ? probe->node : grid_ahead(&app_experiment(app)->cohort->grid);
    probe->is_on = key != PRESS_ENTER || !probe->is_on;
    probe->shows_direction ^= key == 'n';
    if (count && (key == '[' || key == ']'))
        probe->node = cycle(probe->node / size / EAR_COUNT, count / size / EAR_COUNT, key) * size *
                          EAR_COUNT +
                      probe->node % (size * EAR_COUNT);
    if (key == 'o')
        probe->node = ((probe->node / size) ^ 1) * size + probe->node % size;
    if (key == 'm' && count && graph_of(view) && !probe->routes)
        probe->routes = routes_from(graph_of(view), count, (uint32_t)probe->node);
    else if (key == 'm' || key == 'n' || !probe->is_on)
        drop_mark(view);
}

static const Action ACTIONS[] = {
    {{' '}, "page", "Show the next page", choose},
    {{'v', 'V'}, "method", "Embed by the next method, or the one before", choose},
    {{'b', 'B'}, NULL, "The same for the plot beside it", choose},
    {{'t'}, "3-D", "Switch between two components and three that turn", choose},
    {{'c', 'C'}, "colour", "Colour by elevation, azimuth, ear or subject", choose},
    {{PRESS_ENTER}, "cursor", "Show or hide the cursor", use_probe},
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT},
     NULL,
     "Move the cursor; without it, turn or pan",
     steer},
    CAMERA_ACTIONS(steer),
    {{'x', 'y', 'z'}, NULL, "Put the next component on that axis", choose},
    {{'X', 'Y', 'Z'}, NULL, "Put the component before on that axis", choose},
    {{'i'}, NULL, "Switch between the intraconic and the full spectra", choose},
    {{'p'}, NULL, "Show or hide the plot beside it", choose},
    {{'f', 'F'}, NULL, "Show the next fold, or the one before", choose},
    {{'[', ']'}, NULL, "Move the cursor to the same place in another subject", use_probe},
    {{'o'}, NULL, "Move the cursor to the other ear", use_probe},
    {{'n'}, NULL, "Show its links, or its direction in all subjects", use_probe},
    {{'m'}, NULL, "Mark the cursor's point, to see the geodesic from it", use_probe},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_MANIFOLD = {
    "Manifold",
    ACTIONS,
    1,
    .study = &STUDY_FROM_MEASURES,
    .needs_study = true,
    .state_size = sizeof(ManifoldView),
    .start = start,
    .clear = clear,
    .update = update,
    .draw = draw,
    .hint = hint,
    .late_table = late_table,
    .plots = plots,
};
