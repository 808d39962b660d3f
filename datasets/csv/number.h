/* Decimal numbers as people and programs write them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Number {
    double value;    /* NAN if the text does not start with a finite number */
    const char *end; /* of the number */
    bool has_mark;
} Number;

/* Reads the number that starts the text. `mark` is the decimal mark, a point or a comma. The other
 * of the two, a space or an apostrophe may part groups of three digits. The value is that of
 * strtod for up to 15 digits and a power of ten up to 22, and otherwise at most a last bit off. */
Number leading_number(const char *text, char mark);

/* The same with NAN if anything follows the number. */
Number number_alone(const char *text, char mark);

/* number_alone of `count` texts that follow one another, each after the NUL of the last. */
void numbers_in_fields(const char *text, size_t count, char mark, double *values);
