#include "datasets/audio/render.h"
#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"

#include <math.h>

static const Option OPTION_AZIMUTH = {
    "azimuth", "DEG", .help = "Where the source is or starts: 0 is ahead and 90 on the left"};
static const Option OPTION_ELEVATION = {"elevation", "DEG",
                                        .help = "Likewise: 0 is level and 90 above"};
static const Option OPTION_PATH = {
    "path", "NAME", .help = "still, around or over; around unless a direction is given"};
static const Option OPTION_PERIOD = {"period", "S",
                                     .help = "Seconds that the path takes; 8 by default"};
static const Option OPTION_SECONDS = {"seconds", "S",
                                      .help = "Length of the noise bursts; one period by default"};

static bool read_path(const Invocation *invocation, Path *path, GError **error)
{
    static const char *const kinds[] = {"still", "around", "over", NULL};
    const bool is_placed = invocation_text(invocation, OPTION_AZIMUTH.name) ||
                           invocation_text(invocation, OPTION_ELEVATION.name);
    size_t kind = is_placed ? PATH_STILL : PATH_AROUND;
    *path = (Path){.period_s = 8};
    const bool is_read =
        invocation_word(invocation, OPTION_PATH.name, kinds, &kind, error) &&
        invocation_number(invocation, OPTION_AZIMUTH.name, -360, 360, &path->azimuth_deg, error) &&
        invocation_number(invocation, OPTION_ELEVATION.name, -90, 90, &path->elevation_deg,
                          error) &&
        invocation_number(invocation, OPTION_PERIOD.name, 0.5, 3600, &path->period_s, error);
    path->kind = (PathKind)kind;
    return is_read;
}

static void remark_on_gap(const Responses *responses, const Path *path)
{
    const Direction wanted = direction_from_spherical(path->azimuth_deg, path->elevation_deg);
    const Direction nearest = responses->directions[direction_nearest(
        responses->directions, responses->direction_count, wanted)];
    if (direction_angle(wanted, nearest) > 15 * G_PI / 180)
        remark("the nearest direction in the file is azimuth %.0f, elevation %.0f",
               direction_azimuth_deg(nearest), direction_elevation_deg(nearest));
}

static bool audition(const Invocation *invocation, GError **error)
{
    const char *set = invocation->operands[0], *audio = invocation->operands[1];
    const char *target = invocation_output(invocation, (const char *[]){set, audio}, 2, error);
    Path path;
    if (!target || !read_path(invocation, &path, error))
        return false;
    if (audio && invocation_text(invocation, OPTION_SECONDS.name))
        return fail(error, ERROR_USAGE, "--seconds is for the noise bursts; %s is played whole",
                    audio);
    double seconds = path.period_s, gain_db = 0;
    if (!invocation_number(invocation, OPTION_SECONDS.name, 0.1, 3600, &seconds, error))
        return false;
    g_autoptr(Responses) responses = locate_read_file(set, error);
    g_autoptr(Sound) sound = !responses ? NULL
                             : audio    ? sound_open(audio, error)
                                        : sound_of_bursts(seconds, (int)lround(responses->rate_hz));
    if (!sound)
        return false;
    if (responses->remark)
        remark("%s: %s", set, responses->remark);
    remark_on_gap(responses, &path);
    g_auto(ProgressLine) line = {"render", 0};
    if (!render(responses, sound, &path, target,
                &(Work){.report = progress_report, .listener = &line}, &gain_db, error))
        return false;
    progress_clear(&line);
    g_autofree char *lowered =
        gain_db < 0 ? g_strdup_printf(", lowered by %.1f dB so that it does not clip", -gain_db)
                    : g_strdup("");
    g_autofree char *summary =
        g_strdup_printf("Wrote %s: %.1f s%s. Listen on headphones.", target,
                        (double)sound_length(sound) / sound_rate_hz(sound), lowered);
    print_paragraph(FORMAT_TABLE, summary);
    return true;
}

const Command COMMAND_RENDER = {
    "render",
    "Play audio or noise bursts through a SOFA file, into a binaural WAV",
    "SOFA [AUDIO]",
    1,
    2,
    .options = {&OPTION_OUTPUT, &OPTION_AZIMUTH, &OPTION_ELEVATION, &OPTION_PATH, &OPTION_PERIOD,
                &OPTION_SECONDS},
    .run = audition,
};
