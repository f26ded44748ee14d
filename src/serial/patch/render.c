/// Turning a node of an overlay into a document.
#include "serial/patch/overlay.h"
#include "serial/tree.h"

static refl_status render(refl_overlay *o, const refl_patch_node *node, refl_value *document,
                          size_t room);

/// Moves can pile values up, so the limit holds for what is put together here too.
static refl_status check_depth(const refl_value *document, size_t room)
{
    if (document->kind < REFL_VALUE_LIST)
        return REFL_OK;
    if (room == 0)
        return refl_fail(REFL_ERROR_LIMIT, "the patched value is nested too deep; see max_depth");
    if (document->kind == REFL_VALUE_LIST) {
        refl_vector_each(element, refl_tree_list(document))
            REFL_TRY(check_depth(element, room - 1));
    } else {
        for (refl_map_item item = {0}; refl_tree_next(document, &item);)
            REFL_TRY(check_depth(item.value, room - 1));
    }
    return REFL_OK;
}

static refl_status edit(refl_overlay *o, const refl_patch_node *node, refl_value *document,
                        size_t room);

/// Brings a child's document, which is the one that lay under it, up to date.
static refl_status update(refl_overlay *o, const refl_patch_node *child, bool moved,
                          refl_value *document, size_t room)
{
    if (!moved && !child->replaced)
        return edit(o, child, document, room);
    refl_value_fini(document);
    return render(o, child, document, room);
}

static refl_status edit_object(refl_overlay *o, const refl_patch_node *node, refl_value *map,
                               size_t room)
{
    for (const refl_entry *entry = node->first; entry; entry = entry->next) {
        if (!entry->node) {
            o->rendered++;
            refl_tree_erase(map, entry->key);
            continue;
        }
        refl_value *slot = refl_tree_put(map, entry->key);
        if (!slot)
            return refl_failure();
        REFL_TRY(update(o, entry->node, entry->changed, slot, room));
    }
    return REFL_OK;
}

static refl_status edit_array(refl_overlay *o, const refl_patch_node *node, const refl_list *old,
                              refl_value *list, size_t room)
{
    REFL_TRY(refl_value_new_list(list));
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, node->pieces)
    {
        const refl_patch_node *child = piece->node;
        const bool moved = child && !refl_is_native(child, node);
        for (size_t i = 0; i < piece->count; i++) {
            refl_value *slot = refl_tree_push(list);
            if (!slot)
                return refl_failure();
            if (!moved)
                *slot = refl_tree_take(&old->items[child ? child->index : piece->first + i]);
            if (child)
                REFL_TRY(update(o, child, moved, slot, room));
        }
    }
    return REFL_OK;
}

static refl_status edit(refl_overlay *o, const refl_patch_node *node, refl_value *document,
                        size_t room)
{
    if (!node->changed || node->outline == REFL_OUTLINE_LEAF)
        return REFL_OK;
    if (room == 0)
        return check_depth(document, room);
    if (document->kind != (node->outline == REFL_OUTLINE_OBJECT ? REFL_VALUE_MAP : REFL_VALUE_LIST))
        return refl_fail(REFL_ERROR_STATE, "the value changed while it was being patched");
    if (node->outline == REFL_OUTLINE_OBJECT)
        return edit_object(o, node, document, room - 1);
    refl_value old = refl_tree_take(document);
    const refl_status status = edit_array(o, node, refl_tree_list(&old), document, room - 1);
    refl_value_fini(&old);
    return status;
}

static refl_status render(refl_overlay *o, const refl_patch_node *node, refl_value *document,
                          size_t room)
{
    if (node->document && node->document->kind == REFL_VALUE_FLOAT)
        *document = *node->document; // with the digits that it keeps
    else
        REFL_TRY(node->document ? refl_value_copy(document, node->document)
                                : refl_part_write(&o->source, &node->part, document));
    REFL_TRY(check_depth(document, room));
    o->rendered += refl_tree_size(document);
    return edit(o, node, document, room);
}

refl_status refl_overlay_render(refl_overlay *o, const refl_patch_node *node, refl_value *document)
{
    return render(o, node, document, o->source.options->max_depth);
}
