/* The training points of a fold in their embedding, for other tools. */
#pragma once

#include "report/table.h"
#include "study/shape.h"

/* A row a point: subject, ear, azimuth, elevation, and the first `dims` oriented components. */
Table *coordinates_table(const Fold *fold, const Reduction *reduction, const Shape *shape,
                         size_t dims);
