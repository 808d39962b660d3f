/* Isomap and PCA of a toy manifold or a file of points, with all that a lesson shows of them. */
#pragma once

#include "datasets/toys.h"
#include "engine/stage.h"
#include "manifold/embedding_settings.h"
#include "manifold/graph/route.h"
#include "manifold/unfolding.h"

enum { LESSON_DEFAULT_K = 10 };

typedef struct Lesson {
    Matrix points;
    bool is_toy;  /* only then is the true shape known */
    float *along; /* a toy's true position; for a file, Isomap's first component */
    double scale; /* of the units */
    size_t neighbours;
    Unfolding *isomap, *pca;
    double isomap_r, pca_r; /* |r| between the first component and `along` */
    size_t short_circuits;

    GArray *route; /* between two far ends */
    double geodesic, straight;
} Lesson;

extern const Setting SETTING_SHAPE, SETTING_FILE, SETTING_POINTS, SETTING_NOISE;

/* A new number here makes it read the file again. */
extern const Setting SETTING_READING;

#define LESSON_SETTINGS                                                                            \
    &SETTING_SHAPE, &SETTING_FILE, &SETTING_POINTS, &SETTING_NOISE, &SETTING_K,                    \
        &SETTING_LANDMARKS, &SETTING_SEED

extern const Stage STAGE_LESSON;

/* Whether an edge joins parts of a toy that are far apart along it. */
bool lesson_is_short_circuit(const Lesson *lesson, Edge edge);
