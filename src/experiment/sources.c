#include "experiment/sources.h"

#include "base/lists.h"

GPtrArray *sources_of(const Cohort *cohort)
{
    GPtrArray *datasets = g_ptr_array_new();
    for (size_t i = 0; i < cohort->subjects->len; i++) {
        const Dataset *dataset = cohort_subject(cohort, i)->dataset;
        if (!g_ptr_array_find(datasets, dataset, NULL))
            g_ptr_array_add(datasets, (void *)dataset);
    }
    return datasets;
}

char *sources_named(const Cohort *cohort)
{
    g_autoptr(GPtrArray) datasets = sources_of(cohort);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < datasets->len; i++)
        text_join(names, " and ", ((const Dataset *)datasets->pdata[i])->name);
    return g_string_free(names, false);
}

bool sources_are_unchanged(const Cohort *cohort)
{
    g_autoptr(GPtrArray) datasets = sources_of(cohort);
    for (size_t i = 0; i < datasets->len; i++) {
        if (!dataset_is_unchanged(datasets->pdata[i]))
            return false;
    }
    return true;
}
