#include "report/personal_report.h"

#include "audio/misplacement.h"
#include "hrtf/matching.h"
#include "report/spectrum_plots.h"
#include "report/text.h"

#include <math.h>

enum { MOST_NAMED = 10, MOST_UNMATCHED_NAMED = 3, PAPER_OFFSET = PAPER_FIRST_BIN - FULL_FIRST_BIN };

static double mismatch_db(const Examination *examination)
{
    return curve_mean_db(examination->equipment.mismatch_db, examination->treatment.end_bin);
}

/* A laboratory's colour is given back. */
static double colour_db(const Examination *examination)
{
    if (examination->takes->is_laboratory)
        return 0;
    return curve_size_db(examination->equipment.colour_db, examination->treatment.end_bin);
}

static double top_hz(const Examination *examination)
{
    return spectrum_frequency_hz(FULL_BINS, examination->treatment.end_bin - 1);
}

static char *removals(const Examination *examination)
{
    const Treatment *treatment = &examination->treatment;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (examination->takes->window_ms > 0)
        g_ptr_array_add(parts,
                        g_strdup_printf("the room after %.1f ms", examination->takes->window_ms));
    if (colour_db(examination) > 0)
        g_ptr_array_add(parts, g_strdup_printf("%.1f dB of colouration", colour_db(examination)));
    if (treatment->is_mismatched)
        g_ptr_array_add(parts, g_strdup_printf("a mismatch of %.1f dB between the ears",
                                               fabs(mismatch_db(examination))));
    if (treatment->has_gains)
        g_ptr_array_add(parts, g_strdup_printf("%.1f dB of difference in level",
                                               examination->equipment.gain_spread_db));
    if (examination->offset_us != 0)
        g_ptr_array_add(parts, g_strdup_printf("an offset of %.0f us between the ears",
                                               fabs(examination->offset_us)));
    GString *text = g_string_new(NULL);
    text_append_listed(text, parts);
    return g_string_free(text, false);
}

char *examination_summary(const Examination *examination)
{
    const size_t count = examination->takes->count;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Used %zu of %zu measurement%s", examination->conditioned->count, count,
                    plural(count));
    g_autofree char *removed = removals(examination);
    if (*removed)
        g_string_append_printf(text, ", and took out %s.", removed);
    else
        g_string_append(text, ", which needed no correction.");
    if (examination->conditioned->count < MISPLACEMENT_LEAST_TAKES)
        g_string_append(text, " There are too few to check them against each other.");
    if (examination->treatment.end_bin < FULL_BINS)
        g_string_append_printf(
            text, " They reach only %.1f kHz; above that, the population mean is used.",
            top_hz(examination) / 1000);
    return g_string_free(text, false);
}

GPtrArray *examination_remarks(const Examination *examination)
{
    const Takes *takes = examination->takes;
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) unmatched = takes_with(takes, VERDICT_UNMATCHED);
    /* A whole set from another laboratory has many, which is no fault. */
    const bool names_unmatched = unmatched->len <= MOST_UNMATCHED_NAMED;
    if (examination->offset_us != 0)
        g_ptr_array_add(
            remarks, g_strdup_printf("the %s ear's recordings are all %.0f us late; that offset "
                                     "between the ears was taken out of the time differences",
                                     EAR_NAMES[examination->offset_us > 0 ? EAR_LEFT : EAR_RIGHT],
                                     fabs(examination->offset_us)));
    size_t faulty = 0;
    for (const Take *take = takes->at; take < takes->at + takes->count; take++) {
        if (take->verdict == VERDICT_SOUND ||
            (take->verdict == VERDICT_UNMATCHED && !names_unmatched) || ++faulty > MOST_NAMED)
            continue;
        g_autofree char *fault = take_fault(take);
        g_ptr_array_add(remarks, g_strdup_printf("set aside: %s %s", take->name, fault));
    }
    if (faulty > MOST_NAMED)
        g_ptr_array_add(remarks, g_strdup_printf("set aside: %zu more", faulty - MOST_NAMED));
    if (!names_unmatched)
        g_ptr_array_add(remarks, g_strdup_printf("%u of the %zu measured directions match no "
                                                 "direction of the database, and are not used",
                                                 unmatched->len, takes->count));
    return remarks;
}

json_t *examination_json(const Examination *examination)
{
    const Takes *takes = examination->takes;
    json_t *aside = json_array();
    for (size_t i = 0; i < takes->count; i++) {
        if (takes->at[i].verdict > VERDICT_UNMATCHED)
            json_array_append_new(aside, json_pack("{sI so ss}", "number", (json_int_t)i + 1,
                                                   "name", json_text(takes->at[i].name), "fault",
                                                   verdict_name(takes->at[i].verdict)));
    }
    return json_pack("{sI sI so so sf sf sf sf sf so}", "given", (json_int_t)takes->count, "used",
                     (json_int_t)examination->conditioned->count, "set_aside", aside, "window_ms",
                     json_figure(takes->window_ms > 0 ? takes->window_ms : NAN), "colouration_db",
                     colour_db(examination), "mismatch_db", mismatch_db(examination), "offset_us",
                     examination->offset_us, "level_spread_db",
                     (double)examination->equipment.gain_spread_db, "top_hz", top_hz(examination),
                     "misfit", json_figure(examination->misfit));
}

Table *examination_table(const Examination *examination)
{
    const Takes *takes = examination->takes;
    Table *table =
        table_new("Measurements: %zu of %zu", examination->conditioned->count, takes->count);
    TABLE_HEADINGS(table, "state", "azim", "elev", "cut ms");
    for (size_t i = 0; i < takes->count; i++) {
        const Take *take = &takes->at[i];
        const Direction direction = takes->direct->directions[i];
        table_row(table, take->verdict == VERDICT_SOUND ? TONE_PLAIN : TONE_BAD, "%s",
                  verdict_name(take->verdict));
        table_figure(table, TONE_PLAIN, 0,
                     (double)(lround(direction_azimuth_deg(direction)) % 360));
        table_figure(table, TONE_PLAIN, 0, (double)lround(direction_elevation_deg(direction)));
        table_figure(table, TONE_PLAIN, 1, take->window_ms > 0 ? take->window_ms : NAN);
    }
    return table;
}

/* A room's spectrum is too ragged to read, so its power is averaged over a few bins. */
static void add_recorded(Plot *plot, const Examination *examination, Ear ear, size_t take)
{
    const float *spectrum_db = head_spectrum(examination->takes->recorded, ear, take);
    const size_t reach = examination->takes->window_ms > 0 ? PAPER_OFFSET : 0;
    float shown_db[PAPER_BINS];
    for (size_t bin = 0; bin < PAPER_BINS; bin++) {
        double power = 0;
        for (size_t other = PAPER_OFFSET + bin - reach; other <= PAPER_OFFSET + bin + reach;
             other++)
            power += pow(10, spectrum_db[other] / 10) / (double)(2 * reach + 1);
        shown_db[bin] = (float)(10 * log10(power)) - examination->equipment.level_db;
    }
    spectrum_plot_add(plot, "Before", 1, shown_db);
}

GPtrArray *take_plots(const Examination *examination, size_t take, const Head *mean)
{
    const Takes *takes = examination->takes;
    size_t used = 0;
    for (size_t i = 0; i < take; i++)
        used += takes->at[i].verdict == VERDICT_SOUND;
    GPtrArray *plots = plots_new();
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        Plot *plot = spectrum_plot(g_strdup_printf("Your %s ear", EAR_NAMES[ear]));
        plot_set_subtitle(plot, "%s", takes->at[take].name);
        add_recorded(plot, examination, ear, take);
        if (takes->at[take].place != UNMATCHED)
            spectrum_plot_add(plot, "Mean", 0,
                              head_spectrum(mean, ear, takes->at[take].place) + PAPER_OFFSET);
        if (takes->at[take].verdict == VERDICT_SOUND)
            spectrum_plot_add(plot, "After", 2,
                              head_spectrum(examination->conditioned, ear, used) + PAPER_OFFSET);
        g_ptr_array_add(plots, plot);
    }
    return plots;
}

static char *no_outlook(bool is_simulated)
{
    return g_strdup(is_simulated ? "These ears are simulated, so nothing is promised for yours."
                                 : "The database is too small to say what error to expect.");
}

char *outlook_text(const Outlook *outlook, bool is_simulated)
{
    if (outlook->count == 0)
        return no_outlook(is_simulated);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "With the same kind of input as yours, %zu held-out subjects of this database got a "
        "spectral distortion of %.2f dB%s, against %.2f dB for the population mean",
        outlook->count, outlook->sd_db,
        outlook->is_relative ? " on the direction-dependent part" : "", outlook->mean_sd_db);
    if (outlook->allowance_db >= 0.05)
        g_string_append_printf(text,
                               ", with %.2f dB added because your measurements fit this database "
                               "less well than theirs do; noise or a very near wall can cause that",
                               outlook->allowance_db);
    g_string_append_c(text, '.');
    if (!isnan(outlook->quadrant_percent))
        g_string_append_printf(
            text,
            " One model of hearing gave those subjects %.0f%% quadrant errors, such as front for "
            "back, against %.0f%%. That holds only for this laboratory's subjects and this model, "
            "and does not predict your result: ears from another laboratory do worse, and no "
            "listener was tested. earmap listen measures your own.",
            outlook->quadrant_percent, outlook->mean_quadrant_percent);
    if (outlook->has_contrast)
        g_string_append(text,
                        " Natural contrast adds some distortion, but gives fewer quadrant errors.");
    return g_string_free(text, false);
}

char *outlook_line(const Outlook *outlook, bool is_simulated)
{
    if (outlook->count == 0)
        return no_outlook(is_simulated);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Held-out subjects: %.2f dB error (mean %.2f)", outlook->sd_db,
                    outlook->mean_sd_db);
    if (!isnan(outlook->quadrant_percent))
        g_string_append_printf(text, ", %.0f%% quadrant errors by a model",
                               outlook->quadrant_percent);
    return g_string_free(text, false);
}
