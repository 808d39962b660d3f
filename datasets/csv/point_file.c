#include "datasets/csv/point_file.h"

#include "datasets/csv/heading.h"
#include "datasets/csv/point_columns.h"
#include "datasets/csv/summary_rows.h"

#include <gsl/gsl_statistics_double.h>

/* A centre need only be a usual value, so it is the median of this many rows at most. */
enum { MEDIAN_ROWS = 501 };

/* Scaled values stay below 2 to this power, so that sums of their squares fit a float. */
enum { LARGEST_POWER = 50 };

#define LARGEST_VALUE 1e150
#define SMALLEST_SCALE 1e-150

/* A coordinate is (value - centre) * weight. */
typedef struct ColumnScale {
    size_t column;
    double centre, weight;
} ColumnScale;

void point_file_free(PointFile *file)
{
    sheet_free(file->sheet);
    g_array_unref(file->coordinate_columns);
    g_array_unref(file->label_columns);
    matrix_clear(&file->points);
    matrix_clear(&file->remainders);
    g_free(file);
}

char *point_file_column_name(const PointFile *file, size_t column)
{
    if (file->header_rows && *sheet_cell(file->sheet, 0, column))
        return g_strdup(sheet_cell(file->sheet, 0, column));
    return g_strdup_printf("column %zu", sheet_place(file->sheet, column));
}

size_t point_file_line(const PointFile *file, size_t point)
{
    return sheet_line(file->sheet, file->header_rows + point);
}

const char *point_file_text(const PointFile *file, size_t point, size_t column)
{
    return sheet_cell(file->sheet, file->header_rows + point, column);
}

double point_file_value(const PointFile *file, size_t point, size_t column)
{
    return sheet_number(file->sheet, file->header_rows + point, column);
}

static size_t count_points(const PointFile *file)
{
    return file->sheet->rows - file->header_rows;
}

static bool check_values(const PointFile *file, GError **error)
{
    for (size_t point = 0; point < count_points(file); point++) {
        for (size_t dim = 0; dim < file->coordinate_columns->len; dim++) {
            const size_t column = g_array_index(file->coordinate_columns, size_t, dim);
            if (!(fabs(point_file_value(file, point, column)) < LARGEST_VALUE))
                return sheet_fail(file->sheet, file->header_rows + point, error,
                                  "column %zu has '%.40s' where a plain number should be; mend or "
                                  "remove the line, or name the column in " NAMING("labels"),
                                  sheet_place(file->sheet, column),
                                  point_file_text(file, point, column));
        }
    }
    return true;
}

/* The median of a column's values, or of their distances from `from` if that is not NAN. */
static double median_of(const PointFile *file, size_t column, double from)
{
    double sample[MEDIAN_ROWS];
    const size_t count = count_points(file), size = MIN(count, MEDIAN_ROWS);
    for (size_t i = 0; i < size; i++) {
        const double value = point_file_value(file, i * count / size, column);
        sample[i] = isnan(from) ? value : fabs(value - from);
    }
    return gsl_stats_select(sample, 1, size, (size - 1) / 2);
}

/* Over the count, as in scikit-learn's StandardScaler. A constant column has the weight 1. */
static double standard_weight(const PointFile *file, const ColumnScale *axis)
{
    const double count = (double)count_points(file);
    double sum = 0, squares = 0;
    for (size_t point = 0; point < count_points(file); point++) {
        const double offset = point_file_value(file, point, axis->column) - axis->centre;
        sum += offset;
        squares += offset * offset;
    }
    const double variance = (squares - sum * sum / count) / count;
    return variance > 0 ? 1 / sqrt(variance) : 1;
}

static double coordinate_of(const PointFile *file, size_t point, const ColumnScale *axis)
{
    return (point_file_value(file, point, axis->column) - axis->centre) * axis->weight;
}

/* The usual size of a coordinate, and not the largest, so that an outlier squeezes nothing. */
static double choose_scale(const PointFile *file, const ColumnScale *axes, size_t dims)
{
    double usual = 0, largest = SMALLEST_SCALE;
    for (size_t dim = 0; dim < dims; dim++)
        usual = fmax(usual, axes[dim].weight * median_of(file, axes[dim].column, axes[dim].centre));
    for (size_t point = 0; point < count_points(file); point++) {
        for (size_t dim = 0; dim < dims; dim++) {
            const double size = fabs(coordinate_of(file, point, &axes[dim]));
            largest = MAX(largest, size);
        }
    }
    const double size = usual > 0 ? fmax(usual, ldexp(largest, 1 - LARGEST_POWER)) : largest;
    return ldexp(1, ilogb(size));
}

/* Only what stands in brackets, since a bare m or in may well be part of a name. */
static Units units_of_column(const PointFile *file, size_t column)
{
    const char *bracket =
        file->header_rows ? strpbrk(sheet_cell(file->sheet, 0, column), "([") : NULL;
    const Heading heading = heading_of(bracket ? bracket : "");
    return heading_only_qualifies(&heading) ? heading.units : (Units){0};
}

/* Puts lengths in the unit of the first length, and angles in that of the first angle. */
static void unify_units(const PointFile *file, ColumnScale *axes, size_t dims)
{
    Units first = {0};
    g_autofree bool *is_converted = g_new0(bool, file->sheet->columns);
    for (ColumnScale *axis = axes; axis < axes + dims; axis++) {
        const Units units = units_of_column(file, axis->column);
        for (UnitKind kind = 0; kind < UNIT_KINDS; kind++) {
            if (first.size[kind] == 0)
                first.size[kind] = units.size[kind];
            if (units.size[kind] == 0 || units.size[kind] == first.size[kind])
                continue;
            axis->weight = units.size[kind] / first.size[kind];
            is_converted[axis->column] = true;
        }
    }
    sheet_remark_on_columns(file->sheet, "converted to the unit of the first such column",
                            is_converted, file->header_rows);
}

static void take_points(PointFile *file, bool standardizes)
{
    const size_t dims = file->coordinate_columns->len;
    g_autofree ColumnScale *axes = g_new(ColumnScale, dims);
    for (size_t dim = 0; dim < dims; dim++) {
        const size_t column = g_array_index(file->coordinate_columns, size_t, dim);
        axes[dim] =
            (ColumnScale){.column = column, .centre = median_of(file, column, NAN), .weight = 1};
        if (standardizes)
            axes[dim].weight = standard_weight(file, &axes[dim]);
    }
    if (!standardizes)
        unify_units(file, axes, dims);
    file->scale = choose_scale(file, axes, dims);
    file->points = matrix_new(count_points(file), dims);
    file->remainders = matrix_new(count_points(file), dims);
    const double per_scale = 1 / file->scale;
    for (size_t point = 0; point < count_points(file); point++) {
        float *rounded = matrix_row(file->points, point),
              *rest = matrix_row(file->remainders, point);
        for (size_t dim = 0; dim < dims; dim++) {
            const double exact = coordinate_of(file, point, &axes[dim]) * per_scale;
            rounded[dim] = (float)exact;
            rest[dim] = (float)(exact - rounded[dim]);
        }
    }
}

static bool check_count(const Sheet *sheet, size_t count, size_t most, GError **error)
{
    return (count >= 3 && count <= most) ||
           fail(error, ERROR_DATA, "%s has %zu row%s; give from 3 to %d points", sheet->path, count,
                count == 1 ? "" : "s", POINTS_MAX);
}

PointFile *point_file_of(Sheet *sheet, const PointOptions *options, GError **error)
{
    const PointOptions chosen = options ? *options : (PointOptions){0};
    g_autoptr(PointFile) file = g_new(PointFile, 1);
    *file = (PointFile){.sheet = sheet,
                        .coordinate_columns = g_array_new(false, false, sizeof(size_t)),
                        .label_columns = g_array_new(false, false, sizeof(size_t))};
    if (!check_count(sheet, sheet->rows, POINTS_MAX + 1, error) ||
        !point_columns_find(file, &chosen, error) ||
        !check_count(sheet, count_points(file), POINTS_MAX, error))
        return NULL;
    const size_t dims = file->coordinate_columns->len;
    if (dims == 0 || dims > POINTS_MAX_DIMS)
        return fail_null(
            error, ERROR_DATA,
            "%s has %zu columns of coordinates; give from 1 to %d, or choose them with %s",
            sheet->path, dims, POINTS_MAX_DIMS, NAMING("columns"));
    if (!sheet_refuse_summaries(sheet, file->header_rows, true, error) ||
        !check_values(file, error))
        return NULL;
    take_points(file, chosen.standardizes);
    return g_steal_pointer(&file);
}

PointFile *point_file_read(const char *path, const PointOptions *options, GError **error)
{
    Sheet *sheet = sheet_read(path, error);
    return sheet ? point_file_of(sheet, options, error) : NULL;
}
