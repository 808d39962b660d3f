/* What a result came from. */
#pragma once

#include "engine/settings.h"
#include "hrtf/dataset.h"
#include "learn/statistics.h"

typedef struct Origin {
    Settings settings;
    char *dataset_name;
    bool is_simulated;
    GPtrArray *subject_names;
} Origin;

Origin origin_new(const Dataset *dataset, const Settings *settings, const GPtrArray *subjects);
Origin origin_copy(const Origin *origin);
void origin_clear(Origin *origin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origin, origin_clear)

/* The paired difference between two results' scores, over the subjects that both have scored. */
Estimate origin_compare(const Origin *first, const double *first_scores, const Origin *second,
                        const double *second_scores);
