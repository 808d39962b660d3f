#include "cli/invocation.h"

#include "base/files.h"
#include "datasets/externals.h"
#include "datasets/locate.h"
#include "datasets/setting_input.h"
#include "datasets/simulated.h"
#include "report/text.h"

#include <string.h>

void invocation_free(Invocation *invocation)
{
    g_hash_table_unref(invocation->given);

    g_strfreev(invocation->operands);
    g_free(invocation->program);
    g_ptr_array_unref(invocation->failed);
    g_free(invocation);
}

char **invocation_texts(const Invocation *invocation, const char *name)
{
    const GPtrArray *texts = g_hash_table_lookup(invocation->given, name);
    return texts ? (char **)texts->pdata : NULL;
}

const char *option_text(const Invocation *invocation, const Option *option)
{
    char **texts = invocation_texts(invocation, option->name);
    return texts ? texts[g_strv_length(texts) - 1] : NULL;
}

const char *setting_given(const Invocation *invocation, const Setting *setting)
{
    return option_text(invocation, &(Option){.name = setting->name});
}

double option_number(const Invocation *invocation, const Option *option, double otherwise)
{
    const char *text = option_text(invocation, option);
    return text ? g_ascii_strtod(text, NULL) : otherwise;
}

size_t option_choice(const Invocation *invocation, const Option *option, size_t otherwise)
{
    const char *text = option_text(invocation, option);
    for (size_t i = 0; text && option->words[i]; i++) {
        if (g_ascii_strcasecmp(text, option->words[i]) == 0)
            return i;
    }
    return otherwise;
}

static bool is_in_range(const Option *option, const char *text)
{
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    return end != text && !*end && number >= option->min && number <= option->max &&
           (!option->is_whole || strspn(text, G_CSET_DIGITS) == strlen(text));
}

bool option_check(const Invocation *invocation, const Option *option, GError **error)
{
    const char *text = option_text(invocation, option);
    if (!text)
        return true;
    for (const Option *const *other = option->excludes; *other; other++) {
        if (option_text(invocation, *other))
            return fail(error, ERROR_USAGE, "--%s cannot go with --%s; give only one of them",
                        option->name, (*other)->name);
    }
    if (option->needs && !option_text(invocation, option->needs))
        return fail(error, ERROR_USAGE, "--%s needs --%s too", option->name, option->needs->name);
    if (option->min < option->max && !is_in_range(option, text))
        return fail(error, ERROR_USAGE, "--%s cannot be '%s'; give a %snumber from %.10g to %.10g",
                    option->name, text, option->is_whole ? "whole " : "", option->min, option->max);
    if (!option->words || option->takes_other_words ||
        option_choice(invocation, option, SIZE_MAX) != SIZE_MAX)
        return true;
    g_autofree char *known = g_strjoinv(", ", (char **)option->words);
    return fail(error, ERROR_USAGE, "--%s cannot be '%s'; give one of %s", option->name, text,
                known);
}

static gboolean note_option(const char *spelling, const char *value, void *data,
                            G_GNUC_UNUSED GError **error)
{
    const Invocation *invocation = data;
    const char *name = spelling + 2;
    for (const Option *const *option = invocation->command->options; *option; option++)
        name = (*option)->letter == spelling[1] ? (*option)->name : name;
    GPtrArray *texts = g_hash_table_lookup(invocation->given, name);
    if (!texts) {
        texts = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(texts, NULL);
        g_hash_table_insert(invocation->given, g_strdup(name), texts);
    }
    g_ptr_array_insert(texts, (int)texts->len - 1, g_strdup(value ? value : "on"));
    return true;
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
    g_autoptr(GArray) options = command_options(command);
    for (size_t i = 0; i < options->len; i++) {
        const Option *option = &g_array_index(options, Option, i);
        /* As a file name, a value reaches us as it was typed, whatever the locale. */
        const int flags = option->placeholder ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
        const GOptionEntry entries[] = {{option->name, option->letter, flags, G_OPTION_ARG_CALLBACK,
                                         (void *)note_option, NULL, NULL},
                                        G_OPTION_ENTRY_NULL};
        g_option_group_add_entries(group, entries);
    }
    return context;
}

static bool take_operands(Invocation *invocation, char **left_over, GError **error)
{
    const Command *command = invocation->command;
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    for (char **word = left_over + 1; *word; word++) {
        if (!g_str_equal(*word, "--"))
            g_strv_builder_add(operands, *word);
    }
    invocation->operands = g_strv_builder_end(operands);
    const size_t count = g_strv_length(invocation->operands);
    if (count > 0 && !*command->name)
        return fail(error, ERROR_USAGE, "'%s' must come first: a command comes before its options",
                    invocation->operands[0]);
    if (count > command->max_operands)

        return fail(error, ERROR_USAGE, "'%s' is one argument too many; see %s --help",
                    invocation->operands[command->max_operands], g_get_prgname());
    return count >= command->min_operands ||
           fail(error, ERROR_USAGE, "%s needs %s; see %s --help", command->name, command->operands,
                g_get_prgname());
}

Invocation *invocation_parse(const Command *command, const char *program, char **words,
                             GError **error)
{
    g_autoptr(Invocation) invocation = g_new0(Invocation, 1);
    invocation->command = command;
    invocation->failed = g_ptr_array_new_with_free_func(g_free);
    invocation->program =
        strchr(program, '/') ? g_canonicalize_filename(program, NULL) : g_strdup(program);
    invocation->given =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

    g_autoptr(GOptionContext) context = describe_options(invocation);
    g_auto(GStrv) left_over = g_strdupv(words);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &left_over, &cause))
        return fail_null(error, ERROR_USAGE, "%s; see %s --help", cause->message, g_get_prgname());
    if (!take_operands(invocation, left_over, error))
        return NULL;
    for (const Option *const *option = command->options; *option; option++) {
        if (!option_check(invocation, *option, error))
            return NULL;
    }
    invocation->threads = (size_t)option_number(invocation, &OPTION_THREADS, 0);
    invocation->format = (Format)option_choice(invocation, &OPTION_FORMAT, FORMAT_TABLE);
    return g_steal_pointer(&invocation);
}

const Setting *invocation_stray_setting(const Invocation *invocation, const Study *study)
{
    g_autoptr(GPtrArray) offered = command_settings(invocation->command);
    EACH_SETTING (setting, offered) {
        if (setting_given(invocation, setting) && !study_has(study, setting))
            return setting;
    }
    return NULL;
}

const Study *invocation_study(const Invocation *invocation, GError **error)
{
    g_autoptr(GString) strays = g_string_new(NULL);
    for (size_t i = 0; study_at(i); i++) {
        const Setting *stray = invocation_stray_setting(invocation, study_at(i));
        if (!stray)
            return study_at(i);
        g_string_append_printf(strays, "%sstudy %s has no --%s", i ? ", and " : "",
                               study_at(i)->choice.label, stray->name);
    }
    return fail_null(error, ERROR_USAGE, "the options must all be for one study, but %s",
                     strays->str);
}

/* Also as the PATH of NAME=PATH, and as standard input. */
static bool names_file(char *const *texts, const char *path)
{
    for (; texts && *texts; texts++) {
        const char *sign = strchr(*texts, '=');
        if (file_is_same(path, g_str_equal(*texts, "-") ? "/dev/stdin" : *texts) ||
            (sign && file_is_same(path, sign + 1)))
            return true;
    }
    return false;
}

bool invocation_spares_inputs(const Invocation *invocation, const Option *output, GError **error)
{
    const char *path = option_text(invocation, output);
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    bool is_input = names_file(invocation->operands, path);
    g_autoptr(GList) names = g_hash_table_get_keys(invocation->given);
    for (const GList *name = names; name; name = name->next)
        is_input |= !g_str_equal(name->data, output->name) &&
                    names_file(invocation_texts(invocation, name->data), path);
    return !is_input ||
           fail(error, ERROR_USAGE, "--%s %s would replace an input; give another name",
                output->name, path);
}

const char *invocation_output(const Invocation *invocation, GError **error)
{
    const char *path = option_text(invocation, &OPTION_OUTPUT);
    if (!path)
        return fail_null(error, ERROR_USAGE, "%s needs -o and the file to write",
                         invocation->command->name);
    return invocation_spares_inputs(invocation, &OPTION_OUTPUT, error) ? path : NULL;
}

bool invocation_settings(const Invocation *invocation, Settings *settings, GError **error)
{
    g_autoptr(GPtrArray) offered = command_settings(invocation->command);
    EACH_SETTING (setting, offered) {
        const char *text = setting_given(invocation, setting);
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
    if (!invocation_follow_files(invocation, settings, &theirs, error))
        return false;
    return !own || !theirs || own == theirs ||
           fail(error, ERROR_USAGE,
                "those predictions were made in study %s; give them to earmap %s or earmap score",
                theirs->choice.label, theirs->choice.name);
}

bool invocation_follow_files(const Invocation *invocation, Settings *settings, const Study **study,
                             GError **error)
{
    g_autoptr(GPtrArray) changed =
        externals_follow_files(settings, invocation->given, study, error);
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
        remark("using%s, because the predictions were made with these settings", options->str);
    return true;
}

bool invocation_check_failures(const Invocation *invocation, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    text_append_listed(names, invocation->failed);
    return names->len == 0 ||
           fail(error, ERROR_DATA, "there are no figures for %s; the reason is above", names->str);
}

char *invocation_folder(const Invocation *invocation)
{
    if (option_text(invocation, &OPTION_SIMULATED))
        return NULL;
    return locate_folder(option_text(invocation, &OPTION_DATA));
}

Dataset *invocation_dataset(const Invocation *invocation, Settings settings, GError **error)
{
    g_autofree char *folder = invocation_folder(invocation);
    return folder ? locate_open(folder, error)
                  : simulated_open(
                        MAX(settings_count(settings, &SETTING_SUBJECTS), SIMULATED_SUBJECTS));
}
