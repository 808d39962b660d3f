/* The files of the CIPIC database, and where to get them now that its own site is gone. */
#pragma once

#include "datasets/download/fetch.h"

extern const Manifest CIPIC_MANIFEST;
extern const char CIPIC_MIRROR[];
