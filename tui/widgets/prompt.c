#include "tui/widgets/prompt.h"

#include "report/text.h"
#include "tui/app.h"
#include "tui/widgets/path_completion.h"

enum { MAX_BYTES = 1024, CANDIDATE_COLUMNS = 200 };

void prompt_open(App *app, const char *question, const char *advice, const char *text,
                 PromptAnswer *answer, const void *subject)
{
    g_autofree char *printable = text_printable(text);
    app->prompt = g_new(Prompt, 1);
    *app->prompt = (Prompt){.question = g_strdup(question),
                            .advice = g_strdup(advice),
                            .text = g_string_new(printable),
                            .is_untouched = true,
                            .answer = answer,
                            .subject = subject};
}

void prompt_open_file(App *app, const char *question, const char *advice, const char *text,
                      PromptAnswer *answer, const void *subject)
{
    prompt_open(app, question, advice, text, answer, subject);
    app->prompt->is_for_file = true;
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
    g_autofree char *text =
        prompt->is_for_file ? path_expand(prompt->text->str) : g_strdup(prompt->text->str);
    if (prompt->answer(app, text, prompt->subject, &error)) {
        prompt_free(prompt);
        return;
    }
    app->prompt = prompt;
    prompt->is_untouched = true;
    app_tell(app, TONE_BAD, "%s", error->message);
}

static void complete(App *app)
{
    g_autoptr(GPtrArray) names = path_complete(app->prompt->text);
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned shown = 0;
    for (; shown < names->len && list->len < CANDIDATE_COLUMNS; shown++)
        g_string_append_printf(list, "%s  ", (const char *)names->pdata[shown]);
    if (shown < names->len)
        g_string_append_printf(list, "and %u more", names->len - shown);
    if (names->len == 0)
        app_tell(app, TONE_PLAIN, "No file begins with that.");
    else if (names->len > 1)
        app_tell(app, TONE_PLAIN, "%s", list->str);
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
    else if (key == PRESS_TAB && app->prompt->is_for_file)
        complete(app);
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
