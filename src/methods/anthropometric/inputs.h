/* Which body measurements a method is trained on, and which its listeners give: any of CIPIC's, and
 * any other numeric column of a database's table. */
#pragma once

#include "methods/training_set.h"

extern const Setting SETTING_INPUTS, SETTING_WITHOUT;

/* On where results with different inputs are compared. A method that has no input then keeps the
 * form that it has with some, so that a measurement is not credited with the change of form. */
extern const Setting SETTING_ABLATED;

typedef enum { OWN_INPUTS_ALL, OWN_INPUTS_PAPER } OwnInputs;

enum { MOST_OTHER_INPUTS = 200, MOST_INPUTS = EAR_FEATURES + MOST_OTHER_INPUTS };

/* Whether a method is trained on this one of CIPIC's measurements. `own` is what it takes unless
 * told otherwise. */
bool is_input(Settings settings, OwnInputs own, size_t feature);

/* A new list of the other columns that SETTING_INPUTS or SETTING_WITHOUT names. */
char **other_columns_named(Settings settings, const Setting *setting);

/* A new text: the other columns that the home subjects have, with commas between. */
char *other_columns_at_home(const Cohort *cohort);

/* Whether the settings keep this other column from the test subjects. */
bool is_column_withheld(Settings settings, const char *name);

/* Fails if they name another column that the home subjects lack. */
bool inputs_check(const Cohort *cohort, Settings settings, GError **error);

/* New matrices of standard scores, [subject and ear][input], with NAN for a gap. A training subject
 * is measured against its own database's, and a listener against the home's. */
Matrix training_inputs(Settings settings, OwnInputs own, const TrainingSet *training);
Matrix listener_inputs(Settings settings, OwnInputs own, const TrainingSet *training,
                       const Anthropometry *listeners, size_t count);

/* The listener's measurements, less those of CIPIC's that the settings withhold. */
Anthropometry features_given(Settings settings, const Anthropometry *anthropometry);

/* Makes gaps of the measurements that the settings keep from every method's training. */
void anthropometry_keep_inputs(Settings settings, Anthropometry *anthropometry);
