#include "scores/score.h"

#include <math.h>

#define EACH_SCORE(X) X(SD) X(DIRECTIONAL) X(LSD) X(ILD) X(ITD) X(LOCALIZATION)

#define DECLARE(name) extern const Score SCORE_##name;
EACH_SCORE(DECLARE)
#define LIST(name) &SCORE_##name,
static const Score *const SCORES[] = {EACH_SCORE(LIST)};

const Score *score_at(size_t index)
{
    return index < G_N_ELEMENTS(SCORES) ? SCORES[index] : NULL;
}

static const Choice *score_choice(size_t index)
{
    return score_at(index) ? &SCORES[index]->choice : NULL;
}

static SettingList score_settings(size_t index)
{
    return SCORES[index]->settings;
}

const Setting SETTING_METRICS = {
    .name = "metrics",
    .kind = &KIND_FLAGS,
    .initial = "sd",
    .section = "Scores",
    .help = "The scores to report: sd, directional, lsd, ild, itd, localization or all",
    .choice = score_choice,
    .settings_of = score_settings};
const Setting SETTING_SCORE_IN_HAND = {.name = "score-in-hand",
                                       .kind = &KIND_CHOICE,
                                       .initial = "sd",
                                       .choice = score_choice,
                                       .settings_of = score_settings};

const Score *score_named(const char *name)
{
    return score_at(choice_named(score_choice, name));
}

const Quantity *quantity_at(size_t index)
{
    for (size_t i = 0; score_at(i); i++) {
        for (const Quantity *quantity = SCORES[i]->quantities; quantity->key; quantity++) {
            if (index-- == 0)
                return quantity;
        }
    }
    return NULL;
}

const Quantity *quantity_named(const char *key)
{
    size_t index = 0;
    while (quantity_at(index) && !g_str_equal(quantity_at(index)->key, key))
        index++;
    return quantity_at(index);
}

bool score_is_run(const Score *score, Settings settings)
{
    return score == SCORES[0] || settings_include(settings, &SETTING_METRICS, score->choice.name);
}

double score_headline(const Score *score, const Head *truth, const Head *guess)
{
    const Quantity *headline = score->quantities;
    g_autoptr(GArray) readings = readings_new();
    score->measure(&(Scoring){.truth = truth, .guess = guess}, readings);
    for (size_t i = 0; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        if (g_str_equal(reading->key, headline->key) &&
            (!headline->overall || g_str_equal(reading->column, headline->overall)))
            return reading->value;
    }
    return NAN;
}

const Score *score_of(const Quantity *quantity)
{
    for (size_t i = 0; score_at(i); i++) {
        for (const Quantity *each = score_at(i)->quantities; each->key; each++) {
            if (each == quantity)
                return score_at(i);
        }
    }
    return NULL;
}

const Quantity *quantity_beside(const Quantity *quantity)
{
    const Quantity *headline = score_of(quantity)->quantities;
    for (const Quantity *each = headline; quantity == headline && each->key; each++) {
        if (!each->is_error && !each->is_detail)
            return each;
    }
    return NULL;
}
