/* On real ears the features add so little that a method which ignored them would pass. Here one
 * feature sets a listener's level, and no other says anything. */
#include "datasets/simulated.h"
#include "tests/support/experiments.h"

#include <gsl/gsl_randist.h>

static const double DB_PER_DEVIATION = 10;

static Responses *(*read_plainly)(const Subject *subject, GError **error);

static Responses *read_planted(const Subject *subject, GError **error)
{
    const Subject usual = {.name = subject->name,
                           .anthropometry = dataset_subject(subject->dataset, 0)->anthropometry};
    Responses *responses = read_plainly(&usual, error);
    const Feature *feature = &FEATURES[PINNA_HEIGHT];
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const double deviations =
            (anthropometry_at(&subject->anthropometry, PINNA_HEIGHT, ear) - feature->typical) /
            feature->spread;
        const float gain = (float)pow(10, DB_PER_DEVIATION * deviations / 20);
        for (size_t i = 0; i < responses->direction_count; i++) {
            for (size_t time = 0; time < responses->samples.cols; time++)
                responses_at(responses, ear, i)[time] *= gain;
        }
    }
    return responses;
}

/* The simulated features all follow a listener's size, so the others would give this one away. */
static void redraw_pinna_heights(const Dataset *dataset)
{
    const Feature *feature = &FEATURES[PINNA_HEIGHT];
    g_autoptr(gsl_rng) random = random_new(1);
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        Subject *subject = dataset->subjects->pdata[i];
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            subject->anthropometry.slots[feature_slot(PINNA_HEIGHT, ear)] =
                feature->typical + feature->spread * gsl_ran_flat(random, -1.7, 1.7);
    }
}

static Result *study_with(Engine *engine, const char *more)
{
    Dataset *dataset = simulated_open(24);
    redraw_pinna_heights(dataset);
    read_plainly = dataset->read;
    dataset->read = read_planted;
    g_autofree char *words =
        g_strconcat("folds=3 only-fold=1 hidden=8 landmarks=32 conditions=full-iso,full-pca,ridge ",
                    more, NULL);
    const Experiment experiment = experiment_on(engine, dataset, &STUDY_ANTHROPOMETRIC,
                                                settings_from(&STUDY_ANTHROPOMETRIC, words));
    return result_of_experiment(&experiment);
}

static double sd_db(const Result *result, const char *method)
{
    return result_estimate(result, (Row){.method = method}, METRIC_SD).mean;
}

TEST(the_network_and_ridge_recover_the_measure_that_matters)
{
    g_autoptr(Engine) engine = engine_new(0, (size_t)1 << 30);
    g_autoptr(Result) given = study_with(engine, "without=none"),
                      withheld = study_with(engine, "without=d5"),
                      other_withheld = study_with(engine, "without=d3");
    for (const char *const *method = (const char *[]){"full-iso", "full-pca", "ridge", NULL};
         *method; method++) {
        check_between(sd_db(given, "mean") - sd_db(given, *method), 1, INFINITY);
        check_between(sd_db(withheld, *method) - sd_db(given, *method), 1, INFINITY);
        check_near(sd_db(other_withheld, *method), sd_db(given, *method), 0.5);
    }
}

RUN_TESTS(CASE(the_network_and_ridge_recover_the_measure_that_matters))
