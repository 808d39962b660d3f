/* After Brown and Duda (1998): a spherical head delays and shadows the sound, a shoulder and the
 * folds of the pinna add echoes, and the concha resonates. */
#include "datasets/simulated.h"

#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { RATE_HZ = 44100, LENGTH = 200, LEAD_SAMPLES = 24, COHORT_SEED = 2016, PINNA_ECHOES = 3 };

static const double SAMPLES_PER_CM = RATE_HZ / 34300.0;

/* A measurement follows the listener's overall size, and varies by itself too. */
static double draw_feature(const Feature *feature, double size, gsl_rng *random)
{
    const double deviations = 0.6 * size + 0.8 * gsl_ran_ugaussian(random);
    return feature->typical + feature->spread * CLAMP(deviations, -2.5, 2.5);
}

static Anthropometry draw_features(gsl_rng *random)
{
    Anthropometry anthropometry = {0};
    const double size = gsl_ran_ugaussian(random);
    for (size_t i = 0; i < EAR_FEATURES; i++) {
        const double both = draw_feature(&FEATURES[i], size, random);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            anthropometry.slots[feature_slot(i, ear)] =
                both + gsl_ran_gaussian(random, 0.2 * FEATURES[i].spread);
    }
    return anthropometry;
}

/* One ear, with the quirks of shape that no tape measure catches. */
typedef struct Model {
    double head_radius_cm, shoulder_cm, rotation, flare;
    double path_cm[PINNA_ECHOES], strength[PINNA_ECHOES], resonance_hz;
} Model;

static Model model_of(const Anthropometry *anthropometry, Ear ear, gsl_rng *random)
{
    const double *body = anthropometry->slots,
                 *pinna = body + feature_slot(BODY_FEATURES, ear) - BODY_FEATURES;
    Model model = {
        .head_radius_cm = 0.26 * body[HEAD_WIDTH] + 0.09 * body[HEAD_DEPTH] + 3.2,
        .shoulder_cm = body[NECK_HEIGHT] + body[SHOULDER_WIDTH] / 4,
        .rotation = pinna[PINNA_ROTATION] * G_PI / 180,
        .flare = pinna[PINNA_FLARE] * G_PI / 180,
        .path_cm = {0.42 * pinna[PINNA_HEIGHT], 0.6 * pinna[PINNA_WIDTH], 0.8 * pinna[CAVUM_WIDTH]},
        .strength = {0.5, 0.25, -0.2},
        .resonance_hz = 34300 / (3 * pinna[CAVUM_DEPTH] + 1.5 * pinna[CAVUM_WIDTH] + 2.5),
    };
    for (size_t i = 0; i < PINNA_ECHOES; i++) {
        model.path_cm[i] *= exp(gsl_ran_gaussian(random, 0.08));
        model.strength[i] *= exp(gsl_ran_gaussian(random, 0.1));
    }
    return model;
}

/* Spread over four samples by Lagrange interpolation. */
static void add_pulse(float *samples, double time, double gain)
{
    const double t = time - floor(time);
    float *at = samples + (size_t)time - 1;
    at[0] += (float)(gain * -t * (t - 1) * (t - 2) / 6);
    at[1] += (float)(gain * (t + 1) * (t - 1) * (t - 2) / 2);
    at[2] += (float)(gain * -(t + 1) * t * (t - 2) / 2);
    at[3] += (float)(gain * (t + 1) * t * (t - 1) / 6);
}

/* `source.y` points out of the ear here. */
static void add_arrivals(const Model *model, Direction source, float *samples)
{
    const double incidence = acos(CLAMP(source.y, -1, 1));
    const double detour = incidence < G_PI_2 ? -source.y : incidence - G_PI_2;
    const double arrival = LEAD_SAMPLES + model->head_radius_cm * detour * SAMPLES_PER_CM;
    add_pulse(samples, arrival, 1);
    add_pulse(samples, arrival + model->shoulder_cm * (1.1 + source.z) * SAMPLES_PER_CM,
              0.2 + 0.08 * source.y);

    const double raised = source.z * cos(model->rotation) - source.x * sin(model->rotation);
    const double behind = -source.x * cos(model->flare) - source.y * sin(model->flare);
    const double shortening[PINNA_ECHOES] = {0.75 - 0.28 * raised, 0.9 - 0.35 * behind,
                                             1 + 0.3 * raised * behind};
    for (size_t i = 0; i < PINNA_ECHOES; i++)
        add_pulse(samples, arrival + model->path_cm[i] * shortening[i] * SAMPLES_PER_CM,
                  model->strength[i] * (1 + 0.3 * source.x));
}

/* The head's shadow is a shelf with one pole and one zero, and the concha a two-pole peak. */
static void filter(const Model *model, Direction source, float *samples)
{
    const double shelf =
        (1.05 + 0.95 * cos(acos(CLAMP(source.y, -1, 1)) * 1.2)) * (1 + 0.25 * source.x);
    const double ratio = model->head_radius_cm * SAMPLES_PER_CM;
    const double now = (1 + shelf * ratio) / (1 + ratio),
                 before = (1 - shelf * ratio) / (1 + ratio);
    const double pole = (1 - ratio) / (1 + ratio), radius = 0.85;
    const double ringing = 2 * radius * cos(2 * G_PI * model->resonance_hz / RATE_HZ);
    double input = 0, shaded[2] = {0}, rung[2] = {0};
    for (size_t time = 0; time < LENGTH; time++) {
        const double shade = now * samples[time] + before * input - pole * shaded[0];
        const double ring =
            0.14 * (shade - shaded[1]) + ringing * rung[0] - radius * radius * rung[1];
        input = samples[time];
        shaded[1] = shaded[0];
        shaded[0] = shade;
        rung[1] = rung[0];
        rung[0] = ring;
        samples[time] = (float)(0.5 * shade + ring);
    }
}

static Responses *simulate(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    const Grid grid = grid_full();
    Responses *responses = responses_new(grid_directions(&grid), grid_size(&grid), LENGTH, RATE_HZ);
    g_autoptr(gsl_rng) random = random_new(g_str_hash(subject->name));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const Model model = model_of(&subject->anthropometry, ear, random);
        for (size_t i = 0; i < responses->direction_count; i++) {
            Direction source = responses->directions[i];
            source.y *= ear == EAR_LEFT ? 1 : -1;
            float *samples = responses_at(responses, ear, i);
            add_arrivals(&model, source, samples);
            filter(&model, source, samples);
            for (size_t time = LEAD_SAMPLES; time < LENGTH; time += 7)
                samples[time] += 0.008F * ((float)gsl_rng_uniform(random) - 0.5F);
        }
    }
    return responses;
}

Dataset *simulated_open(size_t subject_count)
{
    const Grid grid = grid_full();
    Dataset *dataset = dataset_new("simulated", NULL, grid_directions(&grid), grid_size(&grid));
    dataset->read = simulate;
    g_autoptr(gsl_rng) random = random_new(COHORT_SEED);
    for (size_t i = 0; i < subject_count; i++) {
        g_autofree char *name = g_strdup_printf("simulated_%03zu", i + 1);
        const Anthropometry anthropometry = draw_features(random);
        dataset_add(dataset, name, name, &anthropometry);
    }
    dataset_seal(dataset);
    return dataset;
}
