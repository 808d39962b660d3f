#include "datasets/mat/matfile.h"

#include "base/memory.h"
#include "datasets/mat/matio_file.h"

enum { MAX_ELEMENTS = 1 << 24 };

static bool read_array(mat_t *file, const char *path, MatArray *array, GError **error)
{
    g_autoptr(matvar_t) variable = Mat_VarReadInfo(file, array->name);
    if (!variable)
        return fail(error, ERROR_DATA, "%s has no variable '%s'; is it the right file?", path,
                    array->name);
    if (variable->class_type < MAT_C_DOUBLE || variable->class_type > MAT_C_UINT64 ||
        variable->isComplex || variable->rank > 3)
        return fail(error, ERROR_DATA, "%s: '%s' is not an array of real numbers", path,
                    array->name);
    size_t count = 1;
    for (int i = 0; i < 3; i++) {
        array->dims[i] = i < variable->rank ? variable->dims[i] : 1;
        if (!g_size_checked_mul(&count, count, array->dims[i]) || count > MAX_ELEMENTS ||
            count == 0)
            return fail(error, ERROR_DATA, "%s: '%s' must hold from 1 to %d numbers", path,
                        array->name, MAX_ELEMENTS);
    }
    /* matio converts what is stored to the class that the variable claims. */
    variable->class_type = MAT_C_DOUBLE;
    array->values = array_new(double, count);
    return Mat_VarReadDataLinear(file, variable, array->values, 0, 1, (int)count) == 0 ||
           fail(error, ERROR_DATA, "%s: '%s' is damaged; fetch or copy the file again", path,
                array->name);
}

bool matfile_read(const char *path, MatArray *arrays, size_t count, GError **error)
{
    g_autoptr(MatioFile) file = matio_open(path, error);
    for (size_t i = 0; file && i < count; i++) {
        if (!read_array(file, path, &arrays[i], error))
            return false;
    }
    return file != NULL;
}

void matfile_clear(MatArray *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_clear_pointer(&arrays[i].values, g_free);
}
