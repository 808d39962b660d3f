#include "report/figure_panel.h"

#include "report/figure_legend.h"
#include "report/figure_marks.h"
#include "report/figure_text.h"

#include <math.h>

enum { X_SPACING = 50, Y_SPACING = 30, LABEL_GAP = 7, DIGIT_WIDTH = 8 };

static Ruler level_ruler(cairo_t *cairo, double length)
{
    return (Ruler){length, X_SPACING, LABEL_GAP, figure_text_width, cairo};
}

static Ruler crosswise_ruler(double length)
{
    return (Ruler){.length = length, .spacing = Y_SPACING, .gap = FIGURE_FONT};
}

/* Names that do not fit side by side are turned upright before any is left out. */
static bool turns_names(cairo_t *cairo, const Axis *x, double length)
{
    Tick ticks[AXIS_MAX_TICKS];
    const Ruler ruler = level_ruler(cairo, length);
    return axis_fit_ticks(x, &ruler, ticks) < axis_name_count(x);
}

static double widest_label(cairo_t *cairo, const Axis *axis)
{
    Tick ticks[AXIS_MAX_TICKS];
    double width = 0;
    for (size_t i = 0; i < axis_name_count(axis); i++) {
        g_strlcpy(ticks->text, axis_name(axis, i), sizeof ticks->text);
        width = fmax(width, figure_text_width(cairo, ticks->text));
    }
    if (width > 0)
        return width;
    for (size_t i = 0, count = axis_ticks(axis, AXIS_MAX_TICKS, ticks); i < count; i++)
        width = fmax(width, figure_text_width(cairo, ticks[i].text));
    return width;
}

static double x_labels_height(cairo_t *cairo, const Axis *x, double length)
{
    return turns_names(cairo, x, length) ? widest_label(cairo, x) + FIGURE_PAD : FIGURE_LINE + 2;
}

cairo_rectangle_t margins_inside(Margins margins, cairo_rectangle_t cell)
{
    return (cairo_rectangle_t){cell.x + margins.left, cell.y + margins.top,
                               cell.width - margins.left,
                               cell.height - margins.top - margins.bottom - margins.legend};
}

void margins_widen(Margins *margins, cairo_t *cairo, const Plot *plot, double width, double height)
{
    figure_set_font(cairo, true);
    const double title = figure_paragraph_height(cairo, width, plot->title);
    figure_set_font(cairo, false);
    margins->top = fmax(margins->top,
                        title + figure_paragraph_height(cairo, width, plot->subtitle) + FIGURE_PAD);
    if (plot->hides_axes)
        return;
    const cairo_rectangle_t box =
        margins_inside(*margins, (cairo_rectangle_t){0, 0, width, height});
    const double across = fmax(box.width, X_SPACING), down = fmax(box.height, Y_SPACING);
    Axis x, y;
    plot_frame(plot, across / down, &x, &y);
    margins->bottom = fmax(margins->bottom, x_labels_height(cairo, &x, across) +
                                                figure_paragraph_height(cairo, width, x.label));
    margins->left = fmax(margins->left, figure_paragraph_height(cairo, down, y.label) +
                                            widest_label(cairo, &y) + FIGURE_PAD + DIGIT_WIDTH);
}

static void draw_rule(cairo_t *cairo, double x, double y, double across, double down)
{
    figure_set_colour(cairo, 0xe4e4e4);
    cairo_move_to(cairo, x, y);
    cairo_rel_line_to(cairo, across, down);
    cairo_stroke(cairo);
}

/* Until cairo_restore, text reads upwards from this origin. */
static void turn_upright(cairo_t *cairo, double x, double y)
{
    cairo_save(cairo);
    cairo_translate(cairo, x, y);
    cairo_rotate(cairo, -G_PI_2);
}

static void draw_x_axis(const Panel *panel, cairo_rectangle_t cell, bool has_rules)
{
    cairo_t *cairo = panel->cairo;
    const cairo_rectangle_t box = panel->box;
    const bool is_turned = turns_names(cairo, &panel->x, box.width);
    const Ruler ruler = is_turned ? crosswise_ruler(box.width) : level_ruler(cairo, box.width);
    const double foot = box.y + box.height;
    Tick ticks[AXIS_MAX_TICKS];
    for (size_t i = 0, count = axis_fit_ticks(&panel->x, &ruler, ticks); i < count; i++) {
        const double x = panel_x(panel, ticks[i].value);
        if (has_rules)
            draw_rule(cairo, x, box.y, 0, box.height);
        if (is_turned) {
            turn_upright(cairo, x, foot + 4);
            figure_write(cairo, 0, 0, 1, ticks[i].text);
            cairo_restore(cairo);
        } else {
            figure_paragraph(cairo, (cairo_rectangle_t){cell.x, foot + 2, cell.width, 0}, x,
                             ticks[i].text);
        }
    }
    cell.y = foot + x_labels_height(cairo, &panel->x, box.width);
    figure_paragraph(cairo, cell, box.x + box.width / 2, panel->x.label);
}

static void draw_y_axis(const Panel *panel, cairo_rectangle_t cell, bool has_rules)
{
    cairo_t *cairo = panel->cairo;
    const cairo_rectangle_t box = panel->box;
    const Ruler ruler = crosswise_ruler(box.height);
    Tick ticks[AXIS_MAX_TICKS];
    for (size_t i = 0, count = axis_fit_ticks(&panel->y, &ruler, ticks); i < count; i++) {
        const double y = panel_y(panel, ticks[i].value);
        if (has_rules)
            draw_rule(cairo, box.x, y, box.width, 0);
        figure_write(cairo, box.x - FIGURE_PAD, fmin(y, box.y + box.height - 4), 1, ticks[i].text);
    }
    turn_upright(cairo, cell.x, box.y + box.height);
    figure_paragraph(cairo, (cairo_rectangle_t){.width = box.height}, box.height / 2,
                     panel->y.label);
    cairo_restore(cairo);
}

void figure_draw_panel(cairo_t *cairo, const Plot *plot, cairo_rectangle_t cell, Margins margins)
{
    Panel panel = {.cairo = cairo, .box = margins_inside(margins, cell)};
    const cairo_rectangle_t box = panel.box;
    plot_frame(plot, box.width / box.height, &panel.x, &panel.y);
    cairo_rectangle_t room = cell;
    figure_set_font(cairo, true);
    room.y += figure_paragraph(cairo, room, box.x + box.width / 2, plot->title);
    figure_set_font(cairo, false);
    figure_paragraph(cairo, room, box.x + box.width / 2, plot->subtitle);
    cairo_set_line_width(cairo, 0.8);
    if (!plot->hides_axes) {
        draw_x_axis(&panel, cell, !plot->tiles);
        draw_y_axis(&panel, cell, !plot->tiles);
        figure_set_ink(cairo, INK_GREY);
        cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
        cairo_stroke(cairo);
    }
    figure_draw_data(&panel, plot);
    room.y = cell.y + cell.height - margins.legend;
    if (margins.legend > 0)
        figure_draw_legend(cairo, plot, room);
}
