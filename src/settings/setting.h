/* What a setting is: its name, range, default and help. Each is a constant in the file of whatever
 * reads it. Its values are texts, in the one form that its kind gives them. */
#pragma once

#include "base/choice.h"
#include "base/error.h"

typedef struct Setting Setting;

/* It ends with NULL. */
typedef const Setting *const *SettingList;
#define SETTING_LIST(...) ((const Setting *const[]){__VA_ARGS__, NULL})

/* Each function returns a new text. */
typedef struct SettingKind {
    char *(*parse)(const Setting *setting, const char *text); /* NULL if it is not valid */
    char *(*describe)(const Setting *setting);                /* what parse accepts */
    char *(*step)(const Setting *setting, const char *value, int direction); /* optional */
    const char *placeholder; /* in help; NULL if it is given without a value */
    bool is_list;            /* a value may have commas in it */
    bool is_repeated; /* its option may be given again, and a value is all that it was given */
} SettingKind;

/* The `parse` of a kind that takes any line as it is. */
char *setting_parse_any(const Setting *setting, const char *text);

/* Between the items of a repeated setting's value. */
#define REPEAT_SEPARATOR "\t"

/* Whole numbers that step by one or by doubling; a real number from 0; on or off; any line. */
extern const SettingKind KIND_NUMBER, KIND_DOUBLING, KIND_REAL, KIND_SWITCH, KIND_TEXT;

/* One of the choices, and a set of them. */
extern const SettingKind KIND_CHOICE, KIND_FLAGS;

struct Setting {
    const char *name;
    const SettingKind *kind;
    const char *initial;
    const char *section; /* starts a section of the settings pane */
    const char *label;
    const char *help; /* NULL if only the program sets it */
    int min, max;
    double step;           /* of a real number; 0 to go by factors of ten */
    const char *zero_word; /* stands for 0 or for no choice, which is then allowed */

    const Choice *(*choice)(size_t index);    /* NULL past the last */
    SettingList (*settings_of)(size_t index); /* optional: a choice's own settings, or NULL */
    bool (*is_left_out_of_all)(size_t index); /* optional, in a set whose default is not all */
    bool help_names_choices;
};

/* Loops over an array of Setting. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define EACH_SETTING(setting, array)                                                               \
    for (const Setting *const *each = (const void *)(array)->pdata, *setting = NULL;               \
         each != (const void *)((array)->pdata + (array)->len) && (setting = *each); each++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A new array of what users can set: the list, and then the own settings of every choice in it. */
GPtrArray *settings_offered(SettingList list);

/* Among those; NULL if there is none. */
const Setting *setting_named(SettingList list, const char *name);

/* A new text for a command's help. */
char *setting_help(const Setting *setting);

/* Whether a value of a set has the choice with this name in it. */
bool set_includes(const char *value, const char *name);

/* The seed of every random choice. */
extern const Setting SETTING_SEED;
