/* The mean absolute error of the interaural level difference, as in the LAP 2024 challenge. */
#include "scores/score.h"

#include <math.h>

static double error_at(ScoredPlace place)
{
    return fabs(head_ild_db(place.guess, place.direction) -
                head_ild_db(place.truth, place.direction));
}

static const Quantity QUANTITIES[] = {
    {.key = "ild_error_db",
     .title = "Level difference error",
     .heading = "ILD",
     .unit = "dB",
     .decimals = 2,
     .is_error = true,
     .at = error_at,
     .is_interaural = true},
    {0},
};

static void measure(const Scoring *scoring, GArray *readings)
{
    const Head *truth = scoring->truth, *guess = scoring->guess;
    double sum_db = 0;
    for (size_t direction = 0; direction < truth->count; direction++)
        sum_db += error_at((ScoredPlace){truth, guess, .direction = direction});
    readings_add(readings, QUANTITIES->key, "", sum_db / (double)truth->count);
}

const Score SCORE_ILD = {
    .choice = {"ild", "ILD", "The error in the ratio of the two ears' energy"},
    .quantities = QUANTITIES,
    .needs_whole_set = true,
    .measure = measure,
};
