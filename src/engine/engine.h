/* The worker threads and the stage cache for one dataset. The screen and the batch commands both
 * start their runs here. */
#pragma once

#include "engine/stage.h"

/* `threads` of 0 means one a core. Up to `spare_bytes` of values that no run needs are kept for
 * later ones. The dataset must outlive the engine. */
Engine *engine_new(const Dataset *dataset, size_t threads, size_t spare_bytes);

/* Free its runs first. Waits for cancelled work to stop. */
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

const Dataset *engine_dataset(const Engine *engine);
Pool *engine_pool(const Engine *engine);

/* A descriptor that becomes readable when any run makes progress, until engine_acknowledge. */
int engine_descriptor(const Engine *engine);
void engine_acknowledge(Engine *engine);

/* What to keep between runs where settings change: 600 MB, or a quarter of the free memory. */
size_t engine_spare_bytes(void);
