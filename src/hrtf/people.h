/* Which subjects are one person, and whose level is out of line. Heads are full band, each at its
 * own database's directions, and the subjects may come from several databases. */
#pragma once

#include "hrtf/dataset.h"
#include "hrtf/head.h"

/* Numbers the people from 0, as they first appear, and returns how many there are. Two subjects are
 * one person if their database says so or their spectra show it, whoever else is among them.
 * A mirror image counts, and so does a copy that is scaled in frequency. */
size_t people_among(const Subject *const *subjects, const Head *heads, size_t count,
                    uint32_t *people);

/* Leaves a remark on each subject that is far louder or quieter than the others of its database. */
void heads_remark_on_levels(const Subject *const *subjects, const Head *heads, size_t count);

/* Whether the spectra alone show two heads, at any directions, to be one person. */
bool heads_are_one_person(const Head *first, const Head *second);

/* A head at only the few directions that these functions look at. Within one database it gives the
 * same answers as the whole head. */
Head *people_sample_head(const Responses *responses);
