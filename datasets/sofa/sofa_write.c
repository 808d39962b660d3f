/* libmysofa, which most players use, reads only a part of netCDF: fixed dimensions, doubles stored
 * in one piece, no fill values, and a few short text attributes. */
#include "datasets/sofa/sofa_write.h"

#include "base/library_lock.h"
#include "base/memory.h"
#include "datasets/sofa/sofa_file.h"

#include <hdf5.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBMYSOFA
#include <mysofa.h>
#endif

enum { MAX_ATTRIBUTE_BYTES = 600 };
static const char RECORD_NAME[] = "EarmapPrediction";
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
    if (notes->record)
        attempt(writer, nc_put_att_text(writer->file, NC_GLOBAL, RECORD_NAME, strlen(notes->record),
                                        notes->record));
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
                      *samples = array_new(double, (count * EAR_COUNT * length));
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

/* netCDF keeps a shortcut to each variable's dimensions, and can do without it. libmysofa gives it
 * as an attribute with no text, at which makemhr of OpenAL Soft 1.24 aborts. */
static int remove_shortcuts(const char *path)
{
    static const char *const variables[] = {"Data.IR", "Data.SamplingRate", "Data.Delay"};
    const char *name = "_Netcdf4Coordinates";
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    if (file < 0)
        return NC_EHDFERR;
    bool is_done = true;
    for (size_t i = 0; is_done && i < G_N_ELEMENTS(variables); i++)
        is_done = H5Aexists_by_name(file, variables[i], name, H5P_DEFAULT) == 0 ||
                  H5Adelete_by_name(file, variables[i], name, H5P_DEFAULT) >= 0;
    return H5Fclose(file) >= 0 && is_done ? NC_NOERR : NC_EHDFERR;
}

static bool write_netcdf(const Responses *responses, const SofaNotes *notes, const Draft *draft,
                         GError **error)
{
    if (strchr(draft->path, '\\'))
        return fail(error, ERROR_OUTPUT,
                    "cannot write %s: netCDF takes a backslash for a slash; give another name",
                    draft->target);
    Writer writer = {0};
    hdf5_lock();
    attempt(&writer, nc_create(draft->path, NC_NETCDF4 | NC_CLOBBER, &writer.file));
    if (writer.status == NC_NOERR) {
        put_attributes(&writer, notes);
        put_contents(&writer, responses);
        attempt(&writer, nc_close(writer.file));
    }
    if (writer.status == NC_NOERR)
        writer.status = remove_shortcuts(draft->path);
    hdf5_unlock();
    return writer.status == NC_NOERR || fail(error, ERROR_OUTPUT, "cannot write %s: %s",
                                             draft->target, nc_strerror(writer.status));
}

#ifdef HAVE_LIBMYSOFA
const char *const SOFA_PROOF_SKIPPED = NULL;

typedef struct MYSOFA_HRTF PlayersSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlayersSet, mysofa_free)

static bool holds(const PlayersSet *set, const Responses *responses)
{
    const size_t rows = responses->samples.rows, length = responses->samples.cols;
    if (set->N != length || set->DataIR.elements != rows * length)
        return false;
    for (size_t row = 0; row < rows; row++) {
        if (memcmp(set->DataIR.values + row * length,
                   responses_at(responses, row % EAR_COUNT, row / EAR_COUNT),
                   length * sizeof(float)) != 0)
            return false;
    }
    return true;
}

static bool load_as_players_do(const Responses *responses, const Draft *draft, GError **error)
{
    int status = MYSOFA_OK;
    g_autoptr(PlayersSet) set = mysofa_load(draft->path, &status);
    if (set && status == MYSOFA_OK)
        status = mysofa_check(set);
    if (!set || status != MYSOFA_OK || !holds(set, responses))
        return fail(error, ERROR_OUTPUT,
                    "%s was not written, because libmysofa does not read it back as it should "
                    "(status %d)",
                    draft->target, status);
    return true;
}
#else
const char *const SOFA_PROOF_SKIPPED =
    "this build lacks libmysofa, so the proof that players can load the file was skipped";

static bool load_as_players_do(G_GNUC_UNUSED const Responses *responses,
                               G_GNUC_UNUSED const Draft *draft, G_GNUC_UNUSED GError **error)
{
    return true;
}
#endif

Draft *sofa_draft(const Responses *responses, const SofaNotes *notes, const char *path,
                  GError **error)
{
    /* HDF5 cannot recover from a full disk, so the room is made sure of first. */
    const size_t bytes = 2 * matrix_bytes(responses->samples) +
                         responses->direction_count * sizeof(Direction) + ((size_t)1 << 17);
    g_autoptr(Draft) draft = draft_new(path, bytes, error);
    if (!draft || !write_netcdf(responses, notes, draft, error) ||
        !load_as_players_do(responses, draft, error))
        return NULL;
    return g_steal_pointer(&draft);
}

bool sofa_is_ours(const char *path)
{
    bool is_ours = false;
    g_free(sofa_record(path, &is_ours));
    return is_ours;
}

char *sofa_record(const char *path, bool *is_ours)
{
    /* netCDF would take some names for web addresses, but never an absolute one. */
    g_autofree char *absolute = realpath(path, NULL), *writer = NULL, *record = NULL;
    SofaFile file = {.path = path};
    hdf5_lock();
    if (absolute && g_file_test(absolute, G_FILE_TEST_IS_REGULAR) &&
        nc_open(absolute, NC_NOWRITE, &file.id) == NC_NOERR) {
        writer = sofa_file_text(&file, NULL, "APIName");
        record = sofa_file_text(&file, NULL, RECORD_NAME);
        nc_close(file.id);
    }
    hdf5_unlock();
    if (is_ours)
        *is_ours = g_strcmp0(writer, PACKAGE_NAME) == 0;
    return record && *record ? g_steal_pointer(&record) : NULL;
}
