#include "engine/run.h"
#include "engine/task.h"
#include "tests/support/test.h"

#include <sys/wait.h>
#include <unistd.h>

static const Setting SLOW = {.name = "slow", .kind = &KIND_NUMBER, .initial = "0", .max = 1000},
                     QUICK = {.name = "quick", .kind = &KIND_NUMBER, .initial = "0", .max = 1000},
                     PART = {.name = "part", .kind = &KIND_NUMBER, .initial = "0", .max = 1};

static atomic_int computed, cancelled;
static atomic_bool may_finish;

static void *compute_slowly(const Call *call, size_t *bytes, GError **error)
{
    computed++;
    while (!may_finish && !work_is_cancelled(&call->work))
        g_thread_yield();
    cancelled += work_is_cancelled(&call->work);
    *bytes = 1000;
    const int value = settings_number(call->settings, &SLOW);
    return work_continues(&call->work, error) ? g_memdup2(&value, sizeof value) : NULL;
}

static const Stage STAGE_SLOW = {
    .phase = "slow", .reads = SETTING_LIST(&SLOW), .compute = compute_slowly, .free = g_free};

static void *add_up(const Call *call, size_t *bytes, GError **error)
{
    const int *slow = stage_get(call, &STAGE_SLOW, error);
    if (!slow)
        return NULL;
    if (settings_number(call->settings, &QUICK) == 13)
        return fail_null(error, ERROR_DATA, "unlucky");
    const int sum =
        *slow + settings_number(call->settings, &QUICK) + settings_number(call->settings, &PART);
    *bytes = sizeof sum;
    return g_memdup2(&sum, sizeof sum);
}

static const Stage STAGE_SUM = {
    .phase = "sum", .reads = SETTING_LIST(&SLOW, &QUICK, &PART), .compute = add_up, .free = g_free};

static Engine *start_engine(size_t spare_bytes, bool is_quick)
{
    computed = cancelled = 0;
    may_finish = is_quick;
    return engine_new(3, spare_bytes);
}

static Run *start_stage(Engine *engine, const Stage *stage, int slow, int quick)
{
    const Settings settings =
        settings_with_number(settings_with_number((Settings){0}, &SLOW, slow), &QUICK, quick);
    const Request requests[] = {{.stage = stage, .settings = settings},
                                {.stage = stage, .settings = settings_with(settings, &PART, "1")}};
    return run_start(engine, requests, G_N_ELEMENTS(requests));
}

static Run *start(Engine *engine, int slow, int quick)
{
    return start_stage(engine, &STAGE_SUM, slow, quick);
}

static int finish(Run *started)
{
    g_autoptr(Run) run = started;
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FINISHED);
    return *(const int *)run_value(run, 1);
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
    for (int k = 40; k >= 1; k--)
        finish(start(engine, k, 2));
    assert_in_range(computed, 80 - 5, 80);
}

TEST(a_costly_value_outlasts_newer_cheap_ones)
{
    g_autoptr(Engine) engine = start_engine(8000, false);
    Run *costly = start(engine, 1, 1);
    while (computed == 0)
        g_thread_yield();
    g_usleep(G_USEC_PER_SEC / 2);
    may_finish = true;
    finish(costly);
    for (int k = 2; k <= 12; k++)
        finish(start(engine, k, 1));
    finish(start(engine, 1, 2));
    assert_int_equal(computed, 12);
}

static void check_change_in_mid_run(int k, int expected_cancellations)
{
    g_autoptr(Engine) engine = start_engine(0, false);
    Run *old = start(engine, 100, 10);
    while (computed == 0)
        g_thread_yield();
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

static bool stops_the_program(SettingList reads)
{
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGABRT, SIG_DFL);
        close(STDERR_FILENO);
        const Stage stage = {.phase = "sum", .reads = reads, .compute = add_up, .free = g_free};
        finish(start_stage(start_engine(0, true), &stage, 1, 2));
        _exit(0);
    }
    int status = 0;
    check_that(waitpid(child, &status, 0) == child);
    return status != 0;
}

TEST(a_stage_cannot_read_a_setting_that_its_key_lacks)
{
    check_that(!stops_the_program(SETTING_LIST(&SLOW, &QUICK, &PART)));
    check_that(stops_the_program(SETTING_LIST(&SLOW, &PART)));
    /* Nor through a stage that it asks for. */
    check_that(stops_the_program(SETTING_LIST(&QUICK, &PART)));
}

static void *fail_silently(const Call *call, G_GNUC_UNUSED size_t *bytes, GError **error)
{
    computed++;
    if (settings_number(call->settings, &QUICK) == 1)
        return fail_null(error, ERROR_CANCELLED, "cancelled, though nobody asked");
    return NULL;
}

TEST(a_stage_that_fails_with_no_reason_is_not_tried_again)
{
    const Stage stage = {.phase = "mute", .reads = SETTING_LIST(&QUICK), .compute = fail_silently};
    for (int quick = 0; quick <= 1; quick++) {
        g_autoptr(Engine) engine = start_engine(0, true);
        g_autoptr(Run) run = start_stage(engine, &stage, 0, quick);
        while (run_wait(run))
            continue;
        check_that(strstr(run_error(run)->message, "'mute' failed"));
        assert_in_range(computed, 1, 2);
    }
}

typedef struct Errand {
    Engine *engine;
    int quick, sum;
} Errand;

static bool fetch_sum(void *data, const Work *work, GError **error)
{
    Errand *errand = data;
    g_autoptr(Run) run = start(errand->engine, 100, errand->quick);
    const int *sum = run_await(run, 1, work, error);
    errand->sum = sum ? *sum : 0;
    return sum;
}

TEST(a_task_gets_a_value_or_the_error_of_a_run)
{
    g_autoptr(Engine) engine = start_engine(0, true);
    Errand lucky = {engine, 10, 0}, unlucky = {engine, 13, 0};
    g_autoptr(Task) first = task_start(engine, fetch_sum, &lucky, NULL),
                    second = task_start(engine, fetch_sum, &unlucky, NULL);
    check_that(engine_rests_within(engine, patience_ms()));
    assert_null(task_error(first));
    assert_int_equal(lucky.sum, 111);
    assert_string_equal(task_error(second)->message, "unlucky");
}

TEST(cancelling_a_task_ends_its_wait_and_its_run)
{
    g_autoptr(Engine) engine = start_engine(0, false);
    Errand errand = {engine, 10, 0};
    g_autoptr(Task) task = task_start(engine, fetch_sum, &errand, NULL);
    while (computed == 0)
        g_thread_yield();
    task_cancel(task);
    check_that(engine_rests_within(engine, patience_ms()));
    check_that(error_is(task_error(task), ERROR_CANCELLED));
    assert_int_equal(cancelled, 1);
}

TEST(the_engine_waits_for_a_detached_task)
{
    Errand errand = {start_engine(0, true), 10, 0};
    task_detach(task_start(errand.engine, fetch_sum, &errand, NULL));
    engine_free(errand.engine);
    assert_int_equal(errand.sum, 111);
}

static bool is_ever_held(void *is_held)
{
    return *(bool *)is_held;
}

TEST(a_run_does_not_move_on_between_two_questions_of_the_observer)
{
    g_autoptr(Engine) engine = start_engine(0, true);
    bool is_held = true;
    engine_observe(engine);
    engine_hold_back(engine, is_ever_held, &is_held);
    g_autoptr(Run) run = start(engine, 100, 10), failing = start(engine, 100, 13);
    check_that(engine_rests_within(engine, patience_ms()));
    for (int turn = 0; turn < 2; turn++, engine_observe(engine)) {
        check_that(run_state(run) == RUN_BUSY && !run_value(run, 0) && run_fraction(run) == 0);
        check_that(run_state(failing) == RUN_BUSY && !run_error(failing));
    }
    is_held = false;
    engine_observe(engine);
    check_that(run_state(run) == RUN_FINISHED && *(const int *)run_value(run, 1) == 111);
    check_that(run_state(failing) == RUN_FAILED && run_error(failing));
}

static void *ignore_cancelling(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED size_t *bytes,
                               G_GNUC_UNUSED GError **error)
{
    computed++;
    while (!may_finish)
        g_usleep(1000);
    return g_new0(int, 1);
}

TEST(ending_need_not_wait_for_a_stage_that_is_slow_to_stop)
{
    const Stage stage = {.phase = "deaf",
                         .reads = SETTING_LIST(&SLOW),
                         .compute = ignore_cancelling,
                         .free = g_free};
    g_autoptr(Engine) engine = start_engine(0, false);
    Run *run = start_stage(engine, &stage, 1, 1);
    while (computed == 0)
        g_thread_yield();
    run_free(run);
    check_that(!engine_rests_within(engine, 10));
    may_finish = true;
    check_that(engine_rests_within(engine, patience_ms()));
}

static Request sum_request(int slow, int quick, const char *optional)
{
    const Settings settings =
        settings_with_number(settings_with_number((Settings){0}, &SLOW, slow), &QUICK, quick);
    return (Request){.stage = &STAGE_SUM, .settings = settings, .optional = optional};
}

TEST(a_run_goes_on_without_an_optional_job_that_fails)
{
    g_autoptr(Engine) engine = start_engine(0, true);
    const char *faulty = "faulty", *sound = "sound";
    Request requests[] = {sum_request(1, 13, faulty), sum_request(1, 1, NULL),
                          sum_request(1, 2, sound), sum_request(1, 3, NULL)};
    requests[1].follows = true;
    g_autoptr(Run) run = run_start(engine, requests, G_N_ELEMENTS(requests));
    while (run_wait(run))
        continue;
    assert_int_equal(run_state(run), RUN_FINISHED);
    check_that(!run_value(run, 0) && !run_value(run, 1) && !run_failure(run, sound));
    assert_string_equal(run_failure(run, faulty)->message, "unlucky");
    check_that(*(const int *)run_value(run, 2) == 3 && *(const int *)run_value(run, 3) == 4);
}

TEST(what_is_forgotten_is_computed_anew_and_its_holder_keeps_it)
{
    g_autoptr(Engine) engine = start_engine(1 << 20, true);
    finish(start(engine, 0, 1));
    finish(start(engine, 7, 1));
    g_autoptr(Run) holder = start(engine, 7, 1);
    engine_forget(engine, &SLOW);
    finish(start(engine, 0, 1));
    assert_int_equal(computed, 2);
    finish(start(engine, 7, 1));
    assert_int_equal(computed, 3);
    assert_int_equal(*(const int *)run_value(holder, 1), 9);
}

static void note_freed(void *is_freed)
{
    *(bool *)is_freed = true;
}

TEST(data_and_its_values_go_once_no_run_asks_about_it)
{
    g_autoptr(Engine) engine = start_engine(1 << 20, true);
    bool is_freed = false;
    engine_register(engine, "7", &is_freed, note_freed);
    finish(start(engine, 2, 1));
    finish(start(engine, 7, 1));
    Run *holder = start(engine, 7, 1);
    check_that(engine_rests_within(engine, patience_ms()));
    check_that(!engine_unregister(engine, "7") && !is_freed);
    run_free(holder);
    check_that(engine_unregister(engine, "7") && is_freed && !engine_data(engine, "7"));
    finish(start(engine, 2, 1));
    assert_int_equal(computed, 2);
    finish(start(engine, 7, 1));
    assert_int_equal(computed, 3);
}

/* With no QUICK it is large, and lasts. */
static void *claim_memory(const Call *call, size_t *bytes, GError **error)
{
    const bool is_large = settings_number(call->settings, &QUICK) == 0;
    if (!stage_reserve(call, is_large ? 2 * STAGE_SHARED_BYTES : 1 << 20, error))
        return NULL;
    return is_large ? compute_slowly(call, bytes, error) : g_new0(int, 1);
}

static const Stage STAGE_CLAIM = {.phase = "claim",
                                  .reads = SETTING_LIST(&SLOW, &QUICK),
                                  .compute = claim_memory,
                                  .free = g_free};

static Run *start_claim(Engine *engine, int slow, int quick)
{
    const Settings settings =
        settings_with_number(settings_with_number((Settings){0}, &SLOW, slow), &QUICK, quick);
    return run_start(engine, &(Request){.stage = &STAGE_CLAIM, .settings = settings}, 1);
}

TEST(a_small_stage_runs_beside_a_large_one_and_another_large_one_waits)
{
    g_autoptr(Engine) engine = start_engine(0, false);
    g_autoptr(Run) large = start_claim(engine, 1, 0), other = start_claim(engine, 2, 0);
    while (computed == 0)
        g_thread_yield();
    g_autoptr(Run) small = start_claim(engine, 1, 1);
    for (int waited_ms = 0; run_state(small) == RUN_BUSY && waited_ms < patience_ms(); waited_ms++)
        g_usleep(1000);
    assert_int_equal(run_state(small), RUN_FINISHED);
    assert_int_equal(computed, 1);
    may_finish = true;
    while (run_wait(large) || run_wait(other))
        continue;
    assert_int_equal(computed, 2);
}

/* The case that forks comes first, since a task's thread may outlive its case for a moment. */
RUN_TESTS(CASE(a_stage_cannot_read_a_setting_that_its_key_lacks),
          CASE(a_run_goes_on_without_an_optional_job_that_fails),
          CASE(what_is_forgotten_is_computed_anew_and_its_holder_keeps_it),
          CASE(data_and_its_values_go_once_no_run_asks_about_it),
          CASE(a_run_does_not_move_on_between_two_questions_of_the_observer),
          CASE(ending_need_not_wait_for_a_stage_that_is_slow_to_stop),
          CASE(a_stage_that_fails_with_no_reason_is_not_tried_again),
          CASE(a_task_gets_a_value_or_the_error_of_a_run),
          CASE(cancelling_a_task_ends_its_wait_and_its_run),
          CASE(the_engine_waits_for_a_detached_task),
          CASE(a_small_stage_runs_beside_a_large_one_and_another_large_one_waits),
          CASE(a_stage_is_computed_once_for_the_settings_that_it_depends_on),
          CASE(the_cache_keeps_to_its_bound), CASE(a_costly_value_outlasts_newer_cheap_ones),
          CASE(a_change_cancels_only_what_it_makes_stale),
          CASE(a_failure_ends_the_run_with_its_message))
