#include "tui/welcome.h"

#include "datasets/locate.h"
#include "datasets/registration.h"
#include "datasets/simulated.h"
#include "tui/app.h"
#include "tui/databases.h"

enum { TEXT_WIDTH = 66, TEXT_HEIGHT = 19 };
enum { OFFER_LEARN, OFFER_DOWNLOAD, OFFER_SIMULATED, OFFER_FOLDER, OFFER_COUNT };

static const char ABOUT[] =
    "Your head and ears filter each sound in a way that depends on its direction: your "
    "head-related transfer function (HRTF). earmap explores how well it can be predicted from "
    "your body measurements, or from a few measured directions.";

static bool download(void *mirror, const Work *work, GError **error)
{
    g_autofree char *folder = download_folder(&DOWNLOAD_CIPIC);
    size_t count = 0;
    return download_fetch(&DOWNLOAD_CIPIC, mirror, folder, work, &count, error);
}

static void open_download(App *app, G_GNUC_UNUSED void *mirror)
{
    g_autofree char *folder = download_folder(&DOWNLOAD_CIPIC);
    databases_look_for_downloads(app);
    change_database(app, &SETTING_DATA, folder);
}

static void tell_of_download(App *app, G_GNUC_UNUSED void *mirror, const GError *error)
{
    if (error_is(error, ERROR_CANCELLED))
        app_tell(app, TONE_PLAIN, "Stopped. The files that were finished are kept.");
    else
        app_tell(app, TONE_BAD, "%s", error->message);
}

static const TaskKind DOWNLOADING = {.work = download,
                                     .finish = open_download,
                                     .failed = tell_of_download,
                                     .free = g_free,
                                     .activity = "Downloading CIPIC"};

static void use_simulated(App *app)
{
    const size_t subjects = MAX(settings_count(app->given, &SETTING_SUBJECTS), SIMULATED_SUBJECTS);
    dataset_register(app->engine, simulated_open(subjects), &(Settings){0}, &SETTING_DATA);
    change_database(app, &SETTING_DATA, DATA_SIMULATED);
}

static void take_offer(App *app, void *state, G_GNUC_UNUSED int key)
{
    const size_t offer = *(const size_t *)state;
    if (offer == OFFER_DOWNLOAD && !app_has_task(app, &DOWNLOADING))
        app_start_task(app, &DOWNLOADING, g_strdup(app->options.mirror));
    if (offer == OFFER_SIMULATED)
        use_simulated(app);
    if (offer == OFFER_FOLDER)
        ask_for_database(app, &SETTING_DATA);
    for (size_t i = 0; offer == OFFER_LEARN && view_at(i); i++) {
        if (view_at(i)->needs_no_data)
            app_show_view(app, i);
    }
}

static void move(G_GNUC_UNUSED App *app, void *state, int key)
{
    *(size_t *)state = cycle(*(size_t *)state, OFFER_COUNT, key);
}

static void draw(App *app, void *state, const Canvas *canvas, Rect body)
{
    Rect area =
        canvas_pane(canvas, rect_centred(body, TEXT_WIDTH, TEXT_HEIGHT), "Welcome to earmap", true);
    canvas_paragraph(canvas, &area, TONE_PLAIN, ABOUT);
    rect_cut_top(&area, 1);
    if (databases_are_opening(app))
        return;
    canvas_paragraph(canvas, &area, TONE_PLAIN, "No HRTF database is open. You can:");
    g_autofree char *folder = download_folder(&DOWNLOAD_CIPIC);
    g_autofree char *fetching =
        g_strconcat("Download CIPIC (45 listeners, 180 MB) to ", folder, NULL);
    const char *const offers[OFFER_COUNT] = {
        "Learn how the methods work, in lessons that need no data", fetching,
        "Use simulated ears: made by a model, and not measured",
        "Open a folder of your own, or one from earmap fetch"};
    for (size_t i = 0; i < OFFER_COUNT; i++) {
        const bool is_current = i == *(const size_t *)state;
        Rect rows = rect_cut_top(&area, paragraph_height(offers[i], area.width - 2));
        canvas_print(canvas, &rows, TONE_ACCENT, "%c ", is_current ? '>' : ' ');
        canvas_paragraph(canvas, &rows, is_current ? TONE_STRONG : TONE_PLAIN, offers[i]);
    }
}

static const Action ACTIONS[] = {
    {{PRESS_UP, PRESS_DOWN}, "pick", "Pick what to do", move},
    {{PRESS_ENTER}, "do it", "Do it", take_offer},
    {{0}, NULL, NULL, NULL},
};

const View VIEW_WELCOME = {
    .name = "Welcome",
    .about =
        "Every view but Learn needs a database of measured HRTFs, such as CIPIC. Simulated ears "
        "can stand in for one.",
    .actions = ACTIONS,
    .pane_count = 1,
    .state_size = sizeof(size_t), /* the offer under the cursor */
    .draw = draw,
};
