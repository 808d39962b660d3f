#include "datasets/sofa/sofa_folder.h"

#include "datasets/sofa/folder_measures.h"
#include "datasets/sofa/sofa_read.h"
#include "hrtf/matching.h"
#include "hrtf/spectrum.h"

#include <string.h>

enum { MAX_DEPTH = 5, MAX_NUMBERS_IN_NAME = 8 };

typedef struct Listing {
    GPtrArray *sofas, *tables;
} Listing;

static void list_files(const char *folder, int depth, const Listing *listing)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && listing->sofas->len <= DATASET_MAX_SUBJECTS &&
                                  (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL),
                        *lower = g_ascii_strdown(name, -1);
        if (*name == '.')
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && depth < MAX_DEPTH)
            list_files(path, depth + 1, listing);
        else if (g_str_has_suffix(lower, ".sofa"))
            g_ptr_array_add(listing->sofas, g_steal_pointer(&path));
        else if (depth <= 2 && (g_str_has_suffix(lower, ".csv") || g_str_has_suffix(lower, ".mat")))
            g_ptr_array_add(listing->tables, g_steal_pointer(&path));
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

/* The file's name without its ending, or its path in the folder if another file has that name. */
static char *subject_name(const char *folder, const GPtrArray *paths, size_t index)
{
    const char *path = paths->pdata[index], *name = strrchr(path, '/');
    for (size_t i = 0; i < paths->len; i++) {
        if (i != index && g_str_has_suffix(paths->pdata[i], strrchr(path, '/')))
            name = path + MIN(strlen(folder), (size_t)(name - path));
    }
    name += strspn(name, "/");
    return g_strndup(name, strlen(name) - strlen(".sofa"));
}

/* -1 if the name has fewer. */
static int nth_number(const char *name, size_t nth)
{
    for (size_t i = 0; *(name += strcspn(name, G_CSET_DIGITS));
         i++, name += strspn(name, G_CSET_DIGITS)) {
        if (i == nth)
            return (int)MIN(g_ascii_strtoull(name, NULL, 10), G_MAXINT / 2);
    }
    return -1;
}

/* Of the numbers in the names, such as a rate and a subject's, the latter varies most. */
static int *subject_numbers(const Dataset *dataset)
{
    size_t best = 0, most = 0;
    for (size_t nth = 0; nth < MAX_NUMBERS_IN_NAME; nth++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < dataset->subjects->len; i++) {
            const int number = nth_number(dataset_subject(dataset, i)->name, nth);
            if (number >= 0)
                g_hash_table_add(seen, GINT_TO_POINTER(number));
        }
        best = g_hash_table_size(seen) > most ? nth : best;
        most = MAX(most, g_hash_table_size(seen));
    }
    int *numbers = g_new(int, dataset->subjects->len);
    for (size_t i = 0; i < dataset->subjects->len; i++)
        numbers[i] = most > 1 ? nth_number(dataset_subject(dataset, i)->name, best) : -1;
    return numbers;
}

/* What opening a file showed. */
typedef struct Header {
    Responses *responses; /* NULL if it is of no use */
    GError *fault;
} Header;

static void header_clear(void *data)
{
    Header *header = data;
    g_clear_pointer(&header->responses, responses_free);
    g_clear_error(&header->fault);
}

static Header read_header(const char *path)
{
    Header header = {0};
    header.responses = sofa_read_header(path, &header.fault);
    if (header.responses && header.responses->direction_count > DATASET_MAX_DIRECTIONS)
        g_set_error(&header.fault, EARMAP_ERROR, ERROR_DATA,
                    "%s has %zu directions, and a database may have %d", path,
                    header.responses->direction_count, DATASET_MAX_DIRECTIONS);
    if (!header.responses || header.fault ||
        !spectrum_check_rate(header.responses->rate_hz, path, &header.fault))
        g_clear_pointer(&header.responses, responses_free);
    return header;
}

/* The first file with the commonest number of directions; NULL if none is of use. */
static const Responses *usual_grid(const GArray *headers)
{
    const Responses *usual = NULL;
    size_t most = 0;
    for (size_t i = 0; i < headers->len; i++) {
        const Responses *own = g_array_index(headers, Header, i).responses;
        size_t alike = 0;
        for (size_t j = 0; own && j < headers->len; j++) {
            const Responses *other = g_array_index(headers, Header, j).responses;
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

static void add_file(Dataset *dataset, const char *name, const char *path, const Header *header)
{
    dataset_add_file(dataset, path);
    if (header->fault) {
        dataset_add_absent(dataset, name, header->fault->message);
        return;
    }
    const size_t count = dataset->direction_count;
    g_autofree uint32_t *matches =
        directions_match(header->responses->directions, header->responses->direction_count,
                         dataset->directions, count, DATASET_TOLERANCE_DEG);
    size_t lacking = 0;
    for (size_t i = 0; i < count; i++)
        lacking += matches[i] == UNMATCHED;
    g_autofree char *reason =
        g_strdup_printf("it lacks %zu of the %zu directions that the others have", lacking, count);
    if (lacking)
        dataset_add_absent(dataset, name, reason);
    else
        dataset_add(dataset, name, path, NULL);
}

static Dataset *gather_subjects(const char *folder, const GPtrArray *paths, GError **error)
{
    g_autoptr(GArray) headers = g_array_new(false, false, sizeof(Header));
    g_array_set_clear_func(headers, header_clear);
    for (size_t i = 0; i < paths->len; i++) {
        const Header header = read_header(paths->pdata[i]);
        g_array_append_val(headers, header);
    }
    const Responses *usual = usual_grid(headers);
    if (!usual)
        return fail_null(error, ERROR_DATA, "no SOFA file in %s can be used. %s", folder,
                         g_array_index(headers, Header, 0).fault->message);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL),
                    *name = g_path_get_basename(absolute);
    Dataset *dataset = dataset_new(
        name, folder, g_memdup2(usual->directions, usual->direction_count * sizeof(Direction)),
        usual->direction_count);
    dataset->read = read_subject;
    for (size_t i = 0; i < paths->len; i++) {
        g_autofree char *subject = subject_name(folder, paths, i);
        add_file(dataset, subject, paths->pdata[i], &g_array_index(headers, Header, i));
    }
    return dataset;
}

Dataset *sofa_folder_open(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) sofas = g_ptr_array_new_with_free_func(g_free),
                         tables = g_ptr_array_new_with_free_func(g_free);
    list_files(folder, 1, &(Listing){sofas, tables});
    if (sofas->len == 0)
        return fail_null(
            error, ERROR_DATA,
            "%s holds no SOFA files and no standard_hrir_database folder that can be read", folder);
    if (sofas->len > DATASET_MAX_SUBJECTS)
        return fail_null(error, ERROR_DATA, "%s holds more than %d SOFA files, which is the limit",
                         folder, DATASET_MAX_SUBJECTS);
    g_ptr_array_sort(sofas, in_natural_order);
    g_ptr_array_sort(tables, in_natural_order);
    g_autoptr(Dataset) dataset = gather_subjects(folder, sofas, error);
    g_autofree int *numbers = dataset ? subject_numbers(dataset) : NULL;
    if (!dataset || !folder_measures_attach(dataset, tables, numbers, error))
        return NULL;
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        for (size_t j = 0; j < i && numbers[i] >= 0; j++) {
            if (numbers[j] == numbers[i])
                ((Subject *)dataset->subjects->pdata[i])->person =
                    dataset_subject(dataset, j)->person;
        }
    }
    dataset_seal(dataset);
    return g_steal_pointer(&dataset);
}
