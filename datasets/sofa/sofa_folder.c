#include "datasets/sofa/sofa_folder.h"

#include "datasets/destination.h"
#include "datasets/sofa/folder_anthropometry.h"
#include "datasets/sofa/row_claims.h"
#include "datasets/sofa/sofa_read.h"
#include "hrtf/matching.h"
#include "hrtf/spectrum.h"

#include <string.h>

enum { SOFA_LEVELS = 5, TABLE_LEVELS = 2, MAX_LENGTH = 16384 };

/* Adds the paths of those that have this ending, down to so many levels. It stops at more than a
 * database may have. */
static void list_files(const char *folder, const char *ending, int levels, GPtrArray *paths)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL;
         entries && paths->len <= DATASET_MAX_SUBJECTS && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.')
            continue;
        if (levels > 1 && g_file_test(path, G_FILE_TEST_IS_DIR))
            list_files(path, ending, levels - 1, paths);
        else if (destination_ends_with(name, ending))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

static int in_natural_order(const void *a, const void *b)
{
    g_autofree char *first = g_utf8_make_valid(*(char *const *)a, -1),
                    *second = g_utf8_make_valid(*(char *const *)b, -1);
    g_autofree char *first_key = g_utf8_collate_key_for_filename(first, -1),
                    *second_key = g_utf8_collate_key_for_filename(second, -1);
    return strcmp(first_key, second_key);
}

GPtrArray *sofa_folder_files(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    list_files(folder, ".sofa", SOFA_LEVELS, paths);
    g_ptr_array_sort(paths, in_natural_order);
    return paths;
}

/* From the folder, and with no ending. */
static char *inner_path(const char *folder, const char *path)
{
    const char *inner = path + MIN(strlen(folder), (size_t)(strrchr(path, '/') - path));
    inner += strspn(inner, "/");
    return g_strndup(inner, strlen(inner) - strlen(".sofa"));
}

/* The file's name without its ending, or its path in the folder if another file has that name. */
static char *subject_name(const char *folder, const GPtrArray *paths, size_t index)
{
    const char *path = paths->pdata[index], *name = strrchr(path, '/');
    for (size_t i = 0; i < paths->len; i++) {
        if (i != index && g_str_has_suffix(paths->pdata[i], name))
            return inner_path(folder, path);
    }
    return inner_path("", name);
}

static void header_clear(void *data)
{
    SofaHeader *header = data;
    g_clear_pointer(&header->responses, responses_free);
    g_clear_error(&header->fault);
}

static size_t count_lacking(const Responses *responses, const Direction *wanted, size_t count)
{
    if (responses->direction_count == count &&
        memcmp(responses->directions, wanted, count * sizeof *wanted) == 0)
        return 0;
    g_autofree uint32_t *matches = directions_match(
        responses->directions, responses->direction_count, wanted, count, DATASET_TOLERANCE_DEG);
    size_t lacking = 0;
    for (size_t i = 0; i < count; i++)
        lacking += matches[i] == UNMATCHED;
    return lacking;
}

static bool is_symmetric(const Responses *responses)
{
    const size_t count = responses->direction_count;
    g_autofree Direction *mirrored = g_memdup2(responses->directions, count * sizeof *mirrored);
    for (size_t i = 0; i < count; i++)
        mirrored[i].y *= -1;
    return count_lacking(responses, mirrored, count) == 0;
}

static bool check_header(const SofaHeader *header, const char *path, GError **error)
{
    if (header->responses->direction_count > DATASET_MAX_DIRECTIONS)
        return fail(error, ERROR_DATA, "%s has %zu directions, and a database may have %d", path,
                    header->responses->direction_count, DATASET_MAX_DIRECTIONS);
    if (header->length > MAX_LENGTH)
        return fail(error, ERROR_DATA,
                    "%s has responses of %zu samples, and a database's may have %d", path,
                    header->length, MAX_LENGTH);
    return spectrum_check_rate(header->responses->rate_hz, path, error);
}

/* Only the samples show that a file is mirrored, which changes a lopsided grid. */
static void correct_directions(Responses *header, const char *path)
{
    g_autoptr(Responses) whole = sofa_read(path, NULL);
    if (!whole || count_lacking(header, whole->directions, whole->direction_count) == 0)
        return;
    for (size_t i = 0; i < header->direction_count; i++)
        header->directions[i].y *= -1;
}

/* It has responses only if the file can be used. */
static SofaHeader read_header(const char *path)
{
    SofaHeader header = sofa_read_header(path);
    if (header.is_ours) {
        g_clear_error(&header.fault);
        g_set_error(&header.fault, EARMAP_ERROR, ERROR_DATA,
                    "earmap wrote %s, so it is not a measured listener", path);
    }
    if (header.fault || !check_header(&header, path, &header.fault))
        g_clear_pointer(&header.responses, responses_free);
    else if (!is_symmetric(header.responses))
        correct_directions(header.responses, path);
    return header;
}

/* The first file with the commonest number of directions; NULL if none is of use. */
static const Responses *usual_grid(const GArray *headers)
{
    const Responses *usual = NULL;
    size_t most = 0;
    for (size_t i = 0; i < headers->len; i++) {
        const Responses *own = g_array_index(headers, SofaHeader, i).responses;
        size_t alike = 0;
        for (size_t j = 0; own && j < headers->len; j++) {
            const Responses *other = g_array_index(headers, SofaHeader, j).responses;
            alike += other && other->direction_count == own->direction_count;
        }
        usual = alike > most ? own : usual;
        most = MAX(most, alike);
    }
    return usual;
}

static Responses *read_subject(const Subject *subject, GError **error)
{
    return sofa_read(subject->source, error);
}

static void add_file(Dataset *dataset, const char *name, const char *path, const SofaHeader *header)
{
    if (header->fault) {
        dataset_add_absent(dataset, name, header->fault->message);
        if (!header->is_ours)
            dataset_add_file(dataset, path);
        return;
    }
    const size_t count = dataset->direction_count;
    const size_t lacking = count_lacking(header->responses, dataset->directions, count);
    if (lacking == 0) {
        dataset_add(dataset, name, path, NULL);
        return;
    }
    g_autofree char *reason =
        g_strdup_printf("it lacks %zu of the %zu directions that the others have", lacking, count);
    dataset_add_absent(dataset, name, reason);
    dataset_add_file(dataset, path);
}

static Dataset *gather_subjects(const char *folder, const GPtrArray *paths, GError **error)
{
    g_autoptr(GArray) headers = g_array_new(false, false, sizeof(SofaHeader));
    g_array_set_clear_func(headers, header_clear);

    for (size_t i = 0; i < paths->len; i++) {
        const SofaHeader header = read_header(paths->pdata[i]);
        g_array_append_val(headers, header);
    }
    const Responses *usual = usual_grid(headers);
    if (!usual)
        return fail_null(error, ERROR_DATA, "no SOFA file in %s can be used. %s", folder,
                         g_array_index(headers, SofaHeader, 0).fault->message);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL),
                    *name = g_path_get_basename(absolute);
    Dataset *dataset = dataset_new(
        name, folder, g_memdup2(usual->directions, usual->direction_count * sizeof(Direction)),
        usual->direction_count);
    dataset->read = read_subject;
    for (size_t i = 0; i < paths->len; i++) {
        g_autofree char *subject = subject_name(folder, paths, i);
        add_file(dataset, subject, paths->pdata[i], &g_array_index(headers, SofaHeader, i));
    }
    return dataset;
}

/* The spectra of a numerical model of a head need not show whose it is. */
static void join_measured_and_simulated(Dataset *dataset, const GPtrArray *paths)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < paths->len; i++) {
        char *key = path_without_method(paths->pdata[i]);
        void *first = NULL;
        if (key && g_hash_table_lookup_extended(firsts, key, NULL, &first))
            dataset_join(dataset, GPOINTER_TO_SIZE(first), i);
        if (key)
            g_hash_table_insert(firsts, key, GSIZE_TO_POINTER(i));
    }
}

Dataset *sofa_folder_open(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) sofas = sofa_folder_files(folder),
                         tables = g_ptr_array_new_with_free_func(g_free);
    if (sofas->len == 0)
        return fail_null(
            error, ERROR_DATA,
            "%s holds no SOFA files and no standard_hrir_database folder that can be read", folder);
    if (sofas->len > DATASET_MAX_SUBJECTS)
        return fail_null(error, ERROR_DATA, "%s holds more than %d SOFA files, which is the limit",
                         folder, DATASET_MAX_SUBJECTS);
    list_files(folder, ".csv", TABLE_LEVELS, tables);
    list_files(folder, ".mat", TABLE_LEVELS, tables);
    g_ptr_array_sort(tables, in_natural_order);
    g_autoptr(Dataset) dataset = gather_subjects(folder, sofas, error);
    if (!dataset)
        return NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < dataset->subjects->len; i++)
        g_ptr_array_add(paths, inner_path(folder, dataset_subject(dataset, i)->source));
    join_measured_and_simulated(dataset, paths);
    if (!folder_anthropometry_attach(dataset, tables, paths, error))
        return NULL;
    dataset_seal(dataset);
    return g_steal_pointer(&dataset);
}
