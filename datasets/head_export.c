#include "datasets/head_export.h"

#include "audio/bass.h"
#include "audio/levelling.h"
#include "audio/sphere.h"
#include "audio/synthesis.h"
#include "datasets/audio/audio_write.h"
#include "datasets/audio/hesuvi.h"
#include "datasets/destination.h"
#include "datasets/play_command.h"
#include "datasets/sofa/sofa_write.h"

#include <math.h>

enum { HESUVI_RATE_HZ = 48000 };
static const double GAIN_LIMIT_DB = 4;

const char *const PURPOSE_NAMES[] = {"headphones", "analysis", "hesuvi", NULL};

void export_report_clear(ExportReport *report)
{
    g_clear_pointer(&report->command, g_free);
}

bool head_export_check(const ExportOptions *options, GError **error)
{
    if (options->purpose == PURPOSE_HESUVI)
        return destination_check(options->path, (const char *[]){".wav", NULL}, audio_is_ours,
                                 options->is_forced, error);
    return destination_check(options->path, (const char *[]){".sofa", NULL}, sofa_is_ours,
                             options->is_forced, error);
}

/* With nothing left to the purpose. */
static ExportOptions settle(ExportOptions options)
{
    const bool is_for_analysis = options.purpose == PURPOSE_ANALYSIS,
               is_for_hesuvi = options.purpose == PURPOSE_HESUVI;
    if (options.rate_hz == 0)
        options.rate_hz = is_for_hesuvi ? HESUVI_RATE_HZ : SPECTRUM_RATE_HZ;
    if (options.coverage == COVERAGE_USUAL || is_for_hesuvi)
        options.coverage = is_for_analysis ? COVERAGE_DATA : COVERAGE_SPHERE;
    options.is_equalized = options.is_equalized || !is_for_analysis;
    return options;
}

/* The head that the file is to hold. */
static Head *shape(const Head *head, const ExportOptions *options, GError **error)
{
    g_autoptr(Head) sphere = NULL;
    if (options->coverage == COVERAGE_SPHERE || options->is_equalized) {
        sphere = head_on_sphere(head, error);
        if (!sphere)
            return NULL;
    }
    const Head *source = options->coverage == COVERAGE_SPHERE ? sphere : head;
    Head *shaped = options->purpose == PURPOSE_HESUVI ? hesuvi_head(sphere) : head_copy(source);
    if (options->is_equalized)
        head_equalize(shaped, sphere);
    if (options->purpose == PURPOSE_HEADPHONES)
        head_level_for_players(shaped);
    if (options->purpose != PURPOSE_ANALYSIS)
        head_set_bass(shaped);
    if (options->purpose == PURPOSE_HEADPHONES)
        head_leave_headroom(shaped);
    return shaped;
}

static double lowest_elevation_deg(const Head *head)
{
    double lowest_deg = 90;
    for (size_t i = 0; i < head->count; i++)
        lowest_deg = fmin(lowest_deg, direction_elevation_deg(head->directions[i]));
    return lowest_deg;
}

static double distortion_db(const Responses *responses, const Head *head)
{
    g_auto(Matrix) written_db = matrix_new(head->spectra_db.rows, head->spectra_db.cols);
    spectra_of(responses, written_db);
    double sum_db = 0;
    for (size_t row = 0; row < written_db.rows; row++) {
        const double squares = squared_distance(
            matrix_row(written_db, row), matrix_row(head->spectra_db, row), written_db.stride);
        sum_db += sqrt(squares / (double)written_db.cols);
    }
    return sum_db / (double)written_db.rows;
}

static char *comment_for(const ExportOptions *options, const ExportReport *report)
{
    GString *comment = g_string_new(NULL);
    g_string_printf(comment,
                    "Predicted by %s for %s, and not measured. Minimum phase, with the ITD in the "
                    "responses.",
                    options->method, PURPOSE_NAMES[options->purpose]);
    if (options->is_equalized)
        g_string_append(comment, " Diffuse-field equalized.");
    if (!isnan(report->extrapolated_below_deg))
        g_string_append_printf(comment, " Extrapolated below %.0f degrees.",
                               report->extrapolated_below_deg);
    if (options->purpose == PURPOSE_HEADPHONES)
        g_string_append(comment, " The level of the lowest directions is set for players.");
    if (options->purpose != PURPOSE_ANALYSIS)
        g_string_append(comment, " The bass is a sphere's.");
    if (options->is_simulated)
        g_string_append(comment, " Trained on simulated ears.");
    return g_string_free(comment, false);
}

static bool write_sofa(const Responses *responses, const ExportOptions *options,
                       ExportReport *report, GError **error)
{
    g_autofree char *comment = comment_for(options, report);
    const SofaNotes notes = {
        .database = options->database, .comment = comment, .record = options->record};
    report->player_gain_db = players_gain_db(responses);
    report->remark = SOFA_PROOF_SKIPPED;
    const bool is_level = fabs(report->player_gain_db) <= GAIN_LIMIT_DB;
    if (!is_level && options->purpose == PURPOSE_HEADPHONES)
        return fail(error, ERROR_DATA,
                    "%s was not written, because players would change the level by %+.0f dB; the "
                    "prediction is unlike a head, so check what it was made from",
                    options->path, report->player_gain_db);
    report->command = play_command_for_sofa(options->path, is_level ? 0 : -report->player_gain_db);
    g_autoptr(Draft) draft = sofa_draft(responses, &notes, options->path, error);
    return draft && draft_commit(draft, error);
}

static bool write_hesuvi(const Responses *responses, const ExportOptions *options,
                         ExportReport *report, GError **error)
{
    report->player_gain_db = HESUVI_GAIN_DB;
    report->command = play_command_for_hesuvi(options->path, options->rate_hz);
    return hesuvi_write(responses, options->path, error);
}

static Responses *responses_for(const Head *head, const Head *shaped, const ExportOptions *settled,
                                const Work *work, GError **error)
{
    const double bass_us = settled->purpose == PURPOSE_ANALYSIS ? NAN : bass_itd_us(head);
    g_autoptr(Responses) responses = synthesize(shaped, bass_us, settled->rate_hz, work, error);
    return responses && responses_check(responses, "the prediction", error)
               ? g_steal_pointer(&responses)
               : NULL;
}

Responses *head_for_headphones(const Head *head, const Work *work, GError **error)
{
    const ExportOptions settled = settle((ExportOptions){.purpose = PURPOSE_HEADPHONES});
    g_autoptr(Head) shaped = shape(head, &settled, error);
    return shaped ? responses_for(head, shaped, &settled, work, error) : NULL;
}

bool head_export(const Head *head, const ExportOptions *options, const Work *work,
                 ExportReport *report, GError **error)
{
    const ExportOptions settled = settle(*options);
    if (!head_export_check(&settled, error))
        return false;
    g_autoptr(Head) shaped = shape(head, &settled, error);
    g_autoptr(Responses) responses =
        shaped ? responses_for(head, shaped, &settled, work, error) : NULL;
    if (!responses)
        return false;
    const double lowest_deg = lowest_elevation_deg(head);
    g_auto(ExportReport) made = {
        .directions = shaped->count,
        .rate_hz = settled.rate_hz,
        .is_equalized = settled.is_equalized,
        .extrapolated_below_deg = lowest_elevation_deg(shaped) < lowest_deg - 1 ? lowest_deg : NAN,
    };
    const bool is_written = settled.purpose == PURPOSE_HESUVI
                                ? write_hesuvi(responses, &settled, &made, error)
                                : write_sofa(responses, &settled, &made, error);
    if (is_written && report) {
        *report = made;
        report->command = g_steal_pointer(&made.command);
        report->sd_db = distortion_db(responses, shaped);
    }
    return is_written;
}
