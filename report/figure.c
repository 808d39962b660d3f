#include "report/figure.h"

#include "report/annotations.h"
#include "report/figure_headings.h"
#include "report/figure_legend.h"
#include "report/figure_panel.h"
#include "report/ticks.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

/* A little over 7, so that no rounding in a reader brings it below. */
#define LEAST_FONT_PT 7.1

/* In the units of painter.h. */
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
static void settle_margins(FigurePage *page, const Painter *painter, const GPtrArray *plots,
                           double box_height)
{
    Margins *margins = &page->margins;
    for (size_t i = 0; i < plots->len && !page->shares_legend; i++)
        margins->legend =
            fmax(margins->legend, figure_legend_height(painter, plots->pdata[i], page->cell.width));
    for (double before = -1; before < margins->top + margins->left + margins->bottom;) {
        before = margins->top + margins->left + margins->bottom;
        if (box_height > 0)
            page->cell.height = box_height + margins->top + margins->bottom + margins->legend;
        for (size_t i = 0; i < plots->len; i++)
            margins_widen(margins, painter, plots->pdata[i], page->cell.width, page->cell.height);
    }
}

/* Where the height is free, every name on a y axis gets its line. */
static double pleasing_height(const GPtrArray *plots, double width)
{
    double height = fmax((plots->len > 2 ? 0.4 : 0.52) * width, GOOD_SIDE);
    for (size_t i = 0; i < plots->len; i++) {
        const Plot *plot = plots->pdata[i];
        height = fmax(height, (double)MIN(axis_name_count(&plot->y), AXIS_MAX_TICKS) * FIGURE_LINE);
        if (plot->keeps_shape && plots->len <= 2)
            height = fmax(height, 0.7 * width);
    }
    return height;
}

static FigurePage page_with_columns(const Painter *painter, const GPtrArray *plots,
                                    const char *stamp, FigureSize size, double font_pt,
                                    size_t columns)
{
    const double scale = font_pt / FIGURE_FONT, rows = ceil(plots->len / (double)columns);
    FigurePage page = {.scale = scale,
                       .width = size.width_pt / scale,
                       .height = size.height_pt / scale,
                       .columns = columns,
                       .shares_legend = plots_share_legend(plots)};
    if (page.shares_legend)
        page.legend_height = figure_legend_height(painter, plots->pdata[0], inner_width(&page));
    page.stamp_height = painter_paragraph_height(painter, inner_width(&page), stamp);
    const double taken =
        2 * FIGURE_PAD + page.legend_height + page.stamp_height + (rows - 1) * FIGURE_PAD;
    page.cell = (cairo_rectangle_t){FIGURE_PAD, FIGURE_PAD,
                                    (inner_width(&page) + GUTTER) / (double)columns - GUTTER,
                                    (page.height - taken) / rows};
    const bool grows = size.height_pt == 0;
    settle_margins(&page, painter, plots, grows ? pleasing_height(plots, page.cell.width) : 0);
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

static FigurePage best_grid(const Painter *painter, const GPtrArray *plots, const char *stamp,
                            FigureSize size, double font_pt)
{
    const size_t wanted = ((const Plot *)plots->pdata[0])->row_length;
    FigurePage best = page_with_columns(painter, plots, stamp, size, font_pt, MAX(wanted, 1));
    if (wanted && roominess(&best, LEAST_WIDTH, LEAST_HEIGHT) >= 1)
        return best;
    if (wanted)
        best = page_with_columns(painter, plots, stamp, size, font_pt, 1);
    for (size_t columns = 2; columns <= plots->len; columns++) {
        if (wanted && columns % wanted)
            continue;
        if (!wanted && (plots->len - 1) / columns == (plots->len - 1) / (columns - 1))
            continue; /* it would save no row */
        const FigurePage page = page_with_columns(painter, plots, stamp, size, font_pt, columns);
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
    g_auto(Painter) measurer = painter_for_measuring();
    const Painter *painter = &measurer;
    double font_pt = fmax(FIGURE_FONT * size.width_pt / FIGURE_SLIDE.width_pt, LEAST_FONT_PT);
    FigurePage page = best_grid(painter, plots, stamp, size, font_pt);
    while (font_pt > LEAST_FONT_PT && roominess(&page, GOOD_SIDE, GOOD_SIDE) < 1) {
        font_pt = fmax(0.85 * font_pt, LEAST_FONT_PT);
        page = best_grid(painter, plots, stamp, size, font_pt);
    }
    return page;
}

static void draw_page(const Painter *painter, const FigurePage *page, const GPtrArray *plots,
                      const char *stamp)
{
    for (size_t i = 0; i < plots->len; i++) {
        const size_t row = i / page->columns, column = i % page->columns;
        cairo_rectangle_t cell = page->cell;
        cell.x += (double)column * (cell.width + GUTTER);
        cell.y += (double)row * (cell.height + FIGURE_PAD);
        figure_draw_panel(painter, plots->pdata[i], cell, page->margins);
    }
    cairo_rectangle_t foot = {FIGURE_PAD, page->height - FIGURE_PAD - page->stamp_height,
                              inner_width(page), 0};
    painter_paragraph(painter, foot, page->width, stamp);
    foot.y -= page->legend_height;
    if (page->shares_legend)
        figure_draw_legend(painter, plots->pdata[0], foot);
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

static bool render_page(const FigurePage *page, const Headed *headed, FigureFormat format,
                        GByteArray *bytes)
{
    cairo_surface_t *surface = surface_new(page, format, bytes);
    if (format == FIGURE_PDF)
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_SUBJECT, headed->description);
    Painter painter = painter_new(surface, page->scale, PAPER_WHITE);
    draw_page(&painter, page, headed->panels, headed->foot);
    bool is_drawn = cairo_status(painter.cairo) == CAIRO_STATUS_SUCCESS;
    painter_clear(&painter);
    if (format == FIGURE_PNG)
        is_drawn &=
            cairo_surface_write_to_png_stream(surface, collect, bytes) == CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    is_drawn &= cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return is_drawn;
}

GByteArray *figure_render(const GPtrArray *plots, const char *source, FigureFormat format,
                          FigureSize size, GError **error)
{
    if (plots->len == 0)
        return fail_null(error, ERROR_OUTPUT, "there is nothing to plot");
    g_auto(Headed) headed = headed_new(plots, source, figure_size_is_for_print(size));
    const FigurePage page = best_page(headed.panels, headed.foot, size);
    if (roominess(&page, LEAST_WIDTH, LEAST_HEIGHT) < 1)
        return fail_null(error, ERROR_USAGE,
                         "text of 7 pt leaves no room for the data: give a larger %s, or column or "
                         "page, which grow in height",
                         NAMING("figure-size"));
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!render_page(&page, &headed, format, bytes))
        return fail_null(error, ERROR_OUTPUT, "cairo cannot draw it");
    return g_steal_pointer(&bytes);
}

double figure_height_pt(const GPtrArray *plots, FigureSize size)
{
    g_auto(Headed) headed = headed_new(plots, "", figure_size_is_for_print(size));
    const FigurePage page = best_page(headed.panels, headed.foot, size);
    return page.height * page.scale;
}
