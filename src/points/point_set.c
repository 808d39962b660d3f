#include "points/point_set.h"

#include "base/memory.h"
#include "base/rank.h"
#include "points/point_remarks.h"
#include "points/selection.h"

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
const Setting SETTING_ONLY = {
    .name = "only",
    .kind = &KIND_TEXT,
    .initial = "",
    .label = "Only",
    .help = "Embed only the points with this label, given as TEXT or COLUMN=TEXT"};
const Setting SETTING_PART = {.name = "part", .kind = &KIND_TEXT, .initial = PART_ALL};
const Setting SETTING_FIND = {.name = "find", .kind = &KIND_TEXT, .initial = ""};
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
    matrix_clear(&set->unit_rows);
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
    const Toy *toy = set->toy;
    PointTable *table =
        point_table_new(toy->choice.label, count, toy->picture ? 2 : 1, points.cols);
    const char *const headings[] = {toy->scatters ? toy->group_noun : "position", "x", "y", "z"};
    if (toy->picture)
        memcpy((void *)table->headings, (const void *)toy->varies, sizeof toy->varies);
    else
        memcpy((void *)table->headings, (const void *)headings, sizeof headings);
    table->has_header = true;
    table->coordinates = scaled_points_of(points);
    for (size_t i = 0; i < count * table->label_count; i++) {
        const float *values = i % table->label_count ? set->across : set->along;
        table->labels[i].value = round(1000.0 * values[i / table->label_count]) / 1000;
    }
    set->table = set->own_table = table;
}

static bool take_whole(PointSet *set, const Call *call, GError **error)
{
    set->toy = toy_of(call->settings);
    if (set->toy)
        draw_toy(set, call->settings);
    else
        set->table = stage_data(call, &SETTING_POINT_TABLE);
    if (!set->table)
        return fail(error, ERROR_USAGE, "there is no file yet; open a table of points");
    set->items = set->toy && set->toy->picture ? ITEM_PICTURE : item_kind_of(set->table);
    const bool is_recognized =
        set->table->is_distances && settings_is_default(call->settings, &SETTING_POINT_METRIC);
    set->metric = is_recognized ? DISTANCE_PRECOMPUTED : distance_kind_of_points(call->settings);
    return true;
}

/* `narrowing` is SETTING_ONLY or SETTING_PART. */
static bool take_part(PointSet *set, const Call *call, const Setting *narrowing, GError **error)
{
    Call wider = *call;
    wider.settings = settings_with(call->settings, narrowing, "");
    const PointSet *whole = stage_get(&wider, &STAGE_POINT_SET, error);
    if (!whole)
        return false;
    const char *text = settings_text(call->settings, narrowing);
    const bool is_test = narrowing == &SETTING_PART && g_str_equal(text, PART_TEST);
    g_autoptr(GArray) fitted = narrowing == &SETTING_PART
                                   ? selection_held_out(whole->points.rows, false)
                                   : selection_matching(whole->table, text);
    g_autoptr(GArray) points =
        is_test ? selection_held_out(whole->points.rows, true) : g_array_ref(fitted);
    if (narrowing == &SETTING_ONLY && points->len < POINTS_LEAST)
        return fail(
            error, ERROR_USAGE,
            NAMING("only") " '%s' finds %u of the points of %s; give a label that at least %d have",
            text, points->len, whole->table->name, POINTS_LEAST);
    if (fitted->len < POINTS_LEAST || points->len == 0)
        return fail(error, ERROR_DATA, "%zu points are too few to hold some out",
                    whole->points.rows);
    set->items = whole->items;
    set->metric = whole->metric;
    set->table = set->own_table =
        selection_table(whole->table, points, set->metric == DISTANCE_PRECOMPUTED ? fitted : NULL,
                        &call->work, error);
    if (set->table && narrowing == &SETTING_ONLY)
        g_ptr_array_add(
            set->own_table->remarks,
            g_strdup_printf("only %u of its %zu points are used", points->len, whole->points.rows));
    return set->table != NULL;
}

static bool is_centred(const ScaledPoints *scaled)
{
    for (size_t column = 0; column < scaled->points.cols; column++) {
        if (scaled->centres[column] != 0)
            return true;
    }
    return false;
}

static bool prepare(PointSet *set, const Call *call, GError **error)
{
    const Scaling scaling = {.keeps_origin = set->metric != DISTANCE_EUCLIDEAN,
                             .standardizes = settings_switch(call->settings, &SETTING_STANDARDIZE)};
    if (scaling.standardizes && set->metric == DISTANCE_PRECOMPUTED)
        return fail(error, ERROR_USAGE,
                    "%s holds distances, which cannot be standardized; leave %s off",
                    set->table->name, NAMING("standardize"));
    set->scaled = &set->table->coordinates;
    if (scaling.standardizes || (scaling.keeps_origin && is_centred(set->scaled))) {
        const RowSource source = scaled_points_source(set->scaled);
        set->scaled = &set->own_scaled;
        if (!scaled_points_fill(&set->own_scaled, &source, scaling, NULL, &call->work, error))
            return false;
    }
    set->points = set->scaled->points;
    set->remainders = set->scaled->remainders;
    set->measured =
        distance_prepare(set->metric, set->points, (Matrix){0}, &set->unit_rows).rounded;
    set->unit = distance_is_angular(set->metric) ? 1 : set->scaled->scale;
    return true;
}

static bool check_distances(const PointSet *set, GError **error)
{
    g_autoptr(GError) fault = NULL;
    return set->metric != DISTANCE_PRECOMPUTED || distance_check_table(set->points, &fault) ||
           fail(error, ERROR_DATA,
                "%s is taken for a table of distances, but %s. If its rows are coordinates, give "
                "%s euclidean",
                set->table->name, fault->message, NAMING("metric"));
}

static void *take_points(const Call *call, size_t *bytes, GError **error)
{
    g_autoptr(PointSet) set = g_new0(PointSet, 1);
    const Setting *narrowing =
        settings_is_default(call->settings, &SETTING_PART) ? &SETTING_ONLY : &SETTING_PART;
    const bool is_whole = settings_is_default(call->settings, narrowing);
    if (!(is_whole ? take_whole(set, call, error) : take_part(set, call, narrowing, error)) ||
        !prepare(set, call, error) || (is_whole && !check_distances(set, error)))
        return NULL;
    set->remarks = toy_of(call->settings) ? g_ptr_array_new() : point_set_remarks(set);
    const size_t copies = (set->own_table != NULL) + (set->scaled == &set->own_scaled);
    *bytes = sizeof *set + matrix_bytes(set->unit_rows) +
             copies * (matrix_bytes(set->points) + matrix_bytes(set->remainders));
    return g_steal_pointer(&set);
}

/* A file is not prepared again for a new seed, nor a toy drawn again for a new file. */
static Settings without_unread(Settings settings)
{
    const SettingList of_toys = SETTING_LIST(&SETTING_POINTS, &SETTING_NOISE, &SETTING_SEED),
                      of_files = SETTING_LIST(&SETTING_POINT_TABLE);
    for (SettingList each = toy_of(settings) ? of_files : of_toys; *each; each++)
        settings = settings_with(settings, *each, (*each)->initial);
    return settings;
}

const Stage STAGE_POINT_SET = {.phase = "points",
                               .reads = SETTING_LIST(POINT_SET_SETTINGS),
                               .compute = take_points,
                               .free = (GDestroyNotify)point_set_free,
                               .coarsen = without_unread,
                               .points_into_inputs = true};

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
        others[row] = ranked(distance_of_pair(set->metric, &set->measured, nearest->row, row), row);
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

static void *find(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    GArray *points = selection_matching(set->table, settings_text(call->settings, &SETTING_FIND));
    *bytes = points->len * sizeof(uint32_t);
    return points;
}

const Stage STAGE_FOUND = {.phase = "search",
                           .reads = SETTING_LIST(POINT_SET_SETTINGS, &SETTING_FIND),
                           .compute = find,
                           .free = (GDestroyNotify)g_array_unref};
