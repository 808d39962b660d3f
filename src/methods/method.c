#include "methods/method.h"

#include "methods/anthropometric/conditions.h"
#include "methods/external.h"

enum { MAX_REPEATS = 100 };

/* In the order of tables. Those of study 2 also run in it, so the cheapest come first. */
/* clang-format off */
#define EACH_METHOD(X) \
    X(RIDGE) \
    X(MEAN) \
    X(NAIVE_KNN) \
    X(SH) \
    X(KNN) \
    X(BEST_FIT) \
    X(LMMSE) \
    X(HYBRID) \
    X(LVM) \
    X(LMMSE_AIC)
/* clang-format on */

#define DECLARE(name) extern const Method METHOD_##name;
EACH_METHOD(DECLARE) /* NOLINT(readability-redundant-declaration): the mean's */
#define LIST(name) &METHOD_##name,
static const Method *const WRITTEN_OUT[] = {EACH_METHOD(LIST)};

/* Arrays of Method: all of them, and the choices of each study. */
typedef struct Registry {
    GPtrArray *all, *conditions, *completers;
} Registry;

static void list_method(const Registry *lists, const Method *method)
{
    g_ptr_array_add(lists->all, (void *)method);
    g_ptr_array_add(method->uses == USES_ANTHROPOMETRY ? lists->conditions : lists->completers,
                    (void *)method);
}

static void list_conditions(const Registry *lists, bool are_left_out_of_all)
{
    for (size_t i = 0; condition_pair_at(i); i++) {
        if (condition_pair_at(i)->is_left_out_of_all == are_left_out_of_all)
            list_method(lists, condition_pair_at(i));
    }
}

/* The conditions that must be named come last, so that a new embedding moves no other method. */
static void *list_methods(void *lists)
{
    *(Registry *)lists = (Registry){g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    list_conditions(lists, false);
    for (size_t i = 0; i < G_N_ELEMENTS(WRITTEN_OUT); i++)
        list_method(lists, WRITTEN_OUT[i]);
    list_conditions(lists, true);
    return lists;
}

static const Registry *registry(void)
{
    static GOnce once = G_ONCE_INIT;
    static Registry lists;
    return g_once(&once, list_methods, &lists);
}

static const Method *listed_at(const GPtrArray *methods, size_t index)
{
    return index < methods->len ? methods->pdata[index] : NULL;
}

const Method *method_at(size_t index)
{
    return listed_at(registry()->all, index);
}

static const Choice *choice_of(const Method *method)
{
    return method ? &method->choice : NULL;
}

/* With the one that stands for all external methods. */
static const Method *any_at(size_t index)
{
    return index == registry()->all->len ? &METHOD_EXTERNAL : method_at(index);
}

static const Choice *any_choice(size_t index)
{
    return choice_of(any_at(index));
}

static SettingList any_settings(size_t index)
{
    return any_at(index)->settings;
}

static const Choice *condition_choice(size_t index)
{
    return choice_of(listed_at(registry()->conditions, index));
}

static SettingList condition_settings(size_t index)
{
    return listed_at(registry()->conditions, index)->settings;
}

/* Isomap may also go by its name in embed. */
static char *parse_conditions(const Setting *setting, const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_autoptr(GString) names = g_string_new(lower);
    g_string_replace(names, "-isomap", "-iso", 0);
    return KIND_FLAGS.parse(setting, names->str);
}

static char *describe_conditions(G_GNUC_UNUSED const Setting *setting)
{
    g_autofree char *spectra = KIND_CHOICE.describe(&SETTING_SPECTRA),
                    *embeddings = KIND_CHOICE.describe(&SETTING_EMBEDDER);
    return g_strdup_printf("any of ridge and SPECTRA-EMBEDDING, such as intra-iso, with commas "
                           "between, or all, or none. SPECTRA is %s; EMBEDDING is iso or %s",
                           spectra, embeddings);
}

const SettingKind KIND_CONDITIONS = {.parse = parse_conditions,
                                     .describe = describe_conditions,
                                     .placeholder = "LIST",
                                     .is_list = true};

static bool is_condition_left_out(size_t index)
{
    return listed_at(registry()->conditions, index)->is_left_out_of_all;
}

static const Choice *completer_choice(size_t index)
{
    return choice_of(listed_at(registry()->completers, index));
}

static SettingList completer_settings(size_t index)
{
    return listed_at(registry()->completers, index)->settings;
}

const Setting SETTING_METHOD = {.name = "predictor",
                                .kind = &KIND_CHOICE,
                                .initial = "mean",
                                .choice = any_choice,
                                .settings_of = any_settings};
const Setting SETTING_PAPER_BAND = {.name = "paper-band", .kind = &KIND_SWITCH, .initial = "off"};

const Setting SETTING_REPEATS = {.name = "repeats",
                                 .kind = &KIND_NUMBER,
                                 .initial = "1",
                                 .label = "Repeats",
                                 .help =
                                     "Fit with this many seeds, and average each subject's scores",
                                 .min = 1,
                                 .max = MAX_REPEATS};
const Setting SETTING_REPEAT = {
    .name = "repeat", .kind = &KIND_NUMBER, .initial = "0", .max = MAX_REPEATS - 1};

const Setting SETTING_CONDITIONS = {
    .name = "conditions",
    .kind = &KIND_CONDITIONS,
    .initial = "intra-iso,full-iso,intra-pca,full-pca",
    .section = "Conditions",
    .help = "What to compare with the population mean; all is the paper's four and ridge",
    .zero_word = "none",
    .choice = condition_choice,
    .settings_of = condition_settings,
    .is_left_out_of_all = is_condition_left_out};

const Setting SETTING_METHODS = {.name = "methods",
                                 .kind = &KIND_FLAGS,
                                 .initial = "all",
                                 .section = "Methods",
                                 .help = "The methods to compare",
                                 .zero_word = "none",
                                 .choice = completer_choice,
                                 .settings_of = completer_settings};

const Method *method_named(const char *name)
{
    const Method *method = any_at(choice_named(any_choice, name));
    return method == &METHOD_EXTERNAL ? NULL : method;
}

const Method *method_of(Settings settings)
{
    const Method *method = any_at(settings_choice(settings, &SETTING_METHOD));
    return method == &METHOD_EXTERNAL ? external_method_of(settings) : method;
}

Settings settings_with_method(Settings settings, const Method *method)
{
    const Method *listed = method->external ? &METHOD_EXTERNAL : method;
    settings = settings_with(settings, &SETTING_METHOD, listed->choice.name);
    settings = settings_with(settings, &SETTING_EXTERNAL, method->external ? method->external : "");
    if (method->embedder)
        settings = settings_with_condition(settings, method);
    return settings_with(settings, &SETTING_PAPER_BAND, method->keeps_to_paper_band ? "on" : "off");
}

bool method_reads(const Method *method, Settings settings, const Setting *setting)
{
    settings = settings_with_method((Settings){.values = settings.values}, method);
    return settings_cover(settings_within(settings, method->settings),
                          settings_within(settings, SETTING_LIST(setting)));
}

static bool is_own_setting(const Setting *setting)
{
    g_autoptr(GPtrArray) own = settings_offered(SETTING_LIST(&SETTING_METHOD));
    return g_ptr_array_find(own, setting, NULL);
}

bool method_can_be_affected(const Method *method, Settings settings, const Setting *setting)
{
    if (setting == &SETTING_REPEATS)
        return method_reads(method, settings, &SETTING_REPEAT);
    return method_reads(method, settings, setting) || !is_own_setting(setting);
}

size_t method_repeats(const Method *method, Settings settings)
{
    const size_t repeats = settings_count(settings, &SETTING_REPEATS);
    return repeats > 1 && method_reads(method, settings, &SETTING_REPEAT) ? repeats : 1;
}
