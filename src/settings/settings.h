/* A value for every setting. They are interned, so they need no owner and are cheap to copy. */
#pragma once

#include "settings/setting.h"

/* All zeros gives the defaults. */
typedef struct Settings {
    const char *values; /* a line of name=value for each that is not at its default, by name */

    /* Optional: a line for each name that may be read. Reading another aborts. */
    const char *scope;
} Settings;

/* The text lives for ever. */
const char *settings_text(Settings settings, const Setting *setting);

/* A word for zero gives 0. */
int settings_number(Settings settings, const Setting *setting);
size_t settings_count(Settings settings, const Setting *setting);
double settings_real(Settings settings, const Setting *setting);
bool settings_switch(Settings settings, const Setting *setting);

/* The index of its choice. */
size_t settings_choice(Settings settings, const Setting *setting);

/* Whether a set has the choice with this name. */
bool settings_include(Settings settings, const Setting *setting, const char *name);

bool settings_is_default(Settings settings, const Setting *setting);

/* Sets what a user typed, or leaves the settings as they were. */
bool settings_parse(Settings *settings, const Setting *setting, const char *text, GError **error);

/* With a value that is known to be valid. It can then be read, whatever the scope. */
Settings settings_with(Settings settings, const Setting *setting, const char *text);
Settings settings_with_number(Settings settings, const Setting *setting, long long number);

/* One step up or down. Its kind must have steps. */
Settings settings_stepped(Settings settings, const Setting *setting, int direction);

/* With a set's choice added or taken out. */
Settings settings_toggled(Settings settings, const Setting *setting, const char *name);

/* With it added, unless it is there already. */
Settings settings_including(Settings settings, const Setting *setting, const char *name);

/* Only the settings in the list and the own settings of what they choose, as the new scope. */
Settings settings_within(Settings settings, SettingList list);

/* Whether `settings` have a scope that lets them read all that `other` can. */
bool settings_cover(Settings settings, Settings other);

/* Whether they have the same values for all that `scoped` can read. */
bool settings_agree(Settings scoped, Settings other);

static inline bool settings_equal(Settings a, Settings b)
{
    return a.values == b.values;
}
