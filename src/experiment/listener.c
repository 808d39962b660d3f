#include "experiment/listener.h"

#include "base/intern.h"
#include "experiment/layout.h"

#include <math.h>

const Setting SETTING_LISTENER = {.name = "listener", .kind = &KIND_TEXT, .initial = ""};
const Setting SETTING_TREATMENT = {.name = "treatment", .kind = &KIND_TEXT, .initial = ""};

static void set_anthropometry(Listener *listener, const Anthropometry *anthropometry)
{
    listener->anthropometry = *anthropometry;
    for (size_t feature = BODY_FEATURES; feature < EAR_FEATURES; feature++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            if (isnan(anthropometry_at(anthropometry, feature, ear)))
                listener->anthropometry.slots[feature_slot(feature, ear)] =
                    anthropometry_at(anthropometry, feature, EAR_RIGHT - ear);
        }
    }
}

static void set_measured_directions(Listener *listener, const Examination *examination,
                                    const Dataset *dataset)
{
    const size_t all = dataset->direction_count;
    g_autofree bool *is_left = g_new0(bool, all);
    g_autofree uint32_t *owners = g_new(uint32_t, all);
    for (uint32_t i = 0; i < examination->conditioned->count; i++) {
        is_left[examination->places[i]] = true;
        owners[examination->places[i]] = i;
    }
    GArray *directions = listener->directions = layout_spread(dataset->directions, all, is_left);
    listener->fitted = MIN(directions->len, MIN(LISTENER_MAX_FITTED, MAX(all, 2) - 1));
    for (size_t i = 0; i < directions->len; i++)
        is_left[g_array_index(directions, uint32_t, i)] = false;
    for (uint32_t i = 0; i < all; i++) {
        if (is_left[i])
            g_array_append_val(directions, i);
    }
    g_autofree uint32_t *used = g_new(uint32_t, directions->len);
    for (size_t i = 0; i < directions->len; i++)
        used[i] = owners[g_array_index(directions, uint32_t, i)];
    listener->measured = head_select(examination->conditioned, used, directions->len);
    head_colour(listener->measured, examination->equipment.level_db, NULL);
    listener->valid_bins = examination->treatment.end_bin;
    listener->treatment = examination->treatment;
    listener->misfit = examination->misfit;
    listener->level_db = examination->equipment.level_db;
    if (examination->takes->is_laboratory)
        memcpy(listener->own_colour_db, examination->equipment.colour_db,
               sizeof listener->own_colour_db);
}

Listener *listener_new(const Anthropometry *anthropometry, const Examination *examination,
                       const Dataset *dataset)
{
    Listener *listener = g_new0(Listener, 1);
    listener->misfit = NAN;
    set_anthropometry(listener, anthropometry);
    if (examination)
        set_measured_directions(listener, examination, dataset);
    return listener;
}

static void listener_free(Listener *listener)
{
    g_clear_pointer(&listener->measured, head_free);
    g_clear_pointer(&listener->directions, g_array_unref);
    g_free(listener);
}

static void digest_bytes(GChecksum *digest, const void *bytes, size_t size)
{
    g_checksum_update(digest, bytes, (gssize)size);
}

const char *listener_register(Engine *engine, Listener *listener)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    digest_bytes(digest, &listener->anthropometry, sizeof listener->anthropometry);
    const Head *measured = listener->measured;
    if (measured) {
        digest_bytes(digest, measured->spectra_db.data, matrix_bytes(measured->spectra_db));
        digest_bytes(digest, measured->itds_us, measured->count * sizeof(float));
        digest_bytes(digest, listener->directions->data, measured->count * sizeof(uint32_t));
        digest_bytes(digest, listener->own_colour_db, sizeof listener->own_colour_db);
    }
    const char *name = intern(g_checksum_get_string(digest));
    engine_register(engine, name, listener, (GDestroyNotify)listener_free);
    return name;
}

Settings settings_with_treatment(Settings settings, const Treatment *treatment)
{
    g_autofree char *text =
        g_strdup_printf("%d %d %d %zu %zu", treatment->is_coloured, treatment->is_mismatched,
                        treatment->has_gains, treatment->first_bin, treatment->end_bin);
    return settings_with(settings, &SETTING_TREATMENT, text);
}

static Treatment treatment_of(Settings settings)
{
    char *rest = (char *)settings_text(settings, &SETTING_TREATMENT);
    size_t numbers[5];
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        numbers[i] = g_ascii_strtoull(rest, &rest, 10);
    return (Treatment){.is_coloured = numbers[0],
                       .is_mismatched = numbers[1],
                       .has_gains = numbers[2],
                       .first_bin = numbers[3],
                       .end_bin = numbers[4]};
}

bool listener_imitate(const Call *call, const Head *measured, const GArray *directions,
                      GError **error)
{
    if (settings_is_default(call->settings, &SETTING_TREATMENT))
        return true;
    const TrainingSet *training = stage_get(call, &STAGE_TRAINING_EVERYWHERE, error);
    if (!training)
        return false;
    const Treatment treatment = treatment_of(call->settings);
    const Equipment found =
        equipment_remove(measured, (const void *)directions->data, training->mean, &treatment);
    head_colour(measured, found.level_db, NULL);
    return true;
}
