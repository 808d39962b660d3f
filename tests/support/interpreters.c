#include "tests/support/interpreters.h"

#include "tests/support/shell.h"

static const char *first_that_runs(const char *const *commands, const char *arguments)
{
    for (; *commands; commands++) {
        g_auto(Outcome) outcome = shell("%s %s", *commands, arguments);
        if (outcome.status == 0)
            return *commands;
    }
    return NULL;
}

const char *python_with(const char *modules)
{
    char arguments[128];
    g_snprintf(arguments, sizeof arguments, "-c 'import %s'", modules);
    const char *found =
        first_that_runs((const char *[]){"python3", "/usr/bin/python3", NULL}, arguments);
    if (!found)
        skip();
    return found;
}

const char *octave(void)
{
    const char *found = first_that_runs((const char *[]){"octave-cli", NULL}, "--version");
    if (!found)
        skip();
    return found;
}

void run_python(const char *modules, const char *script)
{
    const char *python = python_with(modules);
    g_autofree char *whole = g_strconcat("import numpy as np\n", script, NULL);
    write_text("script.py", whole);
    shell_do("%s script.py", python);
}
