#include "tui/canvas.h"

#include "report/text.h"
#include "tui/keys.h"

enum { NO_BREAK_SPACE = 0xa0 };

typedef struct Button {
    Rect rect;
    int key;
} Button;

Style style_of(Tone tone)
{
    static const Style styles[TONE_COUNT] = {
        [TONE_STRONG] = {.flags = STYLE_BOLD}, [TONE_FAINT] = {.ink = INK_GREY},
        [TONE_GOOD] = {.ink = INK_GOOD},       [TONE_BAD] = {.ink = INK_BAD},
        [TONE_ACCENT] = {.ink = INK_ACCENT},
    };
    return styles[tone];
}

Canvas *canvas_new(int width, int height, Display display)
{
    Canvas *canvas = g_new(Canvas, 1);
    *canvas = (Canvas){{0, 0, width, height},
                       display,
                       g_new(Glyph, (size_t)width * (size_t)height),
                       g_array_new(false, false, sizeof(Button)),
                       NULL};
    canvas_fill(canvas, canvas->area, ' ', style_of(TONE_PLAIN));
    return canvas;
}

void canvas_free(Canvas *canvas)
{
    g_free(canvas->glyphs);
    g_array_unref(canvas->buttons);
    for (size_t i = 0; canvas->pictures && i < canvas->pictures->len; i++)
        plot_free(g_array_index(canvas->pictures, Picture, i).plot);
    g_clear_pointer(&canvas->pictures, g_array_unref);
    g_free(canvas);
}

/* A braille cell becomes a mark at about the height of its dots. */
static gunichar ascii_for_dots(unsigned dots)
{
    const bool is_high = dots & 0x1b, is_low = dots & 0xe4;
    if (__builtin_popcount(dots) > 5)
        return '#';
    if (is_high)
        return is_low ? ':' : '\'';
    return is_low ? '.' : ' ';
}

static gunichar ascii_for(gunichar character)
{
    static const gunichar fancy[] = U"─━│┤┬└┌┐┘█░▁▂▃▄▅▆▇●■▲◆×○▼↑↓←→…·✓□★△◇▽◄►☆◁▷◎┃╻╹";
    static const char plain[] = "-=|++++++#.__.--~^o#A%x0V^v<>~.+H*M&W<>$()@|||";
    G_STATIC_ASSERT(G_N_ELEMENTS(fancy) == G_N_ELEMENTS(plain));
    if (character == NO_BREAK_SPACE)
        return ' ';
    if (character >= U'⠀' && character <= U'⣿')
        return ascii_for_dots(character - U'⠀');
    for (size_t i = 0; fancy[i]; i++) {
        if (fancy[i] == character)
            return (gunichar)plain[i];
    }
    return '?';
}

void canvas_put(const Canvas *canvas, int x, int y, gunichar character, Style style)
{
    if (!rect_contains(canvas->area, x, y))
        return;
    if (character > 0x7f && canvas->display.is_ascii)
        character = ascii_for(character);
    canvas->glyphs[(size_t)y * (size_t)canvas->area.width + (size_t)x] = (Glyph){character, style};
}

void canvas_fill(const Canvas *canvas, Rect rect, gunichar character, Style style)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++)
            canvas_put(canvas, x, y, character, style);
    }
}

/* No one ASCII character stands for the degree sign. */
static char *spelt_for(Display display, const char *text)
{
    g_autofree char *printable = text_printable(text);
    GString *spelt = g_string_new(printable);
    if (display.is_ascii)
        g_string_replace(spelt, "°", "deg", 0);
    return g_string_free(spelt, false);
}

int canvas_text_width(const Canvas *canvas, const char *text)
{
    g_autofree char *spelt = spelt_for(canvas->display, text);
    return (int)text_width(spelt);
}

void canvas_write(const Canvas *canvas, Rect *line, Style style, const char *text)
{
    g_autofree char *printable = spelt_for(canvas->display, text);
    const bool fits = (int)text_width(printable) <= line->width;
    for (const char *next = printable; *next && line->height > 0; next = g_utf8_next_char(next)) {
        const gunichar character = g_utf8_get_char(next);
        const int width = (int)character_width(character);
        if (!fits && width >= line->width) {
            canvas_fill(canvas, (Rect){line->x, line->y, line->width, 1}, U'…', style);
            rect_cut_left(line, line->width);
            return;
        }
        for (int i = 0; i < width; i++)
            canvas_put(canvas, line->x + i, line->y,
                       i == 0 || canvas->display.is_ascii ? character : 0, style);
        rect_cut_left(line, width);
    }
}

void canvas_print(const Canvas *canvas, Rect *line, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    canvas_write(canvas, line, style_of(tone), text);
}

void canvas_write_right(const Canvas *canvas, Rect *line, Style style, const char *text)
{
    Rect end = rect_cut_right(line, canvas_text_width(canvas, text));
    canvas_write(canvas, &end, style, text);
}

int paragraph_height(const char *text, int width)
{
    g_autoptr(GPtrArray) lines = text_wrap(text, (size_t)MAX(width, 1));
    return (int)lines->len;
}

void canvas_paragraph(const Canvas *canvas, Rect *area, Tone tone, const char *text)
{
    g_autoptr(GPtrArray) lines = text_wrap(text, (size_t)MAX(area->width, 1));
    for (size_t i = 0; i < lines->len; i++) {
        Rect line = rect_cut_top(area, 1);
        canvas_write(canvas, &line, style_of(tone), lines->pdata[i]);
    }
}

Rect canvas_pane(const Canvas *canvas, Rect rect, const char *title, bool has_focus)
{
    Rect line = rect_cut_top(&rect, 1);
    const Style style = {has_focus ? INK_ACCENT : INK_DEFAULT, INK_DEFAULT, STYLE_BOLD};
    canvas_fill(canvas, line, has_focus ? U'━' : U'─',
                style_of(has_focus ? TONE_ACCENT : TONE_FAINT));
    rect_cut_left(&line, 1);
    g_autofree char *padded = g_strconcat(" ", title, " ", NULL);
    canvas_write(canvas, &line, style, padded);
    return rect;
}

void canvas_caption(const Canvas *canvas, Rect *area, int rows, const char *text)
{
    const int needed = paragraph_height(text, area->width - 1);
    Rect caption = rect_cut_bottom(area, MAX(rows, needed));
    rect_cut_left(&caption, 1);
    canvas_paragraph(canvas, &caption, TONE_PLAIN, text);
}

void canvas_bar(const Canvas *canvas, Rect *line, int width, double fraction)
{
    Rect bar = rect_cut_left(line, width);
    canvas_fill(canvas, rect_cut_left(&bar, (int)(fraction * bar.width + 0.5)), U'█',
                style_of(TONE_ACCENT));
    canvas_fill(canvas, bar, U'░', style_of(TONE_FAINT));
}

/* These characters are no plain spaces, since curses may clear those again, pixels and all. */
void canvas_add_picture(const Canvas *canvas, Rect rect, const Plot *plot, bool is_colour_bar)
{
    if (rect.width <= 0 || rect.height <= 0)
        return;
    const Picture picture = {rect, plot_ref(plot), is_colour_bar};
    g_array_append_val(canvas->pictures, picture);
    canvas_fill(canvas, rect, NO_BREAK_SPACE, (Style){.flags = STYLE_PICTURE});
}

void canvas_add_button(const Canvas *canvas, Rect rect, int key)
{
    const Button button = {rect, key};
    g_array_append_val(canvas->buttons, button);
}

int canvas_key_at(const Canvas *canvas, int x, int y)
{
    for (size_t i = 0; i < canvas->buttons->len; i++) {
        const Button *button = &g_array_index(canvas->buttons, Button, i);
        if (rect_contains(button->rect, x, y))
            return button->key;
    }
    return PRESS_NONE;
}
