/* What each setting is: its name, range, default and help, and how to read, show and change it. */
#pragma once

#include "base/choice.h"
#include "base/error.h"
#include "engine/settings.h"

/* What a setting applies to. */
typedef enum {
    FOR_STUDY = 1 << 0,
    FOR_EMBED = 1 << 1,
    FOR_SPARSE = 1 << 2,
    FOR_LEARN = 1 << 3,
    FOR_METHODS = 1 << 4,
    FOR_ANY = 0xff
} Purpose;

typedef struct Setting Setting;

typedef struct SettingKind {
    /* Leaves the value as it was if the text is not valid. */
    bool (*parse)(const Setting *setting, const char *text, void *value);
    char *(*format)(const Setting *setting, const void *value);
    char *(*describe)(const Setting *setting);                        /* what parse accepts */
    void (*step)(const Setting *setting, void *value, int direction); /* may be NULL */
    const char *placeholder; /* NULL if the option takes no value */
} SettingKind;

/* These are ints. Flags and a list are sets of choices, shown with a line each or on one line. */
extern const SettingKind KIND_NUMBER, KIND_DOUBLING, KIND_SWITCH, KIND_CHOICE, KIND_FLAGS,
    KIND_LIST;

/* A double from 0, and a text. */
extern const SettingKind KIND_REAL, KIND_TEXT;
char *setting_format_text(const Setting *setting, const void *value);

struct Setting {
    const char *name;
    const SettingKind *kind;
    unsigned purposes;
    const char *section; /* starts a section of the settings pane */
    const char *label, *help;
    int min, max, initial;
    const char *initial_text;              /* in place of `initial` */
    double step;                           /* of a real number; 0 to go by factors of ten */
    const char *zero_word;                 /* stands for 0, which is then allowed */
    const Choice *(*choice)(size_t index); /* NULL past the last */
    unsigned feeds;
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
