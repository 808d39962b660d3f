#include "cli/invocation.h"
#include "scores/score.h"
#include "tui/explorer.h"

static const Option OPTION_ASCII = {"ascii", .help = "Draw with ASCII characters only"};
static const Option OPTION_MOUSE = {"mouse", .help = "Take clicks and the wheel"};
static const Option OPTION_URL = {"url", "BASE",
                                  .help = "The mirror to offer when there is no data"};

static bool explore(const Invocation *invocation, GError **error)
{
    ExplorerOptions options = {
        .chooses_conditions = !invocation_text(invocation, SETTING_CONDITIONS.name),
        .chooses_folds = !invocation_text(invocation, SETTING_FOLDS.name),
        .chooses_scores = !invocation_text(invocation, SETTING_METRICS.name),
        .threads = invocation->threads,
        .uses_store = !invocation_text(invocation, OPTION_NO_CACHE.name),
        .mirror = invocation_text(invocation, OPTION_URL.name),
        .terminal = {invocation_text(invocation, OPTION_ASCII.name),
                     invocation_text(invocation, OPTION_MOUSE.name)},
    };
    if (!invocation_settings(invocation, &options.settings, error))
        return false;
    g_autofree char *folder = invocation_folder(invocation);
    const bool has_data = folder || invocation_text(invocation, OPTION_SIMULATED.name);
    Dataset *dataset = has_data ? invocation_dataset(invocation, options.settings, error) : NULL;
    return (dataset || !has_data) && explorer_run(dataset, &options, error);
}

const Command COMMAND_EXPLORE = {
    .name = "",
    .summary = "Explore how head-related transfer functions can be personalized",
    .operands = "| earmap COMMAND [OPTION…]",
    .takes_any_study = true,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_NO_CACHE, &OPTION_ASCII,
                &OPTION_MOUSE, &OPTION_URL, &OPTION_VERSION},
    .run = explore,
};
