#include "experiment/experiment.h"

#include "base/lists.h"
#include "base/memory.h"
#include "experiment/budget.h"
#include "experiment/layout.h"
#include "experiment/scoring.h"
#include "experiment/subjects.h"
#include "methods/anthropometric/conditions.h"

bool experiment_choose_subjects(Experiment *experiment, Engine *engine, const Study *study,
                                Settings settings, GError **error)
{
    *experiment = (Experiment){.engine = engine,
                               .study = study,
                               .settings = study_settings(study, settings),
                               .counts = {.length = 1}};
    Settings staged = settings_with(experiment->settings, &SETTING_STUDY, study->choice.name);
    staged = settings_with(staged, &SETTING_ONE_OUT, study->leaves_one_out ? "on" : "off");
    if (!subjects_choose(engine, study, &staged, error))
        return false;
    experiment->staged = staged;
    experiment->cohort = cohort_of(engine, staged);
    return true;
}

bool experiment_check(Experiment *experiment, GError **error)
{
    if (!experiment->study->check(experiment->cohort, experiment->staged, &experiment->counts,
                                  error))
        return false;
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        if (method->check && !method->check(experiment_case(experiment, method, 0), error))
            return false;
    }
    return external_check_names(experiment->settings, error);
}

bool experiment_prepare(Experiment *experiment, Engine *engine, const Study *study,
                        Settings settings, GError **error)
{
    return experiment_choose_subjects(experiment, engine, study, settings, error) &&
           experiment_check(experiment, error);
}

const Dataset *experiment_dataset(const Experiment *experiment)
{
    return cohort_subject(experiment->cohort, 0)->dataset;
}

const Dataset *experiment_tested_dataset(const Experiment *experiment)
{
    return cohort_subject(experiment->cohort, experiment->cohort->first_tested)->dataset;
}

size_t experiment_training_count(const Experiment *experiment)
{
    const Cohort *cohort = experiment->cohort;
    const size_t folds = cohort->first_tested > 0 ? 1 : fold_count(cohort, experiment->staged);
    return cohort->subjects->len - cohort->tested_count / folds;
}

static Workload workload_of(const Experiment *experiment)
{
    const Cohort *cohort = experiment->cohort;
    Workload workload = {.cohort = cohort,
                         .training_count = experiment_training_count(experiment),
                         .direction_count = grid_size(&cohort->grid),
                         .most_measurements = counts_most(&experiment->counts),
                         .threads = pool_thread_count(engine_pool(experiment->engine))};
    if (experiment->study->uses_own_directions)
        workload.direction_count =
            MIN(cohort->direction_count, SCORED_DIRECTIONS + workload.most_measurements);
    for (size_t i = 0; score_at(i); i++) {
        if (score_is_run(score_at(i), experiment->settings) && score_at(i)->needs_whole_set)
            workload.direction_count = MAX(workload.direction_count, cohort->direction_count);
    }
    return workload;
}

Footprint experiment_footprint(const Experiment *experiment, const Method *method)
{
    if (!method->footprint)
        return (Footprint){0};
    const Workload workload = workload_of(experiment);
    return method->footprint(settings_with_method(experiment->staged, method), &workload);
}

static size_t experiment_bytes(const Experiment *experiment)
{
    const Workload workload = workload_of(experiment);
    size_t kept = experiment->study->shared_bytes(experiment->staged, &workload), passing = 0;
    for (size_t i = 0; i < workload.cohort->subjects->len; i++)
        kept += cohort_subject(workload.cohort, i)->dataset->direction_count * EAR_COUNT *
                FULL_BINS * sizeof(float);
    g_autoptr(GPtrArray) methods = study_methods(experiment->study, experiment->settings);
    for (size_t i = 0; i < methods->len; i++) {
        const Footprint footprint = experiment_footprint(experiment, methods->pdata[i]);
        kept += footprint.kept;
        passing = MAX(passing, footprint.each_fold);
    }
    if (passing == 0)
        return kept;
    return kept + passing * CLAMP(STAGE_SHARED_BYTES / passing, 1, workload.threads);
}

static bool would_fit(const Experiment *experiment, Settings settings, size_t available)
{
    Experiment other;
    return experiment_prepare(&other, experiment->engine, experiment->study, settings, NULL) &&
           experiment_bytes(&other) <= available;
}

/* Lowers one setting at a time: first those that only refine a method, and then the subjects. */
static char *setting_that_fits(const Experiment *experiment, size_t available)
{
    g_autoptr(GPtrArray) offered = settings_offered(experiment->study->settings);
    EACH_SETTING (setting, offered) {
        Settings fewer = experiment->settings;
        const int usual = settings_number((Settings){0}, setting);
        /* 0 stands for all. A setting whose usual value is a word has no size to come down to. */
        while (setting->kind == &KIND_DOUBLING && usual > 0 &&
               (settings_number(fewer, setting) == 0 || settings_number(fewer, setting) > usual)) {
            fewer = settings_stepped(fewer, setting, -1);
            if (would_fit(experiment, fewer, available))
                return g_strdup_printf(NAMING("%s") " %s would fit", setting->name,
                                       settings_text(fewer, setting));
        }
    }
    for (size_t subjects = experiment->cohort->home_count - 1; subjects >= 4;
         subjects -= subjects / 20 + 1) {
        if (would_fit(
                experiment,
                settings_with_number(experiment->settings, &SETTING_SUBJECTS, (long long)subjects),
                available))
            return g_strdup_printf(NAMING("subjects") " %zu would fit", subjects);
    }
    return g_strdup("try fewer " NAMING("subjects") " and " NAMING("threads"));
}

bool experiment_check_memory(const Experiment *experiment, GError **error)
{
    const size_t bytes = experiment_bytes(experiment), available = memory_available();
    if (bytes <= available)
        return true;
    g_autofree char *remedy = setting_that_fits(experiment, available);
    return memory_require(bytes, "this study", remedy, error);
}

GArray *experiment_folds(const Experiment *experiment)
{
    const size_t all = fold_count(experiment->cohort, experiment->staged),
                 only = settings_count(experiment->staged, &SETTING_ONLY_FOLD),
                 most = settings_count(experiment->staged, &SETTING_FOLDS_AT_MOST),
                 count = most ? MIN(most, all) : all;
    GArray *folds = indexes_new();
    for (size_t i = 0; i < count; i++) {
        const uint32_t fold = (uint32_t)(i * all / count);
        if (only == 0 || only == fold + 1)
            g_array_append_val(folds, fold);
    }
    return folds;
}

Settings experiment_case(const Experiment *experiment, const Method *method, int fold)
{
    Settings settings =
        settings_with_number(settings_with_method(experiment->staged, method), &SETTING_FOLD, fold);
    if (method->uses == USES_NOTHING)
        settings = settings_with(settings, &SETTING_CONTRAST, "none");
    return settings;
}

static Settings for_whole_set(Settings settings)
{
    return settings_with(settings_with(settings, &SETTING_SCORED_PART, "full"), &SETTING_WHOLE,
                         "on");
}

Request experiment_predictions(const Experiment *experiment, const Method *method, int fold,
                               bool is_whole)
{
    const Settings whole = for_whole_set(experiment_case(experiment, method, fold));
    return (Request){.stage = experiment->study->predictions,
                     .settings = settings_with(whole, &SETTING_WHOLE, is_whole ? "on" : "off")};
}

static void add_reports(GArray *requests, const Stage *const *stages, Settings settings)
{
    for (; stages && *stages; stages++)
        requests_add(requests, (Request){.stage = *stages, .settings = settings, .follows = true});
}

static void add_scores(GArray *requests, Settings settings)
{
    for (size_t i = 0; score_at(i); i++) {
        if (!score_is_run(score_at(i), settings))
            continue;
        const Settings scored =
            settings_with(score_at(i)->needs_whole_set ? for_whole_set(settings) : settings,
                          &SETTING_SCORE_IN_HAND, score_at(i)->choice.name);
        requests_add(requests,
                     (Request){.stage = &STAGE_SCORES, .settings = scored, .follows = true});
    }
}

void experiment_add_job(const Experiment *experiment, const Method *method, int fold,
                        bool with_reports, GArray *requests)
{
    Settings settings = experiment_case(experiment, method, fold);
    if (method_is_finished(method))
        settings = settings_with(settings, &SETTING_MAY_LACK, "on");
    for (size_t repeat = 0; repeat < method_repeats(method, settings); repeat++) {
        const bool reports = with_reports && repeat == 0;
        const size_t first = requests->len;
        add_reports(requests, reports ? method->reports : NULL, settings);
        add_scores(requests, settings_with_number(settings, &SETTING_REPEAT, (long long)repeat));
        add_reports(requests, reports ? method->late_reports : NULL, settings);
        if (reports)
            budget_add_request(method, settings, requests);
        Request *start = &g_array_index(requests, Request, first);
        start->follows = false;
        start->optional = method->external;
    }
}

static void add_references(const Experiment *experiment, int fold, GArray *requests)
{
    const Settings settings = experiment_case(experiment, &METHOD_MEAN, fold);
    for (size_t i = 0; score_at(i); i++) {
        if (score_is_run(score_at(i), settings) && score_at(i)->measure_strangers)
            requests_add(requests,
                         (Request){.stage = &STAGE_REFERENCE_SCORES,
                                   .settings = settings_with(settings, &SETTING_SCORE_IN_HAND,
                                                             score_at(i)->choice.name)});
    }
}

/* With a few folds, the first fold of every method comes first. With many, the first
 * method does. */
static void add_jobs(const Experiment *experiment, const GPtrArray *methods, bool with_reports,
                     GArray *requests)
{
    g_autoptr(GArray) folds = experiment_folds(experiment);
    const bool goes_by_method = experiment->study->leaves_one_out;
    for (size_t i = 0; i < (size_t)methods->len * folds->len; i++) {
        const Method *method = methods->pdata[goes_by_method ? i / folds->len : i % methods->len];
        const int fold =
            (int)g_array_index(folds, uint32_t, goes_by_method ? i % folds->len : i / methods->len);
        experiment_add_job(experiment, method, fold, with_reports, requests);
        if (!method->external && method == methods->pdata[goes_by_method ? 0 : methods->len - 1])
            add_references(experiment, fold, requests);
    }
}

/* External methods come last, since nothing is known of how long they take. */
void experiment_add_requests(const Experiment *experiment, bool with_reports, GArray *requests)
{
    g_autoptr(GPtrArray) built_in = study_methods(experiment->study, experiment->settings),
                         external =
                             external_methods(experiment->settings, experiment->study->gives);
    for (size_t i = 0; i < external->len; i++)
        g_ptr_array_remove(built_in, external->pdata[i]);
    add_jobs(experiment, built_in, with_reports, requests);
    add_jobs(experiment, external, with_reports, requests);
}
