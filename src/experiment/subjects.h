/* Who can be a subject follows from what the chosen methods need. */
#pragma once

#include "experiment/experiment.h"

/* On to take also those whom a database's own study left out. */
extern const Setting SETTING_EVERYONE;

/* Makes the cohort of the databases that the settings name, and adds it to them. */
bool subjects_choose(Engine *engine, const Study *study, Settings *settings, GError **error);

/* Adds a sentence for each database and each reason why some of its subjects take no part. */
void subjects_note_left_out(const Experiment *experiment, GStrvBuilder *notes);
