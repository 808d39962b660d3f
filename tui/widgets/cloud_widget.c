#include "tui/widgets/cloud_widget.h"

#include "tui/widgets/plot_widget.h"

#include <math.h>

enum { TURN_DEG = 8, MAX_ZOOM = 10, CAPTION_ROWS = 2 };

/* From this height on, the details have a row of their own under the pair. */
enum { TALL = 34, DETAIL_ROWS = 13, THUMBNAIL_WIDTH = 14 };

static void pan(Camera *camera, int right, int up)
{
    const double step = 0.25 / exp2(camera->zoom);
    camera->pan_x = CLAMP(camera->pan_x + right * step, -1, 1);
    camera->pan_y = CLAMP(camera->pan_y + up * step, -1, 1);
}

static void press_arrow(CloudWidget *widget, const Projection *projection, int key)
{
    const int right = (key == PRESS_RIGHT) - (key == PRESS_LEFT),
              up = (key == PRESS_UP) - (key == PRESS_DOWN);
    Camera *camera = &widget->camera;
    if (widget->has_cursor && projection) {
        widget->row = cloud_step(projection, camera, MIN(widget->row, projection->points.rows - 1),
                                 right, up);
    } else if (camera->is_turnable) {
        camera->yaw_deg = remainder(camera->yaw_deg + TURN_DEG * right, 360);
        camera->pitch_deg = CLAMP(camera->pitch_deg + TURN_DEG * up, -90, 90);
    } else {
        pan(camera, right, up);
    }
}

static void put_back(Camera *camera)
{
    Camera fresh = camera_flat();
    memcpy(fresh.axes, camera->axes, sizeof fresh.axes);
    fresh.is_turnable = camera->is_turnable;
    *camera = fresh;
}

void cloud_widget_press(CloudWidget *widget, const Projection *projection, int key)
{
    Camera *camera = &widget->camera;
    if (key >= PRESS_UP && key <= PRESS_RIGHT)
        press_arrow(widget, projection, key);
    else if (key == PRESS_ENTER)
        widget->has_cursor = !widget->has_cursor;
    else if (key == 't')
        camera->is_turnable = !camera->is_turnable;
    else if (key == '|')
        widget->hides_beside = !widget->hides_beside;
    else if (key == '0')
        put_back(camera);
    else if (key == '+' || key == '=' || key == '-')
        camera->zoom = CLAMP(camera->zoom + (key == '-' ? -0.5 : 0.5), -1, MAX_ZOOM);
    else
        pan(camera, (key == 'L') - (key == 'H'), (key == 'K') - (key == 'J'));
}

bool cloud_widget_back(CloudWidget *widget)
{
    const bool had_cursor = widget->has_cursor;
    widget->has_cursor = false;
    return had_cursor;
}

Camera cloud_widget_camera(const CloudWidget *widget)
{
    Camera camera = widget->camera;
    camera.has_focus = widget->has_cursor;
    camera.focus = widget->row;
    return camera;
}

static void add_line(const Series *series, PlotPoint middle, double across, double up)
{
    series_add(series, middle.x - across, middle.y - up, 0);
    series_add(series, middle.x + across, middle.y + up, 0);
}

/* One symbol is easily lost in a cloud, so cross hairs lead to it from under the points. */
void cloud_widget_add_cursor(const CloudWidget *widget, Plot *plot, const Projection *projection)
{
    if (!widget->has_cursor)
        return;
    Series *cursor = plot_add_inked(plot, "cursor", MARK_SYMBOLS, SYMBOL_TARGET, INK_DEFAULT);
    cursor->is_strong = true;
    if (!projection || widget->row >= projection->points.rows)
        return;
    series_add_row(cursor, projection, widget->row);
    const Series *hairs = plot_add_underneath(plot, INK_GREY);
    /* Long enough to cross a plot that is widened to keep its shape. */
    const double reach = 4 * fmax(plot->x.max - plot->x.min, plot->y.max - plot->y.min);
    add_line(hairs, *series_points(cursor), reach, 0);
    add_line(hairs, *series_points(cursor), 0, reach);
}

/* Thumbnails fill rows, as many as have room. */
static void draw_details(const Canvas *canvas, Rect rect, const GPtrArray *details)
{
    if (!((const Plot *)details->pdata[0])->is_grey) {
        plot_widget_draw_all(canvas, rect, details, false);
        return;
    }
    const int columns = CLAMP(rect.width / THUMBNAIL_WIDTH, 1, (int)details->len),
              width = rect.width / columns, wanted = ((int)details->len + columns - 1) / columns,
              rows = CLAMP(rect.height / (THUMBNAIL_WIDTH / 2), 1, wanted),
              height = rect.height / rows;
    for (int i = 0; i < MIN(rows * columns, (int)details->len); i++)
        plot_widget_draw(
            canvas,
            (Rect){rect.x + i % columns * width, rect.y + i / columns * height, width - 1, height},
            details->pdata[i], false);
}

void cloud_widget_draw(const CloudWidget *widget, const Canvas *canvas, Rect rect,
                       const GPtrArray *plots, const GPtrArray *details, const char *caption,
                       bool has_focus)
{
    const bool is_tall = rect.height >= TALL, has_details = details && details->len > 0;
    if (caption)
        canvas_caption(canvas, &rect, CAPTION_ROWS, caption);
    if (has_details && is_tall) {
        draw_details(canvas, rect_cut_bottom(&rect, DETAIL_ROWS), details);
    } else if (has_details && plots->len <= 2) {
        draw_details(canvas, rect_cut_right(&rect, rect.width * 2 / 5), details);
        rect_cut_right(&rect, 1);
    }
    if (plots->len == 2 && (widget->hides_beside || (has_details && !is_tall)))
        plot_widget_draw(canvas, rect, plots->pdata[0], has_focus);
    else
        plot_widget_draw_all(canvas, rect, plots, has_focus);
}
