/* Interaural time differences from responses, in microseconds, stored delays included. They are
 * positive when the left ear is later, for a source on the right. */
#pragma once

#include "hrtf/responses.h"

/* Sets one for each direction. */
void itds_of(const Responses *responses, float *itds_us);

/* For one direction at a time. A meter is dear to make and belongs to one thread. It reads the
 * responses as they are at each call, so they must outlive it. */
typedef struct ItdMeter ItdMeter;

ItdMeter *itd_meter_new(const Responses *responses);
void itd_meter_free(ItdMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItdMeter, itd_meter_free)

double itd_meter_read_us(const ItdMeter *meter, size_t direction);
