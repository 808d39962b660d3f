/* What stands in for a view that needs data while there is none. It says what the program is, and
 * offers Learn, the download and simulated ears. */
#pragma once

#include "tui/view.h"

extern const View VIEW_WELCOME;
