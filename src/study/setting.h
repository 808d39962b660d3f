/* What each setting is: its name, range, default and help, and how to read, show and change it. */
#pragma once

#include "base/error.h"
#include "engine/settings.h"

/* What a setting applies to. */
typedef enum { FOR_STUDY = 1 << 0, FOR_EMBED = 1 << 1, FOR_ANY = 0xff } Purpose;

/* One of the named values of a setting. */
typedef struct Choice {
    const char *name;  /* in options and output */
    const char *label; /* on the screen */
    const char *help;
} Choice;

typedef struct Setting Setting;

typedef struct SettingKind {
    /* Leaves the value as it was if the text is not valid. */
    bool (*parse)(const Setting *setting, const char *text, void *value);
    char *(*format)(const Setting *setting, const void *value);
    char *(*describe)(const Setting *setting);                        /* what parse accepts */
    void (*step)(const Setting *setting, void *value, int direction); /* may be NULL */
    const char *placeholder; /* NULL if the option takes no value */
} SettingKind;

extern const SettingKind KIND_NUMBER, KIND_DOUBLING, KIND_SWITCH, KIND_CHOICE, KIND_FLAGS;

struct Setting {
    const char *name;
    const SettingKind *kind;
    unsigned purposes;
    const char *section; /* starts a section of the settings pane */
    const char *label, *help;
    int min, max, initial;
    const char *zero_word;                 /* stands for 0, which is then allowed */
    const Choice *(*choice)(size_t index); /* NULL past the last */
    size_t offset, size;
};

/* The next setting that serves any of `purposes`, starting from NULL; NULL after the last. */
const Setting *setting_next(const Setting *previous, unsigned purposes);
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define EACH_SETTING(setting, purposes)                                                            \
    for (const Setting *setting = setting_next(NULL, purposes); (setting);                         \
         (setting) = setting_next(setting, purposes))

/* NOLINTEND(bugprone-macro-parentheses) */

const Setting *setting_named(const char *name);

Settings settings_default(void);
bool settings_equal(const Settings *a, const Settings *b, unsigned purposes);

void *setting_value(const Setting *setting, const Settings *settings);
bool setting_parse(const Setting *setting, const char *text, Settings *settings, GError **error);
char *setting_format(const Setting *setting, const Settings *settings);
bool setting_equal(const Setting *setting, const Settings *a, const Settings *b);
