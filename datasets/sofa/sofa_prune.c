#include "datasets/sofa/sofa_prune.h"

#include "hrtf/matching.h"

#include <math.h>

/* Within a metre, the spectra depend on the distance. */
static const double NEAR_FIELD_M = 1;
static const double ROUNDING_M = 1e-3;

/* As shares of the farthest distance: what a rig's play explains, and what is plainly nearer. */
static const double SAME_DISTANCE = 0.96, MUCH_NEARER = 0.75;

/* False if that leaves them as they were, as it does when none would be left. */
static bool keep(Responses **responses, const bool *is_kept)
{
    g_autofree uint32_t *kept = g_new(uint32_t, (*responses)->direction_count);
    size_t count = 0;
    for (uint32_t i = 0; i < (*responses)->direction_count; i++) {
        if (is_kept[i])
            kept[count++] = i;
    }
    if (count == 0 || count == (*responses)->direction_count)
        return false;
    g_autoptr(Responses) all = *responses;
    *responses = responses_select(all, kept, count);
    (*responses)->remark = g_steal_pointer(&all->remark);
    return true;
}

static void drop_others(Responses **responses, const bool *is_kept, const char *kind)
{
    const size_t before = (*responses)->direction_count;
    if (keep(responses, is_kept))
        responses_add_remark(*responses, "%s directions dropped: %zu", kind,
                             before - (*responses)->direction_count);
}

/* The greatest distance at which one of the farthest directions is measured again, or 0. */
static double next_shell_m(const Responses *responses, const double *distances_m, double farthest_m)
{
    const size_t all = responses->direction_count;
    g_autofree Direction *outer = g_new(Direction, all);
    size_t count = 0;
    for (size_t i = 0; i < all; i++) {
        if (distances_m[i] >= SAME_DISTANCE * farthest_m)
            outer[count++] = responses->directions[i];
    }
    g_autofree uint32_t *matches = directions_match(outer, count, responses->directions, all, 1);
    double next_m = 0;
    for (size_t i = 0; i < all; i++) {
        if (distances_m[i] < SAME_DISTANCE * farthest_m && matches[i] != UNMATCHED)
            next_m = MAX(next_m, distances_m[i]);
    }
    return next_m;
}

/* Unmarks each measurement whose very direction is also measured from farther off. */
static void unmark_outdone(const Responses *responses, const double *distances_m, bool *is_far)
{
    const size_t all = responses->direction_count;
    g_autofree uint32_t *firsts =
        directions_match(responses->directions, all, responses->directions, all, 1);
    g_autofree double *farthest_m = g_new0(double, all);
    for (size_t i = 0; i < all; i++)
        farthest_m[firsts[i]] = MAX(farthest_m[firsts[i]], distances_m[i]);
    for (size_t i = 0; i < all; i++)
        is_far[i] &= distances_m[i] > farthest_m[firsts[i]] - ROUNDING_M;
}

/* Loudspeakers round a room each have a distance of their own, and all of those are kept. */
void sofa_keep_farthest(Responses **responses, const double *distances_m)
{
    const size_t all = (*responses)->direction_count;
    double nearest_m = INFINITY, farthest_m = 0;
    for (size_t i = 0; i < all; i++) {
        nearest_m = MIN(nearest_m, distances_m[i]);
        farthest_m = MAX(farthest_m, distances_m[i]);
    }
    if (nearest_m > farthest_m - ROUNDING_M)
        return;
    const double next_m = next_shell_m(*responses, distances_m, farthest_m);
    const double least_m =
        next_m > 0 ? (next_m + farthest_m) / 2 : MIN(NEAR_FIELD_M, MUCH_NEARER * farthest_m);
    g_autofree bool *is_far = g_new(bool, all);
    for (size_t i = 0; i < all; i++)
        is_far[i] = distances_m[i] > least_m - ROUNDING_M;
    unmark_outdone(*responses, distances_m, is_far);
    if (keep(responses, is_far))
        responses_add_remark(*responses,
                             "it has several distances, and the farthest (%.3g m) is used; nearer "
                             "measurements dropped: %zu",
                             farthest_m, all - (*responses)->direction_count);
    else if (nearest_m < MUCH_NEARER * farthest_m)
        responses_add_remark(
            *responses,
            "its directions have distances of their own, from %.3g to %.3g m, and all are used",
            nearest_m, farthest_m);
}

void sofa_drop_silent(Responses **responses)
{
    g_autofree bool *is_heard = g_new(bool, (*responses)->direction_count);
    for (size_t i = 0; i < (*responses)->direction_count; i++)
        is_heard[i] = responses_energy(*responses, EAR_LEFT, i) != 0 ||
                      responses_energy(*responses, EAR_RIGHT, i) != 0;
    drop_others(responses, is_heard, "silent");
}

void sofa_drop_repeats(Responses **responses)
{
    const size_t all = (*responses)->direction_count;
    g_autofree uint32_t *firsts =
        directions_match((*responses)->directions, all, (*responses)->directions, all, 1);
    g_autofree bool *is_first = g_new(bool, all);
    for (size_t i = 0; i < all; i++)
        is_first[i] = firsts[i] == i;
    drop_others(responses, is_first, "repeated");
}
