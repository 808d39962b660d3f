/* The tree code of Barnes and Hut (1986), which van der Maaten (2014) brought to t-SNE: a distant
 * cell acts as one mass. Here a group of near points shares one walk of a k-d tree (Barnes 1990),
 * so that the sums run on whole vectors. At 10,000 points it takes less time than one of the
 * Fourier transforms that an interpolated grid would need. */
#include "manifold/optimizers/repulsion.h"

#include "base/memory.h"
#include "manifold/graph/kd_order.h"

#include <math.h>

#define AXES ((size_t)REPULSION_MAX_DIMS)
#define LEAF ((size_t)8)
#define GROUP_VECTORS ((size_t)4)
#define GROUP (GROUP_VECTORS * VEC_LANES)

enum { GROUPS_A_TURN = 8, EXACT_UP_TO = 256, DEEPEST = 64 };

/* A cell acts as one mass from this many times its points' root-mean-square radius, by the number
 * of dimensions. In fewer, the errors cancel less, and opening a cell costs less. */
static const float REACHES[AXES + 1] = {[1] = 7, [2] = 4, [3] = 3.5F};

/* The kernel is flat near zero, so a small enough cell is one mass at any distance. */
static const float SQUARED_SOFTENING = 0.25F;

/* A point, or a cell's centre. Four floats, so that it moves as one vector. */
typedef struct Body {
    float at[AXES];
    float mass;
} Body;

/* Leaves are consecutive runs of the order, and cells split as repulsion_order does. */
typedef struct TreeCell {
    Body body;
    float spread;      /* the mean squared distance of its points from the centre */
    uint32_t children; /* the first of two, or 0 in a leaf */
    uint32_t first, end;
} TreeCell;

struct Repulsion {
    size_t count, cell_count;
    Body *bodies;    /* in order, then massless copies of the last up to a whole group */
    TreeCell *cells; /* parents come before their children */
    double *group_sums;

    /* Of the sum in hand. */
    const uint32_t *order;
    Matrix forces;
};

static size_t cell_count_for(size_t count)
{
    return 2 * (round_up(count, LEAF) / LEAF) - 1;
}

Repulsion *repulsion_new(size_t count)
{
    Repulsion *repulsion = g_new(Repulsion, 1);
    *repulsion = (Repulsion){.count = count,
                             .cell_count = cell_count_for(count),
                             .bodies = array_new0(Body, round_up(count, GROUP)),
                             .cells = array_new0(TreeCell, cell_count_for(count)),
                             .group_sums = array_new(double, count / GROUP + 1)};
    TreeCell *cells = repulsion->cells;
    cells[0].end = (uint32_t)count;
    for (uint32_t i = 0, next = 1; i < next; i++) {
        const size_t size = cells[i].end - cells[i].first;
        if (size <= LEAF)
            continue;
        const uint32_t middle = cells[i].first + kd_split(size, size > GROUP ? GROUP : LEAF);
        cells[i].children = next;
        cells[next++] = (TreeCell){.first = cells[i].first, .end = middle};
        cells[next++] = (TreeCell){.first = middle, .end = cells[i].end};
    }
    return repulsion;
}

void repulsion_free(Repulsion *repulsion)
{
    g_free(repulsion->bodies);
    g_free(repulsion->cells);
    g_free(repulsion->group_sums);
    g_free(repulsion);
}

size_t repulsion_bytes(size_t count)
{
    const size_t ordering = VEC_LANES * sizeof(float) + 3 * sizeof(uint32_t);
    return count * (sizeof(Body) + ordering) + cell_count_for(count) * sizeof(TreeCell);
}

/* First into groups and then each group into leaves, so that every group is a cell. */
void repulsion_order(Matrix positions, uint32_t *order)
{
    g_auto(Matrix) padded = matrix_copy(positions);
    g_autofree uint32_t *coarse = kd_order(padded, GROUP);
    g_auto(Matrix) group = matrix_new(GROUP, positions.cols);
    for (size_t first = 0; first < positions.rows; first += GROUP) {
        const size_t size = MIN(GROUP, positions.rows - first);
        for (size_t i = 0; i < size; i++)
            vec_store(matrix_row(group, i), vec_load(matrix_row(padded, coarse[first + i])));
        g_autofree uint32_t *fine = kd_order(matrix_rows(group, 0, size), LEAF);
        for (size_t i = 0; i < size; i++)
            order[first + i] = coarse[first + fine[i]];
    }
}

INLINE float squared_gap(const Body *a, const Body *b)
{
    float squared = 0;
    for (size_t axis = 0; axis < AXES; axis++)
        squared += (a->at[axis] - b->at[axis]) * (a->at[axis] - b->at[axis]);
    return squared;
}

INLINE void weigh_leaf(TreeCell *cell, const Body *bodies)
{
    Body centre = {.mass = (float)(cell->end - cell->first)};
    for (size_t i = cell->first; i < cell->end; i++) {
        for (size_t axis = 0; axis < AXES; axis++)
            centre.at[axis] += bodies[i].at[axis];
    }
    for (size_t axis = 0; axis < AXES; axis++)
        centre.at[axis] /= centre.mass;
    float squares = 0;
    for (size_t i = cell->first; i < cell->end; i++)
        squares += squared_gap(&bodies[i], &centre);
    cell->body = centre;
    cell->spread = squares / centre.mass;
}

INLINE void weigh_parent(TreeCell *cell, const TreeCell *a, const TreeCell *b)
{
    cell->body.mass = a->body.mass + b->body.mass;
    const float share = b->body.mass / cell->body.mass;
    for (size_t axis = 0; axis < AXES; axis++)
        cell->body.at[axis] = a->body.at[axis] + share * (b->body.at[axis] - a->body.at[axis]);
    cell->spread = (1 - share) * a->spread + share * b->spread +
                   share * (1 - share) * squared_gap(&a->body, &b->body);
}

KERNEL static void weigh_cells(Repulsion *repulsion, Matrix positions)
{
    for (size_t i = 0; i < round_up(repulsion->count, GROUP); i++) {
        const float *position =
            matrix_row(positions, repulsion->order[MIN(i, repulsion->count - 1)]);
        for (size_t axis = 0; axis < AXES; axis++)
            repulsion->bodies[i].at[axis] = axis < positions.cols ? position[axis] : 0;
        repulsion->bodies[i].mass = (float)(i < repulsion->count);
    }
    TreeCell *cells = repulsion->cells;
    for (size_t i = repulsion->cell_count; i-- > 0;) {
        if (cells[i].children)
            weigh_parent(&cells[i], &cells[cells[i].children], &cells[cells[i].children + 1]);
        else
            weigh_leaf(&cells[i], repulsion->bodies);
    }
}

typedef struct Group {
    _Alignas(CACHE_LINE_BYTES) Vec at[GROUP_VECTORS][AXES], forces[GROUP_VECTORS][AXES];
    Vec sums[GROUP_VECTORS];
} Group;

/* The cells that one group meets. Each list has room for all cells and two more. */
typedef struct Walk {
    uint32_t *queue, *far, *near;
    size_t far_count, near_count;
} Walk;

/* Breadth first and without branches, which here would be mispredicted half of the time. */
INLINE void walk_tree(const Repulsion *repulsion, const Group *group, size_t axes, Walk *walk)
{
    const float reach =
        repulsion->count <= EXACT_UP_TO ? INFINITY : REACHES[repulsion->forces.cols];
    float middle[AXES], half[AXES];
    for (size_t axis = 0; axis < axes; axis++) {
        Vec low = group->at[0][axis], high = low;
        for (size_t v = 1; v < GROUP_VECTORS; v++) {
            low = vec_min(low, group->at[v][axis]);
            high = vec_max(high, group->at[v][axis]);
        }
        half[axis] = (-vec_least(-high) - vec_least(low)) / 2;
        middle[axis] = vec_least(low) + half[axis];
    }
    size_t far_count = 0, near_count = 0;
    walk->queue[0] = 0;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const uint32_t index = walk->queue[head];
        const TreeCell cell = repulsion->cells[index];
        float squared = SQUARED_SOFTENING;
        for (size_t axis = 0; axis < axes; axis++) {
            const float gap = fabsf(cell.body.at[axis] - middle[axis]) - half[axis];
            squared += 0.25F * (gap + fabsf(gap)) * (gap + fabsf(gap));
        }
        const size_t is_far = reach * reach * cell.spread < squared, is_leaf = cell.children == 0;
        walk->far[far_count] = walk->near[near_count] = index;
        walk->queue[tail] = cell.children;
        walk->queue[tail + 1] = cell.children + 1;
        far_count += is_far;
        near_count += ~is_far & is_leaf;
        tail += 2 * (1 - (is_far | is_leaf));
    }
    walk->far_count = far_count;
    walk->near_count = near_count;
}

INLINE void feel(const Body *body, float mass, const Vec *at, size_t axes, Vec *forces, Vec *sum)
{
    Vec gaps[AXES], spacing = vec_all(1);
    UNROLL
    for (size_t axis = 0; axis < axes; axis++) {
        gaps[axis] = at[axis] - body->at[axis];
        spacing += gaps[axis] * gaps[axis];
    }
    const Vec kernel = 1 / spacing, weight = mass * kernel;
    *sum += weight;
    UNROLL
    for (size_t axis = 0; axis < axes; axis++)
        forces[axis] += weight * kernel * gaps[axis];
}

INLINE void feel_cells(const Repulsion *repulsion, const Walk *walk, size_t axes, Group *group)
{
    Vec forces[GROUP_VECTORS][AXES] = {0}, sums[GROUP_VECTORS] = {0};
    for (size_t i = 0; i < walk->far_count; i++) {
        const Body *body = &repulsion->cells[walk->far[i]].body;
        UNROLL
        for (size_t v = 0; v < GROUP_VECTORS; v++)
            feel(body, body->mass, group->at[v], axes, forces[v], &sums[v]);
    }
    for (size_t i = 0; i < walk->near_count; i++) {
        const TreeCell *leaf = &repulsion->cells[walk->near[i]];
        for (size_t j = leaf->first; j < leaf->end; j++) {
            UNROLL
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                feel(&repulsion->bodies[j], 1, group->at[v], axes, forces[v], &sums[v]);
        }
    }
    memcpy(group->forces, forces, sizeof forces);
    memcpy(group->sums, sums, sizeof sums);
}

INLINE void sum_group(const Repulsion *repulsion, size_t index, size_t axes, Walk *walk)
{
    const size_t first = index * GROUP;
    Group group;
    for (size_t i = 0; i < GROUP; i++) {
        for (size_t axis = 0; axis < axes; axis++)
            group.at[i / VEC_LANES][axis][i % VEC_LANES] = repulsion->bodies[first + i].at[axis];
    }
    walk_tree(repulsion, &group, axes, walk);
    feel_cells(repulsion, walk, axes, &group);
    double sum = 0;
    for (size_t i = 0; i < MIN(GROUP, repulsion->count - first); i++) {
        float *force = matrix_row(repulsion->forces, repulsion->order[first + i]);
        for (size_t axis = 0; axis < MIN(axes, repulsion->forces.cols); axis++)
            force[axis] = group.forces[i / VEC_LANES][axis][i % VEC_LANES];
        sum += group.sums[i / VEC_LANES][i % VEC_LANES] - 1; /* less the point's own term */
    }
    repulsion->group_sums[index] = sum;
}

KERNEL static void sum_groups(void *context, size_t first, size_t end)
{
    const Repulsion *repulsion = context;
    const size_t room = repulsion->cell_count + 2;
    g_autofree uint32_t *lists = g_new(uint32_t, 3 * room);
    Walk walk = {.queue = lists, .far = lists + room, .near = lists + 2 * room};
    for (size_t index = first; index < end; index++) {
        if (repulsion->forces.cols == AXES)
            sum_group(repulsion, index, AXES, &walk);
        else
            sum_group(repulsion, index, 2, &walk);
    }
}

double repulsion_sum(Repulsion *repulsion, Matrix positions, const uint32_t *order,
                     const Work *work, Matrix forces)
{
    repulsion->order = order;
    repulsion->forces = forces;
    weigh_cells(repulsion, positions);
    const size_t groups = round_up(repulsion->count, GROUP) / GROUP;
    work_for_ranges(work, groups, GROUPS_A_TURN, sum_groups, repulsion, NULL);
    double sum = 0;
    for (size_t i = 0; i < groups; i++)
        sum += repulsion->group_sums[i];
    return sum;
}

void repulsion_fix(Repulsion *repulsion, Matrix positions)
{
    g_autofree uint32_t *order = array_new(uint32_t, positions.rows);
    repulsion_order(positions, order);
    repulsion->order = order;
    weigh_cells(repulsion, positions);
    repulsion->order = NULL;
}

/* `total` gathers the force, and as its mass the sum of w. */
static void feel_alone(const Body *body, const Body *own, Body *total)
{
    const float kernel = 1 / (1 + squared_gap(own, body)), weight = body->mass * kernel;
    total->mass += weight;
    for (size_t axis = 0; axis < AXES; axis++)
        total->at[axis] += weight * kernel * (own->at[axis] - body->at[axis]);
}

float repulsion_at(const Repulsion *repulsion, const float *position, size_t dims, float *force)
{
    Body own = {0}, total = {0};
    memcpy(own.at, position, dims * sizeof(float));
    uint32_t stack[DEEPEST] = {0};
    for (size_t depth = 1; depth > 0;) {
        const TreeCell *cell = &repulsion->cells[stack[--depth]];
        if (REACHES[dims] * REACHES[dims] * cell->spread <
            squared_gap(&own, &cell->body) + SQUARED_SOFTENING) {
            feel_alone(&cell->body, &own, &total);
        } else if (cell->children) {
            stack[depth++] = cell->children;
            stack[depth++] = cell->children + 1;
        } else {
            for (size_t i = cell->first; i < cell->end; i++)
                feel_alone(&repulsion->bodies[i], &own, &total);
        }
    }
    memcpy(force, total.at, dims * sizeof(float));
    return total.mass;
}
