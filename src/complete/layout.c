#include "complete/layout.h"

#include "base/random.h"

#include <math.h>

typedef GArray *Chooser(const Dataset *dataset, const Settings *settings, GError **error);
static Chooser choose_spread, choose_at_random, choose_in_plane, choose_given;

typedef struct Layout {
    Choice choice;
    Chooser *choose;
    Direction normal; /* of its plane */
    bool is_front_only;
} Layout;

#define NAMED(name)                                                                                \
    {                                                                                              \
        name, name, NULL                                                                           \
    }

static const Layout LAYOUTS[] = {
    {NAMED("spread"), .choose = choose_spread},
    {NAMED("random"), .choose = choose_at_random},
    {NAMED("horizontal"), choose_in_plane, {0, 0, 1}, false},
    {NAMED("median"), choose_in_plane, {0, 1, 0}, false},
    {NAMED("frontal"), choose_in_plane, {1, 0, 0}, false},
    {NAMED("front-horizontal"), choose_in_plane, {0, 0, 1}, true},
    {NAMED("front-median"), choose_in_plane, {0, 1, 0}, true},
    {NAMED("planned"), .choose = choose_spread},
    {NAMED("given"), .choose = choose_given},
};

const Choice *layout_choice(size_t index)
{
    return index < G_N_ELEMENTS(LAYOUTS) ? &LAYOUTS[index].choice : NULL;
}

bool layout_is_planned(const Settings *settings)
{
    return (size_t)settings->layout == choice_named(layout_choice, "planned");
}

static GArray *indexes_new(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

/* Cosines are rounded so that a tie goes to the lowest index on every machine. */
GArray *layout_spread(const Dataset *dataset, const bool *is_allowed)
{
    const Direction *directions = dataset->directions;
    g_autofree double *closeness = g_new(double, dataset->direction_count);
    for (size_t i = 0; i < dataset->direction_count; i++)
        closeness[i] =
            !is_allowed || is_allowed[i] ? -round(1e9 * directions[i].x) - 3e9 : INFINITY;
    GArray *order = indexes_new();
    while (order->len < SCORED_DIRECTIONS) {
        uint32_t farthest = 0;
        for (uint32_t i = 0; i < dataset->direction_count; i++)
            farthest = closeness[i] < closeness[farthest] ? i : farthest;
        if (isinf(closeness[farthest]))
            break;
        g_array_append_val(order, farthest);
        for (size_t i = 0; i < dataset->direction_count; i++)
            closeness[i] = fmax(closeness[i],
                                rint(1e9 * direction_cosine(directions[i], directions[farthest])));
        closeness[farthest] = INFINITY;
    }
    return order;
}

GArray *layout_scored(const Dataset *dataset)
{
    return layout_spread(dataset, NULL);
}

static GArray *choose_spread(const Dataset *dataset, G_GNUC_UNUSED const Settings *settings,
                             G_GNUC_UNUSED GError **error)
{
    return layout_scored(dataset);
}

static GArray *choose_at_random(const Dataset *dataset, const Settings *settings,
                                G_GNUC_UNUSED GError **error)
{
    g_autoptr(gsl_rng) random = random_new((uint64_t)settings->seed);
    g_autofree uint32_t *order = random_permutation(random, dataset->direction_count);
    return g_array_append_vals(indexes_new(), order, (unsigned)dataset->direction_count);
}

static GArray *choose_in_plane(const Dataset *dataset, const Settings *settings,
                               G_GNUC_UNUSED GError **error)
{
    const Layout *layout = &LAYOUTS[settings->layout];
    const double tolerance = sin(0.5 * G_PI / 180);
    g_autofree bool *is_allowed = g_new(bool, dataset->direction_count);
    for (size_t i = 0; i < dataset->direction_count; i++)
        is_allowed[i] =
            fabs(direction_cosine(dataset->directions[i], layout->normal)) < tolerance &&
            (!layout->is_front_only || dataset->directions[i].x > -tolerance);
    return layout_spread(dataset, is_allowed);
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

static GArray *choose_given(const Dataset *dataset, const Settings *settings, GError **error)
{
    g_autoptr(GArray) parsed = parse_angles(settings->directions), order = indexes_new();
    const double *angles = (const void *)parsed->data;
    for (size_t i = 0; i < parsed->len; i += 2) {
        const Direction wanted = direction_from_spherical(angles[i], angles[i + 1]);
        const uint32_t nearest =
            (uint32_t)direction_nearest(dataset->directions, dataset->direction_count, wanted);
        const double gap_deg = direction_angle(wanted, dataset->directions[nearest]) * 180 / G_PI;
        if (gap_deg > LAYOUT_TOLERANCE_DEG)
            return fail_null(error, ERROR_USAGE,
                             "the layout's direction %zu (azimuth %g, elevation %g) is unknown to "
                             "%s, whose nearest is %.0f degrees away; remove it",
                             i / 2 + 1, angles[i], angles[i + 1], dataset->name, gap_deg);
        for (size_t j = 0; j < order->len; j++) {
            if (g_array_index(order, uint32_t, j) == nearest)
                return fail_null(error, ERROR_USAGE,
                                 "the layout's direction %zu (azimuth %g, elevation %g) duplicates "
                                 "direction %zu on the grid of %s; remove one",
                                 i / 2 + 1, angles[i], angles[i + 1], j + 1, dataset->name);
        }
        g_array_append_val(order, nearest);
    }
    return g_steal_pointer(&order);
}

GArray *layout_measured(const Dataset *dataset, const Settings *settings, GError **error)
{
    return LAYOUTS[settings->layout].choose(dataset, settings, error);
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

bool layout_counts(const Dataset *dataset, const Settings *settings, Counts *counts, GError **error)
{
    g_autoptr(GArray) offered = layout_measured(dataset, settings, error);
    if (!offered)
        return false;
    /* Something must be left to score. */
    const size_t limit = MIN(offered->len, MIN(SCORED_DIRECTIONS, dataset->direction_count) - 1);
    const char *name = LAYOUTS[settings->layout].choice.name;
    if (limit == 0)
        return fail(
            error, ERROR_USAGE,
            "the %s layout has too few directions: none; give --layout another name or a file",
            name);
    if (parse_counts(settings->measurements, counts))
        return counts_most(counts) <= limit ||
               fail(error, ERROR_USAGE,
                    "the %s layout has too few directions for --measurements %zu; give at most %zu",
                    name, counts_most(counts), limit);
    *counts = (Counts){8, {3, 5, 10, 19, 30, 44, 50, 100}};
    while (counts->length > 1 && counts->values[counts->length - 2] >= limit)
        counts->length--;
    counts->values[counts->length - 1] = MIN(counts_most(counts), limit);
    return true;
}

static bool parse_count_setting(const Setting *setting, const char *text, void *value)
{
    Counts counts = {0};
    if (g_ascii_strcasecmp(text, setting->zero_word) != 0 && !parse_counts(text, &counts))
        return false;
    g_autoptr(GString) plain = g_string_new(counts.length ? "" : setting->zero_word);
    for (size_t i = 0; i < counts.length; i++)
        g_string_append_printf(plain, "%s%zu", i ? "," : "", counts.values[i]);
    return KIND_TEXT.parse(setting, plain->str, value);
}

static char *describe_counts(const Setting *setting)
{
    return g_strdup_printf("up to %d numbers from 1 to %d with commas between, or %s", MAX_COUNTS,
                           MAX_MEASUREMENTS, setting->zero_word);
}

const SettingKind KIND_COUNTS = {parse_count_setting, setting_format_text, describe_counts, NULL,
                                 "LIST"};

static bool parse_direction_setting(const Setting *setting, const char *text, void *value)
{
    g_autoptr(GArray) angles = parse_angles(text);
    return angles && KIND_TEXT.parse(setting, text, value);
}

static char *describe_directions(G_GNUC_UNUSED const Setting *setting)
{
    return g_strdup_printf("up to %d pairs of azimuth and elevation, such as 0:0,90:0,180:45",
                           MAX_MEASUREMENTS);
}

const SettingKind KIND_DIRECTIONS = {parse_direction_setting, setting_format_text,
                                     describe_directions, NULL, "LIST"};
