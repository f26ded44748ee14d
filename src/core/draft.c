#include "core/draft.h"

#include "core/index.h"
#include "core/resolve.h"
#include "core/spelling.h"

#include <string.h>

REFL_COLD refl_type *refl_draft_type(refl_arena *arena, const char *name, size_t length,
                                     refl_kind kind, size_t size, size_t align)
{
    refl_type *type = REFL_ARENA_NEW(arena, refl_type);
    refl_traits *traits = type ? REFL_ARENA_NEW(arena, refl_traits) : NULL;
    const refl_type **self = traits ? REFL_ARENA_NEW(arena, const refl_type *) : NULL;
    const char *copy = self ? refl_arena_copy(arena, name, length) : NULL;
    if (!copy)
        return NULL;
    const refl_index empty = REFL_EMPTY_INDEX;
    type->detail.properties = traits->constants = traits->values = empty;
    type->detail.storage = *self = type;
    type->detail.ancestors = self;
    type->detail.traits = traits;
    type->name = copy;
    type->size = size;
    type->align = align;
    type->kind = kind;
    return type;
}

REFL_COLD refl_status refl_draft_property(refl_arena *arena, refl_property *property,
                                          const refl_type *owner, const char *name, size_t length)
{
    refl_member *member = REFL_ARENA_NEW(arena, refl_member);
    const char *copy = member ? refl_arena_copy(arena, name, length) : NULL;
    if (!copy)
        return REFL_ERROR_MEMORY;
    *property = (refl_property){.name = copy, .owner = owner};
    property->detail.key = refl_name_of(copy, length);
    property->detail.short_length = length <= REFL_SHORT_NAME ? (uint8_t)length : UINT8_MAX;
    property->detail.holder = owner;
    property->detail.member = member;
    return REFL_OK;
}

static refl_status inherit(refl_arena *arena, refl_type *type, const refl_type *base)
{
    const uint32_t depth = base->detail.depth + 1;
    const refl_type **ancestors = refl_arena_array(arena, depth + 1, sizeof(const refl_type *));
    if (!ancestors)
        return REFL_ERROR_MEMORY;
    memcpy(ancestors, base->detail.ancestors, depth * sizeof(const refl_type *));
    ancestors[depth] = type;
    type->detail.ancestors = ancestors;
    type->detail.depth = depth;
    type->base = base;
    type->flags |= base->flags & (REFL_FLAG_IDENTITY | REFL_FLAG_PARTIAL);
    memcpy(type->detail.traits->hooks, base->detail.traits->hooks,
           sizeof base->detail.traits->hooks);
    return REFL_OK;
}

static bool is_for_properties(const refl_note *note)
{
    const uint32_t of_types =
        REFL_FLAG_ABSTRACT | REFL_FLAG_IDENTITY | REFL_FLAG_AS_NUMBER | REFL_FLAG_HIDDEN;
    if (note->kind == REFL_NOTE_FLAGS)
        return (note->number & ~of_types) != 0;
    return strchr("abvrwlpq", (int)note->kind) != NULL;
}

REFL_COLD refl_status refl_finish_type(refl_arena *arena, refl_type *type, const refl_type *base)
{
    if (base)
        REFL_TRY(inherit(arena, type, base));
    for (const refl_note *note = type->notes; note; note = note->next) {
        if (is_for_properties(note))
            return refl_fail(REFL_ERROR_DECLARATION, "REFL_TYPE has an attribute of a property");
        if (note->kind == REFL_NOTE_FLAGS)
            type->flags |= note->number;
        if (note->kind == REFL_NOTE_HOOK && note->number < REFL_HOOK_COUNT)
            type->detail.traits->hooks[note->number] = &note->hook;
    }
    return REFL_OK;
}

static refl_status check_name(const refl_type *type, const refl_property *property)
{
    const refl_name *name = &property->detail.key;
    const refl_property *first =
        refl_index_find(&type->detail.properties, name->text, name->length);
    if (name->length == 0 ||
        refl_word_length(name->text, name->text + name->length) != name->length)
        return refl_fail(REFL_ERROR_DECLARATION, "a property's name must be an identifier");
    if (first != property)
        return refl_fail(REFL_ERROR_DECLARATION, "%s already has a property of that name",
                         first->owner->name);
    return REFL_OK;
}

static refl_status finish_properties(refl_arena *arena, refl_type *type, refl_property *all)
{
    refl_property *const end = all + type->property_count;
    refl_property *const own = all + type->inherited_count;
    for (refl_property *property = own; property < end; property++)
        if (check_name(type, property) != REFL_OK || refl_read_attributes(property) != REFL_OK)
            return refl_error_in_name(property->name);
    REFL_TRY(refl_relate_properties(type, all));
    for (refl_property *property = own; property < end; property++) {
        REFL_TRY(refl_finish_property(arena, property));
        type->flags |= property->flags & REFL_FLAG_FLEXIBLE;
    }
    for (refl_property *property = all; property < own; property++) {
        property->detail.holder = type;
        refl_publish_access(property, property->detail.member->provisional);
    }
    return REFL_OK;
}

REFL_COLD refl_status refl_finish_struct(refl_arena *arena, refl_type *type,
                                         const refl_property *own, size_t count)
{
    const size_t inherited = type->base ? type->base->property_count : 0;
    refl_property *all = refl_arena_array(arena, inherited + count, sizeof *all);
    if (!all)
        return REFL_ERROR_MEMORY;
    for (size_t i = 0; i < inherited + count; i++)
        all[i] = i < inherited ? type->base->properties[i] : own[i - inherited];
    type->properties = all;
    type->property_count = inherited + count;
    type->inherited_count = inherited;
    REFL_TRY(
        refl_index_build(&type->detail.properties, arena, all, inherited + count, sizeof *all));
    REFL_TRY(finish_properties(arena, type, all));
    return refl_index_shortcuts(arena, type);
}

REFL_COLD refl_status refl_finish_enum(refl_arena *arena, refl_type *type, refl_constant *constants,
                                       size_t count)
{
    refl_traits *traits = type->detail.traits;
    refl_valued *values = refl_arena_array(arena, count, sizeof *values);
    if (!values)
        return REFL_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        refl_constant *constant = &constants[i];
        constant->detail.key = refl_name_of(constant->name, strlen(constant->name));
        values[i] = (refl_valued){refl_name_of((const char *)&constant->value, 8), constant};
        for (const refl_note *note = constant->notes; note; note = note->next)
            constant->flags |= note->kind == REFL_NOTE_FLAGS ? note->number : 0;
    }
    type->constants = constants;
    type->constant_count = count;
    REFL_TRY(refl_index_build(&traits->constants, arena, constants, count, sizeof *constants));
    for (size_t i = 0; i < count; i++)
        if (refl_find_constant(type, constants[i].name) != &constants[i])
            return refl_fail(REFL_ERROR_DECLARATION, "%s is listed twice", constants[i].name);
    return refl_index_build(&traits->values, arena, values, count, sizeof *values);
}
