/* LMMSE after forward selection of the measured directions by Akaike's criterion (Romigh, equation
 * 11), for each target direction and bin. Selection stops at the first rise. */
#include "base/kernels/kernels.h"
#include "methods/measurements/slice.h"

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
    for (size_t subject = 0; subject < slice.rows; subject++)
        row_add(means, 1 / (float)slice.rows, matrix_row(slice, subject), slice.stride);
    for (size_t subject = 0; subject < slice.rows; subject++) {
        float *row = matrix_row(slice, subject);
        row_add(row, -1, means, slice.stride);
        for (size_t direction = 0; direction < slice.cols; direction++)
            squares[direction] += row[direction] * row[direction];
    }
}

typedef struct Selecting {
    const Problem *problem;
    const Heads *out;
    size_t step_limit;
    float thresholds[MAX_MEASUREMENTS];
} Selecting;

static void select_at_bin(void *context, size_t index)
{
    const Selecting *job = context;
    const Problem *problem = job->problem;
    const Slice at = slice_at(index);
    const size_t most = counts_most(&problem->counts);
    g_auto(Matrix) slice = slice_training(problem, at), rows = matrix_new_in_lines(4, slice.cols);
    g_auto(Matrix) covariance = matrix_new_in_lines(slice.cols, most),
                   room = matrix_new_in_lines(SELECTION_BATCH * (SELECTION_ROWS + job->step_limit),
                                              most);
    float *means = matrix_row(rows, 0), *squares = matrix_row(rows, 1),
          *offsets = matrix_row(rows, 2), *estimates = matrix_row(rows, 3);
    centre(slice, means, squares);
    matrix_multiply(PRODUCT_AT_B, 1, slice, matrix_cols(slice, 0, most), 0, covariance);
    for (size_t i = 0; i < most; i++)
        offsets[i] = head_spectrum(problem->known, at.ear, i)[at.bin] - means[i];
    const Selection selection = {.covariance = covariance,
                                 .variances = squares,
                                 .observed = offsets,
                                 .thresholds = job->thresholds,
                                 .step_limit = job->step_limit,
                                 .room = room};
    for (size_t i = 0; i < problem->counts.length; i++) {
        kernels()->select_forward(&selection, problem->counts.values[i], estimates);
        row_add(estimates, 1, means, slice.stride);
        slice_store(problem, at, estimates, 1, &job->out->at[i]);
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    const size_t subjects = problem->training->count;
    const bool is_corrected = !settings_is_default(problem->call->settings, &SETTING_AIC);
    Selecting job = {.problem = problem,
                     .out = out,
                     .step_limit = MIN(counts_most(&problem->counts), MAX(subjects, 3) - 3)};
    for (size_t step = 0; step < job.step_limit; step++) {
        const double rise = penalty(is_corrected, (double)subjects, (double)step + 2) -
                            penalty(is_corrected, (double)subjects, (double)step + 1);
        job.thresholds[step] = (float)-expm1(-rise / (double)subjects);
    }
    return work_for(&problem->call->work, SLICE_COUNT, select_at_bin, &job, error);
}

/* One bin's values and covariances, and the factors of a batch. */
static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t most = workload->most_measurements, subjects = workload->training_count;
    const size_t floats = workload->direction_count * (subjects + most) +
                          SELECTION_BATCH * (SELECTION_ROWS + subjects) * most;
    return (Footprint){.each_fold = floats * sizeof(float)};
}

const Method METHOD_LMMSE_AIC = {
    .choice = {"lmmse-aic", "lmmse-aic",
               "lmmse on the measurements that Akaike's criterion selects"},
    .uses = USES_MEASUREMENTS,
    .settings = SETTING_LIST(&SETTING_AIC),
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
