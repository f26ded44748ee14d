/// From a member's plain C type and its attributes to the property's type.
#include "core/builtin.h"
#include "core/derived.h"
#include "core/lock.h"
#include "core/registry.h"
#include "core/resolve.h"

#include <refl/container.h>

static bool is_array(const refl_type *type)
{
    return type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_CHARS;
}

static bool is_pointer(const refl_type *type)
{
    return type->kind == REFL_KIND_POINTER || type->kind == REFL_KIND_STRING;
}

static const refl_type *misused(const char *attribute, const char *needs, const refl_type *type)
{
    refl_fail(REFL_ERROR_DECLARATION, "%s needs %s, not %s", attribute, needs, type->name);
    return NULL;
}

/// Makes the strings or pointers in `type` owning.
static const refl_type *owning(const refl_type *type)
{
    if (is_pointer(type))
        return refl_derive_owned(type);
    if (type->kind == REFL_KIND_ARRAY)
        return refl_derive_array(owning(refl_recipe_of(type)->element), type->length);
    if (type->kind == REFL_KIND_SEQUENCE || type->kind == REFL_KIND_MAP ||
        type->kind == REFL_KIND_VALUE)
        return type;
    return misused("REFL_OWNED", "a pointer", type);
}

static const refl_type *owning_strings(const refl_type *type)
{
    return type && type->kind == REFL_KIND_STRING ? refl_derive_owned(type) : type;
}

static const refl_type *as_enum(const refl_type *type, const refl_type *meaning)
{
    if (type->kind != REFL_KIND_INT && type->kind != REFL_KIND_UINT)
        return type == meaning ? type : misused("REFL_AS", "an integer", type);
    if (!refl_is_enum(meaning))
        return misused("REFL_AS", "an enum", meaning);
    refl_recipe recipe;
    refl_recipe_over(&recipe, type);
    recipe.kind = meaning->kind;
    recipe.flags = meaning->flags;
    recipe.origin = meaning;
    return refl_derive(&recipe);
}

static const refl_type *limited_to(const refl_type *type, const refl_type *base)
{
    if (type->kind != REFL_KIND_TYPE)
        return misused("REFL_DERIVED_FROM", "a const refl_type *", type);
    refl_recipe recipe;
    refl_recipe_over(&recipe, type);
    recipe.element = base;
    return refl_derive(&recipe);
}

/// Applies REFL_AS or REFL_DERIVED_FROM to what lies inside any arrays and pointers.
static const refl_type *refine(const refl_type *type, const refl_type *meaning, refl_note_kind kind)
{
    const refl_type *inner = refl_recipe_of(type)->element;
    if (is_array(type))
        return refl_derive_array(refine(inner, meaning, kind), type->length);
    if (type->kind == REFL_KIND_POINTER)
        return refl_derive_pointer(refine(inner, meaning, kind), type->flags & REFL_FLAG_CONST);
    return kind == REFL_NOTE_AS ? as_enum(type, meaning) : limited_to(type, meaning);
}

static const refl_type *refined(refl_resolver *resolver, const refl_type *type,
                                const refl_note *notes, refl_note_kind kind)
{
    const refl_note *note = refl_note_find(notes, kind);
    if (!type || !note)
        return type;
    refl_resolver inner = *resolver;
    if (kind == REFL_NOTE_AS)
        inner.mode = REFL_RESOLVE_ALL; // an enum holds no other type, so it can be built now
    const refl_type *meaning = refl_resolve_text(&inner, note->text);
    resolver->missed |= inner.missed;
    resolver->deferred |= inner.deferred;
    if (meaning && meaning->kind == REFL_KIND_OPAQUE && inner.mode == REFL_RESOLVE_ALL) {
        refl_fail_opaque(meaning);
        return NULL;
    }
    return meaning ? refine(type, meaning, kind) : NULL;
}

/// What a pointer or array holds when it is used as a sequence: `void *` holds bytes.
static const refl_type *element_of(const refl_type *type)
{
    const refl_type *element = refl_recipe_of(type)->element;
    if (type->kind == REFL_KIND_STRING)
        return refl_builtin(REFL_TAG_CHAR);
    return element == refl_builtin(REFL_TAG_VOID) ? refl_builtin(REFL_TAG_UCHAR) : element;
}

static const refl_type *counted(const refl_type *type, const refl_property *property)
{
    const refl_member *member = property->detail.member;
    const bool owned = (property->flags & REFL_FLAG_OWNED) != 0;
    if (!is_array(type) && !is_pointer(type))
        return misused("REFL_COUNT", "a pointer or an array", type);
    refl_recipe recipe;
    refl_recipe_over(&recipe, type);
    recipe.kind = REFL_KIND_SEQUENCE;
    recipe.element = element_of(type);
    recipe.layout = is_array(type) ? REFL_LAYOUT_INLINE : REFL_LAYOUT_COUNTED;
    recipe.count_offset = (ptrdiff_t)member->count->number - (ptrdiff_t)property->offset;
    recipe.count_tag = (uint8_t)member->count->extra;
    recipe.shares_count = member->shares_count;
    if (owned)
        recipe.element = is_array(type) ? owning(recipe.element) : owning_strings(recipe.element);
    if (owned || is_array(type))
        recipe.flags |= REFL_FLAG_OWNED;
    else if (member->shape.word & REFL_TAG_TO_CONST)
        recipe.flags |= REFL_FLAG_CONST;
    return recipe.element ? refl_derive(&recipe) : NULL;
}

static const refl_type *contained(refl_resolver *resolver, const refl_type *type,
                                  const refl_property *property, const refl_container_ops *ops)
{
    const bool is_map = ops && ops->key;
    if (!ops || !ops->length || !ops->release || !(ops->element || is_pointer(type)) ||
        !(is_map ? ops->find && ops->insert && ops->erase && ops->next : ops->at && ops->resize))
        return misused("REFL_CONTAINER", "complete operations and an element type", type);
    refl_recipe recipe;
    refl_recipe_over(&recipe, type);
    recipe.kind = is_map ? REFL_KIND_MAP : REFL_KIND_SEQUENCE;
    recipe.flags = REFL_FLAG_OWNED;
    recipe.layout = REFL_LAYOUT_OPS;
    recipe.ops = ops;
    recipe.element = ops->element ? refl_resolve_text(resolver, ops->element) : element_of(type);
    if (recipe.element && (property->flags & REFL_FLAG_OWNED) && is_pointer(recipe.element))
        recipe.element = refl_derive_owned(recipe.element);
    recipe.key = is_map ? refl_resolve_text(resolver, ops->key) : NULL;
    return recipe.element && (recipe.key || !is_map) ? refl_derive(&recipe) : NULL;
}

static const refl_type *with_attributes(refl_resolver *resolver, const refl_property *property)
{
    const refl_member *member = property->detail.member;
    const refl_note *container = refl_note_find(property->notes, REFL_NOTE_CONTAINER);
    const refl_type *type = member->given;
    if (!type)
        type = refl_resolve_shape(resolver, &member->shape);
    type = refined(resolver, type, property->notes, REFL_NOTE_AS);
    type = refined(resolver, type, property->notes, REFL_NOTE_DERIVED_FROM);
    if (!type)
        return NULL;
    if (container)
        return contained(resolver, type, property,
                         *(const refl_container_ops *const *)container->data);
    if (member->count)
        return counted(type, property);
    if (property->flags & REFL_FLAG_OWNED)
        return owning(type);
    return member->shape.is_held ? owning_strings(type) : type;
}

bool refl_writes_plainly(const refl_property *property)
{
    const uint32_t special = REFL_FLAG_READONLY | REFL_FLAG_TAG | REFL_FLAG_OVERLAPS;
    return !(property->flags & special) && !property->detail.member->present &&
           !refl_hook_of(property->detail.holder, REFL_HOOK_CHANGED) &&
           !refl_hook_of(property->detail.holder, REFL_HOOK_DYNAMIC_TYPE);
}

void refl_publish_access(refl_property *property, const refl_type *type)
{
    const bool in_memory =
        !(property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)) && !property->detail.member->tag;
    const bool aligned =
        property->offset % type->align == 0 && property->detail.holder->align >= type->align;
    // No pointer in an untagged union can be trusted.
    const uint32_t checked =
        REFL_FLAG_ATOMIC | (type->kind == REFL_KIND_STRING ? REFL_FLAG_OVERLAPS : 0);
    const uint8_t get = in_memory && !(property->flags & checked) ? refl_get_tag(type) : 0;
    const uint8_t store =
        get && refl_writes_plainly(property) && !refl_is_enum(type) ? type->detail.tag : 0;
    const bool is_plain = in_memory && !(property->flags & REFL_FLAG_ATOMIC) && !property->range &&
                          refl_writes_plainly(property);
    if (property->kind != type->kind)
        REFL_STORE_RELAXED(&property->kind, type->kind);
    REFL_STORE_RELAXED(&property->detail.get_tag, get);
    REFL_STORE_RELAXED(&property->detail.store_tag, store);
    REFL_STORE_RELAXED(&property->detail.set_tag,
                       is_plain ? refl_set_tag(type, in_memory && aligned) : 0);
    REFL_STORE_RELAXED(&property->detail.storage,
                       in_memory && aligned ? type->detail.storage : NULL);
}

REFL_COLD const refl_type *refl_resolve_member(const refl_property *property,
                                               refl_resolve_mode mode)
{
    refl_member *member = property->detail.member;
    refl_resolver resolver = {.scope = member->scope, .mode = mode};
    const refl_type *type = with_attributes(&resolver, property);
    if (!type) {
        refl_error_wrap();
        refl_error_in_name(property->name);
        refl_error_of(property->owner->name);
        return NULL;
    }
    refl_property *updated = refl_unconst(property);
    refl_publish_access(updated, type);
    REFL_STORE_RELEASE(&member->provisional, type);
    if (!resolver.missed && !resolver.deferred)
        REFL_STORE_RELEASE(&updated->detail.type, type);
    return type;
}

const refl_type *refl_resolve_property(const refl_property *property)
{
    if (!property) {
        refl_record_null("the property");
        return NULL;
    }
    const uint32_t generation = refl_generation();
    if (REFL_LOAD_ACQUIRE(&property->detail.generation) == generation)
        return REFL_LOAD_ACQUIRE(&property->detail.member->provisional);
    refl_lock();
    const refl_type *type =
        refl_registry_update() == REFL_OK ? refl_resolve_member(property, REFL_RESOLVE_ALL) : NULL;
    if (type)
        REFL_STORE_RELEASE((uint32_t *)refl_unconst(&property->detail.generation), generation);
    refl_unlock();
    return type;
}
