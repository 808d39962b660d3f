/* Which part of the HRTFs the conditions of study 1 are scored on. */
#pragma once

#include "settings/settings.h"

extern const Setting SETTING_SCORED_PART;

static inline bool scores_intraconic_part(Settings settings)
{
    return !settings_is_default(settings, &SETTING_SCORED_PART);
}
