/* Random keys and resizes while runs are under way. It is meant for the sanitizers.
 * EARMAP_STORM_SEED picks other keys. */
#include "tests/support/pty.h"

#include <stdlib.h>

static void blow(uint64_t seed)
{
    static const char *const special[] = {"\033OA", "\033OB", "\033OC", "\033OD", "\033[5~",
                                          "\033[Z", "\t",     "\t",     "\n",     " ",
                                          " ",      "\177",   "\014",   "é",      "\033 "};
    static const char letters[] =
        "1234567hjkljjbcfimnoprstvxyuuUgGCDFMNVRSPTIOEHL[][]<>(){}%*|/:,.+-0wd?e";
    g_autoptr(gsl_rng) random = random_new(seed);
    g_autoptr(Pty) pty = pty_start("earmap --simulated --subjects 4 --folds 2 --hidden 3 "
                                   "--landmarks 16 --lvm-steps 2 --threads 3",
                                   true);
    pty_expect(pty, "Settings");
    for (int i = 0; i < 900; i++) {
        const size_t kind = gsl_rng_uniform_int(random, 20);
        if (kind == 0)
            pty_resize(pty, 1 + (int)gsl_rng_uniform_int(random, 200),
                       1 + (int)gsl_rng_uniform_int(random, 70));
        else if (kind < 10)
            pty_send(pty, special[gsl_rng_uniform_int(random, G_N_ELEMENTS(special))]);
        else
            pty_send(pty, (char[]){letters[gsl_rng_uniform_int(random, strlen(letters))], '\0'});
        /* Waiting for some of the drawings lets the workers get somewhere between keys. */
        for (int wait_ms = kind % 3 ? 0 : 20; pty_read(pty, wait_ms) > 0;)
            wait_ms = 0;
    }
    /* Esc closes a prompt or the help. */
    pty_send(pty, "\033q");
    assert_int_equal(pty_await_exit(pty), 0);
}

TEST(the_explorer_weathers_a_storm)
{
    const char *asked = g_getenv("EARMAP_STORM_SEED");
    for (uint64_t i = 0; i < 2; i++)
        blow(i + (asked ? strtoull(asked, NULL, 10) : 0));
}

RUN_TESTS(CASE(the_explorer_weathers_a_storm))
