/* The CSV reader on files as people save them, and text that must stay text on the way out. */
#include "datasets/csv/layout_file.h"
#include "datasets/csv/number.h"
#include "datasets/csv/point_sheet.h"
#include "report/table_formats.h"
#include "report/text.h"
#include "tests/support/shell.h"

static PointTable *parse(const char *text, const PointOptions *options, GError **error)
{
    g_autoptr(Sheet) sheet = sheet_parse(text, strlen(text), "test.csv", error);
    return sheet
               ? point_sheet_read(sheet, options ? options : &(PointOptions){0}, &(Work){0}, error)
               : NULL;
}

static bool chance(gsl_rng *random)
{
    return gsl_rng_uniform_int(random, 2);
}

enum { ROWS = 6, DIMS = 3 };

static char *save_somehow(gsl_rng *random, Matrix points)
{
    const char separator = ",;\t|"[gsl_rng_uniform_int(random, 4)],
               *ending = (const char *[]){"\n", "\r\n", "\r"}[gsl_rng_uniform_int(random, 3)];
    const bool has_commas = separator == ';' && chance(random), is_quoted = chance(random),
               has_trailing = chance(random);
    GString *text = g_string_new(chance(random) ? "\ufeff" : "");
    if (chance(random))
        g_string_append_printf(text, "My points%s%s", ending, ending);
    g_string_append_printf(text, "name%ca%c b %cC%s", separator, separator, separator, ending);
    for (size_t row = 0; row < ROWS; row++) {
        g_string_append_printf(text, "\"p%c \"\"%zu\"\"\"", separator, row);
        for (size_t dim = 0; dim < DIMS; dim++) {
            g_autofree char *number =
                g_strdup_printf(chance(random) ? "%.9g" : "%.9E", matrix_row(points, row)[dim]);
            g_string_append_printf(text, is_quoted ? "%c\"%s\"" : "%c %s", separator,
                                   g_strdelimit(number, ".", has_commas ? ',' : '.'));
        }
        g_string_append_printf(text, "%.*s%s", has_trailing, &separator, ending);
        if (chance(random))
            g_string_append_printf(text, "%.*s%s", chance(random), &separator, ending);
    }
    return g_string_free(text, false);
}

TEST(however_it_is_saved_the_points_are_the_same)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        g_autoptr(gsl_rng) random = random_new(seed);
        g_auto(Matrix) points = random_matrix(random, ROWS, DIMS);
        g_autofree char *text = save_somehow(random, points);
        g_autoptr(GError) error = NULL;
        g_autoptr(PointTable) file = parse(text, NULL, &error);
        check(file && point_table_count(file) == ROWS && file->column_count == 1 + DIMS, "%s\n%s",
              error ? error->message : "wrong size", text);
        for (size_t i = 0; i < (size_t)ROWS * DIMS; i++)
            check_near(point_table_value(file, i / DIMS, 1 + i % DIMS),
                       matrix_row(points, i / DIMS)[i % DIMS], 1e-8);
        check_that(g_str_has_suffix(file->labels[ROWS - 1].text, " \"5\""));
    }
}

/* Several megabytes, so that threads split it, with line breaks and quotes in the labels. */
TEST(a_long_file_is_split_as_it_was_written)
{
    enum { LONG_ROWS = 60000, WIDTH = 20 };
    static const char *const labels[][2] = {
        {"plain", "plain"}, {"5\" tall", "5\" tall"}, {" \"a,\n\"\"b\"\"\n,c\"", "a,\n\"b\"\n,c"}};
    g_autoptr(Pool) pool = pool_new(2);
    const Work work = {.pool = pool};
    GString *text = g_string_new(NULL);
    for (size_t row = 0; row < LONG_ROWS; row++) {
        g_string_append(text, labels[row % 3][0]);
        for (size_t dim = 0; dim < WIDTH; dim++)
            g_string_append_printf(text, ",%zu", (row * 7 + dim * dim) % 256);
        g_string_append(text, row % 2 ? "\r\n" : "\n");
    }
    g_autoptr(Sheet) sheet = sheet_of(text, "long.csv", &work, NULL);
    g_autoptr(PointTable) table =
        point_sheet_read(sheet, &(PointOptions){.header = HEADER_NO}, &work, NULL);
    assert_int_equal(point_table_count(table), LONG_ROWS);
    check(!table->coordinates.remainders.data, "it is held twice");
    for (size_t row = 0; row < LONG_ROWS; row++) {
        assert_string_equal(table->labels[row].text, labels[row % 3][1]);
        assert_int_equal(table->lines[row], 1 + row + 2 * (row / 3));
        const size_t dim = row % WIDTH;
        check_near(point_table_value(table, row, 1 + dim), (double)((row * 7 + dim * dim) % 256),
                   0);
    }
}

/* The coordinates as "1 2/3 4", or the message. */
static char *points_in(const char *text, const PointOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(PointTable) file = parse(text, options, &error);
    GString *listed = g_string_new(error ? error->message : "");
    for (size_t point = 0; file && point < point_table_count(file); point++) {
        for (size_t column = file->label_count; column < file->column_count; column++) {
            if (listed->len > 0)
                g_string_append_c(listed, column > file->label_count ? ' ' : '/');
            g_string_append_printf(listed, "%.10g", point_table_value(file, point, column));
        }
    }
    return g_string_free(listed, false);
}

static void check_points(const char *text, const PointOptions *options, const char *expected)
{
    g_autofree char *listed = points_in(text, options);
    check(strcmp(listed, expected) == 0, "%s\ngave %s", text, listed);
}

TEST(an_ordinary_table_gives_its_numbers_as_they_are_written)
{
    static const char *const cases[][2] = {
        {"h (m),w (cm),s [mm]\n1.7,85,15\n1.6,90,12\n1.8,70,9\n", "1.7 85 15/1.6 90 12/1.8 70 9"},
        {"state,a,b\nSC,1,2\nSD,3,5\nTN,4,1\nMean,9,9\n", "1 2/3 5/4 1/9 9"},
        {"who,a,b\nTotal,1,2\nMax,3,5\nSum,4,1\nAll,2,2\n", "1 2/3 5/4 1/2 2"},
        {"k,a,b\np,1,2\nq,,\nr,NA,3\ns,4,.\nt,5,6\nu,7,1\nv,2\nw,3,3\n", "1 2/5 6/7 1/3 3"},
        {"a,rare,b\n1,,2\n3,,5\n4,7,1\n2,,2\n", "1 2/3 5/4 1/2 2"},
        {"ticket,a\n17,1\nPC 5,3\n88,4\nA/5,2\n12,6\nW 1,5\n13,9\n", "1/3/4/2/6/5/9"},
        {"land,1960,1961,1962,1963,1964,1965,1966,1967\np,1,2,3,4,5,6,7,9\nq,2,1,2,1,2,1,2,1\nr,0,"
         "0,0,0,0,0,0,0\n",
         "1 2 3 4 5 6 7 9/2 1 2 1 2 1 2 1/0 0 0 0 0 0 0 0"},
        {"year,a\n1990,0.5\n1991,2.5\n1992,1.5\n", "1990 0.5/1991 2.5/1992 1.5"},
        {"3,.5,1\n9,.5,2\n0,1,1\n4,2,2\n8,1,3\n1,3,3\n7,2,1\n2,5,1\n6,1,5\n5,4,4\n",
         "0.5 1/0.5 2/1 1/2 2/1 3/3 3/2 1/5 1/1 5/4 4"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_points(cases[i][0], NULL, cases[i][1]);
}

TEST(a_table_of_distances_is_known_in_each_form)
{
    static const char *const files[] = {
        "0,3,4\n3,0,5\n4,5,0\n", ",ID,SD,No\nID,0,3,4\nSD,3,0,5\nNo,4,5,0\n",
        "a,b,c\n0,3,4\n3,0,5\n4,5,0\n", "town;a;b;c\na;-\nb;3;-\nc;4;5;-\n",
        ",0,1,2\n0,0,3,4\n1,,0,5\n2,,,0\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        check_points(files[i], NULL, "0 3 4/3 0 5/4 5 0");
        g_autoptr(PointTable) table = parse(files[i], NULL, NULL);
        check(table->is_distances, "%s", files[i]);
    }
    g_autoptr(PointTable) lopsided = parse("0,3,4\n1,0,5\n4,5,0\n", NULL, NULL);
    check_that(!lopsided->is_distances);
}

TEST(new_points_take_the_columns_of_the_fitted_ones)
{
    g_autoptr(PointTable) fitted = parse("a,kind,b\n1,p,2\n3,q,5\n4,p,1\n", NULL, NULL);
    const PointOptions options = {.fitted = fitted};
    check_points("B,extra,a\n8,0,7\n", &options, "7 8");
    check_points("7,p,8\n", &options, "7 8");
    check_points("7,8\n5,6\n", &options, "7 8/5 6");
    g_autofree char *unnamed = points_in("a,c\n7,8\n", &options),
                    *wide = points_in("1,2,3,4\n", &options);
    check_contains(unnamed, "no column is named 'b'");
    check_contains(wide, "has 4 coordinates, but test.csv has 2");
}

TEST(each_program_s_file_gives_the_same_points)
{
    static const char *const files[] = {
        /* R */
        "\"a\" \"b\"\n\"7\" 0.5 2.25\n\"3\" 1.5 -4.5\n\"9\" 8.5 0.75\n",
        "a b\n1 0.5 2.25\n2 1.5 -4.5\n3 8.5 0.75\n",
        "a\tb\nlow\t0.5\t2.25\nmid\t1.5\t-4.5\ntop\t8.5\t0.75\n",
        "\"a\" \"b\"\n\"1\" 0,5 2,25\n\"2\" 1,5 -4,5\n\"3\" 8,5 0,75\n",
        "\"\",\"a\",\"b\"\n\"1\",0.5,2.25\n\"2\",1.5,-4.5\n\"3\",8.5,0.75\n",
        "\"\";\"a\";\"b\"\n\"1\";0,5;2,25\n\"2\";1,5;-4,5\n\"3\";8,5;0,75\n",
        /* pandas */
        ",0,1\n0,0.5,2.25\n1,1.5,-4.5\n2,8.5,0.75\n",
        "0,1\n0.5,2.25\n1.5,-4.5\n8.5,0.75\n",
        "0,1,target\n0.5,2.25,1\n1.5,-4.5,0\n8.5,0.75,1\n",
        "Unnamed: 0,a,b\n0,0.5,2.25\n1,1.5,-4.5\n2,8.5,0.75\n",
        "name,250,4000\np,0.5,2.25\nq,1.5,-4.5\nr,8.5,0.75\n",
        "ListenerID,a,b\n31,0.5,2.25\n12,1.5,-4.5\n40,8.5,0.75\n",
        "No.,a,b\n31,0.5,2.25\n12,1.5,-4.5\n40,8.5,0.75\n",
        "031,0.5,2.25\n012,1.5,-4.5\n140,8.5,0.75\n",
        "a,b,Subject No\n0.5,2.25,31\n1.5,-4.5,12\n8.5,0.75,40\n",
        "userid,ID_2,a,b\n31,7,0.5,2.25\n12,7,1.5,-4.5\n40,2,8.5,0.75\n",
        ",,a,b\ng,1,0.5,2.25\ng,2,1.5,-4.5\nh,1,8.5,0.75\n",
        /* NumPy and Octave */
        "# id 250 500\n4 0.5 2.25\n2 1.5 -4.5\n3 8.5 0.75\n",
        "# id a b\n4 5.000e-01 2.25\n2 1.5 -4.5\n3 8.5 0.75\n# the end\n",
        "# made today, by me\n# id a b\n4,0.5,2.25\n2,1.5,-4.5\n3,8.5,0.75\n",
        "# name: P\n# rows: 3\n# columns: 2\n 0.5 2.25\n 1.5 -4.5\n 8.5 0.75\n\n\n",
        /* Spreadsheets and people */
        "sep=|\r\na|b\r\n0,5|2,25\r\n1,5|-4,5\r\n8,5|0,75\r\n",
        "By,Ann\nRows,3\n\nwho,a,b\n,mm,mm\nAnn,0.5,2.25\nBo,1.5,\u22124.5\nMax,8.5,0.75\n",
        "a,b\n0.5\u00a0,2.25\n1.5,-4.5\n8.5,\u00a00.75\n",
        "a,b\n0.5,2.25\n1.5,\u20134.5\n8.5,0.75\n",
        "0,5 2,25\n1,5 -4,5\n8,5 0,75\n",
        "#,a,b\n1,0.5,2.25\n2,1.5,-4.5\n3,8.5,0.75\n",
        "#f00,0.5,2.25\n#0f0,1.5,-4.5\n#00f,8.5,0.75\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_points(files[i], NULL, "0.5 2.25/1.5 -4.5/8.5 0.75");
    check_points("\"v\"\n\"1\" 4\n\"2\" 9\n\"3\" 5\n", NULL, "4/9/5");
}

TEST(thousands_are_read_where_the_file_shows_what_they_are)
{
    static const char *const files[] = {
        "a,b\n\"1,250.5\",2\n\"3,000\",1\n7,5\n", "a;b\n1.250,5;2\n3.000;1\n7;5\n",
        "a;b\n1\u00a0250,5;2\n3\u202f000;1\n7;5\n", "a;b\n1'250.5;2\n3'000;1\n7;5\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_points(files[i], NULL, "1250.5 2/3000 1/7 5");
}

TEST(what_is_wrong_or_ambiguous_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"x,y\n1,2\n\n3,oops\n5,6\n7,8\n", "line 4: column 2 has 'oops'"},
        {"1,2\n3,4\n5,6,7\n8,9\n", "line 3: '7' is beyond"},
        {"x,y\n4,5,2\n3,5,4\n1,5,4\n", "line 2: '2' is beyond"},
        {"depth\n4,5\n2,25\n7,5\n", "line 2: '5' is beyond column 1"},
        {"x y z\n1 2 3\n4 5\n6 7 8\n", "line 3: it has 2 cells"},
        {"1,2x\n3,4\n5,6\n8,9\n", "line 1: column 2"},
        {"x;y\n1,5;2\n1.25;3\n4;5\n", "line 2: '1,5' has a decimal comma, but '1.25' in line 3"},
        {"x;y\n1,5;2\n1.250;3\n4;5\n", "line 3: the point in '1.250' may mark"},
        {"x;y\n15;2\n1.250;3\n4;5\n", "line 3: the point in '1.250' may mark"},
        {"x,y\n\"1,234\",2\n3,4\n5,6\n",
         "line 2: the comma in '1,234' may mark decimals or thousands"},
        {"x,y\n1,2\n\"3,4\n5,6\n", "line 3: a quotation mark"},
        {"x,y\n1,2\n3,inf\n5,6\n7,8\n", "line 3"},
        {"x,y\n1,2%\n3,4%\n5,6%\n", "line 2: column 2 has '2%'"},
        {"250,500,1000\n1.5,2.5,3.5\n2.5,1.5,0.5\n4.5,4.5,1.5\n", NAMING("header")},
        {"ear,250,500\nL,1,2\nR,2,3\nL,4,1\n", NAMING("header")},
        {"0,1,2\n4,9,3\n7,7,1\n2,8,5\n", NAMING("header")},
        {"0\n1.5\n2.5\n0.5\n", NAMING("header")},
        {"n,a,b\np,1,2\nq,3,1\nr,0,6\nmax,3,6\n", "line 5: 'max' sums up"},
        {",a,b\n0,1,2\n1,3,4\n2,5,9\nmean,3,5\n", "line 5: 'mean' sums up"},
        {"a,b\n5,2\n3,4\n5,9\n1,1\n14,16\n", "line 6: this is a row of totals"},
        {"n,a,b\np,5,2\nq,3,4\nr,5,9\ns,1,1\nOverall,3.5,4\n",
         "line 6: this is a row of totals or means"},
        {"a,b\n5,2\n3,4\n5,9\n1,1\n\n3.5,4\n", "line 7: this is a row of totals or means"},
        {"n,a,b\np,5,2\nq,3,4\nr,5,9\nMean,4.3,5\nSEM,1,2\n", "line 5: 'Mean' sums up"},
        {"# name: A\n1 2\n3 4\n# name: B\n5 6\n7 8\n", "line 4: a second variable"},
        {"x,y\n1,\n,2\n3,4\n5,6\n", "blank cells are in: 'x', 'y'; only 2 of its 4 rows"},
        {"n,a,b\np,1,2\nq,3,1\nr,2,6\ncount,3,3\nmean,2,3\nstd,1,2.65\n", "line 6: 'mean' sums up"},
        {"\n\n", "empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = points_in(cases[i][0], NULL);
        check(strstr(message, cases[i][1]), "%s\ngave %s", cases[i][0], message);
    }
}

TEST(options_settle_the_header_and_the_columns)
{
    const char *counted = "0,1,2\n4,9,3\n7,7,1\n2,8,5\n",
               *named = "id,a,b,c\n1,2,3,4\n5,6,7,8\n9,1,0,2\n";
    check_points(counted, &(PointOptions){.header = HEADER_YES}, "4 9 3/7 7 1/2 8 5");
    check_points(counted, &(PointOptions){.header = HEADER_NO}, "0 1 2/4 9 3/7 7 1/2 8 5");
    check_points(named, &(PointOptions){.columns = "ID, 4"}, "1 4/5 8/9 2");
    check_points(named, &(PointOptions){.columns = "2-3"}, "2 3/6 7/1 0");
    check_points(named, &(PointOptions){.columns = "2-", .labels = "b"}, "2 4/6 8/1 2");
    check_points("a,,b\n1,,2\n4,,3\n0,,9\n", &(PointOptions){.columns = "3"}, "2/3/9");
    g_autofree char *message = points_in(named, &(PointOptions){.columns = "3-5"});
    check_contains(message, NAMING("columns") ": test.csv has no column '3-5'");

    write_text("wide.csv", "7,9,5\n0,10,1\n0,30,1\n0,20,1\n0,40,1\n");
    g_autofree char *out = shell_output(
        "earmap embed wide.csv --header yes --columns 1-2 --standardize "
        "--method pca --dims 1 | sed 1d | cut -d, -f2 | tr -d - | xargs printf '%%.3f '");
    assert_string_equal(out, "1.342 0.447 0.447 1.342 ");
}

TEST(all_that_is_no_coordinate_is_named)
{
    g_autoptr(PointTable) file =
        parse("Title\n\nid,a,,kind\n1,2,3,p\n# note\n5,6,7,q\n9,1,0,r\n", NULL, NULL);
    assert_string_equal(file->remarks->pdata[0], "skipped as a title or comment: line 1, 5; "
                                                 "kept as labels, not coordinates: 'id', 'kind'");
    g_autofree char *first = point_table_column_name(file, 2),
                    *second = point_table_column_name(file, 3);
    assert_string_equal(first, "a");
    assert_string_equal(second, "column 3");
    assert_int_equal(file->lines[1], 6);
}

/* A large table keeps what a float rounds away only where that tells points apart. */
TEST(an_outlier_costs_the_other_points_no_digits)
{
    for (long rows = 3; rows < 2000000; rows *= 400000) {
        g_autoptr(GString) text = g_string_new("x\n1e12\n1000000000000.25\n");
        for (int row = 0; row < rows; row++)
            g_string_append_printf(text, "1.%06d\n", row % 1000);
        g_autoptr(PointTable) file = parse(text->str, NULL, NULL);
        const double scale = file->coordinates.scale;
        const Matrix points = file->coordinates.points, rest = file->coordinates.remainders;
        check_near(scale * (matrix_row(points, 3)[0] - matrix_row(points, 2)[0]), 1e-6, 1e-10);
        check_near(scale * (((double)matrix_row(points, 1)[0] - matrix_row(points, 0)[0]) +
                            ((double)matrix_row(rest, 1)[0] - matrix_row(rest, 0)[0])),
                   0.25, 0.01);
    }
}

TEST(numbers_are_those_of_strtod)
{
    g_autoptr(gsl_rng) random = random_new(1);
    for (int i = 0; i < 20000; i++) {
        const int digits = 1 + i % 24, reach = i % 5 ? 6 : 280;
        const double value =
            (gsl_rng_uniform(random) - 0.5) * pow(10, reach * (2 * gsl_rng_uniform(random) - 1));
        g_autofree char *text = g_strdup_printf(i % 7 ? "%.*g" : "%.*E", digits, value);
        const double expected = g_ascii_strtod(text, NULL);
        const double slack = digits < 15 && reach == 6 && fabs(value) > 1e-7 ? 0 : 0x1p-52;
        check_near(number_alone(text, '.').value, expected, slack * fabs(expected));
    }
    static const char *const others[] = {"",      "-",    ".",     "1e",  "1e999", "0x10",
                                         "1.2.3", "1,23", "0,123", "--1", "1 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        check(isnan(number_alone(others[i], '.').value), "%s", others[i]);
}

TEST(labels_come_through_every_encoding)
{
    static const char *const cases[][2] = {
        {"UTF-8", "M\u00fcller"},         {"UTF-8", "a\u00a0b"},          {"UTF-8", "\u51cf"},
        {"UTF-8", "20\u00b0 \U0001F442"}, {"UTF-16", "M\u00fcller"},      {"UTF-32", "\u03b8"},
        {"WINDOWS-1252", "20\u00b0"},     {"WINDOWS-1252", "M\u00fcller"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("name\tx\r\n%s\t1\r\n", cases[i][1]);
        size_t size = 0;
        g_autofree char *bytes = g_convert(text, -1, cases[i][0], "UTF-8", NULL, &size, NULL);
        g_autoptr(Sheet) sheet = sheet_parse(bytes, size, "test.csv", NULL);
        check(sheet, "%s", cases[i][0]);
        assert_string_equal(sheet_cell(sheet, 0, 0), "name");
        assert_string_equal(sheet_cell(sheet, 1, 0), cases[i][1]);
    }
    /* Whichever code page uchardet takes this for, the numbers are the same. */
    check_points("who;a\nJos\xe9;0,5\nBo;1,5\nM\x9fller;8,5\n", NULL, "0.5/1.5/8.5");
    g_autoptr(GError) error = NULL;
    check_that(!sheet_parse("PK\3\4\0\0", 6, "book.xlsx", &error));
    check_contains(error->message, "save it as CSV");
}

/* The directions, or the message. */
static char *layout_in(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sheet) sheet = sheet_parse(text, strlen(text), "test.csv", &error);
    char *listed = sheet ? layout_of_sheet(sheet, &error) : NULL;
    return listed ? listed : g_strdup(error->message);
}

TEST(a_layout_follows_its_header_and_its_units)
{
    static const char *const files[] = {
        "90,0\n0,45\n",
        "# el az\n0 90\n45 0\n",
        "# elevation (deg) azimuth (deg)\n0 90\n45 0\n",
        "# elevation, azimuth\n0 90\n45 0\n",
        "\"elevation\" \"azimuth\"\n\"1\" 0 90\n\"2\" 45 0\n",
        "azimuth_rad,Elevation [rad]\n1.57079633,0\n0,0.78539816\n",
        "az,el\nrad,rad\n1.57079633,0\n0,0.78539816\n",
        "az,el,unit\n1.57079633,0,rad\n0,45,degrees\n",
        "speaker;az;el\nleft;90\u00b0;0\u00b0\nup;0\u00b0;45\u00b0\n",
        "x (m),y (m),z (cm)\n0,2,0\n1,0,100\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *listed = layout_in(files[i]);
        check(strcmp(listed, "90:0,0:45") == 0, "%s\ngave %s", files[i], listed);
    }
    static const char *const refused[][2] = {
        {"# columns: elevation, azimuth\n0 90\n45 0\n", "line 2: give a header"},
        {"0,1\n90,0\n0,45\n", "line 1: give a header"},
        {"# theta phi\n0 90\n45 0\n", "line 1: give a header"},
        {"# all in radians\n1.5 0\n0 0.7\n", "line 2: '1.5' has no unit"},
        {"az,el\n90,0\n0,45 mm\n", "line 3: column 2 has '45 mm'"},
        {",az,el\n0,90,0\n1,0,40\nmean,45,20\n", "line 4: 'mean'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autofree char *message = layout_in(refused[i][0]);
        check_contains(message, refused[i][1]);
    }
}

static void check_written(void (*format)(const Table *, GString *), const char *text,
                          const char *expected)
{
    g_autoptr(Table) table = table_new("T");
    table_row(table, TONE_PLAIN, "h");
    table_row(table, TONE_PLAIN, "%s", text);
    g_autoptr(GString) out = g_string_new(NULL);
    format(table, out);
    check_contains(out->str, expected);
}

TEST(text_stays_text)
{
    check_written(table_as_csv, "=cmd|' /C calc'!A0", "\n'=cmd|' /C calc'!A0\n");
    check_written(table_as_csv, "-1+2, \"x\"", "\n\"'-1+2, \"\"x\"\"\"\n");
    check_written(table_as_csv, "-1.5", "\n-1.5\n");
    check_written(table_as_latex, "\\input{a_b} 5% & ~",
                  "\\textbackslash{}input\\{a\\_b\\} 5\\% \\& \\textasciitilde{} \\\\");
    check_written(table_as_markdown, "a|<b>[c]", "| a\\|\\<b\\>\\[c\\] |");
    check_written(table_as_text, "\033]0;owned\007", "?]0;owned?");
    g_autofree char *word = text_for_shell("it's $(here) `now`"),
                    *echoed = shell_output("printf %%s %s", word);
    assert_string_equal(echoed, "it's $(here) `now`");
}

RUN_TESTS(CASE(however_it_is_saved_the_points_are_the_same),
          CASE(a_long_file_is_split_as_it_was_written),
          CASE(an_ordinary_table_gives_its_numbers_as_they_are_written),
          CASE(a_table_of_distances_is_known_in_each_form),
          CASE(new_points_take_the_columns_of_the_fitted_ones),
          CASE(each_program_s_file_gives_the_same_points),
          CASE(thousands_are_read_where_the_file_shows_what_they_are),
          CASE(what_is_wrong_or_ambiguous_is_named_with_its_line),
          CASE(options_settle_the_header_and_the_columns), CASE(all_that_is_no_coordinate_is_named),
          CASE(an_outlier_costs_the_other_points_no_digits), CASE(numbers_are_those_of_strtod),
          CASE(labels_come_through_every_encoding), CASE(a_layout_follows_its_header_and_its_units),
          CASE(text_stays_text))
