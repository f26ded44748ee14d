/// Numbers of any C type: loading them, and storing them only where they keep their value.
#ifndef REFL_CORE_SCALAR_H
#define REFL_CORE_SCALAR_H

#include "core/error.h"

#include <refl/type.h>

typedef enum refl_number_kind {
    REFL_NUMBER_INT,
    REFL_NUMBER_UINT, ///< only above INT64_MAX
    REFL_NUMBER_REAL,
} refl_number_kind;

typedef struct refl_number {
    refl_number_kind kind;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
    };
} refl_number;

/// A REFL_RANGE. A property's `range` points to the first member.
typedef struct refl_bounds {
    refl_range shown;
    refl_number low, high;
} refl_bounds;

/// Room for a scalar of any type.
typedef union refl_scalar {
    long double widest;
    uint64_t bits;
    char room[16]; // for refl_copy_small, also where a long double is smaller
} refl_scalar;

REFL_INLINE refl_number refl_number_of_int(int64_t value)
{
    return (refl_number){.kind = REFL_NUMBER_INT, .integer = value};
}

REFL_INLINE refl_number refl_number_of_uint(uint64_t value)
{
    return (refl_number){.kind = value > INT64_MAX ? REFL_NUMBER_UINT : REFL_NUMBER_INT,
                         .natural = value};
}

REFL_INLINE refl_number refl_number_of_real(double value)
{
    return (refl_number){.kind = REFL_NUMBER_REAL, .real = value};
}

REFL_INLINE bool refl_tag_is_real(unsigned tag)
{
    return tag >= REFL_TAG_FLOAT && tag <= REFL_TAG_LDOUBLE;
}

REFL_INLINE bool refl_tag_is_integer(unsigned tag)
{
    return tag > REFL_TAG_BOOL && tag < REFL_TAG_FLOAT;
}

REFL_INLINE bool refl_tag_is_signed(unsigned tag)
{
    const unsigned signed_tags = (unsigned)((char)-1 < 0) << REFL_TAG_CHAR | 1U << REFL_TAG_SCHAR |
                                 1U << REFL_TAG_SHORT | 1U << REFL_TAG_INT | 1U << REFL_TAG_LONG |
                                 1U << REFL_TAG_LLONG;
    return signed_tags >> tag & 1;
}

/// The scalar with that tag at `from`, which need not be aligned. A long double is rounded.
refl_number refl_number_load(unsigned tag, const void *from);

/// The same for hot paths: the commonest types need no call.
REFL_INLINE refl_number refl_number_load_quickly(unsigned tag, const void *from)
{
    if (tag == REFL_TAG_FLOAT) {
        float real = 0;
        __builtin_memcpy(&real, from, sizeof real);
        return refl_number_of_real(real);
    }
    return tag == REFL_TAG_INT ? refl_number_of_int((int32_t)refl_load32(from))
                               : refl_number_load(tag, from);
}

/// Stores `number` as the scalar with that tag, if it keeps its value there; only floating-point
/// types round. `_try` records no error, and neither writes anything unless it succeeds.
bool refl_number_try_store(unsigned tag, void *to, refl_number number);
refl_status refl_number_store(unsigned tag, void *to, refl_number number);

/// refl_number_store for a number that a double may not hold.
refl_status refl_long_double_store(unsigned tag, void *to, long double value);

/// Exact for whole numbers of up to 64 bits, and otherwise rounded to a double.
refl_number refl_number_of_long_double(long double value);

bool refl_in_range(const refl_range *range, unsigned tag, const void *scalar);

bool refl_number_try_store_ranged(unsigned tag, void *to, refl_number number,
                                  const refl_range *range);

/// refl_number_try_store for a scalar with a range, which may be NULL.
REFL_INLINE bool refl_number_try_store_within(unsigned tag, void *to, refl_number number,
                                              const refl_range *range)
{
    // Rounding keeps order, so what is strictly inside as a double stays inside as any type.
    const double real = number.kind == REFL_NUMBER_REAL ? number.real : (double)number.integer;
    if (!range ||
        (number.kind != REFL_NUMBER_UINT && real > range->minimum && real < range->maximum))
        return refl_number_try_store(tag, to, number);
    return refl_number_try_store_ranged(tag, to, number, range);
}

/// Compares an integer with a bound of a range, in either order, exactly.
bool refl_number_at_most(refl_number a, refl_number b);

/// Fails with REFL_ERROR_RANGE unless the scalar is in `range`, which may be NULL.
refl_status refl_check_range(const refl_range *range, unsigned tag, const void *scalar);

/// A number as messages show it.
typedef struct refl_number_label {
    char text[32];
} refl_number_label;
REFL_COLD refl_number_label refl_label_number(refl_number number);

#endif
