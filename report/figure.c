#include "report/figure.h"

#include "report/annotations.h"
#include "report/figure_legend.h"
#include "report/figure_marks.h"
#include "report/figure_panel.h"
#include "report/figure_text.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

/* A little over 7, so that no rounding in a reader brings it below. */
#define LEAST_FONT_PT 7.1

/* In the units of figure_text.h. */
enum { GUTTER = 16, LEAST_WIDTH = 90, LEAST_HEIGHT = 60, GOOD_SIDE = 140, WIDE_PANEL = 200 };

typedef struct FigurePage {
    double scale; /* points to the unit */
    double width, height;
    size_t columns;
    bool shares_legend;
    double legend_height, stamp_height; /* at the foot of the page */
    cairo_rectangle_t cell;             /* the first */
    Margins margins;                    /* the same for all, so that axes line up */
} FigurePage;

static double inner_width(const FigurePage *page)
{
    return page->width - 2 * FIGURE_PAD;
}

/* Labels wrap to the data's box, which they in turn make smaller, so this goes round until it
 * rests. With a `box_height`, the cell grows to give the data that much. */
static void settle_margins(FigurePage *page, cairo_t *cairo, const GPtrArray *plots,
                           double box_height)
{
    Margins *margins = &page->margins;
    for (size_t i = 0; i < plots->len && !page->shares_legend; i++)
        margins->legend =
            fmax(margins->legend, figure_legend_height(cairo, plots->pdata[i], page->cell.width));
    for (double before = -1; before < margins->top + margins->left + margins->bottom;) {
        before = margins->top + margins->left + margins->bottom;
        if (box_height > 0)
            page->cell.height = box_height + margins->top + margins->bottom + margins->legend;
        for (size_t i = 0; i < plots->len; i++)
            margins_widen(margins, cairo, plots->pdata[i], page->cell.width, page->cell.height);
    }
}

/* Where the height is free, every name on a y axis gets its line. */
static double pleasing_height(const GPtrArray *plots, double width)
{
    double height = fmax((plots->len > 2 ? 0.4 : 0.52) * width, GOOD_SIDE);
    for (size_t i = 0; i < plots->len; i++) {
        const size_t names = axis_name_count(&((const Plot *)plots->pdata[i])->y);
        height = fmax(height, (double)MIN(names, AXIS_MAX_TICKS) * FIGURE_LINE);
    }
    return height;
}

static FigurePage lay_out(cairo_t *cairo, const GPtrArray *plots, const char *stamp,
                          FigureSize size, double font_pt, size_t columns)
{
    const double scale = font_pt / FIGURE_FONT, rows = ceil(plots->len / (double)columns);
    FigurePage page = {.scale = scale,
                       .width = size.width_pt / scale,
                       .height = size.height_pt / scale,
                       .columns = columns,
                       .shares_legend = plots_share_legend(plots)};
    if (page.shares_legend)
        page.legend_height = figure_legend_height(cairo, plots->pdata[0], inner_width(&page));
    page.stamp_height = figure_paragraph_height(cairo, inner_width(&page), stamp);
    const double taken =
        2 * FIGURE_PAD + page.legend_height + page.stamp_height + (rows - 1) * FIGURE_PAD;
    page.cell = (cairo_rectangle_t){FIGURE_PAD, FIGURE_PAD,
                                    (inner_width(&page) + GUTTER) / (double)columns - GUTTER,
                                    (page.height - taken) / rows};
    const bool grows = size.height_pt == 0;
    settle_margins(&page, cairo, plots, grows ? pleasing_height(plots, page.cell.width) : 0);
    if (grows)
        page.height = taken + rows * page.cell.height;
    return page;
}

/* How many times a box of this size the data's box is, by its tighter side. */
static double roominess(const FigurePage *page, double width, double height)
{
    const cairo_rectangle_t box = margins_inside(page->margins, page->cell);
    return fmin(box.width / width, box.height / height);
}

static FigurePage best_grid(cairo_t *cairo, const GPtrArray *plots, const char *stamp,
                            FigureSize size, double font_pt)
{
    const size_t wanted = ((const Plot *)plots->pdata[0])->row_length;
    FigurePage best = lay_out(cairo, plots, stamp, size, font_pt, MAX(wanted, 1));
    if (wanted && roominess(&best, LEAST_WIDTH, LEAST_HEIGHT) >= 1)
        return best;
    if (wanted)
        best = lay_out(cairo, plots, stamp, size, font_pt, 1);
    for (size_t columns = 2; columns <= plots->len; columns++) {
        if (wanted && columns % wanted)
            continue;
        if (!wanted && (plots->len - 1) / columns == (plots->len - 1) / (columns - 1))
            continue; /* it would save no row */
        const FigurePage page = lay_out(cairo, plots, stamp, size, font_pt, columns);
        /* A page that grows is kept short, as long as the panels stay wide enough. */
        const double wide_enough = plots->len > 3 ? GOOD_SIDE : WIDE_PANEL;
        const bool is_better = size.height_pt == 0
                                   ? roominess(&page, wide_enough, 1) >= 1
                                   : roominess(&page, 4, 3) > roominess(&best, 4, 3);
        if (is_better)
            best = page;
    }
    return best;
}

/* The text starts at the size that suits the page, and shrinks while the data are cramped. */
static FigurePage best_page(const GPtrArray *plots, const char *stamp, FigureSize size)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *cairo = cairo_create(surface);
    figure_set_font(cairo, false);
    double font_pt = fmax(FIGURE_FONT * size.width_pt / FIGURE_SLIDE.width_pt, LEAST_FONT_PT);
    FigurePage page = best_grid(cairo, plots, stamp, size, font_pt);
    while (font_pt > LEAST_FONT_PT && roominess(&page, GOOD_SIDE, GOOD_SIDE) < 1) {
        font_pt = fmax(0.85 * font_pt, LEAST_FONT_PT);
        page = best_grid(cairo, plots, stamp, size, font_pt);
    }
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return page;
}

static void draw_page(cairo_t *cairo, const FigurePage *page, const GPtrArray *plots,
                      const char *stamp)
{
    figure_set_colour(cairo, 0xffffff);
    cairo_paint(cairo);
    cairo_scale(cairo, page->scale, page->scale);
    figure_set_font(cairo, false);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i < plots->len; i++) {
        const size_t row = i / page->columns, column = i % page->columns;
        cairo_rectangle_t cell = page->cell;
        cell.x += (double)column * (cell.width + GUTTER);
        cell.y += (double)row * (cell.height + FIGURE_PAD);
        figure_draw_panel(cairo, plots->pdata[i], cell, page->margins);
    }
    cairo_rectangle_t foot = {FIGURE_PAD, page->height - FIGURE_PAD - page->stamp_height,
                              inner_width(page), 0};
    figure_paragraph(cairo, foot, page->width, stamp);
    foot.y -= page->legend_height;
    if (page->shares_legend)
        figure_draw_legend(cairo, plots->pdata[0], foot);
}

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned size)
{
    g_byte_array_append(bytes, data, size);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *surface_new(const FigurePage *page, FigureFormat format, GByteArray *bytes)
{
    const double width_pt = page->width * page->scale, height_pt = page->height * page->scale;
    if (format == FIGURE_PDF)
        return cairo_pdf_surface_create_for_stream(collect, bytes, width_pt, height_pt);
    if (format == FIGURE_SVG) {
        cairo_surface_t *svg =
            cairo_svg_surface_create_for_stream(collect, bytes, width_pt, height_pt);
        cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PT);
        return svg;
    }
    /* 300 to the inch for print, and 1920 across for a slide. */
    const double pixels_per_pt = width_pt < 0.9 * FIGURE_SLIDE.width_pt ? 300.0 / 72 : 2;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(pixels_per_pt * width_pt),
                                   (int)lround(pixels_per_pt * height_pt));
    cairo_surface_set_device_scale(image, pixels_per_pt, pixels_per_pt);
    return image;
}

static bool render_page(const FigurePage *page, const GPtrArray *plots, const char *stamp,
                        FigureFormat format, GByteArray *bytes)
{
    cairo_surface_t *surface = surface_new(page, format, bytes);
    cairo_t *cairo = cairo_create(surface);
    draw_page(cairo, page, plots, stamp);
    bool is_drawn = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(cairo);
    if (format == FIGURE_PNG)
        is_drawn &=
            cairo_surface_write_to_png_stream(surface, collect, bytes) == CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    is_drawn &= cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return is_drawn;
}

static GByteArray *render(const GPtrArray *plots, const char *stamp, FigureFormat format,
                          FigureSize size, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const FigurePage page = best_page(plots, stamp, size);
    const bool fits = roominess(&page, LEAST_WIDTH, LEAST_HEIGHT) >= 1;
    const bool is_drawn = fits && render_page(&page, plots, stamp, format, bytes);
    /* Nothing of cairo's is alive now, and its font caches would look like leaks. */
    cairo_debug_reset_static_data();
    if (!fits)
        return fail_null(error, ERROR_USAGE,
                         "text of 7 pt leaves no room for the data: give a larger %s, or column or "
                         "page, which grow in height",
                         NAMING("figure-size"));
    if (!is_drawn)
        return fail_null(error, ERROR_OUTPUT, "cairo cannot draw it");
    return g_steal_pointer(&bytes);
}

/* NULL unless there are several plots, and all have the same. */
static const char *shared_subtitle(const GPtrArray *plots)
{
    const Plot *const *each = (const void *)plots->pdata;
    for (size_t i = 1; i < plots->len; i++) {
        if (g_strcmp0(each[i]->subtitle, each[0]->subtitle) != 0)
            return NULL;
    }
    return plots->len > 1 ? each[0]->subtitle : NULL;
}

/* A new array of copies, which share all that the plots own. A subtitle that all have is said once,
 * at the start of `foot`. */
static GPtrArray *panels_of(const GPtrArray *plots, GString *foot)
{
    const char *subtitle = shared_subtitle(plots);
    GPtrArray *panels = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < plots->len; i++) {
        Plot *copy = g_memdup2(plots->pdata[i], sizeof(Plot));
        if (subtitle)
            copy->subtitle = NULL;
        g_ptr_array_add(panels, copy);
    }
    if (subtitle)
        g_string_prepend(g_string_prepend(foot, ". "), subtitle);
    return panels;
}

GByteArray *figure_render(const GPtrArray *plots, const char *stamp, FigureFormat format,
                          FigureSize size, GError **error)
{
    if (plots->len == 0)
        return fail_null(error, ERROR_OUTPUT, "there is nothing to plot");
    g_autoptr(GString) foot = g_string_new(stamp);
    g_autoptr(GPtrArray) panels = panels_of(plots, foot);
    return render(panels, foot->str, format, size, error);
}

double figure_height_pt(const GPtrArray *plots, FigureSize size)
{
    g_autoptr(GString) foot = g_string_new(NULL);
    g_autoptr(GPtrArray) panels = panels_of(plots, foot);
    const FigurePage page = best_page(panels, foot->str, size);
    cairo_debug_reset_static_data();
    return page.height * page.scale;
}
