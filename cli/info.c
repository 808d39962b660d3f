#include "cli/invocation.h"
#include "cli/output.h"
#include "datasets/locate.h"
#include "experiment/saved_run.h"
#include "hrtf/people.h"

#include <math.h>

/* What reading one subject showed. */
typedef struct Finding {
    size_t length;
    double rate_hz;
    Head *head; /* NULL if there is a fault */
    GError *fault;
    size_t person;       /* from 1; 0 if there is a fault */
    const Subject *twin; /* the first subject who is the same person, or NULL if it is the first */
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
        *finding = (Finding){.length = responses->samples.cols,
                             .rate_hz = responses->rate_hz,
                             .head = people_sample_head(responses)};
}

static void find_people(const Inspection *inspection)
{
    const size_t all = inspection->dataset->subjects->len;
    g_autofree const Subject **subjects = g_new(const Subject *, all);
    g_autofree Head *heads = g_new(Head, all);
    size_t count = 0;
    for (size_t i = 0; i < all; i++) {
        if (inspection->findings[i].head) {
            subjects[count] = dataset_subject(inspection->dataset, i);
            heads[count++] = *inspection->findings[i].head;
        }
    }
    g_autofree uint32_t *people = g_new(uint32_t, all);
    people_among(subjects, heads, count, people);
    heads_remark_on_levels(subjects, heads, count);
    g_autofree const Subject **firsts = g_new0(const Subject *, all);
    for (size_t i = 0, place = 0; i < all; i++) {
        Finding *finding = &inspection->findings[i];
        if (!finding->head)
            continue;
        const uint32_t person = people[place++];
        finding->person = person + 1;
        finding->twin = firsts[person];
        if (!finding->twin)
            firsts[person] = dataset_subject(inspection->dataset, i);
    }
}

static void inspect_all(void *context)
{
    const Inspection *inspection = context;
    pool_for(inspection->pool, inspection->dataset->subjects->len, inspect_subject, context, NULL);
    find_people(inspection);
}

static char *status_of(const Subject *subject, const Finding *finding)
{
    if (finding->fault)
        return g_strconcat("unreadable: ", finding->fault->message, NULL);
    GString *status = g_string_new(NULL);
    if (subject->left_out)
        g_string_append_printf(status, "not in study 1: %s", subject->left_out);
    else
        g_string_append(status, "used");
    if (finding->twin)
        g_string_append_printf(status, "; the same listener as %s", finding->twin->name);
    if (subject->remark)
        g_string_append_printf(status, "; %s", subject->remark);
    return g_string_free(status, false);
}

/* Programs may count on the places of CSV's first five columns. People read the long
 * status last. */
static void add_row(Table *table, const Subject *subject, const Finding *finding,
                    const char *status, bool is_status_last)
{
    table_row(table, TONE_PLAIN, "%s", subject->name);
    table_figure(table, TONE_PLAIN, 0,
                 subject->source ? (double)subject->dataset->direction_count : 0);
    table_figure(table, TONE_PLAIN, 0, (double)finding->length);
    table_figure(table, TONE_PLAIN, 0, finding->rate_hz);
    if (!is_status_last)
        table_text(table, TONE_PLAIN, "%s", status);
    table_text(table, TONE_PLAIN, "%s", subject->row ? subject->row : "");
    table_figure(table, TONE_PLAIN, 0, finding->person ? (double)finding->person : NAN);
    if (is_status_last)
        table_text(table, TONE_PLAIN, "%s", status);
}

static Table *as_table(const Inspection *inspection, bool is_status_last)
{
    static const char *const headings[][7] = {
        {"subject", "directions", "samples", "rate_hz", "status", "row", "person"},
        {"subject", "directions", "samples", "rate_hz", "row", "person", "status"}};
    const Dataset *dataset = inspection->dataset;
    Table *table = table_new("Subjects");
    table->text_columns = G_N_ELEMENTS(*headings);
    table_headings(table, headings[is_status_last], G_N_ELEMENTS(*headings));
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        const Subject *subject = dataset_subject(dataset, i);
        g_autofree char *status = status_of(subject, &inspection->findings[i]);
        add_row(table, subject, &inspection->findings[i], status, is_status_last);
    }
    for (size_t i = 0; i < dataset->absent->len; i++) {
        const Subject *subject = dataset->absent->pdata[i];
        g_autofree char *status = g_strconcat("left out: ", subject->left_out, NULL);
        add_row(table, subject, &(Finding){0}, status, is_status_last);
    }
    return table;
}

/* What is blank in the table is null here. */
static json_t *subjects_as_json(const Table *table)
{
    json_t *subjects = json_rows(table);
    for (size_t i = 0; i < json_array_size(subjects); i++) {
        json_t *subject = json_array_get(subjects, i);
        if (json_string_length(json_object_get(subject, "row")) == 0)
            json_object_set_new(subject, "row", json_null());
        if (!json_is_integer(json_object_get(subject, "person")))
            json_object_set_new(subject, "person", json_null());
    }
    return subjects;
}

static json_t *dataset_as_json(const Dataset *dataset)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < dataset->subjects->len; i++)
        g_ptr_array_add(names, dataset_subject(dataset, i)->name);
    return result_dataset_as_json(&(Result){.dataset_name = dataset->name,
                                            .is_simulated = dataset->is_simulated,
                                            .subject_names = names});
}

static void print_inspection(const Inspection *inspection, Format format)
{
    const Dataset *dataset = inspection->dataset;
    size_t measured = 0, people = 0;
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        measured += !dataset_subject(dataset, i)->left_out;
        people = MAX(people, inspection->findings[i].person);
    }
    g_autoptr(Table) table = as_table(inspection, format != FORMAT_CSV);
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) json = json_pack("{so so}", "dataset", dataset_as_json(dataset),
                                           "subjects", subjects_as_json(table));
        json_object_update_new(json_object_get(json, "dataset"),
                               json_pack("{so? so? si si si}", "folder",
                                         dataset->folder ? json_text(dataset->folder) : NULL,
                                         "table", dataset->table ? json_text(dataset->table) : NULL,
                                         "people", (int)people, "subjects_in_study_1",
                                         (int)measured, "directions_in_study_1",
                                         (int)grid_size(&dataset->grid)));
        print_json(json);
        return;
    }
    g_autofree char *detail = g_strdup_printf(
        "%zu %s; %zu subjects for study 1, which can use %zu directions of its grid%s%s", people,
        people == 1 ? "person" : "people", measured, grid_size(&dataset->grid),
        dataset->folder ? ". The folder is " : "", dataset->folder ? dataset->folder : "");
    if (format != FORMAT_CSV)
        print_heading(format, dataset->name, dataset->is_simulated, dataset->subjects->len, detail);
    print_table(format, g_steal_pointer(&table));
}

static bool describe(const Invocation *invocation, GError **error)
{
    const char *path = invocation->operands[0];
    g_autoptr(Dataset) dataset =
        path ? locate_open_any(path, error) : invocation_dataset(invocation, (Settings){0}, error);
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
        g_clear_pointer(&findings[i].head, head_free);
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
