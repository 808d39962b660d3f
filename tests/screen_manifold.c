/* The Manifold view of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16"
#define BRAILLE "[\\x{2801}-\\x{28ff}]"

static void open_view(void)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("2");
    tmux_expect("Intra-ISO, 5000 points.*Intra-PCA[\\s\\S]*fold 1, 2 subjects[\\s\\S]*" BRAILLE);
}

TEST(the_manifold_turns_and_its_cursor_finds_edges_and_geodesics)
{
    open_view();
    tmux_keys("t c");
    g_autofree char *before = tmux_await("Interaural azimuth[\\s\\S]*Component 3");
    tmux_keys("Right");
    g_free(tmux_await_change(before));
    tmux_keys("t Enter");
    tmux_expect(
        "Spectrum[\\s\\S]*Frequency \\(kHz\\)[\\s\\S]*simulated_003, left ear, interaural "
        "azimuth 0, elevation "
        "0\\.\\s+It\\s+has\\s+11\\s+edges:\\s+1\\s+subjects,\\s+2\\s+mirror,\\s+8\\s+spatial");
    tmux_keys("'*' '>' o");
    tmux_expect("simulated_004, right ear[\\s\\S]*geodesic\\s+(\\d+)\\s+dB\\s+over\\s+1\\s+edge,"
                "\\s+Euclidean\\s+\\1\\s+dB");
    tmux_keys("Escape");
    tmux_expect("Intra-ISO, 5000 points.*Intra-PCA");
}

static void export_table(const char *name)
{
    tmux_keys("e");
    tmux_type(name);
    g_autofree char *message = g_strconcat("Wrote ", name, NULL);
    tmux_expect(message);
}

TEST(any_method_can_be_picked_and_each_page_exports_what_it_shows)
{
    open_view();
    tmux_keys("m m m m b v");
    tmux_expect("Full-Lapl, 5000 points.*Full-LLE, 5000 points[^O]*fold 1[^O]*fold 1");
    export_table("points.csv");
    tmux_keys("] x");
    tmux_expect("Component 2, r = [\\s\\S]*Full-Lapl, fold 1");
    export_table("components.csv");
    tmux_keys("]");
    tmux_expect("Residual variance against d[\\s\\S]*\\n +Tab pane");
    export_table("residual.csv");
    tmux_keys("]");
    tmux_expect("Full-Lapl, left ear.*Full-Lapl, right ear[\\s\\S]*\\+ left");
    shell_do("test $(grep -c '^simulated_00.,left,' points.csv) = 2500 && "
             "grep -q 'Component 2' components.csv && grep -q 'Residual variance' residual.csv");
}

RUN_TESTS(SCREEN_CASE(the_manifold_turns_and_its_cursor_finds_edges_and_geodesics),
          SCREEN_CASE(any_method_can_be_picked_and_each_page_exports_what_it_shows))
