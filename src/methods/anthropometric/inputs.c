#include "methods/anthropometric/inputs.h"

#include "base/lists.h"
#include "hrtf/other_columns.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const Choice *feature_choice(size_t index)
{
    return index < EAR_FEATURES ? &FEATURES[index].choice : NULL;
}

static bool is_paper_feature(size_t feature)
{
    for (size_t i = 0; i < PAPER_FEATURE_COUNT; i++) {
        if (PAPER_FEATURES[i] == feature)
            return true;
    }
    return false;
}

static bool is_other_column(const char *word)
{
    return *word && choice_named(feature_choice, word) == SIZE_MAX &&
           !g_strv_contains((const char *[]){"own", "paper", "all", "none", NULL}, word);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Own first, then CIPIC's measurements in their order, and then any other columns by name. Whether
 * a database has those is not known yet. */
static char *parse_columns(const Setting *setting, const char *text)
{
    if (!g_utf8_validate(text, -1, NULL))
        return NULL;
    g_autofree char *lower = g_strstrip(g_utf8_strdown(text, -1));
    const bool has_words = setting == &SETTING_INPUTS;
    if (g_str_equal(lower, "none") ||
        (has_words && (g_str_equal(lower, "paper") || g_str_equal(lower, "all"))))
        return g_steal_pointer(&lower);
    g_auto(GStrv) split = g_strsplit_set(lower, ", ", 0);
    qsort((void *)split, g_strv_length(split), sizeof *split, by_text);
    const char *const *words = (const char *const *)split;
    const bool has_own = g_strv_contains(words, "own"), has_paper = g_strv_contains(words, "paper");
    if (g_strv_contains(words, "none") || (has_own && !has_words))
        return NULL;
    g_autoptr(GString) names = g_string_new(has_own ? "own" : "");
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        if (g_strv_contains(words, "all") || (has_paper && is_paper_feature(feature)) ||
            g_strv_contains(words, FEATURES[feature].choice.name))
            text_join(names, ",", FEATURES[feature].choice.name);
    }
    size_t others = 0;
    for (size_t i = 0; words[i]; i++) {
        if (is_other_column(words[i]) && g_strcmp0(words[i], words[i + 1]) != 0) {
            text_join(names, ",", words[i]);
            others++;
        }
    }
    return names->len > 0 && others <= MOST_OTHER_INPUTS ? g_strdup(names->str) : NULL;
}

static char *describe_columns(const Setting *setting)
{
    return g_strdup_printf("any of x1 to x17, d1 to d8, theta1, theta2 and up to %d other numeric "
                           "columns of the table, with commas between; or paper, all%s or none",
                           MOST_OTHER_INPUTS, setting == &SETTING_INPUTS ? ", own" : "");
}

static const SettingKind KIND_COLUMNS = {
    .parse = parse_columns, .describe = describe_columns, .placeholder = "LIST", .is_list = true};

const Setting SETTING_INPUTS = {
    .name = "inputs",
    .kind = &KIND_COLUMNS,
    .initial = "own",
    .label = "Inputs",
    .help = "Columns of the table to train on, or paper, all, none, or each condition's own",
    .zero_word = "none",
    .choice = feature_choice};

const Setting SETTING_WITHOUT = {
    .name = "without",
    .kind = &KIND_COLUMNS,
    .initial = "none",
    .label = "Without",
    .help = "Body measurements that the test subjects do not give, such as x3,d5",
    .zero_word = "none",
    .choice = feature_choice};

const Setting SETTING_ABLATED = {.name = "ablated", .kind = &KIND_SWITCH, .initial = "off"};

bool is_input(Settings settings, OwnInputs own, size_t feature)
{
    const char *inputs = settings_text(settings, &SETTING_INPUTS);
    if (set_includes(inputs, "own") && (own == OWN_INPUTS_ALL || is_paper_feature(feature)))
        return true;
    if (g_str_equal(inputs, "paper"))
        return is_paper_feature(feature);
    return settings_include(settings, &SETTING_INPUTS, FEATURES[feature].choice.name);
}

char **other_columns_named(Settings settings, const Setting *setting)
{
    g_auto(GStrv) words = g_strsplit(settings_text(settings, setting), ",", 0);
    g_autoptr(GStrvBuilder) others = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        if (is_other_column(*word))
            g_strv_builder_add(others, *word);
    }
    return g_strv_builder_end(others);
}

/* All is spelt out as CIPIC's measurements, and still means everything. */
bool is_column_withheld(Settings settings, const char *name)
{
    const Settings all = settings_with((Settings){0}, &SETTING_WITHOUT, "all");
    if (g_str_equal(settings_text(settings, &SETTING_WITHOUT),
                    settings_text(all, &SETTING_WITHOUT)))
        return true;
    g_auto(GStrv) withheld = other_columns_named(settings, &SETTING_WITHOUT);
    for (char **each = withheld; *each; each++) {
        if (column_key(*each) == column_key(name))
            return true;
    }
    return false;
}

char *other_columns_at_home(const Cohort *cohort)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (size_t i = 0; i < cohort->home_count; i++)
        other_columns_list(&cohort_subject(cohort, i)->anthropometry, keys);
    g_ptr_array_add(keys, NULL);
    return g_strjoinv(", ", (char **)keys->pdata);
}

static bool check_named(const Cohort *cohort, Settings settings, const Setting *setting,
                        GError **error)
{
    g_auto(GStrv) names = other_columns_named(settings, setting);
    for (char **name = names; *name; name++) {
        bool is_known = false;
        for (size_t ear = 0; ear < EAR_COUNT * cohort->home_count; ear++)
            is_known |= !isnan(other_column_at(
                &cohort_subject(cohort, ear / EAR_COUNT)->anthropometry, *name, ear % EAR_COUNT));
        if (is_known)
            continue;
        g_autofree char *columns = other_columns_at_home(cohort);
        return fail(
            error, ERROR_USAGE,
            NAMING("%s") " cannot be '%s': the subjects of %s have no numeric column of that "
                         "name; give any of x1 to x17, d1 to d8, theta1, theta2%s%s",
            setting->name, *name, cohort_subject(cohort, 0)->dataset->name, *columns ? ", " : "",
            columns);
    }
    return true;
}

bool inputs_check(const Cohort *cohort, Settings settings, GError **error)
{
    return check_named(cohort, settings, &SETTING_INPUTS, error) &&
           check_named(cohort, settings, &SETTING_WITHOUT, error);
}

/* A new matrix with the columns of `scores` that are inputs, and then room for so many others. */
static Matrix pick_scores(Settings settings, OwnInputs own, Matrix scores, size_t others)
{
    size_t count = 0, anthropometry[EAR_FEATURES];
    for (size_t feature = 0; feature < EAR_FEATURES; feature++) {
        if (is_input(settings, own, feature))
            anthropometry[count++] = feature;
    }
    Matrix picked = matrix_new(scores.rows, MAX(count + others, 1));
    picked.cols = count + others;
    for (size_t row = 0; row < scores.rows; row++) {
        for (size_t i = 0; i < count; i++)
            matrix_row(picked, row)[i] = matrix_row(scores, row)[anthropometry[i]];
    }
    return picked;
}

static double training_value(const Split *split, size_t ear, const char *name)
{
    const Subject *subject = cohort_subject(split->cohort, split->training[ear / EAR_COUNT]);
    return other_column_at(&subject->anthropometry, name, ear % EAR_COUNT);
}

typedef struct Norm {
    double mean, deviation; /* the latter is NAN if the column does not vary */
} Norm;

/* Among the training subjects from `first` up to `end`. */
static Norm norm_of(const Split *split, size_t first, size_t end, const char *name)
{
    g_autofree double *values = g_new(double, (EAR_COUNT * (end - first)));
    size_t count = 0;
    for (size_t ear = EAR_COUNT * first; ear < EAR_COUNT * end; ear++) {
        values[count] = training_value(split, ear, name);
        count += !isnan(values[count]);
    }
    if (count == 0 || gsl_stats_min(values, 1, count) == gsl_stats_max(values, 1, count))
        return (Norm){.deviation = NAN};
    const double mean = gsl_stats_mean(values, 1, count);
    return (Norm){mean, gsl_stats_sd_with_fixed_mean(values, 1, count, mean)};
}

Matrix training_inputs(Settings settings, OwnInputs own, const TrainingSet *training)
{
    const Split *split = training->split;
    g_auto(GStrv) names = other_columns_named(settings, &SETTING_INPUTS);
    const size_t others = g_strv_length(names);
    const Matrix inputs = pick_scores(settings, own, training->scores, others);
    for (size_t first = 0, end = 0; first < training->count; first = end) {
        end = split_database_end(split, first);
        for (size_t i = 0; i < others; i++) {
            const Norm norm = norm_of(split, first, end, names[i]);
            for (size_t ear = EAR_COUNT * first; ear < EAR_COUNT * end; ear++)
                matrix_row(inputs, ear)[inputs.cols - others + i] =
                    (float)((training_value(split, ear, names[i]) - norm.mean) / norm.deviation);
        }
    }
    return inputs;
}

Matrix listener_inputs(Settings settings, OwnInputs own, const TrainingSet *training,
                       const Anthropometry *listeners, size_t count)
{
    g_auto(GStrv) names = other_columns_named(settings, &SETTING_INPUTS);
    const size_t others = g_strv_length(names);
    g_auto(Matrix) scores = standard_scores(&training->norms, listeners, count);
    const Matrix inputs = pick_scores(settings, own, scores, others);
    for (size_t i = 0; i < others; i++) {
        Norm norm = norm_of(training->split, 0, training->split->home_count, names[i]);
        if (is_column_withheld(settings, names[i]))
            norm.mean = NAN;
        for (size_t ear = 0; ear < inputs.rows; ear++) {
            const double value =
                other_column_at(&listeners[ear / EAR_COUNT], names[i], ear % EAR_COUNT);
            matrix_row(inputs, ear)[inputs.cols - others + i] =
                (float)((value - norm.mean) / norm.deviation);
        }
    }
    return inputs;
}

Anthropometry features_given(Settings settings, const Anthropometry *anthropometry)
{
    Anthropometry given = *anthropometry;
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++) {
        if (settings_include(settings, &SETTING_WITHOUT, slot_feature(slot)->choice.name))
            given.slots[slot] = NAN;
    }
    return given;
}

void anthropometry_keep_inputs(Settings settings, Anthropometry *anthropometry)
{
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++) {
        if (!is_input(settings, OWN_INPUTS_ALL, (size_t)(slot_feature(slot) - FEATURES)))
            anthropometry->slots[slot] = NAN;
    }
}
