#include "cli/expectation.h"
#include "cli/output.h"
#include "datasets/csv/measure_table.h"
#include "datasets/locate.h"
#include "datasets/sofa/delivery.h"
#include "personal/prediction.h"
#include "report/measure_form.h"

static const Option OPTION_ANTHRO = {"anthro", "FILE",
                                     .help = "The listener's body measures, as CSV"};
static const Option OPTION_MEASURED = {
    "measured", "FILE", .help = "A SOFA file with a few of the listener's directions"};
static const Option OPTION_TEMPLATE = {"template",
                                       .help = "Only print a CSV of measures to fill in"};
static const Option OPTION_METHOD = {
    "method", "NAME",
    .help = "A condition, or with --measured a method; ridge or hybrid by default"};
static const Option OPTION_RATE = {"rate", "HZ", .help = "44100, the default, or 48000"};
static const Option OPTION_GRID = {
    "grid", "NAME", .help = "data, the default, or sphere: rings over the whole sphere"};
static const Option OPTION_EQUALIZE = {"diffuse-field", .help = "Equalize for a diffuse field"};

static bool read_delivery(const Invocation *invocation, Delivery *delivery, GError **error)
{
    static const char *const rates[] = {"44100", "48000", NULL}, *const grids[] = {"data", "sphere",
                                                                                   NULL};
    const char *anthro = invocation_text(invocation, OPTION_ANTHRO.name),
               *measured = invocation_text(invocation, OPTION_MEASURED.name);
    size_t rate = 0, grid = 0;
    if (!anthro && !measured)
        return fail(
            error, ERROR_USAGE,
            "personalize needs --anthro or --measured; --template prints a form for the first");
    const char *path = invocation_output(invocation, (const char *[]){anthro, measured}, 2, error);
    if (!path || !invocation_word(invocation, OPTION_RATE.name, rates, &rate, error) ||
        !invocation_word(invocation, OPTION_GRID.name, grids, &grid, error))
        return false;
    *delivery = (Delivery){g_ascii_strtod(rates[rate], NULL), grid == 1,
                           invocation_text(invocation, OPTION_EQUALIZE.name), NULL, path};
    return true;
}

static bool choose_method(const Invocation *invocation, Task *task, const char **name,
                          GError **error)
{
    const bool has_measurements = invocation_text(invocation, OPTION_MEASURED.name);
    const char *names[METHOD_LIMIT + 1] = {NULL};
    for (size_t i = 0; i < (has_measurements ? method_count() : condition_count()); i++)
        names[i] = has_measurements ? method_at(i)->choice.name : condition_at(i)->choice.name;
    size_t method = has_measurements ? method_named("hybrid") : condition_named("ridge");
    if (!invocation_word(invocation, OPTION_METHOD.name, names, &method, error))
        return false;
    *task = has_measurements ? method_task(method, EVERYONE) : condition_task(method, EVERYONE);
    *name = names[method];
    return true;
}

static bool read_measures(const char *path, const Dataset *dataset, Listener *listener,
                          GError **error)
{
    Anthropometry measures = anthropometry_unknown();
    g_autofree char *mended = NULL;
    if (path && !measures_read(path, dataset->has_hutubs_measures, &measures, &mended, error))
        return false;
    if (mended)
        remark("%s", mended);
    listener_set_measures(listener, &measures);
    g_autofree char *missing = missing_measures(&measures);
    if (path && *missing)
        remark("not given, so the prediction does without: %s", missing);
    return true;
}

static bool read_measurements(const char *path, const Dataset *dataset, Listener *listener,
                              GError **error)
{
    g_autoptr(Responses) responses = locate_read_file(path, error);
    if (!responses || !listener_set_measurements(listener, dataset, responses, path, error))
        return false;
    if (responses->remark)
        remark("%s: %s", path, responses->remark);
    if (listener->unmatched > 0)
        remark("%zu of the %zu measured directions have none of their own in %s, and are not used",
               listener->unmatched, responses->direction_count, dataset->name);
    if (listener->valid_bins < PAPER_BINS)
        remark("the measurements reach only %.1f kHz; above that the mean stands in for them",
               spectrum_frequency_hz(PAPER_BINS, listener->valid_bins) / 1000);
    return true;
}

static void report(const Workspace *workspace, const Delivery *delivery, const Receipt *receipt,
                   const Expectation *expected)
{
    const Dataset *dataset = workspace->dataset;
    const Format format = workspace->invocation->format;
    json_t *json = json_pack(
        "{so ss si sf s{so sb} s{s{so so sI sf} s{so}}}", "file", json_text(delivery->path),
        "method", delivery->method, "directions", (int)receipt->directions, "rate_hz",
        delivery->rate_hz, "dataset", "name", json_text(dataset->name), "simulated",
        dataset->is_simulated, "results", "personalized", "expected_sd_db",
        json_figure(expected->method.mean), "margin95_db", json_figure(expected->method.margin),
        "held_out_subjects", (json_int_t)expected->method.count, "written_sd_db", receipt->sd_db,
        "mean", "expected_sd_db", json_figure(expected->mean.mean));
    if (print_as_data(format, json, NULL, "set"))
        return;
    g_autofree char *written = g_strdup_printf(
        "Wrote %s and read it back: %zu directions at %g kHz, within %.2f dB of the prediction by "
        "%s from %s%s.",
        delivery->path, receipt->directions, delivery->rate_hz / 1000, receipt->sd_db,
        delivery->method, dataset->name, dataset->is_simulated ? " ears" : "");
    g_autofree char *outlook = g_strdup_printf(
        "Expect a spectral distortion of about %.2f dB, against %.2f dB for the population mean. "
        "That is what %zu held-out subjects got from as much input.",
        expected->method.mean, expected->mean.mean, expected->method.count);
    print_paragraph(format, written);
    print_paragraph(format, expected->method.count
                                ? outlook
                                : "The database is too small to say what error to expect.");
}

static bool personalize(const Invocation *invocation, GError **error)
{
    if (invocation_text(invocation, OPTION_TEMPLATE.name)) {
        const Anthropometry blank = anthropometry_unknown();
        print_table(FORMAT_CSV, measure_form(&blank));
        return true;
    }
    Settings settings = settings_default();
    Delivery delivery = {0};
    Task task = {0};
    if (!invocation_settings(invocation, &settings, error) ||
        !read_delivery(invocation, &delivery, error) ||
        !choose_method(invocation, &task, &delivery.method, error))
        return false;
    const char *measured = invocation_text(invocation, OPTION_MEASURED.name);
    g_auto(Listener) listener = {0};
    g_autoptr(Workspace) workspace = workspace_open(invocation, &settings, true, error);
    if (!workspace ||
        !read_measures(invocation_text(invocation, OPTION_ANTHRO.name), workspace->dataset,
                       &listener, error) ||
        (measured && !read_measurements(measured, workspace->dataset, &listener, error)))
        return false;
    Expectation expected;
    if (!expect_error(workspace, &settings, &listener, task.method, &expected, error))
        return false;
    task.input = &listener;
    const Job job = {task, {measured ? &STAGE_FROM_MEASUREMENTS : &STAGE_FROM_MEASURES}};
    g_autoptr(Run) run = workspace_run(workspace, &settings, &job, 1, error);
    if (!run)
        return false;
    const Prediction *prediction = run_value(run, 0, job.stages[0]);
    if (measured && !prediction->has_measured_itds)
        remark(
            "the measurements hold no time differences between the ears, so those are predicted");
    Receipt receipt;
    if (!deliver(workspace->dataset, prediction->profile, &delivery,
                 &(Work){.pool = engine_pool(workspace->engine)}, &receipt, error))
        return false;
    report(workspace, &delivery, &receipt, &expected);
    return true;
}

const Command COMMAND_PERSONALIZE = {
    "personalize",
    "Write a listener's own HRTF set as a SOFA file",
    .purposes = FOR_METHODS,
    .options = {&OPTION_ANTHRO, &OPTION_MEASURED, &OPTION_OUTPUT, &OPTION_TEMPLATE, &OPTION_METHOD,
                &OPTION_RATE, &OPTION_GRID, &OPTION_EQUALIZE, &OPTION_DATA, &OPTION_SIMULATED,
                &OPTION_THREADS, &OPTION_FORMAT},
    .run = personalize,
};
