#include "cli/command.h"

#include <locale.h>
#include <signal.h>

int main(G_GNUC_UNUSED int count, char **arguments)
{
    /* Only the character set: numbers are read and written with a point everywhere. */
    setlocale(LC_CTYPE, "");
    /* A limit on file size is then an error that is reported, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    return command_main(arguments);
}
