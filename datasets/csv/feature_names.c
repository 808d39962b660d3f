#include "datasets/csv/feature_names.h"

#include <string.h>

/* What follows the words at the start of the name, or NULL. The name has no spaces. */
static const char *after(const char *name, const char *words)
{
    for (; name && *words; words++) {
        if (*words != ' ' && *name++ != *words)
            return NULL;
    }
    return name;
}

static bool is_end(const char *rest)
{
    return rest && !*rest;
}

static size_t feature_called(const char *name)
{
    for (size_t feature = 0; name && feature < EAR_FEATURES; feature++) {
        const Choice *choice = &FEATURES[feature].choice;
        const char *past_symbol = after(name, choice->name),
                   *past_words = after(name, choice->label);
        if (is_end(past_symbol) || is_end(past_words) ||
            is_end(after(past_symbol, choice->label)) || is_end(after(past_words, choice->name)))
            return feature;
    }
    if (name && (strcmp(name, "d9") == 0 || strcmp(name, "d10") == 0))
        return NAMES_HUTUBS_EXTRA;
    return NAMES_NOTHING;
}

FeatureName feature_name_of(const char *text)
{
    /* A side that runs into the name, as in Ld5. */
    static const struct {
        const char *start;
        unsigned side;
    } sides[] = {
        {"", 0}, {"l", SIDE_LEFT}, {"left", SIDE_LEFT}, {"r", SIDE_RIGHT}, {"right", SIDE_RIGHT}};
    FeatureName name = {.feature = NAMES_NOTHING, .heading = heading_of(text)};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && name.feature == NAMES_NOTHING; i++) {
        name.feature = feature_called(after(name.heading.name, sides[i].start));
        if (name.feature != NAMES_NOTHING)
            name.heading.sides |= sides[i].side;
    }
    if (heading_is(&name.heading,
                   "subjectid subject subjectno subjectnumber participant participantid id name"))
        name.feature = NAMES_SUBJECT;
    return name;
}
