/* Small steps between our values and Jansson's. A figure that is not finite is null. */
#pragma once

#include "study/setting.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *json_figure(double value);
json_t *json_figures(const double *values, size_t count);

/* A string from any bytes. */
json_t *json_text(const char *text);

/* The settings that serve `purposes`, each as its option takes it; numbers are numbers. */
json_t *json_settings(const Settings *settings, unsigned purposes);

/* With a final newline. Free with g_free. */
char *json_to_text(const json_t *json, int digits);
