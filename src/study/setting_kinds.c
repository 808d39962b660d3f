#include "study/setting.h"

static bool is_zero_word(const Setting *setting, const char *text)
{
    return setting->zero_word && g_ascii_strcasecmp(text, setting->zero_word) == 0;
}

static bool parse_number(const Setting *setting, const char *text, void *value)
{
    gint64 number = 0;
    if (!is_zero_word(setting, text) &&
        !g_ascii_string_to_signed(text, 10, setting->min, setting->max, &number, NULL))
        return false;
    *(int *)value = (int)number;
    return true;
}

static char *format_number(const Setting *setting, const void *value)
{
    const int number = *(const int *)value;
    return number == 0 && setting->zero_word ? g_strdup(setting->zero_word)
                                             : g_strdup_printf("%d", number);
}

static char *describe_number(const Setting *setting)
{
    return g_strdup_printf("a whole number from %d to %d%s%s", setting->min, setting->max,
                           setting->zero_word ? ", or " : "",
                           setting->zero_word ? setting->zero_word : "");
}

static void step_number(const Setting *setting, void *value, int direction)
{
    int *number = value;
    const gint64 next = (gint64)*number + direction;
    *number = next < setting->min && direction < 0 && setting->zero_word
                  ? 0
                  : (int)CLAMP(next, setting->min, setting->max);
}

/* Here the word for zero stands for more than any number. */
static void step_doubling(const Setting *setting, void *value, int direction)
{
    int *number = value;
    if (*number == 0)
        *number = direction < 0 ? setting->max : 0;
    else if (direction > 0)
        *number =
            *number == setting->max && setting->zero_word ? 0 : MIN(*number * 2, setting->max);
    else
        *number = MAX(*number / 2, setting->min);
}

const SettingKind KIND_NUMBER = {parse_number, format_number, describe_number, step_number, "N"};
const SettingKind KIND_DOUBLING = {parse_number, format_number, describe_number, step_doubling,
                                   "N"};

static bool parse_switch(G_GNUC_UNUSED const Setting *setting, const char *text, void *value)
{
    const bool is_on = g_ascii_strcasecmp(text, "on") == 0;
    if (!is_on && g_ascii_strcasecmp(text, "off") != 0)
        return false;
    *(int *)value = is_on;
    return true;
}

static char *format_switch(G_GNUC_UNUSED const Setting *setting, const void *value)
{
    return g_strdup(*(const int *)value ? "on" : "off");
}

static char *describe_switch(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("on or off");
}

static void step_switch(G_GNUC_UNUSED const Setting *setting, void *value,
                        G_GNUC_UNUSED int direction)
{
    *(int *)value = !*(int *)value;
}

const SettingKind KIND_SWITCH = {parse_switch, format_switch, describe_switch, step_switch, NULL};

static int choice_count(const Setting *setting)
{
    size_t count = 0;
    while (setting->choice(count))
        count++;
    return (int)count;
}

static bool parse_choice(const Setting *setting, const char *text, void *value)
{
    const size_t index = choice_named(setting->choice, text);
    if (index != SIZE_MAX)
        *(int *)value = (int)index;
    return index != SIZE_MAX;
}

static char *format_choice(const Setting *setting, const void *value)
{
    return g_strdup(setting->choice((size_t)(*(const int *)value))->name);
}

static char *join_names(const Setting *setting, unsigned flags, const char *separator)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; setting->choice(i); i++) {
        if (flags >> i & 1)
            g_string_append_printf(names, "%s%s", names->len ? separator : "",
                                   setting->choice(i)->name);
    }
    return g_string_free(names, false);
}

static char *describe_choice(const Setting *setting)
{
    g_autofree char *names = join_names(setting, ~0U, ", ");
    return g_strconcat("one of ", names, NULL);
}

static void step_choice(const Setting *setting, void *value, int direction)
{
    const int last = choice_count(setting) - 1, next = *(int *)value + direction;
    *(int *)value = next < 0 ? last : next > last ? 0 : next;
}

const SettingKind KIND_CHOICE = {parse_choice, format_choice, describe_choice, step_choice, "NAME"};

static bool parse_flags(const Setting *setting, const char *text, void *value)
{
    int flags = 0;
    g_auto(GStrv) words = g_strsplit_set(text, ", ", 0);
    for (char **word = words; *word && !is_zero_word(setting, text); word++) {
        int index = 0;
        if (g_ascii_strcasecmp(*word, "all") == 0)
            flags = (1 << choice_count(setting)) - 1;
        else if (parse_choice(setting, *word, &index))
            flags |= 1 << index;
        else if (**word)
            return false;
    }
    if (!flags && !is_zero_word(setting, text))
        return false;
    *(int *)value = flags;
    return true;
}

static char *format_flags(const Setting *setting, const void *value)
{
    const int flags = *(const int *)value;
    return flags ? join_names(setting, (unsigned)flags, ",") : g_strdup(setting->zero_word);
}

static char *describe_flags(const Setting *setting)
{
    g_autofree char *names = join_names(setting, ~0U, ",");
    return g_strconcat("any of ", names, " with commas between, or all",
                       setting->zero_word ? ", or " : NULL, setting->zero_word, NULL);
}

const SettingKind KIND_FLAGS = {parse_flags, format_flags, describe_flags, NULL, "LIST"};
const SettingKind KIND_LIST = {parse_flags, format_flags, describe_flags, NULL, "LIST"};

static bool parse_real(const Setting *setting, const char *text, void *value)
{
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !(number >= 0 && number <= setting->max))
        return false;
    *(double *)value = number + 0.0;
    return true;
}

static char *format_real(G_GNUC_UNUSED const Setting *setting, const void *value)
{
    return g_strdup_printf("%.12g", *(const double *)value);
}

static char *describe_real(const Setting *setting)
{
    return g_strdup_printf("a number from 0 to %d", setting->max);
}

/* Through text, so that a step up and a step down give the same key in the cache. */
static void step_real(const Setting *setting, void *value, int direction)
{
    const double now = *(double *)value;
    const double next = setting->step   ? now + direction * setting->step
                        : direction > 0 ? MAX(now * 10, 1e-12)
                                        : now / 10;
    g_autofree char *text = g_strdup_printf("%.9g", next < 1e-12 ? 0 : MIN(next, setting->max));
    parse_real(setting, text, value);
}

const SettingKind KIND_REAL = {parse_real, format_real, describe_real, step_real, "X"};

static bool parse_text(G_GNUC_UNUSED const Setting *setting, const char *text, void *value)
{
    *(const char **)value = g_intern_string(text);
    return true;
}

char *setting_format_text(G_GNUC_UNUSED const Setting *setting, const void *value)
{
    return g_strdup(*(const char *const *)value);
}

static char *describe_text(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("the name of a file");
}

const SettingKind KIND_TEXT = {parse_text, setting_format_text, describe_text, NULL, "FILE"};
