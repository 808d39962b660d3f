/* NumPy's format (NEP 1): a header that is a Python dictionary, and then the elements. A .npz file
 * is a zip archive with one such file for each array. */
#include "base/memory.h"
#include "datasets/arrays/elements.h"
#include "datasets/destination.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 18, MOST_HEADER_BYTES = 1 << 16, PREAMBLE_BYTES = 8 };

/* A row this long is worth a call to the system of its own. */
enum { LONG_ROW_BYTES = 1024 };

static const char MAGIC[] = "\x93NUMPY", ENDING[] = ".npy";

typedef struct Stream {
    const char *path;
    struct archive *archive;
    char *buffer; /* of the last bytes taken */
    size_t taken;
} Stream;

static void stream_clear(Stream *stream)
{
    archive_read_free(stream->archive);
    g_free(stream->buffer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_clear)

static bool fail_damaged(const Stream *stream, GError **error)
{
    return fail(error, ERROR_DATA,
                "%s is cut short, damaged or not a NumPy file; write it with numpy.save%s",
                stream->path, destination_ends_with(stream->path, ENDING) ? "" : "z");
}

static bool stream_open(Stream *stream, const char *path, GError **error)
{
    *stream = (Stream){.path = path, .archive = archive_read_new()};
    if (destination_ends_with(path, ENDING))
        archive_read_support_format_raw(stream->archive);
    else
        archive_read_support_format_zip_seekable(stream->archive);
    if (archive_read_open_filename(stream->archive, path, BLOCK_BYTES) == ARCHIVE_OK)
        return true;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || access(path, R_OK) != 0)
        return fail(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    return fail_damaged(stream, error);
}

/* The bytes end in a NUL, and are valid until the next call. */
static char *stream_take(Stream *stream, size_t size, GError **error)
{
    if (size > BLOCK_BYTES && !memory_require(size, stream->path, "save a smaller array", error))
        return NULL;
    g_free(stream->buffer);
    stream->buffer = array_new(char, size + 1);
    stream->taken += size;
    for (size_t done = 0; done < size;) {
        const la_ssize_t length = archive_read_data(stream->archive, stream->buffer + done,
                                                    MIN(size - done, (size_t)1 << 30));
        if (length <= 0) {
            fail_damaged(stream, error);
            return NULL;
        }
        done += (size_t)length;
    }
    stream->buffer[size] = '\0';
    return stream->buffer;
}

/* Goes to the next array, and gives its name. NULL with no error at the end. */
static char *stream_next(Stream *stream, GError **error)
{
    for (struct archive_entry *entry = NULL;;) {
        const int status = archive_read_next_header(stream->archive, &entry);
        if (status == ARCHIVE_EOF || (status < ARCHIVE_WARN && !fail_damaged(stream, error)))
            return NULL;
        if (archive_format(stream->archive) == ARCHIVE_FORMAT_RAW)
            return g_strdup("");
        const char *name = archive_entry_pathname(entry);
        if (name && g_str_has_suffix(name, ENDING))
            return g_utf8_make_valid(name, (gssize)(strlen(name) - strlen(ENDING)));
    }
}

static const char *read_dictionary(Stream *stream, GError **error)
{
    const char *preamble = stream_take(stream, PREAMBLE_BYTES, error);
    if (!preamble || (memcmp(preamble, MAGIC, strlen(MAGIC)) != 0 && !fail_damaged(stream, error)))
        return NULL;
    const size_t width = preamble[strlen(MAGIC)] == 1 ? 2 : 4;
    const char *digits = stream_take(stream, width, error);
    size_t length = 0;
    for (size_t i = width; digits && i-- > 0;)
        length = length << 8 | (unsigned char)digits[i];
    if (!digits || (length > MOST_HEADER_BYTES && !fail_damaged(stream, error)))
        return NULL;
    return stream_take(stream, length, error);
}

/* What the pattern's group matches after the key; NULL if nothing. */
static char *value_of(const char *dictionary, const char *key, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, dictionary, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* From a type such as <f4. Records have a list in its place. */
static Storage storage_of(const char *type, const char *order)
{
    Storage storage = {.kind = 'V', .is_column_major = g_str_equal(order, "True")};
    if (!type)
        return storage;
    storage.kind = type[1];
    storage.size = MIN(g_ascii_strtoull(type + 2, NULL, 10), MOST_TEXT_BYTES);
    storage.size *= storage.kind == 'U' ? sizeof(gunichar) : 1;
    storage.is_swapped = *type == (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<');
    return storage;
}

static const char *describe(Storage storage)
{
    if (storage.kind == 'O')
        return "pickled Python objects, which could run code and so are never read";
    if (storage.kind == 'c')
        return "complex numbers";
    return storage.kind == 'V' ? "records with named fields" : "an unusual type";
}

/* Takes the name. */
static ArrayInfo *read_header(Stream *stream, char *name, Storage *storage, GError **error)
{
    g_autofree char *own_name = name;
    const char *dictionary = read_dictionary(stream, error);
    if (!dictionary)
        return NULL;
    g_autofree char *type = value_of(dictionary, "descr", "['\"]([<>|=][A-Za-z][0-9]*)"),
                    *order = value_of(dictionary, "fortran_order", "(True|False)"),
                    *sizes = value_of(dictionary, "shape", "\\(([0-9L, ]*)\\)");
    if (!order || !sizes) {
        fail_damaged(stream, error);
        return NULL;
    }
    size_t shape[ARRAY_MAX_RANK + 1], rank = 0;
    for (char *next = sizes; *(next += strspn(next, "L, ")) && rank <= ARRAY_MAX_RANK;)
        shape[rank++] = g_ascii_strtoull(next, &next, 10);
    *storage = storage_of(type, order);
    ArrayInfo *array = array_info_new(g_steal_pointer(&own_name), shape, rank, *storage);
    if (!array)
        return fail_null(error, ERROR_DATA,
                         "%s has an array of over %d axes or too large to count; is it damaged?",
                         stream->path, ARRAY_MAX_RANK);
    if (storage->kind == 'U' || storage->kind == 'S')
        array->content = ARRAY_TEXTS;
    array->description = describe(*storage);
    return array;
}

static bool list(ArrayFile *file, GError **error)
{
    g_auto(Stream) stream = {0};
    if (!stream_open(&stream, file->path, error))
        return false;
    GError *cause = NULL;
    while (file->arrays->len <= MOST_ARRAYS) {
        char *name = stream_next(&stream, &cause);
        ArrayInfo *array = name ? read_header(&stream, name, &(Storage){0}, &cause) : NULL;
        if (!array)
            break;
        g_ptr_array_add(file->arrays, array);
        if (!*array->name)
            break;
    }
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

/* Goes to the array's first element. The file may have changed since it was listed. */
static bool stream_seek(Stream *stream, const char *path, const ArrayInfo *array, Storage *storage,
                        GError **error)
{
    if (!stream_open(stream, path, error))
        return false;
    char *name = stream_next(stream, NULL);
    for (; name && !g_str_equal(name, array->name); name = stream_next(stream, NULL))
        g_free(name);
    g_autofree ArrayInfo *found = name ? read_header(stream, name, storage, NULL) : NULL;
    if (found)
        g_free(found->name);
    return (found && found->content == array->content && found->count == array->count) ||
           fail_damaged(stream, error);
}

static void swap_bytes(char *bytes, size_t size, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (char *low = bytes + i * size, *high = low + size - 1; low < high;) {
            const char byte = *low;
            *low++ = *high;
            *high-- = byte;
        }
    }
}

/* False unless the file is whole, and has each long row in one piece that needs no swapping. */
static bool leave_in_file(ArrayNumbers *numbers, size_t start, size_t size)
{
    const ArrayInfo *array = numbers->array;
    if (!destination_ends_with(numbers->path, ENDING) || array->rank < 2 ||
        size / MAX(array->shape[0], 1) < LONG_ROW_BYTES || numbers->storage.is_column_major ||
        numbers->storage.is_swapped)
        return false;
    numbers->start = start;
    numbers->descriptor = open(numbers->path, O_RDONLY | O_CLOEXEC);
    return lseek(numbers->descriptor, 0, SEEK_END) >= (off_t)(start + size);
}

static bool load(ArrayNumbers *numbers, GError **error)
{
    g_auto(Stream) stream = {0};
    if (!stream_seek(&stream, numbers->path, numbers->array, &numbers->storage, error))
        return false;
    const size_t count = numbers->array->count, size = count * numbers->storage.size;
    if (leave_in_file(numbers, stream.taken, size))
        return true;
    if (!stream_take(&stream, size, error))
        return false;
    if (numbers->storage.is_swapped)
        swap_bytes(stream.buffer, numbers->storage.size, count);
    numbers->bytes = g_bytes_new_take(g_steal_pointer(&stream.buffer), size);
    /* An archive's checksum is tested at the end of each of its files. */
    return archive_read_data(stream.archive, &(char){0}, 1) >= 0 || fail_damaged(&stream, error);
}

/* Zeros fill up a short one. */
static char *text_of(const char *bytes, Storage storage)
{
    if (storage.kind == 'S')
        return g_utf8_make_valid(bytes, (gssize)strnlen(bytes, storage.size));
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < storage.size; i += sizeof(gunichar)) {
        gunichar letter = 0;
        memcpy(&letter, bytes + i, sizeof letter);
        letter = storage.is_swapped ? GUINT32_SWAP_LE_BE(letter) : letter;
        if (letter == 0)
            break;
        g_string_append_unichar(text, g_unichar_validate(letter) ? letter : 0xFFFD);
    }
    return g_string_free(text, false);
}

static GStrv read_texts(const ArrayFile *file, const ArrayInfo *array, GError **error)
{
    g_auto(Stream) stream = {0};
    Storage storage = {0};
    if (!stream_seek(&stream, file->path, array, &storage, error))
        return NULL;
    if (array->count * storage.size > MOST_TEXT_BYTES)
        return fail_null(error, ERROR_DATA, "%s has over %d MB of text in one array; save less",
                         file->path, MOST_TEXT_BYTES >> 20);
    const char *bytes = stream_take(&stream, array->count * storage.size, error);
    GStrv texts = bytes ? g_new0(char *, array->count + 1) : NULL;
    for (size_t i = 0; texts && i < array->count; i++)
        texts[i] = text_of(bytes + i * storage.size, storage);
    return texts;
}

const ArrayReader NUMPY_READER = {list, load, read_texts};
