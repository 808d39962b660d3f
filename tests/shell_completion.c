/* Bash completion: the script as bash calls it, and then with real keys in a terminal. */
#include "cli/command.h"
#include "tests/support/shell.h"

/* What bash is offered at the end of a line, with spaces between the words. */
static char *offered_for(const char *line)
{
    write_text("complete.bash", "set -u\n"
                                ". \"$EARMAP_SOURCE/completion/earmap\"\n"
                                "COMP_WORDS=(earmap \"$@\") COMP_CWORD=$#\n"
                                "_earmap earmap \"${COMP_WORDS[$#]}\" \"${COMP_WORDS[$# - 1]}\"\n"
                                "echo \"${COMPREPLY[*]}\"\n");
    return g_strchomp(shell_output("bash complete.bash %s", line));
}

TEST(values_are_completed)
{
    static const char *const cases[][2] = {
        {"run --format ''", "table csv json markdown latex"},
        {"run --format = m", "markdown"},
        {"run --figure-format =", "svg pdf png csv"},
        {"sparse --figure-size c", "column"},
        {"run --contrast ''", "none natural"},
        {"run --landmarks ''", "all"},
        {"run --inputs pa", "paper"},
        {"run --conditions ridge,intra-p", "ridge,intra-pca"},
        {"sparse --methods lmmse,lm", "lmmse,lmmse-aic"},
        {"run --metrics sd,al", ""},
        {"run --criteria 1,", "1,2 1,3"},
        {"sweep --criteria 1,2/n", "1,2/none"},
        {"sweep --layout spread,fronta", "spread,frontal"},
        {"sweep --data cipic,hu", "cipic,hutubs"},
        {"--lengths e", "equal"},
        {"embed --header y", "yes"},
        {"embed --method um", "umap"},
        {"fetch s", "sonicom"},
        {"run --test-on so", "sonicom sorted"},
        {"run --figures so", "sorted"},
        {"run --paper --sa", "--save"},
        {"run --dims ''", ""},
        {"dance --format ''", ""},
    };
    shell_do("mkdir sorted; touch song.wav");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *offered = offered_for(cases[i][0]);
        check(g_str_equal(offered, cases[i][1]), "'%s' offers '%s'", cases[i][0], offered);
    }
}

static void check_offers(const Command *command, const char *option, const char *wanted)
{
    g_autofree char *lines = shell_output("earmap --complete %s --%s ''", command->name, option),
                    *line = g_strconcat("\n", wanted, *wanted ? "\n" : "", NULL);
    check(strstr(lines, line) < strrchr(lines, '\n') && strstr(lines, line),
          "%s --%s does not offer '%s'", command->name, option, wanted);
}

TEST(every_option_that_takes_a_name_offers_some)
{
    static const char *const names_of_people[] = {"figure-subject", "listener", NULL};
    for (size_t i = 1; command_at(i); i++) {
        const Command *command = command_at(i);
        for (const Option *const *option = command->options; *option; option++) {
            if (g_strcmp0((*option)->placeholder, "NAME") == 0 && *option != &OPTION_FORMAT &&
                !g_strv_contains(names_of_people, (*option)->name))
                check_offers(command, (*option)->name, "");
        }
        g_autoptr(GPtrArray) settings = command_settings(command);
        EACH_SETTING (setting, settings) {
            if (setting->choice && command->takes_any_study)
                check_offers(command, setting->name,
                             setting->choice(choice_count(setting->choice) - 1)->name);
        }
    }
}

/* Each line is completed with Tab, and then echoed. */
TEST(tab_completes_in_an_interactive_shell)
{
    shell_do("mkdir -p keys/'my data'; touch keys/my.csv");
    write_text("keys.rc", "PS1=; . \"$EARMAP_SOURCE/completion/earmap\"; cd keys\n");
    write_text("keys.txt", "earmap run --format=j\t\001echo >>../lines \n"
                           "earmap run --data m\t\001echo >>../lines \n"
                           "earmap personalize --anthro my.\t\001echo >>../lines \n"
                           "earmap run --dims my.\t\001echo >>../lines \n"
                           "exit\n");
    g_autofree char *lines = shell_output("TERM=xterm INPUTRC=/dev/null bash --rcfile keys.rc -i "
                                          "<keys.txt >/dev/null 2>&1; cat lines");
    assert_string_equal(lines, "earmap run --format=json\n"
                               "earmap run --data my data/\n"
                               "earmap personalize --anthro my.csv\n"
                               "earmap run --dims my.\n");
}

RUN_TESTS(CASE(values_are_completed), CASE(every_option_that_takes_a_name_offers_some),
          CASE(tab_completes_in_an_interactive_shell))
