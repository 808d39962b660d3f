/* The CSV reader on files as people save them, and text that must stay text on the way out. */
#include "datasets/csv/point_file.h"
#include "report/table_formats.h"
#include "report/text.h"
#include "tests/support/shell.h"

static PointFile *parse(const char *text, GError **error)
{
    Sheet *sheet = sheet_parse(text, strlen(text), "test.csv", error);
    return sheet ? point_file_of(sheet, NULL, error) : NULL;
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
        g_autoptr(PointFile) file = parse(text, &error);
        check(file && file->points.rows == ROWS && file->points.cols == DIMS, "%s\n%s",
              error ? error->message : "wrong size", text);
        for (size_t i = 0; i < (size_t)ROWS * DIMS; i++)
            check_near(file->scale * (matrix_row(file->points, i / DIMS)[i % DIMS] -
                                      file->points.data[i % DIMS]),
                       matrix_row(points, i / DIMS)[i % DIMS] - points.data[i % DIMS], 1e-5);
        check_that(g_str_has_suffix(sheet_cell(file->sheet, ROWS, 0), " \"5\""));
    }
}

TEST(what_is_wrong_or_ambiguous_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"x,y\n1,2\n\n3,oops\n5,6\n7,8\n", "line 4: column 2 has 'oops'"},
        {"x,y\r\n1,2\r\n3,\r\n5,6\r\n", "line 3: column 2 has ''"},
        {"1,2\n3,4\n5,6,7\n8,9\n", "line 3: '7' is beyond"},
        {"1,2x\n3,4\n5,6\n8,9\n", "line 1: column 2"},
        {"x;y\n1,5;2\n1.250;3\n4;5\n", "line 2: '1,5' has a comma, but '1.250' in line 3"},
        {"x,y\n\"1,234\",2\n3,4\n5,6\n",
         "line 2: the comma in '1,234' may mark decimals or thousands"},
        {"x,y\n1,2\n\"3,4\n5,6\n", "line 3: a quotation mark"},
        {"x,y\n1,2\nM\xfcller,4\n", "line 3: this is not UTF-8"},
        {"x,y\n1,2\n3,inf\n5,6\n7,8\n", "line 3"},
        {"\n\n", "empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(PointFile) file = parse(cases[i][0], &error);
        check(!file, "accepted: %s", cases[i][0]);
        check_contains(error->message, cases[i][1]);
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
          CASE(what_is_wrong_or_ambiguous_is_named_with_its_line), CASE(text_stays_text))
