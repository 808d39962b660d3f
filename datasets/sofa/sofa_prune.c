#include "datasets/sofa/sofa_prune.h"

#include "hrtf/matching.h"

#include <math.h>

/* Within a metre, the spectra depend on the distance. */
static const double NEAR_FIELD_M = 1;
static const double ROUNDING_M = 1e-3;

/* As shares of the farthest distance: what a rig's play explains, and what is plainly nearer. */
static const double SAME_DISTANCE = 0.96, MUCH_NEARER = 0.75;

enum { MOST_SHELLS = 16 };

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

/* The measurements that a choice of distance may use, and those that it does. */
typedef struct Shell {
    const Direction *directions;
    const double *distances_m;
    const uint32_t *firsts; /* of each measurement's direction */
    size_t all;
    double ceiling_m, farthest_m; /* it has none from the first on, and reaches the second */
    bool *is_used;
    size_t direction_count;
} Shell;

/* The greatest distance at which one of the farthest directions is measured again, or 0. */
static double next_shell_m(const Shell *shell)
{
    const double least_m = SAME_DISTANCE * shell->farthest_m;
    g_autofree Direction *outer = g_new(Direction, shell->all);
    size_t count = 0;
    for (size_t i = 0; i < shell->all; i++) {
        if (shell->distances_m[i] >= least_m && shell->distances_m[i] < shell->ceiling_m)
            outer[count++] = shell->directions[i];
    }
    g_autofree uint32_t *matches = directions_match(outer, count, shell->directions, shell->all, 1);
    double next_m = 0;
    for (size_t i = 0; i < shell->all; i++) {
        if (shell->distances_m[i] < least_m && matches[i] != UNMATCHED)
            next_m = MAX(next_m, shell->distances_m[i]);
    }
    return next_m;
}

/* Finds the farthest shell under the ceiling, and returns the ceiling for the one within it.
 * Loudspeakers round a room each have a distance of their own, and all of those are one shell. */
static double find_shell(Shell *shell)
{
    g_autofree double *farthest_m = g_new0(double, shell->all);
    shell->farthest_m = 0;
    shell->direction_count = 0;
    for (size_t i = 0; i < shell->all; i++) {
        if (shell->distances_m[i] >= shell->ceiling_m)
            continue;
        farthest_m[shell->firsts[i]] = MAX(farthest_m[shell->firsts[i]], shell->distances_m[i]);
        shell->farthest_m = MAX(shell->farthest_m, shell->distances_m[i]);
    }
    if (shell->farthest_m == 0)
        return 0;
    const double next_m = next_shell_m(shell);
    const double least_m = (next_m > 0 ? (next_m + shell->farthest_m) / 2
                                       : MIN(NEAR_FIELD_M, MUCH_NEARER * shell->farthest_m)) -
                           ROUNDING_M;
    for (size_t i = 0; i < shell->all; i++) {
        const double distance_m = shell->distances_m[i];
        shell->is_used[i] = distance_m > least_m && distance_m < shell->ceiling_m &&
                            distance_m > farthest_m[shell->firsts[i]] - ROUNDING_M;
        shell->direction_count += farthest_m[i] > MAX(least_m, 0);
    }
    return least_m;
}

/* The farthest shell with at least half as many directions as the fullest has. */
static void choose_shell(Shell *shell)
{
    double ceilings_m[MOST_SHELLS + 1] = {INFINITY};
    size_t counts[MOST_SHELLS] = {0}, most = 0, chosen = 0;
    for (size_t i = 0; i < MOST_SHELLS && ceilings_m[i] > 0; i++) {
        shell->ceiling_m = ceilings_m[i];
        ceilings_m[i + 1] = find_shell(shell);
        counts[i] = shell->direction_count;
        most = MAX(most, counts[i]);
    }
    while (chosen + 1 < MOST_SHELLS && 2 * counts[chosen] < most)
        chosen++;
    shell->ceiling_m = ceilings_m[chosen];
    find_shell(shell);
}

void sofa_keep_farthest(Responses **responses, const double *distances_m)
{
    const size_t all = (*responses)->direction_count;
    const Direction *directions = (*responses)->directions;
    double nearest_m = INFINITY, farthest_m = 0;
    for (size_t i = 0; i < all; i++) {
        nearest_m = MIN(nearest_m, distances_m[i]);
        farthest_m = MAX(farthest_m, distances_m[i]);
    }
    if (nearest_m > farthest_m - ROUNDING_M)
        return;
    g_autofree uint32_t *firsts = directions_match(directions, all, directions, all, 1);
    g_autofree bool *is_used = g_new0(bool, all);
    Shell shell = {.directions = directions,
                   .distances_m = distances_m,
                   .firsts = firsts,
                   .all = all,
                   .is_used = is_used};
    choose_shell(&shell);
    const bool is_farthest = shell.farthest_m == farthest_m;
    if (keep(responses, is_used))
        responses_add_remark(*responses,
                             "it has several distances, and the farthest%s (%.3g m) is used; %s "
                             "measurements dropped: %zu",
                             is_farthest ? "" : " with many directions", shell.farthest_m,
                             is_farthest ? "nearer" : "other", all - (*responses)->direction_count);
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
