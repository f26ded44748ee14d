#include "serial/patch/references.h"

#include "serial/tree.h"
#include "value/reach.h"
#include "value/storage.h"

/* ---- Which edits matter ---- */

static bool may_hold_references(const refl_type *type)
{
    const refl_reach *reach = refl_reach_of(type);
    bool may = !reach || reach->open || reach->target_count > 0;
    for (size_t i = 0; !may && i < reach->owned_count; i++)
        may = reach->owned[i]->kind == REFL_KIND_VALUE;
    return may;
}

/// Whether such a part can be read anew with no harm to any reference.
static bool is_inert(const refl_type *root, const refl_form *form)
{
    if (form->plan->flat || form->kind == REFL_FORM_REFERENCE)
        return true;
    const bool takes_others_along =
        refl_is_counted(form->type) && refl_recipe_of(form->type)->shares_count;
    return !takes_others_along && !may_hold_references(form->type) &&
           !refl_may_refer(root, form->type);
}

static refl_status check_node(const refl_type *root, const refl_patch_node *node, size_t room,
                              bool *disturbs);

static refl_status check_entry(const refl_type *root, const refl_part *object,
                               const refl_entry *entry, size_t room, bool *disturbs)
{
    const refl_field *field =
        object->form->kind == REFL_FORM_STRUCT ? refl_part_field_at(object, entry->key) : NULL;
    *disturbs = (field && (field->property->flags & REFL_FLAG_TAG)) ||
                (entry->changed && !(field && is_inert(root, &field->form)));
    return *disturbs || entry->changed ? REFL_OK : check_node(root, entry->node, room, disturbs);
}

static refl_status check_node(const refl_type *root, const refl_patch_node *node, size_t room,
                              bool *disturbs)
{
    if (!node->changed || is_inert(root, node->part.form))
        return REFL_OK;
    *disturbs = node->document || node->rearranged || room == 0;
    if (!*disturbs)
        REFL_TRY(refl_needs_replacing(node, &node->part, disturbs));
    for (const refl_entry *entry = node->first; entry && !*disturbs; entry = entry->next)
        if (refl_is_touched(entry))
            REFL_TRY(check_entry(root, &node->inside, entry, room - 1, disturbs));
    const refl_piece *piece = NULL;
    REFL_EACH_PIECE(piece, position, node->pieces)
    {
        if (piece->node && !*disturbs)
            REFL_TRY(check_node(root, piece->node, room - 1, disturbs));
    }
    return REFL_OK;
}

refl_status refl_disturbs_references(const refl_overlay *o, bool *disturbs)
{
    const refl_type *root = o->source.root.type;
    const refl_reach *reach = refl_reach_of(root);
    *disturbs = false;
    if (!reach)
        return refl_failure();
    if (o->root->replaced || (!reach->open && reach->target_count == 0))
        return REFL_OK;
    return check_node(root, o->root, o->source.options->max_depth, disturbs);
}

static refl_status notice_reference(void *found, const refl_type *type, void *slot)
{
    (void)slot;
    if (type->kind == REFL_KIND_POINTER) {
        const refl_type *to = refl_recipe_of(type)->element;
        *(bool *)found |= to->kind != REFL_KIND_OPAQUE && !(to->flags & REFL_FLAG_IDENTITY);
    }
    return REFL_OK;
}

refl_status refl_has_references(refl_ref root, bool *has)
{
    *has = false;
    return refl_trace(root.type, root.ptr, 1,
                      &(refl_tracer){.reference = notice_reference, .context = has});
}

/* ---- Following them anew ---- */

static refl_status relink_at(refl_reader *r, refl_journal *j, refl_frame step, refl_part part,
                             const refl_value *file)
{
    refl_frame frame;
    refl_enter_step(r, &frame, step);
    return refl_leave(r, &frame, refl_relink(r, j, part, file));
}

static refl_status relink_object(refl_reader *r, refl_journal *j, const refl_part *object,
                                 const refl_value *file)
{
    const bool is_map = object->form->kind == REFL_FORM_MAP;
    for (refl_map_item item = {0}; refl_tree_next(file, &item);) {
        const refl_string key = refl_item_key(&item);
        const refl_field *field = is_map ? NULL : refl_part_field_at(object, key);
        refl_part child = field ? refl_part_field(object, field) : (refl_part){0};
        refl_presence presence = REFL_PRESENCE_ABSENT;
        if (is_map)
            REFL_TRY(refl_part_find(object, key, &child, &presence));
        const refl_frame step = {.text = key.text, .length = key.length, .in_map = is_map};
        if (child.at)
            REFL_TRY(relink_at(r, j, step, child, item.value));
    }
    return REFL_OK;
}

refl_status refl_relink(refl_reader *r, refl_journal *j, refl_part part, const refl_value *file)
{
    if (part.proxied || !part.form->plan->refers)
        return REFL_OK;
    if (part.form->kind == REFL_FORM_REFERENCE && file->kind == REFL_VALUE_STRING) {
        REFL_TRY(refl_journal_point(j, part.form->type, part.at, NULL));
        return refl_link_later(r, part.form, part.at, file->string, NULL);
    }
    refl_outline outline = REFL_OUTLINE_LEAF;
    REFL_TRY(refl_part_open(&part, &outline));
    if (outline == REFL_OUTLINE_OBJECT && file->kind == REFL_VALUE_MAP)
        return relink_object(r, j, &part, file);
    if (outline != REFL_OUTLINE_ARRAY || file->kind != REFL_VALUE_LIST)
        return REFL_OK;
    const refl_list *list = refl_tree_list(file);
    for (size_t i = 0; i < list->count && i < refl_storage_length(part.form->type, part.at); i++)
        REFL_TRY(relink_at(r, j, (refl_frame){.length = i}, refl_part_element(&part, i),
                           &list->items[i]));
    return REFL_OK;
}
