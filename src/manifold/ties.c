#include "manifold/ties.h"

#include "base/memory.h"

#include <math.h>

/* Real numbers tie by rounding in far fewer lists than one in this many. */
enum { COMMON_IN = 100 };

static bool are_tied(Ranked a, Ranked b)
{
    return ranked_value(a) == ranked_value(b);
}

static bool are_ties_common(const Neighbours *neighbours)
{
    const size_t count = neighbours->tree->points.count, listed = neighbours->listed;
    size_t ties = 0;
    for (size_t point = 0; point < count; point++) {
        const Ranked *list = neighbours->lists + point * listed;
        for (size_t i = 1; i < listed; i++)
            ties += are_tied(list[i - 1], list[i]);
    }
    return ties * COMMON_IN > count;
}

static bool leads_to(const Adjacency *arcs, size_t point, uint32_t other)
{
    for (size_t arc = arcs->starts[point]; arc < arcs->starts[point + 1]; arc++) {
        if (arcs->arcs[arc].to == other)
            return true;
    }
    return false;
}

bool ties_add(Adjacency *arcs, const Neighbours *neighbours, const Work *work, GError **error)
{
    if (!neighbours->tree || !are_ties_common(neighbours))
        return true;
    const Points *points = &neighbours->tree->points;
    const size_t listed = neighbours->listed, longer = MIN(2 * listed, points->count - 1);
    g_autofree Ranked *lists = neighbours_within(neighbours, points, longer, work, error);
    if (!lists)
        return false;
    g_auto(Adjacency) before = *arcs;
    *arcs =
        (Adjacency){.starts = array_new0(size_t, points->count + 1),
                    .arcs = array_new(Arc, before.starts[points->count] + points->count * listed)};
    for (size_t point = 0, end = 0; point < points->count; point++) {
        for (size_t arc = before.starts[point]; arc < before.starts[point + 1]; arc++)
            arcs->arcs[end++] = before.arcs[arc];
        const Ranked *list = lists + point * longer;
        for (size_t i = listed; i < longer && are_tied(list[i], list[listed - 1]); i++) {
            if (!leads_to(&before, point, ranked_index(list[i])))
                arcs->arcs[end++] = (Arc){ranked_index(list[i]), sqrtf(ranked_value(list[i]))};
        }
        arcs->starts[point + 1] = end;
    }
    return true;
}
