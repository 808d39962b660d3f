#include "datasets/sofa/sofa_read.h"

#include "base/library_lock.h"
#include "base/memory.h"
#include "hrtf/matching.h"

#include <errno.h>
#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Sources on the left are at least 9 dB louder on the left in a sound file. */
static const double MIRRORED_BELOW_DB = -3, LATERAL = 0.5;

typedef struct Reader {
    int file;
    const char *path;
    size_t count; /* of measurements */
    GError **error;
} Reader;

typedef struct Variable {
    int id;
    size_t dims[3];
} Variable;

static bool check(const Reader *reader, int status, const char *name)
{
    return status == NC_NOERR || fail(reader->error, ERROR_DATA,
                                      "%s: cannot read %s (%s); is it a whole SOFA file of HRIRs?",
                                      reader->path, name, nc_strerror(status));
}

/* Dimensions past the variable's rank are 1. */
static bool find(const Reader *reader, const char *name, Variable *variable)
{
    int rank = 0, ids[NC_MAX_VAR_DIMS];
    *variable = (Variable){0, {1, 1, 1}};
    if (!check(reader, nc_inq_varid(reader->file, name, &variable->id), name) ||
        !check(reader, nc_inq_var(reader->file, variable->id, NULL, NULL, &rank, ids, NULL), name))
        return false;
    for (int i = 0; i < MIN(rank, 3); i++)
        nc_inq_dimlen(reader->file, ids[i], &variable->dims[i]);
    return rank <= 3 || fail(reader->error, ERROR_DATA,
                             "%s: %s has %d dimensions; only free-field HRIRs can be read",
                             reader->path, name, rank);
}

/* In lower case; empty if there is none. */
static char *attribute(const Reader *reader, const char *variable, const char *name)
{
    int id = 0;
    nc_type type = NC_NAT;
    size_t length = 0;
    if (nc_inq_varid(reader->file, variable, &id) != NC_NOERR ||
        nc_inq_att(reader->file, id, name, &type, &length) != NC_NOERR)
        return g_strdup("");
    char *string = NULL;
    if (type == NC_STRING && length == 1 &&
        nc_get_att_string(reader->file, id, name, &string) == NC_NOERR) {
        g_autofree char *owned = string;
        return g_ascii_strdown(owned ? owned : "", -1);
    }
    g_autofree char *text = g_malloc0(length + 1);
    nc_get_att_text(reader->file, id, name, text);
    return g_ascii_strdown(text, -1);
}

/* [measurement][width], whether the file has a row for each or one for all. */
static double *read_rows(const Reader *reader, const char *name, size_t width)
{
    Variable variable;
    if (!find(reader, name, &variable))
        return NULL;
    if ((variable.dims[0] != 1 && variable.dims[0] != reader->count) || variable.dims[1] != width ||
        variable.dims[2] != 1)
        return fail_null(reader->error, ERROR_DATA, "%s: %s is %zux%zu, but should be %zux%zu",
                         reader->path, name, variable.dims[0], variable.dims[1], reader->count,
                         width);
    g_autofree double *values = g_new0(double, reader->count *width);
    if (!check(reader, nc_get_var_double(reader->file, variable.id, values), name))
        return NULL;
    for (size_t i = 0; i < reader->count * width; i++) {
        values[i] = values[i % (variable.dims[0] * width)];
        if (!(fabs(values[i]) < 1e9))
            return fail_null(reader->error, ERROR_DATA,
                             "%s: %s has a value that is missing or not a number", reader->path,
                             name);
    }
    return g_steal_pointer(&values);
}

static bool has_variable(const Reader *reader, const char *name)
{
    return nc_inq_varid(reader->file, name, &(int){0}) == NC_NOERR;
}

static bool is_constant(const double *rows, size_t count, size_t width)
{
    return memcmp(rows, rows + width, (count - 1) * width * sizeof *rows) == 0;
}

static Direction *read_directions(const Reader *reader)
{
    g_autofree double *positions = read_rows(reader, "SourcePosition", 3);
    if (!positions)
        return NULL;
    g_autofree char *type = attribute(reader, "SourcePosition", "Type"),
                    *units = attribute(reader, "SourcePosition", "Units");
    const bool is_cartesian = strstr(type, "cartesian");
    const double degrees = strstr(units, "rad") ? 180 / G_PI : 1;
    g_autofree Direction *directions = g_new(Direction, reader->count);
    for (size_t i = 0; i < reader->count; i++) {
        const double *at = positions + 3 * i, length = hypot(hypot(at[0], at[1]), at[2]);
        if (is_cartesian && length == 0)
            return fail_null(reader->error, ERROR_DATA,
                             "%s: source %zu is at the centre of the head, and has no direction",
                             reader->path, i + 1);
        directions[i] = is_cartesian ? (Direction){at[0] / length, at[1] / length, at[2] / length}
                                     : direction_from_spherical(degrees * at[0], degrees * at[1]);
    }
    return g_steal_pointer(&directions);
}

static bool read_rate(const Reader *reader, double *rate_hz)
{
    g_autofree double *rates = read_rows(reader, "Data.SamplingRate", 1);
    if (!rates)
        return false;
    *rate_hz = rates[0];
    return (is_constant(rates, reader->count, 1) && *rate_hz >= SOFA_LEAST_RATE_HZ &&
            *rate_hz <= SOFA_MOST_RATE_HZ) ||
           fail(reader->error, ERROR_DATA,
                "%s has a sampling rate of %g Hz; it must have one rate, from %d to %d",
                reader->path, *rate_hz, SOFA_LEAST_RATE_HZ, SOFA_MOST_RATE_HZ);
}

static bool check_listener_is_still(const Reader *reader)
{
    if (!has_variable(reader, "ListenerView"))
        return true;
    g_autofree double *views = read_rows(reader, "ListenerView", 3);
    return views &&
           (is_constant(views, reader->count, 3) ||
            fail(reader->error, ERROR_DATA,
                 "%s: the listener turns between measurements; convert it to SimpleFreeFieldHRIR",
                 reader->path));
}

static bool check_shape(const Reader *reader, const size_t *dims)
{
    if (dims[1] != EAR_COUNT)
        return fail(reader->error, ERROR_DATA, "%s has %zu receivers, not two ears", reader->path,
                    dims[1]);
    if (dims[0] < 1 || dims[0] > SOFA_MAX_DIRECTIONS || dims[2] < 1 || dims[2] > SOFA_MAX_LENGTH)
        return fail(reader->error, ERROR_DATA,
                    "%s has %zu directions of %zu samples; the limits are %d and %d", reader->path,
                    dims[0], dims[2], SOFA_MAX_DIRECTIONS, SOFA_MAX_LENGTH);
    return true;
}

/* Receiver 0 is the left ear, whatever ReceiverPosition says: that is reversed in many real files.
 */
static bool read_samples(const Reader *reader, int id, const Responses *responses)
{
    const size_t length = responses->samples.cols, rows = responses->samples.rows;
    g_autofree float *samples = array_new(float, rows *length);
    g_autofree double *delays = has_variable(reader, "Data.Delay")
                                    ? read_rows(reader, "Data.Delay", EAR_COUNT)
                                    : g_new0(double, rows);
    if (!delays || !check(reader, nc_get_var_float(reader->file, id, samples), "Data.IR"))
        return false;
    for (size_t row = 0; row < rows; row++) {
        if (fabs(delays[row]) > SOFA_MAX_LENGTH)
            return fail(reader->error, ERROR_DATA, "%s has a delay of %g samples; the limit is %d",
                        reader->path, delays[row], SOFA_MAX_LENGTH);
        memcpy(responses_at(responses, row % EAR_COUNT, row / EAR_COUNT), samples + row * length,
               length * sizeof *samples);
        responses->delays[row % EAR_COUNT * reader->count + row / EAR_COUNT] = (float)delays[row];
    }
    return true;
}

static Responses *read_open_file(Reader *reader, bool wants_samples)
{
    Variable data;
    double rate_hz = 0;
    if (!find(reader, "Data.IR", &data) || !check_shape(reader, data.dims))
        return NULL;
    reader->count = data.dims[0];
    /* Ours, the copy that is read, and the library's own in double precision. */
    const size_t bytes =
        wants_samples ? reader->count * EAR_COUNT * data.dims[2] * 4 * sizeof(float) : 0;
    if (!memory_require(bytes, reader->path, "use a smaller file", reader->error) ||
        !read_rate(reader, &rate_hz) || !check_listener_is_still(reader))
        return NULL;
    Direction *directions = read_directions(reader);
    if (!directions)
        return NULL;
    g_autoptr(Responses) responses =
        responses_new(directions, reader->count, wants_samples ? data.dims[2] : 0, rate_hz);
    return !wants_samples || read_samples(reader, data.id, responses) ? g_steal_pointer(&responses)
                                                                      : NULL;
}

/* Takes the remark. */
static void add_remark(Responses *responses, char *remark)
{
    g_autofree char *earlier = responses->remark, *later = remark;
    responses->remark = earlier ? g_strconcat(earlier, "; ", later, NULL) : g_steal_pointer(&later);
}

static void keep_directions(Responses **responses, const uint32_t *kept, size_t count,
                            const char *kind)
{
    const size_t dropped = (*responses)->direction_count - count;
    if (dropped == 0 || count == 0)
        return;
    g_autoptr(Responses) all = *responses;
    *responses = responses_select(all, kept, count);
    (*responses)->remark = g_steal_pointer(&all->remark);
    add_remark(*responses, g_strdup_printf("%s directions dropped: %zu", kind, dropped));
}

/* A direction that is silent in both ears was never measured. */
static void drop_silent(Responses **responses)
{
    g_autofree uint32_t *heard = g_new(uint32_t, (*responses)->direction_count);
    size_t count = 0;
    for (uint32_t i = 0; i < (*responses)->direction_count; i++) {
        heard[count] = i;
        count += responses_energy(*responses, EAR_LEFT, i) != 0 ||
                 responses_energy(*responses, EAR_RIGHT, i) != 0;
    }
    keep_directions(responses, heard, count, "silent");
}

static void drop_repeats(Responses **responses)
{
    const size_t all = (*responses)->direction_count;
    g_autofree uint32_t *firsts =
        directions_match((*responses)->directions, all, (*responses)->directions, all, 1);
    size_t count = 0;
    for (uint32_t i = 0; i < all; i++) {
        if (firsts[i] == i)
            firsts[count++] = i;
    }
    keep_directions(responses, firsts, count, "repeated");
}

static void mend_mirroring(Responses *responses)
{
    double lead_db = 0, lateral = 0;
    for (size_t i = 0; i < responses->direction_count; i++) {
        const double side = responses->directions[i].y;
        if (fabs(side) >= LATERAL) {
            lead_db += copysign(10, side) * log10(responses_energy(responses, EAR_LEFT, i) /
                                                  responses_energy(responses, EAR_RIGHT, i));
            lateral++;
        }
    }
    if (!(lead_db < MIRRORED_BELOW_DB * lateral))
        return;
    for (size_t i = 0; i < responses->direction_count; i++)
        responses->directions[i].y *= -1;
    add_remark(responses, g_strdup("left and right were mirrored, so its azimuths were negated"));
}

static Responses *read_any(const char *path, bool wants_samples, GError **error)
{
    /* netCDF would take some names for web addresses, but never an absolute one. */
    g_autofree char *absolute = realpath(path, NULL);
    struct stat status = {0};
    if (!absolute || stat(absolute, &status) != 0)
        return fail_null(error, ERROR_DATA, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > (off_t)SOFA_MAX_MEGABYTES * 1000000)
        return fail_null(error, ERROR_DATA, "%s is not a regular file of at most %d MB", path,
                         SOFA_MAX_MEGABYTES);
    Reader reader = {.path = path, .error = error};
    Responses *responses = NULL;
    hdf5_lock();
    if (check(&reader, nc_open(absolute, NC_NOWRITE, &reader.file), "the file")) {
        responses = read_open_file(&reader, wants_samples);
        nc_close(reader.file);
    }
    hdf5_unlock();
    if (responses && wants_samples)
        drop_silent(&responses);
    if (responses)
        drop_repeats(&responses);
    if (responses && wants_samples)
        mend_mirroring(responses);
    return responses;
}

Responses *sofa_read(const char *path, GError **error)
{
    return read_any(path, true, error);
}

Responses *sofa_read_header(const char *path, GError **error)
{
    return read_any(path, false, error);
}
