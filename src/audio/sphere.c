/* Points near the head's own directions are interpolated from the nearest three. The others solve
 * Laplace's equation on the graph of the rings (Zhu, Ghahramani and Lafferty, ICML 2003): each is a
 * weighted mean of its neighbours, so a gap has no seam and no value beyond those round it. */
#include "audio/sphere.h"

#include "base/cholesky.h"
#include "hrtf/interpolation.h"

#include <math.h>

enum { RING_STEP_DEG = 5 };

/* Every direction is within NEAR_DEG of a point of the rings, so none goes unused. */
static const double NEAR_DEG = 4, LINK_DEG = 9;

/* Each direction stands for about the same area. A ring has a multiple of four, so that it holds
 * front, back and both sides. */
static GArray *sphere_directions(void)
{
    GArray *directions = g_array_new(false, false, sizeof(Direction));
    for (int elevation_deg = -90; elevation_deg <= 90; elevation_deg += RING_STEP_DEG) {
        const long count =
            MAX(4 * lround(90.0 / RING_STEP_DEG * cos(elevation_deg * G_PI / 180)), 1);
        for (long i = 0; i < count; i++) {
            const Direction direction =
                direction_from_spherical(360.0 * (double)i / (double)count, elevation_deg);
            g_array_append_val(directions, direction);
        }
    }
    return directions;
}

/* Laplace's equation for the points that are far from all of the head's directions. */
typedef struct Gaps {
    size_t count;
    size_t *places; /* of each point of the sphere among the far ones, or SIZE_MAX */
    Matrix system;  /* [far point][far point] */
    Matrix values;  /* [each ear's bins, then the time difference][far point] */
} Gaps;

static void gaps_clear(Gaps *gaps)
{
    g_free(gaps->places);
    matrix_clear(&gaps->system);
    matrix_clear(&gaps->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gaps, gaps_clear)

static Gaps gaps_find(const Head *head, const Head *sphere, const Interpolation *nearest)
{
    Gaps gaps = {.places = g_new(size_t, sphere->count)};
    for (size_t i = 0; i < sphere->count; i++) {
        const Direction known =
            head->directions[ranked_index(nearest->terms[i * nearest->neighbours])];
        const bool is_far = direction_angle(known, sphere->directions[i]) > NEAR_DEG * G_PI / 180;
        gaps.places[i] = is_far ? gaps.count++ : SIZE_MAX;
    }
    gaps.system = matrix_new(gaps.count, gaps.count);
    gaps.values = matrix_new(EAR_COUNT * head->spectra_db.cols + 1, gaps.count);
    return gaps;
}

/* What a row of Gaps.values stands for at a point. */
static float *value_at(const Head *sphere, size_t point, size_t row)
{
    const size_t bins = sphere->spectra_db.cols;
    if (row < bins)
        return head_spectrum(sphere, EAR_LEFT, point) + row;
    if (row < EAR_COUNT * bins)
        return head_spectrum(sphere, EAR_RIGHT, point) + row - bins;
    return sphere->itds_us + point;
}

static void link_to_neighbours(const Gaps *gaps, const Head *sphere, size_t point)
{
    const size_t place = gaps->places[point];
    const double least_cosine = cos(LINK_DEG * G_PI / 180);
    float *equation = matrix_row(gaps->system, place);
    for (size_t other = 0; other < sphere->count; other++) {
        const double cosine =
            direction_cosine(sphere->directions[point], sphere->directions[other]);
        if (other == point || cosine <= least_cosine)
            continue;
        const float weight = (float)pow((cosine - least_cosine) / (1 - least_cosine), 2);
        equation[place] += weight;
        if (gaps->places[other] != SIZE_MAX) {
            equation[gaps->places[other]] = -weight;
            continue;
        }
        for (size_t row = 0; row < gaps->values.rows; row++)
            matrix_row(gaps->values, row)[place] += weight * *value_at(sphere, other, row);
    }
}

static bool gaps_fill(const Gaps *gaps, const Head *sphere, GError **error)
{
    if (gaps->count == 0)
        return true;
    for (size_t point = 0; point < sphere->count; point++) {
        if (gaps->places[point] != SIZE_MAX)
            link_to_neighbours(gaps, sphere, point);
    }
    if (!cholesky_factor(gaps->system))
        return fail(error, ERROR_NUMERIC, "the directions are too few to fill the sphere from");
    cholesky_solve(gaps->system, gaps->values);
    for (size_t point = 0; point < sphere->count; point++) {
        for (size_t row = 0; gaps->places[point] != SIZE_MAX && row < gaps->values.rows; row++)
            *value_at(sphere, point, row) = matrix_row(gaps->values, row)[gaps->places[point]];
    }
    return true;
}

double head_itd_slope_us(const Head *head)
{
    double along = 0, squares = 1e-9;
    for (size_t i = 0; i < head->count; i++) {
        along += head->itds_us[i] * head->directions[i].y;
        squares += head->directions[i].y * head->directions[i].y;
    }
    return along / squares;
}

Head *head_on_sphere(const Head *head, GError **error)
{
    g_autoptr(GArray) directions = sphere_directions();
    g_autoptr(Head) sphere =
        head_new((const void *)directions->data, directions->len, head->spectra_db.cols);
    g_autoptr(Interpolation) nearest = interpolation_new(
        head->directions, head->count, sphere->directions, sphere->count, RESAMPLING_NEIGHBOURS);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(nearest, head_ear(head, ear), head_ear(sphere, ear));
    /* Blending would shrink the time differences in a gap, so their trend is kept out of it. */
    const double slope_us = head_itd_slope_us(head);
    g_autofree float *rest_us = g_new(float, head->count);
    for (size_t i = 0; i < head->count; i++)
        rest_us[i] = (float)(head->itds_us[i] - slope_us * head->directions[i].y);
    interpolation_apply_values(nearest, rest_us, sphere->itds_us);
    g_auto(Gaps) gaps = gaps_find(head, sphere, nearest);
    if (!gaps_fill(&gaps, sphere, error))
        return NULL;
    for (size_t i = 0; i < sphere->count; i++)
        sphere->itds_us[i] += (float)(slope_us * sphere->directions[i].y);
    return g_steal_pointer(&sphere);
}
