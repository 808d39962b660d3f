/* A person is known by the pinna's peaks and notches: terms 4 to 15 of a spectrum's cosine series
 * over the papers' band, less their mean over the directions, so that rate, level and equalization
 * do not count. Two heads are compared by the correlation of that detail, which needs no others.
 * The second is also tried mirrored and scaled in frequency, as copies that augment data are. */
#include "hrtf/people.h"

#include "hrtf/interpolation.h"
#include "hrtf/matching.h"
#include "hrtf/stretch.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { TERMS = 16, FIRST_DETAIL = 4, PROBES = 64, ENOUGH_PROBES = 24, LEAST_PROBES = 8 };

/* HUTUBS's two repeated heads correlate by 0.91 and 0.86, and no other pair in it, CIPIC or SONICOM
 * by more than 0.64. Interpolating between grids costs one head up to 0.25 against itself. */
static const double SAME_CORRELATION = 0.78, INTERPOLATED_CORRELATION = 0.7;

/* Copies may be scaled by up to 16% either way. Those chances lift two people to 0.67, so they
 * get no allowance for interpolation. */
enum { SCALES = 13, UNSCALED = SCALES / 2 };
static const double SCALE_STEP = 0.025;

/* Those figures are for real ears, whose detail is 2.2 dB deep or more. A model's is shallower and
 * has so few parameters that two people can correlate by 0.97, so only its copies are joined.
 * They are compared on each ear's own side, since a little noise swamps the shadowed ear. */
static const double REAL_DEPTH_DB = 1.9, COPY_CORRELATION = 0.98, COPY_DISTANCE_DB = 0.3;

/* In those databases nobody is more than 5.2 dB from the median. */
static const double FAR_LEVEL_DB = 6;

/* Up to PROBES of the directions in farthest-point order from straight ahead. Returns how many. */
static size_t spread_probes(const Direction *directions, size_t count, uint32_t *probes)
{
    g_autofree double *closeness = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        closeness[i] = -directions[i].x - 3;
    for (size_t found = 0; found < MIN(count, PROBES); found++) {
        uint32_t farthest = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (closeness[i] < closeness[farthest] - 1e-9)
                farthest = i;
        }
        for (size_t i = 0; i < count; i++) {
            const double cosine = direction_cosine(directions[i], directions[farthest]);
            closeness[i] = MAX(closeness[i], cosine);
        }
        closeness[farthest] = INFINITY;
        probes[found] = farthest;
    }
    return MIN(count, PROBES);
}

/* To the mirror images of up to PROBES directions. */
static Interpolation *to_mirror_images(const Direction *known, size_t known_count,
                                       const Direction *wanted, size_t count)
{
    Direction mirrored[PROBES];
    for (size_t i = 0; i < count; i++)
        mirrored[i] = (Direction){.x = wanted[i].x, .y = -wanted[i].y, .z = wanted[i].z};
    return interpolation_new(known, known_count, mirrored, count, RESAMPLING_NEIGHBOURS);
}

Head *people_sample_head(const Responses *responses)
{
    uint32_t kept[PROBES * (1 + RESAMPLING_NEIGHBOURS)];
    size_t count = spread_probes(responses->directions, responses->direction_count, kept);
    g_autofree bool *is_kept = g_new0(bool, responses->direction_count);
    Direction probes[PROBES];
    for (size_t i = 0; i < count; i++) {
        is_kept[kept[i]] = true;
        probes[i] = responses->directions[kept[i]];
    }
    g_autoptr(Interpolation) mirror =
        to_mirror_images(responses->directions, responses->direction_count, probes, count);
    for (size_t i = 0; i < mirror->count * mirror->neighbours; i++) {
        const uint32_t direction = ranked_index(mirror->terms[i]);
        if (!is_kept[direction] && ranked_value(mirror->terms[i]) > 0) {
            is_kept[direction] = true;
            kept[count++] = direction;
        }
    }
    g_autoptr(Responses) sample = responses_select(responses, kept, count);
    return head_of(sample, FULL_BINS);
}

/* Where heads on two grids are compared. */
typedef struct Probes {
    size_t count;
    Direction directions[PROBES];
    bool are_interpolated;
} Probes;

static int from_right_to_left(const void *a, const void *b)
{
    const Direction *first = a, *second = b;
    return (first->y > second->y) - (first->y < second->y);
}

/* Those of the sparser grid's directions that come closest to the other's. */
static Probes probes_between(const Head *first, const Head *second)
{
    static const double tolerances_deg[] = {DATASET_TOLERANCE_DEG, 3, 6, 12};
    const Head *sparse = first->count <= second->count ? first : second;
    const Head *dense = sparse == first ? second : first;
    g_autofree uint32_t *nearest =
        directions_match(dense->directions, dense->count, sparse->directions, sparse->count, 180);
    g_autofree Direction *shared = g_new(Direction, sparse->count);
    Probes probes = {0};
    size_t count = 0;
    for (size_t step = 0;
         step < G_N_ELEMENTS(tolerances_deg) && count < MIN(sparse->count, ENOUGH_PROBES); step++) {
        const double least_cosine = cos(tolerances_deg[step] * G_PI / 180);
        const size_t before = count;
        count = 0;
        for (size_t i = 0; i < sparse->count; i++) {
            if (nearest[i] != UNMATCHED &&
                direction_cosine(sparse->directions[i], dense->directions[nearest[i]]) >=
                    least_cosine)
                shared[count++] = sparse->directions[i];
        }
        probes.are_interpolated |= step > 0 && count > before;
    }
    uint32_t chosen[PROBES];
    probes.count = spread_probes(shared, count, chosen);
    for (size_t i = 0; i < probes.count; i++)
        probes.directions[i] = shared[chosen[i]];
    qsort(probes.directions, probes.count, sizeof(Direction), from_right_to_left);
    return probes;
}

typedef struct Terms {
    Matrix values_db;    /* [term][ear and probe] */
    double detail_power; /* the sum of the squares of the detail's terms */
    double depth_db;     /* the detail's RMS, were each term as strong as their geometric mean */
} Terms;

/* What a head is recognized by. */
typedef struct Print {
    Terms all_round, own_side;
} Print;

static void print_clear(void *data)
{
    Print *print = data;
    matrix_clear(&print->all_round.values_db);
    matrix_clear(&print->own_side.values_db);
}

/* [scale and term][bin of the full band]: the terms of a spectrum that is first scaled in
 * frequency. Their squares add up to its mean square. */
static Matrix cosine_bases(void)
{
    const Matrix bases = matrix_new((size_t)SCALES * TERMS, FULL_BINS);
    const size_t first = spectrum_first_bin(PAPER_BINS) - spectrum_first_bin(FULL_BINS);
    for (size_t scale = 0; scale < SCALES; scale++) {
        const Stretch stretch = stretch_by(SCALE_STEP * ((double)scale - UNSCALED), FULL_BINS);
        for (size_t i = 0; i < (size_t)TERMS * PAPER_BINS; i++) {
            const size_t term = i / PAPER_BINS, bin = i % PAPER_BINS;
            const float weight =
                (float)((term == 0 ? 1 : G_SQRT2) / PAPER_BINS *
                        cos(G_PI * (double)term * ((double)bin + 0.5) / PAPER_BINS));
            float *pair = matrix_row(bases, scale * TERMS + term) + stretch.below[first + bin];
            pair[0] += weight * (1 - stretch.share[first + bin]);
            pair[1] += weight * stretch.share[first + bin];
        }
    }
    return bases;
}

/* Of `count` columns of `raw_db`, [term][ear and probe], around its middle. */
static Terms terms_of(Matrix raw_db, size_t count)
{
    Terms terms = {.values_db = matrix_new(TERMS, count)};
    const size_t left_count = count / EAR_COUNT;
    double mean_log_power = 0;
    for (size_t term = 0; term < TERMS; term++) {
        float *row =
            memcpy(matrix_row(terms.values_db, term),
                   matrix_row(raw_db, term) + (raw_db.cols - count) / 2, count * sizeof(float));
        row_remove_mean(row, left_count);
        row_remove_mean(row + left_count, left_count);
        if (term < FIRST_DETAIL)
            continue;
        float power = 0;
#pragma omp simd reduction(+ : power)
        for (size_t i = 0; i < count; i++)
            power += row[i] * row[i];
        terms.detail_power += power;
        mean_log_power += log(power / (double)count) / (TERMS - FIRST_DETAIL);
    }
    terms.depth_db = sqrt((TERMS - FIRST_DETAIL) * exp(mean_log_power));
    return terms;
}

/* Adds a Print for each scale in `bases`. Probes run from right to left, so the left ear's last and
 * the right ear's first are adjacent. */
static void add_prints(GArray *prints, const Head *head, const Interpolation *to_probes,
                       bool swaps_ears, Matrix bases)
{
    const size_t count = to_probes->count, near = count < LEAST_PROBES ? count : count / 2;
    g_auto(Matrix) spectra_db = matrix_new(EAR_COUNT * count, FULL_BINS),
                   raw_db = matrix_new(bases.rows, EAR_COUNT * count);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(to_probes, head_ear(head, swaps_ears ? 1 - ear : ear),
                            matrix_rows(spectra_db, ear * count, count));
    matrix_multiply(PRODUCT_A_BT, 1, bases, spectra_db, 0, raw_db);
    for (size_t row = 0; row < bases.rows; row += TERMS) {
        const Matrix own_db = matrix_rows(raw_db, row, TERMS);
        const Print print = {.all_round = terms_of(own_db, EAR_COUNT * count),
                             .own_side = terms_of(own_db, EAR_COUNT * near)};
        g_array_append_val(prints, print);
    }
}

static GArray *prints_new(void)
{
    GArray *prints = g_array_new(false, false, sizeof(Print));
    g_array_set_clear_func(prints, print_clear);
    return prints;
}

static Interpolation *to_probes_from(const Head *head, const Probes *probes)
{
    return interpolation_new(head->directions, head->count, probes->directions, probes->count,
                             RESAMPLING_NEIGHBOURS);
}

KERNEL static double terms_distance(const Terms *a, const Terms *b, size_t first)
{
    return squared_distance(matrix_row(a->values_db, first), matrix_row(b->values_db, first),
                            (TERMS - first) * a->values_db.stride);
}

static double detail_correlation(const Terms *a, const Terms *b)
{
    return (a->detail_power + b->detail_power - terms_distance(a, b, FIRST_DETAIL)) /
           (2 * sqrt(a->detail_power * b->detail_power));
}

static bool prints_agree(const Print *a, const Print *b, const Probes *probes, bool is_altered)
{
    const double least =
        probes->are_interpolated && !is_altered ? INTERPOLATED_CORRELATION : SAME_CORRELATION;
    if (probes->count >= LEAST_PROBES &&
        MAX(a->all_round.depth_db, b->all_round.depth_db) >= REAL_DEPTH_DB)
        return detail_correlation(&a->all_round, &b->all_round) >= least;
    const Terms *first = &a->own_side, *second = &b->own_side;
    return detail_correlation(first, second) >= COPY_CORRELATION &&
           sqrt(terms_distance(first, second, 0) / (double)first->values_db.cols) <=
               COPY_DISTANCE_DB;
}

/* `variants` has another head's prints at each scale, and then those of its mirror image. */
static bool any_agrees(const Print *print, const GArray *variants, const Probes *probes)
{
    for (size_t i = 0; i < variants->len; i++) {
        if (prints_agree(print, &g_array_index(variants, Print, i), probes, i != UNSCALED))
            return true;
    }
    return false;
}

/* `firsts` holds, for each head, the first that is the same person. */
static void join(uint32_t *firsts, size_t count, size_t a, size_t b)
{
    const uint32_t kept = MIN(firsts[a], firsts[b]), dropped = MAX(firsts[a], firsts[b]);
    for (size_t i = dropped; kept != dropped && i < count; i++) {
        if (firsts[i] == dropped)
            firsts[i] = kept;
    }
}

/* Each group lists heads with the same directions. They may be the same group. */
static void join_by_spectra(const Head *heads, size_t count, const GArray *ours,
                            const GArray *theirs, uint32_t *firsts)
{
    const uint32_t *our_heads = (const void *)ours->data, *their_heads = (const void *)theirs->data;
    const Probes probes = probes_between(&heads[our_heads[0]], &heads[their_heads[0]]);
    if (probes.count < 2)
        return;
    const Head *other = &heads[their_heads[0]];
    g_autoptr(Interpolation) from_ours = to_probes_from(&heads[our_heads[0]], &probes),
                             from_theirs = to_probes_from(other, &probes),
                             mirror = to_mirror_images(other->directions, other->count,
                                                       probes.directions, probes.count);
    g_auto(Matrix) bases = cosine_bases();
    g_autoptr(GArray) prints = prints_new();
    for (size_t i = 0; i < ours->len; i++)
        add_prints(prints, &heads[our_heads[i]], from_ours, false,
                   matrix_rows(bases, (size_t)UNSCALED * TERMS, TERMS));
    for (size_t j = 0; j < theirs->len; j++) {
        g_autoptr(GArray) variants = prints_new();
        add_prints(variants, &heads[their_heads[j]], from_theirs, false, bases);
        add_prints(variants, &heads[their_heads[j]], mirror, true, bases);
        for (size_t i = 0; i < (ours == theirs ? j : ours->len); i++) {
            if (any_agrees(&g_array_index(prints, Print, i), variants, &probes))
                join(firsts, count, our_heads[i], their_heads[j]);
        }
    }
}

static GArray *group_of(uint32_t member)
{
    GArray *group = g_array_new(false, false, sizeof member);
    return g_array_append_val(group, member);
}

bool heads_are_one_person(const Head *first, const Head *second)
{
    uint32_t firsts[] = {0, 1};
    g_autoptr(GArray) ours = group_of(0), theirs = group_of(1);
    join_by_spectra((const Head[]){*first, *second}, 2, ours, theirs, firsts);
    return firsts[1] == 0;
}

static const Dataset *group_dataset(const Subject *const *subjects, const GArray *group)
{
    return subjects[g_array_index(group, uint32_t, 0)]->dataset;
}

/* For each database, an array of the places of its subjects. */
static GPtrArray *groups_by_dataset(const Subject *const *subjects, size_t count)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < count; i++) {
        size_t group = 0;
        while (group < groups->len &&
               group_dataset(subjects, groups->pdata[group]) != subjects[i]->dataset)
            group++;
        if (group < groups->len)
            g_array_append_val(groups->pdata[group], i);
        else
            g_ptr_array_add(groups, group_of(i));
    }
    return groups;
}

size_t people_among(const Subject *const *subjects, const Head *heads, size_t count,
                    uint32_t *people)
{
    g_autofree uint32_t *firsts = g_new0(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        while (subjects[firsts[i]]->dataset != subjects[i]->dataset ||
               subjects[firsts[i]]->person != subjects[i]->person)
            firsts[i]++;
    }
    g_autoptr(GPtrArray) groups = groups_by_dataset(subjects, count);
    for (size_t i = 0; i < groups->len; i++) {
        /* The simulated cohort draws each subject afresh. */
        const bool are_distinct = group_dataset(subjects, groups->pdata[i])->is_simulated;
        for (size_t j = are_distinct ? i + 1 : i; j < groups->len; j++)
            join_by_spectra(heads, count, groups->pdata[i], groups->pdata[j], firsts);
    }
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        people[i] = firsts[i] < i ? people[firsts[i]] : found++;
    return found;
}

static double level_at(const Head *head, const uint32_t *probes, size_t count)
{
    const Matrix band = spectra_in_band(head->spectra_db, PAPER_BINS);
    double sum_db = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t bin = 0; bin < PAPER_BINS; bin++)
                sum_db += matrix_row(band, ear * head->count + probes[i])[bin];
        }
    }
    return sum_db / (double)(EAR_COUNT * count * PAPER_BINS);
}

static void remark_on_group(const Subject *const *subjects, const Head *heads, const GArray *group)
{
    const uint32_t *members = (const void *)group->data;
    uint32_t probes[PROBES];
    const size_t count =
        spread_probes(heads[members[0]].directions, heads[members[0]].count, probes);
    g_autofree double *levels_db = g_new0(double, group->len);
    for (size_t i = 0; i < group->len; i++)
        levels_db[i] = level_at(&heads[members[i]], probes, count);
    g_autofree double *sorted_db = g_memdup2(levels_db, group->len * sizeof *levels_db);
    const double median_db = gsl_stats_median(sorted_db, 1, group->len);
    for (size_t i = 0; i < group->len; i++) {
        const double excess_db = levels_db[i] - (group->len == 2 ? levels_db[1 - i] : median_db);
        if (fabs(excess_db) > FAR_LEVEL_DB) {
            g_autofree char *remark =
                g_strdup_printf("its level is %.0f dB %s the others'", fabs(excess_db),
                                excess_db > 0 ? "above" : "below");
            subject_add_remark(subjects[members[i]], remark);
        }
    }
}

void heads_remark_on_levels(const Subject *const *subjects, const Head *heads, size_t count)
{
    g_autoptr(GPtrArray) groups = groups_by_dataset(subjects, count);
    for (size_t i = 0; i < groups->len; i++)
        remark_on_group(subjects, heads, groups->pdata[i]);
}
