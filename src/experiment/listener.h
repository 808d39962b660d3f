/* What is known of a new listener. */
#pragma once

#include "hrtf/cohort.h"

/* Of more measured directions than this, a spread is fitted and the rest are only kept. */
enum { LISTENER_MAX_FITTED = 100 };

typedef struct Listener {
    Anthropometry measures;

    /* Measurements, if any: a head in the full band, and the dataset's direction for each of its
     * own. The first `fitted` are well spread. */
    Head *measured;
    GArray *directions;
    size_t fitted;
    size_t valid_bins; /* the rest are above half their sampling rate */
    size_t unmatched;  /* directions that the dataset does not have, or has once for two */
} Listener;

/* Of whom nothing is known yet. */
Listener *listener_new(void);
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)

/* A pinna measure given for one ear stands for the other too. */
void listener_set_measures(Listener *listener, const Anthropometry *measures);

bool listener_set_measurements(Listener *listener, const Dataset *dataset,
                               const Responses *responses, const char *source, GError **error);

/* Hands the listener to the engine, and returns the name for SETTING_LISTENER. */
const char *listener_adopt(Engine *engine, Listener *listener);

/* The listener from outside to predict for; empty for a fold's test subjects. */
extern const Setting SETTING_LISTENER;
