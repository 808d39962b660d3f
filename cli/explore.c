#include "cli/invocation.h"
#include "datasets/download/cipic_manifest.h"
#include "tui/explorer.h"

static const Option OPTION_ASCII = {"ascii", .help = "Draw with ASCII characters only"};
static const Option OPTION_MOUSE = {"mouse", .help = "Take clicks and the wheel"};
static const Option OPTION_URL = {"url", "BASE",
                                  .help = "The mirror to offer when there is no data"};

static bool explore(const Invocation *invocation, GError **error)
{
    const char *url = invocation_text(invocation, OPTION_URL.name);
    ExplorerOptions options = {
        .settings = settings_default(),
        .threads = invocation->threads,
        .uses_store = !invocation_text(invocation, OPTION_NO_CACHE.name),
        .mirror = url ? url : CIPIC_MIRROR,
        .terminal = {invocation_text(invocation, OPTION_ASCII.name),
                     invocation_text(invocation, OPTION_MOUSE.name)},
    };
    if (!setting_parse(setting_named("conditions"), "all", &options.settings, error) ||
        !invocation_settings(invocation, &options.settings, error))
        return false;
    g_autofree char *folder = invocation_folder(invocation);
    const bool has_data = folder || invocation_text(invocation, OPTION_SIMULATED.name);
    g_autoptr(Dataset) dataset =
        has_data ? invocation_dataset(invocation, &options.settings, error) : NULL;
    if (dataset && !invocation_text(invocation, "folds")) {
        g_autoptr(GPtrArray) subjects =
            dataset_measured_subjects(dataset, (size_t)options.settings.subjects);
        const int people = (int)dataset_people(subjects, NULL);
        options.settings.folds = CLAMP(people, 2, options.settings.folds);
    }
    return (dataset || !has_data) && explorer_run(dataset, &options, error);
}

const Command COMMAND_EXPLORE = {
    "",
    "Explore how head-related transfer functions can be personalized",
    "| earmap COMMAND [OPTION…]",
    .purposes = FOR_STUDY | FOR_SPARSE,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_NO_CACHE, &OPTION_ASCII,
                &OPTION_MOUSE, &OPTION_URL, &OPTION_VERSION},
    .run = explore,
};
