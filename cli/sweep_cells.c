#include "cli/sweep_cells.h"

#include "datasets/setting_input.h"
#include "experiment/sweep.h"

const Option OPTION_SEPARATELY = {
    "separately", .help = "Vary one setting at a time, with the others at their defaults"};

/* Whether its slashes are those of files, and do not part values. */
static bool lists_files(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, ",", 0);
    for (char **word = words; *word; word++) {
        if (strchr(*word, '/') && g_file_test(*word, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

static void add_names(GPtrArray *values, const char *text)
{
    const bool is_one = !*text || g_file_test(text, G_FILE_TEST_EXISTS);
    g_auto(GStrv) names = g_strsplit(*text ? text : ",", ",", 0);
    for (char **name = names; !is_one && *name; name++)
        g_ptr_array_add(values, g_strdup(*name));
    if (is_one)
        g_ptr_array_add(values, g_strdup(text));
}

/* An option that is given again adds values, unless its repeats add to one value. */
static GPtrArray *values_of(const Setting *setting, char **texts, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    if ((setting == &SETTING_ALSO_TRAIN && texts[1]) || setting == &SETTING_WITH ||
        setting == &SETTING_PLUGIN) {
        g_ptr_array_add(values, g_strjoinv(REPEAT_SEPARATOR, texts));
        return g_steal_pointer(&values);
    }
    for (char **text = texts; *text; text++) {
        if (setting->kind == &KIND_DATABASES || lists_files(*text))
            add_names(values, *text);
        else if (!sweep_add_values(values, setting, *text, error))
            return NULL;
    }
    const bool is_optional = setting == &SETTING_TEST_ON || setting == &SETTING_ALSO_TRAIN;
    for (size_t i = 0; is_optional && i < values->len; i++) {
        char *name = values->pdata[i];
        if (g_str_equal(name, "none") && !g_file_test(name, G_FILE_TEST_EXISTS))
            *name = '\0';
    }
    return g_steal_pointer(&values);
}

/* Adds to `branches` what each of the stems gives. */
static bool branch(GArray *branches, const GArray *stems, const Study *study,
                   const Setting *setting, const GPtrArray *values, GError **error)
{
    for (size_t i = 0; i < stems->len; i++) {
        if (!sweep_branch(branches, study, g_array_index(stems, Settings, i), setting, values,
                          setting_take, error))
            return false;
    }
    return true;
}

/* The settings that form a grid multiply the stems. In a second pass, the others branch. */
static bool take_settings(const Invocation *invocation, const Study *study, GArray *stems,
                          GArray *branches, GError **error)
{
    g_autoptr(GPtrArray) order = sweep_order(study);
    EACH_SETTING (setting, order) {
        char **texts = invocation_texts(invocation, setting->name);
        if (!texts)
            continue;
        g_autoptr(GPtrArray) values = values_of(setting, texts, error);
        if (!values)
            return false;
        const bool is_apart = option_text(invocation, &OPTION_SEPARATELY) && values->len > 1 &&
                              setting->kind != &KIND_DATABASES;
        if (!branches && !is_apart && !sweep_multiply(stems, setting, values, setting_take, error))
            return false;
        if (branches && is_apart && !branch(branches, stems, study, setting, values, error))
            return false;
    }
    return true;
}

GArray *sweep_cells(const Invocation *invocation, const Study *study, GError **error)
{
    g_autoptr(GArray) stems = g_array_set_size(g_array_new(false, true, sizeof(Settings)), 1),
                      branches = g_array_new(false, false, sizeof(Settings));
    if (!take_settings(invocation, study, stems, NULL, error) ||
        !take_settings(invocation, study, stems, branches, error))
        return NULL;
    GArray *cells = g_array_ref(branches->len ? branches : stems);
    sweep_make_comparable(cells, study);
    return cells;
}
