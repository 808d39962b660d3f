#include "manifold/dimension.h"
#include "manifold/embedding_result.h"
#include "manifold/isomap.h"
#include "manifold/pca.h"
#include "tests/support/test.h"

static Embedding embed(const Graph *graph, size_t landmarks)
{
    g_autoptr(Geodesics) geodesics = geodesics_new(graph, &ALONE, NULL);
    Embedding embedding = {0};
    check_that(isomap_embed(geodesics, landmarks, 1, &ALONE, &embedding, NULL));
    return embedding;
}

/* In a complete graph the geodesics are Euclidean, so scaling must give back the configuration. */
static void check_recovery(size_t count, size_t dims, size_t landmarks)
{
    g_autoptr(gsl_rng) random = random_new(count);
    g_auto(Matrix) points = random_matrix(random, count, dims);
    g_autoptr(Graph) graph = graph_new(count, count * count / 2);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            graph_add(graph, i, j,
                      (float)distance_between(matrix_row(points, i), matrix_row(points, j), dims));
    }
    g_auto(Embedding) embedding = embed(graph, landmarks);
    check_between(shape_error(points, matrix_cols(embedding.coordinates, 0, dims)), 0, 1e-4);
    check_between(embedding.residual_variance[dims - 1], 0, 1e-6);
    check_between(embedding.residual_variance[0], 0.1, 1);
}

TEST(scaling_recovers_known_configurations)
{
    check_recovery(50, 3, SCALING_ALL_LANDMARKS);
    check_recovery(300, 4, 21);
    check_recovery(700, 5, SCALING_ALL_LANDMARKS);
}

/* A ring's geodesic matrix is circulant, so its leading eigenvectors draw a circle whose squared
 * radius is a Fourier coefficient of -d^2 / 2. */
TEST(exact_isomap_of_a_ring_is_the_known_circle)
{
    enum { COUNT = 1000 };
    g_autoptr(Graph) graph = graph_new(COUNT, COUNT);
    double squared_radius = 0;
    for (size_t i = 0; i < COUNT; i++) {
        graph_add(graph, i, (i + 1) % COUNT, 1);
        squared_radius -=
            pow((double)MIN(i, COUNT - i), 2) * cos(2 * G_PI * (double)i / COUNT) / COUNT;
    }
    g_auto(Embedding) embedding = embed(graph, SCALING_ALL_LANDMARKS);
    for (size_t i = 0; i < COUNT; i++) {
        const float *point = matrix_row(embedding.coordinates, i);
        check_near(hypotf(point[0], point[1]) / sqrt(squared_radius), 1, 1e-4);
    }
}

/* A curve leaves every eigenvalue but one close to zero, where rounding is magnified most. */
TEST(a_curve_comes_out_as_its_arc_length_and_little_else)
{
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t count = 20; count < 3000; count += count / 4) {
        g_auto(Matrix) helix = matrix_new(count, 3);
        for (size_t i = 0; i < count; i++) {
            const float turn = 4 * (float)i / (float)(count - 1),
                        noise = (float)gsl_rng_uniform(random) / (float)count;
            memcpy(matrix_row(helix, i), (float[]){cosf(turn), sinf(turn), 0.75F * turn + noise},
                   3 * sizeof(float));
        }
        g_autoptr(EmbeddingResult) line = embed_points(
            &EMBEDDER_ISOMAP, helix, (Matrix){0},
            &(EmbeddingOptions){.neighbours = 4, .dims = 2, .landmarks = 256, .seed = 1}, &ALONE,
            NULL);
        for (size_t i = 0; i < count; i++) {
            const float *point = matrix_row(line->embedding.coordinates, i);
            check_near(fabsf(point[0]), fabs(5.0 * (double)i / (double)(count - 1) - 2.5), 0.05);
            check_near(point[1], 0, 0.15);
        }
    }
}

TEST(pca_finds_known_axes_far_from_the_origin)
{
    enum { COUNT = 2000 };
    g_auto(Matrix) matrix = matrix_new(COUNT, 3);
    for (size_t i = 0; i < COUNT; i++) {
        const double along = 5 * cos(2 * G_PI * (double)i / COUNT),
                     across = 2 * sin(2 * G_PI * (double)i / COUNT);
        matrix_row(matrix, i)[0] = (float)(1000 + 0.6 * along - 0.8 * across);
        matrix_row(matrix, i)[1] = 77;
        matrix_row(matrix, i)[2] = (float)(-500 + 0.8 * along + 0.6 * across);
    }
    const Points points = points_of(matrix);
    g_autoptr(Pca) pca = pca_fit(&points, 2, &ALONE, NULL);
    check_near(pca->axes.values[0], 12.5 * COUNT / (COUNT - 1), 1e-3);
    check_near(pca->axes.values[1], 2.0 * COUNT / (COUNT - 1), 1e-3);
    check_near(fabsf(pca->axes.vectors.data[0]), 0.6, 1e-4);
    g_auto(Matrix) coordinates = {0}, rebuilt = matrix_new(COUNT, 3);
    check_that(pca_project(pca, &points, &ALONE, &coordinates, NULL));
    pca_invert(pca, coordinates, rebuilt);
    for (size_t i = 0; i < COUNT; i++)
        check_between(distance_between(matrix_row(matrix, i), matrix_row(rebuilt, i), 3), 0, 1e-3);
}

TEST(the_dimension_of_a_sphere_is_estimated)
{
    for (size_t dims = 2; dims <= 5; dims++) {
        g_autoptr(gsl_rng) random = random_new(dims);
        g_auto(Matrix) matrix = random_matrix(random, 5000, dims + 1);
        for (size_t i = 0; i < matrix.rows; i++) {
            const double length =
                distance_between(matrix_row(matrix, i), (float[8]){0}, matrix.cols);
            for (size_t dim = 0; dim < matrix.cols; dim++)
                matrix_row(matrix, i)[dim] /= (float)length;
        }
        const Points points = points_of(matrix);
        double estimate = 0;
        check_that(dimension_estimate(&points, 200, 1, &ALONE, &estimate, NULL));
        check_near(estimate / (double)dims, 1, 0.07);
    }
}

RUN_TESTS(CASE(scaling_recovers_known_configurations),
          CASE(exact_isomap_of_a_ring_is_the_known_circle),
          CASE(a_curve_comes_out_as_its_arc_length_and_little_else),
          CASE(pca_finds_known_axes_far_from_the_origin),
          CASE(the_dimension_of_a_sphere_is_estimated))
