#include "datasets/locate.h"

#include "base/files.h"
#include "datasets/cipic.h"
#include "datasets/destination.h"
#include "datasets/sofa/sofa_folder.h"
#include "datasets/sofa/sofa_read.h"

const char *locate_named_folder(const char *option)
{
    const char *variable = g_getenv("EARMAP_DATA");
    if (option)
        return option;
    return variable && *variable ? variable : NULL;
}

const Download *locate_meant_download(const char *name)
{
    return g_file_test(name, G_FILE_TEST_IS_DIR) ? NULL : download_named(name);
}

GPtrArray *locate_downloads(void)
{
    GPtrArray *whole = g_ptr_array_new();
    for (size_t i = 0; download_at(i); i++) {
        if (download_is_whole(download_at(i)))
            g_ptr_array_add(whole, (void *)download_at(i));
    }
    return whole;
}

/* One that had its last file counts, so that losing a file never switches the data unnoticed. */
static char *first_download_folder(void)
{
    for (size_t i = 0; download_at(i); i++) {
        const Manifest *manifest = &download_at(i)->manifest;
        g_autofree char *folder = download_folder(download_at(i));
        g_autofree char *last =
            g_build_filename(folder, manifest->files[manifest->count - 1].path, NULL);
        if (g_file_test(last, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

char *locate_folder(const char *option)
{
    const char *named = locate_named_folder(option);
    if (!named)
        return first_download_folder();
    const Download *download = locate_meant_download(named);
    return download && download_is_whole(download) ? download_folder(download) : g_strdup(named);
}

static Dataset *open_by_kind(const char *folder, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_null(
            error, ERROR_DATA,
            "%s is not a folder; name one that holds the database, or run earmap fetch", folder);
    g_autofree char *responses = g_build_filename(folder, CIPIC_RESPONSES, NULL);
    if (!g_file_test(responses, G_FILE_TEST_EXISTS))
        return sofa_folder_open(folder, error);
    g_autofree char *stranger = download_find_stranger(&DOWNLOAD_CIPIC, folder);
    if (stranger)
        return fail_null(error, ERROR_DATA,
                         "%s holds both CIPIC's " CIPIC_RESPONSES
                         " and SOFA files, such as %s, and "
                         "a folder is one database; move the SOFA files to a folder of their own",
                         folder, stranger);
    return cipic_open(folder, error);
}

static void name_if_download(Dataset *dataset)
{
    for (size_t i = 0; download_at(i); i++) {
        g_autofree char *folder = download_folder(download_at(i));
        if (file_is_same(folder, dataset->folder)) {
            g_free(dataset->name);
            dataset->name = g_strdup(download_at(i)->name);
            dataset_seal(dataset); /* its fingerprint takes in the name */
        }
    }
}

Dataset *locate_open(const char *folder, GError **error)
{
    const Download *download = locate_meant_download(folder);
    if (download && !download_is_whole(download))
        return fail_null(
            error, ERROR_DATA,
            "there is no folder '%s', and %s has not been downloaded whole; run earmap fetch %s",
            folder, download->name, download->word);
    g_autofree char *place = download ? download_folder(download) : g_strdup(folder);
    Dataset *dataset = open_by_kind(place, error);
    if (dataset)
        name_if_download(dataset);
    return dataset;
}

Responses *locate_read_file(const char *path, GError **error)
{
    g_autoptr(Responses) responses =
        (destination_ends_with(path, ".mat") ? cipic_read_responses : sofa_read)(path, error);
    return responses && responses_check(responses, path, error) ? g_steal_pointer(&responses)
                                                                : NULL;
}

static Responses *read_source(const Subject *subject, GError **error)
{
    return locate_read_file(subject->source, error);
}

Dataset *locate_open_any(const char *path, GError **error)
{
    const bool is_word = download_named(path) && !g_file_test(path, G_FILE_TEST_EXISTS);
    if (is_word || g_file_test(path, G_FILE_TEST_IS_DIR))
        return locate_open(path, error);
    g_autoptr(Responses) responses = locate_read_file(path, error);
    if (!responses)
        return NULL;
    g_autofree char *name = g_path_get_basename(path), *folder = g_path_get_dirname(path);
    Dataset *dataset = dataset_new(name, folder, g_steal_pointer(&responses->directions),
                                   responses->direction_count);
    dataset->read = read_source;
    dataset_add(dataset, name, path, NULL)->left_out =
        g_strdup("a single file has no body measurements");
    return dataset;
}
