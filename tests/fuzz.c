/* Seeded damage to the input of each parser that we wrote. Each must give a value or a message, and
 * under the sanitizers nothing else. EARMAP_FUZZ_ROUNDS asks for a longer run. */
#include "datasets/csv/layout_file.h"
#include "datasets/csv/point_sheet.h"
#include "datasets/mat/anthro_mat.h"
#include "experiment/layout.h"
#include "experiment/saved_run.h"
#include "experiment/sweep.h"
#include "report/result_json.h"
#include "report/runs_report.h"
#include "tests/support/shell.h"

#include <stdlib.h>

typedef bool Parser(const GString *text, GError **error);

static void damage(GString *text, gsl_rng *random)
{
    static const char *const tokens[] = {
        ",",           ";",      "\"",     "\n",   "\r", "\t", " ", "#", ".",    "-",  "e999", "0",
        "99999999999", "\ufeff", "\u00a0", "sep=", ":",  "..", "x", "/", "null", "[]", "{}"};
    const size_t at = gsl_rng_uniform_int(random, text->len + 1),
                 span = gsl_rng_uniform_int(random, MIN(text->len - at, 12) + 1);
    const size_t kind = gsl_rng_uniform_int(random, 8);
    if (kind < 4)
        g_string_insert(g_string_erase(text, (gssize)at, (gssize)(kind % 2 * span)), (gssize)at,
                        tokens[gsl_rng_uniform_int(random, G_N_ELEMENTS(tokens))]);
    else if (kind < 6)
        g_string_erase(text, (gssize)at, (gssize)span);
    else if (kind == 6)
        g_string_truncate(text, at);
    else if (at < text->len)
        text->str[at] = (char)gsl_rng_uniform_int(random, 256);
}

static void fuzz(Parser *parse, const char *sample, size_t size, long share)
{
    const char *asked = g_getenv("EARMAP_FUZZ_ROUNDS");
    const long rounds = (asked ? strtol(asked, NULL, 10) : 4000) / share;
    long refused = 0;
    for (long round = 0; round < rounds; round++) {
        g_autoptr(gsl_rng) random = random_new((uint64_t)round);
        g_autoptr(GString) text = g_string_new_len(sample, (gssize)size);
        for (long i = 0; i < (round ? 1 + round % 4 : 0); i++)
            damage(text, random);
        g_autoptr(GError) error = NULL;
        const bool is_read = parse(text, &error);
        check(is_read == !error && (is_read || round > 0), "round %ld: %s", round,
              error ? error->message : "no message");
        refused += !is_read;
    }
    check_that(refused > 0);
}

#define FUZZ_TEXT(parse, sample) fuzz(parse, sample, strlen(sample), 1)

static bool parse_points(const GString *text, GError **error)
{
    g_autoptr(Sheet) sheet = sheet_parse(text->str, text->len, "fuzz", error);
    g_autoptr(PointTable) table =
        sheet ? point_sheet_read(sheet, &(PointOptions){0}, &(Work){0}, error) : NULL;
    const Matrix points = table ? table->coordinates.points : (Matrix){0};
    for (size_t i = 0; i < points.rows * points.stride; i++)
        check_between(points.data[i], -0x1p50, 0x1p50);
    return table != NULL;
}

static bool parse_anthropometry(const GString *text, GError **error)
{
    g_autoptr(Sheet) sheet = sheet_parse(text->str, text->len, "fuzz", error);
    g_autoptr(GArray) table = sheet ? anthropometry_table_of(sheet, error) : NULL;
    return table != NULL;
}

static bool parse_layout(const GString *text, GError **error)
{
    Settings settings = {0};
    g_autoptr(Sheet) sheet = sheet_parse(text->str, text->len, "fuzz", error);
    g_autofree char *listed = sheet ? layout_of_sheet(sheet, error) : NULL;
    check(!listed || settings_parse(&settings, &SETTING_DIRECTIONS, listed, NULL), "%s", listed);
    return listed != NULL;
}

TEST(csv_files)
{
    FUZZ_TEXT(parse_points, "Title\n\nid;a;\"b c\";d\n\"x\ny\";1,5;2;3e2\nz;4;5;6\nw;7;8;-9\n");
    FUZZ_TEXT(parse_points, "1 2\n3 4\n5 6\n");
    FUZZ_TEXT(parse_points, ",a,b,c\na,0,,\nb,3,-,\nc,4,5,0\n");
    FUZZ_TEXT(parse_points, "n,a,b\np,1,NA\nq,3,1\nr,0,6\ns,2,2\nsum,6,8\n");
    FUZZ_TEXT(parse_anthropometry, "measure,value,unit\nx1,15,cm\nleft pinna height,6.1\nd3,\n");
    FUZZ_TEXT(parse_anthropometry, "SubjectID,x1,L_d9,R_theta2\n1,15,1,NaN\ntwo,14,1,20\n");
    FUZZ_TEXT(parse_layout, "name,azimuth,elevation\nfront,0,0\nleft,90,-10.5\n");
    FUZZ_TEXT(parse_points, "# a (m) b\n# c\n1.5 2\n3 4\n5 6\n");
    FUZZ_TEXT(parse_points, "\"a\" \"b\"\n\"1\" 2 3\n\"2\" 1 5\n\"3\" 1 1\n");
    FUZZ_TEXT(parse_anthropometry,
              "measure;left;right;unit\nx14;5'9\";;\ntheta1;20\u00b0;0,3;rad\n");
    FUZZ_TEXT(parse_anthropometry,
              ",id,x1,d5\n,,mm,in\n0,1,150,2.5\n1,2,140,2\nmean,1.5,145,2.25\n");
    FUZZ_TEXT(parse_layout, "x,y,z\n1,0,0\n0,-1,2\n");
}

/* The sample is a setting's name and a sweep of it. What is accepted must read back the same. */
static bool parse_sweep(const GString *text, GError **error)
{
    const char *values = strchr(text->str, '=');
    g_autofree char *name = g_strndup(text->str, strcspn(text->str, "="));
    const Setting *setting = NULL;
    for (size_t i = 0; values && !setting && study_at(i); i++)
        setting = setting_named(study_at(i)->settings, name);
    Settings again = {0};
    g_autoptr(GArray) cells = g_array_append_val(g_array_new(false, false, sizeof again), again);
    g_autoptr(GPtrArray) each = g_ptr_array_new_with_free_func(g_free);
    if (!setting || !sweep_add_values(each, setting, values + 1, error) ||
        !sweep_multiply(cells, setting, each, settings_parse, error))
        return !setting;
    const Settings first = g_array_index(cells, Settings, 0);
    const char *shown = settings_text(first, setting);
    check(settings_parse(&again, setting, shown, NULL) && settings_equal(again, first), "%s",
          shown);
    return true;
}

TEST(settings_and_sweeps)
{
    static const char *const samples[] = {"k=auto,8..64x2,100..120+10", "criteria=1,2/none/all",
                                          "directions=90:-10", "measurements=19",
                                          "sh-penalty=1e-3"};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        fuzz(parse_sweep, samples[i], strlen(samples[i]), 4);
}

static void put_on_disk(const char *path, const GString *text)
{
    /* Without a flag GLib does not wait for the disk, but neither does it truncate. */
    (void)remove(path);
    check_that(g_file_set_contents_full(path, text->str, (gssize)text->len,
                                        G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static bool parse_record(const GString *text, GError **error)
{
    put_on_disk("run.json", text);
    G_GNUC_UNUSED g_autoptr(Result) head = saved_run_read_head("run.json", NULL);
    g_autoptr(Result) result = saved_run_read("run.json", error);
    if (result) {
        table_free(comparison_table(result, NULL, NULL, quantity_at(0)));
        json_decref(result_as_json(result));
    }
    return result != NULL;
}

TEST(saved_runs)
{
    for (const char *const *command =
             (const char *[]){"run --folds 3 --conditions none",
                              "sparse --methods mean --measurements 3", NULL};
         *command; command++) {
        g_autofree char *sample = shell_output("rm -rf .local; earmap %s --subjects 3 >/dev/null "
                                               "&& cat .local/state/earmap/runs/*.json",
                                               *command);
        fuzz(parse_record, sample, strlen(sample), 4);
    }
    g_autofree char *paths = shell_output("ls \"$EARMAP_SOURCE\"/tests/golden/format_1/*");
    g_auto(GStrv) first_format = g_strsplit(g_strchomp(paths), "\n", 0);
    for (char **path = first_format; *path; path++) {
        g_autofree char *sample = read_text(*path);
        fuzz(parse_record, sample, strlen(sample), 16);
    }
}

static bool parse_matlab(const GString *text, GError **error)
{
    put_on_disk("anthro.mat", text);
    g_autoptr(GArray) table = anthro_mat_read("anthro.mat", error);
    return table != NULL;
}

TEST(matlab_files)
{
    g_autofree char *path = real_data("cipic/anthropometry/anthro.mat"), *sample = NULL;
    size_t size = 0;
    check_that(g_file_get_contents(path, &sample, &size, NULL));
    fuzz(parse_matlab, sample, size, 4);
}

RUN_TESTS(CASE(csv_files), CASE(settings_and_sweeps), CASE(saved_runs), CASE(matlab_files))
