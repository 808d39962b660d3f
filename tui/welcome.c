#include "tui/welcome.h"

#include "datasets/download/cipic_manifest.h"
#include "datasets/locate.h"
#include "datasets/simulated.h"
#include "tui/frame.h"

enum { TEXT_WIDTH = 62, TEXT_HEIGHT = 17, REDRAW_MS = 100 };

typedef struct Download {
    const char *mirror;
    char *folder;
    atomic_bool is_running, cancel;
    _Atomic double fraction;
    GError *error; /* these two are the worker's while it runs */
    Dataset *dataset;
} Download;

static void note_progress(void *listener, const Progress *progress)
{
    ((Download *)listener)->fraction = progress->fraction;
}

static void run_download(void *context)
{
    Download *download = context;
    const Work work = {NULL, &download->cancel, note_progress, download};
    size_t count = 0;
    if (fetch_files(&CIPIC_MANIFEST, download->mirror, download->folder, &work, &count,
                    &download->error))
        download->dataset = locate_open(download->folder, &download->error);
    download->is_running = false;
}

static void draw_choice(const Canvas *canvas, Rect *area, char key, const char *text)
{
    Rect rows = rect_cut_top(area, paragraph_height(text, area->width - 5));
    canvas_add_button(canvas, rows, key);
    canvas_print(canvas, &rows, TONE_ACCENT, "  %c  ", key);
    canvas_paragraph(canvas, &rows, TONE_PLAIN, text);
}

static void draw(const Canvas *canvas, const Download *download, bool is_running)
{
    Rect area = canvas_pane(canvas, rect_centred(canvas->area, TEXT_WIDTH, TEXT_HEIGHT),
                            "Welcome to earmap", true);
    rect_cut_top(&area, 1);
    if (is_running) {
        canvas_paragraph(canvas, &area, TONE_PLAIN,
                         "Downloading CIPIC. Esc stops, and keeps the finished files.");
        Rect line = rect_cut_top(&area, 1);
        canvas_bar(canvas, &line, line.width - 5, download->fraction);
        canvas_print(canvas, &line, TONE_PLAIN, " %3.0f%%", 100 * download->fraction);
        return;
    }
    canvas_paragraph(canvas, &area, TONE_PLAIN, "No HRTF database was found on this machine.");
    rect_cut_top(&area, 1);
    g_autofree char *offer =
        g_strconcat("Download CIPIC (45 listeners, 180 MB) to ", download->folder, NULL);
    draw_choice(canvas, &area, 'd', offer);
    draw_choice(canvas, &area, 's', "Use the simulated cohort: made by a model, not real ears");
    draw_choice(canvas, &area, 'q', "Quit, and name a folder with --data or EARMAP_DATA");
    rect_cut_top(&area, 1);
    if (download->error && !error_is(download->error, ERROR_CANCELLED))
        canvas_paragraph(canvas, &area, TONE_BAD, download->error->message);
}

static void start_download(Pool *pool, Download *download)
{
    g_clear_error(&download->error);
    download->cancel = false;
    download->is_running = true;
    pool_submit(pool, run_download, (void *[]){download}, 1);
}

Dataset *welcome_choose_data(Terminal *terminal, const char *mirror, size_t simulated_subjects)
{
    g_autofree char *folder = locate_download_folder();
    Download download = {.mirror = mirror, .folder = folder};
    Pool *pool = pool_new(1);
    for (bool is_running = false; is_running || !download.dataset;
         is_running = download.is_running) {
        Canvas *canvas = terminal_canvas(terminal);
        if (!frame_refuse_small(canvas))
            draw(canvas, &download, is_running);
        terminal_show(terminal, canvas);
        const Event event = terminal_wait(terminal, -1, is_running ? REDRAW_MS : -1);
        if (event.kind == EVENT_END || event.key == 'q')
            break;
        if (event.key == PRESS_ESCAPE)
            download.cancel = true;
        else if (event.key == 'd' && !is_running)
            start_download(pool, &download);
        else if (event.key == 's' && !is_running)
            download.dataset = simulated_open(simulated_subjects);
    }
    download.cancel = true;
    pool_free(pool);
    g_clear_error(&download.error);
    return download.dataset;
}
