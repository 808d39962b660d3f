#include "report/paper_claims.h"

#include <math.h>

/* That one method has less error than another, or with no other that it has next to none. */
typedef struct PaperClaim {
    const char *text;
    const char *better, *worse;
    size_t count; /* of measured directions; the nearest that was run is used */
} PaperClaim;

static const PaperClaim CLAIMS[] = {
    {"lmmse nears 0 dB at about 50", "lmmse", NULL, 50},
    {"lmmse beats naive-knn", "lmmse", "naive-knn", 50},
    {"lmmse beats knn", "lmmse", "knn", 50},
    {"lmmse beats lvm", "lmmse", "lvm", 50},
    {"sh is worse than best-fit", "best-fit", "sh", 50},
    {"with few, knn beats naive-knn", "knn", "naive-knn", 5},
    {"with many, naive-knn beats knn", "naive-knn", "knn", 100},
    {"selection by AIC helps lmmse", "lmmse-aic", "lmmse", 30},
};

/* Under this, an error looks like none in the paper's plots. */
static const double NEAR_ZERO_DB = 0.5;

/* 0 unless one is within a factor of two. */
static size_t count_near(const Counts *counts, size_t wanted)
{
    size_t nearest = 0;
    double least = G_LN2;
    for (size_t i = 0; i < counts->length; i++) {
        const double distance = fabs(log((double)counts->values[i] / (double)wanted));
        if (distance <= least) {
            least = distance;
            nearest = counts->values[i];
        }
    }
    return nearest;
}

static const char *outcome_of(const Result *result, const PaperClaim *claim, size_t count,
                              Metric metric)
{
    const Row better = {claim->better, count};
    if (!claim->worse)
        return result_estimate(result, better, metric).mean < NEAR_ZERO_DB ? "yes" : "no";
    const Estimate test = result_difference(result, better, (Row){claim->worse, count}, metric);
    if (!(test.p < SIGNIFICANT_P))
        return "unclear";
    return test.mean < 0 ? "yes" : "no";
}

Table *paper_claims_table(const Report *report)
{
    const Result *result = report->result;
    const Quantity *quantity = leading_quantity(result->settings);
    const Metric metric = metric_of(quantity);
    Table *table = table_new("Romigh's findings beside ours: %s, dB%s", quantity->heading,
                             leak_warning(result));
    TABLE_HEADINGS(table, "the paper says", "directions", "winner", "loser", "we agree");
    for (const PaperClaim *claim = CLAIMS; claim < CLAIMS + G_N_ELEMENTS(CLAIMS); claim++) {
        const size_t count = count_near(&result->counts, claim->count);
        const Estimate better = result_estimate(result, (Row){claim->better, count}, metric),
                       worse = claim->worse
                                   ? result_estimate(result, (Row){claim->worse, count}, metric)
                                   : estimate_mean(NULL, 0);
        if (better.count == 0 || (claim->worse && worse.count == 0))
            continue;
        table_row(table, TONE_ACCENT, "%s", claim->text);
        table_figure(table, TONE_PLAIN, 0, (double)count);
        table_figure(table, TONE_PLAIN, 2, better.mean);
        table_figure(table, TONE_PLAIN, 2, worse.mean);
        table_text(table, TONE_PLAIN, "%s", outcome_of(result, claim, count, metric));
    }
    if (table->rows->len == 1) {
        g_ptr_array_set_size(table->rows, 0);
        table_note(table, "The paper's claims are about other methods or numbers of directions. To "
                          "test them, run all methods with 5, 30, 50 and 100 measured directions.");
        return table;
    }
    table_note(table, "The paper gives plots and no numbers. Each row has our error for the "
                      "paper's winner and for its loser.");
    if (table->rows->len <= G_N_ELEMENTS(CLAIMS))
        table_note(table,
                   "Claims about methods or numbers of directions that were not run are left out.");
    return table;
}
