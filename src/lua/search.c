#include "lua/search.h"

typedef struct search {
    refl_ref wanted; // `ptr` is NULL when only references are of interest
    found_path *path;
    whereabouts result;
    reference_visitor *visit;
    void *user;
    refl_status status;
} search;

/// How far a walk has come.
typedef struct position {
    size_t depth;
    bool movable;
} position;

/// This and its helpers give true to end the walk.
static bool walk(search *s, refl_ref at, position p);

static bool has_no_pointer(refl_kind kind)
{
    return kind < REFL_KIND_STRING || kind == REFL_KIND_CHARS || kind == REFL_KIND_TYPE;
}

bool refl_lua_is_flat(const refl_type *type)
{
    while (type && type->kind == REFL_KIND_ARRAY)
        type = refl_element_type(type);
    if (!type || type->kind != REFL_KIND_STRUCT)
        return type && has_no_pointer(type->kind);
    for (size_t i = 0; i < type->property_count; i++)
        if (!(type->properties[i].flags & REFL_FLAG_ACCESSOR) &&
            !refl_lua_is_flat(refl_property_type(&type->properties[i])))
            return false;
    return true;
}

static bool found(search *s, position p)
{
    s->result = p.movable ? MOVABLE : IN_PLACE;
    if (s->path)
        s->path->count = p.depth;
    return true;
}

static bool descend(search *s, refl_value step, refl_ref part, position p)
{
    if (p.depth == REFL_MAX_PATH_STEPS) {
        s->result = TOO_DEEP;
        return false;
    }
    if (s->path)
        s->path->steps[p.depth] = step;
    p.depth++;
    return walk(s, part, p);
}

static bool report(search *s, refl_ref target)
{
    if (!s->visit || !target.ptr)
        return false;
    if (target.type && target.type->kind != REFL_KIND_STRUCT)
        target.type = NULL;
    s->status = s->visit(s->user, target);
    return s->status != REFL_OK;
}

static bool walk_struct(search *s, refl_ref at, position p)
{
    for (size_t i = 0; i < at.type->property_count; i++) {
        const refl_property *property = &at.type->properties[i];
        const refl_ref member = {refl_property_type(property), (char *)at.ptr + property->offset};
        if (!member.type ||
            (has_no_pointer(member.type->kind) && !holds_address(member, s->wanted.ptr)) ||
            (property->flags & (REFL_FLAG_ACCESSOR | REFL_FLAG_BITS)) ||
            ((property->flags & REFL_FLAG_OVERLAPS) && !refl_lua_is_flat(member.type)) ||
            !refl_is_live(at, property))
            continue;
        const position inner = {p.depth, p.movable || refl_property_tag(property)};
        if (descend(s, refl_value_of(property->name), member, inner))
            return true;
    }
    return false;
}

/// Tries the element that would hold the address if the elements lay as in an array.
static bool guess_element(search *s, refl_ref at, refl_ref first, position p)
{
    const size_t index = ((uintptr_t)s->wanted.ptr - (uintptr_t)first.ptr) / first.type->size;
    if (!s->wanted.ptr || index >= refl_length(at, ""))
        return false;
    const refl_ref element = refl_at(at, index);
    return element.ptr && holds_address(element, s->wanted.ptr) &&
           descend(s, refl_value_of(index), element, p);
}

static bool walk_container(search *s, refl_ref at, position p)
{
    refl_cursor cursor = refl_iterate(at, "");
    if (!refl_next(&cursor) || cursor.element.type->size == 0)
        return false;
    if (at.type->kind != REFL_KIND_ARRAY && !(at.type->flags & REFL_FLAG_OWNED))
        return report(s, refl_ref_from(NULL, cursor.element.ptr));
    p.movable |= at.type->kind != REFL_KIND_ARRAY;
    if (is_sequence(at.type) && guess_element(s, at, cursor.element, p))
        return true;
    const bool is_flat = refl_lua_is_flat(cursor.element.type);
    if (is_flat && (!s->wanted.ptr || at.type->kind == REFL_KIND_ARRAY))
        return false;
    do {
        if ((!is_flat || holds_address(cursor.element, s->wanted.ptr)) &&
            descend(s, cursor.key, cursor.element, p))
            return true;
    } while (refl_next(&cursor));
    return false;
}

/// For a string, a pointer or a value. A reference's target is never read, as it may be gone.
static bool walk_holder(search *s, refl_ref at, position p)
{
    const bool is_value = at.type->kind == REFL_KIND_VALUE;
    const bool owns =
        is_value ? ((const refl_value *)at.ptr)->owned : (at.type->flags & REFL_FLAG_OWNED) != 0;
    if (!owns && !is_value) {
        refl_ref target = {at.type->kind == REFL_KIND_POINTER ? refl_element_type(at.type) : NULL,
                           NULL};
        memcpy(&target.ptr, at.ptr, sizeof target.ptr);
        return report(s, target);
    }
    const refl_value held = refl_value_view(at);
    p.movable = true;
    if (held.kind >= REFL_VALUE_LIST)
        return owns ? walk(s, held.ref, p) : report(s, held.ref);
    if (held.kind != REFL_VALUE_STRING)
        return false;
    if (!owns)
        return report(s, refl_ref_from(NULL, held.string.text));
    return !s->wanted.type &&
           (uintptr_t)s->wanted.ptr - (uintptr_t)held.string.text <= held.string.length &&
           found(s, p);
}

/// Attributes make several descriptors of one type that is not a struct.
static bool is_wanted(refl_ref wanted, refl_ref at)
{
    return wanted.type && wanted.ptr == at.ptr &&
           (refl_is_a(at.type, wanted.type) ||
            (at.type->kind != REFL_KIND_STRUCT && at.type->kind == wanted.type->kind &&
             at.type->size == wanted.type->size));
}

static bool walk(search *s, refl_ref at, position p)
{
    const refl_kind kind = at.type->kind;
    if (kind == REFL_KIND_STRUCT)
        at = refl_real(at);
    if (is_wanted(s->wanted, at))
        return found(s, p);
    if (kind == REFL_KIND_STRUCT ? walk_struct(s, at, p)
        : is_container(at.type)  ? walk_container(s, at, p)
                                 : !has_no_pointer(kind) && walk_holder(s, at, p))
        return true;
    return !s->wanted.type && holds_address(at, s->wanted.ptr) && found(s, p);
}

whereabouts refl_lua_locate(refl_ref within, refl_ref wanted, found_path *path)
{
    search s = {.wanted = wanted, .path = path};
    if (within.ptr && wanted.ptr)
        walk(&s, within, (position){0});
    return s.result;
}

refl_status refl_lua_each_reference(refl_ref within, reference_visitor *visit, void *user)
{
    search s = {.visit = visit, .user = user};
    walk(&s, within, (position){0});
    if (s.status == REFL_OK && s.result == TOO_DEEP)
        return refl_fail(REFL_ERROR_LIMIT, "the %s is nested more than %d deep", within.type->name,
                         REFL_MAX_PATH_STEPS);
    return s.status;
}
