/* LMMSE after forward selection of the measured directions by Akaike's criterion (Romigh, equation
 * 11), for each target direction and bin. Selection stops at the first rise. */
#include "hrtf/decomposition.h"
#include "methods/sparse/kernels/kernels.h"
#include "methods/sparse/slice.h"

#include <math.h>

static const Choice *criterion_choice(size_t index)
{
    static const Choice choices[] = {{"plain", "plain", NULL}, {"corrected", "corrected", NULL}};
    return CHOICE_AT(choices, index);
}

static const Setting SETTING_AIC = {
    .name = "aic",
    .kind = &KIND_CHOICE,
    .initial = "plain",
    .label = "Criterion",
    .help = "Akaike's criterion for lmmse-aic: plain, or corrected for few subjects",
    .choice = criterion_choice};

/* For a model with `terms` coefficients, the mean among them. */
static double penalty(bool is_corrected, double subjects, double terms)
{
    return 2 * terms + (is_corrected ? 2 * terms * (terms + 1) / (subjects - terms - 1) : 0);
}

/* Centres the slice, and sets each direction's mean and sum of squares. */
KERNEL static void centre(Matrix slice, float *means, float *squares)
{
    average_part(slice, means);
    for (size_t subject = 0; subject < slice.rows; subject++) {
        float *row = matrix_row(slice, subject);
        row_add(row, -1, means, slice.stride);
        for (size_t direction = 0; direction < slice.cols; direction++)
            squares[direction] += row[direction] * row[direction];
    }
}

G_STATIC_ASSERT(MAX_MEASUREMENTS <= SELECTION_MOST_CANDIDATES);

typedef struct Selecting {
    const Counts *counts;
    size_t step_limit;
    float thresholds[MAX_MEASUREMENTS];
} Selecting;

static void select_in_slice(const void *context, const Slice *slice)
{
    const Selecting *job = context;
    const Matrix training = slice->training_db;
    const size_t most = counts_most(job->counts);
    g_auto(Matrix) rows = matrix_new_in_lines(3, training.cols),
                   covariance = matrix_new_in_lines(training.cols, most);
    g_auto(Matrix) room =
        matrix_new_unset(SELECTION_ROWS + job->step_limit, selection_room_cols(most));
    float *means = matrix_row(rows, 0), *squares = matrix_row(rows, 1),
          *offsets = matrix_row(rows, 2);
    centre(training, means, squares);
    matrix_multiply(PRODUCT_AT_B, 1, training, matrix_cols(training, 0, most), 0, covariance);
    for (size_t i = 0; i < most; i++)
        offsets[i] = slice->known_db.data[i] - means[i];
    const Selection selection = {.covariance = covariance,
                                 .variances = squares,
                                 .observed = offsets,
                                 .thresholds = job->thresholds,
                                 .step_limit = job->step_limit,
                                 .room = room};
    for (size_t i = 0; i < job->counts->length; i++) {
        float *guesses_db = matrix_row(slice->guesses_db, i);
        sparse_kernels()->select_forward(&selection, job->counts->values[i], guesses_db);
        row_add(guesses_db, 1, means, training.stride);
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    /* A second recording is no new observation, and would let the selection overfit. */
    const size_t subjects = problem->training->split->people_count;
    const bool is_corrected = !settings_is_default(problem->call->settings, &SETTING_AIC);
    Selecting job = {.counts = &problem->counts,
                     .step_limit = MIN(counts_most(&problem->counts), MAX(subjects, 3) - 3)};
    for (size_t step = 0; step < job.step_limit; step++) {
        const double rise = penalty(is_corrected, (double)subjects, (double)step + 2) -
                            penalty(is_corrected, (double)subjects, (double)step + 1);
        job.thresholds[step] = (float)-expm1(-rise / (double)subjects);
    }
    return slices_predict(problem, select_in_slice, &job, out, error);
}

/* One bin's covariances, and the factors of a batch. */
static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t most = workload->most_measurements, subjects = workload->training_count;
    const size_t floats =
        workload->direction_count * most + (SELECTION_ROWS + subjects) * selection_room_cols(most);
    return (Footprint){.each_fold = slices_bytes(workload) + floats * sizeof(float)};
}

const Method METHOD_LMMSE_AIC = {
    .choice = {"lmmse-aic", "lmmse-aic",
               "lmmse on the measured directions that Akaike's criterion selects"},
    .uses = USES_MEASURED_DIRECTIONS,
    .settings = SETTING_LIST(&SETTING_AIC),
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
