/* libmysofa, which most players use, reads only a part of netCDF: fixed dimensions, doubles stored
 * in one piece, no fill values, and a few short text attributes. */
#include "datasets/sofa/sofa_write.h"

#include "base/files.h"
#include "base/library_lock.h"
#include "base/memory.h"
#include "datasets/sofa/sofa_read.h"

#include <netcdf.h>
#include <string.h>

enum { MAX_ATTRIBUTE_BYTES = 600 };
static const double SOURCE_DISTANCE_M = 1, EAR_OFFSET_M = 0.09;

typedef struct Writer {
    int file;
    int status; /* the first failure */
} Writer;

static void attempt(Writer *writer, int status)
{
    writer->status = writer->status == NC_NOERR ? status : writer->status;
}

/* libmysofa refuses a file with any other than ASCII. */
static void put_text(Writer *writer, int variable, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *ascii = g_str_to_ascii(valid, "C");
    attempt(writer, nc_put_att_text(writer->file, variable, name,
                                    MIN(strlen(ascii), MAX_ATTRIBUTE_BYTES), ascii));
}

static void put_attributes(Writer *writer, const SofaNotes *notes)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%F %T");
    const char *const attributes[][2] = {
        {"Conventions", "SOFA"},
        {"Version", "1.0"},
        {"SOFAConventions", "SimpleFreeFieldHRIR"},
        {"SOFAConventionsVersion", "1.0"},
        {"DataType", "FIR"},
        {"RoomType", "free field"},
        {"APIName", PACKAGE_NAME},
        {"APIVersion", PACKAGE_VERSION},
        {"AuthorContact", "none"},
        {"Organization", "none"},
        {"License", "Derived from the database named, whose terms apply"},
        {"DateCreated", date},
        {"DateModified", date},
        {"Title", "Personalized HRIRs"},
        {"DatabaseName", notes->database},
        {"ListenerShortName", "listener"},
        {"Comment", notes->comment},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        put_text(writer, NC_GLOBAL, attributes[i][0], attributes[i][1]);
}

typedef struct Variable {
    const char *name, *dimensions, *type, *units;
    const double *values;
} Variable;

static void put_variable(Writer *writer, const Variable *variable)
{
    int id = 0, dimensions[3] = {0};
    const int rank = (int)strlen(variable->dimensions);
    for (int i = 0; i < rank; i++)
        attempt(writer, nc_inq_dimid(writer->file, (char[]){variable->dimensions[i], '\0'},
                                     &dimensions[i]));
    attempt(writer, nc_def_var(writer->file, variable->name, NC_DOUBLE, rank, dimensions, &id));
    attempt(writer, nc_def_var_chunking(writer->file, id, NC_CONTIGUOUS, NULL));
    if (variable->type)
        put_text(writer, id, "Type", variable->type);
    if (variable->units)
        put_text(writer, id, "Units", variable->units);
    attempt(writer, nc_put_var_double(writer->file, id, variable->values));
}

static void put_contents(Writer *writer, const Responses *responses)
{
    const size_t count = responses->direction_count, length = responses->samples.cols;
    const size_t sizes[] = {1, 3, EAR_COUNT, 1, length, count};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        attempt(writer, nc_def_dim(writer->file, (char[]){"ICRENM"[i], '\0'}, sizes[i], &(int){0}));
    g_autofree double *sources = g_new(double, 3 * count),
                      *samples = array_new(double, count *EAR_COUNT *length);
    for (size_t i = 0; i < count; i++) {
        const Direction direction = responses->directions[i];
        memcpy(sources + 3 * i,
               (double[]){direction_azimuth_deg(direction), direction_elevation_deg(direction),
                          SOURCE_DISTANCE_M},
               3 * sizeof(double));
        for (size_t j = 0; j < EAR_COUNT * length; j++)
            samples[i * EAR_COUNT * length + j] =
                responses_at(responses, j >= length, i)[j >= length ? j - length : j];
    }
    const double zeros[3] = {0};
    const Variable variables[] = {
        {"ListenerPosition", "IC", "cartesian", "metre", zeros},
        {"ReceiverPosition", "RCI", "cartesian", "metre",
         (double[]){0, EAR_OFFSET_M, 0, 0, -EAR_OFFSET_M, 0}},
        {"SourcePosition", "MC", "spherical", "degree, degree, metre", sources},
        {"EmitterPosition", "ECI", "cartesian", "metre", zeros},
        {"ListenerUp", "IC", NULL, NULL, (double[]){0, 0, 1}},
        {"ListenerView", "IC", "cartesian", "metre", (double[]){1, 0, 0}},
        {"Data.IR", "MRN", NULL, NULL, samples},
        {"Data.SamplingRate", "I", NULL, "hertz", &responses->rate_hz},
        {"Data.Delay", "IR", NULL, NULL, zeros},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        put_variable(writer, &variables[i]);
}

static bool write_netcdf(const Responses *responses, const SofaNotes *notes, const Draft *draft,
                         GError **error)
{
    Writer writer = {0};
    hdf5_lock();
    attempt(&writer, nc_create(draft->path, NC_NETCDF4 | NC_CLOBBER, &writer.file));
    if (writer.status == NC_NOERR) {
        put_attributes(&writer, notes);
        put_contents(&writer, responses);
        attempt(&writer, nc_close(writer.file));
    }
    hdf5_unlock();
    return writer.status == NC_NOERR || fail(error, ERROR_OUTPUT, "cannot write %s: %s",
                                             draft->target, nc_strerror(writer.status));
}

static bool check_read_back(const Responses *responses, const Draft *draft, GError **error)
{
    g_autoptr(Responses) back = sofa_read(draft->path, NULL);
    return (back && !back->remark && back->samples.rows == responses->samples.rows &&
            back->samples.cols == responses->samples.cols &&
            memcmp(back->samples.data, responses->samples.data, matrix_bytes(back->samples)) ==
                0) ||
           fail(error, ERROR_OUTPUT,
                "%s was not written, because it does not read back as it should", draft->target);
}

bool sofa_write(const Responses *responses, const SofaNotes *notes, const char *path,
                GError **error)
{
    /* HDF5 cannot recover from a full disk, so the room is made sure of first. */
    const size_t bytes = 2 * matrix_bytes(responses->samples) +
                         responses->direction_count * sizeof(Direction) + ((size_t)1 << 17);
    g_autoptr(Draft) draft = draft_new(path, bytes, error);
    return draft && write_netcdf(responses, notes, draft, error) &&
           check_read_back(responses, draft, error) && draft_commit(draft, error);
}
