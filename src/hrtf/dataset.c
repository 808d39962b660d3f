#include "hrtf/dataset.h"

#include "hrtf/matching.h"

#include <gio/gio.h>
#include <string.h>

static void subject_free(void *data)
{
    Subject *subject = data;
    g_free(subject->name);
    g_free(subject->source);
    g_free(subject->left_out);
    g_free(subject->row);
    g_free(subject->remark);
    g_slist_free_full(subject->earlier_remarks, g_free);
    g_free(subject);
}

Dataset *dataset_new(const char *name, const char *folder, Direction *directions,
                     size_t direction_count)
{
    Dataset *dataset = g_new(Dataset, 1);
    *dataset = (Dataset){.name = g_strdup(name),
                         .folder = g_strdup(folder),
                         .is_simulated = !folder,
                         .subjects = g_ptr_array_new_with_free_func(subject_free),
                         .absent = g_ptr_array_new_with_free_func(subject_free),
                         .files = g_ptr_array_new_with_free_func(g_free),
                         .directions = directions,
                         .direction_count = direction_count,
                         .grid = grid_covered_by(directions, direction_count)};
    return dataset;
}

void dataset_free(Dataset *dataset)
{
    g_free(dataset->name);
    g_free(dataset->folder);
    g_ptr_array_unref(dataset->subjects);
    g_ptr_array_unref(dataset->absent);
    g_ptr_array_unref(dataset->files);
    g_free(dataset->table);
    g_free(dataset->fingerprint);
    g_free(dataset->directions);
    g_free(dataset);
}

Subject *dataset_add(Dataset *dataset, const char *name, const char *source,
                     const Anthropometry *anthropometry)
{
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){.dataset = dataset,
                         .name = g_strdup(name),
                         .source = g_strdup(source),
                         .anthropometry = anthropometry ? *anthropometry : anthropometry_unknown(),
                         .has_anthropometry =
                             anthropometry && anthropometry_gaps(anthropometry) < FEATURE_SLOTS,
                         .person = dataset->subjects->len,
                         .remark_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!dataset->is_simulated)
        dataset_add_file(dataset, source);
    g_ptr_array_add(dataset->subjects, subject);
    return subject;
}

void dataset_add_absent(Dataset *dataset, const char *name, const char *reason)
{
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){.dataset = dataset, .name = g_strdup(name), .left_out = g_strdup(reason)};
    g_ptr_array_add(dataset->absent, subject);
}

void dataset_add_file(Dataset *dataset, const char *path)
{
    g_ptr_array_add(dataset->files, g_strdup(path));
}

/* Reading every file would cost more than loading it. No edit can keep a file's change time. GIO
 * knows where each system keeps the fractions of a second. */
static void digest_file(GChecksum *digest, const char *path)
{
    g_autoptr(GFile) file = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    g_autoptr(GFileInfo) info = g_file_query_info(file, "unix::inode,standard::size,time::*",
                                                  G_FILE_QUERY_INFO_NONE, NULL, NULL);
    if (!info)
        return; /* which changes the digest too; reading the file will say what is wrong */
    const uint64_t facts[] = {
        g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_UNIX_INODE),
        g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_STANDARD_SIZE),
        g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_TIME_MODIFIED),
        g_file_info_get_attribute_uint32(info, G_FILE_ATTRIBUTE_TIME_MODIFIED_USEC),
        g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_TIME_CHANGED),
        g_file_info_get_attribute_uint32(info, G_FILE_ATTRIBUTE_TIME_CHANGED_USEC)};
    g_checksum_update(digest, (const void *)facts, sizeof facts);
}

static char *fingerprint(const Dataset *dataset)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const void *)dataset->name, -1);
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        g_checksum_update(digest, (const void *)dataset_subject(dataset, i)->name, -1);
        if (!dataset->is_simulated)
            digest_file(digest, dataset_subject(dataset, i)->source);
    }
    if (dataset->table)
        digest_file(digest, dataset->table);
    return g_strdup(g_checksum_get_string(digest));
}

void dataset_join(Dataset *dataset, size_t first, size_t second)
{
    const size_t one = dataset_subject(dataset, first)->person,
                 other = dataset_subject(dataset, second)->person;
    for (size_t i = 0; one != other && i < dataset->subjects->len; i++) {
        Subject *subject = dataset->subjects->pdata[i];
        if (subject->person == MAX(one, other))
            subject->person = MIN(one, other);
    }
}

void dataset_seal(Dataset *dataset)
{
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        for (size_t j = 0; j < i; j++) {
            if (anthropometry_is_same(&dataset_subject(dataset, i)->anthropometry,
                                      &dataset_subject(dataset, j)->anthropometry))
                dataset_join(dataset, i, j);
        }
    }
    g_free(dataset->fingerprint);
    dataset->fingerprint = fingerprint(dataset);
}

bool dataset_is_unchanged(const Dataset *dataset)
{
    g_autofree char *now = fingerprint(dataset);
    return strcmp(now, dataset->fingerprint) == 0;
}

size_t dataset_people(const Subject *const *subjects, size_t count)
{
    bool is_seen[DATASET_MAX_SUBJECTS] = {false};
    size_t people = 0;
    for (size_t i = 0; i < count; i++) {
        people += !is_seen[subjects[i]->person];
        is_seen[subjects[i]->person] = true;
    }
    return people;
}

void subject_add_remark(const Subject *subject, const char *remark)
{
    Subject *own = (Subject *)subject;
    pthread_mutex_lock(&own->remark_lock);
    char *earlier = own->remark;
    if (!earlier) {
        own->remark = g_strdup(remark);
    } else if (!strstr(earlier, remark)) {
        own->earlier_remarks = g_slist_prepend(own->earlier_remarks, earlier);
        own->remark = g_strconcat(earlier, "; ", remark, NULL);
    }
    pthread_mutex_unlock(&own->remark_lock);
}

Responses *dataset_read(const Dataset *dataset, const Subject *subject, GError **error)
{
    g_autoptr(Responses) responses = dataset->read(subject, error);
    if (!responses || !responses_check(responses, subject->source, error))
        return NULL;
    if (responses->remark)
        subject_add_remark(subject, responses->remark);
    const size_t count = dataset->direction_count;
    if (responses->direction_count == count &&
        memcmp(responses->directions, dataset->directions, count * sizeof(Direction)) == 0)
        return g_steal_pointer(&responses);
    g_autofree uint32_t *matches =
        directions_match(responses->directions, responses->direction_count, dataset->directions,
                         count, DATASET_TOLERANCE_DEG);
    for (size_t i = 0; i < count; i++) {
        if (matches[i] == UNMATCHED)
            return fail_null(
                error, ERROR_DATA,
                "%s is silent or has nothing at directions that the other files have; remove it",
                subject->source);
    }
    return responses_select(responses, matches, count);
}

char *dataset_remarks(const Dataset *dataset)
{
    const Subject *first = NULL;
    size_t count = 0;
    for (size_t i = dataset->subjects->len; i-- > 0;) {
        if (dataset_subject(dataset, i)->remark) {
            first = dataset_subject(dataset, i);
            count++;
        }
    }
    if (count > 1)
        return g_strdup_printf("%s: %s; earmap info lists %zu more such files", first->name,
                               first->remark, count - 1);
    return first ? g_strdup_printf("%s: %s", first->name, first->remark) : NULL;
}
