/* The terminal: the only code that calls curses. There is one at a time, and it takes the signals
 * while it is open. */
#pragma once

#include "base/error.h"
#include "tui/graphics/graphics.h"

typedef struct TerminalOptions {
    bool is_ascii, has_mouse;
    GraphicsMode graphics;
} TerminalOptions;

typedef struct Terminal Terminal;

Terminal *terminal_open(TerminalOptions options, GError **error);

/* Puts the terminal back as it was. If a signal has asked us to stop, it is raised again. */
void terminal_close(Terminal *terminal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_close)

/* A blank canvas of the window's size. */
Canvas *terminal_canvas(const Terminal *terminal);

/* Takes the canvas, and sends what has changed. */
void terminal_show(Terminal *terminal, Canvas *canvas);

typedef enum {
    EVENT_KEY,
    EVENT_REDRAW, /* the window was resized or has come back */
    EVENT_READY,  /* the descriptor is readable */
    EVENT_TIMEOUT,
    EVENT_END, /* the terminal is gone, or a signal asks us to stop */
} EventKind;

typedef struct Event {
    EventKind kind;
    int key;
} Event;

/* Sleeps until something happens. `descriptor` and `timeout_ms` may be -1 for none. */
Event terminal_wait(Terminal *terminal, int descriptor, int timeout_ms);
