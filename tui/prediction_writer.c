#include "tui/prediction_writer.h"

#include "datasets/prediction_files.h"
#include "tui/app.h"

typedef struct Writing {
    Experiment experiment;
    char *folder, *remark;
} Writing;

static bool write_files(void *data, const Work *work, GError **error)
{
    Writing *writing = data;
    g_autoptr(WrittenPredictions) written =
        prediction_files_write(&writing->experiment, writing->folder, work, error);
    writing->remark = written ? g_strdup(written->remark) : NULL;
    return written != NULL;
}

static void tell_outcome(App *app, void *data)
{
    const Writing *writing = data;
    app_tell(app, TONE_GOOD, "Wrote the predictions to %s%s%s", writing->folder,
             writing->remark ? "; " : "", writing->remark ? writing->remark : "");
}

static void writing_free(void *data)
{
    Writing *writing = data;
    g_free(writing->folder);
    g_free(writing->remark);
    g_free(writing);
}

static const TaskKind WRITING = {.work = write_files,
                                 .finish = tell_outcome,
                                 .failure = "Not all of the predictions were written: ",
                                 .free = writing_free,
                                 .activity = "Writing the predictions"};

static bool take_folder(App *app, const char *folder, const void *study, GError **error)
{
    Writing writing = {0};
    if (!*folder)
        return fail(error, ERROR_USAGE, "give the name of a folder");
    if (!experiment_prepare(&writing.experiment, app->engine, study, app_study_settings(app, study),
                            error) ||
        !experiment_check_memory(&writing.experiment, error))
        return false;
    writing.folder = g_strdup(folder);
    app_start_task(app, &WRITING, g_memdup2(&writing, sizeof writing));
    return true;
}

void ask_to_write_predictions(App *app, G_GNUC_UNUSED void *state, G_GNUC_UNUSED int key)
{
    if (app_has_task(app, &WRITING))
        app_tell(app, TONE_BAD, "Predictions are still being written; Esc stops that.");
    else
        prompt_open_file(app, "Write predictions to",
                         "A folder. It gets one for each method, with a SOFA file for each test "
                         "subject, which earmap score reads.",
                         "predictions", take_folder, app_view(app)->study);
}
