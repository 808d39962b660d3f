#include "tests/support/room.h"

#include "base/fourier.h"

#include <gsl/gsl_randist.h>
#include <sndfile.h>

const Room LIVING_ROOM = {.rate_hz = 48000,
                          .length_s = 0.3,
                          .bounce_ms = 3,
                          .bounce_gain = 0.5,
                          .reverberant_share = 1,
                          .decay_s = 0.4,
                          .colour_db = 4,
                          .mismatch_db = 2.5,
                          .level_db = -20,
                          .delay_ms = 30,
                          .noise_db = -70};

enum { RESONANCES = 6, SCATTERERS = 4 };

typedef struct Resonance {
    double hz, quality, gain;
} Resonance;

/* A high-pass at 70 Hz and some peaks and dips, all of minimum phase. */
static double complex loudspeaker_at(const Room *room, const Resonance *resonances, double hz)
{
    if (room->colour_db == 0)
        return 1;
    const double complex low = I * hz / 70;
    double complex response = low * low / (low * low + G_SQRT2 * low + 1);
    for (const Resonance *at = resonances; at < resonances + RESONANCES; at++) {
        const double complex s = I * hz / at->hz;
        response *=
            (s * s + s * at->gain / at->quality + 1) / (s * s + s / at->gain / at->quality + 1);
    }
    return response;
}

/* The transforms of the head and of the room last equally long, so their bins are the same. */
typedef struct Studio {
    const Room *room;
    const Responses *head;
    Fourier *from, *to;
    gsl_rng *random;
    Resonance resonances[RESONANCES];
} Studio;

/* Adds a direction's response, filtered by the samples of `to`, to `sum`. */
static void add_path(const Studio *studio, Ear ear, size_t direction, float complex *sum)
{
    memcpy(studio->from->samples, responses_at(studio->head, ear, direction),
           studio->head->samples.cols * sizeof(float));
    fourier_forward(studio->from);
    fourier_forward(studio->to);
    for (size_t bin = 0; bin < MIN(studio->from->length, studio->to->length) / 2; bin++)
        sum[bin] += studio->from->bins[bin] * studio->to->bins[bin];
    memset(studio->to->samples, 0, studio->to->length * sizeof(float));
}

/* Reverberation comes from anywhere, so it is as loud at the far ear as at the near one. */
static void add_room(const Studio *studio, Ear ear, Direction source, float complex *sum)
{
    const Room *room = studio->room;
    const Responses *head = studio->head;
    const size_t bounce = (size_t)(room->bounce_ms * room->rate_hz / 1000);
    const Direction floor = direction_from_spherical(direction_azimuth_deg(source), -50);
    studio->to->samples[bounce] = (float)room->bounce_gain;
    add_path(studio, ear, direction_nearest(head->directions, head->direction_count, floor), sum);
    for (size_t i = 0; i < SCATTERERS && room->reverberant_share > 0; i++) {
        const double fall = 3 * G_LN10 / (room->decay_s * room->rate_hz);
        double size = sqrt(2 * fall * room->reverberant_share / SCATTERERS);
        for (size_t time = bounce; time < studio->to->length * 3 / 4; time++) {
            studio->to->samples[time] =
                (float)(size * gsl_ran_gaussian_ziggurat(studio->random, 1));
            size *= 1 - fall;
        }
        add_path(studio, ear, gsl_rng_uniform_int(studio->random, head->direction_count), sum);
    }
}

static void record(const Studio *studio, size_t direction, const Responses *out, size_t index)
{
    const Room *room = studio->room;
    Fourier *to = studio->to;
    const double delay_ms = room->delay_ms * gsl_rng_uniform(studio->random);
    const double gain_db = room->level_db + gsl_ran_flat(studio->random, -1, 1) * room->gains_db;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        g_autofree float complex *sum = g_new0(float complex, to->length / 2 + 1);
        memset(to->samples, 0, to->length * sizeof(float));
        to->samples[0] = 1;
        add_path(studio, ear, direction, sum);
        add_room(studio, ear, studio->head->directions[direction], sum);
        const double gain = pow(10, (gain_db + (ear == EAR_LEFT) * room->mismatch_db) / 20);
        for (size_t bin = 0; bin <= to->length / 2; bin++) {
            const double hz = (double)bin * room->rate_hz / (double)to->length;
            const double over = room->top_hz > 0 ? CLAMP((hz - room->top_hz) / 500, 0, 1) : 0;
            to->bins[bin] =
                sum[bin] * (float complex)(loudspeaker_at(room, studio->resonances, hz) * gain *
                                           (1 - over) / (double)to->length);
        }
        fourier_delay(to, delay_ms * room->rate_hz / 1000);
        fourier_backward(to);
        memcpy(responses_at(out, ear, index), to->samples, to->length * sizeof(float));
    }
}

static void add_noise(const Studio *studio, const Responses *out, size_t index)
{
    const size_t length = out->samples.cols;
    float peak = 0;
    for (size_t i = 0; i < EAR_COUNT * length; i++)
        peak = fmaxf(peak, fabsf(responses_at(out, i / length, index)[i % length]));
    const double size = peak * pow(10, studio->room->noise_db / 20);
    for (size_t i = 0; i < EAR_COUNT * length; i++)
        responses_at(out, i / length, index)[i % length] +=
            (float)gsl_ran_gaussian_ziggurat(studio->random, size);
}

Responses *room_record(const Room *room, const Responses *head, const uint32_t *directions,
                       size_t count)
{
    g_autoptr(Fourier) from = fourier_new((size_t)lround(room->length_s * head->rate_hz));
    g_autoptr(Fourier) to = fourier_new((size_t)lround(room->length_s * room->rate_hz));
    g_autoptr(gsl_rng) random = random_new(room->seed);
    Studio studio = {.room = room, .head = head, .from = from, .to = to, .random = random};
    for (size_t i = 0; i < RESONANCES; i++)
        studio.resonances[i] = (Resonance){
            .hz = 300 * pow(2, (double)i + gsl_ran_flat(random, -0.4, 0.4)),
            .quality = gsl_ran_flat(random, 0.7, 3),
            .gain = pow(10, copysign(room->colour_db, gsl_ran_flat(random, -1, 1)) / 40)};
    Responses *out = responses_new(g_new(Direction, count), count, to->length, room->rate_hz);
    for (size_t i = 0; i < count; i++) {
        out->directions[i] = head->directions[directions[i]];
        record(&studio, directions[i], out, i);
        if (room->noise_db < 0)
            add_noise(&studio, out, i);
    }
    return out;
}

Responses *at_ear_level(const Room *room, const Responses *head)
{
    static const double azimuths_deg[EAR_LEVEL_COUNT] = {0, 30, 330, 80, 280, 135, 180};
    uint32_t directions[EAR_LEVEL_COUNT];
    for (size_t i = 0; i < EAR_LEVEL_COUNT; i++)
        directions[i] = (uint32_t)direction_nearest(head->directions, head->direction_count,
                                                    direction_from_spherical(azimuths_deg[i], 0));
    return room ? room_record(room, head, directions, EAR_LEVEL_COUNT)
                : responses_select(head, directions, EAR_LEVEL_COUNT);
}

void write_recordings(const Responses *responses, const char *folder)
{
    g_mkdir_with_parents(folder, 0700);
    g_autoptr(GString) list = g_string_new("file,azimuth,elevation\n");
    for (size_t i = 0; i < responses->direction_count; i++) {
        g_autofree char *path = g_strdup_printf("%s/%zu.wav", folder, i);
        SF_INFO info = {.samplerate = (int)responses->rate_hz,
                        .channels = EAR_COUNT,
                        .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
        SNDFILE *file = sf_open(path, SFM_WRITE, &info);
        check(file, "cannot write %s", path);
        g_autofree float *frames = g_new(float, EAR_COUNT * responses->samples.cols);
        for (size_t at = 0; at < EAR_COUNT * responses->samples.cols; at++)
            frames[at] = responses_at(responses, at % EAR_COUNT, i)[at / EAR_COUNT];
        sf_writef_float(file, frames, (sf_count_t)responses->samples.cols);
        sf_close(file);
        g_string_append_printf(list, "%zu.wav,%.3f,%.3f\n", i,
                               direction_azimuth_deg(responses->directions[i]),
                               direction_elevation_deg(responses->directions[i]));
    }
    g_autofree char *path = g_strdup_printf("%s/list.csv", folder);
    write_text(path, list->str);
}
