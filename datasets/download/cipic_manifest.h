/* Where to get the CIPIC database now that its own site is gone. */
#pragma once

extern const char CIPIC_MIRROR[];
