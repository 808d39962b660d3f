/* The examples in the manual: every line that starts with "$ " in a console block must succeed. */
#include "tests/support/shell.h"

#include <stdlib.h>

static size_t run_examples(const char *path)
{
    g_autofree char *text = read_text(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *folder = g_path_get_basename(path);
    size_t count = 0;
    bool is_in_console = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "```"))
            is_in_console = strcmp(*line, "```console") == 0;
        if (is_in_console && g_str_has_prefix(*line, "$ ")) {
            shell_do("set -e; mkdir -p %s; cd %s; %s", folder, folder, *line + 2);
            count++;
        }
    }
    return count;
}

TEST(every_example_runs)
{
    link_cipic("few", "003|01?|02?");
    g_autofree char *few = g_canonicalize_filename("few", NULL),
                    *pages =
                        shell_output("ls \"$EARMAP_SOURCE\"/*.md \"$EARMAP_SOURCE\"/docs/*.md"),
                    *prompts = shell_output(
                        "cd \"$EARMAP_SOURCE\" && cat *.md docs/*.md | grep -c '^\\$ '");
    g_setenv("EARMAP_DATA", few, true);
    g_auto(GStrv) paths = g_strsplit(g_strchomp(pages), "\n", -1);
    size_t count = 0;
    for (char **path = paths; *path; path++)
        count += run_examples(*path);
    assert_int_equal(count, strtoul(prompts, NULL, 10));
}

TEST(every_link_leads_to_a_file)
{
    g_autofree char *broken = shell_output(
        "cd \"$EARMAP_SOURCE\" && for page in *.md docs/*.md; do "
        "grep -o '](\\([^):#]*\\)[)#]' $page | sed 's/^](//; s/.$//' | while read -r link; do "
        "test -e \"$(dirname $page)/$link\" || echo \"$page: $link\"; done; done");
    assert_string_equal(broken, "");
}

RUN_TESTS(CASE(every_example_runs), CASE(every_link_leads_to_a_file))
