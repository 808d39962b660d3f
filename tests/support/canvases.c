#include "tests/support/canvases.h"

char *text_of_canvas(Canvas *canvas)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < canvas->area.width * canvas->area.height; i++) {
        if (canvas->glyphs[i].character)
            g_string_append_unichar(text, canvas->glyphs[i].character);
        if ((i + 1) % canvas->area.width == 0)
            g_string_append_c(text, '\n');
    }
    canvas_free(canvas);
    return g_string_free(text, false);
}
