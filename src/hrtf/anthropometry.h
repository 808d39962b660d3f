/* A listener's body measurements, as CIPIC defines them. */
#pragma once

#include "base/choice.h"
#include "hrtf/direction.h"

#include <glib.h>

enum { BODY_FEATURES = 17, PINNA_LENGTHS = 8, PINNA_ANGLES = 2, PINNA_FEATURES = 10 };

/* The measurements that bear on one ear: the body's, x1 to x17, and then its pinna's, d1 to d8,
 * theta1 and theta2. */
enum {
    HEAD_WIDTH,
    HEAD_DEPTH = 2,
    PINNA_OFFSET_DOWN,
    PINNA_OFFSET_BACK,
    NECK_HEIGHT = 6,
    SHOULDER_WIDTH = 11,
    HEAD_CIRCUMFERENCE = 15,
    CYMBA_HEIGHT = BODY_FEATURES + 1,
    CAVUM_WIDTH,
    FOSSA_HEIGHT,
    PINNA_HEIGHT,
    PINNA_WIDTH,
    CAVUM_DEPTH = BODY_FEATURES + 7,
    PINNA_ROTATION,
    PINNA_FLARE,
    EAR_FEATURES,
};

/* A listener has a slot for each measurement of the body, the left pinna and the right. */
enum { FEATURE_SLOTS = EAR_FEATURES + PINNA_FEATURES };

INLINE size_t feature_slot(size_t feature, Ear ear)
{
    return feature >= BODY_FEATURES && ear == EAR_RIGHT ? feature + PINNA_FEATURES : feature;
}

/* In centimetres and degrees. A gap is NAN. */
typedef struct Anthropometry {
    double slots[FEATURE_SLOTS];
    const char *others; /* optional: see other_columns.h */
} Anthropometry;

INLINE double anthropometry_at(const Anthropometry *anthropometry, size_t feature, Ear ear)
{
    return anthropometry->slots[feature_slot(feature, ear)];
}

typedef struct Feature {
    Choice choice;          /* its symbol, its name and how to take it */
    double typical, spread; /* of adults, roughly: a mean and a standard deviation */
    double least, most;     /* beyond these a value can only be a slip */
} Feature;

extern const Feature FEATURES[EAR_FEATURES];

const Feature *slot_feature(size_t slot);
const char *slot_unit(size_t slot);

/* Such as x1 or L_d5, and head width or left pinna height. Free with g_free. */
char *slot_symbol(size_t slot);
char *slot_name(size_t slot);

/* Fails, with the name and the usual range, on a value that can only be in the wrong unit. */
bool slot_check(size_t slot, double value, GError **error);

/* All gaps. */
Anthropometry anthropometry_unknown(void);

size_t anthropometry_gaps(const Anthropometry *anthropometry);

/* Whether enough is known of two listeners, and all of it equal, to take them for one. */
bool anthropometry_is_same(const Anthropometry *a, const Anthropometry *b);

/* How the measurements were taken. The template follows CIPIC. HUTUBS defines x4, x12, d2, d4 and
 * theta1 otherwise, and SONICOM's table follows it. */
typedef enum { CONVENTION_CIPIC, CONVENTION_HUTUBS } Convention;

/* Makes gaps of those five if the measurements were not `taken` as the model `wants`. Returns a
 * remark that names the ones that had a value, or NULL if none had. Free it with g_free. */
char *anthropometry_set_aside(Anthropometry *anthropometry, Convention taken, Convention wants);

/* The measurements that Grijalva et al. give their network. */
enum { PAPER_FEATURE_COUNT = 8 };
extern const size_t PAPER_FEATURES[PAPER_FEATURE_COUNT];
