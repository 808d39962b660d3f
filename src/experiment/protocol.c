/* Task 2 of the Listener Acoustic Personalisation challenge (Hogg et al. 2025). */
#include "experiment/protocol.h"

#include "base/lists.h"
#include "scores/score.h"

#include <math.h>

static const Choice *protocol_choice(size_t index)
{
    static const Choice choices[] = {{"paper", "paper", NULL}, {"lap", "lap", NULL}};
    return CHOICE_AT(choices, index);
}

const Setting SETTING_PROTOCOL = {
    .name = "protocol",
    .kind = &KIND_CHOICE,
    .initial = "paper",
    .label = "Protocol",
    .help = "paper, or lap for the layouts, counts and scores of the LAP 2024 challenge",
    .choice = protocol_choice};

const Counts LAP_COUNTS = {.length = 4, .values = {3, 5, 19, 100}};

bool protocol_is_lap(Settings settings)
{
    return !settings_is_default(settings, &SETTING_PROTOCOL);
}

Settings protocol_add_scores(Settings settings)
{
    static const char *const names[] = {"lsd", "ild", "itd"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && protocol_is_lap(settings); i++)
        settings = settings_including(settings, &SETTING_METRICS, names[i]);
    return settings;
}

typedef struct Angles {
    double azimuth_deg, elevation_deg;
} Angles;

static const Angles THREE[] = {{0, 0}, {90, 0}, {0, 90}};
static const Angles FIVE[] = {{0, 0}, {45, 0}, {315, 0}, {0, 45}, {0, -45}};
static const Angles NINETEEN[] = {{0, 90},    {0, -45},   {60, -45}, {120, -45}, {180, -45},
                                  {240, -45}, {300, -45}, {0, 0},    {60, 0},    {120, 0},
                                  {180, 0},   {240, 0},   {300, 0},  {0, 45},    {60, 45},
                                  {120, 45},  {180, 45},  {240, 45}, {300, 45}};

static GArray *nearest_to(const Cohort *cohort, const Angles *wanted, size_t count)
{
    GArray *chosen = indexes_new();
    g_autofree bool *is_chosen = g_new0(bool, cohort->direction_count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t nearest = (uint32_t)direction_nearest(
            cohort->directions, cohort->direction_count,
            direction_from_spherical(wanted[i].azimuth_deg, wanted[i].elevation_deg));
        if (!is_chosen[nearest])
            g_array_append_val(chosen, nearest);
        is_chosen[nearest] = true;
    }
    return chosen;
}

/* In thousandths of a degree, so that a file's precision does not split one azimuth in two. */
static double rounded_azimuth(Direction direction)
{
    return fmod(rint(1000 * direction_azimuth_deg(direction)), 360 * 1000);
}

static int by_azimuth_and_elevation(const void *a, const void *b, void *directions)
{
    const Direction first = ((const Direction *)directions)[*(const uint32_t *)a],
                    second = ((const Direction *)directions)[*(const uint32_t *)b];
    double lead = rounded_azimuth(first) - rounded_azimuth(second);
    if (lead == 0)
        lead = first.z - second.z;
    return (lead > 0) - (lead < 0);
}

static GArray *at_even_steps(const Cohort *cohort, size_t most)
{
    GArray *sorted = indexes_new();
    for (uint32_t i = 0; i < cohort->direction_count; i++)
        g_array_append_val(sorted, i);
    g_array_sort_with_data(sorted, by_azimuth_and_elevation, cohort->directions);
    const size_t step = (sorted->len + most - 1) / most;
    unsigned kept = 0;
    for (size_t i = 0; i < sorted->len; i += step)
        g_array_index(sorted, uint32_t, kept++) = g_array_index(sorted, uint32_t, i);
    return g_array_set_size(sorted, kept);
}

GArray *lap_directions(const Cohort *cohort, size_t count)
{
    if (count == G_N_ELEMENTS(THREE))
        return nearest_to(cohort, THREE, count);
    if (count == G_N_ELEMENTS(FIVE))
        return nearest_to(cohort, FIVE, count);
    if (count == G_N_ELEMENTS(NINETEEN))
        return nearest_to(cohort, NINETEEN, count);
    return at_even_steps(cohort, count);
}
