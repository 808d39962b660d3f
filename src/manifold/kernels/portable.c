/* The graph's kernels, for any processor. */
#include "base/kernels/portable.h"

#include "manifold/kernels/table.h"
