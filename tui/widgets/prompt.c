#include "tui/widgets/prompt.h"

#include "report/text.h"
#include "tui/app.h"

enum { MAX_BYTES = 1024 };

void prompt_open(App *app, const char *question, const char *advice, const char *text,
                 PromptAnswer *answer, const void *subject)
{
    g_autofree char *printable = text_printable(text);
    app->prompt = g_new(Prompt, 1);
    *app->prompt = (Prompt){
        g_strdup(question), g_strdup(advice), g_string_new(printable), true, answer, subject};
}

void prompt_free(Prompt *prompt)
{
    g_free(prompt->question);
    g_free(prompt->advice);
    g_string_free(prompt->text, true);
    g_free(prompt);
}

/* The answer may open another prompt. */
static void submit(App *app)
{
    Prompt *prompt = g_steal_pointer(&app->prompt);
    g_autoptr(GError) error = NULL;
    if (prompt->answer(app, prompt->text->str, prompt->subject, &error)) {
        prompt_free(prompt);
        return;
    }
    app->prompt = prompt;
    prompt->is_untouched = true;
    app_tell(app, TONE_BAD, "%s", error->message);
}

void prompt_press(App *app, int key)
{
    GString *text = app->prompt->text;
    const bool is_character = key < PRESS_UP && g_unichar_isprint((gunichar)key);
    if (key == PRESS_ERASE_LINE || (is_character && app->prompt->is_untouched))
        g_string_truncate(text, 0);
    app->prompt->is_untouched = false;
    if (key == PRESS_ENTER)
        submit(app);
    else if (key == PRESS_ESCAPE)
        g_clear_pointer(&app->prompt, prompt_free);
    else if (key == PRESS_BACKSPACE && text->len > 0)
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (is_character && text->len < MAX_BYTES)
        g_string_append_unichar(text, (gunichar)key);
}

void prompt_draw(const Prompt *prompt, const Canvas *canvas, Rect line)
{
    const Style reverse = {.flags = STYLE_REVERSE};
    canvas_print(canvas, &line, TONE_STRONG, " %s: ", prompt->question);
    const char *visible = prompt->text->str;
    while (*visible && (int)text_width(visible) >= line.width)
        visible = g_utf8_next_char(visible);
    canvas_write(canvas, &line, prompt->is_untouched ? reverse : style_of(TONE_PLAIN), visible);
    canvas_write(canvas, &line, reverse, "_");
}
