#include "cli/workspace.h"
#include "datasets/csv/measure_table.h"
#include "datasets/delivery.h"
#include "datasets/locate.h"
#include "experiment/personal.h"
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
static const Option OPTION_FOR = {"for", "NAME",
                                  .help = "headphones, the default, analysis or hesuvi"};
static const Option OPTION_RATE = {"rate", "HZ", .help = "44100, the default, or 48000"};
static const Option OPTION_GRID = {
    "grid", "NAME", .help = "data: the database's directions, or sphere: rings over all of it"};
static const Option OPTION_EQUALIZE = {"diffuse-field", .help = "Equalize for a diffuse field"};

static bool read_delivery(const Invocation *invocation, Delivery *delivery, GError **error)
{
    static const char *const rates[] = {"44100", "48000", NULL}, *const grids[] = {"data", "sphere",
                                                                                   NULL};
    const char *anthro = invocation_text(invocation, OPTION_ANTHRO.name),
               *measured = invocation_text(invocation, OPTION_MEASURED.name);
    size_t rate = SIZE_MAX, grid = SIZE_MAX, purpose = PURPOSE_HEADPHONES;
    if (!anthro && !measured)
        return fail(
            error, ERROR_USAGE,
            "personalize needs --anthro or --measured; --template prints a form for the first");
    const char *path = invocation_output(invocation, error);
    if (!path || !invocation_word(invocation, OPTION_RATE.name, rates, &rate, error) ||
        !invocation_word(invocation, OPTION_GRID.name, grids, &grid, error) ||
        !invocation_word(invocation, OPTION_FOR.name, PURPOSE_NAMES, &purpose, error))
        return false;
    *delivery = (Delivery){.purpose = (FilePurpose)purpose,
                           .rate_hz = rate == SIZE_MAX ? 0 : g_ascii_strtod(rates[rate], NULL),
                           .coverage = grid == SIZE_MAX ? COVERAGE_USUAL : COVERAGE_DATA + grid,
                           .is_equalized = invocation_text(invocation, OPTION_EQUALIZE.name),
                           .is_forced = invocation_text(invocation, OPTION_FORCE.name),
                           .path = path};
    return true;
}

static const Method *choose_method(const Invocation *invocation, GError **error)
{
    const bool has_measurements = invocation_text(invocation, OPTION_MEASURED.name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; method_at(i); i++) {
        if (method_at(i)->uses != (has_measurements ? USES_MEASURES : USES_MEASUREMENTS))
            g_ptr_array_add(names, (void *)method_at(i)->choice.name);
    }
    g_ptr_array_add(names, NULL);
    size_t chosen = SIZE_MAX;
    if (!invocation_word(invocation, OPTION_METHOD.name, (const void *)names->pdata, &chosen,
                         error))
        return NULL;
    if (chosen != SIZE_MAX)
        return method_named(names->pdata[chosen]);
    return method_named(has_measurements ? "hybrid" : "ridge");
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
    if (listener->valid_bins < FULL_BINS)
        remark("the measurements reach only %.1f kHz; above that the mean stands in for them",
               spectrum_frequency_hz(FULL_BINS, listener->valid_bins) / 1000);
    return true;
}

typedef struct Expectation {
    Estimate method, mean;
} Expectation;

static void report(const Workspace *workspace, const Delivery *delivery, const Receipt *receipt,
                   const Expectation *expected)
{
    const Dataset *dataset = workspace->dataset;
    const Format format = workspace->invocation->format;
    json_t *json = json_pack(
        "{so ss si sf s{so sb} s{s{so so sI sf} s{so}}}", "file", json_text(delivery->path),
        "method", delivery->method, "directions", (int)receipt->directions, "rate_hz",
        receipt->rate_hz, "dataset", "name", json_text(dataset->name), "simulated",
        dataset->is_simulated, "results", "personalized", "expected_sd_db",
        json_figure(expected->method.mean), "margin95_db", json_figure(expected->method.margin),
        "held_out_subjects", (json_int_t)expected->method.count, "written_sd_db", receipt->sd_db,
        "mean", "expected_sd_db", json_figure(expected->mean.mean));
    if (print_as_data(format, json, NULL, "set"))
        return;
    g_autofree char *written = g_strdup_printf(
        "Wrote %s and read it back: %zu directions at %g kHz, within %.2f dB of the prediction by "
        "%s from %s%s.",
        delivery->path, receipt->directions, receipt->rate_hz / 1000, receipt->sd_db,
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

typedef struct Writing {
    const Workspace *workspace;
    const Head *head;
    const Delivery *delivery;
    Receipt *receipt;
    GError *error;
} Writing;

static void write_file(void *context)
{
    Writing *job = context;
    deliver(job->head, job->delivery, &(Work){.pool = engine_pool(job->workspace->engine)},
            job->receipt, &job->error);
}

static bool predict_and_write(const Workspace *workspace, const Personal *personal,
                              const Delivery *delivery, GError **error)
{
    g_autoptr(GArray) requests = requests_new();
    requests_add(requests, personal->prediction);
    personal_add_trials(personal, requests);
    g_autoptr(Run) run =
        workspace_run(workspace, (const void *)requests->data, requests->len, error);
    if (!run)
        return false;
    const Predictions *predictions = run_value(run, 0);
    if (personal->method->uses == USES_MEASUREMENTS && !predictions->has_measured_itds)
        remark(
            "the measurements hold no time differences between the ears, so those are predicted");
    g_auto(Receipt) receipt = {0};
    Writing job = {.workspace = workspace,
                   .head = predictions->heads->at,
                   .delivery = delivery,
                   .receipt = &receipt};
    pool_call(engine_pool(workspace->engine), write_file, &job);
    if (job.error) {
        g_propagate_error(error, job.error);
        return false;
    }
    g_autoptr(Result) trials = result_of_run(&personal->experiment, run);
    const Expectation expected = {personal_expectation(trials, personal->method, METRIC_SD),
                                  personal_expectation(trials, &METHOD_MEAN, METRIC_SD)};
    report(workspace, delivery, &receipt, &expected);
    return true;
}

static bool personalize(const Invocation *invocation, GError **error)
{
    if (invocation_text(invocation, OPTION_TEMPLATE.name)) {
        const Anthropometry blank = anthropometry_unknown();
        print_table(FORMAT_CSV, measure_form(&blank));
        return true;
    }
    Settings settings = {0};
    Delivery delivery = {0};
    if (!invocation_settings(invocation, &settings, error) ||
        !read_delivery(invocation, &delivery, error))
        return false;
    const Method *method = choose_method(invocation, error);
    g_autoptr(Workspace) workspace =
        method ? workspace_open(invocation, &settings, false, error) : NULL;
    if (!workspace || !workspace_spares_inputs(workspace, &OPTION_OUTPUT, error) ||
        !delivery_check(&delivery, error))
        return false;
    delivery.method = method->choice.name;
    delivery.database = workspace->dataset->name;
    delivery.is_simulated = workspace->dataset->is_simulated;
    const char *measured = invocation_text(invocation, OPTION_MEASURED.name);
    g_autoptr(Listener) listener = listener_new();
    if (!read_measures(invocation_text(invocation, OPTION_ANTHRO.name), workspace->dataset,
                       listener, error) ||
        (measured && !read_measurements(measured, workspace->dataset, listener, error)))
        return false;
    Personal personal;
    return personal_prepare(&personal, workspace->engine, settings, g_steal_pointer(&listener),
                            method, error) &&
           predict_and_write(workspace, &personal, &delivery, error);
}

const Command COMMAND_PERSONALIZE = {
    .name = "personalize",
    .summary = "Write a listener's own HRTF set as a SOFA file",
    .settings = SETTING_LIST(&SETTING_CONTRAST, &SETTING_SEED, &SETTING_METHOD),
    .options = {&OPTION_ANTHRO, &OPTION_MEASURED, &OPTION_OUTPUT, &OPTION_FOR, &OPTION_FORCE,
                &OPTION_TEMPLATE, &OPTION_METHOD, &OPTION_RATE, &OPTION_GRID, &OPTION_EQUALIZE,
                &OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT},
    .run = personalize,
};
