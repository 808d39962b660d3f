/* A model that answers a listening test in a person's place. */
#pragma once

#include "experiment/listening.h"
#include "hrtf/head.h"

typedef struct ModelListener ModelListener;

/* It knows the ears `own`, and will hear through an array of Responses. Fails, naming `source`, if
 * its own have too few directions near the median plane. */
ModelListener *model_listener_new(const Responses *own, const char *source, const GPtrArray *sets,
                                  GError **error);
void model_listener_free(ModelListener *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelListener, model_listener_free)

LateralPolar model_listener_answer(const ModelListener *model, const ListeningTrial *trial,
                                   gsl_rng *random);
