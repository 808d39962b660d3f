#include "points/point_set.h"

#include "base/memory.h"
#include "base/rank.h"

#include <glib/gstdio.h>

static const Choice *shape_choice(size_t index)
{
    static const Choice file = {SHAPE_FILE, "Your own file", NULL};
    if (toy_at(index))
        return &toy_at(index)->choice;
    return toy_at(index - 1) ? &file : NULL;
}

static const Choice *header_choice(size_t index)
{
    static const Choice choices[] = {[HEADER_AUTO] = {"auto", "auto", NULL},
                                     [HEADER_YES] = {"yes", "yes", NULL},
                                     [HEADER_NO] = {"no", "no", NULL}};
    return CHOICE_AT(choices, index);
}

static char *parse_columns(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    return g_strdup(text);
}

static char *describe_columns(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("headings, numbers or ranges such as 2-5, with commas between");
}

static const SettingKind KIND_COLUMNS = {
    .parse = parse_columns, .describe = describe_columns, .placeholder = "LIST", .is_list = true};

const Setting SETTING_SHAPE = {.name = "shape",
                               .kind = &KIND_CHOICE,
                               .initial = "swiss-roll",
                               .section = "Points",
                               .label = "Shape",
                               .help = "A toy manifold, or your own file",
                               .choice = shape_choice};
const Setting SETTING_FILE = {.name = "file",
                              .kind = &KIND_TEXT,
                              .initial = "",
                              .label = "File",
                              .help = "A CSV of points, a row a point, for the shape called file"};
const Setting SETTING_POINTS = {.name = "points",
                                .kind = &KIND_DOUBLING,
                                .initial = "800",
                                .label = "Points",
                                .help = "Points drawn from a toy manifold; a file gives all it has",
                                .min = 50,
                                .max = 102400};
const Setting SETTING_NOISE = {.name = "noise",
                               .kind = &KIND_REAL,
                               .initial = "0",
                               .label = "Noise",
                               .help = "Scatter about a toy manifold; enough makes short circuits",
                               .max = 10,
                               .step = 0.1};
const Setting SETTING_HEADER = {.name = "header",
                                .kind = &KIND_CHOICE,
                                .initial = "auto",
                                .section = "Your file",
                                .label = "Header",
                                .help = "Whether the first row names the columns: yes, no or auto",
                                .choice = header_choice};
const Setting SETTING_COLUMNS = {.name = "columns",
                                 .kind = &KIND_COLUMNS,
                                 .initial = "",
                                 .label = "Columns",
                                 .help =
                                     "The only columns that are coordinates, such as x,y or 2-5"};
const Setting SETTING_LABELS = {.name = "labels",
                                .kind = &KIND_COLUMNS,
                                .initial = "",
                                .label = "Labels",
                                .help =
                                    "Columns of numbers that are labels, by name, number or range"};
const Setting SETTING_STANDARDIZE = {.name = "standardize",
                                     .kind = &KIND_SWITCH,
                                     .initial = "off",
                                     .label = "Standardize",
                                     .help = "Give each column a standard deviation of 1"};
const Setting SETTING_FILE_VERSION = {.name = "file-version", .kind = &KIND_TEXT, .initial = ""};
const Setting SETTING_ROW = {.name = "row", .kind = &KIND_NUMBER, .initial = "0", .max = G_MAXINT};

const Toy *toy_of(Settings settings)
{
    return toy_at(settings_choice(settings, &SETTING_SHAPE));
}

Settings with_file_version(Settings settings)
{
    if (toy_of(settings))
        return settings;
    GStatBuf status = {0};
    g_stat(settings_text(settings, &SETTING_FILE), &status);
    g_autofree char *version =
        g_strdup_printf("%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return settings_with(settings, &SETTING_FILE_VERSION, version);
}

static void point_set_free(PointSet *set)
{
    if (set->file)
        point_file_free(set->file);
    else
        matrix_clear(&set->points);
    g_free(set->along);
    g_free(set->across);
    g_free(set);
}

static PointSet *draw_toy(Settings settings, size_t *bytes)
{
    const size_t count = settings_count(settings, &SETTING_POINTS);
    const Toy *toy = toy_of(settings);
    PointSet set = {.toy = toy,
                    .name = toy->choice.label,
                    .scale = 1,
                    .along = g_new(float, count),
                    .across = g_new(float, count),
                    .label_count = 1};
    set.points = toy_points(toy, count, settings_real(settings, &SETTING_NOISE),
                            settings_count(settings, &SETTING_SEED), set.along, set.across);
    *bytes = matrix_bytes(set.points);
    return g_memdup2(&set, sizeof set);
}

static PointSet *read_file(Settings settings, size_t *bytes, GError **error)
{
    enum { BYTES_A_CELL = 24 }; /* its text and its number */
    const char *path = settings_text(settings, &SETTING_FILE);
    if (!*path)
        return fail_null(error, ERROR_USAGE, "there is no file yet; name a CSV of points");
    const PointOptions options = {.header =
                                      (HeaderChoice)settings_choice(settings, &SETTING_HEADER),
                                  .labels = settings_text(settings, &SETTING_LABELS),
                                  .columns = settings_text(settings, &SETTING_COLUMNS),
                                  .standardizes = settings_switch(settings, &SETTING_STANDARDIZE)};
    PointFile *file = point_file_read(path, &options, error);
    if (!file)
        return NULL;
    const PointSet set = {.file = file,
                          .name = path,
                          .points = file->points,
                          .remainders = file->remainders,
                          .scale = file->scale,
                          .label_count = file->label_columns->len};
    *bytes = 2 * matrix_bytes(set.points) + file->sheet->rows * file->sheet->columns * BYTES_A_CELL;
    return g_memdup2(&set, sizeof set);
}

static void *take_points(const Call *call, size_t *bytes, GError **error)
{
    if (toy_of(call->settings))
        return draw_toy(call->settings, bytes);
    return read_file(call->settings, bytes, error);
}

/* A file is not read again for a new seed. */
static Settings without_toy_settings(Settings settings)
{
    if (toy_of(settings))
        return settings;
    for (SettingList each = SETTING_LIST(&SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED); *each;
         each++)
        settings = settings_with(settings, *each, (*each)->initial);
    return settings;
}

const Stage STAGE_POINT_SET = {.phase = "points",
                               .reads = SETTING_LIST(POINT_SET_SETTINGS),
                               .compute = take_points,
                               .free = (GDestroyNotify)point_set_free,
                               .coarsen = without_toy_settings};

size_t point_set_columns(const PointSet *set)
{
    return set->label_count + set->points.cols;
}

static size_t sheet_column(const PointSet *set, size_t column)
{
    if (column < set->label_count)
        return g_array_index(set->file->label_columns, size_t, column);
    return g_array_index(set->file->coordinate_columns, size_t, column - set->label_count);
}

char *point_set_column_name(const PointSet *set, size_t column)
{
    static const char *const names[] = {"position", "x", "y", "z"};
    if (set->file)
        return point_file_column_name(set->file, sheet_column(set, column));
    return g_strdup(column == 0 && set->toy->scatters ? set->toy->group_noun : names[column]);
}

double point_set_value(const PointSet *set, size_t row, size_t column)
{
    if (set->file)
        return point_file_value(set->file, row, sheet_column(set, column));
    return column == 0 ? set->along[row] : matrix_row(set->points, row)[column - 1];
}

char *point_set_text(const PointSet *set, size_t row, size_t column)
{
    if (set->file)
        return g_strdup(point_file_text(set->file, row, sheet_column(set, column)));
    return g_strdup_printf("%.5g", point_set_value(set, row, column));
}

static size_t column_number(const PointSet *set, size_t column)
{
    return set->file ? sheet_place(set->file->sheet, sheet_column(set, column)) : column + 1;
}

size_t point_set_find_column(const PointSet *set, const char *text)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &number, NULL);
    size_t numbered = SIZE_MAX;
    for (size_t column = 0; column < point_set_columns(set); column++) {
        g_autofree char *name = point_set_column_name(set, column);
        if (g_ascii_strcasecmp(name, text) == 0)
            return column;
        if (column_number(set, column) == number)
            numbered = column;
    }
    return numbered;
}

char *point_set_column_handle(const PointSet *set, size_t column)
{
    g_autofree char *name = point_set_column_name(set, column);
    if (point_set_find_column(set, name) == column && !strchr(name, '\n'))
        return g_steal_pointer(&name);
    /* With a zero in front, it is not taken for a heading that is a number. */
    return g_strdup_printf("0%zu", column_number(set, column));
}

static void *find_nearest(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    const Matrix points = set->points;
    Nearest *nearest = g_new0(Nearest, 1);
    nearest->row = MIN(settings_count(call->settings, &SETTING_ROW), points.rows - 1);
    nearest->count = MIN(NEAREST_MOST, points.rows - 1);
    g_autofree Ranked *others = array_new(Ranked, points.rows);
    for (size_t row = 0; row < points.rows; row++)
        others[row] = ranked(squared_distance(matrix_row(points, row),
                                              matrix_row(points, nearest->row), points.stride),
                             row);
    others[nearest->row] = others[points.rows - 1];
    rank_select(others, points.rows - 1, nearest->count - 1);
    rank_sort(others, nearest->count);
    for (size_t i = 0; i < nearest->count; i++)
        nearest->rows[i] = ranked_index(others[i]);
    *bytes = sizeof *nearest;
    return nearest;
}

const Stage STAGE_NEAREST = {.phase = "neighbours",
                             .reads = SETTING_LIST(POINT_SET_SETTINGS, &SETTING_ROW),
                             .compute = find_nearest,
                             .free = g_free};
