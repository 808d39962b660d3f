#include "datasets/audio/render.h"

#include "audio/convolver.h"
#include "base/files.h"

#include <math.h>
#include <sndfile.h>

enum { BYTES_PER_FRAME = 3 * EAR_COUNT, WAV_HEADER_BYTES = 4096 };

/* 1 dB below full scale, for the peaks between samples. */
static const float CEILING = 0.89F;

static Direction direction_at(const Path *path, double time_s)
{
    const double turns = time_s / path->period_s,
                 there_and_back = 1 - fabs(2 * (turns - floor(turns)) - 1);
    return direction_from_spherical(
        path->azimuth_deg + (path->kind == PATH_AROUND ? 360 * turns : 0),
        path->elevation_deg +
            (path->kind == PATH_OVER ? (180 - 2 * path->elevation_deg) * there_and_back : 0));
}

typedef struct Pass {
    const Responses *responses;
    Sound *sound;
    const Path *path;
    const Work *work;
    SNDFILE *output; /* NULL in the first pass, which only finds the peak */
    float gain, peak;
} Pass;

static bool run_pass(Pass *pass, GError **error)
{
    const double rate_hz = sound_rate_hz(pass->sound);
    g_autoptr(Convolver) convolver = convolver_new(pass->responses, rate_hz);
    const size_t length = sound_length(pass->sound) + convolver_tail(convolver);
    sound_rewind(pass->sound);
    for (size_t first = 0; first < length; first += CONVOLVER_BLOCK) {
        float samples[CONVOLVER_BLOCK], frames[EAR_COUNT * CONVOLVER_BLOCK];
        if (!sound_read(pass->sound, samples, CONVOLVER_BLOCK, error))
            return false;
        convolver_run(convolver, direction_at(pass->path, (double)first / rate_hz), samples,
                      frames);
        for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
            frames[i] *= pass->gain;
            pass->peak = MAX(pass->peak, fabsf(frames[i]));
        }
        const sf_count_t count = (sf_count_t)MIN(CONVOLVER_BLOCK, length - first);
        if (pass->output && sf_writef_float(pass->output, frames, count) != count)
            return fail(error, ERROR_OUTPUT, "cannot write the audio: %s",
                        sf_strerror(pass->output));
        work_report(
            pass->work,
            &(Progress){.fraction = ((pass->output != NULL) + (double)first / (double)length) / 2});
    }
    return true;
}

static float gain_for_noise(const Responses *responses)
{
    double loudest = 0;
    for (size_t row = 0; row < responses->samples.rows; row++)
        loudest = fmax(loudest, responses_energy(responses, row % EAR_COUNT, row / EAR_COUNT));
    return (float)(1 / sqrt(loudest));
}

bool render(const Responses *responses, Sound *sound, const Path *path, const char *target,
            const Work *work, double *gain_db, GError **error)
{
    if (sound_length(sound) > (UINT32_MAX - (1 << 24)) / BYTES_PER_FRAME)
        return fail(error, ERROR_DATA,
                    "the audio is too long for a WAV file, which holds 4 GB; cut it");
    g_autoptr(Draft) draft =
        draft_new(target, sound_length(sound) * BYTES_PER_FRAME + WAV_HEADER_BYTES, error);
    Pass pass = {responses, sound, path, work, NULL, gain_for_noise(responses), 0};
    if (!draft || !run_pass(&pass, error))
        return false;
    const float cut = pass.peak > CEILING ? CEILING / pass.peak : 1;
    *gain_db = 20 * log10f(cut);
    pass.gain *= cut;
    SF_INFO info = {.samplerate = sound_rate_hz(sound),
                    .channels = EAR_COUNT,
                    .format = SF_FORMAT_WAV | SF_FORMAT_PCM_24};
    pass.output = sf_open_fd(draft->descriptor, SFM_WRITE, &info, SF_FALSE);
    if (!pass.output)
        return fail(error, ERROR_OUTPUT, "cannot write %s: %s", target, sf_strerror(NULL));
    const bool is_written = run_pass(&pass, error);
    const int status = sf_close(pass.output);
    return is_written &&
           (status == 0 ||
            fail(error, ERROR_OUTPUT, "cannot write %s: %s", target, sf_error_number(status))) &&
           draft_commit(draft, error);
}
