#include "cli/explore.h"

#include "scores/score.h"
#include "tui/explorer.h"

const Option OPTION_MOUSE = {"mouse", .help = "Use the mouse: clicks and the wheel"};
const Option OPTION_GRAPHICS = {"graphics", "NAME",
                                "Draw plots in pixels or text: auto, sixel, kitty or text",
                                .initial = "auto", .words = WORD_LIST(GRAPHICS_WORDS)};

bool explore_from(const Invocation *invocation, const char *view_name, Settings extra,
                  GError **error)
{
    ExplorerOptions options = {
        .settings = extra,
        .first_view = view_name,
        .chooses_conditions = !setting_given(invocation, &SETTING_CONDITIONS),
        .chooses_folds = !setting_given(invocation, &SETTING_FOLDS),
        .chooses_scores = !setting_given(invocation, &SETTING_METRICS),
        .threads = invocation->threads,
        .uses_store = !option_text(invocation, &OPTION_NO_CACHE),
        .mirror = option_text(invocation, &OPTION_URL),
        .terminal = {.is_ascii = option_text(invocation, &OPTION_ASCII),
                     .has_mouse = option_text(invocation, &OPTION_MOUSE),
                     .graphics =
                         (GraphicsMode)option_choice(invocation, &OPTION_GRAPHICS, GRAPHICS_AUTO)},
    };
    if (!invocation_settings(invocation, &options.settings, error))
        return false;

    g_autofree char *folder = invocation_folder(invocation);
    options.database = option_text(invocation, &OPTION_SIMULATED) ? DATA_SIMULATED : folder;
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
