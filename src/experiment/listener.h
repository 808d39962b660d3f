/* What is known of a new listener. */
#pragma once

#include "audio/examination.h"
#include "hrtf/cohort.h"

/* Of more measured directions than this, a spread is fitted and the rest are only kept. */
enum { LISTENER_MAX_FITTED = 100 };

typedef struct Listener {
    Anthropometry anthropometry;

    /* Measurements, if any: a conditioned head at their own level, and the dataset's direction for
     * each of its own. The first `fitted` are well spread. */
    Head *measured;
    GArray *directions;
    size_t fitted;
    size_t valid_bins; /* there is no signal in the rest */

    /* From their examination. */
    Treatment treatment;
    double misfit;
    float level_db; /* over the database's */

    /* Taken out for the fit alone, since a laboratory measured it. */
    float own_colour_db[FULL_BINS];
} Listener;

/* A pinna feature given for one ear stands for the other too. `examination` may be NULL. */
Listener *listener_new(const Anthropometry *anthropometry, const Examination *examination,
                       const Dataset *dataset);

/* Hands the listener to the engine, and returns the name for SETTING_LISTENER. */
const char *listener_register(Engine *engine, Listener *listener);

/* The listener from outside to predict for; empty for a fold's test subjects. */
extern const Setting SETTING_LISTENER;

/* What test subjects' measurements lose, to be like such a listener's; empty for nothing. */
extern const Setting SETTING_TREATMENT;

Settings settings_with_treatment(Settings settings, const Treatment *treatment);

/* Does that to a test subject who was measured at the first of `directions`. */
bool listener_imitate(const Call *call, const Head *measured, const GArray *directions,
                      GError **error);
