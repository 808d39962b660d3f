/* Plots of a fold's embedding. */
#pragma once

#include "engine/run.h"
#include "report/cloud.h"
#include "report/table.h"
#include "study/shape.h"

typedef struct FoldEmbedding {
    size_t condition;
    const Fold *fold;
    const Reduction *reduction;
    const Shape *shape; /* NULL until all are ready */
} FoldEmbedding;

/* Of a job from study_embedding_job. */
FoldEmbedding fold_embedding(const Run *run, size_t job);

Projection fold_projection(const FoldEmbedding *embedding, const Camera *camera);

typedef enum {
    COLOUR_ELEVATION,
    COLOUR_AZIMUTH,
    COLOUR_EAR,
    COLOUR_SUBJECT,
    COLOUR_COUNT
} Colouring;

/* The paper's figure 4. */
Plot *manifold_plot(const FoldEmbedding *embedding, const Camera *camera, Colouring colouring);

/* The mean and standard deviation of `count` components against elevation and each ear's azimuth
 * (the paper's figure 5). */
GPtrArray *component_plots(const FoldEmbedding *embedding, size_t first, size_t count);

/* A row a point: subject, ear, azimuth, elevation, and the first `dims` components. */
Table *coordinates_table(const FoldEmbedding *embedding, size_t dims);
