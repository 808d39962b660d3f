/* A list of jobs under one set of settings, worked through in the background. */
#pragma once

#include "engine/activity.h"
#include "engine/engine.h"

enum { JOB_MAX_STAGES = 4 };

/* Asks for its stages in order, up to the first NULL. */
typedef struct Job {
    Task task;
    const Stage *stages[JOB_MAX_STAGES];
} Job;

typedef enum { RUN_BUSY, RUN_FINISHED, RUN_CANCELLED, RUN_FAILED } RunState;

typedef struct Run Run;

/* What is cached is ready when this returns. The rest goes ahead of earlier runs. */
Run *run_start(Engine *engine, const Settings *settings, const Job *jobs, size_t job_count);

/* Stops the stages that no other run needs, and does not wait for them. To change settings, start
 * the new run and then free the old: what they share goes on. */
void run_cancel(Run *run);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

RunState run_state(const Run *run);
const Settings *run_settings(const Run *run);

/* Why it failed, or NULL. */
const GError *run_error(const Run *run);

/* The share of its stages that are ready. */
double run_fraction(const Run *run);

/* Blocks until the run makes progress; false once it is no longer busy. */
bool run_wait(const Run *run);

size_t run_job_count(const Run *run);
const Job *run_job(const Run *run, size_t job);

/* NULL until it is ready, and then valid as long as the run. */
const void *run_value(const Run *run, size_t job, const Stage *stage);

bool run_job_is_done(const Run *run, size_t job);
Activity run_activity(const Run *run, size_t job);

/* An array of PhaseTime: what it has spent in each phase, summed over its jobs. */
GArray *run_times(const Run *run);
