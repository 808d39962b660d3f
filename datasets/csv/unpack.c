#include "datasets/csv/unpack.h"

#include "base/files.h"
#include "base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

/* The numbers take about twice the room of their text. */
enum { GROWTH = 3 };

#define MAX_BYTES ((size_t)TABLE_MAX_MEGABYTES * 1000000)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct Unread {
    const char *sign; /* its first bytes, or the name of a member of a zip file */
    const char *format, *remedy;
} Unread;

static const char SAVE_AS_CSV[] = "save the sheet as CSV UTF-8";
static const char GIVE_A_TABLE[] = "give a table with a row for each item, as CSV";

static const Unread UNREAD_FILES[] = {
    {"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)", SAVE_AS_CSV},
    {"\x93NUMPY", "a NumPy array", "give it unpacked, in a file whose name ends in .npy"},
    {"MATLAB 5.0", "a MATLAB file", "give it unpacked, in a file whose name ends in .mat"},
    {"PAR1", "a Parquet file", "convert it with pandas: read_parquet(...).to_csv(...)"},
    {"ARROW1", "a Feather file", "convert it with pandas: read_feather(...).to_csv(...)"},
    {"\x89HDF", "an HDF5 file, as SOFA files are", GIVE_A_TABLE},
    {"\x80\x04\x95", "a Python pickle", "save the table with to_csv or numpy.save"},
    {"\x80\x05\x95", "a Python pickle", "save the table with to_csv or numpy.save"},
    {"RDX2\n", "an R data file", "save the table with write.csv"},
    {"RDX3\n", "an R data file", "save the table with write.csv"},
    {"$FL2", "an SPSS file", "export it as CSV"},
    {"<stata_dta>", "a Stata file", "export it as CSV"},
    {"SQLite format", "an SQLite database", "export one table as CSV"},
    {"%PDF-", "a PDF document", GIVE_A_TABLE},
    {"\x89PNG", "a PNG picture", GIVE_A_TABLE},
    {"\xff\xd8\xff", "a JPEG picture", GIVE_A_TABLE},
};

static const Unread UNREAD_MEMBERS[] = {
    {"xl/", "an Excel workbook (.xlsx)", SAVE_AS_CSV},
    {"content.xml", "an OpenDocument file (.ods)", SAVE_AS_CSV},
    {"Index/Document.iwa", "a Numbers file", "export it as CSV"},
    {"word/", "a Word document", GIVE_A_TABLE},
};

static bool check_is_read(const char *text, const Unread *unread, size_t count, const char *name,
                          GError **error)
{
    for (size_t i = 0; i < count; i++) {
        if (g_str_has_prefix(text, unread[i].sign))
            return fail(error, ERROR_DATA, "%s is %s, which is not read as CSV; %s", name,
                        unread[i].format, unread[i].remedy);
    }
    return true;
}

const char *table_file_name(const char *path)
{
    return g_str_equal(path, "-") ? "standard input" : path;
}

static bool fail_to_unpack(Archive *archive, const char *name, GError **error)
{
    const char *cause = archive_error_string(archive);
    return fail(error, ERROR_DATA, "cannot unpack %s: %s; it may be damaged or cut short", name,
                cause ? cause : "its data is not whole");
}

static bool read_member(Archive *archive, const char *name, GString *bytes, GError **error)
{
    const size_t limit = MIN(MAX_BYTES, memory_available() / GROWTH);
    char block[1 << 16];
    for (la_ssize_t size; (size = archive_read_data(archive, block, sizeof block)) != 0;) {
        if (size < 0)
            return fail_to_unpack(archive, name, error);
        if (g_string_append_len(bytes, block, size)->len > limit)
            return fail(error, ERROR_DATA, "%s unpacks to more than the limit of %zu MB", name,
                        limit / 1000000);
    }
    return true;
}

/* macOS adds hidden members to the archives that it makes. */
static bool is_content(struct archive_entry *entry, const char *member)
{
    return archive_entry_filetype(entry) == AE_IFREG && !strstr(member, "/._") &&
           !g_str_has_prefix(member, "._") && !g_str_has_suffix(member, ".DS_Store");
}

/* Puts the one file that is packed in the bytes in their place, if they are packed. */
static bool unpack(GString **bytes, const char *name, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open_memory(archive, (*bytes)->str, (*bytes)->len) != ARCHIVE_OK)
        return fail_to_unpack(archive, name, error);
    g_autoptr(GString) unpacked = g_string_new(NULL);
    size_t count = 0;
    struct archive_entry *entry = NULL;
    for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return fail_to_unpack(archive, name, error);
        if (archive_format(archive) == ARCHIVE_FORMAT_RAW && archive_filter_count(archive) == 1)
            return true;
        const char *member = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
        if (!check_is_read(member, UNREAD_MEMBERS, G_N_ELEMENTS(UNREAD_MEMBERS), name, error) ||
            (is_content(entry, member) && count++ == 0 &&
             !read_member(archive, name, unpacked, error)))
            return false;
    }
    if (count > 1)
        return fail(error, ERROR_DATA, "%s holds %zu files; unpack it, and give one", name, count);
    g_clear_pointer(&archive, archive_read_free);
    g_string_free(*bytes, true);
    *bytes = g_steal_pointer(&unpacked);
    return true;
}

GString *table_file_read(const char *path, GError **error)
{
    const char *name = table_file_name(path);
    g_autoptr(GString) bytes =
        file_read(g_str_equal(path, "-") ? "/dev/stdin" : path, MAX_BYTES, GROWTH, error);
    if (!bytes || !unpack(&bytes, name, error) ||
        !check_is_read(bytes->str, UNREAD_FILES, G_N_ELEMENTS(UNREAD_FILES), name, error))
        return NULL;
    return g_steal_pointer(&bytes);
}
