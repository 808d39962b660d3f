/* Tab in a prompt for a file. */
#include "tui/widgets/path_completion.h"

#include "tests/support/test.h"

static void check_completion(const char *typed, const char *expected, unsigned candidates)
{
    g_autoptr(GString) text = g_string_new(typed);
    g_autoptr(GPtrArray) names = path_complete(text);
    assert_string_equal(text->str, expected);
    assert_int_equal(names->len, candidates);
}

TEST(a_path_grows_as_far_as_the_files_agree)
{
    g_autofree char *here = g_get_current_dir();
    g_setenv("HOME", here, true);
    assert_int_equal(g_mkdir_with_parents("my data", 0700), 0);
    write_text("my data/café.csv", "");
    write_text("my data/cafè.csv", "");
    write_text("my data/.hidden", "");
    check_completion("my", "my data/", 1);
    check_completion("my data/", "my data/caf", 2);
    check_completion("my data/café", "my data/café.csv", 1);
    check_completion("my data/.", "my data/.hidden", 1);
    check_completion("~/my", "~/my data/", 1);
    check_completion("nowhere/x", "nowhere/x", 0);
}

RUN_TESTS(CASE(a_path_grows_as_far_as_the_files_agree))
