/* The Learn view and its lessons on the real program, in tmux. */
#include "tests/support/tmux.h"
#include "tui/learn/pages.h"

#define BRAILLE "[\\x{2801}-\\x{28ff}]"
#define ANY "[\\s\\S]*"

static void open_learn(int width, int height)
{
    tmux_start(width, height, "earmap learn --simulated");
    tmux_expect("\\[Points\\]" ANY BRAILLE ANY "800 points");
}

static void command(const char *text)
{
    tmux_keys(":");
    tmux_type(text);
}

static void open_file(const char *path)
{
    tmux_keys("O C-u");
    tmux_type(path);
}

static void export_as(const char *path)
{
    tmux_keys("e C-u");
    tmux_type(path);
    g_autofree char *pattern = g_strconcat("Wrote ", path, NULL);
    tmux_expect(pattern);
}

/* Points 100 apart on a line, far from the origin. The first 20 are of one kind. */
static void write_line(void)
{
    shell_do("awk 'BEGIN { print \"kind,x,y\"; for (i = 0; i < 41; i++) print (i < 20 ? \"low\" : "
             "\"high\") \",\" 7000.5 + 60 * i \",\" 80 * i }' >line.csv");
}

TEST(k_changes_the_graph_and_every_method_has_a_picture)
{
    open_learn(80, 24);
    tmux_keys("'(' '(' '(' '(' '(' '(' '(' '('");
    tmux_expect("\\[Graph\\]" ANY "K = 2 gives" ANY "fell\\s+into\\s+\\d+\\s+connected");
    command("page All");
    tmux_expect("No LTSA" ANY "'k' cannot be 2");
    tmux_keys("')' ')' ')' ')' ')' ')' ')' ')' m");
    tmux_expect("Isomap, K 10.*PCA" ANY
                "= (1\\.00|0\\.99)\\s+and\\s+0\\.9\\d\\s+for\\s+Isomap,\\s+0\\.[0-5]");
    for (size_t i = 1; i <= choice_count(embedder_choice); i++) {
        tmux_keys("m");
        g_autofree char *pattern =
            g_strconcat("━ ", embedder_choice(i % choice_count(embedder_choice))->label,
                        ".*\n?.*trust [01]\\.\\d{3} ", ANY, BRAILLE, NULL);
        tmux_expect(pattern);
    }
    tmux_keys("P ')'");
    tmux_expect("Isomap, K 11.*Isomap, K 10");
    command("swap");
    tmux_expect("Isomap, K 10.*Isomap, K 11");
    command("page Shepard");
    tmux_keys("v");
    tmux_expect("geodesics, r\\^2 is\\s+(1\\.000|0\\.99\\d)");
    tmux_keys("]");
    tmux_expect("estimated at [12]\\.\\d" ANY "d = 2 for the left");
}

TEST(tsne_pauses_and_steps_and_ends_where_embed_does)
{
    open_learn(80, 24);
    write_line();
    open_file("line.csv");
    command("method t-sne");
    command("page Embedding");
    tmux_expect("t-SNE, perplexity 13.33");
    tmux_keys("E");
    tmux_expect("p plays it again");
    tmux_keys(", ,");
    tmux_expect("Iteration 740 of 750, paused");
    tmux_keys(".");
    tmux_expect("Iteration 745 of 750, paused");
    tmux_keys("p");
    tmux_expect("p plays it again");
    export_as("shown.csv");
    g_autofree char *shown = shell_output("cut -d, -f1-3 shown.csv"),
                    *printed = shell_output("earmap embed line.csv --method tsne");
    assert_string_equal(shown, printed);
    tmux_keys("p");
    tmux_expect("Iteration [1-5]\\d\\d of 750: p pauses");
    tmux_keys("Escape");
    tmux_expect("of 750, paused");
}

TEST(a_file_keeps_its_size_units_and_labels)
{
    open_learn(160, 50);
    write_line();
    open_file("none.csv");
    tmux_expect("no plain file called none.csv");
    open_file("line.csv");
    tmux_expect("Points +.?41" ANY " 8000 " ANY "kind +. high +. low" ANY
                "41 points with 2 coordinates");
    tmux_keys("] ]");
    tmux_expect("4000 in a straight line");
    tmux_keys("m /");
    tmux_type("20");
    tmux_expect(
        "◎.*◎" ANY "-2000 .* 2000 " ANY
        "Row 20, kind=low, x=8140.5, y=1520. True neighbours: rows (19, 21|21, 19), .*; 5 of the");
    tmux_keys("c");
    tmux_expect("Colour +misplacement" ANY "true neighbours lost");
    command("standardize on");
    tmux_expect("\\[x\\] Standardize" ANY " -2 .* 2 ");
    tmux_keys("e C-u");
    tmux_type("line.csv");
    tmux_expect("type another name");
    tmux_keys("Escape");
    tmux_expect("T lessons");

    shell_do("echo high,9460.5,3280 >>line.csv");
    open_file("line.csv");
    tmux_expect("Points +.?42");
}

TEST(a_search_is_exported_and_isolated)
{
    write_line();
    tmux_start(80, 24, "earmap line.csv");
    tmux_expect("41 points with 2 coordinates");
    command("find LOW");
    tmux_expect("'LOW' finds 20 of 41 points");
    export_as("found.csv");
    g_autofree char *found = shell_output("cut -d, -f1 found.csv | uniq -c | xargs");
    assert_string_equal(found, "1 kind 20 low\n");
    tmux_keys("I");
    tmux_expect("20 points, K = 10, only 'LOW'");
    tmux_keys("I");
    tmux_expect("41 points, K = 10\\.");
    command("find row 30");
    tmux_expect("Row 30, kind=high");
    tmux_keys("I");
    tmux_expect("21 points, K = 10, only 'kind=high'");
    command("find row 30");
    tmux_expect("Row 30, kind=high, x=8740.5");
    command("find cat");
    tmux_expect("No point has the label");
}

TEST(few_points_have_names_and_new_ones_are_placed)
{
    write_text(
        "km.csv",
        ",Ayr,Bath,Cork,Deal\nAyr,0,30,50,40\nBath,30,0,40,50\nCork,50,40,0,30\nDeal,40,50,30,0\n");
    write_text("new.csv", "town,Deal,Cork,Bath,Ayr\nMid,25,25,25,25\n");
    tmux_start(80, 24, "earmap learn km.csv --method mds --metric precomputed --k 3 --simulated");
    tmux_expect("(?=" ANY "Ayr)(?=" ANY "Cork)" ANY "\\[Embedding\\]");
    command("transform new.csv");
    tmux_expect("\\[Placing\\]" ANY "Mid");
    export_as("placed.csv");
    g_autofree char *placed =
        shell_output("awk -F, 'NR > 1 { printf \"%%s %%.2f\", $1, $2 * $2 + $3 * $3 }' placed.csv");
    assert_string_equal(placed, "Mid 0.00");
    /* Its K is not the study's. */
    tmux_keys("1");
    tmux_expect("Neighbours +auto");
}

TEST(the_cursor_shows_a_curve_and_stays_in_view)
{
    shell_do("awk 'BEGIN { for (i = 0; i < 60; i++) for (j = 0; j < 20; j++) printf \"%%.3f%%s\", "
             "sin(i / 20 + j / 5), j < 19 ? \",\" : \"\\n\" }' >waves.csv");
    tmux_start(80, 24, "earmap learn waves.csv --header no");
    tmux_expect("60 points with 20 coordinates");
    tmux_keys("Enter + + + + + + + +");
    tmux_expect("(?=" ANY "◎" ANY "◎ cursor)" ANY "this row" ANY
                "Row 1, column 1=0\\. True neighbours: rows 2, 3");
}

TEST(every_page_exports_what_it_shows)
{
    enum { SCORES = 6 }; /* it has no plot */
    static const char *const pages[][2] = {
        {"41 points", "kind,x,y,data"},
        {"K = 10 gives", "from,to,length,data"},
        {"in a straight", "from,to,length,data"},
        {"Components 1", "component,share"},
        {"accuracy for 'kind'", "kind,isomap1,isomap2,pca1,pca2,data"},
        {"most trustworthy", "kind,isomap1,isomap2,pca1,pca2,lle1"},
        {"most trustworthy", "Method,Trust,Continuity"},
        {"r\\^2 is", "method,kind,from,to,distance,embedded"},
        {"Nine\\s+tenths", "Method,d,Trustworthiness"},
        {"Placed afterwards", "kind,isomap1,isomap2,data"}};
    open_learn(80, 24);
    write_line();
    open_file("line.csv");
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *table = g_strdup_printf("%zu.csv", i),
                        *plot = g_strdup_printf("%zu.svg", i);
        g_autofree char *pattern = g_strconcat("\\[", PAGES[i].name, "\\]" ANY, pages[i][0], NULL);
        tmux_expect(pattern);
        export_as(table);
        g_autofree char *header = shell_output("head -1 %s", table);
        check_contains(header, pages[i][1]);
        if (i != SCORES)
            export_as(plot);
        tmux_keys("]");
    }
    g_autofree char *length =
        shell_output("awk -F, 'NR > 1 { sum += $3 } END { printf \"%%.0f\", sum }' 2.csv");
    assert_string_equal(length, "4000");
}

/* What each step must find. Only the figures of the toys are known beforehand. */
static const char *const FINDINGS[] = {
    "800 points",
    "K = 3 gives",
    "19\\.\\d in a straight line, and 9\\d\\.\\d",
    "have 9\\d\\.\\d%",
    "1\\.00 and 0\\.9\\d for Isomap, 0\\.[0-4]",
    "0\\.[0-5]\\d and 0\\.\\d\\d for the left, 1\\.00",
    "fell into \\d+ connected",
    NULL,
    "1\\.00 and 1\\.00 for LTSA",
    "(1\\.000|0\\.99\\d) for Isomap and 0\\.[0-8]",
    "for Isomap, 1\\.00 and 1\\.00 for LTSA",
    "0\\.9\\d for Isomap, 0\\.9\\d and 0\\.[01]\\d for LTSA",
    "0\\.[01]\\d for Laplacian",
    "most trustworthy is",
    NULL,
    "800 points",
    "is [56]\\.\\d times the narrowest, and looks 1\\.\\d for t-SNE and [56]",
    "narrowest, and looks 1\\.\\d for UMAP",
    "narrowest, and looks 1\\.\\d for t-SNE and 2\\.\\d for Isomap",
    "for the left, 1\\.00 and 0\\.9\\d for the right",
    "0\\.[0-8]\\d\\d for t-SNE and 0\\.99",
    NULL,
    "256 dimensions",
    "1\\.00 and 0\\.9\\d for Isomap",
    "d = 2 for Isomap",
    "true neighbours lost",
    NULL,
    "Placed afterwards",
    "Placed afterwards",
    "Placed afterwards",
    NULL,
    "has \\d+ connected",
    "has 4 connected",
    "has 2 connected",
    "has 1 connected",
    "SD: Intra-ISO \\d",
    "Isomap has an SD of \\d",
    NULL,
    "(1\\.00|0\\.[89]\\d) with equal lengths",
    "Ridge \\d\\.\\d\\d, Mean \\d",
    "quadrant errors from \\d+\\.\\d% to \\d",
    "0\\.00 dB \\(leaked\\)",
    "error is \\d+\\.\\d\\d dB, and",
    NULL};

TEST(each_lesson_runs_to_its_end)
{
    tmux_start(80, 24, "earmap --simulated --subjects 4 --folds 2 --conditions none");
    tmux_expect("finished");
    tmux_keys("6 T Enter");
    for (size_t i = 0; i < G_N_ELEMENTS(FINDINGS); i++) {
        g_autoptr(GString) pattern = g_string_new(FINDINGS[i] ? FINDINGS[i] : "choose a lesson");
        g_string_replace(pattern, " ", "\\s+", 0);
        g_autofree char *screen = tmux_await(FINDINGS[i] ? "next step|p pauses" : "Lessons");
        if (strstr(screen, "p pauses"))
            tmux_keys("E");
        tmux_expect(pattern->str);
        g_autofree char *before = tmux_await_group("\\n(.*)\\n");
        g_autofree char *heading = g_regex_escape_string(before, -1),
                        *gone = g_strdup_printf("\\A.*\\n(?!%s)", heading);
        tmux_keys("]");
        tmux_expect(gone);
    }
}

TEST(the_key_bar_has_only_the_keys_of_the_page)
{
    open_learn(200, 24);
    tmux_expect(
        "T lessons  m method  d shape  O open  Enter cursor  t 3-D .* c colour  / find  +Tab");
    command("page Shepard");
    tmux_expect("m method  v variant  d shape  O open  b beside  P pin  +Tab");
}

TEST(a_lesson_leaves_its_picture_on_the_workbench)
{
    open_learn(80, 24);
    tmux_keys("T Enter ] ] ] ] ] ]");
    tmux_expect("Too few neighbours" ANY "K\\s+=\\s+2\\s+gives");
    tmux_keys("T ')'");
    tmux_expect("\\[Graph\\]" ANY "K = 3 gives");
    /* A step about ears leaves none. */
    tmux_keys("T Up Enter");
    tmux_expect("A picture without data");
    tmux_keys("T");
    tmux_expect("choose a lesson");
    tmux_keys("T");
    tmux_expect("\\[Points\\]" ANY "800 points, K = 10");
}

RUN_TESTS(SCREEN_CASE(k_changes_the_graph_and_every_method_has_a_picture),
          SCREEN_CASE(tsne_pauses_and_steps_and_ends_where_embed_does),
          SCREEN_CASE(a_file_keeps_its_size_units_and_labels),
          SCREEN_CASE(a_search_is_exported_and_isolated),
          SCREEN_CASE(few_points_have_names_and_new_ones_are_placed),
          SCREEN_CASE(the_cursor_shows_a_curve_and_stays_in_view),
          SCREEN_CASE(every_page_exports_what_it_shows), SCREEN_CASE(each_lesson_runs_to_its_end),
          SCREEN_CASE(the_key_bar_has_only_the_keys_of_the_page),
          SCREEN_CASE(a_lesson_leaves_its_picture_on_the_workbench))
