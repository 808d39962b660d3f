/* Tables of body measures, in every form that is read. */
#include "datasets/csv/measure_table.h"
#include "datasets/locate.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <matio.h>

static Anthropometry read_measures(const char *text, GError **error)
{
    Anthropometry measures = anthropometry_unknown();
    g_autofree char *remark = NULL;
    write_text("me.csv", text);
    check(measures_read("me.csv", false, &measures, &remark, error) == !error, "%s", text);
    return measures;
}

TEST(each_way_of_typing_gives_the_same_measures)
{
    static const char *const forms[] = {
        "measure,value\nx3,19.5\nL_d5,6.25\nR_d5,6.25\nx5,-0.5\nx1,\n",
        "\ufeffMy ears\r\n\r\nMEASURE;Value;unit\r\nX3;19,5;cm\r\n;;\r\nd5;6,25;cm\r\nx5;-0,5\r\n",
        "SubjectID,x1,x3,x5,L_d5,R_d5\n7,NaN,19.5,-0.5,6.25,6.25\n",
        "head depth (cm)\t19.5\nPinna Height\t6.25\nx5\t\u22120.5",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        const Anthropometry measures = read_measures(forms[i], NULL);
        assert_int_equal(anthropometry_gaps(&measures), MEASURE_SLOTS - 4);
        check_that(measures.slots[HEAD_DEPTH] == 19.5 &&
                   measures.slots[PINNA_OFFSET_BACK] == -0.5 &&
                   anthropometry_at(&measures, PINNA_HEIGHT, EAR_RIGHT) == 6.25);
    }
}

TEST(slips_are_refused_with_their_cause)
{
    static const char *const cases[][2] = {
        {"measure,value\nx3,195\n", "x3 (head depth) cannot be 195 cm; it is usually 17 to 23"},
        {"x3,L_theta2\n20,0.5\n", "left pinna flare angle"},
        {"x1,x3 (mm)\n15,20\n", "another unit"},
        {"measure,value,unit\nx3,19,in\n", "line 2: the unit"},
        {"measure,value\nx3,19\nx3,20\n", "line 3: 'x3' is given twice"},
        {"measure,value\nx33,19\n", "line 2: 'x33' is not a measure"},
        {"measure,value\nx1,15\nx2,21\nx3,about 19\n", "line 4"},
        {"x1,x3\n15,20\n14,19\n", "2 rows"},
        {"measure,value\nx3,\n", "no measure"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        read_measures(cases[i][0], &error);
        check_contains(error->message, cases[i][1]);
    }
}

TEST(the_template_is_read_back)
{
    g_autofree char *filled =
        shell_output("earmap personalize --template | sed 's/^x16,,/x16,58.5,/'");
    const Anthropometry measures = read_measures(filled, NULL);
    check_that(anthropometry_gaps(&measures) == MEASURE_SLOTS - 1 &&
               measures.slots[HEAD_CIRCUMFERENCE] == 58.5);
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
            MEASURES[i % G_N_ELEMENTS(body) / 3].typical + 0.1 * (double)(i % 3);
        lengths[i] = MEASURES[BODY_MEASURES + i / 3 % 8].typical;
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
    check_near(dataset_subject(dataset, 0)->measures.slots[HEAD_DEPTH], 20.1, 1e-9);
    check_near(dataset_subject(dataset, 1)->measures.slots[PINNA_FLARE], 28.648, 1e-3);
    check_that(!dataset_subject(dataset, 0)->left_out && !dataset_subject(dataset, 1)->left_out);
    check_contains(dataset_subject(dataset, 2)->left_out, "L_d5");
    check_contains(dataset_subject(dataset, 3)->left_out, "no row");
}

RUN_TESTS(CASE(each_way_of_typing_gives_the_same_measures),
          CASE(slips_are_refused_with_their_cause), CASE(the_template_is_read_back),
          CASE(a_table_in_the_style_of_ari_is_matched_to_its_files))
