#include "report/figure_panel.h"

#include "report/figure_legend.h"
#include "report/figure_marks.h"
#include "report/ticks.h"

#include <math.h>

enum { X_SPACING = 50, Y_SPACING = 30, LABEL_GAP = 7, DIGIT_WIDTH = 4, TICK_LENGTH = 3 };

static Ruler level_ruler(const Painter *painter, double length)
{
    return (Ruler){length, X_SPACING, LABEL_GAP, painter_text_width, (void *)painter};
}

static Ruler crosswise_ruler(double length)
{
    return (Ruler){.length = length, .spacing = Y_SPACING, .gap = FIGURE_FONT};
}

/* Names that do not fit side by side are turned upright before any is left out. */
static bool turns_names(const Painter *painter, const Axis *x, double length)
{
    const Ruler ruler = level_ruler(painter, length);
    return x->names && axis_ticks(x, &ruler).count < axis_name_count(x);
}

static double widest_label(const Painter *painter, const Axis *axis, double length)
{
    const Ruler ruler = crosswise_ruler(length);
    const Ticks ticks = axis_ticks(axis, &ruler);
    double width = 0;
    for (size_t i = 0; i < ticks.count; i++)
        width = fmax(width, painter_text_width((void *)painter, ticks.at[i].text));
    return width;
}

static double x_labels_height(const Painter *painter, const Axis *x, double length)
{
    if (turns_names(painter, x, length))
        return widest_label(painter, x, length) + FIGURE_PAD;
    return FIGURE_LINE + 2;
}

cairo_rectangle_t margins_inside(Margins margins, cairo_rectangle_t cell)
{
    return (cairo_rectangle_t){cell.x + margins.left, cell.y + margins.top,
                               cell.width - margins.left - 1,
                               cell.height - margins.top - margins.bottom - margins.legend};
}

void margins_widen(Margins *margins, const Painter *painter, const Plot *plot, double width,
                   double height)
{
    painter_set_bold(painter, true);
    const double title = painter_paragraph_height(painter, width, plot->title);
    painter_set_bold(painter, false);
    margins->top =
        fmax(margins->top,
             title + painter_paragraph_height(painter, width, plot->subtitle) + FIGURE_PAD);
    if (plot->hides_axes)
        return;
    const cairo_rectangle_t box =
        margins_inside(*margins, (cairo_rectangle_t){0, 0, width, height});
    const double across = fmax(box.width, X_SPACING), down = fmax(box.height, Y_SPACING);
    Axis x, y;
    plot_frame(plot, across / down, &x, &y);
    margins->bottom = fmax(margins->bottom, x_labels_height(painter, &x, across) +
                                                painter_paragraph_height(painter, width, x.label));
    margins->left =
        fmax(margins->left, painter_paragraph_height(painter, down, y.label) +
                                widest_label(painter, &y, down) + FIGURE_PAD + DIGIT_WIDTH);
}

/* On a screen, a thin line between two rows of pixels would be a blur. */
static void stroke_sharply(const Painter *painter)
{
    cairo_set_antialias(painter->cairo,
                        painter->pixel > 0 ? CAIRO_ANTIALIAS_NONE : CAIRO_ANTIALIAS_DEFAULT);
    cairo_stroke(painter->cairo);
    cairo_set_antialias(painter->cairo, CAIRO_ANTIALIAS_DEFAULT);
}

static void draw_rule(const Painter *painter, double x, double y, double across, double down)
{
    painter_set_colour(painter, colour_blend(painter->background, PALETTE[INK_GREY].rgb, 0.25), 1);
    cairo_move_to(painter->cairo, x, y);
    cairo_rel_line_to(painter->cairo, across, down);
    stroke_sharply(painter);
    painter_set_ink(painter, INK_DEFAULT);
}

/* Until cairo_restore, text reads upwards from this origin. */
static void turn_upright(const Painter *painter, double x, double y)
{
    cairo_save(painter->cairo);
    cairo_translate(painter->cairo, x, y);
    cairo_rotate(painter->cairo, -G_PI_2);
}

static void draw_x_axis(const Panel *panel, cairo_rectangle_t cell, bool has_rules)
{
    const Painter *painter = panel->painter;
    const cairo_rectangle_t box = panel->box;
    const bool is_turned = turns_names(painter, &panel->x, box.width);
    const Ruler ruler = is_turned ? crosswise_ruler(box.width) : level_ruler(painter, box.width);
    const double foot = box.y + box.height;
    const Ticks ticks = axis_ticks(&panel->x, &ruler);
    for (size_t i = 0; i < ticks.count; i++) {
        const double x = panel_x(panel, ticks.at[i].value);
        draw_rule(painter, x, foot + TICK_LENGTH, 0, -TICK_LENGTH - (has_rules ? box.height : 0));
        if (is_turned) {
            turn_upright(painter, x, foot + 4);
            painter_write(painter, 0, 0, 1, ticks.at[i].text);
            cairo_restore(painter->cairo);
        } else {
            painter_paragraph(painter, (cairo_rectangle_t){cell.x, foot + 2, cell.width, 0}, x,
                              ticks.at[i].text);
        }
    }
    cell.y = foot + x_labels_height(painter, &panel->x, box.width);
    painter_paragraph(painter, cell, box.x + box.width / 2, panel->x.label);
}

static void draw_y_axis(const Panel *panel, cairo_rectangle_t cell, bool has_rules)
{
    const Painter *painter = panel->painter;
    const cairo_rectangle_t box = panel->box;
    const Ruler ruler = crosswise_ruler(box.height);
    const Ticks ticks = axis_ticks(&panel->y, &ruler);
    for (size_t i = 0; i < ticks.count; i++) {
        const double y = panel_y(panel, ticks.at[i].value);
        draw_rule(painter, box.x - TICK_LENGTH, y, TICK_LENGTH + (has_rules ? box.width : 0), 0);
        painter_write(painter, box.x - FIGURE_PAD, fmin(y, box.y + box.height - 4), 1,
                      ticks.at[i].text);
    }
    turn_upright(painter, cell.x, box.y + box.height);
    painter_paragraph(painter, (cairo_rectangle_t){.width = box.height}, box.height / 2,
                      panel->y.label);
    cairo_restore(painter->cairo);
}

void figure_draw_panel(const Painter *painter, const Plot *plot, cairo_rectangle_t cell,
                       Margins margins)
{
    Panel panel = {.painter = painter, .box = margins_inside(margins, cell)};
    const cairo_rectangle_t box = panel.box;
    plot_frame(plot, box.width / box.height, &panel.x, &panel.y);
    cairo_rectangle_t room = cell;
    painter_set_bold(painter, true);
    room.y += painter_paragraph(painter, room, box.x + box.width / 2, plot->title);
    painter_set_bold(painter, false);
    painter_paragraph(painter, room, box.x + box.width / 2, plot->subtitle);
    cairo_set_line_width(painter->cairo, fmax(painter->pixel, 0.8));
    if (!plot->hides_axes) {
        draw_x_axis(&panel, cell, !plot->tiles);
        draw_y_axis(&panel, cell, !plot->tiles);
        painter_set_ink(painter, INK_GREY);
        cairo_rectangle(painter->cairo, box.x, box.y, box.width, box.height);
        stroke_sharply(painter);
    }
    figure_draw_data(&panel, plot);
    room.y = cell.y + cell.height - margins.legend;
    if (margins.legend > 0)
        figure_draw_legend(painter, plot, room);
}
