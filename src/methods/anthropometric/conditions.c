/* The conditions of Grijalva et al. (2016): embed the training spectra, regress from body
 * measurements and direction to the embedding, and rebuild spectra from where it puts a listener.
 */
#include "methods/anthropometric/conditions.h"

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
    return scores_intraconic_part(settings) && spectra_in_hand(settings) == &SPECTRA_INTRACONIC;
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const Regression *regression = stage_get(problem->call, &STAGE_REGRESSION, error);
    if (!regression)
        return false;
    work_begin(&problem->call->work, "reconstruct");
    g_auto(Matrix) coordinates =
        regression->regressor->predict(regression->model, problem, out->count);
    return reconstruct_heads(problem->call, coordinates, out, error);
}

static bool needs_measure(Settings settings, size_t measure)
{
    return is_input(settings, OWN_INPUTS_PAPER, measure);
}

static const Stage *const REPORTS[] = {&STAGE_REDUCTION_REPORT, &STAGE_REGRESSION_REPORT, NULL};
static const Stage *const LATE_REPORTS[] = {&STAGE_DIMENSION_REPORT, NULL};

/* Without an inverse, K also says how many neighbours rebuild a spectrum. */
static const Setting *const WITH_INVERSE[] = {&SETTING_EMBEDDING, REGRESSION_SETTINGS, NULL};
static const Setting *const WITHOUT_INVERSE[] = {&SETTING_EMBEDDING, REGRESSION_SETTINGS,
                                                 &SETTING_K, NULL};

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
    static const Reducer reducer = {&STAGE_REDUCTION};
    g_autofree char *label = short_label(embedder);
    const bool is_in_paper =
        spectra->is_in_paper && (embedder == &EMBEDDER_ISOMAP || embedder == &EMBEDDER_PCA);
    return (Method){
        .choice = {g_strdup_printf("%s-%s", spectra->choice.name, short_name(embedder)),
                   g_strdup_printf("%s-%s", spectra->choice.label, label),
                   g_strdup_printf("%s of %s", embedder->choice.label, spectra->choice.help)},
        .uses = USES_MEASURES,
        .settings = embedder->invert ? WITH_INVERSE : WITHOUT_INVERSE,
        .predict = predict,
        .footprint = reduction_footprint,
        .check = reduction_check,
        .needs_measure = needs_measure,
        .embedder = embedder,
        .spectra = spectra,
        .reducer = &reducer,
        .is_intraconic = spectra == &SPECTRA_INTRACONIC,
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
    settings = settings_with(settings, &SETTING_SPECTRA, condition->spectra->choice.name);
    return settings_with(settings, &SETTING_EMBEDDING, condition->embedder->choice.name);
}
