/* A listener's measurements, one take a direction, with the room taken out. */
#pragma once

#include "base/work.h"
#include "hrtf/head.h"

/* Impulse responses as they were recorded. */
typedef struct RawTakes {
    char *source;
    GPtrArray *sets;  /* of Responses, each with its own rate and length */
    GPtrArray *names; /* of every direction of each set in turn, for messages */
} RawTakes;

RawTakes *raw_takes_new(const char *source);
void raw_takes_free(RawTakes *raw);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RawTakes, raw_takes_free)

/* Takes the responses. Each is named by its direction, after `file` unless that is NULL. */
void raw_takes_add(RawTakes *raw, Responses *responses, const char *file);

typedef enum {
    VERDICT_SOUND,
    VERDICT_UNMATCHED, /* the database has no such direction, or a nearer take has it */
    VERDICT_SILENT,
    VERDICT_NOISE,
    VERDICT_SWEEP,
    VERDICT_OUT_OF_STEP,
    VERDICT_CLIPPED,
    VERDICT_EXCHANGED,
    VERDICT_MISPLACED,
    VERDICT_UNLIKE_EARS,
} Verdict;

typedef struct Take {
    char *name;
    Verdict verdict;
    uint32_t place;     /* among the database's directions, once matched */
    Direction likelier; /* if it is misplaced */
    double window_ms;   /* 0 if it was not cut */
} Take;

typedef struct Takes {
    size_t count;
    Take *at;
    Head *recorded;     /* with the room, in the full band */
    Head *direct;       /* without it */
    double window_ms;   /* the median; 0 if no room was found */
    double rate_hz;     /* the lowest */
    bool is_laboratory; /* no room, and all were cut as short as a laboratory's already */
} Takes;

/* Laboratory responses are left exactly as they are. Fails only if cancelled. */
Takes *takes_of(const RawTakes *raw, const Work *work, GError **error);
void takes_free(Takes *takes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Takes, takes_free)

/* The indexes of those with this verdict, as uint32_t. */
GArray *takes_with(const Takes *takes, Verdict verdict);

/* A word or two, and a clause with the cause and the remedy. */
const char *verdict_name(Verdict verdict);
char *take_fault(const Take *take);
