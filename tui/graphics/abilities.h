/* What a terminal says that it can do. The questions are those of xterm's "Control Sequences". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Primary device attributes. Every terminal answers this, and answers in order, so it ends each
 * batch of questions. */
#define QUESTION_LAST "\033[c"

/* Safe anywhere: the size of a character and of the window, and what kind of terminal it is. */
#define QUESTIONS_FIRST "\033[16t\033[14t\033[>c"

/* Kitty's protocol, which a multiplexer would take for a window title; and the background. */
#define QUESTION_BACKGROUND "\033]11;?\033\\"
#define QUESTIONS_SECOND "\033_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\033\\" QUESTION_BACKGROUND

/* Asks for 256 colours, and then how many there are. */
#define QUESTIONS_OF_SIXEL "\033[?1;3;256S\033[?1;1;0S"

typedef struct Abilities {
    bool has_sixel, has_kitty, is_multiplexer, knows_background;
    int cell_width, cell_height, window_width, window_height; /* in pixels; 0 if not known */
    int sixel_colours;                                        /* likewise */
    uint32_t background;
} Abilities;

/* Takes a whole escape sequence without its Esc. Returns whether it answers QUESTION_LAST. */
bool abilities_take_answer(Abilities *abilities, const char *answer);
