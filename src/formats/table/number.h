/* Numbers as text, quickly and whatever the locale. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* The most that throng_number_put writes. */
enum {
    THRONG_NUMBER_SIZE = 32
};

/* Writes `value` with 0 to 9 decimals, or nothing if it is not finite, and then `after`. Returns the new end; there
 * is no terminating zero. */
char *throng_number_put(char *to, double value, int decimals, char after);
/* The same, to a file. */
void throng_number_write(FILE *file, double value, int decimals, char after);

/* Reads a finite number that is all of `text`. `mark` becomes its decimal point or comma, or 0 if it has none.
 * Apostrophes and no-break spaces may part its thousands. */
bool throng_number_parse(const char *text, double *value, char *mark);
