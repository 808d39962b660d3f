#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"
#include "scores/comparison.h"

#include <math.h>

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

static Table *as_table(const Comparison *comparison)
{
    Table *table =
        table_new("Spectral distortion, dB, on %zu common directions", comparison->directions);
    table_row(table, TONE_PLAIN, "kHz");
    for (size_t band = 0; band < BAND_COUNT; band++)
        table_text(table, TONE_PLAIN, "%s", BANDS[band].name);
    add_distortion(table, "levels aligned", &comparison->levelled);
    add_distortion(table, "as given", &comparison->as_given);
    table_note(table, "Level, first minus second: %.2f dB", comparison->level_db);
    return table;
}

static void add_score(const Score *score, const Head *listener, const Head *guess, Table *table,
                      json_t *json)
{
    g_autoptr(GArray) readings = readings_new();
    compare_by_score(score, listener, guess, readings);
    for (const Quantity *quantity = score->quantities; quantity->key; quantity++) {
        double value = NAN;
        for (size_t i = 0; i < readings->len; i++)
            if (g_str_equal(g_array_index(readings, Reading, i).key, quantity->key))
                value = g_array_index(readings, Reading, i).value;
        json_object_set_new(json, quantity->key, json_figure(value));
        if (isnan(value))
            table_note(table, "%s: these directions do not show it", quantity->title);
        else
            table_note(table, "%s: %.*f%s%s", quantity->title, quantity->decimals, value,
                       g_ascii_isalpha(*quantity->unit) ? " " : "", quantity->unit);
    }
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
    g_autoptr(Table) table = as_table(&comparison);
    g_autoptr(json_t) json =
        json_pack("{sI so so so}", "directions", (json_int_t)comparison.directions, "sd_db",
                  by_band(&comparison.as_given), "aligned_sd_db", by_band(&comparison.levelled),
                  "level_db", json_figure(comparison.level_db));
    for (size_t i = 0; score_at(i); i++) {
        if (score_at(i)->needs_whole_set)
            add_score(score_at(i), first, second, table, json);
    }
    if (invocation->format == FORMAT_JSON)
        print_json(json);
    else if (invocation->format == FORMAT_CSV)
        print_table(FORMAT_CSV, json_as_figures(json));
    else
        print_table(invocation->format, g_steal_pointer(&table));
    return true;
}

const Command COMMAND_COMPARE = {
    .name = "compare",
    .summary = "Score HRTF set B against a listener's own set A (SOFA or .mat)",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .options = {&OPTION_FORMAT},
    .run = compare,
};
