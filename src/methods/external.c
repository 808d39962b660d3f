#include "methods/external.h"

#include "base/intern.h"
#include "base/intern_value.h"
#include "base/lists.h"
#include "hrtf/interpolation.h"
#include "methods/anthropometric/inputs.h"

#include <math.h>

enum { MOST_NAME_LETTERS = 32, MOST_EXTERNALS = 16, PLUGIN_COPIES = 5 };

/* A name goes into file names, tables and JSON as it is. */
static bool is_entry(const char *entry)
{
    const size_t length = strspn(entry, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.+");
    return g_ascii_isalnum(*entry) && length <= MOST_NAME_LETTERS && entry[length] == '=' &&
           entry[length + 1 + strspn(entry + length + 1, " ")] != '\0';
}

static char *parse_entries(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    g_auto(GStrv) entries = g_strsplit(text, REPEAT_SEPARATOR, 0);
    for (char **entry = entries; *entry; entry++) {
        if (!is_entry(*entry))
            return NULL;
    }
    return g_strv_length(entries) <= MOST_EXTERNALS ? g_strdup(text) : NULL;
}

static char *describe_entries(const Setting *setting)
{
    return g_strdup_printf("%s, at most %d times, where NAME is up to %d letters, digits or _-.+",
                           setting->kind->placeholder, MOST_EXTERNALS, MOST_NAME_LETTERS);
}

static const SettingKind KIND_PATHS = {.parse = parse_entries,
                                       .describe = describe_entries,
                                       .placeholder = "NAME=PATH",
                                       .is_list = true,
                                       .is_repeated = true};
static const SettingKind KIND_COMMANDS = {.parse = parse_entries,
                                          .describe = describe_entries,
                                          .placeholder = "NAME=COMMAND",
                                          .is_list = true,
                                          .is_repeated = true};

static const Choice *format_choice(size_t index)
{
    static const Choice choices[] = {{"npz", "npz", NULL}, {"mat", "mat", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_WITH = {
    .name = "with",
    .kind = &KIND_PATHS,
    .initial = "",
    .label = "With",
    .help = "Finished predictions as one more method: a folder of SOFA files, or a .npz or .mat "
            "file; may be repeated"};
const Setting SETTING_PLUGIN = {
    .name = "plugin",
    .kind = &KIND_COMMANDS,
    .initial = "",
    .label = "Plug-in",
    .help = "A program as one more method, run as COMMAND PROBLEM.npz ANSWER.npz; may be repeated"};
const Setting SETTING_PLUGIN_FORMAT = {
    .name = "plugin-format",
    .kind = &KIND_CHOICE,
    .initial = "npz",
    .label = "Plug-in files",
    .help = "The files that plug-ins read and write: npz, or mat for MATLAB and Octave",
    .choice = format_choice};
const Setting SETTING_PLUGIN_TIMEOUT = {.name = "plugin-timeout",
                                        .kind = &KIND_NUMBER,
                                        .initial = "3600",
                                        .label = "Plug-in limit",
                                        .help = "Seconds that one call of a plug-in may take",
                                        .min = 1,
                                        .max = 10000000,
                                        .zero_word = "none"};
const Setting SETTING_EXTERNAL_ONLY = {
    .name = "external-only",
    .kind = &KIND_SWITCH,
    .initial = "off",
    .label = "External only",
    .help = "Run no built-in method but the mean; the subjects and folds stay the same"};

/* A value is a digit for what the method uses, and then its key, such as "plugin mine=./fit.py". */
const Setting SETTING_EXTERNAL = {.name = "external", .kind = &KIND_TEXT, .initial = ""};

const Setting SETTING_MAY_LACK = {.name = "may-lack", .kind = &KIND_SWITCH, .initial = "off"};

const Method METHOD_EXTERNAL = {
    .choice = {"external", "External", "A plug-in, or finished predictions"},
    .settings = SETTING_LIST(&SETTING_EXTERNAL, &SETTING_MAY_LACK, &SETTING_PLUGIN_FORMAT,
                             &SETTING_PLUGIN_TIMEOUT, &SETTING_INPUTS),
};

const char *external_key(const Method *method)
{
    return method->external + 1;
}

const char *external_source(const Method *method)
{
    return strchr(method->external, '=') + 1;
}

bool method_is_plugin(const Method *method)
{
    return method->external && g_str_has_prefix(external_key(method), SETTING_PLUGIN.name);
}

bool method_is_finished(const Method *method)
{
    return method->external && !method_is_plugin(method);
}

static const Setting *setting_of(const Method *method)
{
    return method_is_plugin(method) ? &SETTING_PLUGIN : &SETTING_WITH;
}

Settings external_removed(Settings settings, const Method *method)
{
    g_auto(GStrv) entries =
        g_strsplit(settings_text(settings, setting_of(method)), REPEAT_SEPARATOR, 0);
    g_autoptr(GString) rest = g_string_new(NULL);
    for (char **entry = entries; *entry; entry++) {
        if (!g_str_equal(*entry, strchr(method->external, ' ') + 1))
            text_join(rest, REPEAT_SEPARATOR, *entry);
    }
    return settings_with(settings, setting_of(method), rest->str);
}

const External *external_in_hand(const Call *call, GError **error)
{
    const Method *method = external_method_of(call->settings);
    const External *external = engine_data(call->engine, external_key(method));
    if (!external)
        return fail_null(error, ERROR_USAGE,
                         "it was not given when earmap started, so it is not run; to run it, start "
                         "earmap with " NAMING("%s") " '%s=%s'",
                         setting_of(method)->name, method->choice.name, external_source(method));
    return external;
}

size_t plugin_bytes(size_t training_count, size_t direction_count)
{
    return PLUGIN_COPIES * training_count * EAR_COUNT * direction_count * FULL_BINS * sizeof(float);
}

static bool call_plugin(const Problem *problem, const Heads *out, GError **error)
{
    const External *plugin = external_in_hand(problem->call, error);
    return plugin && plugin->predict(plugin, problem, out, error);
}

/* One call must fit. More run at once only if there is room. */
static Footprint plugin_footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t directions = MAX(workload->direction_count, workload->cohort->direction_count);
    return (Footprint){.kept = plugin_bytes(workload->training_count, directions)};
}

static const Method *method_for(const char *value)
{
    const char *start = strchr(value, ' ') + 1;
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    Method method;
    memset(&method, 0, sizeof method);
    method.external = intern(value);
    method.choice = (Choice){intern(name), intern(name), external_source(&method)};
    method.uses = (Uses)g_ascii_digit_value(*value);
    method.settings = METHOD_EXTERNAL.settings;
    if (method_is_plugin(&method)) {
        method.predict = call_plugin;
        method.footprint = plugin_footprint;
    }
    return intern_value(&method, sizeof method);
}

const Method *external_method_of(Settings settings)
{
    return method_for(settings_text(settings, &SETTING_EXTERNAL));
}

bool has_external_methods(Settings settings)
{
    return !settings_is_default(settings, &SETTING_WITH) ||
           !settings_is_default(settings, &SETTING_PLUGIN);
}

GPtrArray *external_methods(Settings settings, Uses uses)
{
    GPtrArray *methods = g_ptr_array_new();
    for (SettingList each = SETTING_LIST(&SETTING_WITH, &SETTING_PLUGIN); *each; each++) {
        g_auto(GStrv) entries = g_strsplit(settings_text(settings, *each), REPEAT_SEPARATOR, 0);
        for (char **entry = entries; *entry; entry++) {
            g_autofree char *value = g_strdup_printf("%d%s %s", (int)uses, (*each)->name, *entry);
            g_ptr_array_add(methods, (void *)method_for(value));
        }
    }
    return methods;
}

/* In any letter case, as some file systems take it. The last two are rows of some tables. */
static bool is_taken(const char *name)
{
    return method_named(name) || g_ascii_strcasecmp(name, "own") == 0 ||
           g_ascii_strcasecmp(name, "stranger") == 0;
}

bool external_check_names(Settings settings, GError **error)
{
    g_autoptr(GPtrArray) methods = external_methods(settings, USES_NOTHING);
    for (size_t i = 0; i < methods->len; i++) {
        const char *name = ((const Method *)methods->pdata[i])->choice.name;
        if (is_taken(name))
            return fail(error, ERROR_USAGE,
                        "earmap has a method or row called %s; give yours another name", name);
        for (size_t j = 0; j < i; j++) {
            if (g_ascii_strcasecmp(((const Method *)methods->pdata[j])->choice.name, name) == 0)
                return fail(error, ERROR_USAGE, "two methods are called %s; give each its own name",
                            name);
        }
    }
    return true;
}

bool external_place_itds(const Method *method, const Head *from, const Head *to)
{
    if (!method->external || isnan(from->itds_us[0]))
        return false;
    g_autoptr(Interpolation) interpolation = interpolation_new(
        from->directions, from->count, to->directions, to->count, RESAMPLING_NEIGHBOURS);
    interpolation_apply_values(interpolation, from->itds_us, to->itds_us);
    return true;
}
