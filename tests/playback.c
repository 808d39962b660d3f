/* Sound, as a real PulseAudio with a null sink receives it. */
#include "datasets/audio/playback.h"
#include "hrtf/itd.h"
#include "tests/support/audio.h"
#include "tests/support/sofa_files.h"
#include "tests/support/tmux.h"

#include <signal.h>
#include <sys/wait.h>

#define EXPLORER "earmap --simulated --subjects 4 --folds 2 --conditions ridge"

static const double SAFE_PEAK = 0.1;

static Clip *clip_from(const Responses *set, double azimuth_deg, double gain_db)
{
    return clip_of_bursts(set, &(Path){.azimuth_deg = azimuth_deg}, 0.7, gain_db);
}

static Matrix frames_of(const Clip *clip)
{
    return (Matrix){clip->frames, clip->length, EAR_COUNT, EAR_COUNT};
}

TEST(a_clip_is_safe_and_equally_loud_whatever_the_set)
{
    g_autoptr(Responses) set = simulated_responses(0, 7);
    g_autoptr(Clip) usual = clip_from(set, 80, 0);
    for (size_t i = 0; i < set->samples.rows * set->samples.stride; i++)
        set->samples.data[i] *= 1000;
    g_autoptr(Clip) loud = clip_from(set, 80, 0), most = clip_from(set, 80, 99);
    check_near(audio_energy(frames_of(loud)) / audio_energy(frames_of(usual)), 1, 1e-3);
    check_between(audio_peak(frames_of(most)), 0.2, 0.8);
    for (int azimuth_deg = 0; azimuth_deg < 360; azimuth_deg += 40) {
        g_autoptr(Clip) clip = clip_from(set, azimuth_deg, CLIP_ROVE_DB);
        const Matrix frames = frames_of(clip);
        check_between(audio_peak(frames), 0.02, SAFE_PEAK);
        check_between(audio_peak(matrix_rows(frames, 0, 200)), 0, audio_peak(frames) / 5);
        check_between(audio_peak(matrix_rows(frames, frames.rows - 200, 200)), 0,
                      audio_peak(frames) / 5);
    }
    /* Sound that is nearly all bass counts for little, and must not be raised without limit. */
    for (size_t i = 0; i < set->samples.rows * set->samples.stride; i++)
        set->samples.data[i] = i % set->samples.stride < set->samples.cols ? 1 : 0;
    g_autoptr(Clip) boomy = clip_from(set, 80, CLIP_ROVE_DB);
    check_between(audio_peak(frames_of(boomy)), 0.02, SAFE_PEAK);
}

static void use_own_socket(void)
{
    g_autofree char *folder = g_get_current_dir(),
                    *server = g_strdup_printf("unix:%s/pulse.socket", folder);
    g_setenv("PULSE_SERVER", server, true);
}

TEST(with_no_server_the_key_offers_a_file)
{
    use_own_socket();
    tmux_start(80, 24, EXPLORER);
    tmux_expect("finished");
    tmux_keys("7 Tab");
    tmux_expect("Your left ear");
    tmux_keys("Left Left Left Left Left Left Left Left Left a");
    tmux_expect("sound server[\\s\\S]*WAV file");
    tmux_keys("Enter");
    tmux_expect("Wrote sound.wav");
    g_auto(Matrix) frames = read_audio("sound.wav");
    check_between(audio_peak(frames), 0.02, SAFE_PEAK);
    tmux_keys("a");
    tmux_expect("WAV file to");
    tmux_keys("Enter");
    tmux_expect("sound.wav exists");
    tmux_keys("Enter");
    tmux_expect("Wrote sound.wav");
}

#ifdef HAVE_LIBPULSE
enum { RATE_HZ = 44100 };
static GPid server, recorder;

static GPid start(const char *command)
{
    GPid pid = 0;
    const char *arguments[] = {"/bin/sh", "-c", command, NULL};
    check_that(g_spawn_async(NULL, (char **)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                             &pid, NULL));
    return pid;
}

static void stop(GPid *pid)
{
    if (*pid && kill(*pid, SIGTERM) == 0)
        waitpid(*pid, NULL, 0);
    *pid = 0;
}

static void await_shell(const char *condition)
{
    shell_do("n=0; until %s; do n=$((n + 1)); test $n -lt %d || exit 1; sleep 0.05; done",
             condition, patience_ms() / 50);
}

static void start_server(void)
{
    g_autofree char *program = g_find_program_in_path("pulseaudio");
    if (!program) {
        g_clear_pointer(&program, g_free);
        skip();
    }
    use_own_socket();
    server =
        start("DBUS_SESSION_BUS_ADDRESS=disabled: PULSE_RUNTIME_PATH=$PWD/run "
              "PULSE_STATE_PATH=$PWD/run exec pulseaudio -n --daemonize=no --exit-idle-time=-1 "
              "--use-pid-file=no --realtime=no --high-priority=no -L 'module-null-sink "
              "sink_name=null format=float32le rate=44100 norewinds=1' "
              "-L \"module-native-protocol-unix socket=$PWD/pulse.socket auth-anonymous=1\" "
              "2>server.log");
    await_shell("pactl info >/dev/null 2>&1");
    recorder = start("exec parec -d null.monitor --format=float32ne --rate=44100 --channels=2 "
                     "--latency-msec=20 >heard.raw");
    await_shell("test -s heard.raw");
}

static int stop_all(void **state)
{
    stop(&recorder);
    stop(&server);
    shell_do("rm -f heard.raw pulse.socket");
    return tmux_stop(state);
}

/* The frames that are not silent, of those recorded since `*mark`, which moves on. */
static Responses *heard_since(size_t *mark)
{
    /* Until a tenth of a second more is in the file. */
    shell_do("size=$(wc -c <heard.raw); until test $(wc -c <heard.raw) -gt $((size + 36000)); do "
             "sleep 0.02; done");
    g_autofree char *bytes = NULL;
    size_t size = 0, count = 0;
    check_that(g_file_get_contents("heard.raw", &bytes, &size, NULL));
    const float *samples = (const void *)bytes;
    const size_t end = size / (EAR_COUNT * sizeof(float));
    Responses *heard = responses_new(g_new0(Direction, 1), 1, end - *mark + 1, RATE_HZ);
    for (size_t i = *mark; i < end; i++) {
        if (fabsf(samples[2 * i]) + fabsf(samples[2 * i + 1]) < 1e-6F)
            continue;
        responses_at(heard, EAR_LEFT, 0)[count] = samples[2 * i];
        responses_at(heard, EAR_RIGHT, 0)[count++] = samples[2 * i + 1];
    }
    heard->samples.cols = count;
    *mark = end;
    return heard;
}

static double seconds_of(const Responses *heard)
{
    return (double)heard->samples.cols / RATE_HZ;
}

static double ild_db(const Responses *set, size_t direction)
{
    return 10 * log10(responses_energy(set, EAR_LEFT, direction) /
                      responses_energy(set, EAR_RIGHT, direction));
}

static double peak_of(const Responses *heard)
{
    return audio_peak((Matrix){heard->samples.data, heard->samples.rows, heard->samples.stride,
                               heard->samples.stride});
}

static void await_streams(int count)
{
    g_autofree char *condition =
        g_strdup_printf("test $(pactl list short sink-inputs | wc -l) = %d", count);
    await_shell(condition);
}

TEST(what_is_played_has_the_direction_level_and_length_of_the_clip)
{
    start_server();
    g_autoptr(Responses) set = simulated_responses(0, 1);
    size_t mark = 0;
    for (int azimuth_deg = 80; azimuth_deg < 360; azimuth_deg += 250) {
        g_autoptr(Clip) clip = clip_from(set, azimuth_deg, 0);
        g_autoptr(GError) error = NULL;
        check(playback_play(clip, &ALONE, &error), "%s", error->message);
        g_autoptr(Responses) heard = heard_since(&mark);
        const size_t direction = direction_nearest(set->directions, set->direction_count,
                                                   direction_from_spherical(azimuth_deg, 0));
        g_autoptr(ItdMeter) wanted = itd_meter_new(set), found = itd_meter_new(heard);
        check_near(ild_db(heard, 0), ild_db(set, direction), 0.5);
        check_near(itd_meter_read_us(found, 0), itd_meter_read_us(wanted, direction), 80);
        check_near((responses_energy(heard, EAR_LEFT, 0) + responses_energy(heard, EAR_RIGHT, 0)) /
                       audio_energy(frames_of(clip)),
                   1, 0.05);
        check_between(seconds_of(heard), 0.55, 0.63);
    }
}

TEST(the_explorer_sounds_only_on_a_key_and_stops_when_suspended_or_ended)
{
    start_server();
    size_t mark = 0;
    tmux_start(80, 24, EXPLORER);
    tmux_expect("finished");
    tmux_keys("7");
    tmux_expect("Your left ear");
    g_autoptr(Responses) before = heard_since(&mark);
    check_that(seconds_of(before) == 0);
    shell_do("! pactl list clients | grep -q earmap\\\"");
    tmux_keys("A");
    tmux_expect("through the mean ears");
    await_streams(1);
    await_streams(0);
    g_autoptr(Responses) mean = heard_since(&mark);
    check_between(peak_of(mean), 0.02, SAFE_PEAK);
    check_between(seconds_of(mean), 0.8, 1);

    /* A whole orbit has 3.6 s of noise. */
    tmux_keys("@");
    await_streams(1);
    tmux_keys("C-z");
    tmux_expect("Stopped");
    shell_do("sleep 1");
    tmux_type("fg");
    await_streams(0);
    g_autoptr(Responses) suspended = heard_since(&mark);
    check_between(seconds_of(suspended), 0, 3);
    tmux_expect("Your left ear");
    tmux_keys("@");
    await_streams(1);
    tmux_keys("q");
    tmux_expect_exit(0);
    await_streams(0);
}

/* Answers the check of left and right by what the server received. */
static void answer_sides(size_t *mark)
{
    for (int check = 1; check <= 3; check++) {
        g_autofree char *title = g_strdup_printf("Left or right: %d", check);
        tmux_expect(title);
        g_autoptr(Responses) heard = heard_since(mark);
        while (seconds_of(heard) == 0) {
            responses_free(heard);
            heard = heard_since(mark);
        }
        const bool is_left = responses_energy(heard, EAR_RIGHT, 0) == 0;
        check_that(is_left || responses_energy(heard, EAR_LEFT, 0) == 0);
        await_streams(0);
        responses_free(heard_since(mark));
        tmux_keys(is_left ? "Left" : "Right");
    }
}

TEST(a_listening_test_keeps_each_answer_as_it_is_given)
{
    start_server();
    g_autoptr(Responses) set = simulated_responses(0, 1);
    write_sofa("secret.sofa", set, SOFA_PLAIN);
    size_t mark = 0;
    tmux_start(80, 24, "earmap listen secret.sofa secret.sofa --trials 3 -o trials.csv");
    tmux_expect("Level check");
    g_autoptr(Responses) before = heard_since(&mark);
    check_that(seconds_of(before) == 0);
    tmux_keys("Up");
    await_streams(1);
    await_streams(0);
    g_autoptr(Responses) first = heard_since(&mark);
    check_between(peak_of(first), 0.01, SAFE_PEAK);
    tmux_keys("Enter");
    answer_sides(&mark);
    for (size_t i = 0; i < 6; i++)
        tmux_keys("Enter Enter");
    tmux_expect("Ready");
    tmux_keys("Enter");
    g_autofree char *screen = tmux_await("Trial: 1 of 6");
    check_that(!strstr(screen, "secret"));
    tmux_keys("Up Up Up Left Enter Down Right Right Enter");
    tmux_expect("Trial: 3 of 6");
    g_autofree char *answers =
        shell_output("cut -d , -f 3,9,10 trials.csv | tr -d '\\r' | tail -n +2");
    assert_string_equal(answers, "no,15.00,0.00\nno,-30.00,120.00\n");
    tmux_keys("Enter Enter Enter Enter");
    tmux_expect("secret.sofa \\(2\\) +3[\\s\\S]*cannot tell");
    tmux_keys("q");
    tmux_expect_exit(0);
    shell_do("test $(wc -l <trials.csv) = 7");
}

#define SERVER_CASES                                                                               \
    cmocka_unit_test_teardown(what_is_played_has_the_direction_level_and_length_of_the_clip,       \
                              stop_all),                                                           \
        cmocka_unit_test_teardown(                                                                 \
            the_explorer_sounds_only_on_a_key_and_stops_when_suspended_or_ended, stop_all),        \
        cmocka_unit_test_teardown(a_listening_test_keeps_each_answer_as_it_is_given, stop_all),
#else
#define SERVER_CASES
#endif

RUN_TESTS(SERVER_CASES CASE(a_clip_is_safe_and_equally_loud_whatever_the_set),
          SCREEN_CASE(with_no_server_the_key_offers_a_file))
