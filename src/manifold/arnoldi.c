/* The implicitly restarted Lanczos method (Lehoucq, Sorensen and Yang 1998). */
#include "manifold/arnoldi.h"

#include "base/memory.h"
#include "base/random.h"

#include <arpack/arpack.h>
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

size_t arnoldi_bytes(size_t size, size_t count)
{
    return (basis_size(count) + 4) * size * sizeof(double);
}

static bool iterate(const VectorOperator *matrix, int count, size_t max_products, const Work *work,
                    double *basis, GError **error)
{
    const int size = (int)matrix->size, width = (int)basis_size((size_t)count);
    const int room = width * (width + 8);
    g_autofree double *residual = array_new(double, matrix->size);
    g_autofree double *vectors = array_new0(double, 3 * matrix->size);
    g_autofree double *scratch = g_new0(double, room), *values = g_new(double, width);
    g_autofree int *selected = g_new0(int, width);
    g_autoptr(gsl_rng) random = random_new(0);
    for (int i = 0; i < size; i++)
        residual[i] = gsl_rng_uniform(random) - 0.5;
    int parameters[PARAMETERS] = {[EXACT_SHIFTS] = 1, [MAX_RESTARTS] = G_MAXINT, [MODE] = 1};
    int pointers[POINTERS] = {0}, request = 0, status = 1; /* 1: start from `residual` */
    bool is_done = false;
    for (size_t step = 0; step < max_products && !is_done; step++) {
        dsaupd_c(&request, "I", size, "LA", count, TOLERANCE, residual, width, basis, size,
                 parameters, pointers, vectors, scratch, room, &status);
        is_done = abs(request) != 1;
        if (!work_continues(work, error) ||
            (!is_done && !matrix->apply(matrix->context, vectors + pointers[0] - 1,
                                        vectors + pointers[1] - 1, error)))
            return false;
    }
    if (is_done && status == 0)
        dseupd_c(true, "A", selected, values, basis, size, 0, "I", size, "LA", count, TOLERANCE,
                 residual, width, basis, size, parameters, pointers, vectors, scratch, room,
                 &status);
    return (is_done && status == 0) ||
           fail(error, ERROR_NUMERIC,
                "the eigenvectors did not converge; try a higher " NAMING("k"));
}

bool arnoldi(const VectorOperator *matrix, size_t count, size_t max_products, const Work *work,
             double *vectors, GError **error)
{
    while (!g_mutex_trylock(&arpack_lock)) {
        if (!work_continues(work, error))
            return false;
        g_usleep(LOCK_POLL_US);
    }
    const size_t size = matrix->size;
    g_autofree double *basis = array_new0(double, basis_size(count) * size);
    const bool converged = iterate(matrix, (int)count, max_products, work, basis, error);
    g_mutex_unlock(&arpack_lock);
    for (size_t k = 0; k < count && converged; k++)
        memcpy(vectors + k * size, basis + (count - 1 - k) * size, size * sizeof(double));
    return converged;
}
