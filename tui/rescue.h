/* Putting the terminal back when the program ends without closing it, as in a crash. */
#pragma once

/* Notes the terminal's modes, before they are changed. */
void rescue_note_modes(void);

/* From now on a crash first restores those modes, and sends `sequence` to the terminal. It may be
 * called again with another. */
void rescue_arm(const char *sequence);
void rescue_disarm(void);

/* Does the same now, if it is armed. It is safe in a signal handler, and on any thread. */
void rescue_terminal(void);
