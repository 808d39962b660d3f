#include "datasets/sofa/folder_measures.h"

#include "datasets/mat/anthro_mat.h"

#include <math.h>
#include <string.h>

/* ARI's table adds this to the numbers in its files' names. */
enum { ARI_OFFSET = 3000 };

static GArray *read_table(const char *path, bool *is_hutubs, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".mat"))
        return anthro_mat_read(path, error);
    g_autoptr(Sheet) sheet = sheet_read(path, error);
    GArray *table = sheet ? measure_table_of(sheet, error) : NULL;
    *is_hutubs |= table && sheet_is_from_hutubs(sheet);
    return table;
}

/* NULL if no row is the subject's, or if two are. */
static const MeasuredSubject *find_row(const GArray *table, const char *name, int number,
                                       size_t *matches)
{
    const MeasuredSubject *found = NULL;
    for (int offset = 0; offset <= ARI_OFFSET && !found; offset += ARI_OFFSET) {
        for (size_t i = 0; i < table->len; i++) {
            const MeasuredSubject *row = &g_array_index(table, MeasuredSubject, i);
            if ((number >= 0 && row->id == number + offset) ||
                g_ascii_strcasecmp(row->name, name) == 0) {
                found = row;
                ++*matches;
            }
        }
    }
    return *matches == 1 ? found : NULL;
}

/* A value that can only be a typing error becomes a gap. */
static void take_measures(Subject *subject, const Anthropometry *measures)
{
    subject->measures = *measures;
    g_autoptr(GString) slips = g_string_new(NULL);
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        g_autofree char *symbol = slot_symbol(slot);
        if (!isnan(measures->slots[slot]) && !slot_check(slot, measures->slots[slot], NULL)) {
            g_string_append_printf(slips, "%s%s = %g", slips->len ? ", " : "", symbol,
                                   measures->slots[slot]);
            subject->measures.slots[slot] = NAN;
        }
    }
    if (slips->len)
        subject->remark = g_strconcat("taken for typing errors and set aside: ", slips->str, NULL);
    subject->has_measures = anthropometry_gaps(&subject->measures) < MEASURE_SLOTS;
    if (!subject->has_measures)
        subject->left_out = g_strdup("it has no measures");
}

bool folder_measures_attach(Dataset *dataset, const GPtrArray *candidates, const int *numbers,
                            GError **error)
{
    g_autoptr(GArray) table = NULL;
    g_autofree char *complaint = NULL;
    for (size_t i = 0; i < candidates->len; i++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(GArray) read =
            read_table(candidates->pdata[i], &dataset->has_hutubs_measures, &cause);
        if (read && table)
            return fail(error, ERROR_DATA, "%s and %s are both tables of measures; keep one",
                        dataset->table, (const char *)candidates->pdata[i]);
        if (read) {
            table = g_steal_pointer(&read);
            dataset->table = g_strdup(candidates->pdata[i]);
        } else if (!complaint) {
            complaint = g_strconcat(
                "there is no table of measures that can be read: ", cause->message, NULL);
        }
    }
    /* With no sound table, any of the others may be a damaged one. */
    for (size_t i = 0; i < candidates->len; i++) {
        if (!table || strcmp(candidates->pdata[i], dataset->table) == 0)
            dataset_add_file(dataset, candidates->pdata[i]);
    }
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        Subject *subject = dataset->subjects->pdata[i];
        size_t matches = 0;
        const MeasuredSubject *row =
            table ? find_row(table, subject->name, numbers[i], &matches) : NULL;
        if (row)
            take_measures(subject, &row->measures);
        else if (table)
            subject->left_out = g_strdup(matches ? "the table of measures has two rows for it"
                                                 : "the table of measures has no row for it");
        else
            subject->left_out =
                g_strdup(complaint ? complaint : "the folder has no table of measures");
    }
    return true;
}
