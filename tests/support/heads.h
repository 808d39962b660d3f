/* Real heads, and their scores. */
#pragma once

#include "scores/score.h"
#include "tests/support/test.h"

/* The full band of the CIPIC subject with this number. Skips the test without the real data. */
Head *cipic_head(int number);

/* NAN if there is no such reading. */
double reading_named(const GArray *readings, const char *key);
double score_between(const Score *score, const char *key, const Head *truth, const Head *guess);
