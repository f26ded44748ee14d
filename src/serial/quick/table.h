/// Guesses which of some names a text is, with no branch. The caller checks the guess.
#ifndef REFL_SERIAL_QUICK_TABLE_H
#define REFL_SERIAL_QUICK_TABLE_H

#include "core/arena.h"
#include "value/number_lanes.h"

#include <refl/value.h>

typedef struct refl_guess_table {
    uint64_t seed;
    unsigned shift;
    const uint16_t *slots;
    uint64_t start; // if not 0, a mask of the first bytes, which are all that the table goes by
} refl_guess_table;

/// It reads 8 bytes, however short the text. Going by the start need not wait for the length.
REFL_INLINE size_t refl_guess_slot(const refl_guess_table *table, refl_string text)
{
    uint64_t word = refl_load64(text.text) & table->start;
    if (!table->start) {
        const unsigned head = text.length < 8 ? (unsigned)text.length : 8;
        const uint64_t mask = refl_load64(refl_mask_of_first(head));
        word = (refl_load64(text.text) & mask) * 9 +
               (refl_load64(text.text + text.length - head) & mask) + text.length;
    }
    return (size_t)(word * table->seed >> table->shift);
}

/// The index of a name that was given, or else 0.
REFL_INLINE size_t refl_guess_index(const refl_guess_table *table, refl_string text)
{
    return table->slots[refl_guess_slot(table, text)];
}

/// The names are refl_strings, each with 8 bytes to read. Those without `text` are left out.
refl_status refl_guess_table_build(refl_guess_table *table, refl_arena *arena,
                                   const refl_pile *names);

/// Has a copy of such a table go by the first bytes, if those tell the names apart. Every name is
/// always followed by the same `suffix` bytes.
refl_status refl_guess_table_shorten(refl_guess_table *table, refl_arena *arena,
                                     const refl_pile *names, size_t suffix);

#endif
