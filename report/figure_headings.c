#include "report/figure_headings.h"

#include "experiment/study.h"
#include "report/annotations.h"

static void panel_free(void *panel)
{
    g_free(((Plot *)panel)->title);
    g_free(panel);
}

static char *whole_heading(const Plot *plot)
{
    return g_strjoin(", ", plot->title, plot->subtitle, NULL);
}

/* A title or a subtitle is a list, such as "Error by azimuth, left ear". */
static char **phrases_of(const Plot *plot, bool of_subtitle)
{
    const char *text = of_subtitle ? plot->subtitle : plot->title;
    return g_strsplit(text ? text : "", ", ", 0);
}

static bool all_say(const GPtrArray *plots, bool in_subtitle, const char *phrase)
{
    for (size_t i = 0; i < plots->len; i++) {
        g_auto(GStrv) phrases = phrases_of(plots->pdata[i], in_subtitle);
        if (!g_strv_contains((const char *const *)phrases, phrase))
            return false;
    }
    return true;
}

/* Such as "(a) left ear". */
static char *lettered_heading(const GPtrArray *plots, size_t index)
{
    GString *heading = g_string_new(NULL);
    g_string_printf(heading, "(%c)", 'a' + (int)(index % 26));
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int is_subtitle = 0; is_subtitle <= 1; is_subtitle++) {
        g_auto(GStrv) phrases = phrases_of(plots->pdata[index], is_subtitle);
        for (char **phrase = phrases; *phrase; phrase++) {
            if (!all_say(plots, is_subtitle, *phrase) && g_hash_table_add(said, g_strdup(*phrase)))
                g_string_append_printf(heading, "%s %s", g_hash_table_size(said) > 1 ? "," : "",
                                       *phrase);
        }
    }
    return g_string_free(heading, false);
}

static char *warning_for(const GPtrArray *plots, const char *source)
{
    bool is_leaked = false;
    for (size_t i = 0; i < plots->len; i++) {
        g_autofree char *heading = whole_heading(plots->pdata[i]);
        is_leaked |= strstr(heading, "LEAKED") != NULL;
    }
    return g_strconcat(strstr(source, DATA_SIMULATED) ? "Simulated data. " : "",
                       is_leaked ? "LEAKED: trained on test subjects." : "", NULL);
}

Headed headed_new(const GPtrArray *plots, const char *source, bool is_for_print)
{
    const char *subtitle = plots_shared_subtitle(plots);
    g_autofree char *first = whole_heading(plots->pdata[0]),
                    *description = g_strconcat(first, ". Data: ", source, NULL);
    Headed headed = {.panels = g_ptr_array_new_with_free_func(panel_free),
                     .description = text_printable(description)};
    for (size_t i = 0; i < plots->len; i++) {
        Plot *panel = g_memdup2(plots->pdata[i], sizeof(Plot));
        if (is_for_print)
            panel->title = plots->len > 1 ? lettered_heading(plots, i) : NULL;
        else
            panel->title = g_strdup(panel->title);
        if (subtitle || is_for_print)
            panel->subtitle = NULL;
        g_ptr_array_add(headed.panels, panel);
    }
    if (is_for_print)
        headed.foot = warning_for(plots, source);
    else if (subtitle)
        headed.foot = g_strconcat(subtitle, ". Data: ", source, NULL);
    else
        headed.foot = g_strconcat("Data: ", source, NULL);
    return headed;
}

void headed_clear(Headed *headed)
{
    g_ptr_array_unref(headed->panels);
    g_free(headed->foot);
    g_free(headed->description);
}
