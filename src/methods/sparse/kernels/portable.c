/* Study 2's kernels, for any processor. */
#include "base/kernels/portable.h"

#include "methods/sparse/kernels/table.h"
