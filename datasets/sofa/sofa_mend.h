/* Putting right what real SOFA files get wrong. Each function adds to the remark if it acts. */
#pragma once

#include "hrtf/responses.h"

/* Fill values after a response has died away, or in place of a whole one, become silence. Any other
 * fails, naming `source`. */
bool sofa_mend_fills(Responses *responses, float fill, const char *source, GError **error);

/* Responses that begin at the end of their samples, and go on at the start, are all turned by the
 * same amount, which keeps their time differences. */
void sofa_mend_wrapping(Responses *responses);

/* Where sources on the left are louder on the right, exchanges the ears if the file lists the right
 * one first, and negates the azimuths if not. */
void sofa_mend_sides(Responses *responses, bool lists_right_first);

/* For responses that were made from Mesh2HRTF's transfer functions, and so run backwards in time.
 */
void sofa_mend_conjugation(Responses *responses);

/* Only remarks, if the louder ear is the later one. The file does not show which cue is wrong. */
void sofa_check_cues(Responses *responses);
