#include "report/cloud.h"

#include <math.h>

Camera camera_flat(void)
{
    return (Camera){.axes = {0, 1, 2}, .yaw_deg = 8, .pitch_deg = 4};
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

/* How far the points reach across and up at any turn, so that turning does not rescale them. */
static PlotPoint reach_of(const Projection *projection, double pitch_deg)
{
    const float level = (float)cos(pitch_deg * G_PI / 180),
                tilted = (float)fabs(sin(pitch_deg * G_PI / 180));
    PlotPoint reach = {1e-20F, 1e-20F, 0};
    for (size_t row = 0; row < projection->points.rows; row++) {
        const float *point = matrix_row(projection->points, row);
        const float x = point[projection->axes[0]], z = point[projection->axes[2]],
                    radius = sqrtf(x * x + z * z);
        reach.x = MAX(reach.x, radius);
        reach.y = MAX(reach.y, level * fabsf(point[projection->axes[1]]) + tilted * radius);
    }
    return reach;
}

static void add_tripod(Plot *plot, const Projection *projection, const Camera *camera,
                       double length)
{
    const Series *legs = plot_add_inked(plot, NULL, MARK_SEGMENTS, SYMBOL_DISC, INK_GREY);
    for (size_t i = 0; i < 3; i++) {
        g_autofree char *name = g_strdup_printf("Component %zu", camera->axes[i] + 1);
        const Series *tip = plot_add_inked(plot, name, MARK_SYMBOLS, SYMBOL_PLUS + i, INK_GREY);
        series_add(legs, 0, 0, 0);
        series_add(legs, length * projection->across[i], length * projection->up[i], 0);
        series_add(tip, length * projection->across[i], length * projection->up[i], 0);
    }
}

/* The focus stays where it was in the view; it is NAN if there is none. */
static void aim(Axis *axis, double zoom, double pan, double focus)
{
    const double half = (axis->max - axis->min) / 2, near = half / exp2(zoom);
    double centre = axis->min + half;
    if (isnan(focus)) {
        centre += half * pan;
    } else {
        centre = focus + (centre - focus) / exp2(zoom) + half * pan;
        centre = CLAMP(centre, focus - 0.98 * near, focus + 0.98 * near);
    }
    axis->min = centre - near;
    axis->max = centre + near;
}

Plot *cloud_plot(char *title, const Projection *projection, const Camera *camera,
                 const float *shades, bool has_tripod)
{
    g_autofree char *x_label = g_strdup_printf("Component %zu", camera->axes[0] + 1),
                    *y_label = g_strdup_printf("Component %zu", camera->axes[1] + 1);
    Plot *plot = plot_new(title, x_label, y_label);
    plot->is_window = true;
    GArray *dots = g_array_set_size(plot_add(plot, NULL, MARK_DOTS, 0)->points,
                                    (unsigned)projection->points.rows);
    for (size_t row = 0; row < dots->len; row++) {
        g_array_index(dots, PlotPoint, row) = project(projection, row);
        g_array_index(dots, PlotPoint, row).extra = shades[row];
    }
    if (camera->is_turnable) {
        const PlotPoint reach = reach_of(projection, camera->pitch_deg);
        plot->x.min = -(plot->x.max = reach.x);
        plot->y.min = -(plot->y.max = reach.y);
        plot->hides_axes = true;
        if (has_tripod)
            add_tripod(plot, projection, camera, 0.9 * MIN(reach.x, reach.y));
    }
    plot_frame(plot, 1, &plot->x, &plot->y);
    /* Only now, or the frame would be a square, and a long cloud small in it. */
    plot->keeps_shape = !projection->heights;
    PlotPoint focus = {NAN, NAN, 0};
    if (camera->has_focus && camera->focus < dots->len)
        focus = project(projection, camera->focus);
    aim(&plot->x, camera->zoom, camera->pan_x, focus.x);
    aim(&plot->y, camera->zoom, camera->pan_y, focus.y);
    return plot;
}

void cloud_add_route(Plot *plot, const Projection *projection, const GArray *route)
{
    /* The first symbols are those of the categories. */
    const Series *straight =
                     plot_add_inked(plot, "straight line", MARK_LINE, SYMBOL_NONE, INK_GREY),
                 *geodesic =
                     plot_add_inked(plot, "geodesic", MARK_LINE, SYMBOL_OPEN_STAR, INK_DEFAULT);
    for (size_t i = 0; i < route->len; i++) {
        series_add_row(geodesic, projection, g_array_index(route, uint32_t, i));
        if (i == 0 || i + 1 == route->len)
            series_add_row(straight, projection, g_array_index(route, uint32_t, i));
    }
}

size_t cloud_step(const Projection *projection, const Camera *camera, size_t from, int right,
                  int up)
{
    PlotPoint reach = {G_MINFLOAT, G_MINFLOAT, 0};
    for (size_t row = 0; row < projection->points.rows; row++) {
        const PlotPoint point = project(projection, row);
        reach = (PlotPoint){MAX(reach.x, fabsf(point.x)), MAX(reach.y, fabsf(point.y)), 0};
    }
    if (!projection->heights)
        reach.x = reach.y = MAX(reach.x, reach.y);
    const PlotPoint start = project(projection, from);
    const double step = (up ? 0.1 : 0.05) / exp2(camera->zoom);
    double least = INFINITY;
    size_t best = from;
    for (size_t row = 0; row < projection->points.rows; row++) {
        const PlotPoint point = project(projection, row);
        const double x = (point.x - start.x) / reach.x, y = (point.y - start.y) / reach.y;
        const double along = x * right + y * up, aside = x * up + y * right,
                     miss = pow(along - step, 2) + aside * aside;
        if (along > step / 4 && miss < least) {
            least = miss;
            best = row;
        }
    }
    return best;
}
