#include "tui/keys.h"

#include <glib.h>

static const KeyMeaning MEANINGS[] = {
    {{PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT, PRESS_PAGE_UP, PRESS_PAGE_DOWN},
     .meaning = "Move the cursor, scroll or turn; on a setting, lower or raise it"},
    {{' '}, .meaning = "Toggle what is under the cursor"},
    {{PRESS_ENTER}, .meaning = "Open or edit what is under the cursor"},
    {{PRESS_BACKSPACE}, .meaning = "Clear or reset what is under the cursor"},
    {{PRESS_ESCAPE}, "back", .meaning = "Go back; at the top, cancel what is being computed"},
    {{PRESS_TAB, PRESS_BACK_TAB}, "pane", .meaning = "Go to the next pane, or the one before"},
    {{'[', ']'}, .meaning = "Go to the page or lesson step before, or the next"},
    {{'g'}, "page", "Go to a page by its number or name", true},
    {{':'}, "command", "Type a setting or an action by its name", true},
    {{'u'}, "undo", .meaning = "Undo a change of settings"},
    {{'U'}, "redo", .meaning = "Redo it"},
    {{'?'}, "help", .meaning = "Explain what is in view, and list the keys"},
    {{'q'}, "quit", .meaning = "Quit"},
    {{'r'}, "resume", .meaning = "Resume what was cancelled"},
    {{'R'}, "rerun", .meaning = "Run the plug-ins again"},
    {{'D'}, "database", "Switch to another database", true},
    {{'e'}, "export", "Export the table or the plot", true},
    {{'(', ')'}, "neighbours", .meaning = "Lower or raise the number of neighbours"},
    {{'{', '}'}, "dimensions", .meaning = "Lower or raise the number of dimensions"},
    {{PRESS_REPAINT}, .meaning = "Repaint the screen"},
    {{PRESS_SUSPEND}, .meaning = "Suspend to the shell"},
    {{'m', 'M'}, "method", .meaning = "Pick the method"},
    {{'b', 'B'}, "beside", .meaning = "Pick the method of the second plot"},
    {{'|'}, "pair", .meaning = "Show or hide the second plot"},
    {{'y', 'Y'}, "score", .meaning = "Pick the score"},
    {{'<', '>'}, "subject", .meaning = "Pick the subject"},
    {{'o'}, "ear", .meaning = "Show the other ear"},
    {{'n', 'N'}, "count", .meaning = "Pick the number of measured directions"},
    {{'f', 'F'}, "fold", .meaning = "Pick the fold"},
    {{'v', 'V'}, "variant", .meaning = "Show this page another way"},
    {{'c', 'C'}, "colour", .meaning = "Pick what colour shows"},
    {{'x', 'X'}, "axes", .meaning = "Put other components on the axes"},
    {{'t'}, "3-D", .meaning = "Switch between two dimensions and three"},
    {{'+', '-', '='}, "zoom", .meaning = "Zoom in or out"},
    {{'H', 'J', 'K', 'L'}, "pan", .meaning = "Pan"},
    {{'0'}, "camera", .meaning = "Put the camera back"},
    {{'i'}, "intervals", .meaning = "Show or hide the 95% intervals"},
    {{'%'}, "paper", .meaning = "Show or hide the paper's figures"},
    {{'s'}, "sweep", "Sweep one or two settings", true},
    {{'S'}, "sort", .meaning = "Sort the rows another way"},
    {{'G'}, "restore", .meaning = "Go back to a saved run's data and settings"},
    {{'P'}, "pin", .meaning = "Pin this, to compare others with it"},
    {{'*'}, "mark", .meaning = "Mark the point under the cursor"},
    {{'/'}, "find", "Find a label or a row", true},
    {{'I'}, "isolate", .meaning = "Show one class alone"},
    {{'O'}, "open", "Open a file", true},
    {{'w'}, "write", "Write predictions to files", true},
    {{'p'}, "pause", .meaning = "Pause the motion, or play it"},
    {{',', '.'}, "step", .meaning = "Step the motion back or on"},
    {{'E'}, "end", .meaning = "Take the motion to its end"},
    {{'T'}, "lessons", .meaning = "Choose a lesson"},
    {{'d'}, "shape", .meaning = "Show the next toy shape"},
    {{'a'}, "play", .meaning = "Play noise from the direction in view"},
    {{'A'}, "ears", .meaning = "Switch the ears that it is heard through"},
    {{'@'}, "orbit", .meaning = "Move the source round or over the head"},
    {{'!'}, "listen", "Take a blind listening test", true},
};

const KeyMeaning *key_meaning_at(size_t index)
{
    return index < G_N_ELEMENTS(MEANINGS) ? &MEANINGS[index] : NULL;
}

const KeyMeaning *key_meaning(int key)
{
    for (size_t i = 0; key != PRESS_NONE && i < G_N_ELEMENTS(MEANINGS); i++) {
        for (size_t j = 0; j < MEANING_MAX_KEYS; j++) {
            if (MEANINGS[i].keys[j] == key)
                return &MEANINGS[i];
        }
    }
    return NULL;
}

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
    static const int arrows[] = {
        ['h'] = PRESS_LEFT, ['j'] = PRESS_DOWN, ['k'] = PRESS_UP, ['l'] = PRESS_RIGHT};
    return key >= 'h' && key <= 'l' && arrows[key] ? arrows[key] : key;
}
