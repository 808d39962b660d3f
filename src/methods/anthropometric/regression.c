#include "methods/anthropometric/regression.h"

#include "base/reading.h"

static const Regressor *const REGRESSORS[] = {&REGRESSOR_NETWORK, &REGRESSOR_RIDGE,
                                              &REGRESSOR_DIRECTION};

static const Choice *regressor_choice(size_t index)
{
    return index < G_N_ELEMENTS(REGRESSORS) ? &REGRESSORS[index]->choice : NULL;
}

static SettingList regressor_settings(size_t index)
{
    return REGRESSORS[index]->settings;
}

const Setting SETTING_REGRESSOR = {
    .name = "regressor",
    .kind = &KIND_CHOICE,
    .initial = "network",
    .label = "Regressor",
    .help = "What maps body measurements and a direction to the embedding",
    .help_names_choices = true,
    .choice = regressor_choice,
    .settings_of = regressor_settings};

const Regressor *regressor_of(Settings settings)
{
    return REGRESSORS[settings_choice(settings, &SETTING_REGRESSOR)];
}

static void regression_free(Regression *regression)
{
    g_clear_pointer(&regression->model, regression->regressor->free);
    g_free(regression);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)

static void *regress(const Call *call, size_t *bytes, GError **error)
{
    const TrainingSet *set = stage_get(call, &STAGE_TRAINING_SUMMARY, error);
    const Reduction *reduction = set ? stage_get(call, &STAGE_REDUCTION, error) : NULL;
    if (!reduction)
        return NULL;
    const Matrix coordinates =
        matrix_cols(reduction->embedding.coordinates, 0, reduction_dims(call->settings));
    g_autoptr(Regression) regression = g_new0(Regression, 1);
    regression->regressor = regressor_of(call->settings);
    if (!regression->regressor->fit(call, set, coordinates, regression, error))
        return NULL;
    *bytes = sizeof *regression + regression->bytes;
    return g_steal_pointer(&regression);
}

const Stage STAGE_REGRESSION = {.phase = "network",
                                .reads = SETTING_LIST(REDUCTION_READS, REGRESSION_SETTINGS),
                                .compute = regress,
                                .free = (GDestroyNotify)regression_free};

static void *report_regression(const Call *call, size_t *bytes, GError **error)
{
    const Regression *regression = stage_get(call, &STAGE_REGRESSION, error);
    if (!regression)
        return NULL;
    GArray *readings = readings_new();
    if (regression->log.steps > 0) {
        readings_add(readings, "network", "validation_r2", regression->log.validation_r2);
        readings_add(readings, "network", "steps", (double)regression->log.steps);
    }
    *bytes = readings->len * sizeof(Reading);
    return readings;
}

const Stage STAGE_REGRESSION_REPORT = {.phase = "network",
                                       .reads = SETTING_LIST(REDUCTION_READS, REGRESSION_SETTINGS),
                                       .compute = report_regression,
                                       .free = (GDestroyNotify)g_array_unref};
