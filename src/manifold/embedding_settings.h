/* The settings that embeddings share. */
#pragma once

#include "settings/settings.h"

extern const Setting SETTING_K, SETTING_DIMS, SETTING_LANDMARKS;

/* d outside the studies, where an embedding is mostly for looking at. */
extern const Setting SETTING_PICTURE_DIMS;

/* The iteration after which a method that moves its points stops for now; 0 for none. */
extern const Setting SETTING_PAUSE;
