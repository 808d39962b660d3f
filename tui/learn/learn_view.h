/* The Learn view's state, which its keys and its drawing share. */
#pragma once

#include "tui/learn/lessons.h"

typedef enum { MODE_WORKBENCH, MODE_MENU, MODE_LESSON } LearnMode;

typedef struct LearnView {
    LearnMode mode;
    Workbench bench;

    size_t lesson, step;
    EarCases ears;
    GError *refusal; /* why the step cannot run on this database */
} LearnView;

extern const Setting *const LEARN_SETTINGS[];
extern const Action LEARN_ACTIONS[];

/* NULL outside a lesson. */
const Step *learn_step(const LearnView *view);

/* As View.accept. Any change ends a lesson, and leaves its picture on the workbench. */
bool learn_accept(App *app, void *state, Settings *changed, GError **error);

/* The setting that [ and ] change on this page, with the number that it stands for. */
const Setting *learn_main_setting(const Workbench *bench, double *value);
