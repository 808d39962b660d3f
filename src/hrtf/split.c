#include "hrtf/split.h"

#include "base/random.h"

const Setting SETTING_FOLDS = {.name = "folds",
                               .kind = &KIND_NUMBER,
                               .initial = "5",
                               .label = "Folds",
                               .help = "Folds of the cross-validation",
                               .min = 2,
                               .max = DATASET_MAX_SUBJECTS};
const Setting SETTING_SHUFFLE = {.name = "shuffle",
                                 .kind = &KIND_SWITCH,
                                 .initial = "off",
                                 .label = "Shuffle",
                                 .help = "Deal subjects to the folds at random, not in order"};
const Setting SETTING_LEAK = {
    .name = "leak",
    .kind = &KIND_SWITCH,
    .initial = "off",
    .label = "Leak",
    .help = "Put the test subject into the training set, to show how an error of 0 arises"};
const Setting SETTING_ONE_OUT = {.name = "one-out", .kind = &KIND_SWITCH, .initial = "off"};
const Setting SETTING_FOLD = {.name = "fold",
                              .kind = &KIND_NUMBER,
                              .initial = "0",
                              .min = FOLD_NOBODY,
                              .max = DATASET_MAX_SUBJECTS};

size_t fold_count(const Cohort *cohort, Settings settings)
{
    if (settings_switch(settings, &SETTING_ONE_OUT))
        return cohort->tested_count;
    /* Another database's subjects are all tested at once. */
    return cohort->first_tested > 0 ? 1 : settings_count(settings, &SETTING_FOLDS);
}

/* Whole people are dealt to the folds, in equal runs. */
static bool deal_people(const Recordings *recordings, Settings settings, uint32_t *folds,
                        GError **error)
{
    const size_t subjects = recordings->cohort->home_count,
                 count = settings_count(settings, &SETTING_FOLDS);
    size_t people = 1;
    for (size_t i = 0; i < subjects; i++)
        people = MAX(people, recordings->people[i] + 1);
    if (count > people)
        return fail(error, ERROR_USAGE,
                    NAMING("folds") " cannot be %zu with %zu listeners; give at most %zu", count,
                    people, people);
    g_autoptr(gsl_rng) random = random_new(settings_count(settings, &SETTING_SEED));
    g_autofree uint32_t *shuffled = random_permutation(random, people);
    const bool shuffles = settings_switch(settings, &SETTING_SHUFFLE);
    for (size_t i = 0; i < subjects; i++) {
        const size_t person = recordings->people[i], place = shuffles ? shuffled[person] : person;
        folds[i] = (uint32_t)(place * count / people);
    }
    return true;
}

static bool only_trains(const Cohort *cohort, size_t subject)
{
    return subject >= cohort->first_tested + cohort->tested_count;
}

static bool test_only_strangers(const Recordings *recordings, uint32_t *folds, GError **error)
{
    const Cohort *cohort = recordings->cohort;
    g_autofree bool *trains = g_new0(bool, cohort->subjects->len);
    for (size_t i = 0; i < cohort->subjects->len; i++)
        trains[recordings->people[i]] |= i < cohort->home_count || only_trains(cohort, i);
    size_t strangers = 0;
    for (size_t i = 0; i < cohort->tested_count; i++) {
        const size_t subject = cohort->first_tested + i;
        if (!trains[recordings->people[subject]]) {
            strangers++;
            continue;
        }
        folds[i] = FOLD_NONE;
        subject_add_remark(cohort_subject(cohort, subject),
                           "the same person is among those who train, so it is not tested");
    }
    return strangers > 0 ||
           fail(error, ERROR_DATA,
                "everyone in %s is also among those who train; give %s a database of other people",
                cohort_subject(cohort, cohort->first_tested)->dataset->name, NAMING("test-on"));
}

static void *assign_folds(const Call *call, size_t *bytes, GError **error)
{
    const Recordings *recordings = stage_get(call, &STAGE_RECORDINGS, error);
    if (!recordings)
        return NULL;
    const Cohort *cohort = recordings->cohort;
    *bytes = cohort->tested_count * sizeof(uint32_t);
    g_autofree uint32_t *folds = g_malloc0(*bytes);
    bool is_dealt = true;
    if (settings_switch(call->settings, &SETTING_ONE_OUT)) {
        for (uint32_t i = 0; i < cohort->tested_count; i++)
            folds[i] = i;
    } else if (cohort->first_tested > 0) {
        is_dealt = test_only_strangers(recordings, folds, error);
    } else {
        is_dealt = deal_people(recordings, call->settings, folds, error);
    }
    return is_dealt ? g_steal_pointer(&folds) : NULL;
}

const Stage STAGE_FOLDS = {
    .phase = "load", .reads = SETTING_LIST(FOLDS_READ), .compute = assign_folds, .free = g_free};

static void split_free(Split *split)
{
    g_free(split->training);
    g_free(split->test);
    g_free(split->people);
    g_free(split->cohort_people);
    g_free(split);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Split, split_free)

static void choose_training(Split *split, const uint32_t *people, bool leaks)
{
    const Cohort *cohort = split->cohort;
    g_autofree bool *is_held_out = g_new0(bool, cohort->subjects->len);
    for (size_t i = 0; i < split->test_count && !leaks; i++)
        is_held_out[people[split->test[i]]] = true;
    for (uint32_t subject = 0; subject < cohort->subjects->len; subject++) {
        const bool is_home = subject < cohort->home_count;
        if ((is_home || only_trains(cohort, subject)) && !is_held_out[people[subject]]) {
            split->training[split->training_count++] = subject;
            split->home_count += is_home;
        }
    }
}

static void number_people(Split *split, const uint32_t *people)
{
    for (size_t i = 0; i < split->training_count; i++) {
        size_t first = 0;
        while (people[split->training[first]] != people[split->training[i]])
            first++;
        split->people[i] = first < i ? split->people[first] : (uint32_t)split->people_count++;
        if (i < split->home_count)
            split->home_people = split->people_count;
    }
}

static void *split_cohort(const Call *call, size_t *bytes, GError **error)
{
    const int fold = settings_number(call->settings, &SETTING_FOLD);
    const Recordings *recordings = stage_get(call, &STAGE_RECORDINGS, error);
    const uint32_t *folds =
        recordings && fold != FOLD_NOBODY ? stage_get(call, &STAGE_FOLDS, error) : NULL;
    if (!recordings || (!folds && fold != FOLD_NOBODY))
        return NULL;
    const Cohort *cohort = stage_data(call, &SETTING_COHORT);
    const size_t count = cohort->subjects->len;
    *bytes = 4 * count * sizeof(uint32_t);
    g_autoptr(Split) split = g_new(Split, 1);
    *split = (Split){
        .cohort = cohort,
        .training = g_new(uint32_t, count),
        .test = g_new(uint32_t, count),
        .people = g_new0(uint32_t, count),
        .cohort_people = g_memdup2(recordings->people, count * sizeof(uint32_t)),
        .seed = random_stream(settings_count(call->settings, &SETTING_SEED), (uint64_t)fold)};
    for (size_t i = 0; folds && i < cohort->tested_count; i++) {
        if (folds[i] == (uint32_t)fold)
            split->test[split->test_count++] = (uint32_t)(cohort->first_tested + i);
    }
    choose_training(split, recordings->people, settings_switch(call->settings, &SETTING_LEAK));
    number_people(split, recordings->people);
    if (split->home_count == 0)
        return fail_null(
            error, ERROR_DATA,
            "%s has only one listener or none besides those tested, and leaving one out needs two",
            cohort_subject(cohort, 0)->dataset->name);
    return g_steal_pointer(&split);
}

const Stage STAGE_SPLIT = {.phase = "load",
                           .reads = SETTING_LIST(SPLIT_READS),
                           .compute = split_cohort,
                           .free = (GDestroyNotify)split_free};

size_t split_database_end(const Split *split, size_t first)
{
    const Dataset *dataset = cohort_subject(split->cohort, split->training[first])->dataset;
    size_t end = first;
    while (end < split->training_count &&
           cohort_subject(split->cohort, split->training[end])->dataset == dataset)
        end++;
    return end;
}
