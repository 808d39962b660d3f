#include "audio/examination.h"

#include "audio/ear_offset.h"
#include "audio/screening.h"
#include "hrtf/matching.h"

/* False if none has a place. */
static bool place_takes(Takes *takes, const Head *mean)
{
    g_autofree uint32_t *places =
        directions_match(mean->directions, mean->count, takes->direct->directions, takes->count,
                         EXAMINATION_TOLERANCE_DEG);
    bool has_place = false;
    for (size_t i = 0; i < takes->count; i++) {
        takes->at[i].place = places[i];
        if (places[i] == UNMATCHED)
            takes->at[i].verdict = VERDICT_UNMATCHED;
        else
            has_place = true;
    }
    return has_place;
}

/* Of sound takes with one place, the nearest to it stays, and the first of equals. */
static void drop_repeats(Takes *takes, const Head *mean)
{
    g_autofree Take **owners = g_new0(Take *, mean->count);
    g_autofree double *cosines = g_new(double, mean->count);
    for (size_t i = 0; i < takes->count; i++) {
        Take *take = &takes->at[i];
        if (take->verdict != VERDICT_SOUND)
            continue;
        const double cosine =
            direction_cosine(takes->direct->directions[i], mean->directions[take->place]);
        Take **owner = &owners[take->place];
        if (*owner && cosine <= cosines[take->place]) {
            take->verdict = VERDICT_UNMATCHED;
            continue;
        }
        if (*owner)
            (*owner)->verdict = VERDICT_UNMATCHED;
        *owner = take;
        cosines[take->place] = cosine;
    }
}

/* Sets the head, as yet unconditioned, its places and its treatment from the takes now sound. */
static void gather(Examination *examination, const Population *population)
{
    const Takes *takes = examination->takes;
    g_autoptr(GArray) sound = takes_with(takes, VERDICT_SOUND);
    g_clear_pointer(&examination->conditioned, head_free);
    examination->conditioned = head_select(takes->direct, (const void *)sound->data, sound->len);
    for (size_t i = 0; i < sound->len; i++)
        examination->places[i] = takes->at[g_array_index(sound, uint32_t, i)].place;
    examination->treatment =
        treatment_for(examination->conditioned, examination->places, population, takes);
}

Examination *examine(const RawTakes *raw, const Population *population, const Work *work,
                     GError **error)
{
    const double coarse_us = ear_offset_remove_coarse(raw);
    Takes *takes = takes_of(raw, work, error);
    if (!takes)
        return NULL;
    g_autoptr(Examination) examination = g_new(Examination, 1);
    *examination = (Examination){.takes = takes, .places = g_new(uint32_t, takes->count)};
    if (!place_takes(takes, population->mean))
        return fail_null(error, ERROR_DATA,
                         "%s has no direction within %d degrees of one of the database's",
                         raw->source, EXAMINATION_TOLERANCE_DEG);
    if (!takes_require_sound(takes, raw->source, error))
        return NULL;
    examination->offset_us = coarse_us + ear_offset_remove_fine(takes, population, coarse_us != 0);
    gather(examination, population);
    if (!takes_screen(takes, population, examination->treatment.end_bin, raw->source,
                      &examination->misfit, error))
        return NULL;
    drop_repeats(takes, population->mean);
    gather(examination, population);
    examination->equipment = equipment_remove(examination->conditioned, examination->places,
                                              population->mean, &examination->treatment);
    return g_steal_pointer(&examination);
}

void examination_free(Examination *examination)
{
    takes_free(examination->takes);
    g_clear_pointer(&examination->conditioned, head_free);
    g_free(examination->places);
    g_free(examination);
}
