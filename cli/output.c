#include "cli/output.h"

#include "base/intern.h"
#include "report/naming.h"
#include "report/table_formats.h"
#include "report/text.h"

#include <stdio.h>
#include <unistd.h>

enum { JSON_DIGITS = 9, PARAGRAPH_WIDTH = 79, BAR_WIDTH = 25 };

void print_table(Format format, Table *table)
{
    static void (*const writers[])(const Table *,
                                   GString *) = {[FORMAT_TABLE] = table_as_text,
                                                 [FORMAT_CSV] = table_as_csv,
                                                 [FORMAT_MARKDOWN] = table_as_markdown,
                                                 [FORMAT_LATEX] = table_as_latex};
    g_autoptr(Table) owned = table;
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) rows = json_rows(owned);
        print_json(rows);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    writers[format](owned, text);
    printf("%s%s", text->str, format == FORMAT_CSV ? "" : "\n");
}

void print_folded_table(Format format, Table *table)
{
    if (format != FORMAT_TABLE) {
        print_table(format, table);
        return;
    }
    g_autoptr(Table) owned = table;
    g_autoptr(GString) text = g_string_new(NULL);
    table_as_folded_text(owned, text);
    puts(text->str);
}

void print_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
}

bool print_as_data(Format format, json_t *report, json_t *seconds, const char *heading)
{
    if (seconds)
        json_object_set(report, "seconds", seconds);
    if (format == FORMAT_JSON)
        print_json(report);
    else if (format == FORMAT_CSV)
        print_table(format, json_as_tidy_table(report, heading));
    json_decref(report);
    return format == FORMAT_JSON || format == FORMAT_CSV;
}

void print_paragraph(Format format, const char *text)
{
    g_autoptr(GPtrArray) lines = text_wrap(text ? text : "", PARAGRAPH_WIDTH);
    for (size_t i = 0; i < lines->len; i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        if (format == FORMAT_MARKDOWN)
            markdown_append_text(line, lines->pdata[i]);
        else if (format == FORMAT_LATEX)
            g_string_printf(line, "%% %s", (const char *)lines->pdata[i]);
        else
            g_string_append(line, lines->pdata[i]);
        puts(line->str);
    }
}

void print_heading(Format format, const char *dataset_name, bool is_simulated, size_t subjects,
                   const char *detail)
{
    g_autofree char *line = g_strdup_printf("%s%s, %zu subject%s, %s", dataset_name,
                                            is_simulated ? " ears (not real ones)" : "", subjects,
                                            plural(subjects), detail);
    print_paragraph(format, line);
    putchar('\n');
}

void remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *named = naming_as_options(text), *printable = text_printable(named);
    fprintf(stderr, "earmap: %s\n", printable);
}

void remark_each(const char *source, const GPtrArray *texts)
{
    for (size_t i = 0; i < texts->len; i++)
        remark("%s%s%s", source, *source ? ": " : "", (const char *)texts->pdata[i]);
}

bool is_news(const char *text)
{
    static GHashTable *told;
    if (!told)
        told = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(told, (void *)intern(text));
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
