#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"

/* What reading one subject showed. */
typedef struct Finding {
    size_t directions, length;
    double rate_hz;
    GError *fault;
} Finding;

typedef struct Inspection {
    const Dataset *dataset;
    Pool *pool;
    Finding *findings;
} Inspection;

static void inspect_subject(void *context, size_t index)
{
    const Inspection *inspection = context;
    Finding *finding = &inspection->findings[index];
    g_autoptr(Responses) responses = dataset_read(
        inspection->dataset, dataset_subject(inspection->dataset, index), &finding->fault);
    if (responses)
        *finding = (Finding){responses->direction_count, responses->samples.cols,
                             responses->rate_hz, NULL};
}

static void inspect_all(void *context)
{
    const Inspection *inspection = context;
    pool_for(inspection->pool, inspection->dataset->subjects->len, inspect_subject, context, NULL);
}

static char *status_of(const Subject *subject, const Finding *finding)
{
    if (finding->fault)
        return g_strconcat("unreadable: ", finding->fault->message, NULL);
    return subject->left_out ? g_strconcat("not in study 1: ", subject->left_out, NULL)
                             : g_strdup("used");
}

static Table *as_table(const Inspection *inspection)
{
    static const char *const headings[] = {"directions", "samples", "Hz", "status"};
    const Dataset *dataset = inspection->dataset;
    Table *table = table_new("Subjects");
    table->text_columns = 1 + G_N_ELEMENTS(headings);
    table_row(table, TONE_PLAIN, "subject");
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_text(table, TONE_PLAIN, "%s", headings[i]);
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        const Finding *finding = &inspection->findings[i];
        g_autofree char *status = status_of(dataset_subject(dataset, i), finding);
        table_row(table, TONE_PLAIN, "%s", dataset_subject(dataset, i)->name);
        table_figure(table, TONE_PLAIN, 0, (double)finding->directions);
        table_figure(table, TONE_PLAIN, 0, (double)finding->length);
        table_figure(table, TONE_PLAIN, 0, finding->rate_hz);
        table_text(table, TONE_PLAIN, "%s", status);
    }
    for (size_t i = 0; i < dataset->absent->len; i++) {
        table_row(table, TONE_PLAIN, "%s", (const char *)dataset->absent->pdata[i]);
        for (size_t j = 1; j < G_N_ELEMENTS(headings); j++)
            table_figure(table, TONE_PLAIN, 0, 0);
        table_text(table, TONE_PLAIN, "absent: it has measures but no responses");
    }
    return table;
}

static json_t *as_json(const Dataset *dataset, size_t measured, const Table *table)
{
    json_t *subjects = json_array();
    for (size_t row = 1; row < table->rows->len; row++) {
        json_t *subject = json_object();
        for (size_t column = 0; column < table_columns(table); column++) {
            const Cell *cell = table_cell(table, row, column);
            json_object_set_new(subject, table_cell(table, 0, column)->text,
                                cell->is_figure ? json_loads(cell->text, JSON_DECODE_ANY, NULL)
                                                : json_text(cell->text));
        }
        json_array_append_new(subjects, subject);
    }
    return json_pack("{s{so sb so? si si} so}", "dataset", "name", json_text(dataset->name),
                     "simulated", dataset->is_simulated, "folder",
                     dataset->folder ? json_text(dataset->folder) : NULL, "subjects",
                     (int)dataset->subjects->len, "subjects_in_study_1", (int)measured, "subjects",
                     subjects);
}

static void print_inspection(const Inspection *inspection, Format format)
{
    const Dataset *dataset = inspection->dataset;
    g_autoptr(GPtrArray) measured = dataset_measured_subjects(dataset, 0);
    g_autoptr(Table) table = as_table(inspection);
    g_autoptr(json_t) json = as_json(dataset, measured->len, table);
    g_autofree char *detail =
        g_strdup_printf("%u with the complete measures that study 1 needs%s%s", measured->len,
                        dataset->folder ? ", in " : "", dataset->folder ? dataset->folder : "");
    if (format == FORMAT_JSON) {
        print_json(json);
    } else if (format == FORMAT_CSV) {
        print_csv(g_steal_pointer(&table));
    } else {
        print_dataset_line(dataset, dataset->subjects->len, detail);
        print_table(g_steal_pointer(&table));
    }
}

static bool describe(const Invocation *invocation, GError **error)
{
    const char *path = invocation->operands[0];
    const Settings settings = settings_default();
    g_autoptr(Dataset) dataset =
        path ? locate_open_any(path, error) : invocation_dataset(invocation, &settings, error);
    if (!dataset)
        return false;
    g_autoptr(Pool) pool = pool_new(invocation->threads);
    g_autofree Finding *findings = g_new0(Finding, dataset->subjects->len);
    Inspection inspection = {dataset, pool, findings};
    pool_call(pool, inspect_all, &inspection);
    print_inspection(&inspection, invocation->format);
    bool is_sound = true;
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        if (findings[i].fault && is_sound)
            is_sound = fail(error, ERROR_DATA, "%s", findings[i].fault->message);
        g_clear_error(&findings[i].fault);
    }
    return is_sound;
}

const Command COMMAND_INFO = {
    "info",
    "Show what a data folder or file holds, and what is wrong with it",
    "[PATH]",
    0,
    1,
    .options = {&OPTION_DATA, &OPTION_SIMULATED, &OPTION_THREADS, &OPTION_FORMAT},
    .run = describe,
};
