/* Sound output through libpulse, which PipeWire serves too. The server is contacted for each sound
 * and never started, and it holds only a moment of the sound. So that stops with the process. */
#pragma once

#include "base/work.h"
#include "datasets/audio/clip.h"

/* Returns when the clip has been heard. Cancelling stops it at once, and so does being suspended.
 * Fails with ERROR_OUTPUT if there is no sound server, or the build has no libpulse. */
bool playback_play(const Clip *clip, const Work *work, GError **error);
