#include "datasets/download/catalogue.h"

#include "datasets/cipic.h"
#include "datasets/sofa/sofa_read.h"

/* As deep as a folder of SOFA files is searched. */
enum { MAX_DEPTH = 5 };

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

static bool is_subject_file(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (!g_str_has_suffix(lower, ".sofa"))
        return false;
    /* One that cannot be read is still somebody's. */
    SofaHeader header = {0};
    if (sofa_read_header(path, &header, NULL))
        responses_free(header.responses);
    return !header.is_ours;
}

static char *find_stranger(const Manifest *manifest, const char *top, const char *inner, int depth)
{
    g_autofree char *folder = g_build_filename(top, inner, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    char *found = NULL;
    for (const char *name = NULL; entries && !found && (name = g_dir_read_name(entries));) {
        if (*name == '.')
            continue;
        g_autofree char *relative = g_build_filename(inner, name, NULL);
        g_autofree char *path = g_build_filename(top, relative, NULL);
        if (depth < MAX_DEPTH && g_file_test(path, G_FILE_TEST_IS_DIR))
            found = find_stranger(manifest, top, relative, depth + 1);
        else if (!is_listed(manifest, relative) && is_subject_file(path))
            found = g_steal_pointer(&relative);
    }
    return found;
}

char *download_find_stranger(const Download *download, const char *folder)
{
    return find_stranger(&download->manifest, folder, "", 1);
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
