#include "methods/sparse/slice.h"

/* Bins that share a cache line are fetched together. */
enum { GROUP_BINS = 16, GROUPS_PER_EAR = (PAPER_BINS + GROUP_BINS - 1) / GROUP_BINS };

typedef struct Slicing {
    const Problem *problem;
    SliceFunc *guess;
    const void *context;
    const Heads *out;
} Slicing;

typedef struct Group {
    Ear ear;
    size_t first_bin, bins;
} Group;

/* A new matrix, [bin and head][direction]. An `order` of NULL leaves the directions as they are. */
static Matrix gather(Group group, const Head *heads, size_t count, const uint32_t *order)
{
    const Matrix values_db = matrix_new(group.bins * count, heads->count);
    for (size_t head = 0; head < count; head++) {
        for (size_t i = 0; i < heads->count; i++) {
            const float *spectrum_db = head_spectrum(&heads[head], group.ear, order ? order[i] : i);
            for (size_t bin = 0; bin < group.bins; bin++)
                matrix_row(values_db, bin * count + head)[i] = spectrum_db[group.first_bin + bin];
        }
    }
    return values_db;
}

static void scatter(Group group, Matrix values_db, const uint32_t *order, const Heads *out)
{
    for (size_t head = 0; head < out->count; head++) {
        for (size_t i = 0; i < values_db.cols; i++) {
            float *spectrum_db = head_spectrum(&out->at[head], group.ear, order[i]);
            for (size_t bin = 0; bin < group.bins; bin++)
                spectrum_db[group.first_bin + bin] =
                    matrix_row(values_db, bin * out->count + head)[i];
        }
    }
}

static void predict_group(void *context, size_t index)
{
    const Slicing *job = context;
    const Problem *problem = job->problem;
    const size_t first_bin = index % GROUPS_PER_EAR * GROUP_BINS;
    const Group group = {.ear = (Ear)(index / GROUPS_PER_EAR),
                         .first_bin = first_bin,
                         .bins = MIN(GROUP_BINS, PAPER_BINS - first_bin)};
    const size_t subjects = problem->training->count, counts = job->out->count;
    g_auto(Matrix) training_db = gather(group, problem->training->heads, subjects, problem->order);
    g_auto(Matrix) known_db = gather(group, problem->known, 1, NULL);
    g_auto(Matrix) guesses_db = matrix_new(group.bins * counts, training_db.cols);
    for (size_t i = 0; i < group.bins && !work_is_cancelled(&problem->call->work); i++)
        job->guess(job->context,
                   &(Slice){.ear = group.ear,
                            .bin = first_bin + i,
                            .training_db = matrix_rows(training_db, i * subjects, subjects),
                            .known_db = matrix_rows(known_db, i, 1),
                            .guesses_db = matrix_rows(guesses_db, i * counts, counts)});
    scatter(group, guesses_db, problem->order, job->out);
}

bool slices_predict(const Problem *problem, SliceFunc *guess, const void *context, const Heads *out,
                    GError **error)
{
    Slicing job = {.problem = problem, .guess = guess, .context = context, .out = out};
    return work_for(&problem->call->work, (size_t)EAR_COUNT * GROUPS_PER_EAR, predict_group, &job,
                    error);
}

size_t slices_bytes(const Workload *workload)
{
    return GROUP_BINS * (workload->training_count + MAX_COUNTS) * workload->direction_count *
           sizeof(float);
}
