#include "datasets/locate.h"

#include "datasets/cipic.h"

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
    return cipic_open(folder, error);
}

static Responses *read_file(const Subject *subject, GError **error)
{
    return cipic_read_responses(subject->source, error);
}

Dataset *locate_open_any(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return locate_open(path, error);
    g_autofree char *name = g_path_get_basename(path), *folder = g_path_get_dirname(path);
    const Anthropometry unknown = anthropometry_unknown();
    Dataset *dataset = dataset_new(name, folder);
    dataset->read = read_file;
    dataset_add(dataset, name, path, &unknown)->left_out =
        g_strdup("a single file has no measures");
    return dataset;
}
