#include "formats/number.h"

#include <math.h>

#include "base/ascii.h"
#include "base/util.h"

enum { EXACT_POWERS = 22, LARGEST_EXPONENT = 400 };
static const uint64_t room_for_digit = UINT64_MAX / 10 - 1;

/* "nan", "nan(ind)", "inf" or "infinity" as a whole word. */
static const char *parse_c_special(const char *at, double *value) {
    static const char *const words[] = {"nan(ind)", "nan(snan)", "nan", "infinity", "inf"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *end = ascii_after_prefix(at, words[i]);
        if (end && !ascii_is_letter(*end) && *end != '_') {
            *value = words[i][0] == 'n' ? NAN : INFINITY;
            return end;
        }
    }
    return NULL;
}

/* What follows "1.#". Printing with few decimals rounds the letters too, as in "1.#J". */
static const char *parse_microsoft_special(const char *at, double *value) {
    *value = ascii_after_prefix(at, "inf") || ascii_after_prefix(at, "io") ? INFINITY : NAN;
    while (ascii_is_letter(*at) || ascii_is_digit(*at) || *at == '+')
        at++;
    return at;
}

static const char *parse_exponent(const char *at, int64_t *exponent) {
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!ascii_is_digit(*digits))
        return at;
    int64_t value = 0;
    for (; ascii_is_digit(*digits); digits++)
        value = MIN(value * 10 + (*digits - '0'), INT32_MAX);
    *exponent += at[1] == '-' ? -value : value;
    return digits;
}

static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double scale(double value, int64_t exponent) {
    exponent = CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    for (; exponent < -EXACT_POWERS; exponent += EXACT_POWERS)
        value /= powers[EXACT_POWERS];
    for (; exponent > EXACT_POWERS; exponent -= EXACT_POWERS)
        value *= powers[EXACT_POWERS];
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

static inline const char *parse_magnitude(const char *at, double *value) {
    if (!ascii_is_digit(at[0]) && !(at[0] == '.' && ascii_is_digit(at[1])))
        return parse_c_special(at, value);
    uint64_t digits = 0;
    int64_t exponent = 0;
    for (; ascii_is_digit(*at); at++) {
        if (digits < room_for_digit)
            digits = digits * 10 + (uint64_t)(*at - '0');
        else
            exponent++;
    }
    if (*at == '.') {
        if (at[1] == '#')
            return parse_microsoft_special(at + 2, value);
        for (at++; ascii_is_digit(*at); at++)
            if (digits < room_for_digit)
                digits = digits * 10 + (uint64_t)(*at - '0'), exponent--;
    }
    if (ascii_lower(*at) == 'e')
        at = parse_exponent(at, &exponent);
    *value = exponent <= 0 && exponent >= -EXACT_POWERS ? (double)digits / powers[-exponent]
                                                        : scale((double)digits, exponent);
    return at;
}

const char *number_parse(const char *at, double *value) {
    const bool negative = *at == '-';
    const char *end = parse_magnitude(at + (negative || *at == '+'), value);
    if (end && negative)
        *value = -*value;
    return end;
}
