/* From a number to its cause: a figure by subject, a subject's error over directions, and the
 * spectra at one direction. It stands in front of the view that it was opened from. */
#pragma once

#include "tui/study_view.h"

extern const View VIEW_DRILL;

/* The error over directions, which other views may have as a page of their own. */
extern const StudyPage PAGE_ERROR_MAP;

void drill_open_figure(App *app, const StudyView *from, FigureLink figure);

/* The same for a figure of a saved run. Its databases are opened when a map is asked for. */
void drill_open_saved(App *app, const Result *result, FigureLink figure);
