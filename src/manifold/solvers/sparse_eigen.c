/* The least eigenvectors of a sparse matrix are the leading ones of its inverse, which Lanczos's
 * method finds in a few dozen solves (Ericsson and Ruhe 1980). Where the factor would be dense and
 * the eigenvalues lie well apart, products with the matrix itself are quicker. */
#include "base/memory.h"
#include "manifold/solvers/arpack.h"
#include "manifold/solvers/lobpcg.h"
#include "manifold/solvers/sparse_cholesky.h"
#include "manifold/solvers/two_level.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { DENSE_SIZE = 128, MAX_PRODUCTS = 4000, MAX_SOLVES = 2000, PRODUCT_ROWS = 4096 };

/* Beside the largest diagonal entry: enough to outweigh rounding, so that the factor exists. It
 * changes no eigenvector. */
static const double SHIFT = 1e-13;

Cost cost_new(size_t size, size_t term_count, size_t member_count)
{
    const Cost cost = {.size = size,
                       .term_count = term_count,
                       .starts = array_new0(int, term_count + 1),
                       .members = array_new(int, member_count),
                       .values = array_new(double, member_count),
                       .trivial = array_new(double, size)};
    for (size_t i = 0; i < size; i++)
        cost.trivial[i] = 1;
    return cost;
}

void cost_clear(Cost *cost)
{
    g_free(cost->starts);
    g_free(cost->members);
    g_free(cost->values);
    g_free(cost->diagonal);
    g_free(cost->trivial);
}

typedef struct Eigenproblem {
    const Cost *cost;
    const Work *work;
    cholmod_common common;
    cholmod_sparse *matrix; /* both triangles */
    cholmod_factor *factor;
    double largest;        /* diagonal entry */
    double trivial_length; /* of the cost's trivial vector */
    const double *vector;  /* of the product in hand */
    double *product;
} Eigenproblem;

static void problem_clear(Eigenproblem *problem)
{
    cholmod_free_sparse(&problem->matrix, &problem->common);
    cholmod_free_factor(&problem->factor, &problem->common);
    cholmod_finish(&problem->common);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Eigenproblem, problem_clear)

static bool assemble(Eigenproblem *problem, GError **error)
{
    const Cost *cost = problem->cost;
    cholmod_sparse terms = {.nrow = cost->size,
                            .ncol = cost->term_count,
                            .nzmax = (size_t)cost->starts[cost->term_count],
                            .p = cost->starts,
                            .i = cost->members,
                            .x = cost->values,
                            .itype = CHOLMOD_INT,
                            .xtype = CHOLMOD_REAL,
                            .dtype = CHOLMOD_DOUBLE,
                            .packed = true};
    problem->matrix = cholmod_aat(&terms, NULL, 0, 1, &problem->common);
    if (!problem->matrix)
        return sparse_fail(error);
    const int *starts = problem->matrix->p, *rows = problem->matrix->i;
    double *values = problem->matrix->x;
    for (int column = 0; column < (int)cost->size; column++) {
        for (int i = starts[column]; i < starts[column + 1]; i++) {
            if (rows[i] == column)
                problem->largest = MAX(problem->largest, values[i]);
            if (cost->diagonal)
                values[i] = (rows[i] == column ? cost->diagonal[column] : 0) - values[i];
        }
    }
    return work_continues(problem->work, error);
}

static void remove_trivial(const Eigenproblem *problem, double *vector)
{
    const int size = (int)problem->cost->size;
    const double *trivial = problem->cost->trivial;
    const double share = cblas_ddot(size, trivial, 1, vector, 1) / pow(problem->trivial_length, 2);
    cblas_daxpy(size, -share, trivial, 1, vector, 1);
}

static bool solve_densely(const Eigenproblem *problem, size_t count, double *vectors,
                          GError **error)
{
    const size_t size = problem->cost->size;
    const int *starts = problem->matrix->p, *rows = problem->matrix->i;
    const double *values = problem->matrix->x;
    g_autofree double *dense = g_new0(double, (size * size)), *eigenvalues = g_new(double, size);
    for (size_t column = 0; column < size; column++) {
        for (int i = starts[column]; i < starts[column + 1]; i++)
            dense[column * size + (size_t)rows[i]] = values[i];
    }
    /* This puts the trivial vector first, even where others cost nothing too. */
    cblas_dsyr(CblasRowMajor, CblasLower, (int)size, -1 / pow(problem->trivial_length, 2),
               problem->cost->trivial, 1, dense, (int)size);
    if (!eigen_all(dense, size, eigenvalues, error))
        return false;
    memcpy(vectors, dense + size, count * size * sizeof(double));
    return true;
}

static void multiply_rows(void *context, size_t first, size_t end)
{
    const Eigenproblem *problem = context;
    const int *starts = problem->matrix->p, *columns = problem->matrix->i;
    const double *values = problem->matrix->x, *vector = problem->vector;
    for (size_t row = first; row < end; row++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = starts[row]; i < starts[row + 1]; i++)
            sum += values[i] * vector[columns[i]];
        problem->product[row] = 2 * vector[row] - sum;
    }
}

/* The product with 2 I - matrix, which turns the order of the eigenvalues round. */
static bool apply_reversed(void *context, const double *vector, double *product, GError **error)
{
    Eigenproblem *problem = context;
    problem->vector = vector;
    problem->product = product;
    if (!work_for_ranges(problem->work, problem->cost->size, PRODUCT_ROWS, multiply_rows, problem,
                         error))
        return false;
    remove_trivial(problem, product);
    return true;
}

/* Replaces vectors, [vector][point], by their products with the inverse. */
static bool divide(Eigenproblem *problem, double *vectors, size_t count, GError **error)
{
    const size_t size = problem->cost->size;
    cholmod_dense given = {.nrow = size,
                           .ncol = count,
                           .nzmax = count * size,
                           .d = size,
                           .x = vectors,
                           .xtype = CHOLMOD_REAL,
                           .dtype = CHOLMOD_DOUBLE};
    cholmod_dense *solved = cholmod_solve(CHOLMOD_A, problem->factor, &given, &problem->common);
    if (!solved)
        return sparse_fail(error);
    memcpy(vectors, solved->x, count * size * sizeof(double));
    cholmod_free_dense(&solved, &problem->common);
    return true;
}

static bool apply_inverse(void *context, const double *vector, double *product, GError **error)
{
    Eigenproblem *problem = context;
    memcpy(product, vector, problem->cost->size * sizeof(double));
    remove_trivial(problem, product);
    if (!divide(problem, product, 1, error))
        return false;
    remove_trivial(problem, product);
    return true;
}

static bool apply_inverse_to_block(void *context, double *block, size_t width, GError **error)
{
    Eigenproblem *problem = context;
    const size_t size = problem->cost->size;
    g_autofree double *vectors = array_new(double, (width * size));
    for (size_t k = 0; k < width; k++)
        cblas_dcopy((int)size, block + k, (int)width, vectors + k * size, 1);
    if (!divide(problem, vectors, width, error))
        return false;
    for (size_t k = 0; k < width; k++)
        cblas_dcopy((int)size, vectors + k * size, 1, block + k, (int)width);
    return true;
}

/* Sets `vectors`, [count][size], by rising eigenvalue. */
static bool solve(Eigenproblem *problem, size_t count, double *vectors, GError **error)
{
    const Cost *cost = problem->cost;
    const size_t size = cost->size;
    if (size > DENSE_SIZE && cost->clusters && cost->is_laplacian &&
        two_level_solve(cost, count, problem->work, vectors, NULL))
        return true;
    if (!work_continues(problem->work, error) || !assemble(problem, error))
        return false;
    if (size <= DENSE_SIZE)
        return solve_densely(problem, count, vectors, error);
    /* Products can stall on eigenvalues that lie close together, which the inverse spreads out. */
    const VectorOperator reversed = {size, apply_reversed, problem};
    if (cost->prefers_products &&
        arpack(&reversed, count, MAX_PRODUCTS, problem->work, vectors, NULL))
        return true;
    if (!work_continues(problem->work, error))
        return false;
    problem->factor = sparse_cholesky(problem->matrix, cost->clusters, SHIFT * problem->largest,
                                      &problem->common, problem->work, error);
    if (!problem->factor)
        return false;
    /* A dense factor takes as long to read for one vector as for a block of them. */
    const Preconditioner exact = {apply_inverse_to_block, problem};
    if (cost->clusters && !cost->diagonal &&
        lobpcg(cost, &exact, count, problem->work, vectors, NULL))
        return true;
    const VectorOperator inverse = {size, apply_inverse, problem};
    return arpack(&inverse, count, MAX_SOLVES, problem->work, vectors, error);
}

bool eigen_of_cost(const Cost *cost, size_t count, const Work *work, double *vectors,
                   GError **error)
{
    g_auto(Eigenproblem) problem = {.cost = cost,
                                    .work = work,
                                    .trivial_length =
                                        cblas_dnrm2((int)cost->size, cost->trivial, 1)};
    cholmod_start(&problem.common);
    problem.common.print = 0;
    return solve(&problem, count, vectors, error);
}

size_t eigen_of_cost_bytes(size_t size, size_t count)
{
    return MAX(2 * arpack_bytes(size, count), lobpcg_bytes(size, count));
}
