#include "points/scaled_points.h"

#include "base/memory.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum {
    SAMPLE_ROWS = 501,  /* a centre need only be a usual value */
    LARGEST_POWER = 50, /* coordinates stay below 2 to this, so that sums of squares fit a float */
    SPARE_BITS = 14,    /* of a float's 24, which leaves 10 to tell near values apart */
    FEW_CELLS = 1 << 20,
    RANGE_CELLS = 1 << 16,
};

#define SMALLEST_SCALE 1e-150

void scaled_points_clear(ScaledPoints *scaled)
{
    matrix_clear(&scaled->points);
    matrix_clear(&scaled->remainders);
    g_clear_pointer(&scaled->centres, g_free);
    g_clear_pointer(&scaled->weights, g_free);
}

static ScaledPoints unscaled(size_t cols)
{
    const ScaledPoints scaled = {
        .scale = 1, .centres = g_new0(double, cols), .weights = g_new(double, cols)};
    for (size_t column = 0; column < cols; column++)
        scaled.weights[column] = 1;
    return scaled;
}

ScaledPoints scaled_points_of(Matrix points)
{
    ScaledPoints scaled = unscaled(points.cols);
    scaled.points = points;
    return scaled;
}

static double offset_of(const ScaledPoints *scaled, size_t point, size_t column)
{
    double coordinate = matrix_row(scaled->points, point)[column];
    if (scaled->remainders.data)
        coordinate += matrix_row(scaled->remainders, point)[column];
    return coordinate * scaled->scale / scaled->weights[column];
}

double scaled_points_value(const ScaledPoints *scaled, size_t point, size_t column)
{
    const double offset = offset_of(scaled, point, column),
                 value = scaled->centres[column] + offset;
    if (fabs(offset) < SMALLEST_SCALE)
        return value;
    const double per_step = pow(10, (scaled->remainders.data ? 13 : 7) - ceil(log10(fabs(offset))));
    return round(value * per_step) / per_step + 0.0;
}

static void read_scaled(const void *context, size_t row, double *values)
{
    const ScaledPoints *scaled = context;
    for (size_t column = 0; column < scaled->points.cols; column++)
        values[column] = scaled->centres[column] + offset_of(scaled, row, column);
}

RowSource scaled_points_source(const ScaledPoints *scaled)
{
    return (RowSource){scaled->points.rows, scaled->points.cols, .read = read_scaled,
                       .context = scaled};
}

static double *row_buffer(const RowSource *source)
{
    return g_new(double, MAX(source->room, source->cols));
}

/* For each column, the sorted values of some rows at even steps. */
typedef struct Sample {
    double *values; /* [column][SAMPLE_ROWS] */
    size_t *counts;
} Sample;

static void sample_clear(Sample *sample)
{
    g_free(sample->values);
    g_free(sample->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static void sort_column(void *context, size_t column)
{
    const Sample *sample = context;
    gsl_sort(sample->values + column * SAMPLE_ROWS, 1, sample->counts[column]);
}

static Sample sample_of(const RowSource *source, const Work *work)
{
    Sample sample = {g_new(double, source->cols *SAMPLE_ROWS), g_new0(size_t, source->cols)};
    g_autofree double *values = row_buffer(source);
    const size_t size = MIN(source->rows, SAMPLE_ROWS);
    for (size_t i = 0; i < size; i++) {
        source->read(source->context, i * source->rows / size, values);
        for (size_t column = 0; column < source->cols; column++) {
            if (fabs(values[column]) < POINTS_LARGEST_VALUE)
                sample.values[column * SAMPLE_ROWS + sample.counts[column]++] = values[column];
        }
    }
    work_for(work, source->cols, sort_column, &sample, NULL);
    return sample;
}

static double lower_median(double *values, size_t count)
{
    return count ? gsl_stats_select(values, 1, count, (count - 1) / 2) : 0;
}

/* Over the count. A constant column keeps the weight 1. */
static void standardize(ScaledPoints *scaled, const RowSource *source, bool centres_on_mean)
{
    g_autofree double *values = row_buffer(source), *sums = g_new0(double, source->cols),
                      *squares = g_new0(double, source->cols);
    for (size_t row = 0; row < source->rows; row++) {
        source->read(source->context, row, values);
        for (size_t column = 0; column < source->cols; column++) {
            const double offset = values[column] - scaled->centres[column];
            sums[column] += offset;
            squares[column] += offset * offset;
        }
    }
    for (size_t column = 0; column < source->cols; column++) {
        const double mean = sums[column] / (double)source->rows,
                     variance = squares[column] / (double)source->rows - mean * mean;
        scaled->weights[column] = variance > 0 ? 1 / sqrt(variance) : 1;
        scaled->centres[column] += centres_on_mean ? mean : 0;
    }
}

/* The largest over the columns, after weighting. They are medians, so that outliers do not count.
 */
typedef struct Sizes {
    double offset;  /* from the centre */
    double spacing; /* between the sample's different values */
} Sizes;

static Sizes usual_sizes(const ScaledPoints *scaled, const Sample *sample, size_t cols)
{
    Sizes usual = {0};
    for (size_t column = 0; column < cols; column++) {
        const double *values = sample->values + column * SAMPLE_ROWS,
                     weight = scaled->weights[column];
        double offsets[SAMPLE_ROWS], gaps[SAMPLE_ROWS];
        size_t gap_count = 0;
        for (size_t i = 0; i < sample->counts[column]; i++) {
            offsets[i] = fabs(values[i] - scaled->centres[column]);
            if (i > 0 && values[i] > values[i - 1])
                gaps[gap_count++] = values[i] - values[i - 1];
        }
        usual.offset = fmax(usual.offset, weight * lower_median(offsets, sample->counts[column]));
        usual.spacing = fmax(usual.spacing, weight * lower_median(gaps, gap_count));
    }
    return usual;
}

static Sizes choose_centres(ScaledPoints *scaled, const RowSource *source, Scaling scaling,
                            const Work *work)
{
    g_auto(Sample) sample = sample_of(source, work);
    for (size_t column = 0; column < source->cols; column++) {
        const size_t count = sample.counts[column];
        if (scaling.like) {
            scaled->centres[column] = scaling.like->centres[column];
            scaled->weights[column] = scaling.like->weights[column];
        } else if (count > 0 && (!scaling.keeps_origin || scaling.standardizes)) {
            scaled->centres[column] = sample.values[column * SAMPLE_ROWS + (count - 1) / 2];
        }
    }
    if (scaling.standardizes && !scaling.like)
        standardize(scaled, source, scaling.keeps_origin);
    return usual_sizes(scaled, &sample, source->cols);
}

typedef struct Filling {
    const ScaledPoints *scaled;
    const RowSource *source;
    double *sizes; /* [row]: its largest offset, or NAN if it is left out */
} Filling;

/* Turns the values into their weighted offsets. */
INLINE double largest_offset(const ScaledPoints *scaled, double *values, size_t cols)
{
    double largest = 0;
    int faults = 0;
#pragma omp simd reduction(max : largest) reduction(| : faults)
    for (size_t column = 0; column < cols; column++) {
        faults |= !(fabs(values[column]) < POINTS_LARGEST_VALUE);
        values[column] = (values[column] - scaled->centres[column]) * scaled->weights[column];
        largest = MAX(largest, fabs(values[column]));
    }
    return faults ? NAN : largest;
}

KERNEL static void fill_rows(void *context, size_t first, size_t end)
{
    const Filling *job = context;
    const Matrix points = job->scaled->points, remainders = job->scaled->remainders;
    const double per_scale = 1 / job->scaled->scale;
    g_autofree double *values = row_buffer(job->source);
    for (size_t row = first; row < end; row++) {
        job->source->read(job->source->context, row, values);
        job->sizes[row] = largest_offset(job->scaled, values, points.cols);
        float *rounded = matrix_row(points, row);
        for (size_t column = 0; column < points.cols; column++)
            rounded[column] = (float)(values[column] * per_scale);
        memset(rounded + points.cols, 0, (points.stride - points.cols) * sizeof(float));
        for (size_t column = 0; column < remainders.cols; column++)
            matrix_row(remainders, row)[column] =
                (float)(values[column] * per_scale - rounded[column]);
    }
}

static void close_gaps(ScaledPoints *scaled, const double *sizes, uint32_t *kept)
{
    const Matrix points = scaled->points, remainders = scaled->remainders;
    size_t count = 0;
    for (size_t row = 0; row < points.rows; row++) {
        if (isnan(sizes[row]))
            continue;
        if (count < row)
            memcpy(matrix_row(points, count), matrix_row(points, row),
                   points.stride * sizeof(float));
        if (count < row && remainders.data)
            memcpy(matrix_row(remainders, count), matrix_row(remainders, row),
                   points.stride * sizeof(float));
        if (kept)
            kept[count] = (uint32_t)row;
        count++;
    }
    scaled->points.rows = count;
    scaled->remainders.rows = remainders.data ? count : 0;
}

static double power_of_two_below(double size)
{
    return ldexp(1, ilogb(fmax(size, SMALLEST_SCALE)));
}

static bool add_matrix(Matrix *matrix, const RowSource *source, bool is_zeroed, GError **error)
{
    if (!memory_require(source->rows * round_up(source->cols, VEC_LANES) * sizeof(float),
                        "the table", "give fewer rows or columns", error))
        return false;
    *matrix = (is_zeroed ? matrix_new : matrix_new_unset)(source->rows, source->cols);
    return true;
}

bool scaled_points_fill(ScaledPoints *scaled, const RowSource *source, Scaling scaling,
                        uint32_t *kept, const Work *work, GError **error)
{
    *scaled = unscaled(source->cols);
    const Sizes usual = choose_centres(scaled, source, scaling, work);
    const double guess = usual.offset > 0 ? usual.offset : usual.spacing;
    scaled->scale = scaling.like ? scaling.like->scale : power_of_two_below(guess);
    g_autofree double *sizes = g_new(double, source->rows);
    Filling job = {scaled, source, sizes};
    const size_t range = RANGE_CELLS / source->cols + 1;
    const bool is_small = source->rows * source->cols <= FEW_CELLS;
    if (!add_matrix(&scaled->points, source, false, error) ||
        (is_small && !add_matrix(&scaled->remainders, source, true, error)) ||
        !work_for_ranges(work, source->rows, range, fill_rows, &job, error))
        return false;
    /* Only now is it known whether some values lie far out, which takes a second reading. */
    double largest = 0;
    for (size_t row = 0; row < source->rows; row++)
        largest = sizes[row] > largest ? sizes[row] : largest;
    const bool overflows = largest > ldexp(scaled->scale, LARGEST_POWER),
               lacks_digits = !is_small && largest > ldexp(usual.spacing, SPARE_BITS);
    if (overflows && scaling.like)
        return fail(error, ERROR_DATA,
                    "a new point lies vastly far from the fitted ones; check its units");
    if (overflows)
        scaled->scale = power_of_two_below(guess > 0 ? ldexp(largest, 1 - LARGEST_POWER) : largest);
    if ((lacks_digits && !add_matrix(&scaled->remainders, source, true, error)) ||
        ((overflows || lacks_digits) &&
         !work_for_ranges(work, source->rows, range, fill_rows, &job, error)))
        return false;
    close_gaps(scaled, sizes, kept);
    return true;
}
