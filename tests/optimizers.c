#include "manifold/embedding_result.h"
#include "manifold/quality.h"
#include "manifold/tsne.h"
#include "tests/support/test.h"

#include <gsl/gsl_randist.h>

static const Embedder *const METHODS[] = {&EMBEDDER_TSNE, &EMBEDDER_UMAP};

typedef struct Trial {
    const Embedder *method;
    size_t dims;
    uint64_t seed;
    size_t iterations; /* 0 for the default */
    Layout **paused;
    const Work *work;
} Trial;

static Settings with(Settings settings, const char *name, size_t number)
{
    return settings_with_number(settings, setting_named(SETTING_LIST(&SETTING_EMBEDDER), name),
                                (long long)number);
}

static Matrix embed(Matrix points, Trial trial)
{
    Settings settings = settings_with_number((Settings){0}, &SETTING_PAUSE, trial.paused != NULL);
    if (trial.iterations)
        settings = with(with(settings, "iterations", trial.iterations), "epochs", trial.iterations);
    const EmbeddingOptions options = {.neighbours = MIN(15, MAX(points.rows - 1, 2)),
                                      .dims = trial.dims,
                                      .seed = trial.seed,
                                      .settings = settings};
    g_autoptr(GError) error = NULL;
    g_autoptr(EmbeddingResult) unfolding = embed_points(trial.method, points, (Matrix){0}, &options,
                                                        trial.work ? trial.work : &ALONE, &error);
    check(unfolding, "%s", error->message);
    if (trial.paused)
        *trial.paused = g_steal_pointer(&unfolding->layout);
    const Matrix coordinates = matrix_steal(&unfolding->embedding.coordinates);
    check_that(coordinates.rows == points.rows && coordinates.cols == trial.dims);
    for (size_t i = 0; i < coordinates.rows * trial.dims; i++)
        check_between(matrix_row(coordinates, i / trial.dims)[i % trial.dims], -1e4, 1e4);
    return coordinates;
}

/* Point i is in cluster i % clusters, whose centre is on an axis of its own. */
static Matrix clustered_points(size_t count, size_t clusters, float separation)
{
    g_autoptr(gsl_rng) random = random_new(count);
    const Matrix points = matrix_new(count, 10);
    for (size_t i = 0; i < count; i++) {
        for (size_t dim = 0; dim < points.cols; dim++)
            matrix_row(points, i)[dim] = (float)gsl_ran_gaussian(random, 1);
        matrix_row(points, i)[i % clusters] += separation;
    }
    return points;
}

static double gap(Matrix points, size_t i, size_t j)
{
    return distance_between(matrix_row(points, i), matrix_row(points, j), points.cols);
}

/* Sets row i to the probabilities that point i picks each other, by bisection of the bandwidth. */
static void exact_picks(Matrix points, size_t i, double perplexity, Matrix picks)
{
    float *row = matrix_row(picks, i);
    double low = 0, high = 2;
    for (int step = 0; step < 40; step++) {
        const double rate = (low + high) / 2;
        double sum = 0, entropy = 0;
        for (size_t j = 0; j < points.rows; j++)
            sum += j == i ? 0 : exp(-rate * pow(gap(points, i, j), 2));
        for (size_t j = 0; j < points.rows; j++) {
            row[j] = j == i ? 0 : (float)(exp(-rate * pow(gap(points, i, j), 2)) / sum);
            entropy -= row[j] > 0 ? row[j] * logf(row[j]) : 0;
        }
        *(entropy > log(perplexity) ? &low : &high) = rate;
    }
}

/* KL(P || Q), less the entropy of P. */
static double cross_entropy(Matrix picks, Matrix positions)
{
    double total = 0, sum = 0, mass = 0;
    for (size_t i = 0; i < picks.rows; i++) {
        for (size_t j = 0; j < i; j++) {
            const double joint =
                (matrix_row(picks, i)[j] + matrix_row(picks, j)[i]) / (double)picks.rows;
            const double spacing = 1 + pow(gap(positions, i, j), 2);
            total += 1 / spacing;
            sum += joint * log(spacing);
            mass += joint;
        }
    }
    return sum + mass * log(total);
}

/* So few points are all neighbours, at a perplexity of a third of the others. */
TEST(the_gradient_of_tsne_matches_finite_differences)
{
    enum { COUNT = 37 };
    g_auto(Matrix) points = clustered_points(COUNT, 2, 2);
    g_auto(Matrix) picks = matrix_new(COUNT, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        exact_picks(points, i, (COUNT - 1) / 3.0, picks);
    for (size_t dims = 1; dims <= 3; dims++) {
        g_autoptr(Layout) layout = NULL;
        g_auto(Matrix) start =
            embed(points, (Trial){.method = &EMBEDDER_TSNE, .dims = dims, .paused = &layout});
        g_autoptr(gsl_rng) random = random_new(dims);
        for (size_t i = 0; i < COUNT * dims; i++)
            matrix_row(layout_view(layout), i / dims)[i % dims] =
                (float)gsl_ran_gaussian(random, 2);
        g_auto(Matrix) positions = layout_in_true_order(layout, layout_view(layout));
        g_auto(Matrix) gradient = tsne_gradient(layout);
        for (size_t i = 0; i < COUNT * dims; i++) {
            float *value = matrix_row(positions, i / dims) + i % dims;
            const float middle = *value, step = 1.0F / 512;
            *value = middle + step;
            const double high = cross_entropy(picks, positions);
            *value = middle - step;
            const double slope = (high - cross_entropy(picks, positions)) / (2 * step);
            *value = middle;
            check_near(4 * matrix_row(gradient, i / dims)[i % dims], slope, 1e-5);
        }
    }
}

static size_t strays_among(Matrix coordinates, size_t clusters)
{
    size_t strays = 0;
    for (size_t i = 0; i < coordinates.rows; i++) {
        size_t nearest = i == 0;
        for (size_t j = 0; j < coordinates.rows; j++) {
            if (j != i && gap(coordinates, i, j) < gap(coordinates, i, nearest))
                nearest = j;
        }
        strays += nearest % clusters != i % clusters;
    }
    return strays;
}

TEST(clusters_are_kept_apart_in_every_dimension)
{
    enum { CLUSTERS = 6 };
    g_auto(Matrix) points = clustered_points(300, CLUSTERS, 15);
    const Trial trials[] = {{.method = &EMBEDDER_TSNE, .dims = 1},
                            {.method = &EMBEDDER_TSNE, .dims = 2},
                            {.method = &EMBEDDER_TSNE, .dims = 3},
                            {.method = &EMBEDDER_UMAP, .dims = 1},
                            {.method = &EMBEDDER_UMAP, .dims = 2},
                            {.method = &EMBEDDER_UMAP, .dims = 5},
                            {.method = &EMBEDDER_UMAP, .dims = EMBEDDING_DIMS}};
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        g_auto(Matrix) coordinates = embed(points, trials[i]);
        /* On a line UMAP can strand a point beyond another cluster. umap-learn does so too, in
         * about one run of five. */
        const size_t allowed = trials[i].method == &EMBEDDER_UMAP && trials[i].dims == 1 ? 2 : 0;
        check(strays_among(coordinates, CLUSTERS) <= allowed, "trial %zu", i);
    }
}

TEST(a_swiss_roll_keeps_its_neighbours)
{
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) points = matrix_new(800, 3);
    for (size_t i = 0; i < points.rows; i++) {
        const float turn = (float)gsl_ran_flat(random, 1.5 * G_PI, 4.5 * G_PI);
        const float point[] = {turn * cosf(turn), (float)gsl_ran_flat(random, 0, 21),
                               turn * sinf(turn)};
        memcpy(matrix_row(points, i), point, sizeof point);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        g_auto(Matrix) coordinates = embed(points, (Trial){.method = METHODS[i], .dims = 2});
        Quality quality;
        check_that(quality_measure(&(Compared){points_of(points), DISTANCE_EUCLIDEAN, coordinates},
                                   5, 0, &ALONE, &quality, NULL));
        check_between(quality.trustworthiness, 0.995, 1);
        check_between(quality.continuity, 0.99, 1);
    }
}

TEST(the_seed_sets_the_picture_and_the_threads_do_not)
{
    g_auto(Matrix) points = clustered_points(2100, 3, 4);
    g_autoptr(Pool) pool = pool_new(3);
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        Trial trial = {.method = METHODS[i], .dims = 2, .seed = 1, .iterations = 40};
        g_auto(Matrix) alone = embed(points, trial);
        trial.work = &(Work){.pool = pool};
        g_auto(Matrix) shared = embed(points, trial);
        trial.seed++;
        g_auto(Matrix) reseeded = embed(points, trial);
        check_that(matrices_are_equal(alone, shared));
        check_that(!matrices_are_equal(alone, reseeded));
    }
}

static void cancel_half_way(void *cancel, const Progress *progress)
{
    if (progress->fraction >= 0.5)
        *(atomic_bool *)cancel = true;
}

TEST(steps_copies_and_cancelling_lead_to_the_same_end)
{
    g_auto(Matrix) points = clustered_points(333, 3, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        g_autoptr(Layout) stepped = NULL;
        g_auto(Matrix) start =
            embed(points,
                  (Trial){.method = METHODS[i], .dims = 2, .iterations = 300, .paused = &stepped});

        atomic_bool cancel = false;
        const Work work = {.cancel = &cancel, .report = cancel_half_way, .listener = &cancel};
        g_autoptr(GError) error = NULL;
        check_that(!layout_advance(stepped, SIZE_MAX, &work, &error));
        check_that(error_is(error, ERROR_CANCELLED) && stepped->iteration == 150);
        while (!layout_is_finished(stepped)) {
            g_autoptr(Layout) earlier = stepped;
            stepped = layout_copy(earlier);
            check_that(layout_advance(stepped, 7, &ALONE, NULL));
        }
        g_auto(Matrix) expected =
            embed(points, (Trial){.method = METHODS[i], .dims = 2, .iterations = 300});
        g_auto(Embedding) actual = {0};
        layout_embedding(stepped, &actual);
        check_that(matrices_are_equal(expected, actual.coordinates));
    }
}

/* `embed` checks that every coordinate is finite and moderate. */
TEST(tiny_inputs_have_a_picture)
{
    const size_t counts[] = {2, 3, 4, 5, 9, 16, 17, 18, 33, 65};
    for (size_t i = 0; i < G_N_ELEMENTS(counts) * G_N_ELEMENTS(METHODS); i++) {
        g_auto(Matrix) points = clustered_points(counts[i / 2], 2, 3);
        for (size_t dims = 1; dims <= 3; dims++) {
            g_auto(Matrix) coordinates =
                embed(points, (Trial){.method = METHODS[i % 2], .dims = dims});
            /* To t-SNE, two points are right at any distance, so they stay near their start. */
            check(gap(coordinates, 0, 1) > (points.rows == 2 ? 1e-5 : 1e-2), "%zu points in %zu",
                  points.rows, dims);
        }
    }
}

TEST(outliers_and_repeats_leave_the_clusters_alone)
{
    enum { COUNT = 200, EXTRA = 40 };
    const float distances[] = {1e3F, 1e7F, 1e15F};
    for (size_t i = 0; i < G_N_ELEMENTS(distances) * G_N_ELEMENTS(METHODS); i++) {
        g_auto(Matrix) points = clustered_points(COUNT + EXTRA, 4, 15);
        matrix_row(points, COUNT)[9] = distances[i / 2];
        for (size_t row = COUNT + 1; row < points.rows; row++)
            memcpy(matrix_row(points, row), matrix_row(points, 0), points.cols * sizeof(float));
        g_auto(Matrix) coordinates = embed(points, (Trial){.method = METHODS[i % 2], .dims = 2});
        check_that(strays_among(matrix_rows(coordinates, 0, COUNT), 4) == 0);
        check_that(gap(coordinates, 0, points.rows - 1) == 0);
    }
}

/* Every distance ties, and so does every principal component. */
TEST(equidistant_points_have_a_picture)
{
    g_auto(Matrix) points = matrix_new(32, 32);
    for (size_t i = 0; i < points.rows; i++)
        matrix_row(points, i)[i] = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
        g_auto(Matrix) coordinates = embed(points, (Trial){.method = METHODS[i], .dims = 2});
        check_that(gap(coordinates, 0, 1) > 0);
    }
}

static void check_refusal(const Embedder *method, EmbeddingOptions options, const char *naming)
{
    g_autoptr(GError) error = NULL;
    g_auto(Matrix) points = matrix_new(100, 3);
    check_that(!embedding_result_check(method, points, &options, 1, &error));
    check_contains(error->message, naming);
}

TEST(bad_options_are_named)
{
    check_refusal(&EMBEDDER_TSNE, (EmbeddingOptions){.dims = 4}, NAMING("dims"));
    check_refusal(&EMBEDDER_UMAP, (EmbeddingOptions){.neighbours = 1}, NAMING("k"));
}

RUN_TESTS(CASE(the_gradient_of_tsne_matches_finite_differences),
          CASE(clusters_are_kept_apart_in_every_dimension), CASE(a_swiss_roll_keeps_its_neighbours),
          CASE(the_seed_sets_the_picture_and_the_threads_do_not),
          CASE(steps_copies_and_cancelling_lead_to_the_same_end), CASE(tiny_inputs_have_a_picture),
          CASE(outliers_and_repeats_leave_the_clusters_alone),
          CASE(equidistant_points_have_a_picture), CASE(bad_options_are_named))
