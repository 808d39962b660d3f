/* Keys. A character is its own code. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_REPAINT = 'L' - '@',
    PRESS_ERASE_LINE = 'U' - '@',
    PRESS_SUSPEND = 'Z' - '@',
    PRESS_ESCAPE = 27,
    PRESS_UP = 0x110000, /* past the last character */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_BACK_TAB,
    PRESS_BACKSPACE,
    PRESS_PAGE, /* and up: a click on the name of a page */
};

enum { MEANING_MAX_KEYS = 6 };

/* What some keys mean, in every view. Of a pair, the capital or the left one goes back. */
typedef struct KeyMeaning {
    int keys[MEANING_MAX_KEYS];
    const char
        *word; /* in the key bar and after a colon; NULL if that depends on what is in view */
    const char *meaning;
    bool asks; /* it opens a prompt, so that its word may be followed by the answer */
} KeyMeaning;

/* NULL past the last, or if the key has none. */
const KeyMeaning *key_meaning_at(size_t index);
const KeyMeaning *key_meaning(int key);

/* As help and the manual spell it. Free with g_free. */
char *key_label(int key);

/* h, j, k and l as arrows; any other key as it is. */
int key_without_vi(int key);
