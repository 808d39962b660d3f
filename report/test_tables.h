/* Paired t-tests between a result's methods, as tables. */
#pragma once

#include "report/score_tables.h"

/* One line a comparison. */
Table *verdict_table(const Report *report, const Quantity *quantity);

/* The p-values of spectral distortion by band and by ear (Grijalva's tables I, III and IV). */
Table *p_value_table(const Report *report);

/* At each count, each method minus the mean, each external one minus every other, and the best
 * minus the next best. */
Table *tests_by_count_table(const Report *report, const Quantity *quantity);

/* Good or bad if a difference in an error is significant, and otherwise plain. */
Tone difference_tone(double difference, double p);

/* A cell with a word for a test of errors: better, worse, same, seed noise or unclear. */
void table_verdict(Table *table, Estimate test);

/* For where two runs are tested against each other. */
extern const char OTHER_RELEASE_CAVEAT[], ONE_SEED_CAVEAT[];
