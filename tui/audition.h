/* The explorer's sound keys: noise bursts through a prediction, the measured ears or the mean. */
#pragma once

#include "engine/run.h"
#include "hrtf/direction.h"
#include "tui/view.h"

/* It starts as zeros, in a view's state. */
typedef struct Audition {
    Run *run;       /* keeps the heads ready, so that a key sounds at once */
    size_t subject; /* in the cohort */
    size_t ears;
    bool goes_over; /* next, and not round */
} Audition;

#define AUDITION_OUTSIDER SIZE_MAX

/* In each update. `whole` are the settings of a whole head's predictions, as hearing_request has
 * them, or NULL while there is nothing to hear. */
void audition_follow(App *app, Audition *audition, const Settings *whole, size_t subject);
void audition_clear(Audition *audition);

void audition_press(App *app, Audition *audition, int key, Direction direction);

/* For a table of actions. `run` calls audition_press with the direction in view. */
#define AUDITION_ACTIONS(run)                                                                      \
    {{'a'}, "play", "Play noise bursts from the direction in view, on headphones", run},           \
        {{'A'}, NULL, "Switch between predicted, measured and mean ears, and play", run},          \
    {                                                                                              \
        {'@'}, NULL, "Move the sound round the head, and the next time over it", run               \
    }

void audition_stop(App *app);
