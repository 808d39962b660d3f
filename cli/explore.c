#include "cli/explore.h"

#include "scores/score.h"
#include "tui/explorer.h"

const Option OPTION_ASCII = {"ascii", .help = "Draw with ASCII characters only"};
const Option OPTION_MOUSE = {"mouse", .help = "Take clicks and the wheel"};
const Option OPTION_GRAPHICS = {"graphics", "NAME",
                                "Draw plots in pixels or text: auto, sixel, kitty or text",
                                .initial = "auto", .words = WORD_LIST(GRAPHICS_WORDS)};
const Option OPTION_URL = {"url", "BASE", .help = "The mirror to offer when there is no data"};

bool explore_from(const Invocation *invocation, const char *view_name, Settings extra,
                  GError **error)
{
    ExplorerOptions options = {
        .settings = extra,
        .first_view = view_name,
        .chooses_conditions = !invocation_text(invocation, SETTING_CONDITIONS.name),
        .chooses_folds = !invocation_text(invocation, SETTING_FOLDS.name),
        .chooses_scores = !invocation_text(invocation, SETTING_METRICS.name),
        .threads = invocation->threads,
        .uses_store = !invocation_text(invocation, OPTION_NO_CACHE.name),
        .mirror = invocation_text(invocation, OPTION_URL.name),
        .terminal = {.is_ascii = invocation_text(invocation, OPTION_ASCII.name),
                     .has_mouse = invocation_text(invocation, OPTION_MOUSE.name)},
    };
    size_t graphics = GRAPHICS_AUTO;
    if (!invocation_settings(invocation, &options.settings, error) ||
        !invocation_word(invocation, OPTION_GRAPHICS.name, OPTION_GRAPHICS.words, &graphics, error))
        return false;
    options.terminal.graphics = (GraphicsMode)graphics;
    g_autofree char *folder = invocation_folder(invocation);
    options.database = invocation_text(invocation, OPTION_SIMULATED.name) ? DATA_SIMULATED : folder;
    const bool opens_now = options.database && !view_name;
    Dataset *dataset = opens_now ? invocation_dataset(invocation, options.settings, error) : NULL;
    return (dataset || !opens_now) && explorer_run(dataset, &options, error);
}

static bool explore(const Invocation *invocation, GError **error)
{
    return explore_from(invocation, NULL, (Settings){0}, error);
}

const Command COMMAND_EXPLORE = {
    .name = "",
    .summary = "Explore how head-related transfer functions can be personalized",
    .operands = "| earmap COMMAND [OPTION…]",
    .takes_any_study = true,
    .options = {EXPLORER_OPTIONS, &OPTION_VERSION},
    .run = explore,
};
