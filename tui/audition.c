#include "tui/audition.h"

#include "audio/bass.h"
#include "audio/levelling.h"
#include "audio/synthesis.h"
#include "datasets/audio/playback.h"
#include "experiment/predictions.h"
#include "tui/app.h"
#include "tui/request.h"

#include <math.h>

/* Each has the request at the same place. */
enum { EARS_PREDICTED, EARS_MEAN, EARS_MEASURED, EARS_COUNT };
static const char *const EARS_NAMES[EARS_COUNT] = {"the predicted ears", "the mean ears",
                                                   "the measured ears"};

static const double STILL_S = 1.1, ORBIT_S = 4.7;

typedef struct Playing {
    Run *run;
    size_t subject, ears;
    Path path;
    Clip *clip;
    char *file; /* that it goes to, if it cannot be played */
} Playing;

static void playing_free(void *data)
{
    Playing *playing = data;
    g_free(playing->file);
    g_clear_pointer(&playing->run, run_free);
    g_clear_pointer(&playing->clip, clip_free);
    g_free(playing);
}

static const Head *await_head(const Playing *playing, const Work *work, GError **error)
{
    const void *value = run_await(playing->run, playing->ears, work, error);
    if (!value)
        return NULL;
    if (playing->ears == EARS_MEAN)
        return ((const TrainingSet *)value)->mean;
    if (playing->ears == EARS_MEASURED)
        return &((const Heads *)value)->at[playing->subject];
    const Predictions *predictions = value;
    for (size_t i = 0; i < predictions->subjects->len; i++) {
        if (g_array_index(predictions->subjects, uint32_t, i) == playing->subject)
            return &predictions->heads->at[i];
    }
    if (playing->subject == AUDITION_OUTSIDER)
        return predictions->heads->at;
    return fail_null(error, ERROR_DATA, "this method has no prediction for this subject");
}

/* As in a file for headphones, but only at the directions that the source passes. */
static Responses *responses_along(const Head *head, const Path *path, GError **error)
{
    enum { STEPS = 72 };
    uint32_t passed[STEPS];
    const size_t count = path->kind == PATH_STILL ? 1 : STEPS;
    for (size_t i = 0; i < count; i++)
        passed[i] =
            (uint32_t)direction_nearest(head->directions, head->count,
                                        path_direction(path, path->period_s * (double)i / STEPS));
    g_autoptr(Head) part = head_select(head, passed, count);
    head_equalize(part, head);
    head_set_bass(part);
    /* The workers may be busy, and this is a moment's work. */
    return synthesize(part, bass_itd_us(head), SPECTRUM_RATE_HZ, &(Work){0}, error);
}

static bool play(void *data, const Work *work, GError **error)
{
    Playing *playing = data;
    const Head *head = await_head(playing, work, error);
    g_autoptr(Responses) responses = head ? responses_along(head, &playing->path, error) : NULL;
    if (!responses)
        return false;
    playing->clip = clip_of_bursts(responses, &playing->path,
                                   playing->path.kind == PATH_STILL ? STILL_S : ORBIT_S, 0);
    return playback_play(playing->clip, work, error);
}

static bool save(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    const Playing *playing = data;
    return clip_write(playing->clip, playing->file, error);
}

static void tell_of_file(App *app, void *data)
{
    app_tell(app, TONE_GOOD, "Wrote %s. Play it on headphones.", ((const Playing *)data)->file);
}

static bool write_unplayed(App *app, const char *path, G_GNUC_UNUSED GError **error)
{
    static const TaskKind saving = {.work = save, .finish = tell_of_file, .free = playing_free};
    const Playing playing = {.clip = g_steal_pointer(&app->unplayed), .file = g_strdup(path)};
    app_start_task(app, &saving, g_memdup2(&playing, sizeof playing));
    return true;
}

static void offer_file(App *app, void *data, const GError *error)
{
    Playing *playing = data;
    if (error_is(error, ERROR_CANCELLED))
        return;
    if (!playing->clip || app->prompt) {
        app_tell(app, TONE_BAD, "%s", error->message);
        return;
    }
    g_clear_pointer(&app->unplayed, clip_free);
    app->unplayed = g_steal_pointer(&playing->clip);
    g_clear_pointer(&app->message, g_free);
    ask_where_to_write(app, "No sound. Write it as a WAV file to", error->message, "sound.wav",
                       write_unplayed);
}

static const TaskKind PLAYING = {.work = play,
                                 .failed = offer_file,
                                 .free = playing_free,
                                 .activity = "Playing",
                                 .only_reads = true};

void audition_stop(App *app)
{
    app_drop_tasks(app, &PLAYING);
}

void audition_follow(App *app, Audition *audition, const Settings *whole, size_t subject)
{
    const Settings settings = whole ? *whole : (Settings){0};
    const Request requests[EARS_COUNT] = {
        [EARS_PREDICTED] = {.stage = study_of(settings)->predictions, .settings = settings},
        [EARS_MEAN] = {.stage = &STAGE_TRAINING_EVERYWHERE, .settings = settings, .follows = true},
        [EARS_MEASURED] = {.stage = &STAGE_EVERYWHERE, .settings = settings, .follows = true}};
    const size_t count = subject == AUDITION_OUTSIDER ? EARS_MEASURED : EARS_COUNT;
    audition->subject = subject;
    keep_requested(app, &audition->run, requests, whole ? count : 0);
}

void audition_clear(Audition *audition)
{
    g_clear_pointer(&audition->run, run_free);
}

static Path path_for(Audition *audition, int key, Direction direction)
{
    if (key != '@')
        return (Path){.kind = PATH_STILL,
                      .azimuth_deg = direction_azimuth_deg(direction),
                      .elevation_deg = direction_elevation_deg(direction)};
    const PathKind kind = audition->goes_over ? PATH_OVER : PATH_AROUND;
    audition->goes_over = !audition->goes_over;
    return (Path){.kind = kind, .period_s = ORBIT_S};
}

static char *path_text(const Path *path)
{
    if (path->kind == PATH_AROUND)
        return g_strdup("round the head, to the left first");
    if (path->kind == PATH_OVER)
        return g_strdup("over the head and back");
    return g_strdup_printf("from azimuth %ld, elevation %ld",
                           lround(remainder(path->azimuth_deg, 360)), lround(path->elevation_deg));
}

void audition_press(App *app, Audition *audition, int key, Direction direction)
{
    const size_t count = audition->run ? run_length(audition->run) : 0;
    if (count == 0) {
        app_tell(app, TONE_PLAIN,
                 "There is nothing to hear here: go to a page that shows one listener.");
        return;
    }
    Request requests[EARS_COUNT];
    for (size_t i = 0; i < count; i++)
        requests[i] = *run_request(audition->run, i);
    audition->ears = (audition->ears + (key == 'A' ? count - 1 : 0)) % count;
    const Playing playing = {.run = run_start(app->engine, requests, count),
                             .subject = audition->subject,
                             .ears = audition->ears,
                             .path = path_for(audition, key, direction)};
    audition_stop(app);
    app_start_task(app, &PLAYING, g_memdup2(&playing, sizeof playing));
    g_autofree char *where = path_text(&playing.path);
    app_tell(app, TONE_PLAIN, "Noise %s, through %s.", where, EARS_NAMES[audition->ears]);
}
