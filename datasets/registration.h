/* Handing datasets to the engine. */
#pragma once

#include "experiment/study.h"

/* The engine takes the dataset, and `setting` is set to name it. Returns the one that the engine
 * keeps, which is an earlier one if that is of the same folder. */
const Dataset *dataset_register(Engine *engine, Dataset *dataset, Settings *settings,
                                const Setting *setting);

/* Opens and registers the databases that the settings name as users do, unless the engine has them,
 * and sets the names that they have there. The word simulated means that cohort if no such folder
 * exists. It reads files. `datasets`, if given, gains each Dataset that it lacks. */
bool databases_open(Engine *engine, Settings *settings, GPtrArray *datasets, GError **error);
