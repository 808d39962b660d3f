/* Which body measures a method is trained on, and which its listeners give. */
#pragma once

#include "hrtf/anthropometry.h"
#include "settings/settings.h"

extern const Setting SETTING_INPUTS, SETTING_WITHOUT;

/* On where results with different inputs are compared. A method that has no input then keeps the
 * form that it has with some, so that a measure is not credited with the change of form. */
extern const Setting SETTING_ABLATED;

typedef enum { OWN_INPUTS_ALL, OWN_INPUTS_PAPER } OwnInputs;

/* Whether a method is trained on this measure. `own` is what it takes unless told otherwise. */
bool is_input(Settings settings, OwnInputs own, size_t measure);

/* The listener's measures, less those that the settings withhold. */
Anthropometry measures_given(Settings settings, const Anthropometry *measures);

/* Makes gaps of the measures that the settings keep from every method's training. */
void measures_keep_inputs(Settings settings, Anthropometry *measures);
