#include "report/cloud.h"

#include <math.h>

Camera camera_flat(void)
{
    return (Camera){.axes = {0, 1, 2}, .yaw_deg = 20, .pitch_deg = 12};
}

Camera camera_turned(void)
{
    Camera camera = camera_flat();
    camera.is_turnable = true;
    return camera;
}

Projection projection_new(Matrix points, const double *signs, const Camera *camera)
{
    const double yaw = camera->is_turnable ? camera->yaw_deg * G_PI / 180 : 0,
                 pitch = camera->is_turnable ? camera->pitch_deg * G_PI / 180 : 0;
    const double across[3] = {cos(yaw), 0, sin(yaw)},
                 up[3] = {-sin(pitch) * sin(yaw), cos(pitch), sin(pitch) * cos(yaw)};
    Projection projection = {.points = points};
    for (size_t i = 0; i < 3; i++) {
        const size_t axis = projection.axes[i] = MIN(camera->axes[i], points.cols - 1);
        const double sign = axis != camera->axes[i] ? 0 : signs ? signs[axis] : 1;
        projection.across[i] = (float)(sign * across[i]);
        projection.up[i] = (float)(sign * up[i]);
    }
    return projection;
}

void series_add_row(const Series *series, const Projection *projection, size_t row)
{
    const PlotPoint point = project(projection, row);
    g_array_append_val(series->points, point);
}

/* The distance to the farthest point, which turning does not change. */
static double radius_of(const Projection *projection)
{
    float most = 0;
    for (size_t row = 0; row < projection->points.rows; row++) {
        const float *point = matrix_row(projection->points, row);
        const float x = point[projection->axes[0]], y = point[projection->axes[1]],
                    z = point[projection->axes[2]];
        most = MAX(most, x * x + y * y + z * z);
    }
    return most > 0 ? sqrtf(most) : 1;
}

static void add_tripod(Plot *plot, const Projection *projection, const Camera *camera,
                       double length, const char *noun)
{
    Series *legs = plot_add(plot, NULL, MARK_SEGMENTS, 0);
    legs->ink = INK_GREY;
    for (size_t i = 0; i < 3; i++) {
        g_autofree char *name = g_strdup_printf("%s %zu", noun, camera->axes[i] + 1);
        Series *tip = plot_add(plot, name, MARK_SYMBOLS, SYMBOL_PLUS + i);
        tip->ink = INK_GREY;
        series_add(legs, 0, 0, 0);
        series_add(legs, length * projection->across[i], length * projection->up[i], 0);
        series_add(tip, length * projection->across[i], length * projection->up[i], 0);
    }
}

static void aim(Axis *axis, double zoom, double pan)
{
    const double half = (axis->max - axis->min) / 2, centre = axis->min + half * (1 + pan);
    axis->min = centre - half / exp2(zoom);
    axis->max = centre + half / exp2(zoom);
}

Plot *cloud_plot(char *title, const Projection *projection, const Camera *camera,
                 const float *shades, const char *noun)
{
    g_autofree char *x_label = camera->is_turnable
                                   ? g_strdup_printf("turned %.0f", camera->yaw_deg)
                                   : g_strdup_printf("%s %zu", noun, camera->axes[0] + 1);
    g_autofree char *y_label = camera->is_turnable
                                   ? g_strdup_printf("tilted %.0f", camera->pitch_deg)
                                   : g_strdup_printf("%s %zu", noun, camera->axes[1] + 1);
    Plot *plot = plot_new(title, x_label, y_label);
    GArray *dots = g_array_set_size(plot_add(plot, NULL, MARK_DOTS, 0)->points,
                                    (unsigned)projection->points.rows);
    for (size_t row = 0; row < dots->len; row++) {
        g_array_index(dots, PlotPoint, row) = project(projection, row);
        g_array_index(dots, PlotPoint, row).extra = shades[row];
    }
    if (camera->is_turnable) {
        const double radius = radius_of(projection);
        plot->x.min = plot->y.min = -radius;
        plot->x.max = plot->y.max = radius;
        plot->keeps_shape = true;
        add_tripod(plot, projection, camera, 0.9 * radius, noun);
    }
    plot_frame(plot, 1, &plot->x, &plot->y);
    aim(&plot->x, camera->zoom, camera->pan_x);
    aim(&plot->y, camera->zoom, camera->pan_y);
    return plot;
}

void cloud_add_route(Plot *plot, const Projection *projection, const GArray *route)
{
    Series *straight = plot_add(plot, "straight", MARK_LINE, SYMBOL_CROSS),
           *geodesic = plot_add(plot, "geodesic", MARK_LINE, SYMBOL_DISC);
    straight->ink = INK_GREY;
    geodesic->ink = INK_DEFAULT;
    for (size_t i = 0; i < route->len; i++) {
        series_add_row(geodesic, projection, g_array_index(route, uint32_t, i));
        if (i == 0 || i + 1 == route->len)
            series_add_row(straight, projection, g_array_index(route, uint32_t, i));
    }
}
