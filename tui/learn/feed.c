#include "tui/learn/feed.h"

#include "tui/request.h"

const Run *feed_shown(const Feed *feed)
{
    return feed->before && feed->run && run_state(feed->run) != RUN_FINISHED &&
                   !run_error(feed->run)
               ? feed->before
               : feed->run;
}

const void *feed_value(const Feed *feed, const Stage *stage)
{
    const Run *run = feed_shown(feed);
    for (size_t i = 0; run && i < run_length(run); i++) {
        if (run_request(run, i)->stage == stage)
            return run_value(run, i);
    }
    return NULL;
}

void feed_stop(Feed *feed)
{
    g_clear_pointer(&feed->run, run_free);
    g_clear_pointer(&feed->before, run_free);
}

void feed_request(Feed *feed, App *app, Settings basis, const GArray *requests)
{
    const Request *wanted = (const void *)requests->data;
    if (!settings_equal(basis, feed->basis)) {
        g_clear_pointer(&feed->before, run_free);
    } else if (is_finished(feed->run) && !run_asks_for(feed->run, wanted, requests->len)) {
        g_clear_pointer(&feed->before, run_free);
        feed->before = g_steal_pointer(&feed->run);
    }
    feed->basis = basis;
    keep_requested(app, &feed->run, wanted, requests->len);
}

/* Its values come from the cache, where the run that is copied holds them. */
Feed feed_copy(const Feed *feed, Engine *engine)
{
    const Run *run = feed_shown(feed);
    g_autoptr(GArray) requests = requests_new();
    for (size_t i = 0; run && i < run_length(run) && run_value(run, i); i++)
        requests_add(requests, *run_request(run, i));
    if (requests->len == 0)
        return (Feed){0};
    return (Feed){.run = run_start(engine, (const void *)requests->data, requests->len)};
}
