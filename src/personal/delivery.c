#include "personal/delivery.h"

#include "audio/comparison.h"
#include "audio/sofa_write.h"
#include "audio/synthesis.h"

#include <string.h>

static Profile *copy_profile(const Profile *profile)
{
    Profile *copy = profile_new(profile->directions, profile->count);
    memcpy(copy->spectra_db.data, profile->spectra_db.data, matrix_bytes(copy->spectra_db));
    memcpy(copy->itds_us.data, profile->itds_us.data, matrix_bytes(copy->itds_us));
    return copy;
}

bool deliver(const Dataset *dataset, const Profile *profile, const Delivery *delivery,
             const Work *work, Receipt *receipt, GError **error)
{
    g_autoptr(Profile) wanted =
        delivery->is_on_sphere ? profile_on_sphere(profile) : copy_profile(profile);
    if (delivery->is_equalized)
        profile_equalize(wanted);
    g_autoptr(Responses) responses = synthesize(wanted, delivery->rate_hz, work, error);
    if (!responses || !responses_check(responses, "the prediction", error))
        return false;
    g_autoptr(Profile) achieved = profile_of(responses);
    *receipt =
        (Receipt){wanted->count, compare_profiles(achieved, wanted).levelled.sd_db[BAND_ALL]};
    g_autofree char *comment = g_strdup_printf(
        "Predicted by %s, and not measured. Minimum phase, with the ITD in the responses.%s%s",
        delivery->method, delivery->is_equalized ? " Diffuse-field equalized." : "",
        dataset->is_simulated ? " Trained on simulated ears." : "");
    return sofa_write(responses, &(SofaNotes){dataset->name, comment}, delivery->path, error);
}
