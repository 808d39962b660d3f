/* What a job is doing at this moment. */
#pragma once

#include <stddef.h>

enum { ACTIVITY_MAX_STEPS = 200 };

typedef struct Activity {
    const char *phase; /* NULL unless it is under way */
    double fraction;
    size_t steps; /* if not 0, the phase goes by steps, with these errors so far */
    float training_error[ACTIVITY_MAX_STEPS], validation_error[ACTIVITY_MAX_STEPS];
} Activity;

typedef struct PhaseTime {
    const char *phase;
    double seconds;
} PhaseTime;
