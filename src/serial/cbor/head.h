/// The heads of CBOR items (RFC 8949): a major type and an argument.
#ifndef REFL_SERIAL_CBOR_HEAD_H
#define REFL_SERIAL_CBOR_HEAD_H

#include <refl/detail/compiler.h>
#include <stddef.h>

enum {
    REFL_CBOR_UINT = 0x00,
    REFL_CBOR_NEGATIVE = 0x20,
    REFL_CBOR_BYTES = 0x40,
    REFL_CBOR_TEXT = 0x60,
    REFL_CBOR_LIST = 0x80,
    REFL_CBOR_MAP = 0xA0,
    REFL_CBOR_TAG = 0xC0,
    REFL_CBOR_SIMPLE = 0xE0,
    REFL_CBOR_MAJOR = 0xE0, // the mask for these

    REFL_CBOR_FALSE = 0xF4,
    REFL_CBOR_TRUE = 0xF5,
    REFL_CBOR_NULL = 0xF6,
    REFL_CBOR_UNDEFINED = 0xF7,
    REFL_CBOR_HALF = 0xF9,
    REFL_CBOR_SINGLE = 0xFA,
    REFL_CBOR_DOUBLE = 0xFB,
    REFL_CBOR_BREAK = 0xFF,

    REFL_CBOR_FOLLOWS = 24, // from here to 27, the argument is in the next 1, 2, 4 or 8 bytes
    REFL_CBOR_INDEFINITE = 31,
    REFL_CBOR_HEAD_MAX = 9,
};

REFL_INLINE uint64_t refl_big64(uint64_t x)
{
    return REFL_BIG_ENDIAN ? x : refl_swap64(x);
}

REFL_INLINE uint32_t refl_big32(uint32_t x)
{
    return REFL_BIG_ENDIAN ? x : refl_swap32(x);
}

/// Writes the shortest head. It may overwrite any of REFL_CBOR_HEAD_MAX bytes.
REFL_INLINE char *refl_cbor_put_head(char *out, unsigned major, uint64_t argument)
{
    // Without a branch, since the sizes of numbers follow no pattern.
    const unsigned level =
        (unsigned)(argument > UINT8_MAX) + (argument > UINT16_MAX) + (argument > UINT32_MAX);
    const unsigned follows = 0U - (argument >= REFL_CBOR_FOLLOWS);
    *out =
        (char)(major | ((REFL_CBOR_FOLLOWS + level) & follows) | ((unsigned)argument & ~follows));
    refl_store64(out + 1, refl_big64(argument << (64 - (8U << level))));
    return out + 1 + ((1U << level) & follows);
}

REFL_INLINE char *refl_cbor_put_int(char *out, int64_t value)
{
    const uint64_t flip = 0 - (uint64_t)(value < 0);
    return refl_cbor_put_head(out, (unsigned)flip & REFL_CBOR_NEGATIVE, (uint64_t)value ^ flip);
}

#endif
