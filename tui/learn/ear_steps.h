/* The steps of lessons that are about ears: one experiment, or two to compare. */
#pragma once

#include "experiment/experiment.h"
#include "report/plot.h"

enum { EAR_MOST_CASES = 2 };

typedef struct EarCases {
    size_t count;
    Experiment experiments[EAR_MOST_CASES];
    Run *runs[EAR_MOST_CASES];
} EarCases;

/* What a kind of step runs and, from the finished runs, shows and finds. */
typedef struct EarKind {
    const Study *study;
    void (*add_requests)(const Experiment *experiment, GArray *requests);
    GPtrArray *(*plots)(const EarCases *cases);
    char *(*finding)(const EarCases *cases);
} EarKind;

/* The first fold's embedding; study 1's errors; their budget; those against quadrant errors; study
 * 2's errors. */
extern const EarKind EARS_GRAPH, EARS_ERRORS, EARS_BUDGET, EARS_HEARING, EARS_COMPLETION;
