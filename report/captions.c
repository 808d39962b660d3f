#include "report/captions.h"

#include "experiment/layout.h"
#include "experiment/predictions.h"
#include "experiment/protocol.h"
#include "report/text.h"

static void append_databases(GString *text, const char *lead, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, DATABASE_SEPARATOR, 0);
    for (char **name = each; *name; name++) {
        g_autofree char *base = g_filename_display_basename(*name);
        g_string_append_printf(text, "%s%s", name == each ? lead : " and ", base);
    }
}

char *split_caption(const Study *study, Settings settings)
{
    GString *text = g_string_new(NULL);
    if (crosses_laboratories(settings))
        append_databases(text, "trained on ", settings_text(settings, &SETTING_DATA));
    else if (study->leaves_one_out)
        g_string_append(text, "leaving one out");
    else if (settings_number(settings, &SETTING_ONLY_FOLD))
        g_string_printf(text, "fold %d of %d", settings_number(settings, &SETTING_ONLY_FOLD),
                        settings_number(settings, &SETTING_FOLDS));
    else
        g_string_printf(text, "%d folds", settings_number(settings, &SETTING_FOLDS));
    append_databases(text, ", also trained on ", settings_text(settings, &SETTING_ALSO_TRAIN));
    if (settings_switch(settings, &SETTING_LEAK))
        g_string_assign(text, "LEAKED");
    return g_string_free(text, false);
}

char *design_caption(const Result *result)
{
    const Settings settings = result->settings;
    g_autofree char *split = split_caption(result->study, settings);
    GString *text = g_string_new(split);
    if (protocol_is_lap(settings))
        g_string_append(text, ", LAP protocol");
    else if (study_has(result->study, &SETTING_LAYOUT))
        g_string_append_printf(text, ", %s layout", settings_text(settings, &SETTING_LAYOUT));
    if (wants_natural_contrast(settings))
        g_string_append(text, ", natural contrast");
    return g_string_free(text, false);
}

char *result_caption(const Result *result, const char *ears)
{
    const size_t subjects = result_scored_subjects(result);
    g_autofree char *design = design_caption(result);
    return g_strdup_printf("%zu subject%s%s, %s, %s", subjects, plural(subjects),
                           result_is_whole(result) ? "" : " so far", ears, design);
}

char *fold_caption(Settings settings)
{
    return g_strdup_printf("%s, fold %d", method_of(settings)->choice.label,
                           settings_number(settings, &SETTING_FOLD) + 1);
}

double grid_leftward_deg(const Grid *grid, size_t direction)
{
    return 0.0 - grid_azimuth_deg(grid, direction);
}

double grid_axis_deg(const Grid *grid, bool is_azimuth, size_t index)
{
    return is_azimuth ? 0.0 - grid->azimuths_deg[index] : grid->elevations_deg[index];
}

char *grid_caption(const Grid *grid, size_t direction)
{
    return g_strdup_printf("Interaural azimuth %g, elevation %g",
                           grid_leftward_deg(grid, direction), grid_elevation_deg(grid, direction));
}
