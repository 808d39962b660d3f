#include "tests/support/test.h"

static double entry(Matrix matrix, bool is_transposed, size_t row, size_t col)
{
    return is_transposed ? matrix_row(matrix, col)[row] : matrix_row(matrix, row)[col];
}

static Matrix random_factor(gsl_rng *random, bool is_transposed, size_t rows, size_t cols)
{
    return is_transposed ? random_matrix(random, cols, rows) : random_matrix(random, rows, cols);
}

/* The product goes into a view, so that a write past its edge shows. */
static void check_product(gsl_rng *random, Product product, bool is_gram, size_t most_rows)
{
    const size_t rows = 1 + gsl_rng_uniform_int(random, most_rows);
    const size_t inner = 1 + gsl_rng_uniform_int(random, most_rows > 100 ? 4 : 300);
    const size_t cols = is_gram ? rows : 1 + gsl_rng_uniform_int(random, 120);
    const float keep = (float)gsl_rng_uniform_int(random, 3);
    g_auto(Matrix) a = random_factor(random, product == PRODUCT_AT_B, rows, inner);
    g_auto(Matrix) b =
        is_gram ? matrix_copy(a) : random_factor(random, product == PRODUCT_A_BT, inner, cols);
    g_auto(Matrix) before = random_matrix(random, rows + 1, cols + 2), after = matrix_copy(before);
    const Matrix out = matrix_cols(matrix_rows(after, 0, rows), 1, cols);
    if (keep == 0)
        out.data[0] = NAN;
    if (is_gram)
        matrix_gram(product, -0.5F, a, keep, out);
    else
        matrix_multiply(product, -0.5F, a, b, keep, out);
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j < cols + 2; j++) {
            const bool is_set = i < rows && j >= 1 && j <= (is_gram ? i + 1 : cols);
            double expected = matrix_row(before, i)[j] * (is_set ? keep : 1);
            for (size_t k = 0; k < inner && is_set; k++)
                expected -= 0.5 * entry(a, product == PRODUCT_AT_B, i, k) *
                            entry(b, product == PRODUCT_A_BT, k, j - 1);
            check_near(matrix_row(after, i)[j], expected, 5e-4);
        }
    }
}

TEST(products_of_any_shape_match_plain_sums)
{
    for (uint64_t seed = 0; seed < 120; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        const Product product = (Product)(seed % 3);
        check_product(random, product, seed % 2 && product != PRODUCT_AB, seed % 11 ? 100 : 900);
    }
}

RUN_TESTS(CASE(products_of_any_shape_match_plain_sums))
