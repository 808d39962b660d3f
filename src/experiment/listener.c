#include "experiment/listener.h"

#include "experiment/layout.h"
#include "hrtf/matching.h"

#include <math.h>

const Setting SETTING_LISTENER = {.name = "listener", .kind = &KIND_TEXT, .initial = ""};

Listener *listener_new(void)
{
    Listener *listener = g_new0(Listener, 1);
    listener->measures = anthropometry_unknown();
    return listener;
}

void listener_free(Listener *listener)
{
    g_clear_pointer(&listener->measured, head_free);
    g_clear_pointer(&listener->directions, g_array_unref);
    g_free(listener);
}

void listener_set_measures(Listener *listener, const Anthropometry *measures)
{
    listener->measures = *measures;
    for (size_t measure = BODY_MEASURES; measure < EAR_MEASURES; measure++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            if (isnan(anthropometry_at(measures, measure, ear)))
                listener->measures.slots[measure_slot(measure, ear)] =
                    anthropometry_at(measures, measure, EAR_RIGHT - ear);
        }
    }
}

/* For each of the dataset's directions, the nearest of the measurements that are nearest to it. */
static uint32_t *claim_directions(const Dataset *dataset, const Responses *responses)
{
    g_autofree uint32_t *matches =
        directions_match(dataset->directions, dataset->direction_count, responses->directions,
                         responses->direction_count, LAYOUT_TOLERANCE_DEG);
    uint32_t *owners = g_new(uint32_t, dataset->direction_count);
    for (size_t i = 0; i < dataset->direction_count; i++)
        owners[i] = UNMATCHED;
    for (uint32_t i = 0; i < responses->direction_count; i++) {
        if (matches[i] == UNMATCHED)
            continue;
        const Direction target = dataset->directions[matches[i]];
        uint32_t *owner = &owners[matches[i]];
        if (*owner == UNMATCHED || direction_cosine(responses->directions[i], target) >
                                       direction_cosine(responses->directions[*owner], target))
            *owner = i;
    }
    return owners;
}

bool listener_set_measurements(Listener *listener, const Dataset *dataset,
                               const Responses *responses, const char *source, GError **error)
{
    g_autofree uint32_t *owners = claim_directions(dataset, responses);
    g_autofree bool *is_left = g_new(bool, dataset->direction_count);
    for (size_t i = 0; i < dataset->direction_count; i++)
        is_left[i] = owners[i] != UNMATCHED;
    GArray *directions = listener->directions =
        layout_spread(dataset->directions, dataset->direction_count, is_left);
    if (directions->len == 0)
        return fail(error, ERROR_DATA, "%s has no direction within %d degrees of one of %s", source,
                    LAYOUT_TOLERANCE_DEG, dataset->name);
    listener->fitted =
        MIN(directions->len, MIN(LISTENER_MAX_FITTED, MAX(dataset->direction_count, 2) - 1));
    for (size_t i = 0; i < directions->len; i++)
        is_left[g_array_index(directions, uint32_t, i)] = false;
    for (uint32_t i = 0; i < dataset->direction_count; i++) {
        if (is_left[i])
            g_array_append_val(directions, i);
    }
    g_autofree uint32_t *used = g_new(uint32_t, directions->len);
    for (size_t i = 0; i < directions->len; i++)
        used[i] = owners[g_array_index(directions, uint32_t, i)];
    g_autoptr(Responses) chosen = responses_select(responses, used, directions->len);
    listener->measured = head_of(chosen, FULL_BINS);
    /* The last tenth below half the rate is the slope of the recorder's filter. */
    listener->valid_bins = spectrum_bins_at(FULL_BINS, 0.9 * responses->rate_hz);
    listener->unmatched = responses->direction_count - directions->len;
    return true;
}

const char *listener_adopt(Engine *engine, Listener *listener)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const void *)&listener->measures, sizeof listener->measures);
    const Head *measured = listener->measured;
    if (measured) {
        g_checksum_update(digest, (const void *)measured->spectra_db.data,
                          (gssize)matrix_bytes(measured->spectra_db));
        g_checksum_update(digest, (const void *)measured->itds_us,
                          (gssize)(measured->count * sizeof(float)));
        g_checksum_update(digest, (const void *)listener->directions->data,
                          (gssize)(measured->count * sizeof(uint32_t)));
    }
    const char *name = g_intern_string(g_checksum_get_string(digest));
    engine_adopt(engine, name, listener, (GDestroyNotify)listener_free);
    return name;
}
