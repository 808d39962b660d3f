#include "experiment/subjects.h"

#include "base/files.h"
#include "base/lists.h"

#include <math.h>

enum { LEAST_WITH_ANTHROPOMETRY = 3, MOST_NAMED = 5 };

const Setting SETTING_EVERYONE = {
    .name = "everyone",
    .kind = &KIND_SWITCH,
    .initial = "off",
    .label = "Everyone",
    .help = "Take every subject that the conditions can use, and not only the paper's 35 of CIPIC"};

/* What a subject must have. */
typedef struct Needs {
    bool is_for_folds;
    bool needs_grid;
    bool takes_everyone; /* or else only the subjects of a table that the database's paper took */
    bool any_feature;
    const Method *neediest; /* the first that needs certain features, or NULL */
    bool anthropometry[EAR_FEATURES];
} Needs;

static Needs needs_of(const Study *study, Settings settings)
{
    Needs needs = {.is_for_folds = !study->leaves_one_out,
                   .needs_grid = !study->uses_own_directions};
    needs.takes_everyone = !needs.is_for_folds || settings_switch(settings, &SETTING_EVERYONE);
    g_autoptr(GPtrArray) methods = study_chosen_methods(study, settings);
    for (size_t i = 0; i < methods->len; i++) {
        const Method *method = methods->pdata[i];
        needs.any_feature |= method->uses == USES_ANTHROPOMETRY;
        for (size_t feature = 0; method->needs_feature && feature < EAR_FEATURES; feature++)
            needs.anthropometry[feature] |= method->needs_feature(settings, feature);
        if (method->needs_feature && !needs.neediest)
            needs.neediest = method;
    }
    return needs;
}

static bool has_feature(const Subject *subject, size_t feature)
{
    return !isnan(anthropometry_at(&subject->anthropometry, feature, EAR_LEFT)) &&
           !isnan(anthropometry_at(&subject->anthropometry, feature, EAR_RIGHT));
}

typedef enum {
    TAKES_PART,
    HAS_NO_ANTHROPOMETRY,
    LACKS_AN_INPUT,
    IS_NOT_THE_PAPERS,
    STANDINGS
} Standing;

static Standing standing_of(const Subject *subject, const Needs *needs)
{
    if (!subject->has_anthropometry && needs->any_feature)
        return HAS_NO_ANTHROPOMETRY;
    if (!needs->takes_everyone && subject->left_out && subject->dataset->table)
        return subject->has_anthropometry ? IS_NOT_THE_PAPERS : HAS_NO_ANTHROPOMETRY;
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        if (needs->anthropometry[feature] && !has_feature(subject, feature))
            return LACKS_AN_INPUT;
    }
    return TAKES_PART;
}

static void add_subjects(GPtrArray *subjects, const Dataset *dataset, const Needs *needs)
{
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        if (standing_of(dataset_subject(dataset, i), needs) == TAKES_PART)
            g_ptr_array_add(subjects, dataset->subjects->pdata[i]);
    }
}

/* The needed features that most of the database's subjects lack, with commas between. */
static char *mostly_lacking(const Dataset *dataset, const Needs *needs)
{
    GString *lacking = g_string_new(NULL);
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        size_t count = 0;
        for (size_t i = 0; i < dataset->subjects->len; i++)
            count += has_feature(dataset_subject(dataset, i), feature);
        if (needs->anthropometry[feature] && 2 * count < dataset->subjects->len)
            text_join(lacking, ", ", FEATURES[feature].choice.name);
    }
    return g_string_free(lacking, false);
}

static bool refuse(const Dataset *dataset, const Needs *needs, size_t usable, GError **error)
{
    if (!dataset->table && needs->any_feature)
        return fail(error, ERROR_DATA,
                    "study 1 needs a table of body measurements, and in %s %s; earmap sparse works "
                    "without one",
                    dataset->folder, dataset_subject(dataset, 0)->left_out);
    g_autofree char *lacking = mostly_lacking(dataset, needs);
    if (*lacking && usable < LEAST_WITH_ANTHROPOMETRY)
        return fail(error, ERROR_DATA,
                    "%s needs %s, which the subjects of %s lack; give %s ridge, which takes any "
                    "body measurements, or other %s",
                    needs->neediest->choice.name, lacking, dataset->folder, NAMING("conditions"),
                    NAMING("inputs"));
    return fail(
        error, ERROR_DATA,
        "study 1 needs %d people with its body measurements, and %s has %zu; earmap info says "
        "what is missing",
        LEAST_WITH_ANTHROPOMETRY, dataset->folder, usable);
}

static bool choose_home(const Dataset *dataset, const Needs *needs, Settings settings,
                        GPtrArray *home, GError **error)
{
    add_subjects(home, dataset, needs);
    const size_t people = dataset_people((const void *)home->pdata, home->len),
                 limit = settings_count(settings, &SETTING_SUBJECTS);
    if (needs->is_for_folds && people < LEAST_WITH_ANTHROPOMETRY)
        return refuse(dataset, needs, people, error);
    if (limit > home->len)
        return fail(error, ERROR_USAGE, NAMING("subjects") " cannot be %zu; there are only %u%s",
                    limit, home->len,
                    needs->is_for_folds ? " with the body measurements that are needed" : "");
    g_ptr_array_set_size(home, (int)(limit ? limit : home->len));
    return true;
}

static gboolean is_same_database(const void *a, const void *b)
{
    const Dataset *first = a, *second = b;
    return first == second ||
           (first->folder && second->folder && file_is_same(first->folder, second->folder));
}

/* Other databases need not have any one feature: what they lack counts as the mean. */
static bool choose_others(Engine *engine, const char *names, Needs needs, GPtrArray *seen,
                          GPtrArray *subjects, GError **error)
{
    memset(needs.anthropometry, 0, sizeof needs.anthropometry);
    g_auto(GStrv) each = g_strsplit(names, DATABASE_SEPARATOR, 0);
    for (char **name = each; *name; name++) {
        const Dataset *dataset = engine_data(engine, *name);
        if (!dataset)
            return fail(error, ERROR_DATA, "the database %s is not open", *name);
        if (g_ptr_array_find_with_equal_func(seen, dataset, is_same_database, NULL))
            return fail(error, ERROR_USAGE, "%s is named twice; give each database only once",
                        dataset->name);
        g_ptr_array_add(seen, (void *)dataset);
        if (needs.needs_grid && grid_size(&dataset->grid) == 0)
            return fail(error, ERROR_DATA,
                        "the directions in %s cover too little of the sphere for study 1; earmap "
                        "sparse works on any",
                        dataset->folder);
        const size_t before = subjects->len;
        add_subjects(subjects, dataset, &needs);
        if (subjects->len == before)
            return refuse(dataset, &needs, 0, error);
    }
    return true;
}

bool subjects_choose(Engine *engine, const Study *study, Settings *settings, GError **error)
{
    const Needs needs = needs_of(study, *settings);
    const Dataset *dataset = engine_data(engine, settings_text(*settings, &SETTING_DATA));
    g_autoptr(GPtrArray) home = g_ptr_array_new(), tested = g_ptr_array_new(),
                         extra = g_ptr_array_new(), seen = g_ptr_array_new();
    g_ptr_array_add(seen, (void *)dataset);
    if (strstr(settings_text(*settings, &SETTING_TEST_ON), DATABASE_SEPARATOR))
        return fail(error, ERROR_USAGE,
                    NAMING("test-on") " takes one database; earmap sweep compares several");
    if (!choose_home(dataset, &needs, *settings, home, error) ||
        !choose_others(engine, settings_text(*settings, &SETTING_TEST_ON), needs, seen, tested,
                       error) ||
        !choose_others(engine, settings_text(*settings, &SETTING_ALSO_TRAIN), needs, seen, extra,
                       error))
        return false;
    *settings = cohort_register(engine, *settings, home, tested, extra);
    return true;
}

/* Such as "x5 (20) or d3 (9)": the needed features that some of the subjects lack. */
static void append_gaps(GString *text, const GPtrArray *subjects, const Needs *needs)
{
    const char *separator = "";
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        size_t count = 0;
        for (size_t i = 0; needs->anthropometry[feature] && i < subjects->len; i++)
            count += !has_feature(subjects->pdata[i], feature);
        if (count == 0)
            continue;
        g_string_append_printf(text, "%s%s (%zu)", separator, FEATURES[feature].choice.name, count);
        separator = " or ";
    }
}

/* A new array of Subject. Where a paper chose among them, that is reason enough for all. */
static GPtrArray *subjects_with(Standing standing, const Dataset *dataset, const Needs *needs)
{
    bool is_the_papers = false;
    for (size_t i = 0; i < dataset->subjects->len; i++)
        is_the_papers |= standing_of(dataset_subject(dataset, i), needs) == IS_NOT_THE_PAPERS;
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < dataset->subjects->len; i++) {
        const Standing own = standing_of(dataset_subject(dataset, i), needs);
        if ((is_the_papers && own == HAS_NO_ANTHROPOMETRY ? IS_NOT_THE_PAPERS : own) == standing)
            g_ptr_array_add(subjects, dataset->subjects->pdata[i]);
    }
    return subjects;
}

static char *left_out_for(Standing standing, const Dataset *dataset, const Needs *needs)
{
    g_autoptr(GPtrArray) subjects = subjects_with(standing, dataset, needs);
    if (subjects->len == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of %s's %u subjects %s left out", subjects->len, dataset->name,
                    dataset->subjects->len, subjects->len == 1 ? "is" : "are");
    if (standing == IS_NOT_THE_PAPERS)
        return g_string_free(
            g_string_append(text, ", as in the paper, for gaps in their anthropometry; see " NAMING(
                                      "everyone")),
            false);
    for (size_t i = 0; i < MIN(subjects->len, MOST_NAMED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : " (",
                               ((const Subject *)subjects->pdata[i])->name);
    g_string_append(text,
                    subjects->len > MOST_NAMED ? " and others) for lack of " : ") for lack of ");
    if (standing == HAS_NO_ANTHROPOMETRY)
        return g_string_free(g_string_append(text, "body measurements"), false);
    append_gaps(text, subjects, needs);
    g_string_append(
        text, "; other " NAMING("inputs") ", or " NAMING("conditions") " ridge, can take them");
    return g_string_free(text, false);
}

void subjects_note_left_out(const Experiment *experiment, GStrvBuilder *notes)
{
    Needs needs = needs_of(experiment->study, experiment->settings);
    const Cohort *cohort = experiment->cohort;
    const bool is_home_cut_short = !settings_is_default(experiment->settings, &SETTING_SUBJECTS);
    for (size_t i = is_home_cut_short ? cohort->home_count : 0; i < cohort->subjects->len; i++) {
        const Dataset *dataset = cohort_subject(cohort, i)->dataset;
        if (i > 0 && dataset == cohort_subject(cohort, i - 1)->dataset)
            continue;
        if (i > 0)
            memset(needs.anthropometry, 0, sizeof needs.anthropometry);
        for (Standing standing = TAKES_PART + 1; standing < STANDINGS; standing++) {
            g_autofree char *note = left_out_for(standing, dataset, &needs);
            if (note)
                g_strv_builder_add(notes, note);
        }
    }
}
