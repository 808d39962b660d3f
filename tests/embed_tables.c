/* earmap embed on the tables and file formats that users have, against NumPy and scikit-learn. */
#include "tests/support/interpreters.h"
#include "tests/support/shell.h"

static const char TABLES[] =
    "r = np.random.default_rng(1)\n"
    "x = r.normal([40, 17, 200], [2, 1, 6], (60, 3)).round(3)\n"
    "y = np.arange(60) % 3\n"
    "def save(name, head, rows):\n"
    "    open(name, 'w').write(''.join(','.join(map(str, row)) + '\\n' for row in [head, *rows]))\n"
    "save('plain.csv', ['a', 'b', 'c'], x)\n";

static void write_tables(const char *modules, const char *more)
{
    g_autofree char *script = g_strconcat(TABLES, more, NULL);
    run_python(modules, script);
}

static void check_remark(const char *arguments, const char *expected)
{
    g_auto(Outcome) outcome = shell("earmap embed %s --method pca", arguments);
    assert_int_equal(outcome.status, 0);
    check_contains(outcome.errors, expected);
}

TEST(incomplete_rows_keep_their_lines_and_change_no_other)
{
    write_tables("numpy",
                 "rows = [['tern', *row] for row in x]\n"
                 "rows[3:3], rows[41:41] = [['tern', '', '', '']], [['gull', 1, 'NA', 2]]\n"
                 "save('gaps.csv', ['bird', 'a', 'b', 'c'], rows)\n");
    check_remark("gaps.csv", "left out 2 incomplete rows: line 5, line 43");
    check_remark("gaps.csv", "60 points with 3 coordinates: 'a', 'b', 'c'");
    shell_do("earmap embed gaps.csv >out && earmap embed plain.csv >clean && sed '5d; 43d' out | "
             "cut -d, -f2- | cmp - clean");
    g_autofree char *lines = shell_output("sed -n '5p; 43p' out");
    assert_string_equal(lines, "tern,,\ngull,,\n");
    g_autoptr(json_t) json = shell_json("earmap embed gaps.csv --format json");
    check_near(number_at(json, "incomplete/1"), 42, 0);
    check_that(json_is_null(json_array_get(
        json_object_get(json_array_get(json_object_get(json, "points"), 3), "coordinates"), 0)));
}

TEST(a_column_that_is_unfit_is_remarked_on_and_still_used)
{
    write_tables(
        "numpy",
        "save('towns.csv', ['people', 'a', 'b', 'kind'], np.c_[1000 * x[:, 0], x[:, 1:], y])\n");
    check_remark("towns.csv", "'people' is nearly all of the variance (99.9%)");
    check_remark("towns.csv", "'kind' looks like a class");
    check_remark("towns.csv", "4 coordinates");
    g_auto(Outcome) even = shell("earmap embed towns.csv --standardize --labels kind");
    check_that(!strstr(even.errors, "nearly all") && !strstr(even.errors, "looks like"));
}

TEST(a_setting_that_is_too_large_is_refused_or_its_real_value_is_told)
{
    write_tables("numpy", "");
    check_refused(2, "--k cannot be 100", "earmap embed plain.csv --method laplacian --k 100");
    g_auto(Outcome) outcome = shell("earmap embed plain.csv --method t-SNE --perplexity 100");
    check_contains(outcome.errors, "19.67");
    g_autoptr(json_t) json =
        shell_json("earmap embed plain.csv --method tsne --perplexity 100 --format json");
    check_near(number_at(json, "settings/perplexity"), 59 / 3.0, 0.01);
}

TEST(a_table_of_distances_is_embedded_as_one)
{
    write_tables("numpy, scipy",
                 "from scipy.spatial.distance import cdist\n"
                 "d, names = cdist(x[:, :2], x[:, :2]), [f't{i}' for i in range(60)]\n"
                 "save('km.csv', ['', *names], [[n, *row] for n, row in zip(names, d)])\n"
                 "d[2, 5] += 3\n"
                 "save('lopsided.csv', names, d)\n");
    check_remark("km.csv", "read as a table of the distances between 60 points");
    check_remark("km.csv --metric euclidean", "60 points with 60 coordinates");
    check_refused(1, "--metric euclidean", "earmap embed lopsided.csv");
    check_refused(2, "cannot be standardized", "earmap embed km.csv --standardize");
    shell_do("earmap embed km.csv --method mds >out");
    write_tables("numpy, scipy",
                 "from scipy.spatial.distance import pdist\n"
                 "out = np.loadtxt('out', delimiter=',', skiprows=1, usecols=(1, 2))\n"
                 "assert np.allclose(pdist(out), pdist(x[:, :2]), atol=1e-3)\n");
}

TEST(the_rows_and_columns_of_distances_are_matched_by_name)
{
    write_tables("numpy, scipy",
                 "from scipy.spatial.distance import cdist\n"
                 "d, names = cdist(x[:, :2], x[:, :2]), np.array([f't{i}' for i in range(60)])\n"
                 "order = r.permutation(60)\n"
                 "rows = [[n, *row] for n, row in zip(names, d[:, order])]\n"
                 "save('sorted.csv', ['', *np.char.upper(names[order])], rows)\n"
                 "save('part.csv', ['', *names[order]], rows[:30])\n");
    check_remark("part.csv", "30 points with 60 coordinates");
    shell_do("earmap embed sorted.csv --method mds >out");
    write_tables("numpy, scipy",
                 "from scipy.spatial.distance import pdist\n"
                 "out = np.loadtxt('out', delimiter=',', skiprows=1, usecols=(1, 2))\n"
                 "assert np.allclose(pdist(out), pdist(x[:, :2]), atol=1e-3)\n");
}

/* Cosine distances depend on the origin, and gamma on the units, which the reader changes. */
TEST(metrics_and_kernels_see_the_numbers_of_the_file)
{
    write_tables("numpy", "");
    shell_do("earmap embed plain.csv --method isomap --metric cosine --landmarks all >cosine && "
             "earmap embed plain.csv --method kpca --gamma 0.02 >kernel");
    write_tables(
        "numpy, sklearn",
        "from sklearn import decomposition, manifold\n"
        "for name, peer in [('cosine', manifold.Isomap(n_neighbors=10, metric='cosine')),\n"
        "                   ('kernel', decomposition.KernelPCA(2, kernel='rbf', gamma=0.02))]:\n"
        "    ours, theirs = np.loadtxt(name, delimiter=',', skiprows=1), peer.fit_transform(x)\n"
        "    assert np.allclose(abs(ours), abs(theirs), atol=0.01 * theirs.std()), name\n");
}

TEST(new_points_are_placed_by_what_was_fitted_alone)
{
    write_tables(
        "numpy",
        "save('train.csv', ['a', 'b', 'c', 'class'], np.c_[x, y][:45])\n"
        "save('new.csv', ['C', 'class', 'a', 'b'], np.c_[x[:, 2] + 9, y, x[:, :2]][45:])\n");
    shell_do("earmap embed train.csv --method pca --standardize --transform new.csv --format json "
             "--figures plots --color misplacement >out");
    write_tables(
        "numpy, sklearn",
        "import json\n"
        "from sklearn import decomposition, model_selection, neighbors, pipeline, preprocessing\n"
        "out = json.load(open('out'))\n"
        "pca = pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(2))\n"
        "fitted, new = pca.fit_transform(x[:45]), pca.transform(x[45:] + [0, 0, 9])\n"
        "assert np.allclose(np.abs([p['coordinates'] for p in out['points']]), abs(new), "
        "atol=1e-4)\n"
        "vote = neighbors.KNeighborsClassifier(10)\n"
        "assert np.isclose(out['transform']['accuracy'], vote.fit(fitted, y[:45]).score(new, "
        "y[45:]))\n"
        "each = model_selection.cross_val_score(vote, fitted, y[:45], "
        "cv=model_selection.LeaveOneOut())\n"
        "assert np.isclose(out['accuracy']['embedded'], each.mean())\n");
    check_refused(1, "no column is named 'b'",
                  "cut -d, -f1-3 new.csv | earmap embed train.csv --transform -");
}

TEST(only_the_points_with_a_label_are_embedded)
{
    write_tables("numpy", "rows = [[['cat', 'dog', 'wildcat'][k], *row] for k, row in zip(y, x)]\n"
                          "save('pets.csv', ['pet', 'a', 'b', 'c'], rows)\n"
                          "save('cats.csv', ['pet', 'a', 'b', 'c'], rows[::3])\n");
    shell_do("earmap embed pets.csv --only Cat | cut -c1-8 >some && earmap embed cats.csv | cut "
             "-c1-8 | cmp - some");
    check_remark("pets.csv --only at", "only 40 of its 60 points");
    check_refused(2, "finds 0 of the points", "earmap embed pets.csv --only pet=at");
}

TEST(every_format_gives_the_same_coordinates)
{
    write_tables(
        "numpy, scipy",
        "import bz2, gzip, lzma, zipfile, scipy.io\n"
        "text = open('plain.csv', 'rb').read()\n"
        "for ending, packer in [('gz', gzip), ('bz2', bz2), ('xz', lzma)]:\n"
        "    open('p.csv.' + ending, 'wb').write(packer.compress(text))\n"
        "for name, members in [('p.zip', ['p.csv', '__MACOSX/._p.csv']), ('two.zip', 'ab'),\n"
        "                      ('book.xlsx', ['[Content_Types].xml', 'xl/workbook.xml'])]:\n"
        "    with zipfile.ZipFile(name, 'w', zipfile.ZIP_DEFLATED) as archive:\n"
        "        for member in members: archive.writestr(member, text)\n"
        "np.save('p.npy', np.asfortranarray(x))\n"
        "np.savez_compressed('p.npz', kind=np.array(['u', 'v', 'w'])[y], x=x.reshape(60, 3, 1))\n"
        "scipy.io.savemat('p.mat', {'X': x, 'y': y, 'other': np.eye(2)})\n"
        "np.save('wide.npy', np.c_[y, x])\n");
    static const char *const inputs[] = {"p.csv.gz", "p.csv.bz2",       "p.csv.xz",
                                         "p.zip",    "- <p.csv.gz",     "p.npy",
                                         "p.npz",    "p.mat --array X", "wide.npy --labels 1"};
    static const char last[] = "--method pca | tail -60 | awk -F, '{ print $(NF - 1), $NF }'";
    g_autofree char *expected = shell_output("earmap embed plain.csv %s", last);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autofree char *out = shell_output("earmap embed %s %s", inputs[i], last);
        check(g_str_equal(out, expected), "%s", inputs[i]);
    }
    g_autofree char *labels = shell_output("earmap embed p.npz | head -3 | cut -d, -f1");
    assert_string_equal(labels, "kind\nu\nv\n");
    check_refused(2, "several matrices: X [60, 3], other [2, 2]", "earmap embed p.mat");
    check_refused(1, "Excel workbook (.xlsx)", "earmap embed book.xlsx");
    check_refused(1, "holds 2 files", "earmap embed two.zip");
    check_refused(1, "cut short", "head -c 400 p.csv.gz | earmap embed -");
    check_refused(1, "Parquet", "printf 'PAR1\\0' | earmap embed -");
}

RUN_TESTS(CASE(incomplete_rows_keep_their_lines_and_change_no_other),
          CASE(a_column_that_is_unfit_is_remarked_on_and_still_used),
          CASE(a_setting_that_is_too_large_is_refused_or_its_real_value_is_told),
          CASE(a_table_of_distances_is_embedded_as_one),
          CASE(the_rows_and_columns_of_distances_are_matched_by_name),
          CASE(metrics_and_kernels_see_the_numbers_of_the_file),
          CASE(new_points_are_placed_by_what_was_fitted_alone),
          CASE(only_the_points_with_a_label_are_embedded),
          CASE(every_format_gives_the_same_coordinates))
