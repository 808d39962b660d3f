#include "tests/support/heads.h"

#include "datasets/locate.h"

Head *cipic_head(int number)
{
    char relative[80];
    g_snprintf(relative, sizeof relative,
               "cipic/standard_hrir_database/subject_%03d/hrir_final.mat", number);
    g_autofree char *path = real_data(relative);
    g_autoptr(Responses) responses = locate_read_file(path, NULL);
    check(responses, "cannot read %s", path);
    return head_of(responses, FULL_BINS);
}

double reading_named(const GArray *readings, const char *key)
{
    for (size_t i = 0; i < readings->len; i++)
        if (g_str_equal(g_array_index(readings, Reading, i).key, key))
            return g_array_index(readings, Reading, i).value;
    return NAN;
}

double score_between(const Score *score, const char *key, const Head *truth, const Head *guess)
{
    g_autoptr(GArray) readings = readings_new();
    score->measure(&(Scoring){.truth = truth, .guess = guess}, readings);
    return reading_named(readings, key);
}
