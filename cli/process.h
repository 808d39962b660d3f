/* The process as a whole: how it starts, and how it ends when it cannot go on. */
#pragma once

/* Call it first. From then on, a signal that ends the process leaves no draft behind and shows in
 * the exit status, and running out of memory is a message and status 1. */
void process_prepare(void);
