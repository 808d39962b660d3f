#include "datasets/setting_input.h"

#include "datasets/csv/layout_file.h"

bool setting_take(const Setting *setting, const char *text, Settings *settings, GError **error)
{
    const Setting *layout = setting_named("layout"), *directions = setting_named("directions");
    if (setting == directions)
        return setting_parse(directions, text, settings, error) &&
               setting_parse(layout, *text ? "given" : "spread", settings, error);
    if (setting != layout)
        return setting_parse(setting, text, settings, error);
    g_autoptr(GError) not_a_name = NULL;
    if (setting_parse(layout, text, settings, &not_a_name))
        return true;
    if (!g_file_test(text, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_USAGE, "%s, or a CSV file that exists", not_a_name->message);
    g_autoptr(Sheet) sheet = sheet_read(text, error);
    g_autofree char *listed = sheet ? layout_of_sheet(sheet, error) : NULL;
    return listed && setting_take(directions, listed, settings, error);
}
