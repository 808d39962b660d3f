/* The mean absolute error of the interaural time difference, as in the LAP 2024 challenge. */
#include "scores/score.h"

#include <math.h>

static double error_at(ScoredPlace place)
{
    return fabsf(place.guess->itds_us[place.direction] - place.truth->itds_us[place.direction]);
}

static const Quantity QUANTITIES[] = {
    {.key = "itd_error_us",
     .title = "Time difference error",
     .heading = "ITD",
     .unit = "us",
     .decimals = 1,
     .is_error = true,
     .at = error_at,
     .is_interaural = true},
    {0},
};

static void measure(const Scoring *scoring, GArray *readings)
{
    const Head *truth = scoring->truth, *guess = scoring->guess;
    double sum_us = 0;
    for (size_t direction = 0; direction < truth->count; direction++)
        sum_us += error_at((ScoredPlace){truth, guess, .direction = direction});
    readings_add(readings, QUANTITIES->key, "", sum_us / (double)truth->count);
}

const Score SCORE_ITD = {
    .choice = {"itd", "ITD", "The error in the delay between the two ears"},
    .quantities = QUANTITIES,
    .needs_whole_set = true,
    .measure = measure,
};
