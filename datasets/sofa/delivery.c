#include "datasets/sofa/delivery.h"

#include "audio/synthesis.h"
#include "datasets/sofa/sofa_write.h"
#include "scores/comparison.h"

#include <string.h>

static Head *copy_head(const Head *head)
{
    Head *copy = head_new(head->directions, head->count, head->spectra_db.cols);
    head_assign(copy, head);
    return copy;
}

bool deliver(const Dataset *dataset, const Head *head, const Delivery *delivery, const Work *work,
             Receipt *receipt, GError **error)
{
    g_autoptr(Head) wanted = delivery->is_on_sphere ? head_on_sphere(head) : copy_head(head);
    if (delivery->is_equalized)
        head_equalize(wanted);
    g_autoptr(Responses) responses = synthesize(wanted, delivery->rate_hz, work, error);
    if (!responses || !responses_check(responses, "the prediction", error))
        return false;
    g_autoptr(Head) achieved = head_of(responses, PAPER_BINS);
    *receipt = (Receipt){wanted->count, compare_heads(achieved, wanted).levelled.sd_db[BAND_ALL]};
    g_autofree char *comment = g_strdup_printf(
        "Predicted by %s, and not measured. Minimum phase, with the ITD in the responses.%s%s",
        delivery->method, delivery->is_equalized ? " Diffuse-field equalized." : "",
        dataset->is_simulated ? " Trained on simulated ears." : "");
    return sofa_write(responses, &(SofaNotes){dataset->name, comment}, delivery->path, error);
}
