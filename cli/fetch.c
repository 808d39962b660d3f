#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/download/cipic_manifest.h"
#include "datasets/locate.h"

static const Option OPTION_URL = {"url", "BASE", .help = "Download from this mirror"};

static bool fetch(const Invocation *invocation, GError **error)
{
    const char *url = invocation_text(invocation, OPTION_URL.name);
    const char *named = locate_named_folder(invocation_text(invocation, OPTION_DATA.name));
    g_autofree char *folder = named ? g_strdup(named) : locate_download_folder();
    g_auto(ProgressLine) line = {"CIPIC", 0};
    const Work work = {.report = progress_report, .listener = &line};
    size_t downloaded = 0;
    if (!fetch_files(&CIPIC_MANIFEST, url ? url : CIPIC_MIRROR, folder, &work, &downloaded, error))
        return false;
    progress_clear(&line);
    g_autofree char *summary =
        g_strdup_printf("%zu files downloaded and %zu already there, all verified, in %s",
                        downloaded, CIPIC_MANIFEST.count - downloaded, folder);
    print_paragraph(FORMAT_TABLE, summary);
    print_paragraph(FORMAT_TABLE,
                    "CIPIC is copyright (c) 2001 The Regents of the University of California; its "
                    "read_me.txt has the terms.");
    return true;
}

const Command COMMAND_FETCH = {
    "fetch",
    "Download and verify the CIPIC database (180 MB)",
    .options = {&OPTION_DATA, &OPTION_URL},
    .run = fetch,
};
