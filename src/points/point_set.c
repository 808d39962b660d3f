#include "points/point_set.h"

#include "base/memory.h"
#include "base/rank.h"
#include "points/point_remarks.h"

#include <math.h>

static const Choice *shape_choice(size_t index)
{
    static const Choice file = {SHAPE_FILE, "Your own file", NULL};
    if (toy_at(index))
        return &toy_at(index)->choice;
    return toy_at(index - 1) ? &file : NULL;
}

const Setting SETTING_SHAPE = {.name = "shape",
                               .kind = &KIND_CHOICE,
                               .initial = "swiss-roll",
                               .section = "Points",
                               .label = "Shape",
                               .help = "A toy manifold, or your own file",
                               .choice = shape_choice};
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
const Setting SETTING_STANDARDIZE = {.name = "standardize",
                                     .kind = &KIND_SWITCH,
                                     .initial = "off",
                                     .label = "Standardize",
                                     .help = "Give each column a standard deviation of 1"};
const Setting SETTING_POINT_TABLE = {.name = "point-table", .kind = &KIND_TEXT, .initial = ""};
const Setting SETTING_ROW = {.name = "row", .kind = &KIND_NUMBER, .initial = "0", .max = G_MAXINT};

const Toy *toy_of(Settings settings)
{
    return toy_at(settings_choice(settings, &SETTING_SHAPE));
}

static void point_set_free(PointSet *set)
{
    g_clear_pointer(&set->own_table, point_table_free);
    g_clear_pointer(&set->remarks, g_ptr_array_unref);
    scaled_points_clear(&set->own_scaled);
    g_free(set->along);
    g_free(set->across);
    g_free(set);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointSet, point_set_free)

static void draw_toy(PointSet *set, Settings settings)
{
    const size_t count = settings_count(settings, &SETTING_POINTS);
    set->along = g_new(float, count);
    set->across = g_new(float, count);
    const Matrix points =
        toy_points(set->toy, count, settings_real(settings, &SETTING_NOISE),
                   settings_count(settings, &SETTING_SEED), set->along, set->across);
    PointTable *table = point_table_new(set->toy->choice.label, count, 1, points.cols);
    const char *const headings[] = {set->toy->scatters ? set->toy->group_noun : "position", "x",
                                    "y", "z"};
    memcpy((void *)table->headings, (const void *)headings, sizeof headings);
    table->has_header = true;
    table->coordinates = scaled_points_of(points);
    for (size_t row = 0; row < count; row++)
        table->labels[row].value = round(1000.0 * set->along[row]) / 1000;
    set->table = set->own_table = table;
}

static void *take_points(const Call *call, size_t *bytes, GError **error)
{
    g_autoptr(PointSet) set = g_new0(PointSet, 1);
    set->toy = toy_of(call->settings);
    if (set->toy)
        draw_toy(set, call->settings);
    else
        set->table = stage_data(call, &SETTING_POINT_TABLE);
    if (!set->table)
        return fail_null(error, ERROR_USAGE, "there is no file yet; open a table of points");
    set->scaled = &set->table->coordinates;
    const Scaling scaling = {.standardizes = settings_switch(call->settings, &SETTING_STANDARDIZE)};
    if (scaling.standardizes) {
        const RowSource source = scaled_points_source(set->scaled);
        set->scaled = &set->own_scaled;
        if (!scaled_points_fill(&set->own_scaled, &source, scaling, NULL, &call->work, error))
            return NULL;
    }
    set->points = set->scaled->points;
    set->remainders = set->scaled->remainders;
    set->remarks = set->toy ? g_ptr_array_new() : point_set_remarks(set);
    *bytes = set->toy || set->own_scaled.points.data
                 ? matrix_bytes(set->points) + matrix_bytes(set->remainders)
                 : sizeof *set;
    return g_steal_pointer(&set);
}

/* A file is not prepared again for a new seed, nor a toy drawn again for a new file. */
static Settings without_unread(Settings settings)
{
    const SettingList of_toys = SETTING_LIST(&SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED),
                      of_files = SETTING_LIST(&SETTING_POINT_TABLE, &SETTING_STANDARDIZE);
    for (SettingList each = toy_of(settings) ? of_files : of_toys; *each; each++)
        settings = settings_with(settings, *each, (*each)->initial);
    return settings;
}

const Stage STAGE_POINT_SET = {.phase = "points",
                               .reads = SETTING_LIST(POINT_SET_SETTINGS),
                               .compute = take_points,
                               .free = (GDestroyNotify)point_set_free,
                               .coarsen = without_unread};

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
