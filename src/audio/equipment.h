/* What loudspeaker, microphones and software add to the spectra of a listener's measurements. */
#pragma once

#include "audio/takes.h"

/* Ears to compare with. All have the full band, and the same directions. */
typedef struct Population {
    const Head *heads;
    size_t count, people; /* who may have several heads each */
    const Head *mean;
    bool is_simulated; /* so that a real ear need not be like them */
} Population;

/* They are nearer to their own mean than a newcomer is. This turns the sum of their squared
 * differences from it into what a person who is held out would give. */
static inline double population_held_out_share(const Population *population)
{
    const double people = (double)population->people;
    return (people + 1) / MAX(people - 1, 1) / (double)population->count;
}

/* What is to be taken out, beside the level, which always is. */
typedef struct Treatment {
    bool is_coloured;          /* in both ears alike */
    bool is_mismatched;        /* between the ears */
    bool has_gains;            /* a different one in each measurement */
    size_t first_bin, end_bin; /* outside these there is no signal to go by */
} Treatment;

typedef struct Equipment {
    float level_db;
    float colour_db[FULL_BINS];   /* beyond the level */
    float mismatch_db[FULL_BINS]; /* left less right */
    float gain_spread_db;         /* the standard deviation */
} Equipment;

/* `places` has the population's direction for each of the measurements. What the population's own
 * heads show as much of is taken for the listener's own, unless a room was found. */
Treatment treatment_for(const Head *measured, const uint32_t *places, const Population *population,
                        const Takes *takes);

/* Takes it out of `measured`, and returns what it was. The mean stands in where there is
 * no signal. */
Equipment equipment_remove(const Head *measured, const uint32_t *places, const Head *mean,
                           const Treatment *treatment);

/* Adds a level and, unless it is NULL, a curve to every spectrum of a head in the full band. */
void head_colour(const Head *head, float level_db, const float *colour_db);

/* The mean and the root mean square of a curve, with each octave from 400 Hz to 13 kHz alike. */
double curve_mean_db(const float *curve_db, size_t end_bin);
double curve_size_db(const float *curve_db, size_t end_bin);
