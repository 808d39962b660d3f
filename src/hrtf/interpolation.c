#include "hrtf/interpolation.h"

static void weigh(const Direction *known, Direction wanted, const Ranked *nearest, size_t count,
                  Ranked *terms)
{
    const bool is_known = direction_is_same(known[ranked_index(nearest[0])], wanted);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t index = ranked_index(nearest[i]);
        terms[i] =
            ranked((float)(is_known ? i == 0 : 1 / direction_angle(known[index], wanted)), index);
        total += ranked_value(terms[i]);
    }
    for (size_t i = 0; i < count; i++)
        terms[i] = ranked((float)(ranked_value(terms[i]) / total), ranked_index(terms[i]));
}

Interpolation *interpolation_new(const Direction *known, size_t known_count,
                                 const Direction *wanted, size_t wanted_count, size_t neighbours)
{
    neighbours = MIN(neighbours, known_count);
    Interpolation *interpolation = g_new(Interpolation, 1);
    *interpolation =
        (Interpolation){wanted_count, neighbours, g_new(Ranked, wanted_count * neighbours)};
    g_autofree Ranked *nearest = g_new0(Ranked, known_count);
    for (size_t i = 0; i < wanted_count; i++) {
        for (size_t j = 0; j < known_count; j++)
            nearest[j] = ranked((float)(1 - direction_cosine(known[j], wanted[i])), j);
        rank_select(nearest, known_count, neighbours - 1);
        rank_sort(nearest, neighbours);
        weigh(known, wanted[i], nearest, neighbours, interpolation->terms + i * neighbours);
    }
    return interpolation;
}

void interpolation_free(Interpolation *interpolation)
{
    g_free(interpolation->terms);
    g_free(interpolation);
}

KERNEL void interpolation_apply(const Interpolation *interpolation, Matrix known, Matrix wanted)
{
    const Ranked *term = interpolation->terms;
    for (size_t i = 0; i < interpolation->count; i++) {
        float *restrict sum =
            memset(matrix_row(wanted, i), 0, round_up(wanted.cols, VEC_LANES) * sizeof(float));
        for (size_t j = 0; j < interpolation->neighbours; j++, term++) {
            const float weight = ranked_value(*term), *row = matrix_row(known, ranked_index(*term));
            for (size_t col = 0; weight != 0 && col < wanted.cols; col++)
                sum[col] += weight * row[col];
        }
    }
}

void interpolation_apply_values(const Interpolation *interpolation, const float *known,
                                float *wanted)
{
    const Ranked *term = interpolation->terms;
    for (size_t i = 0; i < interpolation->count; i++) {
        wanted[i] = 0;
        for (size_t j = 0; j < interpolation->neighbours; j++, term++)
            wanted[i] += ranked_value(*term) * known[ranked_index(*term)];
    }
}
