#include "cli/invocation.h"

#include "base/files.h"
#include "datasets/externals.h"
#include "datasets/locate.h"
#include "datasets/setting_input.h"
#include "datasets/simulated.h"

#include <string.h>

void invocation_free(Invocation *invocation)
{
    g_hash_table_unref(invocation->given);
    g_hash_table_unref(invocation->repeats);
    g_strfreev(invocation->operands);
    g_free(invocation->program);
    g_string_free(invocation->failed, true);
    g_free(invocation);
}

const char *invocation_text(const Invocation *invocation, const char *name)
{
    return g_hash_table_lookup(invocation->given, name);
}

char **invocation_texts(const Invocation *invocation, const char *name)
{
    const GPtrArray *texts = g_hash_table_lookup(invocation->repeats, name);
    return texts ? (char **)texts->pdata : NULL;
}

static void note_repeat(const Invocation *invocation, const char *name, const char *text)
{
    GPtrArray *texts = g_hash_table_lookup(invocation->repeats, name);
    if (!texts) {
        texts = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(texts, NULL);
        g_hash_table_insert(invocation->repeats, g_strdup(name), texts);
    }
    g_ptr_array_insert(texts, (int)texts->len - 1, g_strdup(text));
}

bool invocation_keep_apart(const Invocation *invocation, const Option *one, const Option *other,
                           GError **error)
{
    return !invocation_text(invocation, one->name) || !invocation_text(invocation, other->name) ||
           fail(error, ERROR_USAGE, "--%s cannot go with --%s", one->name, other->name);
}

static gboolean note_option(const char *spelling, const char *value, void *data,
                            G_GNUC_UNUSED GError **error)
{
    const Invocation *invocation = data;
    const char *name = spelling + 2;
    for (const Option *const *option = invocation->command->options; *option; option++)
        name = (*option)->letter == spelling[1] ? (*option)->name : name;
    g_hash_table_insert(invocation->given, g_strdup(name), g_strdup(value ? value : "on"));
    note_repeat(invocation, name, invocation_text(invocation, name));
    return true;
}

static void add_option(GOptionGroup *group, const Option *option)
{
    /* As a file name, a value reaches us as it was typed, whatever the locale. */
    const int flags = option->placeholder ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
    const GOptionEntry entries[] = {{option->name, option->letter, flags, G_OPTION_ARG_CALLBACK,
                                     (void *)note_option, NULL, NULL},
                                    G_OPTION_ENTRY_NULL};
    g_option_group_add_entries(group, entries);
}

static GOptionContext *describe_options(Invocation *invocation)
{
    const Command *command = invocation->command;
    g_autofree char *program = g_strchomp(g_strconcat("earmap ", command->name, NULL));
    g_set_prgname(program);
    GOptionContext *context = g_option_context_new(command->operands);
    GOptionGroup *group = g_option_group_new("earmap", "", "", invocation, NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, false);
    for (const Option *const *option = command->options; *option; option++)
        add_option(group, *option);
    g_autoptr(GPtrArray) settings = command_settings(command);
    EACH_SETTING (setting, settings)
        add_option(group,
                   &(Option){.name = setting->name, .placeholder = setting->kind->placeholder});
    return context;
}

static bool take_operands(Invocation *invocation, char **left_over, GError **error)
{
    const Command *command = invocation->command;
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    for (char **word = left_over + (*command->name ? 2 : 1); *word; word++) {
        if (!g_str_equal(*word, "--"))
            g_strv_builder_add(operands, *word);
    }
    invocation->operands = g_strv_builder_end(operands);
    const size_t count = g_strv_length(invocation->operands);
    if (count > 0 && !*command->name)
        return fail(error, ERROR_USAGE,
                    "a command comes before its options, as in earmap %s --help",
                    invocation->operands[0]);
    if (count > command->max_operands)

        return fail(error, ERROR_USAGE, "'%s' is one argument too many; see %s --help",
                    invocation->operands[command->max_operands], g_get_prgname());
    return count >= command->min_operands ||
           fail(error, ERROR_USAGE, "%s needs %s; see %s --help", command->name, command->operands,
                g_get_prgname());
}

static bool read_common_options(Invocation *invocation, GError **error)
{
    size_t format = FORMAT_TABLE;
    if (!invocation_count(invocation, OPTION_THREADS.name, POOL_MAX_THREADS, &invocation->threads,
                          error))
        return false;
    if (invocation_text(invocation, OPTION_DATA.name) &&
        invocation_text(invocation, OPTION_SIMULATED.name))
        return fail(error, ERROR_USAGE, "give --data or --simulated, not both");

    const bool is_known =
        invocation_word(invocation, OPTION_FORMAT.name, OPTION_FORMAT.words, &format, error);
    invocation->format = (Format)format;
    return is_known;
}

Invocation *invocation_parse(const Command *command, char **arguments, GError **error)
{
    g_autoptr(Invocation) invocation = g_new0(Invocation, 1);
    invocation->command = command;
    invocation->failed = g_string_new(NULL);
    invocation->program = strchr(arguments[0], '/') ? g_canonicalize_filename(arguments[0], NULL)
                                                    : g_strdup(arguments[0]);
    invocation->given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    invocation->repeats =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GOptionContext) context = describe_options(invocation);
    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return fail_null(error, ERROR_USAGE, "%s; see %s --help", cause->message, g_get_prgname());
    if (!take_operands(invocation, words, error) || !read_common_options(invocation, error))
        return NULL;
    return g_steal_pointer(&invocation);
}

bool invocation_number(const Invocation *invocation, const char *name, double min, double max,
                       double *value, GError **error)
{
    const char *text = invocation_text(invocation, name);
    if (!text)
        return true;
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return (end != text && !*end && *value >= min && *value <= max) ||
           fail(error, ERROR_USAGE, "--%s cannot be '%s'; give a number from %g to %g", name, text,
                min, max);
}

bool invocation_count(const Invocation *invocation, const char *name, size_t max, size_t *count,
                      GError **error)
{
    const char *text = invocation_text(invocation, name);
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, max, &number, NULL))
        return fail(error, ERROR_USAGE, "--%s cannot be '%s'; give a whole number from 1 to %zu",
                    name, text, max);
    *count = number;
    return true;
}

bool invocation_spares_inputs(const Invocation *invocation, const Option *output, GError **error)
{
    const char *path = invocation_text(invocation, output->name);
    g_autoptr(GList) given = g_hash_table_get_values(invocation->given);
    for (char **operand = invocation->operands; *operand; operand++)
        given = g_list_prepend(given, g_str_equal(*operand, "-") ? (char *)"/dev/stdin" : *operand);
    for (const GList *link = given; path && link; link = link->next) {
        if (link->data != path && file_is_same(path, link->data) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return fail(error, ERROR_USAGE, "--%s %s would replace an input; give another name",
                        output->name, path);
    }
    return true;
}

const char *invocation_output(const Invocation *invocation, GError **error)
{
    const char *path = invocation_text(invocation, OPTION_OUTPUT.name);
    if (!path)
        return fail_null(error, ERROR_USAGE, "%s needs -o and the file to write",
                         invocation->command->name);
    return invocation_spares_inputs(invocation, &OPTION_OUTPUT, error) ? path : NULL;
}

bool invocation_word(const Invocation *invocation, const char *name, const char *const *words,
                     size_t *index, GError **error)
{
    const char *text = invocation_text(invocation, name);
    for (size_t i = 0; text && words[i]; i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            *index = i;
            return true;
        }
    }
    g_autofree char *known = g_strjoinv(", ", (char **)words);
    return !text ||
           fail(error, ERROR_USAGE, "--%s cannot be '%s'; give one of %s", name, text, known);
}

bool invocation_settings(const Invocation *invocation, Settings *settings, GError **error)
{
    g_autoptr(GPtrArray) offered = command_settings(invocation->command);
    EACH_SETTING (setting, offered) {
        const char *text = invocation_text(invocation, setting->name);
        g_autofree char *unused = NULL, *joined = NULL;
        if (text && setting->kind->is_repeated) {
            joined = g_strjoinv(DATABASE_SEPARATOR, invocation_texts(invocation, setting->name));
            text = joined;
        }
        if (text && !setting_take_with_remark(settings, setting, text, &unused, error))
            return false;
        if (unused)
            remark("%s", unused);
    }
    const Study *own = invocation->command->study, *theirs = NULL;
    if (!invocation_adopt(invocation, settings, &theirs, error))
        return false;
    return !own || !theirs || own == theirs ||
           fail(error, ERROR_USAGE,
                "those predictions were made in study %s; give them to earmap %s or earmap score",
                theirs->choice.label, theirs->choice.name);
}

bool invocation_adopt(const Invocation *invocation, Settings *settings, const Study **study,
                      GError **error)
{
    g_autoptr(GPtrArray) changed = externals_adopt(settings, invocation->given, study, error);
    if (!changed)
        return false;
    g_autoptr(GString) options = g_string_new(NULL);
    EACH_SETTING (setting, changed) {
        g_string_append_printf(options, " --%s", setting->name);
        if (setting->kind->placeholder)
            g_string_append_printf(options, " %s", settings_text(*settings, setting));
    }
    const Study *own = invocation->command->study;
    if (changed->len > 0 && (!own || own == *study))
        remark("using%s, as the predictions were made", options->str);
    return true;
}

bool invocation_check_failures(const Invocation *invocation, GError **error)
{
    return invocation->failed->len == 0 ||
           fail(error, ERROR_DATA, "there are no figures for %s; the reason is above",
                invocation->failed->str);
}

char *invocation_folder(const Invocation *invocation)
{
    if (invocation_text(invocation, OPTION_SIMULATED.name))
        return NULL;
    return locate_folder(invocation_text(invocation, OPTION_DATA.name));
}

Dataset *invocation_dataset(const Invocation *invocation, Settings settings, GError **error)
{
    g_autofree char *folder = invocation_folder(invocation);
    return folder ? locate_open(folder, error)
                  : simulated_open(
                        MAX(settings_count(settings, &SETTING_SUBJECTS), SIMULATED_SUBJECTS));
}
