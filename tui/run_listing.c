#include "tui/run_listing.h"

#include "report/runs_report.h"

static void *read_runs(void *context)
{
    RunListing *listing = context;
    listing->baseline = store_baseline();
    listing->runs = store_list(listing->complaints, &listing->cancel);
    listing->table = runs_table(listing->runs, listing->baseline);
    listing->is_ready = true;
    engine_signal(listing->engine);
    return NULL;
}

RunListing *run_listing_start(Engine *engine)
{
    RunListing *listing = g_new0(RunListing, 1);
    listing->engine = engine;
    listing->complaints = g_ptr_array_new_with_free_func(g_free);
    listing->thread = g_thread_new("saved runs", read_runs, listing);
    return listing;
}

void run_listing_free(RunListing *listing)
{
    listing->cancel = true;
    g_thread_join(listing->thread);
    g_array_unref(listing->runs);
    g_ptr_array_unref(listing->complaints);
    g_free(listing->baseline);
    table_free(listing->table);
    g_free(listing);
}
