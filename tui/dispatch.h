/* From a key to its action, and the actions that every view has. */
#pragma once

#include "tui/view.h"

void dispatch_key(App *app, int key);

enum { APP_ACTION_TABLES = 3 };

/* The tables that a key is looked up in now, in order. Returns how many. */
size_t app_actions(App *app, const Action **tables);

/* Of the view in front. */
size_t app_page_count(App *app);
