/* From anthropometry or measured directions to a file and a promise, through the command. */
#include "datasets/locate.h"
#include "datasets/sofa/sofa_read.h"
#include "experiment/trial.h"
#include "tests/support/room.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

static Responses *subject_responses(int number)
{
    g_autofree char *relative =
        g_strdup_printf("cipic/standard_hrir_database/subject_%03d/hrir_final.mat", number);
    g_autofree char *path = real_data(relative);
    return locate_read_file(path, NULL);
}

static Head *written_head(const char *path)
{
    g_autoptr(Responses) responses = sofa_read(path, NULL);
    check(responses, "cannot read %s", path);
    return head_of(responses, FULL_BINS);
}

/* The diffuse-field level at one bin against that at another. */
static double tilt_db(const Head *head, size_t bin, size_t other)
{
    double powers[2] = {0};
    for (size_t i = 0; i < 2 * head->spectra_db.rows; i++)
        powers[i % 2] += pow(10, matrix_row(head->spectra_db, i / 2)[i % 2 ? other : bin] / 10);
    return 10 * log10(powers[0] / powers[1]);
}

TEST(the_default_is_for_headphones_and_ends_with_a_command)
{
    link_cipic("few", "0[0-2]?");
    write_text("me.csv", "measure,value\nx1,15.5\nx3,20\nd5,6.5\n");
    g_auto(Outcome) outcome =
        shell("earmap personalize --data few --anthro me.csv -o 'my ears.sofa' | tr '\\n' ' '");
    check_contains(outcome.errors, "x2 (head height)");
    check_contains(outcome.output, "extrapolated");
    check_contains(outcome.output, "on the direction-dependent part");
    check_contains(outcome.output, "quadrant errors");
    check_that(g_regex_match_simple("ffplay .*ears.sofa.* song.flac $", outcome.output, 0, 0));
    g_autoptr(Head) headphones = written_head("my ears.sofa");
    check_near(tilt_db(headphones, 45, 5), 0, 1);

    g_autoptr(json_t) report = shell_json(
        "earmap personalize --data few --anthro me.csv --for analysis -o plain.sofa --format json");
    g_autoptr(Head) analysis = written_head("plain.sofa");
    check_that(analysis->count == 1250 && tilt_db(analysis, 45, 5) > 5);
    assert_string_equal(json_string_value(json_at(report, "contrast")), "none");
    assert_string_equal(json_string_value(json_at(report, "expected_on")), "whole spectrum");
    g_autoptr(json_t) hesuvi = shell_json(
        "earmap personalize --data few --anthro me.csv --for hesuvi -o me.wav --format json");
    check_between(number_at(report, "results/personalized/expected_quadrant_percent") -
                      number_at(hesuvi, "results/personalized/expected_quadrant_percent"),
                  3, 15);
}

TEST(simulated_ears_must_be_asked_for_and_promise_nothing)
{
    write_text("me.csv", "x3\n20\n");
    check_refused(1, "earmap fetch", "earmap personalize --anthro me.csv -o none.sofa");
    check_that(!g_file_test("none.sofa", G_FILE_TEST_EXISTS));
    g_autofree char *output =
        shell_output("earmap personalize --simulated --anthro me.csv --for hesuvi -o none.wav");
    check_contains(output, "nothing is promised");
    check_that(!strstr(output, "held-out"));
}

static Head *personalized(const Responses *measured, double *expected_db)
{
    write_recordings(measured, "takes");
    g_autoptr(json_t) report =
        shell_json("earmap personalize --data others --measured takes/list.csv --for analysis -o "
                   "guess.sofa --format json");
    check_that(number_at(report, "measurements/used") == EAR_LEVEL_COUNT);
    *expected_db = number_at(report, "results/personalized/expected_sd_db");
    return written_head("guess.sofa");
}

static double median_ild_db(const Head *head)
{
    double sum_db = 0, count = 0;
    for (size_t i = 0; i < head->count; i++) {
        const bool is_median = fabs(head->directions[i].y) < 1e-3;
        sum_db += is_median ? head_ild_db(head, i) : 0;
        count += is_median;
    }
    return sum_db / count;
}

TEST(held_out_subjects_in_a_room_beat_the_mean_and_get_what_is_promised)
{
    static const int numbers[] = {3, 61, 163};
    const size_t count = G_N_ELEMENTS(numbers);
    link_cipic("others", "0[1-4]?");
    write_text("me.csv", "x3\n20\n");
    shell_do("earmap personalize --data others --anthro me.csv --method mean --for analysis -o "
             "mean.sofa");
    g_autoptr(Head) mean = written_head("mean.sofa");
    double gain_db = 0, room_excess_db = 0, clean_excess_db = 0, ild_gap_db = 0;
    for (size_t i = 0; i < count; i++) {
        Room room = LIVING_ROOM;
        room.seed = i;
        g_autoptr(Responses) all = subject_responses(numbers[i]);
        g_autoptr(Responses) clean = at_ear_level(NULL, all), recorded = at_ear_level(&room, all);
        double clean_promise_db = 0, room_promise_db = 0;
        g_autoptr(Head) truth = head_of(all, FULL_BINS),
                        from_clean = personalized(clean, &clean_promise_db),
                        from_room = personalized(recorded, &room_promise_db);
        const double got_db = figures_between(truth, from_room).relative_sd_db;
        gain_db += figures_between(truth, mean).relative_sd_db - got_db;
        room_excess_db += got_db - room_promise_db;
        clean_excess_db += figures_between(truth, from_clean).sd_db - clean_promise_db;
        ild_gap_db += fabs(median_ild_db(from_room) - median_ild_db(from_clean));
    }
    check_between(gain_db / (double)count, 0.45, 1);
    check_near(room_excess_db / (double)count, 0, 0.4);
    check_near(clean_excess_db / (double)count, 0, 0.4);
    check_between(ild_gap_db / (double)count, 0, 1);
}

TEST(another_laboratory_keeps_its_level_and_its_spectra)
{
    link_cipic("few", "00?");
    g_autofree char *path = real_data("hutubs/pp2_HRIRs_measured.sofa");
    g_autoptr(Responses) all = sofa_read(path, NULL), seven = at_ear_level(NULL, all);
    row_add(seven->samples.data, 30, seven->samples.data,
            seven->samples.rows * seven->samples.stride);
    write_sofa("seven.sofa", seven, SOFA_PLAIN);
    shell_do("earmap personalize --data few --measured seven.sofa --for analysis -o kept.sofa");
    g_autoptr(Head) given = head_of(seven, FULL_BINS), kept = written_head("kept.sofa");
    for (size_t i = 0; i < given->count; i++) {
        const size_t place = direction_nearest(kept->directions, kept->count, given->directions[i]);
        check_between(distance_between(head_spectrum(given, EAR_LEFT, i),
                                       head_spectrum(kept, EAR_LEFT, place), FULL_BINS),
                      0, 0.5);
    }
}

TEST(a_second_database_that_holds_the_listener_brings_the_file_nearer)
{
    link_cipic("home", "00?");
    link_cipic("more", "06?");
    g_autoptr(Responses) all = subject_responses(61), seven = at_ear_level(NULL, all);
    write_sofa("given.sofa", seven, SOFA_PLAIN);
    shell_do("earmap personalize --data home --measured given.sofa --for analysis -o one.sofa");
    shell_do("earmap personalize --data home --also-train more --measured given.sofa --for "
             "analysis -o two.sofa | tr '\\n' ' ' | grep -q 'from CIPIC and '");
    g_autoptr(Head) truth = head_of(all, FULL_BINS), one = written_head("one.sofa"),
                    two = written_head("two.sofa");
    check_between(figures_between(truth, one).sd_db - figures_between(truth, two).sd_db, 0.2, 5);
}

static char *found_in(const char *list)
{
    write_text("takes/other.csv", list);
    g_autoptr(json_t) report =
        shell_json("earmap personalize --data few --measured takes/other.csv --method mean --for "
                   "hesuvi -o list.wav --format json");
    return json_dumps(json_at(report, "measurements"), 0);
}

static void check_list_is_refused(const char *part, const char *list)
{
    write_text("takes/other.csv", list);
    check_refused(1, part, "earmap personalize --data few --measured takes/other.csv -o none.sofa");
}

TEST(lists_are_read_as_people_write_them)
{
    link_cipic("few", "003|008");
    g_autoptr(Responses) all = subject_responses(61), recorded = at_ear_level(&LIVING_ROOM, all);
    write_recordings(recorded, "takes");
    g_autofree char *plain =
        found_in("file,azimuth,elevation\n0.wav,0,0\n1.wav,30,0\n4.wav,280,0\n");
    g_autofree char *odd = found_in("My ears\r\n\r\nElevation (deg);File "
                                    "name;Azimuth;Note\r\n0,0;0.wav;360;\r\n0;.\\1.wav;30\u00b0;"
                                    "again\r\n0;../takes/4.wav;-80;\r\n");
    assert_string_equal(plain, odd);
    g_autofree char *swapped =
        found_in("file,az,el\n0.wav,0,0\n1.wav,30,0\n4.wav,280,0\n2.wav,45,0\n");
    check_contains(swapped, "2.wav (azimuth 45, elevation 0)\", \"fault\": \"exchanged");

    shell_do("ffmpeg -nostdin -v error -i takes/0.wav -ac 1 takes/mono.wav");
    check_list_is_refused("1 channel", "file,azimuth,elevation\nmono.wav,0,0\n");
    check_list_is_refused("line 3", "file,azimuth,elevation\n0.wav,0,0\nabsent.wav,30,0\n");
    check_list_is_refused("columns file, azimuth", "azimuth,elevation\n0,0\n");
    check_list_is_refused("wrong way round", "file,azimuth,elevation\n1.wav,330,0\n2.wav,30,0\n");
    check_list_is_refused("no direction within", "file,azimuth,elevation\n0.wav,0,-90\n");
    check_refused(2, "replace an input",
                  "earmap personalize --data few --measured takes/list.csv --for hesuvi --force -o "
                  "takes/3.wav");
}

TEST(a_failure_leaves_the_old_file)
{
    write_text("me.csv", "x3\n20\n");
    write_text("kept/me.sofa", "precious");
    check_refused(1, "cannot write",
                  "ulimit -f 2000; earmap personalize --simulated --anthro me.csv --method mean "
                  "--force -o kept/me.sofa");
    check_refused(1, "head depth",
                  "echo x3,195 >slip.csv; earmap personalize --simulated --anthro slip.csv --force "
                  "-o kept/me.sofa");
    check_refused(2, "replace an input", "earmap personalize --anthro me.csv -o ./me.csv");
    check_refused(2, "--anthro or --measured", "earmap personalize -o kept/me.sofa");
    g_autofree char *left = shell_output("ls kept; cat kept/me.sofa");
    assert_string_equal(left, "me.sofa\nprecious");
}

RUN_TESTS(CASE(the_default_is_for_headphones_and_ends_with_a_command),
          CASE(simulated_ears_must_be_asked_for_and_promise_nothing),
          CASE(held_out_subjects_in_a_room_beat_the_mean_and_get_what_is_promised),
          CASE(another_laboratory_keeps_its_level_and_its_spectra),
          CASE(a_second_database_that_holds_the_listener_brings_the_file_nearer),
          CASE(lists_are_read_as_people_write_them), CASE(a_failure_leaves_the_old_file))
