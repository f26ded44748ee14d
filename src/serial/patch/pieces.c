#include "serial/patch/pieces.h"

#include "core/table.h"

refl_piece *refl_piece_new(refl_arena *arena, size_t first, size_t count)
{
    refl_piece *piece = REFL_ARENA_NEW(arena, refl_piece);
    const uintptr_t address = (uintptr_t)piece;
    if (piece)
        *piece = (refl_piece){.total = count,
                              .priority = refl_hash_key(&address, sizeof address),
                              .first = first,
                              .count = count};
    return piece;
}

static refl_piece *recount(refl_piece *piece)
{
    piece->total =
        refl_pieces_length(piece->left) + piece->count + refl_pieces_length(piece->right);
    return piece;
}

static refl_piece *join(refl_piece *front, refl_piece *back)
{
    if (!front || !back)
        return front ? front : back;
    if (front->priority > back->priority) {
        front->right = join(front->right, back);
        return recount(front);
    }
    back->left = join(front, back->left);
    return recount(back);
}

/// The pieces that start before `index` go to the front, and the others to the back.
static void split(refl_piece *piece, size_t index, refl_piece **front, refl_piece **back)
{
    if (!piece) {
        *front = *back = NULL;
        return;
    }
    const size_t start = refl_pieces_length(piece->left), end = start + piece->count;
    if (index <= start) {
        split(piece->left, index, front, &piece->left);
        *back = recount(piece);
    } else {
        split(piece->right, index > end ? index - end : 0, &piece->right, back);
        *front = recount(piece);
    }
}

/// Like split, and divides the run that `index` falls in.
static refl_status cut(refl_arena *arena, refl_piece *pieces, size_t index, refl_piece **front,
                       refl_piece **back)
{
    split(pieces, index, front, back);
    const size_t excess = refl_pieces_length(*front) - index;
    refl_piece *last = *front;
    if (excess == 0 || !last)
        return REFL_OK;
    for (last->total -= excess; last->right; last->total -= excess)
        last = last->right;
    last->count -= excess;
    refl_piece *rest = refl_piece_new(arena, last->first + last->count, excess);
    *back = join(rest, *back);
    return rest ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_piece *refl_pieces_pick(refl_arena *arena, refl_piece **pieces, size_t index, bool removes)
{
    refl_piece *front = NULL, *rest = NULL, *picked = NULL, *back = NULL;
    if (cut(arena, *pieces, index, &front, &rest) != REFL_OK ||
        cut(arena, rest, 1, &picked, &back) != REFL_OK)
        return NULL;
    *pieces = join(removes ? front : join(front, picked), back);
    return picked;
}

refl_status refl_pieces_insert(refl_arena *arena, refl_piece **pieces, size_t index,
                               refl_piece *piece)
{
    refl_piece *front = NULL, *back = NULL;
    REFL_TRY(cut(arena, *pieces, index, &front, &back));
    *pieces = join(join(front, piece), back);
    return REFL_OK;
}

const refl_piece *refl_pieces_at(const refl_piece *pieces, size_t index)
{
    while (pieces) {
        const size_t start = refl_pieces_length(pieces->left), end = start + pieces->count;
        if (index >= start && index < end)
            break;
        pieces = index < start ? pieces->left : pieces->right;
        index -= index < start ? 0 : end;
    }
    return pieces;
}
