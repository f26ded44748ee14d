/// The public ways to make a type from others.
#include "core/builder.h"
#include "core/builtin.h"
#include "core/derived.h"
#include "core/lock.h"

#include <string.h>

/// No declaration can spell this name.
static const char self_name[] = "<self>";

static bool is_self(const refl_type *type)
{
    return type->kind == REFL_KIND_OPAQUE && strcmp(type->name, self_name) == 0;
}

/// A NULL type nearly always comes from a call that failed, whose reason is the one to read.
static bool is_given(const refl_type *type)
{
    if (!type && refl_recorded_code() == REFL_OK)
        refl_record_null("the type");
    return type != NULL;
}

static const refl_type *unlocking(const refl_type *type)
{
    refl_unlock();
    refl_link_composites();
    return type;
}

refl_status refl_check_holdable(const refl_type *type)
{
    if (is_self(type))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "a struct holds itself only through a pointer, vector or map");
    if (type->kind == REFL_KIND_OPAQUE && type->size == 0)
        return refl_fail(REFL_ERROR_DECLARATION, "the size of %s is unknown", type->name);
    if (refl_is_counted(type) || (type->flags & REFL_FLAG_FLEXIBLE))
        return refl_fail(REFL_ERROR_DECLARATION, "the length of %s is no part of its type",
                         type->name);
    return REFL_OK;
}

const refl_type *refl_self_type(void)
{
    refl_lock();
    return unlocking(refl_derive_opaque(self_name, sizeof self_name - 1, 0, 1));
}

const refl_type *refl_array_of(const refl_type *element, size_t length)
{
    if (!is_given(element) || refl_check_holdable(element) != REFL_OK)
        return NULL;
    if (length == 0) {
        refl_fail(REFL_ERROR_DECLARATION, "an array of %s needs a length", element->name);
        return NULL;
    }
    refl_lock();
    return unlocking(refl_derive_array(element, length));
}

static const refl_type *pointer_to(const refl_type *target, bool owned)
{
    if (!is_given(target) ||
        ((owned ? !is_self(target) : refl_is_counted(target)) && refl_check_holdable(target)))
        return NULL;
    refl_lock();
    const refl_type *pointer = refl_derive_pointer(target, false);
    return unlocking(owned ? refl_derive_owned(pointer) : pointer);
}

const refl_type *refl_pointer_to(const refl_type *target)
{
    return pointer_to(target, false);
}

const refl_type *refl_owned_pointer_to(const refl_type *target)
{
    return pointer_to(target, true);
}

static const refl_type *derive_container(const refl_type *element, const refl_type *key,
                                         const struct refl_container_ops *ops)
{
    refl_recipe recipe;
    memset(&recipe, 0, sizeof recipe);
    recipe.kind = ops ? REFL_KIND_MAP : REFL_KIND_SEQUENCE;
    recipe.layout = ops ? REFL_LAYOUT_OPS : REFL_LAYOUT_VECTOR;
    recipe.flags = REFL_FLAG_OWNED;
    recipe.size = sizeof(void *) + (ops ? 0 : 2 * sizeof(size_t));
    recipe.align = REFL_ALIGNOF(void *);
    recipe.ops = ops;
    recipe.element = element->kind == REFL_KIND_STRING ? refl_derive_owned(element) : element;
    recipe.key = key && key->kind == REFL_KIND_STRING ? refl_derive_owned(key) : key;
    return recipe.element && (recipe.key || !key) ? refl_derive(&recipe) : NULL;
}

const refl_type *refl_container_of(const refl_type *element, const refl_type *key,
                                   const struct refl_container_ops *ops)
{
    if (!is_given(element) || (ops && !is_given(key)) ||
        (!is_self(element) && refl_check_holdable(element) != REFL_OK))
        return NULL;
    if (ops && key->kind != REFL_KIND_STRING && !refl_tag_is_integer(key->detail.tag)) {
        refl_fail(REFL_ERROR_DECLARATION, "a map's key must be a string or an integer, not %s",
                  key->name);
        return NULL;
    }
    refl_lock();
    return unlocking(derive_container(element, key, ops));
}

const refl_type *refl_vector_of(const refl_type *element)
{
    return refl_container_of(element, NULL, NULL);
}

const refl_type *refl_integer_as(const refl_type *integer, const refl_type *meaning)
{
    if (!is_given(integer) || !is_given(meaning))
        return NULL;
    if ((integer->kind != REFL_KIND_INT && integer->kind != REFL_KIND_UINT) ||
        !refl_is_enum(meaning)) {
        refl_fail(REFL_ERROR_DECLARATION, "an integer and an enum are needed, not %s and %s",
                  integer->name, meaning->name);
        return NULL;
    }
    const refl_type *origin = refl_recipe_of(meaning)->origin;
    refl_recipe recipe;
    refl_recipe_over(&recipe, integer);
    recipe.origin = origin ? origin : meaning;
    recipe.kind = meaning->kind;
    recipe.flags = meaning->flags;
    refl_lock();
    return unlocking(refl_derive(&recipe));
}

static const refl_type *derive_limited(const refl_type *base)
{
    refl_recipe recipe;
    refl_recipe_over(&recipe, refl_builtin(REFL_TAG_TYPE));
    recipe.element = base;
    return refl_derive(&recipe);
}

const refl_type *refl_type_derived_from(const refl_type *base)
{
    if (!is_given(base))
        return NULL;
    refl_lock();
    return unlocking(derive_limited(base));
}

const refl_type *refl_substitute_self(const refl_type *type, const refl_type *self)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    if (!recipe->element)
        return is_self(type) ? self : type;
    const refl_type *element = refl_substitute_self(recipe->element, self);
    if (!element || element == recipe->element)
        return element ? type : NULL;
    if (type->kind == REFL_KIND_ARRAY)
        return refl_derive_array(element, type->length);
    if (type->kind == REFL_KIND_TYPE)
        return derive_limited(element);
    if (type->kind != REFL_KIND_POINTER)
        return derive_container(element, recipe->key, recipe->ops);
    const refl_type *pointer = refl_derive_pointer(element, false);
    return type->flags & REFL_FLAG_OWNED ? refl_derive_owned(pointer) : pointer;
}
