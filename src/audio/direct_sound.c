/* Time windowing, which makes a measurement in a room anechoic above the inverse of its length. A
 * reflection is a rise of both ears' energy above what a head and shoulders give that late. */
#include "audio/direct_sound.h"

#include <math.h>

/* The direct sound may be this much weaker than a reflection that follows within the search. */
static const double ONSET_SHARE = 0.04, SEARCH_MS = 25, NOISE_MARGIN = 16;
static const double DIRECT_MS = 1, BLOCK_MS = 0.4, LEAD_MS = 1, FADE_MS = 0.6, WRAPPED_MS = 2;
static const double SHORTEST_MS = 1.2, LONGEST_MS = 3, EARLY_MS = 12, LATE_MS = 100;

static const double SUSTAINED_SHARE = 0.05, TONE_RESIDUAL = 0.2;
enum { LEAST_SWEEP_MS = 8 };

/* Of a response or a pair, with hum and ultrasound filtered out. */
typedef struct Envelope {
    double *sums; /* [time]: the energy before that sample */
    size_t length;
    double per_ms;
} Envelope;

static Envelope envelope_of(const Responses *responses, Ear ear, size_t direction)
{
    const size_t length = responses->samples.cols;
    const double slow = 1 - exp(-2 * G_PI * 500 / responses->rate_hz);
    const double fast = 1 - exp(-2 * G_PI * 10000 / responses->rate_hz);
    const float *samples = responses_at(responses, ear, direction);
    double *sums = g_new0(double, length + 1), low = 0, band = 0;
    for (size_t time = 0; time < length; time++) {
        /* The small term keeps a long silence from decaying into denormal numbers. */
        low += slow * (samples[time] - low) + 1e-100;
        band += fast * (samples[time] - low - band);
        sums[time + 1] = sums[time] + band * band;
    }
    return (Envelope){.sums = sums, .length = length, .per_ms = responses->rate_hz / 1000};
}

static double power_at(const Envelope *envelope, size_t time)
{
    return envelope->sums[time + 1] - envelope->sums[time];
}

static double energy_after(const Envelope *envelope, size_t onset, double from_ms, double span_ms)
{
    const size_t first = onset + (size_t)lround(from_ms * envelope->per_ms);
    const size_t end = first + (size_t)lround(span_ms * envelope->per_ms);
    return envelope->sums[MIN(end, envelope->length)] -
           envelope->sums[MIN(first, envelope->length)];
}

/* That of the quietest eighth. */
static double noise_power(const Envelope *envelope)
{
    const size_t span = MAX(envelope->length / 8, 1);
    double least = INFINITY;
    for (size_t time = 0; time + span <= envelope->length; time += span)
        least = MIN(least, envelope->sums[time + span] - envelope->sums[time]);
    return least / (double)span;
}

static size_t find_onset(const Envelope *envelope)
{
    size_t peak = 0;
    for (size_t time = 1; time < envelope->length; time++) {
        if (power_at(envelope, time) > power_at(envelope, peak))
            peak = time;
    }
    size_t onset = peak - MIN(peak, (size_t)(SEARCH_MS * envelope->per_ms));
    const double highest = power_at(envelope, peak);
    const double bar =
        CLAMP(NOISE_MARGIN * noise_power(envelope), ONSET_SHARE * highest, highest / 2);
    while (power_at(envelope, onset) < bar)
        onset++;
    return onset;
}

/* A block's energy against the direct sound's, which 19 in 20 laboratory responses stay under. */
static double ceiling_db(double ms)
{
    return MAX(-8 - 5.5 * ms, -23);
}

static void find_echoes(const Envelope *envelope, double direct, Arrival *arrival)
{
    const double step_ms = 0.05;
    const double late = energy_after(envelope, arrival->onset, EARLY_MS, LATE_MS);
    arrival->echo_db = 10 * log10(late / direct + 1e-12) + 18;
    arrival->free_ms = LONGEST_MS;
    double quietest = direct;
    for (int step = 0; step * step_ms < EARLY_MS; step++) {
        const double ms = step * step_ms;
        const double block = energy_after(envelope, arrival->onset, ms, BLOCK_MS);
        const double excess_db = 10 * log10(block / direct + 1e-12) - ceiling_db(ms);
        quietest = MIN(quietest, block);
        if (ms < DIRECT_MS)
            continue;
        arrival->echo_db = MAX(arrival->echo_db, excess_db);
        /* It is the block's last samples that have just raised it. */
        if (excess_db > 2 && block > 2.5 * quietest)
            arrival->free_ms = MIN(arrival->free_ms, MAX(ms + BLOCK_MS - 0.1, SHORTEST_MS));
    }
}

/* Whether the loudest moment has more power, against the rest, than noise would by chance. */
static bool has_pulse(const Envelope *envelope)
{
    const size_t span = MIN((size_t)(DIRECT_MS * envelope->per_ms), envelope->length / 4);
    double loudest = 0;
    for (size_t time = 0; time + span <= envelope->length; time++)
        loudest = MAX(loudest, envelope->sums[time + span] - envelope->sums[time]);
    const double rest = envelope->sums[envelope->length] - loudest;
    const double spans = (double)envelope->length / (double)span;
    return span > 0 && loudest * (spans - 1) > (1.4 + log10(spans)) * rest;
}

double onset_lag_us(const Responses *responses, size_t direction)
{
    double onsets[EAR_COUNT];
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const Envelope envelope = envelope_of(responses, ear, direction);
        onsets[ear] = has_pulse(&envelope) ? (double)find_onset(&envelope) : NAN;
        g_free(envelope.sums);
    }
    return (onsets[EAR_LEFT] - onsets[EAR_RIGHT]) * 1e6 / responses->rate_hz;
}

/* A tone obeys x[n + lag] + x[n - lag] = c x[n], whatever the lag. Differences keep hum out. */
static bool is_tone(const float *samples, size_t count, size_t lag)
{
    double own = 0, cross = 0, outer = 0;
    for (size_t time = 0; time + 3 * lag < count; time++) {
        const float *at = samples + time;
        const double middle = at[2 * lag] - at[lag];
        const double sides = at[3 * lag] - at[2 * lag] + at[lag] - at[0];
        own += middle * middle;
        cross += middle * sides;
        outer += sides * sides;
    }
    return outer * own - cross * cross < TONE_RESIDUAL * own * own;
}

/* An impulse response is loud for a moment, and then like noise. A sweep stays loud, and is one
 * tone at each moment. */
bool response_is_sweep(const Responses *responses, Ear ear, size_t direction)
{
    const Envelope envelope = envelope_of(responses, ear, direction);
    const size_t block = (size_t)envelope.per_ms, lag = MAX(block / 12, 1);
    double loudest = 0;
    for (size_t time = 0; time + block <= envelope.length; time += block)
        loudest = MAX(loudest, energy_after(&envelope, time, 0, 1));
    size_t loud = 0, tones = 0;
    for (size_t time = 0; time + block <= envelope.length; time += block) {
        if (energy_after(&envelope, time, 0, 1) <= SUSTAINED_SHARE * loudest)
            continue;
        loud++;
        tones += is_tone(responses_at(responses, ear, direction) + time, block, lag);
    }
    g_free(envelope.sums);
    return loud >= LEAST_SWEEP_MS && 2 * tones > loud;
}

Arrival arrival_of(const Responses *responses, size_t direction)
{
    const Envelope envelope = envelope_of(responses, EAR_LEFT, direction),
                   right = envelope_of(responses, EAR_RIGHT, direction);
    Arrival arrival = {.free_ms = LONGEST_MS,
                       .is_heard = {has_pulse(&envelope), has_pulse(&right)}};
    for (size_t time = 0; time <= envelope.length; time++)
        envelope.sums[time] += right.sums[time];
    g_free(right.sums);
    arrival.onset = find_onset(&envelope);
    arrival.is_distinct = has_pulse(&envelope);
    const double direct = energy_after(&envelope, arrival.onset, 0, DIRECT_MS);
    if (arrival.is_distinct)
        find_echoes(&envelope, direct, &arrival);
    g_free(envelope.sums);
    return arrival;
}

/* One laboratory response can have a strong echo from a knee, but most of a set do not. */
bool echoes_show_room(double median_echo_db, size_t count)
{
    return median_echo_db > 2.5 + 8 / (double)count;
}

/* Samples tie by chance if they are whole numbers of a coarse step, and the more so at a high rate,
 * where a peak is broad. */
bool response_is_clipped(const Responses *responses, Ear ear, size_t direction, size_t count)
{
    const float *samples = responses_at(responses, ear, direction);
    float peak = 0, step = INFINITY;
    for (size_t time = 0; time < responses->samples.cols; time++) {
        const float size = fabsf(samples[time]);
        peak = MAX(peak, size);
        if (size > 0)
            step = MIN(step, size);
    }
    /* Full scale is one step greater below zero than above. */
    const float tolerance = peak > 0.999F && peak <= 1 ? 1.F / 32000 : 0;
    double ties = -1;
    for (size_t time = 0; time < responses->samples.cols; time++)
        ties += fabsf(samples[time]) >= peak - tolerance;
    const double breadth = MAX(responses->rate_hz / 48000, 1);
    const double chance = 5 * breadth * breadth * MAX(step, tolerance) / peak;
    return peak > 0 && pow(chance, ties) < 0.002 / (double)count;
}

static float fade(double ms_from_edge)
{
    const double sine = sin(G_PI_2 * CLAMP(ms_from_edge / FADE_MS, 0, 1));
    return (float)(sine * sine);
}

void responses_rotate(const Responses *responses, Ear ear, size_t start)
{
    const size_t length = responses->samples.cols;
    g_autofree float *copy = g_new(float, length);
    for (size_t i = 0; i < responses->direction_count; i++) {
        float *samples = responses_at(responses, ear, i);
        memcpy(copy, samples, length * sizeof *copy);
        memcpy(samples, copy + start, (length - start) * sizeof *copy);
        memcpy(samples + length - start, copy, start * sizeof *copy);
    }
}

void responses_unwrap(const Responses *responses)
{
    const size_t length = responses->samples.cols,
                 moved = (size_t)(WRAPPED_MS * responses->rate_hz / 1000);
    for (Ear ear = 0; length >= 20 * moved && ear < EAR_COUNT; ear++)
        responses_rotate(responses, ear, length - moved);
}

Responses *responses_window(const Responses *responses, const Arrival *arrivals)
{
    const size_t count = responses->direction_count;
    const double per_ms = responses->rate_hz / 1000;
    const size_t lead = (size_t)(LEAD_MS * per_ms);
    double longest_ms = 0;
    for (size_t i = 0; i < count; i++)
        longest_ms = MAX(longest_ms, arrivals[i].free_ms);
    const size_t length = lead + (size_t)(longest_ms * per_ms) + 1;
    Responses *cut = responses_new(g_memdup2(responses->directions, count * sizeof(Direction)),
                                   count, length, responses->rate_hz);
    for (size_t row = 0; row < EAR_COUNT * count; row++) {
        const Arrival *arrival = &arrivals[row % count];
        const size_t end = MIN(length, responses->samples.cols + lead - arrival->onset);
        for (size_t time = lead - MIN(lead, arrival->onset); time < end; time++) {
            const double ms = (double)time / per_ms;
            const double edge_ms = MIN(ms, LEAD_MS + arrival->free_ms - ms);
            matrix_row(cut->samples, row)[time] =
                matrix_row(responses->samples, row)[arrival->onset + time - lead] *
                (edge_ms < FADE_MS ? fade(edge_ms) : 1);
        }
        cut->delays[row] = responses->delays[row];
    }
    return cut;
}
