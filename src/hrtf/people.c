#include "hrtf/people.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double FAR_LEVEL_DB = 6;

size_t people_among(const Subject *const *subjects, G_GNUC_UNUSED const Head *heads, size_t count,
                    uint32_t *people)
{
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (subjects[first]->dataset != subjects[i]->dataset ||
               subjects[first]->person != subjects[i]->person)
            first++;
        people[i] = first < i ? people[first] : found++;
    }
    return found;
}

static double level_of(const Head *head)
{
    const Matrix band = spectra_in_band(head->spectra_db, PAPER_BINS);
    double sum = 0;
    for (size_t row = 0; row < band.rows; row++) {
        for (size_t bin = 0; bin < band.cols; bin++)
            sum += matrix_row(band, row)[bin];
    }
    return sum / (double)(band.rows * band.cols);
}

void heads_remark_on_levels(const Subject *const *subjects, const Head *heads, size_t count)
{
    g_autofree double *levels_db = g_new(double, count), *peers_db = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        levels_db[i] = level_of(&heads[i]);
    for (size_t i = 0; i < count; i++) {
        size_t peers = 0;
        for (size_t j = 0; j < count; j++) {
            if (subjects[j]->dataset == subjects[i]->dataset)
                peers_db[peers++] = levels_db[j];
        }
        const double excess_db = levels_db[i] - gsl_stats_median(peers_db, 1, peers);
        if (fabs(excess_db) > FAR_LEVEL_DB) {
            g_autofree char *remark =
                g_strdup_printf("it is %.0f dB %s than the others", fabs(excess_db),
                                excess_db > 0 ? "louder" : "quieter");
            subject_add_remark(subjects[i], remark);
        }
    }
}
