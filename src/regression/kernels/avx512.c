/* The network's kernels, for x86 processors with AVX-512. */
#ifdef __x86_64__
#include "base/kernels/avx512.h"

#include "regression/kernels/propagation.h"
#endif
