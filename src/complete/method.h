/* The methods of study 2, cheapest first, which is the order that they run in. */
#pragma once

#include "complete/completion.h"
#include "engine/stage.h"
#include "study/setting.h"

typedef struct Method {
    Choice choice;
    Completer *complete;
    unsigned depends; /* the group of its own settings */
} Method;

enum {
    METHOD_LIMIT = 16,
    METHOD_SETTINGS = FEEDS_NAIVE | FEEDS_SH | FEEDS_KNN | FEEDS_LMMSE | FEEDS_LVM | FEEDS_AIC
};

size_t method_count(void);
const Method *method_at(size_t index);
const Choice *method_choice(size_t index);

/* SIZE_MAX if there is none. */
size_t method_named(const char *name);

bool method_is_chosen(const Settings *settings, size_t index);
Task method_task(size_t index, size_t subject);
