#include "settings/settings.h"

#include "base/intern.h"

#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

/* Orders two lines by their names. */
static int compare_names(const char *a, const char *b)
{
    const size_t first = strcspn(a, "=\n"), second = strcspn(b, "=\n");
    const int order = memcmp(a, b, MIN(first, second));
    return order ? order : (first > second) - (first < second);
}

/* The line with this name, or NULL. */
static const char *find_line(const char *lines, const char *name)
{
    for (const char *line = lines; line && *line; line = next_line(line)) {
        if (*line == *name && compare_names(line, name) == 0)
            return line;
    }
    return NULL;
}

/* Puts `replacement`, which may be empty, where the line with this name belongs. */
static void replace_line(GString *lines, const char *name, const char *replacement)
{
    const char *line = lines->str;
    while (*line && compare_names(line, name) < 0)
        line = next_line(line);
    const gssize place = line - lines->str;
    if (*line && compare_names(line, name) == 0)
        g_string_erase(lines, place, next_line(line) - line);
    g_string_insert(lines, place, replacement);
}

static void put_value(GString *values, const Setting *setting, const char *value)
{
    g_autofree char *line = g_strconcat(setting->name, "=", value, "\n", NULL);
    replace_line(values, setting->name, strcmp(value, setting->initial) == 0 ? "" : line);
}

static void put_name(GString *scope, const Setting *setting)
{
    g_autofree char *line = g_strconcat(setting->name, "\n", NULL);
    replace_line(scope, setting->name, line);
}

static const char *interned(const GString *lines)
{
    return lines->len > 0 ? intern(lines->str) : NULL;
}

const char *settings_text(Settings settings, const Setting *setting)
{
    if (settings.scope && !find_line(settings.scope, setting->name))
        g_error("a stage reads the setting %s, which its key lacks", setting->name);
    const char *line = find_line(settings.values, setting->name);
    if (!line)
        return setting->initial;
    const char *start = strchr(line, '=') + 1;
    g_autofree char *value = g_strndup(start, strcspn(start, "\n"));
    return intern(value);
}

int settings_number(Settings settings, const Setting *setting)
{
    return (int)strtol(settings_text(settings, setting), NULL, 10);
}

size_t settings_count(Settings settings, const Setting *setting)
{
    return (size_t)settings_number(settings, setting);
}

double settings_real(Settings settings, const Setting *setting)
{
    return g_ascii_strtod(settings_text(settings, setting), NULL);
}

bool settings_switch(Settings settings, const Setting *setting)
{
    return strcmp(settings_text(settings, setting), "on") == 0;
}

size_t settings_choice(Settings settings, const Setting *setting)
{
    return choice_named(setting->choice, settings_text(settings, setting));
}

bool settings_include(Settings settings, const Setting *setting, const char *name)
{
    const char *value = settings_text(settings, setting);
    return strcmp(value, "all") == 0 || set_includes(value, name);
}

bool settings_is_default(Settings settings, const Setting *setting)
{
    return strcmp(settings_text(settings, setting), setting->initial) == 0;
}

bool settings_parse(Settings *settings, const Setting *setting, const char *text, GError **error)
{
    g_autofree char *value = strchr(text, '\n') ? NULL : setting->kind->parse(setting, text);
    if (!value) {
        g_autofree char *accepted = setting->kind->describe(setting);
        return fail(error, ERROR_USAGE, NAMING("%s") " cannot be '%s'; give %s", setting->name,
                    text, accepted);
    }
    g_autoptr(GString) values = g_string_new(settings->values),
                       scope = g_string_new(settings->scope);
    put_value(values, setting, value);
    if (settings->scope)
        put_name(scope, setting);
    *settings = (Settings){.values = interned(values), .scope = interned(scope)};
    return true;
}

Settings settings_with(Settings settings, const Setting *setting, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, setting, text, &error))
        g_error("%s", error->message);
    return settings;
}

Settings settings_with_number(Settings settings, const Setting *setting, long long number)
{
    g_autofree char *text = g_strdup_printf("%lld", number);
    return settings_with(settings, setting,
                         number == 0 && setting->zero_word ? setting->zero_word : text);
}

Settings settings_stepped(Settings settings, const Setting *setting, int direction)
{
    g_autofree char *next =
        setting->kind->step(setting, settings_text(settings, setting), direction);
    return settings_with(settings, setting, next);
}

Settings settings_toggled(Settings settings, const Setting *setting, const char *name)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; setting->choice(i); i++) {
        const char *each = setting->choice(i)->name;
        if (settings_include(settings, setting, each) != g_str_equal(each, name))
            g_string_append_printf(names, "%s,", each);
    }
    /* A set that cannot be empty keeps its last choice. */
    settings_parse(&settings, setting,
                   names->len || !setting->zero_word ? names->str : setting->zero_word, NULL);
    return settings;
}

Settings settings_including(Settings settings, const Setting *setting, const char *name)
{
    if (settings_include(settings, setting, name))
        return settings;
    return settings_toggled(settings, setting, name);
}

static void copy_listed(Settings settings, SettingList list, GString *values, GString *scope)
{
    for (; list && *list; list++) {
        const Setting *setting = *list;
        put_value(values, setting, settings_text(settings, setting));
        put_name(scope, setting);
        for (size_t i = 0; setting->settings_of && setting->choice(i); i++) {
            if (settings_include(settings, setting, setting->choice(i)->name))
                copy_listed(settings, setting->settings_of(i), values, scope);
        }
    }
}

Settings settings_within(Settings settings, SettingList list)
{
    g_autoptr(GString) values = g_string_new(NULL), scope = g_string_new(NULL);
    copy_listed(settings, list, values, scope);
    return (Settings){.values = interned(values), .scope = intern(scope->str)};
}

bool settings_cover(Settings settings, Settings other)
{
    for (const char *name = other.scope; *name; name = next_line(name)) {
        if (!find_line(settings.scope, name))
            return false;
    }
    return true;
}

bool settings_agree(Settings scoped, Settings other)
{
    const char *own = scoped.values ? scoped.values : "";
    for (const char *line = other.values; line && *line; line = next_line(line)) {
        const size_t length = (size_t)(next_line(line) - line);
        if (strncmp(own, line, length) == 0)
            own += length;
        else if (find_line(scoped.scope, line))
            return false;
    }
    return *own == '\0';
}
