/* Classical MDS, kernel PCA and diffusion maps against their textbook formulas, worked out densely
 * in double precision, and the placing of new points against closed forms. */
#include "manifold/direct_scaling.h"
#include "manifold/embedding_result.h"
#include "tests/support/test.h"

#include <lapacke.h>

enum { DIMS = 3, NEW_COUNT = 20 };

/* Below and above the size at which the solver turns from direct to iterative. */
static const size_t SIZES[] = {90, 700};

/* Unequal spreads keep the eigenvalues apart. */
static Matrix cloud_new(size_t count, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    const Matrix points = matrix_new(count, 5);
    for (size_t i = 0; i < count * points.cols; i++)
        matrix_row(points, i / 5)[i % 5] =
            (float)((gsl_rng_uniform(random) - 0.3) * (1 - 0.2 * (double)(i % 5)));
    return points;
}

static EmbeddingResult *fit(const char *method, Matrix points, DistanceKind metric,
                            const char *name, const char *value)
{
    Settings settings = settings_with((Settings){0}, &SETTING_EMBEDDER, method);
    settings = settings_with_number(settings, &SETTING_PICTURE_DIMS, DIMS);
    if (name)
        settings =
            settings_with(settings, setting_named(SETTING_LIST(&SETTING_EMBEDDER), name), value);
    EmbeddingOptions options = embedding_options(settings, points.rows);
    options.metric = metric;
    EmbeddingResult *result =
        embed_points(embedder_of(settings), points, (Matrix){0}, &options, &ALONE, NULL);
    check_that(result);
    return result;
}

static double plain_distance(DistanceKind metric, const float *a, const float *b, size_t columns)
{
    if (metric == DISTANCE_EUCLIDEAN)
        return distance_between(a, b, columns);
    double mean_a = 0, mean_b = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < columns && metric == DISTANCE_CORRELATION; i++) {
        mean_a += a[i] / (double)columns;
        mean_b += b[i] / (double)columns;
    }
    for (size_t i = 0; i < columns; i++) {
        aa += pow(a[i] - mean_a, 2);
        bb += pow(b[i] - mean_b, 2);
        ab += (a[i] - mean_a) * (b[i] - mean_b);
    }
    return 1 - ab / sqrt(aa * bb);
}

/* [row of all][fitted point], centred both ways on the fitted points, which come first. With no
 * gamma the kernel is -d^2 / 2. */
static double *centred_kernel(Matrix all, size_t count, DistanceKind metric, double gamma)
{
    double *kernel = g_new(double, (all.rows * count));
    g_autofree double *column_means = g_new0(double, count);
    for (size_t i = 0; i < all.rows; i++) {
        double *row = kernel + i * count, mean = 0;
        for (size_t j = 0; j < count; j++) {
            const double d = plain_distance(metric, matrix_row(all, i), matrix_row(all, j), 5);
            row[j] = gamma > 0 ? exp(-gamma * d * d) : -d * d / 2;
            mean += row[j] / (double)count;
        }
        for (size_t j = 0; j < count; j++) {
            row[j] -= mean;
            column_means[j] += i < count ? row[j] / (double)count : 0;
        }
    }
    for (size_t i = 0; i < all.rows * count; i++)
        kernel[i] -= column_means[i % count];
    return kernel;
}

/* Sets the eigenvalues, rising, and replaces the matrix by the eigenvectors, one a row. */
static void decompose(double *symmetric, size_t size, double *values)
{
    const int n = (int)size;
    check_that(LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', n, symmetric, n, values) == 0);
}

/* Up to its sign, and beside its largest value. */
static void check_component(Matrix actual, size_t dim, const double *expected, double tolerance)
{
    double overlap = 0, largest = 0;
    for (size_t i = 0; i < actual.rows; i++) {
        overlap += matrix_row(actual, i)[dim] * expected[i];
        largest = fmax(largest, fabs(expected[i]));
    }
    for (size_t i = 0; i < actual.rows; i++)
        check_near(copysign(1, overlap) * matrix_row(actual, i)[dim], expected[i],
                   tolerance * largest);
}

/* The fitted points' coordinates and then the new ones'. */
static Matrix with_new_points(const EmbeddingResult *result, Matrix all)
{
    const size_t count = result->rows;
    g_auto(Embedding) placed = {0};
    check_that(embed_new_points(result, matrix_rows(all, 0, count), (Matrix){0},
                                matrix_rows(all, count, all.rows - count), (Matrix){0}, &ALONE,
                                &placed, NULL));
    const Matrix both = matrix_new(all.rows, DIMS);
    for (size_t i = 0; i < all.rows; i++)
        memcpy(matrix_row(both, i),
               i < count ? matrix_row(result->embedding.coordinates, i)
                         : matrix_row(placed.coordinates, i - count),
               DIMS * sizeof(float));
    return both;
}

static void check_kernel_method(const char *method, size_t count, DistanceKind metric,
                                const char *gamma)
{
    g_auto(Matrix) all = cloud_new(count + NEW_COUNT, count);
    g_autoptr(EmbeddingResult) result =
        fit(method, matrix_rows(all, 0, count), metric, gamma ? "gamma" : NULL, gamma);
    g_auto(Matrix) actual = with_new_points(result, all);
    g_autofree double *kernel =
        centred_kernel(all, count, metric, gamma ? g_ascii_strtod(gamma, NULL) : 0);
    g_autofree double *vectors = g_memdup2(kernel, count * count * sizeof(double));
    g_autofree double *values = g_new(double, count);
    decompose(vectors, count, values);
    for (size_t dim = 0; dim < DIMS; dim++) {
        const size_t k = count - 1 - dim;
        g_autofree double *expected = g_new0(double, all.rows);
        for (size_t i = 0; i < all.rows * count; i++)
            expected[i / count] += kernel[i] * vectors[k * count + i % count] / sqrt(values[k]);
        check_component(actual, dim, expected, 1e-3);
    }
}

TEST(mds_and_its_new_points_match_the_formula_by_every_metric)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        for (DistanceKind metric = DISTANCE_EUCLIDEAN; metric < DISTANCE_PRECOMPUTED; metric++)
            check_kernel_method("mds", SIZES[i], metric, NULL);
    }
}

TEST(kernel_pca_and_its_new_points_match_the_formula_for_wide_and_narrow_kernels)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        check_kernel_method("kpca", SIZES[i], DISTANCE_EUCLIDEAN, "1e-7");
        check_kernel_method("kpca", SIZES[i], DISTANCE_EUCLIDEAN, "5");
        check_kernel_method("kpca", SIZES[i], DISTANCE_COSINE, "1");
    }
}

TEST(gamma_is_in_the_users_units_and_auto_is_one_over_the_variance)
{
    g_auto(Matrix) line = matrix_new(13, 1);
    for (size_t i = 0; i < line.rows; i++)
        *matrix_row(line, i) = (float)i;
    const EmbeddingOptions options = {.dims = 1, .unit = 4};
    g_autoptr(EmbeddingResult) scaled =
        embed_points(&EMBEDDER_KERNEL_PCA, line, (Matrix){0}, &options, &ALONE, NULL);
    check_near(settings_real(scaled->options.settings, EMBEDDER_KERNEL_PCA.settings[0]),
               1.0 / (14 * 4 * 4), 1e-8);
    g_autoptr(EmbeddingResult) plain = fit("kpca", line, DISTANCE_EUCLIDEAN, "gamma", "0.0714286");
    check_near(shape_error(matrix_cols(scaled->embedding.coordinates, 0, 1),
                           matrix_cols(plain->embedding.coordinates, 0, 1)),
               0, 1e-5);
}

/* A very wide kernel sees the points as they are, shrunk by the root of twice gamma. */
TEST(kernel_pca_of_many_points_comes_from_landmarks)
{
    const size_t count = DIRECT_SCALING_EXACT_UP_TO + 1;
    g_auto(Matrix) all = cloud_new(count + NEW_COUNT, 1);
    const Matrix points = matrix_rows(all, 0, count);
    g_autoptr(EmbeddingResult) kernel = fit("kpca", points, DISTANCE_EUCLIDEAN, "gamma", "5e-7"),
                               linear = fit("pca", points, DISTANCE_EUCLIDEAN, NULL, NULL);
    assert_int_equal(kernel->embedding.landmark_count, DIRECT_SCALING_LANDMARKS);
    g_auto(Matrix) actual = with_new_points(kernel, all), principal = with_new_points(linear, all);
    g_autofree double *expected = g_new(double, actual.rows);
    for (size_t dim = 0; dim < DIMS; dim++) {
        for (size_t i = 0; i < actual.rows; i++)
            expected[i] = 1e-3 * matrix_row(principal, i)[dim];
        check_component(actual, dim, expected, 1e-3);
    }
}

static size_t shorter_edges(const Adjacency *arcs, size_t node, float length)
{
    size_t count = 0;
    for (size_t arc = arcs->starts[node]; arc < arcs->starts[node + 1]; arc++)
        count += 1.0001F * arcs->arcs[arc].length < length;
    return count;
}

/* The symmetric form of the walk on the result's graph. Sets the roots of the degrees. */
static double *walk_of(const Graph *graph, double alpha, double *roots)
{
    const size_t count = graph->node_count;
    g_auto(Adjacency) arcs = adjacency_of(graph->edges, graph->edge_count, count);
    double width = 0, *weights = g_new0(double, (count * count));
    for (size_t i = 0; i < graph->edge_count; i++)
        width += pow(graph->edges[i].length, 2) / (double)graph->edge_count;
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const bool is_near = MIN(shorter_edges(&arcs, edge->from, edge->length),
                                 shorter_edges(&arcs, edge->to, edge->length)) < 8;
        weights[edge->from * count + edge->to] = weights[edge->to * count + edge->from] =
            fmax(exp(-3 * pow(edge->length, 2) / width), is_near ? 0.15 : 1e-4);
    }
    for (size_t i = 0; i < count; i++)
        weights[i * count + i] = 1;
    const double powers[] = {alpha, 0.5};
    for (size_t pass = 0; pass < 2; pass++) {
        memset(roots, 0, count * sizeof *roots);
        for (size_t row = 0; row < count; row++) {
            for (size_t col = 0; col < count; col++)
                roots[row] += weights[row * count + col];
        }
        for (size_t i = 0; i < count; i++)
            roots[i] = pow(roots[i], powers[pass]);
        for (size_t row = 0; row < count; row++) {
            for (size_t col = 0; col < count; col++)
                weights[row * count + col] /= roots[row] * roots[col];
        }
    }
    return weights;
}

static void check_diffusion(size_t count, const char *name, const char *value, double alpha,
                            int steps)
{
    g_auto(Matrix) points = cloud_new(count, 3);
    g_autoptr(EmbeddingResult) result = fit("diffusion", points, DISTANCE_EUCLIDEAN, name, value);
    g_autofree double *roots = g_new(double, count), *values = g_new(double, count);
    g_autofree double *vectors = walk_of(result->graph, alpha, roots);
    decompose(vectors, count, values);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += roots[i] * roots[i];
    for (size_t dim = 0; dim < DIMS; dim++) {
        double *mode = vectors + (count - 2 - dim) * count, mean = 0;
        for (size_t i = 0; i < count; i++) {
            mode[i] *= pow(values[count - 2 - dim], steps) * sqrt(total) / roots[i];
            mean += mode[i] / (double)count;
        }
        for (size_t i = 0; i < count; i++)
            mode[i] -= mean;
        check_component(result->embedding.coordinates, dim, mode, 1e-4);
    }
}

TEST(diffusion_maps_match_the_formula)
{
    check_diffusion(SIZES[0], NULL, NULL, 1, 1);
    check_diffusion(SIZES[0], "alpha", "0", 0, 1);
    check_diffusion(300, "alpha", "0.5", 0.5, 1);
    check_diffusion(300, "steps", "16", 1, 16);
}

/* How far a circle is from round, when one side has twice as many points as the other. */
static double distortion_of_uneven_circle(const char *alpha)
{
    g_auto(Matrix) circle = matrix_new(500, 2);
    for (size_t i = 0; i < circle.rows; i++) {
        const double even = 2 * G_PI * (double)i / (double)circle.rows, at = even + sin(even) / 3;
        vec_store(matrix_row(circle, i), (Vec){(float)cos(at), (float)sin(at)});
    }
    g_autoptr(EmbeddingResult) result =
        fit("diffusion", circle, DISTANCE_EUCLIDEAN, "alpha", alpha);
    const Matrix shown = matrix_cols(result->embedding.coordinates, 0, 2);
    for (size_t i = 0; i < 2 * shown.rows; i++)
        matrix_row(shown, i / 2)[i % 2] /= (float)G_SQRT2;
    return shape_error(shown, circle);
}

TEST(diffusion_maps_see_through_uneven_sampling)
{
    check_between(distortion_of_uneven_circle("1"), 0, 0.03);
    check_between(distortion_of_uneven_circle("0"), 0.1, 1);
}

static void check_refused(const char *method, const char *name, const char *value)
{
    g_auto(Matrix) points = cloud_new(SIZES[0], 2);
    const Settings settings =
        settings_with(settings_with((Settings){0}, &SETTING_EMBEDDER, method),
                      setting_named(SETTING_LIST(&SETTING_EMBEDDER), name), value);
    const EmbeddingOptions options = embedding_options(settings, points.rows);
    g_autoptr(GError) error = NULL;
    check_that(!embed_points(embedder_of(settings), points, (Matrix){0}, &options, &ALONE, &error));
    check_contains(error->message, name);
}

TEST(a_setting_that_leaves_nothing_of_the_points_is_refused)
{
    check_refused("kpca", "gamma", "1e6");
    check_refused("diffusion", "steps", "65536");
}

/* With every edge, geodesics are Euclidean distances, and Isomap is PCA. */
TEST(isomap_triangulates_new_points_exactly_in_flat_space)
{
    const size_t landmarks[] = {32, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++) {
        const size_t count = SIZES[1];
        g_auto(Matrix) all = cloud_new(count + NEW_COUNT, 5);
        const Matrix points = matrix_rows(all, 0, count);
        const EmbeddingOptions options = {
            .neighbours = count, .dims = DIMS, .landmarks = landmarks[i]};
        g_autoptr(EmbeddingResult) isomap =
            embed_points(&EMBEDDER_ISOMAP, points, (Matrix){0}, &options, &ALONE, NULL);
        g_autoptr(EmbeddingResult) pca = fit("pca", points, DISTANCE_EUCLIDEAN, NULL, NULL);
        g_auto(Matrix) actual = with_new_points(isomap, all), expected = with_new_points(pca, all);
        check_near(shape_error(actual, expected), 0, 1e-3);
    }
}

TEST(new_points_keep_their_digits_beside_a_far_outlier)
{
    g_auto(Matrix) points = cloud_new(SIZES[0], 7);
    points.data[0] = points.data[1] = 1e9F;
    const char *const methods[] = {"pca", "isomap"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_autoptr(EmbeddingResult) result = fit(methods[i], points, DISTANCE_EUCLIDEAN, NULL, NULL);
        g_auto(Embedding) placed = {0};
        check_that(embed_new_points(result, points, (Matrix){0}, points, (Matrix){0}, &ALONE,
                                    &placed, NULL));
        for (size_t j = 0; j < points.rows * DIMS; j++)
            check_near(embedding_coordinate(&placed, j / DIMS, j % DIMS),
                       embedding_coordinate(&result->embedding, j / DIMS, j % DIMS), 1e-4);
    }
}

RUN_TESTS(CASE(a_setting_that_leaves_nothing_of_the_points_is_refused),
          CASE(mds_and_its_new_points_match_the_formula_by_every_metric),
          CASE(kernel_pca_and_its_new_points_match_the_formula_for_wide_and_narrow_kernels),
          CASE(gamma_is_in_the_users_units_and_auto_is_one_over_the_variance),
          CASE(kernel_pca_of_many_points_comes_from_landmarks),
          CASE(diffusion_maps_match_the_formula), CASE(diffusion_maps_see_through_uneven_sampling),
          CASE(isomap_triangulates_new_points_exactly_in_flat_space),
          CASE(new_points_keep_their_digits_beside_a_far_outlier))
