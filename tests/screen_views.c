/* The Spectra and Sparse views of the real program, in tmux. */
#include "tests/support/tmux.h"

#define SMALL                                                                                      \
    "earmap --simulated --subjects 4 --folds 2 --hidden 4 --landmarks 16 --methods "               \
    "mean,lmmse,hybrid --measurements 3,5"

TEST(spectra_follow_the_keys_and_export_what_they_show)
{
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("3 '>' o Up Left m");
    tmux_expect("Interaural azimuth 5, elevation 5\\.625.*\\s+simulated_002, right ear, Full-ISO");
    tmux_keys("e");
    tmux_type("plot.svg 7x");
    tmux_expect("'7x'");
    tmux_type("plot.svg 4x3in");
    tmux_expect("Wrote plot.svg");
    tmux_keys("e p l Tab Enter");
    tmux_expect("plot.svg exists");
    tmux_type("table.csv");
    tmux_expect("Wrote table.csv");
    shell_do("grep -q 'viewBox=\"0 0 288 216\"' plot.svg && grep -q '^plot,series,' table.csv "
             "&& [ $(grep -c 'simulated_002.*,Full-ISO,.*,simulated$' table.csv) = 172 ]");
    tmux_keys("g 5");
    tmux_expect("Own ears.*Mean.*Full-ISO[\\s\\S]*quadrant");
    tmux_keys("]");
    tmux_expect("\\[Azimuth\\][\\s\\S]*by azimuth");
    tmux_keys("g 1 [");
    tmux_expect("Network error, Full-ISO, fold 1");
    tmux_type(":sweep hidden 2..x");
    tmux_expect("cannot be '2..x'.*\\n Sweep: hidden 2..x");
    tmux_type("knn-subjects 1,2 methods knn");
    tmux_expect("2 of 2 cells done");
}

/* With own ears, answers gather on the diagonal, as the score says that they do. */
TEST(the_heard_page_agrees_with_the_score)
{
    g_autoptr(json_t) report =
        shell_json("earmap run --simulated --subjects 3 --folds 3 --only-fold 1 --conditions ridge "
                   "--metrics localization --format json");
    tmux_start(160, 50, "earmap --simulated --subjects 3 --folds 3 --conditions ridge");
    tmux_expect("finished");
    tmux_keys("3 g 5");
    g_autofree char *shown =
        g_strdup_printf("Own ears.*Mean.*Ridge[\\s\\S]* %.1f%%.* %.1f%%.* %.1f%%",
                        number_at(report, "results/own/quadrant_percent"),
                        number_at(report, "results/mean/quadrant_percent"),
                        number_at(report, "results/ridge/quadrant_percent"));
    tmux_expect(shown);
    tmux_keys("e");
    tmux_type("heard.csv");
    tmux_expect("Wrote heard.csv");
    g_autofree char *confused_percent = shell_output(
        "grep '^\"Own ears' heard.csv | awk -F, '{ gap = ($(NF-3) - $(NF-2) + 360) %% 360; "
        "all += $(NF-1); if (gap >= 90 && gap <= 270) far += $(NF-1) } END { print 100 * far / all "
        "}'");
    check_near(g_ascii_strtod(confused_percent, NULL),
               number_at(report, "results/own/quadrant_percent"), 4);
}

TEST(the_sparse_view_fills_in_and_marks_a_leak)
{
    g_autoptr(json_t) report =
        shell_json("earmap sparse --simulated --subjects 4 --methods "
                   "mean,hybrid --measurements 3,5 --metrics all --format json");
    tmux_start(80, 24, SMALL);
    tmux_expect("finished");
    tmux_keys("4");
    tmux_expect("hybrid +\\d\\.\\d\\d +\\d\\.\\d\\d[\\s\\S]*Study 2 finished");
    tmux_keys("] ]");
    tmux_expect("hybrid - mean +-\\d\\.\\d\\d");
    tmux_keys("v");
    tmux_expect("from 5 directions[\\s\\S]*hybrid - lmmse|lmmse - hybrid");
    tmux_keys("]");
    tmux_expect("from 5 measured[\\s\\S]*8-15[\\s\\S]*hybrid( +\\d\\.\\d\\d){6}");
    tmux_keys("g 1 y y y y");
    g_autofree char *by_lsd = g_strdup_printf("hybrid +%.2f +%.2f[\\s\\S]*finished",
                                              number_at(report, "results/hybrid/lsd_db/3"),
                                              number_at(report, "results/hybrid/lsd_db/5"));
    tmux_expect(by_lsd);
    tmux_keys("Y Y Y Y");
    tmux_expect("\\[x\\] Mean +>mean .*\\n \\[ \\] naive-knn +naive-knn *\\n[\\s\\S]*\\[x\\] "
                "hybrid +hybrid +\\d");
    tmux_type(":leak");
    tmux_expect("lmmse \\(leaked\\) +0\\.00 +0\\.00");
    tmux_keys("g 5");
    tmux_expect("simulated_001, \\w+ ear, hybrid from 5 directions, LEAKED");
    tmux_keys("] ]");
    tmux_expect("Own ears.*Mean.*hybrid from 5");
    tmux_keys("]");
    tmux_expect("Where to measure[\\s\\S]* 5 +\\d+\\.\\d");
}

TEST(data_without_measures_opens_and_says_why_study_1_is_missing)
{
    g_autofree char *hutubs = real_data("hutubs");
    shell_do("mkdir -p bare && ln -sf '%s'/pp[2-5]_* bare", hutubs);
    tmux_start(80, 24, "earmap --data bare --methods mean");
    tmux_expect("needs\\s+a\\s+table");
    tmux_keys("2 Space e 3 ] Enter 7 l 5 4");
    tmux_expect("mean +\\d\\.\\d\\d[\\s\\S]*finished");
}

/* Each level's figure is checked against the exported numbers of the next. */
static void check_way_down(const char *database, const char *keys, const char *finished,
                           const char *heading)
{
    g_autofree char *command = g_strdup_printf("earmap %s --metrics sd", database);
    tmux_start(80, 24, command);
    tmux_expect("finished");
    tmux_keys(keys);
    tmux_expect(finished);
    tmux_keys("Tab Enter");
    tmux_expect(heading);
    tmux_keys("e");
    tmux_type("subjects.csv");
    tmux_expect("Wrote subjects.csv");
    g_autofree char *worst = shell_output(
        "sed 1d subjects.csv | sort -t, -k2,2gr | head -1 | cut -d, -f1 | tr -d '\\n'");
    g_autofree char *shown = tmux_await_group("^>(\\w+)");
    assert_string_equal(shown, worst);
    tmux_keys("Enter");
    g_autofree char *error_db = tmux_await_group(": SD (\\S+) dB, this subject's worst");
    tmux_keys("Enter");
    tmux_expect("> spectra[\\s\\S]*Measured");
    tmux_keys("e");
    tmux_type("spectra.csv");
    tmux_expect("Wrote spectra.csv");
    g_autofree char *rms_db = shell_output("awk -F, 'NR > 1 && $(NF-3) != \"Mean\" { gap[$(NF-2)] "
                                           "+= ($(NF-3) == \"Measured\" ? 1 : -1) * $(NF-1) } "
                                           "END { for (f in gap) { sum += gap[f] ^ 2; n++ } print "
                                           "sqrt(sum / n) }' spectra.csv; rm *.csv");
    check_near(g_ascii_strtod(error_db, NULL), g_ascii_strtod(rms_db, NULL), 0.06);
    tmux_keys("Escape");
    tmux_expect("■ cursor");
    tmux_keys("Left");
    tmux_expect(": SD \\S+ dB\\.$");
    tmux_keys("Escape");
    tmux_expect("level offset");
    tmux_keys("Escape");
    tmux_expect("finished");
    tmux_stop(NULL);
}

TEST(four_keys_lead_from_a_figure_to_the_worst_spectrum_in_both_studies)
{
    check_way_down("--simulated --subjects 5 --folds 2 --conditions ridge", "1", "Folds.*finished",
                   "Study > Ridge: SD");
    check_way_down("--simulated --subjects 5 --conditions none --methods hybrid --measurements 5",
                   "4", "Study 2 finished", "Sparse > hybrid: SD from 5 directions");
}

TEST(the_key_bar_and_the_map_say_what_the_page_has)
{
    tmux_start(120, 24, "earmap --simulated --subjects 5 --folds 2 --conditions ridge");
    tmux_expect("Folds.*finished");
    tmux_keys("Tab");
    tmux_expect("Enter open  y score  v variant  % paper  s sweep  (?!m method)");
    tmux_keys("] ]");
    tmux_expect("^ Enter open  y score  s sweep");
    tmux_keys("]");
    tmux_expect("^ % paper  s sweep  m method");
    tmux_keys("] ] Right Right Right Enter");
    tmux_expect("Ridge: Contrast[\\s\\S]*Enter open  Esc back  (?!< >)");
    tmux_keys("Enter");
    tmux_expect("so the map shows SD[\\s\\S]*Esc back  < > subject  o ear  a play(?!.*Tab)");
    tmux_resize(80, 24);
    tmux_type(":methods mean");
    tmux_keys("g 5");
    tmux_expect("^ Enter open  m method  n count  < > subject  o ear  a play +\\? help  q quit");
    tmux_keys("7 ]");
    tmux_expect("^ a play  ! listen  w write  O open");
}

static double mean_of_map(void)
{
    tmux_type(":export map.csv");
    tmux_expect("Wrote map.csv");
    g_autofree char *mean =
        shell_output("awk -F, 'NR > 1 && !/,(cursor|measured),/ { sum += $(NF-1); n++ } END { "
                     "print sum / n }' map.csv; rm map.csv");
    return g_ascii_strtod(mean, NULL);
}

/* The keys lead from a table to a figure. A subject's is the mean of that subject's map. */
static void check_map(const char *keys, const char *title, size_t ear_count)
{
    tmux_keys(keys);
    tmux_keys("Enter");
    tmux_type(":export subjects.csv");
    tmux_expect("Wrote subjects.csv");
    g_autofree char *figure = shell_output("sed -n 2p subjects.csv | cut -d, -f2; rm subjects.csv"),
                    *shown = g_strconcat(title, "[\\s\\S]*this subject's worst", NULL);
    tmux_keys("Enter");
    tmux_expect(shown);
    double mean = 0;
    for (size_t i = 0; i < ear_count; i++) {
        mean += mean_of_map() / (double)ear_count;
        tmux_keys("o");
    }
    check_near(mean, g_ascii_strtod(figure, NULL), strlen(strchr(figure, '.')) > 3 ? 0.006 : 0.06);
    tmux_keys("Escape Escape");
}

TEST(the_map_is_of_the_score_that_was_opened)
{
    tmux_start(100, 30,
               "earmap --simulated --subjects 3 --folds 3 --conditions ridge --metrics "
               "sd,directional,lsd,ild,itd --methods knn --measurements 5");
    tmux_expect("finished");
    check_map("Tab v l", "Directional SD, 0.2-15 kHz", 2);
    check_map("l", "Log-spectral distance", 2);
    check_map("l", "Level difference error", 1);
    check_map("l", "Time difference error", 1);
    check_map("] v v l", "SD, 1-2 kHz.*right ear", 1);
    check_map("v", "variance, 1-2 kHz", 2);
    tmux_type(":score intraconic");
    tmux_keys("g 1");
    tmux_expect("Change: Part[\\s\\S]*finished");
    check_map("h", "SD, 0.2-15 kHz.*intraconic part", 2);
    tmux_keys("4");
    tmux_expect("Study 2 finished");
    check_map("Tab", "SD, 0.2-15 kHz.*from 5", 2);
    check_map("y y y y", "Log-spectral distance.*from 5", 2);
}

TEST(boxes_stand_beside_their_rows_or_are_out_of_sight)
{
    tmux_start(80, 24,
               "earmap --simulated --subjects 3 --folds 3 --conditions none --measurements 5 "
               "--methods mean,naive-knn,sh,knn,best-fit,hybrid");
    tmux_expect("finished");
    tmux_keys("4 y i");
    tmux_expect("\\[x\\] naive-knn +naive-knn +\\d.*\\n +95%.*\\n +contrast.*\\n \\[x\\] sh +sh "
                "+\\d[\\s\\S]*Study 2 finished");
    tmux_keys("j j j j j j");
    tmux_expect("\\[ \\] lmmse +lmmse *\\n>\\[x\\] hybrid +hybrid +\\d");
    tmux_keys("NPage NPage NPage");
    tmux_expect("\\A(?![\\s\\S]*\\] (hybrid|lvm) )[\\s\\S]*^>Database");
}

RUN_TESTS(SCREEN_CASE(the_map_is_of_the_score_that_was_opened),
          SCREEN_CASE(boxes_stand_beside_their_rows_or_are_out_of_sight),
          SCREEN_CASE(the_key_bar_and_the_map_say_what_the_page_has),
          SCREEN_CASE(four_keys_lead_from_a_figure_to_the_worst_spectrum_in_both_studies),
          SCREEN_CASE(spectra_follow_the_keys_and_export_what_they_show),
          SCREEN_CASE(the_heard_page_agrees_with_the_score),
          SCREEN_CASE(the_sparse_view_fills_in_and_marks_a_leak),
          SCREEN_CASE(data_without_measures_opens_and_says_why_study_1_is_missing))
