/* Symmetric positive definite systems. */
#pragma once

#include "base/matrix.h"

/* Replaces the lower triangle of A by L, where A = LL'. False if A is not positive definite. */
bool cholesky_factor(Matrix square) G_GNUC_WARN_UNUSED_RESULT;

/* Replaces each row x of `rows` by the solution y of L y = x. */
void cholesky_whiten(Matrix factor, Matrix rows);

/* Replaces each row x of `rows` by the solution y of A y = x. */
void cholesky_solve(Matrix factor, Matrix rows);
