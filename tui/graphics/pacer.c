#include "tui/graphics/pacer.h"

#include <glib.h>

/* A piece takes the line for PIECE_US, which is how long a key can be held up. */
enum { PIECE_US = 20000, PATIENCE_US = 1000000, MOST_PIECE_BYTES = 96000, TELLING_BYTES = 1000 };

/* In bytes a microsecond. Until it is measured, the line is taken for a little under 1 Mbit/s. */
static const double FIRST_RATE = 0.11, LEAST_RATE = 0.002, MOST_CHANGE = 2;

/* Long enough for SSH to send what was written as a packet of its own. */
enum { PACKET_GAP_US = 1500 };

Pacer pacer_new(void)
{
    return (Pacer){.bytes_per_us = FIRST_RATE};
}

static double bytes_on_the_way(const Pacer *pacer)
{
    size_t bytes = 0;
    for (size_t i = 0; i < pacer->count; i++)
        bytes += pacer->pieces[i].bytes;
    return (double)bytes;
}

int64_t pacer_wait_us(Pacer *pacer, int64_t now_us)
{
    const double bytes = bytes_on_the_way(pacer);
    const int64_t deadline_us =
        pacer->pieces[0].sent_us + PATIENCE_US + (int64_t)(bytes / FIRST_RATE);
    if (pacer->count > 0 && now_us >= deadline_us) {
        pacer->overdue += pacer->count;
        pacer->count = 0;
        pacer->bytes_per_us = MIN(pacer->bytes_per_us, FIRST_RATE);
    }
    /* A long line holds this much without any of it queueing. */
    if (pacer->count == PACER_MOST_PIECES ||
        (pacer->count > 0 && bytes > pacer->bytes_per_us * (double)pacer->round_trip_us))
        return deadline_us - now_us;
    return MAX(pacer->next_us - now_us, 0);
}

size_t pacer_piece_bytes(const Pacer *pacer)
{
    return (size_t)MIN(pacer->bytes_per_us * PIECE_US, MOST_PIECE_BYTES);
}

bool pacer_wants_probe(const Pacer *pacer)
{
    return pacer->count == 0 && pacer->overdue == 0 && !pacer->has_probed;
}

bool pacer_send(Pacer *pacer, size_t bytes, int64_t now_us)
{
    pacer->has_probed = bytes == 0;
    pacer->next_us = now_us + MAX((int64_t)((double)bytes / pacer->bytes_per_us), PACKET_GAP_US);
    if (pacer->overdue > 0 || pacer->count == PACER_MOST_PIECES)
        return false;
    pacer->pieces[pacer->count].sent_us = now_us;
    pacer->pieces[pacer->count++].bytes = bytes;
    return true;
}

void pacer_take_answer(Pacer *pacer, int64_t now_us)
{
    if (pacer->overdue > 0) {
        pacer->overdue--;
        return;
    }
    if (pacer->count == 0)
        return;
    const int64_t sent_us = pacer->pieces[0].sent_us, elapsed_us = MAX(now_us - sent_us, 1);
    const double bytes = (double)pacer->pieces[0].bytes;
    memmove(pacer->pieces, pacer->pieces + 1, --pacer->count * sizeof *pacer->pieces);
    if (bytes >= TELLING_BYTES) {
        /* The line was free for it once it had arrived, and the piece before had passed. */
        const int64_t passing_us = now_us - MAX(sent_us + pacer->round_trip_us, pacer->answered_us);
        const double rate = bytes / (double)MAX(passing_us, 1);
        const double most = MAX(pacer->bytes_per_us, MOST_CHANGE * bytes / PIECE_US);
        pacer->bytes_per_us = CLAMP(rate, MAX(pacer->bytes_per_us / MOST_CHANGE, LEAST_RATE), most);
    }
    if (pacer->round_trip_us == 0 || elapsed_us < pacer->round_trip_us)
        pacer->round_trip_us = elapsed_us;
    pacer->answered_us = now_us;
    if (pacer->count == 0 && bytes > 0)
        pacer->next_us = now_us;
}
