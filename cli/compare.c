#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"
#include "scores/comparison.h"

static Head *read_head(const char *path, GError **error)
{
    g_autoptr(Responses) responses = locate_read_file(path, error);
    if (!responses || !spectrum_check_rate(responses->rate_hz, path, error))
        return NULL;
    if (responses->remark)
        remark("%s: %s", path, responses->remark);
    return head_of(responses, PAPER_BINS);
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
    table_note(table, "Level, first less second: %.2f dB", comparison->level_db);
    table_note(table, "Mean ILD error: %.2f dB", comparison->ild_error_db);
    table_note(table, "Mean ITD error: %.1f microseconds", comparison->itd_error_us);
    return table;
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
    g_autoptr(json_t) json = json_pack(
        "{sI so so so so so}", "directions", (json_int_t)comparison.directions, "sd_db",
        by_band(&comparison.as_given), "aligned_sd_db", by_band(&comparison.levelled), "level_db",
        json_figure(comparison.level_db), "ild_error_db", json_figure(comparison.ild_error_db),
        "itd_error_us", json_figure(comparison.itd_error_us));
    if (invocation->format == FORMAT_JSON)
        print_json(json);
    else
        print_table(invocation->format, invocation->format == FORMAT_CSV ? json_as_figures(json)
                                                                         : as_table(&comparison));
    return true;
}

const Command COMMAND_COMPARE = {
    "compare",
    "Show SD, ILD and ITD error between two sets: SOFA or a CIPIC .mat",
    "A B",
    2,
    2,
    .options = {&OPTION_FORMAT},
    .run = compare,
};
