#include "manifold/pca.h"

#include <string.h>

enum { CHUNK_ROWS = 512, CHUNK_COLUMNS = 256, MAX_PARTS = 8, SAMPLE_POINTS = 8192 };

Moments *moments_new(size_t dims)
{
    Moments *moments = g_new(Moments, 1);
    *moments = (Moments){0, dims, g_new0(double, dims), g_new0(double, (dims * dims))};
    return moments;
}

void moments_free(Moments *moments)
{
    g_free(moments->mean);
    g_free(moments->scatter);
    g_free(moments);
}

/* Chan's update, but for the new points' own scatter, which the caller adds. */
KERNEL static void merge_mean(Moments *moments, size_t count, const double *mean)
{
    const size_t dims = moments->dims;
    const double share = (double)count / (double)(moments->count + count);
    const double weight = (double)moments->count * share;
    for (size_t i = 0; i < dims; i++) {
        const double shift = weight * (mean[i] - moments->mean[i]);
        for (size_t j = 0; j <= i; j++)
            moments->scatter[i * dims + j] += shift * (mean[j] - moments->mean[j]);
    }
    for (size_t i = 0; i < dims; i++)
        moments->mean[i] += share * (mean[i] - moments->mean[i]);
    moments->count += count;
}

void moments_add(Moments *moments, const Moments *more)
{
    merge_mean(moments, more->count, more->mean);
    for (size_t i = 0; i < moments->dims * moments->dims; i++)
        moments->scatter[i] += more->scatter[i];
}

KERNEL static void centre_rows(const Points *points, size_t first, const float *centre, Matrix out)
{
    for (size_t row = 0; row < out.rows; row++) {
        const float *point = points_at(points, first + row);
        for (size_t i = 0; i < out.stride; i += VEC_LANES)
            vec_store(matrix_row(out, row) + i, vec_load(point + i) - vec_load(centre + i));
    }
}

/* Centring each chunk keeps single precision accurate however far the points are from zero. */
KERNEL static void add_chunk(Moments *moments, const Points *points, size_t first, size_t count)
{
    const size_t dims = moments->dims;
    g_autofree double *mean = g_new0(double, dims);
    for (size_t row = first; row < first + count; row++) {
        const float *point = points_at(points, row);
        for (size_t i = 0; i < dims; i++)
            mean[i] += point[i];
    }
    g_auto(Matrix) centre = matrix_new(1, dims);
    for (size_t i = 0; i < dims; i++) {
        mean[i] /= (double)count;
        centre.data[i] = (float)mean[i];
    }
    g_auto(Matrix) centred = matrix_new_unset(count, dims);
    g_auto(Matrix) scatter = matrix_new(dims, dims);
    centre_rows(points, first, centre.data, centred);
    matrix_gram(PRODUCT_AT_B, 1, centred, 0, scatter);
    merge_mean(moments, count, mean);
    for (size_t i = 0; i < dims; i++) {
        for (size_t j = 0; j <= i; j++)
            moments->scatter[i * dims + j] += matrix_row(scatter, i)[j];
    }
}

void moments_add_points(Moments *moments, const Points *points, size_t first, size_t end)
{
    /* Each chunk costs a few passes over the scatter, so wide points come in longer ones. */
    const size_t rows = CHUNK_ROWS * MIN(1 + moments->dims / CHUNK_COLUMNS, 4);
    for (; first < end; first += rows)
        add_chunk(moments, points, first, MIN(rows, end - first));
}

void pca_free(Pca *pca)
{
    matrix_clear(&pca->mean);
    matrix_clear(&pca->remainders);
    eigen_clear(&pca->axes);
    g_free(pca);
}

Pca *pca_from_moments(const Moments *moments, size_t count, const Work *work, GError **error)
{
    const size_t dims = moments->dims;
    g_autoptr(Pca) pca = g_new0(Pca, 1);
    g_auto(Matrix) covariance = matrix_new(dims, dims);
    pca->mean = matrix_new(1, dims);
    for (size_t i = 0; i < dims; i++) {
        pca->mean.data[i] = (float)moments->mean[i];
        for (size_t j = 0; j <= i; j++)
            matrix_row(covariance, i)[j] =
                (float)(moments->scatter[i * dims + j] / (double)MAX(moments->count - 1, 1));
        pca->total_variance += matrix_row(covariance, i)[i];
    }
    matrix_mirror(covariance);
    if (!eigen_of_matrix(covariance, MIN(count, dims), work, &pca->axes, error))
        return NULL;
    return g_steal_pointer(&pca);
}

typedef struct MomentSurvey {
    const Points *points;
    size_t part_size;
    Moments *parts[MAX_PARTS];
} MomentSurvey;

static void survey_part(void *context, size_t first, size_t end)
{
    MomentSurvey *survey = context;
    Moments *part = moments_new(survey->points->matrix.cols);
    moments_add_points(part, survey->points, first, end);
    survey->parts[first / survey->part_size] = part;
}

Pca *pca_fit(const Points *points, size_t count, const Work *work, GError **error)
{
    MomentSurvey survey = {points, round_up(points->count / MAX_PARTS + 1, CHUNK_ROWS), {0}};
    const Work quiet = work_quietly(work);
    const bool finished =
        work_for_ranges(&quiet, points->count, survey.part_size, survey_part, &survey, error);
    g_autoptr(Moments) moments = moments_new(points->matrix.cols);
    for (size_t i = 0; i < MAX_PARTS; i++) {
        g_autoptr(Moments) part = survey.parts[i];
        if (part)
            moments_add(moments, part);
    }
    return finished ? pca_from_moments(moments, count, work, error) : NULL;
}

Pca *pca_fit_to_sample(const Points *points, size_t count, const Work *work, GError **error)
{
    const size_t size = MIN(points->count, SAMPLE_POINTS);
    g_autofree uint32_t *rows = g_new(uint32_t, size);
    for (size_t i = 0; i < size; i++)
        rows[i] = (uint32_t)points_row(points, i * points->count / size);
    return pca_fit(&(Points){points->matrix, rows, size}, count, work, error);
}

typedef struct Projecting {
    const Pca *pca;
    const Points *points;
    Matrix coordinates;
} Projecting;

static void project_range(void *context, size_t first, size_t end)
{
    const Projecting *job = context;
    g_auto(Matrix) centred = matrix_new_unset(end - first, job->points->matrix.cols);
    centre_rows(job->points, first, job->pca->mean.data, centred);
    const Matrix out = matrix_rows(job->coordinates, first, end - first);
    memset(out.data, 0, matrix_bytes(out));
    matrix_multiply(PRODUCT_A_BT, 1, centred, job->pca->axes.vectors, 1, out);
}

bool pca_project(const Pca *pca, const Points *points, const Work *work, Matrix *coordinates,
                 GError **error)
{
    *coordinates = matrix_new_unset(points->count, pca->axes.vectors.rows);
    Projecting job = {pca, points, *coordinates};
    const Work quiet = work_quietly(work);
    return work_for_ranges(&quiet, points->count, CHUNK_ROWS, project_range, &job, error);
}

void pca_invert(const Pca *pca, Matrix coordinates, Matrix points)
{
    for (size_t row = 0; row < points.rows; row++)
        memcpy(matrix_row(points, row), pca->mean.data, matrix_bytes(pca->mean));
    matrix_multiply(PRODUCT_AB, 1, coordinates, matrix_rows(pca->axes.vectors, 0, coordinates.cols),
                    1, points);
}
