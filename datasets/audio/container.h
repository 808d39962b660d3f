/* What an audio file's own headers say, where libsndfile ignores or misreads it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Container {
    bool is_cut_off;       /* it ends before the samples that it promises */
    uint32_t channel_mask; /* FLAC's tag or AIFF's bitmap, with WAV's bits; 0 if there is none */
    uint32_t layout_tag;   /* AIFF's, as Core Audio numbers them; 0 if there is none */
    bool is_from_ffmpeg;   /* known of AIFF alone */
} Container;

/* Moves the stream, which has so many bytes. An unknown format gives zeros. */
Container container_of(FILE *stream, off_t bytes);
