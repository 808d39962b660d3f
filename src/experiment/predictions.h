/* What a method predicts for one fold's test subjects, or for a listener from outside. */
#pragma once

#include "experiment/study.h"

/* On for the full band and the time differences at all of the cohort's directions. Off for the
 * study's own directions and the method's band, which is all that spectral distortion needs. */
extern const Setting SETTING_WHOLE;

extern const Setting SETTING_CONTRAST;

/* It is shared by counting references. */
typedef struct Predictions {
    Heads *heads; /* [listener][count] */
    Counts counts;

    /* Of uint32_t: the listeners' places in the cohort; empty for one from outside. */
    GArray *subjects;

    /* From measurements: which of the cohort's directions were measured, in order, and whether they
     * gave the time differences. */
    GArray *measured;
    bool has_measured_itds;

    /* Optional, if the directions are neither the grid's nor the cohort's: the listener there, and
     * which count, [count][direction]. */
    Head *truth;
    bool *is_scored;
} Predictions;

/* Takes the heads, and copies the split's test subjects. */
Predictions *predictions_new(Heads *heads, const Counts *counts, const Split *split);
void predictions_unref(Predictions *predictions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Predictions, predictions_unref)

/* Those of the study, method and fold in hand. */
const Predictions *predictions_in_hand(const Call *call, GError **error);

/* What was measured at their directions, for one of their subjects by its place in the cohort. Only
 * what scores them may ask. */
const Head *predictions_truth(const Call *call, const Predictions *predictions, size_t subject,
                              GError **error);

static inline bool wants_natural_contrast(Settings settings)
{
    return !settings_is_default(settings, &SETTING_CONTRAST);
}

/* Gives heads the contrast of the fold's training subjects, if the settings ask for that. They are
 * whole, or else on the grid. */
bool predictions_restore_contrast(const Call *call, const Heads *heads, GError **error);

/* Sets the time differences of a whole head from the listener's anthropometry, if the method in
 * hand uses anything of a listener. `training` is from STAGE_TRAINING_EVERYWHERE. */
void predict_itds(const Call *call, const TrainingSet *training, const Anthropometry *anthropometry,
                  const Head *head);
