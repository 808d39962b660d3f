#include "base/draft.h"
#include "base/lists.h"
#include "base/memory.h"
#include "cli/folds.h"
#include "cli/study_command.h"
#include "datasets/external/head_arrays.h"
#include "experiment/subjects.h"
#include "methods/anthropometric/inputs.h"

static const Option OPTION_GRID = {
    "grid", "NAME", .help = "The directions: interaural, as in study 1, or measured, as in study 2",
    .initial = "interaural", .words = WORD_LIST("interaural", "measured")};
enum { GRID_INTERAURAL, GRID_MEASURED };

enum { RECORDINGS, FOLDS, REQUEST_COUNT };

/* The subjects that are written, in the cohort's order. */
typedef struct Listing {
    GArray *heads, *names, *measures, *people, *folds;
} Listing;

static void listing_clear(Listing *listing)
{
    GArray *const all[] = {listing->heads, listing->names, listing->measures, listing->people,
                           listing->folds};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_array_unref(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

/* Folds count from 1, as earmap split prints them, and 0 is for those who only train. One who can
 * neither train nor be tested is left out. */
static Listing list_subjects(const Cohort *cohort, const Heads *heads, const Run *run)
{
    const Recordings *recordings = run_value(run, RECORDINGS);
    const uint32_t *folds = run_value(run, FOLDS);
    const Listing listing = {.heads = g_array_new(false, false, sizeof(Head)),
                             .names = g_array_new(false, false, sizeof(char *)),
                             .measures = g_array_new(false, false, sizeof(Anthropometry)),
                             .people = indexes_new(),
                             .folds = indexes_new()};
    for (size_t i = 0; i < cohort->subjects->len; i++) {
        const size_t place = i - cohort->first_tested;
        const bool is_tested = i >= cohort->first_tested && place < cohort->tested_count;
        if (is_tested && folds[place] == FOLD_NONE)
            continue;
        const uint32_t fold = is_tested ? folds[place] + 1 : 0;
        const Anthropometry measures = cohort_measures(cohort, i);
        g_array_append_val(listing.heads, heads->at[i]);
        g_array_append_vals(listing.names, &cohort_subject(cohort, i)->name, 1);
        g_array_append_val(listing.measures, measures);
        g_array_append_val(listing.people, recordings->people[i]);
        g_array_append_val(listing.folds, fold);
    }
    return listing;
}

static bool write_subjects(const Listing *listing, Settings settings, const char *path,
                           GError **error)
{
    const Head *heads = (const void *)listing->heads->data;
    const size_t count = listing->heads->len;
    g_autoptr(HeadArrays) list =
        head_arrays_new(heads, other_columns_named(settings, &SETTING_INPUTS));
    head_arrays_add_texts(list, "subjects", (const void *)listing->names->data, count);
    head_arrays_add_indexes(list, "person", (const void *)listing->people->data, count);
    head_arrays_add_indexes(list, "fold", (const void *)listing->folds->data, count);
    head_arrays_add_spectra(list, "spectra_db", heads, count, heads->count);
    head_arrays_add_itds(list, "itd_us", heads, count);
    head_arrays_add_anthropometry(list, "anthropometry", (const void *)listing->measures->data,
                                  count);
    g_autoptr(Draft) draft =
        draft_new(path, arrays_bytes((const void *)list->arrays->data, list->arrays->len), error);
    if (!draft || !head_arrays_write(list, draft->path, path, error) || !draft_commit(draft, error))
        return false;
    remark("wrote %s: %zu subjects, %zu directions and %zu frequencies", path, count, heads->count,
           FULL_BINS);
    return true;
}

/* A database that is too thin for study 1 still has folds, of everyone. */
static bool choose_subjects(Experiment *experiment, const Workspace *workspace, Settings settings,
                            GError **error)
{
    if (grid_size(&workspace->dataset->grid) > 0)
        return folds_prepare(experiment, workspace, settings, NULL, error);
    settings = settings_with(settings_with(settings, &SETTING_CONDITIONS, "none"),
                             &SETTING_EVERYONE, "on");
    return experiment_choose_subjects(experiment, workspace->engine,
                                      workspace->invocation->command->study, settings, error);
}

static bool write_cohort(const Workspace *workspace, const Experiment *experiment, size_t grid,
                         const char *path, GError **error)
{
    const Cohort *cohort = experiment->cohort;
    const Request requests[REQUEST_COUNT] = {
        [RECORDINGS] = {.stage = &STAGE_RECORDINGS, .settings = experiment->staged},
        [FOLDS] = {.stage = &STAGE_FOLDS, .settings = experiment->staged, .follows = true}};
    g_autofree Direction *interaural = grid_directions(&cohort->grid);
    Placing placing = {interaural, grid_size(&cohort->grid), .bins = FULL_BINS};
    if (grid == GRID_MEASURED || placing.direction_count == 0)
        placing = (Placing){cohort->directions, cohort->direction_count, .bins = FULL_BINS};
    const size_t count = cohort->subjects->len,
                 directions = placing.direction_count + workspace->dataset->direction_count;
    if (!memory_require(count * EAR_COUNT * directions * FULL_BINS * sizeof(float), "the export",
                        "give fewer --subjects", error))
        return false;
    g_autoptr(Run) run = workspace_run(workspace, requests, REQUEST_COUNT, error);
    const Recordings *recordings = run ? run_value(run, RECORDINGS) : NULL;
    const Work work = {.pool = engine_pool(workspace->engine)};
    g_autoptr(Heads) heads =
        run ? heads_placed(recordings->heads, count, placing, &work, error) : NULL;
    if (!heads)
        return false;
    remark_on_caveats(experiment);
    g_auto(Listing) listing = list_subjects(cohort, heads, run);
    return write_subjects(&listing, experiment->settings, path, error);
}

static bool export_database(const Invocation *invocation, GError **error)
{
    Settings settings = {0};
    size_t grid = GRID_INTERAURAL;
    const char *path = invocation_output(invocation, error);
    if (!path || !arrays_check_name(path, error) ||
        !invocation_word(invocation, OPTION_GRID.name, OPTION_GRID.words, &grid, error) ||
        !invocation_settings(invocation, &settings, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, false, error);
    Experiment experiment;
    return workspace && workspace_check_output(workspace, &OPTION_OUTPUT, error) &&
           choose_subjects(&experiment, workspace, settings, error) &&
           write_cohort(workspace, &experiment, grid, path, error);
}

const Command COMMAND_EXPORT = {
    .name = "export",
    .summary = "Write a database and its folds for Python, MATLAB or Octave",
    .study = &STUDY_FROM_MEASURES,
    .options = {&OPTION_OUTPUT, &OPTION_GRID, &OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS},
    .run = export_database,
};
