/* A result of either study, for people to read. */
#pragma once

#include "cli/invocation.h"
#include "experiment/result.h"

/* The line that says which data and which split the figures are of. */
void print_study_heading(Format format, const Result *result);

/* With the paper's figures if the command was given --paper. */
void print_study(const Invocation *invocation, const Result *result);
