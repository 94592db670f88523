/* Decimal numbers, read quickly and without the locale. */
#ifndef SCRIM_FORMATS_NUMBER_H
#define SCRIM_FORMATS_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads the number at `at` and returns its end, or NULL when there is none. The text must end with a byte that cannot
 * continue a number. Takes C's "nan" and "inf", and Microsoft's "1.#QNAN0", "-1.#IND00" and "1.#INF". Up to 15
 * significant digits and exponents within 22 are rounded correctly; others are good to far more than a float's bits. */
const char *number_parse(const char *at, double *value);

#endif
