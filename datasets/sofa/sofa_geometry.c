/* AES69's frames: the listener and the source each have a place, a view and an up in the room, and
 * an emitter has a place in its source's frame. */
#include "datasets/sofa/sofa_geometry.h"

#include <math.h>
#include <string.h>

typedef struct Vector {
    double x, y, z;
} Vector;

static const Vector ORIGIN = {0, 0, 0}, AHEAD = {1, 0, 0}, UPWARD = {0, 0, 1};

/* Shorter than this, in metres or as a sine, a vector has no direction. */
static const double NEGLIGIBLE = 1e-6;

enum { LEAST_TO_JUDGE_UNITS = 8 };

static double dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double length_of(Vector a)
{
    return sqrt(dot(a, a));
}

static Vector cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vector plus(Vector a, double scale, Vector b)
{
    return (Vector){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static Vector unit(Vector a)
{
    return plus(ORIGIN, 1 / length_of(a), a);
}

/* How a variable gives its coordinates. */
typedef struct Notation {
    bool is_stated, is_spherical;
    double degrees; /* in its unit of angle */
    double metres;  /* in its unit of length */
} Notation;

static const Notation CARTESIAN = {.degrees = 1, .metres = 1};

/* Whole words only: "Grad" is German for degrees, and "radius" is no unit. */
static bool has_word(const char *units, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("(?<![a-z])(%s)(?![a-z])", words);
    return g_regex_match_simple(pattern, units, G_REGEX_RAW, 0);
}

static double metres_in(const char *units)
{
    if (has_word(units, "mm|mill?[^ ,]*"))
        return 0.001;
    return has_word(units, "cm|[cz]ent[^ ,]*") ? 0.01 : 1;
}

static Notation notation_of(const SofaFile *file, const char *name, Notation otherwise)
{
    g_autofree char *type = sofa_file_attribute(file, name, "Type"),
                    *units = sofa_file_attribute(file, name, "Units");
    const bool is_in_radians = has_word(units, "rads?|radian[a-z]*|radiaal|radialen");
    const bool has_angles = is_in_radians || has_word(units, "deg[a-z]*|gra[adu][a-z]*|°");
    if (!*type && !has_angles && !strstr(units, "met") && metres_in(units) == 1)
        return otherwise;
    return (Notation){.is_stated = true,
                      .is_spherical = *type ? !strstr(type, "cartesian") : has_angles,
                      .degrees = is_in_radians ? 180 / G_PI : 1,
                      .metres = metres_in(units)};
}

static Vector vector_of(const double *at, size_t step, Notation notation)
{
    if (!notation.is_spherical)
        return plus(ORIGIN, notation.metres, (Vector){at[0], at[step], at[2 * step]});
    const Direction towards =
        direction_from_spherical(notation.degrees * at[0], notation.degrees * at[step]);
    return plus(ORIGIN, notation.metres * at[2 * step], (Vector){towards.x, towards.y, towards.z});
}

/* [measurement][coordinate]; zeros if the file does not set the variable. */
static double *read_coordinates(const SofaFile *file, const char *name)
{
    return sofa_file_sets(file, name) ? sofa_file_rows(file, name, 3)
                                      : g_new0(double, 3 * file->count);
}

/* For what only points the way: files leave its radius at 0, or the whole of it unset. */
static Vector heading_of(const double *at, Notation notation, Vector usual)
{
    if (at[0] == 0 && at[1] == 0 && at[2] == 0)
        return usual;
    if (notation.is_spherical)
        return unit(vector_of((double[]){at[0], at[1], 1}, 1, notation));
    return unit(vector_of(at, 1, notation));
}

typedef struct Frame {
    Vector ahead, left, up;
} Frame;

/* One for each measurement. Free with g_free. */
static Frame *read_frames(const SofaFile *file, const char *view_name, const char *up_name)
{
    g_autofree double *views = read_coordinates(file, view_name);
    g_autofree double *ups = views ? read_coordinates(file, up_name) : NULL;
    if (!ups)
        return NULL;
    const Notation of_view = notation_of(file, view_name, CARTESIAN);
    const Notation of_up = notation_of(
        file, up_name,
        (Notation){.is_spherical = of_view.is_spherical, .degrees = of_view.degrees, .metres = 1});
    g_autofree Frame *frames = g_new(Frame, file->count);
    for (size_t i = 0; i < file->count; i++) {
        const Vector ahead = heading_of(views + 3 * i, of_view, AHEAD);
        const double *up = ups + 3 * i;
        Vector left = cross(heading_of(up, of_up, UPWARD), ahead);
        /* An up takes its view's notation, but writers leave it at the cartesian default. */
        if (!of_up.is_stated && up[0] == 0 && up[1] == 0 &&
            length_of(cross(UPWARD, ahead)) > NEGLIGIBLE && up[2] > 0)
            left = cross(UPWARD, ahead);
        if (!(length_of(left) > NEGLIGIBLE))
            return fail_null(
                file->error, ERROR_DATA,
                "%s: %s and %s are parallel in measurement %zu; set them at right angles",
                file->path, view_name, up_name, i + 1);
        frames[i] = (Frame){.ahead = ahead, .left = unit(left), .up = cross(ahead, unit(left))};
    }
    return g_steal_pointer(&frames);
}

/* Adds the one emitter's offset to each of the sources. */
static bool add_emitter(const SofaFile *file, Vector *sources)
{
    static const char name[] = "EmitterPosition";
    SofaVariable variable;
    if (!sofa_file_sets(file, name))
        return true;
    if (!sofa_file_find(file, name, &variable))
        return false;
    const size_t steps = variable.sizes[2];
    if (variable.sizes[0] != 1 || variable.sizes[1] != 3 || (steps != 1 && steps != file->count))
        return fail(file->error, ERROR_DATA,
                    "%s: %s is %zux%zux%zu, but should be 1x3x1, for one emitter", file->path, name,
                    variable.sizes[0], variable.sizes[1], steps);
    g_autofree double *values = sofa_file_values(file, &variable);
    if (!values)
        return false;
    const Notation notation = notation_of(file, name, CARTESIAN);
    g_autofree Frame *frames = NULL;
    for (size_t i = 0; i < file->count; i++) {
        const Vector offset = vector_of(values + i % steps, steps, notation);
        if (length_of(offset) == 0)
            continue;
        if (!frames && !(frames = read_frames(file, "SourceView", "SourceUp")))
            return false;
        sources[i] = plus(sources[i], offset.x, frames[i].ahead);
        sources[i] = plus(sources[i], offset.y, frames[i].left);
        sources[i] = plus(sources[i], offset.z, frames[i].up);
    }
    return true;
}

/* As degrees they would all be within a hand's breadth, at angles that nobody would choose. */
static bool look_like_radians(const double *sources, size_t count)
{
    bool has_odd_azimuth = false;
    for (const double *at = sources; at < sources + 3 * count; at += 3) {
        if (fabs(at[0]) > 2 * G_PI + 0.01 || fabs(at[1]) > G_PI / 2 + 0.01)
            return false;
        has_odd_azimuth |= fabs(at[0]) > 1.5 && fabs(remainder(at[0], 0.05)) > 1e-3;
    }
    return has_odd_azimuth && count >= LEAST_TO_JUDGE_UNITS;
}

/* From the listener to the emitter, in the room's frame. Free with g_free. */
static Vector *read_paths(const SofaFile *file)
{
    g_autofree double *sources = sofa_file_rows(file, "SourcePosition", 3);
    g_autofree double *listeners = sources ? read_coordinates(file, "ListenerPosition") : NULL;
    if (!listeners)
        return NULL;
    const Notation of_source = notation_of(
        file, "SourcePosition", (Notation){.is_spherical = true, .degrees = 1, .metres = 1});
    if (of_source.is_spherical && of_source.degrees == 1 && look_like_radians(sources, file->count))
        return fail_null(file->error, ERROR_DATA,
                         "%s: SourcePosition seems to be in radians, but its Units do not say so; "
                         "convert it to degrees",
                         file->path);
    const Notation of_listener = notation_of(file, "ListenerPosition", CARTESIAN);
    g_autofree Vector *paths = g_new(Vector, file->count);
    for (size_t i = 0; i < file->count; i++)
        paths[i] = plus(vector_of(sources + 3 * i, 1, of_source), -1,
                        vector_of(listeners + 3 * i, 1, of_listener));
    if (!add_emitter(file, paths))
        return NULL;
    /* Some files give only the angles, with 0 or -1 for the radius. */
    for (size_t i = 0; of_source.is_spherical && i < file->count; i++) {
        const double *source = sources + 3 * i;
        if (source[2] < 0 || (source[2] == 0 && length_of(paths[i]) == 0))
            paths[i] = heading_of(source, of_source, AHEAD);
    }
    return g_steal_pointer(&paths);
}

bool sofa_geometry_read(const SofaFile *file, Direction *directions, double *distances_m)
{
    g_autofree Vector *paths = read_paths(file);
    g_autofree Frame *frames = paths ? read_frames(file, "ListenerView", "ListenerUp") : NULL;
    if (!frames)
        return false;
    for (size_t i = 0; i < file->count; i++) {
        distances_m[i] = length_of(paths[i]);
        if (distances_m[i] < NEGLIGIBLE)
            return fail(file->error, ERROR_DATA,
                        "%s: source %zu is at the centre of the head, and has no direction",
                        file->path, i + 1);
        const Vector towards = unit(paths[i]);
        directions[i] = (Direction){.x = dot(towards, frames[i].ahead),
                                    .y = dot(towards, frames[i].left),
                                    .z = dot(towards, frames[i].up)};
    }
    return true;
}

bool sofa_geometry_lists_right_first(const SofaFile *file)
{
    /* It is only ever a hint, so a fault in it is no error. */
    const SofaFile quiet = {.id = file->id, .path = file->path, .count = file->count};
    SofaVariable variable;
    if (!sofa_file_find(&quiet, "ReceiverPosition", &variable) || variable.sizes[0] != EAR_COUNT ||
        variable.sizes[1] != 3)
        return false;
    g_autofree double *values = sofa_file_values(&quiet, &variable);
    const Notation notation = notation_of(file, variable.name, CARTESIAN);
    const size_t step = variable.sizes[2];
    return values &&
           vector_of(values, step, notation).y < vector_of(values + 3 * step, step, notation).y;
}
