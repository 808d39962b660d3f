/* The explorer's databases: the home one, any to test on, and any more to train on. They are the
 * same in every view, and are opened off the drawing thread. */
#pragma once

#include "hrtf/dataset.h"
#include "tui/view.h"

/* `settings` with the databases of `other`. */
Settings with_databases_of(Settings settings, Settings other);

/* Called with the databases named as the engine has them. */
typedef bool DatabasesOpened(App *app, Settings settings, const void *subject, GError **error);

/* Opens those that the settings name. If that fails, or `opened` does, the user is told why after
 * `failure`. */
void open_databases(App *app, Settings settings, DatabasesOpened *opened, const void *subject,
                    const char *failure);
bool databases_are_opening(const App *app);

/* These change one of the three settings: to some names, to the next that is known, or to what the
 * user types. */
void change_database(App *app, const Setting *setting, const char *names);
void step_database(App *app, const Setting *setting, int key);
void ask_for_database(App *app, const Setting *setting);
void ask_for_home_database(App *app, void *state, int key);

/* The same with text that the user has typed for a setting. */
bool database_take(App *app, const char *text, const void *setting, GError **error);

/* Renews the app's list of them, in the background. */
void databases_look_for_downloads(App *app);

const Dataset *databases_tested(const App *app);

/* A new array of the Dataset in all three settings. */
GPtrArray *databases_all(const App *app);

/* New texts: the names in one setting, or "none"; all as "CIPIC+1→HUTUBS"; and all in words. */
char *databases_named(const App *app, const Setting *setting);
char *databases_briefly(const App *app);
char *databases_in_full(const App *app);
