/* Figures for a paper: their words, colours and numbers. */
#include "report/annotations.h"
#include "report/figure_headings.h"
#include "report/figure_pixels.h"
#include "report/painter.h"
#include "report/score_plots.h"
#include "tests/support/databases.h"
#include "tests/support/shell.h"

#define RUN "earmap run --simulated --subjects 4 --folds 2 --landmarks 16 --figure-format csv "

static Plot *titled(const char *title, const char *subtitle)
{
    Plot *plot = plot_new(g_strdup(title), "x", "y");
    plot_set_subtitle(plot, "%s", subtitle);
    return plot;
}

static const Plot *panel_of(const Headed *headed, size_t index)
{
    return headed->panels->pdata[index];
}

TEST(print_has_only_the_words_that_tell_panels_apart)
{
    g_autoptr(GPtrArray) one = plots_of(titled("Error", "35 subjects"), NULL),
                         two = plots_of(titled("Measured, azimuth 0", "003, Ridge, LEAKED"),
                                        titled("Ridge, azimuth 0", "003, Ridge, LEAKED"));
    g_auto(Headed) alone = headed_new(one, "CIPIC", true),
                   pair = headed_new(two, "simulated", true),
                   slide = headed_new(one, "CIPIC", false);
    check_that(!panel_of(&alone, 0)->title && !panel_of(&alone, 0)->subtitle && !*alone.foot);
    assert_string_equal(panel_of(&pair, 0)->title, "(a) Measured");
    assert_string_equal(panel_of(&pair, 1)->title, "(b) Ridge");
    check_that(strstr(pair.foot, "Simulated") && strstr(pair.foot, "LEAKED"));
    assert_string_equal(panel_of(&slide, 0)->title, "Error");
    assert_string_equal(slide.foot, "Data: CIPIC");
}

/* CIE 1976 L*, from sRGB. */
static double lightness_of(uint32_t rgb)
{
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double luminance = 0;
    for (int i = 0; i < 3; i++) {
        const double level = (rgb >> 8 * i & 0xff) / 255.0;
        luminance +=
            weights[i] * (level < 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return luminance > 0.008856 ? 116 * cbrt(luminance) - 16 : 903.3 * luminance;
}

TEST(colour_maps_change_evenly_in_lightness)
{
    const ColourMap rising[] = {{INK_RAMP, RAMP_INKS}, {INK_HEAT, HEAT_INKS}},
                    diverging = {INK_DIVERGING, DIVERGING_INKS};
    for (int step = 0; step < 10; step++) {
        const double share = step / 10.0;
        for (size_t i = 0; i < G_N_ELEMENTS(rising); i++) {
            const double whole = lightness_of(colour_map_at(rising[i], 1)) -
                                 lightness_of(colour_map_at(rising[i], 0)),
                         rise = lightness_of(colour_map_at(rising[i], share + 0.1)) -
                                lightness_of(colour_map_at(rising[i], share));
            check_near(rise / whole, 0.1, 0.035);
        }
        check_near(lightness_of(colour_map_at(diverging, share)), 95.5 - 76 * fabs(share - 0.5),
                   1.5);
    }
}

/* Arabic letters join, and these two make one narrow sign. */
TEST(text_is_shaped_by_its_script)
{
    g_auto(Painter) painter = painter_for_measuring();
    const double apart = painter_text_width(&painter, "ل") + painter_text_width(&painter, "ا");
    check_between(painter_text_width(&painter, "لا"), 0.3 * apart, 0.9 * apart);
}

TEST(a_dense_cloud_in_pixels_keeps_a_small_class_and_a_lone_point)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Plot) plot = plot_new(g_strdup(""), "", "");
    plot->hides_axes = true;
    plot_set_categories(plot, "health", (const char *[]){"well", "sick", "lone"}, 3);
    const Series *dots = plot_add(plot, NULL, MARK_DOTS, 0);
    for (int i = 0; i < 70000; i++)
        series_add(dots, g_rand_double(random), g_rand_double(random), i >= 59500);
    series_add(dots, 2, 2, SERIES_INKS);
    cairo_surface_t *image = plot_as_pixels(plot, (PixelSpace){400, 400, 18, PAPER_WHITE});
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(image);
    double well = 0, sick = 0, lone = 0;
    for (int i = 0; i < 400 * 400; i++) {
        well += (pixels[i] & 0xffffff) == PALETTE[category_ink(0)].rgb;
        sick += (pixels[i] & 0xffffff) == PALETTE[category_ink(1)].rgb;
        lone += (pixels[i] & 0xffffff) == PALETTE[INK_GREY].rgb;
    }
    cairo_surface_destroy(image);
    check_near(sick / (sick + well), 0.15, 0.015);
    check_between(lone, 4, 40);
}

TEST(methods_in_one_plot_differ_in_style)
{
    g_autoptr(Plot) plot = plot_new(g_strdup("All"), "x", "y");
    plot_add_method(plot, NULL, MARK_LINE, "mine");
    plot_add_method(plot, NULL, MARK_LINE, ROW_OWN_EARS);
    for (size_t i = 0; method_at(i); i++) {
        const Series *series = plot_add_method(plot, NULL, MARK_LINE, method_at(i)->choice.name);
        for (size_t j = 0; j + 1 < plot->series->len; j++) {
            const Series *other = plot->series->pdata[j];
            check(other->ink != series->ink || (i >= 16 && other->symbol != series->symbol), "%s",
                  method_at(i)->choice.name);
        }
    }
}

/* The mean of a column, counted from the last, over the rows that match. */
static double mean_in(const char *file, const char *pattern, int from_last)
{
    g_autofree char *text = shell_output(
        "awk -F, '/%s/ { sum += $(NF - %d); n++ } END { print n ? sum / n : \"nan\" }' %s", pattern,
        from_last, file);
    return g_ascii_strtod(text, NULL);
}

TEST(a_figure_s_subject_ear_and_direction_are_chosen_and_left_is_positive)
{
    g_autoptr(json_t) json = shell_json(
        RUN
        "--conditions dtf-pca --regressor ridge --budget --format json --coordinates points.csv "
        "--figures left --figure-subject 3 --figure-direction 90:0");
    shell_do(RUN
             "--conditions ridge --figures right --figure-subject SIMULATED_003 --figure-ear right "
             "--figure-direction 80:0; test ! -e left/dtf-pca-network.csv");
    const double near_db =
                     mean_in("left/dtf-pca-spectrum.csv",
                             "azimuth 80, elevation 0; .*_003, left ear.*fold 2.*Measured", 1),
                 far_db = mean_in("right/ridge-spectrum.csv",
                                  "azimuth 80, .*_003, right ear.*Measured", 1);
    check_between(near_db - far_db, 5, 40);
    check_near(mean_in("left/budget.csv", "DTF-PCA,own", 2),
               number_at(json, "results/dtf-pca/budget_db/own_place"), 1e-4);
    /* The points' own azimuths give the correlation in the figure. */
    g_autofree char *texts = shell_output(
        "awk -F, '$2 == \"left\" { n++; x += $3; y += $5; xx += $3^2; yy += $5^2; xy += $3 * $5 } "
        "END "
        "{ printf \"%%.2f\", (n*xy - x*y) / sqrt((n*xx - x^2) * (n*yy - y^2)) }' points.csv; " RUN
        "--conditions dtf-pca --regressor ridge --figures first >/dev/null; "
        "sed -n 's/^\"Component 1, r = \\([^;]*\\);.*left ear.*/ \\1/p' "
        "first/dtf-pca-components.csv | uniq");
    g_auto(GStrv) correlations = g_strsplit(g_strchomp(texts), " ", 0);
    assert_string_equal(correlations[0], correlations[1]);
    check_that(fabs(g_ascii_strtod(texts, NULL)) > 0.2);
    check_refused(2, "simulated_001 and simulated_002",
                  RUN "--conditions ridge --only-fold 1 --figures f --figure-subject 3");
    check_refused(2, "90:0", RUN "--figures f --figure-direction left");
    check_refused(2, "--figure-ear needs", RUN "--figure-ear right");
}

TEST(predictions_that_lack_the_first_subject_are_plotted_for_the_next)
{
    g_autofree char *text = shell_output(
        "earmap run --simulated --subjects 4 --folds 2 --conditions ridge --predictions files "
        ">/dev/null; "
        "rm files/ridge/simulated_001.sofa; earmap score files/ridge --simulated --figures some "
        "--figure-format csv >/dev/null; grep -c 'simulated_002.*\",scored,' "
        "some/scored-spectrum.csv");
    assert_string_equal(text, "172\n");
}

TEST(across_laboratories_no_plot_shows_the_level_offset)
{
    write_database("home", (Laboratory){.count = 5});
    write_database("loud", (Laboratory){.first = 5, .count = 2, .level_db = 30});
    shell_do("earmap run --data home --test-on loud --conditions ridge --figures far "
             "--figure-format csv");
    const char *const errors[] = {"far/score.csv", "far/bands.csv", "far/azimuth.csv",
                                  "far/elevation.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        check_between(mean_in(errors[i], ",Ridge,", 2), 0.01, 8);
    check_between(mean_in("far/subjects.csv", ",Ridge,", 1), 0.01, 8);
    check_near(mean_in("far/ridge-notches.csv", "^.Ridge", 1),
               mean_in("far/ridge-notches.csv", "^.Measured", 1), 3);
}

TEST(a_sweep_s_figure_counts_the_subjects_that_were_scored)
{
    g_autofree char *text = shell_output("earmap sweep --simulated --subjects 6 --folds 3 "
                                         "--only-fold 1 --conditions intra-pca --regressor "
                                         "direction --dims 2,3 --seed 1,2 --figures sweep "
                                         "--figure-format csv >/dev/null; cat sweep/*.csv");
    check_contains(text, "2 subjects, both ears, fold 1 of 3");
}

RUN_TESTS(CASE(print_has_only_the_words_that_tell_panels_apart),
          CASE(colour_maps_change_evenly_in_lightness), CASE(text_is_shaped_by_its_script),
          CASE(a_dense_cloud_in_pixels_keeps_a_small_class_and_a_lone_point),
          CASE(methods_in_one_plot_differ_in_style),
          CASE(a_figure_s_subject_ear_and_direction_are_chosen_and_left_is_positive),
          CASE(predictions_that_lack_the_first_subject_are_plotted_for_the_next),
          CASE(across_laboratories_no_plot_shows_the_level_offset),
          CASE(a_sweep_s_figure_counts_the_subjects_that_were_scored))
