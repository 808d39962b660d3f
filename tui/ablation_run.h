/* The ranking of the body measurements under the Study view's settings, computed while it is shown.
 */
#pragma once

#include "report/feature_ranking.h"
#include "tui/view.h"

typedef struct AblationRun {
    const Method *method; /* the condition that is trained again; NULL until one is chosen */
    Settings settings;
    Ablation ablation;
    Run *run;
    GError *refusal; /* why there is no run */
} AblationRun;

void ablation_run_update(AblationRun *ranker, App *app, bool is_shown);
void ablation_run_clear(AblationRun *ranker);

/* Goes on to the next of the chosen conditions. */
void ablation_run_next_method(AblationRun *ranker, const App *app, int key);

/* NULL if it has no run. */
Table *ablation_run_table(const AblationRun *ranker, const Quantity *quantity);

/* Free with g_free. */
char *ablation_run_progress(const AblationRun *ranker);
