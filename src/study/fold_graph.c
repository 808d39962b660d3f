#include "study/fold_graph.h"

#include "manifold/graph/join.h"

enum { K_STEP = 64 };

size_t neighbour_count(const Settings *settings, size_t training_subjects)
{
    return settings->k ? (size_t)settings->k : criteria_full_degree(training_subjects);
}

static void *measure_links(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_get(call, &STAGE_COHORT, error);
    if (!cohort)
        return NULL;
    *bytes = links_bytes(&cohort->grid, cohort->subjects->len);
    return links_measure(&cohort->grid, cohort->spectra_db[call->task.variant], &call->work, error);
}

const Stage STAGE_LINKS = {"graph", FEEDS_SUBJECTS | BY_VARIANT, measure_links,
                           .free = (GDestroyNotify)links_free};

/* One search serves a whole range of K, and the first range includes auto. */
static void round_k_up(Settings *settings)
{
    settings->k = settings->k <= K_STEP ? 0 : (int)round_up((size_t)settings->k, K_STEP);
}

/* More than K, since each fold drops its test subjects from the lists. */
static size_t listed_neighbours(Settings settings, size_t subjects)
{
    round_k_up(&settings);
    return MAX(neighbour_count(&settings, subjects), K_STEP) * 5 / 4;
}

static bool may_need_neighbours(const Settings *settings)
{
    return settings->k || !criteria_connect((unsigned)settings->criteria);
}

static bool task_needs_neighbours(const Settings *settings, const Task *task)
{
    return !(task->ignores & FEEDS_CRITERIA) && may_need_neighbours(settings);
}

static void *search_neighbours(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_get(call, &STAGE_COHORT, error);
    if (!cohort)
        return NULL;
    Neighbours *neighbours = neighbours_new(
        cohort->spectra_db[call->task.variant],
        listed_neighbours(*call->settings, cohort->subjects->len), &call->work, error);
    *bytes = neighbours ? neighbours_bytes(neighbours) : 0;
    return neighbours;
}

const Stage STAGE_NEIGHBOURS = {"neighbours",
                                FEEDS_SUBJECTS | FEEDS_K | BY_VARIANT,
                                search_neighbours,
                                (GDestroyNotify)neighbours_free,
                                task_needs_neighbours,
                                round_k_up,
                                true,
                                true};

size_t fold_graph_edges(const Settings *settings, const Grid *grid, size_t training_subjects)
{
    const size_t nodes = training_subjects * EAR_COUNT * grid_size(grid);
    const size_t linked =
        settings->criteria ? nodes * criteria_full_degree(training_subjects) / 2 : 0;
    const size_t picked = nodes * neighbour_count(settings, training_subjects);
    return settings->criteria && !settings->k ? linked : MAX(linked, picked);
}

size_t fold_graph_shared_bytes(const Settings *settings, const Grid *grid, size_t subjects)
{
    const size_t listed =
        subjects * EAR_COUNT * grid_size(grid) * listed_neighbours(*settings, subjects);
    return (settings->criteria ? links_bytes(grid, subjects) : 0) +
           (may_need_neighbours(settings) ? listed * sizeof(Ranked) : 0);
}

static Graph *link_points(const Call *call, const Fold *fold, const Points *points, GError **error)
{
    const unsigned criteria = (unsigned)call->settings->criteria;
    const Links *links = criteria ? stage_get(call, &STAGE_LINKS, error) : NULL;
    if (criteria && !links)
        return NULL;
    if (criteria && !call->settings->k)
        return criteria_graph(links, criteria, points);

    const size_t count =
        MIN(neighbour_count(call->settings, fold->training_count), points->count - 1);
    const bool tops_up = count > criteria_degree(criteria, fold->training_count);
    const Neighbours *neighbours = tops_up ? stage_get(call, &STAGE_NEIGHBOURS, error) : NULL;
    if (tops_up && !neighbours)
        return NULL;
    return criteria_graph_of_nearest(links, criteria, neighbours, points, count, &call->work,
                                     error);
}

Graph *fold_graph(const Call *call, const Fold *fold, GraphSize *size, GError **error)
{
    const Points points = fold_training_points(fold, call->task.variant);
    g_autoptr(Graph) graph = link_points(call, fold, &points, error);
    if (!graph)
        return NULL;
    g_auto(Components) components = components_of(graph);
    *size = (GraphSize){graph->edge_count, components.count};
    if (components.count > 1) {
        const Neighbours *neighbours = stage_get(call, &STAGE_NEIGHBOURS, error);
        if (!neighbours || !graph_join(graph, &components, neighbours, &points, &call->work, error))
            return NULL;
    }
    return g_steal_pointer(&graph);
}

static void adjacency_free(void *value)
{
    adjacency_clear(value);
    g_free(value);
}

static void *list_arcs(const Call *call, size_t *bytes, GError **error)
{
    const Fold *fold = stage_get(call, &STAGE_FOLD, error);
    g_autoptr(Graph) graph = fold ? fold_graph(call, fold, &(GraphSize){0}, error) : NULL;
    if (!graph)
        return NULL;
    const Adjacency adjacency = adjacency_of(graph->edges, graph->edge_count, graph->node_count);
    *bytes = 2 * graph->edge_count * sizeof(Arc);
    return g_memdup2(&adjacency, sizeof adjacency);
}

const Stage STAGE_ADJACENCY = {"graph", FOLD_DEPENDS | BY_VARIANT | FEEDS_CRITERIA | FEEDS_K,
                               list_arcs, .free = adjacency_free};
