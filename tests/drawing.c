/* Plots on a canvas and in files. */
#include "report/annotations.h"
#include "report/figure.h"
#include "report/tiles.h"
#include "tests/support/canvases.h"
#include "tui/widgets/axes_widget.h"
#include "tui/widgets/cloud_widget.h"
#include "tui/widgets/plot_widget.h"
#include "tui/widgets/raster.h"

#include <cairo.h>

enum { RING = 24 };

static const Display DISPLAYS[] = {{false, 256}, {false, 0}, {true, 8}};

static Plot *line_plot(size_t methods, size_t points)
{
    Plot *plot = plot_new(g_strdup("Spectral distortion against the number of measurements"),
                          "measured directions", "dB");
    plot_set_subtitle(plot, "subject %s, left ear, fold 2 of 5", "003");
    plot->y.min = 2;
    plot->y.max = 7;
    for (size_t i = 0; i < methods; i++) {
        g_autofree char *name = g_strdup_printf("method %zu", i);
        const Series *series = plot_add(plot, name, MARK_LINE, 9 + i);
        for (size_t j = 0; j < points; j++) {
            const double level_db = 3 + 0.3 * (double)i + 1 / (1 + (double)j);
            series_add(series, (double)j, i == 1 && j == 2 ? 38.2 : level_db, 0.25);
        }
    }
    return plot;
}

/* Tile (c, r) is (c - r) / 20. The top right one is not computed, and the left column is marked. */
static Plot *tile_plot(size_t side)
{
    Plot *plot = plot_new(g_strdup("Difference from the mean"), "k", "dims");
    for (size_t i = 0; i < side; i++) {
        g_autofree char *name = g_strdup_printf("%zu", 5 * i + 5);
        axis_add_name(&plot->x, name);
        axis_add_name(&plot->y, name);
    }
    plot_set_tiles(plot, "dB", "p < 0.05");
    for (size_t i = 0; i + 1 < side * side; i++) {
        const size_t column = i % side, row = i / side;
        plot_set_tile(plot, column, row, ((double)column - (double)row) / 20, column == 0);
    }
    return plot;
}

static Plot *category_plot(size_t categories, size_t dots)
{
    Plot *plot = plot_new(g_strdup("Clusters"), "component 1", "component 2");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < categories; i++)
        g_ptr_array_add(names, g_strdup_printf("kind %zu", i));
    plot_set_categories(plot, "label", (const char *const *)names->pdata, categories);
    const Series *series = plot_add(plot, NULL, MARK_DOTS, 0);
    for (size_t i = 0; i < dots; i++) {
        const double kind = (double)(i % categories), radius = sqrt((double)i / (double)dots);
        series_add(series, kind * cos(kind) + radius * cos(2.3 * (double)i),
                   kind * sin(kind) + radius * sin(2.3 * (double)i), kind);
    }
    return plot;
}

static Canvas *drawn(const Plot *plot, int width, int height, Display display)
{
    Canvas *canvas = canvas_new(width, height, display);
    plot_widget_draw(canvas, canvas->area, plot, false);
    return canvas;
}

#define check_drawn(text, pattern) check(g_regex_match_simple(pattern, text, 0, 0), "%s", text)

/* -1 if it is nowhere. */
static int first_row_with(const Canvas *canvas, gunichar character)
{
    for (int i = 0; i < canvas->area.width * canvas->area.height; i++) {
        if (canvas->glyphs[i].character == character)
            return i / canvas->area.width;
    }
    return -1;
}

TEST(sizes_are_read_or_refused)
{
    FigureSize size;
    check_that(figure_size_parse("column", &size, NULL));
    check_near(size.width_pt, 240.945, 0.001);
    check_that(figure_size_parse("3.5x2in", &size, NULL));
    check_near(size.width_pt, 252, 1e-9);
    check_that(figure_size_parse("127mm X 5.08cm", &size, NULL));
    check_near(size.width_pt, 360, 1e-9);
    check_near(size.height_pt, 144, 1e-9);
    const char *const wrong[] = {"", "85x60", "85mm", "1x1mm", "-85x60mm", "99x99in", "\xff"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        check(!figure_size_parse(wrong[i], &size, NULL), "%s", wrong[i]);
}

static void check_border_is_blank(const GByteArray *png, int width)
{
    check_that(g_file_set_contents("figure.png", (const char *)png->data, png->len, NULL));
    cairo_surface_t *image = cairo_image_surface_create_from_png("figure.png");
    const int height = cairo_image_surface_get_height(image);
    assert_int_equal(cairo_image_surface_get_width(image), width);
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(image);
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        if (MIN(x, y) < 4 || x >= width - 4 || y >= height - 4)
            check((pixels[i] & 0xffffff) == 0xffffff, "ink at %d, %d", x, y);
    }
    cairo_surface_destroy(image);
}

TEST(nothing_runs_off_a_column_and_too_small_a_page_is_refused)
{
    g_autoptr(GPtrArray) plots = plots_of(line_plot(9, 30), tile_plot(12));
    g_ptr_array_add(plots, category_plot(25, 200));
    FigureSize size;
    check_that(figure_size_parse("column", &size, NULL));
    g_autofree char *stamp = g_strnfill(150, 'W');
    g_autoptr(GByteArray) png = figure_render(plots, stamp, FIGURE_PNG, size, NULL);
    check_that(png);
    check_border_is_blank(png, 1004); /* 85 mm at 300 to the inch */
    g_autoptr(GError) error = NULL;
    check_that(!figure_render(plots, "", FIGURE_PDF, (FigureSize){120, 120}, &error));
    check_contains(error->message, "7 pt");
}

TEST(styles_differ_in_colour_and_in_symbol)
{
    g_autoptr(Plot) plot = plot_new(g_strdup(""), "", "");
    g_autoptr(Canvas) ascii = canvas_new(SERIES_INKS, 1, DISPLAYS[2]);
    for (int i = 0; i < SERIES_INKS; i++) {
        const Series *series = plot_add(plot, NULL, MARK_LINE, (size_t)i);
        assert_int_equal(series->symbol, i);
        canvas_put(ascii, i, 0, symbol_character(series->symbol), (Style){0});
        check_that(ascii->glyphs[i].character != '?');
        for (int j = 0; j < i; j++) {
            const Series *other = plot->series->pdata[j];
            check_that(PALETTE[other->ink].of_256 != PALETTE[series->ink].of_256);
            check_that(ascii->glyphs[j].character != ascii->glyphs[i].character);
        }
    }
}

TEST(clipped_points_subtitles_and_tiles_show_on_every_display)
{
    g_autoptr(Plot) lines = line_plot(3, 6), tiles = tile_plot(3);
    for (size_t i = 0; i < G_N_ELEMENTS(DISPLAYS); i++) {
        g_autofree char *text = text_of_canvas(drawn(lines, 58, 20, DISPLAYS[i]));
        check_contains(text, "38.2");
        check_contains(text, "subject 003, left ear, fold 2 of 5");
        g_autofree char *grid = text_of_canvas(drawn(tiles, 58, 20, DISPLAYS[i]));
        check(g_regex_match_simple("-0.10\\* +-0.05 +\n.*-0.05\\* +0.00 +\\+0.05", grid,
                                   G_REGEX_DOTALL, 0),
              "%s", grid);
    }
    lines->is_window = true;
    g_autoptr(GArray) clips = plot_clips(lines, &(Axis){.max = 1}, &lines->y);
    assert_int_equal(clips->len, 0);
}

TEST(near_values_share_a_row_wherever_they_fall)
{
    for (int step = 0; step < 100; step++) {
        g_autoptr(Plot) plot = plot_new(g_strdup(""), "", "");
        axis_add_name(&plot->x, "band");
        plot->y.max = 8;
        series_add(plot_add(plot, NULL, MARK_SYMBOLS, 0), -0.2, 5 + 0.01 * step, 1);
        series_add(plot_add(plot, NULL, MARK_SYMBOLS, 1), 0.2, 5.07 + 0.01 * step, 1);
        g_autoptr(Canvas) canvas = drawn(plot, 40, 20, DISPLAYS[0]);
        const int row = first_row_with(canvas, U'●');
        assert_int_equal(row, first_row_with(canvas, U'■'));
        check_between(row - first_row_with(canvas, U'┃'), 1, 2);
    }
}

static Plot *cloud_of_matrix(Matrix points, const float *shades, const Camera *camera)
{
    const Projection projection = projection_new(points, NULL, camera);
    return cloud_plot(g_strdup("Cloud"), &projection, camera, shades, false);
}

/* A dense blob, and then a ring of 24 lone points round it. */
static Matrix blob_in_ring(size_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Matrix points = matrix_new(count + RING, 2);
    for (size_t i = 0; i < points.rows; i++) {
        const double radius = i < count ? 2 * sqrt(g_rand_double(random)) : 10,
                     turn = i < count ? g_rand_double(random) : (double)(i - count) / RING;
        matrix_row(points, i)[0] = (float)(radius * cos(2 * G_PI * turn));
        matrix_row(points, i)[1] = (float)(radius * sin(2 * G_PI * turn));
    }
    return points;
}

/* The middle of each braille dot, in the widths of a character. */
static GArray *braille_dots(const Canvas *canvas)
{
    static const int rows[] = {0, 1, 2, 0, 1, 2, 3, 3}, columns[] = {0, 0, 0, 1, 1, 1, 0, 1};
    GArray *dots = g_array_new(false, false, sizeof(PlotPoint));
    for (int i = 0; i < canvas->area.width * canvas->area.height * 8; i++) {
        const gunichar character = canvas->glyphs[i / 8].character;
        const int x = i / 8 % canvas->area.width * 2 + columns[i % 8],
                  y = i / 8 / canvas->area.width * 4 + rows[i % 8];
        if (character >> 8 == 0x28 && character >> i % 8 & 1)
            g_array_append_vals(dots, &(PlotPoint){(float)x / 2, (float)y / 2, 0}, 1);
    }
    return dots;
}

TEST(every_lone_point_is_drawn_and_a_ring_stays_round)
{
    g_auto(Matrix) points = blob_in_ring(20000);
    g_autofree float *shades = g_new0(float, points.rows);
    const Camera camera = camera_flat();
    g_autoptr(Plot) plot = cloud_of_matrix(points, shades, &camera);
    for (int size = 0; size < 20; size++) {
        g_autoptr(Canvas) canvas = drawn(plot, 40 + 7 * size, 18 + size * 5 % 23, DISPLAYS[0]);
        g_autoptr(GArray) dots = braille_dots(canvas);
        const PlotPoint *each = (const void *)dots->data;
        float left = INFINITY, right = 0, top = INFINITY, bottom = 0;
        int lone = 0;
        for (size_t i = 0; i < dots->len; i++) {
            left = fminf(left, each[i].x);
            right = fmaxf(right, each[i].x);
            top = fminf(top, each[i].y);
            bottom = fmaxf(bottom, each[i].y);
        }
        for (size_t i = 0; i < dots->len; i++)
            lone += hypotf(2 * each[i].x - left - right, 2 * each[i].y - top - bottom) >
                    0.7 * (right - left);
        assert_int_equal(lone, RING);
        check_near(right - left, bottom - top, 1.01);
    }
}

static double share_of_ink(const Canvas *canvas, Rect part, Ink ink)
{
    double all = 0, own = 0;
    for (int i = 0; i < canvas->area.width * canvas->area.height; i++) {
        const Glyph glyph = canvas->glyphs[i];
        if (rect_contains(part, i % canvas->area.width, i / canvas->area.width)) {
            all += glyph.character != ' ';
            own += glyph.style.ink == ink;
        }
    }
    return own / all;
}

TEST(mixed_points_share_out_their_own_colours_evenly)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Plot) classes = category_plot(2, 0), ramp = category_plot(2, 0);
    plot_set_scale(ramp, "front to back", 0, 1);
    for (int i = 0; i < 20000; i++) {
        const double x = g_rand_double(random), y = g_rand_double(random);
        series_add(classes->series->pdata[0], x, y, g_rand_double(random) < 0.15);
        series_add(ramp->series->pdata[0], x, y, i % 2);
    }
    const Axis axis = {.max = 1};
    for (size_t i = 0; i < G_N_ELEMENTS(DISPLAYS) * 4; i++) {
        g_autoptr(Canvas) canvas = canvas_new(40, 16, DISPLAYS[i / 4]);
        const Rect quarter = {(int)(i % 2) * 20, (int)(i / 2 % 2) * 8, 20, 8};
        raster_draw(canvas, canvas->area, classes, &axis, &axis);
        check_near(share_of_ink(canvas, quarter, INK_SERIES + 1), 0.15, 0.03);
        raster_draw(canvas, canvas->area, ramp, &axis, &axis);
        const double front = share_of_ink(canvas, quarter, INK_RAMP);
        check_near(front, 0.5, 0.05);
        check_near(share_of_ink(canvas, quarter, INK_RAMP + RAMP_INKS - 1), 1 - front, 1e-9);
    }
}

TEST(a_large_cloud_in_colour_has_one_symbol_for_each_category)
{
    g_autoptr(Plot) plot = category_plot(25, 5000);
    g_autofree char *text = text_of_canvas(drawn(plot, 80, 24, DISPLAYS[0]));
    check_drawn(text, "\\A[^▲]*▲[^▲]*▲ kind 2 [^▲]*\\z");
    check_contains(text, "· other");
}

/* Those characters lie at equal steps along a row or a column. */
static void check_even(const Canvas *canvas, gunichar tick)
{
    int count = 0, last = 0, step = 0;
    for (int i = 0; i < canvas->area.width * canvas->area.height; i++) {
        if (canvas->glyphs[i].character != tick)
            continue;
        check(count < 2 || i - last == step, "steps of %d and %d", step, i - last);
        step = i - last;
        last = i;
        count++;
    }
    check(count >= 2, "%d ticks in %dx%d", count, canvas->area.width, canvas->area.height);
}

TEST(ticks_are_evenly_spaced_and_cut_off_no_point)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 600; i++) {
        g_autoptr(Plot) plot = plot_new(g_strdup(""), "x", "y");
        plot->keeps_shape = i % 3 == 0;
        plot->x.is_log = plot->y.is_log = i % 3 == 1;
        const double scale = pow(10, g_rand_double_range(random, -2, 2));
        const Series *series = plot_add(plot, NULL, MARK_LINE, 0);
        for (int j = 0; j < 3; j++)
            series_add(series, scale * exp(j * g_rand_double_range(random, 1, 2)),
                       scale * exp(j * g_rand_double_range(random, 1, 2)), 0);
        g_autoptr(Canvas) canvas = drawn(plot, g_rand_int_range(random, 36, 150),
                                         g_rand_int_range(random, 14, 45), DISPLAYS[0]);
        check_even(canvas, U'┤');
        check_even(canvas, U'┬');
        const TextAxes axes = axes_lay_out(canvas->area, plot);
        g_autoptr(GArray) clips = plot_clips(plot, &axes.x, &axes.y);
        assert_int_equal(clips->len, 0);
    }
}

TEST(ticks_are_in_the_axis_s_unit_and_names_are_thinned)
{
    const Ruler ruler = {.length = 10, .spacing = 4, .gap = 1};
    Ticks ticks = axis_ticks(&(Axis){.max = 1, .unit = 200, .origin = 1e7}, &ruler);
    assert_int_equal(ticks.count, 3);
    assert_string_equal(ticks.at[1].text, "10000100");
    check_near(ticks.at[1].value, 0.5, 1e-9);
    ticks = axis_ticks(&(Axis){.min = -1, .max = 1, .unit = -1}, &ruler);
    check_that(g_str_equal(ticks.at[0].text, "1") && g_str_equal(ticks.at[1].text, "0"));
    g_autoptr(Plot) plot = tile_plot(60);
    ticks = axis_ticks(&plot->y, &ruler);
    assert_int_equal(ticks.count, 10);
    assert_string_equal(ticks.at[9].text, "275");
}

TEST(an_axis_of_whole_numbers_has_no_tick_between_them)
{
    for (int high = 3; high < 40; high++) {
        const Ruler ruler = {.length = 70, .spacing = 4, .gap = 1};
        Axis axis = {.min = 1.95, .max = high + 0.05, .is_whole = true};
        const Ticks smooth = axis_ticks(&axis, &ruler), snapped = axis_snap_ticks(&axis, &ruler, 0);
        check_that(smooth.count >= 2 && snapped.count >= 2);
        for (size_t i = 0; i < smooth.count; i++)
            assert_null(strchr(smooth.at[i].text, '.'));
        for (size_t i = 0; i < snapped.count; i++)
            assert_null(strchr(snapped.at[i].text, '.'));
    }
}

TEST(zooming_and_panning_keep_the_cursor_in_view)
{
    g_auto(Matrix) points = blob_in_ring(100);
    g_autofree float *shades = g_new0(float, points.rows);
    CloudWidget widget = {.camera = camera_flat(), .has_cursor = true, .row = 103};
    for (const char *key = "++++HHHHHHt++++JJJJJJ+++--"; *key; key++) {
        cloud_widget_press(&widget, NULL, *key);
        const Camera camera = cloud_widget_camera(&widget);
        const Projection projection = projection_new(points, NULL, &camera);
        g_autoptr(Plot) plot = cloud_of_matrix(points, shades, &camera);
        cloud_widget_add_cursor(&widget, plot, &projection);
        g_autofree char *text = text_of_canvas(drawn(plot, 40, 18, DISPLAYS[0]));
        check_drawn(text, "◎[\\s\\S]*◎ cursor");
    }
}

TEST(points_have_names_and_a_thumbnail_is_upright)
{
    g_autoptr(Plot) plot = category_plot(2, 2);
    plot_add_label(plot, 0, 0, "고양이");
    g_autofree char *text = text_of_canvas(drawn(plot, 40, 16, DISPLAYS[0]));
    check_drawn(text, "●고양이|고양이●");
    g_autoptr(Plot) corner = thumbnail_plot(g_strdup(""), (float[]){9, 0, 0, 0}, 2);
    g_autofree char *picture = text_of_canvas(drawn(corner, 9, 5, DISPLAYS[2]));
    check_drawn(picture, "\n @@@@    \n @@@@    \n {9}\n {9}\n");
}

TEST(ascii_spells_out_degrees)
{
    g_autoptr(Plot) plot = plot_new(g_strdup("Dot"), "Azimuth (°)", "y");
    plot_set_scale(plot, "Elevation (°)", 0, 1);
    series_add(plot_add(plot, NULL, MARK_DOTS, 0), 0, 0, 0);
    Canvas *canvas = canvas_new(40, 20, DISPLAYS[2]);
    plot_widget_draw(canvas, canvas->area, plot, false);
    g_autofree char *text = text_of_canvas(canvas);
    check_contains(text, "Azimuth (deg) >");
    check_contains(text, "Elevation (deg)");
}

TEST(any_size_of_pane_can_be_drawn)
{
    g_autoptr(GPtrArray) plots = plots_of(line_plot(3, 30), tile_plot(14));
    g_ptr_array_add(plots, category_plot(25, 400));
    for (int size = 0; size < 60 * 25; size += 7) {
        Canvas *canvas = canvas_new(1 + size % 60, 1 + size / 60, DISPLAYS[2]);
        plot_widget_draw(canvas, canvas->area, plots->pdata[size % 3], false);
        g_autofree char *text = text_of_canvas(canvas);
        check(!strchr(text, '?'), "%s", text);
    }
}

RUN_TESTS(CASE(sizes_are_read_or_refused),
          CASE(nothing_runs_off_a_column_and_too_small_a_page_is_refused),
          CASE(styles_differ_in_colour_and_in_symbol),
          CASE(clipped_points_subtitles_and_tiles_show_on_every_display),
          CASE(near_values_share_a_row_wherever_they_fall),
          CASE(every_lone_point_is_drawn_and_a_ring_stays_round),
          CASE(mixed_points_share_out_their_own_colours_evenly),
          CASE(a_large_cloud_in_colour_has_one_symbol_for_each_category),
          CASE(ticks_are_evenly_spaced_and_cut_off_no_point),
          CASE(zooming_and_panning_keep_the_cursor_in_view),
          CASE(points_have_names_and_a_thumbnail_is_upright),
          CASE(an_axis_of_whole_numbers_has_no_tick_between_them),
          CASE(ticks_are_in_the_axis_s_unit_and_names_are_thinned), CASE(ascii_spells_out_degrees),
          CASE(any_size_of_pane_can_be_drawn))
