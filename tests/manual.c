/* The man page against the program's own tables. */
#include "cli/command.h"
#include "experiment/layout.h"
#include "manifold/embedder.h"
#include "methods/anthropometric/spectra.h"
#include "scores/score.h"
#include "tests/support/shell.h"
#include "tui/app.h"
#include "tui/widgets/settings_pane.h"

#define OPTION_PATTERN "(?<![\\w-])--([a-z][a-z0-9-]*)"

static char *read_manual(void)
{
    g_autofree char *path = source_path("man/earmap.1"), *source = read_text(path);
    GString *text = g_string_new(source);
    g_string_replace(text, "\\-", "-", 0);
    return g_string_free(text, false);
}

/* The first group of every match. */
static GStrv find_all(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
    return g_strv_builder_end(found);
}

static bool has(char *const *words, const char *word)
{
    return g_strv_contains((const char *const *)words, word);
}

/* From a heading to the next of either level. Operands may follow the title, in another font. */
static char *section(const char *title)
{
    g_autofree char *manual = read_manual();
    g_autofree char *pattern =
        g_strdup_printf("^\\.S[HS] %s(?: \\\\f.*)?(\\n(?s:.*?))^\\.S[HS] ", title);
    g_auto(GStrv) found = find_all(pattern, manual);
    check(g_strv_length(found) == 1, "the manual needs one section called '%s'", title);
    return g_strdup(found[0]);
}

/* The tagged paragraphs that define `name`, on one line. */
static char *entry(const char *text, const char *name)
{
    g_autofree char *pattern =
        g_strdup_printf("^\\.TP.*\\n\\.B.* %s((?: .*)?\\n(?s:.*?))(?=^\\.(?:TP|S[HS])|\\z)", name);
    g_auto(GStrv) found = find_all(pattern, text);
    check(found[0], "the manual has no entry for %s", name);
    return g_strdelimit(g_strjoinv("", found), "\n", ' ');
}

/* The tags of a section's entries must have exactly these words, which this frees. */
static void check_tags(const char *title, GStrvBuilder *builder)
{
    g_auto(GStrv) expected = g_strv_builder_end(builder);
    g_strv_builder_unref(builder);
    g_autofree char *text = section(title);
    g_auto(GStrv) tags = find_all("^\\.TP.*\\n\\.B (.*)", text);
    g_autofree char *joined = g_strjoinv(" ", tags);
    g_auto(GStrv) words = g_strsplit(joined, " ", 0);
    for (char **word = expected; *word; word++)
        check(has(words, *word), "the manual's '%s' lacks %s", title, *word);
    for (char **word = words; *word; word++)
        check(has(expected, *word), "the manual's '%s' has %s, unlike the program", title, *word);
}

static bool takes(const Command *command, const char *name)
{
    for (const Option *const *option = command->options; *option; option++) {
        if (g_str_equal((*option)->name, name))
            return true;
    }
    g_autoptr(GPtrArray) settings = command_settings(command);
    EACH_SETTING (setting, settings) {
        if (g_str_equal(setting->name, name))
            return true;
    }
    return g_str_equal(name, "help") || g_str_equal(name, "help-all");
}

static bool any_command_takes(const char *name)
{
    for (size_t i = 0; command_at(i); i++) {
        if (takes(command_at(i), name))
            return true;
    }
    return false;
}

static char *title_of(const Command *command)
{
    return g_strchomp(g_strconcat("earmap ", command->name, NULL));
}

TEST(each_command_names_its_options_and_no_others)
{
    g_autofree char *manual = read_manual(), *common = section("COMMON OPTIONS");
    size_t count = 0;
    for (; command_at(count); count++) {
        const Command *command = command_at(count);
        g_autofree char *title = title_of(command), *text = section(title);
        g_autofree char *definitions = g_strconcat(text, common, NULL);
        g_auto(GStrv) named = find_all(OPTION_PATTERN, text);
        for (const Option *const *option = command->options; *option; option++) {
            g_autofree char *spelling = g_strconcat("--", (*option)->name, NULL);
            check(has(named, (*option)->name), "the manual's '%s' lacks %s", title, spelling);
            g_free(entry(definitions, spelling));
        }
        for (char **name = named; *name; name++)
            check(takes(command, *name), "%s does not take --%s", title, *name);
    }
    g_auto(GStrv) headings = find_all("^\\.SS (earmap)", manual);
    check(g_strv_length(headings) == count, "the manual has a command that the program lacks");
}

TEST(every_option_in_the_manual_exists)
{
    g_autofree char *manual = read_manual();
    g_auto(GStrv) named = find_all(OPTION_PATTERN, manual);
    check_that(named[0]);
    for (char **name = named; *name; name++)
        check(any_command_takes(*name), "no command takes --%s", *name);
}

/* A name may have two meanings, each with its entry. */
static void check_setting(const char *definitions, const Setting *setting)
{
    g_autofree char *name =
        g_strconcat(any_command_takes(setting->name) ? "--" : "", setting->name, NULL);
    g_autofree char *text = entry(definitions, name);
    g_autofree char *range = g_strdup_printf(" %d to %d[,.] ", setting->min, setting->max);
    check(!setting->max || g_regex_match_simple(range, text, 0, 0), "%s runs from %d to %d", name,
          setting->min, setting->max);
    g_autofree char *sentence = g_strdup_printf("Default: %s. ", setting->initial);
    if (*setting->initial && setting->kind != &KIND_SWITCH)
        check(strstr(text, sentence), "the default of %s is %s", name, setting->initial);
}

TEST(each_setting_has_its_range_and_default)
{
    g_autofree char *manual = read_manual();
    const char *shared = strstr(manual, "\n.SH SETTINGS\n");
    check_that(shared);
    for (size_t i = 0; command_at(i); i++) {
        g_autoptr(GPtrArray) settings = command_settings(command_at(i));
        EACH_SETTING (setting, settings)
            check_setting(shared, setting);
    }
    for (size_t i = 0; view_at(i); i++) {
        g_autoptr(GPtrArray) settings = settings_offered(view_settings(view_at(i)));
        EACH_SETTING (setting, settings)
            check_setting(shared, setting);
    }
}

static GStrvBuilder *choices_of(const Setting *setting)
{
    GStrvBuilder *names = g_strv_builder_new();
    for (size_t i = 0; setting->choice(i); i++)
        g_strv_builder_add(names, setting->choice(i)->name);
    return names;
}

TEST(conditions_methods_layouts_and_scores_are_listed)
{
    GStrvBuilder *spectra = g_strv_builder_new(), *others = g_strv_builder_new();
    for (size_t i = 0; spectra_at(i); i++)
        g_strv_builder_add(spectra, spectra_at(i)->choice.name);
    check_tags("Spectra", spectra);
    g_strv_builder_add(others, METHOD_MEAN.choice.name);
    for (size_t i = 0; SETTING_CONDITIONS.choice(i); i++) {
        if (!strchr(SETTING_CONDITIONS.choice(i)->name, '-'))
            g_strv_builder_add(others, SETTING_CONDITIONS.choice(i)->name);
    }
    check_tags("Other conditions", others);
    g_autofree char *embeddings = section("Embeddings"), *methods = entry(embeddings, "--method");
    for (size_t i = 0; embedder_choice(i); i++)
        check_contains(methods, embedder_choice(i)->name);
    check_tags("METHODS", choices_of(&SETTING_METHODS));
    check_tags("LAYOUTS", choices_of(&SETTING_LAYOUT));
    check_tags("SCORES", choices_of(&SETTING_METRICS));
    g_autofree char *scores = section("SCORES");
    for (size_t i = 0; quantity_at(i); i++) {
        const char *path = quantity_at(i)->key;
        g_autofree char *key = g_strndup(path, strcspn(path, "/"));
        check_contains(scores, key);
    }
}

/* Every key at any depth must be a word of the text, but for settings, phases, methods, bands and
 * counts. */
static void check_keys(const char *text, json_t *json)
{
    for (size_t i = 0; i < json_array_size(json); i++)
        check_keys(text, json_array_get(json, i));
    for (void *each = json_object_iter(json); each; each = json_object_iter_next(json, each)) {
        const char *key = json_object_iter_key(each);
        g_autofree char *word = g_strdup_printf("\\b%s\\b", key);
        if (g_regex_match_simple("^[a-z][a-z0-9_]*$", key, 0, 0) && !method_named(key))
            check(g_regex_match_simple(word, text, 0, 0), "the manual's JSON lacks %s", key);
        if (!g_str_equal(key, "settings") && !g_str_equal(key, "seconds"))
            check_keys(text, json_object_iter_value(each));
    }
}

TEST(every_json_key_is_listed)
{
    static const char *const commands[] = {
        "run --simulated --subjects 4 --only-fold 1 --folds 2 --hidden 2",
        "run --subjects 4 --folds 2 --conditions full-pca --regressor ridge --budget --repeats 2",
        "sparse --simulated --subjects 3 --methods mean,knn --measurements 3",
        "sparse --simulated --subjects 3 --plan 2",
        "sweep --simulated --subjects 3 --methods mean,knn --measurements 3 --knn-subjects 1,2",
        "measures --simulated --subjects 4 --folds 2 --inputs x1,x3",
        "split --simulated --subjects 4 --folds 2",
        "embed points.csv",
        "personalize --simulated --method mean --anthro me.csv -o me.sofa",
        "compare me.sofa me.sofa",
        "info me.sofa",
        "listen me.sofa --simulate me.sofa --trials 12",
    };
    write_text("points.csv", "x,y,z\n0,0,1\n1,0.5,0\n2,2,1\n3,4.5,0\n4,8,1\n");
    write_text("me.csv", "measure,value\nhead width,15.2\n");
    g_autofree char *keys = section("JSON"), *scores = section("SCORES"),
                    *text = g_strconcat(keys, scores, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(json_t) json = shell_json("earmap %s --format json", commands[i]);
        check_keys(text, json);
    }
}

static GStrvBuilder *keys_of(const Action *actions)
{
    /* The screen draws arrows, which a man page cannot count on. */
    static const char *const arrows[] = {"Up", "Down", "Left", "Right"};
    GStrvBuilder *names = g_strv_builder_new();
    for (const Action *action = actions; action->help; action++) {
        for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
            const int key = action->keys[i];
            const bool is_arrow = key >= PRESS_UP && key <= PRESS_RIGHT;
            g_autofree char *label = key_label(key);
            g_strv_builder_add(names, is_arrow ? arrows[key - PRESS_UP] : label);
        }
    }
    return names;
}

TEST(each_view_lists_its_keys_and_no_others)
{
    check_tags("Everywhere", keys_of(GLOBAL_ACTIONS));
    check_tags("Settings panel", keys_of(SETTINGS_ACTIONS));
    for (size_t i = 0; view_at(i); i++) {
        g_autofree char *title = g_strdup_printf("%zu %s", i + 1, view_at(i)->name);
        check_tags(title, keys_of(view_at(i)->actions));
    }
}

TEST(every_variable_that_is_read_is_listed)
{
    g_autofree char *text = section("ENVIRONMENT");
    g_autofree char *calls = shell_output(
        "cd \"$EARMAP_SOURCE\" && grep -rh --include='*.[ch]' getenv cli datasets report src tui");
    g_auto(GStrv) names = find_all("getenv\\(\"(\\w+)\"", calls);
    check_that(has(names, "EARMAP_DATA"));
    for (char **name = names; *name; name++)
        g_free(entry(text, *name));
}

RUN_TESTS(CASE(each_command_names_its_options_and_no_others),
          CASE(every_option_in_the_manual_exists), CASE(each_setting_has_its_range_and_default),
          CASE(conditions_methods_layouts_and_scores_are_listed), CASE(every_json_key_is_listed),
          CASE(each_view_lists_its_keys_and_no_others), CASE(every_variable_that_is_read_is_listed))
