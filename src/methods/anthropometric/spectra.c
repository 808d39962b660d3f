#include "methods/anthropometric/spectra.h"

#include "hrtf/decomposition.h"

static void keep_intraconic_part(const Grid *grid, Matrix spectra_db)
{
    intraconic_part(grid, spectra_db, spectra_db);
}

static void remove_average(const Grid *grid, Matrix spectra_db)
{
    g_auto(Matrix) average_db = matrix_new(1, spectra_db.cols);
    for (size_t first = 0; first < spectra_db.rows; first += grid_size(grid)) {
        const Matrix ear_db = matrix_rows(spectra_db, first, grid_size(grid));
        average_part(ear_db, average_db.data);
        for (size_t row = 0; row < ear_db.rows; row++)
            row_add(matrix_row(ear_db, row), -1, average_db.data, ear_db.stride);
    }
}

const Spectra SPECTRA_INTRACONIC = {
    .choice = {"intra", "Intra", "the intraconic part of the HRTFs"},
    .keep_part = keep_intraconic_part,
    .is_in_paper = true,
};

const Spectra SPECTRA_FULL = {.choice = {"full", "Full", "the full HRTFs"}, .is_in_paper = true};

/* Directional transfer functions (Middlebrooks and Green 1990). */
static const Spectra SPECTRA_DTF = {
    .choice = {"dtf", "DTF", "the HRTFs minus each ear's mean over directions"},
    .keep_part = remove_average,
};

static const Spectra *const KINDS[] = {&SPECTRA_INTRACONIC, &SPECTRA_FULL, &SPECTRA_DTF};

const Spectra *spectra_at(size_t index)
{
    return index < G_N_ELEMENTS(KINDS) ? KINDS[index] : NULL;
}

static const Choice *spectra_choice(size_t index)
{
    return spectra_at(index) ? &KINDS[index]->choice : NULL;
}

const Setting SETTING_SPECTRA = {
    .name = "spectra", .kind = &KIND_CHOICE, .initial = "full", .choice = spectra_choice};

const Spectra *spectra_in_hand(Settings settings)
{
    return spectra_at(settings_choice(settings, &SETTING_SPECTRA));
}
