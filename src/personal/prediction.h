/* A new listener's profile at the dataset's own directions, from all of its subjects. */
#pragma once

#include "complete/database.h"
#include "personal/listener.h"
#include "study/fold.h"

/* The part of a task whose fold has every subject for training. */
#define EVERYONE SIZE_MAX

typedef struct Prediction {
    Head *profile;
    bool has_measured_itds;
} Prediction;

/* Both give a Prediction. The task's input is the Listener, and its method is a condition for the
 * first and a method of study 2 for the second. */
extern const Stage STAGE_FROM_MEASURES, STAGE_FROM_MEASUREMENTS;

/* The first one's last step: from `grid_db`, [ear and direction of the grid][bin], to a profile. */
Head *profile_from_grid(const Database *database, const Means *means, Matrix grid_db,
                        const Anthropometry *measures);
