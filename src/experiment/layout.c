#include "experiment/layout.h"

#include "base/lists.h"
#include "base/random.h"

#include <math.h>

static const double EAR_LEVEL_DEG = 0.5;

typedef GArray *Chooser(const Cohort *cohort, Settings settings, GError **error);
static Chooser choose_spread, choose_at_random, choose_in_plane, choose_given;

typedef struct DirectionLayout {
    Choice choice;
    Chooser *choose;
    Direction normal; /* of its plane */
    bool is_front_only, is_planned;
} DirectionLayout;

static const DirectionLayout LAYOUTS[] = {
    {{"spread", "spread", NULL}, .choose = choose_spread},
    {{"random", "random", NULL}, .choose = choose_at_random},
    {{"horizontal", "horizontal", NULL}, choose_in_plane, .normal.z = 1},
    {{"median", "median", NULL}, choose_in_plane, .normal.y = 1},
    {{"frontal", "frontal", NULL}, choose_in_plane, .normal.x = 1},
    {{"front-horizontal", "front-horizontal", NULL},
     choose_in_plane,
     .normal.z = 1,
     .is_front_only = true},
    {{"front-median", "front-median", NULL}, choose_in_plane, .normal.y = 1, .is_front_only = true},
    {{"planned", "planned", NULL}, choose_spread, .is_planned = true},
    {{"given", "given", NULL}, .choose = choose_given},
};

static const Choice *layout_choice(size_t index)
{
    return index < G_N_ELEMENTS(LAYOUTS) ? &LAYOUTS[index].choice : NULL;
}

bool layout_is_planned(Settings settings)
{
    return LAYOUTS[settings_choice(settings, &SETTING_LAYOUT)].is_planned;
}

/* Rounded, so that a tie goes to the lowest index on every machine. */
static double rounded_cosine(Direction a, Direction b)
{
    return rint(1e9 * direction_cosine(a, b));
}

/* The allowed direction with the least value, or SIZE_MAX if none is left. */
static size_t least_allowed(const double *values, const bool *is_left, size_t count)
{
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (is_left[i] && (least == SIZE_MAX || values[i] < values[least]))
            least = i;
    }
    return least;
}

/* Farthest-point sampling: each next direction is the one least close to any that is taken. */
GArray *layout_spread(const Direction *directions, size_t count, const bool *is_allowed)
{
    const Direction behind = {-1, 0, 0};
    g_autofree double *closeness = g_new(double, count);
    g_autofree bool *is_left = g_new(bool, count);
    for (size_t i = 0; i < count; i++) {
        is_left[i] = !is_allowed || is_allowed[i];
        closeness[i] = rounded_cosine(directions[i], behind); /* only to pick the first */
    }
    GArray *order = indexes_new();
    for (size_t next = least_allowed(closeness, is_left, count);
         next != SIZE_MAX && order->len < SCORED_DIRECTIONS;
         next = least_allowed(closeness, is_left, count)) {
        for (size_t i = 0; i < count; i++) {
            const double cosine = rounded_cosine(directions[i], directions[next]);
            closeness[i] = order->len == 0 ? cosine : fmax(closeness[i], cosine);
        }
        is_left[next] = false;
        g_array_append_vals(order, &(uint32_t){(uint32_t)next}, 1);
    }
    return order;
}

GArray *layout_scored(const Cohort *cohort)
{
    return layout_spread(cohort->directions, cohort->direction_count, NULL);
}

/* A new array: whether the settings let each direction be measured. A grid with no ring at ear
 * level has its nearest ones stand in. */
static bool *allowed_directions(const Cohort *cohort, Settings settings)
{
    double lowest_deg = 90;
    for (size_t i = 0; i < cohort->direction_count; i++)
        lowest_deg = fmin(lowest_deg, fabs(direction_elevation_deg(cohort->directions[i])));
    const double limit_deg =
        settings_switch(settings, &SETTING_EAR_LEVEL) ? lowest_deg + EAR_LEVEL_DEG : 90;
    bool *is_allowed = g_new(bool, cohort->direction_count);
    for (size_t i = 0; i < cohort->direction_count; i++)
        is_allowed[i] = fabs(direction_elevation_deg(cohort->directions[i])) <= limit_deg;
    return is_allowed;
}

GArray *layout_candidates(const Cohort *cohort, Settings settings)
{
    g_autofree bool *is_allowed = allowed_directions(cohort, settings);
    return layout_spread(cohort->directions, cohort->direction_count, is_allowed);
}

static GArray *choose_spread(const Cohort *cohort, Settings settings, G_GNUC_UNUSED GError **error)
{
    return layout_candidates(cohort, settings);
}

static GArray *choose_at_random(const Cohort *cohort, Settings settings,
                                G_GNUC_UNUSED GError **error)
{
    g_autoptr(gsl_rng) random = random_new(settings_count(settings, &SETTING_SEED));
    g_autofree uint32_t *shuffled = random_permutation(random, cohort->direction_count);
    g_autofree bool *is_allowed = allowed_directions(cohort, settings);
    GArray *order = indexes_new();
    for (size_t i = 0; i < cohort->direction_count; i++) {
        if (is_allowed[shuffled[i]])
            g_array_append_val(order, shuffled[i]);
    }
    return order;
}

static GArray *choose_in_plane(const Cohort *cohort, Settings settings,
                               G_GNUC_UNUSED GError **error)
{
    const DirectionLayout *layout = &LAYOUTS[settings_choice(settings, &SETTING_LAYOUT)];
    const double tolerance = sin(0.5 * G_PI / 180);
    g_autofree bool *is_allowed = allowed_directions(cohort, settings);
    for (size_t i = 0; i < cohort->direction_count; i++)
        is_allowed[i] &=
            fabs(direction_cosine(cohort->directions[i], layout->normal)) < tolerance &&
            (!layout->is_front_only || cohort->directions[i].x > -tolerance);
    return layout_spread(cohort->directions, cohort->direction_count, is_allowed);
}

/* Pairs of azimuth and elevation, as doubles. NULL if the text is not that. */
static GArray *parse_angles(const char *text)
{
    g_autoptr(GArray) angles = g_array_new(false, false, sizeof(double));
    for (char *end = NULL; *text; text = end + (*end != '\0')) {
        const bool is_elevation = angles->len % 2;
        const double angle = g_ascii_strtod(text, &end);
        if (end == text || !(fabs(angle) <= (is_elevation ? 90 : 360)) ||
            (*end && *end != (is_elevation ? ',' : ':')))
            return NULL;
        g_array_append_val(angles, angle);
    }
    return angles->len % 2 == 0 && angles->len <= 2 * MAX_MEASUREMENTS ? g_steal_pointer(&angles)
                                                                       : NULL;
}

void layout_append_direction(GString *text, Direction direction)
{
    g_string_append_printf(text, "%s%.6g:%.6g", text->len ? "," : "",
                           direction_azimuth_deg(direction), direction_elevation_deg(direction));
}

static GArray *choose_given(const Cohort *cohort, Settings settings, GError **error)
{
    g_autoptr(GArray) parsed = parse_angles(settings_text(settings, &SETTING_DIRECTIONS)),
                      order = indexes_new();
    const char *name = cohort_subject(cohort, cohort->first_tested)->dataset->name;
    const double *angles = (const void *)parsed->data;
    g_autofree bool *is_allowed = allowed_directions(cohort, settings);
    for (size_t i = 0; i < parsed->len; i += 2) {
        const Direction wanted = direction_from_spherical(angles[i], angles[i + 1]);
        const uint32_t nearest =
            (uint32_t)direction_nearest(cohort->directions, cohort->direction_count, wanted);
        const double gap_deg = direction_angle(wanted, cohort->directions[nearest]) * 180 / G_PI;
        g_autofree char *which =
            g_strdup_printf("the layout's direction %zu (azimuth %g, elevation %g)", i / 2 + 1,
                            angles[i], angles[i + 1]);
        if (gap_deg > LAYOUT_TOLERANCE_DEG)
            return fail_null(error, ERROR_USAGE,
                             "%s is unknown to %s, whose nearest is %.0f degrees away; remove it",
                             which, name, gap_deg);
        if (!is_allowed[nearest])
            return fail_null(
                error, ERROR_USAGE,
                "%s is not at ear level; remove it, or do without " NAMING("ear-level"), which);
        for (size_t j = 0; j < order->len; j++) {
            if (g_array_index(order, uint32_t, j) == nearest)
                return fail_null(error, ERROR_USAGE,
                                 "%s duplicates direction %zu on the grid of %s; remove one", which,
                                 j + 1, name);
        }
        g_array_append_val(order, nearest);
    }
    return g_steal_pointer(&order);
}

GArray *layout_measured(const Cohort *cohort, Settings settings, GError **error)
{
    return LAYOUTS[settings_choice(settings, &SETTING_LAYOUT)].choose(cohort, settings, error);
}

static bool parse_counts(const char *text, Counts *counts)
{
    bool is_listed[MAX_MEASUREMENTS + 1] = {false};
    g_auto(GStrv) words = g_strsplit(text, ",", 0);
    for (char **word = words; *word; word++) {
        guint64 count = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, 1, MAX_MEASUREMENTS, &count, NULL))
            return false;
        is_listed[count] = true;
    }
    *counts = (Counts){0};
    for (size_t count = 1; count <= MAX_MEASUREMENTS; count++) {
        if (is_listed[count] && counts->length == MAX_COUNTS)
            return false;
        if (is_listed[count])
            counts->values[counts->length++] = count;
    }
    return counts->length > 0;
}

static bool lap_counts(Settings settings, Counts *counts, GError **error)
{
    if (!settings_is_default(settings, &SETTING_LAYOUT) ||
        settings_switch(settings, &SETTING_EAR_LEVEL))
        return fail(error, ERROR_USAGE,
                    NAMING("protocol") " lap has its own layouts; do without %s, %s and %s",
                    NAMING("layout"), NAMING("directions"), NAMING("ear-level"));
    if (!parse_counts(settings_text(settings, &SETTING_MEASUREMENTS), counts))
        *counts = LAP_COUNTS;
    size_t known = 0;
    for (size_t i = 0; i < LAP_COUNTS.length && known < counts->length; i++)
        known += LAP_COUNTS.values[i] == counts->values[known];
    return known == counts->length ||
           fail(error, ERROR_USAGE,
                NAMING("protocol") " lap has no layout for %s %zu; give any of 3, 5, 19 and 100",
                NAMING("measurements"), counts->values[known]);
}

bool layout_counts(const Cohort *cohort, Settings settings, Counts *counts, GError **error)
{
    if (protocol_is_lap(settings))
        return lap_counts(settings, counts, error);
    g_autoptr(GArray) offered = layout_measured(cohort, settings, error);
    if (!offered)
        return false;
    /* Something must be left to score. */
    const size_t limit = MIN(offered->len, MIN(SCORED_DIRECTIONS, cohort->direction_count) - 1);
    const char *name = LAYOUTS[settings_choice(settings, &SETTING_LAYOUT)].choice.name;
    if (limit == 0)
        return fail(error, ERROR_USAGE,
                    "the %s layout has too few directions: none; give %s another name or a file",
                    name, NAMING("layout"));
    if (parse_counts(settings_text(settings, &SETTING_MEASUREMENTS), counts))
        return counts_most(counts) <= limit ||
               fail(error, ERROR_USAGE,
                    "the %s layout has too few directions for %s %zu; give at most %zu", name,
                    NAMING("measurements"), counts_most(counts), limit);
    *counts = (Counts){8, {3, 5, 10, 19, 30, 44, 50, 100}};
    while (counts->length > 1 && counts->values[counts->length - 2] >= limit)
        counts->length--;
    counts->values[counts->length - 1] = MIN(counts_most(counts), limit);
    return true;
}

static char *parse_count_setting(const Setting *setting, const char *text)
{
    Counts counts = {0};
    if (g_ascii_strcasecmp(text, setting->zero_word) != 0 && !parse_counts(text, &counts))
        return NULL;
    GString *plain = g_string_new(counts.length ? "" : setting->zero_word);
    for (size_t i = 0; i < counts.length; i++)
        g_string_append_printf(plain, "%s%zu", i ? "," : "", counts.values[i]);
    return g_string_free(plain, false);
}

static char *describe_counts(const Setting *setting)
{
    return g_strdup_printf("up to %d numbers from 1 to %d with commas between, or %s", MAX_COUNTS,
                           MAX_MEASUREMENTS, setting->zero_word);
}

static char *parse_direction_setting(G_GNUC_UNUSED const Setting *setting, const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    g_autoptr(GArray) angles = parse_angles(trimmed);
    return angles ? g_steal_pointer(&trimmed) : NULL;
}

static char *describe_directions(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup_printf("up to %d pairs of azimuth and elevation, such as 0:0,90:0,180:45",
                           MAX_MEASUREMENTS);
}

static const SettingKind KIND_COUNTS = {.parse = parse_count_setting,
                                        .describe = describe_counts,
                                        .placeholder = "LIST",
                                        .is_list = true};
static const SettingKind KIND_DIRECTIONS = {.parse = parse_direction_setting,
                                            .describe = describe_directions,
                                            .placeholder = "LIST",
                                            .is_list = true};

const Setting SETTING_LAYOUT = {
    .name = "layout",
    .kind = &KIND_CHOICE,
    .initial = "spread",
    .section = "Measurements",
    .label = "Layout",
    .help = "Which directions are measured: a name, or a CSV file of directions",
    .choice = layout_choice};
const Setting SETTING_MEASUREMENTS = {.name = "measurements",
                                      .kind = &KIND_COUNTS,
                                      .initial = "auto",
                                      .label = "Counts",
                                      .help = "How many directions are measured, such as 3,5,19",
                                      .zero_word = "auto"};
const Setting SETTING_DIRECTIONS = {
    .name = "directions",
    .kind = &KIND_DIRECTIONS,
    .initial = "",
    .label = "Directions",
    .help = "The measured directions, as azimuth:elevation pairs; 90:0 is on the left"};
const Setting SETTING_EAR_LEVEL = {
    .name = "ear-level",
    .kind = &KIND_SWITCH,
    .initial = "off",
    .label = "Ear level",
    .help = "Plan and measure only at ear level, as with one loudspeaker and a swivel chair"};
