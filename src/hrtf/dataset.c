#include "hrtf/dataset.h"

static void subject_free(void *data)
{
    Subject *subject = data;
    g_free(subject->name);
    g_free(subject->source);
    g_free(subject->left_out);
    g_free(subject);
}

Dataset *dataset_new(const char *name, const char *folder)
{
    Dataset *dataset = g_new(Dataset, 1);
    *dataset = (Dataset){.name = g_strdup(name),
                         .folder = g_strdup(folder),
                         .is_simulated = !folder,
                         .subjects = g_ptr_array_new_with_free_func(subject_free),
                         .absent = g_ptr_array_new_with_free_func(g_free),
                         .grid = grid_full()};
    return dataset;
}

void dataset_free(Dataset *dataset)
{
    g_free(dataset->name);
    g_free(dataset->folder);
    g_ptr_array_unref(dataset->subjects);
    g_ptr_array_unref(dataset->absent);
    g_free(dataset);
}

Subject *dataset_add(Dataset *dataset, const char *name, const char *source,
                     const Anthropometry *measures)
{
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){g_strdup(name), g_strdup(source), *measures, NULL};
    g_ptr_array_add(dataset->subjects, subject);
    return subject;
}

GPtrArray *dataset_measured_subjects(const Dataset *dataset, size_t limit)
{
    GPtrArray *measured = g_ptr_array_new();
    for (size_t i = 0; i < dataset->subjects->len && (limit == 0 || measured->len < limit); i++) {
        if (!dataset_subject(dataset, i)->left_out)
            g_ptr_array_add(measured, dataset->subjects->pdata[i]);
    }
    return measured;
}

Responses *dataset_read(const Dataset *dataset, const Subject *subject, GError **error)
{
    g_autoptr(Responses) responses = dataset->read(subject, error);
    if (!responses || !responses_check(responses, subject->source, error))
        return NULL;
    return g_steal_pointer(&responses);
}
