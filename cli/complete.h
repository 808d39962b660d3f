/* What the shell can offer for a word of a command line. */
#pragma once

#define COMPLETE_OPTION "--complete"

/* `words` are those after the program's name, ending with the one being typed and then NULL. It
 * prints what else suits the place, which is files, folders or nothing, and then a word a line. */
void complete(char *const *words);
