#include "tui/graphics/graphics.h"

#include "report/painter.h"
#include "tui/graphics/abilities.h"
#include "tui/graphics/bitmap.h"
#include "tui/graphics/pacer.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* A VT340's character, for when pixels are asked for and the terminal does not give the size. */
enum { USUAL_CELL_WIDTH = 10, USUAL_CELL_HEIGHT = 20, LEAST_CELL = 3, MOST_CELL = 128 };

/* How long leaving waits for answers: from a terminal that gives them, and from one that may not.
 */
enum { LEAVING_US = 1000000, FIRST_ANSWER_US = 250000 };

struct Graphics {
    GraphicsMode mode;
    Abilities abilities;
    size_t answers; /* to QUESTION_LAST */
    bool awaits_strings;
    Pacer pacer;
    PixelFormat format;
    Strips *strips; /* NULL while plots are text */
};

/* A terminal that is gone is noticed when keys are read. */
static void write_all(const char *text, size_t length)
{
    while (length > 0) {
        const ssize_t written = write(STDOUT_FILENO, text, length);
        if (written < 0 && errno != EINTR)
            return;
        text += MAX(written, 0);
        length -= (size_t)MAX(written, 0);
    }
}

static void ask_after(Graphics *graphics, GString *out)
{
    if (pacer_send(&graphics->pacer, out->len, g_get_monotonic_time()))
        g_string_append(out, QUESTION_LAST);
    write_all(out->str, out->len);
}

static void ask(Graphics *graphics, const char *questions)
{
    g_autoptr(GString) out = g_string_new(questions);
    ask_after(graphics, out);
}

/* Saves the cursor and its colours, and restores them at the end. */
static GString *enclosed(GString *out)
{
    return g_string_append(g_string_prepend(out, "\0337\033[m"), "\0338");
}

static void write_erasures(GString *out)
{
    if (out->len > 0 && enclosed(out))
        write_all(out->str, out->len);
}

static void erase_all(Graphics *graphics)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (graphics->strips)
        strips_free(g_steal_pointer(&graphics->strips), out);
    write_erasures(out);
}

/* False if neither the terminal nor the kernel gives one. */
static bool find_cell_size(const Abilities *abilities, PixelFormat *format)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    const int columns = MAX(size.ws_col, 1), rows = MAX(size.ws_row, 1);
    const int sizes[][2] = {{abilities->cell_width, abilities->cell_height},
                            {size.ws_xpixel / columns, size.ws_ypixel / rows},
                            {abilities->window_width / columns, abilities->window_height / rows}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (MIN(sizes[i][0], sizes[i][1]) >= LEAST_CELL &&
            MAX(sizes[i][0], sizes[i][1]) <= MOST_CELL) {
            format->cell_width = sizes[i][0];
            format->cell_height = sizes[i][1];
            return true;
        }
    }
    return false;
}

static PixelFormat format_for(GraphicsMode mode, const Abilities *abilities)
{
    PixelFormat format = {.protocol = mode,
                          .cell_width = USUAL_CELL_WIDTH,
                          .cell_height = USUAL_CELL_HEIGHT,
                          .colours = BITMAP_MOST_COLOURS,
                          .background =
                              abilities->knows_background ? abilities->background : PAPER_WHITE,
                          .is_opaque = !abilities->knows_background};
    /* kitty scales an image to its characters, but sixels of the wrong size would cover text. */
    const bool knows_size = find_cell_size(abilities, &format);
    if (mode == GRAPHICS_AUTO && abilities->has_kitty)
        format.protocol = GRAPHICS_KITTY;
    else if (mode == GRAPHICS_AUTO && abilities->has_sixel && knows_size)
        format.protocol = GRAPHICS_SIXEL;
    /* tmux may claim sixel whatever the terminal outside it can do. */
    if (format.protocol == GRAPHICS_AUTO || mode == GRAPHICS_TEXT || abilities->is_multiplexer)
        return (PixelFormat){.protocol = GRAPHICS_TEXT};
    if (format.protocol == GRAPHICS_SIXEL && abilities->sixel_colours > 0)
        format.colours = MIN(format.colours, abilities->sixel_colours);
    return format;
}

static bool formats_equal(PixelFormat a, PixelFormat b)
{
    return a.protocol == b.protocol && a.cell_width == b.cell_width &&
           a.cell_height == b.cell_height && a.colours == b.colours &&
           a.background == b.background && a.is_opaque == b.is_opaque;
}

static void start_afresh(Graphics *graphics)
{
    erase_all(graphics);
    graphics->format = format_for(graphics->mode, &graphics->abilities);
    if (graphics->format.protocol != GRAPHICS_TEXT)
        graphics->strips = strips_new(graphics->format);
}

Graphics *graphics_new(GraphicsMode mode, Display display)
{
    Graphics *graphics = g_new0(Graphics, 1);
    const bool is_plain = display.is_ascii || display.colours == 0;
    graphics->mode = mode == GRAPHICS_AUTO && is_plain ? GRAPHICS_TEXT : mode;
    graphics->pacer = pacer_new();
    start_afresh(graphics);
    if (graphics->mode != GRAPHICS_TEXT)
        ask(graphics, QUESTIONS_FIRST);
    return graphics;
}

void graphics_restart(Graphics *graphics)
{
    start_afresh(graphics);
    /* The window may have changed because its font did, or its colours. */
    if (graphics->strips && graphics->answers > 0 && graphics->pacer.overdue == 0) {
        graphics->awaits_strings = true;
        ask(graphics, QUESTIONS_FIRST QUESTION_BACKGROUND);
    }
}

void graphics_leave(Graphics *graphics)
{
    erase_all(graphics);
    Pacer *pacer = &graphics->pacer;
    const int64_t end_us = graphics->answers > 0 ? g_get_monotonic_time() + LEAVING_US
                                                 : pacer->pieces[0].sent_us + FIRST_ANSWER_US;
    /* An answer to QUESTION_LAST is a question mark, numbers and a c. */
    for (bool has_begun = false; pacer->count > 0;) {
        const int64_t left_us = end_us - g_get_monotonic_time();
        char byte = 0;
        if (left_us <= 0 ||
            poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, (int)(left_us / 1000)) <= 0 ||
            read(STDIN_FILENO, &byte, 1) != 1)
            return;
        if (has_begun && byte == 'c')
            pacer_take_answer(pacer, g_get_monotonic_time());
        has_begun = byte == '?' || (has_begun && (byte == ';' || g_ascii_isdigit(byte)));
    }
}

bool graphics_awaits_strings(const Graphics *graphics)
{
    return graphics->awaits_strings;
}

int graphics_patience_ms(const Graphics *graphics)
{
    return (int)(pacer_patience_us(&graphics->pacer, g_get_monotonic_time()) / 1000);
}

bool graphics_take_answer(Graphics *graphics, const char *answer)
{
    if (graphics->mode == GRAPHICS_TEXT || !abilities_take_answer(&graphics->abilities, answer))
        return false;
    pacer_take_answer(&graphics->pacer, g_get_monotonic_time());
    /* A terminal that does not know the second questions may have printed them. */
    const bool may_be_spoilt = ++graphics->answers == 2;
    graphics->awaits_strings &= graphics->pacer.count + graphics->pacer.overdue > 0;
    if (graphics->answers == 1 && !graphics->abilities.is_multiplexer) {
        graphics->awaits_strings = true;
        ask(graphics,
            graphics->abilities.has_sixel ? QUESTIONS_SECOND QUESTIONS_OF_SIXEL : QUESTIONS_SECOND);
    }
    if (!may_be_spoilt &&
        formats_equal(graphics->format, format_for(graphics->mode, &graphics->abilities)))
        return false;
    start_afresh(graphics);
    return true;
}

void graphics_prepare(const Graphics *graphics, Canvas *canvas)
{
    if (graphics->strips)
        canvas->pictures = g_array_new(false, false, sizeof(Picture));
}

void graphics_show(Graphics *graphics, const Canvas *canvas)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (graphics->strips)
        strips_follow(graphics->strips, canvas, out);
    write_erasures(out);
}

int graphics_advance(Graphics *graphics)
{
    if (!graphics->strips || strips_are_sent(graphics->strips))
        return -1;
    const int64_t wait_us = pacer_wait_us(&graphics->pacer, g_get_monotonic_time());
    if (wait_us > 0)
        return (int)(wait_us / 1000 + 1);
    if (strips_draw_next(graphics->strips))
        return 0;
    if (pacer_wants_probe(&graphics->pacer)) {
        ask(graphics, "");
        return 0;
    }
    g_autoptr(GString) out = g_string_new(NULL);
    strips_append(graphics->strips, PACER_PIECE_BYTES, out);
    if (out->len > 0)
        ask_after(graphics, enclosed(out));
    return 0;
}
