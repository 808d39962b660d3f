/* Locally optimal block preconditioned conjugate gradients (Knyazev 2001). Each round takes the
 * cheapest vectors in the span of the last ones, their corrections and the last step. */
#include "manifold/solvers/lobpcg.h"

#include "base/memory.h"
#include "base/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

/* Spare vectors keep the last wanted one clear of the first that is left out. */
enum { SPARE_VECTORS = 3, MAX_ROUNDS = 40, CHUNK_ROWS = 1024 };

typedef enum { ESTIMATES, CORRECTIONS, STEPS, PARTS } Part;

/* Of an eigenvalue: the share by which the last round may have lowered it. */
static const double TOLERANCE = 1e-8;

typedef struct Descent {
    const Cost *cost;
    size_t width;
    size_t parts;                          /* in use */
    double *blocks[PARTS], *images[PARTS]; /* [size][width]; images are products with the cost */
    double *values;                        /* of the estimates, and room for those of the span */
    double *sums;    /* by chunk: the span's inner products, and then those under the cost */
    double *mixture; /* [span][span]: its first columns make the new estimates */
} Descent;

static size_t width_for(size_t count)
{
    return round_up(count + SPARE_VECTORS, BLOCK_LANES);
}

size_t lobpcg_bytes(size_t size, size_t count)
{
    return (2 * PARTS + 1) * size * width_for(count) * sizeof(double);
}

KERNEL static void multiply_lanes(const Cost *cost, const double *restrict block, size_t width,
                                  double *restrict image)
{
    for (size_t term = 0; term < cost->term_count; term++) {
        double sum[BLOCK_LANES] = {0};
        for (int i = cost->starts[term]; i < cost->starts[term + 1]; i++) {
            const double *row = block + (size_t)cost->members[i] * width, value = cost->values[i];
            EACH_LANE (lane)
                sum[lane] += value * row[lane];
        }
        for (int i = cost->starts[term]; i < cost->starts[term + 1]; i++) {
            double *row = image + (size_t)cost->members[i] * width;
            const double value = cost->values[i];
            EACH_LANE (lane)
                row[lane] += value * sum[lane];
        }
    }
}

static void remove_trivial(const Cost *cost, double *block, size_t width)
{
    const int rows = (int)cost->size, cols = (int)width;
    g_autofree double *shares = g_new0(double, width);
    cblas_dgemv(CblasRowMajor, CblasTrans, rows, cols,
                1 / cblas_ddot(rows, cost->trivial, 1, cost->trivial, 1), block, cols,
                cost->trivial, 1, 0, shares, 1);
    cblas_dger(CblasRowMajor, rows, cols, -1, cost->trivial, 1, shares, 1, block, cols);
}

/* Preconditions a part, and sets its image. */
static bool admit(const Descent *job, const Preconditioner *preconditioner, Part part,
                  GError **error)
{
    double *block = job->blocks[part], *image = job->images[part];
    remove_trivial(job->cost, block, job->width);
    if (!preconditioner->apply(preconditioner->context, block, job->width, error))
        return false;
    remove_trivial(job->cost, block, job->width);
    memset(image, 0, job->cost->size * job->width * sizeof(double));
    for (size_t lane = 0; lane < job->width; lane += BLOCK_LANES)
        multiply_lanes(job->cost, block + lane, job->width, image + lane);
    return true;
}

/* Some rows of the parts in use, side by side. Free with g_free. */
static double *span_rows(const Descent *job, double *const *parts, size_t first, size_t end)
{
    double *rows = g_new(double, (end - first) * job->parts * job->width), *out = rows;
    for (size_t row = first; row < end; row++) {
        for (size_t part = 0; part < job->parts; part++, out += job->width)
            memcpy(out, parts[part] + row * job->width, job->width * sizeof(double));
    }
    return rows;
}

static void sum_products(void *context, size_t first, size_t end)
{
    const Descent *job = context;
    const size_t span = job->parts * job->width;
    const int n = (int)span;
    g_autofree double *rows = span_rows(job, job->blocks, first, end),
                      *images = span_rows(job, job->images, first, end);
    double *sums = job->sums + first / CHUNK_ROWS * 2 * span * span;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, n, n, (int)(end - first), 1, rows, n, rows,
                n, 0, sums, n);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, n, n, (int)(end - first), 1, rows, n,
                images, n, 0, sums + span * span, n);
}

static void mix_rows(const Descent *job, double *const *parts, size_t first, size_t end)
{
    const int span = (int)(job->parts * job->width), width = (int)job->width;
    g_autofree double *rows = span_rows(job, parts, first, end);
    double *steps = parts[STEPS] + first * job->width,
           *estimates = parts[ESTIMATES] + first * job->width;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)(end - first), width, span - width,
                1, rows + width, span, job->mixture + job->width * (size_t)span, span, 0, steps,
                width);
    memcpy(estimates, steps, (end - first) * job->width * sizeof(double));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)(end - first), width, width, 1,
                rows, span, job->mixture, span, 1, estimates, width);
}

/* Also leaves the new estimates' residuals as the corrections. */
static void take_step(void *context, size_t first, size_t end)
{
    const Descent *job = context;
    mix_rows(job, job->blocks, first, end);
    mix_rows(job, job->images, first, end);
    for (size_t i = first * job->width; i < end * job->width; i += job->width) {
        for (size_t k = 0; k < job->width; k++)
            job->blocks[CORRECTIONS][i + k] =
                job->images[ESTIMATES][i + k] - job->values[k] * job->blocks[ESTIMATES][i + k];
    }
}

static bool stall(GError **error)
{
    return fail(error, ERROR_NUMERIC, "the eigenvectors did not converge");
}

/* The method of Rayleigh and Ritz. */
static bool improve(Descent *job, const Work *work, GError **error)
{
    const size_t span = job->parts * job->width, square = span * span, size = job->cost->size;
    if (!work_for_ranges(work, size, CHUNK_ROWS, sum_products, job, error))
        return false;
    for (size_t chunk = 1; chunk * CHUNK_ROWS < size; chunk++)
        cblas_daxpy((int)(2 * square), 1, job->sums + chunk * 2 * square, 1, job->sums, 1);
    memcpy(job->mixture, job->sums + square, square * sizeof(double));
    if (LAPACKE_dsygv(LAPACK_ROW_MAJOR, 1, 'V', 'U', (int)span, job->mixture, (int)span, job->sums,
                      (int)span, job->values) != 0)
        return stall(error);
    return work_for_ranges(work, size, CHUNK_ROWS, take_step, job, error);
}

static bool descend(Descent *job, const Preconditioner *preconditioner, size_t count,
                    const Work *work, GError **error)
{
    g_autofree double *before = g_new0(double, count);
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        job->parts = MIN(round + 1, PARTS);
        if (!admit(job, preconditioner, round == 0 ? ESTIMATES : CORRECTIONS, error) ||
            !improve(job, work, error))
            return false;
        bool is_settled = true;
        for (size_t k = 0; k < count; k++) {
            is_settled &= fabs(before[k] - job->values[k]) < TOLERANCE * job->values[k];
            before[k] = job->values[k];
        }
        if (is_settled)
            return true;
    }
    return stall(error);
}

bool lobpcg(const Cost *cost, const Preconditioner *preconditioner, size_t count, const Work *work,
            double *vectors, GError **error)
{
    const size_t width = width_for(count), length = cost->size * width, span = PARTS * width;
    g_autofree double *room = array_new0(double, 2 * length * PARTS);
    g_autofree double *sums = array_new(double, (cost->size / CHUNK_ROWS + 1) * 2 * span * span);
    g_autofree double *values = g_new0(double, span), *mixture = g_new0(double, (span * span));
    Descent job = {
        .cost = cost, .width = width, .values = values, .sums = sums, .mixture = mixture};
    for (size_t part = 0; part < PARTS; part++) {
        job.blocks[part] = room + 2 * part * length;
        job.images[part] = job.blocks[part] + length;
    }
    g_autoptr(gsl_rng) random = random_new(0);
    for (size_t i = 0; i < length; i++)
        job.blocks[ESTIMATES][i] = gsl_rng_uniform(random) - 0.5;
    if (!descend(&job, preconditioner, count, work, error))
        return false;
    for (size_t k = 0; k < count; k++)
        cblas_dcopy((int)cost->size, job.blocks[ESTIMATES] + k, (int)width,
                    vectors + k * cost->size, 1);
    return true;
}
