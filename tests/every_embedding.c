/* What every embedding must do: fit on points, on a ready-made graph and on a table of distances,
 * place new points, and leave an outlier apart. */
#include "manifold/embedding_result.h"
#include "manifold/quality.h"
#include "tests/support/test.h"

enum { COUNT = 400, NEW_COUNT = 40, NEIGHBOURS = 12 };

/* A gently bent sheet of 3 by 2, away from the origin so that its points have distinct angles. */
static Matrix sheet_new(size_t count, uint64_t seed)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    const Matrix points = matrix_new(count, 4);
    for (size_t i = 0; i < count; i++) {
        const float along = 3 * (float)gsl_rng_uniform(random),
                    across = 2 * (float)gsl_rng_uniform(random);
        const float point[] = {3 * sinf(along / 3), across, 3 * cosf(along / 3) + 9, -9};
        memcpy(matrix_row(points, i), point, sizeof point);
    }
    return points;
}

static Matrix table_between(Matrix from, Matrix to)
{
    const Matrix table = matrix_new(from.rows, to.rows);
    for (size_t i = 0; i < from.rows; i++) {
        for (size_t j = 0; j < to.rows; j++)
            matrix_row(table, i)[j] =
                (float)distance_between(matrix_row(from, i), matrix_row(to, j), from.cols);
    }
    return table;
}

/* The settings are scoped, so a method aborts if it reads one that it does not list. */
static EmbeddingOptions options_for(const Embedder *embedder, DistanceKind metric)
{
    const Settings settings =
        settings_with((Settings){0}, &SETTING_EMBEDDER, embedder->choice.name);
    EmbeddingOptions options = embedding_options(settings, COUNT);
    options.settings = settings_within(settings, SETTING_LIST(&SETTING_EMBEDDER));
    options.metric = metric;
    return options;
}

static EmbeddingResult *fit(const Embedder *embedder, Matrix points, DistanceKind metric)
{
    const EmbeddingOptions options = options_for(embedder, metric);
    g_autoptr(GError) error = NULL;
    EmbeddingResult *result = NULL;
    if (embedding_result_check(embedder, points, &options, 1, &error))
        result = embed_points(embedder, points, (Matrix){0}, &options, &ALONE, &error);
    check(result, "%s: %s", embedder->choice.name, error->message);
    return result;
}

static Embedding place(const EmbeddingResult *result, Matrix points, Matrix fresh)
{
    Embedding placed = {0};
    check_that(
        embed_new_points(result, points, (Matrix){0}, fresh, (Matrix){0}, &ALONE, &placed, NULL));
    assert_int_equal(placed.coordinates.rows, fresh.rows);
    return placed;
}

static void check_trust(const Embedder *embedder, Matrix points, DistanceKind metric,
                        Matrix coordinates)
{
    Quality quality;
    g_auto(Matrix) unit_rows = {0};
    const Compared compared = {distance_prepare(metric, points, (Matrix){0}, &unit_rows).rounded,
                               metric, matrix_cols(coordinates, 0, 2)};
    check_that(quality_measure(&compared, 5, 0, &ALONE, &quality, NULL));
    check(quality.trustworthiness > 0.93, "%s by metric %d: %g", embedder->choice.name, metric,
          quality.trustworthiness);
}

/* Few fitted points lie nearer to a new one, in the embedding, than its true nearest does. */
static void check_placed(const Embedder *embedder, Matrix points, Matrix coordinates, Matrix fresh,
                         Matrix placed)
{
    g_auto(Matrix) truly = table_between(fresh, points);
    g_auto(Matrix) shown = table_between(matrix_cols(placed, 0, 2), coordinates);
    size_t nearer = 0;
    for (size_t i = 0; i < fresh.rows; i++) {
        size_t nearest = 0;
        for (size_t j = 0; j < points.rows; j++)
            nearest = matrix_row(truly, i)[j] < matrix_row(truly, i)[nearest] ? j : nearest;
        for (size_t j = 0; j < points.rows; j++)
            nearer += !(matrix_row(shown, i)[j] >= matrix_row(shown, i)[nearest]);
    }
    check(nearer < 4 * fresh.rows, "%s: %zu are nearer", embedder->choice.name, nearer);
}

static Adjacency edges_to_nearest(Matrix points, Matrix fresh)
{
    g_auto(Matrix) table = table_between(fresh, points);
    const Adjacency edges = {g_new0(size_t, fresh.rows + 1), g_new(Arc, fresh.rows * points.rows)};
    for (size_t i = 0, end = 0; i < fresh.rows; i++) {
        for (uint32_t j = 0; j < points.rows; j++) {
            if (matrix_row(table, i)[j] < 0.3)
                edges.arcs[end++] = (Arc){j, matrix_row(table, i)[j]};
        }
        edges.starts[i + 1] = end;
    }
    return edges;
}

TEST(every_method_fits_a_ready_made_graph_and_places_by_ready_made_edges)
{
    g_auto(Matrix) points = sheet_new(COUNT, 1), fresh = sheet_new(NEW_COUNT, 2);
    g_autoptr(Neighbours) neighbours = neighbours_new(points, NEIGHBOURS, &ALONE, NULL);
    g_autoptr(Graph) graph = graph_from_picks(neighbours->lists, COUNT, NEIGHBOURS, &ALONE, NULL);
    g_auto(Adjacency) edges = edges_to_nearest(points, fresh);
    for (size_t i = 0; embedder_at(i); i++) {
        const Embedder *embedder = embedder_at(i);
        const EmbeddingOptions options = options_for(embedder, DISTANCE_EUCLIDEAN);
        const EmbeddingInput input = {.points = points_of(points),
                                      .given = {.rounded = points_of(points)},
                                      .graph = embedder_needs_graph(embedder) ? graph : NULL};
        g_auto(Embedding) fitted = {0};
        check_that(embedder->embed(&input, &options, &ALONE, &fitted, NULL));
        check_trust(embedder, points, DISTANCE_EUCLIDEAN, fitted.coordinates);
        for (size_t is_given = 0; is_given < 2; is_given++) {
            const NewPoints newcomers = {{.rounded = points_of(fresh)}, is_given ? &edges : NULL};
            g_auto(Embedding) placed = {0};
            check_that(embedder_place(embedder, &input, &options, &fitted, &newcomers, &ALONE,
                                      &placed, NULL));
            check_placed(embedder, points, fitted.coordinates, fresh, placed.coordinates);
        }
    }
}

TEST(every_method_places_each_new_point_alone_and_a_fitted_one_where_it_was)
{
    g_auto(Matrix) points = sheet_new(COUNT, 1), fresh = sheet_new(NEW_COUNT, 2);
    memcpy(matrix_row(points, 7), matrix_row(points, 3), points.stride * sizeof(float));
    for (size_t i = 0; embedder_at(i); i++) {
        g_autoptr(EmbeddingResult) result = fit(embedder_at(i), points, DISTANCE_EUCLIDEAN);
        const Matrix fitted = result->embedding.coordinates;
        g_auto(Embedding) placed = place(result, points, fresh),
                          one = place(result, points, matrix_rows(fresh, 9, 1)),
                          again = place(result, points, matrix_rows(points, 0, NEW_COUNT));
        check_placed(embedder_at(i), points, fitted, fresh, placed.coordinates);
        check_near(distance_between(one.coordinates.data, matrix_row(placed.coordinates, 9), 2), 0,
                   1e-4);
        for (size_t row = 0; row < NEW_COUNT; row++)
            check_near(
                distance_between(matrix_row(again.coordinates, row), matrix_row(fitted, row), 2), 0,
                1e-3);
    }
}

TEST(a_table_of_distances_gives_what_its_points_give)
{
    g_auto(Matrix) points = sheet_new(COUNT, 1), fresh = sheet_new(NEW_COUNT, 2);
    memcpy(matrix_row(points, 7), matrix_row(points, 3), points.stride * sizeof(float));
    g_auto(Matrix) table = table_between(points, points), to_new = table_between(fresh, points);
    for (size_t i = 0; embedder_at(i); i++) {
        const Embedder *embedder = embedder_at(i);
        g_autoptr(EmbeddingResult) of_table = fit(embedder, table, DISTANCE_PRECOMPUTED);
        const Matrix coordinates = matrix_cols(of_table->embedding.coordinates, 0, 2);
        check_trust(embedder, table, DISTANCE_PRECOMPUTED, coordinates);
        g_auto(Embedding) placed = place(of_table, table, to_new);
        check_placed(embedder, points, coordinates, fresh, placed.coordinates);
        if (embedder_reads(embedder, &SETTING_PAUSE))
            continue; /* it starts elsewhere, and rounding changes its course */
        g_autoptr(EmbeddingResult) of_points = fit(embedder, points, DISTANCE_EUCLIDEAN);
        const double error =
            shape_error(coordinates, matrix_cols(of_points->embedding.coordinates, 0, 2));
        check(error < 0.01, "%s: %g", embedder->choice.name, error);
    }
}

TEST(a_table_in_two_groups_is_joined_by_its_shortest_edge)
{
    g_auto(Matrix) line = matrix_new(60, 1);
    for (size_t i = 0; i < line.rows; i++)
        *matrix_row(line, i) = (float)(i < 30 ? i : i + 14);
    g_auto(Matrix) table = table_between(line, line);
    g_autoptr(EmbeddingResult) result = fit(&EMBEDDER_ISOMAP, table, DISTANCE_PRECOMPUTED);
    assert_int_equal(result->components, 2);
    check_near(shape_error(matrix_cols(result->embedding.coordinates, 0, 1), line), 0, 1e-5);
}

TEST(cosine_ignores_the_size_of_a_row_and_correlation_its_mean_too)
{
    g_auto(Matrix) points = sheet_new(COUNT, 1);
    for (DistanceKind metric = DISTANCE_COSINE; metric <= DISTANCE_CORRELATION; metric++) {
        g_auto(Matrix) changed = matrix_copy(points);
        for (size_t i = 0; i < COUNT * points.cols; i++) {
            const size_t row = i / points.cols;
            float *value = matrix_row(changed, row) + i % points.cols;
            *value += (float)(metric == DISTANCE_CORRELATION ? row % 3 : 0);
            *value *= (float)(1 << row % 5);
        }
        for (size_t i = 0; embedder_at(i); i++) {
            g_autoptr(EmbeddingResult) result = fit(embedder_at(i), changed, metric);
            const Matrix fitted = result->embedding.coordinates;
            if (embedder_at(i) != &EMBEDDER_MDS) /* 1 - cos is far from any flat distance */
                check_trust(embedder_at(i), points, metric, fitted);
            g_auto(Embedding) placed = place(result, changed, matrix_rows(points, 0, NEW_COUNT));
            const double error = shape_error(matrix_cols(placed.coordinates, 0, 2),
                                             matrix_cols(matrix_rows(fitted, 0, NEW_COUNT), 0, 2));
            check(error < 0.01 || embedder_reads(embedder_at(i), &SETTING_PAUSE), "%s: %g",
                  embedder_choice(i)->name, error);
        }
    }
}

/* The gap from a position to the ordinary points, the rows from 1, beside their own width. */
static void check_apart(const EmbeddingResult *result, const float *position)
{
    const Matrix ordinary = matrix_rows(result->embedding.coordinates, 1, COUNT - 1);
    double gap = INFINITY, width = 0;
    for (size_t row = 0; row < ordinary.rows; row++) {
        gap = fmin(gap, distance_between(position, matrix_row(ordinary, row), 2));
        width = fmax(width, distance_between(ordinary.data, matrix_row(ordinary, row), 2));
    }
    check(gap > 0.2 * width && gap < 3 * width, "%s: a gap of %g beside %g",
          result->embedder->choice.name, gap, width);
}

TEST(an_outlier_is_left_visibly_apart)
{
    const float heights[] = {7, 1e6F};
    for (size_t h = 0; h < G_N_ELEMENTS(heights); h++) {
        g_auto(Matrix) points = sheet_new(COUNT, 1), fresh = sheet_new(1, 2);
        points.data[3] += heights[h];
        fresh.data[3] -= heights[h];
        for (size_t i = 0; embedder_at(i); i++) {
            if (!embedder_at(i)->omits_outliers)
                continue;
            g_autoptr(EmbeddingResult) result = fit(embedder_at(i), points, DISTANCE_EUCLIDEAN);
            assert_int_equal(result->outliers->len, 1);
            check_apart(result, result->embedding.coordinates.data);
            g_auto(Embedding) placed = place(result, points, fresh);
            check_apart(result, placed.coordinates.data);
        }
    }
}

/* They are nearer to each other than to the sheet, but too few to be a picture of their own. */
TEST(a_thin_ring_round_the_points_is_all_outliers)
{
    enum { RING = 24 };
    g_auto(Matrix) points = sheet_new(COUNT, 1);
    for (size_t i = 0; i < RING; i++) {
        const float turn = 2 * (float)G_PI * (float)i / RING;
        vec_store(matrix_row(points, i), (Vec){1.5F + 7 * cosf(turn), 1 + 7 * sinf(turn), 11, -9});
    }
    g_autoptr(EmbeddingResult) result = fit(&EMBEDDER_UMAP, points, DISTANCE_EUCLIDEAN);
    assert_int_equal(result->outliers->len, RING);
}

TEST(an_outlier_stays_apart_while_the_points_move)
{
    g_auto(Matrix) points = sheet_new(COUNT, 1);
    points.data[3] += 100;
    EmbeddingOptions options = options_for(&EMBEDDER_UMAP, DISTANCE_EUCLIDEAN);
    options.settings = settings_with(options.settings, &SETTING_PAUSE, "1");
    g_autoptr(EmbeddingResult) paused =
        embed_points(&EMBEDDER_UMAP, points, (Matrix){0}, &options, &ALONE, NULL);
    g_autoptr(EmbeddingResult) later = embed_further(paused, 50, &ALONE, NULL);
    check_apart(later, later->embedding.coordinates.data);
}

static bool is_refused(const Embedder *embedder, Matrix points, const EmbeddingOptions *options)
{
    g_autoptr(GError) error = NULL;
    return !embedding_result_check(embedder, points, options, 1, &error) &&
           error_is(error, ERROR_USAGE);
}

TEST(a_setting_that_is_too_large_is_refused)
{
    g_auto(Matrix) points = sheet_new(40, 1);
    for (size_t i = 0; embedder_at(i); i++) {
        EmbeddingOptions options = options_for(embedder_at(i), DISTANCE_EUCLIDEAN);
        check_that(!is_refused(embedder_at(i), points, &options));
        options.neighbours = points.rows;
        check_that(is_refused(embedder_at(i), points, &options) ==
                   embedder_reads(embedder_at(i), &SETTING_K));
        options.neighbours = 2;
        options.dims = 3;
        check_that(is_refused(embedder_at(i), matrix_rows(points, 0, 3), &options));
    }
}

static void check_adjusted(const char *method, const char *name, const char *asked,
                           const char *used)
{
    g_auto(Matrix) distinct = sheet_new(60, 1), points = matrix_new(120, 4);
    for (size_t row = 0; row < points.rows; row++)
        memcpy(matrix_row(points, row), matrix_row(distinct, row / 2), 4 * sizeof(float));
    const Setting *setting = setting_named(SETTING_LIST(&SETTING_EMBEDDER), name);
    const Settings settings =
        settings_with(settings_with((Settings){0}, &SETTING_EMBEDDER, method), setting, asked);
    const EmbeddingOptions options = embedding_options(settings, points.rows);
    g_autoptr(EmbeddingResult) result =
        embed_points(embedder_of(settings), points, (Matrix){0}, &options, &ALONE, NULL);
    assert_string_equal(settings_text(result->options.settings, setting), used);
    g_autoptr(GPtrArray) remarks = embedding_result_adjustments(result);
    assert_int_equal(remarks->len, !g_str_equal(asked, used));
}

TEST(a_setting_that_was_lowered_has_its_real_value)
{
    check_adjusted("tsne", "perplexity", "100", "19.67");
    check_adjusted("tsne", "perplexity", "19", "19");
    check_adjusted("lle", "k", "100", "59");
    check_adjusted("umap", "k", "100", "60");
    check_adjusted("isomap", "landmarks", "1024", "60");
}

static void check_bad(Matrix rows, DistanceKind metric, const char *cause)
{
    const EmbeddingOptions options = options_for(&EMBEDDER_MDS, metric);
    g_autoptr(GError) error = NULL;
    check_that(!embedding_result_check(&EMBEDDER_MDS, rows, &options, 1, &error));
    check_contains(error->message, cause);
}

TEST(rows_that_a_metric_cannot_measure_are_refused)
{
    g_auto(Matrix) points = sheet_new(100, 1), table = table_between(points, points);
    check_bad(points, DISTANCE_PRECOMPUTED, "100 rows and 4 columns");
    matrix_row(table, 90)[70] += 1;
    check_bad(table, DISTANCE_PRECOMPUTED, "points 71 and 91");
    matrix_row(table, 4)[9] = -1;
    check_bad(table, DISTANCE_PRECOMPUTED, "point 5 has a negative");
    matrix_row(table, 2)[2] = 1;
    check_bad(table, DISTANCE_PRECOMPUTED, "point 3 to itself");
    vec_store(matrix_row(points, 5), (Vec){0.1F, 0.1F, 0.1F, 0.1F});
    check_bad(points, DISTANCE_CORRELATION, "point 6 has no correlation");
    vec_store(matrix_row(points, 8), (Vec){0});
    check_bad(points, DISTANCE_COSINE, "point 9 has no cosine");
}

RUN_TESTS(CASE(a_thin_ring_round_the_points_is_all_outliers),
          CASE(every_method_fits_a_ready_made_graph_and_places_by_ready_made_edges),
          CASE(every_method_places_each_new_point_alone_and_a_fitted_one_where_it_was),
          CASE(a_table_of_distances_gives_what_its_points_give),
          CASE(a_table_in_two_groups_is_joined_by_its_shortest_edge),
          CASE(cosine_ignores_the_size_of_a_row_and_correlation_its_mean_too),
          CASE(an_outlier_is_left_visibly_apart),
          CASE(an_outlier_stays_apart_while_the_points_move),
          CASE(a_setting_that_is_too_large_is_refused),
          CASE(a_setting_that_was_lowered_has_its_real_value),
          CASE(rows_that_a_metric_cannot_measure_are_refused))
