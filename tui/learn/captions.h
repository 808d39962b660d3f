/* What the workbench's figures say, in sentences. Each text is new, or NULL if there is nothing to
 * say yet. */
#pragma once

#include "tui/learn/workbench.h"

char *points_caption(const Workbench *bench);

/* These three compare the panels, by their Fidelity, Distances and Curve. */
char *fidelity_caption(const Workbench *bench);
char *distances_caption(const Workbench *bench);
char *curve_caption(const Workbench *bench);

/* How well the new points fit in. */
char *placing_caption(const Workbench *bench);

/* The best of all the methods by each figure. */
char *ranking_caption(const Workbench *bench);

/* The cursor's row, with its labels and values, and its true neighbours. */
char *cursor_caption(const Workbench *bench);
