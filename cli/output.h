/* Results on standard output; progress and remarks on standard error. */
#pragma once

#include "engine/run.h"
#include "report/json_tables.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_LATEX } Format;

/* Frees the table. */
void print_table(Format format, Table *table);

/* The same, but as text it keeps within 80 columns. */
void print_folded_table(Format format, Table *table);

void print_json(const json_t *json);

/* Prints a report, with `seconds` if those are given, when the format is JSON or CSV, and returns
 * whether it was. Takes the report. `heading` says what has its results. */
bool print_as_data(Format format, json_t *report, json_t *seconds, const char *heading);

/* Nothing for NULL. In LaTeX it is a comment, so that only tables go into a paper. */
void print_paragraph(Format format, const char *text);

/* The line that says which data the figures come from. */
void print_heading(Format format, const char *dataset_name, bool is_simulated, size_t subjects,
                   const char *detail);

/* On standard error. A setting that NAMING marks is shown as an option. */
void remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One remark for each of an array of texts, after the name of their source unless that is empty. */
void remark_each(const char *source, const GPtrArray *texts);

/* True only the first time for each text. A sweep would have the same to say of every cell. */
bool is_news(const char *text);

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
