#include "base/cholesky.h"

#include <cblas.h>
#include <lapacke.h>

/* Our lower triangle by rows is LAPACK's upper triangle by columns, so nothing is transposed. */

bool cholesky_factor(Matrix square)
{
    return LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', (int)square.rows, square.data,
                               (int)square.stride) == 0;
}

void cholesky_whiten(Matrix factor, Matrix rows)
{
    cblas_strsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)rows.rows,
                (int)rows.cols, 1, factor.data, (int)factor.stride, rows.data, (int)rows.stride);
}

void cholesky_solve(Matrix factor, Matrix rows)
{
    LAPACKE_spotrs_work(LAPACK_COL_MAJOR, 'U', (int)factor.rows, (int)rows.rows, factor.data,
                        (int)factor.stride, rows.data, (int)rows.stride);
}
