/* The features are the standard scores and their sum, which lets all act together as overall size.
 */
#include "methods/measures/ear_weights.h"

#include "methods/measures/inputs.h"

#include <math.h>

/* The prior variance of the sum's effect, against that of one measure. */
static const float SIZE_SHARE = 0.1F;

typedef struct Inputs {
    size_t count;
    size_t measures[EAR_MEASURES];
} Inputs;

/* For each measure, the share of the training ears whose database has it. One penalty serves all
 * measures, and it would be too light for one that few ears have. */
static void find_coverage(const TrainingSet *training, float *coverage)
{
    for (size_t first = 0, end = 0; first < training->count; first = end) {
        end = split_database_end(training->split, first);
        for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
            bool is_known = false;
            for (size_t ear = EAR_COUNT * first; ear < EAR_COUNT * end; ear++)
                is_known |= !isnan(matrix_row(training->scores, ear)[measure]);
            if (is_known)
                coverage[measure] += (float)(end - first) / (float)training->count;
        }
    }
}

static Inputs inputs_of(Settings settings, const float *scores)
{
    Inputs inputs = {0};
    for (size_t measure = 0; measure < EAR_MEASURES; measure++) {
        if (!isnan(scores[measure]) && is_input(settings, OWN_INPUTS_ALL, measure))
            inputs.measures[inputs.count++] = measure;
    }
    return inputs;
}

/* A new matrix, [ear][feature], as if every ear had just these inputs. A gap counts as the mean. */
static Matrix features_of(const Inputs *inputs, const float *coverage, Matrix scores)
{
    const Matrix features = matrix_new(scores.rows, inputs->count + 1);
    for (size_t ear = 0; ear < scores.rows; ear++) {
        float *own = matrix_row(features, ear);
        for (size_t i = 0; i < inputs->count; i++) {
            const float score = matrix_row(scores, ear)[inputs->measures[i]];
            own[i] = isnan(score) ? 0 : score * coverage[inputs->measures[i]];
            own[inputs->count] += sqrtf(SIZE_SHARE) * own[i];
        }
    }
    return features;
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
        for (size_t measure = 0; measure < EAR_MEASURES; measure++)
            matrix_row(scores, ear)[measure] = score_limited(matrix_row(scores, ear)[measure]);
    }
    float coverage[EAR_MEASURES] = {0};
    find_coverage(training, coverage);
    const Matrix weights = matrix_new(ears, training->scores.rows);
    /* Ears with the same inputs share a fit. */
    for (size_t first = 0; first < ears && !work_is_cancelled(&problem->call->work); first++) {
        if (has_inputs[first] || inputs[first].count == 0)
            continue;
        g_auto(Matrix) features = features_of(&inputs[first], coverage, training->scores),
                       queries = features_of(&inputs[first], coverage, scores),
                       fitted = kernel_ridge_weights(features, queries, targets);
        for (size_t ear = first; ear < ears; ear++) {
            if (memcmp(&inputs[ear], &inputs[first], sizeof *inputs) != 0)
                continue;
            has_inputs[ear] = true;
            memcpy(matrix_row(weights, ear), matrix_row(fitted, ear), weights.cols * sizeof(float));
        }
    }
    return weights;
}
