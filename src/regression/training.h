/* Levenberg-Marquardt training with early stopping. */
#pragma once

#include "base/work.h"
#include "regression/network.h"

enum { TRAINING_PATIENCE = 10, TRAINING_MAX_STEPS = 200 };

typedef struct Examples {
    Design design;
    Matrix targets; /* from network_pack_targets */
} Examples;

void examples_clear(Examples *examples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Examples, examples_clear)

/* Errors are mean squared errors. */
typedef struct TrainingLog {
    size_t steps, best_step; /* from 1 */
    float training_error[TRAINING_MAX_STEPS], validation_error[TRAINING_MAX_STEPS];
    double validation_r2; /* at the best step */
} TrainingLog;

/* Trains `network` from random weights until TRAINING_PATIENCE steps bring no better validation
 * error, and leaves it with the best weights. Reports each step. Fails only if cancelled. */
bool network_train(Network *network, const Examples *training, const Examples *validation,
                   uint64_t seed, const Work *work, TrainingLog *log, GError **error);
