#include "points/point_remarks.h"

#include "base/lists.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

enum {
    MOST_NAMED = 8,
    SAMPLE_ROWS = 1000,
    MOST_CLASSES = 12,
    LEAST_CLASS_ROWS = 4,
    WIDE_DIMS = 50,
    LEAST_IDENTIFIERS = 10
};

static const double NEARLY_ALL = 0.9;

static char *with_count_of_rest(GString *text, size_t count)
{
    if (count > MOST_NAMED)
        g_string_append_printf(text, " and %zu more", count - MOST_NAMED);
    return g_string_free(text, false);
}

char *point_table_places(const PointTable *table, const GArray *rows)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(rows->len, MOST_NAMED); i++) {
        g_autofree char *place = point_table_place(table, g_array_index(rows, uint32_t, i));
        text_join(text, ", ", place);
    }
    return with_count_of_rest(text, rows->len);
}

static char *quoted_name(const PointTable *table, size_t dim)
{
    const size_t column = table->label_count + dim;
    if (!*table->headings[column])
        return point_table_column_name(table, column);
    g_autofree char *cut = g_strdup_printf("'%.40s'", table->headings[column]);
    return g_utf8_make_valid(cut, -1);
}

/* From an array of uint32_t coordinates. */
static char *names_of(const PointTable *table, const GArray *dims)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(dims->len, MOST_NAMED); i++) {
        g_autofree char *name = quoted_name(table, g_array_index(dims, uint32_t, i));
        text_join(text, ", ", name);
    }
    return with_count_of_rest(text, dims->len);
}

static GArray *dims_where(const PointTable *table, bool (*holds)(const PointTable *, size_t dim))
{
    GArray *dims = indexes_new();
    for (uint32_t dim = 0; dim < table->coordinates.points.cols; dim++) {
        if (!holds || holds(table, dim))
            g_array_append_val(dims, dim);
    }
    return dims;
}

static char *use_remark(const PointSet *set)
{
    const PointTable *table = set->table;
    g_autoptr(GArray) all = dims_where(table, NULL);
    const uint32_t first = table->places[table->label_count],
                   last = table->places[table->column_count - 1];
    const bool is_range =
        all->len > 2 && last - first + 1 == all->len && !*table->headings[table->label_count];
    g_autofree char *names =
        is_range ? g_strdup_printf("columns %u to %u", first, last) : names_of(table, all);
    return g_strdup_printf("%zu points with %zu coordinate%s: %s", set->points.rows,
                           set->points.cols, set->points.cols == 1 ? "" : "s", names);
}

/* The sorted values of some points, or 0 of them if any is not a whole number. */
static size_t sample_whole_numbers(const PointTable *table, size_t dim, double *values)
{
    const size_t count = point_table_count(table), size = MIN(count, SAMPLE_ROWS);
    for (size_t i = 0; i < size; i++) {
        values[i] = point_table_value(table, i * count / size, table->label_count + dim);
        if (values[i] != floor(values[i]))
            return 0;
    }
    gsl_sort(values, 1, size);
    return size;
}

/* A few whole numbers, none of which is nearly everywhere. In a wide table, such as one of pixels,
 * a class would be at one end. */
static bool looks_like_class(const PointTable *table, size_t dim)
{
    const size_t dims = table->coordinates.points.cols;
    double values[SAMPLE_ROWS];
    if (dims > WIDE_DIMS && dim > 0 && dim + 1 < dims)
        return false;
    const size_t size = sample_whole_numbers(table, dim, values);
    size_t classes = 0, largest = 0;
    for (size_t start = 0, end = 0; start < size; start = end, classes++) {
        while (end < size && values[end] == values[start])
            end++;
        largest = MAX(largest, end - start);
    }
    return classes > 1 && classes <= MIN(MOST_CLASSES, size / LEAST_CLASS_ROWS) &&
           (double)largest < NEARLY_ALL * (double)size;
}

/* Whole numbers that rise from row to row. */
static bool looks_like_identifier(const PointTable *table, size_t dim)
{
    double before = -INFINITY;
    for (size_t point = 0; point < point_table_count(table); point++) {
        const double value = point_table_value(table, point, table->label_count + dim);
        if (value <= before || value != floor(value))
            return false;
        before = value;
    }
    return point_table_count(table) >= LEAST_IDENTIFIERS;
}

/* Nothing is said where most columns are alike in this. */
static void remark_on_looks(GPtrArray *remarks, const PointTable *table,
                            bool (*looks)(const PointTable *, size_t dim), const char *what)
{
    g_autoptr(GArray) dims = dims_where(table, looks);
    g_autofree char *names = names_of(table, dims);
    if (dims->len > 0 && 2 * (size_t)dims->len <= table->coordinates.points.cols)
        g_ptr_array_add(
            remarks,
            g_strdup_printf("%s %s like %s; name a column in %s to keep it out of the distances",
                            names, dims->len == 1 ? "looks" : "each look", what, NAMING("labels")));
}

static void remark_on_variance(GPtrArray *remarks, const PointSet *set)
{
    const Matrix points = set->points;
    const size_t step = points.cols > WIDE_DIMS ? points.rows / SAMPLE_ROWS + 1 : 1;
    double total = 0, most = 0;
    size_t widest = 0;
    for (size_t dim = 0; dim < points.cols; dim++) {
        const double squares =
            gsl_stats_float_tss(points.data + dim, step * points.stride, points.rows / step);
        total += squares;
        widest = squares > most ? dim : widest;
        most = fmax(most, squares);
    }
    g_autofree char *name = quoted_name(set->table, widest);
    if (points.cols > 1 && most > NEARLY_ALL * total)
        g_ptr_array_add(
            remarks, g_strdup_printf("%s is nearly all of the variance (%.1f%%), so the other "
                                     "columns hardly count; %s gives them equal weight",
                                     name, floor(1000 * most / total) / 10, NAMING("standardize")));
}

GPtrArray *point_table_remarks(const PointTable *table)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < table->remarks->len; i++)
        g_ptr_array_add(remarks, g_strdup(table->remarks->pdata[i]));
    g_autoptr(GArray) incomplete = point_table_incomplete_rows(table);
    g_autofree char *places = point_table_places(table, incomplete);
    if (incomplete->len > 0)
        g_ptr_array_add(remarks,
                        g_strdup_printf("left out %u incomplete row%s: %s", incomplete->len,
                                        incomplete->len == 1 ? "" : "s", places));
    return remarks;
}

GPtrArray *point_set_remarks(const PointSet *set)
{
    const PointTable *table = set->table;
    GPtrArray *remarks = point_table_remarks(table);
    if (set->metric == DISTANCE_PRECOMPUTED) {
        g_ptr_array_add(remarks,
                        g_strdup_printf("read as a table of the distances between %zu points; with "
                                        "%s euclidean each row is a point's coordinates",
                                        set->points.rows, NAMING("metric")));
        return remarks;
    }
    g_ptr_array_add(remarks, use_remark(set));
    remark_on_looks(remarks, table, looks_like_class, "a class, with a few whole numbers");
    remark_on_looks(remarks, table, looks_like_identifier,
                    "an identifier or a date, with whole numbers that rise");
    remark_on_variance(remarks, set);
    return remarks;
}
