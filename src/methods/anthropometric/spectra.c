#include "methods/anthropometric/spectra.h"

#include "hrtf/decomposition.h"

static void keep_intraconic_part(const Grid *grid, Matrix spectra_db)
{
    intraconic_part(grid, spectra_db, spectra_db);
}

const Spectra SPECTRA_INTRACONIC = {
    .choice = {"intra", "Intra", "the intraconic part of the HRTFs"},
    .keep_part = keep_intraconic_part,
    .is_in_paper = true,
};

const Spectra SPECTRA_FULL = {.choice = {"full", "Full", "the full HRTFs"}, .is_in_paper = true};

static const Spectra *const KINDS[] = {&SPECTRA_INTRACONIC, &SPECTRA_FULL};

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
