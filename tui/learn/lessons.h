/* The lessons. Each step is a real run, and its text is followed by what that run finds. */
#pragma once

#include "tui/learn/ear_steps.h"
#include "tui/learn/pages.h"

typedef struct Step {
    const char *title;
    const char *text;

    /* What it shows: something about ears, or else a page of the workbench. */
    const EarKind *ears;
    PageName page;

    /* As "name=value name=value". The second, if any, is for a second run to compare with. */
    const char *settings, *versus;

    double yaw_deg;  /* optional: how far the points are turned */
    bool shows_item; /* the cursor is on a point */
} Step;

typedef struct Lesson {
    const char *title, *summary;
    const Step *steps;
    size_t step_count;
} Lesson;

/* NULL past the last. */
const Lesson *lesson_at(size_t index);
size_t lesson_count(void);

/* With a step's text of settings, which may be NULL. Each is one that the list offers. */
Settings step_settings(Settings settings, SettingList list, const char *text);
