#include "base/kernels/kernels.h"

const Kernels *kernels(void)
{
    return KERNEL_TABLE(SHARED);
}
