#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <sndfile.h>

/* [frame][ear] */
static Matrix read_wav(const char *path)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    check_that(file && info.channels == EAR_COUNT);
    const Matrix frames = {g_new(float, (size_t)info.frames *EAR_COUNT), (size_t)info.frames,
                           EAR_COUNT, EAR_COUNT};
    check_that(sf_readf_float(file, frames.data, info.frames) == info.frames &&
               sf_close(file) == 0);
    return frames;
}

static void write_wav(const char *path, int rate_hz, const float *samples, size_t count)
{
    SNDFILE *file = sf_open(path, SFM_WRITE,
                            &(SF_INFO){.samplerate = rate_hz,
                                       .channels = 1,
                                       .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT});
    check_that(sf_writef_float(file, samples, (sf_count_t)count) == (sf_count_t)count &&
               sf_close(file) == 0);
}

static void write_tone(int rate_hz, double hz, size_t count)
{
    g_autofree float *samples = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)(sin(2 * G_PI * hz * (double)i / rate_hz) *
                             fmin((double)MIN(i, count - i) / 2000, 1));
    write_wav("tone.wav", rate_hz, samples, count);
}

TEST(a_still_source_is_the_plain_convolution_with_its_delay)
{
    g_autoptr(Responses) set = simulated_responses(0, 1250);
    g_autoptr(gsl_rng) random = random_new(1);
    g_auto(Matrix) input = random_matrix(random, 1, 3000);
    row_add(input.data, -0.95F, input.data, input.stride);
    set->delays[EAR_RIGHT] = 7;
    write_sofa("one.sofa", set, SOFA_PLAIN);
    write_wav("in.wav", 44100, input.data, input.cols);
    shell_do("earmap render one.sofa in.wav -o out.wav --azimuth 80");
    g_auto(Matrix) output = read_wav("out.wav");
    const double gain =
        1 / sqrt(fmax(responses_energy(set, EAR_LEFT, 0), responses_energy(set, EAR_RIGHT, 0)));
    for (size_t i = 0; i < EAR_COUNT * output.rows; i++) {
        const size_t ear = i % EAR_COUNT, latency = 64 + 7 * ear;
        double sum = 0;
        for (size_t tap = 0; tap < set->samples.cols; tap++) {
            const size_t time = i / EAR_COUNT - latency - tap;
            sum += time < input.cols ? responses_at(set, ear, 0)[tap] * input.data[time] : 0;
        }
        check_near(output.data[i], gain * sum, 1e-5);
    }
}

static double level_difference_db(Matrix frames, size_t middle)
{
    double energies[EAR_COUNT] = {0};
    for (size_t i = EAR_COUNT * (middle - 1000); i < EAR_COUNT * (middle + 1000); i++)
        energies[i % EAR_COUNT] += frames.data[i] * frames.data[i];
    return 10 * log10(energies[EAR_LEFT] / energies[EAR_RIGHT]);
}

/* A pure tone obeys x[n+1] + x[n-1] = 2 cos(w) x[n], and a click breaks that. */
TEST(a_moving_tone_at_another_rate_neither_clicks_nor_clips)
{
    enum { RATE_HZ = 48000, LENGTH = 2 * RATE_HZ, TONE_HZ = 4000 };
    g_autoptr(Responses) set = simulated_responses(0, 1);
    write_sofa("set.sofa", set, SOFA_PLAIN);
    write_tone(RATE_HZ, TONE_HZ, LENGTH);
    for (const char *const *path = (const char *[]){"over", "around", NULL}; *path; path++) {
        shell_do("earmap render set.sofa tone.wav -o out.wav --path %s --period 2", *path);
        g_auto(Matrix) output = read_wav("out.wav");
        float peak = 0;
        for (size_t i = EAR_COUNT; i < EAR_COUNT * (output.rows - 1); i++) {
            check_near(output.data[i + 2] + output.data[i - 2] -
                           2 * cos(2 * G_PI * TONE_HZ / RATE_HZ) * output.data[i],
                       0, 0.01);
            peak = fmaxf(peak, fabsf(output.data[i]));
        }
        check_between(peak, 0.5, 0.9);
        check_near(level_difference_db(output, LENGTH / 4), **path == 'a' ? 15 : 0, 8);
        check_near(level_difference_db(output, 3 * LENGTH / 4), **path == 'a' ? -15 : 0, 8);
    }
}

TEST(bursts_need_no_input_and_bad_audio_is_refused)
{
    g_autoptr(Responses) set = simulated_responses(0, 10);
    write_sofa("set.sofa", set, SOFA_PLAIN);
    shell_do("earmap render set.sofa -o bursts.wav --azimuth 270 --seconds 1");
    g_auto(Matrix) bursts = read_wav("bursts.wav");
    check_between(level_difference_db(bursts, 5000), -40, -6);
    write_tone(44100, 440, 20000);
    check_refused(1, "truncated",
                  "head -c 30000 tone.wav >cut.wav; earmap render set.sofa cut.wav -o out2.wav");
    check_refused(1, "as audio", "earmap render set.sofa set.sofa -o out2.wav");
    write_wav("nan.wav", 44100, (float[]){0, NAN}, 2);
    check_refused(1, "not a finite number", "earmap render set.sofa nan.wav -o out2.wav");
    check_refused(2, "replace an input", "earmap render set.sofa tone.wav -o tone.wav");
    shell_do("! ls out2.wav*");
}

RUN_TESTS(CASE(a_still_source_is_the_plain_convolution_with_its_delay),
          CASE(a_moving_tone_at_another_rate_neither_clicks_nor_clips),
          CASE(bursts_need_no_input_and_bad_audio_is_refused))
