#include "tui/keys.h"

#include <glib.h>

char *key_label(int key)
{
    static const struct {
        int key;
        const char *name;
    } names[] = {
        {' ', "Space"},
        {PRESS_TAB, "Tab"},
        {PRESS_ENTER, "Enter"},
        {PRESS_ESCAPE, "Esc"},
        {PRESS_UP, "↑"},
        {PRESS_DOWN, "↓"},
        {PRESS_LEFT, "←"},
        {PRESS_RIGHT, "→"},
        {PRESS_PAGE_UP, "PgUp"},
        {PRESS_PAGE_DOWN, "PgDn"},
        {PRESS_BACK_TAB, "Shift-Tab"},
        {PRESS_BACKSPACE, "Backspace"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i].key == key)
            return g_strdup(names[i].name);
    }
    return key < ' ' ? g_strdup_printf("Ctrl-%c", key + '@') : g_strdup_printf("%c", key);
}

int key_without_vi(int key)
{
    switch (key) {
    case 'h':
        return PRESS_LEFT;
    case 'j':
        return PRESS_DOWN;
    case 'k':
        return PRESS_UP;
    case 'l':
        return PRESS_RIGHT;
    default:
        return key;
    }
}
