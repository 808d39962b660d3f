#include "datasets/point_file.h"
#include "manifold/embedder.h"
#include "regression/statistics.h"
#include "tests/support/shell.h"

/* A spiral sheet far from the origin. Its label, which is not a coordinate, is the arc length. */
static void write_roll(size_t count)
{
    g_autoptr(gsl_rng) random = random_new(count);
    g_autoptr(GString) text = g_string_new("x,arc,y,z,name\n");
    for (size_t i = 0; i < count; i++) {
        const double turn = 5 + 9 * sqrt(gsl_rng_uniform(random));
        g_string_append_printf(text, "%.5f,%.3f,%.5f,%.5f,=p%zu\n", 1e9 + turn * cos(turn),
                               turn * turn / 2, turn * sin(turn), 15 * gsl_rng_uniform(random), i);
    }
    write_text("roll.csv", text->str);
}

static double output_follows_arc(void)
{
    g_autoptr(PointTable) table = point_file_read("out.csv", (Settings){0}, NULL, &(Work){0}, NULL);
    const ScaledPoints *out = &table->coordinates;
    assert_int_equal(out->points.cols, 3);
    g_autofree float *arc = g_new(float, out->points.rows);
    for (size_t i = 0; i < out->points.rows; i++)
        arc[i] = matrix_row(out->points, i)[0];
    const Points points = points_of(out->points);
    double r[3];
    correlate_columns(&points, arc, r);
    return fabs(r[1]);
}

static double follows_arc(const char *options)
{
    shell_do("earmap embed roll.csv --labels arc %s >out.csv", options);
    return output_follows_arc();
}

TEST(isomap_unrolls_what_pca_cannot_and_keeps_the_labels)
{
    write_roll(2500);
    check_between(follows_arc(""), 0.995, 1);
    g_autofree char *start = shell_output("head -3 out.csv | cut -d, -f2; head -1 out.csv");
    assert_string_equal(start, "name\n'=p0\n'=p1\narc,name,isomap1,isomap2\n");
    check_between(follows_arc("--landmarks all"), 0.995, 1);
    check_between(follows_arc("--method pca"), 0, 0.6);
}

TEST(a_line_keeps_its_distances_and_a_file_without_a_header_gets_none)
{
    g_autofree char *out = shell_output("printf '0 0\\n3 4\\n6 8\\n15 20\\n' | earmap embed - "
                                        "--dims 1 --k 1 | xargs printf '%%.3f '");
    assert_string_equal(out, "-10.000 -5.000 0.000 15.000 ");
}

TEST(duplicates_and_far_clusters_give_finite_coordinates)
{
    g_auto(Outcome) outcome = shell("(yes 1,1 | head -900; yes 1000,5 | head -900) | earmap embed "
                                    "- --landmarks all | sort -u | cut -c1-5 | sort -u | wc -l");
    assert_string_equal(outcome.output, "2\n");
    g_auto(Outcome) split = shell("(seq 50; seq 1001 1050) | earmap embed - --dims 1");
    check_contains(split.errors, "2 connected components");
    g_autofree char *same =
        shell_output("yes 2,2 | head -700 | earmap embed - --landmarks all | sort -u");
    assert_string_equal(same, "0,0\n");
}

TEST(an_outlier_is_named_and_the_other_points_still_unroll)
{
    write_roll(1200);
    shell_do("echo 1e9,60,5,1e12,stray >>roll.csv");
    const char *const methods[] = {"isomap --dims 3", "lle", "ltsa", "laplacian"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_auto(Outcome) outcome =
            shell("earmap embed roll.csv --labels arc --method %s >all.csv", methods[i]);
        check_contains(outcome.errors, "line 1202;");
        shell_do("grep -v stray all.csv | cut -d, -f1,2,%s >out.csv", i == 0 ? "4,5" : "3,4");
        check_between(output_follows_arc(), 0.95, 1);
    }
    g_autoptr(json_t) json =
        shell_json("earmap embed roll.csv --labels arc --method pca --format json");
    const json_t *outliers = json_object_get(json, "outliers");
    assert_int_equal(json_array_size(outliers), 1);
    assert_int_equal(json_integer_value(json_array_get(outliers, 0)), 1201);
}

TEST(the_way_to_an_outlier_keeps_the_digits_of_the_other_points)
{
    g_autofree char *steps =
        shell_output("(seq 0 30; echo 1e12) | earmap embed - --dims 1 | head -4 | awk "
                     "'NR > 1 { printf \"%%.2f \", $1 - last } { last = $1 }'");
    assert_string_equal(steps, "1.00 1.00 1.00 ");
}

TEST(json_keeps_those_digits_too)
{
    g_autoptr(json_t) json =
        shell_json("(seq 0 30; echo 1e12) | earmap embed - --dims 1 --format json");
    check_near(number_at(json, "points/1/coordinates/0") -
                   number_at(json, "points/0/coordinates/0"),
               1, 1e-3);
}

/* PCA keeps x. Of the 5 points, each counts 2 neighbours, and the worst total charge is 15. */
TEST(the_quality_is_that_of_a_case_worked_by_hand)
{
    write_text("few.csv", "x,y\n-20.5,0\n-1,6\n0,-12\n1,6\n20.5,0\n");
    g_autoptr(json_t) json = shell_json("earmap embed few.csv --method pca --dims 1 --format json");
    /* The ends are shown beside the low point, which is truly their third nearest. It is shown
     * beside its true neighbours. Each high point has its true two. */
    check_near(number_at(json, "trustworthiness"), 1 - 2 / 15.0, 1e-9);
    check_near(number_at(json, "continuity"), 1 - 2 / 15.0, 1e-9);
    g_auto(Outcome) csv = shell("earmap embed few.csv --method pca --dims 1");
    check_contains(
        csv.errors,
        "trustworthiness 0.8667, continuity 0.8667 (2 neighbours), residual variance 0.");
    check_that(!strstr(csv.output, "trust"));
    g_autofree char *table =
        shell_output("earmap embed few.csv --method pca --dims 1 --format table");
    check_contains(table, "trustworthiness 0.8667");
}

static double span_with(const char *options)
{
    g_autofree char *span = shell_output("earmap embed roll.csv --labels arc %s | awk -F, 'NR > 1 "
                                         "{ sum += $3 ^ 2 + $4 ^ 2 } END { print sqrt(sum / NR) }'",
                                         options);
    return g_ascii_strtod(span, NULL);
}

TEST(a_methods_own_settings_reach_it_and_no_other)
{
    write_roll(300);
    check_that(span_with("--method tsne --perplexity 5") >
               2 * span_with("--method tsne --perplexity 60"));
    check_that(span_with("--method umap --min-dist 1") > span_with("--method umap --min-dist 0"));
    check_near(span_with("--method pca --standardize"), 1.45, 0.1);
    g_autoptr(json_t) json =
        shell_json("earmap embed roll.csv --method umap --epochs 9 --format json");
    check_near(number_at(json, "settings/k"), 15, 0);
    check_near(number_at(json, "settings/min-dist"), 0.1, 0);
    shell_do("earmap embed roll.csv --method tsne --learning-rate 0 --format json | grep "
             "'\"learning-rate\": \"auto\"'");
    g_auto(Outcome) unread = shell("earmap embed roll.csv --method lle --perplexity 5");
    check_contains(unread.errors, "--perplexity makes no difference to LLE");
    check_refused(2, "--min-dist cannot be '2'",
                  "earmap embed roll.csv --method umap --min-dist 2");
}

TEST(every_method_draws_its_figures)
{
    write_roll(60);
    for (size_t i = 0; embedder_at(i); i++) {
        const char *name = embedder_at(i)->choice.name;
        shell_do(
            "earmap embed roll.csv --labels arc --method %s --figures plots --figure-size column "
            "--distances geodesic && cd plots && grep -q '<path' %s-embedding.svg && test -s "
            "%s-shepard.svg "
            "-a -s %s-dimensions.svg",
            name, name, name, name);
    }
    check_refused(2, "no column 'w'", "earmap embed roll.csv --figures plots --colour w");
}

TEST(figures_are_written_though_the_reader_stops_early)
{
    write_roll(8000);
    shell_do("earmap embed roll.csv --method pca --figures plots | true; test -s "
             "plots/pca-dimensions.svg");
}

TEST(the_help_names_every_method)
{
    g_autofree char *line = shell_output("earmap embed --help | grep -e --method=");
    for (size_t i = 0; embedder_at(i); i++)
        check_contains(line, embedder_at(i)->choice.name);
}

TEST(limits_are_refused_with_a_remedy)
{
    write_roll(20);
    check_refused(2, "--k cannot be 20", "earmap embed roll.csv --k 20");
    check_refused(2, "no column 'w'", "earmap embed roll.csv --labels w");
    check_refused(2, "--dims", "earmap embed roll.csv --method pca --dims 5");
    check_refused(2, "needs at least 4", "earmap embed roll.csv --method ltsa --k 3");
    write_text("sums.csv", "name,x\na,1\nb,2\nc,4\nTotal,7\n");
    check_refused(1, "line 5: 'Total' sums up", "earmap embed sums.csv --k 2");
    shell_do("sed s/Total/d/ sums.csv | earmap embed - --k 2 --dims 1");
    check_refused(1, "nothing.csv", "earmap embed nothing.csv");
    check_refused(1, "MB", "truncate -s 2G vast.csv; earmap embed vast.csv");
    check_refused(1, "would fit", "seq 1500000 | earmap embed - --landmarks all");
    check_refused(1, "2000000 points", "seq 2000002 | earmap embed -");
}

RUN_TESTS(CASE(isomap_unrolls_what_pca_cannot_and_keeps_the_labels),
          CASE(a_line_keeps_its_distances_and_a_file_without_a_header_gets_none),
          CASE(duplicates_and_far_clusters_give_finite_coordinates),
          CASE(an_outlier_is_named_and_the_other_points_still_unroll),
          CASE(the_way_to_an_outlier_keeps_the_digits_of_the_other_points),
          CASE(json_keeps_those_digits_too), CASE(the_quality_is_that_of_a_case_worked_by_hand),
          CASE(a_methods_own_settings_reach_it_and_no_other), CASE(every_method_draws_its_figures),
          CASE(figures_are_written_though_the_reader_stops_early),
          CASE(the_help_names_every_method), CASE(limits_are_refused_with_a_remedy))
