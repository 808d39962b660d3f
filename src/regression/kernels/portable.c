/* The network's kernels, for any processor. */
#include "base/kernels/portable.h"

#include "regression/kernels/propagation.h"
