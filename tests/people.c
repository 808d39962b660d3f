/* Who is who: people by their spectra, and rows of anthropometry by the files' names. */
#include "hrtf/people.h"

#include "base/files.h"
#include "datasets/locate.h"
#include "datasets/simulated.h"
#include "datasets/sofa/row_claims.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#include <gsl/gsl_randist.h>
#include <soxr.h>

static Responses *hutubs(int number)
{
    g_autofree char *name = g_strdup_printf("hutubs/pp%d_HRIRs_measured.sofa", number),
                    *path = real_data(name);
    return locate_read_file(path, NULL);
}

/* At 48 kHz, 10 dB louder or so, and through a filter with a deep ripple. */
static Responses *disguised(const Responses *original)
{
    enum { ECHO = 5 };
    const size_t count = original->direction_count, length = original->samples.cols;
    Responses *copy = responses_new(g_memdup2(original->directions, count * sizeof(Direction)),
                                    count, length * 5 / 4, 48000);
    g_autofree float *resampled = g_new0(float, copy->samples.cols);
    for (size_t row = 0; row < copy->samples.rows; row++) {
        check_that(!soxr_oneshot(original->rate_hz, 48000, 1, matrix_row(original->samples, row),
                                 length, NULL, resampled, copy->samples.cols, NULL, NULL, NULL,
                                 NULL));
        for (size_t time = 0; time + ECHO < copy->samples.cols; time++) {
            matrix_row(copy->samples, row)[time] += 3 * resampled[time];
            matrix_row(copy->samples, row)[time + ECHO] += 2 * resampled[time];
        }
    }
    return copy;
}

static Responses *every(size_t step, size_t first, const Responses *responses)
{
    g_autofree uint32_t *kept = g_new(uint32_t, responses->direction_count);
    size_t count = 0;
    for (size_t i = first; i < responses->direction_count; i += step)
        kept[count++] = (uint32_t)i;
    return responses_select(responses, kept, count);
}

/* One of info's columns, with a space after each cell. */
static void check_column(const char *folder, const char *key, const char *expected)
{
    g_autoptr(json_t) info = shell_json("earmap info --format json %s", folder);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(json_at(info, "subjects")); i++) {
        const json_t *cell = json_at(info, "subjects/%zu/%s", i, key);
        if (json_is_integer(cell))
            g_string_append_printf(found, "%d ", (int)json_integer_value(cell));
        else
            g_string_append_printf(found, "%s ",
                                   json_is_null(cell) ? "-" : json_string_value(cell));
    }
    assert_string_equal(found->str, expected);
}

TEST(a_head_measured_twice_is_known_in_any_company)
{
    g_autofree char *data = real_data("hutubs");
    shell_do("mkdir all && ln -s '%s'/*.sofa all && mkdir two && ln -s '%s'/pp1_* two/a.sofa && ln "
             "-s '%s'/pp96_* two/b.sofa",
             data, data, data);
    check_column("all", "person", "1 2 3 4 5 6 7 8 9 1 ");
    check_column("two", "person", "1 1 ");
    shell_do("cp two/a.sofa two/c.sofa && ln -s '%s'/pp2_* two/d.sofa", data);
    check_column("two", "person", "1 1 1 2 ");
    shell_do("rm two/b.sofa two/c.sofa");
    check_column("two", "person", "1 2 ");
}

TEST(rate_level_and_equalization_hide_nobody)
{
    for (size_t is_real = 0; is_real < 2; is_real++) {
        g_autoptr(Responses) whole_anna = is_real ? hutubs(2) : simulated_responses(0, 3),
                             whole_bob = is_real ? hutubs(3) : simulated_responses(1, 3);
        g_autoptr(Responses) anna = every(7, 0, whole_anna), bob = every(7, 0, whole_bob),
                             again = disguised(anna);
        write_sofa("db/anna_44100.sofa", anna, SOFA_PLAIN);
        write_sofa("db/bob_44100.sofa", bob, SOFA_PLAIN);
        write_sofa("db/carl_48000.sofa", again, SOFA_PLAIN);
        check_column("db", "person", "1 2 1 ");
        g_autofree char *info = shell_output("earmap info db --format csv");
        check_contains(info, "the same listener as anna_44100; its level is ");
        check_that(strstr(info, "its level") == g_strrstr(info, "its level"));
    }
}

static Responses *mirrored(const Responses *original)
{
    const size_t count = original->direction_count;
    Responses *copy = responses_new(g_memdup2(original->directions, count * sizeof(Direction)),
                                    count, original->samples.cols, original->rate_hz);
    for (size_t i = 0; i < count; i++) {
        copy->directions[i].y *= -1;
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(responses_at(copy, ear, i), responses_at(original, 1 - ear, i),
                   original->samples.cols * sizeof(float));
    }
    return copy;
}

/* Played at another rate, the same responses are those of a larger or a smaller head. */
TEST(mirrored_and_rescaled_copies_are_known)
{
    static const struct {
        int number;
        bool is_mirrored;
        double scale;
    } files[] = {{2, false, 1},     {3, false, 1},    {4, true, 1},    {2, true, 1},
                 {3, false, 1.037}, {4, false, 0.88}, {5, true, 1.11}, {5, false, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Responses) original = hutubs(files[i].number), mirror = mirrored(original);
        Responses *copy = files[i].is_mirrored ? mirror : original;
        copy->rate_hz = round(copy->rate_hz * files[i].scale);
        g_autofree char *path = g_strdup_printf("copies/%c.sofa", (char)('a' + i));
        write_sofa(path, copy, SOFA_PLAIN);
    }
    check_column("copies", "person", "1 2 3 1 2 3 4 4 ");
    g_autoptr(json_t) json =
        shell_json("earmap sparse --data copies --methods hybrid --measurements 19 --format json");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_that(number_at(json, "results/hybrid/sd_by_subject_db/19/%zu", i) > 2.5);
}

static void add_noise(const Responses *responses, double level_db)
{
    g_autoptr(gsl_rng) random = random_new(1);
    const Matrix samples = responses->samples;
    double energy = 0;
    for (size_t i = 0; i < responses->direction_count; i++)
        energy +=
            responses_energy(responses, EAR_LEFT, i) + responses_energy(responses, EAR_RIGHT, i);
    const double deviation =
        sqrt(energy / (double)(samples.rows * samples.cols)) * pow(10, level_db / 20);
    for (size_t row = 0; row < samples.rows; row++) {
        for (size_t time = 0; time < samples.cols; time++)
            matrix_row(samples, row)[time] += (float)gsl_ran_gaussian(random, deviation);
    }
}

TEST(noise_30_db_down_hides_nobody)
{
    for (size_t is_real = 0; is_real < 2; is_real++) {
        for (int i = 0; i < 8; i++) {
            g_autoptr(Responses) whole =
                is_real ? hutubs(1 + i % 4) : simulated_responses((size_t)i % 4, 3);
            g_autoptr(Responses) part = every(7, 0, whole);
            if (i >= 4)
                add_noise(part, -30);
            g_autofree char *path = g_strdup_printf("noisy/%d.sofa", i);
            write_sofa(path, part, SOFA_PLAIN);
        }
        check_column("noisy", "person", "1 2 3 4 1 2 3 4 ");
    }
}

TEST(one_person_is_known_across_databases_and_grids)
{
    g_autofree char *folder = real_data("cipic");
    g_autoptr(Dataset) cipic = locate_open(folder, NULL), other = simulated_open(3);
    for (size_t overlaps = 0; overlaps < 2; overlaps++) {
        const Subject *subjects[6];
        Head *owned[6], heads[6];
        for (size_t i = 0; i < 6; i++) {
            g_autoptr(Responses) whole =
                dataset_read(cipic, dataset_subject(cipic, i < 3 ? i : 7 - i), NULL);
            g_autoptr(Responses) part =
                i < 3 ? every(2, 0, whole) : every(overlaps ? 7 : 6, 1, whole);
            subjects[i] = dataset_subject(i < 3 ? cipic : other, i % 3);
            owned[i] = head_of(part, FULL_BINS);
            heads[i] = *owned[i];
        }
        uint32_t people[6];
        assert_int_equal(people_among(subjects, heads, 6, people), 5);
        assert_memory_equal(people, ((uint32_t[]){0, 1, 2, 3, 4, 2}), sizeof people);
        for (size_t i = 0; i < 6; i++)
            head_free(owned[i]);
    }
}

TEST(simulated_people_stay_apart_as_files)
{
    g_autoptr(Dataset) cohort = simulated_open(70);
    for (size_t i = 0; i < cohort->subjects->len; i++) {
        g_autoptr(Responses) whole = dataset_read(cohort, dataset_subject(cohort, i), NULL),
                             part = every(19, 0, whole);
        g_autofree char *path = g_strdup_printf("cohort/%zu.sofa", i);
        write_sofa(path, part, SOFA_FLOATS);
    }
    g_autoptr(json_t) info = shell_json("earmap info --format json cohort");
    check_near(number_at(info, "dataset/people"), 70, 0);
}

/* Each of the three is a list split by bars. */
static void check_claims(const char *rows, const char *paths, const char *expected)
{
    g_auto(GStrv) names = g_strsplit(rows, "|", -1), files = g_strsplit(paths, "|", -1);
    g_autoptr(GArray) table = g_array_new(false, false, sizeof(MeasuredSubject));
    for (char **name = names; *name; name++) {
        MeasuredSubject row = {.id = g_ascii_isdigit(**name) ? (int)g_ascii_strtoll(*name, NULL, 10)
                                                             : -1};
        g_strlcpy(row.name, *name, sizeof row.name);
        g_array_append_val(table, row);
    }
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (char **file = files; *file; file++)
        g_ptr_array_add(list, *file);
    g_autofree RowClaim *claims = row_claims_new(list, table);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < list->len; i++)
        g_string_append_printf(found, "%s%s", i ? "|" : "",
                               claims[i].row ? claims[i].row->name : "-");
    check(strcmp(found->str, expected) == 0, "%s: %s, not %s", paths, found->str, expected);
}

TEST(a_name_claims_a_row_only_where_that_is_clear)
{
    static const char *const numbered[][2] = {
        {"2024-03-07_pp2|2024-03-08_pp3|2024-03-01_pp3", "2|3|3"},
        {"2024-03-07_2|07.03.2024_3|20240301_1|2024-03-07T10-02-03_7", "2|3|1|7"},
        {"2024-03-07_anna|2024-03-02_bob|2024-03-01_carl", "-|-|-"},
        {"24-03-07_anna|24-03-02_bob|24-03-01_carl", "-|-|-"},
        {"2024-3-7_anna|2024-02_bob|01Mar2024_carl", "-|-|-"},
        {"2024/03/07/hrtf|2024/03/02/hrtf", "-|-"},
        {"anna_44100|bob_48000|carl_48k|dora_44.1kHz", "-|-|-|-"},
        {"P0001_FreeFieldComp_44kHz|P0002_Raw_48kHz", "1|2"},
        {"pp2_HRIRs_measured", "2"},
        {"pp48_take1|pp48_take2|pp3 (1)|pp7_v2", "48|48|3|7"},
        {"1/hrtf|2/hrtf|03/hrtf|7/take_2", "1|2|3|7"},
        {"2/subject_001|1/subject_007", "1|7"},
        {"1/2|2/3|3/7", "-|-|-"},
        {"lab3_h1|lab3_h2|lab3_h3", "1|2|3"},
        {"01_anna|02_bob|07_carl", "1|2|7"},
        {"pp1|pp3|anna_2|anna_7", "1|3|-|-"},
        {"head_1|head_3|mine_2", "1|3|-"},
        {"anna_take1|anna_take2|bob_take3", "-|-|-"},
        {"anna_mic1|anna_mic2|bob_mic3", "-|-|-"},
        {"anna_1|anna_2|bob|carl", "-|-|-|-"},
        {"S01_r1|S01_r2|S02_r1|S03_r1", "1|1|2|3"},
        {"pp1_and_pp2|pp9|pp5|pp99999999999999999999999", "-|-|-|-"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbered); i++)
        check_claims("1|2|3|5|5|7|44|48|2024|44100", numbered[i][0], numbered[i][1]);
    check_claims("3010|3002", "hrtf b_nh2|hrtf b_nh10|hrtf c_nh11", "3002|3010|-");
    check_claims("Anna|anna_b|Ann|Zoë", "anna_44100|anna_b_48000|joanna|ZOË/hrtf|ann_marie",
                 "Anna|anna_b|-|Zoë|-");
    check_claims("P0001|pp2.sofa|P0010", "P0001_Raw_48kHz|2024-03-07_pp2_HRIRs|pp21",
                 "P0001|pp2.sofa|-");
}

TEST(files_share_a_row_only_if_they_are_one_person)
{
    static const struct {
        const char *path;
        size_t subject;
    } files[] = {{"rows/a/subject_1.sofa", 0},  {"rows/a/subject_2.sofa", 1},
                 {"rows/b/subject_1.sofa", 2},  {"rows/b/subject_2.sofa", 1},
                 {"rows/pp3_measured.sofa", 3}, {"rows/pp3_simulated.sofa", 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Responses) responses = simulated_responses(files[i].subject, 31);
        write_sofa(files[i].path, responses, SOFA_PLAIN);
    }
    check_column("rows", "person", "1 2 3 2 4 4 ");
    write_text("rows/table.csv", "id,x1,x3\n1,14,19\n2,15,20\n3,16,\n");
    check_column("rows", "person", "1 2 3 2 4 4 ");
    check_column("rows", "row", "- 2 - 2 3 3 ");
    g_autoptr(Dataset) dataset = locate_open("rows", NULL);
    check_that(!dataset_subject(dataset, 0)->has_anthropometry &&
               dataset_subject(dataset, 0)->left_out);
    check_that(dataset_subject(dataset, 4)->has_anthropometry &&
               !dataset_subject(dataset, 4)->left_out);
    check_near(dataset_subject(dataset, 4)->anthropometry.slots[HEAD_WIDTH], 16, 0);
}

TEST(numbers_on_one_listeners_files_are_takes)
{
    static const char *const names[] = {"anna_1", "anna_2", "anna_3", "anna_4",
                                        "ear_5",  "ear_6",  "ear_7",  "ear_8"};
    static const size_t subjects[] = {0, 0, 0, 0, 1, 1, 2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Responses) responses = simulated_responses(subjects[i], 31);
        g_autofree char *path = g_strdup_printf("takes/%s.sofa", names[i]);
        write_sofa(path, responses, SOFA_PLAIN);
    }
    write_text("takes/table.csv", "id,x1\n1,14\n2,15\n3,16\n4,14\n5,15\n6,16\n7,14\n8,15\n");
    check_column("takes", "row", "- - - - 5 6 7 8 ");
    shell_do("rm takes/ear* takes/anna_[34].sofa");
    check_column("takes", "row", "- - ");
}

TEST(a_listeners_own_measures_do_not_rival_the_table)
{
    g_autoptr(Responses) responses = simulated_responses(0, 31);
    write_sofa("beside/pp2.sofa", responses, SOFA_PLAIN);
    shell_do("earmap personalize --template > beside/form.csv");
    write_text("beside/me.csv", "x1,15\nd9,1\n");
    g_autofree char *without = shell_output("earmap info beside");
    check_contains(without, "add a column SubjectID");
    write_text("beside/anna.csv", "id,x1,L_d9\n2,17,1\n");
    write_text("beside/bob.csv", "id,x1\nbob,13\n");
    check_refused(1, "both tables", "earmap info beside");
    write_text("beside/table.csv", "id,x1\n1,14\n2,16\n");
    write_text("beside/zoe.csv", "id,x1\nzoe,13\n");
    g_autoptr(Dataset) dataset = locate_open("beside", NULL);
    check_near(dataset_subject(dataset, 0)->anthropometry.slots[HEAD_WIDTH], 16, 0);
    check_that(!dataset->has_hutubs_convention);
    check_refused(1, "both tables", "cp beside/table.csv beside/old.csv && earmap info beside");
}

TEST(info_names_what_a_table_leaves_unused)
{
    g_autoptr(Responses) responses = simulated_responses(0, 31);
    write_sofa("spare/pp1.sofa", responses, SOFA_PLAIN);
    write_text("spare/table.csv", "id,x1,weight,L_d9\n1,14,70,1\n2,15,80,1\nmean,14.5,75,1\n");
    g_autofree char *out = shell_output("earmap info spare");
    check_contains(out, "table.csv: skipped as a summary: line 4 and any below; not used unless "
                        "named as inputs: 'weight'\n");
}

TEST(what_earmap_wrote_is_no_part_of_a_database)
{
    g_autoptr(Responses) responses = simulated_responses(0, 31);
    write_sofa("own/HRIRs/pp1.sofa", responses, SOFA_PLAIN);
    write_sofa("own/me.sofa", responses, SOFA_PLAIN);
    put_sofa_text("own/me.sofa", NULL, "APIName", PACKAGE_NAME);
    write_text("own/broken.sofa", "nothing");
    write_text("own/table.csv", "id,x1\n1,14\n2,15\n");
    write_text("own/results.csv", "score,figure\nsd,4\n");
    shell_do("ln -s own/table.csv soft && ln own/HRIRs/pp1.sofa hard");
    g_autoptr(Dataset) dataset = locate_open("own", NULL);
    assert_int_equal(dataset->subjects->len, 1);
    check_that(file_is_among("soft", dataset->files) && file_is_among("hard", dataset->files));
    check_that(file_is_among("own/HRIRs/../broken.sofa", dataset->files));
    check_that(!file_is_among("own/me.sofa", dataset->files));
    check_that(!file_is_among("own/results.csv", dataset->files));
    check_column("own/me.sofa", "directions", "41 ");

    check_that(dataset_is_unchanged(dataset));
    shell_do("printf j | dd of=own/table.csv conv=notrunc");
    check_that(!dataset_is_unchanged(dataset));
}

TEST(a_mirrored_file_with_a_lopsided_grid_joins_its_folder)
{
    for (size_t i = 0; i < 3; i++) {
        g_autoptr(Responses) responses = simulated_responses(i, 31);
        g_autofree char *path = g_strdup_printf("lopsided/%zu.sofa", i);
        write_sofa(path, responses, i == 1 ? SOFA_PLAIN : SOFA_MIRRORED);
    }
    check_column("lopsided", "person", "1 2 3 ");
}

RUN_TESTS(CASE(a_head_measured_twice_is_known_in_any_company),
          CASE(rate_level_and_equalization_hide_nobody),
          CASE(mirrored_and_rescaled_copies_are_known), CASE(noise_30_db_down_hides_nobody),
          CASE(one_person_is_known_across_databases_and_grids),
          CASE(simulated_people_stay_apart_as_files),
          CASE(a_name_claims_a_row_only_where_that_is_clear),
          CASE(files_share_a_row_only_if_they_are_one_person),
          CASE(numbers_on_one_listeners_files_are_takes),
          CASE(a_listeners_own_measures_do_not_rival_the_table),
          CASE(info_names_what_a_table_leaves_unused),
          CASE(what_earmap_wrote_is_no_part_of_a_database),
          CASE(a_mirrored_file_with_a_lopsided_grid_joins_its_folder))
