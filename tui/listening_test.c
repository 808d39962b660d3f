#include "tui/listening_test.h"

#include "datasets/audio/playback.h"
#include "engine/task.h"
#include "report/listening_report.h"
#include "tui/view.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/pointing_widget.h"
#include "tui/widgets/table_widget.h"

#include <math.h>

typedef enum { STEP_LEVEL, STEP_SIDES, STEP_PRACTICE, STEP_READY, STEP_TRIALS, STEP_OVER } Step;

enum {
    SIDE_CHECKS = 3,
    PRACTICE_TRIALS = 6,
    GAIN_STEP_DB = 3,
    LEAST_GAIN_DB = -30,
    LEAST_PLOT_ROWS = 9
};
static const double BURSTS_S = 0.7;
static const LateralPolar OVERHEAD = {0, 90};

struct ListeningTest {
    Engine *engine;
    GPtrArray *sets;
    Listening *listening;
    GArray *practice, *plan; /* of ListeningTrial */
    gsl_rng *random;
    Step step;
    size_t done; /* of the step's sounds */
    Ear side;
    bool was_wrong_side, shows_target;
    double gain_db;
    LateralPolar pointer;
    int64_t asked_us;
    Task *playing; /* the last sound; NULL until there has been one */
};

typedef struct Stimulus {
    GPtrArray *sets;
    ListeningTrial trial;
    Ear muted; /* or EAR_COUNT */
} Stimulus;

static void stimulus_free(void *data)
{
    g_ptr_array_unref(((Stimulus *)data)->sets);
    g_free(data);
}

static bool play_stimulus(void *data, const Work *work, GError **error)
{
    const Stimulus *stimulus = data;
    g_autoptr(Responses) pair =
        responses_select(stimulus->sets->pdata[stimulus->trial.set], &stimulus->trial.direction, 1);
    g_autoptr(Clip) clip =
        clip_of_bursts(pair, &(Path){.kind = PATH_STILL}, BURSTS_S, stimulus->trial.gain_db);
    if (stimulus->muted != EAR_COUNT)
        clip_mute(clip, stimulus->muted);
    return playback_play(clip, work, error);
}

static ListeningTrial current_trial(const ListeningTest *test)
{
    if (test->step == STEP_PRACTICE || test->step == STEP_TRIALS)
        return g_array_index(test->step == STEP_TRIALS ? test->plan : test->practice,
                             ListeningTrial, test->done);
    const Responses *first = test->sets->pdata[0];
    return (ListeningTrial){.direction = (uint32_t)direction_nearest(
                                first->directions, first->direction_count, (Direction){.x = 1})};
}

static void play(ListeningTest *test)
{
    Stimulus stimulus = {.sets = g_ptr_array_ref(test->sets),
                         .trial = current_trial(test),
                         .muted = test->step == STEP_SIDES ? EAR_RIGHT - test->side : EAR_COUNT};
    stimulus.trial.gain_db += test->gain_db;
    g_clear_pointer(&test->playing, task_free);
    test->playing = task_start(test->engine, play_stimulus, g_memdup2(&stimulus, sizeof stimulus),
                               stimulus_free);
}

/* Why the last sound could not be played, or NULL. */
static const GError *failure(const ListeningTest *test)
{
    const GError *error =
        test->playing && task_is_done(test->playing) ? task_error(test->playing) : NULL;
    return error && !error_is(error, ERROR_CANCELLED) ? error : NULL;
}

ListeningTest *listening_test_new(Engine *engine, GPtrArray *sets, Listening *listening,
                                  size_t trials_each, uint64_t seed, GError **error)
{
    g_autoptr(gsl_rng) random = random_new(seed);
    GArray *plan = listening_plan(sets, trials_each, CLIP_ROVE_DB, random, error);
    if (!plan)
        return NULL;
    ListeningTest *test = g_new(ListeningTest, 1);
    *test = (ListeningTest){.engine = engine,
                            .sets = g_ptr_array_ref(sets),
                            .listening = listening,
                            .plan = plan,
                            /* Every set is practised as much, so that none gains by it. */
                            .practice = listening_plan(sets, MAX(PRACTICE_TRIALS / sets->len, 1),
                                                       CLIP_ROVE_DB, random, NULL)};
    test->random = g_steal_pointer(&random);
    return test;
}

void listening_test_free(ListeningTest *test)
{
    g_clear_pointer(&test->playing, task_free);
    g_ptr_array_unref(test->sets);
    g_array_unref(test->practice);
    g_array_unref(test->plan);
    gsl_rng_free(test->random);
    g_free(test);
}

void listening_test_silence(ListeningTest *test)
{
    if (test->playing)
        task_cancel(test->playing);
}

bool listening_test_is_over(const ListeningTest *test)
{
    return test->step == STEP_OVER;
}

static size_t sounds_in_step(const ListeningTest *test)
{
    if (test->step == STEP_SIDES)
        return SIDE_CHECKS;
    if (test->step == STEP_PRACTICE)
        return test->practice->len;
    return test->step == STEP_TRIALS ? test->plan->len : 1;
}

/* Goes to the next sound, in this step or the next, and plays it. */
static void go_on(ListeningTest *test)
{
    if (++test->done == sounds_in_step(test)) {
        test->step++;
        test->done = 0;
    }
    /* The second check is of the other ear, and only chance foretells the rest. */
    test->side = test->done == 1 ? EAR_RIGHT - test->side
                                 : (Ear)gsl_rng_uniform_int(test->random, EAR_COUNT);
    test->pointer = OVERHEAD;
    test->shows_target = false;
    test->asked_us = g_get_monotonic_time();
    if (test->step == STEP_READY || test->step == STEP_OVER)
        listening_test_silence(test);
    else
        play(test);
}

static void set_level(ListeningTest *test, int key)
{
    if (key == PRESS_ENTER && test->playing) {
        go_on(test);
        return;
    }
    if (key != PRESS_ENTER && key != PRESS_UP && key != PRESS_DOWN)
        return;
    /* The first sound is at the safe level, whatever the key. */
    if (test->playing)
        test->gain_db = CLAMP(test->gain_db - GAIN_STEP_DB * key_direction(key), LEAST_GAIN_DB,
                              CLIP_MOST_GAIN_DB);
    play(test);
}

static void check_side(ListeningTest *test, int key)
{
    if (key != PRESS_LEFT && key != PRESS_RIGHT)
        return;
    test->was_wrong_side = (key == PRESS_LEFT) != (test->side == EAR_LEFT);
    if (test->was_wrong_side) {
        test->done = 0;
        listening_test_silence(test);
        return;
    }
    go_on(test);
}

static void point(ListeningTest *test, int key)
{
    if (key != PRESS_ENTER) {
        test->pointer = test->shows_target ? test->pointer : pointer_moved(test->pointer, key);
        return;
    }
    if (test->step == STEP_PRACTICE && !test->shows_target) {
        test->shows_target = true;
        return;
    }
    if (test->step == STEP_TRIALS) {
        ListeningTrial trial = current_trial(test);
        trial.answer = test->pointer;
        trial.seconds = (double)(g_get_monotonic_time() - test->asked_us) / G_TIME_SPAN_SECOND;
        g_array_append_val(test->listening->trials, trial);
    }
    go_on(test);
}

void listening_test_press(ListeningTest *test, int key)
{
    if (test->step == STEP_OVER || test->step == STEP_READY) {
        if (test->step == STEP_READY && key == PRESS_ENTER)
            go_on(test);
    } else if (key == 'a' || (failure(test) && key == PRESS_ENTER)) {
        play(test);
    } else if (failure(test)) {
        return; /* what was not heard cannot be answered */
    } else if (test->step == STEP_LEVEL) {
        set_level(test, key);
    } else if (test->step == STEP_SIDES) {
        check_side(test, key);
    } else {
        point(test, key);
    }
}

static char *heading(const ListeningTest *test)
{
    if (test->step == STEP_LEVEL)
        return g_strdup_printf("Level check: %+.0f dB", test->gain_db);
    if (test->step == STEP_READY)
        return g_strdup("Ready");
    static const char *const names[] = {
        [STEP_SIDES] = "Left or right", [STEP_PRACTICE] = "Practice", [STEP_TRIALS] = "Trial"};
    return g_strdup_printf("%s: %zu of %zu", names[test->step], test->done + 1,
                           sounds_in_step(test));
}

static const char *instructions(const ListeningTest *test)
{
    if (test->step == STEP_LEVEL && !test->playing)
        return "In this test you hear short noises, and point to where each one comes from. You "
               "are not told which set of ears is playing. Put on headphones, turn the volume low, "
               "and switch off any surround effect. Enter plays the first noise.";
    if (test->step == STEP_LEVEL)
        return "Make the noise as loud as quiet speech: Up and Down change its level, and play it "
               "again. Then press Enter, which plays a noise in one ear.";
    if (test->step == STEP_SIDES && test->was_wrong_side)
        return "That was the other ear. Check that the headphones are the right way round, and "
               "that the output is not mono. Press a to hear it again, and then Left or Right.";
    if (test->step == STEP_SIDES)
        return "Which ear was that noise in? Press Left or Right.";
    if (test->step == STEP_READY)
        return "From now on your answers count, and you are not shown the right ones. Keep your "
               "head still, and trust your first impression. Enter plays the first noise.";
    if (test->shows_target)
        return "The noise came from the X. Press a to hear it again, or Enter to go on.";
    return "Where was the noise? Move the mark there with the arrows, and press Enter.";
}

static void draw_results(const Listening *listening, const Canvas *canvas, Rect area)
{
    g_autoptr(Table) table = listening_table(listening);
    g_autofree char *verdict = listening_verdict(listening);
    table_widget_draw(canvas, rect_cut_top(&area, table_widget_height(table, area.width)), table,
                      &(Scroll){0}, false);
    canvas_paragraph(canvas, &area, TONE_STRONG, verdict);
    g_autoptr(GPtrArray) plots = listening_plots(listening);
    if (area.height >= LEAST_PLOT_ROWS)
        plot_widget_draw_all(canvas, area, plots, false);
}

void listening_test_draw(const ListeningTest *test, const Canvas *canvas, Rect area)
{
    if (test->step == STEP_OVER) {
        draw_results(test->listening, canvas, area);
        return;
    }
    g_autofree char *title = heading(test);
    area = canvas_pane(canvas, area, title, true);
    if (failure(test)) {
        g_autofree char *text =
            g_strdup_printf("Nothing was played: %s. Enter tries again.", failure(test)->message);
        canvas_paragraph(canvas, &area, TONE_BAD, text);
        return;
    }
    canvas_paragraph(canvas, &area, TONE_PLAIN, instructions(test));
    if (test->step == STEP_PRACTICE || test->step == STEP_TRIALS) {
        const LateralPolar target = nearest_answer(current_trial(test).target);
        pointing_widget_draw(canvas, area, test->pointer, test->shows_target ? &target : NULL);
    }
}
