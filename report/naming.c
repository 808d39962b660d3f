#include "report/naming.h"

#include "report/text.h"

static char *with_marks(const char *message, const char *replacement)
{
    g_autoptr(GRegex) marked = g_regex_new(NAMING("([a-z][a-z0-9-]*)"), G_REGEX_RAW, 0, NULL);
    return g_regex_replace(marked, message, -1, 0, replacement, 0, NULL);
}

char *naming_as_options(const char *message)
{
    return with_marks(message, "--\\1");
}

char *naming_in_quotes(const char *message)
{
    return with_marks(message, "'\\1'");
}

static void append_option(GString *options, const Setting *setting, const char *text)
{
    g_autofree char *word = text_for_shell(text);
    g_string_append_printf(options, " --%s", setting->name);
    if (setting->kind->placeholder)
        g_string_append_printf(options, "%c%s", *text == '-' ? '=' : ' ', word);
}

/* Those that differ from the defaults, each with a space before it. */
static char *settings_as_options(const Study *study, Settings settings)
{
    GString *options = g_string_new(NULL);
    g_autoptr(GPtrArray) offered = settings_offered(study->settings);
    EACH_SETTING (setting, offered) {
        if (settings_is_default(settings, setting))
            continue;
        const char *text = settings_text(settings, setting);
        if (!setting->kind->is_repeated) {
            append_option(options, setting, text);
            continue;
        }
        g_auto(GStrv) names = g_strsplit(text, DATABASE_SEPARATOR, 0);
        for (char **name = names; *name; name++)
            append_option(options, setting, *name);
    }
    return g_string_free(options, false);
}

char *command_for(const char *program, const Study *study, Settings settings)
{
    const char *data = settings_text(settings, &SETTING_DATA);
    g_autofree char *first = text_for_shell(program), *folder = text_for_shell(data),
                    *options = settings_as_options(study, settings);
    if (g_str_equal(data, DATA_SIMULATED))
        return g_strdup_printf("%s %s --simulated%s", first, study->choice.name, options);
    return g_strdup_printf("%s %s --data %s%s", first, study->choice.name, folder, options);
}
