/* The methods of study 2, and its planner, on small made-up problems. */
#include "experiment/planner.h"
#include "experiment/study.h"
#include "methods/sparse/latent.h"
#include "tests/support/each_kernel.h"

#include <gsl/gsl_linalg.h>

enum { DIRECTIONS = 60, ROWS = EAR_COUNT * DIRECTIONS, SUBJECTS = 6, HEADS = 2 * SUBJECTS };

/* Training heads and a listener of white noise, who is measured in a shuffled order. */
typedef struct Fixture {
    Heads *all;
    Head heads[HEADS], truth;
    uint32_t *order;
    Settings settings;
} Fixture;

static void set(Fixture *fixture, const char *name, const char *text)
{
    fixture->settings =
        settings_with(fixture->settings, setting_named(STUDY_SPARSE.settings, name), text);
}

static Fixture *fixture_new(size_t bins)
{
    g_autoptr(gsl_rng) random = random_new(5);
    Direction directions[DIRECTIONS];
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const double azimuth_deg = 360 * gsl_rng_uniform(random);
        directions[i] = direction_from_spherical(
            azimuth_deg, asin(2 * gsl_rng_uniform(random) - 1) * 180 / G_PI);
    }
    Fixture *fixture = g_new0(Fixture, 1);
    fixture->all = heads_new(directions, DIRECTIONS, bins, HEADS + 1);
    g_auto(Matrix) noise = random_matrix(random, fixture->all->spectra_db.rows, bins);
    memcpy(fixture->all->spectra_db.data, noise.data, matrix_bytes(noise));
    memcpy(fixture->heads, fixture->all->at, sizeof fixture->heads);
    fixture->truth = fixture->all->at[HEADS];
    fixture->order = random_permutation(random, DIRECTIONS);
    set(fixture, "lvm-steps", "5");
    return fixture;
}

static Fixture *fixture_for(const Method *method)
{
    return fixture_new(method->keeps_to_paper_band ? PAPER_BINS : FULL_BINS);
}

static void fixture_free(Fixture *fixture)
{
    heads_free(fixture->all);
    g_free(fixture->order);
    g_free(fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

/* NULL past the last. */
static const Method *completer_at(size_t index)
{
    const Choice *choice = SETTING_METHODS.choice(index);
    return choice ? method_named(choice->name) : NULL;
}

static Heads *complete(Fixture *fixture, const Method *method, Counts counts)
{
    g_autoptr(Head) mean = heads_mean(fixture->heads, SUBJECTS),
                    known = head_select(&fixture->truth, fixture->order, counts_most(&counts));
    uint32_t people[SUBJECTS];
    for (uint32_t i = 0; i < SUBJECTS; i++)
        people[i] = i;
    const Split split = {.home_count = SUBJECTS,
                         .people = people,
                         .people_count = SUBJECTS,
                         .home_people = SUBJECTS};
    const TrainingSet training = {
        .split = &split, .count = SUBJECTS, .heads = fixture->heads, .mean = mean};
    const Call call = {.settings = fixture->settings};
    const Problem problem = {.call = &call,
                             .training = &training,
                             .known = known,
                             .order = fixture->order,
                             .counts = counts};
    Heads *out = heads_new(mean->directions, DIRECTIONS, mean->spectra_db.cols, counts.length);
    memset(out->spectra_db.data, 0, matrix_bytes(out->spectra_db));
    check(method->predict(&problem, out, NULL), "%s failed", method->choice.name);
    return out;
}

/* A head's value, counted over all its rows and bins. */
static float *value_at(const Head *head, size_t index)
{
    return matrix_row(head->spectra_db, index / head->spectra_db.cols) +
           index % head->spectra_db.cols;
}

static void check_heads_agree(const Head *a, const Head *b, double tolerance)
{
    for (size_t i = 0; i < ROWS * a->spectra_db.cols; i++)
        check_near(*value_at(a, i), *value_at(b, i), tolerance);
}

/* A polynomial of degree 3 in x, y and z is a sum of harmonics up to that order. */
TEST(harmonics_recover_a_band_limited_field)
{
    g_autoptr(Fixture) fixture = fixture_new(PAPER_BINS);
    for (size_t i = 0; i < ROWS * PAPER_BINS; i++) {
        const Direction at = fixture->truth.directions[i / PAPER_BINS % DIRECTIONS];
        *value_at(&fixture->truth, i) =
            (float)(3 + at.x * at.y * at.z * (double)(i % PAPER_BINS % 9) - 2 * at.y +
                    pow(at.z, 3) + at.x * at.x);
    }
    set(fixture, "sh-order", "3");
    set(fixture, "sh-penalty", "0");
    g_autoptr(Heads) out = complete(fixture, method_named("sh"), (Counts){1, {30}});
    check_heads_agree(out->at, &fixture->truth, 1e-4);
}

TEST(lmmse_recovers_a_mix_of_training_subjects_from_either_side_of_their_number)
{
    g_autoptr(Fixture) fixture = fixture_new(PAPER_BINS);
    const Head *heads = fixture->heads;
    for (size_t i = 0; i < ROWS * PAPER_BINS; i++)
        *value_at(&fixture->truth, i) = 1.5F * *value_at(&heads[0], i) - *value_at(&heads[2], i) +
                                        0.5F * *value_at(&heads[5], i);
    g_autoptr(Heads) out =
        complete(fixture, method_named("lmmse"), (Counts){2, {SUBJECTS - 1, 20}});
    check_heads_agree(&out->at[1], &fixture->truth, 1e-4);
    size_t close = 0;
    for (size_t i = 0; i < ROWS * PAPER_BINS; i++)
        close += fabsf(*value_at(out->at, i) - *value_at(&fixture->truth, i)) < 1e-2F;
    /* A square system is now and then ill-conditioned. */
    check_between((double)close / (ROWS * PAPER_BINS), 0.98, 1);
}

/* The counts reach one vector of candidates, and more than a kernel keeps in registers. */
TEST(selection_finds_the_one_measurement_that_matters)
{
    static const size_t counts[] = {4, 12, 58};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(Fixture) fixture = fixture_new(PAPER_BINS);
        const size_t source = fixture->order[counts[i] - 1],
                     target = fixture->order[DIRECTIONS - 1];
        for (const Head *head = fixture->all->at; head < fixture->all->at + fixture->all->count;
             head++) {
            for (size_t bin = 0; bin < PAPER_BINS; bin++)
                head_spectrum(head, EAR_RIGHT, target)[bin] =
                    7 - 2 * head_spectrum(head, EAR_RIGHT, source)[bin];
        }
        g_autoptr(Heads) out =
            complete(fixture, method_named("lmmse-aic"), (Counts){1, {counts[i]}});
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            check_near(head_spectrum(out->at, EAR_RIGHT, target)[bin],
                       head_spectrum(&fixture->truth, EAR_RIGHT, target)[bin], 1e-3);
    }
}

/* Equations 7 to 9 as the paper has them, with the posterior written out. Both results
 * are zeros. */
static void step_by_posterior(const LatentModel *model, Matrix magnitudes, Matrix bases,
                              Matrix weights)
{
    for (size_t i = 0; i < magnitudes.rows * magnitudes.cols; i++) {
        const size_t direction = i / magnitudes.cols, subject = i % magnitudes.cols;
        const float *entries = matrix_row(model->bases, direction);
        float total = 0;
        for (size_t basis = 0; basis < bases.cols; basis++)
            total += entries[basis] * matrix_row(model->weights, basis)[subject];
        for (size_t basis = 0; basis < bases.cols; basis++) {
            const float posterior =
                entries[basis] * matrix_row(model->weights, basis)[subject] / total;
            matrix_row(bases, direction)[basis] +=
                posterior * matrix_row(magnitudes, direction)[subject];
            matrix_row(weights, basis)[subject] +=
                posterior * matrix_row(magnitudes, direction)[subject];
        }
    }
    for (size_t basis = 0; basis < bases.cols; basis++) {
        float total = 0;
        for (size_t direction = 0; direction < bases.rows; direction++)
            total += matrix_row(bases, direction)[basis];
        for (size_t direction = 0; direction < bases.rows; direction++)
            matrix_row(bases, direction)[basis] /= total;
    }
}

static void check_in_proportion(Matrix actual, Matrix expected)
{
    for (size_t row = 0; row < expected.rows; row++) {
        for (size_t col = 0; col < expected.cols; col++)
            check_near(matrix_row(actual, row)[col] / matrix_row(expected, row)[col], 1, 1e-4);
    }
}

TEST(a_step_of_the_latent_model_is_one_of_expectation_and_maximization)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        const size_t subjects = 1 + 6 * seed, count = 1 + 7 * seed % 40, directions = 37 + seed;
        g_auto(Matrix) magnitudes = matrix_new_in_lines(directions, subjects);
        for (size_t i = 0; i < directions * subjects; i++)
            matrix_row(magnitudes, i / subjects)[i % subjects] = (float)gsl_rng_uniform_pos(random);
        g_auto(LatentModel) model = latent_new(subjects, count, directions, seed);
        for (size_t step = 0; step < 3; step++) {
            g_auto(Matrix) bases = matrix_new(directions, count),
                           weights = matrix_new(count, subjects);
            step_by_posterior(&model, magnitudes, bases, weights);
            latent_fit(&model, magnitudes, 1);
            check_in_proportion(model.bases, bases);
            check_in_proportion(model.weights, weights);
        }
    }
}

TEST(a_count_sees_only_its_own_measurements)
{
    for (size_t index = 0; completer_at(index); index++) {
        const Method *method = completer_at(index);
        g_autoptr(Fixture) fixture = fixture_for(method);
        g_autoptr(Heads) before = complete(fixture, method, (Counts){2, {4, 9}});
        for (size_t i = 4; i < DIRECTIONS; i++) {
            for (Ear ear = 0; ear < EAR_COUNT; ear++) {
                float *spectrum_db = head_spectrum(&fixture->truth, ear, fixture->order[i]);
                row_add(spectrum_db, -4, spectrum_db, fixture->truth.spectra_db.stride);
            }
        }
        g_autoptr(Heads) after = complete(fixture, method, (Counts){2, {4, 9}}),
                         alone = complete(fixture, method, (Counts){1, {4}});
        check_heads_agree(before->at, after->at, 0);
        check_heads_agree(before->at, alone->at, 5e-3);
    }
}

TEST(a_singular_covariance_gives_no_nan)
{
    for (size_t index = 0; completer_at(index); index++) {
        const Method *method = completer_at(index);
        g_autoptr(Fixture) fixture = fixture_for(method);
        set(fixture, "lmmse-ridge", "0");
        set(fixture, "sh-penalty", "0");
        fixture->all->directions[fixture->order[1]] = fixture->all->directions[fixture->order[0]];
        for (size_t distinct = 1; distinct <= 2; distinct++) {
            for (size_t i = 0; i < HEADS; i++)
                fixture->heads[i] = fixture->all->at[i % distinct];
            g_autoptr(Heads) out = complete(fixture, method, (Counts){3, {1, 3, 12}});
            for (size_t i = 0; i < out->spectra_db.rows * out->spectra_db.stride; i++)
                check(isfinite(out->spectra_db.data[i]), "%s", method->choice.name);
        }
    }
}

static gsl_matrix *covariance_of(const Head *heads, Ear ear)
{
    g_autoptr(Head) mean = heads_mean(heads, HEADS);
    gsl_matrix *covariance = gsl_matrix_calloc(DIRECTIONS, DIRECTIONS);
    for (size_t i = 0; i < HEADS * PAPER_BINS; i++) {
        double gaps[DIRECTIONS];
        for (size_t a = 0; a < DIRECTIONS; a++)
            gaps[a] = head_spectrum(&heads[i % HEADS], ear, a)[i / HEADS] -
                      head_spectrum(mean, ear, a)[i / HEADS];
        for (size_t a = 0; a < (size_t)DIRECTIONS * DIRECTIONS; a++)
            covariance->data[a] += gaps[a / DIRECTIONS] * gaps[a % DIRECTIONS];
    }
    return covariance;
}

/* Of the first `scored` directions, by solving the whole system. Noise adds a tenth to
 * a variance. */
static double variance_explained(const gsl_matrix *covariance, size_t scored, const uint32_t *picks,
                                 size_t count)
{
    gsl_matrix *among = gsl_matrix_alloc(count, count);
    for (size_t i = 0; i < count * count; i++)
        among->data[i] = gsl_matrix_get(covariance, picks[i / count], picks[i % count]) *
                         (i / count == i % count ? 1.1 : 1);
    gsl_linalg_cholesky_decomp1(among);
    gsl_linalg_cholesky_invert(among);
    double sum = 0;
    for (size_t target = 0; target < scored; target++) {
        for (size_t i = 0; i < count * count; i++)
            sum += gsl_matrix_get(covariance, target, picks[i / count]) * among->data[i] *
                   gsl_matrix_get(covariance, target, picks[i % count]);
    }
    gsl_matrix_free(among);
    return sum;
}

TEST(each_step_of_a_plan_explains_as_much_as_any_other_could)
{
    enum { SCORED = 40, CANDIDATES = 25, STEPS = 8 };
    g_autoptr(Fixture) fixture = fixture_new(PAPER_BINS);
    g_autoptr(gsl_rng) random = random_new(2);
    g_auto(Matrix) blend = random_matrix(random, DIRECTIONS, DIRECTIONS);
    for (size_t i = 0; i < (size_t)HEADS * EAR_COUNT; i++) {
        const Matrix ear = head_ear(&fixture->heads[i / EAR_COUNT], (Ear)(i % EAR_COUNT));
        g_auto(Matrix) noise = matrix_copy(ear);
        const size_t sources = i % EAR_COUNT ? 9 : 20;
        matrix_multiply(PRODUCT_AB, 1, matrix_cols(blend, 0, sources),
                        matrix_rows(noise, 0, sources), 1, ear);
    }
    gsl_matrix *left = covariance_of(fixture->heads, EAR_LEFT),
               *right = covariance_of(fixture->heads, EAR_RIGHT);
    g_autoptr(GArray) plan =
        plan_measurements(fixture->heads, HEADS, SCORED, fixture->order, CANDIDATES);
    assert_int_equal(plan->len, CANDIDATES);
    uint32_t picks[STEPS];
    bool is_taken[DIRECTIONS] = {false};
    for (size_t step = 0; step < STEPS; step++) {
        double most = 0;
        uint32_t best = 0;
        for (size_t i = 0; i < CANDIDATES; i++) {
            picks[step] = fixture->order[i];
            const double explained = variance_explained(left, SCORED, picks, step + 1) +
                                     variance_explained(right, SCORED, picks, step + 1);
            if (!is_taken[picks[step]] && explained > most) {
                most = explained;
                best = picks[step];
            }
        }
        assert_int_equal(g_array_index(plan, uint32_t, step), best);
        picks[step] = best;
        is_taken[best] = true;
    }
    gsl_matrix_free(left);
    gsl_matrix_free(right);
}

RUN_TESTS_WITH_EACH_KERNEL(
    CASE(harmonics_recover_a_band_limited_field),
    CASE(lmmse_recovers_a_mix_of_training_subjects_from_either_side_of_their_number),
    CASE(selection_finds_the_one_measurement_that_matters),
    CASE(a_step_of_the_latent_model_is_one_of_expectation_and_maximization),
    CASE(a_count_sees_only_its_own_measurements), CASE(a_singular_covariance_gives_no_nan),
    CASE(each_step_of_a_plan_explains_as_much_as_any_other_could))
