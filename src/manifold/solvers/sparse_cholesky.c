/* Supernodal Cholesky factorization (Ng and Peyton 1993). CHOLMOD orders the matrix and lays out
 * the factor. The numbers are filled in here, since CHOLMOD's own pass cannot be cancelled and
 * starts OpenMP threads beside the pool's. */
#include "manifold/solvers/sparse_cholesky.h"

#include "base/memory.h"
#include "base/rank.h"

#include <cblas.h>
#include <lapacke.h>

/* Columns and rows in a step; and the multiplications that are worth waking other threads for. */
enum { PANEL = 256, STRIP = 512, SHARED_WORK = 1 << 21 };

/* A run of the factor's columns that have the same rows, stored column after column. */
typedef struct Supernode {
    int first, width, height;
    const int *rows; /* rising, and starting with its own columns */
    double *values;
} Supernode;

typedef struct Elimination {
    const cholmod_factor *factor;
    int *owners; /* each column's supernode */
    Supernode node;
    int panel, panel_width; /* the node's columns in hand */
    int *blocks;            /* the node's rows at which the updates of later nodes start */
} Elimination;

bool sparse_fail(GError **error)
{
    return fail(error, ERROR_MEMORY,
                "the graph's matrix is too large; try a lower " NAMING("k") " or fewer points");
}

static Supernode supernode_at(const cholmod_factor *factor, size_t index)
{
    const int *firsts = factor->super, *row_starts = factor->pi, *value_starts = factor->px;
    return (Supernode){.first = firsts[index],
                       .width = firsts[index + 1] - firsts[index],
                       .height = row_starts[index + 1] - row_starts[index],
                       .rows = (const int *)factor->s + row_starts[index],
                       .values = (double *)factor->x + value_starts[index]};
}

static double *entry_at(const Supernode *node, int row, int column)
{
    return node->values + (ptrdiff_t)column * node->height + row;
}

static bool copy_matrix(const Elimination *job, const cholmod_sparse *matrix, double shift,
                        const Work *work, GError **error)
{
    const int *order = job->factor->Perm, *starts = matrix->p, *rows = matrix->i;
    const double *values = matrix->x;
    g_autofree int *places = array_new(int, matrix->ncol);
    g_autofree int *slots = array_new(int, matrix->ncol);
    for (size_t i = 0; i < matrix->ncol; i++)
        places[order[i]] = (int)i;
    for (size_t index = 0; index < job->factor->nsuper; index++) {
        const Supernode node = supernode_at(job->factor, index);
        for (int slot = 0; slot < node.height; slot++)
            slots[node.rows[slot]] = slot;
        for (int j = 0; j < node.width && !work_is_cancelled(work); j++) {
            const int column = order[node.first + j];
            double *out = memset(entry_at(&node, 0, j), 0, (size_t)node.height * sizeof(double));
            job->owners[node.first + j] = (int)index;
            for (int i = starts[column]; i < starts[column + 1]; i++) {
                if (places[rows[i]] >= node.first + j)
                    out[slots[places[rows[i]]]] = values[i];
            }
            out[j] += shift;
        }
    }
    return work_continues(work, error);
}

/* Takes the node's earlier columns out of some rows of the panel, counted from its diagonal. */
static void update_strip(void *context, size_t first, size_t end)
{
    const Elimination *job = context;
    const Supernode *node = &job->node;
    const int row = job->panel + (int)first;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, (int)(end - first), job->panel_width,
                job->panel, -1, entry_at(node, row, 0), node->height, entry_at(node, job->panel, 0),
                node->height, 1, entry_at(node, row, job->panel), node->height);
}

/* Divides some rows of the panel, counted from below its diagonal block, by that block. */
static void divide_strip(void *context, size_t first, size_t end)
{
    const Elimination *job = context;
    const Supernode *node = &job->node;
    const int row = job->panel + job->panel_width + (int)first;
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)(end - first),
                job->panel_width, 1, entry_at(node, job->panel, job->panel), node->height,
                entry_at(node, row, job->panel), node->height);
}

static bool factor_node(Elimination *job, const Work *work, GError **error)
{
    const Supernode *node = &job->node;
    for (job->panel = 0; job->panel < node->width; job->panel += PANEL) {
        job->panel_width = MIN(PANEL, node->width - job->panel);
        const size_t height = (size_t)(node->height - job->panel);
        if (job->panel > 0 && !work_for_ranges(work, height, STRIP, update_strip, job, error))
            return false;
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', job->panel_width,
                                entry_at(node, job->panel, job->panel), node->height) != 0)
            return fail(error, ERROR_NUMERIC,
                        "the graph's matrix could not be factored; try another " NAMING("k"));
        if (!work_for_ranges(work, height - (size_t)job->panel_width, STRIP, divide_strip, job,
                             error))
            return false;
    }
    return true;
}

/* Takes the node out of one block of a later node's columns. No two blocks share a column. */
static void update_block(void *context, size_t block)
{
    const Elimination *job = context;
    const Supernode *node = &job->node;
    const int top = job->blocks[block], width = job->blocks[block + 1] - top;
    const Supernode later = supernode_at(job->factor, (size_t)job->owners[node->rows[top]]);
    g_autofree double *product = g_new(double, (size_t)MIN(STRIP, node->height - top) * width);
    int slots[STRIP], slot = node->rows[top] - later.first;
    for (int first = top; first < node->height; first += STRIP) {
        const int height = MIN(STRIP, node->height - first);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, height, width, node->width, -1,
                    entry_at(node, first, 0), node->height, entry_at(node, top, 0), node->height, 0,
                    product, height);
        for (int i = 0; i < height; i++) {
            while (later.rows[slot] < node->rows[first + i])
                slot++;
            slots[i] = slot;
        }
        for (int j = 0; j < width; j++) {
            double *out = entry_at(&later, 0, node->rows[top + j] - later.first);
            for (int i = MAX(top + j - first, 0); i < height; i++)
                out[slots[i]] += product[j * height + i];
        }
    }
}

static bool update_later_nodes(Elimination *job, const Work *work, GError **error)
{
    const Supernode *node = &job->node;
    size_t count = 0;
    for (int row = node->width; row < node->height; row++) {
        if (count == 0 || row - job->blocks[count - 1] == PANEL ||
            job->owners[node->rows[row]] != job->owners[node->rows[row - 1]])
            job->blocks[count++] = row;
    }
    job->blocks[count] = node->height;
    return work_for(work, count, update_block, job, error);
}

static bool fill(cholmod_factor *factor, const cholmod_sparse *matrix, double shift,
                 cholmod_common *common, const Work *work, GError **error)
{
    if (!memory_require(factor->xsize * sizeof(double), "factoring the graph's matrix",
                        "try a lower " NAMING("k") " or fewer points", error))
        return false;
    if (!cholmod_change_factor(CHOLMOD_REAL, true, true, true, true, factor, common))
        return sparse_fail(error);
    memory_prefer_huge_pages(factor->x, factor->xsize * sizeof(double));
    g_autofree int *owners = array_new(int, factor->n);
    g_autofree int *blocks = array_new(int, factor->n + 1);
    Elimination job = {.factor = factor, .owners = owners, .blocks = blocks};
    if (!copy_matrix(&job, matrix, shift, work, error))
        return false;
    const Work shared = work_quietly(work), alone = {.cancel = work->cancel};
    for (size_t index = 0; index < factor->nsuper; index++) {
        job.node = supernode_at(factor, index);
        const double products = (double)job.node.height * job.node.height * job.node.width;
        const Work *workers = products > SHARED_WORK ? &shared : &alone;
        if (!factor_node(&job, workers, error) || !update_later_nodes(&job, workers, error))
            return false;
    }
    return true;
}

/* Which clusters the matrix couples. `members` lists its columns by cluster. */
static cholmod_sparse *couple_clusters(const cholmod_sparse *matrix, const uint32_t *clusters,
                                       const Ranked *members, cholmod_common *common)
{
    const size_t size = matrix->ncol;
    const int *starts = matrix->p, *rows = matrix->i;
    g_autofree uint32_t *last_seen_from = array_new0(uint32_t, size);
    g_autoptr(GArray) coupled = g_array_new(false, false, sizeof(int));
    g_autofree int *ends = array_new0(int, size + 1);
    for (size_t i = 0; i < size; i++) {
        const uint32_t column = ranked_index(members[i]), own = clusters[column];
        for (int entry = starts[column]; entry < starts[column + 1]; entry++) {
            const uint32_t other = clusters[rows[entry]];
            if (last_seen_from[other] != own + 1)
                g_array_append_val(coupled, other);
            last_seen_from[other] = own + 1;
        }
        ends[own + 1] = (int)coupled->len;
    }
    for (size_t i = 0; i < size; i++)
        ends[i + 1] = MAX(ends[i + 1], ends[i]);
    cholmod_sparse pattern = {.nrow = size,
                              .ncol = size,
                              .nzmax = coupled->len,
                              .p = ends,
                              .i = coupled->data,
                              .stype = 1,
                              .itype = CHOLMOD_INT,
                              .xtype = CHOLMOD_PATTERN,
                              .dtype = CHOLMOD_DOUBLE,
                              .packed = true};
    return cholmod_copy_sparse(&pattern, common);
}

/* Minimum degree on whole clusters, which is quicker and gives wider supernodes. NULL if
 * it fails. */
static int *order_by_clusters(const cholmod_sparse *matrix, const uint32_t *clusters,
                              cholmod_common *common)
{
    const size_t size = matrix->ncol;
    g_autofree Ranked *members = array_new(Ranked, size);
    for (size_t i = 0; i < size; i++)
        members[i] = ranked((float)clusters[i], i);
    rank_sort(members, size);
    cholmod_sparse *coupling = couple_clusters(matrix, clusters, members, common);
    g_autofree int *order = array_new(int, size), *places = array_new(int, size);
    const bool is_ordered = coupling && cholmod_amd(coupling, NULL, 0, order, common);
    cholmod_free_sparse(&coupling, common);
    if (!is_ordered)
        return NULL;
    for (size_t i = 0; i < size; i++)
        places[order[i]] = (int)i;
    for (size_t i = 0; i < size; i++)
        members[i] = ranked((float)places[clusters[i]], i);
    rank_sort(members, size);
    for (size_t i = 0; i < size; i++)
        order[i] = (int)ranked_index(members[i]);
    return g_steal_pointer(&order);
}

cholmod_factor *sparse_cholesky(const cholmod_sparse *matrix, const uint32_t *clusters,
                                double shift, cholmod_common *common, const Work *work,
                                GError **error)
{
    g_autofree int *order = clusters ? order_by_clusters(matrix, clusters, common) : NULL;
    /* METIS, the other ordering, draws from a generator that all threads share. */
    common->nmethods = 1;
    common->method[0].ordering = order ? CHOLMOD_GIVEN : CHOLMOD_AMD;
    common->supernodal = CHOLMOD_SUPERNODAL;
    cholmod_sparse symmetric = *matrix;
    symmetric.stype = 1;
    cholmod_factor *factor = cholmod_analyze_p(&symmetric, order, NULL, 0, common);
    if (!factor)
        sparse_fail(error);
    else if (!fill(factor, matrix, shift, common, work, error))
        cholmod_free_factor(&factor, common);
    return factor;
}
