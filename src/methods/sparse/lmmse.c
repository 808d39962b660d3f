/* The linear estimate of least mean square error, bin by bin (Romigh, equation 10).
 *
 * With X the centred training values at the measured directions, the estimate is a mix of the
 * training subjects with weights X (X'X)^-1 y, or (XX')^-1 X y. The first form is the smaller while
 * measurements are fewer than subjects, and one factor of it serves every such count. A vanishing
 * ridge makes both the pseudo-inverse. The bins ride along as vector lanes. */
#include "base/memory.h"
#include "methods/method.h"

#include <math.h>

static const Setting SETTING_RIDGE = {
    .name = "lmmse-ridge",
    .kind = &KIND_REAL,
    .initial = "1e-10",
    .label = "lmmse ridge",
    .help = "Added to lmmse's variances, as a share; near 0 it is the pseudo-inverse",
    .max = 1000};

enum { LANES = 4, GROUPS_PER_EAR = PAPER_BINS / LANES };
typedef double Lanes __attribute__((vector_size(32), aligned(8)));
typedef float FloatLanes __attribute__((vector_size(16), aligned(4), may_alias));

/* Some bins of one ear. */
typedef struct Group {
    const Problem *problem;
    size_t subjects, most;
    double ridge;
    Lanes *values;  /* X: [measurement][subject] */
    Lanes *offsets; /* y: the listener minus the mean */
    Lanes *gram, *factor, *solution;
    Lanes *weights; /* [count][subject] */
} Group;

INLINE Lanes dot(const Lanes *a, const Lanes *b, size_t count)
{
    Lanes even = {0}, odd = {0};
    for (size_t i = 0; i + 1 < count; i += 2) {
        even += a[i] * b[i];
        odd += a[i + 1] * b[i + 1];
    }
    if (count % 2)
        even += a[count - 1] * b[count - 1];
    return even + odd;
}

/* The lower factor of gram + ridge, with the reciprocal on its diagonal. Both have rows
 * of `size`. */
INLINE void factorize(const Lanes *gram, size_t size, double share, Lanes *factor)
{
    Lanes ridge = {0};
    for (size_t i = 0; i < size; i++)
        ridge += gram[i * size + i] * (MAX(share, 1e-13) / (double)size);
    ridge += 1e-12;
    for (size_t i = 0; i < size; i++) {
        Lanes *row = factor + i * size;
        for (size_t j = 0; j < i; j++)
            row[j] = (gram[i * size + j] - dot(row, factor + j * size, j)) * factor[j * size + j];
        const Lanes pivot = gram[i * size + i] + ridge - dot(row, row, i);
        for (size_t lane = 0; lane < LANES; lane++)
            row[i][lane] = 1 / sqrt(MAX(pivot[lane], ridge[lane]));
    }
}

/* With the factor's leading `count` rows. */
INLINE void solve(const Lanes *factor, size_t size, size_t count, Lanes *x)
{
    for (size_t i = 0; i < count; i++)
        x[i] = (x[i] - dot(factor + i * size, x, i)) * factor[i * size + i];
    for (size_t i = count; i-- > 0;) {
        x[i] *= factor[i * size + i];
        for (size_t j = 0; j < i; j++)
            x[j] -= factor[i * size + j] * x[i];
    }
}

INLINE void weigh_few(const Group *group, size_t counts)
{
    const size_t subjects = group->subjects, size = group->problem->counts.values[counts - 1];
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            group->gram[i * size + j] =
                dot(group->values + i * subjects, group->values + j * subjects, subjects);
    }
    factorize(group->gram, size, group->ridge, group->factor);
    for (size_t index = 0; index < counts; index++) {
        const size_t count = group->problem->counts.values[index];
        memcpy(group->solution, group->offsets, count * sizeof(Lanes));
        solve(group->factor, size, count, group->solution);
        for (size_t i = 0; i < count; i++) {
            for (size_t subject = 0; subject < subjects; subject++)
                group->weights[index * subjects + subject] +=
                    group->values[i * subjects + subject] * group->solution[i];
        }
    }
}

INLINE void weigh_many(const Group *group, size_t first_count)
{
    const Counts *counts = &group->problem->counts;
    const size_t subjects = group->subjects;
    memset(group->gram, 0, subjects * subjects * sizeof(Lanes));
    memset(group->solution, 0, subjects * sizeof(Lanes));
    for (size_t index = first_count, i = 0; index < counts->length; index++) {
        for (; i < counts->values[index]; i++) {
            const Lanes *row = group->values + i * subjects;
            for (size_t a = 0; a < subjects; a++) {
                const Lanes value = row[a];
                group->solution[a] += value * group->offsets[i];
                for (size_t b = 0; b <= a; b++)
                    group->gram[a * subjects + b] += value * row[b];
            }
        }
        /* The same ridge as in the other form, whose mean diagonal is over the measurements. */
        factorize(group->gram, subjects, group->ridge * (double)subjects / (double)i,
                  group->factor);
        Lanes *weights =
            memcpy(group->weights + index * subjects, group->solution, subjects * sizeof(Lanes));
        solve(group->factor, subjects, subjects, weights);
    }
}

INLINE Lanes lanes_at(const Head *head, Ear ear, size_t direction, size_t bin)
{
    return __builtin_convertvector(*(const FloatLanes *)(head_spectrum(head, ear, direction) + bin),
                                   Lanes);
}

INLINE void gather(const Group *group, Ear ear, size_t bin)
{
    for (size_t i = 0; i < group->most; i++) {
        Lanes *row = group->values + i * group->subjects, mean = {0};
        for (size_t subject = 0; subject < group->subjects; subject++)
            mean += row[subject] = lanes_at(&group->problem->training->heads[subject], ear,
                                            group->problem->order[i], bin);
        mean /= (double)group->subjects;
        for (size_t subject = 0; subject < group->subjects; subject++)
            row[subject] -= mean;
        group->offsets[i] = lanes_at(group->problem->known, ear, i, bin) - mean;
    }
}

typedef struct Estimation {
    const Problem *problem;
    Matrix weights; /* [count, subject and ear][bin] */
    Matrix mean;
    const Heads *out;
} Estimation;

KERNEL static void weigh_groups(void *context, size_t first, size_t end)
{
    const Estimation *job = context;
    const Counts *counts = &job->problem->counts;
    const size_t subjects = job->problem->training->count, most = counts_most(counts),
                 side = MIN(subjects, most);
    const size_t weight_count = counts->length * subjects;
    g_autofree Lanes *values = array_new(Lanes, (subjects + 1) * most),
                     *squares = array_new(Lanes, 2 * side * side + side);
    g_autofree Lanes *weights = array_new(Lanes, weight_count);
    const Group group = {.problem = job->problem,
                         .subjects = subjects,
                         .most = most,
                         .ridge = settings_real(job->problem->call->settings, &SETTING_RIDGE),
                         .values = values,
                         .offsets = values + subjects * most,
                         .gram = squares,
                         .factor = squares + side * side,
                         .solution = squares + 2 * side * side,
                         .weights = weights};
    size_t few = 0;
    while (few < counts->length && counts->values[few] < subjects)
        few++;
    for (size_t index = first; index < end; index++) {
        const size_t ear = index / GROUPS_PER_EAR, bin = index % GROUPS_PER_EAR * LANES;
        gather(&group, ear, bin);
        memset(weights, 0, weight_count * sizeof *weights);
        if (few > 0)
            weigh_few(&group, few);
        if (few < counts->length)
            weigh_many(&group, few);
        for (size_t i = 0; i < weight_count; i++)
            *(FloatLanes *)(matrix_row(job->weights, EAR_COUNT * i + ear) + bin) =
                __builtin_convertvector(weights[i], FloatLanes);
    }
}

KERNEL static void mix_rows(void *context, size_t first, size_t end)
{
    const Estimation *job = context;
    const Problem *problem = job->problem;
    for (size_t index = 0; index < problem->counts.length; index++) {
        for (size_t row = first; row < end; row++) {
            const float *mean = matrix_row(job->mean, row);
            float *restrict out = memcpy(matrix_row(job->out->at[index].spectra_db, row), mean,
                                         PAPER_STRIDE * sizeof(float));
            for (size_t subject = 0; subject < problem->training->count; subject++) {
                const float *weights = matrix_row(
                    job->weights, EAR_COUNT * (index * problem->training->count + subject) +
                                      row / job->out->at->count);
                const float *theirs = matrix_row(problem->training->heads[subject].spectra_db, row);
                for (size_t bin = 0; bin < PAPER_STRIDE; bin++)
                    out[bin] += weights[bin] * (theirs[bin] - mean[bin]);
            }
        }
    }
}

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    g_auto(Matrix) weights =
        matrix_new(problem->counts.length * problem->training->count * EAR_COUNT, PAPER_BINS);
    const Matrix mean = problem->training->mean->spectra_db;
    Estimation job = {problem, weights, mean, out};
    return work_for_ranges(&problem->call->work, (size_t)EAR_COUNT * GROUPS_PER_EAR, 4,
                           weigh_groups, &job, error) &&
           work_for_ranges(&problem->call->work, mean.rows, 8, mix_rows, &job, error);
}

/* Each count's weights, and one group's values and factors. */
static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    const size_t subjects = workload->training_count;
    const size_t weights = MAX_COUNTS * subjects * EAR_COUNT * PAPER_STRIDE;
    return (Footprint){.each_fold = weights * sizeof(float) +
                                    3 * subjects * workload->most_measurements * sizeof(Lanes)};
}

const Method METHOD_LMMSE = {
    .choice = {"lmmse", "lmmse", "The linear estimate of least mean square error, bin by bin"},
    .uses = USES_MEASURED_DIRECTIONS,
    .settings = SETTING_LIST(&SETTING_RIDGE),
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
