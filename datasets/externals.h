/* Making ready the external methods that the user has given. */
#pragma once

#include "experiment/experiment.h"

/* Registers with the engine those that the settings name, which lets their commands be run. So
 * never give it the settings of a saved run or of any other file. It reads files. */
bool externals_open(Engine *engine, Settings settings, GError **error);

/* Ends their programs, which then count as failed. */
void externals_stop(Engine *engine, Settings settings);

/* Takes over the settings that finished predictions were made with, but none whose name is a key of
 * `given`. Returns an array of the Setting that changed. *study is set if they say which they
 * belong to. */
GPtrArray *externals_follow_files(Settings *settings, GHashTable *given, const Study **study,
                                  GError **error);

/* Fails if finished predictions have none of the experiment's tested subjects. */
bool externals_check_subjects(const Experiment *experiment, GError **error);

/* A new array of what the user should know of them after a run, such as who is left out. */
GStrv externals_remarks(const Experiment *experiment);
