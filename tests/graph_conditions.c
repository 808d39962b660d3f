/* Study 1's graph, and the embeddings on it, through the real program. */
#include "tests/support/shell.h"

/* Four subjects train, so the criteria give 15 links. */
#define SMALL "earmap run --simulated --subjects 6 --folds 3 --only-fold 1 --hidden 3 "
#define THREE "earmap run --simulated --subjects 3 --folds 3 --only-fold 1 --hidden 2 "
#define COORDINATES SMALL "--coordinates %s.csv --conditions %s-%s %s"

TEST(k_at_the_criteria_degree_is_auto_and_more_is_counted)
{
    shell_do(COORDINATES, "auto", "intra", "iso", "");
    shell_do(COORDINATES, "same", "intra", "iso", "--k 15");
    shell_do("cmp auto.csv same.csv");
    shell_do(
        SMALL
        "--conditions intra-iso --k 15 >same.txt && ! grep 'nearest-neighbour edges' same.txt");

    /* Each of 10,000 points picks one more, and two may pick each other. */
    g_autofree char *count = shell_output(
        SMALL "--conditions intra-iso --k 16 | grep -o '[0-9]* nearest-neighbour edges'");
    assert_in_range(g_ascii_strtoll(count, NULL, 10), 5000, 10000);
}

/* With eight or more training subjects, auto leaves the edges within a site unlisted. */
TEST(the_graph_of_cliques_embeds_as_its_edges_do)
{
    const char *run = "earmap run --simulated --subjects 10 --folds 5 --only-fold 1 --landmarks 32 "
                      "--regressor direction --conditions intra-iso --format json";
    g_autoptr(json_t) cliques = shell_json("%s", run), edges = shell_json("%s --k 23", run);
    check_that(json_equal(json_at(cliques, "results"), json_at(edges, "results")));
}

TEST(equal_lengths_leave_no_spectra_in_an_embedding)
{
    static const char *const embeddings[] = {"iso", "lle", "laplacian"};
    for (size_t i = 0; i < G_N_ELEMENTS(embeddings); i++) {
        const char *name = embeddings[i];
        shell_do(COORDINATES, "intra", "intra", name, "--lengths equal");
        shell_do(COORDINATES, "full", "full", name, "--lengths equal");
        shell_do("cmp intra.csv full.csv");
        shell_do(COORDINATES, "spectra", "full", name, "");
        shell_do("! cmp -s full.csv spectra.csv");
    }
}

/* The graph is a grid twice as long as wide, so the first eigenvector is about half a cosine along
 * it, whose correlation with a line is sqrt(96) / pi^2. */
TEST(laplacian_eigenmaps_draw_elevation_without_any_data)
{
    g_autoptr(json_t) run =
        shell_json(SMALL "--conditions intra-laplacian --lengths equal --format json");
    check_near(number_at(run, "results/intra-laplacian/correlation/elevation/0"), 0.9927, 0.002);
}

TEST(all_leaves_out_the_conditions_that_must_be_named)
{
    g_autoptr(json_t) run = shell_json(SMALL "--conditions all,full-laplacian --format json");
    assert_string_equal(json_string_value(json_at(run, "settings/conditions")),
                        "intra-iso,full-iso,intra-pca,full-pca,ridge,full-laplacian");
}

static void check_embedding_moves(const char *embedding, const char *options, const char *changed)
{
    shell_do(THREE "--coordinates a.csv --conditions full-%s %s", embedding, options);
    shell_do(THREE "--coordinates b.csv --conditions full-%s %s %s", embedding, options, changed);
    shell_do("test $(wc -l <a.csv) = 5001 && ! cmp -s a.csv b.csv");
}

TEST(an_embedding_gets_its_own_settings_and_the_seed)
{
    check_embedding_moves("umap", "--epochs 10", "--seed 2");
    check_embedding_moves("umap", "--epochs 10", "--min-dist 0.9");
    check_embedding_moves("tsne", "--iterations 250 --dims 2", "--perplexity 2");
    check_embedding_moves("kpca", "", "--gamma 0.01");
    check_embedding_moves("diffusion", "", "--steps 20");
}

TEST(few_landmarks_do_not_magnify_noise)
{
    g_autoptr(json_t) run = shell_json(
        "earmap run --simulated --subjects 8 --folds 4 --only-fold 2 --dims 3 --hidden 4 "
        "--landmarks 32 --conditions full-iso --criteria none --format json");
    check_that(number_at(run, "results/full-iso/residual_variance/2") < 0.4);
}

RUN_TESTS(CASE(k_at_the_criteria_degree_is_auto_and_more_is_counted),
          CASE(the_graph_of_cliques_embeds_as_its_edges_do),
          CASE(equal_lengths_leave_no_spectra_in_an_embedding),
          CASE(laplacian_eigenmaps_draw_elevation_without_any_data),
          CASE(all_leaves_out_the_conditions_that_must_be_named),
          CASE(an_embedding_gets_its_own_settings_and_the_seed),
          CASE(few_landmarks_do_not_magnify_noise))
