/* A name's ending and the file's content agree. */
#include "tests/support/shell.h"

#define SAVE "earmap sparse --simulated --subjects 4 --methods mean --measurements 3 --save"

TEST(a_run_is_not_saved_under_another_formats_ending)
{
    write_text("me.csv", "x1,15\n");
    check_refused(2, "ends in .json", SAVE " me.csv");
    check_refused(2, "ends in .json", SAVE " plot.SVG");
    g_autofree char *kept = read_text("me.csv");
    assert_string_equal(kept, "x1,15\n");
    g_autoptr(json_t) saved = shell_json("! ls plot.SVG && " SAVE " run.1 && cat run.1");
    assert_string_equal(json_string_value(json_at(saved, "command")), "sparse");
}

RUN_TESTS(CASE(a_run_is_not_saved_under_another_formats_ending))
