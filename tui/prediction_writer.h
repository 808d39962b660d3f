/* Writing a study's held-out predictions as SOFA files, in the background. */
#pragma once

#include "engine/run.h"
#include "tui/view.h"

typedef struct PredictionWriter {
    char *folder; /* NULL unless it is at work */
    Run *run;     /* once the folder is ready */
} PredictionWriter;

/* The action, for the current view's study. */
void ask_to_write_predictions(App *app, void *state, int key);

#define PREDICTIONS_KEYS                                                                           \
    {'w'}, NULL, "Write the held-out predictions as SOFA files", ask_to_write_predictions

void prediction_writer_update(PredictionWriter *writer, App *app);
void prediction_writer_clear(PredictionWriter *writer);

/* A new text, while it has a folder. */
char *prediction_writer_progress(const PredictionWriter *writer);
