#include "cli/output.h"

#include "report/table_formats.h"
#include "report/text.h"

#include <stdio.h>
#include <unistd.h>

enum { JSON_DIGITS = 9, PARAGRAPH_WIDTH = 79, BAR_WIDTH = 25 };

static void print_as(Table *table, void (*format)(const Table *, GString *))
{
    g_autoptr(GString) text = g_string_new(NULL);
    format(table, text);
    fputs(text->str, stdout);
    table_free(table);
}

void print_table(Table *table)
{
    print_as(table, table_as_text);
    putchar('\n');
}

void print_csv(Table *table)
{
    print_as(table, table_as_csv);
}

void print_json(const json_t *json)
{
    g_autofree char *text = json_to_text(json, JSON_DIGITS);
    fputs(text, stdout);
}

void print_paragraph(const char *text)
{
    g_autoptr(GPtrArray) lines = text_wrap(text, PARAGRAPH_WIDTH);
    for (size_t i = 0; i < lines->len; i++)
        puts(lines->pdata[i]);
}

void print_dataset_line(const Dataset *dataset, size_t subjects, const char *detail)
{
    g_autofree char *line =
        g_strdup_printf("%s%s, %zu subjects, %s", dataset->name,
                        dataset->is_simulated ? " cohort (not real ears)" : "", subjects, detail);
    print_paragraph(line);
    putchar('\n');
}

void remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(text);
    fprintf(stderr, "earmap: %s\n", printable);
}

void remark_on_dataset(const Dataset *dataset)
{
    if (dataset->is_simulated)
        remark("using the simulated cohort; earmap fetch downloads real data");
    else if (dataset->absent->len > 0)
        remark("%u listed subjects, such as %s, are not in %s; earmap info names them",
               dataset->absent->len, (const char *)dataset->absent->pdata[0], dataset->folder);
}

void progress_show(ProgressLine *line, double fraction)
{
    /* Stored as one more, so that zero means that nothing is shown. */
    const int percent = (int)(100 * fraction) + 1;
    if (__atomic_exchange_n(&line->percent, percent, __ATOMIC_RELAXED) == percent ||
        !isatty(STDERR_FILENO))
        return;
    const int filled = (int)(BAR_WIDTH * fraction);
    fprintf(stderr, "\r%s [%-*.*s] %3d%%", line->label, BAR_WIDTH, filled,
            "#########################", percent - 1);
}

void progress_clear(ProgressLine *line)
{
    if (line->percent && isatty(STDERR_FILENO))
        fprintf(stderr, "\r%*s\r", (int)text_width(line->label) + BAR_WIDTH + 8, "");
    line->percent = 0;
}

void progress_report(void *line, const Progress *progress)
{
    progress_show(line, progress->fraction);
}

bool await_run(const Run *run, const char *label, GError **error)
{
    g_auto(ProgressLine) line = {label, 0};
    while (run_wait(run))
        progress_show(&line, run_fraction(run));
    if (run_error(run))
        g_propagate_error(error, g_error_copy(run_error(run)));
    return !run_error(run);
}
