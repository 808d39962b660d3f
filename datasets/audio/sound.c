#include "datasets/audio/sound.h"

#include "base/random.h"
#include "datasets/sofa/sofa_read.h"

#include <math.h>
#include <sndfile.h>
#include <sys/stat.h>

static const double BURST_PERIOD_S = 0.4, BURST_S = 0.3, RAMP_S = 0.02;

struct Sound {
    char *path;
    SNDFILE *file; /* NULL for bursts */
    SF_INFO info;
    size_t position;
    gsl_rng *random;
};

void sound_free(Sound *sound)
{
    g_clear_pointer(&sound->file, sf_close);
    g_clear_pointer(&sound->random, gsl_rng_free);
    g_free(sound->path);
    g_free(sound);
}

/* libsndfile plays what there is of a cut-off WAV without a word. A writer that could not seek
 * leaves the largest length there is. */
static bool is_cut_off(const Sound *sound)
{
    SF_CHUNK_INFO chunk = {.id = "data", .id_size = 4};
    const SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(sound->file, &chunk);
    struct stat status;
    return found && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR &&
           stat(sound->path, &status) == 0 && chunk.datalen < 0x7fff0000 &&
           (off_t)chunk.datalen + 44 > status.st_size;
}

Sound *sound_open(const char *path, GError **error)
{
    g_autoptr(Sound) sound = g_new0(Sound, 1);
    sound->path = g_strdup(path);
    sound->file = sf_open(path, SFM_READ, &sound->info);
    if (!sound->file)
        return fail_null(error, ERROR_DATA, "cannot read %s as audio: %s", path, sf_strerror(NULL));
    if (!sound->info.seekable)
        return fail_null(error, ERROR_DATA,
                         "%s can be read only once; save the audio to a file first", path);
    if (sound->info.frames <= 0 || is_cut_off(sound))
        return fail_null(error, ERROR_DATA, "%s is empty or truncated", path);
    if (sound->info.samplerate < SOFA_LEAST_RATE_HZ || sound->info.samplerate > SOFA_MOST_RATE_HZ)
        return fail_null(error, ERROR_DATA,
                         "%s has a sampling rate of %d Hz; it must be from %d to %d", path,
                         sound->info.samplerate, SOFA_LEAST_RATE_HZ, SOFA_MOST_RATE_HZ);
    return g_steal_pointer(&sound);
}

Sound *sound_of_bursts(double seconds, int rate_hz)
{
    Sound *sound = g_new(Sound, 1);
    *sound = (Sound){.info = {.frames = llround(seconds * rate_hz), .samplerate = rate_hz},
                     .random = random_new(0)};
    return sound;
}

int sound_rate_hz(const Sound *sound)
{
    return sound->info.samplerate;
}

size_t sound_length(const Sound *sound)
{
    return (size_t)sound->info.frames;
}

void sound_rewind(Sound *sound)
{
    sound->position = 0;
    if (sound->file)
        sf_seek(sound->file, 0, SEEK_SET);
    else
        gsl_rng_set(sound->random, 1);
}

static void make_bursts(const Sound *sound, float *samples, size_t count)
{
    const double rate_hz = sound->info.samplerate;
    for (size_t i = 0; i < count; i++) {
        const double since_s = fmod((double)(sound->position + i) / rate_hz, BURST_PERIOD_S);
        const double left_s = (double)(sound_length(sound) - sound->position - i) / rate_hz;
        const double ramp = MIN(MIN(since_s, BURST_S - since_s), left_s) / RAMP_S;
        samples[i] = (float)(CLAMP(ramp, 0, 1) * (gsl_rng_uniform(sound->random) - 0.5) / 2);
    }
}

static bool read_mixed(const Sound *sound, float *samples, size_t count, GError **error)
{
    const size_t channels = (size_t)sound->info.channels;
    g_autofree float *frames = g_new(float, count *channels);
    if (sf_readf_float(sound->file, frames, (sf_count_t)count) != (sf_count_t)count)
        return fail(error, ERROR_DATA, "%s is truncated or damaged after %.1f s", sound->path,
                    (double)sound->position / sound->info.samplerate);
    for (size_t i = 0; i < count * channels; i++) {
        if (!(fabsf(frames[i]) < 1e10F))
            return fail(error, ERROR_DATA, "%s holds a sample that is not a finite number",
                        sound->path);
        samples[i / channels] += frames[i] / (float)channels;
    }
    return true;
}

bool sound_read(Sound *sound, float *samples, size_t count, GError **error)
{
    const size_t left = MIN(count, sound_length(sound) - sound->position);
    for (size_t i = 0; i < count; i++)
        samples[i] = 0;
    if (!sound->file)
        make_bursts(sound, samples, left);
    else if (left > 0 && !read_mixed(sound, samples, left, error))
        return false;
    sound->position += left;
    return true;
}
