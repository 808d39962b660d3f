#include "datasets/play_command.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The range of sofalizer's gain. */
enum { LEAST_GAIN_DB = -20, MOST_GAIN_DB = 40 };

static char *escape(const char *text, const char *special)
{
    GString *escaped = g_string_new(NULL);
    for (; *text; text++) {
        if (strchr(special, *text) || g_ascii_isspace(*text))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, false);
}

/* ffmpeg unescapes twice: as it splits the graph into filters, and a filter into options. */
static char *filter_value(const char *text)
{
    g_autofree char *option = escape(text, "\\':");
    return escape(option, "\\'[],;");
}

#define PLAYER "ffplay -nodisp -autoexit"

char *play_command_for_sofa(const char *path, double gain_db)
{
    g_autofree char *value = filter_value(path);
    g_autoptr(GString) graph = g_string_new(NULL);
    g_string_printf(graph, "sofalizer=sofa=%s", value);
    if (gain_db != 0)
        g_string_append_printf(graph, ":gain=%ld",
                               lround(CLAMP(gain_db, LEAST_GAIN_DB, MOST_GAIN_DB)));
    g_autofree char *quoted = g_shell_quote(graph->str);
    return g_strdup_printf(PLAYER " -af %s song.flac", quoted);
}

/* ffplay cannot open 14 channels itself. The headphone filter takes 3 dB off for each channel, and
 * wants the left ear first in each pair. */
char *play_command_for_hesuvi(const char *path, double rate_hz)
{
    g_autofree char *address = g_strconcat("file:", path, NULL), *quoted = g_shell_quote(address);
    return g_strdup_printf("ffmpeg -v error -i song.flac -i %s -lavfi "
                           "'[0:a]aformat=r=%ld:cl=stereo[s];[1]pan=4c|c0=c0|c1=c1|c2=c8|c3=c7[h];"
                           "[s][h]headphone=FL|FR:hrir=multich:gain=6' -f wav - | " PLAYER " -",
                           quoted, lround(rate_hz));
}
