#include "complete/database.h"

#include "hrtf/matching.h"
#include "hrtf/onset.h"

#include <string.h>

static void database_free(Database *database)
{
    g_ptr_array_unref(database->subjects);
    matrix_clear(&database->spectra_db);
    matrix_clear(&database->itds_us);
    g_free(database->mirrors);
    g_free(database);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)

GPtrArray *database_subjects(const Dataset *dataset, size_t limit)
{
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < dataset->subjects->len && (limit == 0 || i < limit); i++)
        g_ptr_array_add(subjects, dataset->subjects->pdata[i]);
    return subjects;
}

static bool load_subject(void *context, size_t subject, GError **error)
{
    const Database *database = context;
    g_autoptr(Responses) responses =
        dataset_read(database->dataset, database->subjects->pdata[subject], error);
    if (!responses)
        return false;
    spectra_of(responses, matrix_rows(database->spectra_db, subject * responses->samples.rows,
                                      responses->samples.rows));
    for (size_t direction = 0; direction < responses->direction_count; direction++)
        matrix_row(database->itds_us, subject)[direction] = (float)itd_us(responses, direction);
    return true;
}

static uint32_t *find_mirrors(const Dataset *dataset)
{
    const size_t count = dataset->direction_count;
    g_autofree Direction *images = g_memdup2(dataset->directions, count * sizeof(Direction));
    for (size_t i = 0; i < count; i++)
        images[i].y *= -1;
    return directions_match(dataset->directions, count, images, count, 180);
}

static void *load(const Call *call, size_t *bytes, GError **error)
{
    const Dataset *dataset = call->dataset;
    const size_t count = dataset->direction_count;
    GPtrArray *subjects = database_subjects(dataset, (size_t)call->settings->subjects);
    g_autoptr(Database) database = g_new(Database, 1);
    *database = (Database){dataset, subjects,
                           matrix_new_unset(count * EAR_COUNT * subjects->len, PAPER_BINS),
                           matrix_new(subjects->len, count), find_mirrors(dataset)};
    *bytes = matrix_bytes(database->spectra_db);
    return work_try_each(&call->work, subjects->len, load_subject, database, error)
               ? g_steal_pointer(&database)
               : NULL;
}

const Stage STAGE_DATABASE = {"load", FEEDS_SUBJECTS, load, .free = (GDestroyNotify)database_free};

static GArray *arrange_indexes(size_t direction_count, const GArray *measured, size_t count,
                               const GArray *wanted)
{
    GArray *indexes = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_taken = g_new0(bool, direction_count);
    for (size_t i = 0; i < count + (wanted ? wanted->len : direction_count); i++) {
        const uint32_t index = i < count ? g_array_index(measured, uint32_t, i)
                               : wanted  ? g_array_index(wanted, uint32_t, i - count)
                                         : (uint32_t)(i - count);
        if (!is_taken[index])
            g_array_append_val(indexes, index);
        is_taken[index] = true;
    }
    return indexes;
}

Arrangement *arrangement_new(const Database *database, const GArray *measured, size_t count,
                             const GArray *wanted)
{
    const size_t all = database->dataset->direction_count;
    GArray *indexes = arrange_indexes(all, measured, count, wanted);
    Arrangement *arrangement = g_new(Arrangement, 1);
    *arrangement = (Arrangement){
        indexes, g_new(Direction, indexes->len), g_ptr_array_ref(database->subjects),
        matrix_new_unset((size_t)2 * database->subjects->len * indexes->len * EAR_COUNT,
                         PAPER_BINS)};
    for (size_t i = 0; i < indexes->len; i++)
        arrangement->directions[i] =
            database->dataset->directions[g_array_index(indexes, uint32_t, i)];
    for (size_t head = 0, row = 0; head < (size_t)2 * database->subjects->len; head++) {
        const bool is_mirrored = head % 2;
        for (size_t i = 0; i < (size_t)EAR_COUNT * indexes->len; i++, row++) {
            const size_t own = g_array_index(indexes, uint32_t, i / EAR_COUNT),
                         ear = (i % EAR_COUNT) ^ is_mirrored;
            const size_t source =
                (head / 2 * EAR_COUNT + ear) * all + (is_mirrored ? database->mirrors[own] : own);
            memcpy(matrix_row(arrangement->heads, row), matrix_row(database->spectra_db, source),
                   PAPER_STRIDE * sizeof(float));
        }
    }
    return arrangement;
}

void arrangement_free(Arrangement *arrangement)
{
    g_array_unref(arrangement->indexes);
    g_free(arrangement->directions);
    g_ptr_array_unref(arrangement->subjects);
    matrix_clear(&arrangement->heads);
    g_free(arrangement);
}

Matrix arrangement_head(const Arrangement *arrangement, size_t subject)
{
    const size_t rows = (size_t)EAR_COUNT * arrangement->indexes->len;
    return matrix_rows(arrangement->heads, 2 * subject * rows, rows);
}

Completion arrangement_training(const Arrangement *arrangement, size_t left_out)
{
    const Subject *const *subjects = (const void *)arrangement->subjects->pdata;
    Matrix *heads = g_new(Matrix, (size_t)2 * arrangement->subjects->len);
    size_t count = 0;
    for (size_t i = 0; i < arrangement->subjects->len; i++) {
        if (left_out == SIZE_MAX || subjects[i]->person != subjects[left_out]->person)
            heads[count++] = arrangement_head(arrangement, i);
    }
    for (size_t i = 0; i < count; i++)
        heads[count + i] = matrix_rows(heads[i], heads[i].rows, heads[i].rows);
    return (Completion){arrangement->directions, arrangement->indexes->len, heads, count,
                        .counts = {0}};
}

Matrix arrangement_restore(const Arrangement *arrangement, Matrix head)
{
    const Matrix restored = matrix_new_unset(head.rows, head.cols);
    for (size_t i = 0; i < arrangement->indexes->len; i++)
        memcpy(matrix_row(restored,
                          (size_t)EAR_COUNT * g_array_index(arrangement->indexes, uint32_t, i)),
               matrix_row(head, EAR_COUNT * i), EAR_COUNT * head.stride * sizeof(float));
    return restored;
}
