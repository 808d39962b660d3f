/* Texts that live for ever. Equal ones are the same pointer. */
#pragma once

/* NULL for NULL. Any thread may call it. */
const char *intern(const char *text);
