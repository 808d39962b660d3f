#include "study/setting.h"

#include "complete/layout.h"
#include "complete/method.h"
#include "hrtf/criteria.h"
#include "manifold/embedding.h"
#include "study/condition.h"

#include <string.h>

#define CHOICE_AT(choices, index) ((index) < G_N_ELEMENTS(choices) ? &(choices)[index] : NULL)

static const Choice *criterion_choice(size_t index)
{
    static const Choice choices[CRITERIA_COUNT] = {
        {"1", "1 subjects", "Links each HRTF to the same direction and ear of the other subjects"},
        {"2", "2 mirror ears", "Links each HRTF to its mirror image in every subject's other ear"},
        {"3", "3 spatial", "Links each HRTF to the surrounding directions of the same ear"},
    };
    return CHOICE_AT(choices, index);
}

static const Choice *score_choice(size_t index)
{
    static const Choice choices[] = {
        [SPECTRA_FULL] = {"full", "full", NULL},
        [SPECTRA_INTRACONIC] = {"intraconic", "intraconic", NULL},
    };
    return CHOICE_AT(choices, index);
}

static const Choice *shape_choice(size_t index)
{
    static const Choice choices[] = {{"swiss-roll", "swiss-roll", NULL},
                                     {"s-curve", "s-curve", NULL},
                                     {"helix", "helix", NULL},
                                     {"file", "file", NULL}};
    return CHOICE_AT(choices, index);
}

static const Choice *aic_choice(size_t index)
{
    static const Choice choices[] = {{"plain", "plain", NULL}, {"corrected", "corrected", NULL}};
    return CHOICE_AT(choices, index);
}

static const Choice *measure_choice(size_t index)
{
    return index < EAR_MEASURES ? &MEASURES[index].choice : NULL;
}

static const Setting SETTINGS[] = {
#define SETTING(type, field, group, ...)                                                           \
    {__VA_ARGS__, .feeds = (group), .offset = offsetof(Settings, field), .size = sizeof(type)},
#include "engine/settings.def"
#undef SETTING
};

const Setting *setting_next(const Setting *previous, unsigned purposes)
{
    for (size_t i = previous ? (size_t)(previous - SETTINGS) + 1 : 0; i < G_N_ELEMENTS(SETTINGS);
         i++) {
        if (SETTINGS[i].purposes & purposes)
            return &SETTINGS[i];
    }
    return NULL;
}

const Setting *setting_named(const char *name)
{
    EACH_SETTING (setting, FOR_ANY) {
        if (strcmp(setting->name, name) == 0)
            return setting;
    }
    return NULL;
}

void *setting_value(const Setting *setting, const Settings *settings)
{
    return (char *)settings + setting->offset;
}

Settings settings_default(void)
{
    Settings settings = {0};
    EACH_SETTING (setting, FOR_ANY) {
        if (setting->initial_text)
            setting->kind->parse(setting, setting->initial_text, setting_value(setting, &settings));
        else
            *(int *)setting_value(setting, &settings) = setting->initial;
    }
    return settings;
}

bool setting_equal(const Setting *setting, const Settings *a, const Settings *b)
{
    return memcmp(setting_value(setting, a), setting_value(setting, b), setting->size) == 0;
}

bool settings_equal(const Settings *a, const Settings *b, unsigned purposes)
{
    EACH_SETTING (setting, purposes) {
        if (!setting_equal(setting, a, b))
            return false;
    }
    return true;
}

bool setting_parse(const Setting *setting, const char *text, Settings *settings, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (setting->kind->parse(setting, trimmed, setting_value(setting, settings)))
        return true;
    g_autofree char *accepted = setting->kind->describe(setting);
    return fail(error, ERROR_USAGE, "--%s cannot be '%s'; give %s", setting->name, text, accepted);
}

char *setting_format(const Setting *setting, const Settings *settings)
{
    return setting->kind->format(setting, setting_value(setting, settings));
}
