#include "datasets/csv/measure_names.h"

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

static size_t measure_called(const char *name)
{
    for (size_t measure = 0; name && measure < EAR_MEASURES; measure++) {
        const Choice *choice = &MEASURES[measure].choice;
        const char *past_symbol = after(name, choice->name),
                   *past_words = after(name, choice->label);
        if (is_end(past_symbol) || is_end(past_words) ||
            is_end(after(past_symbol, choice->label)) || is_end(after(past_words, choice->name)))
            return measure;
    }
    if (name && (strcmp(name, "d9") == 0 || strcmp(name, "d10") == 0))
        return NAMES_HUTUBS_EXTRA;
    return NAMES_NOTHING;
}

MeasureName measure_name_of(const char *text)
{
    /* A side that runs into the name, as in Ld5. */
    static const struct {
        const char *start;
        unsigned side;
    } sides[] = {
        {"", 0}, {"l", SIDE_LEFT}, {"left", SIDE_LEFT}, {"r", SIDE_RIGHT}, {"right", SIDE_RIGHT}};
    MeasureName name = {.measure = NAMES_NOTHING, .heading = heading_of(text)};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && name.measure == NAMES_NOTHING; i++) {
        name.measure = measure_called(after(name.heading.name, sides[i].start));
        if (name.measure != NAMES_NOTHING)
            name.heading.sides |= sides[i].side;
    }
    if (heading_is(&name.heading,
                   "subjectid subject subjectno subjectnumber participant participantid id name"))
        name.measure = NAMES_SUBJECT;
    return name;
}
