#include "datasets/registration.h"

#include "datasets/locate.h"
#include "datasets/simulated.h"

/* A setting is one line, and tabs part the names in a list. */
static char *registered_name(const char *folder)
{
    if (!folder)
        return g_strdup(DATA_SIMULATED);
    return g_strdelimit(g_canonicalize_filename(folder, NULL), DATABASE_SEPARATOR "\n", '?');
}

const Dataset *dataset_register(Engine *engine, Dataset *dataset, Settings *settings,
                                const Setting *setting)
{
    g_autofree char *name = registered_name(dataset->folder);
    *settings = settings_with(*settings, setting, name);
    return engine_register(engine, name, dataset, (GDestroyNotify)dataset_free);
}

static const Dataset *open_named(Engine *engine, const char *given, Settings settings,
                                 GError **error)
{
    const bool is_simulated =
        g_str_equal(given, DATA_SIMULATED) &&
        (engine_data(engine, given) || !g_file_test(given, G_FILE_TEST_IS_DIR));
    g_autofree char *folder = is_simulated ? NULL : locate_folder(given);
    g_autofree char *name = registered_name(folder);
    if (engine_data(engine, name))
        return engine_data(engine, name);
    Dataset *dataset =
        folder
            ? locate_open(folder, error)
            : simulated_open(MAX(settings_count(settings, &SETTING_SUBJECTS), SIMULATED_SUBJECTS));
    return dataset ? engine_register(engine, name, dataset, (GDestroyNotify)dataset_free) : NULL;
}

bool databases_open(Engine *engine, Settings *settings, GPtrArray *datasets, GError **error)
{
    const Setting *const parts[] = {&SETTING_DATA, &SETTING_TEST_ON, &SETTING_ALSO_TRAIN};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_auto(GStrv) names = g_strsplit(settings_text(*settings, parts[i]), DATABASE_SEPARATOR, 0);
        for (char **name = names; *name; name++) {
            const Dataset *dataset = open_named(engine, *name, *settings, error);
            if (!dataset)
                return false;
            if (datasets && !g_ptr_array_find(datasets, dataset, NULL))
                g_ptr_array_add(datasets, (void *)dataset);
            g_free(*name);
            *name = registered_name(dataset->folder);
        }
        g_autofree char *joined = g_strjoinv(DATABASE_SEPARATOR, names);
        *settings = settings_with(*settings, parts[i], joined);
    }
    return true;
}
