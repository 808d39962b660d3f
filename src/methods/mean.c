/* The population mean: the row that every other has to beat. */
#include "methods/method.h"

static bool predict(const Problem *problem, const Heads *out, GError **error)
{
    for (size_t i = 0; i < out->count; i++)
        head_assign(&out->at[i], problem->training->mean);
    return work_continues(&problem->call->work, error);
}

const Method METHOD_MEAN = {
    .choice = {"mean", "Mean", "The training subjects' mean, with no personalization"},
    .uses = USES_NOTHING,
    .predict = predict,
};
