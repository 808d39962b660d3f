#include "methods/scored.h"

#include "hrtf/matching.h"

/* Interpolation from farther than this would score our guess, and not theirs. */
enum { MOST_GAP_DEG = 30 };

const Setting SETTING_SCORED = {.name = "scored", .kind = &KIND_TEXT, .initial = ""};

static size_t count_beyond(const Head *head, const Direction *wanted, size_t count, double gap_deg)
{
    if (head_is_at(head, wanted, count))
        return 0;
    g_autofree uint32_t *matches =
        directions_match(head->directions, head->count, wanted, count, gap_deg);
    size_t beyond = 0;
    for (size_t i = 0; i < count; i++)
        beyond += matches[i] == UNMATCHED;
    return beyond;
}

static Head *read_head(const Cohort *cohort, const Subject *file, GError **error)
{
    g_autoptr(Responses) responses = file->dataset->read(file, error);
    if (!responses || !spectrum_check_rate(responses->rate_hz, file->source, error))
        return NULL;
    if (responses->remark)
        subject_add_remark(file, responses->remark);
    g_autoptr(Head) head = head_of(responses, FULL_BINS);
    g_autofree Direction *grid = grid_directions(&cohort->grid);
    if (count_beyond(head, grid, grid_size(&cohort->grid), MOST_GAP_DEG) > 0)
        return fail_null(error, ERROR_DATA,
                         "%s has nothing within %d degrees of some directions that are scored; "
                         "predict all of the database's, or remove the file",
                         file->source, MOST_GAP_DEG);
    if (count_beyond(head, cohort->directions, cohort->direction_count, DATASET_TOLERANCE_DEG) > 0)
        subject_add_remark(file, "the database's directions that it lacks are interpolated");
    return g_steal_pointer(&head);
}

static void free_any_head(void *head)
{
    if (head)
        head_free(head);
}

typedef struct Gathering {
    const Split *split;
    const Dataset *files;
    GPtrArray *heads;
} Gathering;

static bool read_listener(void *context, size_t index, GError **error)
{
    const Gathering *job = context;
    const Cohort *cohort = job->split->cohort;
    const Subject *file =
        scored_file_for(job->files, cohort_subject(cohort, job->split->test[index]));
    if (file)
        job->heads->pdata[index] = read_head(cohort, file, error);
    return !file || job->heads->pdata[index];
}

static void *read_heads(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    if (!split)
        return NULL;
    g_autoptr(GPtrArray) heads = g_ptr_array_new_with_free_func(free_any_head);
    g_ptr_array_set_size(heads, (int)split->test_count);
    Gathering job = {.split = split, .files = stage_data(call, &SETTING_SCORED), .heads = heads};
    if (!work_try_each(&call->work, heads->len, read_listener, &job, error))
        return NULL;
    for (size_t i = 0; i < heads->len; i++)
        *bytes += heads->pdata[i] ? matrix_bytes(((const Head *)heads->pdata[i])->spectra_db) : 0;
    return g_steal_pointer(&heads);
}

static const Stage STAGE_FILES = {.phase = "load",
                                  .reads = SETTING_LIST(SPLIT_READS, &SETTING_SCORED),
                                  .compute = read_heads,
                                  .free = (GDestroyNotify)g_ptr_array_unref};

const Subject *scored_file_for(const Dataset *files, const Subject *subject)
{
    for (size_t i = 0; i < files->subjects->len; i++) {
        if (g_str_equal(dataset_subject(files, i)->name, subject->name))
            return dataset_subject(files, i);
    }
    return NULL;
}

const Method METHOD_SCORED = {
    .choice = {"scored", "Scored", "The predictions in a folder"},
    .uses = USES_MEASURES,
    .settings = SETTING_LIST(&SETTING_SCORED),
    .ready_made = &STAGE_FILES,
};
