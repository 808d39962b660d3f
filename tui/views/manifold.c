/* The Manifold view: one fold's embedding, by two methods side by side. */
#include "methods/anthropometric/conditions.h"
#include "report/naming.h"
#include "report/score_plots.h"
#include "tui/app.h"
#include "tui/probe.h"
#include "tui/request.h"
#include "tui/widgets/cloud_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/progress_widget.h"

typedef enum { PAGE_POINTS, PAGE_COMPONENTS, PAGE_RESIDUAL, PAGE_EARS, PAGE_COUNT } ManifoldPage;

static const struct {
    const char *name, *explanation;
} MANIFOLD_PAGES[PAGE_COUNT] = {
    {"Points", "Each dot is one spectrum, coloured by where its sound came from. Where the colours "
               "change smoothly, the embedding has found the directions. Where they are mixed, it "
               "has put different directions in one place. The cursor shows a dot's spectrum, and "
               "the dots that share an edge of the graph with it."},
    {"Components", "A component is one coordinate of the embedding. Each plot shows its mean and "
                   "standard deviation at each angle, and r is its correlation with that angle."},
    {"Residual variance", "Residual variance is the part of the distances between spectra that d "
                          "dimensions fail to keep. The number after a method's name is an "
                          "estimate of how many dimensions the spectra have."},
    {"Each ear", "The same embedding with one ear's spectra in each plot, coloured by azimuth."},
};

enum { MAIN, BESIDE, SIDES };
enum { AT_GRAPH = SIDES * EMBEDDING_REQUESTS, TALL = 36 };

typedef struct ManifoldView {
    Run *run;
    Run *latest[SIDES]; /* the last embedding that was ready, on show until the next one is */
    size_t page, fold, colouring, spectra, embedders[SIDES];
    bool is_tall, has_placed_cursor;
    CloudWidget clouds;
    Probe probe;
    Settings probed; /* those that the probe's mark belongs to */
} ManifoldView;

static void start(G_GNUC_UNUSED App *app, void *state)
{
    ManifoldView *view = state;
    view->clouds.camera = camera_flat();
    view->embedders[MAIN] = choice_named(embedder_choice, EMBEDDER_ISOMAP.choice.name);
    view->embedders[BESIDE] = choice_named(embedder_choice, EMBEDDER_PCA.choice.name);
}

static const Method *condition_on(const ManifoldView *view, size_t side)
{
    return condition_of(spectra_at(view->spectra), embedder_at(view->embedders[side]));
}

static void drop_mark(ManifoldView *view)
{
    g_clear_pointer(&view->probe.routes, routes_free);
}

static void clear(void *state)
{
    ManifoldView *view = state;
    drop_mark(view);
    g_clear_pointer(&view->run, run_free);
    for (size_t side = 0; side < SIDES; side++)
        g_clear_pointer(&view->latest[side], run_free);
}

static size_t folds_of(const App *app)
{
    return fold_count(app_experiment(app)->cohort, app_experiment(app)->staged);
}

/* It has no reduction until it is ready. */
static FoldEmbedding embedding_on(const ManifoldView *view, size_t side)
{
    return view->run ? fold_embedding(view->run, side * EMBEDDING_REQUESTS) : (FoldEmbedding){0};
}

static void update(App *app, void *state, bool is_shown)
{
    ManifoldView *view = state;
    if (!is_shown || !app->study.session || app->study.session->shortage) {
        clear(view);
        return;
    }
    const size_t only_fold = settings_count(app->settings, &SETTING_ONLY_FOLD);
    view->fold = only_fold ? only_fold - 1 : view->fold % folds_of(app);
    Request requests[AT_GRAPH + 1];
    for (size_t side = 0; side < SIDES; side++)
        embedding_requests(app_experiment(app),
                           condition_on(view, view->clouds.hides_beside ? MAIN : side), view->fold,
                           requests + side * EMBEDDING_REQUESTS);
    requests[AT_GRAPH] = (Request){.stage = &STAGE_ADJACENCY, .settings = requests->settings};
    if (!settings_equal(view->probed, requests->settings))
        drop_mark(view);
    view->probed = requests->settings;
    keep_requested(app, &view->run, requests, AT_GRAPH + view->clouds.has_cursor);
    for (size_t side = 0; side < SIDES; side++) {
        if (embedding_on(view, side).reduction)
            keep_requested(app, &view->latest[side], requests + side * EMBEDDING_REQUESTS,
                           EMBEDDING_REQUESTS);
    }
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    if (!embedding.reduction)
        return;
    view->clouds.row %= embedding.reduction->embedding.coordinates.rows;
    for (size_t i = 0; i < 2; i++)
        view->clouds.camera.axes[i] %= MAX(fold_components(&embedding), 2);
}

static const Adjacency *graph_of(const ManifoldView *view)
{
    return run_length(view->run) > AT_GRAPH ? run_value(view->run, AT_GRAPH) : NULL;
}

/* NULL if there is nothing to show yet. */
static Plot *points_plot(const ManifoldView *view, size_t side)
{
    FoldEmbedding embedding = embedding_on(view, side);
    const bool is_old = !embedding.reduction;
    if (is_old && view->latest[side] && run_state(view->run) == RUN_BUSY)
        embedding = fold_embedding(view->latest[side], 0);
    if (!embedding.reduction)
        return NULL;
    const Camera camera = cloud_widget_camera(&view->clouds);
    const Projection projection = fold_projection(&embedding, &camera);
    Plot *plot = manifold_plot(&embedding, &camera, view->colouring);
    if (is_old)
        plot_set_subtitle(plot, "OLD: the new one is on its way");
    else if (view->clouds.has_cursor)
        probe_add_marks(&view->probe, view->clouds.row, &embedding, graph_of(view), &camera, plot);
    cloud_widget_add_cursor(&view->clouds, plot, &projection);
    return plot;
}

static GPtrArray *plots_so_far(App *app, const ManifoldView *view)
{
    if (view->page == PAGE_RESIDUAL)
        return plots_of(residual_plot(app_study(app)), NULL);
    if (view->page == PAGE_POINTS) {
        Plot *plot = points_plot(view, MAIN);
        return plot ? plots_of(plot, view->clouds.hides_beside ? NULL : points_plot(view, BESIDE))
                    : NULL;
    }
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    if (!embedding.reduction)
        return NULL;
    if (view->page == PAGE_EARS)
        return manifold_ear_plots(&embedding, &view->clouds.camera);
    return component_plots(&embedding, view->clouds.camera.axes[0], view->is_tall ? 2 : 1);
}

/* An old embedding is not exported. */
static GPtrArray *plots(App *app, void *state)
{
    const ManifoldView *view = state;
    const bool is_coming =
        view->page == PAGE_POINTS && view->run && run_state(view->run) == RUN_BUSY &&
        !(embedding_on(view, MAIN).reduction && embedding_on(view, BESIDE).reduction);
    return is_coming ? NULL : plots_so_far(app, view);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    ManifoldView *view = state;
    view->is_tall = body.height >= TALL;
    const bool has_focus = app_slot(app)->focus != FOCUS_SETTINGS;
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    g_autoptr(GPtrArray) shown = plots_so_far(app, view);
    if (!shown && app->study.session->shortage) {
        progress_draw_notice(canvas, body, app->study.session->shortage->message);
    } else if (!shown) {
        progress_draw_waiting(canvas, body, view->run);
    } else if (view->page == PAGE_POINTS && view->clouds.has_cursor && embedding.reduction) {
        const size_t node = view->clouds.row;
        g_autofree char *text = probe_describe(&view->probe, node, &embedding, graph_of(view));
        g_autoptr(GPtrArray) details =
            plots_of(probe_spectrum_plot(&view->probe, node, &embedding), NULL);
        cloud_widget_draw(&view->clouds, canvas, body, shown, details, text, has_focus);
    } else {
        plot_widget_draw_all(canvas, body, shown, has_focus);
    }
}

static char *hint(App *app, void *state)
{
    const ManifoldView *view = state;
    if (view->page == PAGE_RESIDUAL)
        return g_strdup("Where the curve stops falling, more dimensions add little.");
    if (view->page == PAGE_COMPONENTS)
        return g_strdup("The mean and standard deviation over subjects and directions.");
    if (view->page == PAGE_POINTS && embedding_on(view, MAIN).reduction &&
        !embedding_on(view, BESIDE).reduction) {
        const char *label = condition_on(view, BESIDE)->choice.label;
        g_autofree char *cause =
            run_error(view->run) ? naming_in_quotes(run_error(view->run)->message) : NULL;
        return cause ? g_strdup_printf("%s: %s", label, cause)
                     : g_strdup_printf("%s is on its way.", label);
    }
    return g_strdup_printf(
        "A dot is one ear's spectrum for one direction. k = %s, fold %zu of %zu.",
        settings_text(app->settings, &SETTING_K), view->fold + 1, folds_of(app));
}

static char *explain(G_GNUC_UNUSED App *app, void *state)
{
    const ManifoldView *view = state;
    const Choice *condition = &condition_on(view, MAIN)->choice;
    return g_strdup_printf("%s %s: %s.", MANIFOLD_PAGES[view->page].explanation, condition->label,
                           condition->help);
}

typedef struct HeldEmbedding {
    Run *run; /* keeps it in the cache, whatever the view goes on to show */
    size_t dims;
} HeldEmbedding;

static Table *held_coordinates(const void *source)
{
    const HeldEmbedding *held = source;
    const FoldEmbedding embedding = fold_embedding(held->run, 0);
    return embedding.reduction ? coordinates_table(&embedding, held->dims) : NULL;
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
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    if (!embedding.reduction || view->page == PAGE_COMPONENTS || view->page == PAGE_RESIDUAL)
        return (LateTable){0};
    size_t dims = embedding.dims;
    for (size_t i = 0; i < (view->clouds.camera.is_turnable ? 3 : 2); i++)
        dims = MAX(dims, view->clouds.camera.axes[i] + 1);
    Request requests[EMBEDDING_REQUESTS];
    for (size_t i = 0; i < EMBEDDING_REQUESTS; i++)
        requests[i] = *run_request(view->run, i);
    const HeldEmbedding held = {run_start(app->engine, requests, EMBEDDING_REQUESTS), dims};
    return (LateTable){held_coordinates, g_memdup2(&held, sizeof held), held_free};
}

/* It starts straight ahead of the first subject's left ear. */
static void place_cursor(const App *app, ManifoldView *view)
{
    if (!view->has_placed_cursor)
        view->clouds.row = grid_ahead(&app_experiment(app)->cohort->grid);
    view->has_placed_cursor = true;
    view->page = PAGE_POINTS;
}

static void steer(App *app, void *state, int key)
{
    ManifoldView *view = state;
    if (key == PRESS_ENTER) {
        view->clouds.has_cursor &= view->page == PAGE_POINTS;
        place_cursor(app, view);
    }
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    const bool has_points = embedding.reduction && view->page == PAGE_POINTS;
    const Projection projection =
        has_points ? fold_projection(&embedding, &view->clouds.camera) : (Projection){0};
    cloud_widget_press(&view->clouds, has_points ? &projection : NULL, key);
}

static void use_probe(App *app, void *state, int key)
{
    ManifoldView *view = state;
    place_cursor(app, view);
    view->clouds.has_cursor = true;
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    if (!embedding.reduction)
        return;
    const size_t ear_size = grid_size(embedding.fold->grid), head_size = EAR_COUNT * ear_size,
                 count = embedding.fold->points.count, node = view->clouds.row;
    if (key == '<' || key == '>')
        view->clouds.row =
            cycle(node / head_size, count / head_size, key) * head_size + node % head_size;
    else if (key == 'o')
        view->clouds.row = ((node / ear_size) ^ 1) * ear_size + node % ear_size;
    else if (view->probe.routes)
        drop_mark(view);
    else if (graph_of(view))
        view->probe.routes = routes_from(graph_of(view), count, (uint32_t)node);
}

static void show_direction(App *app, void *state, G_GNUC_UNUSED int key)
{
    ManifoldView *view = state;
    place_cursor(app, view);
    view->clouds.has_cursor = true;
    view->probe.shows_direction = !view->probe.shows_direction;
    drop_mark(view);
}

static size_t spectra_count(void)
{
    size_t count = 0;
    while (spectra_at(count))
        count++;
    return count;
}

static void choose(App *app, void *state, int key)
{
    ManifoldView *view = state;
    const int letter = (int)g_unichar_tolower((gunichar)key);
    size_t *embedder = &view->embedders[letter == 'b' ? BESIDE : MAIN];
    if (letter == 'c')
        view->colouring = cycle(view->colouring, COLOUR_COUNT, key);
    else if (letter == 'f')
        view->fold = cycle(view->fold, folds_of(app), key);
    else if (letter == 'v')
        view->spectra = cycle(view->spectra, spectra_count(), key);
    else
        *embedder = cycle(*embedder, choice_count(embedder_choice), key);
}

static void step_axes(G_GNUC_UNUSED App *app, void *state, int key)
{
    ManifoldView *view = state;
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    for (size_t i = 0; embedding.reduction && i < 3; i++)
        view->clouds.camera.axes[i] =
            cycle(view->clouds.camera.axes[i], MAX(fold_components(&embedding), 2), key);
}

static bool take_axes(App *app, const char *text, G_GNUC_UNUSED const void *subject, GError **error)
{
    ManifoldView *view = app_slot(app)->state;
    const FoldEmbedding embedding = embedding_on(view, MAIN);
    const size_t most = embedding.reduction ? fold_components(&embedding) : EMBEDDING_DIMS;
    g_auto(GStrv) words = g_regex_split_simple("[, ]+", text, 0, 0);
    const size_t count = g_strv_length(words);
    Camera camera = view->clouds.camera;
    bool is_valid = count == 2 || count == 3;
    for (size_t i = 0; is_valid && i < count; i++) {
        guint64 component = 0;
        is_valid = g_ascii_string_to_unsigned(words[i], 10, 1, most, &component, NULL);
        camera.axes[i] = component - 1;
    }
    if (!is_valid)
        return fail(error, ERROR_USAGE, "give two or three components from 1 to %zu, such as 1,3",
                    most);
    camera.is_turnable = count == 3;
    view->clouds.camera = camera;
    return true;
}

static void ask_for_axes(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    prompt_open(app, "Components", "Two to plot, such as 1,3, or three to turn", "", take_axes,
                NULL);
}

static const Action ACTIONS[] = {
    {{'m', 'M'}, "method", "Embed by the next method, or the one before", choose},
    {{'b', 'B'}, NULL, "The same for the second plot", choose},
    {{'c', 'C'}, "colour", "Colour by elevation, azimuth, ear or subject", choose},
    CLOUD_ACTIONS(steer),
    {{'x', 'X'}, NULL, "Put the next components on the axes, or those before", step_axes},
    {{0}, "components", "Choose the components to plot", ask_for_axes},
    {{'v', 'V'}, NULL, "Embed the next kind of spectra: intraconic, full or directional", choose},
    {{'f', 'F'}, NULL, "Show the next fold, or the one before", choose},
    {{'<', '>'}, NULL, "Move the cursor to the same place in another subject", use_probe},
    {{'o'}, NULL, "Move the cursor to the other ear", use_probe},
    {{'*'}, NULL, "Mark the cursor's point, to see the geodesic from it", use_probe},
    {{0}, "direction", "Show the cursor's direction in all subjects, or its edges", show_direction},
    {{0}, NULL, NULL, NULL},
};

static const char *page_name(G_GNUC_UNUSED const void *state, size_t index)
{
    return index < PAGE_COUNT ? MANIFOLD_PAGES[index].name : NULL;
}

static size_t page(const void *state)
{
    return ((const ManifoldView *)state)->page;
}

static void show_page(G_GNUC_UNUSED App *app, void *state, size_t index)
{
    ((ManifoldView *)state)->page = index;
}

static bool uses_key(const void *state, int key)
{
    const size_t shown = page(state);
    if (key == 'm')
        return shown != PAGE_RESIDUAL;
    return shown == PAGE_POINTS || (shown == PAGE_EARS && (key == 't' || key == '+'));
}

static bool back(G_GNUC_UNUSED App *app, void *state)
{
    ManifoldView *view = state;
    drop_mark(view);
    return view->page == PAGE_POINTS && cloud_widget_back(&view->clouds);
}

const View VIEW_MANIFOLD = {
    .name = "Manifold",
    .about = "A spectrum is a list of 172 levels, so it is a point in a space of 172 dimensions. "
             "An embedding gives each point a few coordinates in place of those, and tries to keep "
             "near points near. This view draws them for the training subjects of one fold, by "
             "two methods side by side.",
    .actions = ACTIONS,
    .pane_count = 1,
    .study = &STUDY_ANTHROPOMETRIC,
    .needs_study = true,
    .state_size = sizeof(ManifoldView),
    .start = start,
    .clear = clear,
    .update = update,
    .uses_key = uses_key,
    .draw = draw,
    .hint = hint,
    .explain = explain,
    .page_name = page_name,
    .page = page,
    .show_page = show_page,
    .back = back,
    .late_table = late_table,
    .plots = plots,
};
