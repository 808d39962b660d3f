#include "datasets/setting_input.h"

#include "datasets/csv/layout_file.h"
#include "datasets/external/plugin.h"
#include "experiment/layout.h"
#include "scores/score.h"

bool setting_take_with_remark(Settings *settings, const Setting *setting, const char *text,
                              char **remark, GError **error)
{
    if (setting == &SETTING_PROTOCOL || setting == &SETTING_METRICS) {
        if (!settings_parse(settings, setting, text, error))
            return false;
        *settings = protocol_add_scores(*settings);
        return true;
    }
    if (setting == &SETTING_PLUGIN) {
        g_autoptr(GString) line = g_string_new(text);
        g_string_replace(line, "\n", COMMAND_LINE_BREAK, 0);
        return settings_parse(settings, setting, line->str, error);
    }
    if (setting == &SETTING_DIRECTIONS)
        return settings_parse(settings, setting, text, error) &&
               settings_parse(settings, &SETTING_LAYOUT, *text ? "given" : "spread", error);
    if (setting != &SETTING_LAYOUT)
        return settings_parse(settings, setting, text, error);
    g_autoptr(GError) not_a_name = NULL;
    if (settings_parse(settings, setting, text, &not_a_name))
        return true;
    if (!g_file_test(text, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_USAGE, "%s, or a CSV file that exists", not_a_name->message);
    g_autoptr(Sheet) sheet = sheet_read(text, error);
    g_autofree char *listed = sheet ? layout_of_sheet(sheet, error) : NULL;
    if (listed && sheet->remark->len > 0)
        *remark = g_strdup(sheet->remark->str);
    return listed && setting_take(settings, &SETTING_DIRECTIONS, listed, error);
}

bool setting_take(Settings *settings, const Setting *setting, const char *text, GError **error)
{
    g_autofree char *remark = NULL;
    return setting_take_with_remark(settings, setting, text, &remark, error);
}
