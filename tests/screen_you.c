/* The You view of the real program, in tmux. */
#include "datasets/locate.h"
#include "tests/support/databases.h"
#include "tests/support/room.h"
#include "tests/support/tmux.h"

#define QUICK " --subjects 4 --folds 2 --conditions ridge"

TEST(the_form_changes_the_prediction_and_writes_a_file)
{
    tmux_start(80, 24, "earmap --simulated" QUICK);
    tmux_expect("finished");
    tmux_keys("7 j j Enter");
    tmux_type("195");
    tmux_expect("cannot be 195");
    tmux_type("17,5");
    g_autofree char *small =
        tmux_await_group("head depth +17\\.5[\\s\\S]*neck width([\\s\\S]*)Your left ear");
    tmux_keys("Enter");
    tmux_type("23");
    g_autofree char *large = tmux_await_group("nothing is promised[\\s\\S]*head depth "
                                              "+23\\.0[\\s\\S]*neck width([\\s\\S]*)Your left ear");
    assert_string_not_equal(small, large);
    tmux_keys("w Enter");
    tmux_expect("Wrote you.sofa");
    shell_do("earmap info you.sofa | grep -q 1666");
}

static void record_with_one_slip(void)
{
    g_autofree char *path = real_data("cipic/standard_hrir_database/subject_061/hrir_final.mat");
    g_autoptr(Responses) all = locate_read_file(path, NULL),
                         seven = at_ear_level(&LIVING_ROOM, all);
    seven->directions[1] = direction_from_spherical(300, 0);
    write_recordings(seven, "takes");
}

TEST(measurements_are_shown_and_give_what_the_command_gives)
{
    link_cipic("few", "0[0-2]?");
    record_with_one_slip();
    write_text("takes/bad.csv", "file,azimuth,elevation\nabsent.wav,0,0\n");
    g_autoptr(json_t) report = shell_json("earmap personalize --data few --measured takes/list.csv "
                                          "--for hesuvi -o command.wav --format json");
    tmux_start(80, 24, "earmap --data few" QUICK);
    tmux_expect("finished");
    tmux_keys("7 ] O");
    tmux_type("takes/bad.csv");
    tmux_expect("absent\\.wav");
    tmux_keys("O");
    tmux_type("takes/list.csv");
    tmux_expect("Measurements: 6 of 7[\\s\\S]*exchanged +300[\\s\\S]*Before.*After");
    g_autofree char *expected_db = tmux_await_group("Held-out subjects: (\\d\\.\\d\\d)");
    check_near(g_ascii_strtod(expected_db, NULL),
               number_at(report, "results/personalized/expected_sd_db"), 0.006);
    tmux_keys("j");
    tmux_expect("ears exchanged");

    tmux_keys("e Enter");
    tmux_expect("Wrote you.csv");
    shell_do("grep -q '^exchanged,300,0,' you.csv");
    tmux_keys("w C-u");
    tmux_type("view.wav");
    tmux_expect("Wrote view.wav");
    shell_do(
        "for name in view command; do ffmpeg -nostdin -v error -i $name.wav -f f32le $name.raw; "
        "done; cmp view.raw command.raw");
}

TEST(a_database_that_also_trains_does_so_here_too)
{
    write_database("home", (Laboratory){.count = 4});
    write_database("away", (Laboratory){.first = 4, .count = 4});
    write_text("me.csv", "x3\n23\n");
    shell_do("earmap personalize --data home --anthro me.csv --for hesuvi -o alone.wav && earmap "
             "personalize --data home --also-train away --anthro me.csv --for hesuvi -o both.wav");
    tmux_start(80, 24, "earmap --data home --also-train away" QUICK);
    tmux_expect("finished");
    tmux_keys("7 j j Enter");
    tmux_type("23");
    tmux_expect("Your left ear");
    tmux_keys("w C-u");
    tmux_type("shown.wav");
    tmux_expect("Wrote shown.wav");
    shell_do("for name in shown alone both; do ffmpeg -y -nostdin -v error -i $name.wav -f f32le "
             "$name.raw; done; cmp shown.raw both.raw && ! cmp shown.raw alone.raw");
}

RUN_TESTS(SCREEN_CASE(a_database_that_also_trains_does_so_here_too),
          SCREEN_CASE(the_form_changes_the_prediction_and_writes_a_file),
          SCREEN_CASE(measurements_are_shown_and_give_what_the_command_gives))
