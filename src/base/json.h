/* Small steps between our values and Jansson's. A figure that is not finite is null. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *json_figure(double value);
json_t *json_figures(const double *values, size_t count);

/* False unless it is an array of just so many figures. */
bool json_read_figures(const json_t *array, double *values, size_t count);

/* A string from any bytes. */
json_t *json_text(const char *text);
