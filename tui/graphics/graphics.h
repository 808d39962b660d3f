/* Plots in pixels, where the terminal says that it can show them. This writes to standard output
 * between curses' refreshes, and leaves the cursor and its colours as they were. */
#pragma once

#include "tui/graphics/strips.h"

/* In the order of GraphicsMode. */
#define GRAPHICS_WORDS "auto", "sixel", "kitty", "text"

typedef struct Graphics Graphics;

/* Asks the terminal what it can do, and does not wait for the answers. Free it with g_free, after
 * graphics_leave. */
Graphics *graphics_new(GraphicsMode mode, Display display);

/* Before the screen is cleared: erases the pictures, and asks for the size of a character again. */
void graphics_restart(Graphics *graphics);

/* Before the terminal is given back: erases the pictures, and takes in the answers that are on
 * their way, which the shell would take for typing. */
void graphics_leave(Graphics *graphics);

/* Whether an answer may come that is a string, which starts with Esc _ or Esc ]. */
bool graphics_awaits_strings(const Graphics *graphics);

/* How much longer an answer is waited for; 0 if none is. */
int graphics_patience_ms(const Graphics *graphics);

/* Takes a whole escape sequence without its Esc. True if the screen must be cleared and drawn
 * again. */
bool graphics_take_answer(Graphics *graphics, const char *answer);

/* Lets a blank canvas take pictures, if the terminal can show them. */
void graphics_prepare(const Graphics *graphics, Canvas *canvas);

/* Before its text is sent: erases the pictures that it does not have. */
void graphics_show(Graphics *graphics, const Canvas *canvas);

/* When no key is waiting: does a short piece of the drawing and sending. Returns the milliseconds
 * until it should be called again, or -1 if all is sent. */
int graphics_advance(Graphics *graphics);
