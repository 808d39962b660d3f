/* A result of either study, for people to read. */
#pragma once

#include "cli/invocation.h"
#include "experiment/result.h"

/* With the paper's figures if the command was given --paper. */
void print_study(const Invocation *invocation, const Result *result);
