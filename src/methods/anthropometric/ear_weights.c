/* The features are the standard scores and their sum, which lets all act together as overall size.
 * Several databases are pooled in whichever form best predicts the home's own training people. */
#include "methods/anthropometric/ear_weights.h"

#include <math.h>

/* The prior variance of the sum's effect, against that of one measurement. */
static const float SIZE_SHARE = 0.1F;

/* Those that an ear has. */
typedef struct Inputs {
    size_t count;
    size_t columns[MOST_INPUTS];
} Inputs;

/* How databases are pooled. */
typedef struct Form {
    /* The share of an effect's prior variance that is each database's own (Evgeniou and Pontil,
     * Regularized multi-task learning, 2004). */
    float own_share;
    /* One penalty serves all measurements, and may be too light for one that few ears have. */
    bool weighs_by_coverage;
} Form;

/* With one database they are all the same, and only the first is tried. */
static const Form FORMS[] = {{0, false}, {0.3F, false}, {0, true}};

typedef struct PooledEars {
    size_t databases;
    RowOwner *owners;            /* of each training ear */
    float coverage[MOST_INPUTS]; /* the share of the training ears whose database has it */
} PooledEars;

static void survey_pool(const TrainingSet *training, Matrix trained_on, PooledEars *pool)
{
    for (size_t first = 0, end = 0; first < training->count; first = end, pool->databases++) {
        end = split_database_end(training->split, first);
        for (size_t ear = EAR_COUNT * first; ear < EAR_COUNT * end; ear++)
            pool->owners[ear] = (RowOwner){.person = training->split->people[ear / EAR_COUNT],
                                           .database = (uint32_t)pool->databases};
        for (size_t input = 0; input < trained_on.cols; input++) {
            bool is_known = false;
            for (size_t ear = EAR_COUNT * first; ear < EAR_COUNT * end; ear++)
                is_known |= !isnan(matrix_row(trained_on, ear)[input]);
            if (is_known)
                pool->coverage[input] += (float)(end - first) / (float)training->count;
        }
    }
}

/* Also limits the scores. */
static Inputs take_inputs(float *scores, size_t count)
{
    Inputs inputs = {0};
    for (size_t input = 0; input < count; input++) {
        if (isnan(scores[input]))
            continue;
        scores[input] = score_limited(scores[input]);
        inputs.columns[inputs.count++] = input;
    }
    return inputs;
}

/* A new matrix, [ear][feature], as if every ear had just these inputs: a block that all databases
 * share, and then any of their own. A gap counts as the mean. Listeners are of the home. */
static Matrix features_of(const Inputs *inputs, const PooledEars *pool, Form form, Matrix scores,
                          bool are_listeners)
{
    const size_t block = inputs->count + 1, own_blocks = form.own_share > 0 ? pool->databases : 0;
    const Matrix features = matrix_new(scores.rows, block * (1 + own_blocks));
    for (size_t ear = 0; ear < scores.rows; ear++) {
        float *shared = matrix_row(features, ear);
        for (size_t i = 0; i < inputs->count; i++) {
            const size_t input = inputs->columns[i];
            const float score = matrix_row(scores, ear)[input],
                        weight = form.weighs_by_coverage ? pool->coverage[input] : 1;
            shared[i] = isnan(score) ? 0 : score * weight;
            shared[inputs->count] += sqrtf(SIZE_SHARE) * shared[i];
        }
        const size_t database = are_listeners ? 0 : pool->owners[ear].database;
        for (size_t i = 0; own_blocks > 0 && i < block; i++) {
            shared[(1 + database) * block + i] = sqrtf(form.own_share) * shared[i];
            shared[i] *= sqrtf(1 - form.own_share);
        }
    }
    return features;
}

/* For every row of `scores`. */
static Matrix weights_from(const TrainingSet *training, Matrix trained_on, const Inputs *inputs,
                           Matrix scores, const TargetProducts *targets)
{
    g_autofree RowOwner *owners = g_new0(RowOwner, training->scores.rows);
    PooledEars pool = {.owners = owners};
    survey_pool(training, trained_on, &pool);
    RidgeDesign designs[G_N_ELEMENTS(FORMS)];
    const size_t count = pool.databases > 1 ? G_N_ELEMENTS(FORMS) : 1;
    for (size_t i = 0; i < count; i++)
        designs[i] = (RidgeDesign){features_of(inputs, &pool, FORMS[i], trained_on, false),
                                   features_of(inputs, &pool, FORMS[i], scores, true)};
    const Matrix weights = kernel_ridge_weights(designs, count, owners, targets);
    for (size_t i = 0; i < count; i++) {
        matrix_clear(&designs[i].features);
        matrix_clear(&designs[i].queries);
    }
    return weights;
}

Matrix ear_weights(const Problem *problem, OwnInputs own, size_t ears,
                   const TargetProducts *targets, bool *has_inputs)
{
    const TrainingSet *training = problem->training;
    const Settings settings = problem->call->settings;
    g_auto(Matrix) trained_on = training_inputs(settings, own, training),
                   scores = listener_inputs(settings, own, training, problem->anthropometry,
                                            ears / EAR_COUNT);
    g_autofree Inputs *inputs = g_new0(Inputs, ears);
    for (size_t ear = 0; ear < ears; ear++) {
        inputs[ear] = take_inputs(matrix_row(scores, ear), scores.cols);
        has_inputs[ear] = false;
    }
    const Matrix weights = matrix_new(ears, training->scores.rows);
    /* Ears with the same inputs share a fit. */
    for (size_t first = 0; first < ears && !work_is_cancelled(&problem->call->work); first++) {
        if (has_inputs[first] || inputs[first].count == 0)
            continue;
        g_auto(Matrix) fitted = weights_from(training, trained_on, &inputs[first], scores, targets);
        for (size_t ear = first; ear < ears; ear++) {
            if (memcmp(&inputs[ear], &inputs[first], sizeof *inputs) != 0)
                continue;
            has_inputs[ear] = true;
            memcpy(matrix_row(weights, ear), matrix_row(fitted, ear), weights.cols * sizeof(float));
        }
    }
    return weights;
}
