/* The conditions of Grijalva et al. (2016): embed the training spectra, train a network from body
 * measures and direction to the embedding, and rebuild spectra from where it puts a listener. */
#include "methods/anthropometric/conditions.h"

#include "hrtf/decomposition.h"
#include "methods/anthropometric/graph_reducer.h"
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
    .label = "Score",
    .help = "Score the full HRTF, or only its intraconic part (lower, not comparable)",
    .choice = part_choice};

/* A new matrix of what the conditions leave to the training subjects' mean: all outside the papers'
 * band, and within it their average and lateral parts, which for a new listener are unknown. */
static Matrix mean_remainder(const Problem *problem)
{
    const TrainingSet *training = problem->training;
    const Settings settings = problem->call->settings;
    const Matrix remainder = matrix_copy(training->mean->spectra_db),
                 band = spectra_in_band(remainder, PAPER_BINS);
    for (size_t row = 0; row < band.rows; row++)
        memset(matrix_row(band, row), 0, PAPER_BINS * sizeof(float));
    if (!method_of(settings)->is_intraconic || scores_intraconic_part(settings))
        return remainder;
    const FoldPoints *fold = stage_get(problem->call, &STAGE_FOLD_POINTS, NULL);
    g_auto(Matrix) rest = matrix_new_unset(band.rows, PAPER_BINS);
    spectra_copy_band(training->mean->spectra_db, rest);
    for (size_t i = 0; fold && i < training->count; i++)
        row_add(rest.data, -1 / (float)training->count, points_at(&fold->points, i * rest.rows),
                rest.rows * rest.stride);
    spectra_copy_band(rest, remainder);
    return remainder;
}

KERNEL static void add_remainder(Matrix predicted_db, Matrix remainder, const Heads *out)
{
    const Matrix band = spectra_in_band(out->spectra_db, PAPER_BINS);
    for (size_t row = 0; row < band.rows; row++) {
        memcpy(matrix_row(out->spectra_db, row), matrix_row(remainder, row % remainder.rows),
               FULL_BINS * sizeof(float));
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            matrix_row(band, row)[bin] += matrix_row(predicted_db, row)[bin];
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const Call *call = problem->call;
    const Reducer *reducer = method_of(call->settings)->reducer;
    const Regression *regression = stage_get(call, &STAGE_REGRESSION, error);
    const Reduction *reduction = regression ? stage_get(call, reducer->stage, error) : NULL;
    if (!reduction)
        return false;
    work_begin(&call->work, "reconstruct");
    g_auto(Matrix) scores =
                       standard_scores(&problem->training->norms, problem->measures, out->count),
                   coordinates = regression_predict(regression, problem->grid, scores),
                   predicted_db = matrix_new_unset(coordinates.rows, PAPER_BINS);
    if (!reducer->invert(call, reduction, coordinates, predicted_db, error))
        return false;
    g_auto(Matrix) remainder = mean_remainder(problem);
    add_remainder(predicted_db, remainder, out);
    return work_continues(&call->work, error);
}

static bool needs_measure(Settings settings, size_t measure)
{
    return is_input(settings, OWN_INPUTS_PAPER, measure);
}

static bool check_landmarks(Settings settings, GError **error)
{
    const int landmarks = settings_number(settings, &SETTING_LANDMARKS),
              dims = settings_number(settings, &SETTING_DIMS);
    return landmarks == 0 || landmarks > dims ||
           fail(error, ERROR_USAGE,
                NAMING("landmarks") " %d cannot span %d dimensions; give more than " NAMING("dims"),
                landmarks, dims);
}

static const Stage *const REPORTS[] = {&STAGE_REDUCTION_REPORT, &STAGE_REGRESSION_REPORT, NULL};
static const Stage *const LATE_REPORTS[] = {&STAGE_DIMENSION_REPORT, NULL};

#define THROUGH_EMBEDDING                                                                          \
    .uses = USES_MEASURES, .predict = predict, .needs_measure = needs_measure, .reports = REPORTS, \
    .late_reports = LATE_REPORTS
#define THROUGH_ISOMAP                                                                             \
    THROUGH_EMBEDDING, .settings = SETTING_LIST(ISOMAP_SETTINGS, NETWORK_SETTINGS),                \
                       .footprint = isomap_footprint, .check = check_landmarks,                    \
                       .reducer = &REDUCER_ISOMAP, .embedder = &EMBEDDER_ISOMAP
#define THROUGH_PCA                                                                                \
    THROUGH_EMBEDDING, .settings = SETTING_LIST(NETWORK_SETTINGS), .reducer = &REDUCER_PCA,        \
                       .embedder = &EMBEDDER_PCA
#define THROUGH_GRAPH(method)                                                                      \
    THROUGH_EMBEDDING, .settings = SETTING_LIST(GRAPH_SETTINGS, NETWORK_SETTINGS),                 \
                       .footprint = graph_reducer_footprint, .reducer = &REDUCER_ON_GRAPH,         \
                       .embedder = &(method), .is_left_out_of_all = true

const Method METHOD_INTRA_ISO = {
    .choice = {"intra-iso", "Intra-ISO",
               "Isomap of the intraconic part of the HRTFs: the paper's method"},
    THROUGH_ISOMAP,
    .is_intraconic = true,
};

const Method METHOD_FULL_ISO = {
    .choice = {"full-iso", "Full-ISO", "Isomap of the full HRTFs"},
    THROUGH_ISOMAP,
};

const Method METHOD_INTRA_PCA = {
    .choice = {"intra-pca", "Intra-PCA",
               "Principal components of the intraconic part of the HRTFs"},
    THROUGH_PCA,
    .is_intraconic = true,
};

const Method METHOD_FULL_PCA = {
    .choice = {"full-pca", "Full-PCA", "Principal components of the full HRTFs"},
    THROUGH_PCA,
};

const Method METHOD_INTRA_LLE = {
    .choice = {"intra-lle", "Intra-LLE", "Locally linear embedding of the intraconic part; slow"},
    THROUGH_GRAPH(EMBEDDER_LLE),
    .is_intraconic = true,
};

const Method METHOD_FULL_LLE = {
    .choice = {"full-lle", "Full-LLE", "Locally linear embedding of the full HRTFs; slow"},
    THROUGH_GRAPH(EMBEDDER_LLE),
};

const Method METHOD_INTRA_LAPLACIAN = {
    .choice = {"intra-laplacian", "Intra-Lapl", "Laplacian eigenmaps of the intraconic part"},
    THROUGH_GRAPH(EMBEDDER_LAPLACIAN),
    .is_intraconic = true,
};

const Method METHOD_FULL_LAPLACIAN = {
    .choice = {"full-laplacian", "Full-Lapl", "Laplacian eigenmaps of the full HRTFs"},
    THROUGH_GRAPH(EMBEDDER_LAPLACIAN),
};
