/* The Learn view and its lessons on the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --conditions none"
#define BRAILLE "[\\x{2801}-\\x{28ff}]"
#define ANY "[\\s\\S]*"

static void open_learn(int width, int height)
{
    tmux_start(width, height, SMALL);
    tmux_expect("finished");
    tmux_keys("6");
    tmux_expect("\\[Points\\]" ANY BRAILLE ANY "800 points");
}

static void open_file(const char *path)
{
    tmux_keys("o C-u");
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
    tmux_keys("[ [ [ [ [ [ [ [");
    tmux_expect("\\[Graph\\]" ANY "K = 2 gives" ANY "fell\\s+into\\s+\\d+\\s+pieces");
    tmux_keys("g");
    tmux_expect("No LTSA" ANY "'k' cannot be 2");
    tmux_keys("] ] ] ] ] ] ] ] m");
    tmux_expect("Isomap, K 10.*PCA" ANY
                "= (1\\.00|0\\.99)\\s+and\\s+0\\.9\\d\\s+for\\s+Isomap,\\s+0\\.[0-5]");
    const char *const titles[] = {
        "PCA.*PCA",  "LLE, K 10", "LTSA, K 10", "eigenmaps, K 10", "t-SNE, perplexity 30",
        "UMAP, K 10"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        tmux_keys("m");
        g_autofree char *pattern =
            g_strconcat(titles[i], ".*\n trust [01]\\.\\d{3} ", ANY, BRAILLE, NULL);
        tmux_expect(pattern);
    }
    tmux_keys("m y ]");
    tmux_expect("Isomap, K 11.*Isomap, K 10");
    tmux_keys("x");
    tmux_expect("Isomap, K 10.*Isomap, K 11");
    tmux_keys("v v");
    tmux_expect("geodesics, r\\^2 is\\s+(1\\.000|0\\.99\\d)");
    tmux_keys("Space");
    tmux_expect("d = 2 for the left");
}

TEST(tsne_pauses_and_steps_and_ends_where_embed_does)
{
    open_learn(80, 24);
    write_line();
    open_file("line.csv");
    tmux_keys("m M M");
    tmux_expect("t-SNE, perplexity 30, at \\d+");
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
    tmux_keys("C-u");
    tmux_type("line.csv");
    tmux_expect("Points +41" ANY " 8000 " ANY "kind +● high +■ low" ANY
                "41 points in 2 dimensions");
    tmux_keys("Space Space");
    tmux_expect("4000 in a straight line");
    tmux_keys("m /");
    tmux_type("20");
    tmux_expect("◎.*◎" ANY "-2000 .* 2000 " ANY
                "Row 20, kind low. True neighbours: rows (19, 21|21, 19), .*; 5 of them");
    tmux_keys("c");
    tmux_expect("Colour +x" ANY "Row 20, kind low, x 8140.5");
    tmux_keys("z");
    tmux_expect("\\[x\\] Standardize" ANY " -2 .* 2 ");
    tmux_keys("e C-u");
    tmux_type("line.csv");
    tmux_expect("type another name");
    tmux_keys("Escape");
    tmux_expect("Space next");

    shell_do("echo high,9460.5,3280 >>line.csv");
    tmux_keys("z");
    tmux_expect("Points +42");
    tmux_keys("5");
    tmux_expect("\\[5 Runs\\]");
    shell_do("echo high,9520.5,3360 >>line.csv");
    tmux_keys("6");
    tmux_expect("Points +43");
}

TEST(every_page_exports_what_it_shows)
{
    enum { SCORES = 6 }; /* it has no plot */
    static const char *const pages[][2] = {
        {"41 points", "kind,x,y,data"},
        {"K = 10 gives", "from,to,length,data"},
        {"end to end", "from,to,length,data"},
        {"Components 1", "component,share"},
        {"Trustworthiness is", "kind,isomap1,isomap2,pca1,pca2,data"},
        {"most trustworthy", "kind,isomap1,isomap2,pca1,pca2,lle1"},
        {"most trustworthy", "Method,d,Trustworthiness"},
        {"r\\^2 is", "method,kind,from,to,distance,embedded"},
        {"Nine tenths", "Method,d,Trustworthiness"}};
    open_learn(80, 24);
    write_line();
    open_file("line.csv");
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *table = g_strdup_printf("%zu.csv", i),
                        *plot = g_strdup_printf("%zu.svg", i);
        tmux_expect(pages[i][0]);
        export_as(table);
        g_autofree char *header = shell_output("head -1 %s", table);
        check_contains(header, pages[i][1]);
        if (i != SCORES)
            export_as(plot);
        tmux_keys("Space");
    }
    g_autofree char *length =
        shell_output("awk -F, 'NR > 1 { sum += $3 } END { printf \"%%.0f\", sum }' 2.csv");
    assert_string_equal(length, "4000");
}

/* What each step must find. Only the figures of the toys are known beforehand. */
static const char *const FINDINGS[] = {
    "800 points",
    "K = 10 gives",
    "19\\.\\d in a straight line, and 9\\d\\.\\d",
    "have 9\\d\\.\\d%",
    "1\\.00 and 0\\.9\\d for Isomap, 0\\.[0-4]",
    "0\\.[0-5]\\d and 0\\.\\d\\d for the left, 1\\.00",
    "fell into \\d+ pieces",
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
    "in \\d+ piece",
    "in 4 pieces",
    "in 2 pieces",
    "in 1 piece",
    "SD: Intra-ISO \\d",
    NULL,
    "(1\\.00|0\\.[89]\\d) with equal lengths",
    "Ridge \\d\\.\\d\\d, Mean \\d",
    "quadrant errors from \\d+\\.\\d% to \\d",
    "0\\.00 dB \\(leaked\\)",
    "error is \\d+\\.\\d\\d dB, and",
    NULL};

TEST(each_lesson_runs_to_its_end)
{
    open_learn(80, 24);
    tmux_keys("t Enter");
    for (size_t i = 0; i < G_N_ELEMENTS(FINDINGS); i++) {
        g_autoptr(GString) pattern = g_string_new(FINDINGS[i] ? FINDINGS[i] : "choose a lesson");
        g_string_replace(pattern, " ", "\\s+", 0);
        g_autofree char *screen = tmux_await(FINDINGS[i] ? "Space goes on|p pauses" : "Lessons");
        if (strstr(screen, "p pauses"))
            tmux_keys("E");
        tmux_expect(pattern->str);
        g_autofree char *before = tmux_await_group("\\n(.*)\\n");
        g_autofree char *heading = g_regex_escape_string(before, -1),
                        *gone = g_strdup_printf("\\A.*\\n(?!%s)", heading);
        tmux_keys("Space");
        tmux_expect(gone);
    }
}

TEST(a_lesson_leaves_its_picture_on_the_workbench)
{
    open_learn(80, 24);
    tmux_keys("t Enter Space Space Space Space Space Space");
    tmux_expect("Too few neighbours" ANY "K\\s+=\\s+2\\s+gives");
    tmux_keys("t ]");
    tmux_expect("\\[Graph\\]" ANY "K = 3 gives");
}

RUN_TESTS(SCREEN_CASE(k_changes_the_graph_and_every_method_has_a_picture),
          SCREEN_CASE(tsne_pauses_and_steps_and_ends_where_embed_does),
          SCREEN_CASE(a_file_keeps_its_size_units_and_labels),
          SCREEN_CASE(every_page_exports_what_it_shows), SCREEN_CASE(each_lesson_runs_to_its_end),
          SCREEN_CASE(a_lesson_leaves_its_picture_on_the_workbench))
