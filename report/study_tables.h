/* The tables of study 1. */
#pragma once

#include "report/table.h"
#include "study/result.h"

/* What to show, and what to show beside it. */
typedef struct StudyReport {
    const StudyResult *result;
    const StudyResult *previous; /* optional: it stands in, as stale, for figures not yet ready */
    bool shows_paper, shows_changes, shows_margins;
    bool is_narrow; /* fewer columns and decimals */
} StudyReport;

Table *study_distortion_table(const StudyReport *report, Metric metric);
Table *study_correlation_table(const StudyReport *report, size_t condition);

/* One line a comparison, over all bands. */
Table *study_verdict_table(const StudyReport *report);

/* The p-values by band and by ear (the paper's tables I, III and IV). */
Table *study_p_value_table(const StudyReport *report);

/* The graph, the embedding and the network of each condition. */
Table *study_model_table(const StudyReport *report);

/* What reproduces, in a few sentences from the figures; NULL until there are enough. */
char *study_findings(const StudyResult *result);

/* A cell with a p-value, starred below 0.05. */
void table_p_value(Table *table, Tone tone, double p);

/* A cell with a difference in distortion, in a tone that says whether it is for the better. */
void table_sd_change(Table *table, int decimals, Estimate change);
