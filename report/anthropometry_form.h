/* A listener's body measurements as a form. */
#pragma once

#include "hrtf/anthropometry.h"
#include "report/table.h"

/* A row a feature, with its unit and how to take it. As CSV it is what personalize reads. */
Table *anthropometry_form(const Anthropometry *anthropometry);

/* The symbols of those that neither ear has, with commas between. */
char *missing_features(const Anthropometry *anthropometry);
