/// Adding, removing and reordering the elements of arrays and sequences.
#include "serial/patch/journal.h"
#include "value/release.h"
#include "value/scratch.h"
#include "value/storage.h"

typedef struct rearrangement {
    refl_deed deed;
    refl_part array;
    const refl_type *element;
    size_t old_length, first, end; // the old elements from `first` up to `end` may move or go
    char *window;                  // their bytes
    bool *stays;                   // for each of them
    bool in_place;                 // or else the old storage is set aside, untouched
    const refl_patch_node *placed; // once all elements are where it says
    refl_scratch header_room;
    char *header; // the container as it was, unless its elements lie in it
} rearrangement;

static char *element_in(const rearrangement *r, const void *container, size_t index)
{
    return refl_storage_at(r->array.form->type, r->array.form->plan, container, index);
}

static char *old_address(const rearrangement *r, size_t index)
{
    return element_in(r, r->in_place ? r->array.at : r->header, index);
}

static char *saved(const rearrangement *r, size_t index)
{
    return r->window + (index - r->first) * r->element->size;
}

/// How many of `count` elements can be copied at once.
static size_t run_of(const rearrangement *r, size_t count)
{
    return refl_is_contiguous(r->array.form->type) ? count : 1;
}

/// The old index of a piece's first element, or SIZE_MAX for a new element.
static size_t origin_of(const refl_piece *piece, const refl_patch_node *array)
{
    if (!piece->node)
        return piece->first;
    return refl_is_native(piece->node, array) ? piece->node->index : SIZE_MAX;
}

/// Hooks may have replaced what an element's unsaved members own, so it goes back as it is now.
static void refresh_old(const rearrangement *r)
{
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, r->placed->pieces)
    {
        const size_t origin = origin_of(piece, r->placed);
        for (size_t i = 0; origin >= r->first && origin < r->end && i < piece->count; i++)
            memcpy(r->in_place ? saved(r, origin + i) : old_address(r, origin + i),
                   element_in(r, r->array.at, position + i), r->element->size);
    }
}

static void put_back(refl_deed *deed)
{
    rearrangement *r = (rearrangement *)deed;
    const refl_type *type = r->array.form->type;
    if (r->placed)
        refresh_old(r);
    if (!r->in_place)
        refl_storage_release(type, r->array.at);
    if (r->header)
        refl_move_members(type, r->array.at, r->header, REFL_EXTENT_MEMBERS);
    else if (type->kind == REFL_KIND_SEQUENCE)
        refl_storage_resize(type, r->array.form->plan, r->array.at, r->old_length);
    const size_t run = run_of(r, r->end - r->first);
    for (size_t i = r->first; r->in_place && i < r->end; i += run)
        memcpy(element_in(r, r->array.at, i), saved(r, i), run * r->element->size);
    refl_scratch_close(&r->header_room);
}

static void release_removed(refl_deed *deed)
{
    rearrangement *r = (rearrangement *)deed;
    for (size_t i = r->first; i < r->end; i++)
        if (!r->stays[i - r->first])
            refl_release_instance(r->element, r->in_place ? saved(r, i) : old_address(r, i));
    if (!r->in_place)
        refl_storage_release(r->array.form->type, r->header);
    refl_scratch_close(&r->header_room);
}

/// Whether the length can change, and change back, with no element moving and no way to fail.
static bool fits_in_place(const rearrangement *r, size_t length)
{
    refl_vector vector;
    switch (refl_recipe_of(r->array.form->type)->layout) {
    case REFL_LAYOUT_VECTOR:
        memcpy(&vector, r->array.at, sizeof vector);
        return length <= r->old_length || length <= vector.capacity;
    case REFL_LAYOUT_COUNTED:
        return length <= r->old_length;
    case REFL_LAYOUT_OPS:
        return length == r->old_length;
    default:
        return true;
    }
}

static void find_window(rearrangement *r, const refl_patch_node *node)
{
    const size_t length = refl_pieces_length(node->pieces);
    const refl_piece *piece = NULL;
    r->end = r->old_length;
    while (r->in_place && (piece = refl_pieces_at(node->pieces, r->first)) &&
           origin_of(piece, node) == r->first)
        r->first += piece->count;
    while (r->in_place && length == r->old_length && r->end > r->first &&
           (piece = refl_pieces_at(node->pieces, r->end - 1)) &&
           origin_of(piece, node) == r->end - piece->count)
        r->end -= piece->count;
}

static refl_status set_aside(refl_journal *j, rearrangement *r)
{
    const refl_type *type = r->array.form->type;
    const size_t count = r->end - r->first, run = run_of(r, count);
    if (!(r->stays = refl_arena_array(&j->arena, count, sizeof *r->stays)) ||
        !(r->window = refl_journal_room(j, r->element, r->in_place ? count : 0)))
        return REFL_ERROR_MEMORY;
    for (size_t i = r->first; r->in_place && i < r->end; i += run)
        memcpy(saved(r, i), element_in(r, r->array.at, i), run * r->element->size);
    if (type->kind == REFL_KIND_SEQUENCE && refl_recipe_of(type)->layout != REFL_LAYOUT_INLINE) {
        if (!(r->header = refl_scratch_open(&r->header_room, type)))
            return REFL_ERROR_MEMORY;
        refl_move_members(type, r->header, r->array.at, REFL_EXTENT_MEMBERS);
    }
    if (!r->in_place)
        refl_move_members(type, r->array.at, NULL, REFL_EXTENT_MEMBERS);
    r->deed.undo = put_back;
    r->deed.finish = release_removed;
    return REFL_OK;
}

static refl_status resize(const rearrangement *r, size_t length)
{
    const refl_form *form = r->array.form;
    // Room to spare keeps a series of appends linear.
    if (!r->in_place && refl_recipe_of(form->type)->layout == REFL_LAYOUT_VECTOR)
        REFL_TRY(refl_storage_resize(form->type, form->plan, r->array.at, length + length / 2));
    return length == r->old_length
               ? REFL_OK
               : refl_storage_resize(form->type, form->plan, r->array.at, length);
}

static refl_status place_old(refl_journal *j, const rearrangement *r, size_t position,
                             size_t origin, size_t count)
{
    if (origin < r->first || origin >= r->end)
        return REFL_OK;
    memset(r->stays + (origin - r->first), true, count);
    const size_t run = run_of(r, count), size = run * r->element->size;
    for (size_t i = 0; i < count; i += run) {
        char *to = element_in(r, r->array.at, position + i), *from = old_address(r, origin + i);
        memcpy(to, r->in_place ? saved(r, origin + i) : from, size);
        REFL_TRY(refl_journal_move(j, from, size, to));
    }
    return REFL_OK;
}

static refl_status doom_removed(refl_journal *j, const rearrangement *r)
{
    for (size_t i = r->first; j->watches && i < r->end; i++) {
        if (r->stays[i - r->first])
            continue;
        char *old = old_address(r, i);
        REFL_TRY(refl_journal_move(j, old, r->element->size, NULL));
        REFL_TRY(refl_journal_doom(j, r->element, r->in_place ? saved(r, i) : old));
    }
    return REFL_OK;
}

refl_status refl_journal_rearrange(refl_journal *j, const refl_part *array,
                                   const refl_patch_node *node)
{
    const size_t length = refl_pieces_length(node->pieces);
    rearrangement *r = refl_journal_add(j, sizeof *r, NULL, NULL);
    if (!r)
        return REFL_ERROR_MEMORY;
    r->array = *array;
    r->element = array->form->plan->element;
    r->old_length = refl_storage_length(array->form->type, array->at);
    r->in_place = fits_in_place(r, length);
    find_window(r, node);
    REFL_TRY(set_aside(j, r));
    REFL_TRY(resize(r, length));
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, node->pieces)
    {
        const size_t origin = origin_of(piece, node);
        REFL_TRY(origin == SIZE_MAX
                     ? refl_journal_create(j, r->element, element_in(r, array->at, position))
                     : place_old(j, r, position, origin, piece->count));
    }
    r->placed = node;
    return doom_removed(j, r);
}
