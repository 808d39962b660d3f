/* An escape sequence from the keyboard that terminfo does not list, such as a terminal's answer. It
 * may arrive in parts, and must not be taken for Esc and some keys. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Sequence {
    char text[128]; /* without its Esc */
    size_t length;  /* 0 between sequences */
    int64_t started_us;
} Sequence;

/* With the character after an Esc. False if that starts none. Esc ] and Esc _ may well be two keys,
 * and start one only if `takes_strings`. */
bool sequence_start(Sequence *sequence, int introducer, bool takes_strings);

/* Whether the character belongs to one. One that was cut off is given up after a while, or when the
 * next one starts. */
bool sequence_takes(Sequence *sequence, int character);

/* Returns its text once that is whole, and NULL before. */
const char *sequence_add(Sequence *sequence, int character);
