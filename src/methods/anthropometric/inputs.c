#include "methods/anthropometric/inputs.h"

#include <math.h>

static const Choice *measure_choice(size_t index)
{
    return index < EAR_MEASURES ? &MEASURES[index].choice : NULL;
}

static char *parse_inputs(const Setting *setting, const char *text)
{
    g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
    if (g_strv_contains((const char *[]){"own", "paper", "all", NULL}, word))
        return g_steal_pointer(&word);
    return KIND_LIST.parse(setting, text);
}

static char *describe_inputs(const Setting *setting)
{
    g_autofree char *lists = KIND_LIST.describe(setting);
    return g_strconcat(lists, ", or paper, or own", NULL);
}

static const SettingKind KIND_INPUTS = {
    .parse = parse_inputs, .describe = describe_inputs, .placeholder = "LIST", .is_list = true};

const Setting SETTING_INPUTS = {
    .name = "inputs",
    .kind = &KIND_INPUTS,
    .initial = "own",
    .label = "Inputs",
    .help = "Measures to train on: a list, paper, all or none; by default each condition's own",
    .zero_word = "none",
    .choice = measure_choice};

const Setting SETTING_WITHOUT = {.name = "without",
                                 .kind = &KIND_LIST,
                                 .initial = "none",
                                 .label = "Without",
                                 .help =
                                     "Measures that the test subjects do not give, such as x3,d5",
                                 .zero_word = "none",
                                 .choice = measure_choice};

const Setting SETTING_ABLATED = {.name = "ablated", .kind = &KIND_SWITCH, .initial = "off"};

bool is_input(Settings settings, OwnInputs own, size_t measure)
{
    const char *inputs = settings_text(settings, &SETTING_INPUTS);
    const bool is_own = g_str_equal(inputs, "own");
    if (!is_own && !g_str_equal(inputs, "paper"))
        return settings_include(settings, &SETTING_INPUTS, MEASURES[measure].choice.name);
    for (size_t i = 0; i < PAPER_FEATURES; i++) {
        if (PAPER_MEASURES[i] == measure)
            return true;
    }
    return is_own && own == OWN_INPUTS_ALL;
}

Anthropometry measures_given(Settings settings, const Anthropometry *measures)
{
    Anthropometry given = *measures;
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        if (settings_include(settings, &SETTING_WITHOUT, slot_measure(slot)->choice.name))
            given.slots[slot] = NAN;
    }
    return given;
}

void measures_keep_inputs(Settings settings, Anthropometry *measures)
{
    for (size_t slot = 0; slot < MEASURE_SLOTS; slot++) {
        if (!is_input(settings, OWN_INPUTS_ALL, (size_t)(slot_measure(slot) - MEASURES)))
            measures->slots[slot] = NAN;
    }
}
