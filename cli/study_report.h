/* A result of either study, on standard output. */
#pragma once

#include "cli/invocation.h"
#include "experiment/result.h"

extern const Option OPTION_TABLE, OPTION_PAPER;

/* Fails if --table names one that `planned`, the result with no figures yet, will not have. */
bool check_table_option(const Invocation *invocation, const Result *planned, GError **error);

/* The line that says which data and which split the figures are of. */
void print_study_heading(Format format, const Result *result);

/* In the format and with the tables that were asked for, and with the paper's figures if the
 * command was given --paper. It remarks on subjects that may be faulty. */
bool print_result(const Invocation *invocation, const Result *result, GError **error);
