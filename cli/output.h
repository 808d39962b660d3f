/* Results on standard output; progress and remarks on standard error. */
#pragma once

#include "engine/run.h"
#include "report/json.h"
#include "report/table.h"

/* Prints the table and a blank line, and frees it. */
void print_table(Table *table);
void print_csv(Table *table);
void print_json(const json_t *json);
void print_paragraph(const char *text);

/* The line that says which data the figures come from. */
void print_dataset_line(const Dataset *dataset, size_t subjects, const char *detail);

void remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says so if the data is simulated or some of its subjects are absent. */
void remark_on_dataset(const Dataset *dataset);

/* A line that is redrawn in place, if standard error is a terminal. */
typedef struct ProgressLine {
    const char *label;
    int percent;
} ProgressLine;

void progress_show(ProgressLine *line, double fraction);
void progress_clear(ProgressLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgressLine, progress_clear)

/* For Work.report, with a ProgressLine as the listener. */
void progress_report(void *line, const Progress *progress);

/* Waits for the run with a progress line, and passes on its error. */
bool await_run(const Run *run, const char *label, GError **error);
