#include "experiment/paper.h"

#include <math.h>

const char PAPER_CAVEAT[] = "The paper says that its Intra rows score only the intraconic part. "
                            "But they match our scores of the full HRTF, not of that part.";

/* Table II, and the totals in section VI-B. */
double paper_sd_db(const char *condition, size_t band)
{
    static const struct {
        const char *condition;
        double sd_db[BAND_COUNT];
    } rows[] = {
        {"intra-iso", {1.2572, 1.7882, 2.2142, 3.4673, 5.8007, 2.9, 4.6}},
        {"full-iso", {1.3231, 1.8873, 2.2972, 3.5218, 5.9760, NAN, NAN}},
        {"intra-pca", {1.6134, 2.2548, 2.8642, 4.6730, 7.6836, NAN, NAN}},
        {"full-pca", {2.0795, 2.7443, 3.1020, 4.9446, 7.5635, NAN, NAN}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_str_equal(rows[i].condition, condition))
            return rows[i].sd_db[band];
    }
    return NAN;
}

/* Section VI-A. */
double paper_correlation(const char *condition, Correlate with, size_t component)
{
    static const double r[CORRELATE_COUNT] = {0.94, 0.879, -0.880};
    const size_t reported = with == WITH_ELEVATION ? 0 : 1;
    return g_str_equal(condition, "intra-iso") && component == reported ? r[with] : NAN;
}

/* The paper rounds to three places. */
static const PaperTest TESTS[] = {
    {{"intra-iso", "full-iso"}, {0.001, 0.007, 0.008, 0.046, 0.003}, {0, 0}, {0, 0}},
    {{"intra-iso", "intra-pca"}, {0.001, 0, 0.004, 0.002, 0}, {NAN, NAN}, {NAN, NAN}},
    {{"full-iso", "full-pca"}, {0, 0, 0, 0.002, 0.003}, {NAN, NAN}, {NAN, NAN}},
    {{"intra-pca", "full-pca"}, {0, 0.001, 0.029, 0.175, 0.365}, {0.351, 0.279}, {0.368, 0.271}},
};

const PaperTest *paper_test(Pair pair)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TESTS); i++) {
        if (g_str_equal(TESTS[i].pair.first, pair.first) &&
            g_str_equal(TESTS[i].pair.second, pair.second))
            return &TESTS[i];
    }
    return NULL;
}
