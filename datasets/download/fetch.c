#include "datasets/download/fetch.h"

#include "base/files.h"
#include "config.h"

#include <curl/curl.h>
#include <math.h>
#include <string.h>

enum { CONNECT_SECONDS = 20, STALL_SECONDS = 15, STALL_BYTES_A_SECOND = 100 };
enum { MAX_ATTEMPTS = 4, FIRST_WAIT_MS = 250, MAX_WAIT_SECONDS = 60, CANCEL_CHECK_MS = 20 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

typedef struct Transfer {
    const Manifest *manifest;
    const Work *work;
    size_t index;
    GByteArray *body;
    char cause[CURL_ERROR_SIZE];
} Transfer;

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
    const Transfer *transfer = context;
    if (transfer->body->len + size * count > transfer->manifest->max_file_bytes)
        return 0;
    g_byte_array_append(transfer->body, (const guint8 *)data, (unsigned)(size * count));
    return size * count;
}

static void report(const Transfer *transfer, double share_of_file)
{
    const double files = (double)transfer->index + share_of_file;
    work_report(transfer->work, &(Progress){.fraction = files / (double)transfer->manifest->count});
}

static int note_progress(void *context, curl_off_t expected, curl_off_t received,
                         G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    const Transfer *transfer = context;
    report(transfer, expected > 0 ? (double)received / (double)expected : 0);
    return work_is_cancelled(transfer->work);
}

static void configure(CURL *curl, Transfer *transfer)
{
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_BYTES_A_SECOND);
    const long stall_seconds = transfer->manifest->stall_seconds;
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME,
                     stall_seconds ? stall_seconds : (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, note_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->cause);
}

static bool is_passing_fault(CURL *curl, CURLcode status)
{
    long code = 0;
    switch (status) {
    case CURLE_HTTP_RETURNED_ERROR:
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
        return code == 408 || code == 429 || code == 500 || (code >= 502 && code <= 504);
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

/* From Retry-After; 0 if there was none. */
static gint64 seconds_asked_for(CURL *curl)
{
    curl_off_t seconds = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
    return MAX(seconds, 0);
}

static void pause_unless_cancelled(const Work *work, gint64 wait_ms)
{
    const gint64 end_us = g_get_monotonic_time() + wait_ms * G_TIME_SPAN_MILLISECOND;
    while (g_get_monotonic_time() < end_us && !work_is_cancelled(work))
        g_usleep(CANCEL_CHECK_MS * G_TIME_SPAN_MILLISECOND);
}

static CURLcode perform_with_retries(CURL *curl, const Transfer *transfer)
{
    gint64 own_wait_ms = FIRST_WAIT_MS;
    for (int attempt = 1;; attempt++, own_wait_ms *= 2) {
        g_byte_array_set_size(transfer->body, 0);
        const CURLcode status = curl_easy_perform(curl);
        const gint64 asked_seconds = seconds_asked_for(curl);
        if (attempt == MAX_ATTEMPTS || !is_passing_fault(curl, status) ||
            asked_seconds > MAX_WAIT_SECONDS)
            return status;
        pause_unless_cancelled(transfer->work, MAX(own_wait_ms, 1000 * asked_seconds));
        if (work_is_cancelled(transfer->work))
            return status;
    }
}

static bool fail_to_download(CURL *curl, const Transfer *transfer, const char *url, CURLcode status,
                             GError **error)
{
    const char *cause = *transfer->cause ? transfer->cause : curl_easy_strerror(status);
    const gint64 asked_seconds = seconds_asked_for(curl);
    if (asked_seconds > MAX_WAIT_SECONDS)
        return fail(error, ERROR_DATA,
                    "cannot download %s: %s; the server asks for a wait of %.0f minutes, so fetch "
                    "again then",
                    url, cause, ceil((double)asked_seconds / 60));
    return fail(error, ERROR_DATA, "cannot download %s: %s; fetch again to go on from here", url,
                cause);
}

static bool download_file(CURL *curl, const Transfer *transfer, const char *url, const char *path,
                          GError **error)
{
    const GByteArray *body = transfer->body;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    const CURLcode status = perform_with_retries(curl, transfer);
    if (!work_continues(transfer->work, error))
        return false;
    if (status != CURLE_OK && status != CURLE_WRITE_ERROR)
        return fail_to_download(curl, transfer, url, status, error);
    if (status != CURLE_OK ||
        !has_checksum(body->data, body->len, transfer->manifest->files[transfer->index].sha256))
        return fail(error, ERROR_DATA,
                    "%s has the wrong SHA-256 and was not kept; fetch again, or try another --url",
                    url);
    return file_make_folder_for(path, error) && file_write(path, body->data, body->len, error);
}

bool fetch_files(const Manifest *manifest, const char *base_url, const char *folder,
                 const Work *work, size_t *downloaded, GError **error)
{
    g_autoptr(GByteArray) body = g_byte_array_new();
    /* Declared first, since libcurl points into it to the end. */
    Transfer transfer = {.manifest = manifest, .work = work, .body = body};
    g_autoptr(CURL) curl = curl_easy_init();
    if (!curl)
        return fail(error, ERROR_DATA, "libcurl cannot start");
    g_autofree char *site = g_build_path("/", base_url, manifest->remote_folder, NULL);
    configure(curl, &transfer);
    for (*downloaded = 0; transfer.index < manifest->count; transfer.index++) {
        const ManifestFile *file = &manifest->files[transfer.index];
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        g_autofree char *url = g_build_path("/", site, file->path, NULL);
        report(&transfer, 0);
        if (!work_continues(work, error))
            return false;
        if (is_present(path, file->sha256))
            continue;
        if (!download_file(curl, &transfer, url, path, error))
            return false;
        ++*downloaded;
    }
    return true;
}
