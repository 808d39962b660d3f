/* The names of body measurements in files. */
#pragma once

#include "datasets/csv/heading.h"
#include "hrtf/anthropometry.h"

/* What a heading names, if it is not the index of one of MEASURES. */
enum {
    NAMES_HUTUBS_EXTRA = EAR_FEATURES, /* d9 or d10, which CIPIC lacks */
    NAMES_SUBJECT,                     /* the subject's number or name */
    NAMES_NOTHING,
};

typedef struct FeatureName {
    size_t feature;
    Heading heading;
} FeatureName;

/* By symbol, in words or both: L_d5, pinna height (left), d5 pinna height [mm]. */
FeatureName feature_name_of(const char *text);

static inline bool names_feature(const FeatureName *name)
{
    return name->feature < EAR_FEATURES;
}
