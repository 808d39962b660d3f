/* Held-out predictions as folders of SOFA files, one for each subject: ours to write, and anybody's
 * to score. */
#pragma once

#include "experiment/experiment.h"

/* Fails unless all of the experiment's files can be written under `folder`: outside its databases,
 * over nothing but what earmap wrote, and with room enough. It makes the folders. */
bool prediction_files_prepare(const Experiment *experiment, const char *folder, GError **error);

/* A new array of Request: the experiment's own, and in each job one that writes its predictions as
 * folder/method/subject.sofa, or with measurements as folder/method-count/subject.sofa. */
GArray *prediction_files_requests(const Experiment *experiment, const char *folder);

/* Says which predictions a run of those could not write; NULL if there are none. */
char *prediction_files_remark(const Run *run);

/* The files in `folder` that are named after subjects of `predicted`, as a dataset for
 * SETTING_SCORED. The other SOFA files there are its absent subjects. Fails if there is none. */
Dataset *prediction_files_open(const char *folder, const Dataset *predicted, GError **error);
