/* The digits are gathered in an integer, which is then scaled by a power of ten (Clinger's fast
 * path). That is several times as fast as strtod, which knows no thousands either. */
#include "datasets/csv/number.h"

#include "base/simd.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { EXACT_DOUBLE_POWERS = 22, EXPONENT_LIMIT = 100000 };

/* digits * 10^exponent */
typedef struct Decimal {
    uint64_t digits;
    long exponent;
} Decimal;

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Digits past the nineteenth are below the precision of a double. */
static inline const char *take_digits(const char *next, bool is_fraction, Decimal *decimal)
{
    for (; is_digit(*next); next++) {
        if (decimal->digits < UINT64_C(1000000000000000000)) {
            decimal->digits = 10 * decimal->digits + (uint64_t)(*next - '0');
            decimal->exponent -= is_fraction;
        } else {
            decimal->exponent += !is_fraction;
        }
    }
    return next;
}

/* The three digits that follow a thousands separator at `text`, or NULL. */
static const char *group_after(const char *text, char mark)
{
    static const char *const separators[] = {",",      ".",      " ",      "'",
                                             "\u00a0", "\u202f", "\u2009", "\u2019"};
    if (*text == mark || *text == '\0')
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        const size_t length = strlen(separators[i]);
        if (strncmp(text, separators[i], length) == 0 && strspn(text + length, "0123456789") == 3)
            return text + length;
    }
    return NULL;
}

static const char *take_exponent(const char *text, Decimal *decimal)
{
    if (*text != 'e' && *text != 'E')
        return text;
    const char *next = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*next))
        return text;
    long power = 0;
    for (; is_digit(*next); next++)
        power = MIN(10 * power + (*next - '0'), EXPONENT_LIMIT);
    decimal->exponent += text[1] == '-' ? -power : power;
    return next;
}

static double value_of(Decimal decimal)
{
    static const double powers[EXACT_DOUBLE_POWERS + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const long size = labs(decimal.exponent);
    const bool is_listed = size <= EXACT_DOUBLE_POWERS;
    if (is_listed && decimal.digits >> 53 == 0) {
        const double digits = (double)decimal.digits;
        return decimal.exponent < 0 ? digits / powers[size] : digits * powers[size];
    }
    const long double digits = (long double)decimal.digits;
    const long double power = is_listed ? powers[size] : powl(10, (long double)size);
    return (double)(decimal.exponent < 0 ? digits / power : digits * power);
}

/* Inlined in its callers, to keep the result in registers. */
INLINE Number scan(const char *text, char mark)
{
    /* A word processor turns a minus into a dash, which is as long as the true sign. */
    const bool has_minus_sign =
        *text & 0x80 && (g_str_has_prefix(text, "\u2212") || g_str_has_prefix(text, "\u2013"));
    const bool is_negative = has_minus_sign || *text == '-';
    const char *first = text + (has_minus_sign ? strlen("\u2212") : *text == '-' || *text == '+');
    Number number = {.value = NAN, .end = text};
    if (!is_digit(first[0]) && !(first[0] == mark && is_digit(first[1])))
        return number;
    Decimal decimal = {0};
    const char *next = take_digits(first, false, &decimal);
    if (*next != mark && *first != '0' && next - first <= 3) {
        for (const char *group; (group = group_after(next, mark));)
            next = take_digits(group, false, &decimal);
    }
    number.has_mark = *next == mark;
    if (number.has_mark)
        next = take_digits(next + 1, true, &decimal);
    number.end = take_exponent(next, &decimal);
    const double size = value_of(decimal);
    if (isfinite(size))
        number.value = is_negative ? -size : size;
    return number;
}

Number leading_number(const char *text, char mark)
{
    return scan(text, mark);
}

Number number_alone(const char *text, char mark)
{
    Number number = scan(text, mark);
    if (*number.end)
        number.value = NAN;
    return number;
}

void numbers_in_fields(const char *text, size_t count, char mark, double *values)
{
    enum { SHORT_DIGITS = 9 };
    for (size_t i = 0; i < count; i++) {
        /* Pixels and counts are short whole numbers. */
        uint32_t whole = 0;
        size_t length = 0;
        for (; is_digit(text[length]); length++)
            whole = 10 * whole + (uint32_t)(text[length] - '0');
        if (!text[length] && length - 1 < SHORT_DIGITS) {
            values[i] = whole;
            text += length + 1;
            continue;
        }
        const Number number = scan(text, mark);
        values[i] = *number.end ? NAN : number.value;
        text = number.end + (*number.end ? strlen(number.end) : 0) + 1;
    }
}
