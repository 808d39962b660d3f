/* The features are the standard scores and their sum, which lets all act together as overall size.
 * With several databases, a measure's effect is one that they share plus one of each database's
 * own (Evgeniou and Pontil, Regularized multi-task learning, 2004). */
#include "methods/measures/ear_weights.h"

#include "methods/measures/inputs.h"

#include <math.h>

/* Shares of the prior variance. The second was chosen by predicting HUTUBS and SONICOM. */
static const float SIZE_SHARE = 0.1F, SHARED_SHARE = 0.7F;

typedef struct Inputs {
    size_t count;
    size_t measures[EAR_MEASURES];
} Inputs;

static Inputs inputs_of(Settings settings, const float *scores)
{
    Inputs inputs = {0};
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        if (!isnan(scores[measure]) && is_input(settings, OWN_INPUTS_ALL, measure))
            inputs.measures[inputs.count++] = measure;
    }
    return inputs;
}

/* `features` is zero, and has a block that all databases share and then, if there are several, one
 * for each. A gap counts as the mean. */
static void set_features(const Inputs *inputs, const float *scores, size_t database,
                         size_t databases, float *features)
{
    const size_t block = inputs->count + 1;
    for (size_t i = 0; i < inputs->count; i++) {
        const float score = scores[inputs->measures[i]];
        features[i] = isnan(score) ? 0 : score;
        features[inputs->count] += sqrtf(SIZE_SHARE) * features[i];
    }
    for (size_t i = 0; databases > 1 && i < block; i++) {
        features[(database + 1) * block + i] = sqrtf(1 - SHARED_SHARE) * features[i];
        features[i] *= sqrtf(SHARED_SHARE);
    }
}

/* Numbers each training subject's database from 0, the home, and returns how many there are. */
static size_t number_databases(const TrainingSet *training, size_t *databases)
{
    const Split *split = training->split;
    databases[0] = 0;
    for (size_t i = 1; i < training->count; i++) {
        const bool is_new = cohort_subject(split->cohort, split->training[i])->dataset !=
                            cohort_subject(split->cohort, split->training[i - 1])->dataset;
        databases[i] = databases[i - 1] + is_new;
    }
    return databases[training->count - 1] + 1;
}

/* For every row of `scores`, as if it had just these inputs. */
static Matrix weights_from(const TrainingSet *training, const Inputs *inputs, Matrix scores,
                           const TargetProducts *targets)
{
    g_autofree size_t *database_of = g_new0(size_t, training->count);
    const size_t databases = number_databases(training, database_of),
                 blocks = databases > 1 ? databases + 1 : 1;
    g_auto(Matrix) features = matrix_new(training->scores.rows, blocks * (inputs->count + 1)),
                   queries = matrix_new(scores.rows, features.cols);
    for (size_t ear = 0; ear < features.rows; ear++)
        set_features(inputs, matrix_row(training->scores, ear), database_of[ear / EAR_COUNT],
                     databases, matrix_row(features, ear));
    for (size_t ear = 0; ear < queries.rows; ear++) {
        float limited[EAR_MEASURES];
        for (size_t measure = 0; measure < EAR_MEASURES; measure++)
            limited[measure] = score_limited(matrix_row(scores, ear)[measure]);
        set_features(inputs, limited, 0, databases, matrix_row(queries, ear));
    }
    return kernel_ridge_weights(features, queries, targets);
}

Matrix ear_weights(const Problem *problem, size_t ears, const TargetProducts *targets,
                   bool *has_inputs)
{
    const TrainingSet *training = problem->training;
    g_auto(Matrix) scores = standard_scores(&training->norms, problem->measures, ears / EAR_COUNT);
    g_autofree Inputs *inputs = g_new0(Inputs, ears);
    for (size_t ear = 0; ear < ears; ear++) {
        inputs[ear] = inputs_of(problem->call->settings, matrix_row(scores, ear));
        has_inputs[ear] = false;
    }
    const Matrix weights = matrix_new(ears, training->scores.rows);
    /* Ears with the same inputs share a fit. */
    for (size_t first = 0; first < ears && !work_is_cancelled(&problem->call->work); first++) {
        if (has_inputs[first] || inputs[first].count == 0)
            continue;
        g_auto(Matrix) fitted = weights_from(training, &inputs[first], scores, targets);
        for (size_t ear = first; ear < ears; ear++) {
            if (memcmp(&inputs[ear], &inputs[first], sizeof *inputs) != 0)
                continue;
            has_inputs[ear] = true;
            memcpy(matrix_row(weights, ear), matrix_row(fitted, ear), weights.cols * sizeof(float));
        }
    }
    return weights;
}
