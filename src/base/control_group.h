/* The limits that Linux's control groups, version 1 or 2, put on this process. A limit may sit on
 * any ancestor of its group, as a batch scheduler's does. `root` is the folder that holds proc and
 * sys. Both are SIZE_MAX where there is no limit. */
#pragma once

#include <stddef.h>

/* The bytes that it can still take. */
size_t control_group_room(const char *root);

/* The processors that its quota of time can keep busy, rounded up. */
size_t control_group_processors(const char *root);

/* The number after `label` in one of the kernel's status files; `otherwise` if there is none. */
size_t kernel_figure(const char *folder, const char *name, const char *label, size_t otherwise);
