/* A run that follows its requests. While only a detail of them changes, such as the iteration, the
 * last one that finished stays on show. */
#pragma once

#include "engine/run.h"
#include "tui/view.h"

typedef struct Feed {
    Run *run, *before;
    Settings basis; /* all but that detail */
} Feed;

void feed_request(Feed *feed, App *app, Settings basis, const GArray *requests);
void feed_stop(Feed *feed);

/* The one to draw from, which may have only some of its values; NULL if nothing is asked for. */
const Run *feed_shown(const Feed *feed);

/* NULL unless that has the stage's value ready. */
const void *feed_value(const Feed *feed, const Stage *stage);

/* With the values that are ready and no others, for another thread to read. */
Feed feed_copy(const Feed *feed, Engine *engine);
