/* The methods of study 2 on small made-up problems. */
#include "complete/latent.h"
#include "complete/sparse_study.h"
#include "tests/support/sofa_files.h"

enum { DIRECTIONS = 60, ROWS = EAR_COUNT * DIRECTIONS, SUBJECTS = 6 };

typedef struct Fixture {
    Direction directions[DIRECTIONS];
    Matrix all, heads[2 * SUBJECTS], truth;
    Settings settings;
} Fixture;

static Fixture *fixture_new(void)
{
    g_autoptr(gsl_rng) random = random_new(5);
    Fixture *fixture = g_new(Fixture, 1);
    fixture->all = random_matrix(random, (size_t)(2 * SUBJECTS + 1) * ROWS, PAPER_BINS);
    for (size_t i = 0; i < DIRECTIONS; i++)
        fixture->directions[i] = direction_from_spherical(
            360 * gsl_rng_uniform(random), asin(2 * gsl_rng_uniform(random) - 1) * 180 / G_PI);
    for (size_t i = 0; i < G_N_ELEMENTS(fixture->heads); i++)
        fixture->heads[i] = matrix_rows(fixture->all, (i + 1) * ROWS, ROWS);
    fixture->truth = matrix_rows(fixture->all, 0, ROWS);
    fixture->settings = settings_default();
    fixture->settings.lvm_steps = 5;
    return fixture;
}

static void fixture_free(Fixture *fixture)
{
    matrix_clear(&fixture->all);
    g_free(fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

static Matrix complete(const Fixture *fixture, size_t method, Counts counts)
{
    const Completion problem = {fixture->directions,
                                DIRECTIONS,
                                fixture->heads,
                                SUBJECTS,
                                matrix_rows(fixture->truth, 0, EAR_COUNT * counts_most(&counts)),
                                counts,
                                &fixture->settings,
                                &ALONE};
    const Matrix out = matrix_new(counts.length * ROWS, PAPER_BINS);
    check_that(method_at(method)->complete(&problem, out, NULL));
    return out;
}

static void check_heads_agree(Matrix a, Matrix b, double tolerance)
{
    for (size_t i = 0; i < ROWS * PAPER_STRIDE; i++)
        check_near(a.data[i], b.data[i], tolerance);
}

/* A polynomial of degree 3 in x, y and z is a sum of harmonics up to that order. */
TEST(harmonics_recover_a_band_limited_field)
{
    g_autoptr(Fixture) fixture = fixture_new();
    for (size_t i = 0; i < ROWS * PAPER_BINS; i++) {
        const Direction at = fixture->directions[i / PAPER_BINS / EAR_COUNT];
        matrix_row(fixture->truth, i / PAPER_BINS)[i % PAPER_BINS] =
            (float)(3 + at.x * at.y * at.z * (double)(i % PAPER_BINS % 9) - 2 * at.y +
                    pow(at.z, 3) + at.x * at.x);
    }
    fixture->settings.sh_order = 3;
    fixture->settings.sh_penalty = 0;
    g_auto(Matrix) out = complete(fixture, method_named("sh"), (Counts){1, {30}});
    check_heads_agree(out, fixture->truth, 1e-4);
}

TEST(lmmse_recovers_a_mix_of_training_subjects_from_either_side_of_their_number)
{
    g_autoptr(Fixture) fixture = fixture_new();
    for (size_t i = 0; i < ROWS * PAPER_STRIDE; i++)
        fixture->truth.data[i] = 1.5F * fixture->heads[0].data[i] - fixture->heads[2].data[i] +
                                 0.5F * fixture->heads[5].data[i];
    g_auto(Matrix) out = complete(fixture, method_named("lmmse"), (Counts){2, {SUBJECTS - 1, 20}});
    check_heads_agree(matrix_rows(out, ROWS, ROWS), fixture->truth, 1e-4);
    size_t close = 0;
    for (size_t i = 0; i < ROWS * PAPER_STRIDE; i++)
        close += fabsf(out.data[i] - fixture->truth.data[i]) < 1e-2F;
    check_between((double)close / (ROWS * PAPER_STRIDE), 0.98,
                  1); /* a square system is now and then ill-conditioned */
}

TEST(selection_finds_the_one_measurement_that_matters)
{
    g_autoptr(Fixture) fixture = fixture_new();
    for (size_t first = 0; first < fixture->all.rows; first += ROWS) {
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            matrix_row(fixture->all, first + 100)[bin] =
                7 - 2 * matrix_row(fixture->all, first + 6)[bin];
    }
    g_auto(Matrix) out = complete(fixture, method_named("lmmse-aic"), (Counts){1, {12}});
    for (size_t bin = 0; bin < PAPER_BINS; bin++)
        check_near(matrix_row(out, 100)[bin], matrix_row(fixture->truth, 100)[bin], 1e-3);
}

static double log_likelihood(const LatentModel *model, Matrix magnitudes)
{
    double sum = 0;
    for (size_t i = 0; i < magnitudes.rows * magnitudes.cols; i++) {
        const float *weights = matrix_row(model->weights, i / magnitudes.cols);
        double mixed = 0, total = 0;
        for (size_t basis = 0; basis < model->bases.rows; basis++) {
            mixed += weights[basis] * matrix_row(model->bases, basis)[i % magnitudes.cols];
            total += weights[basis];
        }
        sum +=
            matrix_row(magnitudes, i / magnitudes.cols)[i % magnitudes.cols] * log(mixed / total);
    }
    return sum;
}

TEST(the_latent_models_likelihood_never_falls)
{
    for (uint64_t seed = 0; seed < 5; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        g_auto(Matrix) magnitudes = random_matrix(random, 12, 37);
        for (size_t i = 0; i < magnitudes.rows * magnitudes.cols; i++)
            matrix_row(magnitudes, i / 37)[i % 37] = expf(matrix_row(magnitudes, i / 37)[i % 37]);
        g_auto(LatentModel) model = latent_new(12, 5, 37, seed);
        double before = log_likelihood(&model, magnitudes);
        for (size_t step = 0; step < 50; step++) {
            latent_fit(&model, magnitudes, 1);
            const double after = log_likelihood(&model, magnitudes);
            check_that(after > before);
            before = after;
        }
    }
}

TEST(a_count_sees_only_its_own_measurements)
{
    for (size_t method = 0; method < method_count(); method++) {
        g_autoptr(Fixture) fixture = fixture_new();
        g_auto(Matrix) before = complete(fixture, method, (Counts){2, {4, 9}});
        for (size_t i = (size_t)EAR_COUNT * 4 * PAPER_STRIDE; i < ROWS * PAPER_STRIDE; i++)
            fixture->truth.data[i] *= -3;
        g_auto(Matrix) after = complete(fixture, method, (Counts){2, {4, 9}}),
                       alone = complete(fixture, method, (Counts){1, {4}});
        check_heads_agree(before, after, 0);
        check_heads_agree(before, alone, 5e-3);
    }
}

TEST(a_singular_covariance_gives_no_nan)
{
    g_autoptr(Fixture) fixture = fixture_new();
    fixture->settings.lmmse_ridge = fixture->settings.sh_penalty = 0;
    fixture->directions[1] = fixture->directions[0];
    for (size_t distinct = 1; distinct <= 2; distinct++) {
        for (size_t i = 0; i < G_N_ELEMENTS(fixture->heads); i++)
            fixture->heads[i] = matrix_rows(fixture->all, (1 + i % distinct) * ROWS, ROWS);
        for (size_t method = 0; method < method_count(); method++) {
            g_auto(Matrix) out = complete(fixture, method, (Counts){3, {1, 3, 12}});
            for (size_t i = 0; i < out.rows * out.stride; i++)
                check(isfinite(out.data[i]), "%s", method_at(method)->choice.name);
        }
    }
}

static const GArray *spared;

/* Spoils the first subject everywhere but at the spared directions. */
static Responses *read_spoiled(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    Responses *responses = simulated_responses(subject->person, 23);
    for (size_t direction = 0;
         spared && subject->person == 0 && direction < responses->direction_count; direction++) {
        bool is_spared = false;
        for (size_t i = 0; i < spared->len; i++)
            is_spared |= g_array_index(spared, uint32_t, i) == direction;
        for (Ear ear = 0; ear < EAR_COUNT && !is_spared; ear++)
            responses_at(responses, ear, direction)[40] += 0.5F;
    }
    return responses;
}

static Run *preview_all(Engine *engine, const Settings *settings)
{
    Job jobs[METHOD_LIMIT];
    for (size_t method = 0; method < method_count(); method++)
        jobs[method] = (Job){method_task(method, 0), {&STAGE_PREVIEW}};
    Run *run = run_start(engine, settings, jobs, method_count());
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FINISHED);
    return run;
}

/* Returns how many methods' guesses change with the test subject's unmeasured directions. */
static size_t methods_that_peek(const char *layout, bool leaks)
{
    g_autoptr(Responses) sample = simulated_responses(0, 23);
    g_autoptr(Dataset) dataset =
        dataset_new("test", NULL, g_steal_pointer(&sample->directions), sample->direction_count);
    dataset->read = read_spoiled;
    for (size_t i = 0; i < 5; i++)
        dataset_add(dataset, "someone", "nowhere", NULL);
    Settings settings = settings_default();
    settings.leak = leaks;
    settings.lvm_steps = 3;
    check_that(setting_parse(setting_named("layout"), layout, &settings, NULL) &&
               setting_parse(setting_named("measurements"), "4", &settings, NULL));
    g_autoptr(Engine) first = engine_new(dataset, 1, 0), second = engine_new(dataset, 3, 0);
    spared = NULL;
    g_autoptr(Run) plain = preview_all(first, &settings);
    spared = ((const Preview *)run_value(plain, 0, &STAGE_PREVIEW))->measured;
    g_autoptr(Run) spoiled = preview_all(second, &settings);
    size_t peeking = 0;
    for (size_t method = 0; method < method_count(); method++) {
        const Preview *a = run_value(plain, method, &STAGE_PREVIEW),
                      *b = run_value(spoiled, method, &STAGE_PREVIEW);
        check_that(!matrices_are_equal(a->truth_db, b->truth_db));
        peeking += !matrices_are_equal(a->guess_db, b->guess_db);
    }
    return peeking;
}

TEST(no_method_or_plan_sees_the_unmeasured_directions_unless_leaked)
{
    assert_int_equal(methods_that_peek("spread", false), 0);
    assert_int_equal(methods_that_peek("planned", false), 0);
    assert_int_equal(methods_that_peek("spread", true),
                     method_count() - 2); /* two methods use no training data */
}

RUN_TESTS(CASE(harmonics_recover_a_band_limited_field),
          CASE(lmmse_recovers_a_mix_of_training_subjects_from_either_side_of_their_number),
          CASE(selection_finds_the_one_measurement_that_matters),
          CASE(the_latent_models_likelihood_never_falls),
          CASE(a_count_sees_only_its_own_measurements), CASE(a_singular_covariance_gives_no_nan),
          CASE(no_method_or_plan_sees_the_unmeasured_directions_unless_leaked))
