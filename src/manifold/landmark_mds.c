#include "manifold/landmark_mds.h"

#include "manifold/pca.h"

#include <math.h>
#include <string.h>

/* Smaller eigenvalues, beside the largest, are single-precision noise. */
static const double NEGLIGIBLE = 1e-6;

/* A variance among all points this many times that among the landmarks is suspect. */
enum { INFLATION = 4, INFLATION_SAMPLES = 2000 };

/* -H S H / 2 for the squared distances S between landmarks; also the mean of each row of S. */
static Matrix inner_products(const LandmarkDistances *distances, float *row_means)
{
    const size_t count = distances->landmark_count;
    const Matrix products = matrix_new(count, count);
    double grand_mean = 0;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < count; j++) {
            const float distance = landmark_distance(distances, j, distances->landmarks[i]);
            sum += matrix_row(products, i)[j] = distance * distance;
        }
        row_means[i] = (float)(sum / (double)count);
        grand_mean += row_means[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++) {
            float *entry = &matrix_row(products, i)[j];
            *entry = (float)(-0.5 * ((double)*entry - row_means[i] - row_means[j] + grand_mean));
        }
    }
    matrix_mirror(products);
    return products;
}

typedef struct Triangulation {
    const LandmarkDistances *distances;
    const float *row_means;
    Matrix weights; /* [landmark][component] */
    Matrix placed;
} Triangulation;

KERNEL static void triangulate(void *context, size_t first, size_t end)
{
    const Triangulation *job = context;
    const size_t count = job->distances->landmark_count;
    g_auto(Matrix) centred = matrix_new_unset(end - first, round_up(count, SOURCE_LANES));
    const DistanceSource source = *job->distances->source;
    const void *batches = job->distances->batches;
    for (size_t batch = 0; batch < count; batch += SOURCE_LANES) {
        const float *means = job->row_means + batch;
        for (size_t point = first; point < end; point++) {
            const size_t start = batch * source.count + point * SOURCE_LANES;
            float *out = matrix_row(centred, point - first) + batch;
#pragma omp simd
            for (size_t lane = 0; lane < SOURCE_LANES; lane++) {
                const float distance = source_length(&source, batches, start + lane);
                out[lane] = distance * distance - means[lane];
            }
        }
    }
    matrix_multiply(PRODUCT_AB, 1, matrix_cols(centred, 0, count), job->weights, 1,
                    matrix_rows(job->placed, first, end - first));
}

static Matrix triangulation_weights(const Eigen *eigen)
{
    const Matrix weights = matrix_new(eigen->vectors.cols, EMBEDDING_DIMS);
    for (size_t dim = 0; dim < eigen->vectors.rows; dim++) {
        if (eigen->values[dim] <= NEGLIGIBLE * fabs(eigen->values[0]))
            break;
        /* Rounding mixes the constant vector, whose eigenvalue is 0, into those of small
         * eigenvalues. Left there, it would add each point's squared norm to its coordinate,
         * magnified. */
        row_remove_mean(matrix_row(eigen->vectors, dim), weights.rows);
        const float scale = (float)(-0.5 / sqrt(eigen->values[dim]));
        for (size_t i = 0; i < weights.rows; i++)
            matrix_row(weights, i)[dim] = scale * matrix_row(eigen->vectors, dim)[i];
    }
    return weights;
}

/* Whether a component spreads the points far more widely than it does the landmarks. */
static bool is_inflated(Matrix placed, const Eigen *eigen, size_t dim)
{
    double squares = 0;
    const size_t step = placed.rows / INFLATION_SAMPLES + 1;
    for (size_t row = 0; row < placed.rows; row += step)
        squares += matrix_row(placed, row)[dim] * matrix_row(placed, row)[dim];
    return squares * (double)step / (double)placed.rows >
           INFLATION * fabs(eigen->values[dim]) / (double)eigen->vectors.cols;
}

/* Geodesics and the like are not quite Euclidean, by about the size of the most negative
 * eigenvalue. A component with a smaller one can magnify that error until it outweighs the true
 * components. */
static bool drop_magnified(const LandmarkDistances *distances, const Eigen *eigen, Matrix placed,
                           const Work *work, GError **error)
{
    size_t kept = 1;
    while (kept < eigen->vectors.rows && !is_inflated(placed, eigen, kept))
        kept++;
    if (kept >= eigen->vectors.rows)
        return true;
    g_autofree float *row_means = g_new(float, distances->landmark_count);
    g_auto(Matrix) negated = inner_products(distances, row_means);
    for (size_t i = 0; i < negated.rows * negated.stride; i++)
        negated.data[i] *= -1;
    g_auto(Eigen) lowest = {0};
    if (!eigen_of_matrix(negated, 1, work, &lowest, error))
        return false;
    while (kept < eigen->vectors.rows && eigen->values[kept] > lowest.values[0])
        kept++;
    for (size_t row = 0; row < placed.rows; row++)
        memset(matrix_row(placed, row) + kept, 0, (placed.cols - kept) * sizeof(float));
    return true;
}

bool landmark_mds(const LandmarkDistances *distances, const Work *work, Matrix *coordinates,
                  GError **error)
{
    const size_t count = distances->landmark_count;
    g_autofree float *row_means = g_new0(float, round_up(count, SOURCE_LANES));
    g_auto(Matrix) products = inner_products(distances, row_means);
    g_auto(Eigen) eigen = {0};
    if (!eigen_of_matrix(products, MIN(EMBEDDING_DIMS, count), work, &eigen, error))
        return false;

    g_auto(Matrix) weights = triangulation_weights(&eigen);
    g_auto(Matrix) placed = matrix_new(distances->source->count, EMBEDDING_DIMS);
    Triangulation job = {distances, row_means, weights, placed};
    if (!work_for_ranges(work, placed.rows, 256, triangulate, &job, error) ||
        !drop_magnified(distances, &eigen, placed, work, error))
        return false;

    const Points points = points_of(placed);
    g_autoptr(Pca) axes = pca_fit(&points, EMBEDDING_DIMS, work, error);
    return axes && pca_project(axes, &points, work, coordinates, error);
}
