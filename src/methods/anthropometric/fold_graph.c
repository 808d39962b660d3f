#include "methods/anthropometric/fold_graph.h"

#include "manifold/graph/join.h"

enum { K_STEP = 64 };

/* With fewer subjects, sites are too small to be what geodesics are searched by. */
enum { LEAST_FOR_CLIQUES = 8 };

static const Choice *criterion_choice(size_t index)
{
    static const Choice choices[CRITERIA_COUNT] = {
        {"1", "1 same direction",
         "Joins each HRTF to the same direction and ear of the other subjects"},
        {"2", "2 mirrored ears",
         "Joins each HRTF to its mirror image in every subject's other ear"},
        {"3", "3 next direction", "Joins each HRTF to the surrounding directions of the same ear"},
    };
    return CHOICE_AT(choices, index);
}

const Setting SETTING_CRITERIA = {.name = "criteria",
                                  .kind = &KIND_FLAGS,
                                  .initial = "1,2,3",
                                  .section = "Graph joins",
                                  .help = "Which of the paper's rules join two HRTFs in the graph",
                                  .zero_word = "none",
                                  .choice = criterion_choice};

static const Choice *lengths_choice(size_t index)
{
    static const Choice choices[] = {{"spectra", "spectra", NULL}, {"equal", "equal", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_LENGTHS = {
    .name = "lengths",
    .kind = &KIND_CHOICE,
    .initial = "spectra",
    .label = "Edge lengths",
    .help = "An edge's length is the distance between its two spectra, or is always 1",
    .choice = lengths_choice};

unsigned criteria_of(Settings settings)
{
    unsigned criteria = 0;
    for (size_t i = 0; i < CRITERIA_COUNT; i++)
        criteria |=
            (unsigned)settings_include(settings, &SETTING_CRITERIA, criterion_choice(i)->name) << i;
    return criteria;
}

size_t neighbour_count(Settings settings, size_t training_subjects)
{
    const size_t k = settings_count(settings, &SETTING_K);
    return k ? k : criteria_full_degree(training_subjects);
}

static void *scale_spectra(const Call *call, size_t *bytes, GError **error)
{
    const Matrix *spectra_db = stage_get(call, &STAGE_SPECTRA, error);
    if (!spectra_db)
        return NULL;
    const Matrix unit = distance_unit_rows(distance_kind_of(call->settings), *spectra_db);
    *bytes = matrix_bytes(unit);
    return g_memdup2(&unit, sizeof unit);
}

static const Stage STAGE_UNIT_SPECTRA = {.phase = "graph",
                                         .reads =
                                             SETTING_LIST(POINTS_READ, &SETTING_DISTANCE_METRIC),
                                         .compute = scale_spectra,
                                         .free = free_boxed_matrix,
                                         .coarsen = shared_between_folds};

/* Rows whose Euclidean distances rise with the metric's. */
static const Matrix *metric_spectra(const Call *call, GError **error)
{
    const bool is_angular = distance_is_angular(distance_kind_of(call->settings));
    return stage_get(call, is_angular ? &STAGE_UNIT_SPECTRA : &STAGE_SPECTRA, error);
}

Points metric_points(const Call *call, const FoldPoints *fold, GError **error)
{
    const Matrix *rows = metric_spectra(call, error);
    return rows ? (Points){*rows, fold->points.rows, fold->points.count} : (Points){0};
}

static void *measure_edges(const Call *call, size_t *bytes, GError **error)
{
    const Matrix *spectra_db = metric_spectra(call, error);
    if (!spectra_db)
        return NULL;
    const Grid *grid = &cohort_of(call->engine, call->settings)->grid;
    *bytes = edge_lengths_bytes(grid, spectra_db->rows / points_per_subject(grid));
    return edge_lengths_measure(grid, *spectra_db, &call->work, error);
}

static const Stage STAGE_EDGE_LENGTHS = {.phase = "graph",
                                         .reads =
                                             SETTING_LIST(POINTS_READ, &SETTING_DISTANCE_METRIC),
                                         .compute = measure_edges,
                                         .free = (GDestroyNotify)edge_lengths_free,
                                         .coarsen = shared_between_folds};

/* One search serves a whole range of K, and the first range includes auto. */
static Settings with_k_rounded_up(Settings settings)
{
    const size_t k = settings_count(settings, &SETTING_K),
                 rounded = MIN(round_up(k, K_STEP), (size_t)SETTING_K.max);
    return settings_with_number(shared_between_folds(settings), &SETTING_K,
                                k <= K_STEP ? 0 : (long long)rounded);
}

/* More than K, since each fold drops its test subjects from the lists. */
static size_t listed_neighbours(Settings settings, size_t subjects)
{
    const size_t count = neighbour_count(with_k_rounded_up(settings), subjects);
    return MAX(count, K_STEP) * 5 / 4;
}

static bool may_need_neighbours(Settings settings)
{
    /* A request that has K for something other than a graph has no criteria to read. */
    const Settings graph = settings_within((Settings){0}, SETTING_LIST(GRAPH_SETTINGS));
    return (!settings.scope || settings_cover(settings, graph)) &&
           (settings_count(settings, &SETTING_K) || !criteria_connect(criteria_of(settings)));
}

static void *search_neighbours(const Call *call, size_t *bytes, GError **error)
{
    const Matrix *spectra_db = metric_spectra(call, error);
    if (!spectra_db)
        return NULL;
    const size_t subjects =
        spectra_db->rows / points_per_subject(&cohort_of(call->engine, call->settings)->grid);
    Neighbours *neighbours = neighbours_new(
        *spectra_db, listed_neighbours(call->settings, subjects), &call->work, error);
    *bytes = neighbours ? neighbours_bytes(neighbours) : 0;
    return neighbours;
}

static const Stage STAGE_NEIGHBOURS = {
    .phase = "neighbours",
    .reads = SETTING_LIST(POINTS_READ, &SETTING_DISTANCE_METRIC, &SETTING_K),
    .compute = search_neighbours,
    .free = (GDestroyNotify)neighbours_free,
    .is_needed = may_need_neighbours,
    .coarsen = with_k_rounded_up,
    .is_exclusive = true,
    .points_into_inputs = true};

size_t fold_graph_edges(Settings settings, const Grid *grid, size_t training_subjects)
{
    const size_t nodes = training_subjects * points_per_subject(grid),
                 count = neighbour_count(settings, training_subjects);
    const unsigned criteria = criteria_of(settings);
    const size_t given = criteria_degree(criteria, training_subjects);
    const bool is_auto = criteria && settings_is_default(settings, &SETTING_K);
    const size_t near = is_auto || count < given ? 0 : count - given;
    return nodes * (criteria ? criteria_full_degree(training_subjects) / 2 + 1 : 0) + nodes * near;
}

size_t fold_graph_shared_bytes(Settings settings, const Grid *grid, size_t subjects)
{
    const size_t listed =
        subjects * points_per_subject(grid) * listed_neighbours(settings, subjects);
    return (criteria_of(settings) ? edge_lengths_bytes(grid, subjects) : 0) +
           (may_need_neighbours(settings) ? listed * sizeof(Ranked) : 0);
}

static Graph *join_points(const Call *call, const Points *points, size_t subjects, GError **error)
{
    const unsigned criteria = criteria_of(call->settings);
    const EdgeLengths *lengths = criteria ? stage_get(call, &STAGE_EDGE_LENGTHS, error) : NULL;
    if (criteria && !lengths)
        return NULL;
    if (criteria && settings_is_default(call->settings, &SETTING_K))
        return criteria_graph(lengths, criteria, points);

    const size_t count = MIN(neighbour_count(call->settings, subjects), points->count - 1);
    const bool tops_up = count > criteria_degree(criteria, subjects);
    const Neighbours *neighbours = tops_up ? stage_get(call, &STAGE_NEIGHBOURS, error) : NULL;
    if (tops_up && !neighbours)
        return NULL;
    return criteria_graph_of_nearest(lengths, criteria, neighbours, points, count, &call->work,
                                     error);
}

Graph *fold_graph(const Call *call, const FoldPoints *fold, GraphSize *size, GError **error)
{
    const Points points = metric_points(call, fold, error);
    g_autoptr(Graph) graph =
        points.count ? join_points(call, &points, fold->split->training_count, error) : NULL;
    if (!graph)
        return NULL;
    g_auto(Components) components = components_of(graph);
    *size = (GraphSize){.edges = graph->edge_count,
                        .components = components.count,
                        .near_edges = graph->near_edge_count};
    if (components.count > 1) {
        const Neighbours *neighbours = stage_get(call, &STAGE_NEIGHBOURS, error);
        if (!neighbours || !graph_join(graph, &components, neighbours, &points, &call->work, error))
            return NULL;
    }
    distance_convert_edges(distance_kind_of(call->settings), graph);
    graph->has_equal_lengths = !settings_is_default(call->settings, &SETTING_LENGTHS);
    if (graph->has_equal_lengths) {
        for (size_t i = 0; i < graph->edge_count; i++)
            graph->edges[i].length = 1;
    }
    return g_steal_pointer(&graph);
}

bool fold_graph_has_cliques(Settings settings, size_t training_subjects)
{
    for (SettingList each = SETTING_LIST(GRAPH_SETTINGS); *each; each++) {
        if (!settings_is_default(settings, *each))
            return false;
    }
    return training_subjects >= LEAST_FOR_CLIQUES;
}

Graph *fold_graph_of_cliques(const Call *call, const FoldPoints *fold, GraphSize *size,
                             GError **error)
{
    const EdgeLengths *lengths = stage_get(call, &STAGE_EDGE_LENGTHS, error);
    if (!lengths)
        return NULL;
    Graph *graph = criteria_graph_of_cliques(lengths, &fold->points);
    const size_t others = EAR_COUNT * fold->split->training_count - 1;
    *size =
        (GraphSize){.edges = graph->edge_count + graph->node_count * others / 2, .components = 1};
    return graph;
}

static void adjacency_free(void *value)
{
    adjacency_clear(value);
    g_free(value);
}

static void *list_arcs(const Call *call, size_t *bytes, GError **error)
{
    const FoldPoints *fold = stage_get(call, &STAGE_FOLD_POINTS, error);
    g_autoptr(Graph) graph = fold ? fold_graph(call, fold, &(GraphSize){0}, error) : NULL;
    if (!graph)
        return NULL;
    const Adjacency adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    *bytes = 2 * graph->edge_count * sizeof(Arc);
    return g_memdup2(&adjacency, sizeof adjacency);
}

const Stage STAGE_ADJACENCY = {.phase = "graph",
                               .reads = SETTING_LIST(POINTS_READ, GRAPH_SETTINGS),
                               .compute = list_arcs,
                               .free = adjacency_free};
