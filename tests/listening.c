/* The listening test's plan, statistics and files, with a model as the listener. */
#include "datasets/locate.h"
#include "experiment/listening_errors.h"
#include "experiment/model_listener.h"
#include "tests/support/shell.h"
#include "tests/support/sofa_files.h"

#define HEADER                                                                                     \
    "set,target,target_lateral_deg,target_polar_deg,answer_lateral_deg,answer_polar_deg\n"

static GPtrArray *cipic_sets(const char *first, const char *second)
{
    GPtrArray *sets = NULL;
    for (const char *const *number = (const char *[]){first, second, NULL}; *number; number++) {
        char relative[80];
        g_snprintf(relative, sizeof relative,
                   "cipic/standard_hrir_database/subject_%s/hrir_final.mat", *number);
        g_autofree char *path = real_data(relative);
        sets = sets ? sets : g_ptr_array_new_with_free_func((GDestroyNotify)responses_free);
        g_ptr_array_add(sets, locate_read_file(path, NULL));
    }
    return sets;
}

static SetTest simulated_test(const ModelListener *model, const GPtrArray *sets, size_t listeners,
                              size_t trials, gsl_rng *random)
{
    g_autoptr(Listening) listening = listening_new();
    for (size_t i = 0; i < sets->len; i++)
        g_ptr_array_add(listening->sets, g_strdup("set"));
    for (uint32_t listener = 0; listener < listeners; listener++) {
        g_ptr_array_add(listening->listeners, g_strdup("model"));
        g_autoptr(GArray) plan = listening_plan(sets, trials, 0, random, NULL);
        for (size_t i = 0; i < plan->len; i++) {
            ListeningTrial trial = g_array_index(plan, ListeningTrial, i);
            trial.listener = listener;
            trial.answer = model_listener_answer(model, &trial, random);
            g_array_append_val(listening->trials, trial);
        }
    }
    g_autoptr(GArray) tests = listening_tests(listening);
    return g_array_index(tests, SetTest, 0);
}

/* The share of tests in which subject 003's model tells the two sets apart, in percent. */
static double percent_told_apart(const char *first, const char *second, size_t listeners,
                                 size_t trials, size_t tests)
{
    g_autoptr(GPtrArray) own = cipic_sets("003", NULL), sets = cipic_sets(first, second);
    g_autoptr(ModelListener) model = model_listener_new(own->pdata[0], "own", sets, NULL);
    g_autoptr(gsl_rng) random = random_new(1);
    size_t told = 0;
    for (size_t i = 0; i < tests; i++)
        told += simulated_test(model, sets, listeners, trials, random).holm_p < 0.05;
    print_message("%s and %s, %zu listeners, %zu trials: %zu of %zu\n", first, second, listeners,
                  trials, told, tests);
    return 100 * (double)told / (double)tests;
}

TEST(two_copies_of_a_set_are_called_different_one_time_in_twenty)
{
    check_between(percent_told_apart("010", "010", 1, 36, 600), 2, 7);
    check_between(percent_told_apart("010", "010", 4, 36, 300), 2, 8);
}

TEST(own_ears_are_told_from_a_strangers)
{
    check_between(percent_told_apart("003", "010", 1, 36, 100), 25, 100);
    check_between(percent_told_apart("003", "010", 1, 200, 50), 90, 100);
    check_between(percent_told_apart("003", "010", 12, 36, 20), 90, 100);
}

TEST(each_target_is_heard_once_through_each_set_in_random_order)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)responses_free);
    for (size_t step = 1; step <= 3; step++)
        g_ptr_array_add(sets, simulated_responses(step, step));
    g_autoptr(gsl_rng) random = random_new(2);
    g_autoptr(GArray) plan = listening_plan(sets, 50, 2.5, random, NULL);
    unsigned heard[50] = {0}, repeats = 0, behind = 0;
    for (size_t i = 0; i < plan->len; i++) {
        const ListeningTrial *trial = &g_array_index(plan, ListeningTrial, i);
        heard[trial->pair] += 1U << trial->set;
        repeats += i > 0 && trial[-1].set == trial->set;
        behind += trial->target.polar_deg > 90;
        check_between(trial->target.lateral_deg, -42, 42);
        check_between(trial->gain_db, -2.5, 2.5);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(heard); i++)
        assert_int_equal(heard[i], 7);
    check_between(repeats, 25, 75);
    check_between(behind, 65, 85);
}

/* In ten targets ahead, a is wrong once and b seven times, that one among them. */
static void write_known_trials(const char *path, size_t wrong_in_b)
{
    g_autoptr(GString) text = g_string_new(HEADER);
    for (size_t i = 0; i < 10; i++)
        g_string_append_printf(text, "a,%zu,10,0,15,%d\nb,%zu,0,0,-15,%d\n", i, i < 1 ? 180 : 30, i,
                               i < wrong_in_b ? 150 : 0);
    write_text(path, text->str);
}

/* Wilson's interval, the mid-p value (1/2)^6 and Student's test are from SciPy. */
TEST(known_answers_give_known_errors_and_tests)
{
    write_known_trials("one.csv", 7);
    g_autoptr(json_t) one = shell_json("earmap listen one.csv --format json");
    check_near(number_at(one, "results/a/trials"), 10, 0);
    check_near(number_at(one, "results/a/quadrant_percent"), 10, 1e-6);
    check_near(number_at(one, "results/b/front_back_percent"), 70, 1e-6);
    check_near(number_at(one, "results/a/interval95/quadrant_percent/0"), 1.7876, 1e-3);
    check_near(number_at(one, "results/a/interval95/quadrant_percent/1"), 40.415, 1e-3);
    check_near(number_at(one, "results/a/polar_deg"), 30, 1e-6);
    check_near(number_at(one, "results/a/lateral_deg"), 5, 1e-6);
    check_near(number_at(one, "tests/0/p"), 1.0 / 64, 1e-6);
    write_known_trials("two.csv", 2);
    write_known_trials("three.csv", 4);
    g_autoptr(json_t) all = shell_json("earmap listen one.csv two.csv three.csv --format json");
    assert_string_equal(json_string_value(json_at(all, "unit")), "listener");
    check_near(number_at(all, "tests/0/difference"), -100.0 / 3, 1e-4);
    check_near(number_at(all, "tests/0/p"), 0.14874, 1e-4);
    g_autofree char *text = shell_output("earmap listen two.csv | tr '\\n' ' '");
    check_contains(text, "cannot tell a from b");
    check_contains(text, "trials for each set");
}

static void write_sets(void)
{
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(Responses) set = simulated_responses(i, 1);
        write_sofa(i ? "=b, é.sofa" : "a.sofa", set, SOFA_PLAIN);
    }
}

#define SIMULATE "earmap listen a.sofa '=b, é.sofa' --simulate a.sofa --trials 20"

TEST(simulated_trials_are_marked_kept_and_read_back)
{
    write_sets();
    g_autoptr(json_t) made = shell_json(SIMULATE " -o t.csv --format json --figures plots"),
                      read = shell_json("earmap listen t.csv --format json");
    check_that(json_is_true(json_at(made, "simulated")) &&
               json_is_true(json_at(read, "simulated")));
    check_near(number_at(read, "results/=b, é.sofa/trials"), 20, 0);
    check_near(number_at(read, "results/a.sofa/polar_deg"),
               number_at(made, "results/a.sofa/polar_deg"), 0.01);
    check_near(number_at(read, "tests/0/p"), number_at(made, "tests/0/p"), 1e-6);
    shell_do(
        "test $(grep -c ',yes,' t.csv) = 40 && test -s plots/answers.svg && cp t.csv copy.csv");
    shell_do("for format in table markdown latex csv; do earmap listen t.csv --format $format | "
             "grep -qi simulated || exit 1; done");
    shell_do(SIMULATE " --seed 4 >first && " SIMULATE " --seed 4 | cmp - first");

    check_refused(1, "never replaced", SIMULATE " -o t.csv");
    shell_do("cmp t.csv copy.csv");
    check_refused(1, "read already", "earmap listen t.csv copy.csv");
    check_refused(1, "together with people",
                  "sed 's/,yes,/,no,/' t.csv >real.csv; earmap listen t.csv real.csv");
    check_refused(2, "not both", "earmap listen t.csv a.sofa");
    check_refused(2, "needs a terminal", "earmap listen a.sofa -o none.csv");
    shell_do("! ls none.csv");
}

TEST(what_cannot_be_tested_or_read_is_named)
{
    g_autoptr(Responses) few = simulated_responses(0, 1250);
    write_sofa("few.sofa", few, SOFA_PLAIN);
    write_sets();
    check_refused(1, "both ahead and behind", "earmap listen a.sofa few.sofa --simulate a.sofa");
    check_refused(1, "too few directions", "earmap listen a.sofa --simulate few.sofa");
    write_text("bad.csv", HEADER "a,1,0,0,0,0\na,2,0,0,0,up\n");
    check_refused(1, "answer_polar_deg must be a number", "earmap listen bad.csv");
    write_text("other.csv", "x,y\n1,2\n");
    check_refused(1, "no column named 'set'", "earmap listen other.csv");
}

RUN_TESTS(CASE(two_copies_of_a_set_are_called_different_one_time_in_twenty),
          CASE(own_ears_are_told_from_a_strangers),
          CASE(each_target_is_heard_once_through_each_set_in_random_order),
          CASE(known_answers_give_known_errors_and_tests),
          CASE(simulated_trials_are_marked_kept_and_read_back),
          CASE(what_cannot_be_tested_or_read_is_named))
