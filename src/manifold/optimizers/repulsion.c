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

enum { GROUPS_A_TURN = 8, EXACT_UP_TO = 256 };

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
    size_t count, dims, cell_count;
    const uint32_t *order;
    Body *bodies;    /* in order, then copies of the last up to a whole group */
    TreeCell *cells; /* parents come before their children */
};

static size_t cell_count_for(size_t count)
{
    return 2 * (round_up(count, LEAF) / LEAF) - 1;
}

static void lay_out_cells(TreeCell *cells, size_t count)
{
    cells[0] = (TreeCell){.end = (uint32_t)count};
    for (uint32_t i = 0, next = 1; i < next; i++) {
        const size_t size = cells[i].end - cells[i].first;
        if (size <= LEAF)
            continue;
        const uint32_t middle = cells[i].first + kd_split(size, size > GROUP ? GROUP : LEAF);
        cells[i].children = next;
        cells[next++] = (TreeCell){.first = cells[i].first, .end = middle};
        cells[next++] = (TreeCell){.first = middle, .end = cells[i].end};
    }
}

void repulsion_free(Repulsion *repulsion)
{
    g_free(repulsion->bodies);
    g_free(repulsion->cells);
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
    }
    TreeCell *cells = repulsion->cells;
    for (size_t i = repulsion->cell_count; i-- > 0;) {
        if (cells[i].children)
            weigh_parent(&cells[i], &cells[cells[i].children], &cells[cells[i].children + 1]);
        else
            weigh_leaf(&cells[i], repulsion->bodies);
    }
}

Repulsion *repulsion_new(Matrix positions, const uint32_t *order)
{
    const size_t count = positions.rows;
    Repulsion *repulsion = g_new(Repulsion, 1);
    *repulsion = (Repulsion){.count = count,
                             .dims = positions.cols,
                             .cell_count = cell_count_for(count),
                             .order = order,
                             .bodies = array_new(Body, round_up(count, GROUP)),
                             .cells = array_new(TreeCell, cell_count_for(count))};
    lay_out_cells(repulsion->cells, count);
    weigh_cells(repulsion, positions);
    return repulsion;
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
    const float reach = repulsion->count <= EXACT_UP_TO ? INFINITY : REACHES[repulsion->dims];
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

/* Sets the group's forces and sums. `lists` has room for a walk's three. */
KERNEL static void feel_tree(const Repulsion *repulsion, uint32_t *lists, Group *group)
{
    const size_t room = repulsion->cell_count + 2;
    Walk walk = {.queue = lists, .far = lists + room, .near = lists + 2 * room};
    if (repulsion->dims == AXES) {
        walk_tree(repulsion, group, AXES, &walk);
        feel_cells(repulsion, &walk, AXES, group);
    } else {
        walk_tree(repulsion, group, 2, &walk);
        feel_cells(repulsion, &walk, 2, group);
    }
}

static uint32_t *walk_lists_new(const Repulsion *repulsion)
{
    return g_new(uint32_t, 3 * (repulsion->cell_count + 2));
}

typedef struct Summing {
    const Repulsion *repulsion;
    Matrix forces;
    double *sums; /* of each group */
} Summing;

static void sum_groups(void *context, size_t first_group, size_t end_group)
{
    const Summing *job = context;
    const Repulsion *repulsion = job->repulsion;
    g_autofree uint32_t *lists = walk_lists_new(repulsion);
    for (size_t first = first_group * GROUP; first < end_group * GROUP; first += GROUP) {
        Group group;
        for (size_t i = 0; i < GROUP; i++) {
            for (size_t axis = 0; axis < AXES; axis++)
                group.at[i / VEC_LANES][axis][i % VEC_LANES] =
                    repulsion->bodies[first + i].at[axis];
        }
        feel_tree(repulsion, lists, &group);
        double sum = 0;
        for (size_t i = 0; i < MIN(GROUP, repulsion->count - first); i++) {
            float *force = matrix_row(job->forces, repulsion->order[first + i]);
            for (size_t axis = 0; axis < MIN(AXES, repulsion->dims); axis++)
                force[axis] = group.forces[i / VEC_LANES][axis][i % VEC_LANES];
            sum += group.sums[i / VEC_LANES][i % VEC_LANES] - 1; /* less the point's own term */
        }
        job->sums[first / GROUP] = sum;
    }
}

double repulsion_sum(const Repulsion *repulsion, const Work *work, Matrix forces)
{
    const size_t groups = round_up(repulsion->count, GROUP) / GROUP;
    g_autofree double *sums = g_new0(double, groups);
    work_for_ranges(work, groups, GROUPS_A_TURN, sum_groups, &(Summing){repulsion, forces, sums},
                    NULL);
    double sum = 0;
    for (size_t i = 0; i < groups; i++)
        sum += sums[i];
    return sum;
}

/* The point fills every lane of a group. */
float repulsion_at(const Repulsion *repulsion, const float *position, float *force)
{
    g_autofree uint32_t *lists = walk_lists_new(repulsion);
    Group group = {0};
    for (size_t v = 0; v < GROUP_VECTORS; v++) {
        for (size_t axis = 0; axis < repulsion->dims; axis++)
            group.at[v][axis] = vec_all(position[axis]);
    }
    feel_tree(repulsion, lists, &group);
    for (size_t axis = 0; axis < repulsion->dims; axis++)
        force[axis] = group.forces[0][axis][0];
    return group.sums[0][0];
}
