/* From a head to a SOFA file that plays. */
#pragma once

#include "audio/sphere.h"
#include "base/work.h"
#include "hrtf/dataset.h"

typedef struct Delivery {
    double rate_hz;
    bool is_on_sphere, is_equalized;
    const char *method, *path;
} Delivery;

typedef struct Receipt {
    size_t directions;
    double sd_db; /* between the responses written and the spectra that they were made from */
} Receipt;

/* datasets/delivery.h takes the place of this file. */
#define deliver deliver_from_dataset
bool deliver(const Dataset *dataset, const Head *head, const Delivery *delivery, const Work *work,
             Receipt *receipt, GError **error);
