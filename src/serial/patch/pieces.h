/// An array that is being edited, as runs of its first elements and single new ones. Every edit
/// takes logarithmic time in the number of edits, whatever the array's length.
#ifndef REFL_SERIAL_PATCH_PIECES_H
#define REFL_SERIAL_PATCH_PIECES_H

#include "core/arena.h"

/// The pieces form a treap, ordered by position. NULL is the empty array.
typedef struct refl_piece {
    struct refl_piece *left, *right;
    size_t total; // of the counts here and below
    unsigned priority;
    size_t first, count;          // the elements that the array had at first
    struct refl_patch_node *node; // or the one element that has been looked at or added
} refl_piece;

REFL_INLINE size_t refl_pieces_length(const refl_piece *pieces)
{
    return pieces ? pieces->total : 0;
}

/// A piece on its own, or NULL with an error.
refl_piece *refl_piece_new(refl_arena *arena, size_t first, size_t count);

/// Makes element `index` a piece of its own and gives it, having taken it out of the array if
/// `removes`. NULL with an error.
refl_piece *refl_pieces_pick(refl_arena *arena, refl_piece **pieces, size_t index, bool removes);

/// Puts a piece that is on its own before element `index`.
refl_status refl_pieces_insert(refl_arena *arena, refl_piece **pieces, size_t index,
                               refl_piece *piece);

/// The piece that holds element `index`, or NULL past the end.
const refl_piece *refl_pieces_at(const refl_piece *pieces, size_t index);

/// A loop over the pieces in order, in which `position` is the index of each one's first element.
#define REFL_EACH_PIECE(piece, position, pieces)                            \
    for (size_t position = 0; ((piece) = refl_pieces_at(pieces, position)); \
         (position) += (piece)->count)

#endif
