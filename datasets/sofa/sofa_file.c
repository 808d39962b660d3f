#include "datasets/sofa/sofa_file.h"

#include <math.h>
#include <netcdf.h>

bool sofa_file_check(const SofaFile *file, int status, const char *what)
{
    return status == NC_NOERR || fail(file->error, ERROR_DATA,
                                      "%s: cannot read %s (%s); is it a whole SOFA file of HRIRs?",
                                      file->path, what, nc_strerror(status));
}

bool sofa_file_has(const SofaFile *file, const char *variable)
{
    return nc_inq_varid(file->id, variable, &(int){0}) == NC_NOERR;
}

bool sofa_file_find(const SofaFile *file, const char *name, SofaVariable *variable)
{
    *variable = (SofaVariable){.name = name, .sizes = {1, 1, 1, 1}};
    if (!sofa_file_check(file, nc_inq_varid(file->id, name, &variable->id), name) ||
        !sofa_file_check(file, nc_inq_varndims(file->id, variable->id, &variable->rank), name))
        return false;
    if (variable->rank > SOFA_MAX_RANK)
        return fail(file->error, ERROR_DATA,
                    "%s: %s has %d dimensions; only free-field HRIRs can be read", file->path, name,
                    variable->rank);
    int ids[SOFA_MAX_RANK];
    if (!sofa_file_check(file, nc_inq_vardimid(file->id, variable->id, ids), name))
        return false;
    for (int i = 0; i < variable->rank; i++) {
        char axis[NC_MAX_NAME + 1];
        if (!sofa_file_check(file, nc_inq_dim(file->id, ids[i], axis, &variable->sizes[i]), name))
            return false;
        variable->axes[i] = g_ascii_toupper(*axis);
    }
    return true;
}

char *sofa_file_text(const SofaFile *file, const char *variable, const char *name)
{
    int id = NC_GLOBAL;
    nc_type type = NC_NAT;
    size_t length = 0;
    if ((variable && nc_inq_varid(file->id, variable, &id) != NC_NOERR) ||
        nc_inq_att(file->id, id, name, &type, &length) != NC_NOERR)
        return g_strdup("");
    char *string = NULL;
    if (type == NC_STRING && length == 1 &&
        nc_get_att_string(file->id, id, name, &string) == NC_NOERR) {
        char *copy = g_strdup(string ? string : "");
        nc_free_string(1, &string);
        return copy;
    }
    g_autofree char *text = g_malloc0(length + 1);
    if (nc_get_att_text(file->id, id, name, text) != NC_NOERR)
        return g_strdup("");
    return g_steal_pointer(&text);
}

char *sofa_file_attribute(const SofaFile *file, const char *variable, const char *name)
{
    g_autofree char *text = sofa_file_text(file, variable, name);
    return g_ascii_strdown(text, -1);
}

/* Sets *count, and *missing to how many of the values are missing or not numbers. */
static double *read_values(const SofaFile *file, const SofaVariable *variable, size_t *count,
                           size_t *missing)
{
    enum { MOST_VALUES = 1 << 22 };
    *count = 1;
    for (size_t i = 0; i < SOFA_MAX_RANK; i++) {
        if (!g_size_checked_mul(count, *count, variable->sizes[i]) || *count < 1 ||
            *count > MOST_VALUES)
            return fail_null(file->error, ERROR_DATA, "%s: %s is empty or far too large",
                             file->path, variable->name);
    }
    g_autofree double *values = g_new0(double, *count);
    if (!sofa_file_check(file, nc_get_var_double(file->id, variable->id, values), variable->name))
        return NULL;
    const double fill = sofa_file_fill(file, variable);
    *missing = 0;
    for (size_t i = 0; i < *count; i++)
        *missing += !(fabs(values[i]) < 1e9) || values[i] == fill;
    return g_steal_pointer(&values);
}

double *sofa_file_values(const SofaFile *file, const SofaVariable *variable)
{
    size_t count = 0, missing = 0;
    g_autofree double *values = read_values(file, variable, &count, &missing);
    if (missing > 0)
        return fail_null(file->error, ERROR_DATA,
                         "%s: %s has a value that is missing or not a number", file->path,
                         variable->name);
    return g_steal_pointer(&values);
}

bool sofa_file_sets(const SofaFile *file, const char *name)
{
    const SofaFile quiet = {.id = file->id, .path = file->path};
    SofaVariable variable;
    if (!sofa_file_find(&quiet, name, &variable))
        return sofa_file_has(file, name);
    size_t count = 0, missing = 0, zeros = 0;
    g_autofree double *values = read_values(&quiet, &variable, &count, &missing);
    for (size_t i = 0; values && i < count; i++)
        zeros += values[i] == 0;
    return count > 0 && missing < count && zeros < count;
}

double sofa_file_fill(const SofaFile *file, const SofaVariable *variable)
{
    static const char *const names[] = {"missing_value", "_FillValue"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        size_t length = 0;
        double fill = 0;
        /* Zero is as good a value as any, whatever a file calls it. */
        if (nc_inq_attlen(file->id, variable->id, names[i], &length) == NC_NOERR && length == 1 &&
            nc_get_att_double(file->id, variable->id, names[i], &fill) == NC_NOERR && fill != 0)
            return fill;
    }
    return NC_FILL_DOUBLE;
}

double *sofa_file_rows(const SofaFile *file, const char *name, size_t width)
{
    SofaVariable variable;
    if (!sofa_file_find(file, name, &variable))
        return NULL;
    const size_t *sizes = variable.sizes;
    const bool is_one_row = variable.rank == 1 && width > 1 && sizes[0] == width;
    const size_t rows = is_one_row ? 1 : sizes[0];
    if (!is_one_row &&
        ((rows != 1 && rows != file->count) || sizes[1] != width || sizes[2] != 1 || sizes[3] != 1))
        return fail_null(file->error, ERROR_DATA, "%s: %s is %zux%zux%zu, but should be %zux%zu",
                         file->path, name, sizes[0], sizes[1], sizes[2], file->count, width);
    double *values = sofa_file_values(file, &variable);
    if (!values)
        return NULL;
    values = g_renew(double, values, file->count *width);
    for (size_t i = rows * width; i < file->count * width; i++)
        values[i] = values[i - width];
    return values;
}
