#include "core/scalar.h"

#include "core/builtin.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double two_to_63 = 0x1p63;
static const double two_to_64 = 0x1p64;

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-branch-clone,bugprone-signed-char-misuse,cert-str34-c)
#define LOAD_CASE(T, its_tag)                                                    \
    case its_tag: {                                                              \
        T x;                                                                     \
        memcpy(&x, from, sizeof x);                                              \
        return refl_tag_is_real(its_tag)     ? refl_number_of_real((double)x)    \
               : refl_tag_is_signed(its_tag) ? refl_number_of_int((int64_t)x)    \
                                             : refl_number_of_uint((uint64_t)x); \
    }

refl_number refl_number_load(unsigned tag, const void *from)
{
    if (tag == REFL_TAG_BOOL) // one in a union may hold any byte
        return refl_number_of_int(*(const uint8_t *)from != 0);
    switch (tag) {
        REFL_NUMBERS_(LOAD_CASE)
    default:
        return refl_number_of_int(0);
    }
}
// NOLINTEND(bugprone-macro-parentheses,bugprone-branch-clone,bugprone-signed-char-misuse,cert-str34-c)

static void store_bits(void *to, size_t size, uint64_t bits)
{
    if (size == 4)
        refl_store32(to, (uint32_t)bits);
    else if (size == 8)
        refl_store64(to, bits);
    else if (size == 1)
        *(uint8_t *)to = (uint8_t)bits;
    else
        refl_store16(to, (uint16_t)bits);
}

/// Turns a real into the integer that it equals, if there is one.
static bool make_whole(refl_number *number)
{
    const double real = number->real;
    if (real >= -two_to_63 && real < two_to_63 && (double)(int64_t)real == real)
        *number = refl_number_of_int((int64_t)real);
    else if (real >= two_to_63 && real < two_to_64)
        *number = refl_number_of_uint((uint64_t)real);
    return number->kind != REFL_NUMBER_REAL;
}

static bool store_integer(unsigned tag, void *to, refl_number number)
{
    if (number.kind == REFL_NUMBER_REAL && !make_whole(&number))
        return false;
    const size_t size = refl_builtin(tag)->size;
    const bool is_signed = refl_tag_is_signed(tag);
    const uint64_t most = tag == REFL_TAG_BOOL ? 1 : UINT64_MAX >> (64 - size * 8 + is_signed);
    const bool negative = number.kind == REFL_NUMBER_INT && number.integer < 0;
    if (negative ? !is_signed || ~number.natural > most : number.natural > most)
        return false;
    store_bits(to, size, number.natural);
    return true;
}

/// Converts in one step, since going through a double would round twice.
#define CONVERTED(T, number)                                   \
    ((number).kind == REFL_NUMBER_INT    ? (T)(number).integer \
     : (number).kind == REFL_NUMBER_UINT ? (T)(number).natural \
                                         : (T)(number).real)

static void store_long_double(void *to, long double value)
{
    refl_scalar padded;
    memset(&padded, 0, sizeof padded);
    padded.widest = value;
    memcpy(to, &padded, sizeof value);
}

static bool store_float(void *to, refl_number number)
{
    const double first_to_overflow = 0x1.ffffffp127; // halfway from FLT_MAX to 2^128
    if (number.kind == REFL_NUMBER_REAL && fabs(number.real) >= first_to_overflow &&
        !isinf(number.real))
        return false;
    const float narrow = CONVERTED(float, number);
    memcpy(to, &narrow, sizeof narrow);
    return true;
}

bool refl_number_try_store(unsigned tag, void *to, refl_number number)
{
    if (tag == REFL_TAG_FLOAT)
        return store_float(to, number);
    if (tag == REFL_TAG_DOUBLE) {
        const double real = CONVERTED(double, number);
        memcpy(to, &real, sizeof real);
    } else if (tag == REFL_TAG_LDOUBLE) {
        store_long_double(to, CONVERTED(long double, number));
    } else {
        return store_integer(tag, to, number);
    }
    return true;
}

refl_number_label refl_label_number(refl_number number)
{
    refl_number_label label;
    if (number.kind == REFL_NUMBER_INT)
        (void)snprintf(label.text, sizeof label.text, "%" PRId64, number.integer);
    else if (number.kind == REFL_NUMBER_UINT)
        (void)snprintf(label.text, sizeof label.text, "%" PRIu64, number.natural);
    else
        (void)snprintf(label.text, sizeof label.text, "%.15g", number.real);
    return label;
}

refl_status refl_number_store(unsigned tag, void *to, refl_number number)
{
    if (REFL_LIKELY(refl_number_try_store(tag, to, number)))
        return REFL_OK;
    return refl_fail(REFL_ERROR_RANGE, "%s does not fit %s", refl_label_number(number).text,
                     refl_builtin(tag)->name);
}

refl_number refl_number_of_long_double(long double value)
{
    if (value >= 1 && value < two_to_64 && (long double)(uint64_t)value == value)
        return refl_number_of_uint((uint64_t)value);
    if (value <= -1 && value >= -two_to_63 && (long double)(int64_t)value == value)
        return refl_number_of_int((int64_t)value);
    return refl_number_of_real((double)value);
}

REFL_COLD refl_status refl_long_double_store(unsigned tag, void *to, long double value)
{
    if (tag == REFL_TAG_LDOUBLE) {
        store_long_double(to, value);
        return REFL_OK;
    }
    const refl_number number = refl_number_of_long_double(value);
    const bool rounded = number.kind == REFL_NUMBER_REAL && number.real != value && !isnan(value);
    if (rounded && (!refl_tag_is_real(tag) || isinf(number.real)))
        return refl_fail(REFL_ERROR_RANGE, "%.21Lg does not fit %s", value,
                         refl_builtin(tag)->name);
    return refl_number_store(tag, to, number);
}

/// Whether the integer `a` is at most `b`, exactly. Either may be a real if the other is not.
static bool at_most(refl_number a, refl_number b)
{
    if (a.kind == REFL_NUMBER_REAL || b.kind == REFL_NUMBER_REAL) {
        // A bound that is no 64-bit integer is a fraction, so below 2^53, or else out of reach.
        const double real = a.kind == REFL_NUMBER_REAL ? a.real : b.real;
        if (real >= two_to_64 || real < -two_to_63)
            return (real > 0) == (b.kind == REFL_NUMBER_REAL);
        return CONVERTED(double, a) <= CONVERTED(double, b);
    }
    if (a.kind != b.kind)
        return a.kind == REFL_NUMBER_INT;
    return a.kind == REFL_NUMBER_INT ? a.integer <= b.integer : a.natural <= b.natural;
}

bool refl_number_at_most(refl_number a, refl_number b)
{
    return at_most(a, b);
}

bool refl_in_range(const refl_range *range, unsigned tag, const void *scalar)
{
    const refl_number number = refl_number_load(tag, scalar);
    // The float nearest to a bound such as 0.1 counts as being on it.
    if (tag == REFL_TAG_FLOAT)
        return number.real >= (float)range->minimum && number.real <= (float)range->maximum;
    if (number.kind == REFL_NUMBER_REAL)
        return number.real >= range->minimum && number.real <= range->maximum;
    const refl_bounds *bounds = (const refl_bounds *)range;
    return at_most(bounds->low, number) && at_most(number, bounds->high);
}

bool refl_number_try_store_ranged(unsigned tag, void *to, refl_number number,
                                  const refl_range *range)
{
    refl_scalar converted;
    return refl_number_try_store(tag, &converted, number) &&
           refl_in_range(range, tag, &converted) && refl_number_try_store(tag, to, number);
}

REFL_COLD static refl_status fail_outside(const refl_bounds *bounds, unsigned tag,
                                          const void *scalar)
{
    const refl_number number = refl_number_load(tag, scalar);
    refl_number_label label = refl_label_number(number);
    if (tag == REFL_TAG_FLOAT)
        (void)snprintf(label.text, sizeof label.text, "%.7g", number.real);
    return refl_fail(REFL_ERROR_RANGE, "%s is outside the range %s to %s", label.text,
                     refl_label_number(bounds->low).text, refl_label_number(bounds->high).text);
}

refl_status refl_check_range(const refl_range *range, unsigned tag, const void *scalar)
{
    if (!range || refl_in_range(range, tag, scalar))
        return REFL_OK;
    return fail_outside((const refl_bounds *)range, tag, scalar);
}
