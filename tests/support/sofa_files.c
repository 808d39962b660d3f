#include "tests/support/sofa_files.h"

#include "base/files.h"
#include "base/library_lock.h"
#include "datasets/simulated.h"

#include <netcdf.h>

#define DO(call) assert_int_equal(call, NC_NOERR)

static int put(int file, const char *name, int rank, const int *dimensions, const double *values,
               unsigned ways)
{
    int id = 0;
    DO(nc_def_var(file, name, ways & SOFA_FLOATS ? NC_FLOAT : NC_DOUBLE, rank, dimensions, &id));
    if (ways & SOFA_BIG_ENDIAN)
        DO(nc_def_var_endian(file, id, NC_ENDIAN_BIG));
    if (ways & SOFA_DEFLATED)
        DO(nc_def_var_deflate(file, id, 0, 1, 1));
    if (ways & SOFA_SHUFFLED && rank == 3) {
        DO(nc_def_var_deflate(file, id, 1, 1, 1));
        DO(nc_def_var_chunking(file, id, NC_CHUNKED,
                               (size_t[]){7, ways & SOFA_CARTESIAN ? 1 : 2, 86}));
    }
    nc_put_var_double(file, id, values); /* it reports a NaN as out of range, and writes it */
    return id;
}

void write_sofa(const char *path, const Responses *responses, unsigned ways)
{
    const size_t count = responses->direction_count, length = responses->samples.cols,
                 sizes[] = {count, EAR_COUNT, length, 3, 1, 1};
    g_autofree double *samples = g_new(double, (count * EAR_COUNT * length)),
                      *delays = g_new(double, (count * EAR_COUNT)),
                      *sources = g_new(double, count * 3);
    for (size_t i = 0; i < count * EAR_COUNT * length; i++) {
        samples[i] =
            responses_at(responses, i / length % EAR_COUNT, i / length / EAR_COUNT)[i % length];
        delays[i / length] =
            responses->delays[i / length % EAR_COUNT * count + i / length / EAR_COUNT];
    }
    for (size_t i = 0; i < count; i++) {
        const Direction at = responses->directions[i];
        const double y = ways & SOFA_MIRRORED ? -at.y : at.y;
        const double cartesian[] = {2 * at.x, 2 * y, 2 * at.z},
                     spherical[] = {atan2(y, at.x) * 180 / G_PI, asin(at.z) * 180 / G_PI, 2};
        memcpy(sources + 3 * i, ways & SOFA_CARTESIAN ? cartesian : spherical, sizeof spherical);
    }
    int file = 0, dims[G_N_ELEMENTS(sizes)];
    hdf5_lock();
    hdf5_unlock();
    check_that(file_make_folder_for(path, NULL));
    DO(nc_create(path, NC_NETCDF4, &file));
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        DO(nc_def_dim(file, (char[]){"MRNCIE"[i], '\0'}, sizes[i], &dims[i]));
    if (ways & SOFA_EMITTER_LAST)
        put(file, "Data.IR", 4, (int[]){dims[0], dims[1], dims[2], dims[5]}, samples, ways);
    else if (ways & SOFA_EMITTER_FIRST)
        put(file, "Data.IR", 4, (int[]){dims[0], dims[1], dims[5], dims[2]}, samples, ways);
    else if (!(ways & SOFA_NO_SAMPLES))
        put(file, "Data.IR", 3, dims, samples, ways);
    put(file, "Data.Delay", 2, dims, delays, ways);
    put(file, "Data.SamplingRate", 1, &dims[4], &responses->rate_hz, ways);
    const int positions = put(file, "SourcePosition", 2, (int[]){dims[0], dims[3]}, sources, ways);
    const char *type = ways & SOFA_CARTESIAN ? "cartesian" : "spherical";
    if (ways & SOFA_STRING_ATTRIBUTES) {
        DO(nc_put_att_string(file, positions, "Type", 1, &type));
        DO(nc_put_att_string(file, NC_GLOBAL, "Title", 1,
                             &(const char *){"Ohrmuschelübertragung"}));
    } else {
        DO(nc_put_att_text(file, positions, "Type", strlen(type), type));
    }
    DO(nc_close(file));
}

void put_sofa_variable(const char *path, const char *name, const char *axes, const double *values)
{
    int file = 0, id = 0, dims[4];
    DO(nc_open(path, NC_WRITE, &file));
    for (size_t i = 0; axes[i]; i++)
        DO(nc_inq_dimid(file, (char[]){axes[i], '\0'}, &dims[i]));
    if (nc_inq_varid(file, name, &id) == NC_NOERR)
        DO(nc_put_var_double(file, id, values));
    else
        put(file, name, (int)strlen(axes), dims, values, SOFA_PLAIN);
    DO(nc_close(file));
}

static void put_attribute(const char *path, const char *variable, const char *name, nc_type type,
                          size_t count, const void *values)
{
    int file = 0, id = NC_GLOBAL;
    DO(nc_open(path, NC_WRITE, &file));
    if (variable)
        DO(nc_inq_varid(file, variable, &id));
    DO(nc_put_att(file, id, name, type, count, values));
    DO(nc_close(file));
}

void put_sofa_text(const char *path, const char *variable, const char *name, const char *text)
{
    put_attribute(path, variable, name, NC_CHAR, strlen(text), text);
}

void put_sofa_number(const char *path, const char *variable, const char *name, double number)
{
    put_attribute(path, variable, name, NC_DOUBLE, 1, &number);
}

Responses *simulated_responses(size_t subject, size_t step)
{
    g_autoptr(Dataset) dataset = simulated_open(subject + 1);
    g_autoptr(Responses) all = dataset_read(dataset, dataset_subject(dataset, subject), NULL);
    g_autofree uint32_t *kept = g_new(uint32_t, all->direction_count);
    size_t count = 0;
    for (size_t i = 0; i < all->direction_count; i += step)
        kept[count++] = (uint32_t)i;
    return responses_select(all, kept, count);
}
