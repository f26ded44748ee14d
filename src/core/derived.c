#include "core/derived.h"

#include "core/builtin.h"
#include "core/draft.h"
#include "core/spelling.h"
#include "core/table.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_SIZE = 160
};

/// Opaque types differ only by name, so the name is part of the key.
typedef struct key {
    refl_recipe recipe;
    char name[NAME_SIZE];
} key;

typedef struct derived {
    refl_keyed link;
    const refl_type *type;
} derived;

static refl_keyed *table;

static void name_array(char *name, const refl_recipe *recipe)
{
    const char *inner = recipe->element->name;
    const int stem = (int)strcspn(inner, "[");
    (void)snprintf(name, NAME_SIZE, "%.*s[%.0zu]%s", stem, inner, recipe->length, inner + stem);
}

static void name_pointer(char *name, const refl_recipe *recipe)
{
    const char *target = recipe->element->name;
    const bool is_pointer = target[0] != '\0' && target[strlen(target) - 1] == '*';
    const bool to_const = (recipe->flags & REFL_FLAG_CONST) != 0 && !is_pointer;
    if (strchr(target, '('))
        (void)snprintf(name, NAME_SIZE, "%s", target); // the whole spelling of a function pointer
    else
        (void)snprintf(name, NAME_SIZE, "%s%s%s", to_const ? "const " : "", target,
                       is_pointer ? "*" : " *");
}

static void name_type(char *name, const refl_recipe *recipe)
{
    if (!recipe->storage && recipe->layout == REFL_LAYOUT_VECTOR)
        (void)snprintf(name, NAME_SIZE, "vector<%s>", recipe->element->name);
    else if (!recipe->storage && recipe->key)
        (void)snprintf(name, NAME_SIZE, "map<%s, %s>", recipe->key->name, recipe->element->name);
    else if (recipe->origin || (recipe->storage && recipe->kind != REFL_KIND_POINTER))
        (void)snprintf(name, NAME_SIZE, "%s",
                       (recipe->origin ? recipe->origin : recipe->storage)->name);
    else if (recipe->kind == REFL_KIND_POINTER)
        name_pointer(name, recipe);
    else
        name_array(name, recipe);
}

static void fill(refl_type *type, const refl_recipe *recipe)
{
    const refl_type *origin = recipe->origin;
    refl_traits *traits = type->detail.traits;
    traits->recipe = *recipe;
    type->flags = recipe->flags;
    type->length = recipe->length;
    if (recipe->storage)
        type->detail.storage = recipe->storage->detail.storage;
    if (origin) {
        type->detail.tag = type->detail.storage->detail.tag;
        type->constants = origin->constants;
        type->constant_count = origin->constant_count;
        type->notes = origin->notes;
        traits->constants = origin->detail.traits->constants;
        traits->values = origin->detail.traits->values;
    }
}

REFL_COLD static const refl_type *intern(const key *wanted)
{
    const size_t length = offsetof(key, name) + strlen(wanted->name);
    const derived *found = (const derived *)refl_table_find(table, wanted, length);
    if (found)
        return found->type;
    const refl_recipe *recipe = &wanted->recipe;
    refl_arena arena = {0};
    derived *item = REFL_ARENA_NEW(&arena, derived);
    const void *kept = item ? refl_arena_copy(&arena, wanted, length) : NULL;
    refl_type *type = kept ? refl_draft_type(&arena, wanted->name, strlen(wanted->name),
                                             recipe->kind, recipe->size, recipe->align)
                           : NULL;
    const bool made = type && refl_table_add(&table, &item->link, kept, length) == REFL_OK;
    if (made) {
        fill(type, recipe);
        item->type = type;
    }
    refl_arena_close(&arena, made);
    return made ? type : NULL;
}

REFL_COLD const refl_type *refl_derive(const refl_recipe *recipe)
{
    key wanted;
    memset(&wanted, 0, sizeof wanted);
    memcpy(&wanted.recipe, recipe, sizeof *recipe);
    name_type(wanted.name, recipe);
    return intern(&wanted);
}

static void start_recipe(refl_recipe *recipe, refl_kind kind, size_t size, size_t align)
{
    memset(recipe, 0, sizeof *recipe);
    recipe->kind = kind;
    recipe->size = size;
    recipe->align = align;
}

void refl_recipe_over(refl_recipe *recipe, const refl_type *type)
{
    start_recipe(recipe, type->kind, type->size, type->align);
    recipe->flags = type->flags & (REFL_FLAG_CONST | REFL_FLAG_FLEXIBLE);
    recipe->length = type->length;
    recipe->element = refl_recipe_of(type)->element;
    recipe->storage = type->detail.storage;
}

REFL_COLD const refl_type *refl_derive_opaque(const char *name, size_t length, size_t size,
                                              size_t align)
{
    key wanted;
    memset(&wanted, 0, sizeof wanted);
    start_recipe(&wanted.recipe, REFL_KIND_OPAQUE, size, align);
    // Spaces count only between words, since a formatter may move the others.
    for (size_t from = 0, to = 0; from < length && to < NAME_SIZE - 1; from++)
        if (name[from] != ' ' ||
            (from > 0 && refl_word_length(name + from - 1, name + length) > 0 &&
             refl_word_length(name + from + 1, name + length) > 0))
            wanted.name[to++] = name[from];
    return intern(&wanted);
}

REFL_COLD const refl_type *refl_derive_array(const refl_type *element, size_t length)
{
    if (!element)
        return NULL;
    if (element->size > 0 && length >= INT32_MAX / element->size) {
        refl_fail(REFL_ERROR_LIMIT, "%s[%zu] is not smaller than 2 GiB", element->name, length);
        return NULL;
    }
    const refl_type *plain = element->detail.storage;
    refl_recipe recipe;
    start_recipe(&recipe, REFL_KIND_ARRAY, element->size * length, element->align);
    if (element == refl_builtin(REFL_TAG_CHAR) && length > 0)
        recipe.kind = REFL_KIND_CHARS;
    recipe.flags = length == 0 ? REFL_FLAG_FLEXIBLE : 0;
    recipe.length = length;
    recipe.element = element;
    if (plain != element && !(recipe.storage = refl_derive_array(plain, length)))
        return NULL;
    return refl_derive(&recipe);
}

REFL_COLD const refl_type *refl_derive_pointer(const refl_type *target, bool to_const)
{
    if (!target)
        return NULL;
    if (target == refl_builtin(REFL_TAG_CHAR))
        return refl_builtin(REFL_TAG_STRING);
    const refl_type *plain = target->detail.storage;
    refl_recipe recipe;
    start_recipe(&recipe, REFL_KIND_POINTER, sizeof(void *), _Alignof(void *));
    recipe.flags = to_const ? REFL_FLAG_CONST : 0;
    recipe.element = target;
    if ((to_const || plain != target) && !(recipe.storage = refl_derive_pointer(plain, false)))
        return NULL;
    return refl_derive(&recipe);
}

REFL_COLD const refl_type *refl_derive_owned(const refl_type *type)
{
    if (!type)
        return NULL;
    refl_recipe recipe;
    refl_recipe_over(&recipe, type);
    recipe.flags |= REFL_FLAG_OWNED;
    return refl_derive(&recipe);
}
