#include "experiment/study.h"

#include "scores/score.h"

static const Study *const STUDIES[] = {&STUDY_ANTHROPOMETRIC, &STUDY_SPARSE};

const Study *study_at(size_t index)
{
    return index < G_N_ELEMENTS(STUDIES) ? STUDIES[index] : NULL;
}

static const Choice *study_choice(size_t index)
{
    return study_at(index) ? &STUDIES[index]->choice : NULL;
}

static SettingList read_by_predictions(size_t index)
{
    return STUDIES[index]->predictions->reads;
}

const Study *study_named(const char *command)
{
    return study_at(choice_named(study_choice, command));
}

bool study_has(const Study *study, const Setting *setting)
{
    return setting_named(study->settings, setting->name) == setting;
}

const Study *study_of(Settings settings)
{
    return study_at(settings_choice(settings, &SETTING_STUDY));
}

const Setting SETTING_STUDY = {.name = "study",
                               .kind = &KIND_CHOICE,
                               .initial = "run",
                               .choice = study_choice,
                               .settings_of = read_by_predictions};

static char *describe_databases(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("a folder, or cipic, hutubs or sonicom");
}

const SettingKind KIND_DATABASES = {.parse = setting_parse_any,
                                    .describe = describe_databases,
                                    .placeholder = "DIR",
                                    .is_repeated = true};

const Setting SETTING_DATA = {
    .name = "data", .kind = &KIND_DATABASES, .initial = "", .label = "Database"};
const Setting SETTING_TEST_ON = {.name = "test-on",
                                 .kind = &KIND_DATABASES,
                                 .initial = "",
                                 .label = "Test on",
                                 .help = "Train on all of the data, and test on this database"};
const Setting SETTING_ALSO_TRAIN = {.name = "also-train",
                                    .kind = &KIND_DATABASES,
                                    .initial = "",
                                    .label = "Also train",
                                    .help =
                                        "Add this database to every training set; may be repeated"};
const Setting SETTING_SUBJECTS = {.name = "subjects",
                                  .kind = &KIND_NUMBER,
                                  .initial = "all",
                                  .label = "Subjects",
                                  .help = "Use only the first N subjects",
                                  .min = 3,
                                  .max = DATASET_MAX_SUBJECTS,
                                  .zero_word = "all"};
const Setting SETTING_ONLY_FOLD = {.name = "only-fold",
                                   .kind = &KIND_NUMBER,
                                   .initial = "all",
                                   .label = "Only fold",
                                   .help = "Run just this fold, counted from 1",
                                   .min = 1,
                                   .max = DATASET_MAX_SUBJECTS,
                                   .zero_word = "all"};
const Setting SETTING_FOLDS_AT_MOST = {.name = "folds-at-most",
                                       .kind = &KIND_NUMBER,
                                       .initial = "all",
                                       .min = 1,
                                       .max = DATASET_MAX_SUBJECTS,
                                       .zero_word = "all"};

static Settings with_implied_scores(Settings settings)
{
    if (settings_is_default(settings, &SETTING_TEST_ON) &&
        settings_is_default(settings, &SETTING_WITH))
        return settings;
    for (size_t i = 0; score_at(i); i++) {
        if (score_at(i)->suits_other_databases)
            settings = settings_including(settings, &SETTING_METRICS, score_at(i)->choice.name);
    }
    return settings;
}

Settings study_settings(const Study *study, Settings settings)
{
    g_autoptr(GPtrArray) own = settings_offered(study->settings);
    for (SettingList each = study->settings; *each; each++)
        g_ptr_array_add(own, (void *)*each);
    g_ptr_array_add(own, NULL);
    return with_implied_scores(
        (Settings){.values = settings_within(settings, (const void *)own->pdata).values});
}

GPtrArray *study_chosen_methods(const Study *study, Settings settings)
{
    GPtrArray *methods = g_ptr_array_new();
    for (size_t i = 0; study->methods->choice(i); i++) {
        const char *name = study->methods->choice(i)->name;
        if (settings_include(settings, study->methods, name))
            g_ptr_array_add(methods, (void *)method_named(name));
    }
    return methods;
}

bool study_offers_mean(const Study *study)
{
    return choice_named(study->methods->choice, METHOD_MEAN.choice.name) != SIZE_MAX;
}

GPtrArray *study_methods(const Study *study, Settings settings)
{
    GPtrArray *methods = study_chosen_methods(study, settings);
    if (settings_switch(settings, &SETTING_EXTERNAL_ONLY))
        g_ptr_array_set_size(methods, 0);
    g_ptr_array_extend_and_steal(methods, external_methods(settings, study->gives));

    const bool needs_mean = !study_offers_mean(study) || has_external_methods(settings) ||
                            settings_switch(settings, &SETTING_EXTERNAL_ONLY);
    if (needs_mean && !g_ptr_array_find(methods, &METHOD_MEAN, NULL))
        g_ptr_array_add(methods, (void *)&METHOD_MEAN);
    return methods;
}

const Method *study_method_named(const Study *study, Settings settings, const char *name)
{
    g_autoptr(GPtrArray) externals = external_methods(settings, study->gives);
    for (size_t i = 0; i < externals->len; i++) {
        const Method *method = externals->pdata[i];
        if (g_str_equal(method->choice.name, name))
            return method;
    }
    return method_named(name);
}
