/// Fast hashing of words and bytes. It is not cryptographic.
#ifndef REFL_CORE_HASH_H
#define REFL_CORE_HASH_H

#include <refl/detail/name.h>

/// Folds two words into a running hash.
REFL_INLINE uint64_t refl_hash_pair(uint64_t hash, uint64_t first, uint64_t second)
{
    const refl_wide product = refl_multiply_wide(first ^ hash ^ UINT64_C(0xA24BAED4963EE407),
                                                 second ^ UINT64_C(0x9FB21C651E98DF25));
    // Adding the inputs back keeps a factor of zero from erasing the other one.
    return (product.low ^ product.high) + (hash ^ second) + first * 3;
}

REFL_INLINE uint64_t refl_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const char *at = bytes;
    hash += size;
    for (; size > REFL_SHORT_NAME; size -= REFL_SHORT_NAME, at += REFL_SHORT_NAME)
        hash = refl_hash_pair(hash, refl_load64(at), refl_load64(at + 8));
    const refl_name rest = refl_name_of(at, size);
    return refl_hash_pair(hash, rest.head, rest.tail);
}

#endif
