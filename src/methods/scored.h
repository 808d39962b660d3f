/* Somebody else's predictions, as a method that reads files. */
#pragma once

#include "methods/method.h"

/* The name under which the engine has registered them, as a Dataset whose subjects are named like
 * those that they predict, each at directions of its own. Empty for none. */
extern const Setting SETTING_SCORED;

/* No study offers it. */
extern const Method METHOD_SCORED;

/* The one of that Dataset's subjects that predicts this one, or NULL. */
const Subject *scored_file_for(const Dataset *files, const Subject *subject);
