/* Audio files in tests. */
#pragma once

#include "tests/support/test.h"

/* The start of a command. ffmpeg can hang on a bad set, deaf to gentler signals. */
#define FFMPEG "timeout -s KILL 120 ffmpeg -nostdin -y -v error"

/* [frame][channel], with no padding. */
Matrix read_audio(const char *path);

/* Over all channels. */
double audio_energy(Matrix frames);
double audio_peak(Matrix frames);
