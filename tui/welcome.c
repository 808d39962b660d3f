#include "tui/welcome.h"

#include "datasets/locate.h"
#include "datasets/simulated.h"
#include "tui/frame.h"

enum { TEXT_WIDTH = 62, TEXT_HEIGHT = 18, REDRAW_MS = 100 };

typedef struct Fetching {
    const char *mirror;
    char *folder;
    atomic_bool is_running, cancel;
    _Atomic double fraction;
    GError *error; /* these two are the worker's while it runs */
    Dataset *dataset;
} Fetching;

static void note_progress(void *listener, const Progress *progress)
{
    ((Fetching *)listener)->fraction = progress->fraction;
}

static void run_download(void *context)
{
    Fetching *fetching = context;
    const Work work = {.cancel = &fetching->cancel, .report = note_progress, .listener = fetching};
    size_t count = 0;
    if (download_fetch(&DOWNLOAD_CIPIC, fetching->mirror, fetching->folder, &work, &count,
                       &fetching->error))
        fetching->dataset = locate_open(fetching->folder, &fetching->error);
    fetching->is_running = false;
}

static void draw_choice(const Canvas *canvas, Rect *area, char key, const char *text)
{
    Rect rows = rect_cut_top(area, paragraph_height(text, area->width - 5));
    canvas_add_button(canvas, rows, key);
    canvas_print(canvas, &rows, TONE_ACCENT, "  %c  ", key);
    canvas_paragraph(canvas, &rows, TONE_PLAIN, text);
}

static void draw(const Canvas *canvas, const Fetching *fetching, bool is_running)
{
    Rect area = canvas_pane(canvas, rect_centred(canvas->area, TEXT_WIDTH, TEXT_HEIGHT),
                            "Welcome to earmap", true);
    rect_cut_top(&area, 1);
    if (is_running) {
        canvas_paragraph(canvas, &area, TONE_PLAIN,
                         "Downloading CIPIC. Esc stops, and keeps the finished files.");
        Rect line = rect_cut_top(&area, 1);
        canvas_bar(canvas, &line, line.width - 5, fetching->fraction);
        canvas_print(canvas, &line, TONE_PLAIN, " %3.0f%%", 100 * fetching->fraction);
        return;
    }
    canvas_paragraph(canvas, &area, TONE_PLAIN, "No HRTF database was found on this machine.");
    rect_cut_top(&area, 1);
    g_autofree char *offer =
        g_strconcat("Download CIPIC (45 listeners, 180 MB) to ", fetching->folder, NULL);
    draw_choice(canvas, &area, 'd', offer);
    draw_choice(canvas, &area, 's', "Use the simulated cohort: made by a model, not real ears");
    draw_choice(canvas, &area, 'q',
                "Quit, to name a folder with --data or EARMAP_DATA, or to run earmap fetch hutubs "
                "or sonicom");
    rect_cut_top(&area, 1);
    if (fetching->error && !error_is(fetching->error, ERROR_CANCELLED))
        canvas_paragraph(canvas, &area, TONE_BAD, fetching->error->message);
}

static void start_download(Pool *pool, Fetching *fetching)
{
    g_clear_error(&fetching->error);
    fetching->cancel = false;
    fetching->is_running = true;
    pool_submit(pool, run_download, (void *[]){fetching}, 1);
}

Dataset *welcome_choose_data(Terminal *terminal, const char *mirror, size_t simulated_subjects)
{
    g_autofree char *folder = download_folder(&DOWNLOAD_CIPIC);
    Fetching fetching = {.mirror = mirror, .folder = folder};
    Pool *pool = pool_new(1);
    for (bool is_running = false; is_running || !fetching.dataset;
         is_running = fetching.is_running) {
        Canvas *canvas = terminal_canvas(terminal);
        if (!frame_refuse_small(canvas))
            draw(canvas, &fetching, is_running);
        terminal_show(terminal, canvas);
        const Event event = terminal_wait(terminal, -1, is_running ? REDRAW_MS : -1);
        if (event.kind == EVENT_END || event.key == 'q')
            break;
        if (event.key == PRESS_ESCAPE)
            fetching.cancel = true;
        else if (event.key == 'd' && !is_running)
            start_download(pool, &fetching);
        else if (event.key == 's' && !is_running)
            fetching.dataset = simulated_open(simulated_subjects);
    }
    fetching.cancel = true;
    pool_free(pool);
    g_clear_error(&fetching.error);
    return fetching.dataset;
}
