#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"
#include "scores/comparison.h"

#include <math.h>

/* A quantity is NAN if the directions do not allow it. */
typedef struct Figure {
    const Quantity *quantity;
    double value;
} Figure;

static void add_figures(GArray *figures, const Score *score, const Head *listener,
                        const Head *guess)
{
    g_autoptr(GArray) readings = readings_new();
    compare_by_score(score, listener, guess, readings);
    for (const Quantity *quantity = score->quantities; quantity->key; quantity++) {
        Figure figure = {.quantity = quantity, .value = NAN};
        for (size_t i = 0; i < readings->len; i++)
            if (g_str_equal(g_array_index(readings, Reading, i).key, quantity->key))
                figure.value = g_array_index(readings, Reading, i).value;
        g_array_append_val(figures, figure);
    }
}

static Head *read_head(const char *path, GError **error)
{
    g_autoptr(Responses) responses = locate_read_file(path, error);
    if (!responses || !spectrum_check_rate(responses->rate_hz, path, error))
        return NULL;
    if (responses->remark)
        remark("%s: %s", path, responses->remark);
    return head_of(responses, FULL_BINS);
}

static json_t *by_band(const Distortion *distortion)
{
    json_t *object = json_object();
    for (size_t band = 0; band < BAND_COUNT; band++)
        json_object_set_new(object, BANDS[band].name, json_figure(distortion->sd_db[band]));
    return object;
}

static void add_distortion(Table *table, const char *label, const Distortion *distortion)
{
    table_row(table, TONE_PLAIN, "%s", label);
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_figure(table, TONE_PLAIN, 3, distortion->sd_db[band]);
}

static Table *as_table(const Comparison *comparison, const GArray *figures)
{
    Table *table =
        table_new("Spectral distortion, dB, on %zu common directions", comparison->directions);
    table_row(table, TONE_PLAIN, "kHz");
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_text(table, TONE_PLAIN, "%s", BANDS[band].name);
    add_distortion(table, "levels aligned", &comparison->levelled);
    add_distortion(table, "as given", &comparison->as_given);
    table_note(table, "Level, first less second: %.2f dB", comparison->level_db);
    for (size_t i = 0; i < figures->len; i++) {
        const Figure *figure = &g_array_index(figures, Figure, i);
        const Quantity *quantity = figure->quantity;
        if (isnan(figure->value))
            table_note(table, "%s: these directions do not show it", quantity->title);
        else
            table_note(table, "%s: %.*f%s%s", quantity->title, quantity->decimals, figure->value,
                       g_ascii_isalpha(*quantity->unit) ? " " : "", quantity->unit);
    }
    return table;
}

static json_t *as_json(const Comparison *comparison, const GArray *figures)
{
    json_t *json =
        json_pack("{sI so so so}", "directions", (json_int_t)comparison->directions, "sd_db",
                  by_band(&comparison->as_given), "aligned_sd_db", by_band(&comparison->levelled),
                  "level_db", json_figure(comparison->level_db));
    for (size_t i = 0; i < figures->len; i++) {
        const Figure *figure = &g_array_index(figures, Figure, i);
        json_object_set_new(json, figure->quantity->key, json_figure(figure->value));
    }
    return json;
}

static bool compare(const Invocation *invocation, GError **error)
{
    char *const *paths = invocation->operands;
    g_autoptr(Head) first = read_head(paths[0], error);
    g_autoptr(Head) second = first ? read_head(paths[1], error) : NULL;
    if (!second)
        return false;
    const Comparison comparison = compare_heads(first, second);
    if (comparison.directions == 0)
        return fail(error, ERROR_DATA, "%s and %s have no direction in common, to within a degree",
                    paths[0], paths[1]);
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(Figure));
    for (size_t i = 0; score_at(i); i++) {
        if (score_at(i)->needs_whole_set)
            add_figures(figures, score_at(i), first, second);
    }
    g_autoptr(json_t) json = as_json(&comparison, figures);
    if (invocation->format == FORMAT_JSON)
        print_json(json);
    else if (invocation->format == FORMAT_CSV)
        print_table(FORMAT_CSV, json_as_figures(json));
    else
        print_table(invocation->format, as_table(&comparison, figures));
    return true;
}

const Command COMMAND_COMPARE = {
    .name = "compare",
    .summary = "Score set B against listener A's own: SOFA or a CIPIC .mat",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .options = {&OPTION_FORMAT},
    .run = compare,
};
