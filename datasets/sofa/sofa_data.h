/* A SOFA file's impulse responses, whether it stores them as such or as transfer functions. */
#pragma once

#include "datasets/sofa/sofa_file.h"
#include "hrtf/responses.h"

typedef struct SofaData {
    SofaVariable variable; /* Data.IR, or Data.Real */
    bool is_spectra;
    size_t count;     /* of measurements */
    size_t stored;    /* samples or frequencies, for each ear in each */
    size_t first_bin; /* how many frequencies are missing below the lowest */
    size_t length;    /* of a response */
    double rate_hz;
    float fill; /* stands for a sample that was never written */
} SofaData;

/* Finds the data, checks it against the limits, and sets the file's count. */
bool sofa_data_find(SofaFile *file, SofaData *data);

/* These set the samples and the delays of responses that have the data's count and length. */
bool sofa_data_read_samples(const SofaFile *file, const SofaData *data, const Responses *responses);
bool sofa_data_read_delays(const SofaFile *file, Responses *responses);
