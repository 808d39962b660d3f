#include "tests/support/audio.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <sndfile.h>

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
    g_auto(Matrix) output = read_audio("out.wav");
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
        g_auto(Matrix) output = read_audio("out.wav");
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
    g_auto(Matrix) bursts = read_audio("bursts.wav");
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

static void write_set(void)
{
    g_autoptr(Responses) set = simulated_responses(0, 3);
    write_sofa("set.sofa", set, SOFA_PLAIN);
}

/* A file of the layout, with the tone in one channel, against the mono tone from `azimuth_deg`.
 * With a gain of exactly 1, ffmpeg 5 leaves some layouts silent. */
static void check_loudspeaker(const char *file, const char *layout, const char *channel,
                              int azimuth_deg, double tolerance)
{
    shell_do(
        FFMPEG
        " -i quiet.wav -af 'pan=%s|%s=0.99999*c0' %s && earmap render set.sofa %s -o all.wav &&"
        "earmap render set.sofa quiet.wav -o one.wav --azimuth %d",
        layout, channel, file, strrchr(file, ' ') + 1, azimuth_deg);
    g_auto(Matrix) all = read_audio("all.wav"), one = read_audio("one.wav");
    const size_t count = EAR_COUNT * MIN(all.rows, one.rows);
    const double error = distance_between(all.data, one.data, count);
    check(error < tolerance * sqrt(audio_energy(one)), "%s of %s in %s is not at %d degrees",
          channel, layout, file, azimuth_deg);
}

TEST(each_channel_comes_from_its_loudspeaker)
{
    write_set();
    write_tone(44100, 700, 8000);
    shell_do(FFMPEG " -i tone.wav -af volume=0.1 -c:a pcm_f32le quiet.wav");
    const char *wav = "-c:a pcm_f32le in.wav";
    check_loudspeaker(wav, "stereo", "FR", 330, 1e-4);
    check_loudspeaker(wav, "5.1", "FC", 0, 1e-4);
    check_loudspeaker(wav, "5.1", "BL", 110, 1e-4);
    check_loudspeaker(wav, "5.1(side)", "SR", 250, 1e-4);
    check_loudspeaker(wav, "6.0", "BC", 180, 1e-4);
    check_loudspeaker(wav, "7.1", "SL", 90, 1e-4);
    check_loudspeaker(" in.flac", "7.1", "BR", 225, 1e-3);
    check_loudspeaker(" in.flac", "4.0", "FC", 0, 1e-3);
    check_loudspeaker(" in.flac", "6.0", "BC", 180, 1e-3);
    const char *aiff = "-c:a pcm_s24be in.aiff";
    check_loudspeaker(aiff, "5.1", "BR", 250, 1e-3);
    check_loudspeaker(aiff, "4.0", "BC", 180, 1e-3);
    check_loudspeaker(aiff, "6.0", "SL", 110, 1e-3);
    check_loudspeaker(aiff, "7.1", "SL", 90, 1e-3);
    check_loudspeaker("-q:a 9 in.ogg", "5.1", "FR", 330, 0.1);
    check_refused(1, "not those of loudspeakers",
                  FFMPEG " -i quiet.wav -af 'pan=FL+FR+TC|TC=c0' %s; earmap render set.sofa in.wav "
                         "-o all.wav",
                  wav);
}

TEST(loud_surround_does_not_clip_and_antiphase_is_not_silent)
{
    write_set();
    write_tone(44100, 300, 8000);
    g_autofree char *summary =
        shell_output(FFMPEG " -i tone.wav -af 'pan=5.1|c0=c0|c1=c0|c2=c0|c3=c0|c4=c0|c5=c0' "
                            "loud.wav && earmap render set.sofa loud.wav -o out.wav");
    check_contains(summary, "6 virtual loudspeakers, lowered by");
    g_auto(Matrix) loud = read_audio("out.wav");
    check_between(audio_peak(loud), 0.88, 0.9);
    shell_do(FFMPEG " -i tone.wav -af 'pan=stereo|c0=c0|c1=-1*c0' anti.wav");
    for (const char *const *place = (const char *[]){"", "--azimuth 40", NULL}; *place; place++) {
        shell_do("earmap render set.sofa anti.wav -o out.wav %s", *place);
        g_auto(Matrix) heard = read_audio("out.wav");
        check_between(audio_peak(heard), 0.05, 0.9);
    }
}

static void check_seconds(const char *command, double seconds)
{
    shell_do("%s -o out.wav", command);
    g_auto(Matrix) heard = read_audio("out.wav");
    check_between((double)heard.rows / 44100, seconds, seconds + 0.1);
}

/* The MP3 starts at a high bit rate, so a length guessed from its start is far too short. */
TEST(audio_that_states_no_length_is_played_whole)
{
    write_set();
    shell_do(FFMPEG " -f lavfi -i 'aevalsrc=if(lt(t\\,0.3)\\,random(0)-0.5\\,0.1*sin(2000*t)):d=3' "
                    "in.wav -q:a 2 -write_xing 0 bare.mp3 -q:a 2 stated.mp3 -f flac - | "
                    "cat >piped.flac");
    check_seconds("earmap render set.sofa bare.mp3", 3);
    check_seconds("earmap render set.sofa piped.flac", 3);
    check_seconds("cat piped.flac | earmap render set.sofa -", 3);
    check_seconds(
        FFMPEG " -i in.wav -ac 2 -f wav - | earmap render set.sofa /dev/stdin --path over", 3);
    check_refused(1, "truncated",
                  "head -c 9000 stated.mp3 >cut.mp3; earmap render set.sofa cut.mp3 -o out.wav");
    check_refused(1, "truncated", "head -c 20000 piped.flac | earmap render set.sofa - -o out.wav");
    check_refused(1, "as audio", "true | earmap render set.sofa - -o out.wav");
}

TEST(only_our_own_files_are_replaced_and_names_tell_the_format)
{
    write_set();
    write_tone(44100, 440, 4000);
    const char *render = "earmap render set.sofa --seconds 0.2 -o";
    check_refused(1, "did not write", "cp tone.wav song.wav; %s song.wav", render);
    shell_do("cmp tone.wav song.wav && %s song.wav --force && %s song.wav", render, render);
    shell_do("! cmp tone.wav song.wav && %s x.FLAC && %s x.FLAC", render, render);
    g_autofree char *marks = shell_output("head -c 4 song.wav; head -c 4 x.FLAC");
    assert_string_equal(marks, "RIFFfLaC");
    check_refused(2, ".wav or .flac", "%s x.mp3", render);
    check_refused(2, "standard output", "%s -", render);
    shell_do("! ls ./- && ! ls x.mp3 && ! ls *.part-*");
}

TEST(a_path_that_leaves_the_set_draws_a_remark)
{
    g_autoptr(Responses) all = simulated_responses(0, 1);
    uint32_t ahead[1250];
    size_t count = 0;
    for (uint32_t i = 0; i < all->direction_count; i++) {
        if (all->directions[i].x > 0)
            ahead[count++] = i;
    }
    g_autoptr(Responses) half = responses_select(all, ahead, count);
    write_sofa("half.sofa", half, SOFA_PLAIN);
    g_auto(Outcome) whole = shell("earmap render half.sofa -o out.wav --period 1"),
                    part = shell("earmap render half.sofa -o out.wav --period 1 --seconds 0.2");
    check_contains(whole.errors, "at azimuth 180, elevation 0");
    check_that(whole.status == 0 && part.status == 0 && !*part.errors);
}

TEST(a_guessed_layout_is_said)
{
    write_set();
    write_tone(44100, 700, 4000);
    shell_do(FFMPEG " -i tone.wav -ac 4 bare.au -ac 4 mapped.wav");
    g_auto(Outcome) bare = shell("earmap render set.sofa bare.au -o out.wav"),
                    mapped = shell("earmap render set.sofa mapped.wav -o out.wav");
    check_contains(bare.errors, "guessed: azimuths 30, 330, 110, 250");
    check_that(bare.status == 0 && mapped.status == 0 && !*mapped.errors);
}

TEST(a_cut_off_file_of_any_format_is_refused)
{
    write_set();
    shell_do(FFMPEG
             " -f lavfi -i anoisesrc=d=3:r=44100 -rf64 always a.wav a.w64 a.aiff a.caf a.au a.ogg");
    for (const char *const *name =
             (const char *[]){"a.wav", "a.w64", "a.aiff", "a.caf", "a.au", "a.ogg", NULL};
         *name; name++) {
        shell_do("earmap render set.sofa %s -o out.wav --azimuth 0", *name);
        check_refused(1, "truncated",
                      "head -c $(($(wc -c <%s) - 300)) %s | earmap render set.sofa - -o out.wav",
                      *name, *name);
    }
}

RUN_TESTS(CASE(a_guessed_layout_is_said), CASE(a_cut_off_file_of_any_format_is_refused),
          CASE(a_still_source_is_the_plain_convolution_with_its_delay),
          CASE(a_moving_tone_at_another_rate_neither_clicks_nor_clips),
          CASE(bursts_need_no_input_and_bad_audio_is_refused),
          CASE(each_channel_comes_from_its_loudspeaker),
          CASE(loud_surround_does_not_clip_and_antiphase_is_not_silent),
          CASE(audio_that_states_no_length_is_played_whole),
          CASE(only_our_own_files_are_replaced_and_names_tell_the_format),
          CASE(a_path_that_leaves_the_set_draws_a_remark))
