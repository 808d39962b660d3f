/* A blind localization test: its trials, and the order in which they are played. */
#pragma once

#include "base/random.h"
#include "hrtf/responses.h"

/* Lateral is positive to the left. Polar is 0 ahead, 90 above and 180 behind, from -90 to 270. */
typedef struct LateralPolar {
    double lateral_deg, polar_deg;
} LateralPolar;

/* Answers are given in these steps, within these limits. */
enum { ANSWER_LATERAL_STEP_DEG = 15, ANSWER_POLAR_STEP_DEG = 30 };
enum { ANSWER_MOST_LATERAL_DEG = 90, ANSWER_LEAST_POLAR_DEG = -60, ANSWER_MOST_POLAR_DEG = 240 };

LateralPolar nearest_answer(LateralPolar angles);

enum { LISTENING_MOST_SETS = 12 };
#define LISTENING_USUAL_TRIALS 36

typedef struct ListeningTrial {
    uint32_t listener, set;
    uint32_t pair;      /* the same for one target in each set; unique to a session */
    uint32_t direction; /* among the set's; not known for a trial from a file */
    LateralPolar target, answer;
    double gain_db, seconds;
} ListeningTrial;

/* An array of ListeningTrial without answers: `count` random targets near the median plane, each
 * once through each of an array of Responses, in random order and with a gain within +/- `rove_db`.
 * Fails unless the sets share directions both ahead and behind. */
GArray *listening_plan(const GPtrArray *sets, size_t count, double rove_db, gsl_rng *random,
                       GError **error);

/* Answered trials, of one listener or of several. */
typedef struct Listening {
    GPtrArray *listeners, *sets; /* their names */
    GArray *trials;
    char *session; /* tells one sitting's trials from another's; NULL if they are from files */
    bool is_simulated;
} Listening;

Listening *listening_new(void);

/* With a new session, and its one listener, who is named after that if `listener` is NULL. */
Listening *listening_begin(const char *listener);
void listening_free(Listening *listening);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listening, listening_free)
