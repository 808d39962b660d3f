#include "datasets/sofa/sofa_mend.h"

#include "audio/direct_sound.h"
#include "base/lists.h"
#include "hrtf/itd.h"

#include <math.h>
#include <string.h>

/* In a sound file, the left ear leads by 12 dB or more for each unit of y. */
static const double REVERSED_BELOW_DB = -4, LATERAL = 0.25;

/* As shares of a response's energy. */
static const double FAINT = 1e-4, FADED = 1e-3, AUDIBLE = 0.01, SUBSTANTIAL = 0.25;

/* As ratios of power: to the loudest sample, and to a response's quietest part. */
static const double ARRIVAL_POWER = 0.05, STANDS_OUT = 20;

enum { EDGE_SAMPLES = 4, LEAST_TO_WRAP = 32 };

static double energy_between(const float *samples, size_t start, size_t end)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t time = start; time < end; time++)
        sum += samples[time] * samples[time];
    return sum;
}

INLINE bool is_fill(float sample, float fill)
{
    return (sample == fill) | (isnan(sample) & isnan(fill));
}

KERNEL static size_t count_fills(const float *samples, size_t count, float fill)
{
    uint32_t found = 0;
    for (size_t time = 0; time < count; time++)
        found += is_fill(samples[time], fill);
    return found;
}

bool sofa_mend_fills(Responses *responses, float fill, const char *source, GError **error)
{
    const size_t length = responses->samples.cols;
    size_t padded = 0;
    for (size_t row = 0; row < responses->samples.rows; row++) {
        float *samples = matrix_row(responses->samples, row);
        const size_t end = length - count_fills(samples, length, fill);
        if (end == length)
            continue;
        if (count_fills(samples, end, fill) > 0 ||
            energy_between(samples, end - MIN(end, EDGE_SAMPLES), end) >
                FADED * energy_between(samples, 0, end))
            return fail(error, ERROR_DATA,
                        "%s: response %zu of the %s ear has a fill value (%g) in place of a "
                        "sample; export the file again, or remove it",
                        source, row % responses->direction_count + 1,
                        EAR_NAMES[row / responses->direction_count], fill);
        memset(samples + end, 0, (length - end) * sizeof *samples);
        padded++;
    }
    if (padded > 0)
        responses_add_remark(responses, "responses that end in fill values, taken for silence: %zu",
                             padded);
    return true;
}

/* Whether a response has sound at its end that stands out from any noise or ringing: much of its
 * energy, or a little that runs on into its start. */
static bool ends_loud(const float *samples, size_t length, double total)
{
    const size_t quarter = length / 4;
    const double last = energy_between(samples, length - quarter, length),
                 edge = energy_between(samples, length - EDGE_SAMPLES, length);
    const bool runs_on = edge > AUDIBLE * total ||
                         (edge > FAINT * total && energy_between(samples, 0, EDGE_SAMPLES) > edge);
    if (!runs_on && !(last > SUBSTANTIAL * total))
        return false;
    double quietest = INFINITY;
    for (size_t start = 0; start + quarter < length; start += quarter / 2)
        quietest = fmin(quietest, energy_between(samples, start, start + quarter));
    return (last > SUBSTANTIAL * total && last > STANDS_OUT * quietest) ||
           (runs_on && edge / EDGE_SAMPLES > STANDS_OUT * quietest / (double)quarter);
}

/* Whether there is sound at both ends of the samples: in one response, or as between two ears. */
static bool spans_the_ends(const Responses *responses)
{
    const size_t length = responses->samples.cols;
    bool any_ends_loud = false, any_starts_loud = false;
    for (size_t row = 0; row < responses->samples.rows; row++) {
        const float *samples = matrix_row(responses->samples, row);
        const double total = energy_between(samples, 0, length);
        any_ends_loud = any_ends_loud || ends_loud(samples, length, total);
        any_starts_loud = any_starts_loud || energy_between(samples, 0, length / 8) > FADED * total;
    }
    return any_ends_loud && any_starts_loud;
}

/* At each time, the most power that any response has there, as a share of the most of all. */
static float *envelope_of(const Responses *responses)
{
    const size_t length = responses->samples.cols;
    float *envelope = g_new0(float, length), peak = 0;
    for (size_t row = 0; row < responses->samples.rows; row++) {
        const float *samples = matrix_row(responses->samples, row);
        for (size_t time = 0; time < length; time++) {
            envelope[time] = fmaxf(envelope[time], samples[time] * samples[time]);
            peak = fmaxf(peak, envelope[time]);
        }
    }
    for (size_t time = 0; time < length; time++)
        envelope[time] /= peak;
    return envelope;
}

/* Going round the samples, the first arrival ends the longest lull. Returns the lull's length. */
static size_t find_arrival(const float *envelope, size_t length, size_t *arrival)
{
    size_t longest = 0;
    for (size_t time = 0, lull = 0; time < 2 * length; time++) {
        if (envelope[time % length] < ARRIVAL_POWER) {
            lull++;
            continue;
        }
        if (lull > longest) {
            longest = lull;
            *arrival = time % length;
        }
        lull = 0;
    }
    return longest;
}

/* The best place to cut, among the `lead` samples before the arrival. */
static size_t quietest_before(const float *envelope, size_t length, size_t arrival, size_t lead)
{
    size_t quietest = 0;
    float least = INFINITY;
    for (size_t time = arrival + length - lead; time <= arrival + length; time++) {
        const float power = envelope[(time - 1) % length] + envelope[time % length];
        if (power < least) {
            least = power;
            quietest = time % length;
        }
    }
    return quietest;
}

void sofa_mend_wrapping(Responses *responses)
{
    const size_t length = responses->samples.cols;
    if (length < LEAST_TO_WRAP || !spans_the_ends(responses))
        return;
    size_t arrival = 0;
    g_autofree float *envelope = envelope_of(responses);
    const size_t lull = find_arrival(envelope, length, &arrival);
    if (lull < length / 4) {
        responses_add_remark(responses, "its responses wrap round, each by its own amount, so its "
                                        "time differences may be wrong");
        return;
    }
    /* Room for what rings before the arrival. */
    const size_t lead = MIN(lull / 4, (size_t)(0.001 * responses->rate_hz));
    if (arrival >= lead && arrival < MIN(lull, length / 2))
        return; /* the lull spans the ends, so what is loud there is an echo or noise */
    const size_t start = quietest_before(envelope, length, arrival, lead);
    if (start == 0 || (start <= arrival && arrival < lead))
        return; /* nothing comes before the start, so the responses were only cut short */
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        responses_rotate(responses, ear, start);
    responses_add_remark(responses,
                         "its responses wrapped round, so their last %zu samples were put first",
                         length - start);
}

static void exchange(float *a, float *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* The slope of the level difference against y, or NAN if no source is to one side. */
static double left_lead_db(const Responses *responses)
{
    double product = 0, square = 0;
    for (size_t i = 0; i < responses->direction_count; i++) {
        const double side = responses->directions[i].y;
        if (fabs(side) >= LATERAL) {
            product += side * 10 *
                       log10(responses_energy(responses, EAR_LEFT, i) /
                             responses_energy(responses, EAR_RIGHT, i));
            square += side * side;
        }
    }
    return square > 0 ? product / square : NAN;
}

/* ReceiverPosition is reversed in many sound files, so it is believed only where the
 * levels agree. */
void sofa_mend_sides(Responses *responses, bool lists_right_first)
{
    const size_t count = responses->direction_count;
    const double lead_db = left_lead_db(responses);
    if (isnan(lead_db) && lists_right_first)
        responses_add_remark(
            responses, "it lists the right ear first, as many files wrongly do, and has no source "
                       "to one side to check that by; the first was taken for the left");
    if (!(lead_db < REVERSED_BELOW_DB))
        return;
    if (lists_right_first) {
        exchange(responses_at(responses, EAR_LEFT, 0), responses_at(responses, EAR_RIGHT, 0),
                 count * responses->samples.stride);
        exchange(responses->delays, responses->delays + count, count);
        responses_add_remark(responses, "it has the right ear first, so the ears were exchanged");
        return;
    }
    for (size_t i = 0; i < count; i++)
        responses->directions[i].y *= -1;
    responses_add_remark(responses, "left and right were mirrored, so its azimuths were negated");
}

/* By a vote among some of the directions to one side. */
static bool is_later_where_louder(const Responses *responses)
{
    enum { MOST_VOTES = 25, CLEAR_US = 100 };
    g_autoptr(GArray) lateral = indexes_new();
    for (uint32_t i = 0; i < responses->direction_count; i++) {
        if (fabs(responses->directions[i].y) >= LATERAL)
            g_array_append_val(lateral, i);
    }
    g_autoptr(ItdMeter) meter = itd_meter_new(responses);
    size_t votes = 0, opposed = 0;
    for (size_t i = 0; i < lateral->len; i += lateral->len / MOST_VOTES + 1, votes++) {
        const uint32_t direction = g_array_index(lateral, uint32_t, i);
        const double left_excess = responses_energy(responses, EAR_LEFT, direction) -
                                   responses_energy(responses, EAR_RIGHT, direction);
        opposed += left_excess != 0 &&
                   copysign(1, left_excess) * itd_meter_read_us(meter, direction) > CLEAR_US;
    }
    return 4 * opposed > 3 * votes;
}

/* Conjugating a transfer function turns its response round in time. */
static void reverse_time(const Responses *responses)
{
    const size_t length = responses->samples.cols;
    for (size_t row = 0; row < responses->samples.rows; row++) {
        float *samples = matrix_row(responses->samples, row);
        for (size_t time = 1; 2 * time < length; time++)
            exchange(samples + time, samples + length - time, 1);
    }
}

void sofa_mend_conjugation(Responses *responses)
{
    reverse_time(responses);
    sofa_mend_wrapping(responses);
    /* A tool may have put the phase right already, and kept the name. */
    if (is_later_where_louder(responses))
        reverse_time(responses);
    else
        responses_add_remark(responses, "Mesh2HRTF stores the conjugate phase, which was undone");
}

void sofa_check_cues(Responses *responses)
{
    if (is_later_where_louder(responses))
        responses_add_remark(responses,
                             "its time differences oppose its level differences: the louder ear "
                             "hears the sound later, so check the sign of its phase or delays");
}
