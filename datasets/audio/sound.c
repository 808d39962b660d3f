#include "datasets/audio/sound.h"

#include "base/files.h"
#include "base/random.h"
#include "datasets/audio/channel_map.h"
#include "datasets/sofa/sofa_read.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_PIPED_GB = 4, SCAN_FRAMES = 4096 };
static const double BURST_PERIOD_S = 0.4, BURST_S = 0.3, RAMP_S = 0.02;

/* Channels cancel if their sum has less than this share of their energy. Unrelated ones have 1. */
static const double LEAST_KEPT = 0.1;

struct Sound {
    char *path;
    FILE *stream; /* NULL for bursts */
    off_t bytes;
    enum { END_TRUE, END_HIDDEN, END_AT_START } end; /* what the decoder finds if it seeks there */
    SNDFILE *file;
    SF_INFO info;
    Container container;
    float *mix; /* each channel's weight, once mixed down */
    size_t position;
    gsl_rng *random;
};

void sound_free(Sound *sound)
{
    g_clear_pointer(&sound->file, sf_close);
    g_clear_pointer(&sound->stream, fclose);
    g_clear_pointer(&sound->random, gsl_rng_free);
    g_free(sound->mix);
    g_free(sound->path);
    g_free(sound);
}

static bool fail_to_read(const Sound *sound, GError **error)
{
    return fail(error, ERROR_DATA, "cannot read %s: %s", sound->path, g_strerror(errno));
}

/* libsndfile reads few formats without seeking, so a pipe goes to a temporary file. */
static bool spool(Sound *sound, GError **error)
{
    g_autoptr(FILE) source = g_steal_pointer(&sound->stream);
    sound->stream = tmpfile();
    bool is_kept = sound->stream != NULL;
    char chunk[1 << 16];
    while (is_kept && !feof(source) && !ferror(source)) {
        const size_t count = fread(chunk, 1, sizeof chunk, source);
        is_kept = fwrite(chunk, 1, count, sound->stream) == count;
        sound->bytes += (off_t)count;
        if (sound->bytes > MOST_PIPED_GB * 1000000000LL)
            return fail(error, ERROR_DATA, "%s gives more than %d GB; save it to a file first",
                        sound->path, MOST_PIPED_GB);
    }
    if (!is_kept || fflush(sound->stream) != 0)
        return fail(error, ERROR_OUTPUT, "cannot keep %s in a temporary file: %s", sound->path,
                    g_strerror(errno));
    return !ferror(source) || fail_to_read(sound, error);
}

static bool open_stream(Sound *sound, GError **error)
{
    const bool is_standard_input = strcmp(sound->path, "-") == 0;
    sound->stream = fopen(is_standard_input ? "/dev/stdin" : sound->path, "rb");
    struct stat status;
    if (!sound->stream || fstat(fileno(sound->stream), &status) != 0)
        return fail_to_read(sound, error);
    if (S_ISFIFO(status.st_mode))
        return spool(sound, error);
    sound->bytes = status.st_size;
    return S_ISREG(status.st_mode) ||
           fail(error, ERROR_DATA, "cannot read %s as audio: it is not a file or a pipe",
                sound->path);
}

static sf_count_t stream_length(void *sound)
{
    return ((const Sound *)sound)->bytes;
}

static sf_count_t stream_tell(void *sound)
{
    return ftello(((const Sound *)sound)->stream);
}

static sf_count_t stream_seek(sf_count_t offset, int whence, void *context)
{
    const Sound *sound = context;
    if (whence == SEEK_END && sound->end == END_AT_START)
        return fseeko(sound->stream, 0, SEEK_SET);
    if ((whence == SEEK_END && sound->end == END_HIDDEN) ||
        fseeko(sound->stream, offset, whence) != 0)
        return -1;
    return ftello(sound->stream);
}

static sf_count_t stream_read(void *bytes, sf_count_t count, void *sound)
{
    return (sf_count_t)fread(bytes, 1, (size_t)count, ((const Sound *)sound)->stream);
}

static bool start_decoding(Sound *sound, GError **error)
{
    SF_VIRTUAL_IO calls = {.get_filelen = stream_length,
                           .seek = stream_seek,
                           .read = stream_read,
                           .tell = stream_tell};
    g_clear_pointer(&sound->file, sf_close);
    if (fseeko(sound->stream, 0, SEEK_SET) != 0)
        return fail_to_read(sound, error);
    sound->position = 0;
    sound->info = (SF_INFO){0};
    sound->file = sf_open_virtual(&calls, SFM_READ, &sound->info, sound);
    return sound->file ||
           fail(error, ERROR_DATA, "cannot read %s as audio: %s", sound->path, sf_strerror(NULL));
}

/* SF_FORMAT_MPEG, which libsndfile names from version 1.1. */
enum { FORMAT_MPEG = 0x230000 };

/* Given the size of an MP3 file that states no length, the decoder guesses one from the first
 * frame, and stops there. libsndfile 1.2.0 reads it all if it cannot find the end. 1.2.2 refuses
 * that, but counts the frames if the size seems to be 0. */
static bool restart_mp3(Sound *sound, GError **error)
{
    sound->end = END_HIDDEN;
    if (start_decoding(sound, NULL))
        return true;
    sound->end = END_AT_START;
    return start_decoding(sound, error);
}

Sound *sound_open(const char *path, GError **error)
{
    g_autoptr(Sound) sound = g_new0(Sound, 1);
    sound->path = g_strdup(path);
    if (!open_stream(sound, error))
        return NULL;
    /* libsndfile plays what there is of a cut-off file without a word. */
    sound->container = container_of(sound->stream, sound->bytes);
    if (sound->container.is_cut_off)
        return fail_null(error, ERROR_DATA, "%s is truncated; copy or export it again", path);
    if (!start_decoding(sound, error))
        return NULL;
    if ((sound->info.format & SF_FORMAT_TYPEMASK) == FORMAT_MPEG && !restart_mp3(sound, error))
        return NULL;
    if (sound->info.frames <= 0)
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
    *sound = (Sound){
        .info = {.frames = llround(seconds * rate_hz), .samplerate = rate_hz, .channels = 1},
        .random = random_new(0)};
    gsl_rng_set(sound->random, 1);
    return sound;
}

int sound_rate_hz(const Sound *sound)
{
    return sound->info.samplerate;
}

size_t sound_channels(const Sound *sound)
{
    return sound->mix ? 1 : (size_t)sound->info.channels;
}

size_t sound_stated_length(const Sound *sound)
{
    return sound->info.frames == SF_COUNT_MAX ? 0 : (size_t)sound->info.frames;
}

double sound_fraction_read(const Sound *sound)
{
    if (sound->stream)
        return (double)ftello(sound->stream) / (double)sound->bytes;
    return (double)sound->position / (double)sound->info.frames;
}

bool sound_loudspeakers(const Sound *sound, double *azimuths_deg, bool *is_guessed, GError **error)
{
    return channel_map_azimuths(sound->file, &sound->info, &sound->container, azimuths_deg,
                                is_guessed) ||
           fail(error, ERROR_DATA,
                "the %d channels of %s are not those of loudspeakers at ear level; convert it to "
                "7.1 or less, or give a direction or a path to hear them mixed",
                sound->info.channels, sound->path);
}

static size_t make_bursts(const Sound *sound, float *samples, size_t wanted)
{
    const double rate_hz = sound->info.samplerate;
    const size_t left = sound_stated_length(sound) - sound->position, count = MIN(wanted, left);
    for (size_t i = 0; i < count; i++) {
        const double since_s = fmod((double)(sound->position + i) / rate_hz, BURST_PERIOD_S);
        const double left_s = (double)(left - i) / rate_hz;
        const double ramp = MIN(MIN(since_s, BURST_S - since_s), left_s) / RAMP_S;
        samples[i] = (float)(CLAMP(ramp, 0, 1) * (gsl_rng_uniform(sound->random) - 0.5) / 2);
    }
    return count;
}

/* Whether a file that gives no more after `length` frames has come to its proper end. An MP3 stream
 * that states no length may stop anywhere, even within a frame. */
static bool is_whole(const Sound *sound, size_t length)
{
    if (sound_stated_length(sound) > 0)
        return length >= sound_stated_length(sound);
    if (sound->end != END_TRUE)
        return length > 0 && ftello(sound->stream) == sound->bytes;
    return length > 0 && sf_error(sound->file) == SF_ERR_NO_ERROR;
}

static bool decode(const Sound *sound, float *frames, size_t wanted, size_t *count, GError **error)
{
    *count = (size_t)sf_readf_float(sound->file, frames, (sf_count_t)wanted);
    if (*count < wanted && !is_whole(sound, sound->position + *count))
        return fail(error, ERROR_DATA, "%s is truncated or damaged after %.1f s", sound->path,
                    (double)(sound->position + *count) / sound->info.samplerate);
    for (size_t i = 0; i < *count * (size_t)sound->info.channels; i++) {
        if (!(fabsf(frames[i]) < 1e10F))
            return fail(error, ERROR_DATA, "%s holds a sample that is not a finite number",
                        sound->path);
    }
    return true;
}

static bool decode_mixed(const Sound *sound, float *samples, size_t wanted, size_t *count,
                         GError **error)
{
    const size_t channels = (size_t)sound->info.channels;
    g_autofree float *frames = g_new(float, (channels * wanted));
    if (!decode(sound, frames, wanted, count, error))
        return false;
    for (size_t i = 0; i < *count; i++) {
        samples[i] = 0;
        for (size_t channel = 0; channel < channels; channel++)
            samples[i] += sound->mix[channel] * frames[i * channels + channel];
    }
    return true;
}

bool sound_read(Sound *sound, float *frames, size_t wanted, size_t *count, GError **error)
{
    if (!sound->file)
        *count = make_bursts(sound, frames, wanted);
    else if (!(sound->mix ? decode_mixed : decode)(sound, frames, wanted, count, error))
        return false;
    const size_t channels = sound_channels(sound);
    memset(frames + *count * channels, 0, (wanted - *count) * channels * sizeof *frames);
    sound->position += *count;
    return true;
}

/* Reads all of the sound, for the energy of each channel and of their sum. */
static bool measure(Sound *sound, double *energies, double *sum_energy, GError **error)
{
    const size_t channels = sound_channels(sound);
    g_autofree float *frames = g_new(float, (channels * SCAN_FRAMES));
    for (size_t count = SCAN_FRAMES; count == SCAN_FRAMES;) {
        if (!sound_read(sound, frames, SCAN_FRAMES, &count, error))
            return false;
        for (const float *frame = frames; frame < frames + count * channels; frame += channels) {
            double sum = 0;
            for (size_t channel = 0; channel < channels; channel++) {
                sum += frame[channel];
                energies[channel] += frame[channel] * frame[channel];
            }
            *sum_energy += sum * sum;
        }
    }
    return true;
}

bool sound_mix_down(Sound *sound, bool *is_cancelling, GError **error)
{
    const size_t channels = sound_channels(sound);
    *is_cancelling = false;
    if (channels == 1)
        return true;
    g_autofree double *energies = g_new0(double, channels);
    double sum_energy = 0, total = 0;
    if (!measure(sound, energies, &sum_energy, error) || !start_decoding(sound, error))
        return false;
    size_t loudest = 0;
    for (size_t channel = 0; channel < channels; channel++) {
        total += energies[channel];
        if (energies[channel] > energies[loudest])
            loudest = channel;
    }
    *is_cancelling = sum_energy < LEAST_KEPT * total;
    sound->mix = g_new(float, channels);
    for (size_t channel = 0; channel < channels; channel++)
        sound->mix[channel] = *is_cancelling ? (float)(channel == loudest) : 1 / (float)channels;
    return true;
}
