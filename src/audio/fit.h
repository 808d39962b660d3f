/* How well a listener's measurements fit real ears and each other. Nothing counts that equipment
 * adds to all of an ear's measurements, or to all of one measurement. */
#pragma once

#include "audio/equipment.h"

/* Fewer do not show how real ears vary. */
enum { FIT_LEAST_HEADS = 6 };

typedef struct Fitter Fitter;

/* Goes by the bins below `end_bin`, and at each call by the takes that are sound then. At least one
 * must be, and they must have their places. NULL if the population is degenerate. */
Fitter *fitter_new(const Takes *takes, const Population *population, size_t end_bin, bool has_itds);
void fitter_free(Fitter *fitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fitter, fitter_free)

/* Sets a gap for each of the population's directions: the squared distance, in standard deviations,
 * between a sound take and what the others predict there. There must be others. */
void fitter_gaps(const Fitter *fitter, uint32_t take, float *gaps);

/* To be called when a take has been set aside. */
void fitter_update(Fitter *fitter);

/* How far the takes are from what each other predict, where the population's own heads average 1.
 * NAN for a single take, or too few heads. */
double fitter_misfit(const Fitter *fitter);

/* How much of the way in which the shape of a spectrum changes with direction the takes follow: 1
 * for a head and 0 for anything else. NAN if their directions are too alike to tell. */
double fitter_likeness(const Fitter *fitter);
