#include "tests/support/databases.h"

#include "datasets/simulated.h"
#include "tests/support/sofa_files.h"

void write_subject(const char *path, size_t subject, double level_db)
{
    g_autoptr(Responses) responses = simulated_responses(subject, 7);
    const Matrix samples = responses->samples;
    const float gain = (float)pow(10, level_db / 20);
    for (size_t i = 0; i < samples.rows * samples.stride; i++)
        samples.data[i] *= gain;
    write_sofa(path, responses, SOFA_PLAIN);
}

void write_database(const char *folder, Laboratory laboratory)
{
    const size_t first_slot = laboratory.has_only_pinna ? BODY_FEATURES : 0;
    g_autoptr(Dataset) cohort = simulated_open(laboratory.first + laboratory.count);
    g_autoptr(GString) table = g_string_new("SubjectID");
    for (size_t slot = first_slot; slot < FEATURE_SLOTS; slot++) {
        g_autofree char *symbol = slot_symbol(slot);
        g_string_append_printf(table, ",%s", symbol);
    }
    for (size_t i = 0; i < laboratory.count; i++) {
        const size_t subject = laboratory.first + i;
        g_autofree char *path = g_strdup_printf("%s/s%zu.sofa", folder, subject + 1);
        write_subject(path, subject, laboratory.level_db);
        g_string_append_printf(table, "\n%zu", subject + 1);
        for (size_t slot = first_slot; slot < FEATURE_SLOTS; slot++) {
            g_string_append_c(table, ',');
            if (i >= laboratory.lacking_d6 || slot_feature(slot) != &FEATURES[PINNA_WIDTH])
                g_string_append_printf(table, "%.3f",
                                       dataset_subject(cohort, subject)->anthropometry.slots[slot]);
        }
    }
    g_autofree char *path = g_build_filename(folder, "measures.csv", NULL);
    write_text(path, g_string_append_c(table, '\n')->str);
}
