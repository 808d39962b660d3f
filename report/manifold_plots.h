/* Plots of a fold's embedding. */
#pragma once

#include "experiment/experiment.h"
#include "methods/anthropometric/reduction.h"
#include "report/cloud.h"
#include "report/table.h"

typedef struct FoldEmbedding {
    const Method *method;
    size_t fold_number; /* from 1 */
    size_t dims;        /* that the condition uses */
    double first_hz;    /* where its spectra start */
    const FoldPoints *fold;
    const Reduction *reduction; /* NULL until both are ready */
} FoldEmbedding;

enum { EMBEDDING_REQUESTS = 2 };

/* Sets the requests for one fold's embedding by a method that has one. */
void embedding_requests(const Experiment *experiment, const Method *method, size_t fold,
                        Request *requests);

/* Of those, starting at `first` in a run. */
FoldEmbedding fold_embedding(const Run *run, size_t first);

size_t fold_components(const FoldEmbedding *embedding);
Projection fold_projection(const FoldEmbedding *embedding, const Camera *camera);

typedef enum {
    COLOUR_ELEVATION,
    COLOUR_AZIMUTH,
    COLOUR_EAR,
    COLOUR_SUBJECT,
    COLOUR_COUNT
} Colouring;

/* The paper's figure 4a. */
Plot *manifold_plot(const FoldEmbedding *embedding, const Camera *camera, Colouring colouring);

/* Its figures 4b and 4c: each ear alone, coloured by azimuth. */
GPtrArray *manifold_ear_plots(const FoldEmbedding *embedding, const Camera *camera);

/* The mean and standard deviation of `count` components against elevation and each ear's azimuth
 * (the paper's figure 5). */
GPtrArray *component_plots(const FoldEmbedding *embedding, size_t first, size_t count);

/* A row a point: subject, ear, azimuth, elevation, and the first `dims` components. */
Table *coordinates_table(const FoldEmbedding *embedding, size_t dims);
