/// A value's document with a patch's edits laid over it.
///
/// Nodes exist only along the paths that the patch names, and the value is only read. So the
/// operations have the plain meaning of RFC 6902, the states between them need not be valid, and
/// the cost follows the patch. Committing the overlay is what changes the value.
#ifndef REFL_SERIAL_PATCH_OVERLAY_H
#define REFL_SERIAL_PATCH_OVERLAY_H

#include "core/table.h"
#include "serial/patch/part.h"
#include "serial/patch/pieces.h"

typedef struct refl_patch_node refl_patch_node;

/// A key of an object that has been looked at.
typedef struct refl_entry {
    refl_keyed keyed;
    struct refl_entry *next;
    refl_string key;
    refl_patch_node *node; // NULL if the key is absent now
    bool existed;          // the object had it at first
    bool changed;          // it was added, removed or given another node
} refl_entry;

struct refl_patch_node {
    // What lies under the edits: a document if there is one, and otherwise a part of the value.
    const refl_value *document;
    refl_part part, inside; // the second is the first, opened

    const void *home; // the `identity` of the array in which it began as element `index`, if any
    size_t index;
    bool replaced; // `document` is not what the value holds here
    bool changed;  // here or below

    refl_outline outline; // REFL_OUTLINE_LEAF until it has been looked into
    refl_keyed *table;    // of an object's entries, which are also listed in order
    refl_entry *first, *last;
    refl_piece *pieces;   // of an array
    const void *identity; // of an array: another once the node has been replaced
    bool rearranged;      // elements have been added or removed
};

/// Whether the key or anything under it has changed.
REFL_INLINE bool refl_is_touched(const refl_entry *entry)
{
    return entry->node ? entry->changed || entry->node->changed : entry->existed;
}

/// Whether an element was in the array from the start, though perhaps at another index.
REFL_INLINE bool refl_is_native(const refl_patch_node *element, const refl_patch_node *array)
{
    return element->home && element->home == array->identity;
}

typedef struct refl_overlay {
    refl_patch_node *root;
    refl_source source;
    refl_arena arena;
    refl_pile documents, objects; // of pointers: what the arena cannot free
    refl_buffer step;
    bool guarded;    // `add` must not overwrite a key
    size_t rendered; // values and keys that rendering has gone through
    size_t copied;   // those of them that the patch's own size does not account for
} refl_overlay;

/// Lays an empty overlay on `document` or, if that is NULL, on `target`. It borrows all that it is
/// given, and `max_depth` is set. Close it either way; after any failure,
/// that is all it is good for.
refl_status refl_overlay_open(refl_overlay *o, refl_ref target, const refl_value *document,
                              const refl_write_options *options);
void refl_overlay_close(refl_overlay *o);

/// Runs a list of operations, which it borrows.
refl_status refl_overlay_run(refl_overlay *o, const refl_value *operations);

/// The node at `pointer`. Fails with REFL_ERROR_NOT_FOUND or REFL_ERROR_INDEX if there is none.
refl_status refl_overlay_find(refl_overlay *o, refl_string pointer, refl_patch_node **node);

/// The entry for a key of an object that has been looked into, or NULL with an error.
refl_entry *refl_overlay_entry(refl_overlay *o, refl_patch_node *object, refl_string key);

/// Gives `*document`, which is nil, a copy of what the node holds now. The caller finalises it
/// whatever the outcome.
refl_status refl_overlay_render(refl_overlay *o, const refl_patch_node *node, refl_value *document);

/// Makes the node one that is replaced by a document, with no edits left over it.
refl_status refl_overlay_flatten(refl_overlay *o, refl_patch_node *node);

/// A nil that lasts as long as the overlay, which finalises it. NULL with an error.
refl_value *refl_overlay_document(refl_overlay *o);

/// A node that borrows `document`, or NULL with an error.
refl_patch_node *refl_overlay_node(refl_overlay *o, const refl_value *document);

/// The edits of RFC 6902. `_add` replaces what an object has at that key.
refl_status refl_overlay_add(refl_overlay *o, refl_string pointer, refl_patch_node *node);
refl_status refl_overlay_remove(refl_overlay *o, refl_string pointer, refl_patch_node **removed);
refl_status refl_overlay_replace(refl_overlay *o, refl_string pointer, const refl_value *document);

#endif
