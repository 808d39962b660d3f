#include "hrtf/cohort.h"

#include "hrtf/matching.h"
#include "hrtf/people.h"

/* A tested direction is within the home database's reach if that has one so near. */
enum { REACH_DEG = 12 };

const Setting SETTING_COHORT = {.name = "cohort", .kind = &KIND_TEXT, .initial = ""};

const Setting SETTING_MIXED = {.name = "mixed", .kind = &KIND_SWITCH, .initial = "off"};

static void cohort_free(void *data)
{
    Cohort *cohort = data;
    g_ptr_array_unref(cohort->subjects);
    g_free(cohort->directions);
    g_free(cohort);
}

static void choose_directions(Cohort *cohort)
{
    const Dataset *home = cohort_subject(cohort, 0)->dataset,
                  *tested = cohort_subject(cohort, cohort->first_tested)->dataset;
    cohort->directions = g_memdup2(tested->directions, tested->direction_count * sizeof(Direction));
    cohort->direction_count = tested->direction_count;
    cohort->grid = home->grid;
    if (tested == home)
        return;
    g_autofree uint32_t *matches =
        directions_match(home->directions, home->direction_count, tested->directions,
                         tested->direction_count, REACH_DEG);
    cohort->direction_count = 0;
    for (size_t i = 0; i < tested->direction_count; i++) {
        if (matches[i] != UNMATCHED)
            cohort->directions[cohort->direction_count++] = tested->directions[i];
    }
    cohort->grid.elevation_count = 0;
    if (grid_size(&tested->grid) == 0)
        return;
    for (size_t i = 0; i < home->grid.elevation_count; i++) {
        const double elevation_deg = home->grid.elevations_deg[i];
        if (elevation_deg >= tested->grid.elevations_deg[0] &&
            elevation_deg <= tested->grid.elevations_deg[tested->grid.elevation_count - 1])
            cohort->grid.elevations_deg[cohort->grid.elevation_count++] = elevation_deg;
    }
}

Settings cohort_register(Engine *engine, Settings settings, const GPtrArray *home,
                         const GPtrArray *tested, const GPtrArray *extra)
{
    Cohort *cohort = g_new(Cohort, 1);
    *cohort = (Cohort){.subjects = g_ptr_array_new(),
                       .home_count = home->len,
                       .first_tested = tested->len ? home->len : 0,
                       .tested_count = tested->len ? tested->len : home->len};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    const GPtrArray *const roles[] = {home, tested, extra};
    for (size_t role = 0; role < G_N_ELEMENTS(roles); role++) {
        g_ptr_array_extend(cohort->subjects, (GPtrArray *)roles[role], NULL, NULL);
        /* The engine keeps the datasets too, so an address stands for one subject for as long. */
        g_checksum_update(digest, (const void *)&roles[role]->len, sizeof roles[role]->len);
        if (roles[role]->len > 0)
            g_checksum_update(digest, (const void *)roles[role]->pdata,
                              (gssize)(roles[role]->len * sizeof(void *)));
    }
    choose_directions(cohort);
    g_autofree char *name = g_strndup(g_checksum_get_string(digest), 24);
    engine_register(engine, name, cohort, cohort_free);
    settings = settings_with(settings, &SETTING_MIXED, tested->len || extra->len ? "on" : "off");
    return settings_with(settings, &SETTING_COHORT, name);
}

Settings cohort_thinned(Engine *engine, Settings settings)
{
    const Cohort *whole = cohort_of(engine, settings);
    Cohort *cohort = g_memdup2(whole, sizeof *whole);
    g_ptr_array_ref(cohort->subjects);
    cohort->directions = g_memdup2(whole->directions, whole->direction_count * sizeof(Direction));
    cohort->grid = grid_thinned(&whole->grid);
    g_autofree char *name = g_strconcat(settings_text(settings, &SETTING_COHORT), " thinned", NULL);
    engine_register(engine, name, cohort, cohort_free);
    return settings_with(settings, &SETTING_COHORT, name);
}

static Settings with_whole_cohort(Settings settings)
{
    const char *name = settings_text(settings, &SETTING_COHORT);
    g_autofree char *whole = g_strndup(name, strcspn(name, " "));
    return settings_with(settings, &SETTING_COHORT, whole);
}

const Cohort *cohort_of(Engine *engine, Settings settings)
{
    return engine_data(engine, settings_text(settings, &SETTING_COHORT));
}

size_t cohort_known_people(const Cohort *cohort)
{
    return dataset_people((const void *)cohort->subjects->pdata, cohort->home_count);
}

Anthropometry cohort_anthropometry(const Cohort *cohort, size_t subject)
{
    Anthropometry anthropometry = cohort_subject(cohort, subject)->anthropometry;
    g_free(anthropometry_set_aside(&anthropometry,
                                   dataset_convention(cohort_subject(cohort, subject)->dataset),
                                   dataset_convention(cohort_subject(cohort, 0)->dataset)));
    return anthropometry;
}

static void recordings_free(Recordings *recordings)
{
    g_free(recordings->heads);
    g_free(recordings->people);
    g_ptr_array_unref(recordings->storage);
    g_free(recordings);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recordings, recordings_free)

static bool read_subject(void *context, size_t index, GError **error)
{
    const Recordings *recordings = context;
    const Subject *subject = cohort_subject(recordings->cohort, index);
    g_autoptr(Responses) responses = dataset_read(subject->dataset, subject, error);
    if (responses)
        head_feature(&recordings->heads[index], responses);
    return responses != NULL;
}

static void *read_recordings(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    const Subject *const *subjects = (const void *)cohort->subjects->pdata;
    const size_t count = cohort->subjects->len;
    g_autoptr(Recordings) recordings = g_new(Recordings, 1);
    *recordings =
        (Recordings){.cohort = cohort,
                     .heads = g_new(Head, count),
                     .people = g_new(uint32_t, count),
                     .storage = g_ptr_array_new_with_free_func((GDestroyNotify)heads_free)};
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Dataset *dataset = subjects[first]->dataset;
        while (end < count && subjects[end]->dataset == dataset)
            end++;
        Heads *heads =
            heads_new(dataset->directions, dataset->direction_count, FULL_BINS, end - first);
        g_ptr_array_add(recordings->storage, heads);
        memcpy(recordings->heads + first, heads->at, heads->count * sizeof(Head));
        *bytes += matrix_bytes(heads->spectra_db);
    }
    if (!work_try_each(&call->work, count, read_subject, recordings, error))
        return NULL;
    people_among(subjects, recordings->heads, count, recordings->people);
    heads_remark_on_levels(subjects, recordings->heads, count);
    return g_steal_pointer(&recordings);
}

const Stage STAGE_RECORDINGS = {.phase = "load",
                                .reads = SETTING_LIST(&SETTING_COHORT),
                                .compute = read_recordings,
                                .free = (GDestroyNotify)recordings_free,
                                .coarsen = with_whole_cohort};

static Heads *place(const Call *call, size_t count, Placing placing, size_t *bytes, GError **error)
{
    const Recordings *recordings = stage_get(call, &STAGE_RECORDINGS, error);
    Heads *heads =
        recordings ? heads_placed(recordings->heads, count, placing, &call->work, error) : NULL;
    /* Views too: they keep the recordings alive, so they must be as quick to go. */
    *bytes = heads ? count * matrix_bytes(heads->at->spectra_db) : 0;
    return heads;
}

static void *place_on_grid(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    g_autofree Direction *directions = grid_directions(&cohort->grid);
    const Placing placing = {
        .directions = directions, .direction_count = grid_size(&cohort->grid), .bins = FULL_BINS};
    return place(call, cohort->subjects->len, placing, bytes, error);
}

static void *place_everywhere(const Call *call, size_t *bytes, GError **error)
{
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    const Placing placing = {.directions = cohort->directions,
                             .direction_count = cohort->direction_count,
                             .bins = FULL_BINS};
    return place(call, cohort->first_tested + cohort->tested_count, placing, bytes, error);
}

const Stage STAGE_ON_GRID = {.phase = "load",
                             .reads = SETTING_LIST(&SETTING_COHORT),
                             .compute = place_on_grid,
                             .free = (GDestroyNotify)heads_free,
                             .points_into_inputs = true};
const Stage STAGE_EVERYWHERE = {.phase = "load",
                                .reads = SETTING_LIST(&SETTING_COHORT),
                                .compute = place_everywhere,
                                .free = (GDestroyNotify)heads_free,
                                .points_into_inputs = true};
