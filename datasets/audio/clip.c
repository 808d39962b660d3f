#include "datasets/audio/clip.h"

#include "audio/convolver.h"
#include "datasets/audio/audio_write.h"
#include "datasets/audio/sound.h"
#include "datasets/destination.h"

#include <math.h>

/* The weighted level leaves room for noise's peaks in the nearer ear, so that the limit seldom
 * acts. */
static const double LOUDNESS_DB = -45, PEAK_DB = -20.5;

/* The poles of A-weighting (IEC 61672), less the two at 21 Hz. */
static const double HIGH_PASSES_HZ[] = {107.7, 737.9}, LOW_PASS_HZ = 12194;

static double weighted_level_db(const Clip *clip)
{
    const double per_hz = -2 * G_PI / clip->rate_hz, fast = 1 - exp(per_hz * LOW_PASS_HZ);
    const double slow[] = {1 - exp(per_hz * HIGH_PASSES_HZ[0]),
                           1 - exp(per_hz * HIGH_PASSES_HZ[1])};
    double energy = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double lows[2] = {0}, smooths[2] = {0};
        for (size_t i = 0; i < clip->length; i++) {
            /* The small term keeps silence from decaying into denormal numbers. */
            double sample = clip->frames[EAR_COUNT * i + ear];
            for (size_t pole = 0; pole < 2; pole++) {
                lows[pole] += slow[pole] * (sample - lows[pole]) + 1e-100;
                smooths[pole] += fast * (sample - lows[pole] - smooths[pole]);
                sample = smooths[pole];
            }
            energy += sample * sample;
        }
    }
    return 10 * log10(energy / (double)(EAR_COUNT * clip->length));
}

static void set_level(const Clip *clip, double gain_db)
{
    float peak = 0;
    for (size_t i = 0; i < EAR_COUNT * clip->length; i++)
        peak = MAX(peak, fabsf(clip->frames[i]));
    const double limited_db = MIN(gain_db, CLIP_MOST_GAIN_DB + CLIP_ROVE_DB);
    const double change_db =
        fmin(LOUDNESS_DB - weighted_level_db(clip), PEAK_DB - CLIP_ROVE_DB - 20 * log10f(peak));
    const double scale = pow(10, (change_db + limited_db) / 20);
    for (size_t i = 0; i < EAR_COUNT * clip->length; i++) {
        const double sample = scale * clip->frames[i];
        clip->frames[i] = isfinite(sample) ? (float)sample : 0;
    }
}

Clip *clip_of_bursts(const Responses *responses, const Path *path, double seconds, double gain_db)
{
    const int rate_hz = (int)lround(responses->rate_hz);
    g_autoptr(Sound) bursts = sound_of_bursts(seconds, rate_hz);
    g_autoptr(Convolver) convolver = convolver_new(responses, rate_hz);
    const size_t length =
        round_up(sound_stated_length(bursts) + convolver_tail(convolver), CONVOLVER_BLOCK);
    Clip *clip = g_new(Clip, 1);
    *clip =
        (Clip){.rate_hz = rate_hz, .length = length, .frames = g_new0(float, (EAR_COUNT * length))};
    for (size_t first = 0; first < length; first += CONVOLVER_BLOCK) {
        float samples[CONVOLVER_BLOCK];
        sound_read(bursts, samples, CONVOLVER_BLOCK, &(size_t){0}, NULL);
        convolver_run(convolver, path_direction(path, (double)first / rate_hz), samples,
                      clip->frames + EAR_COUNT * first);
    }
    set_level(clip, gain_db);
    return clip;
}

void clip_free(Clip *clip)
{
    g_free(clip->frames);
    g_free(clip);
}

void clip_mute(const Clip *clip, Ear ear)
{
    for (size_t i = 0; i < clip->length; i++)
        clip->frames[EAR_COUNT * i + ear] = 0;
}

bool clip_write(const Clip *clip, const char *path, GError **error)
{
    if (!destination_check(path, (const char *[]){".wav", NULL}, audio_is_ours, false, error))
        return false;
    const SF_INFO info = {.samplerate = clip->rate_hz,
                          .channels = EAR_COUNT,
                          .format = SF_FORMAT_WAV | SF_FORMAT_PCM_24};
    g_autoptr(AudioWriter) writer = audio_writer_new(path, info, 0, error);
    return writer && audio_writer_add(writer, clip->frames, clip->length, error) &&
           audio_writer_commit(writer, error);
}
