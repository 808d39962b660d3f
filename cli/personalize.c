#include "base/files.h"
#include "cli/workspace.h"
#include "datasets/audio/measured.h"
#include "datasets/csv/anthropometry_table.h"
#include "datasets/head_export.h"
#include "experiment/sources.h"
#include "report/anthropometry_form.h"
#include "report/personal_report.h"
#include "report/text.h"

#include <math.h>

static const Option OPTION_ANTHRO = {"anthro", "FILE",
                                     .help = "The listener's body measurements, as CSV"};
static const Option OPTION_MEASURED = {"measured", "FILE",
                                       .help =
                                           "Measured directions: a CSV of file,azimuth,elevation "
                                           "that lists stereo WAVs, or a SOFA file"};
static const Option OPTION_TEMPLATE = {
    "template", .help = "Only print a CSV of body measurements to fill in; keep it with >FILE",
    .excludes = {&OPTION_OUTPUT}};
static const Option OPTION_METHOD = {
    "method", "NAME",
    .help = "How to predict: a condition of study 1, or with --measured a method of study 2",
    .initial = "ridge, but hybrid with --measured", .values_of = &SETTING_METHOD};
static const Option OPTION_FOR = {
    "for", "NAME",
    .help =
        "What the file is for: headphones, analysis, or hesuvi (a WAV file for HeSuVi or PipeWire)",
    .initial = "headphones", .words = PURPOSE_NAMES};
static const Option OPTION_RATE = {"rate", "HZ", .help = "The sampling rate: 44100 or 48000",
                                   .initial = "44100, but 48000 for hesuvi",
                                   .words = WORD_LIST("44100", "48000")};
static const Option OPTION_GRID = {
    "grid", "NAME",
    .help = "The file's directions: data (the database's) or sphere (rings over the whole sphere)",
    .initial = "sphere, but data for analysis", .words = WORD_LIST("data", "sphere")};
static const Option OPTION_EQUALIZE = {
    "diffuse-field", .help = "Divide each ear's spectra by their average over all directions; "
                             "always done for headphones and hesuvi"};

static bool read_options(const Invocation *invocation, ExportOptions *options, GError **error)
{
    if (!option_text(invocation, &OPTION_ANTHRO) && !option_text(invocation, &OPTION_MEASURED))
        return fail(error, ERROR_USAGE,
                    "personalize needs --anthro or --measured; --template prints a form to fill in "
                    "for --anthro");
    const size_t grid = option_choice(invocation, &OPTION_GRID, SIZE_MAX);
    *options = (ExportOptions){
        .purpose = (FilePurpose)option_choice(invocation, &OPTION_FOR, PURPOSE_HEADPHONES),
        .rate_hz = option_number(invocation, &OPTION_RATE, 0),
        .coverage = grid == SIZE_MAX ? COVERAGE_USUAL : COVERAGE_DATA + grid,
        .is_equalized = option_text(invocation, &OPTION_EQUALIZE),
        .is_forced = option_text(invocation, &OPTION_FORCE),
        .path = invocation_output(invocation, error)};
    return options->path != NULL;
}

static const Method *choose_method(const Invocation *invocation, GError **error)
{
    const bool has_measured_directions = option_text(invocation, &OPTION_MEASURED);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; method_at(i); i++) {
        if (method_at(i)->uses !=
            (has_measured_directions ? USES_ANTHROPOMETRY : USES_MEASURED_DIRECTIONS))
            g_ptr_array_add(names, (void *)method_at(i)->choice.name);
    }
    g_ptr_array_add(names, NULL);
    const Option suited = {.name = OPTION_METHOD.name, .words = (const void *)names->pdata};
    if (!option_check(invocation, &suited, error)) {
        g_prefix_error(error, "%s --measured, ", has_measured_directions ? "with" : "without");
        return NULL;
    }
    const size_t chosen = option_choice(invocation, &suited, SIZE_MAX);
    return chosen == SIZE_MAX ? personal_usual_method(has_measured_directions)
                              : method_named(names->pdata[chosen]);
}

/* A file from simulated ears would pass for a personal one, so they must be asked for. */
static bool require_database(const Invocation *invocation, GError **error)
{
    g_autofree char *folder = invocation_folder(invocation);
    return folder || option_text(invocation, &OPTION_SIMULATED) ||
           fail(error, ERROR_DATA,
                "personalize needs a database of real ears; run earmap fetch, or name one with "
                "--data. To try it on made-up ears, give --simulated");
}

static bool read_anthropometry(const char *path, const Dataset *dataset,
                               Anthropometry *anthropometry, GError **error)
{
    *anthropometry = anthropometry_unknown();
    if (!path)
        return true;
    g_autofree char *mended = NULL;
    if (!anthropometry_read(path, dataset->has_hutubs_convention, anthropometry, &mended, error))
        return false;
    if (mended)
        remark("%s", mended);
    g_autofree char *missing = missing_features(anthropometry);
    if (*missing)
        remark("not given, so the prediction does not use them: %s", missing);
    return true;
}

static Measured *read_measured_directions(const Workspace *workspace, Settings settings,
                                          const char *path, const char *output, GError **error)
{
    Request request;
    g_autoptr(Measured) measured = measured_read(path, &(Work){0}, error);
    if (!measured || !personal_everyone(workspace->engine, settings, &request, error))
        return NULL;
    g_autoptr(Run) run = workspace_run(workspace, &request, 1, error);
    if (!run || !measured_examine(measured, run_value(run, 0), &(Work){0}, error))
        return NULL;
    if (file_is_among(output, measured->files))
        return fail_null(error, ERROR_USAGE,
                         "--output %s would replace an input; give another name", output);
    g_autoptr(GPtrArray) faults = examination_remarks(measured->examination);
    remark_each("", measured->remarks);
    remark_each("", faults);
    return g_steal_pointer(&measured);
}

typedef struct Outcome {
    const ExportOptions *options;
    const Examination *examination; /* or NULL */
    ExportReport report;
    Outlook outlook;
} Outcome;

static json_t *outcome_json(const Outcome *outcome)
{
    const ExportOptions *options = outcome->options;
    const ExportReport *report = &outcome->report;
    const Outlook *outlook = &outcome->outlook;
    json_t *personalized =
        json_pack("{so so so sI sf}", "expected_sd_db", json_figure(outlook->sd_db), "margin95_db",
                  json_figure(outlook->margin_db), "expected_quadrant_percent",
                  json_figure(outlook->quadrant_percent), "held_out_subjects",
                  (json_int_t)outlook->count, "written_sd_db", report->sd_db);
    json_t *mean =
        json_pack("{so so}", "expected_sd_db", json_figure(outlook->mean_sd_db),
                  "expected_quadrant_percent", json_figure(outlook->mean_quadrant_percent));
    return json_pack(
        "{so ss ss ss sI sf sb so so s{so sb} so* ss s{so so}}", "file", json_text(options->path),
        "for", PURPOSE_NAMES[options->purpose], "method", options->method, "contrast",
        outlook->has_contrast ? "natural" : "none", "directions", (json_int_t)report->directions,
        "rate_hz", report->rate_hz, "equalized", report->is_equalized, "extrapolated_below_deg",
        json_figure(report->extrapolated_below_deg), "command", json_text(report->command),
        "dataset", "name", json_text(options->database), "simulated", options->is_simulated,
        "measurements", outcome->examination ? examination_json(outcome->examination) : NULL,
        "expected_on", outlook->is_relative ? "direction-dependent part" : "whole spectrum",
        "results", "personalized", personalized, "mean", mean);
}

static char *written_text(const ExportOptions *options, const ExportReport *report)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Wrote %s for %s: %zu directions at %g kHz%s, predicted by %s from %s%s.",
                    options->path, PURPOSE_NAMES[options->purpose], report->directions,
                    report->rate_hz / 1000,
                    report->is_equalized ? ", equalized for a diffuse field" : "", options->method,
                    options->database, options->is_simulated ? " ears" : "");
    if (!isnan(report->extrapolated_below_deg))
        g_string_append_printf(text,
                               " Below the database's lowest directions, which reach %.0f degrees, "
                               "it is extrapolated.",
                               report->extrapolated_below_deg);
    return g_string_free(text, false);
}

static void print_outcome(Format format, const Outcome *outcome)
{
    if (print_as_data(format, outcome_json(outcome), NULL, "set"))
        return;
    g_autofree char *found =
        outcome->examination ? examination_summary(outcome->examination) : NULL;
    g_autofree char *written = written_text(outcome->options, &outcome->report);
    g_autofree char *outlook = outlook_text(&outcome->outlook, outcome->options->is_simulated);
    print_paragraph(format, found);
    print_paragraph(format, written);
    print_paragraph(format, outlook);
    print_paragraph(format, "To play song.flac through it:");
    if (format != FORMAT_TABLE) {
        print_paragraph(format, outcome->report.command);
        return;
    }
    /* On one line however long, to be pasted. */
    g_autofree char *command = text_printable(outcome->report.command);
    puts(command);
}

typedef struct Writing {
    const Workspace *workspace;
    const Head *head;
    const ExportOptions *options;
    ExportReport *report;
    GError *error;
} Writing;

static void write_file(void *context)
{
    Writing *job = context;
    head_export(job->head, job->options, &(Work){.pool = engine_pool(job->workspace->engine)},
                job->report, &job->error);
}

static bool predict_and_write(const Workspace *workspace, const Personal *personal,
                              Outcome *outcome, GError **error)
{
    g_autoptr(GArray) requests = requests_new();
    requests_add(requests, personal->prediction);
    personal_add_trials(personal, requests);
    g_autoptr(Run) run =
        workspace_run(workspace, (const void *)requests->data, requests->len, error);
    if (!run)
        return false;
    const Predictions *predictions = run_value(run, 0);
    if (personal->method->uses == USES_MEASURED_DIRECTIONS && !predictions->has_measured_itds)
        remark(
            "the measurements hold no time differences between the ears, so those are predicted");
    g_autoptr(Head) head = personal_head(personal->listener, predictions);
    Writing job = {.workspace = workspace,
                   .head = head,
                   .options = outcome->options,
                   .report = &outcome->report};
    pool_call(engine_pool(workspace->engine), write_file, &job);
    if (job.error) {
        g_propagate_error(error, job.error);
        return false;
    }
    if (outcome->report.remark)
        remark("%s", outcome->report.remark);
    outcome->outlook = personal_outlook(personal, run, outcome->report.is_equalized);
    return true;
}

static bool serve(const Workspace *workspace, Settings settings, const Method *method,
                  ExportOptions options, GError **error)
{
    const Invocation *invocation = workspace->invocation;
    Anthropometry anthropometry;
    if (!read_anthropometry(option_text(invocation, &OPTION_ANTHRO), workspace->dataset,
                            &anthropometry, error))
        return false;
    const char *path = option_text(invocation, &OPTION_MEASURED);
    g_autoptr(Measured) measured =
        path ? read_measured_directions(workspace, settings, path, options.path, error) : NULL;
    if (path && !measured)
        return false;
    Outcome outcome = {.options = &options, .examination = measured ? measured->examination : NULL};
    Listener *listener = listener_new(&anthropometry, outcome.examination, workspace->dataset);
    Personal personal;
    if (!personal_prepare(&personal, workspace->engine, settings, listener, method, error))
        return false;
    g_autofree char *databases = sources_named(personal.experiment.cohort);
    options.database = databases;
    const bool is_written = predict_and_write(workspace, &personal, &outcome, error);
    if (is_written)
        print_outcome(invocation->format, &outcome);
    export_report_clear(&outcome.report);
    return is_written;
}

static bool personalize(const Invocation *invocation, GError **error)
{
    if (option_text(invocation, &OPTION_TEMPLATE)) {
        const Anthropometry blank = anthropometry_unknown();
        print_table(FORMAT_CSV, anthropometry_form(&blank));
        return true;
    }
    ExportOptions options = {0};
    if (!read_options(invocation, &options, error))
        return false;
    Settings settings = settings_with((Settings){0}, &SETTING_CONTRAST,
                                      options.purpose == PURPOSE_ANALYSIS ? "none" : "natural");
    const Method *method =
        invocation_settings(invocation, &settings, error) ? choose_method(invocation, error) : NULL;
    if (!method || !require_database(invocation, error))
        return false;
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, false, error);
    if (!workspace || !workspace_spares_inputs(workspace, &OPTION_OUTPUT, error) ||
        !head_export_check(&options, error) || !draft_check(options.path, error))
        return false;
    options.method = method->choice.name;
    options.is_simulated = workspace->dataset->is_simulated;
    return serve(workspace, settings, method, options, error);
}

const Command COMMAND_PERSONALIZE = {
    .name = "personalize",
    .summary = "Write a listener's own HRTF set, for headphones or for analysis",
    .settings = SETTING_LIST(&SETTING_ALSO_TRAIN, &SETTING_CONTRAST, &SETTING_SUBJECTS,
                             &SETTING_SEED, &SETTING_METHOD),
    .own_defaults = OWN_DEFAULTS({&SETTING_CONTRAST, "natural, but none for analysis"}),
    .options = {&OPTION_ANTHRO, &OPTION_MEASURED, &OPTION_OUTPUT, &OPTION_FOR, &OPTION_FORCE,
                &OPTION_TEMPLATE, &OPTION_METHOD, &OPTION_RATE, &OPTION_GRID, &OPTION_EQUALIZE,
                &OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT},
    .run = personalize,
};
