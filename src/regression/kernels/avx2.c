/* The network's kernels, for x86 processors with AVX2. */
#ifdef __x86_64__
#include "base/kernels/avx2.h"

#include "regression/kernels/propagation.h"
#endif
