#include "datasets/sofa/delivery.h"

#include "audio/levelling.h"
#include "audio/synthesis.h"
#include "datasets/sofa/sofa_write.h"

bool deliver(const Dataset *dataset, const Head *head, const Delivery *delivery, const Work *work,
             Receipt *receipt, GError **error)
{
    g_autoptr(Head) sphere = head_on_sphere(head, error);
    if (!sphere)
        return false;
    const Head *source = delivery->is_on_sphere ? sphere : head;
    g_autoptr(Head) wanted = head_new(source->directions, source->count, source->spectra_db.cols);
    head_assign(wanted, source);
    if (delivery->is_equalized)
        head_equalize(wanted, sphere);
    head_leave_headroom(wanted);
    g_autoptr(Responses) responses = synthesize(wanted, delivery->rate_hz, work, error);
    if (!responses || !responses_check(responses, "the prediction", error))
        return false;
    *receipt = (Receipt){.directions = wanted->count};
    g_autoptr(Draft) draft = sofa_draft(responses, &(SofaNotes){dataset->name, delivery->method},
                                        delivery->path, &(double){0}, error);
    return draft && draft_commit(draft, error);
}
