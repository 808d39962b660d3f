/* Settings as a JSON object, by name. Numbers are numbers, and switches are true or false. */
#pragma once

#include "base/json.h"
#include "settings/settings.h"

/* Of all that the list offers. */
json_t *settings_as_json(Settings settings, SettingList list);

/* A setting that the object lacks came later, and its default is how things were. */
bool settings_from_json(const json_t *json, SettingList list, Settings *settings, GError **error);
