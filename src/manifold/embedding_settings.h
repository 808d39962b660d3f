/* The settings that embeddings share. */
#pragma once

#include "settings/settings.h"

extern const Setting SETTING_K, SETTING_DIMS, SETTING_LANDMARKS;
