/* A result of study 1, for people to read. */
#pragma once

#include "cli/invocation.h"
#include "experiment/result.h"

extern const Option OPTION_PAPER;

/* Who trains, in a few words for a heading. */
char *describe_split(Settings settings);

void remark_on_caveats(const Experiment *experiment);

void print_fold_heading(Format format, const Result *result);
void print_fold_tables(const Invocation *invocation, const Result *result);
