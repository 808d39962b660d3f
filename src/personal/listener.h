/* What is known of a new listener. */
#pragma once

#include "audio/sphere.h"
#include "engine/settings.h"
#include "hrtf/dataset.h"

/* Of more measured directions than this, a spread is fitted and the rest are only kept. */
enum { LISTENER_MAX_FITTED = 100 };

typedef struct Listener {
    Anthropometry measures;

    /* Measurements, if any: a profile, and the dataset's direction for each of its own. The first
     * `fitted` are well spread. */
    Head *measured;
    GArray *directions;
    size_t fitted;
    size_t valid_bins; /* the rest are above half their sampling rate */
    size_t unmatched;  /* directions that the dataset does not have, or has once for two */
} Listener;

void listener_clear(Listener *listener);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listener, listener_clear)

/* A pinna measure given for one ear stands for the other too. */
void listener_set_measures(Listener *listener, const Anthropometry *measures);

bool listener_set_measurements(Listener *listener, const Dataset *dataset,
                               const Responses *responses, const char *source, GError **error);

/* `settings` for cross-validating on other subjects with just what this listener gives. */
Settings listener_like_settings(const Listener *listener, const Dataset *dataset,
                                Settings settings);
