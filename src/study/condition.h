/* The ways of predicting a listener's spectra from body measures. */
#pragma once

#include "study/reduction.h"
#include "study/setting.h"

/* Sets `spectra_db`, [listener, ear and direction][bin], from the fold's training subjects. */
typedef bool Predictor(const Call *call, const Fold *fold, const Anthropometry *listeners,
                       size_t count, Matrix spectra_db, GError **error);

typedef struct Condition {
    Choice choice;
    Predictor *predict;
    SpectraKind spectra;    /* what it predicts */
    const Reducer *reducer; /* NULL if it has no embedding and no network */
    unsigned ignores;       /* groups of settings */
} Condition;

/* The conditions setting has a bit for each but the last, the population mean, which always runs.
 */
enum { CONDITIONS_OF_PAPER = 0xf, CONDITION_LIMIT = 8 };

size_t condition_count(void);
size_t condition_of_mean(void);
const Condition *condition_at(size_t index);
const Choice *condition_choice(size_t index);

/* SIZE_MAX if there is none. */
size_t condition_named(const char *name);

bool condition_is_chosen(const Settings *settings, size_t index);
Task condition_task(size_t index, size_t fold);

/* Like its predictor, but for either kind of spectra. An intraconic prediction is made full with
 * the training subjects' mean average and lateral parts, since a new listener's are unknown. */
bool condition_predict(const Call *call, const Fold *fold, const Anthropometry *listeners,
                       size_t count, SpectraKind kind, Matrix spectra_db, GError **error);
