#include "report/figure_headings.h"

static void panel_free(void *panel)
{
    g_free(((Plot *)panel)->title);
    g_free(panel);
}

static char *whole_heading(const Plot *plot)
{
    return g_strjoin(", ", plot->title, plot->subtitle, NULL);
}

/* A title and its subtitle are lists, such as "SD by azimuth, left ear". */
static char **phrases_of(const Plot *plot)
{
    g_autofree char *heading = whole_heading(plot);
    return g_strsplit(heading, ", ", 0);
}

static bool all_say(const GPtrArray *plots, const char *phrase)
{
    for (size_t i = 0; i < plots->len; i++) {
        g_auto(GStrv) phrases = phrases_of(plots->pdata[i]);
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
    g_auto(GStrv) phrases = phrases_of(plots->pdata[index]);
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **phrase = phrases; *phrase; phrase++) {
        if (!all_say(plots, *phrase) && g_hash_table_add(said, *phrase))
            g_string_append_printf(heading, "%s %s", g_hash_table_size(said) > 1 ? "," : "",
                                   *phrase);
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
    return g_strconcat(strstr(source, "simulated") ? "Simulated data. " : "",
                       is_leaked ? "LEAKED: trained on test subjects." : "", NULL);
}

/* NULL unless there are several plots, and all have the same. */
static const char *shared_subtitle(const GPtrArray *plots)
{
    const Plot *const *each = (const void *)plots->pdata;
    for (size_t i = 1; i < plots->len; i++) {
        if (g_strcmp0(each[i]->subtitle, each[0]->subtitle) != 0)
            return NULL;
    }
    return plots->len > 1 ? each[0]->subtitle : NULL;
}

Headed headed_new(const GPtrArray *plots, const char *source, bool is_for_print)
{
    const char *subtitle = shared_subtitle(plots);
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
