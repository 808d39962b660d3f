/* Tables of body measurements, in every form that is read. */
#include "datasets/csv/anthropometry_table.h"
#include "datasets/locate.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <matio.h>

static Anthropometry read_anthropometry(const char *text, GError **error)
{
    Anthropometry anthropometry = anthropometry_unknown();
    g_autofree char *remark = NULL;
    write_text("me.csv", text);
    check(anthropometry_read("me.csv", false, &anthropometry, &remark, error) == !error, "%s",
          text);
    return anthropometry;
}

TEST(each_way_of_typing_gives_the_same_measures)
{
    static const char *const forms[] = {
        "measure,value\nx3,19.5\nL_d5,6.25\nR_d5,6.25\nx5,-0.5\nx1,\n",
        "\ufeffMy ears\r\n\r\nMEASURE;Value;unit\r\nX3;19,5;cm\r\n;;\r\nd5;6,25;cm\r\nx5;-0,5\r\n",
        "SubjectID,x1,x3,x5,L_d5,R_d5\n7,NaN,19.5,-0.5,6.25,6.25\n",
        "head depth (cm)\t19.5\nPinna Height\t6.25\nx5\t\u22120.5",
        "x1,NA\nx3,19.5\npinna height (left),6.25\nPinna\u00a0height right,6.25\nx5,-0.5\n",
        ",0\nSubjectID,7\nx3,19.5\nd5,6.25\nx5,-0.5\n",
        ",12\nx3,19.5\nd5,6.25\nx5,-0.5\n",
        ",measure,value\n0,x3,19.5\n1,d5,6.25\n2,x5,-0.5\n",
        "\"measure\" \"value\"\n\"1\" \"x3\" 19.5\n\"2\" \"d5\" 6.25\n\"3\" \"x5\" -0.5\n",
        "\"x3\" \"d5\" \"x5\"\n\"1\" 19.5 6.25 -0.5\n",
        "# x3 d5 x5\n1.95e+01 6.25e+00 -5e-01\n",
        "measure,left,right\nx3,19.5,\nd5,6.25,6.25\nx5,-0.5,-0.5\n",
        "measure,ear,value\nx3,,19.5\nd5,left,6.25\nd5,R,6.25\nx5,,-0.5\n",
        "Ma\u00df;Wert;Einheit\nhead depth (x3);19,5;cm\nd5;6,25;cm\nx5;-0,5;cm\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        const Anthropometry anthropometry = read_anthropometry(forms[i], NULL);
        assert_int_equal(anthropometry_gaps(&anthropometry), FEATURE_SLOTS - 4);
        check_that(anthropometry.slots[HEAD_DEPTH] == 19.5 &&
                   anthropometry.slots[PINNA_OFFSET_BACK] == -0.5 &&
                   anthropometry_at(&anthropometry, PINNA_HEIGHT, EAR_RIGHT) == 6.25);
    }
}

enum { STATURE = 13 };

TEST(units_are_converted_wherever_they_stand)
{
    static const struct {
        const char *text;
        size_t slot;
        double value;
    } cases[] = {
        {"measure,value [in]\nx7,3\n", NECK_HEIGHT, 7.62},
        {"measure,mm\nx5,3\ntheta1,20\n", PINNA_OFFSET_BACK, 0.3},
        {"measure,mm\nx5,3\ntheta1,20\n", PINNA_ROTATION, 20},
        {"measure,value,Units\nx5,3,mm\ntheta1,0.5,rad\n", PINNA_ROTATION, 28.64789},
        {"x5,3,mm\nx1,0.15,m\n", HEAD_WIDTH, 15},
        {"measure,mm,in\nx1,152.4,6\n", HEAD_WIDTH, 15.24},
        {"x1,x5 (mm)\n15,3\n", PINNA_OFFSET_BACK, 0.3},
        {"x1,x5..mm.\n15,3\n", PINNA_OFFSET_BACK, 0.3},
        {"headWidthMm,x5\n150,3\n", HEAD_WIDTH, 15},
        {"head width in inches,6\n", HEAD_WIDTH, 15.24},
        {"x1,x5\ncm,mm\n15,3\n", PINNA_OFFSET_BACK, 0.3},
        {"x1,x5 (mm)\n-,mm\n15,3\n", PINNA_OFFSET_BACK, 0.3},
        {"x1,x5,unit\n150,3,mm\n", PINNA_OFFSET_BACK, 0.3},
        {"measure,value,unit\nx1,6 in,cm\n", HEAD_WIDTH, 15.24},
        {"measure;value\nx1;15,5\u00a0cm\n", HEAD_WIDTH, 15.5},
        {"\u03b81,21\u00b0\n", PINNA_ROTATION, 21},
        {"x14,5'10\"\n", STATURE, 177.8},
        {"x14,\"5' 10\"\"\"\n", STATURE, 177.8},
        {"height,5 ft 10 in\n", STATURE, 177.8},
        {"height,5\u201910\u201d\n", STATURE, 177.8},
        {"height,6 ft\n", STATURE, 182.88},
        {"height,\"1,778 mm\"\n", STATURE, 177.8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(fabs(read_anthropometry(cases[i].text, NULL).slots[cases[i].slot] - cases[i].value) <
                  1e-5,
              "%s", cases[i].text);
}

static char *remark_on(const char *text, bool is_for_hutubs, Anthropometry *anthropometry)
{
    char *remark = NULL;
    write_text("me.csv", text);
    check(anthropometry_read("me.csv", is_for_hutubs, anthropometry, &remark, NULL), "%s", text);
    return remark ? remark : g_strdup("");
}

TEST(what_is_not_used_is_named)
{
    static const char *const cases[][2] = {
        {"x1,weight,x1.1\n15,70,16\n", "me.csv: not used: 'weight', 'x1.1'"},
        {"measure,value,note\nx1,15.5,by tape\nshoe,,\n",
         "me.csv: line 3 is not used; not used: 'note'"},
        {"measure,value,unit,name,how to take it\nx1,15,cm,head width,Side to side\n", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Anthropometry anthropometry;
        g_autofree char *remark = remark_on(cases[i][0], false, &anthropometry);
        assert_string_equal(remark, cases[i][1]);
    }
}

TEST(five_measures_are_set_aside_whenever_the_conventions_differ)
{
    static const char *const files[] = {
        "x1,x4,x12,d2,d4,theta1\n15,1,45,0.8,2,15\n",
        "x1,x4,x12,d2,d4,theta1,L_d9\n15,1,45,0.8,2,15,NaN\n",
        ",0\nx1,15\nx4,1\nx12,45\nd2,0.8\nd4,2\ntheta1,15\nR_d10,0.3\n"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(files); i++) {
        const bool is_hutubs = i / 2 > 0, is_for_hutubs = i % 2,
                   differ = is_hutubs != is_for_hutubs;
        Anthropometry anthropometry;
        g_autofree char *remark = remark_on(files[i / 2], is_for_hutubs, &anthropometry);
        assert_int_equal(FEATURE_SLOTS - anthropometry_gaps(&anthropometry), differ ? 1 : 9);
        check_that(anthropometry.slots[HEAD_WIDTH] == 15);
        check_that(differ == (strstr(remark, "x4, x12, d2, d4, theta1 set aside") != NULL));
    }
}

TEST(a_database_s_table_keeps_its_names_and_converts_its_units)
{
    const char *text = "subject;x1 (mm);L_theta2 (rad)\n007;NA;0,5\nanna;152;\n2,5;149;0,4\n";
    g_autoptr(Sheet) sheet = sheet_parse(text, strlen(text), "table.csv", NULL);
    g_autoptr(GArray) table = anthropometry_table_of(sheet, NULL);
    const MeasuredSubject *rows = &g_array_index(table, MeasuredSubject, 0);
    check_that(table->len == 3 && rows[0].id == 7 && rows[1].id == -1 && rows[2].id == -1);
    assert_string_equal(rows[1].name, "anna");
    check_near(rows[0].anthropometry.slots[PINNA_FLARE], 28.64789, 1e-5);
    check_near(rows[1].anthropometry.slots[HEAD_WIDTH], 15.2, 1e-9);
}

TEST(slips_are_refused_with_their_cause)
{
    static const char *const cases[][2] = {
        {"measure,value\nx3,195\n", "x3 (head depth) cannot be 195 cm; it is usually 17 to 23"},
        {"x3,L_theta2\n20,0.5\n", "left pinna flare angle"},
        {"x1,x3 (mm)\n15,20\n", "line 2: x3 (head depth) cannot be 2 cm"},
        {"measure,value,unit\nx3,19,spans\n", "line 2: 'spans' is not a unit"},
        {"measure,value,unit\nx3,19,rad\n", "line 2: x3 has a unit of the wrong kind"},
        {"measure,value (mm),unit\nx5,3,cm\n", "line 2: a value is given two different units"},
        {"measure,value (px)\nx5,3\n", "line 1: 'value (px)' names no known unit"},
        {"Lengths in mm\nmeasure,value\nx5,3\n", "line 3: '3' has no unit"},
        {"measure,value\nx1,14,5\nx3,20,5\n", "line 2: '5' is beyond"},
        {"measure,value,note\nx1,14,5\n", "line 2: '14,5' may be one number"},
        {"measure,value,\nx1,14,5\n", "line 2: '14,5' may be one number"},
        {"x1,x3,\n14,5,20\n", "line 2"},
        {"d6,3.1,2.9\n", "line 1: '2.9' is a second value"},
        {"x7,3,Zoll\n", "line 1: 'Zoll' is not a unit"},
        {"measure,Wert in dm\nx7,0.6\n", "line 1: 'Wert in dm' names no known unit"},
        {"# units: in\nx7,3\n", "line 2: '3' has no unit"},
        {"x5,3\n# all in mm\n", "line 1: '3' has no unit"},
        {"x14,5'13\"\n", "line 1: column 2 has '5'13\"'"},
        {"measure,value\nx3,19\nx3,20\n", "line 3: x3 is given twice"},
        {"measure,value\nx33,19\n", "line 2: 'x33' is not a body measurement"},
        {"measure,value\nx1,15\nx2,21\nx3,about 19\n", "line 4"},
        {"x1,x3\n15,20\n14,19\n", "2 rows"},
        {"measure,value\nx3,\n", "no body measurement"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        read_anthropometry(cases[i][0], &error);
        check_contains(error->message, cases[i][1]);
    }
}

TEST(the_template_is_read_back)
{
    g_autofree char *filled =
        shell_output("earmap personalize --template | sed 's/^x16,,/x16,58.5,/'");
    const Anthropometry anthropometry = read_anthropometry(filled, NULL);
    check_that(anthropometry_gaps(&anthropometry) == FEATURE_SLOTS - 1 &&
               anthropometry.slots[HEAD_CIRCUMFERENCE] == 58.5);
}

TEST(a_summary_below_a_table_is_no_subject)
{
    const char *text =
        ",id,x1\n0,4,15\n1,2,14\ncount,2,2\nmean,3,14.5\nmin,2,14\n75%,3.5,14.75\nmax,4,15\n";
    g_autoptr(Sheet) sheet = sheet_parse(text, strlen(text), "table.csv", NULL);
    g_autoptr(GArray) table = anthropometry_table_of(sheet, NULL);
    assert_int_equal(table->len, 2);
    check_contains(sheet->remark->str, "skipped as a summary: line 4");
}

TEST(a_word_alone_makes_no_row_a_summary)
{
    const char *text = "id,x1,ears\n1,14,small\n2,16,small\n3,13.5,average\n4,15,large\n";
    g_autoptr(Sheet) sheet = sheet_parse(text, strlen(text), "table.csv", NULL);
    g_autoptr(GArray) table = anthropometry_table_of(sheet, NULL);
    assert_int_equal(table->len, 4);
}

static void put_columns(mat_t *file, const char *name, size_t columns, double *values)
{
    matvar_t *variable =
        Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, (size_t[]){3, columns}, values, 0);
    check_that(Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB) == 0);
    Mat_VarFree(variable);
}

/* As ARI's: compressed, unsorted, with ids from 3000, extra columns in D, and a typing error. */
TEST(a_table_in_the_style_of_ari_is_matched_to_its_files)
{
    g_autoptr(Responses) responses = simulated_responses(0, 100);
    for (const char *const *path =
             (const char *[]){"ari/hrtf b_nh2.sofa", "ari/hrtf b_nh10.sofa", "ari/hrtf b_nh11.sofa",
                              "ari/hrtf b_nh12.sofa", NULL};
         *path; path++)
        write_sofa(*path, responses, SOFA_PLAIN);
    double body[3 * 17], lengths[3 * 22], angles[3 * 4];
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        body[i % G_N_ELEMENTS(body)] =
            FEATURES[i % G_N_ELEMENTS(body) / 3].typical + 0.1 * (double)(i % 3);
        lengths[i] = FEATURES[BODY_FEATURES + i / 3 % 8].typical;
        angles[i % G_N_ELEMENTS(angles)] = 0.5;
    }
    lengths[3 * 4 + 2] = 64;
    mat_t *file = Mat_CreateVer("ari/anthro.mat", NULL, MAT_FT_MAT5);
    put_columns(file, "id", 1, (double[]){3010, 3002, 3011});
    put_columns(file, "X", 17, body);
    put_columns(file, "D", 22, lengths);
    put_columns(file, "theta", 4, angles);
    Mat_Close(file);

    g_autoptr(Dataset) dataset = locate_open("ari", NULL);
    check_near(dataset_subject(dataset, 0)->anthropometry.slots[HEAD_DEPTH], 20.1, 1e-9);
    check_near(dataset_subject(dataset, 1)->anthropometry.slots[PINNA_FLARE], 28.648, 1e-3);
    check_that(!dataset_subject(dataset, 0)->left_out && !dataset_subject(dataset, 1)->left_out);
    check_contains(dataset_subject(dataset, 2)->remark, "L_d5");
    check_contains(dataset_subject(dataset, 3)->left_out, "no row");
}

RUN_TESTS(CASE(each_way_of_typing_gives_the_same_measures),
          CASE(units_are_converted_wherever_they_stand), CASE(what_is_not_used_is_named),
          CASE(five_measures_are_set_aside_whenever_the_conventions_differ),
          CASE(a_database_s_table_keeps_its_names_and_converts_its_units),
          CASE(slips_are_refused_with_their_cause), CASE(the_template_is_read_back),
          CASE(a_summary_below_a_table_is_no_subject), CASE(a_word_alone_makes_no_row_a_summary),
          CASE(a_table_in_the_style_of_ari_is_matched_to_its_files))
