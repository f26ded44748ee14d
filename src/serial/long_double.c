// Scaling by powers of two is exact, and needs neither the locale nor the maths library.
#include "serial/long_double.h"

#include "value/number.h"

#include <math.h>
#include <string.h>

enum {
    MAX_DIGITS = 32,
    MAX_EXPONENT = 20000,
    STRIDE = 32,
};

static const char hex_digits[] = "0123456789abcdef";
static const long double two_to_stride = 0x1p32L;

/// Scales a positive value into [1, 2), and returns the exponent that undoes that.
static int normalise(long double *value)
{
    int exponent = 0;
    for (; *value >= two_to_stride; exponent += STRIDE)
        *value /= two_to_stride;
    for (; *value < 1; exponent -= STRIDE)
        *value *= two_to_stride;
    for (; *value >= 2; exponent++)
        *value /= 2;
    return exponent;
}

void refl_hex_float_write(char text[REFL_HEX_FLOAT_MAX], long double value)
{
    text = refl_put_sign(text, value < 0);
    value = value < 0 ? -value : value;
    const int exponent = normalise(&value);
    memcpy(text, "0x1.", sizeof "0x1.");
    text += strlen(text);
    value -= 1;
    for (int i = 0; i == 0 || (value > 0 && i < MAX_DIGITS); i++) {
        const int digit = (int)(value *= 16);
        *text++ = hex_digits[digit];
        value -= digit;
    }
    char digits[REFL_NUMBER_TEXT_MAX];
    const size_t length = (size_t)(refl_write_int(digits, exponent) - digits);
    *text++ = 'p';
    memcpy(text, digits, length);
    text[length] = '\0';
}

static long double scaled(long double value, int32_t exponent)
{
    for (; exponent >= STRIDE; exponent -= STRIDE)
        value *= two_to_stride;
    for (; exponent <= -STRIDE; exponent += STRIDE)
        value /= two_to_stride;
    const long double factor = (long double)(UINT64_C(1) << (exponent < 0 ? -exponent : exponent));
    return exponent < 0 ? value / factor : value * factor;
}

bool refl_hex_float_read(refl_string text, long double *value)
{
    const char *end = text.text + text.length;
    const bool negative = text.length > 0 && *text.text == '-';
    const char *at = text.text + negative;
    if (end - at < 7 || memcmp(at, "0x1.", 4) != 0)
        return false;
    long double sum = 1;
    long double weight = 1;
    const char *digit = NULL;
    for (at += 4; at < end && (digit = *at ? strchr(hex_digits, *at) : NULL); at++)
        sum += (long double)(digit - hex_digits) * (weight /= 16);
    int32_t exponent = 0;
    if (end - at < 2 || *at != 'p' ||
        refl_read_int32(at + 1 + (at[1] == '+'), end, &exponent) != end ||
        exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return false;
    *value = scaled(negative ? -sum : sum, exponent);
    return !isinf(*value);
}
