/* The languages that users write their methods in. Each function gives the command for the shell,
 * or skips the test if it is not installed. */
#pragma once

/* A Python that can import these modules, such as "numpy, scipy". */
const char *python_with(const char *modules);

const char *octave(void);

/* Runs a script, which must succeed, after `import numpy as np`. */
void run_python(const char *modules, const char *script);
