/* Keeps pictures from queueing up on a slow line, where the answer to a key would wait behind them.
 * Each piece ends with a question, and the time until the terminal answers gives the line's rate.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A piece takes 20 ms at 1 Mbit/s. It is no larger on a fast line, which may turn slow. */
enum { PACER_PIECE_BYTES = 2500, PACER_MOST_PIECES = 64 };

typedef struct Pacer {
    struct {
        int64_t sent_us;
        size_t bytes;
    } pieces[PACER_MOST_PIECES]; /* on their way, the oldest first */
    size_t count;
    size_t overdue; /* answers that were given up on. While there are any, nothing is asked. */
    bool has_probed;
    double bytes_per_us;
    int64_t round_trip_us; /* the shortest so far; 0 before any */
    int64_t probes_us[2];  /* those of the last two probes */
    int64_t answered_us, next_us;
} Pacer;

Pacer pacer_new(void);

/* How much longer an answer is waited for; 0 if none is. */
int64_t pacer_patience_us(const Pacer *pacer, int64_t now_us);

/* How long until the next piece may go, unless an answer comes first; 0 if it may go now. */
int64_t pacer_wait_us(Pacer *pacer, int64_t now_us);

/* Whether a probe, which is an empty piece, should go first. Its answer shows how long the terminal
 * itself is busy, which would otherwise pass for a slow line. */
bool pacer_wants_probe(const Pacer *pacer);

/* Returns whether the piece should end with the question. */
bool pacer_send(Pacer *pacer, size_t bytes, int64_t now_us);
void pacer_take_answer(Pacer *pacer, int64_t now_us);
