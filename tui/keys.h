/* Keys. A character is its own code. */
#pragma once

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
};

/* As help and the manual spell it. Free with g_free. */
char *key_label(int key);

/* h, j, k and l as arrows; any other key as it is. */
int key_without_vi(int key);
