#include "study/study.h"

#include "base/memory.h"
#include "study/condition.h"
#include "study/score.h"
#include "study/shape.h"

size_t study_subject_count(const Dataset *dataset, const Settings *settings)
{
    g_autoptr(GPtrArray) subjects = dataset_measured_subjects(dataset, (size_t)settings->subjects);
    return subjects->len;
}

size_t study_training_count(const Dataset *dataset, const Settings *settings)
{
    const size_t subjects = study_subject_count(dataset, settings);
    return subjects - subjects / (size_t)settings->folds;
}

static size_t isomap_conditions(const Settings *settings)
{
    size_t count = 0;
    for (size_t i = 0; i < condition_count(); i++)
        count += condition_is_chosen(settings, i) && condition_at(i)->reducer == &REDUCER_ISOMAP;
    return count;
}

static size_t study_bytes(const Engine *engine, const Settings *settings)
{
    const Dataset *dataset = engine_dataset(engine);
    const size_t subjects = study_subject_count(dataset, settings),
                 graphs = isomap_conditions(settings);
    const size_t spectra =
        subjects * EAR_COUNT * grid_size(&dataset->grid) * PAPER_STRIDE * sizeof(float);
    const size_t threads = pool_thread_count(engine_pool(engine));
    const size_t one =
        reduction_bytes(settings, &dataset->grid, study_training_count(dataset, settings), threads);
    const size_t at_once = CLAMP(STAGE_SHARED_BYTES / one, 1, threads);
    return (SPECTRA_KINDS + 1) * spectra + (graphs ? at_once * one : 0) +
           graphs * fold_graph_shared_bytes(settings, &dataset->grid, subjects);
}

/* Lowers one setting at a time, the least harmful first. */
static char *setting_that_fits(const Engine *engine, Settings settings)
{
    const size_t available = memory_available();
    const Setting *landmarks = setting_named("landmarks");
    Settings fewer = settings;
    while (fewer.landmarks == 0 || fewer.landmarks > landmarks->initial) {
        landmarks->kind->step(landmarks, &fewer.landmarks, -1);
        if (study_bytes(engine, &fewer) <= available)
            return g_strdup_printf("--landmarks %d would fit", fewer.landmarks);
    }
    settings.subjects = (int)study_subject_count(engine_dataset(engine), &settings);
    while (--settings.subjects >= MAX(settings.folds, 4)) {
        if (study_bytes(engine, &settings) <= available)
            return g_strdup_printf("--subjects %d would fit", settings.subjects);
    }
    return g_strdup("try fewer --subjects, --landmarks and --threads");
}

static bool check_data(const Dataset *dataset, GError **error)
{
    g_autoptr(GPtrArray) subjects = dataset_measured_subjects(dataset, 0);
    if (!dataset->table && !dataset->is_simulated)
        return fail(
            error, ERROR_DATA,
            "study 1 needs a table of body measures, and in %s %s; earmap sparse works without one",
            dataset->folder, dataset_subject(dataset, 0)->left_out);
    if (dataset_people(subjects, NULL) < 3)
        return fail(error, ERROR_DATA,
                    "study 1 needs 3 listeners with its measures, and %s has %zu; earmap info says "
                    "what is missing",
                    dataset->folder, dataset_people(subjects, NULL));
    return grid_size(&dataset->grid) > 0 || fail(error, ERROR_DATA,
                                                 "the directions in %s cover too little of the "
                                                 "sphere for study 1; earmap sparse works on any",
                                                 dataset->folder);
}

static bool check_folds(const Dataset *dataset, const Settings *settings, GError **error)
{
    g_autoptr(GPtrArray) chosen = dataset_measured_subjects(dataset, (size_t)settings->subjects);
    const size_t subjects = chosen->len, people = dataset_people(chosen, NULL),
                 folds = (size_t)settings->folds;
    if ((size_t)settings->subjects > subjects)
        return fail(error, ERROR_USAGE,
                    "--subjects cannot be %d; there are only %zu with complete measures",
                    settings->subjects, subjects);
    if (folds > people)
        return fail(error, ERROR_USAGE,
                    "--folds cannot be %zu with %zu listeners; give at most %zu", folds, people,
                    people);
    if (people - (people + folds - 1) / folds < 2)
        return fail(error, ERROR_USAGE,
                    "--folds %zu leaves one training subject, and the network needs two; give more",
                    folds);
    if (settings->only_fold > settings->folds)
        return fail(error, ERROR_USAGE, "--only-fold cannot be %d with %zu folds",
                    settings->only_fold, folds);
    return true;
}

bool study_check(const Dataset *dataset, const Settings *settings, GError **error)
{
    if (!check_data(dataset, error) || !check_folds(dataset, settings, error))
        return false;
    if (isomap_conditions(settings) && settings->landmarks && settings->landmarks <= settings->dims)
        return fail(error, ERROR_USAGE,
                    "--landmarks %d cannot span %d dimensions; give more than --dims",
                    settings->landmarks, settings->dims);
    return true;
}

static bool check_memory(const Engine *engine, const Settings *settings, GError **error)
{
    const size_t bytes = study_bytes(engine, settings);
    g_autofree char *remedy =
        bytes > memory_available() ? setting_that_fits(engine, *settings) : g_strdup("try again");
    return memory_require(bytes, "this study", remedy, error);
}

Job study_embedding_job(size_t condition, size_t fold)
{
    return (Job){condition_task(condition, fold),
                 {&STAGE_FOLD, condition_at(condition)->reducer->stage, &STAGE_SHAPE}};
}

static void add_jobs(GArray *jobs, const Settings *settings, size_t fold)
{
    for (size_t i = 0; i < condition_count(); i++) {
        const Task task = condition_task(i, fold);
        const Job embedded = {task,
                              {&STAGE_SHAPE, &STAGE_REGRESSION, &STAGE_SCORE, &STAGE_DIMENSION}};
        const Job direct = {task, {&STAGE_SCORE}};
        if (condition_is_chosen(settings, i))
            g_array_append_vals(jobs, condition_at(i)->reducer ? &embedded : &direct, 1);
    }
}

GArray *study_jobs(const Dataset *dataset, const Settings *settings, GError **error)
{
    if (!study_check(dataset, settings, error))
        return NULL;
    GArray *jobs = g_array_new(false, false, sizeof(Job));
    for (int fold = 0; fold < settings->folds; fold++) {
        if (!settings->only_fold || settings->only_fold == fold + 1)
            add_jobs(jobs, settings, (size_t)fold);
    }
    return jobs;
}

Run *study_start(Engine *engine, const Settings *settings, GError **error)
{
    g_autoptr(GArray) jobs = study_jobs(engine_dataset(engine), settings, error);
    return jobs && check_memory(engine, settings, error)
               ? run_start(engine, settings, (const void *)jobs->data, jobs->len)
               : NULL;
}
