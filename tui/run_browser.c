#include "tui/run_browser.h"

#include "base/intern.h"
#include "tui/app.h"

/* The first step fills the screen, and the others fit between two drawings. */
enum { FIRST_STEP_US = 10000, STEP_US = 80000 };

const RunEntry *browser_entry(const RunBrowser *browser)
{
    return browser->entries && browser->selected < browser->entries->len
               ? &g_array_index(browser->entries, RunEntry, browser->selected)
               : NULL;
}

const Result *browser_result(const RunBrowser *browser)
{
    const RunEntry *entry = browser_entry(browser);
    return entry && entry->id == browser->shown.id ? browser->shown.result : NULL;
}

static bool has_baseline(const RunBrowser *browser)
{
    return browser->baseline_id && run_list_head(browser->list, browser->baseline_id);
}

/* NULL if the selected run is set against none. */
static const char *wanted_other(const RunBrowser *browser)
{
    const RunEntry *entry = browser_entry(browser);
    const char *id = has_baseline(browser) ? browser->baseline_id : entry->before_id;
    return id == entry->id ? NULL : id;
}

/* The head stands in until the whole run has been read. */
Table *browser_comparison(const RunBrowser *browser)
{
    const Result *result = browser_result(browser);
    const bool has_other =
        result && wanted_other(browser) && wanted_other(browser) == browser->other.id;
    return comparison_table(
        result ? result : browser_entry(browser)->head, has_other ? browser->other.result : NULL,
        has_baseline(browser) ? "the baseline" : "the run before", browser->order.quantity);
}

/* The selection stays on its entry when others arrive above it. */
static void arrange(RunBrowser *browser, const RunList *list)
{
    GArray *entries = run_entries(list, browser->order, browser->baseline_id);
    const RunEntry *chosen = browser->has_moved ? browser_entry(browser) : NULL;
    browser->selected = 0;
    for (size_t i = 0; chosen && i < entries->len; i++) {
        const RunEntry *entry = &g_array_index(entries, RunEntry, i);
        if (chosen->sweep ? entry->sweep && entry->saved_at_us == chosen->saved_at_us
                          : !entry->sweep && entry->id == chosen->id)
            browser->selected = i;
    }
    g_clear_pointer(&browser->entries, g_array_unref);
    g_clear_pointer(&browser->differences.settings, g_ptr_array_unref);
    browser->entries = entries;
    browser->differences = run_differences(entries);
}

void browser_set_order(RunBrowser *browser, RunOrder order)
{
    browser->order = order;
    browser->has_moved = false;
    if (browser->list)
        arrange(browser, browser->list);
}

void browser_next_method(RunBrowser *browser, int key)
{
    if (!browser->entries)
        return;
    g_autoptr(GPtrArray) methods = run_entries_methods(browser->entries);
    g_ptr_array_insert(methods, 0, NULL);
    RunOrder order = browser->order;
    order.method = cycle_among(methods, order.method, key);
    browser_set_order(browser, order);
}

void browser_move(RunBrowser *browser, int key)
{
    if (!browser_entry(browser))
        return;
    const long last = (long)browser->entries->len - 1;
    Scroll scroll = {.row = (int)browser->selected};
    scroll_by_key(&scroll, key);
    browser->selected = key == PRESS_UP || key == PRESS_DOWN
                            ? cycle(browser->selected, browser->entries->len, key)
                            : (size_t)CLAMP(scroll.row, 0, last);
    browser->has_moved = true;
}

typedef struct Listing {
    RunBrowser *browser;
    RunList *before, *list;
} Listing;

static bool list_further(void *data, G_GNUC_UNUSED const Work *work, G_GNUC_UNUSED GError **error)
{
    Listing *listing = data;
    listing->list = run_list_next(listing->before, listing->before ? STEP_US : FIRST_STEP_US);
    return true;
}

static void take_list(App *app, void *data)
{
    Listing *listing = data;
    RunBrowser *browser = listing->browser;
    const GPtrArray *complaints = listing->list->complaints;
    if (complaints->len > 0)
        app_tell(app, TONE_BAD, "Saved runs that cannot be read: %u. %s", complaints->len,
                 (const char *)complaints->pdata[0]);
    if (!browser->has_pinned)
        browser->baseline_id = intern(listing->list->baseline);
    arrange(browser, listing->list);
    g_clear_pointer(&browser->list, run_list_unref);
    browser->list = g_steal_pointer(&listing->list);
}

static void listing_free(void *data)
{
    Listing *listing = data;
    g_clear_pointer(&listing->before, run_list_unref);
    g_clear_pointer(&listing->list, run_list_unref);
    g_free(listing);
}

static const TaskKind LISTING = {
    .work = list_further, .finish = take_list, .free = listing_free, .only_reads = true};

typedef struct Fetching {
    const char *id;
    Result *result;
    WholeRun *place;
} Fetching;

static bool read_whole(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    Fetching *fetching = data;
    fetching->result = store_read(fetching->id, error);
    return fetching->result != NULL;
}

static void take_whole(G_GNUC_UNUSED App *app, void *data)
{
    Fetching *fetching = data;
    g_clear_pointer(&fetching->place->result, result_unref);
    *fetching->place = (WholeRun){fetching->id, g_steal_pointer(&fetching->result)};
}

/* It counts as read, so that it is not tried again and again. */
static void take_nothing(App *app, void *data, const GError *error)
{
    take_whole(app, data);
    app_tell(app, TONE_BAD, "%s", error->message);
}

static void fetching_free(void *data)
{
    Fetching *fetching = data;
    g_clear_pointer(&fetching->result, result_unref);
    g_free(fetching);
}

static const TaskKind FETCHING = {.work = read_whole,
                                  .finish = take_whole,
                                  .failed = take_nothing,
                                  .free = fetching_free,
                                  .only_reads = true};

static void keep_read(App *app, const char *id, WholeRun *place)
{
    if (id != place->id && !app_has_task(app, &FETCHING))
        app_start_task(app, &FETCHING, g_memdup2(&(Fetching){id, NULL, place}, sizeof(Fetching)));
}

static bool write_pin(void *id, G_GNUC_UNUSED const Work *work, GError **error)
{
    return store_set_baseline(id, error);
}

static const TaskKind PINNING = {.work = write_pin,
                                 .failure = "The baseline will not be remembered: "};

void browser_pin(RunBrowser *browser, const char *id)
{
    browser->baseline_id = id == browser->baseline_id ? NULL : id;
    browser->has_pinned = browser->is_pin_unsaved = true;
}

/* The data is the id and the name, as an array that ends with NULL. */
static bool write_name(void *data, G_GNUC_UNUSED const Work *work, GError **error)
{
    char **texts = data;
    return store_set_name(texts[0], texts[1], error);
}

static const TaskKind NAMING_A_RUN = {.work = write_name,
                                      .finish = app_note_save,
                                      .failure = "The name was not saved: ",
                                      .free = (GDestroyNotify)g_strfreev};

void name_run(App *app, const char *id, const char *name)
{
    app_start_task(app, &NAMING_A_RUN, g_strdupv((char *[]){(char *)id, (char *)name, NULL}));
}

void browser_update(RunBrowser *browser, App *app, bool is_shown)
{
    if (browser->is_pin_unsaved && !app_has_task(app, &PINNING)) {
        browser->is_pin_unsaved = false;
        app_start_task(app, &PINNING, (void *)browser->baseline_id);
    }
    if (!is_shown) {
        browser->is_current = false;
        /* A run that was saved meanwhile is the one to come back to. */
        browser->has_moved &= browser->saves_seen == app->saves;
        return;
    }
    if (!app_has_task(app, &LISTING) &&
        (!browser->is_current || browser->saves_seen != app->saves || browser->list->unread)) {
        browser->is_current = true;
        browser->saves_seen = app->saves;
        Listing *listing = g_new(Listing, 1);
        *listing = (Listing){browser, browser->list ? run_list_ref(browser->list) : NULL, NULL};
        app_start_task(app, &LISTING, listing);
    }
    if (!browser_entry(browser))
        return;
    keep_read(app, browser_entry(browser)->id, &browser->shown);
    if (wanted_other(browser))
        keep_read(app, wanted_other(browser), &browser->other);
}

void browser_clear(RunBrowser *browser)
{
    g_clear_pointer(&browser->entries, g_array_unref);
    g_clear_pointer(&browser->list, run_list_unref);
    g_clear_pointer(&browser->shown.result, result_unref);
    g_clear_pointer(&browser->other.result, result_unref);
    g_clear_pointer(&browser->differences.settings, g_ptr_array_unref);
}
