/* What the lessons and docs/lab.md claim, computed with each step's own settings. */
#include "datasets/locate.h"
#include "datasets/registration.h"
#include "points/isomap_steps.h"
#include "points/placing.h"
#include "points/selection.h"
#include "tests/support/experiments.h"
#include "tui/learn/learn_view.h"

#include <gsl/gsl_statistics_float.h>

static Engine *engine;
static GPtrArray *runs;

static int start(G_GNUC_UNUSED void **state)
{
    engine = engine_new(2, 0);
    runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    return 0;
}

static int stop(G_GNUC_UNUSED void **state)
{
    g_ptr_array_unref(runs);
    engine_free(engine);
    return 0;
}

static const void *value_of(const Stage *stage, Settings settings)
{
    Run *run = run_start(engine, &(Request){.stage = stage, .settings = settings}, 1);
    g_ptr_array_add(runs, run);
    g_autoptr(GError) error = NULL;
    const void *value = run_await(run, 0, &(Work){0}, &error);
    check(value, "%s", error->message);
    return value;
}

static const Step *step_called(const char *title)
{
    for (size_t i = 0; lesson_at(i); i++) {
        for (size_t j = 0; j < lesson_at(i)->step_count; j++) {
            if (g_str_equal(lesson_at(i)->steps[j].title, title))
                return &lesson_at(i)->steps[j];
        }
    }
    fail_msg("no step is called %s", title);
    return NULL;
}

static Settings with(Settings settings, const char *text)
{
    return step_settings(settings, LEARN_SETTINGS, text);
}

static Settings left_of(const char *title)
{
    return with((Settings){0}, step_called(title)->settings);
}

static Settings right_of(const char *title)
{
    const Settings left = left_of(title);
    return with(settings_with(left, &SETTING_EMBEDDER, settings_text(left, &SETTING_BESIDE)),
                step_called(title)->versus);
}

static const Fidelity *fidelity_of(Settings settings)
{
    return value_of(&STAGE_FIDELITY, settings);
}

static Matrix coordinates_of(Settings settings)
{
    return embedding_result_coordinates(value_of(&STAGE_EMBEDDING_RESULT, settings));
}

static double spread_of(Matrix points, size_t dim)
{
    return gsl_stats_float_sd(points.data + dim, points.stride, points.rows);
}

static double proportions_of(Settings settings)
{
    return spread_of(coordinates_of(settings), 0) / spread_of(coordinates_of(settings), 1);
}

static const Distances *geodesics_of(Settings settings)
{
    return value_of(&STAGE_DISTANCES, with(settings, "distances=geodesic"));
}

static const IsomapSteps *graph_of(Settings settings)
{
    return value_of(&STAGE_ISOMAP_STEPS, settings);
}

static void check_unrolled(Settings settings)
{
    check_between(fidelity_of(settings)->position_r, 0.97, 1.001);
    check_between(fidelity_of(settings)->width_r, 0.9, 1.001);
}

/* The roll is 89.4 long, by the arc length of its spiral. */
TEST(isomap)
{
    check_between((double)graph_of(left_of("Trust only short distances"))->isomap->edges, 75, 150);
    assert_int_equal(graph_of(left_of("Trust only short distances"))->short_circuits, 0);
    const IsomapSteps *steps = graph_of(left_of("Measure along the sheet"));
    assert_int_equal(steps->short_circuits, 0);
    check_between(steps->geodesic, 89, 95);
    check_between(steps->geodesic / steps->straight, 4.5, 5);
    check_between(steps->shares[0] + steps->shares[1], 0.975, 1);

    check_unrolled(left_of("Why PCA fails"));
    const Settings pca = right_of("Why PCA fails");
    check_between(fidelity_of(pca)->position_r, 0, 0.5);
    check_between(fidelity_of(pca)->width_r, 0, 0.2);
    const Matrix shadow = coordinates_of(pca), scaled = coordinates_of(with(pca, "method=mds"));
    for (size_t row = 0; row < shadow.rows; row++)
        check_near(matrix_row(shadow, row)[0], matrix_row(scaled, row)[0], 0.01);

    check_that(graph_of(left_of("Too many neighbours"))->short_circuits > 0);
    check_between(fidelity_of(left_of("Too many neighbours"))->position_r, 0, 0.6);
    check_unrolled(right_of("Too many neighbours"));
    const IsomapSteps *apart = graph_of(left_of("Too few neighbours"));
    check_that(apart->isomap->components > 10 && apart->geodesic > 1.2 * steps->geodesic);
}

/* The mean ratio of embedded to true distance along the width, of the pairs that face each other
 * across the middle of the roll, over that of the pairs near its ends. */
static double widening_of(Settings settings)
{
    const PointSet *set = value_of(&STAGE_POINT_SET, settings);
    const Matrix placed = coordinates_of(settings);
    double placed_sums[2] = {0}, true_sums[2] = {0};
    for (size_t row = 1; row < placed.rows; row++) {
        const bool is_middle = row > 9 * placed.rows / 20 && row < 11 * placed.rows / 20;
        if (!is_middle && row > placed.rows / 10 && row < 9 * placed.rows / 10)
            continue;
        placed_sums[is_middle] +=
            fabsf(matrix_row(placed, row)[1] - matrix_row(placed, row - 1)[1]);
        true_sums[is_middle] += fabsf(set->across[row] - set->across[row - 1]);
    }
    return placed_sums[1] / true_sums[1] / (placed_sums[0] / true_sums[0]);
}

/* The S-curve is 18 pi long and 16 wide. */
TEST(local_against_global)
{
    check_unrolled(right_of("Keep only the neighbourhoods"));
    check_near(proportions_of(left_of("Keep only the neighbourhoods")), 18 * G_PI / 16, 0.3);
    check_near(proportions_of(right_of("Keep only the neighbourhoods")), 1, 0.01);

    const Settings lle = right_of("The scale of the axes is lost");
    check_near(proportions_of(lle), 1, 0.01);
    check_between(1 - geodesics_of(lle)->residual_variance, 0.4, 0.8);
    check_between(1 - geodesics_of(lle)->rescaled_variance, 0.98, 1);
    const Settings ltsa = with(lle, "method=ltsa"), pca = with(lle, "method=pca");
    check_that(geodesics_of(ltsa)->rescaled_variance < 0.01 &&
               geodesics_of(pca)->rescaled_variance > 0.05);

    check_between(widening_of(left_of("A hole misleads the global method")), 1.3, 4);
    check_near(widening_of(right_of("A hole misleads the global method")), 1, 0.1);

    check_unrolled(left_of("Noise misleads the local ones"));
    check_between(fidelity_of(right_of("Noise misleads the local ones"))->width_r, 0, 0.3);

    /* A vibration twice as fast is the first one squared, less a constant. */
    const Matrix horseshoe = coordinates_of(right_of("Long and thin"));
    g_autofree float *squares = g_new(float, horseshoe.rows);
    for (size_t row = 0; row < horseshoe.rows; row++)
        squares[row] = powf(matrix_row(horseshoe, row)[0], 2);
    check_between(fabs(gsl_stats_float_correlation(squares, 1, horseshoe.data + 1, horseshoe.stride,
                                                   horseshoe.rows)),
                  0.9, 1);
    check_between(fidelity_of(right_of("Long and thin"))->width_r, 0, 0.2);

    const double flat = geodesics_of(left_of("Keep only the neighbourhoods"))->residual_variance;
    for (size_t i = 0; embedder_at(i); i++) {
        const Settings sphere =
            settings_with(left_of("No map is right"), &SETTING_EMBEDDER, embedder_choice(i)->name);
        check(geodesics_of(sphere)->rescaled_variance > 5 * flat, "%s", embedder_choice(i)->name);
    }
}

/* The mean distance to the nearest other point, over the mean distance to the fifteenth. */
static double evenness_of(Matrix coordinates)
{
    enum { COUNT = 15 };
    g_auto(Matrix) copy = matrix_copy(coordinates);
    const Points points = points_of(copy);
    g_autofree Ranked *nearest =
        distance_nearest(DISTANCE_EUCLIDEAN, &points, NULL, COUNT, &(Work){0}, NULL);
    double sums[2] = {0};
    for (size_t row = 0; row < copy.rows; row++) {
        for (size_t i = 0; i < 2; i++)
            sums[i] += distance_of_pair(DISTANCE_EUCLIDEAN, &points, row,
                                        ranked_index(nearest[row * COUNT + i * (COUNT - 1)]));
    }
    return sums[0] / sums[1];
}

TEST(how_tsne_and_umap_mislead)
{
    const Fidelity *tsne = fidelity_of(left_of("Sizes and gaps mean little")),
                   *pca = fidelity_of(right_of("Sizes and gaps mean little")),
                   *umap = fidelity_of(left_of("UMAP does the same"));
    check_near(tsne->truly.sizes, 6, 0.5);
    check_near(tsne->truly.gaps, 5.8, 0.2);
    check_near(pca->shown.sizes, tsne->truly.sizes, 0.5);
    check_near(pca->shown.gaps, tsne->truly.gaps, 0.1);
    check_that(tsne->shown.sizes < 1.5 && tsne->shown.gaps < 2);
    check_that(umap->shown.sizes < 2 && umap->shown.gaps < 3.5);
    check_that(tsne->quality.trustworthiness > pca->quality.trustworthiness);
    assert_int_equal(
        ((const EmbeddingResult *)value_of(&STAGE_EMBEDDING_RESULT, left_of("UMAP does the same")))
            ->components,
        3);

    const Fidelity *isomap = fidelity_of(right_of("Density is hidden"));
    check_near(isomap->shown.sizes, isomap->truly.sizes, 0.3);
    check_between(fidelity_of(left_of("Density is hidden"))->shown.sizes, 1,
                  0.6 * isomap->truly.sizes);

    check_that(evenness_of(coordinates_of(left_of("Clusters that are not there"))) <
               0.6 * evenness_of(coordinates_of(right_of("Clusters that are not there"))));

    const Distances *bent = value_of(&STAGE_DISTANCES, left_of("Near is kept, and far is not")),
                    *straight =
                        value_of(&STAGE_DISTANCES, right_of("Near is kept, and far is not"));
    check_that(tsne->quality.continuity > 0.98 && bent->rescaled_variance > 0.1 &&
               straight->residual_variance < 0.01);
}

static double mean_misplacement(Settings settings)
{
    const Shading *shading = value_of(&STAGE_MISPLACEMENT, settings);
    return gsl_stats_float_mean(shading->shades, 1, settings_count(settings, &SETTING_POINTS));
}

TEST(pictures)
{
    const PointSet *set = value_of(&STAGE_POINT_SET, left_of("A picture is a point"));
    assert_int_equal(set->points.cols, 256);
    assert_int_equal(item_kind_of(set->table), ITEM_PICTURE);
    check_unrolled(left_of("A manifold of pictures"));

    const Settings spot = left_of("How many dimensions?");
    check_near(*(const double *)value_of(&STAGE_DIMENSION, spot), 2, 0.2);
    const Curve *isomap = value_of(&STAGE_CURVE, with(spot, "distances=geodesic")),
                *pca = value_of(&STAGE_CURVE, with(spot, "distances=geodesic method=pca"));
    assert_int_equal(curve_elbow(isomap, curve_best_yardstick(isomap)), 2);
    check_that(curve_elbow(pca, curve_best_yardstick(pca)) > 5);
    check_that(mean_misplacement(right_of("Where is the plot wrong?")) >
               2 * mean_misplacement(left_of("Where is the plot wrong?")));
}

static const Placement *placement_of(Settings settings)
{
    return value_of(&STAGE_PLACING, settings_with(settings, &SETTING_PART, PART_TRAINING));
}

TEST(new_points)
{
    const Placement *roll = placement_of(left_of("Placing new points"));
    assert_int_equal(point_table_count(roll->table), 800 / HELD_OUT_ONE_IN);
    check_between(roll->fit.kept, 0.8, 1);

    /* Over several seeds, so that the leak is no accident of one. */
    for (long long seed = 0; seed < 3; seed++) {
        const Placement *tsne = placement_of(
            settings_with_number(left_of("Fitting on test points is a leak"), &SETTING_SEED, seed));
        check(tsne->leaked.kept > tsne->fit.kept, "seed %lld: %g against %g", seed,
              tsne->leaked.kept, tsne->fit.kept);
        const Settings pca = settings_with_number(left_of("PCA leaks too"), &SETTING_SEED, seed);
        const Matrix fitted = coordinates_of(settings_with(pca, &SETTING_PART, PART_TRAINING));
        check_between(spread_of(placement_of(pca)->embedding.coordinates, 0) / spread_of(fitted, 0),
                      0, 0.7);
    }
}

enum { SUBJECTS = 12, TRAINING_SUBJECTS = 6 };

/* Runs a step about ears on CIPIC, and gives the numbers in its finding. */
static void find_on_cipic(Settings settings, const char *title, double *numbers, size_t count)
{
    const Step *step = step_called(title);
    const Study *study = step->ears->study;
    g_autofree char *folder = real_data("cipic");
    dataset_register(engine, locate_open(folder, NULL), &settings, &SETTING_DATA);
    EarCases cases = {.count = 1 + (step->versus != NULL)};
    for (size_t i = 0; i < cases.count; i++) {
        settings = step_settings(settings, study->settings, i ? step->versus : step->settings);
        check_that(experiment_prepare(&cases.experiments[i], engine, study, settings, NULL));
        g_autoptr(GArray) requests = requests_new();
        step->ears->add_requests(&cases.experiments[i], requests);
        cases.runs[i] = run_to_end(engine, (const void *)requests->data, requests->len);
        g_ptr_array_add(runs, cases.runs[i]);
    }
    g_autofree char *finding = step->ears->finding(&cases);
    char *next = finding;
    for (size_t i = 0; i < count; i++) {
        next = strpbrk(next, "0123456789");
        check(next, "%s", finding);
        numbers[i] = g_ascii_strtod(next, &next);
    }
}

/* The same on a few of its subjects. */
static void find_on_ears(const char *title, double *numbers, size_t count)
{
    const Settings two_folds = settings_with((Settings){0}, &SETTING_FOLDS, "2");
    find_on_cipic(settings_with_number(two_folds, &SETTING_SUBJECTS, SUBJECTS), title, numbers,
                  count);
}

TEST(hrtfs)
{
    enum { COMPONENTS, FIRST_R = 3, GRAPH_NUMBERS };
    double nearness[GRAPH_NUMBERS], criteria[GRAPH_NUMBERS], predicted_db[3], own_place_db[2];
    find_on_ears("HRTFs by nearness alone", nearness, GRAPH_NUMBERS);
    find_on_ears("Criterion 3: neighbouring directions", criteria, GRAPH_NUMBERS);
    check_near(criteria[COMPONENTS], 2 * TRAINING_SUBJECTS, 0);
    find_on_ears("Criterion 1: other subjects", criteria, GRAPH_NUMBERS);
    check_near(criteria[COMPONENTS], 2, 0);
    find_on_ears("Criterion 2: the mirrored ear", criteria, GRAPH_NUMBERS);
    check_near(criteria[COMPONENTS], 1, 0);
    check_that(criteria[FIRST_R] > 0.85 && nearness[FIRST_R] < 0.7);
    find_on_ears("From a picture to a prediction", predicted_db, 3);
    find_on_ears("Where the error comes from", own_place_db, 2);
    check_between(own_place_db[0] - own_place_db[1], 0.3, 2);
    check_between(predicted_db[0] - own_place_db[0], 0, predicted_db[1] - own_place_db[1]);
}

TEST(how_to_fool_yourself)
{
    enum { BLURRED_DB, RESTORED_DB, BLURRED_PERCENT, RESTORED_PERCENT, HEARING_NUMBERS };
    double r[3], hearing[HEARING_NUMBERS], leaked[2], honest[3];
    find_on_ears("A picture without data", r, 3);
    check_that(r[1] > 0.85 && r[2] > 0.85);
    find_on_ears("The best SD is not the best ear", hearing, HEARING_NUMBERS);
    check_that(hearing[RESTORED_DB] > hearing[BLURRED_DB] &&
               hearing[RESTORED_PERCENT] < hearing[BLURRED_PERCENT]);
    find_on_ears("Too good to be true", leaked, 2);
    check_near(leaked[1], 0, 0.01);
    find_on_ears("The same without the leak", honest, 3);
    check_near(honest[0], SUBJECTS - 1, 2);
    check_that(honest[1] > honest[2]);
}

/* Isomap beats its rival and still loses to the mean, which only ridge regression beats. */
TEST(always_show_the_mean)
{
    enum { ISOMAP, PCA, RIDGE, MEAN, PREDICTORS };
    double sd_db[PREDICTORS];
    find_on_cipic((Settings){0}, "Always show the mean", sd_db, PREDICTORS);
    check_near(sd_db[PCA] - sd_db[ISOMAP], 0.3, 0.15);
    check_that(sd_db[ISOMAP] > sd_db[MEAN]);
    check_near(sd_db[MEAN] - sd_db[RIDGE], 0.1, 0.05);
}

#define ENGINE_CASE(name) cmocka_unit_test_setup_teardown(name, start, stop)

RUN_TESTS(ENGINE_CASE(isomap), ENGINE_CASE(local_against_global),
          ENGINE_CASE(how_tsne_and_umap_mislead), ENGINE_CASE(pictures), ENGINE_CASE(new_points),
          ENGINE_CASE(hrtfs), ENGINE_CASE(how_to_fool_yourself), ENGINE_CASE(always_show_the_mean))
