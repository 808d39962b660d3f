#include "datasets/sofa/folder_measures.h"

#include "base/files.h"
#include "datasets/mat/anthro_mat.h"
#include "datasets/sofa/row_claims.h"
#include "hrtf/people.h"

#include <math.h>
#include <string.h>

static GArray *read_table(const char *path, bool *is_hutubs, GString *remark, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".mat"))
        return anthro_mat_read(path, error);
    g_autoptr(Sheet) sheet = sheet_read(path, error);
    GArray *table = sheet ? measure_table_of(sheet, error) : NULL;
    *is_hutubs |= table && sheet_is_from_hutubs(sheet);
    if (table && sheet->remark->len)
        g_string_assign(remark, sheet->remark->str);
    return table;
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
        subject_add_remark(subject,
                           g_string_prepend(slips, "taken for typing errors and set aside: ")->str);
    subject->has_measures = anthropometry_gaps(&subject->measures) < MEASURE_SLOTS;
    if (!subject->has_measures)
        subject->left_out = g_strdup("it has no measures");
}

/* NULL if the file cannot be read, which is reported when a study comes to it. */
static Head *read_head(const Dataset *dataset, size_t index)
{
    g_autoptr(Responses) responses = dataset_read(dataset, dataset_subject(dataset, index), NULL);
    return responses ? people_sample_head(responses) : NULL;
}

static bool are_one_person(const Dataset *dataset, const GPtrArray *paths, size_t first,
                           size_t second)
{
    if (dataset_subject(dataset, first)->person == dataset_subject(dataset, second)->person ||
        paths_differ_by_rate(paths->pdata[first], paths->pdata[second]))
        return true;
    g_autoptr(Head) first_head = read_head(dataset, first),
                    second_head = read_head(dataset, second);
    return first_head && second_head && heads_are_one_person(first_head, second_head);
}

/* Settles the row that file `first` is the first to claim. Files share a row only if they are one
 * person. Otherwise it goes to the one that is named just as it is, or to none. */
static void settle_row(Dataset *dataset, const GPtrArray *paths, RowClaim *claims, size_t first)
{
    static const RowClaim lost = {.doubt = "its name points to the same row of measures as a "
                                           "different head's does; rename one of the files"};
    const MeasuredSubject *row = claims[first].row;
    size_t owner = first;
    for (size_t i = first; i < paths->len; i++) {
        if (claims[i].row == row && claims[i].is_exact && !claims[owner].is_exact)
            owner = i;
    }
    bool is_disputed = false;
    for (size_t i = first; i < paths->len; i++) {
        if (i != owner && claims[i].row == row && !are_one_person(dataset, paths, owner, i)) {
            is_disputed |= claims[i].is_exact || !claims[owner].is_exact;
            claims[i] = lost;
        }
    }
    for (size_t i = first; i < paths->len; i++) {
        if (claims[i].row == row && is_disputed)
            claims[i] = lost;
        else if (claims[i].row == row)
            dataset_join(dataset, owner, i);
    }
}

static void hand_out_rows(Dataset *dataset, const GArray *table, const GPtrArray *paths)
{
    g_autofree RowClaim *claims = row_claims_new(paths, table);
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < paths->len; i++) {
        if (claims[i].row && g_hash_table_add(settled, (void *)claims[i].row))
            settle_row(dataset, paths, claims, i);
        Subject *subject = dataset->subjects->pdata[i];
        const MeasuredSubject *row = claims[i].row;
        if (!row) {
            subject->left_out = g_strdup(claims[i].doubt);
            continue;
        }
        subject->row = row->id >= 0 ? g_strdup_printf("%d", row->id) : g_strdup(row->name);
        take_measures(subject, &row->measures);
    }
}

bool folder_measures_attach(Dataset *dataset, const GPtrArray *candidates, const GPtrArray *paths,
                            GError **error)
{
    g_autoptr(GArray) table = NULL;
    g_autoptr(GString) remark = g_string_new(NULL);
    g_autofree char *complaint = NULL;
    for (size_t i = 0; i < candidates->len; i++) {
        const char *path = candidates->pdata[i];
        if (file_is_same(path, dataset->table))
            continue;
        g_autoptr(GError) cause = NULL;
        g_autoptr(GArray) read = read_table(path, &dataset->has_hutubs_measures, remark, &cause);
        if (read && table)
            return fail(error, ERROR_DATA, "%s and %s are both tables of measures; keep one",
                        dataset->table, path);
        if (read) {
            table = g_steal_pointer(&read);
            dataset->table = g_strdup(path);
        } else if (!complaint) {
            complaint = g_strconcat(
                "there is no table of measures that can be read: ", cause->message, NULL);
        }
    }
    if (table) {
        dataset_add_file(dataset, dataset->table);
        hand_out_rows(dataset, table, paths);
        /* It is said once, and after the remarks on the subjects' own files. */
        if (remark->len && paths->len)
            subject_add_remark(dataset_subject(dataset, paths->len - 1), remark->str);
        return true;
    }
    /* Any of these may be the table, with a fault that can be mended. */
    for (size_t i = 0; i < candidates->len; i++)
        dataset_add_file(dataset, candidates->pdata[i]);
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        Subject *subject = dataset->subjects->pdata[i];
        subject->left_out = g_strdup(complaint ? complaint : "the folder has no table of measures");
    }
    return true;
}
