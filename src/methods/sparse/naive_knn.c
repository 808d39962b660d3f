/* Interpolation between the nearest measured directions, by inverse angle. Romigh's equation 2
 * weights by the angle itself, which is a slip. */
#include "hrtf/interpolation.h"
#include "methods/method.h"

static const Setting SETTING_NEIGHBOURS = {.name = "naive-neighbours",
                                           .kind = &KIND_NUMBER,
                                           .initial = "4",
                                           .label = "naive-knn k",
                                           .help =
                                               "Measured directions that naive-knn interpolates",
                                           .section = "Parameters",
                                           .min = 1,
                                           .max = 100};

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    for (size_t i = 0; i < out->count; i++) {
        g_autoptr(Interpolation) nearest = interpolation_new(
            problem->known->directions, problem->counts.values[i], out->directions, out->at->count,
            settings_count(problem->call->settings, &SETTING_NEIGHBOURS));
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            interpolation_apply(nearest, head_ear(problem->known, ear), head_ear(&out->at[i], ear));
    }
    return work_continues(&problem->call->work, error);
}

/* Each direction's neighbours and their weights. */
static Footprint footprint(Settings settings, const Workload *workload)
{
    const size_t links = workload->direction_count * settings_count(settings, &SETTING_NEIGHBOURS);
    return (Footprint){.each_fold = links * (sizeof(uint32_t) + sizeof(float))};
}

const Method METHOD_NAIVE_KNN = {
    .choice = {"naive-knn", "naive-knn", "Interpolates the nearest measured directions"},
    .uses = USES_MEASURED_DIRECTIONS,
    .settings = SETTING_LIST(&SETTING_NEIGHBOURS),
    .predict = predict,
    .keeps_to_paper_band = true,
    .footprint = footprint,
};
