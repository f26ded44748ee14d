/// Fast hashing of words and bytes. It is not cryptographic.
#ifndef REFL_CORE_HASH_H
#define REFL_CORE_HASH_H

#include <refl/detail/name.h>

/// Folds two words into a running hash.
REFL_INLINE uint64_t refl_hash_pair(uint64_t hash, uint64_t first, uint64_t second)
{
    // The hash goes into both factors, so input that does not know it cannot make either zero.
    const refl_wide product = refl_multiply_wide(first ^ hash ^ UINT64_C(0xA24BAED4963EE407),
                                                 second ^ hash ^ UINT64_C(0x9FB21C651E98DF25));
    return product.low ^ product.high;
}

REFL_INLINE uint64_t refl_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const char *at = bytes;
    hash += size * REFL_GOLDEN;
    if (size <= REFL_SHORT_NAME) {
        const refl_name all = refl_name_of(at, size);
        return refl_hash_pair(hash, all.ends, all.middle);
    }
    const char *const last = at + size - 16;
    for (; size > 16; size -= 16, at += 16)
        hash = refl_hash_pair(hash, refl_load64(at), refl_load64(at + 8));
    return refl_hash_pair(hash, refl_load64(last), refl_load64(last + 8));
}

#endif
