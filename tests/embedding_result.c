/* What every embedding method must do with repeated rows, outliers and split graphs. */
#include "manifold/embedding_result.h"
#include "manifold/quality.h"
#include "points/toys.h"
#include "tests/support/test.h"

#include <gsl/gsl_statistics.h>

static const Embedder *const ON_GRAPHS[] = {&EMBEDDER_ISOMAP, &EMBEDDER_LLE, &EMBEDDER_LTSA,
                                            &EMBEDDER_LAPLACIAN};

enum { COUNT = 600, MAX_ROWS = 2 * COUNT };

/* Three quarters of a cylinder, and how far round it each point is. */
typedef struct Scroll {
    Matrix points, remainders;
    double arcs[MAX_ROWS];
} Scroll;

static void scroll_clear(Scroll *scroll)
{
    matrix_clear(&scroll->points);
    matrix_clear(&scroll->remainders);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scroll, scroll_clear)

static void shift(const Scroll *scroll, size_t row, size_t column, double offset)
{
    float *cell = matrix_row(scroll->points, row) + column;
    const double value = *cell + offset;
    *cell = (float)value;
    matrix_row(scroll->remainders, row)[column] = (float)(value - *cell);
}

static Scroll scroll_new(size_t count)
{
    g_autoptr(gsl_rng) random = random_new(1);
    Scroll scroll = {.points = matrix_new(count, 3), .remainders = matrix_new(count, 3)};
    for (size_t i = 0; i < count; i++) {
        const double turn = 1.5 * G_PI * gsl_rng_uniform(random);
        scroll.arcs[i] = 10 * turn;
        shift(&scroll, i, 0, 10 * cos(turn));
        shift(&scroll, i, 1, 12 * gsl_rng_uniform(random));
        shift(&scroll, i, 2, 10 * sin(turn));
    }
    return scroll;
}

static EmbeddingResult *run(const Embedder *embedder, Matrix points, Matrix remainders, size_t dims)
{
    const EmbeddingOptions options = {.neighbours = 10, .dims = dims, .landmarks = 256, .seed = 1};
    g_autoptr(GError) error = NULL;
    EmbeddingResult *unfolding =
        embed_points(embedder, points, remainders, &options, &ALONE, &error);
    check(unfolding, "%s: %s", embedder->choice.name, error->message);
    const Matrix coordinates = unfolding->embedding.coordinates;
    assert_int_equal(coordinates.rows, points.rows);
    for (size_t i = 0; i < coordinates.rows * coordinates.stride; i++)
        check(isfinite(coordinates.data[i]), "%s gave %g", embedder->choice.name,
              coordinates.data[i]);
    return unfolding;
}

/* The multiple correlation of `truth` with the first `dims` components, in some rows. */
static double best_match(const EmbeddingResult *unfolding, size_t dims, const double *truth,
                         size_t first, size_t end)
{
    const size_t count = end - first;
    g_autofree double *columns = g_new(double, (dims * count));
    double explained = 0;
    for (size_t dim = 0; dim < dims; dim++) {
        double *column = columns + dim * count;
        for (size_t i = 0; i < count; i++)
            column[i] = embedding_coordinate(&unfolding->embedding, first + i, dim) -
                        embedding_coordinate(&unfolding->embedding, first, dim);
        for (const double *earlier = columns; earlier < column; earlier += count) {
            const double slope = gsl_stats_covariance(column, 1, earlier, 1, count) /
                                 gsl_stats_variance(earlier, 1, count);
            for (size_t i = 0; i < count; i++)
                column[i] -= slope * earlier[i];
        }
        explained += pow(gsl_stats_correlation(column, 1, truth + first, 1, count), 2);
    }
    return sqrt(explained);
}

TEST(repeated_rows_change_nothing)
{
    g_auto(Scroll) scroll = scroll_new(COUNT);
    g_auto(Matrix) repeated = matrix_new((size_t)12 * COUNT, 3);
    for (size_t row = 0; row < repeated.rows; row++)
        memcpy(matrix_row(repeated, row), matrix_row(scroll.points, row / 12), 3 * sizeof(float));
    for (size_t i = 0; i < G_N_ELEMENTS(ON_GRAPHS); i++) {
        g_autoptr(EmbeddingResult) once = run(ON_GRAPHS[i], scroll.points, (Matrix){0}, 2);
        g_autoptr(EmbeddingResult) often = run(ON_GRAPHS[i], repeated, (Matrix){0}, 2);
        assert_int_equal(often->distinct, COUNT);
        assert_int_equal(often->edges, once->edges);
        g_auto(Components) components = components_of(often->graph);
        assert_int_equal(components.count, 1);
        for (size_t row = 0; row < repeated.rows; row++)
            assert_memory_equal(matrix_row(often->embedding.coordinates, row),
                                matrix_row(once->embedding.coordinates, row / 12),
                                2 * sizeof(float));
    }
}

/* The outliers are the first rows, all in one column or each in its own. */
static void check_outliers(double size, size_t count, bool share_a_column)
{
    g_auto(Scroll) scroll = scroll_new(COUNT);
    for (size_t row = 0; row < count; row++)
        shift(&scroll, row, share_a_column ? 1 : row, size);
    for (size_t i = 0; i < G_N_ELEMENTS(ON_GRAPHS); i++) {
        const size_t dims = ON_GRAPHS[i]->keeps_units ? count + 1 : 2;
        g_autoptr(EmbeddingResult) unfolding =
            run(ON_GRAPHS[i], scroll.points, scroll.remainders, dims);
        assert_int_equal(unfolding->outliers->len, count);
        assert_int_equal(g_array_index(unfolding->outliers, uint32_t, count - 1), count - 1);
        check_between(best_match(unfolding, dims, scroll.arcs, count, COUNT), 0.95, 1);
        const float *outlier = matrix_row(unfolding->embedding.coordinates, 0);
        if (ON_GRAPHS[i]->keeps_units && share_a_column)
            check_near(outlier[0] / size, 1 - (double)count / COUNT, 1e-3);
    }
}

TEST(outliers_of_any_size_leave_the_others_unrolled)
{
    const double sizes[] = {1e6, 1e9, 1e12};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        check_outliers(sizes[i], 1, true);
        check_outliers(sizes[i], 3, true);
        check_outliers(sizes[i], 2, false);
    }
}

TEST(far_clusters_keep_their_distance_and_their_shapes)
{
    const double distances[] = {1e6, 1e10};
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++) {
        g_auto(Scroll) scroll = scroll_new(MAX_ROWS);
        for (size_t row = COUNT; row < MAX_ROWS; row++) {
            shift(&scroll, row, 0, 0.6 * distances[i]);
            shift(&scroll, row, 2, -0.8 * distances[i]);
        }
        g_autoptr(EmbeddingResult) isomap =
            run(&EMBEDDER_ISOMAP, scroll.points, scroll.remainders, 4);
        assert_int_equal(isomap->components, 2);
        assert_int_equal(isomap->outliers->len, 0);
        check_near(fabsf(isomap->embedding.coordinates.data[0]) / distances[i], 0.5, 1e-3);
        check_between(best_match(isomap, 4, scroll.arcs, 0, COUNT), 0.99, 1);
        check_between(best_match(isomap, 4, scroll.arcs, COUNT, MAX_ROWS), 0.99, 1);

        /* Across the line between the clusters lie a wide axis and the cylinder's own. */
        double across[MAX_ROWS], heights[MAX_ROWS];
        for (size_t row = 0; row < MAX_ROWS; row++) {
            across[row] = 0.8 * cos(scroll.arcs[row] / 10) + 0.6 * sin(scroll.arcs[row] / 10);
            heights[row] = matrix_row(scroll.points, row)[1];
        }
        g_autoptr(EmbeddingResult) pca = run(&EMBEDDER_PCA, scroll.points, scroll.remainders, 3);
        check_between(best_match(pca, 2, across, COUNT, MAX_ROWS), 0.999, 1);
        check_between(best_match(pca, 3, heights, COUNT, MAX_ROWS), 0.99, 1);
    }
}

TEST(few_equal_or_scattered_points_give_an_answer)
{
    const size_t counts[] = {1, 2, 3, 5, 12, 130, 390};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        /* Runs of 13 points on a line, which split the graph; and many repeats of the first. */
        g_auto(Matrix) points = matrix_new(counts[i] + 20000, 3);
        for (size_t row = 0; row < counts[i]; row++)
            matrix_row(points, row)[1] = (float)(row + (row - row % 13) * 5);
        for (size_t k = 0; k < G_N_ELEMENTS(ON_GRAPHS); k++) {
            g_autoptr(EmbeddingResult) unfolding = run(ON_GRAPHS[k], points, (Matrix){0}, 3);
            assert_int_equal(unfolding->distinct, counts[i]);
            assert_int_equal(unfolding->components, (counts[i] + 12) / 13);
        }
    }
}

/* The corners of a simplex. With every link, each component has the eigenvalue 1. */
TEST(equidistant_points_give_an_answer)
{
    enum { CORNERS = 300 };
    g_auto(Matrix) corners = matrix_new(CORNERS, CORNERS);
    for (size_t i = 0; i < CORNERS; i++)
        matrix_row(corners, i)[i] = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(ON_GRAPHS); i++)
        embedding_result_free(run(ON_GRAPHS[i], corners, (Matrix){0}, 2));
    const EmbeddingOptions every_link = {.neighbours = CORNERS - 1, .dims = EMBEDDING_DIMS};
    g_autoptr(EmbeddingResult) isomap =
        embed_points(&EMBEDDER_ISOMAP, corners, (Matrix){0}, &every_link, &ALONE, NULL);
    g_autoptr(EmbeddingResult) pca =
        embed_points(&EMBEDDER_PCA, corners, (Matrix){0}, &every_link, &ALONE, NULL);
    double isomap_sum = 0, pca_sum = 0;
    for (size_t i = 0; i < CORNERS; i++) {
        isomap_sum += pow(embedding_coordinate(&isomap->embedding, i, 1), 2);
        pca_sum += pow(embedding_coordinate(&pca->embedding, i, 1), 2);
    }
    check_near(isomap_sum, 1, 1e-3);
    check_near(pca_sum, 1, 1e-3);
}

static EmbeddingResult *by_defaults(size_t method, Matrix points, const Work *work, GError **error)
{
    const Settings settings =
        settings_with((Settings){0}, &SETTING_EMBEDDER, embedder_choice(method)->name);
    EmbeddingOptions options = embedding_options(settings, points.rows);
    options.settings = settings_within(settings, SETTING_LIST(&SETTING_EMBEDDER));
    if (!embedding_result_check(embedder_at(method), points, &options, 1, error))
        return NULL;
    return embed_points(embedder_at(method), points, (Matrix){0}, &options, work, error);
}

/* Its settings are scoped, so it aborts if it reads one that it does not list. */
TEST(every_method_keeps_neighbours_on_any_threads_and_cancels)
{
    enum { POINTS = 400 };
    float along[POINTS], across[POINTS];
    g_auto(Matrix) points = toy_points(toy_at(1), POINTS, 0, 1, along, across);
    g_autoptr(Pool) pool = pool_new(3);
    for (size_t i = 0; embedder_at(i); i++) {
        g_autoptr(EmbeddingResult) alone = by_defaults(i, points, &ALONE, NULL),
                                   shared = by_defaults(i, points, &(Work){.pool = pool}, NULL);
        check_that(matrices_are_equal(alone->embedding.coordinates, shared->embedding.coordinates));
        Quality quality;
        quality_measure(&(Compared){points_of(points), DISTANCE_EUCLIDEAN,
                                    matrix_cols(alone->embedding.coordinates, 0, 2)},
                        5, 0, &ALONE, &quality, NULL);
        check_between(quality.trustworthiness, 0.9, 1);
        g_autoptr(GError) error = NULL;
        atomic_bool cancel = true;
        check_that(!by_defaults(i, points, &(Work){.cancel = &cancel}, &error));
        check_that(error_is(error, ERROR_CANCELLED));
    }
}

/* From three rows to a few dozen, of so few different values that most repeat or tie. */
TEST(every_method_is_finite_on_odd_points_or_says_why_not)
{
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t trial = 0; trial < 12; trial++) {
        g_auto(Matrix) points = matrix_new(3 + trial * trial / 3, 1 + trial % 3);
        for (size_t i = 0; i < points.rows * points.cols; i++)
            matrix_row(points, i / points.cols)[i % points.cols] =
                (float)gsl_rng_uniform_int(random, 1 + trial % 4);
        for (size_t i = 0; embedder_at(i); i++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(EmbeddingResult) unfolding = by_defaults(i, points, &ALONE, &error);
            check(unfolding || error_is(error, ERROR_USAGE), "%s: %s", embedder_choice(i)->name,
                  error->message);
            for (size_t j = 0; unfolding && j < 2 * points.rows; j++)
                check_that(isfinite(embedding_coordinate(&unfolding->embedding, j / 2, j % 2)));
        }
    }
}

/* On a lattice every point's last neighbour ties with others. */
TEST(lle_does_not_depend_on_the_order_of_tied_rows)
{
    enum { WIDTH = 9, POINTS = 20 * WIDTH, STRIDE = 77 };
    g_auto(Matrix) ordered = matrix_new(POINTS, 3), shuffled = matrix_new(POINTS, 3);
    for (size_t i = 0; i < POINTS; i++) {
        const size_t row = i / WIDTH;
        const float point[] = {(float)row, (float)(i % WIDTH), fabsf((float)row - 7) / 2};
        memcpy(matrix_row(ordered, i), point, sizeof point);
        memcpy(matrix_row(shuffled, i * STRIDE % POINTS), point, sizeof point);
    }
    g_autoptr(EmbeddingResult) first = run(&EMBEDDER_LLE, ordered, (Matrix){0}, 1),
                               second = run(&EMBEDDER_LLE, shuffled, (Matrix){0}, 1);
    for (size_t i = 0; i < POINTS; i++)
        check_near(fabs(embedding_coordinate(&first->embedding, i, 0)),
                   fabs(embedding_coordinate(&second->embedding, i * STRIDE % POINTS, 0)), 1e-5);
}

RUN_TESTS(CASE(every_method_keeps_neighbours_on_any_threads_and_cancels),
          CASE(every_method_is_finite_on_odd_points_or_says_why_not),
          CASE(lle_does_not_depend_on_the_order_of_tied_rows),
          CASE(equidistant_points_give_an_answer), CASE(repeated_rows_change_nothing),
          CASE(outliers_of_any_size_leave_the_others_unrolled),
          CASE(far_clusters_keep_their_distance_and_their_shapes),
          CASE(few_equal_or_scattered_points_give_an_answer))
