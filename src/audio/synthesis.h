/* From spectra and time differences to impulse responses. */
#pragma once

#include "audio/sphere.h"
#include "base/work.h"

enum { SYNTHESIS_LENGTH = 512 };

/* Full-band minimum-phase responses, each delayed so that their onsets differ by the time
 * difference. The level is lowered until no frequency from any direction is amplified. Fails only
 * if cancelled. */
Responses *synthesize(const Head *head, double rate_hz, const Work *work, GError **error);
