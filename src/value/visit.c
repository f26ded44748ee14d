#include "value/visit.h"

#include "core/builtin.h"
#include "value/assign.h"
#include "value/storage.h"
#include "value/word.h"

typedef struct tour {
    refl_visitor *visitor;
    void *user;
    refl_buffer path;
    bool stopped;
} tour;

static refl_status visit(tour *t, refl_visited *at);

static refl_status append_key(refl_buffer *path, refl_string key)
{
    REFL_TRY(refl_buffer_append(path, "[\"", 2));
    for (size_t i = 0; i < key.length; i++) {
        REFL_TRY(refl_buffer_append(path, "\\", key.text[i] == '"' || key.text[i] == '\\'));
        REFL_TRY(refl_buffer_append(path, &key.text[i], 1));
    }
    return refl_buffer_append(path, "\"]", 2);
}

static refl_status append_step(refl_buffer *path, const refl_visited *at)
{
    const refl_value *key = &at->key;
    if (at->property) {
        REFL_TRY(refl_buffer_append(path, ".", path->size > 0));
        return refl_buffer_append(path, key->string.text, key->string.length);
    }
    if (key->kind == REFL_VALUE_STRING)
        return append_key(path, key->string);
    REFL_TRY(refl_buffer_append(path, "[", 1));
    REFL_TRY(refl_integer_write(refl_value_number(key), path));
    return refl_buffer_append(path, "]", 1);
}

/// Visits a property or an element, with its step on the path meanwhile.
static refl_status visit_part(tour *t, refl_visited *part)
{
    if (part->depth > REFL_MAX_VISIT_DEPTH)
        return refl_fail(REFL_ERROR_LIMIT, "the value is nested more than %d deep",
                         REFL_MAX_VISIT_DEPTH);
    const size_t size = t->path.size;
    REFL_TRY(append_step(&t->path, part));
    REFL_TRY(visit(t, part));
    t->path.data[t->path.size = size] = '\0';
    return REFL_OK;
}

static refl_visited part_of(const refl_visited *parent, size_t index, refl_value key)
{
    return (refl_visited){.parent = parent,
                          .key = key,
                          .index = index,
                          .depth = parent->depth + 1,
                          .temporary = parent->temporary};
}

typedef struct pending_part {
    tour *tour;
    refl_visited *part;
} pending_part;

static refl_status visit_temporary(refl_walk *walk, const refl_place *place)
{
    const pending_part *pending = walk->errand->context;
    pending->part->ref = (refl_ref){place->type, place->ptr};
    pending->part->temporary |= place->temporary;
    return visit_part(pending->tour, pending->part);
}

static refl_status visit_stored(tour *t, refl_visited *part)
{
    const refl_property *property = part->property;
    part->ref = (refl_ref){part->declared, (char *)part->parent->ref.ptr + property->offset};
    if ((property->flags & REFL_FLAG_OVERLAPS) && refl_holds_pointers(part->declared))
        part->ref.type = refl_builtin(REFL_TAG_VOID);
    return visit_part(t, part);
}

static refl_status visit_property(tour *t, const refl_visited *owner, const refl_property *property,
                                  size_t index)
{
    refl_visited part = part_of(owner, index, refl_value_string(property->name));
    part.property = property;
    part.declared = refl_property_type(property);
    if (!part.declared)
        return refl_error_in_name(property->name);
    if ((property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)) ||
        ((property->flags & REFL_FLAG_ATOMIC) && refl_is_scalar(part.declared)))
        return refl_walk_from(
            &(refl_errand){.visit = visit_temporary, .context = &(pending_part){t, &part}},
            &(refl_place){.type = owner->ref.type, .ptr = owner->ref.ptr},
            refl_key_property(property));
    return visit_stored(t, &part) == REFL_OK ? REFL_OK : refl_error_in_name(property->name);
}

static refl_status visit_properties(tour *t, const refl_visited *owner)
{
    const refl_type *type = owner->ref.type;
    for (size_t i = 0, index = 0; i < type->property_count && !t->stopped; i++)
        if (refl_is_live(owner->ref, &type->properties[i]))
            REFL_TRY(visit_property(t, owner, &type->properties[i], index++));
    return REFL_OK;
}

static refl_status visit_elements(tour *t, const refl_visited *container)
{
    refl_cursor cursor = {.container = container->ref};
    for (size_t index = 0; !t->stopped && refl_next(&cursor); index++) {
        refl_visited part = part_of(container, index, cursor.key);
        part.ref = cursor.element;
        part.declared = cursor.element.type;
        if (visit_part(t, &part) != REFL_OK)
            return refl_error_in_path_step(&cursor.key, container->ref.type->kind);
    }
    return REFL_OK;
}

/// Goes on through owned pointers and values to the instance that they have, if any.
static refl_ref opened(refl_ref ref, bool is_root)
{
    for (bool may_borrow = is_root;; may_borrow = false) {
        const refl_value *value = ref.ptr;
        const bool opens =
            ref.type->kind == REFL_KIND_VALUE
                ? value->owned || may_borrow
                : ref.type->kind == REFL_KIND_POINTER && (ref.type->flags & REFL_FLAG_OWNED);
        const refl_value held = opens ? refl_value_view(ref) : (refl_value){0};
        if (held.kind < REFL_VALUE_LIST || !held.ref.type || !held.ref.ptr)
            return ref;
        ref = (refl_ref){refl_real_type(held.ref.type, held.ref.ptr), held.ref.ptr};
    }
}

/// Decides whether the value has parts, and counts them.
static refl_status measure(refl_visited *at)
{
    const refl_type *type = at->ref.type;
    if (type->kind == REFL_KIND_STRUCT) {
        at->event = REFL_VISIT_ENTER;
        for (size_t i = 0; i < type->property_count; i++)
            at->length += refl_is_live(at->ref, &type->properties[i]);
    } else if (type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_SEQUENCE ||
               type->kind == REFL_KIND_MAP) {
        const refl_plan *plan = refl_plan_of(type);
        if (!plan)
            return refl_failure();
        if (plan->steps->op == REFL_OP_OPAQUE || plan->element->size == 0) {
            at->ref.type = refl_builtin(REFL_TAG_VOID);
            return REFL_OK;
        }
        at->event = REFL_VISIT_ENTER;
        at->length = refl_storage_length(type, at->ref.ptr);
    }
    return REFL_OK;
}

static refl_status tell(tour *t, refl_visited *at, bool *skips)
{
    // The buffer moves as it grows, and the visitor can reach every ancestor's path.
    if (at->parent && at->parent->path != t->path.data)
        for (const refl_visited *up = at->parent; up; up = up->parent)
            ((refl_visited *)refl_unconst(up))->path = t->path.data;
    at->path = t->path.data;
    const unsigned serial = refl_error_serial();
    const refl_visit_action action = t->visitor(t->user, at);
    if (action == REFL_VISIT_FAIL)
        return serial != refl_error_serial()
                   ? refl_failure()
                   : refl_fail(REFL_ERROR_REJECTED, "the visitor refused");
    t->stopped = action == REFL_VISIT_STOP;
    *skips = action != REFL_VISIT_CONTINUE;
    return REFL_OK;
}

static refl_status visit(tour *t, refl_visited *at)
{
    bool skips = false;
    at->ref = opened(at->ref, !at->parent);
    REFL_TRY(measure(at));
    REFL_TRY(tell(t, at, &skips));
    if (skips || at->event == REFL_VISIT_VALUE)
        return REFL_OK;
    REFL_TRY(at->ref.type->kind == REFL_KIND_STRUCT ? visit_properties(t, at)
                                                    : visit_elements(t, at));
    at->event = REFL_VISIT_LEAVE;
    return t->stopped ? REFL_OK : tell(t, at, &skips);
}

refl_status refl_visit_within(refl_ref ref, refl_visitor *visitor, void *user)
{
    tour t = {.visitor = visitor, .user = user};
    refl_visited root = {.ref = {refl_real_type(ref.type, ref.ptr), ref.ptr}, .declared = ref.type};
    REFL_TRY(refl_buffer_append(&t.path, "", 0));
    const refl_status status = visit(&t, &root);
    refl_buffer_free(&t.path);
    return status;
}

refl_status refl_visit(refl_ref ref, refl_visitor *visitor, void *user)
{
    REFL_TRY(refl_check_ref(ref));
    if (!visitor)
        return refl_fail_null("the visitor");
    return refl_visit_within(ref, visitor, user) == REFL_OK ? REFL_OK
                                                            : refl_error_of(ref.type->name);
}
