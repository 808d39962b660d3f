/* Arrays in MATLAB's files. A list of texts is a matrix of characters with a row for each, or a
 * vector of cells. */
#include "base/memory.h"
#include "datasets/arrays/elements.h"
#include "datasets/mat/matio_file.h"

enum { MOST_CELLS = 1 << 20 };

static Storage storage_of(const matvar_t *variable)
{
    static const char kinds[] = {
        [MAT_C_DOUBLE] = 'f', [MAT_C_SINGLE] = 'f', [MAT_C_INT8] = 'i',  [MAT_C_UINT8] = 'u',
        [MAT_C_INT16] = 'i',  [MAT_C_UINT16] = 'u', [MAT_C_INT32] = 'i', [MAT_C_UINT32] = 'u',
        [MAT_C_INT64] = 'i',  [MAT_C_UINT64] = 'u'};
    if (variable->class_type >= sizeof kinds || variable->isComplex)
        return (Storage){0};
    return (Storage){.kind = kinds[variable->class_type],
                     .size = Mat_SizeOfClass((int)variable->class_type),
                     .is_column_major = true};
}

static bool has_texts_in_cells(const matvar_t *variable, size_t count)
{
    if (variable->class_type != MAT_C_CELL || !variable->data || count > MOST_CELLS)
        return false;
    matvar_t *const *cells = variable->data;
    for (size_t i = 0; i < count; i++) {
        if (!cells[i] || cells[i]->class_type != MAT_C_CHAR)
            return false;
    }
    return true;
}

static ArrayInfo *info_of(const matvar_t *variable)
{
    const bool has_rows_of_text = variable->class_type == MAT_C_CHAR && variable->rank == 2;
    ArrayInfo *array =
        array_info_new(g_utf8_make_valid(variable->name ? variable->name : "", -1), variable->dims,
                       has_rows_of_text ? 1 : (size_t)variable->rank, storage_of(variable));
    if (!array)
        return NULL;
    if (has_rows_of_text || has_texts_in_cells(variable, array->count))
        array->content = ARRAY_TEXTS;
    array->description = variable->isComplex ? "complex numbers"
                                             : "cells, a structure, an object or a sparse matrix";
    return array;
}

static bool fail_damaged(const char *path, GError **error)
{
    return fail(error, ERROR_DATA, "%s is damaged; save it again", path);
}

static bool list(ArrayFile *file, GError **error)
{
    g_autoptr(MatioFile) opened = matio_open(file->path, error);
    while (opened && file->arrays->len <= MOST_ARRAYS) {
        g_autoptr(matvar_t) variable = Mat_VarReadNextInfo(opened);
        if (!variable)
            break;
        ArrayInfo *array = variable->dims ? info_of(variable) : NULL;
        if (array)
            g_ptr_array_add(file->arrays, array);
    }
    return opened != NULL;
}

/* A compressed variable can only be read from its start, so it is read whole. */
static matvar_t *read_whole(MatioFile *opened, const char *path, const ArrayInfo *array,
                            GError **error)
{
    g_autoptr(matvar_t) variable = Mat_VarReadInfo(opened, array->name);
    g_autofree ArrayInfo *found = variable && variable->dims ? info_of(variable) : NULL;
    if (found)
        g_free(found->name);
    if (!found || found->content != array->content || found->count != array->count) {
        fail_damaged(path, error);
        return NULL;
    }
    if (!memory_require(Mat_VarGetSize(variable), path, "save a smaller array", error))
        return NULL;
    g_clear_pointer(&variable, Mat_VarFree);
    variable = Mat_VarRead(opened, array->name);
    if (variable && (variable->data || array->count == 0 || array->content == ARRAY_TEXTS))
        return g_steal_pointer(&variable);
    fail_damaged(path, error);
    return NULL;
}

static bool load(ArrayNumbers *numbers, GError **error)
{
    g_autoptr(MatioFile) opened = matio_open(numbers->path, error);
    g_autoptr(matvar_t) variable =
        opened ? read_whole(opened, numbers->path, numbers->array, error) : NULL;
    if (!variable)
        return false;
    numbers->storage = storage_of(variable);
    /* The variable cannot outlive its file, but its numbers can. */
    numbers->bytes = g_bytes_new_take(g_steal_pointer(&variable->data), variable->nbytes);
    return variable->nbytes == numbers->array->count * numbers->storage.size ||
           fail_damaged(numbers->path, error);
}

/* A new array of the characters in the file's order. It has none if they cannot be decoded. */
static gunichar *characters_of(const matvar_t *variable, glong *count)
{
    *count = 0;
    if (!variable->data)
        return NULL;
    if (variable->data_size == 1)
        return g_utf8_to_ucs4(variable->data, (glong)variable->nbytes, NULL, count, NULL);
    if (variable->data_size == 2)
        return g_utf16_to_ucs4(variable->data, (glong)variable->nbytes / 2, NULL, count, NULL);
    return NULL;
}

/* Spaces fill up a short row. */
static void add_rows(GStrvBuilder *texts, const matvar_t *variable, size_t rows)
{
    glong count = 0;
    g_autofree gunichar *characters = characters_of(variable, &count);
    for (size_t row = 0; row < rows; row++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t i = row; i < (size_t)count; i += rows)
            g_string_append_unichar(text, characters[i]);
        g_strv_builder_add(texts, g_strchomp(text->str));
    }
}

static GStrv read_texts(const ArrayFile *file, const ArrayInfo *array, GError **error)
{
    g_autoptr(MatioFile) opened = matio_open(file->path, error);
    g_autoptr(matvar_t) variable = opened ? read_whole(opened, file->path, array, error) : NULL;
    if (!variable)
        return NULL;
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    if (variable->class_type == MAT_C_CHAR) {
        add_rows(texts, variable, array->count);
    } else if (has_texts_in_cells(variable, array->count)) {
        for (size_t i = 0; i < array->count; i++)
            add_rows(texts, ((matvar_t **)variable->data)[i], 1);
    } else {
        fail_damaged(file->path, error);
        return NULL;
    }
    return g_strv_builder_end(texts);
}

const ArrayReader MATLAB_READER = {list, load, read_texts};
