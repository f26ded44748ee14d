#include "serial/patch/overlay.h"

#include "core/suggest.h"
#include "serial/pointer_text.h"
#include "serial/tree.h"
#include "value/storage.h"

#include <stdio.h>

static refl_status remember(refl_pile *pile, void *pointer)
{
    void **slot = pointer ? refl_pile_push(pile, sizeof pointer) : NULL;
    if (slot)
        *slot = pointer;
    return slot ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_value *refl_overlay_document(refl_overlay *o)
{
    refl_value *document = REFL_ARENA_NEW(&o->arena, refl_value);
    return remember(&o->documents, document) == REFL_OK ? document : NULL;
}

refl_patch_node *refl_overlay_node(refl_overlay *o, const refl_value *document)
{
    refl_patch_node *node = REFL_ARENA_NEW(&o->arena, refl_patch_node);
    if (node)
        *node = (refl_patch_node){.document = document, .replaced = true, .changed = true};
    return node;
}

static refl_patch_node *unchanged_node(refl_overlay *o, const refl_value *document, refl_part part)
{
    refl_patch_node *node = REFL_ARENA_NEW(&o->arena, refl_patch_node);
    if (node)
        *node = (refl_patch_node){.document = document, .part = part};
    return node;
}

refl_status refl_overlay_open(refl_overlay *o, refl_ref target, const refl_value *document,
                              const refl_write_options *options)
{
    *o = (refl_overlay){.source = {.root = target, .options = options}};
    const refl_part whole = refl_part_of(target);
    if (!whole.form)
        return refl_failure();
    o->root = unchanged_node(o, document, whole);
    return o->root ? REFL_OK : REFL_ERROR_MEMORY;
}

static void forget_entries(refl_patch_node *node)
{
    HASH_CLEAR(hh, node->table);
    node->first = node->last = NULL;
}

void refl_overlay_close(refl_overlay *o)
{
    for (size_t i = 0; i < o->objects.count; i++)
        forget_entries(((void **)o->objects.items)[i]);
    for (size_t i = 0; i < o->documents.count; i++)
        refl_value_fini(((void **)o->documents.items)[i]);
    refl_pile_free(&o->source.blocks);
    refl_pile_free(&o->objects);
    refl_pile_free(&o->documents);
    refl_buffer_free(&o->step);
    refl_arena_close(&o->arena, false);
}

/// For what only the writer can tell, such as the inside of a codec's form.
static refl_status write_base(refl_overlay *o, refl_patch_node *node)
{
    refl_value *document = refl_overlay_document(o);
    if (!document)
        return REFL_ERROR_MEMORY;
    node->document = document;
    return refl_part_write(&o->source, &node->part, document);
}

static refl_status look_into(refl_overlay *o, refl_patch_node *node)
{
    if (node->outline != REFL_OUTLINE_LEAF)
        return REFL_OK;
    node->inside = node->part;
    if (!node->document)
        REFL_TRY(refl_part_open(&node->inside, &node->outline));
    if (!node->document && node->outline == REFL_OUTLINE_LEAF)
        REFL_TRY(write_base(o, node));
    const refl_value *document = node->document;
    if (document && document->kind != REFL_VALUE_LIST && document->kind != REFL_VALUE_MAP)
        return refl_fail(REFL_ERROR_NOT_FOUND, "the path leads into %s",
                         document->kind ? refl_value_kind_name(document->kind) : "null");
    if (document)
        node->outline = document->kind == REFL_VALUE_MAP ? REFL_OUTLINE_OBJECT : REFL_OUTLINE_ARRAY;
    if (node->outline == REFL_OUTLINE_OBJECT)
        return remember(&o->objects, node);
    const size_t length = document ? refl_tree_list(document)->count
                                   : refl_storage_length(node->inside.form->type, node->inside.at);
    if (length > 0 && !(node->pieces = refl_piece_new(&o->arena, 0, length)))
        return REFL_ERROR_MEMORY;
    node->identity = node->pieces;
    return REFL_OK;
}

static refl_status find_base(refl_overlay *o, refl_patch_node *object, refl_entry *entry)
{
    refl_part child = {0};
    refl_presence presence = REFL_PRESENCE_UNKNOWN;
    if (!object->document)
        REFL_TRY(refl_part_find(&object->inside, entry->key, &child, &presence));
    if (!object->document && presence == REFL_PRESENCE_UNKNOWN)
        REFL_TRY(write_base(o, object));
    const refl_value *document =
        object->document ? refl_tree_find(object->document, entry->key) : NULL;
    entry->existed = document || presence == REFL_PRESENCE_PRESENT;
    if (entry->existed && !(entry->node = unchanged_node(o, document, child)))
        return REFL_ERROR_MEMORY;
    return REFL_OK;
}

refl_entry *refl_overlay_entry(refl_overlay *o, refl_patch_node *object, refl_string key)
{
    refl_entry *entry = (refl_entry *)refl_table_find(object->table, key.text, key.length);
    if (entry)
        return entry;
    if (!(entry = REFL_ARENA_NEW(&o->arena, refl_entry)))
        return NULL;
    entry->key = (refl_string){refl_arena_copy(&o->arena, key.text, key.length), key.length};
    if (!entry->key.text || find_base(o, object, entry) != REFL_OK ||
        refl_table_add(&object->table, &entry->keyed, entry->key.text, key.length) != REFL_OK)
        return NULL;
    *(object->last ? &object->last->next : &object->first) = entry;
    return object->last = entry;
}

REFL_COLD static void record_no_key(refl_overlay *o, const refl_patch_node *object, refl_string key)
{
    refl_value now = {0};
    refl_suggestion suggestion = {.wanted = key.text, .length = key.length};
    if (refl_overlay_render(o, object, &now) == REFL_OK)
        for (refl_map_item item = {0}; refl_tree_next(&now, &item);)
            refl_suggest(&suggestion, item.key);
    char cause[REFL_QUOTED_MAX + 32];
    (void)snprintf(cause, sizeof cause, "there is no key \"%.*s\"",
                   refl_quoted_length(key.text, key.length), key.text);
    refl_fail_suggesting(&suggestion, cause);
    refl_value_fini(&now);
}

/// The current step as the index of an element or, if `adds`, of a place for one.
static refl_status index_of(const refl_overlay *o, const refl_patch_node *array, bool adds,
                            size_t *index)
{
    const refl_string step = refl_buffer_text(&o->step);
    const size_t length = refl_pieces_length(array->pieces);
    const int shown = refl_quoted_length(step.text, step.length);
    if (refl_string_equal(step, refl_string_of("-")))
        *index = length;
    else if (!refl_pointer_index(step, index))
        return refl_fail(REFL_ERROR_INDEX, "\"%.*s\" is not an index", shown, step.text);
    if (*index >= length + adds)
        return refl_fail(REFL_ERROR_INDEX, "index %.*s is out of range: the length is %zu", shown,
                         step.text, length);
    return REFL_OK;
}

static refl_patch_node *element_of(refl_overlay *o, refl_patch_node *array, bool removes)
{
    size_t index = 0;
    refl_piece *piece = index_of(o, array, false, &index) == REFL_OK
                            ? refl_pieces_pick(&o->arena, &array->pieces, index, removes)
                            : NULL;
    if (!piece || piece->node)
        return piece ? piece->node : NULL;
    piece->node = array->document
                      ? unchanged_node(o, &refl_tree_list(array->document)->items[piece->first],
                                       (refl_part){0})
                      : unchanged_node(o, NULL, refl_part_element(&array->inside, piece->first));
    if (piece->node) {
        piece->node->home = array->identity;
        piece->node->index = piece->first;
    }
    return piece->node;
}

/// The child that the current step names, which with `removes` leaves its parent.
static refl_patch_node *child_of(refl_overlay *o, refl_patch_node *parent, bool removes)
{
    if (parent->outline == REFL_OUTLINE_ARRAY) {
        parent->rearranged |= removes;
        return element_of(o, parent, removes);
    }
    refl_entry *entry = refl_overlay_entry(o, parent, refl_buffer_text(&o->step));
    refl_patch_node *child = entry ? entry->node : NULL;
    if (entry && !child)
        record_no_key(o, parent, entry->key);
    if (child && removes) {
        entry->node = NULL;
        entry->changed = true;
    }
    return child;
}

/// Follows all but the last step of a pointer that is not empty, and makes that step the current.
static refl_patch_node *parent_of(refl_overlay *o, refl_string pointer, bool changes)
{
    for (refl_patch_node *node = o->root; node; node = child_of(o, node, false)) {
        if (refl_pointer_take(&pointer, &o->step) != REFL_OK || look_into(o, node) != REFL_OK)
            break;
        node->changed |= changes;
        if (pointer.length == 0)
            return node;
    }
    return NULL;
}

static refl_patch_node *node_at(refl_overlay *o, refl_string pointer, bool changes, bool removes)
{
    if (pointer.length == 0)
        return o->root;
    refl_patch_node *parent = parent_of(o, pointer, changes);
    return parent ? child_of(o, parent, removes) : NULL;
}

refl_status refl_overlay_find(refl_overlay *o, refl_string pointer, refl_patch_node **node)
{
    *node = node_at(o, pointer, false, false);
    return *node ? REFL_OK : refl_failure();
}

refl_status refl_overlay_remove(refl_overlay *o, refl_string pointer, refl_patch_node **removed)
{
    if (pointer.length == 0)
        return refl_fail(REFL_ERROR_ARGUMENT, "the whole value cannot be removed");
    *removed = node_at(o, pointer, true, true);
    return *removed ? REFL_OK : refl_failure();
}

static void replace_node(refl_patch_node *node, const refl_value *document)
{
    forget_entries(node);
    *node = (refl_patch_node){.document = document,
                              .part = node->part,
                              .home = node->home,
                              .index = node->index,
                              .replaced = true,
                              .changed = true};
}

refl_status refl_overlay_replace(refl_overlay *o, refl_string pointer, const refl_value *document)
{
    refl_patch_node *node = node_at(o, pointer, true, false);
    if (!node)
        return refl_failure();
    replace_node(node, document);
    return REFL_OK;
}

refl_status refl_overlay_flatten(refl_overlay *o, refl_patch_node *node)
{
    const refl_value *document = node->document;
    if (!document || node->outline != REFL_OUTLINE_LEAF) {
        refl_value *rendered = refl_overlay_document(o);
        if (!rendered)
            return REFL_ERROR_MEMORY;
        REFL_TRY(refl_overlay_render(o, node, rendered));
        document = rendered;
    }
    replace_node(node, document);
    return REFL_OK;
}

static refl_status add_element(refl_overlay *o, refl_patch_node *array, refl_patch_node *node)
{
    size_t index = 0;
    REFL_TRY(index_of(o, array, true, &index));
    refl_piece *piece = refl_piece_new(&o->arena, 0, 1);
    if (!piece)
        return REFL_ERROR_MEMORY;
    piece->node = node;
    array->rearranged = true;
    return refl_pieces_insert(&o->arena, &array->pieces, index, piece);
}

refl_status refl_overlay_add(refl_overlay *o, refl_string pointer, refl_patch_node *node)
{
    if (pointer.length == 0) {
        o->root = node;
        return refl_overlay_flatten(o, node);
    }
    refl_patch_node *parent = parent_of(o, pointer, true);
    if (!parent)
        return refl_failure();
    if (parent->outline == REFL_OUTLINE_ARRAY)
        return add_element(o, parent, node);
    refl_entry *entry = refl_overlay_entry(o, parent, refl_buffer_text(&o->step));
    if (!entry)
        return refl_failure();
    if (entry->node && o->guarded)
        return refl_fail(REFL_ERROR_STATE, "the key is there already");
    entry->node = node;
    entry->changed = true;
    return REFL_OK;
}
