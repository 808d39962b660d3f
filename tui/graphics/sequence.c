/* ECMA-48: a control sequence ends at its first letter, and a string at Esc \ or, in xterm, BEL. */
#include "tui/graphics/sequence.h"

#include <glib.h>

enum { PATIENCE_US = 2000000 };

static bool is_string(int introducer)
{
    return introducer == ']' || introducer == '_';
}

bool sequence_start(Sequence *sequence, int introducer, bool takes_strings)
{
    if (introducer != '[' && introducer != 'O' && !(takes_strings && is_string(introducer)))
        return false;
    *sequence = (Sequence){{(char)introducer}, 1, g_get_monotonic_time()};
    return true;
}

bool sequence_takes(Sequence *sequence, int character)
{
    if (g_get_monotonic_time() - sequence->started_us > PATIENCE_US ||
        (character == '\033' && !is_string(sequence->text[0])))
        sequence->length = 0;
    return sequence->length > 0;
}

const char *sequence_add(Sequence *sequence, int character)
{
    if (sequence->length + 1 < sizeof sequence->text)
        sequence->text[sequence->length++] = (char)character;
    const bool ends =
        is_string(sequence->text[0]) ? character == '\\' || character == '\a' : character >= '@';
    if (!ends)
        return NULL;
    sequence->length = 0;
    return sequence->text;
}
