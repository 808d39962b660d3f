/* A listener's body measurements as a form. */
#pragma once

#include "hrtf/anthropometry.h"
#include "report/table.h"

/* A row a measure, with its unit and how to take it. As CSV it is what personalize reads. */
Table *measure_form(const Anthropometry *measures);

/* The symbols of those that neither ear has, with commas between. */
char *missing_measures(const Anthropometry *measures);
