#include "tui/databases.h"

#include "base/intern.h"
#include "base/lists.h"
#include "datasets/locate.h"
#include "datasets/registration.h"
#include "tui/app.h"
#include "tui/widgets/path_completion.h"

static const Setting *const PARTS[] = {&SETTING_DATA, &SETTING_TEST_ON, &SETTING_ALSO_TRAIN};

Settings with_databases_of(Settings settings, Settings other)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        settings = settings_with(settings, PARTS[i], settings_text(other, PARTS[i]));
    return settings;
}

typedef struct Opening {
    Engine *engine;
    Settings settings;
    DatabasesOpened *opened;
    const void *subject;
    const char *failure;
} Opening;

static bool list_downloads(void *found, G_GNUC_UNUSED const Work *work,
                           G_GNUC_UNUSED GError **error)
{
    g_ptr_array_extend_and_steal(found, locate_downloads());
    return true;
}

static void take_downloads(App *app, void *found)
{
    g_ptr_array_unref(app->downloads);
    app->downloads = g_ptr_array_ref(found);
}

void databases_look_for_downloads(App *app)
{
    static const TaskKind looking = {.work = list_downloads,
                                     .finish = take_downloads,
                                     .free = (GDestroyNotify)g_ptr_array_unref,
                                     .only_reads = true};
    app_start_task(app, &looking, g_ptr_array_new());
}

static bool open_all(void *data, const Work *work, GError **error)
{
    Opening *opening = data;
    return databases_open(opening->engine, &opening->settings, NULL, error) &&
           work_continues(work, error);
}

static void tell_failure(App *app, void *data, const GError *error)
{
    const Opening *opening = data;
    app_tell(app, TONE_BAD, "%s%s", opening->failure ? opening->failure : "", error->message);
}

static void hand_over(App *app, void *data)
{
    const Opening *opening = data;
    g_autoptr(GError) error = NULL;
    if (!opening->opened(app, opening->settings, opening->subject, &error))
        tell_failure(app, data, error);
}

static const TaskKind OPENING = {.work = open_all,
                                 .finish = hand_over,
                                 .failed = tell_failure,
                                 .free = g_free,
                                 .activity = "Opening the database",
                                 .only_reads = true};

bool databases_are_opening(const App *app)
{
    return app_has_task(app, &OPENING);
}

void open_databases(App *app, Settings settings, DatabasesOpened *opened, const void *subject,
                    const char *failure)
{
    const Opening opening = {app->engine, settings, opened, subject, failure};
    if (databases_are_opening(app))
        app_tell(app, TONE_BAD, "A database is still being opened; try again when it is.");
    else
        app_start_task(app, &OPENING, g_memdup2(&opening, sizeof opening));
}

static GStrv names_in(Settings settings, const Setting *setting)
{
    return g_strsplit(settings_text(settings, setting), DATABASE_SEPARATOR, 0);
}

/* A database that becomes the home one gives up any other part. */
static Settings without_home_in(Settings settings, const Setting *setting)
{
    g_auto(GStrv) names = names_in(settings, setting);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        if (!g_str_equal(*name, settings_text(settings, &SETTING_DATA)))
            text_join(kept, DATABASE_SEPARATOR, *name);
    }
    return settings_with(settings, setting, kept->str);
}

static bool use_opened(App *app, Settings opened, G_GNUC_UNUSED const void *subject, GError **error)
{
    Settings settings = with_databases_of(app->settings, opened);
    if (!g_str_equal(settings_text(opened, &SETTING_DATA),
                     settings_text(app->settings, &SETTING_DATA)))
        settings =
            without_home_in(without_home_in(settings, &SETTING_TEST_ON), &SETTING_ALSO_TRAIN);
    if (app->wanted_conditions)
        settings = settings_with(settings, &SETTING_CONDITIONS, app->wanted_conditions);
    return (app->dataset ? app_move_to_data : app_begin_with_data)(app, settings, error);
}

void change_database(App *app, const Setting *setting, const char *names)
{
    open_databases(app, settings_with(app->settings, setting, names), use_opened, NULL, NULL);
}

/* The names are interned. */
static void add_once(GPtrArray *names, const char *name)
{
    if (!names_include(names, name))
        g_ptr_array_add(names, (void *)intern(name));
}

static bool plays_other_part(const App *app, const Setting *setting, const char *name)
{
    bool plays = false;
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_auto(GStrv) names = names_in(app->settings, PARTS[i]);
        plays |= PARTS[i] != setting && g_strv_contains((const char *const *)names, name);
    }
    return plays;
}

void step_database(App *app, const Setting *setting, int key)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    const GPtrArray *downloads = app->downloads;
    add_once(known, setting == &SETTING_DATA ? settings_text(app->given, setting) : "");
    for (size_t i = 0; i < downloads->len; i++) {
        g_autofree char *folder = download_folder(downloads->pdata[i]);
        if (setting == &SETTING_DATA || !plays_other_part(app, setting, folder))
            add_once(known, folder);
    }
    const char *current = settings_text(app->settings, setting);
    add_once(known, current);
    if (known->len > 1)
        change_database(app, setting, cycle_among(known, intern(current), key));
    else
        ask_for_database(app, setting);
}

/* What the user has typed for a setting, and what that comes to. */
typedef struct TypedNames {
    const Setting *setting;
    const char *text; /* interned */
    Settings read;
} TypedNames;

/* Several to train on have commas between them, unless a folder has that whole name. */
static bool read_names(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    TypedNames *typed = data;
    const bool is_list =
        typed->setting == &SETTING_ALSO_TRAIN && !g_file_test(typed->text, G_FILE_TEST_IS_DIR);
    g_auto(GStrv) names = g_strsplit(typed->text, ",", is_list ? 0 : 1);
    for (char **name = names; *name; name++) {
        g_autofree char *own = *name;
        *name = path_expand(is_list ? g_strstrip(own) : own);
        if (!g_file_test(*name, G_FILE_TEST_IS_DIR) && !download_named(*name) &&
            !g_str_equal(*name, DATA_SIMULATED))
            return fail(error, ERROR_USAGE,
                        "there is no folder '%s'; give one, or cipic, hutubs, sonicom or simulated",
                        *name);
    }
    g_autofree char *joined = g_strjoinv(DATABASE_SEPARATOR, names);
    return settings_parse(&typed->read, typed->setting, joined, error);
}

static void open_named(App *app, void *data)
{
    const TypedNames *typed = data;
    prompt_close(app);
    change_database(app, typed->setting, settings_text(typed->read, typed->setting));
}

bool database_take(App *app, const char *text, const void *setting, GError **error)
{
    static const TaskKind reading = {.work = read_names,
                                     .finish = open_named,
                                     .failed = prompt_refuse,
                                     .free = g_free,
                                     .only_reads = true};
    const bool is_none = !*text || g_str_equal(text, "none");
    if (is_none && setting == &SETTING_DATA)
        return fail(error, ERROR_USAGE, "give a database");
    const TypedNames typed = {.setting = setting, .text = intern(is_none ? "" : text)};
    prompt_await(app, &reading, g_memdup2(&typed, sizeof typed));
    return true;
}

void ask_for_database(App *app, const Setting *setting)
{
    const GPtrArray *downloads = app->downloads;
    databases_look_for_downloads(app);
    g_autoptr(GString) advice = g_string_new("Type a folder, which Tab completes, or ");
    for (size_t i = 0; i < downloads->len; i++)
        g_string_append_printf(advice, "%s, ", ((const Download *)downloads->pdata[i])->word);
    g_string_append(advice, setting == &SETTING_DATA ? DATA_SIMULATED "." : "none.");
    if (setting == &SETTING_ALSO_TRAIN)
        g_string_append(advice, " Put commas between several.");
    if (download_at(downloads->len))
        g_string_append(advice, " earmap fetch downloads more.");
    g_autofree char *names =
        g_strdelimit(g_strdup(settings_text(app->settings, setting)), DATABASE_SEPARATOR, ',');
    prompt_open_file(app, setting->label ? setting->label : "Database", advice->str, names,
                     database_take, setting);
}

void ask_for_home_database(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    ask_for_database(app, &SETTING_DATA);
}

static GPtrArray *datasets_in(const App *app, const Setting *setting)
{
    GPtrArray *datasets = g_ptr_array_new();
    g_auto(GStrv) names = names_in(app->settings, setting);
    for (char **name = names; app->dataset && *name; name++)
        g_ptr_array_add(datasets, (void *)engine_data(app->engine, *name));
    return datasets;
}

GPtrArray *databases_all(const App *app)
{
    GPtrArray *datasets = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        g_ptr_array_extend_and_steal(datasets, datasets_in(app, PARTS[i]));
    return datasets;
}

const Dataset *databases_tested(const App *app)
{
    g_autoptr(GPtrArray) tested = datasets_in(app, &SETTING_TEST_ON);
    return tested->len > 0 ? tested->pdata[0] : app->dataset;
}

char *databases_named(const App *app, const Setting *setting)
{
    g_autoptr(GPtrArray) datasets = datasets_in(app, setting);
    GString *text = g_string_new(datasets->len > 0 ? "" : "none");
    for (size_t i = 0; i < datasets->len; i++)
        text_join(text, ", ", ((const Dataset *)datasets->pdata[i])->name);
    return g_string_free(text, false);
}

char *databases_briefly(const App *app)
{
    g_autoptr(GPtrArray) extra = datasets_in(app, &SETTING_ALSO_TRAIN);
    GString *text = g_string_new(app->dataset->name);
    if (extra->len > 0)
        g_string_append_printf(text, "+%u", extra->len);
    if (databases_tested(app) != app->dataset)
        g_string_append_printf(text, "→%s", databases_tested(app)->name);
    return g_string_free(text, false);
}

char *databases_in_full(const App *app)
{
    g_autofree char *extra = databases_named(app, &SETTING_ALSO_TRAIN);
    GString *text = g_string_new(app->dataset->name);
    if (!settings_is_default(app->settings, &SETTING_ALSO_TRAIN))
        g_string_append_printf(text, ", also trained on %s", extra);
    if (databases_tested(app) != app->dataset)
        g_string_append_printf(text, ", tested on %s", databases_tested(app)->name);
    return g_string_free(text, false);
}
