#include "datasets/download/catalogue.h"

#include "datasets/cipic.h"
#include "datasets/sofa/sofa_folder.h"
#include "datasets/sofa/sofa_write.h"

static const Download *const DOWNLOADS[] = {&DOWNLOAD_CIPIC, &DOWNLOAD_HUTUBS, &DOWNLOAD_SONICOM};

const Download *download_at(size_t index)
{
    return index < G_N_ELEMENTS(DOWNLOADS) ? DOWNLOADS[index] : NULL;
}

const Download *download_named(const char *word)
{
    for (size_t i = 0; download_at(i); i++) {
        if (g_ascii_strcasecmp(download_at(i)->word, word) == 0)
            return download_at(i);
    }
    return NULL;
}

char *download_folder(const Download *download)
{
    return g_build_filename(g_get_user_data_dir(), "earmap", download->word, NULL);
}

static bool folder_has(const char *folder, const char *relative)
{
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool download_is_whole(const Download *download)
{
    g_autofree char *folder = download_folder(download);
    for (size_t i = 0; i < download->manifest.count; i++) {
        if (!folder_has(folder, download->manifest.files[i].path))
            return false;
    }
    return true;
}

static bool is_listed(const Manifest *manifest, const char *relative)
{
    for (size_t i = 0; i < manifest->count; i++) {
        if (g_str_equal(manifest->files[i].path, relative))
            return true;
    }
    return false;
}

char *download_find_stranger(const Download *download, const char *folder)
{
    /* With one slash at its end, it is the start of every path. */
    g_autofree char *top = g_build_filename(folder, "/", NULL);
    g_autoptr(GPtrArray) paths = sofa_folder_files(top);
    for (size_t i = 0; i < paths->len; i++) {
        const char *relative = (const char *)paths->pdata[i] + strlen(top);
        if (!is_listed(&download->manifest, relative) && !sofa_is_ours(paths->pdata[i]))
            return g_strdup(relative);
    }
    return NULL;
}

bool download_fetch(const Download *download, const char *mirror, const char *folder,
                    const Work *work, size_t *downloaded, GError **error)
{
    const bool holds_other = download != &DOWNLOAD_CIPIC && folder_has(folder, CIPIC_RESPONSES);
    g_autofree char *stranger =
        holds_other ? g_strdup(CIPIC_RESPONSES) : download_find_stranger(download, folder);
    if (stranger)
        return fail(error, ERROR_OUTPUT,
                    "%s holds %s, which is no part of %s, and a folder is one database; move that, "
                    "or fetch into another folder",
                    folder, stranger, download->name);
    return fetch_files(&download->manifest, mirror ? mirror : download->mirror, folder, work,
                       downloaded, error);
}
