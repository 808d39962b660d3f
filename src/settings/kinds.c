/* How each kind of setting is read, described and stepped. */
#include "settings/setting.h"

#include <stdlib.h>

static bool is_word(const char *text, const char *word)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    return word && g_ascii_strcasecmp(trimmed, word) == 0;
}

static char *format_number(const Setting *setting, gint64 number)
{
    if (number == 0 && setting->zero_word)
        return g_strdup(setting->zero_word);
    return g_strdup_printf("%d", (int)number);
}

static char *parse_number(const Setting *setting, const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    gint64 number = 0;
    if (!is_word(text, setting->zero_word) &&
        !g_ascii_string_to_signed(trimmed, 10, setting->min, setting->max, &number, NULL))
        return NULL;
    return format_number(setting, number);
}

static char *describe_number(const Setting *setting)
{
    g_autofree char *range =
        g_strdup_printf("a whole number from %d to %d", setting->min, setting->max);
    return g_strjoin(", or ", range, setting->zero_word, NULL);
}

static char *step_number(const Setting *setting, const char *value, int direction)
{
    const gint64 next = strtoll(value, NULL, 10) + direction;
    if (next < setting->min && direction < 0 && setting->zero_word)
        return g_strdup(setting->zero_word);
    return format_number(setting, CLAMP(next, setting->min, setting->max));
}

/* Here the word for zero stands for more than any number. */
static char *step_doubling(const Setting *setting, const char *value, int direction)
{
    const gint64 now = strtoll(value, NULL, 10);
    if (direction < 0)
        return format_number(setting, now == 0 ? setting->max : MAX(now / 2, setting->min));
    if (now == setting->max && setting->zero_word)
        return g_strdup(setting->zero_word);
    return format_number(setting, MIN(now * 2, setting->max));
}

const SettingKind KIND_NUMBER = {
    .parse = parse_number, .describe = describe_number, .step = step_number, .placeholder = "N"};
const SettingKind KIND_DOUBLING = {
    .parse = parse_number, .describe = describe_number, .step = step_doubling, .placeholder = "N"};

static char *format_real(const Setting *setting, int digits, double number)
{
    if (number == 0 && setting->zero_word)
        return g_strdup(setting->zero_word);
    return g_strdup_printf("%.*g", digits, number + 0.0);
}

static char *parse_real(const Setting *setting, const char *text)
{
    if (is_word(text, setting->zero_word))
        return g_strdup(setting->zero_word);
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    if (end == text || !is_word(end, "") || !(number >= setting->min && number <= setting->max))
        return NULL;
    return format_real(setting, 12, number);
}

static char *describe_real(const Setting *setting)
{
    g_autofree char *range = g_strdup_printf("a number from %d to %d", setting->min, setting->max);
    return g_strjoin(", or ", range, setting->zero_word, NULL);
}

/* Fewer digits than a value has, so that a step up and a step down give the same key in
 * the cache. */
static char *step_real(const Setting *setting, const char *value, int direction)
{
    const double least = 1e-12, now = g_ascii_strtod(value, NULL);
    double next = now + direction * setting->step;
    if (setting->step == 0)
        next = direction > 0 ? MAX(now * 10, least) : now / 10;
    return format_real(setting, 9, CLAMP(next < least ? 0 : next, setting->min, setting->max));
}

const SettingKind KIND_REAL = {
    .parse = parse_real, .describe = describe_real, .step = step_real, .placeholder = "X"};

static char *parse_switch(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    if (is_word(text, "on"))
        return g_strdup("on");
    return is_word(text, "off") ? g_strdup("off") : NULL;
}

static char *describe_switch(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("on or off");
}

static char *step_switch(G_GNUC_UNUSED const Setting *setting, const char *value,
                         G_GNUC_UNUSED int direction)
{
    return g_strdup(g_str_equal(value, "on") ? "off" : "on");
}

const SettingKind KIND_SWITCH = {
    .parse = parse_switch, .describe = describe_switch, .step = step_switch};

char *setting_parse_any(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    return g_strdup(text);
}

static char *describe_text(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("a name on one line");
}

const SettingKind KIND_TEXT = {
    .parse = setting_parse_any, .describe = describe_text, .placeholder = "TEXT"};

/* The names of the choices that `is_listed` marks, or of all if that is NULL. */
static char *join_names(const Setting *setting, const bool *is_listed, const char *separator)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; setting->choice(i); i++) {
        if (!is_listed || is_listed[i])
            g_string_append_printf(names, "%s%s", names->len ? separator : "",
                                   setting->choice(i)->name);
    }
    return g_string_free(names, false);
}

static char *parse_choice(const Setting *setting, const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const size_t index = choice_named(setting->choice, trimmed);
    return index == SIZE_MAX ? NULL : g_strdup(setting->choice(index)->name);
}

static char *describe_choice(const Setting *setting)
{
    g_autofree char *names = join_names(setting, NULL, ", ");
    return g_strconcat("one of ", names, NULL);
}

static char *step_choice(const Setting *setting, const char *value, int direction)
{
    const size_t count = choice_count(setting->choice), now = choice_named(setting->choice, value);
    if (direction < 0)
        return g_strdup(setting->choice(now == 0 ? count - 1 : now - 1)->name);
    return g_strdup(setting->choice(now + 1 == count ? 0 : now + 1)->name);
}

const SettingKind KIND_CHOICE = {
    .parse = parse_choice, .describe = describe_choice, .step = step_choice, .placeholder = "NAME"};

/* The names are spelt out, since all may come to mean more. Only a default of all keeps
 * the word. */
static char *parse_set(const Setting *setting, const char *text)
{
    if (is_word(text, setting->zero_word))
        return g_strdup(setting->zero_word);
    const size_t count = choice_count(setting->choice);
    g_autofree bool *is_listed = g_new0(bool, count);
    g_auto(GStrv) words = g_strsplit_set(text, ", ", 0);
    for (char **word = words; *word; word++) {
        const size_t index = choice_named(setting->choice, *word);
        if (index == SIZE_MAX && **word && !is_word(*word, "all"))
            return NULL;
        for (size_t i = 0; i < count; i++) {
            const bool is_left_out = setting->is_left_out_of_all && setting->is_left_out_of_all(i);
            is_listed[i] |= i == index || (is_word(*word, "all") && !is_left_out);
        }
    }
    g_autofree char *names = join_names(setting, is_listed, ","),
                    *all = join_names(setting, NULL, ",");
    if (g_str_equal(names, all) && g_str_equal(setting->initial, "all"))
        return g_strdup("all");
    return *names ? g_steal_pointer(&names) : NULL;
}

static char *describe_set(const Setting *setting)
{
    g_autofree char *names = join_names(setting, NULL, ",");
    g_autofree char *any = g_strdup_printf("any of %s with commas between, or all", names);
    return g_strjoin(", or ", any, setting->zero_word, NULL);
}

const SettingKind KIND_FLAGS = {
    .parse = parse_set, .describe = describe_set, .placeholder = "LIST", .is_list = true};
