#include "tui/learn/file_reading.h"

#include "base/intern.h"
#include "base/stream.h"

typedef struct ReadingJob {
    const char *path;
    Settings options;
    const PointTable *fitted;
    PointTable *table;
    const char *name;
} ReadingJob;

static void job_free(void *data)
{
    ReadingJob *job = data;
    g_clear_pointer(&job->table, point_table_free);
    g_free(job);
}

bool file_reading_check(const char *path, GError **error)
{
    return (!stream_is_named(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR)) ||
           fail(error, ERROR_DATA, "there is no plain file called %s; give a table of points",
                path);
}

/* The name comes from the content, so what was computed for the same points is found again. */
static bool read_file(void *data, const Work *work, GError **error)
{
    ReadingJob *job = data;
    if (!file_reading_check(job->path, error))
        return false;
    job->table = point_file_read(job->path, job->options, job->fitted, work, error);
    if (!job->table)
        return false;
    g_autofree char *checksum = point_table_checksum(job->table);
    job->name = intern(checksum);
    return true;
}

void file_reading_clear(FileReading *reading)
{
    g_clear_pointer(&reading->task, task_free);
    g_clear_error(&reading->error);
    *reading = (FileReading){0};
}

void file_reading_cancel(FileReading *reading)
{
    if (!reading->task)
        return;
    g_clear_pointer(&reading->task, task_free);
    g_set_error(&reading->error, EARMAP_ERROR, ERROR_CANCELLED, "Cancelled. Press r to resume.");
}

void file_reading_follow(FileReading *reading, Engine *engine, const char *path, Settings settings,
                         const char *fitted)
{
    const Settings options = settings_within(settings, SETTING_LIST(POINT_FILE_SETTINGS));
    if (g_strcmp0(path, reading->path) != 0 || !settings_equal(options, reading->options) ||
        fitted != reading->fitted) {
        file_reading_clear(reading);
        *reading = (FileReading){.path = path, .options = options, .fitted = fitted};
        const ReadingJob job = {path, options,
                                .fitted = fitted ? engine_data(engine, fitted) : NULL};
        reading->task = task_start(engine, read_file, g_memdup2(&job, sizeof job), job_free);
    }
    if (!reading->task || !task_is_done(reading->task))
        return;
    ReadingJob *job = task_data(reading->task);
    reading->name = job->name;
    if (job->name)
        engine_register(engine, job->name, g_steal_pointer(&job->table),
                        (GDestroyNotify)point_table_free);
    else
        reading->error = g_error_copy(task_error(reading->task));
    g_clear_pointer(&reading->task, task_free);
}
