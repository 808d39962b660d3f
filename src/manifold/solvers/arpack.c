/* The implicitly restarted Lanczos method (Lehoucq, Sorensen and Yang 1998). */
#include "manifold/solvers/arpack.h"

#include "base/memory.h"
#include "base/random.h"

#include <arpack/arpack.h>
#include <cblas.h>
#include <string.h>

enum { SPARE_VECTORS = 14, LOCK_POLL_US = 2000 };

/* ARPACK's numbers: the lengths of its two arrays, and places in the first. */
enum { PARAMETERS = 11, POINTERS = 14, EXACT_SHIFTS = 0, MAX_RESTARTS = 2, MODE = 6 };

static const double TOLERANCE = 1e-7;

/* ARPACK keeps its state in static variables from the first call of a run to the last. */
static GMutex arpack_lock;

static size_t basis_size(size_t count)
{
    return 2 * count + SPARE_VECTORS;
}

size_t arpack_bytes(size_t size, size_t count)
{
    return (basis_size(count) + 4) * size * sizeof(double);
}

/* One run of ARPACK, on the matrix with the known eigenvectors projected out. */
typedef struct ArpackRun {
    const VectorOperator *matrix;
    size_t max_products, known_count;
    double *known; /* [known_count][size] */
    double tolerance;
    uint64_t seed;
    double *basis, *values; /* these end with the eigenvectors and values first, rising */
} ArpackRun;

static void remove_known(const ArpackRun *run, double *vector)
{
    const int size = (int)run->matrix->size;
    for (size_t k = 0; k < run->known_count; k++) {
        const double *known = run->known + k * run->matrix->size;
        cblas_daxpy(size, -cblas_ddot(size, known, 1, vector, 1), known, 1, vector, 1);
    }
}

static bool multiply(const ArpackRun *run, const double *vector, double *product, GError **error)
{
    if (!run->matrix->apply(run->matrix->context, vector, product, error))
        return false;
    remove_known(run, product);
    return true;
}

static bool iterate(const ArpackRun *run, int count, const Work *work, GError **error)
{
    const VectorOperator *matrix = run->matrix;
    const int size = (int)matrix->size, width = (int)basis_size((size_t)count);
    const int room = width * (width + 8);
    g_autofree double *residual = array_new(double, matrix->size);
    g_autofree double *vectors = array_new0(double, 3 * matrix->size);
    g_autofree double *scratch = g_new0(double, room);
    g_autofree int *selected = g_new0(int, width);
    g_autoptr(gsl_rng) random = random_new(run->seed);
    for (int i = 0; i < size; i++)
        residual[i] = gsl_rng_uniform(random) - 0.5;
    remove_known(run, residual);
    int parameters[PARAMETERS] = {[EXACT_SHIFTS] = 1, [MAX_RESTARTS] = G_MAXINT, [MODE] = 1};
    int pointers[POINTERS] = {0}, request = 0, status = 1; /* 1: start from `residual` */
    bool is_done = false;
    for (size_t step = 0; step < run->max_products && !is_done; step++) {
        dsaupd_c(&request, "I", size, "LA", count, run->tolerance, residual, width, run->basis,
                 size, parameters, pointers, vectors, scratch, room, &status);
        is_done = abs(request) != 1;
        if (!work_continues(work, error) ||
            (!is_done &&
             !multiply(run, vectors + pointers[0] - 1, vectors + pointers[1] - 1, error)))
            return false;
    }
    if (is_done && status == 0)
        dseupd_c(true, "A", selected, run->values, run->basis, size, 0, "I", size, "LA", count,
                 run->tolerance, residual, width, run->basis, size, parameters, pointers, vectors,
                 scratch, room, &status);
    return (is_done && status == 0) ||
           fail(error, ERROR_NUMERIC,
                "the eigenvectors did not converge; try a higher " NAMING("k"));
}

/* How far the least of the falling values lies below the next that differs, beside its size. */
static double last_gap(const double *values, size_t count)
{
    for (size_t k = count - 1; k-- > 0;) {
        const double gap = values[k] / values[count - 1] - 1;
        if (gap > 10 * TOLERANCE)
            return gap;
    }
    return 0;
}

/* One start vector finds only one eigenvector of a repeated value, and grids and rings have those.
 * So this looks again from other starts: roughly, unless it finds more than the least
 * known value. */
static bool find_repeats(ArpackRun *run, double *values, const Work *work, GError **error)
{
    const size_t count = run->known_count, size = run->matrix->size;
    for (run->seed = 1; last_gap(values, count) > 0; run->seed++) {
        const double gap = last_gap(values, count);
        run->tolerance = MIN(gap, 1) / 10;
        if (!iterate(run, 1, work, error))
            return false;
        if (run->values[0] <= values[count - 1] * (1 + gap / 2))
            break;
        run->tolerance = TOLERANCE;
        if (!iterate(run, 1, work, error))
            return false;
        size_t k = count - 1;
        for (; k > 0 && values[k - 1] < run->values[0]; k--) {
            values[k] = values[k - 1];
            memcpy(run->known + k * size, run->known + (k - 1) * size, size * sizeof(double));
        }
        values[k] = run->values[0];
        memcpy(run->known + k * size, run->basis, size * sizeof(double));
    }
    return true;
}

static bool solve(const VectorOperator *matrix, size_t count, size_t max_products, const Work *work,
                  double *vectors, GError **error)
{
    const size_t size = matrix->size;
    g_autofree double *basis = array_new0(double, basis_size(count) * size);
    g_autofree double *rising = g_new0(double, basis_size(count)), *values = g_new0(double, count);
    ArpackRun run = {.matrix = matrix,
                     .max_products = max_products,
                     .known = vectors,
                     .tolerance = TOLERANCE,
                     .basis = basis,
                     .values = rising};
    if (!iterate(&run, (int)count, work, error))
        return false;
    for (size_t k = 0; k < count; k++) {
        values[k] = rising[count - 1 - k];
        memcpy(vectors + k * size, basis + (count - 1 - k) * size, size * sizeof(double));
    }
    run.known_count = count;
    return find_repeats(&run, values, work, error);
}

bool arpack(const VectorOperator *matrix, size_t count, size_t max_products, const Work *work,
            double *vectors, GError **error)
{
    while (!g_mutex_trylock(&arpack_lock)) {
        if (!work_continues(work, error))
            return false;
        g_usleep(LOCK_POLL_US);
    }
    const bool converged = solve(matrix, count, max_products, work, vectors, error);
    g_mutex_unlock(&arpack_lock);
    return converged;
}
