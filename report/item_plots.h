/* The item behind a point, beside those of its nearest neighbours. */
#pragma once

#include "points/point_set.h"
#include "points/shading.h"
#include "report/plot.h"

/* A new array of thumbnails, or of one plot of curves; NULL if the items are only values. */
GPtrArray *item_plots(const PointSet *set, const Shading *classes, const Nearest *nearest);
