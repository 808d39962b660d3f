/* What a sweep found: each method of each cell against the mean or against a reference, by
 * paired t-tests with Holm's correction. The results may be incomplete. */
#pragma once

#include "experiment/result.h"

/* It owns nothing. */
typedef struct Sweep {
    const Study *study;
    const GArray *cells;      /* of Settings: all, finished or not */
    const GPtrArray *results; /* of the first so many cells; any may be NULL or partial */
    const Result *reference;  /* optional: a cell or any other run, to test against */
} Sweep;

/* One method of one cell, at one count, by one quantity. */
typedef struct Entry {
    size_t cell;
    Settings settings;
    const Result *result;
    Row row;
    Estimate value;

    /* The cell's mean, or else the reference's row: the same method if it has that, and otherwise
     * its best. The difference from it is NAN for the mean itself, or if the row is lacking. */
    Row against;
    Estimate difference;
    double p_holm;
    bool is_repeat; /* of an entry whose cell differs only in what cannot affect the method */
} Entry;

/* A new array of Entry, in the order of the cells. Holm's family is all of them but the mean's and
 * the repeats, and allows for the cells that are still to come. */
GArray *sweep_entries(const Sweep *sweep, const Quantity *quantity);

/* Those that have a figure, the best first, without repeats. The mean's are among them only if it
 * ran alone. */
GArray *sweep_ranking(const Sweep *sweep, const Quantity *quantity);

bool entry_is_mean(const Entry *entry);

/* False if the entry would be the same with any value of the setting. */
bool entry_depends_on(const Entry *entry, const Setting *setting);

size_t sweep_finished_cells(const Sweep *sweep);

/* The names of the tested databases, with commas between. Free with g_free. */
char *sweep_sources(const Sweep *sweep);

/* Whether any cell is. */
bool sweep_is_leaked(const Sweep *sweep);

/* Directional SD if any cell is tested on another database, and otherwise SD. */
const Quantity *sweep_leading_quantity(const Sweep *sweep);

/* A new array of the Quantity to rank by: the errors of the scores that any cell chose, with the
 * leading quantity in the place of SD. */
GPtrArray *sweep_quantities(const Sweep *sweep);

/* A new array of the Setting in which cells differ, less the methods, counts and scores. */
GPtrArray *sweep_varied(const Sweep *sweep);

/* A new array of the Settings of saved results, as the cells of a sweep. Copies of one database
 * get one name, wherever they lay. */
GArray *sweep_cells_of(const GPtrArray *results);
