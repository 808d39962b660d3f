#include "tests/support/experiments.h"

#include "datasets/registration.h"

Settings settings_from(const Study *study, const char *words)
{
    Settings settings = {0};
    g_auto(GStrv) pairs = g_strsplit(words, " ", 0);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        const Setting *setting = setting_named(study->settings, parts[0]);
        check(setting && settings_parse(&settings, setting, parts[1], NULL), "%s", *pair);
    }
    return settings;
}

Experiment experiment_on(Engine *engine, Dataset *dataset, const Study *study, Settings settings)
{
    dataset_register(engine, dataset, &settings, &SETTING_DATA);
    Experiment experiment;
    g_autoptr(GError) error = NULL;
    check(experiment_prepare(&experiment, engine, study, settings, &error), "%s", error->message);
    return experiment;
}

Run *run_to_end(Engine *engine, const Request *requests, size_t count)
{
    Run *run = run_start(engine, requests, count);
    while (run_wait(run))
        continue;
    check(run_state(run) == RUN_FINISHED, "%s", run_error(run)->message);
    return run;
}

Result *result_of_experiment(const Experiment *experiment)
{
    g_autoptr(GArray) requests = requests_new();
    experiment_add_requests(experiment, false, requests);
    g_autoptr(Run) run =
        run_to_end(experiment->engine, (const void *)requests->data, requests->len);
    return result_of_run(experiment, run);
}
