/* New points in an embedding that was fitted without them, as stages. */
#pragma once

#include "points/embedding_stages.h"

/* How well some points sit among the fitted ones, by their QUALITY_LOCAL_NEIGHBOURS nearest. */
typedef struct Fit {
    double kept;     /* the share of their true neighbours that are their neighbours there too */
    double accuracy; /* of those neighbours' vote on their class; NAN without classes */
} Fit;

typedef struct Placement {
    const PointTable *table; /* of the new points */
    Embedding embedding;     /* in the unit of the fitted EmbeddingResult */
    float *shades;           /* on the scale of the fitted points' Shading */
    bool has_shades;         /* false if the new points lack its column */
    Fit fit;
    Fit leaked; /* of held-out points: the same if they are fitted together with the others */
} Placement;

/* The name that the engine has the new points under. With none, SETTING_PART must be "training",
 * and they are the points that this leaves out. */
extern const Setting SETTING_NEW_TABLE;

extern const Stage STAGE_PLACING;
