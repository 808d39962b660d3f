/* From spectra and time differences to impulse responses. */
#pragma once

#include "base/work.h"
#include "hrtf/head.h"

/* At 44.1 kHz. At a higher rate the responses last as long. */
enum { SYNTHESIS_LENGTH = SPECTRUM_TRANSFORM };

/* Minimum-phase responses with the head's spectra, at its level, delayed so that itds_of gives its
 * time differences. Unless `bass_us` is NAN, the phase of the bass has that time difference at the
 * left; see bass.h. The rate is 44100 or more. Fails only if cancelled. */
Responses *synthesize(const Head *head, double bass_us, double rate_hz, const Work *work,
                      GError **error);
