/// Comparing with declared defaults, and going back to them. Nothing is initialised for that, as a
/// panel asks in every frame and init hooks may have effects.
#include "call/inspect/row.h"
#include "core/bits.h"
#include "value/assign.h"
#include "value/storage.h"

#include <refl/lifetime.h>
#include <string.h>

refl_value refl_member_default(const refl_type *owner, const refl_value *whole,
                               const refl_property *property)
{
    const refl_type *type = refl_property_type(property);
    const refl_member *member = property->detail.member;
    const bool is_given = whole->kind == REFL_VALUE_INSTANCE && whole->ref.type == owner;
    const char *bytes = is_given ? whole->ref.ptr : NULL;
    if (!bytes && (property->flags & REFL_FLAG_OVERLAPS)) { // another property may give its bytes
        const refl_plan *plan = refl_plan_of(owner);
        bytes = plan ? (const char *)plan->image : NULL;
    }
    if (bytes && !(property->flags & REFL_FLAG_ACCESSOR) &&
        (!member->tag || refl_tag_selects(property, bytes))) {
        if (!(property->flags & REFL_FLAG_BITS))
            return refl_value_instance(refl_ref_from(type, bytes + property->offset));
        const refl_number number = refl_property_number(property, bytes);
        return number.kind == REFL_NUMBER_INT ? refl_value_int(number.integer)
                                              : refl_value_uint(number.natural);
    }
    if (!type || !member->fallback)
        return (refl_value){0};
    if (type->kind != REFL_KIND_TYPE)
        return refl_value_instance(refl_ref_from(type, member->fallback));
    const char *name = refl_load_pointer(member->fallback);
    return refl_value_type(name ? refl_find_type(name) : NULL);
}

refl_value refl_element_default(const refl_value *whole, size_t index)
{
    if (whole->kind != REFL_VALUE_INSTANCE || whole->ref.type->kind != REFL_KIND_ARRAY)
        return (refl_value){0};
    const refl_type *element = refl_recipe_of(whole->ref.type)->element;
    return refl_value_instance((refl_ref){element, (char *)whole->ref.ptr + index * element->size});
}

bool refl_has_default(const refl_property *property, const refl_type *type)
{
    if (!type || type->kind == REFL_KIND_OPAQUE || (type->flags & REFL_FLAG_IDENTITY))
        return false;
    if (property && (property->flags & REFL_FLAG_ACCESSOR))
        return property->detail.member->fallback != NULL;
    if (type->kind == REFL_KIND_STRING)
        return (type->flags & REFL_FLAG_OWNED) != 0;
    if (type->kind == REFL_KIND_ARRAY)
        return !(type->flags & REFL_FLAG_CONST) && refl_has_default(NULL, refl_element_type(type));
    return (type->kind != REFL_KIND_SEQUENCE && type->kind != REFL_KIND_MAP) ||
           refl_check_resizable(type) == REFL_OK;
}

/// A member or element beside its default.
typedef struct part {
    refl_ref ref; // `ptr` is NULL if a reset leaves it alone
    refl_value step, fallback;
    refl_value copy; // what `ref` leads to when the member has no address
} part;

static size_t part_count(const refl_type *type)
{
    return type->kind == REFL_KIND_ARRAY ? type->length : type->property_count;
}

static refl_status open_member(part *p, refl_ref owner, const refl_property *property)
{
    const refl_type *type = refl_property_type(property);
    if ((property->flags & (REFL_FLAG_HIDDEN | REFL_FLAG_READONLY)) ||
        !refl_is_live(owner, property) || !refl_has_default(property, type))
        return REFL_OK;
    if (property->flags & (REFL_FLAG_ACCESSOR | REFL_FLAG_BITS | REFL_FLAG_ATOMIC)) {
        REFL_TRY(refl_get(owner, property, &p->copy));
        const bool is_boxed = p->copy.kind >= REFL_VALUE_LIST && p->copy.ref.type == type;
        p->ref = is_boxed ? p->copy.ref : refl_value_ref(&p->copy);
        return REFL_OK;
    }
    refl_value readable;
    if (!(property->flags & REFL_FLAG_OVERLAPS) || refl_bind(owner, property, &readable) == REFL_OK)
        p->ref = (refl_ref){type, (char *)owner.ptr + property->offset};
    return REFL_OK;
}

/// The caller finalises the part's `copy`, which stays nil on failure.
static refl_status open_part(part *p, refl_ref whole, const refl_value *fallback, size_t index)
{
    *p = (part){.step = refl_value_uint(index)};
    if (whole.type->kind == REFL_KIND_STRUCT) {
        p->fallback = refl_member_default(whole.type, fallback, &whole.type->properties[index]);
        return open_member(p, whole, &whole.type->properties[index]);
    }
    const refl_type *element = refl_recipe_of(whole.type)->element;
    p->ref = (refl_ref){element, (char *)whole.ptr + index * element->size};
    p->fallback = refl_element_default(fallback, index);
    return REFL_OK;
}

static bool is_compound(const refl_type *type)
{
    return type->kind == REFL_KIND_STRUCT || type->kind == REFL_KIND_ARRAY;
}

static bool is_empty(refl_ref ref)
{
    switch (ref.type->kind) {
    case REFL_KIND_SEQUENCE:
    case REFL_KIND_MAP:
        return refl_storage_length(ref.type, ref.ptr) == 0;
    case REFL_KIND_CHARS:
        return *(const char *)ref.ptr == '\0';
    case REFL_KIND_VALUE:
        return ((const refl_value *)ref.ptr)->kind == REFL_VALUE_NIL;
    default:
        if (!refl_is_scalar(ref.type))
            return !refl_load_pointer(ref.ptr);
        return refl_number_load(ref.type->detail.tag, ref.ptr).natural == 0;
    }
}

static bool same_plain(refl_value a, refl_value b)
{
    if (refl_value_is_number(&a) && refl_value_is_number(&b))
        return refl_value_number(&a).natural == refl_value_number(&b).natural;
    if (a.kind != b.kind)
        return false;
    if (a.kind == REFL_VALUE_STRING)
        return a.string.length == b.string.length &&
               memcmp(a.string.text, b.string.text, a.string.length) == 0;
    return a.kind == REFL_VALUE_NIL ||
           (a.kind == REFL_VALUE_TYPE ? a.type == b.type : a.ref.ptr == b.ref.ptr);
}

static bool part_is_default(const part *p);

static bool is_default(refl_ref ref, const refl_value *fallback)
{
    if (is_compound(ref.type)) {
        bool same = true;
        for (size_t i = 0; same && i < part_count(ref.type); i++) {
            part p;
            same = open_part(&p, ref, fallback, i) == REFL_OK && part_is_default(&p);
            refl_value_fini(&p.copy);
        }
        return same;
    }
    if (fallback->kind == REFL_VALUE_NIL)
        return is_empty(ref);
    if (fallback->kind != REFL_VALUE_INSTANCE)
        return same_plain(refl_value_view(ref), *fallback);
    return ref.type == fallback->ref.type
               ? refl_equal(ref, fallback->ref)
               : same_plain(refl_value_view(ref), refl_value_view(fallback->ref));
}

static bool part_is_default(const part *p)
{
    if (refl_value_is_number(&p->copy) && p->fallback.kind == REFL_VALUE_NIL)
        return refl_value_number(&p->copy).natural == 0;
    return !p->ref.ptr || is_default(p->ref, &p->fallback);
}

bool refl_row_is_default(const refl_row *row)
{
    return !row || row->read_only || !row->detail.has_default ||
           is_default(row->detail.holder, &row->detail.fallback);
}

static refl_status make_default(refl_value *out, refl_ref now, const refl_value *fallback);

static refl_status reset_part(refl_ref draft, const refl_value *fallback, size_t index,
                              bool *changed)
{
    part p;
    refl_value value = {0};
    refl_status status = open_part(&p, draft, fallback, index);
    if (status == REFL_OK && !part_is_default(&p)) {
        const refl_place place = {.type = draft.type, .ptr = draft.ptr, .temporary = true};
        *changed = true;
        if (refl_value_is_number(&p.copy) && p.fallback.kind == REFL_VALUE_NIL)
            value = refl_value_int(0);
        else
            status = make_default(&value, p.ref, &p.fallback);
        if (status == REFL_OK)
            status = refl_set_within(&place, &p.step, &value);
    }
    refl_value_fini(&value);
    refl_value_fini(&p.copy);
    return status;
}

/// One write can upset another part, as a tag does its union and a member its REFL_PRESENT flag,
/// so later rounds put those right.
static refl_status reset_parts(refl_ref draft, const refl_value *fallback)
{
    bool changed = true;
    for (unsigned round = 0; changed && round < 3; round++) {
        changed = false;
        for (size_t i = 0; i < part_count(draft.type); i++)
            REFL_TRY(reset_part(draft, fallback, i, &changed));
    }
    return REFL_OK;
}

/// Makes `*out` what to write over `now`. The caller finalises it, also after a failure.
static refl_status make_default(refl_value *out, refl_ref now, const refl_value *fallback)
{
    if (is_compound(now.type)) {
        REFL_TRY(refl_value_box(out, now));
        return reset_parts(out->ref, fallback);
    }
    if (fallback->kind != REFL_VALUE_NIL)
        *out = *fallback;
    else if (refl_is_scalar(now.type))
        *out = refl_value_int(0);
    else if (now.type->kind == REFL_KIND_CHARS)
        *out = refl_value_string("");
    else if (now.type->kind == REFL_KIND_SEQUENCE)
        return refl_value_new_list(out);
    else if (now.type->kind == REFL_KIND_MAP)
        return refl_value_new_map(out);
    return REFL_OK;
}

static refl_status reset_row(const refl_row *row, void *context)
{
    (void)context;
    if (row->read_only)
        return refl_fail_row(row, REFL_ERROR_READONLY, "it is read-only");
    if (!row->detail.has_default)
        return refl_fail_row(row, REFL_ERROR_STATE, "it has no default to go back to");
    if (refl_row_is_default(row))
        return REFL_OK;
    refl_value value = {0};
    refl_status status = make_default(&value, row->detail.holder, &row->detail.fallback);
    if (status == REFL_OK)
        status = refl_set(row->root, row->path, &value);
    refl_value_fini(&value);
    return status;
}

refl_status refl_reset_key(refl_ref ref, refl_key key)
{
    return refl_with_row(ref, key, reset_row, NULL);
}
