#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/download/catalogue.h"
#include "datasets/locate.h"

/* $EARMAP_DATA is the default database, so it only matters where none is named. */
static const char *named_database(const Invocation *invocation)
{
    if (invocation->operands[0])
        return invocation->operands[0];
    const char *variable = locate_named_folder(NULL);
    const bool is_word = variable && locate_meant_download(variable);
    return is_word && !option_text(invocation, &OPTION_DATA) ? variable : NULL;
}

static bool fetch(const Invocation *invocation, GError **error)
{
    const char *word = named_database(invocation);
    const Download *download = word ? download_named(word) : &DOWNLOAD_CIPIC;
    if (!download)
        return fail(error, ERROR_USAGE, "'%s' cannot be fetched; give cipic, hutubs or sonicom",
                    word);
    const char *option = option_text(invocation, &OPTION_DATA);
    if (option && !*option)
        return fail(error, ERROR_USAGE, "--data is empty; name a folder");
    const char *named = word ? option : locate_named_folder(option);
    g_autofree char *folder = named ? g_strdup(named) : download_folder(download);
    g_auto(ProgressLine) line = {.label = download->name};
    const Work work = {.report = progress_report, .listener = &line};
    size_t downloaded = 0;
    if (!download_fetch(download, option_text(invocation, &OPTION_URL), folder, &work, &downloaded,
                        error))
        return false;
    progress_clear(&line);
    g_autofree char *summary =
        g_strdup_printf("%zu files downloaded and %zu already there, all verified, in %s",
                        downloaded, download->manifest.count - downloaded, folder);
    print_paragraph(FORMAT_TABLE, summary);
    print_paragraph(FORMAT_TABLE, download->credit);
    return true;
}

const Command COMMAND_FETCH = {
    .name = "fetch",
    .summary = "Download an HRTF database: CIPIC, HUTUBS or SONICOM",
    .operands = "[cipic|hutubs|sonicom]",
    .max_operands = 1,
    .options = {&OPTION_DATA, &OPTION_URL},
    .run = fetch,
};
