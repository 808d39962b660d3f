#include "experiment/result_trim.h"

#include <math.h>

void result_drop_method(Result *result, const Method *method)
{
    for (unsigned i = result->tallies->len; i-- > 0;) {
        const Tally *tally = result->tallies->pdata[i];
        if (!g_str_equal(tally->row.method, method->choice.name))
            continue;
        g_hash_table_remove(result->index, tally);
        g_ptr_array_remove_index(result->tallies, i);
    }
    result->settings = external_removed(result->settings, method);
}

/* A tally of another length has a value for each fold. */
static void drop_subject(Result *result, unsigned subject)
{
    for (size_t i = 0; i < result->tallies->len; i++) {
        Tally *tally = result->tallies->pdata[i];
        if (tally->length != result->subject_names->len)
            continue;
        tally->length--;
        memmove(tally->values + subject, tally->values + subject + 1,
                (tally->length - subject) * sizeof(double));
    }
    g_ptr_array_remove_index(result->subject_names, subject);
    g_array_remove_index(result->people, subject);
}

void result_keep_shared_subjects(Result *result)
{
    g_autoptr(GPtrArray) methods = external_methods(result->settings, result->study->gives);
    for (size_t i = 0; i < methods->len && method_is_finished(methods->pdata[i]); i++) {
        const Method *method = methods->pdata[i];
        const Tally *tally =
            result_find(result, (Row){method->choice.name, result->counts.values[0]}, METRIC_SD);
        for (unsigned subject = result->subject_names->len; subject-- > 0;) {
            if (isnan(tally->values[subject]))
                drop_subject(result, subject);
        }
    }
}

size_t result_subject_in(const Result *result, size_t subject, const Experiment *experiment)
{
    const Cohort *cohort = experiment->cohort;
    for (size_t i = subject; i < cohort->tested_count; i++) {
        g_autofree char *name =
            g_utf8_make_valid(cohort_subject(cohort, cohort->first_tested + i)->name, -1);
        if (g_str_equal(name, result->subject_names->pdata[subject]))
            return i;
    }
    return subject;
}
