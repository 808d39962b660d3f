#include "complete/sparse_study.h"

#include "base/memory.h"
#include "complete/layout.h"
#include "complete/planner.h"
#include "hrtf/distortion.h"

enum {
    LAYOUT_DEPENDS = FEEDS_SUBJECTS | FEEDS_SEED | FEEDS_LAYOUT,
    GUESS_DEPENDS = LAYOUT_DEPENDS | FEEDS_LEAK | METHOD_SETTINGS | BY_PART | BY_METHOD,
};

static size_t left_out(const Call *call)
{
    return call->settings->leak ? SIZE_MAX : call->task.part;
}

static GArray *plan_without(const Database *database, size_t subject)
{
    g_autoptr(GArray) scored = layout_scored(database->dataset);
    g_autoptr(Arrangement) candidates = arrangement_new(database, NULL, 0, scored);
    const Completion training = arrangement_training(candidates, subject);
    GArray *plan = plan_measurements(&training);
    g_free((void *)training.heads);
    for (size_t i = 0; i < plan->len; i++)
        g_array_index(plan, uint32_t, i) =
            g_array_index(scored, uint32_t, g_array_index(plan, uint32_t, i));
    return plan;
}

static void *plan_for_new_listener(const Call *call, size_t *bytes, GError **error)
{
    const Database *database = stage_get(call, &STAGE_DATABASE, error);
    *bytes = SCORED_DIRECTIONS * sizeof(uint32_t);
    return database ? plan_without(database, SIZE_MAX) : NULL;
}

static void *plan_for_test_subject(const Call *call, size_t *bytes, GError **error)
{
    const Database *database = stage_get(call, &STAGE_DATABASE, error);
    *bytes = SCORED_DIRECTIONS * sizeof(uint32_t);
    return database ? plan_without(database, left_out(call)) : NULL;
}

const Stage STAGE_PLAN = {"plan", FEEDS_SUBJECTS, plan_for_new_listener,
                          .free = (GDestroyNotify)g_array_unref};
static const Stage STAGE_OWN_PLAN = {"plan", FEEDS_SUBJECTS | FEEDS_LEAK | BY_PART,
                                     plan_for_test_subject, .free = (GDestroyNotify)g_array_unref};

typedef struct Setup {
    Arrangement *arrangement;
    Counts counts;
    bool *is_scored; /* for each direction of the arrangement */
} Setup;

static void setup_free(Setup *setup)
{
    g_clear_pointer(&setup->arrangement, arrangement_free);
    g_free(setup->is_scored);
    g_free(setup);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)

static Setup *set_up(const Call *call, bool is_everywhere, GError **error)
{
    const Database *database = stage_get(call, &STAGE_DATABASE, error);
    g_autoptr(Setup) setup = g_new0(Setup, 1);
    if (!database || !layout_counts(call->dataset, call->settings, &setup->counts, error))
        return NULL;
    g_autoptr(GArray) offered = layout_measured(call->dataset, call->settings, NULL),
                      scored = layout_scored(call->dataset);
    const GArray *measured =
        layout_is_planned(call->settings) ? stage_get(call, &STAGE_OWN_PLAN, error) : offered;
    if (!measured)
        return NULL;
    setup->arrangement = arrangement_new(database, measured, counts_most(&setup->counts),
                                         is_everywhere ? NULL : scored);
    const GArray *indexes = setup->arrangement->indexes;
    setup->is_scored = g_new0(bool, indexes->len);
    for (size_t i = 0; i < indexes->len; i++) {
        for (size_t j = 0; j < scored->len; j++)
            setup->is_scored[i] |=
                g_array_index(indexes, uint32_t, i) == g_array_index(scored, uint32_t, j);
    }
    return g_steal_pointer(&setup);
}

static void *share_setup(const Call *call, size_t *bytes, GError **error)
{
    Setup *setup = set_up(call, false, error);
    *bytes = setup ? matrix_bytes(setup->arrangement->heads) : 0;
    return setup;
}

static const Stage STAGE_SETUP = {"layout", LAYOUT_DEPENDS, share_setup,
                                  .free = (GDestroyNotify)setup_free};

/* A new matrix with the test subject's head for each count. */
static bool guess(const Call *call, const Setup *setup, Matrix *heads, GError **error)
{
    Completion problem = arrangement_training(setup->arrangement, left_out(call));
    g_autofree const Matrix *training = problem.heads;
    const Matrix truth = arrangement_head(setup->arrangement, call->task.part);
    g_auto(Matrix) known =
        matrix_copy(matrix_rows(truth, 0, EAR_COUNT * counts_most(&setup->counts)));
    problem = (Completion){
        problem.directions, problem.direction_count, training,   problem.subject_count, known,
        setup->counts,      call->settings,          &call->work};
    *heads = matrix_new(setup->counts.length * truth.rows, PAPER_BINS);
    work_begin(&call->work, method_at(call->task.method)->choice.name);
    return method_at(call->task.method)->complete(&problem, *heads, error);
}

static void *score_subject(const Call *call, size_t *bytes, GError **error)
{
    const bool is_own = layout_is_planned(call->settings);
    g_autoptr(Setup) own = is_own ? set_up(call, false, error) : NULL;
    const Setup *setup = is_own ? own : stage_get(call, &STAGE_SETUP, error);
    g_auto(Matrix) heads = {0};
    if (!setup || !guess(call, setup, &heads, error))
        return NULL;
    const Matrix truth = arrangement_head(setup->arrangement, call->task.part);
    SparseScore *score = g_new0(SparseScore, 1);
    *bytes = sizeof *score;
    for (size_t i = 0; i < setup->counts.length; i++) {
        size_t scored = 0;
        for (size_t row = EAR_COUNT * setup->counts.values[i]; row < truth.rows; row++) {
            if (setup->is_scored[row / EAR_COUNT]) {
                score->sd_db[i] += distortion_between(matrix_row(heads, i * truth.rows + row),
                                                      matrix_row(truth, row))
                                       .sd_db[BAND_ALL];
                scored++;
            }
        }
        score->sd_db[i] /= (double)scored;
    }
    return score;
}

const Stage STAGE_SPARSE_SCORE = {"layout", GUESS_DEPENDS, score_subject, .free = g_free};

static void preview_free(void *value)
{
    Preview *preview = value;
    g_free(preview->label);
    g_array_unref(preview->measured);
    matrix_clear(&preview->truth_db);
    matrix_clear(&preview->guess_db);
    g_free(preview);
}

static void *preview_subject(const Call *call, size_t *bytes, GError **error)
{
    g_autoptr(Setup) setup = set_up(call, true, error);
    g_auto(Matrix) heads = {0};
    if (!setup || !guess(call, setup, &heads, error))
        return NULL;
    const Arrangement *arrangement = setup->arrangement;
    const Matrix truth = arrangement_head(arrangement, call->task.part);
    Preview *preview = g_new(Preview, 1);
    *preview = (Preview){
        g_strconcat(((const Subject *)arrangement->subjects->pdata[call->task.part])->name, " by ",
                    method_at(call->task.method)->choice.name, NULL),
        call->settings->leak,
        g_array_set_size(g_array_copy(arrangement->indexes), (unsigned)counts_most(&setup->counts)),
        arrangement_restore(arrangement, truth),
        arrangement_restore(arrangement, matrix_rows(heads, heads.rows - truth.rows, truth.rows))};
    *bytes = 2 * matrix_bytes(truth);
    return preview;
}

const Stage STAGE_PREVIEW = {"layout", GUESS_DEPENDS, preview_subject, .free = preview_free};

bool sparse_check(const Dataset *dataset, const Settings *settings, GError **error)
{
    g_autoptr(GPtrArray) subjects = database_subjects(dataset, (size_t)settings->subjects);
    if ((size_t)settings->subjects > subjects->len)
        return fail(error, ERROR_USAGE, "--subjects cannot be %d; there are only %u",
                    settings->subjects, subjects->len);
    if (dataset_people(subjects, NULL) < 2)
        return fail(error, ERROR_DATA, "%s has only one listener, and leaving one out needs two",
                    dataset->folder);
    Counts counts;
    const size_t bytes = subjects->len *
                         (dataset->direction_count + (size_t)8 * SCORED_DIRECTIONS) * EAR_COUNT *
                         PAPER_STRIDE * sizeof(float);
    return layout_counts(dataset, settings, &counts, error) &&
           memory_require(bytes, "this study", "try fewer --subjects", error);
}

GArray *sparse_jobs(const Dataset *dataset, const Settings *settings, GError **error)
{
    if (!sparse_check(dataset, settings, error))
        return NULL;
    g_autoptr(GPtrArray) subjects = database_subjects(dataset, (size_t)settings->subjects);
    GArray *jobs = g_array_new(false, false, sizeof(Job));
    for (size_t method = 0; method < method_count(); method++) {
        for (size_t subject = 0; method_is_chosen(settings, method) && subject < subjects->len;
             subject++) {
            const Job job = {method_task(method, subject), {&STAGE_SPARSE_SCORE}};
            g_array_append_val(jobs, job);
        }
    }
    return jobs;
}

Run *sparse_start(Engine *engine, const Settings *settings, GError **error)
{
    g_autoptr(GArray) jobs = sparse_jobs(engine_dataset(engine), settings, error);
    return jobs ? run_start(engine, settings, (const void *)jobs->data, jobs->len) : NULL;
}
