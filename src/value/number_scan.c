#include "value/number_scan.h"

/// Far beyond any finite nonzero double, whatever the 19 digits.
enum {
    EXPONENT_LIMIT = 100000000
};

/// A number that has reached this has no room for another digit.
#define DIGITS_FULL UINT64_C(1000000000000000000)

/// A number in the making, whose magnitude is digits * 10^exponent.
typedef struct tally {
    uint64_t digits;
    int64_t exponent;
    bool truncated;
} tally;

/// Appends a run of digits to a whole number and returns the end of the run.
REFL_INLINE const char *append_digits(const char *at, const char *end, tally *number)
{
    for (; end - at >= 8 && number->digits < DIGITS_FULL / (REFL_TEN_TO_8 / 10); at += 8) {
        if (refl_non_digit_bytes(at))
            break;
        number->digits = number->digits * REFL_TEN_TO_8 + refl_few_digits(at, 8);
    }
    for (; at < end && refl_is_digit(*at); at++) {
        if (REFL_LIKELY(number->digits < DIGITS_FULL)) {
            number->digits = number->digits * 10 + (uint64_t)(*at - '0');
        } else {
            number->exponent++;
            number->truncated |= *at != '0';
        }
    }
    return at;
}

/// Adds the exponent that follows its mark to `*exponent`. Returns its end, or NULL if it is empty.
static const char *scan_exponent(const char *at, const char *end, int64_t *exponent)
{
    const bool negative = at < end && *at == '-';
    if (negative || (at < end && *at == '+'))
        at++;
    const char *first = at;
    int64_t size = 0;
    // It saturates only where no text that fits in memory has the digits to make up for it.
    for (; at < end && refl_is_digit(*at); at++) {
        if (size < INT64_MAX / 100)
            size = size * 10 + (*at - '0');
    }
    *exponent += negative ? -size : size;
    return at > first ? at : NULL;
}

static int32_t saturate(int64_t exponent)
{
    if (exponent < -EXPONENT_LIMIT)
        return -EXPONENT_LIMIT;
    return exponent > EXPONENT_LIMIT ? EXPONENT_LIMIT : (int32_t)exponent;
}

const char *refl_scan_any_decimal(const char *at, const char *end, refl_decimal *out)
{
    *out = (refl_decimal){.start = at, .end = at};
    if (at == end)
        return NULL;
    out->negative = *at == '-';

    tally number = {0, 0, false};
    const char *first = at + out->negative;
    const char *point = append_digits(first, end, &number);
    if (point == first || (*first == '0' && point - first > 1))
        return NULL;
    at = point;
    if (at < end && *at == '.') {
        at = append_digits(point + 1, end, &number);
        if (at == point + 1)
            return NULL;
        number.exponent -= at - (point + 1);
    }
    if (at < end && refl_is_exponent_mark(*at)) {
        at = scan_exponent(at + 1, end, &number.exponent);
        if (!at)
            return NULL;
    }
    out->digits = number.digits;
    out->exponent = saturate(number.exponent);
    out->is_integer = at == point;
    out->truncated = number.truncated;
    out->end = at;
    return at;
}
