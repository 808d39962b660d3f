/* Whole ears from the training subjects that are most like the listener at the measured directions,
 * by spectral distortion: the mean of a few, or the best one (Romigh, section 2). No person
 * counts twice. */
#include "base/rank.h"
#include "hrtf/distortion.h"
#include "methods/method.h"

static const Setting SETTING_NEAREST = {.name = "knn-subjects",
                                        .kind = &KIND_NUMBER,
                                        .initial = "3",
                                        .label = "knn k",
                                        .help = "Training subjects that knn averages",
                                        .min = 1,
                                        .max = 100};

/* Moves the first of each person to the front, up to `wanted`, and returns how many that is. */
static size_t keep_distinct(const Split *split, Ranked *ranks, size_t count, size_t wanted)
{
    g_autofree bool *is_taken = g_new0(bool, split->people_count);
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < wanted; i++) {
        const uint32_t person = split->people[ranked_index(ranks[i])];
        if (!is_taken[person])
            ranks[kept++] = ranks[i];
        is_taken[person] = true;
    }
    return kept;
}

static void average_nearest(const Problem *problem, Ear ear, size_t wanted, const Heads *out)
{
    const size_t subjects = problem->training->count;
    g_autofree double *totals = g_new0(double, subjects);
    g_autofree Ranked *ranks = g_new(Ranked, subjects);
    const Matrix known = head_ear(problem->known, ear);
    for (size_t i = 0, done = 0; i < problem->counts.length; done = problem->counts.values[i++]) {
        for (size_t subject = 0; subject < subjects; subject++) {
            const Matrix theirs = head_ear(&problem->training->heads[subject], ear);
            for (size_t direction = done; direction < problem->counts.values[i]; direction++)
                totals[subject] += distortion_between(matrix_row(theirs, problem->order[direction]),
                                                      matrix_row(known, direction))
                                       .sd_db[BAND_ALL];
            ranks[subject] = ranked((float)totals[subject], subject);
        }
        rank_sort(ranks, subjects);
        const size_t used = keep_distinct(problem->training->split, ranks, subjects, wanted);
        const Matrix guess = head_ear(&out->at[i], ear);
        for (size_t rank = 0; rank < used; rank++) {
            const Matrix theirs =
                head_ear(&problem->training->heads[ranked_index(ranks[rank])], ear);
            for (size_t direction = 0; direction < guess.rows; direction++)
                row_add(matrix_row(guess, direction), 1 / (float)used,
                        matrix_row(theirs, direction), PAPER_STRIDE);
        }
    }
}

static bool average_several(const Problem *problem, const Heads *out, GError **error)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        average_nearest(problem, ear, settings_count(problem->call->settings, &SETTING_NEAREST),
                        out);
    return work_continues(&problem->call->work, error);
}

static bool take_best(const Problem *problem, const Heads *out, GError **error)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        average_nearest(problem, ear, 1, out);
    return work_continues(&problem->call->work, error);
}

static Footprint footprint(G_GNUC_UNUSED Settings settings, const Workload *workload)
{
    return (Footprint){.each_fold = workload->training_count * (sizeof(double) + sizeof(Ranked))};
}

const Method METHOD_KNN = {
    .choice = {"knn", "knn", "The mean of the training subjects most like the listener"},
    .uses = USES_MEASURED_DIRECTIONS,
    .settings = SETTING_LIST(&SETTING_NEAREST),
    .predict = average_several,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};

const Method METHOD_BEST_FIT = {
    .choice = {"best-fit", "best-fit", "The one training subject most like the listener"},
    .uses = USES_MEASURED_DIRECTIONS,
    .predict = take_best,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
