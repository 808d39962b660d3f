/* Handing datasets to the engine. */
#pragma once

#include "experiment/study.h"

/* The engine takes the dataset, and `setting` is set to name it. Returns the one that the engine
 * keeps, which is an earlier one if that is of the same folder. */
const Dataset *dataset_adopt(Engine *engine, Dataset *dataset, Settings *settings,
                             const Setting *setting);
