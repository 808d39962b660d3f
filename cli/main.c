#include "base/processors.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/process.h"

#include <locale.h>
#include <stdlib.h>

int main(G_GNUC_UNUSED int count, char **arguments)
{
    process_prepare();
    /* Only the character set: numbers are read and written with a point everywhere. */
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    if (!processors_prepare(&error)) {
        remark("%s", error->message);
        return EXIT_FAILURE;
    }
    if (!processors_share_blas())
        remark("using one thread, since this OpenBLAS is the serial build; for more, install its "
               "pthread build");
    return command_main(arguments);
}
