#include "tui/learn/file_reading.h"

#include "base/intern.h"
#include "base/stream.h"

typedef struct ReadingJob {
    Engine *engine;
    FileReading asked;
} ReadingJob;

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
    FileReading *asked = &job->asked;
    if (!file_reading_check(asked->path, error))
        return false;
    const PointTable *fitted = asked->fitted ? engine_data(job->engine, asked->fitted) : NULL;
    PointTable *table = point_file_read(asked->path, asked->options, fitted, work, error);
    if (!table)
        return false;
    g_autofree char *checksum = point_table_checksum(table);
    asked->name = intern(checksum);
    engine_register(job->engine, checksum, table, (GDestroyNotify)point_table_free);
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
        const ReadingJob job = {engine, *reading};
        reading->task = task_start(engine, read_file, g_memdup2(&job, sizeof job), g_free);
    }
    if (!reading->task || !task_is_done(reading->task))
        return;
    reading->name = ((const ReadingJob *)task_data(reading->task))->asked.name;
    if (task_error(reading->task))
        reading->error = g_error_copy(task_error(reading->task));
    g_clear_pointer(&reading->task, task_free);
}
