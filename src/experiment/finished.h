/* Somebody's finished predictions, put where a study scores them. */
#pragma once

#include "experiment/predictions.h"

/* Those of the method in hand for a fold of study 1, as its predictions stage gives them. Test
 * subjects who have none are left out. */
Predictions *finished_in_fold(const Call *call, size_t *bytes, GError **error);

/* Sets `head` to one of them, at its directions and in the full band. With SETTING_WHOLE it always
 * gets time differences. If that subject has none, it is false, with no error where the subject
 * may be passed over. */
bool finished_place(const Wanted *wanted, const Head *head, GError **error);

/* Whether natural contrast is asked for, and they do not have it already. */
bool finished_lack_contrast(const Call *call);
