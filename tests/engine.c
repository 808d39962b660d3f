#include "engine/run.h"
#include "tests/support/test.h"

#include <semaphore.h>

static atomic_int computed, cancelled;
static atomic_bool may_finish;
static sem_t has_begun;

static void *compute_slowly(const Call *call, size_t *bytes, GError **error)
{
    computed++;
    sem_post(&has_begun);
    while (!may_finish && !work_is_cancelled(&call->work))
        g_thread_yield();
    cancelled += work_is_cancelled(&call->work);
    *bytes = 1000;
    return work_continues(&call->work, error) ? g_memdup2(&call->settings->k, sizeof(int)) : NULL;
}

static const Stage STAGE_SLOW = {"slow", FEEDS_K, compute_slowly, .free = g_free};

static void *add_hidden(const Call *call, size_t *bytes, GError **error)
{
    const int *k = stage_get(call, &STAGE_SLOW, error);
    if (k && call->settings->hidden == 13)
        return fail_null(error, ERROR_DATA, "unlucky");
    *bytes = 4;
    return k ? g_memdup2(&(int){*k + call->settings->hidden + (int)call->task.part}, sizeof(int))
             : NULL;
}

static const Stage STAGE_SUM = {"sum", FEEDS_K | FEEDS_NETWORK | BY_PART, add_hidden,
                                .free = g_free};

static Engine *start_engine(size_t spare_bytes, bool is_quick)
{
    computed = cancelled = 0;
    may_finish = is_quick;
    sem_init(&has_begun, 0, 0);
    return engine_new(NULL, 3, spare_bytes);
}

static Run *start(Engine *engine, int k, int hidden)
{
    const Job jobs[] = {{{.part = 0}, {&STAGE_SUM}}, {{.part = 1}, {&STAGE_SUM}}};
    return run_start(engine, &(Settings){.k = k, .hidden = hidden}, jobs, 2);
}

static int finish(Run *started)
{
    g_autoptr(Run) run = started;
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FINISHED);
    return *(const int *)run_value(run, 1, &STAGE_SUM);
}

TEST(a_stage_is_computed_once_for_the_settings_that_it_depends_on)
{
    g_autoptr(Engine) engine = start_engine(1 << 20, true);
    assert_int_equal(finish(start(engine, 100, 10)), 111);
    assert_int_equal(finish(start(engine, 100, 20)), 121);
    assert_int_equal(computed, 1);
    assert_int_equal(finish(start(engine, 200, 20)), 221);
    assert_int_equal(computed, 2);
    g_autoptr(Run) again = start(engine, 100, 10);
    assert_int_equal(run_state(again), RUN_FINISHED);
}

TEST(the_cache_keeps_to_its_bound)
{
    g_autoptr(Engine) engine = start_engine(5000, true);
    for (int k = 1; k <= 40; k++)
        finish(start(engine, k, 1));
    finish(start(engine, 1, 2));
    assert_int_equal(computed, 41);
}

static void check_change_in_mid_run(int k, int expected_cancellations)
{
    g_autoptr(Engine) engine = start_engine(0, false);
    Run *old = start(engine, 100, 10);
    sem_wait(&has_begun);
    Run *current = start(engine, k, 20);
    run_free(old);
    while (cancelled < expected_cancellations)
        g_thread_yield();
    may_finish = true;
    assert_int_equal(finish(current), k + 21);
    assert_int_equal(cancelled, expected_cancellations);
    assert_int_equal(computed, 1 + expected_cancellations);
}

TEST(a_change_cancels_only_what_it_makes_stale)
{
    check_change_in_mid_run(100, 0);
    check_change_in_mid_run(200, 1);
}

TEST(a_failure_ends_the_run_with_its_message)
{
    g_autoptr(Engine) engine = start_engine(0, true);
    g_autoptr(Run) run = start(engine, 1, 13);
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FAILED);
    assert_string_equal(run_error(run)->message, "unlucky");
}

RUN_TESTS(CASE(a_stage_is_computed_once_for_the_settings_that_it_depends_on),
          CASE(the_cache_keeps_to_its_bound), CASE(a_change_cancels_only_what_it_makes_stale),
          CASE(a_failure_ends_the_run_with_its_message))
