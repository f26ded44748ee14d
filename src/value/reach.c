#include "value/reach.h"

#include "core/registry.h"
#include "value/plan.h"

typedef struct survey {
    refl_reach reach;
    refl_pile owned, targets; // of const refl_type *
    bool provisional;         // an opaque type may yet register
} survey;

static bool contains(const refl_type *const *types, size_t count, const refl_type *type)
{
    while (count > 0 && types[count - 1] != type)
        count--;
    return count > 0;
}

static refl_status include(refl_pile *types, const refl_type *type)
{
    if (!type)
        return refl_failure();
    if (contains(types->items, types->count, type))
        return REFL_OK;
    const refl_type **added = refl_pile_push(types, sizeof(const refl_type *));
    if (added)
        *added = type;
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status survey_type(survey *s, const refl_type *type)
{
    // An edit asks for a reach before it frees anything, and must not lack a plan half-way. A type
    // that can have no plan has no instance that refl made.
    if (!refl_plan_of(type) && refl_failure() == REFL_ERROR_MEMORY)
        return REFL_ERROR_MEMORY;
    s->provisional |= type->kind == REFL_KIND_OPAQUE;
    if (type->base)
        REFL_TRY(include(&s->owned, type->base));
    for (size_t i = type->inherited_count; i < type->property_count; i++) {
        s->reach.has_ranges |= type->properties[i].range != NULL;
        REFL_TRY(include(&s->owned, refl_property_type(&type->properties[i])));
    }
    if (type->kind != REFL_KIND_ARRAY &&
        (type->kind < REFL_KIND_POINTER || type->kind > REFL_KIND_MAP))
        return REFL_OK;
    const refl_type *element = refl_element_type(type);
    if (!element)
        return refl_failure();
    if (type->kind == REFL_KIND_ARRAY || (type->flags & REFL_FLAG_OWNED)) {
        s->reach.open |=
            type->kind == REFL_KIND_POINTER && refl_hook_of(element, REFL_HOOK_DYNAMIC_TYPE);
        return include(&s->owned, element);
    }
    s->provisional |= element->kind == REFL_KIND_OPAQUE;
    return element->flags & REFL_FLAG_IDENTITY ? REFL_OK : include(&s->targets, element);
}

static const refl_type *const *keep(refl_arena *arena, const refl_pile *types)
{
    return refl_arena_copy(arena, types->items, types->count * sizeof(const refl_type *));
}

REFL_COLD static const refl_reach *build(const refl_type *type, uint32_t generation)
{
    survey s = {0};
    refl_status status = include(&s.owned, type);
    for (size_t i = 0; status == REFL_OK && i < s.owned.count; i++)
        status = survey_type(&s, ((const refl_type **)s.owned.items)[i]);
    refl_arena arena = {0};
    refl_reach *reach = NULL;
    s.reach.owned_count = s.owned.count;
    s.reach.target_count = s.targets.count;
    s.reach.generation = s.provisional ? generation : 0;
    if (status == REFL_OK && (s.reach.owned = keep(&arena, &s.owned)) &&
        (s.reach.targets = keep(&arena, &s.targets)))
        reach = refl_arena_copy(&arena, &s.reach, sizeof s.reach);
    if (reach)
        REFL_STORE_RELEASE(refl_cache_slot(type, REFL_CACHE_REACH), reach);
    refl_arena_close(&arena, reach != NULL);
    refl_pile_free(&s.owned);
    refl_pile_free(&s.targets);
    return reach;
}

const refl_reach *refl_reach_of(const refl_type *type)
{
    const refl_reach *reach = REFL_LOAD_ACQUIRE(refl_cache_slot(type, REFL_CACHE_REACH));
    if (reach && (reach->generation == 0 || reach->generation == refl_generation()))
        return reach;
    return build(type, refl_generation());
}

bool refl_may_refer(const refl_type *root, const refl_type *part)
{
    const refl_reach *from = refl_reach_of(root);
    if (from && !from->open && from->target_count == 0)
        return false;
    const refl_reach *to = from ? refl_reach_of(part) : NULL;
    if (!to || from->open || to->open)
        return true;
    for (size_t i = 0; i < from->target_count; i++)
        for (size_t j = 0; j < to->owned_count; j++)
            if (to->owned[j]->detail.storage == from->targets[i]->detail.storage)
                return true;
    return false;
}
