/* A list of requests for stages, worked through in the background. */
#pragma once

#include "engine/activity.h"
#include "engine/engine.h"

typedef struct Request {
    const Stage *stage;
    Settings settings;

    /* The thread that has served the request before this one goes on with it. Such requests make up
     * one job. Any other thread would only wait for what they share. */
    bool follows;

    /* Optional, in a job's first request: the interned name of work that the run can do without,
     * such as somebody's own program. If one job of that name fails, all of them are given up and
     * the run goes on. They wait on threads of their own, since they may never end. */
    const char *optional;
} Request;

/* An empty array of Request. */
GArray *requests_new(void);
void requests_add(GArray *requests, Request request);

typedef enum { RUN_BUSY, RUN_FINISHED, RUN_CANCELLED, RUN_FAILED } RunState;

typedef struct Run Run;

/* What is cached is ready when this returns. The rest goes ahead of earlier runs. */
Run *run_start(Engine *engine, const Request *requests, size_t count);

/* A run that computes nothing: it is busy until it is cancelled, or refused with an error. */
Run *run_hold(Engine *engine, const Request *requests, size_t count);
void run_refuse(Run *held, const GError *error);

/* Stops the stages that no other run needs, and does not wait for them. To change settings, start
 * the new run and then free the old: what they share goes on. */
void run_cancel(Run *run);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

RunState run_state(const Run *run);

/* Why it failed, or NULL. */
const GError *run_error(const Run *run);

/* Why the optional jobs of this name were given up, or NULL. Their remaining values stay NULL. */
const GError *run_failure(const Run *run, const char *optional);

/* The share of its requests that are ready or given up. */
double run_fraction(const Run *run);

/* Blocks until the run makes progress; false once it is no longer busy. */
bool run_wait(const Run *run);

/* For a task, or a command: blocks until a request has its value. Fails if the run does first, or
 * if it or the task is cancelled. Not for a stage, nor for the drawing thread. */
const void *run_await(const Run *run, size_t index, const Work *work, GError **error);

size_t run_length(const Run *run);
const Request *run_request(const Run *run, size_t index);

/* Whether it asks for just these values. Settings that no stage reads do not count. */
bool run_asks_for(const Run *run, const Request *requests, size_t count);

/* NULL until it is ready, and then valid as long as the run. */
const void *run_value(const Run *run, size_t index);

/* What is being done for a request now; no phase unless it is under way. */
Activity run_activity(const Run *run, size_t index);

/* An array of PhaseTime: what it has spent in each phase, summed over its jobs. */
GArray *run_times(const Run *run);
