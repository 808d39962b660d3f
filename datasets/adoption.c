#include "datasets/adoption.h"

const Dataset *dataset_adopt(Engine *engine, Dataset *dataset, Settings *settings,
                             const Setting *setting)
{
    /* A setting is one line, and tabs part the names in a list. */
    g_autofree char *name =
        dataset->folder ? g_strdelimit(g_canonicalize_filename(dataset->folder, NULL), "\t\n", '?')
                        : g_strdup(DATA_SIMULATED);
    *settings = settings_with(*settings, setting, name);
    return engine_adopt(engine, name, dataset, (GDestroyNotify)dataset_free);
}
