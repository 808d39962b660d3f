#include "manifold/optimizers/curve.h"
#include "manifold/optimizers/repulsion.h"
#include "manifold/optimizers/start.h"
#include "manifold/optimizers/umap_forces.h"
#include "tests/support/test.h"

enum { LISTED = 45, ROOM = 48 };

static void random_list(gsl_rng *random, double scale, Arc *list)
{
    double squared = 1;
    for (size_t i = 0; i < LISTED; i++) {
        squared += gsl_rng_uniform(random);
        list[i] = (Arc){(uint32_t)i, sqrtf((float)(scale * squared))};
    }
}

TEST(gaussian_rows_reach_their_perplexity_at_any_scale)
{
    g_autoptr(gsl_rng) random = random_new(1);
    for (int exponent = -30; exponent <= 30; exponent += 2) {
        Arc list[LISTED];
        random_list(random, pow(10, exponent), list);
        if (exponent < 0) /* an outlier among the neighbours */
            list[LISTED - 1] = (Arc){LISTED - 1, 1e10F * list[0].length};
        const double perplexity = 2 + 30 * gsl_rng_uniform(random);
        float weights[ROOM];
        affinity_gaussian_row(list, LISTED, perplexity, weights);
        double sum = 0, entropy = 0;
        for (size_t i = 0; i < LISTED; i++) {
            sum += weights[i];
            entropy -= weights[i] > 0 ? weights[i] * logf(weights[i]) : 0;
        }
        check_near(sum, 1, 1e-5);
        check_near(exp(entropy) / perplexity, 1, 2e-4);
    }
}

TEST(fuzzy_rows_sum_to_the_log_of_k_and_decay_from_the_nearest)
{
    g_autoptr(gsl_rng) random = random_new(2);
    for (size_t used = 4; used <= LISTED; used++) {
        Arc list[LISTED];
        random_list(random, pow(10, (double)used - 25), list);
        float weights[ROOM];
        affinity_fuzzy_row(list, used, weights);
        const double nearest = list[0].length;
        const double rate = -logf(weights[3]) / (list[3].length - nearest);
        double sum = 0;
        for (size_t i = 0; i < used; i++) {
            check_near(weights[i], exp(-rate * (list[i].length - nearest)), 1e-4);
            sum += weights[i];
        }
        check_near(sum, log2((double)used + 1), 1e-3);
    }
}

static Matrix dense_of(const Affinities *ties)
{
    const Matrix dense = matrix_new(ties->count, ties->count);
    for (size_t i = 0; i < ties->count; i++) {
        for (size_t at = ties->starts[i]; at < ties->starts[i + 1]; at++)
            matrix_row(dense, i)[ties->others[at]] += ties->weights[at];
    }
    return dense;
}

TEST(memberships_either_way_make_a_fuzzy_union)
{
    enum { COUNT = 60, USED = 9 };
    g_autoptr(gsl_rng) random = random_new(3);
    g_auto(Matrix) points = random_matrix(random, COUNT, 5);
    g_autoptr(Neighbours) neighbours = neighbours_new(points, USED, &ALONE, NULL);
    const EmbeddingInput input = {.points = points_of(points), .neighbours = neighbours};
    g_auto(Adjacency) near = neighbourhoods_of(&input, 0);
    g_auto(Matrix) directed = matrix_new(COUNT, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        float weights[ROOM];
        affinity_fuzzy_row(near.arcs + i * USED, USED, weights);
        for (size_t j = 0; j < USED; j++)
            matrix_row(directed, i)[near.arcs[i * USED + j].to] = weights[j];
    }
    g_auto(Affinities) ties = {0};
    check_that(affinities_fuzzy(&input, &ALONE, &ties, NULL));
    g_auto(Matrix) dense = dense_of(&ties);
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < COUNT; j++) {
            const double neither =
                (1 - matrix_row(directed, i)[j]) * (1 - matrix_row(directed, j)[i]);
            check_near(matrix_row(dense, i)[j], 1 - neither, 1e-6);
        }
    }
}

/* The eigenvectors of a chain are cosines, of one half wave and of two. */
TEST(the_spectral_start_of_a_line_is_two_cosines)
{
    enum { COUNT = 1500 };
    g_auto(Matrix) points = matrix_new(COUNT, 1);
    for (size_t i = 0; i < COUNT; i++)
        *matrix_row(points, i) = (float)i;
    g_autoptr(Neighbours) neighbours = neighbours_new(points, 14, &ALONE, NULL);
    const EmbeddingInput input = {.points = points_of(points), .neighbours = neighbours};
    g_auto(Affinities) ties = {0};
    g_auto(Matrix) start = {0};
    check_that(affinities_fuzzy(&input, &ALONE, &ties, NULL));
    check_that(start_spectral(&input, &ties, 2, 1, &ALONE, &start, NULL));
    for (size_t dim = 0; dim < 2; dim++) {
        for (size_t i = 0; i < COUNT; i++)
            check_near(matrix_row(start, i)[dim] / matrix_row(start, 0)[dim],
                       cos(G_PI * (double)((dim + 1) * i) / (COUNT - 1)), 0.02);
    }
}

/* The root-mean-square error of the forces over their size; checks the total against `bound`. */
static double repulsion_error(Matrix positions, const uint32_t *order, double bound)
{
    g_autoptr(Repulsion) repulsion = repulsion_new(positions, order);
    g_auto(Matrix) forces = matrix_new(positions.rows, positions.cols);
    const double total = repulsion_sum(repulsion, &ALONE, forces);
    double exact_total = 0, errors = 0, sizes = 0;
    for (size_t i = 0; i < positions.rows; i++) {
        const float *own = matrix_row(positions, i);
        double exact[REPULSION_MAX_DIMS] = {0};
        for (size_t j = 0; j < positions.rows; j++) {
            const float *other = matrix_row(positions, j);
            const double distance = distance_between(own, other, positions.cols);
            const double kernel = 1 / (1 + distance * distance);
            exact_total += i == j ? 0 : kernel;
            for (size_t dim = 0; dim < positions.cols; dim++)
                exact[dim] += kernel * kernel * (own[dim] - other[dim]);
        }
        for (size_t dim = 0; dim < positions.cols; dim++) {
            errors += pow(matrix_row(forces, i)[dim] - exact[dim], 2);
            sizes += exact[dim] * exact[dim];
        }
    }
    check_near(total / exact_total, 1, bound);
    return sqrt(errors / sizes);
}

TEST(repulsion_is_near_the_exact_sums)
{
    g_autoptr(gsl_rng) random = random_new(4);
    const float scales[] = {1e-4F, 0.3F, 3, 30};
    for (size_t dims = 1; dims <= REPULSION_MAX_DIMS; dims++) {
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(scales); i++) {
            const size_t count = i % 2 ? 1001 : 77;
            const double bound = i % 2 ? 0.04 : 1e-5;
            g_auto(Matrix) positions = random_matrix(random, count, dims);
            start_shake(positions, scales[i / 2], 0, 0);
            g_autofree uint32_t *order = random_permutation(random, count);
            check_between(repulsion_error(positions, order, bound), 0, bound);
            repulsion_order(positions, order);
            check_between(repulsion_error(positions, order, bound), 0, bound);
        }
    }
}

/* From find_ab_params in umap-learn 0.5. */
TEST(the_curve_has_umap_learns_parameters)
{
    const double known[][3] = {{0, 1.93281, 0.79049},
                               {0.1, 1.57694, 0.89506},
                               {0.5, 0.58303, 1.33417},
                               {1, 0.11498, 1.92924}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        const UmapCurve curve = umap_curve_fit(known[i][0]);
        check_near(curve.a, known[i][1], 1e-4);
        check_near(curve.b, known[i][2], 1e-4);
    }
}

static double similarity(UmapCurve curve, double distance)
{
    return 1 / (1 + curve.a * pow(distance, 2 * curve.b));
}

TEST(umap_moves_are_the_gradients_of_its_loss)
{
    Vec squared[TEAM_VECTORS] = {0}, pulls[TEAM_VECTORS], pushes[TEAM_VECTORS];
    for (size_t i = 0; i < TEAM; i++)
        squared[i / VEC_LANES][i % VEC_LANES] = 1e-4F * powf(1.3F, (float)i);
    for (int tenths = 0; tenths <= 10; tenths++) {
        const UmapCurve curve = umap_curve_fit(tenths / 10.0);
        umap_attraction(squared, (float)curve.a, (float)curve.b, pulls);
        umap_repulsion(squared, (float)curve.a, (float)curve.b, pushes);
        for (size_t i = 0; i < TEAM; i++) {
            const size_t v = i / VEC_LANES, lane = i % VEC_LANES;
            const double distance = sqrtf(squared[v][lane]), step = 1e-3 * distance;
            const double low = similarity(curve, distance - step);
            const double high = similarity(curve, distance + step);
            const double softening = squared[v][lane] / (squared[v][lane] + 1e-3);
            const double pull = log(high / low) / (2 * step);
            const double push = softening * log((1 - high) / (1 - low)) / (2 * step);
            check_near(pulls[v][lane] * distance / pull, 1, 1e-3);
            check_near(pushes[v][lane] * distance / push, 1, 1e-3);
        }
    }
}

RUN_TESTS(CASE(gaussian_rows_reach_their_perplexity_at_any_scale),
          CASE(fuzzy_rows_sum_to_the_log_of_k_and_decay_from_the_nearest),
          CASE(memberships_either_way_make_a_fuzzy_union),
          CASE(the_spectral_start_of_a_line_is_two_cosines), CASE(repulsion_is_near_the_exact_sums),
          CASE(the_curve_has_umap_learns_parameters),
          CASE(umap_moves_are_the_gradients_of_its_loss))
