#include "datasets/sofa/folder_anthropometry.h"

#include "base/files.h"
#include "datasets/destination.h"
#include "datasets/mat/anthro_mat.h"
#include "datasets/sofa/row_claims.h"
#include "hrtf/people.h"

#include <math.h>
#include <string.h>

/* A file that has been read as a table of measurements. */
typedef struct Candidate {
    const char *path;
    GArray *rows;
    bool may_lack_anthropometry; /* it need have none of CIPIC's */
    bool is_hutubs;
    char *remark; /* NULL if all was used */
} Candidate;

static void candidate_clear(Candidate *candidate)
{
    g_clear_pointer(&candidate->rows, g_array_unref);
    g_clear_pointer(&candidate->remark, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidate, candidate_clear)

static bool names_anyone(const GArray *rows)
{
    for (size_t i = 0; i < rows->len; i++) {
        if (*g_array_index(rows, MeasuredSubject, i).name)
            return true;
    }
    return false;
}

static bool read_candidate(Candidate *candidate, GError **error)
{
    if (destination_ends_with(candidate->path, ".mat")) {
        candidate->rows = anthro_mat_read(candidate->path, error);
        return candidate->rows != NULL;
    }
    g_autoptr(Sheet) sheet = sheet_read(candidate->path, error);
    if (!sheet)
        return false;
    candidate->rows = candidate->may_lack_anthropometry ? other_columns_table_of(sheet, error)
                                                        : anthropometry_table_of(sheet, error);
    if (!candidate->rows)
        return false;
    candidate->is_hutubs = sheet_is_from_hutubs(sheet);
    candidate->remark = sheet->remark->len ? g_strdup(sheet->remark->str) : NULL;
    return names_anyone(candidate->rows) ||
           fail(error, ERROR_DATA,
                "%s does not say whose body measurements it has; add a column SubjectID",
                candidate->path);
}

/* A value that can only be a typing error becomes a gap. */
static void take_anthropometry(Subject *subject, const Anthropometry *anthropometry,
                               bool takes_other_columns)
{
    const bool is_of_other_columns = takes_other_columns && anthropometry->others;
    subject->anthropometry = *anthropometry;
    g_autoptr(GString) slips = g_string_new(NULL);
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++) {
        g_autofree char *symbol = slot_symbol(slot);
        if (!isnan(anthropometry->slots[slot]) &&
            !slot_check(slot, anthropometry->slots[slot], NULL)) {
            g_string_append_printf(slips, "%s%s = %g", slips->len ? ", " : "", symbol,
                                   anthropometry->slots[slot]);
            subject->anthropometry.slots[slot] = NAN;
        }
    }
    if (slips->len)
        subject_add_remark(subject,
                           g_string_prepend(slips, "taken for typing errors and set aside: ")->str);
    subject->has_anthropometry =
        anthropometry_gaps(&subject->anthropometry) < FEATURE_SLOTS || is_of_other_columns;
    if (!subject->has_anthropometry)
        subject->left_out = g_strdup("it has no body measurements");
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
    static const RowClaim lost = {.doubt =
                                      "its name points to the same row of body measurements as a "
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

/* Numbers that tell apart only one person's files count takes, not subjects. `first` is the first
 * file of its series. */
static void drop_takes(const Dataset *dataset, const GPtrArray *paths, RowClaim *claims,
                       size_t first)
{
    const size_t series = claims[first].series;
    bool has_other_number = false;
    for (size_t i = first + 1; i < paths->len; i++) {
        if (claims[i].series != series || claims[i].row == claims[first].row)
            continue;
        if (!are_one_person(dataset, paths, first, i))
            return;
        has_other_number = true;
    }
    for (size_t i = first; has_other_number && i < paths->len; i++) {
        if (claims[i].series == series)
            claims[i] = (RowClaim){
                .doubt = "the number in its name seems to count recordings of one person; name it "
                         "subject_N, or give it the name of its row of body measurements"};
    }
}

static void hand_out_rows(Dataset *dataset, const Candidate *table, const GPtrArray *paths)
{
    g_autofree RowClaim *claims = row_claims_new(paths, table->rows);
    for (size_t i = 0; i < paths->len; i++) {
        if (claims[i].series == i + 1)
            drop_takes(dataset, paths, claims, i);
    }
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
        take_anthropometry(subject, &row->anthropometry, table->may_lack_anthropometry);
    }
}

/* One listener's own measurements may lie beside the table, and give way to it. *table has no rows
 * if there is none, and *complaint then says why, unless there is no file at all. */
static bool choose_table(const GPtrArray *paths, Candidate *table, char **complaint, GError **error)
{
    const char *rival = NULL;
    for (size_t i = 0; i < paths->len; i++) {
        g_auto(Candidate) next = {.path = paths->pdata[i]};
        if (file_is_same(next.path, table->path))
            continue;
        g_autoptr(GError) cause = NULL;
        if (!read_candidate(&next, &cause)) {
            if (!*complaint)
                *complaint = g_strconcat(
                    "there is no table of body measurements that can be read: ", cause->message,
                    NULL);
        } else if (!table->rows || (table->rows->len == 1 && next.rows->len > 1)) {
            candidate_clear(table);
            *table = next;
            next = (Candidate){0};
            rival = NULL;
        } else if (next.rows->len > 1 || table->rows->len == 1) {
            rival = next.path;
        }
    }
    return !rival ||
           fail(error, ERROR_DATA,
                "%s and %s are both tables of body measurements; move one out of the folder",
                table->path, rival);
}

/* Any file of numbers by subject would pass for such a table, so it must be the only file. */
static void choose_table_of_other_columns(const GPtrArray *paths, Candidate *table)
{
    if (paths->len != 1)
        return;
    *table = (Candidate){.path = paths->pdata[0], .may_lack_anthropometry = true};
    bool has_numbers = false;
    if (read_candidate(table, NULL)) {
        for (size_t i = 0; i < table->rows->len; i++)
            has_numbers |=
                g_array_index(table->rows, MeasuredSubject, i).anthropometry.others != NULL;
    }
    if (!has_numbers)
        candidate_clear(table);
}

bool folder_anthropometry_attach(Dataset *dataset, const GPtrArray *candidates,
                                 const GPtrArray *paths, GError **error)
{
    g_auto(Candidate) table = {0};
    g_autofree char *complaint = NULL;
    if (!choose_table(candidates, &table, &complaint, error))
        return false;
    if (!table.rows)
        choose_table_of_other_columns(candidates, &table);
    if (table.rows) {
        dataset->table = g_strdup(table.path);
        dataset->has_hutubs_convention = table.is_hutubs;
        dataset_add_file(dataset, dataset->table);
        hand_out_rows(dataset, &table, paths);
        /* It is said once, and after the remarks on the subjects' own files. */
        if (table.remark && paths->len)
            subject_add_remark(dataset_subject(dataset, paths->len - 1), table.remark);
        return true;
    }
    /* Any of these may be the table, with a fault that can be mended. */
    for (size_t i = 0; i < candidates->len; i++)
        dataset_add_file(dataset, candidates->pdata[i]);
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        Subject *subject = dataset->subjects->pdata[i];
        subject->left_out =
            g_strdup(complaint ? complaint : "the folder has no table of body measurements");
    }
    return true;
}
