#include "cli/complete.h"

#include "cli/command.h"
#include "datasets/download/catalogue.h"
#include "experiment/layout.h"

#include <stdio.h>
#include <string.h>

typedef struct Offer {
    const char *typed;
    size_t kept;        /* so much of that is the earlier part of a list */
    const char *others; /* files, folders or nothing */
    GPtrArray *words;
} Offer;

static void offer_word(Offer *offer, const char *word)
{
    g_autofree char *whole = g_strdup_printf("%.*s%s", (int)offer->kept, offer->typed, word);
    if (g_str_has_prefix(whole, offer->typed) &&
        !g_ptr_array_find_with_equal_func(offer->words, whole, g_str_equal, NULL))
        g_ptr_array_add(offer->words, g_steal_pointer(&whole));
}

/* Such as FILE, DIR or yes|no. */
static void offer_placeholder(Offer *offer, const char *placeholder)
{
    if (strstr(placeholder, "DIR"))
        offer->others = "folders";
    else if (!strchr(placeholder, '|'))
        offer->others = strstr(placeholder, "FILE") ? "files" : "nothing";
    g_auto(GStrv) words = g_strsplit_set(placeholder, "[|]", 0);
    for (char **word = words; strchr(placeholder, '|') && *word; word++) {
        if (g_ascii_islower(**word))
            offer_word(offer, *word);
    }
}

static void keep_through_last(Offer *offer, const char *separators)
{
    for (size_t i = 0; offer->typed[i]; i++) {
        if (strchr(separators, offer->typed[i]))
            offer->kept = i + 1;
    }
}

static void offer_databases(Offer *offer, const Command *command)
{
    offer->others = "folders";
    keep_through_last(offer, command->takes_any_study ? "," : "");
    for (size_t i = 0; download_at(i); i++)
        offer_word(offer, download_at(i)->word);
}

/* Of the words that describe the setting's values, those that it accepts after `earlier`. */
static void offer_described(Offer *offer, const Setting *setting, const char *earlier)
{
    g_autofree char *description = setting->kind->describe(setting);
    g_autoptr(GString) described = g_string_new(description);
    /* A long list of choices is described by a rule, and not named. */
    for (size_t i = 0; setting->choice && setting->choice(i); i++)
        g_string_append_printf(described, " %s", setting->choice(i)->name);
    g_auto(GStrv) words = g_strsplit_set(described->str, " ,;", 0);
    for (char **word = words; *word; word++) {
        const bool is_member = setting->choice && choice_named(setting->choice, *word) != SIZE_MAX;
        g_autofree char *value =
            g_ascii_isalpha(**word) || is_member ? setting->kind->parse(setting, *word) : NULL;
        if (value && (!*earlier || (is_member && !set_includes(earlier, *word))))
            offer_word(offer, *word);
    }
}

static void offer_setting(Offer *offer, const Command *command, const Setting *setting)
{
    if (setting->kind == &KIND_DATABASES) {
        offer_databases(offer, command);
        return;
    }
    offer_placeholder(offer, setting->kind->placeholder);
    if (setting->kind == &KIND_TEXT)
        return;
    /* A sweep takes several values, and one value may be a set. */
    if (command->takes_any_study)
        keep_through_last(offer, setting->kind->is_list ? "/" : ",/");
    const size_t start = offer->kept;
    keep_through_last(offer, setting->kind->is_list ? ",/" : "");
    g_autofree char *earlier = g_strndup(offer->typed + start, MAX(offer->kept, start) - start);
    offer_described(offer, setting, earlier);
    if (setting == &SETTING_LAYOUT)
        offer->others = "files";
}

static bool is_spelling(const char *word, const Option *option)
{
    if (g_str_has_prefix(word, "--"))
        return g_str_equal(word + 2, option->name);
    return option->letter && g_str_equal(word, ((char[]){'-', option->letter, '\0'}));
}

static void offer_option_values(Offer *offer, const Command *command, const Option *option)
{
    offer_placeholder(offer, option->placeholder);
    if (g_str_equal(option->name, OPTION_DATA.name))
        offer_databases(offer, command);
    for (const char *const *word = option->words; word && *word; word++)
        offer_word(offer, *word);
    if (option->values_of)
        offer_described(offer, option->values_of, "");
}

/* False unless `previous` is an option that takes a value. */
static bool offer_values(Offer *offer, const Command *command, const char *previous)
{
    g_autoptr(GArray) options = command_options(command);
    for (size_t i = 0; i < options->len; i++) {
        const Option *option = &g_array_index(options, Option, i);
        if (!option->placeholder || !is_spelling(previous, option))
            continue;
        if (option->setting)
            offer_setting(offer, command, option->setting);
        else
            offer_option_values(offer, command, option);
        return true;
    }
    return false;
}

static void offer_options(Offer *offer, const Command *command)
{
    offer_word(offer, "--help");
    g_autoptr(GArray) options = command_options(command);
    for (size_t i = 0; i < options->len; i++) {
        g_autofree char *spelling = g_strconcat("--", g_array_index(options, Option, i).name, NULL);
        offer_word(offer, spelling);
    }
}

static void offer_in_command(Offer *offer, const Command *command, const char *previous)
{
    if (offer_values(offer, command, previous))
        return;
    if (*offer->typed == '-') {
        offer_options(offer, command);
    } else if (command->max_operands > 0 && command->operands) {
        /* Operands have names of their own, such as AUDIO, and are files unless they
         * say otherwise. */
        offer_placeholder(offer, command->operands);
        if (!strchr(command->operands, '|') && !strstr(command->operands, "DIR"))
            offer->others = "files";
    }
}

void complete(char *const *words)
{
    const size_t count = g_strv_length((char **)words);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    Offer offer = {.typed = count ? words[count - 1] : "", .others = "nothing", .words = found};
    if (count <= 1 && *offer.typed != '-') {
        for (size_t i = 1; command_at(i); i++)
            offer_word(&offer, command_at(i)->name);
    } else if (command_for_word(words[0])) {
        offer_in_command(&offer, command_for_word(words[0]), count > 1 ? words[count - 2] : "");
    }
    puts(offer.others);
    for (size_t i = 0; i < found->len; i++)
        puts(found->pdata[i]);
}
