#include "tui/widgets/prompt.h"

#include "report/text.h"
#include "tui/app.h"
#include "tui/widgets/path_completion.h"

enum { MAX_BYTES = 1024, CANDIDATE_COLUMNS = 130 };

void prompt_open(App *app, const char *question, const char *advice, const char *text,
                 PromptAnswer *answer, const void *subject)
{
    g_autofree char *printable = text_printable(text);
    prompt_stop_waiting(app);
    prompt_close(app);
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

static void prompt_free(Prompt *prompt)
{
    g_free(prompt->question);
    g_free(prompt->advice);
    g_string_free(prompt->text, true);
    g_free(prompt);
}

void prompt_close(App *app)
{
    g_clear_pointer(&app->prompt, prompt_free);
}

void prompt_refuse(App *app, G_GNUC_UNUSED void *data, const GError *error)
{
    if (app->prompt)
        app->prompt->is_untouched = true;
    app_tell(app, TONE_BAD, "%s", error->message);
}

void prompt_await(App *app, const TaskKind *kind, void *data)
{
    app->awaited = kind;
    app_start_task(app, kind, data);
}

bool prompt_is_waiting(const App *app)
{
    return app_has_task(app, app->awaited);
}

void prompt_stop_waiting(App *app)
{
    app_drop_tasks(app, app->awaited);
}

/* The answer may open another prompt, which then takes this one's place. */
static void submit(App *app)
{
    Prompt *prompt = g_steal_pointer(&app->prompt);
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        prompt->is_for_file ? path_expand(prompt->text->str) : g_strdup(prompt->text->str);
    const bool is_taken = prompt->answer(app, text, prompt->subject, &error);
    if (app->prompt || (is_taken && !prompt_is_waiting(app)))
        prompt_free(prompt);
    else
        app->prompt = prompt;
    if (!is_taken)
        prompt_refuse(app, NULL, error);
}

void prompt_answer(App *app, const char *text)
{
    g_string_assign(app->prompt->text, text);
    submit(app);
}

char *prompt_list(const GPtrArray *names)
{
    GString *list = g_string_new(NULL);
    unsigned shown = 0;
    for (; shown < names->len && list->len < CANDIDATE_COLUMNS; shown++)
        g_string_append_printf(list, "%s  ", (const char *)names->pdata[shown]);
    if (shown < names->len)
        g_string_append_printf(list, "and %u more", names->len - shown);
    return g_string_free(list, false);
}

typedef struct Completion {
    size_t start; /* of the path in the prompt's text */
    GString *path;
    GPtrArray *names;
} Completion;

static bool read_folder(void *data, G_GNUC_UNUSED const Work *work, G_GNUC_UNUSED GError **error)
{
    Completion *completion = data;
    completion->names = path_complete(completion->path);
    return true;
}

static void take_completion(App *app, void *data)
{
    const Completion *completion = data;
    g_string_append(g_string_truncate(app->prompt->text, completion->start), completion->path->str);
    g_autofree char *list = prompt_list(completion->names);
    if (completion->names->len != 1)
        app_tell(app, TONE_PLAIN, "%s", *list ? list : "No file begins with that.");
}

static void completion_free(void *data)
{
    Completion *completion = data;
    g_string_free(completion->path, true);
    g_clear_pointer(&completion->names, g_ptr_array_unref);
    g_free(completion);
}

static const TaskKind COMPLETING = {
    .work = read_folder, .finish = take_completion, .free = completion_free, .only_reads = true};

static void complete(App *app)
{
    const Prompt *prompt = app->prompt;
    size_t start = 0;
    g_autoptr(GPtrArray) names =
        prompt->choices ? prompt->choices(app, prompt->text->str, &start) : NULL;
    if (names) {
        text_complete(prompt->text, start, names);
        if (names->len == 1 && start == 0)
            g_string_append_c(prompt->text, ' ');
    } else if (prompt->choices || prompt->is_for_file) {
        Completion *completion = g_new(Completion, 1);
        *completion = (Completion){.start = start, .path = g_string_new(prompt->text->str + start)};
        prompt_await(app, &COMPLETING, completion);
    }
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
    else if (app->prompt->takes_digit && text->len == 0 && key >= '1' && key <= '9')
        prompt_answer(app, (char[]){(char)key, '\0'});
    else if (key == PRESS_TAB)
        complete(app);
    else if (key == PRESS_ESCAPE)
        prompt_close(app);
    else if (key == PRESS_BACKSPACE && text->len > 0)
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (is_character && text->len < MAX_BYTES)
        g_string_append_unichar(text, (gunichar)key);
}

void prompt_draw(const Prompt *prompt, const Canvas *canvas, Rect line)
{
    const Style reverse = {.flags = STYLE_REVERSE};
    canvas_print(canvas, &line, TONE_STRONG,
                 *prompt->question ? " %s: " : " %s:", prompt->question);
    const char *visible = prompt->text->str;
    while (*visible && (int)text_width(visible) >= line.width)
        visible = g_utf8_next_char(visible);
    canvas_write(canvas, &line, prompt->is_untouched ? reverse : style_of(TONE_PLAIN), visible);
    canvas_write(canvas, &line, reverse, "_");
}
