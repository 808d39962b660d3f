/* The ranking of the body measures under the Study view's settings, computed while it is shown. */
#pragma once

#include "report/measure_ranking.h"
#include "tui/view.h"

typedef struct MeasureRanker {
    const Method *method; /* the condition that is trained again; NULL until one is chosen */
    Settings settings;
    Ablation ablation;
    Run *run;
    GError *refusal; /* why there is no run */
} MeasureRanker;

void ranker_update(MeasureRanker *ranker, App *app, bool is_shown);
void ranker_clear(MeasureRanker *ranker);

/* Goes on to the next of the chosen conditions. */
void ranker_next_method(MeasureRanker *ranker, const App *app, int key);

/* NULL if it has no run. */
Table *ranker_table(const MeasureRanker *ranker, const Quantity *quantity);

/* Free with g_free. */
char *ranker_progress(const MeasureRanker *ranker);
