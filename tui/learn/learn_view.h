/* The Learn view's state, which its keys and its drawing share. */
#pragma once

#include "tui/learn/lessons.h"

typedef enum { MODE_WORKBENCH, MODE_MENU, MODE_LESSON } LearnMode;

enum { SHEET_PLOTS = 4 };

typedef struct LearnView {
    LearnMode mode;
    Workbench bench;
    size_t sheet; /* which few of all the methods a small window shows */

    size_t lesson, step;
    EarCases ears;
    GError *refusal; /* why the step cannot run on this database */
} LearnView;

/* Those that a command can give too. */
#define LEARN_COMMON_SETTINGS                                                                      \
    &SETTING_EMBEDDER, &SETTING_BESIDE, &SETTING_PICTURE_DIMS, &SETTING_POINT_METRIC,              \
        &SETTING_DISTANCES, &SETTING_SHAPE, &SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED,        \
        &SETTING_STANDARDIZE, &SETTING_COLOUR, &SETTING_ONLY

extern const Setting *const LEARN_SETTINGS[];
extern const Action LEARN_ACTIONS[];

/* The values of the view's first settings, escaped by g_strescape into one line. */
extern const Setting SETTING_FOR_LEARN;

/* NULL outside a lesson. */
const Step *learn_step(const LearnView *view);

/* As View.accept. Any change ends a lesson, and leaves its picture on the workbench. */
bool learn_accept(App *app, void *state, Settings *changed, GError **error);

/* As View.back. */
bool learn_back(App *app, void *state);

/* The setting that ( and ) change on this page, with the number that it stands for. */
const Setting *learn_main_setting(const Workbench *bench, double *value);
