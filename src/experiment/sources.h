/* The databases that an experiment draws on. */
#pragma once

#include "hrtf/cohort.h"

/* A new array of their Dataset, the home one first. */
GPtrArray *sources_of(const Cohort *cohort);

/* Such as "CIPIC and HUTUBS". Free with g_free. */
char *sources_named(const Cohort *cohort);

/* Whether all their files are as they were when they were opened. */
bool sources_are_unchanged(const Cohort *cohort);
