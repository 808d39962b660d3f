/* Structures that live for ever, as interned texts do. Equal ones are the same pointer. */
#pragma once

#include <stddef.h>

/* They are compared as bytes, so any padding must be zero. Any thread may call it. */
const void *intern_value(const void *value, size_t size);
