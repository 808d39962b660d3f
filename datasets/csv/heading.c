#include "datasets/csv/heading.h"

#include "datasets/csv/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define INCH_CM 2.54
#define FOOT_CM 30.48

enum { HEADING_MAX_LETTERS = 400, LINES_SEARCHED = 20 };

static const struct {
    const char *names;
    UnitKind kind;
    double size;
} UNITS[] = {
    {"mm millimetre millimetres millimeter millimeters", KIND_LENGTH, 0.1},
    {"cm centimetre centimetres centimeter centimeters", KIND_LENGTH, 1},
    {"m metre metres meter meters", KIND_LENGTH, 100},
    {"in inch inches \" \u201d \u2033", KIND_LENGTH, INCH_CM},
    {"ft foot feet ' \u2019 \u2032", KIND_LENGTH, FOOT_CM},
    {"deg degs degree degrees \u00b0 \u00ba \u02da", KIND_ANGLE, 1},
    {"rad rads radian radians", KIND_ANGLE, 180 / G_PI},
};

static bool is_among(const char *word, const char *words)
{
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

static bool take_unit(const char *word, Units *units)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        double *size = &units->size[UNITS[i].kind];
        if (is_among(word, UNITS[i].names) && (*size == 0 || *size == UNITS[i].size)) {
            *size = UNITS[i].size;
            return true;
        }
    }
    return false;
}

static bool take_side(const char *word, unsigned *sides)
{
    static const char *const names[] = {
        [SIDE_LEFT] = "l left", [SIDE_RIGHT] = "r right", [SIDE_BOTH] = "both"};
    for (unsigned side = SIDE_LEFT; side <= SIDE_BOTH; side++) {
        if (is_among(word, names[side])) {
            *sides |= side;
            return true;
        }
    }
    return false;
}

static bool is_unit_sign(gunichar letter)
{
    return g_utf8_strchr("\"'\u00b0\u00ba\u02da\u2019\u201d\u2032\u2033", -1, letter) != NULL;
}

/* In lower case. Punctuation parts words, and so does a capital after a small letter. A sign such
 * as that of degrees is a word. */
static char **words_of(const char *text)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    gunichar before = ' ';
    for (size_t i = 0; *text && i < HEADING_MAX_LETTERS; i++, text = g_utf8_next_char(text)) {
        const gunichar letter = g_utf8_get_char(text);
        const bool is_kept = g_unichar_isalnum(letter) || is_unit_sign(letter);
        const bool continues = g_unichar_isalnum(before) && !is_unit_sign(before) &&
                               !is_unit_sign(letter) &&
                               (g_unichar_isupper(before) || !g_unichar_isupper(letter));
        if (is_kept && !continues && spaced->len > 0)
            g_string_append_c(spaced, ' ');
        if (is_kept)
            g_string_append_unichar(spaced, g_unichar_tolower(letter));
        before = letter;
    }
    g_string_replace(spaced, "\u03b8", "theta", 0);
    g_string_replace(spaced, "' '", "\"", 0);
    return g_strsplit(spaced->str, " ", 0);
}

/* pandas calls a second x1 "x1.1", which must not become x11. */
static void append_word(Heading *heading, const char *word)
{
    const size_t length = strlen(heading->name);
    if (length > 0 && g_ascii_isdigit(heading->name[length - 1]) && g_ascii_isdigit(*word))
        g_strlcat(heading->name, ".", sizeof heading->name);
    g_strlcat(heading->name, word, sizeof heading->name);
}

Heading heading_of(const char *text)
{
    Heading heading = {0};
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++) {
        heading.has_id |= strcmp(*word, "id") == 0;
        /* "in" is the inch only if nothing but a side follows it. */
        const bool is_preposition =
            strcmp(*word, "in") == 0 && word[1] && !take_side(word[1], &(unsigned){0});
        const bool follows_side = heading.sides && is_among(*word, "ear ears");
        if (!is_preposition && !follows_side && !take_side(*word, &heading.sides) &&
            !take_unit(*word, &heading.units))
            append_word(&heading, *word);
    }
    return heading;
}

bool heading_is(const Heading *heading, const char *names)
{
    return is_among(heading->name, names);
}

bool heading_has_unit(const Heading *heading)
{
    return heading->units.size[KIND_LENGTH] != 0 || heading->units.size[KIND_ANGLE] != 0;
}

bool heading_only_qualifies(const Heading *heading)
{
    return !*heading->name && (heading->sides || heading_has_unit(heading));
}

bool text_mentions_other_unit(const char *text, UnitKind kind)
{
    for (size_t line = 0; *text && line < LINES_SEARCHED; line++) {
        g_autofree char *letters = g_strndup(text, strcspn(text, "\n"));
        text += strlen(letters) + (text[strlen(letters)] == '\n');
        g_auto(GStrv) words = words_of(letters);
        for (char **word = words; *word; word++) {
            Units units = {0};
            const bool is_clear =
                (!is_among(*word, "in m") || !word[1]) && !is_unit_sign(g_utf8_get_char(*word));
            if (is_clear && take_unit(*word, &units) && units.size[kind] != 0 &&
                units.size[kind] != 1)
                return true;
        }
    }
    return false;
}

static bool is_bare_unit(const char *text, Units *units)
{
    const Heading heading = heading_of(text);
    *units = heading.units;
    return !*heading.name && !heading.sides && heading_has_unit(&heading);
}

static CellQuantity quantity_with(const char *text, char mark)
{
    const Number number = leading_number(text, mark);
    CellQuantity quantity = {.value = number.value};
    if (isnan(number.value) || !*number.end || is_bare_unit(number.end, &quantity.units))
        return quantity;
    const size_t length = strcspn(number.end, "0123456789");
    g_autofree char *between = g_strndup(number.end, length);
    const Number inches = leading_number(number.end + length, mark);
    Units first = {0}, second = {.size[KIND_LENGTH] = INCH_CM};
    if (number.has_mark || !is_bare_unit(between, &first) || first.size[KIND_LENGTH] != FOOT_CM ||
        !(inches.value < 12) || (*inches.end && !is_bare_unit(inches.end, &second)) ||
        second.size[KIND_LENGTH] != INCH_CM)
        return (CellQuantity){.value = NAN};
    return (CellQuantity){.value = 12 * number.value + inches.value, .units = second};
}

CellQuantity quantity_of(const char *text, char mark)
{
    const CellQuantity quantity = quantity_with(text, mark);
    return isnan(quantity.value) ? quantity_with(text, mark == '.' ? ',' : '.') : quantity;
}
