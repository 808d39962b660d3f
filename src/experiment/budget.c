#include "experiment/budget.h"

#include "experiment/result.h"
#include "hrtf/decomposition.h"
#include "methods/anthropometric/conditions.h"
#include "methods/anthropometric/placement.h"
#include "methods/anthropometric/reconstruction.h"
#include "methods/anthropometric/regression.h"

const Setting SETTING_BUDGET = {
    .name = "budget",
    .kind = &KIND_SWITCH,
    .initial = "off",
    .label = "Error budget",
    .help = "Also show each condition's error with a perfect regressor, and with none"};

/* A new matrix of the test subjects' own points; empty if this fails. */
static Matrix test_points(const Call *call, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Heads *everyone = split ? stage_get(call, &STAGE_ON_GRID, error) : NULL;
    if (!everyone)
        return (Matrix){0};
    g_autofree Head *heads = g_new(Head, split->test_count);
    for (size_t i = 0; i < split->test_count; i++)
        heads[i] = everyone->at[split->test[i]];
    return points_of_heads(call, heads, split->test_count, error);
}

static void *place_test_subjects(const Call *call, size_t *bytes, GError **error)
{
    g_auto(Matrix) points_db = test_points(call, error);
    g_auto(Embedding) placed = {0};
    if (!points_db.data || !place_points(call, points_db, &placed, error))
        return NULL;
    const Matrix coordinates = matrix_steal(&placed.coordinates);
    *bytes = matrix_bytes(coordinates);
    return g_memdup2(&coordinates, sizeof coordinates);
}

static const Stage STAGE_OWN_PLACES = {.phase = "budget",
                                       .reads = SETTING_LIST(REDUCTION_READS),
                                       .compute = place_test_subjects,
                                       .free = free_boxed_matrix,
                                       .coarsen = with_dims_solved};

static bool from_own_points(const Call *call, G_GNUC_UNUSED const void *context, const Heads *out,
                            GError **error)
{
    g_auto(Matrix) points_db = test_points(call, error);
    return points_db.data && heads_from_points(call, points_db, out, error);
}

static bool from_own_places(const Call *call, G_GNUC_UNUSED const void *context, const Heads *out,
                            GError **error)
{
    const Matrix *placed = stage_get(call, &STAGE_OWN_PLACES, error);
    if (!placed)
        return false;
    g_auto(Matrix) coordinates =
        matrix_copy(matrix_cols(*placed, 0, reduction_dims(call->settings)));
    return reconstruct_heads(call, coordinates, out, error);
}

static bool from_mean_places(const Call *call, G_GNUC_UNUSED const void *context, const Heads *out,
                             GError **error)
{
    const Reduction *reduction = stage_get(call, &STAGE_REDUCTION, error);
    if (!reduction)
        return false;
    g_auto(Matrix) coordinates = mean_places(
        matrix_cols(reduction->embedding.coordinates, 0, reduction_dims(call->settings)),
        out->spectra_db.rows);
    return reconstruct_heads(call, coordinates, out, error);
}

typedef struct BudgetStep {
    Choice choice;
    SubBandFunc *set;
    bool is_same_for_all; /* so that one head serves every test subject */
} BudgetStep;

static const BudgetStep STEPS[] = {
    {.choice = {"representation", "representation", "the embedded part is perfect"},
     .set = from_own_points},
    {.choice = {"own_place", "own place", "the regressor is perfect"}, .set = from_own_places},
    {.choice = {"direction_only", "direction only", "the listener is ignored"},
     .set = from_mean_places,
     .is_same_for_all = true},
};

const Choice *budget_step(size_t index)
{
    return index < G_N_ELEMENTS(STEPS) ? &STEPS[index].choice : NULL;
}

static bool score_step(const Call *call, const BudgetStep *step, const Split *split,
                       const Heads *truths, GArray *observations, GError **error)
{
    const Grid *grid = &split->cohort->grid;
    g_autoptr(Heads) heads = heads_new(truths->directions, truths->at->count, FULL_BINS,
                                       step->is_same_for_all ? 1 : split->test_count);
    if (!heads_by_sub_bands(call, step->set, NULL, heads, error))
        return false;
    keep_scored_part(call->settings, grid, heads->spectra_db);
    const Score *score = score_at(settings_choice(call->settings, &SETTING_SCORE_IN_HAND));
    for (size_t i = 0; i < split->test_count; i++) {
        g_autoptr(Head) truth = head_copy(&truths->at[split->test[i]]);
        if (scores_intraconic_part(call->settings))
            intraconic_part(grid, truth->spectra_db, truth->spectra_db);
        const Observation seen = {
            .method = method_of(call->settings)->choice.name,
            .subject = split->test[i] - split->cohort->first_tested,
            .reading = {BUDGET_KEY, step->choice.name,
                        score_headline(score, truth, &heads->at[i % heads->count])}};
        g_array_append_val(observations, seen);
    }
    return true;
}

static void *score_steps(const Call *call, size_t *bytes, GError **error)
{
    const Split *split = stage_get(call, &STAGE_SPLIT, error);
    const Heads *truths = split ? stage_get(call, &STAGE_ON_GRID, error) : NULL;
    if (!truths)
        return NULL;
    g_autoptr(GArray) observations = g_array_new(false, false, sizeof(Observation));
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        if (!score_step(call, &STEPS[i], split, truths, observations, error))
            return NULL;
    }
    *bytes = observations->len * sizeof(Observation);
    return g_steal_pointer(&observations);
}

const Stage STAGE_BUDGET = {.phase = "budget",
                            .reads = SETTING_LIST(SPLIT_READS, &SETTING_METHOD,
                                                  &SETTING_SCORED_PART, &SETTING_SCORE_IN_HAND),
                            .compute = score_steps,
                            .free = (GDestroyNotify)g_array_unref};

void budget_add_request(const Method *method, Settings settings, GArray *requests)
{
    if (!method->embedder || !settings_switch(settings, &SETTING_BUDGET))
        return;
    settings = settings_with(settings, &SETTING_SCORE_IN_HAND,
                             score_of(leading_quantity(settings))->choice.name);
    /* No regressor takes part, so one budget serves them all. */
    settings = settings_with(settings, &SETTING_REGRESSOR, REGRESSOR_DIRECTION.choice.name);
    settings = settings_with(settings, &SETTING_INPUTS, SETTING_INPUTS.initial);
    requests_add(requests,
                 (Request){.stage = &STAGE_BUDGET, .settings = settings, .follows = true});
}
