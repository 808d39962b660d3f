/* The LAP challenge's protocol: its layouts, and its scores in study 2 and through files. */
#include "experiment/protocol.h"
#include "datasets/locate.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

/* The challenge's own: eleven rings of 72, and the top. They are listed ring by ring. */
static Direction *challenge_grid(size_t *count)
{
    static const double elevations_deg[] = {75, 60, 45, 30, 20, 10, 0, -10, -20, -30, -45};
    *count = 72 * G_N_ELEMENTS(elevations_deg) + 1;
    Direction *directions = g_new(Direction, *count);
    directions[0] = direction_from_spherical(0, 90);
    for (size_t i = 0; i + 1 < *count; i++)
        directions[i + 1] = direction_from_spherical(5 * (double)(i % 72), elevations_deg[i / 72]);
    return directions;
}

static void check_layout(const Cohort *cohort, size_t count, size_t length, const char *start)
{
    g_autoptr(GArray) chosen = lap_directions(cohort, count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < chosen->len; i++) {
        const Direction at = cohort->directions[g_array_index(chosen, uint32_t, i)];
        g_string_append_printf(text, "%g:%g ", direction_azimuth_deg(at),
                               direction_elevation_deg(at));
    }
    assert_int_equal(chosen->len, length);
    check(g_str_has_prefix(text->str, start), "%s", text->str);
}

TEST(the_layouts_are_the_challenges_and_shrink_on_a_coarse_grid)
{
    Cohort cohort = {0};
    g_autofree Direction *directions = cohort.directions = challenge_grid(&cohort.direction_count);
    check_layout(&cohort, 3, 3, "0:0 90:0 0:90 ");
    check_layout(&cohort, 5, 5, "0:0 45:0 315:0 0:45 0:-45 ");
    check_layout(&cohort, 19, 19, "0:90 0:-45 60:-45 120:-45 180:-45 240:-45 300:-45 0:0 60:0 ");
    check_layout(&cohort, 100, 100, "0:-45 0:45 5:0 10:-30 10:60 15:20 ");

    cohort.directions = directions + 1;
    cohort.direction_count = 72;
    check_layout(&cohort, 5, 3, "0:75 45:75 315:75 ");
    check_layout(&cohort, 100, 72, "0:75 5:75 ");
}

/* Writes the directions of a layout to a file. */
static void write_layout(const char *source, size_t count, const char *path)
{
    g_autoptr(Responses) whole = locate_read_file(source, NULL);
    check(whole, "cannot read %s", source);
    const Cohort cohort = {.directions = whole->directions,
                           .direction_count = whole->direction_count};
    g_autoptr(GArray) chosen = lap_directions(&cohort, count);
    g_autoptr(Responses) part = responses_select(whole, (const void *)chosen->data, chosen->len);
    write_sofa(path, part, SOFA_PLAIN);
}

/* Each count alone is a second way to the same figures. */
TEST(every_count_has_its_own_layout_and_the_challenges_scores)
{
    static const char *const keys[] = {"sd_db", "lsd_db", "ild_error_db", "itd_error_us"};
    const char *command =
        "earmap sparse --simulated --subjects 3 --protocol lap --methods mean,knn --format json";
    g_autoptr(json_t) all = shell_json("%s", command),
                      alone = shell_json("%s --measurements 5", command);
    g_autoptr(json_t) given =
        shell_json("earmap sparse --simulated --subjects 3 --metrics all --methods knn --format "
                   "json --directions 0:0,45:0,315:0,0:45,0:-45");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const double five = number_at(all, "results/knn/%s/5", keys[i]);
        check_near(number_at(alone, "results/knn/%s/5", keys[i]), five, 1e-6);
        check_near(number_at(all, "results/mean/%s/3", keys[i]),
                   number_at(all, "results/mean/%s/100", keys[i]), 1e-6);
        check_between(number_at(all, "results/knn/%s/100", keys[i]), 0, five);
        if (i > 0)
            check_near(number_at(given, "results/knn/%s/5", keys[i]), five, 1e-4);
    }
}

/* The far ear of this listener rings before the sound arrives. */
TEST(a_ringing_listener_gets_sane_time_differences_from_a_few_directions)
{
    g_autofree char *truth = real_data("sofa/listen_1004_ringing.sofa");
    link_cipic("few", "003|01[0-2]|02[01]");
    for (size_t count = 5; count <= 19; count += 14) {
        write_layout(truth, count, "measured.sofa");
        shell_do("earmap personalize --for analysis --data few --measured measured.sofa -o "
                 "out.sofa --force");
        g_autoptr(json_t) scores = shell_json("earmap compare '%s' out.sofa --format json", truth);
        check_between(number_at(scores, "itd_error_us"), 0, 35);
    }
}

RUN_TESTS(CASE(the_layouts_are_the_challenges_and_shrink_on_a_coarse_grid),
          CASE(every_count_has_its_own_layout_and_the_challenges_scores),
          CASE(a_ringing_listener_gets_sane_time_differences_from_a_few_directions))
