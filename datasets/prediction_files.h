/* Writing held-out predictions as SOFA files, each with a record of how it was made. */
#pragma once

#include "experiment/experiment.h"

typedef struct WrittenPredictions {
    /* Runs that hold the scores of what was written, so that a session takes them from the cache
     * while this lives. Its table is then of the very predictions in the files. */
    GPtrArray *scores;
    GPtrArray *failed; /* the external Method that did */
    char *remark;      /* on what was not written, or NULL */
} WrittenPredictions;

/* Computes and writes them as folder/method/subject.sofa, or with measurements as
 * folder/method-count/subject.sofa. It first makes sure that all can be written: outside the
 * databases, over nothing but what earmap wrote, and with room enough. For a task or a command. */
WrittenPredictions *prediction_files_write(const Experiment *experiment, const char *folder,
                                           const Work *work, GError **error);
void written_predictions_free(WrittenPredictions *written);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WrittenPredictions, written_predictions_free)
