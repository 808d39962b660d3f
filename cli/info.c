#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"

/* What reading one subject showed. */
typedef struct Finding {
    size_t length;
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
        *finding = (Finding){responses->samples.cols, responses->rate_hz, NULL};
}

static void inspect_all(void *context)
{
    const Inspection *inspection = context;
    pool_for(inspection->pool, inspection->dataset->subjects->len, inspect_subject, context, NULL);
}

static char *status_of(const Dataset *dataset, size_t index, const Finding *finding)
{
    const Subject *subject = dataset_subject(dataset, index);
    if (finding->fault)
        return g_strconcat("unreadable: ", finding->fault->message, NULL);
    GString *status = g_string_new(subject->left_out ? "not in study 1: " : "used");
    g_string_append(status, subject->left_out ? subject->left_out : "");
    if (subject->person != index)
        g_string_append_printf(status, "; the same listener as %s",
                               dataset_subject(dataset, subject->person)->name);
    if (subject->remark)
        g_string_append_printf(status, "; %s", subject->remark);
    return g_string_free(status, false);
}

static void add_row(Table *table, const char *name, size_t directions, const Finding *finding,
                    const char *status)
{
    table_row(table, TONE_PLAIN, "%s", name);
    table_figure(table, TONE_PLAIN, 0, (double)directions);
    table_figure(table, TONE_PLAIN, 0, (double)finding->length);
    table_figure(table, TONE_PLAIN, 0, finding->rate_hz);
    table_text(table, TONE_PLAIN, "%s", status);
}

static Table *as_table(const Inspection *inspection)
{
    static const char *const headings[] = {"subject", "directions", "samples", "rate_hz", "status"};
    const Dataset *dataset = inspection->dataset;
    Table *table = table_new("Subjects");
    table->text_columns = G_N_ELEMENTS(headings);
    table_headings(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        g_autofree char *status = status_of(dataset, i, &inspection->findings[i]);
        add_row(table, dataset_subject(dataset, i)->name, dataset->direction_count,
                &inspection->findings[i], status);
    }
    for (size_t i = 0; i < dataset->absent->len; i++) {
        const Subject *subject = dataset->absent->pdata[i];
        g_autofree char *status = g_strconcat("left out: ", subject->left_out, NULL);
        add_row(table, subject->name, 0, &(Finding){0}, status);
    }
    return table;
}

static void print_inspection(const Inspection *inspection, Format format)
{
    const Dataset *dataset = inspection->dataset;
    g_autoptr(GPtrArray) measured = dataset_measured_subjects(dataset, 0);
    g_auto(Origin) origin = origin_new(dataset, &(Settings){0}, dataset->subjects);
    g_autoptr(Table) table = as_table(inspection);
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) json =
            json_pack("{so so}", "dataset", json_dataset(&origin), "subjects", json_rows(table));
        json_object_update_new(json_object_get(json, "dataset"),
                               json_pack("{so? si si}", "folder",
                                         dataset->folder ? json_text(dataset->folder) : NULL,
                                         "subjects_in_study_1", (int)measured->len,
                                         "directions_in_study_1", (int)grid_size(&dataset->grid)));
        print_json(json);
        return;
    }
    g_autofree char *detail = g_strdup_printf(
        "%u with the measures that study 1 needs; it can use %zu directions of its grid%s%s",
        measured->len, grid_size(&dataset->grid), dataset->folder ? ". The folder is " : "",
        dataset->folder ? dataset->folder : "");
    if (format != FORMAT_CSV)
        print_origin(format, &origin, detail);
    print_table(format, g_steal_pointer(&table));
}

static bool describe(const Invocation *invocation, GError **error)
{
    const char *path = invocation->operands[0];
    g_autoptr(Dataset) dataset =
        path ? locate_open_any(path, error) : invocation_dataset(invocation, &(Settings){0}, error);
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
