#include "hrtf/anthropometry.h"

#include <math.h>

const Measure BODY_MEASURE_TABLE[BODY_MEASURES] = {
    {"x1", "head width", 15, 1},
    {"x2", "head height", 21.5, 1.2},
    {"x3", "head depth", 20, 1.2},
    {"x4", "pinna offset down", 3, 0.6},
    {"x5", "pinna offset back", 0.5, 0.6},
    {"x6", "neck width", 11.5, 1},
    {"x7", "neck height", 6.5, 1.7},
    {"x8", "neck depth", 10.5, 1.2},
    {"x9", "torso top width", 31, 3},
    {"x10", "torso top height", 13, 2},
    {"x11", "torso top depth", 24, 2.5},
    {"x12", "shoulder width", 46, 4},
    {"x13", "head offset forward", 3, 2},
    {"x14", "height", 172, 11},
    {"x15", "seated height", 89, 5},
    {"x16", "head circumference", 57, 2.5},
    {"x17", "shoulder circumference", 110, 10},
};

const Measure PINNA_MEASURE_TABLE[PINNA_MEASURES] = {
    {"d1", "cavum concha height", 1.9, 0.2},
    {"d2", "cymba concha height", 0.7, 0.15},
    {"d3", "cavum concha width", 1.6, 0.25},
    {"d4", "fossa height", 1.5, 0.3},
    {"d5", "pinna height", 6.4, 0.5},
    {"d6", "pinna width", 2.9, 0.3},
    {"d7", "intertragal incisure width", 0.55, 0.15},
    {"d8", "cavum concha depth", 1, 0.15},
    {"theta1", "pinna rotation angle", 0.4, 0.12},
    {"theta2", "pinna flare angle", 0.5, 0.12},
};

Anthropometry anthropometry_unknown(void)
{
    Anthropometry measures;
    for (size_t i = 0; i < BODY_MEASURES; i++)
        measures.body[i] = NAN;
    for (size_t i = 0; i < PINNA_MEASURES; i++)
        measures.pinna[EAR_LEFT][i] = measures.pinna[EAR_RIGHT][i] = NAN;
    return measures;
}

size_t anthropometry_gaps(const Anthropometry *measures)
{
    size_t gaps = 0;
    for (size_t i = 0; i < BODY_MEASURES; i++)
        gaps += !isfinite(measures->body[i]);
    for (size_t i = 0; i < PINNA_MEASURES; i++)
        gaps += !isfinite(measures->pinna[EAR_LEFT][i]) + !isfinite(measures->pinna[EAR_RIGHT][i]);
    return gaps;
}

void anthropometry_paper_features(const Anthropometry *measures, Ear ear, double *features)
{
    static const size_t of_pinna[] = {CAVUM_WIDTH, FOSSA_HEIGHT,   PINNA_HEIGHT,
                                      PINNA_WIDTH, PINNA_ROTATION, PINNA_FLARE};
    features[0] = measures->body[HEAD_DEPTH];
    features[1] = measures->body[PINNA_OFFSET_BACK];
    for (size_t i = 2; i < PAPER_FEATURES; i++)
        features[i] = measures->pinna[ear][of_pinna[i - 2]];
}
