/* The shared kernels, for any processor. */
#include "base/kernels/portable.h"

#include "base/kernels/table.h"
