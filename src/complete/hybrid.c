#include "complete/hybrid.h"

bool complete_by_hybrid(const Completion *problem, Matrix out, GError **error)
{
    g_auto(Matrix) mean = mean_head(problem->heads, 2 * problem->subject_count);
    return hybrid_mix(problem, mean, out, error) && hybrid_krige(problem, mean, out, error);
}
