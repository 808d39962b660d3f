/* A seeded simulation of measuring a head in a room, with imperfect equipment. */
#pragma once

#include "hrtf/responses.h"
#include "tests/support/test.h"

/* What is left zero is absent. */
typedef struct Room {
    double rate_hz, length_s;
    double bounce_ms, bounce_gain; /* from the floor */
    double reverberant_share;      /* of the direct energy, arriving from the bounce on */
    double decay_s;                /* by 60 dB */
    double colour_db;              /* the height of the loudspeaker's peaks and dips */
    double mismatch_db;            /* of the left microphone over the right */
    double level_db, gains_db;     /* of all files, and the most by which one differs */
    double delay_ms;               /* the most; each file has its own */
    double noise_db;               /* below the peak */
    double top_hz;                 /* where the sweep ends */
    uint64_t seed;
} Room;

/* A bounce at 3 ms, as much reverberant as direct energy, 4 dB of colour and 2.5 dB of mismatch. */
extern const Room LIVING_ROOM;

/* What would be recorded at some of a head's directions. */
Responses *room_record(const Room *room, const Responses *head, const uint32_t *directions,
                       size_t count);

enum { EAR_LEVEL_COUNT = 7 };

/* The same at azimuths 0, 30, 330, 80, 280, 135 and 180. With no room, the head's own responses. */
Responses *at_ear_level(const Room *room, const Responses *head);

/* Writes FOLDER/0.wav and so on, and FOLDER/list.csv, which lists them. */
void write_recordings(const Responses *responses, const char *folder);
