/* The words round a figure's panels. A slide must speak for itself, so it has every title and names
 * its data. In print a caption does that, and the panels say only what tells them apart. */
#pragma once

#include "report/plot.h"

typedef struct Headed {
    GPtrArray *panels; /* copies of the plots, which share all but their titles with them */
    char *foot;        /* in print, only a warning of simulated data or a leak */
    char *description; /* all that is known of the first panel, for the file's metadata */
} Headed;

Headed headed_new(const GPtrArray *plots, const char *source, bool is_for_print);
void headed_clear(Headed *headed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Headed, headed_clear)
