#include "tui/prediction_writer.h"

#include "datasets/prediction_files.h"
#include "tui/app.h"

typedef struct Preparing {
    Experiment experiment;
    char *folder;
} Preparing;

static void prepare(void *data, G_GNUC_UNUSED const atomic_bool *cancel, GError **error)
{
    Preparing *preparing = data;
    prediction_files_prepare(&preparing->experiment, preparing->folder, error);
}

static void start_writing(App *app, void *data, const GError *error)
{
    const Preparing *preparing = data;
    if (error) {
        app_tell(app, TONE_BAD, "%s", error->message);
        prediction_writer_clear(&app->predictions);
        return;
    }
    g_autoptr(GArray) requests =
        prediction_files_requests(&preparing->experiment, preparing->folder);
    app->predictions.run = run_start(app->engine, (const void *)requests->data, requests->len);
}

static void preparing_free(void *data)
{
    Preparing *preparing = data;
    g_free(preparing->folder);
    g_free(preparing);
}

static const ChoreKind PREPARING = {prepare, start_writing, preparing_free};

static bool take_folder(App *app, const char *folder, const void *study, GError **error)
{
    Experiment experiment;
    if (!*folder)
        return fail(error, ERROR_USAGE, "give the name of a folder");
    if (!experiment_prepare(&experiment, app->engine, study, app_study_settings(app, study), error))
        return false;
    Preparing *preparing = g_new(Preparing, 1);
    *preparing = (Preparing){.experiment = experiment, .folder = g_strdup(folder)};
    app->predictions.folder = g_strdup(folder);
    chore_start(app, &PREPARING, preparing);
    return true;
}

void ask_to_write_predictions(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    if (app->predictions.folder)
        app_tell(app, TONE_BAD, "Predictions are still being written; Esc stops that.");
    else
        prompt_open_file(app, "Write predictions to",
                         "A folder. It gets one for each method, with a SOFA file for each test "
                         "subject, which earmap score reads.",
                         "predictions", take_folder, app_view(app)->study);
}

void prediction_writer_update(PredictionWriter *writer, App *app)
{
    if (writer->run && app->order == ORDER_CANCEL)
        run_cancel(writer->run);
    if (!writer->run || run_state(writer->run) == RUN_BUSY)
        return;
    g_autofree char *remark = prediction_files_remark(writer->run);
    if (run_error(writer->run))
        app_tell(app, TONE_BAD, "%s", run_error(writer->run)->message);
    else if (run_state(writer->run) == RUN_CANCELLED)
        app_tell(app, TONE_BAD, "Stopped: %s has only some of the predictions.", writer->folder);
    else
        app_tell(app, TONE_GOOD, "Wrote the predictions to %s%s%s", writer->folder,
                 remark ? "; " : "", remark ? remark : "");
    prediction_writer_clear(writer);
}

void prediction_writer_clear(PredictionWriter *writer)
{
    g_clear_pointer(&writer->run, run_free);
    g_clear_pointer(&writer->folder, g_free);
}

char *prediction_writer_progress(const PredictionWriter *writer)
{
    return g_strdup_printf("Writing the predictions, %d%% done. Esc stops.",
                           writer->run ? (int)(100 * run_fraction(writer->run)) : 0);
}
