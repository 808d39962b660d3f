#include "datasets/locate.h"

#include "datasets/cipic.h"
#include "datasets/sofa/sofa_folder.h"
#include "datasets/sofa/sofa_read.h"

const char *locate_named_folder(const char *option)
{
    const char *variable = g_getenv("EARMAP_DATA");
    return option ? option : variable && *variable ? variable : NULL;
}

char *locate_download_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "earmap", "cipic", NULL);
}

char *locate_folder(const char *option)
{
    const char *named = locate_named_folder(option);
    if (named)
        return g_strdup(named);
    g_autofree char *folder = locate_download_folder();
    g_autofree char *last_file = g_build_filename(folder, CIPIC_ANTHROPOMETRY, NULL);
    return g_file_test(last_file, G_FILE_TEST_EXISTS) ? g_steal_pointer(&folder) : NULL;
}

Dataset *locate_open(const char *folder, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_null(
            error, ERROR_DATA,
            "%s is not a folder; name one that holds the database, or run earmap fetch", folder);
    g_autofree char *responses = g_build_filename(folder, CIPIC_RESPONSES, NULL);
    return g_file_test(responses, G_FILE_TEST_EXISTS) ? cipic_open(folder, error)
                                                      : sofa_folder_open(folder, error);
}

Responses *locate_read_file(const char *path, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_autoptr(Responses) responses =
        (g_str_has_suffix(lower, ".mat") ? cipic_read_responses : sofa_read)(path, error);
    return responses && responses_check(responses, path, error) ? g_steal_pointer(&responses)
                                                                : NULL;
}

static Responses *read_source(const Subject *subject, GError **error)
{
    return locate_read_file(subject->source, error);
}

Dataset *locate_open_any(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return locate_open(path, error);
    g_autoptr(Responses) responses = locate_read_file(path, error);
    if (!responses)
        return NULL;
    g_autofree char *name = g_path_get_basename(path), *folder = g_path_get_dirname(path);
    Dataset *dataset = dataset_new(name, folder, g_steal_pointer(&responses->directions),
                                   responses->direction_count);
    dataset->read = read_source;
    dataset_add(dataset, name, path, NULL)->left_out = g_strdup("a single file has no measures");
    return dataset;
}
