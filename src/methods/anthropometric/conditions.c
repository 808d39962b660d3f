/* The conditions of Grijalva et al. (2016): embed the training spectra, regress from body
 * measurements and direction to the embedding, and rebuild spectra from where it puts a listener.
 */
#include "methods/anthropometric/conditions.h"

#include "hrtf/decomposition.h"
#include "methods/anthropometric/reconstruction.h"
#include "methods/anthropometric/regression.h"

static const Choice *part_choice(size_t index)
{
    static const Choice choices[] = {{"full", "full", NULL}, {"intraconic", "intraconic", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_SCORED_PART = {
    .name = "score",
    .kind = &KIND_CHOICE,
    .initial = "full",
    .section = "Evaluation",
    .label = "Part scored",
    .help = "Score the full HRTF, or only its intraconic part (lower, not comparable)",
    .choice = part_choice};

bool scores_points_alone(Settings settings)
{
    return scores_intraconic_part(settings) && method_of(settings)->spectra == &SPECTRA_INTRACONIC;
}

void keep_scored_part(Settings settings, const Grid *grid, Matrix predicted_db)
{
    if (scores_intraconic_part(settings) && !scores_points_alone(settings))
        intraconic_part(grid, predicted_db, predicted_db);
}

static bool predict_sub_band(const Call *call, const void *problem, const Heads *out,
                             GError **error)
{
    const Regression *regression = stage_get(call, &STAGE_REGRESSION, error);
    if (!regression)
        return false;
    g_auto(Matrix) coordinates =
        regression->regressor->predict(regression->model, problem, out->count);
    return reconstruct_heads(call, coordinates, out, error);
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    return heads_by_sub_bands(problem->call, predict_sub_band, problem, out, error);
}

static bool check(Settings settings, GError **error)
{
    g_auto(GStrv) parts = sub_bands(settings);
    for (char **part = parts; *part; part++) {
        if (!reduction_check(settings_with(settings, &SETTING_SUB_BAND, *part), error))
            return false;
    }
    return true;
}

/* So that regressors are compared on the same subjects. But few databases have all measurements. */
static bool needs_feature(Settings settings, size_t feature)
{
    if (regressor_of(settings)->takes_gaps &&
        g_str_equal(settings_text(settings, &SETTING_INPUTS), "all"))
        return false;
    return is_input(settings, OWN_INPUTS_PAPER, feature);
}

static const Stage *const REPORTS[] = {&STAGE_REDUCTION_REPORT, &STAGE_REGRESSION_REPORT, NULL};
static const Stage *const LATE_REPORTS[] = {&STAGE_DIMENSION_REPORT, NULL};

#define CONDITION_SETTINGS &SETTING_BAND, POINTS_SETTINGS, &SETTING_EMBEDDING, REGRESSION_SETTINGS

/* Without an inverse, neighbours rebuild a spectrum: by default K of them. */
static const Setting *const WITH_INVERSE[] = {CONDITION_SETTINGS, NULL};
static const Setting *const WITHOUT_INVERSE[] = {CONDITION_SETTINGS, &SETTING_K, &SETTING_REBUILD_K,
                                                 NULL};

/* As the paper writes it. */
static const char *short_name(const Embedder *embedder)
{
    return embedder == &EMBEDDER_ISOMAP ? "iso" : embedder->choice.name;
}

/* A new text that fits a column, such as ISO, t-SNE or Lapl. */
static char *short_label(const Embedder *embedder)
{
    const char *name = short_name(embedder);
    if (strlen(embedder->choice.label) <= 5)
        return g_strdup(embedder->choice.label);
    if (strlen(name) <= 4)
        return g_ascii_strup(name, -1);
    return g_strndup(embedder->choice.label, 4);
}

static Method put_together(const Spectra *spectra, const Embedder *embedder)
{
    g_autofree char *label = short_label(embedder);
    const bool is_in_paper =
        spectra->is_in_paper && (embedder == &EMBEDDER_ISOMAP || embedder == &EMBEDDER_PCA);
    return (Method){
        .choice = {g_strdup_printf("%s-%s", spectra->choice.name, short_name(embedder)),
                   g_strdup_printf("%s-%s", spectra->choice.label, label),
                   g_strdup_printf("%s of %s", embedder->choice.label, spectra->choice.help)},
        .uses = USES_ANTHROPOMETRY,
        .settings = embedder->invert ? WITH_INVERSE : WITHOUT_INVERSE,
        .predict = predict,
        .footprint = reduction_footprint,
        .check = check,
        .needs_feature = needs_feature,
        .embedder = embedder,
        .spectra = spectra,
        .is_left_out_of_all = !is_in_paper,
        .reports = REPORTS,
        .late_reports = LATE_REPORTS};
}

static void *put_all_together(G_GNUC_UNUSED void *nothing)
{
    GArray *conditions = g_array_new(false, false, sizeof(Method));
    for (size_t embedder = 0; embedder_at(embedder); embedder++) {
        for (size_t kind = 0; spectra_at(kind); kind++) {
            const Method condition = put_together(spectra_at(kind), embedder_at(embedder));
            g_array_append_val(conditions, condition);
        }
    }
    return conditions;
}

const Method *condition_pair_at(size_t index)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *conditions = g_once(&once, put_all_together, NULL);
    return index < conditions->len ? &g_array_index(conditions, Method, index) : NULL;
}

const Method *condition_of(const Spectra *spectra, const Embedder *embedder)
{
    size_t index = 0;
    while (condition_pair_at(index)->spectra != spectra ||
           condition_pair_at(index)->embedder != embedder)
        index++;
    return condition_pair_at(index);
}

Settings settings_with_condition(Settings settings, const Method *condition)
{
    g_auto(GStrv) parts = sub_bands(settings);
    settings = settings_with(settings, &SETTING_SUB_BAND, parts[g_strv_length(parts) - 1]);
    settings = settings_with(settings, &SETTING_SPECTRA, condition->spectra->choice.name);
    return settings_with(settings, &SETTING_EMBEDDING, condition->embedder->choice.name);
}
