/* The level depends on the peak, so the ears' signals go to a scratch file first. */
#include "datasets/audio/render.h"

#include "audio/convolver.h"
#include "base/files.h"
#include "datasets/audio/audio_write.h"
#include "datasets/destination.h"

#include <errno.h>
#include <math.h>

enum { BYTES_PER_FRAME = 3 * EAR_COUNT, HEADER_BYTES = 4096, COPY_FRAMES = 8192 };
static const size_t MOST_FRAMES = (UINT32_MAX - (1 << 24)) / BYTES_PER_FRAME;

/* 1 dB below full scale, for the peaks between samples. */
static const float CEILING = 0.89F;

/* The share of the time that goes on convolving. */
static const double MIXING_SHARE = 0.8;

bool render_check_target(const char *target, bool is_forced, GError **error)
{
    return destination_check(target, (const char *[]){".wav", ".flac", NULL}, audio_is_ours,
                             is_forced, error);
}

typedef struct Mixdown {
    const Scene *scene;
    const char *target;
    const Work *work;
    FILE *scratch;        /* [frame][ear], in floats */
    size_t heard, length; /* frames of the sound, and of the mix */
    float peak;
} Mixdown;

static bool check_length(size_t frames, GError **error)
{
    return frames <= MOST_FRAMES ||
           fail(error, ERROR_DATA, "the audio is too long: it would take over 4 GB as WAV; cut it");
}

static bool fail_at_scratch(const char *target, GError **error)
{
    return fail(error, ERROR_OUTPUT, "cannot write %s: %s", target, g_strerror(errno));
}

/* Beside the target, since the temporary folder may be in memory. It has no name once open. */
static FILE *open_scratch(const char *target, size_t frames, GError **error)
{
    g_autoptr(Draft) draft = draft_new(target, frames * EAR_COUNT * sizeof(float), error);
    if (!draft)
        return NULL;
    FILE *scratch = fopen(draft->path, "w+b");
    if (!scratch)
        fail_at_scratch(target, error);
    return scratch;
}

/* Adds a block of each channel, from where its path is by now, to `ears`. */
static void convolve_block(const Mixdown *mix, const GPtrArray *convolvers, const float *frames,
                           float *ears)
{
    const double time_s = (double)mix->length / sound_rate_hz(mix->scene->sound);
    for (size_t channel = 0; channel < convolvers->len; channel++) {
        float samples[CONVOLVER_BLOCK], pairs[EAR_COUNT * CONVOLVER_BLOCK];
        for (size_t i = 0; i < CONVOLVER_BLOCK; i++)
            samples[i] = frames[i * convolvers->len + channel];
        convolver_run(convolvers->pdata[channel],
                      path_direction(&mix->scene->paths[channel], time_s), samples, pairs);
        row_add(ears, 1, pairs, G_N_ELEMENTS(pairs));
    }
}

static bool mix_channels(Mixdown *mix, GError **error)
{
    Sound *sound = mix->scene->sound;
    g_autoptr(GPtrArray) convolvers =
        g_ptr_array_new_with_free_func((GDestroyNotify)convolver_free);
    while (convolvers->len < sound_channels(sound))
        g_ptr_array_add(convolvers, convolver_new(mix->scene->responses, sound_rate_hz(sound)));
    const size_t tail = convolver_tail(convolvers->pdata[0]);
    g_autofree float *frames = g_new(float, sound_channels(sound) * CONVOLVER_BLOCK);
    for (size_t count = CONVOLVER_BLOCK; count == CONVOLVER_BLOCK; mix->length += count) {
        if (!work_continues(mix->work, error) || !check_length(mix->heard, error) ||
            !sound_read(sound, frames, CONVOLVER_BLOCK, &count, error))
            return false;
        mix->heard += count;
        float ears[EAR_COUNT * CONVOLVER_BLOCK] = {0};
        convolve_block(mix, convolvers, frames, ears);
        count = MIN(CONVOLVER_BLOCK, mix->heard + tail - mix->length);
        for (size_t i = 0; i < EAR_COUNT * count; i++)
            mix->peak = MAX(mix->peak, fabsf(ears[i]));
        if (fwrite(ears, EAR_COUNT * sizeof *ears, count, mix->scratch) != count)
            return fail_at_scratch(mix->target, error);
        work_report(mix->work, &(Progress){.fraction = MIXING_SHARE * sound_fraction_read(sound)});
    }
    return fseeko(mix->scratch, 0, SEEK_SET) == 0 || fail_at_scratch(mix->target, error);
}

static bool write_mix(const Mixdown *mix, float gain, GError **error)
{
    const int container =
        destination_ends_with(mix->target, ".flac") ? SF_FORMAT_FLAC : SF_FORMAT_WAV;
    const SF_INFO info = {.samplerate = sound_rate_hz(mix->scene->sound),
                          .channels = EAR_COUNT,
                          .format = container | SF_FORMAT_PCM_24};
    g_autoptr(AudioWriter) writer =
        audio_writer_new(mix->target, info, mix->length * BYTES_PER_FRAME + HEADER_BYTES, error);
    if (!writer)
        return false;
    for (size_t first = 0; first < mix->length; first += COPY_FRAMES) {
        float ears[EAR_COUNT * COPY_FRAMES];
        const size_t count = MIN(COPY_FRAMES, mix->length - first);
        if (fread(ears, EAR_COUNT * sizeof *ears, count, mix->scratch) != count)
            return fail_at_scratch(mix->target, error);
        for (size_t i = 0; i < EAR_COUNT * count; i++)
            ears[i] *= gain;
        if (!work_continues(mix->work, error) || !audio_writer_add(writer, ears, count, error))
            return false;
        const double done = (double)first / (double)mix->length;
        work_report(mix->work, &(Progress){.fraction = MIXING_SHARE + (1 - MIXING_SHARE) * done});
    }
    return audio_writer_commit(writer, error);
}

static float gain_for_noise(const Responses *responses)
{
    double loudest = 0;
    for (size_t row = 0; row < responses->samples.rows; row++)
        loudest = fmax(loudest, responses_energy(responses, row % EAR_COUNT, row / EAR_COUNT));
    return (float)(1 / sqrt(loudest));
}

bool render_check_length(const Responses *responses, const char *source, GError **error)
{
    return responses->samples.cols <= CONVOLVER_MAX_LENGTH ||
           fail(error, ERROR_DATA,
                "%s has responses of %zu samples, and at most %d can be played; cut them", source,
                responses->samples.cols, CONVOLVER_MAX_LENGTH);
}

bool render(const Scene *scene, const char *target, const Work *work, Rendering *rendering,
            GError **error)
{
    if (!render_check_length(scene->responses, "the set", error) ||
        !check_length(sound_stated_length(scene->sound), error))
        return false;
    g_autoptr(FILE) scratch = open_scratch(target, sound_stated_length(scene->sound), error);
    Mixdown mix = {.scene = scene, .target = target, .work = work, .scratch = scratch};
    if (!scratch || !mix_channels(&mix, error))
        return false;
    const float gain = gain_for_noise(scene->responses), excess = MAX(gain * mix.peak / CEILING, 1);
    *rendering = (Rendering){.seconds = (double)mix.heard / sound_rate_hz(scene->sound),
                             .lowered_db = 20 * log10f(excess)};
    return write_mix(&mix, gain / excess, error);
}
