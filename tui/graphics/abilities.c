#include "tui/graphics/abilities.h"

#include <glib.h>

enum { MOST_NUMBERS = 32, SIXEL_ATTRIBUTE = 4, KIND_SCREEN = 83, KIND_TMUX = 84 };

typedef struct Numbers {
    size_t count;
    int at[MOST_NUMBERS];
} Numbers;

/* Between semicolons. */
static Numbers numbers_in(const char *text)
{
    Numbers numbers = {0};
    for (char *end = NULL; numbers.count < MOST_NUMBERS && (!end || *end == ';'); text = end + 1) {
        const uint64_t number = g_ascii_strtoull(text, &end, 10);
        numbers.at[numbers.count++] = (int)MIN(number, G_MAXINT16);
    }
    return numbers;
}

/* Such as "ffff/8080/0000", with one to four digits for each. */
static void take_background(Abilities *abilities, const char *text)
{
    uint32_t rgb = 0;
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        const uint64_t value = g_ascii_strtoull(text, &end, 16);
        if (end == text || end - text > 4 || (i < 2 && *end != '/'))
            return;
        rgb = rgb << 8 | (uint8_t)(value * 255 / ((1U << 4 * (end - text)) - 1));
        text = end + 1;
    }
    abilities->background = rgb;
    abilities->knows_background = true;
}

static void take_size(Abilities *abilities, Numbers numbers)
{
    if (numbers.at[0] == 6) {
        abilities->cell_height = numbers.at[1];
        abilities->cell_width = numbers.at[2];
    } else if (numbers.at[0] == 4) {
        abilities->window_height = numbers.at[1];
        abilities->window_width = numbers.at[2];
    }
}

bool abilities_take_answer(Abilities *abilities, const char *answer)
{
    if (g_str_has_prefix(answer, "_Gi=31;OK"))
        abilities->has_kitty = true;
    if (g_str_has_prefix(answer, "]11;rgb") && strchr(answer, ':'))
        take_background(abilities, strchr(answer, ':') + 1);
    if (answer[0] != '[')
        return false;
    const char lead = answer[1], last = answer[strlen(answer) - 1];
    const Numbers numbers = numbers_in(answer + 1 + (lead == '?' || lead == '>'));
    if (last == 't')
        take_size(abilities, numbers);
    if (lead == '?' && last == 'S' && numbers.at[0] == 1 && numbers.at[1] == 0)
        abilities->sixel_colours = numbers.at[2];
    if (lead == '>' && last == 'c')
        abilities->is_multiplexer |= numbers.at[0] == KIND_SCREEN || numbers.at[0] == KIND_TMUX;
    if (lead != '?' || last != 'c')
        return false;
    /* The first number is the model. */
    for (size_t i = 1; i < numbers.count; i++)
        abilities->has_sixel |= numbers.at[i] == SIXEL_ATTRIBUTE;
    return true;
}
