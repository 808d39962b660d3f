#include "points/shading.h"

#include "manifold/quality.h"

#include <math.h>

static char *parse_column(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    return g_strdup(text);
}

static char *describe_column(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup("a column's heading or number, or " COLOUR_MISPLACEMENT);
}

static const SettingKind KIND_COLUMN = {
    .parse = parse_column, .describe = describe_column, .placeholder = "COLUMN"};

const Setting SETTING_COLOUR = {
    .name = "colour",
    .kind = &KIND_COLUMN,
    .initial = "",
    .label = "Colour",
    .help =
        "The column that colours the plots, or misplacement for how badly each point is placed"};

bool colours_by_misplacement(Settings settings)
{
    return g_ascii_strcasecmp(settings_text(settings, &SETTING_COLOUR), COLOUR_MISPLACEMENT) == 0;
}

typedef struct Category {
    char *name;
    double value; /* NAN for a text */
    size_t count, place;
} Category;

static void category_free(Category *category)
{
    g_free(category->name);
    g_free(category);
}

static int by_value_or_name(const void *a, const void *b)
{
    const Category *first = *(Category *const *)a, *second = *(Category *const *)b;
    if (isnan(first->value) != isnan(second->value))
        return isnan(first->value) ? 1 : -1;
    const int order = (first->value > second->value) - (first->value < second->value);
    return order ? order : strcmp(first->name, second->name);
}

static int commonest_first(const void *a, const void *b)
{
    const Category *first = *(Category *const *)a, *second = *(Category *const *)b;
    return (first->count < second->count) - (first->count > second->count);
}

/* Gives up, and returns false, at more than `most` of them. */
static bool colour_by_category(const PointSet *set, size_t most, Shading *shading)
{
    const size_t rows = set->points.rows;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)category_free);
    g_autoptr(GPtrArray) of_row = g_ptr_array_new();
    for (size_t row = 0; row < rows && found->len <= most; row++) {
        g_autofree char *name = point_table_text(set->table, row, shading->column);
        Category *category = g_hash_table_lookup(by_name, name);
        if (!category) {
            category = g_new(Category, 1);
            *category = (Category){.name = g_steal_pointer(&name),
                                   .value = point_table_value(set->table, row, shading->column)};
            g_hash_table_insert(by_name, category->name, category);
            g_ptr_array_add(found, category);
        }
        category->count++;
        g_ptr_array_add(of_row, category);
    }
    if (found->len > most)
        return false;
    g_ptr_array_sort(found,
                     found->len > SHADING_MOST_CATEGORIES ? commonest_first : by_value_or_name);
    shading->categories = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < found->len; i++) {
        Category *category = found->pdata[i];
        category->place = i;
        g_ptr_array_add(shading->categories,
                        g_strdup(*category->name ? category->name : BLANK_CATEGORY));
    }
    for (size_t row = 0; row < rows; row++)
        shading->shades[row] = (float)((const Category *)of_row->pdata[row])->place;
    return true;
}

/* A gap in the column goes to the middle of the scale. */
static float share_of(const Shading *shading, double value)
{
    const double share = (value - shading->low) / (shading->high - shading->low);
    return isfinite(share) ? (float)share : 0.5F;
}

static void colour_by_scale(const PointSet *set, Shading *shading)
{
    shading->low = INFINITY;
    shading->high = -INFINITY;
    for (size_t row = 0; row < set->points.rows; row++) {
        shading->low = fmin(shading->low, point_table_value(set->table, row, shading->column));
        shading->high = fmax(shading->high, point_table_value(set->table, row, shading->column));
    }
    if (shading->high == shading->low)
        shading->high++;
    for (size_t row = 0; row < set->points.rows; row++)
        shading->shades[row] =
            share_of(shading, point_table_value(set->table, row, shading->column));
}

void shading_free(Shading *shading)
{
    g_free(shading->label);
    g_free(shading->shades);
    g_clear_pointer(&shading->categories, g_ptr_array_unref);
    g_free(shading);
}

static Shading *shading_new(const PointSet *set, size_t column)
{
    const Shading shading = {.column = column,
                             .label = point_table_column_name(set->table, column),
                             .shades = g_new(float, set->points.rows)};
    return g_memdup2(&shading, sizeof shading);
}

/* Texts are categories, and so are a few whole numbers in a label. NULL if there are too many
 * different texts. */
static Shading *shading_by(const PointSet *set, size_t column, size_t most_texts)
{
    g_autoptr(Shading) shading = shading_new(set, column);
    size_t texts = 0, fractions = 0;
    for (size_t row = 0; row < set->points.rows; row++) {
        const double value = point_table_value(set->table, row, column);
        texts += isnan(value);
        fractions += value > floor(value);
    }
    if (2 * texts > set->points.rows)
        return colour_by_category(set, most_texts, shading) ? g_steal_pointer(&shading) : NULL;
    if (column >= set->table->label_count || fractions > 0 ||
        !colour_by_category(set, SHADING_MOST_CATEGORIES, shading))
        colour_by_scale(set, shading);
    return g_steal_pointer(&shading);
}

static Shading *usual_shading(const PointSet *set)
{
    size_t of_numbers = set->table->label_count;
    for (size_t column = 0; column < set->table->label_count; column++) {
        g_autoptr(Shading) shading = shading_by(set, column, SHADING_MOST_CATEGORIES);
        if (!shading)
            continue;
        const size_t count = shading->categories ? shading->categories->len : 0;
        /* A class that is isolated keeps its label. */
        if (count > (set->table->numbers ? 0 : 1) && count < set->points.rows)
            return g_steal_pointer(&shading);
        if (!shading->categories)
            of_numbers = MIN(of_numbers, column);
    }
    return shading_by(set, of_numbers, SIZE_MAX);
}

static void *colour(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    if (!set)
        return NULL;
    *bytes = set->points.rows * sizeof(float);
    const char *wanted = settings_text(call->settings, &SETTING_COLOUR);
    if (!*wanted || colours_by_misplacement(call->settings))
        return usual_shading(set);
    const size_t column = point_table_find_column(set->table, wanted);
    if (column == SIZE_MAX)
        return fail_null(error, ERROR_USAGE,
                         NAMING("colour") ": %s has no column '%s'; give a heading or a number",
                         set->table->name, wanted);
    return shading_by(set, column, SIZE_MAX);
}

const Stage STAGE_SHADING = {.phase = "colours",
                             .reads = SETTING_LIST(POINT_SET_SETTINGS, &SETTING_COLOUR),
                             .compute = colour,
                             .free = (GDestroyNotify)shading_free};

/* NULL unless it has texts or whole numbers, which several points share. */
static Shading *classes_by(const PointSet *set, size_t column)
{
    enum { LEAST_MEAN_SIZE = 3 };
    if (column >= set->table->label_count)
        return NULL;
    for (size_t row = 0; row < set->points.rows; row++) {
        const double value = point_table_value(set->table, row, column);
        if (value > floor(value))
            return NULL;
    }
    g_autoptr(Shading) shading = shading_new(set, column);
    const bool has_classes = colour_by_category(set, set->points.rows / LEAST_MEAN_SIZE, shading) &&
                             shading->categories->len > 1;
    return has_classes ? g_steal_pointer(&shading) : NULL;
}

static void *find_classes(const Call *call, size_t *bytes, GError **error)
{
    const PointSet *set = stage_get(call, &STAGE_POINT_SET, error);
    const Shading *colours = set ? stage_get(call, &STAGE_SHADING, error) : NULL;
    if (!colours)
        return NULL;
    Shading *classes = classes_by(set, colours->column);
    for (size_t column = 0; !classes && column < set->table->label_count; column++)
        classes = classes_by(set, column);
    *bytes = set->points.rows * sizeof(float);
    return classes ? classes : g_new0(Shading, 1);
}

const Stage STAGE_CLASSES = {.phase = "colours",
                             .reads = SETTING_LIST(POINT_SET_SETTINGS, &SETTING_COLOUR),
                             .compute = find_classes,
                             .free = (GDestroyNotify)shading_free};

uint32_t *shading_class_numbers(const Shading *classes, size_t rows)
{
    uint32_t *numbers = g_new(uint32_t, rows);
    for (size_t row = 0; row < rows; row++) {
        numbers[row] = (uint32_t)classes->shades[row];
        if (g_str_equal(classes->categories->pdata[numbers[row]], BLANK_CATEGORY))
            numbers[row] = QUALITY_NO_CLASS;
    }
    return numbers;
}

float *shading_extend(const Shading *shading, const PointTable *other)
{
    const size_t column = point_table_find_column(other, shading->label);
    float *shades = g_new(float, point_table_count(other));
    for (size_t point = 0; point < point_table_count(other); point++) {
        if (shading->categories) {
            g_autofree char *name =
                column == SIZE_MAX ? g_strdup("") : point_table_text(other, point, column);
            guint place = MAX(shading->categories->len, SHADING_MOST_CATEGORIES);
            g_ptr_array_find_with_equal_func(shading->categories, *name ? name : BLANK_CATEGORY,
                                             g_str_equal, &place);
            shades[point] = (float)place;
        } else {
            shades[point] = share_of(
                shading, column == SIZE_MAX ? NAN : point_table_value(other, point, column));
        }
    }
    return shades;
}
