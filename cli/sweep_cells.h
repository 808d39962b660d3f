/* The cells that the options of earmap sweep ask for. */
#pragma once

#include "cli/invocation.h"

extern const Option OPTION_SEPARATELY;

/* A new array of Settings. Databases are named as they were typed. */
GArray *sweep_cells(const Invocation *invocation, const Study *study, GError **error);
