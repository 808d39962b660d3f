#include "hrtf/head.h"

#include "hrtf/onset.h"

#include <string.h>

Head *head_new(const Direction *directions, size_t count, size_t bins)
{
    Head *head = g_new(Head, 1);
    *head = (Head){.count = count,
                   .directions = g_memdup2(directions, count * sizeof *directions),
                   .spectra_db = matrix_new(EAR_COUNT * count, bins),
                   .itds_us = g_new0(float, count)};
    return head;
}

Head *head_of(const Responses *responses, size_t bins)
{
    Head *head = head_new(responses->directions, responses->direction_count, bins);
    head_measure(head, responses);
    return head;
}

void head_free(Head *head)
{
    g_free(head->directions);
    matrix_clear(&head->spectra_db);
    g_free(head->itds_us);
    g_free(head);
}

void head_measure(const Head *head, const Responses *responses)
{
    spectra_of(responses, head->spectra_db);
    for (size_t i = 0; i < head->count; i++)
        head->itds_us[i] = (float)itd_us(responses, i);
}

void head_assign(const Head *head, const Head *from)
{
    memcpy(head->spectra_db.data, from->spectra_db.data, matrix_bytes(head->spectra_db));
    memcpy(head->itds_us, from->itds_us, head->count * sizeof *head->itds_us);
}
