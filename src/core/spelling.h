/// Reads how a C type is spelt, to find the name of the type that it is made from.
#ifndef REFL_CORE_SPELLING_H
#define REFL_CORE_SPELLING_H

#include <refl/type.h>

typedef struct refl_spelling {
    const char *name; ///< without qualifiers, `struct`, `union` or `enum`; not terminated
    size_t length;
    unsigned stars;
    uint32_t to_const; ///< bit n: pointer number n, counting outwards from the name, is to const
    bool understood;   ///< false if there are parentheses, as in a function pointer
    bool literal;      ///< every extent is a decimal number, and in `extents`
    unsigned rank;
    size_t extents[REFL_MAX_RANK];
} refl_spelling;

refl_spelling refl_spelling_read(const char *text, size_t length);

/// The length of the run of identifier characters at `text`.
size_t refl_word_length(const char *text, const char *end);

#endif
