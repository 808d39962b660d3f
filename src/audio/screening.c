/* Tests of each measurement alone, and then of the set. The thresholds let heads from one
 * laboratory pass against the database of another. */
#include "audio/screening.h"

#include "audio/misplacement.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static size_t count_with(const Takes *takes, Verdict verdict)
{
    g_autoptr(GArray) indexes = takes_with(takes, verdict);
    return indexes->len;
}

static bool refuse(const Takes *takes, const char *source, const char *what, GError **error)
{
    Verdict commonest = VERDICT_SILENT;
    for (Verdict verdict = commonest; verdict <= VERDICT_UNLIKE_EARS; verdict++) {
        if (count_with(takes, verdict) > count_with(takes, commonest))
            commonest = verdict;
    }
    g_autoptr(GArray) faulty = takes_with(takes, commonest);
    const Take *first = &takes->at[g_array_index(faulty, uint32_t, 0)];
    g_autofree char *fault = take_fault(first);
    return fail(error, ERROR_DATA, "%s %s: %s %s. That goes for %u of the %zu", source, what,
                first->name, fault, faulty->len, takes->count);
}

bool takes_require_sound(const Takes *takes, const char *source, GError **error)
{
    if (count_with(takes, VERDICT_SOUND) > 0)
        return true;
    const size_t strange =
        count_with(takes, VERDICT_NOISE) + count_with(takes, VERDICT_UNLIKE_EARS);
    return refuse(takes, source,
                  2 * strange > takes->count ? "is not from a head" : "has no usable measurement",
                  error);
}

/* False if a tool has moved each ear's response to the same time. */
static bool has_itds(const Takes *takes)
{
    size_t lateral = 0, timed = 0;
    for (size_t i = 0; i < takes->count; i++) {
        if (takes->at[i].verdict != VERDICT_SOUND)
            continue;
        lateral += fabs(takes->direct->directions[i].y) > 0.3;
        timed += fabsf(takes->direct->itds_us[i]) > 130;
    }
    return 2 * timed > lateral;
}

/* False if both channels are of one ear, or if a tool has brought each to the same peak. A mismatch
 * between the microphones leaves the spread of the level differences as it is. */
static bool has_ilds(const Takes *takes, const Head *mean)
{
    g_autoptr(GArray) sound = takes_with(takes, VERDICT_SOUND);
    g_autofree double *own_db = g_new(double, sound->len), *usual_db = g_new(double, sound->len);
    for (size_t i = 0; i < sound->len; i++) {
        const uint32_t take = g_array_index(sound, uint32_t, i);
        own_db[i] = head_ild_db(takes->direct, take);
        usual_db[i] = head_ild_db(mean, takes->at[take].place);
    }
    const double usual_spread_db = gsl_stats_absdev(usual_db, 1, sound->len);
    return usual_spread_db < 3 || gsl_stats_absdev(own_db, 1, sound->len) > 0.35 * usual_spread_db;
}

/* The depth of the peaks and notches that a pinna makes, in both ears. */
static double relief_db(const Head *head, size_t direction, size_t end_bin)
{
    enum { STEP = 14, FIRST_BIN = 30, END_BIN = 162 };
    double sum = 0;
    size_t count = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const float *spectrum_db = head_spectrum(head, ear, direction);
        for (size_t bin = FIRST_BIN; bin + STEP < MIN(end_bin, END_BIN); bin++, count++)
            sum += fabsf(spectrum_db[bin - STEP] - 2 * spectrum_db[bin] + spectrum_db[bin + STEP]);
    }
    return sum / (double)MAX(count, 1);
}

/* Whether the level difference, and the time difference if there are any, point to the
 * other side. */
static bool is_exchanged(const Head *direct, size_t take, bool has_itds)
{
    const double side = direct->directions[take].y, sign = copysign(1, side);
    const double ild_db = sign * head_ild_db(direct, take);
    if (!has_itds)
        return fabs(side) > 0.6 && ild_db < -6;
    return fabs(side) > 0.3 && ild_db < 0 && sign * direct->itds_us[take] > 100;
}

/* Beyond any head's, or pointing away from a source that the levels put on its side. */
static bool is_out_of_step(const Head *direct, size_t take)
{
    const double side = direct->directions[take].y, itd_us = direct->itds_us[take];
    return fabs(itd_us) > 1300 || (fabs(side) > 0.3 && copysign(1, side) * itd_us > 150);
}

/* Returns how many takes are far enough to one side to show that they are not exchanged. */
static size_t judge_alone(Takes *takes, const Head *mean, size_t end_bin)
{
    const bool is_timed = has_itds(takes);
    size_t lateral = 0;
    for (size_t i = 0; i < takes->count; i++) {
        Take *take = &takes->at[i];
        if (take->verdict != VERDICT_SOUND)
            continue;
        if (relief_db(takes->direct, i, end_bin) <
            MIN(0.45 * relief_db(mean, take->place, end_bin), 2))
            take->verdict = VERDICT_UNLIKE_EARS;
        else if (is_exchanged(takes->direct, i, is_timed))
            take->verdict = VERDICT_EXCHANGED;
        else if (is_out_of_step(takes->direct, i))
            take->verdict = VERDICT_OUT_OF_STEP;
        else
            lateral += fabs(takes->direct->directions[i].y) > 0.3;
    }
    return lateral;
}

/* Against another laboratory's database, real ears reach a likeness of 0.17 and a misfit of 1.8. */
static bool is_no_head(const Fitter *fitter)
{
    const double likeness = fitter_likeness(fitter), misfit = fitter_misfit(fitter);
    return likeness < 0.1 || misfit > 2.4 || (likeness < 0.4 && misfit > 1.95);
}

static bool refuse_as_no_head(const char *source, GError **error)
{
    return fail(
        error, ERROR_DATA,
        "%s is not from a head, or is too noisy: its spectra do not change with direction as those "
        "of ears do; measure in quiet with a microphone in each ear, and check the angles",
        source);
}

static bool judge_together(Takes *takes, const Population *population, size_t end_bin,
                           const char *source, double *misfit, GError **error)
{
    g_autoptr(Fitter) fitter = fitter_new(takes, population, end_bin, has_itds(takes));
    if (!fitter)
        return fail(error, ERROR_NUMERIC,
                    "the database's spectra are too extreme to check %s against", source);
    const size_t judged = count_with(takes, VERDICT_SOUND);
    const bool seemed_no_head = is_no_head(fitter);
    while (population->count >= FIT_LEAST_HEADS &&
           takes_set_aside_misplaced(fitter, takes, population->mean)) {
        const bool are_too_many = 3 * count_with(takes, VERDICT_MISPLACED) > judged + 1;
        if (are_too_many && seemed_no_head)
            return refuse_as_no_head(source, error);
        if (are_too_many)
            return refuse(takes, source, "does not fit its list of directions", error);
        fitter_update(fitter);
    }
    *misfit = fitter_misfit(fitter);
    /* Of any set, a few fit by chance if enough are left out. */
    const bool is_explained = 4 * count_with(takes, VERDICT_MISPLACED) <= MAX(judged, 4);
    return (!is_no_head(fitter) && (!seemed_no_head || is_explained)) ||
           refuse_as_no_head(source, error);
}

bool takes_screen(Takes *takes, const Population *population, size_t end_bin, const char *source,
                  double *misfit, GError **error)
{
    const size_t lateral = judge_alone(takes, population->mean, end_bin);
    if (count_with(takes, VERDICT_EXCHANGED) > MAX(lateral, 1))
        return fail(error, ERROR_DATA,
                    "%s has left and right the wrong way round; put the left ear first, and count "
                    "azimuths anticlockwise from above, with 90 on the left",
                    source);
    if (!takes_require_sound(takes, source, error))
        return false;
    const size_t strange =
        count_with(takes, VERDICT_NOISE) + count_with(takes, VERDICT_UNLIKE_EARS);
    if (strange > count_with(takes, VERDICT_SOUND))
        return refuse(takes, source, "is not from a head", error);
    if (2 * count_with(takes, VERDICT_OUT_OF_STEP) > count_with(takes, VERDICT_SOUND) + 1)
        return refuse(takes, source, "has a delay between the recordings of the two ears", error);
    if (count_with(takes, VERDICT_SILENT) + count_with(takes, VERDICT_SWEEP) >
        count_with(takes, VERDICT_SOUND))
        return refuse(takes, source, "has too few usable measurements", error);
    if (!has_ilds(takes, population->mean))
        return fail(
            error, ERROR_DATA,
            "%s is not from a head, it seems: the nearer ear is no louder than the other; "
            "record a microphone in each ear, export both with one gain, and check the angles",
            source);
    *misfit = NAN;
    return population->is_simulated ||
           judge_together(takes, population, end_bin, source, misfit, error);
}
