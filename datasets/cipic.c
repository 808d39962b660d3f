#include "datasets/cipic.h"

#include "datasets/arrays/array_file.h"
#include "datasets/mat/anthro_mat.h"

enum { RATE_HZ = 44100, LENGTH = 200, LAYOUT_DEPTH = 2 };

static void put_samples(void *ear, size_t direction, size_t first, const double *values,
                        size_t count)
{
    float *samples = matrix_row(*(const Matrix *)ear, direction) + first;
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)values[i];
}

static bool read_ear(const ArrayFile *file, const char *name, Matrix ear, GError **error)
{
    static const size_t shape[] = {GRID_MAX_AZIMUTHS, GRID_MAX_ELEVATIONS, LENGTH};
    const ArrayInfo *array = array_file_require(file, name, error);
    if (!array)
        return false;
    g_autofree char *found = array_shape_text(array->shape, array->rank),
                    *wanted = array_shape_text(shape, G_N_ELEMENTS(shape));
    if (!g_str_equal(found, wanted))
        return fail(error, ERROR_DATA, "%s in %s has the shape %s, but CIPIC's responses have %s",
                    name, file->path, found, wanted);
    return array_scan(file, array, put_samples, &ear, error);
}

Responses *cipic_read_responses(const char *path, GError **error)
{
    const Grid grid = grid_full();
    const size_t count = grid_size(&grid);
    g_autoptr(Responses) responses = responses_new(grid_directions(&grid), count, LENGTH, RATE_HZ);
    g_autoptr(ArrayFile) file = array_file_open(path, error);
    if (!file || !read_ear(file, "hrir_l", matrix_rows(responses->samples, 0, count), error) ||
        !read_ear(file, "hrir_r", matrix_rows(responses->samples, count, count), error))
        return NULL;
    return g_steal_pointer(&responses);
}

static Responses *read_subject(const Subject *subject, GError **error)
{
    return cipic_read_responses(subject->source, error);
}

static void add_subject(Dataset *dataset, const MeasuredSubject *row)
{
    g_autofree char *name = g_strdup_printf("subject_%03d", row->id);
    g_autofree char *folder = g_build_filename(dataset->folder, CIPIC_RESPONSES, name, NULL);
    g_autofree char *path = g_build_filename(folder, "hrir_final.mat", NULL);
    if (!g_file_test(folder, G_FILE_TEST_EXISTS)) {
        dataset_add_absent(dataset, name, "it has body measurements but no folder");
        return;
    }
    Subject *subject = dataset_add(dataset, name, path, &row->anthropometry);
    const size_t gaps = anthropometry_gaps(&row->anthropometry);
    subject->row = g_strdup_printf("%d", row->id);
    if (!subject->has_anthropometry)
        subject->left_out = g_strdup("it has no body measurements");
    else if (gaps > 0)
        subject->left_out = g_strdup_printf(
            "it lacks %zu of the %d body measurements, so it is not one of the paper's 35", gaps,
            FEATURE_SLOTS);
}

/* The layout has no SOFA files, so any that lie in it were put there by the user. */
static void add_files_under(Dataset *dataset, const char *path, int depth)
{
    g_autoptr(GDir) entries = depth > 0 ? g_dir_open(path, 0, NULL) : NULL;
    if (!entries) {
        dataset_add_file(dataset, path);
        return;
    }
    for (const char *name = NULL; (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!g_str_has_suffix(name, ".sofa"))
            add_files_under(dataset, inner, depth - 1);
    }
}

Dataset *cipic_open(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CIPIC_ANTHROPOMETRY, NULL);
    g_autoptr(GArray) table = anthro_mat_read(path, error);
    if (!table)
        return NULL;
    if (table->len > DATASET_MAX_SUBJECTS)
        return fail_null(error, ERROR_DATA, "%s lists %u subjects; the limit is %d", path,
                         table->len, DATASET_MAX_SUBJECTS);
    const Grid grid = grid_full();
    g_autoptr(Dataset) dataset =
        dataset_new("CIPIC", folder, grid_directions(&grid), grid_size(&grid));
    dataset->table = g_steal_pointer(&path);
    dataset->read = read_subject;
    for (size_t i = 0; i < table->len; i++)
        add_subject(dataset, &g_array_index(table, MeasuredSubject, i));
    if (dataset->subjects->len == 0)
        return fail_null(
            error, ERROR_DATA,
            "%s has no standard_hrir_database/subject_NNN folder; earmap fetch downloads them",
            folder);
    static const char *const parts[] = {CIPIC_RESPONSES, "anthropometry", "special_kemar_hrir",
                                        "doc", "read_me.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = g_build_filename(folder, parts[i], NULL);
        add_files_under(dataset, part, LAYOUT_DEPTH);
    }
    dataset_seal(dataset);
    return g_steal_pointer(&dataset);
}
