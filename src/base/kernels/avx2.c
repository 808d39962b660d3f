/* The shared kernels, for x86 processors with AVX2. */
#ifdef __x86_64__
#include "base/kernels/avx2.h"

#include "base/kernels/table.h"
#endif
