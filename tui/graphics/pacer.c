#include "tui/graphics/pacer.h"

#include <glib.h>

enum { PATIENCE_US = 1000000, TELLING_BYTES = PACER_PIECE_BYTES / 4 };

/* In bytes a microsecond. Until it is measured, the line is taken for a little under 1 Mbit/s. It
 * is never taken for more than 150 kB in 0.1 s, so that little is on its way if it turns slow. */
static const double FIRST_RATE = 0.11, MOST_RATE = 1.5, MOST_CHANGE = 2;

/* Long enough for SSH to send a probe as a packet of its own. */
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

int64_t pacer_patience_us(const Pacer *pacer, int64_t now_us)
{
    if (pacer->count == 0)
        return 0;
    const int64_t passing_us = (int64_t)(bytes_on_the_way(pacer) / FIRST_RATE);
    return MAX(pacer->pieces[0].sent_us + passing_us + PATIENCE_US - now_us, 0);
}

/* What the line holds without any of it queueing. A terminal that answers only between its frames
 * is like a long line, but one slow probe may only have followed some text. */
static double line_bytes(const Pacer *pacer)
{
    const int64_t probe_us = MIN(pacer->probes_us[0], pacer->probes_us[1]);
    return pacer->bytes_per_us * (double)MAX(pacer->round_trip_us, probe_us);
}

int64_t pacer_wait_us(Pacer *pacer, int64_t now_us)
{
    const int64_t patience_us = pacer_patience_us(pacer, now_us);
    if (pacer->count > 0 && patience_us == 0) {
        pacer->overdue += pacer->count;
        pacer->count = 0;
        pacer->bytes_per_us = MIN(pacer->bytes_per_us, FIRST_RATE);
    }
    if (pacer->count == PACER_MOST_PIECES || bytes_on_the_way(pacer) > line_bytes(pacer))
        return patience_us;
    return MAX(pacer->next_us - now_us, 0);
}

bool pacer_wants_probe(const Pacer *pacer)
{
    return pacer->count == 0 && pacer->overdue == 0 && !pacer->has_probed &&
           pacer->bytes_per_us < MOST_RATE;
}

bool pacer_send(Pacer *pacer, size_t bytes, int64_t now_us)
{
    pacer->has_probed = bytes == 0;
    pacer->next_us = now_us + (int64_t)((double)bytes / pacer->bytes_per_us);
    if (pacer->has_probed)
        pacer->next_us += PACKET_GAP_US;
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
        pacer->bytes_per_us =
            CLAMP(bytes / (double)MAX(passing_us, 1), pacer->bytes_per_us / MOST_CHANGE,
                  MIN(pacer->bytes_per_us * MOST_CHANGE, MOST_RATE));
    } else if (bytes == 0) {
        pacer->probes_us[1] = pacer->probes_us[0];
        pacer->probes_us[0] = elapsed_us;
    }
    if (pacer->round_trip_us == 0 || elapsed_us < pacer->round_trip_us)
        pacer->round_trip_us = elapsed_us;
    pacer->answered_us = now_us;
    if (pacer->count == 0)
        pacer->next_us = now_us;
}
