/* The values of all settings. settings.def lists them, and study/setting.h describes them. */
#pragma once

/* Groups of settings. A stage names the groups that it depends on. */
enum {
    FEEDS_NOTHING = 0, /* it only picks which jobs are run */
    FEEDS_SUBJECTS = 1 << 0,
    FEEDS_FOLDS = 1 << 1,
    FEEDS_SEED = 1 << 2,
    FEEDS_CRITERIA = 1 << 3,
    FEEDS_K = 1 << 4,
    FEEDS_LANDMARKS = 1 << 5,
    FEEDS_DIMS = 1 << 6,
    FEEDS_NETWORK = 1 << 7,
    FEEDS_SCORE = 1 << 8,
    FEEDS_LESSON = 1 << 9,
    FEEDS_LAYOUT = 1 << 10,
    FEEDS_LEAK = 1 << 11,
    FEEDS_NAIVE = 1 << 12,
    FEEDS_SH = 1 << 13,
    FEEDS_KNN = 1 << 14,
    FEEDS_LMMSE = 1 << 15,
    FEEDS_LVM = 1 << 16,
    FEEDS_AIC = 1 << 17,
    FEEDS_END = 1 << 24,
    FEEDS_ALL = FEEDS_END - 1,
};

typedef enum { TOY_SWISS_ROLL, TOY_S_CURVE, TOY_HELIX, TOY_FILE } ToyShape;
enum { AIC_PLAIN, AIC_CORRECTED };

/* Texts are interned, so that equal ones are the same pointer and live for ever. */
typedef struct Settings {
#define SETTING(type, field, ...) type field;
#include "engine/settings.def"
#undef SETTING
} Settings;

/* Copies the settings in `groups` and leaves the rest. */
void settings_copy_groups(Settings *to, const Settings *from, unsigned groups);
