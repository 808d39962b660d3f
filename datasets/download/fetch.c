#include "datasets/download/fetch.h"

#include "base/files.h"
#include "config.h"

#include <curl/curl.h>
#include <string.h>

enum { CONNECT_SECONDS = 20, STALL_SECONDS = 30 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

typedef struct Download {
    const Manifest *manifest;
    const Work *work;
    size_t index;
    GByteArray *body;
} Download;

static bool has_checksum(const void *data, size_t size, const char *sha256)
{
    g_autofree char *actual = g_compute_checksum_for_data(G_CHECKSUM_SHA256, data, size);
    return strcmp(actual, sha256) == 0;
}

static bool is_present(const char *path, const char *sha256)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file &&
           has_checksum(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), sha256);
}

static size_t receive(const char *data, size_t size, size_t count, void *context)
{
    const Download *download = context;
    if (download->body->len + size * count > download->manifest->max_file_bytes)
        return 0;
    g_byte_array_append(download->body, (const guint8 *)data, (unsigned)(size * count));
    return size * count;
}

static void report(const Download *download, double share_of_file)
{
    const double files = (double)download->index + share_of_file;
    work_report(download->work, &(Progress){.fraction = files / (double)download->manifest->count});
}

static int note_progress(void *context, curl_off_t expected, curl_off_t received,
                         G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    const Download *download = context;
    report(download, expected > 0 ? (double)received / (double)expected : 0);
    return work_is_cancelled(download->work);
}

static void configure(CURL *curl, Download *download)
{
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, note_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static bool download_file(CURL *curl, const Download *download, const char *url, const char *path,
                          GError **error)
{
    char cause[CURL_ERROR_SIZE] = "";
    GByteArray *body = g_byte_array_set_size(download->body, 0);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    const CURLcode status = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    if (!work_continues(download->work, error))
        return false;
    if (status != CURLE_OK && status != CURLE_WRITE_ERROR)
        return fail(error, ERROR_DATA, "cannot download %s: %s; fetch again to go on from here",
                    url, *cause ? cause : curl_easy_strerror(status));
    if (status != CURLE_OK ||
        !has_checksum(body->data, body->len, download->manifest->files[download->index].sha256))
        return fail(error, ERROR_DATA,
                    "%s has the wrong SHA-256 and was not kept; fetch again, or try another --url",
                    url);
    return file_make_folder_for(path, error) && file_write(path, body->data, body->len, error);
}

bool fetch_files(const Manifest *manifest, const char *base_url, const char *folder,
                 const Work *work, size_t *downloaded, GError **error)
{
    g_autoptr(CURL) curl = curl_easy_init();
    if (!curl)
        return fail(error, ERROR_DATA, "libcurl cannot start");
    g_autoptr(GByteArray) body = g_byte_array_new();
    Download download = {manifest, work, 0, body};
    configure(curl, &download);
    for (*downloaded = 0; download.index < manifest->count; download.index++) {
        const ManifestFile *file = &manifest->files[download.index];
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        g_autofree char *url = g_build_path("/", base_url, file->path, NULL);
        report(&download, 0);
        if (!work_continues(work, error))
            return false;
        if (is_present(path, file->sha256))
            continue;
        if (!download_file(curl, &download, url, path, error))
            return false;
        ++*downloaded;
    }
    return true;
}
