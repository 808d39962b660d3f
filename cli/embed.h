/* What the commands that take points share. */
#pragma once

#include "cli/invocation.h"

/* The other spelling of --colour. */
extern const Option OPTION_COLOR;

/* invocation_settings, with that option too. */
bool invocation_point_settings(const Invocation *invocation, Settings *settings, GError **error);
