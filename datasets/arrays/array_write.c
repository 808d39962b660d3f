#include "datasets/arrays/array_write.h"

#include "base/memory.h"
#include "base/stream.h"
#include "datasets/arrays/elements.h"
#include "datasets/destination.h"
#include "datasets/mat/matio_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <sys/stat.h>

enum { PIECE_BYTES = 1 << 18, NUMPY_ALIGNMENT = 64 };

/* MATLAB keeps a larger variable only in its HDF5 format. */
static const size_t MOST_LEVEL_5_BYTES = 2000000000;

size_t named_array_count(const NamedArray *array)
{
    size_t count = 1;
    for (size_t axis = 0; axis < array->rank; axis++)
        count *= array->shape[axis];
    return count;
}

/* In characters, and at least 1. */
static size_t longest_text(const NamedArray *array)
{
    size_t longest = 1;
    for (size_t i = 0; i < array->shape[0]; i++) {
        g_autofree char *valid = g_utf8_make_valid(array->texts[i], -1);
        longest = MAX(longest, (size_t)g_utf8_strlen(valid, -1));
    }
    return longest;
}

static size_t element_bytes(const NamedArray *array)
{
    if (array->texts)
        return longest_text(array) * sizeof(gunichar);
    return array->floats ? sizeof(float) : sizeof(double);
}

size_t arrays_bytes(const NamedArray *arrays, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += named_array_count(&arrays[i]) * element_bytes(&arrays[i]);
    return bytes;
}

/* A new array, [text][character], filled up with zeros. */
static gunichar *characters_of(const NamedArray *array)
{
    const size_t width = longest_text(array);
    gunichar *characters = g_new0(gunichar, array->shape[0] * width);
    for (size_t i = 0; i < array->shape[0]; i++) {
        g_autofree char *valid = g_utf8_make_valid(array->texts[i], -1);
        gunichar *next = characters + i * width;
        for (const char *letter = valid; *letter; letter = g_utf8_next_char(letter))
            *next++ = g_utf8_get_char(letter);
    }
    return characters;
}

static GString *numpy_header(const NamedArray *array)
{
    GString *header = g_string_new_len("\x93NUMPY\1\0\0\0", 10);
    const size_t start = header->len;
    g_string_append_printf(header, "{'descr': '%c", G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>');
    if (array->texts)
        g_string_append_printf(header, "U%zu", longest_text(array));
    else
        g_string_append_printf(header, "%c%zu", array->integers ? 'i' : 'f', element_bytes(array));
    g_string_append(header, "', 'fortran_order': False, 'shape': (");
    for (size_t axis = 0; axis < array->rank; axis++)
        g_string_append_printf(header, "%zu,", array->shape[axis]);
    g_string_append(header, ")}");
    while ((header->len + 1) % NUMPY_ALIGNMENT != 0)
        g_string_append_c(header, ' ');
    g_string_append_c(header, '\n');
    const uint16_t length = GUINT16_TO_LE((uint16_t)(header->len - start));
    memcpy(header->str + start - sizeof length, &length, sizeof length);
    return header;
}

static bool add_bytes(struct archive *zip, const void *bytes, size_t size)
{
    return size == 0 || archive_write_data(zip, bytes, size) == (la_ssize_t)size;
}

/* Rows are short and padded, so they are gathered into pieces. */
static bool add_floats(struct archive *zip, const NamedArray *array)
{
    g_autoptr(GByteArray) piece = g_byte_array_sized_new(2 * PIECE_BYTES);
    size_t left = named_array_count(array);
    for (const Matrix *matrix = array->floats; left > 0; matrix++) {
        for (size_t row = 0; row < matrix->rows; row++) {
            g_byte_array_append(piece, (const void *)matrix_row(*matrix, row),
                                (unsigned)(matrix->cols * sizeof(float)));
            left -= matrix->cols;
            if (piece->len < PIECE_BYTES && left > 0)
                continue;
            if (!add_bytes(zip, piece->data, piece->len))
                return false;
            g_byte_array_set_size(piece, 0);
        }
    }
    return true;
}

static bool add_to_zip(struct archive *zip, const NamedArray *array)
{
    g_autoptr(GString) header = numpy_header(array);
    g_autofree char *name = g_strconcat(array->name, ".npy", NULL);
    const size_t bytes = arrays_bytes(array, 1);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)(header->len + bytes));
    const int status = archive_write_header(zip, entry);
    archive_entry_free(entry);
    if (status != ARCHIVE_OK || !add_bytes(zip, header->str, header->len))
        return false;
    if (array->floats)
        return add_floats(zip, array);
    if (array->doubles)
        return add_bytes(zip, array->doubles, bytes);
    g_autofree gunichar *characters = array->texts ? characters_of(array) : NULL;
    return add_bytes(zip, characters ? (const void *)characters : array->integers, bytes);
}

/* Spectra hardly compress, so they are stored as they are. */
static bool write_numpy(const NamedArray *arrays, size_t count, const char *path, const char *name,
                        GError **error)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_set_bytes_per_block(zip, 0);
    bool is_written = archive_write_open_filename(zip, path) == ARCHIVE_OK;
    for (size_t i = 0; is_written && i < count; i++)
        is_written = add_to_zip(zip, &arrays[i]);
    int cause = archive_errno(zip);
    /* Closed after a failure too, since freeing alone would then leak. */
    is_written = archive_write_close(zip) == ARCHIVE_OK && is_written;
    if (cause <= 0)
        cause = archive_errno(zip);
    archive_write_free(zip);
    return is_written || fail_to_write(name, cause > 0 ? cause : EIO, error);
}

/* A new array. Whole numbers become doubles, which is what MATLAB calculates with. */
static void *column_major_numbers(const NamedArray *array)
{
    const size_t cols = array->shape[array->rank - 1], rows = named_array_count(array) / cols;
    void *numbers = memory_allocate(rows * cols, element_bytes(array), false);
    const Matrix *matrix = array->floats;
    for (size_t row = 0, first_row = 0; row < rows; row++) {
        if (matrix && row - first_row == matrix->rows)
            first_row += matrix++->rows;
        const size_t place = column_major_place(array->shape, array->rank, row);
        for (size_t col = 0; matrix && col < cols; col++)
            ((float *)numbers)[place + col * rows] = matrix_row(*matrix, row - first_row)[col];
        for (size_t col = 0, i = row * cols; !matrix && col < cols; col++, i++)
            ((double *)numbers)[place + col * rows] =
                array->doubles ? array->doubles[i] : (double)array->integers[i];
    }
    return numbers;
}

/* A new array, with spaces after a short text. MATLAB's characters have 16 bits. */
static uint16_t *column_major_characters(const NamedArray *array)
{
    const size_t rows = array->shape[0], width = longest_text(array);
    g_autofree gunichar *characters = characters_of(array);
    uint16_t *units = g_new(uint16_t, rows * width);
    for (size_t i = 0; i < rows * width; i++) {
        const gunichar letter = characters[i] > UINT16_MAX ? 0xFFFD : characters[i];
        units[i / width + i % width * rows] = letter ? (uint16_t)letter : ' ';
    }
    return units;
}

/* A vector becomes a column. */
static bool add_to_matlab(MatioFile *file, const NamedArray *array)
{
    size_t dims[ARRAY_MAX_RANK] = {1, array->texts ? longest_text(array) : 1};
    memcpy(dims, array->shape, array->rank * sizeof *dims);
    g_autofree void *data =
        array->texts ? column_major_characters(array) : column_major_numbers(array);
    enum matio_classes class = array->floats ? MAT_C_SINGLE : MAT_C_DOUBLE;
    enum matio_types type = array->floats ? MAT_T_SINGLE : MAT_T_DOUBLE;
    if (array->texts) {
        class = MAT_C_CHAR;
        type = MAT_T_UTF16;
    }
    g_autoptr(matvar_t) variable = Mat_VarCreate(array->name, class, type, (int)MAX(array->rank, 2),
                                                 dims, data, MAT_F_DONT_COPY_DATA);
    return variable && Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE) == 0;
}

static bool write_matlab(const NamedArray *arrays, size_t count, const char *path, const char *name,
                         GError **error)
{
    const size_t bytes = arrays_bytes(arrays, count);
    if (!memory_require(bytes, name, "write a .npz file, which needs no copy", error))
        return false;
    errno = 0;
    g_autoptr(MatioFile) file =
        matio_create(path, bytes > MOST_LEVEL_5_BYTES ? MAT_FT_MAT73 : MAT_FT_MAT5);
    bool is_written = file != NULL;
    for (size_t i = 0; is_written && i < count; i++)
        is_written = add_to_matlab(file, &arrays[i]);
    g_clear_pointer(&file, matio_close);
    /* The library does not report a full disk. */
    const int cause = errno;
    struct stat status;
    is_written = is_written && stat(path, &status) == 0 && (size_t)status.st_size >= bytes / 2 &&
                 matio_check_whole(path, NULL);
    return is_written || fail_to_write(name, cause ? cause : EIO, error);
}

bool arrays_check_name(const char *path, GError **error)
{
    return destination_ends_with(path, ".npz") || destination_ends_with(path, ".mat") ||
           fail(error, ERROR_USAGE,
                "%s must end in .npz, for NumPy, or in .mat, for MATLAB and Octave", path);
}

bool arrays_write(const NamedArray *arrays, size_t count, const char *path, const char *name,
                  GError **error)
{
    return destination_ends_with(name, ".mat") ? write_matlab(arrays, count, path, name, error)
                                               : write_numpy(arrays, count, path, name, error);
}
