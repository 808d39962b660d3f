/* Putting off the end that Ctrl-C brings, until what is finished has been printed. */
#pragma once

#include "engine/engine.h"

/* From now on it only signals the engine. */
void interruption_defer(Engine *engine);
void interruption_stop_deferring(void);

bool interruption_has_come(void);

/* Ends the program as Ctrl-C does, if one has come. */
void interruption_obey(void);
