/* A person is known by the pinna's peaks and notches: terms 4 to 15 of a spectrum's cosine series
 * over the papers' band, less their mean over the directions, so that rate, level and equalization
 * do not count. Two heads are compared by the correlation of that detail, which needs no others. */
#include "hrtf/people.h"

#include "hrtf/interpolation.h"
#include "hrtf/matching.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { TERMS = 16, FIRST_DETAIL = 4, PROBES = 64, ENOUGH_PROBES = 24, LEAST_PROBES = 8 };

/* HUTUBS's two repeated heads correlate by 0.91 and 0.86, and no other pair in it, CIPIC or SONICOM
 * by more than 0.64. Interpolating between grids costs one head up to 0.25 against itself. */
static const double SAME_CORRELATION = 0.78, INTERPOLATED_CORRELATION = 0.7;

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

Head *people_sample_head(const Responses *responses)
{
    uint32_t probes[PROBES];
    const size_t count = spread_probes(responses->directions, responses->direction_count, probes);
    g_autoptr(Responses) sample = responses_select(responses, probes, count);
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

/* [term][bin], scaled so that the squares of the terms add up to a spectrum's mean square. */
static Matrix cosine_basis(void)
{
    const Matrix basis = matrix_new(TERMS, PAPER_BINS);
    for (size_t term = 0; term < TERMS; term++) {
        const double scale = (term == 0 ? 1 : G_SQRT2) / PAPER_BINS;
        for (size_t bin = 0; bin < PAPER_BINS; bin++)
            matrix_row(basis, term)[bin] =
                (float)(scale * cos(G_PI * (double)term * ((double)bin + 0.5) / PAPER_BINS));
    }
    return basis;
}

/* The first `left_count` spectra are the left ear's. */
static Terms terms_of(Matrix spectra_db, size_t left_count, Matrix basis)
{
    Terms terms = {.values_db = matrix_new(TERMS, spectra_db.rows)};
    matrix_multiply(PRODUCT_A_BT, 1, basis, spectra_in_band(spectra_db, PAPER_BINS), 0,
                    terms.values_db);
    double mean_log_power = 0;
    for (size_t term = 0; term < TERMS; term++) {
        float *row = matrix_row(terms.values_db, term);
        row_remove_mean(row, left_count);
        row_remove_mean(row + left_count, spectra_db.rows - left_count);
        if (term < FIRST_DETAIL)
            continue;
        double power = 0;
        for (size_t i = 0; i < spectra_db.rows; i++)
            power += row[i] * row[i];
        terms.detail_power += power;
        mean_log_power += log(power / (double)spectra_db.rows) / (TERMS - FIRST_DETAIL);
    }
    terms.depth_db = sqrt((TERMS - FIRST_DETAIL) * exp(mean_log_power));
    return terms;
}

/* Probes run from right to left, so the left ear's last and the right ear's first are adjacent. */
static Print print_of(const Head *head, const Interpolation *to_probes, Matrix basis)
{
    const size_t count = to_probes->count;
    g_auto(Matrix) spectra_db = matrix_new(EAR_COUNT * count, head->spectra_db.cols);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        interpolation_apply(to_probes, head_ear(head, ear),
                            matrix_rows(spectra_db, ear * count, count));
    const size_t near = count < LEAST_PROBES ? count : count / 2;
    return (Print){
        .all_round = terms_of(spectra_db, count, basis),
        .own_side = terms_of(matrix_rows(spectra_db, count - near, EAR_COUNT * near), near, basis)};
}

/* Of Print, for the heads that `members` lists, which share their directions. */
static GArray *prints_of(const Head *heads, const GArray *members, const Probes *probes)
{
    const Head *first = &heads[g_array_index(members, uint32_t, 0)];
    g_autoptr(Interpolation) to_probes = interpolation_new(
        first->directions, first->count, probes->directions, probes->count, RESAMPLING_NEIGHBOURS);
    g_auto(Matrix) basis = cosine_basis();
    GArray *prints = g_array_new(false, false, sizeof(Print));
    g_array_set_clear_func(prints, print_clear);
    for (size_t i = 0; i < members->len; i++) {
        const Print print = print_of(&heads[g_array_index(members, uint32_t, i)], to_probes, basis);
        g_array_append_val(prints, print);
    }
    return prints;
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

static bool prints_agree(const Print *a, const Print *b, const Probes *probes)
{
    if (probes->count >= LEAST_PROBES &&
        MAX(a->all_round.depth_db, b->all_round.depth_db) >= REAL_DEPTH_DB)
        return detail_correlation(&a->all_round, &b->all_round) >=
               (probes->are_interpolated ? INTERPOLATED_CORRELATION : SAME_CORRELATION);
    const Terms *first = &a->own_side, *second = &b->own_side;
    return detail_correlation(first, second) >= COPY_CORRELATION &&
           sqrt(terms_distance(first, second, 0) / (double)first->values_db.cols) <=
               COPY_DISTANCE_DB;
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
    g_autoptr(GArray) our_prints = prints_of(heads, ours, &probes);
    g_autoptr(GArray) their_prints =
        ours == theirs ? g_array_ref(our_prints) : prints_of(heads, theirs, &probes);
    for (size_t i = 0; i < ours->len; i++) {
        for (size_t j = ours == theirs ? i + 1 : 0; j < theirs->len; j++) {
            if (prints_agree(&g_array_index(our_prints, Print, i),
                             &g_array_index(their_prints, Print, j), &probes))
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
