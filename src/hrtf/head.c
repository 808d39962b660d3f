#include "hrtf/head.h"

#include "hrtf/decibels.h"
#include "hrtf/itd.h"

#include <math.h>
#include <string.h>

Head *head_new(const Direction *directions, size_t count, size_t bins)
{
    Head *head = g_new(Head, 1);
    *head = (Head){.count = count,
                   .directions = g_memdup2(directions, count * sizeof *directions),
                   .spectra_db = matrix_new(EAR_COUNT * count, bins),
                   .itds_us = g_new0(float, count),
                   .outer_ilds_db = g_new0(float, count)};
    return head;
}

Head *head_of(const Responses *responses, size_t bins)
{
    Head *head = head_new(responses->directions, responses->direction_count, bins);
    head_feature(head, responses);
    return head;
}

void head_free(Head *head)
{
    g_free(head->directions);
    matrix_clear(&head->spectra_db);
    g_free(head->itds_us);
    g_free(head->outer_ilds_db);
    g_free(head);
}

KERNEL static double energy_in_band(const float *spectrum_db, size_t bins)
{
    Vec sum = {0};
    size_t bin = 0;
    for (; bin + VEC_LANES <= bins; bin += VEC_LANES)
        sum += power_of(vec_load(spectrum_db + bin));
    for (; bin < bins; bin++)
        sum[0] += power_of(vec_all(spectrum_db[bin]))[0];
    return vec_sum(sum);
}

static double ratio_in_band(const Head *head, size_t direction)
{
    const size_t bins = head->spectra_db.cols;
    return energy_in_band(head_spectrum(head, EAR_LEFT, direction), bins) /
           energy_in_band(head_spectrum(head, EAR_RIGHT, direction), bins);
}

void head_feature(const Head *head, const Responses *responses)
{
    spectra_of(responses, head->spectra_db);
    itds_of(responses, head->itds_us);
    if (!head->outer_ilds_db)
        return;
    for (size_t i = 0; i < head->count; i++) {
        const double whole_ratio =
            responses_energy(responses, EAR_LEFT, i) / responses_energy(responses, EAR_RIGHT, i);
        head->outer_ilds_db[i] = (float)(10 * log10(whole_ratio / ratio_in_band(head, i)));
    }
}

static float outer_ild_db(const Head *head, size_t direction)
{
    return head->outer_ilds_db ? head->outer_ilds_db[direction] : 0;
}

void head_assign(const Head *head, const Head *from)
{
    memcpy(head->spectra_db.data, from->spectra_db.data, matrix_bytes(head->spectra_db));
    memcpy(head->itds_us, from->itds_us, head->count * sizeof *head->itds_us);
    for (size_t i = 0; head->outer_ilds_db && i < head->count; i++)
        head->outer_ilds_db[i] = outer_ild_db(from, i);
}

Head *head_copy(const Head *head)
{
    Head *copy = head_new(head->directions, head->count, head->spectra_db.cols);
    head_assign(copy, head);
    return copy;
}

Head *head_select(const Head *head, const uint32_t *directions, size_t count)
{
    g_autofree Direction *places = g_new(Direction, count);
    for (size_t i = 0; i < count; i++)
        places[i] = head->directions[directions[i]];
    Head *part = head_new(places, count, head->spectra_db.cols);
    for (size_t i = 0; i < count; i++) {
        part->itds_us[i] = head->itds_us[directions[i]];
        part->outer_ilds_db[i] = outer_ild_db(head, directions[i]);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(head_spectrum(part, ear, i), head_spectrum(head, ear, directions[i]),
                   head->spectra_db.cols * sizeof(float));
    }
    return part;
}

double head_ild_db(const Head *head, size_t direction)
{
    return 10 * log10(ratio_in_band(head, direction)) + outer_ild_db(head, direction);
}

KERNEL void head_mean_spectrum(const Head *head, Ear ear, float *mean_db)
{
    const size_t bins = head->spectra_db.cols;
    memset(mean_db, 0, bins * sizeof *mean_db);
    for (size_t direction = 0; direction < head->count; direction++) {
        const float *spectrum_db = head_spectrum(head, ear, direction);
        for (size_t bin = 0; bin < bins; bin++)
            mean_db[bin] += spectrum_db[bin];
    }
    for (size_t bin = 0; bin < bins; bin++)
        mean_db[bin] /= (float)head->count;
}
