#include "study/origin.h"

#include <math.h>

Origin origin_new(const Dataset *dataset, const Settings *settings, const GPtrArray *subjects)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < subjects->len; i++)
        g_ptr_array_add(names, g_utf8_make_valid(((const Subject *)subjects->pdata[i])->name, -1));
    return (Origin){*settings, g_utf8_make_valid(dataset->name, -1), dataset->is_simulated, names};
}

Origin origin_copy(const Origin *origin)
{
    return (Origin){origin->settings, g_strdup(origin->dataset_name), origin->is_simulated,
                    g_ptr_array_ref(origin->subject_names)};
}

void origin_clear(Origin *origin)
{
    g_clear_pointer(&origin->dataset_name, g_free);
    g_clear_pointer(&origin->subject_names, g_ptr_array_unref);
}

Estimate origin_compare(const Origin *first, const double *first_scores, const Origin *second,
                        const double *second_scores)
{
    const size_t count = first->subject_names->len;
    g_autofree double *matched = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        unsigned match = 0;
        const bool is_shared =
            g_str_equal(first->dataset_name, second->dataset_name) &&
            g_ptr_array_find_with_equal_func(second->subject_names, first->subject_names->pdata[i],
                                             g_str_equal, &match);
        matched[i] = is_shared ? second_scores[match] : NAN;
    }
    return estimate_difference(first_scores, matched, count);
}
