/// What a patch must amount to, done the slow and obvious way: save the value, edit the document as
/// RFC 6902 says, and load it. For the random tests and the fuzz target.
#ifndef REFL_TESTS_SERIAL_MODEL_H
#define REFL_TESTS_SERIAL_MODEL_H

#include "serial/pointer_text.h"
#include "serial/tree.h"

#include <refl/lifetime.h>

typedef enum model_action {
    MODEL_FIND,
    MODEL_MAKE,
    MODEL_DROP
} model_action;

/// For MODEL_DROP, what these give is only to be compared with NULL.
static inline refl_value *model_in_list(refl_value *list, refl_string step, model_action action)
{
    refl_list *elements = refl_tree_list(list);
    size_t index = elements->count;
    if ((!refl_string_is(step, "-") && !refl_pointer_index(step, &index)) ||
        index >= elements->count + (action == MODEL_MAKE))
        return NULL;
    if (action == MODEL_DROP)
        return refl_remove(list->ref, index) == REFL_OK ? list : NULL;
    return action == MODEL_MAKE ? refl_insert(list->ref, "", index).ptr : &elements->items[index];
}

static inline refl_value *model_in_map(refl_value *map, refl_string step, model_action action)
{
    refl_value *found = action == MODEL_MAKE ? refl_tree_put(map, step) : refl_tree_find(map, step);
    if (!found || action != MODEL_DROP)
        return found;
    refl_tree_erase(map, step);
    return map;
}

static inline refl_value *model_at(refl_value *at, const refl_value *path, model_action action)
{
    if (!path || path->kind != REFL_VALUE_STRING ||
        (action == MODEL_DROP && path->string.length == 0))
        return NULL;
    refl_buffer step = {0};
    for (refl_string rest = path->string; at && rest.length > 0;) {
        if (refl_pointer_take(&rest, &step) != REFL_OK || at->kind < REFL_VALUE_LIST)
            at = NULL;
        else
            at = (at->kind == REFL_VALUE_LIST ? model_in_list : model_in_map)(
                at, refl_buffer_text(&step), rest.length > 0 ? MODEL_FIND : action);
    }
    refl_buffer_free(&step);
    return at;
}

static inline const refl_value *model_member(const refl_value *object, const char *key)
{
    return object->kind == REFL_VALUE_MAP ? refl_tree_find(object, refl_string_of(key)) : NULL;
}

static inline bool model_carry(refl_value *document, const refl_value *from, const refl_value *to,
                               bool moves)
{
    const refl_value *source = model_at(document, from, MODEL_FIND);
    if (!source || !to || to->kind != REFL_VALUE_STRING)
        return false;
    const refl_string start = from->string;
    if (moves && to->string.length >= start.length &&
        memcmp(to->string.text, start.text, start.length) == 0 &&
        (to->string.length == start.length || to->string.text[start.length] == '/'))
        return to->string.length == start.length;
    refl_value held = {0}, *slot = NULL;
    const bool done = refl_value_copy(&held, source) == REFL_OK &&
                      (!moves || model_at(document, from, MODEL_DROP)) &&
                      (slot = model_at(document, to, MODEL_MAKE)) &&
                      refl_value_copy(slot, &held) == REFL_OK;
    refl_value_fini(&held);
    return done;
}

/// After a failure the document is of no more use.
static inline bool model_operate(refl_value *document, const refl_value *operation)
{
    const refl_value *op = model_member(operation, "op"), *path = model_member(operation, "path");
    const refl_value *value = model_member(operation, "value");
    const refl_string name = op && op->kind == REFL_VALUE_STRING ? op->string : refl_string_of("");
    if (refl_string_is(name, "move") || refl_string_is(name, "copy"))
        return model_carry(document, model_member(operation, "from"), path, name.text[0] == 'm');
    if (refl_string_is(name, "remove"))
        return model_at(document, path, MODEL_DROP) != NULL;
    const bool adds = refl_string_is(name, "add");
    refl_value *slot = value ? model_at(document, path, adds ? MODEL_MAKE : MODEL_FIND) : NULL;
    if (slot && refl_string_is(name, "test"))
        return refl_tree_equivalent(slot, value);
    return slot && (adds || refl_string_is(name, "replace")) &&
           refl_value_copy(slot, value) == REFL_OK;
}

/// A new instance with the outcome, for refl_delete. `ptr` is NULL if the patch must be refused.
static inline refl_ref model_patch(refl_ref ref, const char *text, size_t size)
{
    const refl_read_options exact = {.plain_values = true, .unique_keys = true};
    refl_value file = {0}, operations = {0};
    bool ok = refl_json_read(refl_value_ref(&operations), text, size, &exact) == REFL_OK &&
              operations.kind == REFL_VALUE_LIST &&
              refl_document_write(ref, &file, NULL) == REFL_OK;
    for (size_t i = 0; ok && i < refl_tree_list(&operations)->count; i++)
        ok = model_operate(&file, &refl_tree_list(&operations)->items[i]);
    refl_ref outcome = refl_new(ref.type);
    if (!ok || refl_document_read(outcome, &file, NULL) != REFL_OK) {
        refl_delete(outcome);
        outcome.ptr = NULL;
    }
    refl_value_fini(&file);
    refl_value_fini(&operations);
    return outcome;
}

static inline bool model_files_match(refl_ref a, refl_ref b,
                                     bool (*match)(const refl_value *, const refl_value *))
{
    refl_value left = {0}, right = {0};
    const bool alike = refl_document_write(a, &left, NULL) == REFL_OK &&
                       refl_document_write(b, &right, NULL) == REFL_OK && match(&left, &right);
    refl_value_fini(&left);
    refl_value_fini(&right);
    return alike;
}

/// Whether two values can be saved, and their files differ at most in the order of keys.
static inline bool model_alike(refl_ref a, refl_ref b)
{
    return model_files_match(a, b, refl_tree_same);
}

#endif
