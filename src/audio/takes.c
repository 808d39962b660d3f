#include "audio/takes.h"

#include "audio/direct_sound.h"
#include "base/lists.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A laboratory's responses are no longer than the first, and a room's colour is in the second. */
static const double LABORATORY_MS = 12, ROOM_MS = 60;

RawTakes *raw_takes_new(const char *source)
{
    RawTakes *raw = g_new(RawTakes, 1);
    *raw = (RawTakes){.source = g_strdup(source),
                      .sets = g_ptr_array_new_with_free_func((GDestroyNotify)responses_free),
                      .names = g_ptr_array_new_with_free_func(g_free)};
    return raw;
}

void raw_takes_free(RawTakes *raw)
{
    g_free(raw->source);
    g_ptr_array_unref(raw->sets);
    g_ptr_array_unref(raw->names);
    g_free(raw);
}

static char *direction_text(Direction direction)
{
    return g_strdup_printf("azimuth %ld, elevation %ld",
                           lround(direction_azimuth_deg(direction)) % 360,
                           lround(direction_elevation_deg(direction)));
}

void raw_takes_add(RawTakes *raw, Responses *responses, const char *file)
{
    responses_unwrap(responses);
    g_ptr_array_add(raw->sets, responses);
    for (size_t i = 0; i < responses->direction_count; i++) {
        g_autofree char *where = direction_text(responses->directions[i]);
        g_ptr_array_add(raw->names, file ? g_strdup_printf("%s (%s)", file, where)
                                         : g_strdup_printf("the response at %s", where));
    }
}

static Verdict first_verdict(const Responses *responses, size_t direction, const Arrival *arrival,
                             size_t count)
{
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        if (responses_energy(responses, ear, direction) == 0)
            return VERDICT_SILENT;
        if (response_is_sweep(responses, ear, direction))
            return VERDICT_SWEEP;
    }
    if (!arrival->is_distinct)
        return VERDICT_NOISE;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        /* In the head's shadow, noise can hide the sound from a microphone that works. */
        const double towards = responses->directions[direction].y * (ear == EAR_LEFT ? 1 : -1);
        if (!arrival->is_heard[ear] && towards > -0.2)
            return VERDICT_SILENT;
        if (response_is_clipped(responses, ear, direction, count))
            return VERDICT_CLIPPED;
    }
    return VERDICT_SOUND;
}

/* The median time that is free of reflections, or 0 if there are none. */
static double find_window_ms(const Takes *takes, const Arrival *arrivals)
{
    g_autoptr(GArray) sound = takes_with(takes, VERDICT_SOUND);
    if (sound->len == 0)
        return 0;
    g_autofree double *echoes_db = g_new(double, sound->len), *free_ms = g_new(double, sound->len);
    for (size_t i = 0; i < sound->len; i++) {
        echoes_db[i] = arrivals[g_array_index(sound, uint32_t, i)].echo_db;
        free_ms[i] = arrivals[g_array_index(sound, uint32_t, i)].free_ms;
    }
    if (!echoes_show_room(gsl_stats_median(echoes_db, 1, sound->len), sound->len))
        return 0;
    return gsl_stats_median(free_ms, 1, sound->len);
}

static void measure_into(const Head *head, size_t first, const Responses *responses)
{
    g_autoptr(Head) part = head_of(responses, FULL_BINS);
    for (size_t i = 0; i < part->count; i++) {
        head->directions[first + i] = part->directions[i];
        head->itds_us[first + i] = part->itds_us[i];
        head->outer_ilds_db[first + i] = part->outer_ilds_db[i];
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(head_spectrum(head, ear, first + i), head_spectrum(part, ear, i),
                   FULL_BINS * sizeof(float));
    }
}

static bool is_short(const Responses *responses)
{
    return 1000 * (double)responses->samples.cols / responses->rate_hz <= LABORATORY_MS;
}

/* The first `ms` after each onset, or all of responses that are no longer than a laboratory's. */
static void measure_start(const Head *head, size_t first, const Responses *responses,
                          const Arrival *arrivals, double ms)
{
    if (is_short(responses)) {
        measure_into(head, first, responses);
        return;
    }
    g_autofree Arrival *spans = g_memdup2(arrivals, responses->direction_count * sizeof *spans);
    for (size_t i = 0; i < responses->direction_count; i++)
        spans[i].free_ms = ms;
    g_autoptr(Responses) cut = responses_window(responses, spans);
    measure_into(head, first, cut);
}

static void measure_set(Takes *takes, size_t first, const Responses *responses,
                        const Arrival *arrivals)
{
    if (takes->window_ms == 0) {
        measure_start(takes->direct, first, responses, arrivals, LABORATORY_MS);
        return;
    }
    measure_start(takes->recorded, first, responses, arrivals, ROOM_MS);
    g_autoptr(Responses) cut = responses_window(responses, arrivals);
    measure_into(takes->direct, first, cut);
    for (size_t i = 0; i < responses->direction_count; i++) {
        takes->at[first + i].window_ms = arrivals[i].free_ms;
        takes->direct->outer_ilds_db[first + i] = 0;
    }
}

Takes *takes_of(const RawTakes *raw, const Work *work, GError **error)
{
    const size_t count = raw->names->len;
    g_autofree Direction *unset = g_new0(Direction, count);
    g_autofree Arrival *arrivals = g_new0(Arrival, count);
    g_autoptr(Takes) takes = g_new(Takes, 1);
    *takes = (Takes){.count = count,
                     .at = g_new0(Take, count),
                     .recorded = head_new(unset, count, FULL_BINS),
                     .direct = head_new(unset, count, FULL_BINS),
                     .rate_hz = INFINITY};
    for (size_t set = 0, take = 0; set < raw->sets->len; set++) {
        const Responses *responses = raw->sets->pdata[set];
        takes->rate_hz = MIN(takes->rate_hz, responses->rate_hz);
        for (size_t i = 0; i < responses->direction_count; i++, take++) {
            if (!work_continues(work, error))
                return NULL;
            arrivals[take] = arrival_of(responses, i);
            takes->at[take] =
                (Take){.name = g_strdup(raw->names->pdata[take]),
                       .verdict = first_verdict(responses, i, &arrivals[take], count)};
        }
    }
    takes->window_ms = find_window_ms(takes, arrivals);
    takes->is_laboratory = takes->window_ms == 0;
    for (size_t set = 0, first = 0; set < raw->sets->len; set++) {
        const Responses *responses = raw->sets->pdata[set];
        measure_set(takes, first, responses, arrivals + first);
        takes->is_laboratory &= is_short(responses);
        first += responses->direction_count;
    }
    if (takes->window_ms == 0) {
        head_free(takes->recorded);
        takes->recorded = head_copy(takes->direct);
    }
    return g_steal_pointer(&takes);
}

void takes_free(Takes *takes)
{
    for (size_t i = 0; i < takes->count; i++)
        g_free(takes->at[i].name);
    g_free(takes->at);
    head_free(takes->recorded);
    head_free(takes->direct);
    g_free(takes);
}

GArray *takes_with(const Takes *takes, Verdict verdict)
{
    GArray *indexes = indexes_new();
    for (uint32_t i = 0; i < takes->count; i++) {
        if (takes->at[i].verdict == verdict)
            g_array_append_val(indexes, i);
    }
    return indexes;
}

static const struct {
    const char *name, *fault;
} VERDICTS[] = {
    [VERDICT_SOUND] = {"used", "is sound"},
    [VERDICT_UNMATCHED] =
        {"unmatched", "repeats another's direction, or is too far from any that the database has"},
    [VERDICT_SILENT] = {"silent", "has no sound in one ear or both; check the microphones"},
    [VERDICT_NOISE] = {"noise", "has no direct sound, only noise; export the impulse response, and "
                                "not the recording"},
    [VERDICT_SWEEP] = {"sweep",
                       "is a recorded sweep, and not an impulse response; deconvolve it first"},
    [VERDICT_OUT_OF_STEP] = {"out of step",
                             "has a time difference between the ears that no head gives at its "
                             "direction; give both ears the same start"},
    [VERDICT_CLIPPED] = {"clipped", "is clipped; measure or export it again at a lower level"},
    [VERDICT_EXCHANGED] = {"exchanged", "has its ears exchanged, or is from the other side; the "
                                        "left ear comes first, and azimuth 90 is on the left"},
    [VERDICT_MISPLACED] = {"misplaced", "does not fit its direction"},
    [VERDICT_UNLIKE_EARS] = {"unlike ears",
                             "lacks the peaks and notches that an ear makes; measure "
                             "with a microphone in each ear"},
};

const char *verdict_name(Verdict verdict)
{
    return VERDICTS[verdict].name;
}

char *take_fault(const Take *take)
{
    if (take->verdict != VERDICT_MISPLACED)
        return g_strdup(VERDICTS[take->verdict].fault);
    g_autofree char *where = direction_text(take->likelier);
    return g_strdup_printf("%s, and sounds more like %s", VERDICTS[take->verdict].fault, where);
}
