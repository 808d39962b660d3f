#include "datasets/audio/render.h"
#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"

#include <math.h>

static const Option OPTION_AZIMUTH = {
    "azimuth",      "DEG",       "Where the source is or starts: 0 is ahead and 90 on the left",
    .initial = "0", .min = -360, .max = 360};
static const Option OPTION_ELEVATION = {
    "elevation",    "DEG",      "How high it is or starts: 0 is level with the ears and 90 above",
    .initial = "0", .min = -90, .max = 90};
static const Option OPTION_PATH = {"path", "NAME",
                                   "How the source moves: still, around or over the head",
                                   .initial = "around, but still if a direction is given",
                                   .words = WORD_LIST("still", "around", "over")};
static const Option OPTION_PERIOD = {"period",       "S",        "Seconds that the path takes",
                                     .initial = "8", .min = 0.5, .max = 3600};
static const Option OPTION_SECONDS = {
    "seconds",
    "S",
    "Seconds of noise bursts, which are played if there is no AUDIO",
    .initial = "one period",
    .min = 0.1,
    .max = 3600};

/* A direction further than this from the one wanted is heard as another place. The
 * thousandth keeps rounding from tipping a ring of 30-degree steps over it. */
static const double NOTABLE_MISS_DEG = 15.001;

static bool is_placed(const Invocation *invocation)
{
    return option_text(invocation, &OPTION_AZIMUTH) || option_text(invocation, &OPTION_ELEVATION);
}

static Path path_of(const Invocation *invocation)
{
    const PathKind usual = is_placed(invocation) ? PATH_STILL : PATH_AROUND;
    return (Path){.kind = (PathKind)option_choice(invocation, &OPTION_PATH, usual),
                  .azimuth_deg = option_number(invocation, &OPTION_AZIMUTH, 0),
                  .elevation_deg = option_number(invocation, &OPTION_ELEVATION, 0),
                  .period_s = option_number(invocation, &OPTION_PERIOD, 8)};
}

static bool asks_for_one_source(const Invocation *invocation)
{
    return is_placed(invocation) || option_text(invocation, &OPTION_PATH) ||
           option_text(invocation, &OPTION_PERIOD);
}

static Path *place_on_path(Sound *sound, const Path *path, GError **error)
{
    bool is_cancelling = false;
    if (!sound_mix_down(sound, &is_cancelling, error))
        return NULL;
    if (is_cancelling)
        remark("the channels would cancel each other in a mix, so the loudest is played alone");
    return g_memdup2(path, sizeof *path);
}

static void remark_on_guess(const double *azimuths_deg, size_t count)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(list, "%s%g", i ? ", " : "", fmod(azimuths_deg[i] + 360, 360));
    remark("the file has no channel layout, so the usual one for %zu channels was guessed: "
           "azimuths %s",
           count, list->str);
}

static Path *place_at_loudspeakers(const Sound *sound, GError **error)
{
    g_autofree double *azimuths_deg = g_new(double, sound_channels(sound));
    bool is_guessed = false;
    if (!sound_loudspeakers(sound, azimuths_deg, &is_guessed, error))
        return NULL;
    if (is_guessed)
        remark_on_guess(azimuths_deg, sound_channels(sound));
    Path *paths = g_new(Path, sound_channels(sound));
    for (size_t i = 0; i < sound_channels(sound); i++)
        paths[i] = (Path){.kind = PATH_STILL, .azimuth_deg = azimuths_deg[i]};
    return paths;
}

static void report(const Scene *scene, const Rendering *rendering, const char *target)
{
    const size_t channels = sound_channels(scene->sound);
    const Miss miss =
        paths_worst_miss(scene->paths, channels, rendering->seconds, scene->responses);
    if (miss.angle_deg > NOTABLE_MISS_DEG)
        remark("the sound leaves the directions that the SOFA file has: at azimuth %.0f, elevation "
               "%.0f, the "
               "nearest direction in the file is azimuth %.0f, elevation %.0f",
               direction_azimuth_deg(miss.wanted), direction_elevation_deg(miss.wanted),
               direction_azimuth_deg(miss.nearest), direction_elevation_deg(miss.nearest));
    g_autoptr(GString) summary = g_string_new(NULL);
    g_string_printf(summary, "Wrote %s: %.1f s", target, rendering->seconds);
    if (channels > 1)
        g_string_append_printf(summary, " from %zu virtual loudspeakers", channels);
    if (rendering->lowered_db > 0)
        g_string_append_printf(summary, ", lowered by %.1f dB so that it does not clip",
                               rendering->lowered_db);
    g_string_append(summary, ". Listen on headphones.");
    print_paragraph(FORMAT_TABLE, summary->str);
}

static bool audition(const Invocation *invocation, GError **error)
{
    const char *set = invocation->operands[0], *audio = invocation->operands[1];
    if (audio && option_text(invocation, &OPTION_SECONDS))
        return fail(error, ERROR_USAGE, "--seconds is for the noise bursts; %s is played whole",
                    audio);
    const char *target = invocation_output(invocation, error);
    if (!target || !render_check_target(target, option_text(invocation, &OPTION_FORCE), error))
        return false;
    g_autoptr(Responses) responses = locate_read_file(set, error);
    if (!responses)
        return false;
    const Path path = path_of(invocation);
    const double seconds = option_number(invocation, &OPTION_SECONDS, path.period_s);
    g_autoptr(Sound) sound = audio ? sound_open(audio, error)
                                   : sound_of_bursts(seconds, (int)lround(responses->rate_hz));
    if (!sound)
        return false;
    if (responses->remark)
        remark("%s: %s", set, responses->remark);
    g_autofree Path *paths = sound_channels(sound) == 1 || asks_for_one_source(invocation)
                                 ? place_on_path(sound, &path, error)
                                 : place_at_loudspeakers(sound, error);
    const Scene scene = {.responses = responses, .sound = sound, .paths = paths};
    g_auto(ProgressLine) line = {.label = "render"};
    Rendering rendering;
    if (!paths || !render(&scene, target, &(Work){.report = progress_report, .listener = &line},
                          &rendering, error))
        return false;
    progress_clear(&line);
    report(&scene, &rendering, target);
    return true;
}

const Command COMMAND_RENDER = {
    .name = "render",
    .summary = "Turn audio into a file for headphones, through a SOFA file",
    .operands = "SOFA [AUDIO]",
    .min_operands = 1,
    .max_operands = 2,
    .options = {&OPTION_OUTPUT, &OPTION_AZIMUTH, &OPTION_ELEVATION, &OPTION_PATH, &OPTION_PERIOD,
                &OPTION_SECONDS, &OPTION_FORCE},
    .run = audition,
};
