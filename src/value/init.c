#include "value/init.h"

#include "core/bits.h"
#include "value/assign.h"
#include "value/release.h"
#include "value/transaction.h"

#include <string.h>

enum {
    ALWAYS_IMAGED = 256 // up to this size, copying zeros beats a call of memset
};

/// Whether a default of this type is more than bytes to copy.
static bool default_takes_work(const refl_property *property, const refl_type *type,
                               const refl_plan *plan)
{
    return plan->owns || plan->has_init_hooks || type->kind == REFL_KIND_TYPE ||
           (property->flags & REFL_FLAG_ACCESSOR);
}

/// Writes as much of a property's default as is only bytes, and says whether there is more to do.
static refl_status start_property(const refl_property *property, char *owner, bool *unfinished)
{
    const void *fallback = property->detail.member->fallback;
    const refl_type *type = refl_property_type(property);
    const refl_plan *plan = type ? refl_plan_of(type) : NULL;
    if (!plan)
        return refl_failure();
    const bool has_storage = !(property->flags & REFL_FLAG_ACCESSOR);
    *unfinished =
        fallback ? default_takes_work(property, type, plan) : has_storage && plan->finishes;
    const void *bytes = fallback ? (*unfinished ? NULL : fallback) : plan->image;
    if (!bytes || !has_storage)
        return REFL_OK;
    if (property->flags & REFL_FLAG_BITS)
        return refl_bits_store(property, owner, refl_number_load(type->detail.tag, bytes));
    memcpy(owner + property->offset, bytes, type->size);
    return REFL_OK;
}

/// Tags get their defaults in the first round, and the members that they make live in the second.
static refl_status plan_struct(refl_plan *plan, refl_arena *arena, const refl_type *type,
                               char *image)
{
    const refl_property **to_finish =
        refl_arena_array(arena, type->property_count + 1, sizeof(const refl_property *));
    if (!to_finish)
        return REFL_ERROR_MEMORY;
    plan->to_finish = to_finish;
    const size_t count = type->property_count;
    for (size_t i = 0; i < 2 * count; i++) {
        const refl_property *property = &type->properties[i < count ? i : i - count];
        const bool guarded = property->detail.member->tag != NULL;
        bool unfinished = false;
        if (guarded == (i >= count) && (!guarded || refl_tag_selects(property, image)))
            REFL_TRY(start_property(property, image, &unfinished));
        if (unfinished)
            *to_finish++ = property;
    }
    plan->finishes = *plan->to_finish || refl_hook_of(type, REFL_HOOK_INIT);
    return REFL_OK;
}

static refl_status plan_array(refl_plan *plan, const refl_type *type, char *image)
{
    const refl_plan *element = refl_plan_of(plan->element);
    if (!element)
        return refl_failure();
    plan->finishes = element->finishes;
    for (size_t at = 0; element->image && at < type->size; at += plan->element->size)
        memcpy(image + at, element->image, plan->element->size);
    return REFL_OK;
}

static const char *why_not_creatable(const refl_type *type)
{
    if (type->flags & REFL_FLAG_ABSTRACT)
        return "is abstract";
    if (type->flags & REFL_FLAG_IDENTITY)
        return "is an object, which only refl_spawn makes";
    return refl_is_counted(type) ? "is a counted array, which needs the struct around it" : NULL;
}

REFL_COLD refl_status refl_plan_defaults(refl_plan *plan, refl_arena *arena, const refl_type *type)
{

    if ((type->kind != REFL_KIND_STRUCT && type->kind != REFL_KIND_ARRAY) || type->size == 0) {
        plan->finishes = refl_hook_of(type, REFL_HOOK_INIT) != NULL;
        return REFL_OK;
    }
    char *image = refl_allocate(type->size, 1);
    if (!image)
        return REFL_ERROR_MEMORY;
    memset(image, 0, type->size);
    refl_status status = type->kind == REFL_KIND_STRUCT ? plan_struct(plan, arena, type, image)
                                                        : plan_array(plan, type, image);
    const bool all_zero = type->size > ALWAYS_IMAGED && image[0] == 0 &&
                          memcmp(image, image + 1, type->size - 1) == 0;
    if (status == REFL_OK && !all_zero &&
        !(plan->image = refl_arena_copy(arena, image, type->size)))
        status = REFL_ERROR_MEMORY;
    refl_free(image);
    plan->is_simple = plan->image && !plan->finishes && !why_not_creatable(type) &&
                      type->align <= REFL_BASIC_ALIGN && REFL_LOAD_RELAXED(&refl_uses_malloc);
    return status;
}

/// The default of a string or a type is text.
static refl_status assign_text_default(const refl_member *member, const refl_type *type, void *at)
{
    const refl_value text = refl_value_string(refl_load_pointer(member->fallback));
    return refl_assign(&(refl_place){.type = type, .ptr = at}, &text);
}

static refl_status set_default(const refl_member *member, const refl_type *type, char *owner)
{
    if (type->kind != REFL_KIND_TYPE)
        return refl_hook_call(member->setter, owner, refl_unconst(member->fallback));
    const refl_type *named = NULL;
    REFL_TRY(assign_text_default(member, type, (void *)&named));
    return refl_hook_call(member->setter, owner, (void *)&named);
}

static refl_status finish_property(const refl_property *property, char *owner)
{
    const refl_member *member = property->detail.member;
    const refl_type *type = refl_property_type(property);
    char *at = owner + property->offset;
    if (!type)
        return refl_failure();
    if (!member->fallback)
        return refl_finish_instances(type, at, 1);
    if (property->flags & REFL_FLAG_ACCESSOR)
        return member->setter ? set_default(member, type, owner) : REFL_OK;
    if (type->kind != REFL_KIND_TYPE && type->kind != REFL_KIND_STRING)
        return refl_construct_copy(type, at, member->fallback);
    return assign_text_default(member, type, at);
}

static refl_status finish_struct(const refl_type *type, const refl_plan *plan, char *instance)
{
    // Setters may rely on what the hooks prepare, so their defaults come last.
    for (const refl_property *const *at = plan->to_finish; at && *at; at++)
        if (!((*at)->flags & REFL_FLAG_ACCESSOR) && finish_property(*at, instance) != REFL_OK)
            return refl_error_in_name((*at)->name);
    for (size_t depth = 0; refl_hook_of(type, REFL_HOOK_INIT) && depth <= type->detail.depth;
         depth++) {
        const refl_hook *hook =
            refl_note_hook(type->detail.ancestors[depth]->notes, REFL_HOOK_INIT);
        if (hook)
            REFL_TRY(refl_hook_call(hook, instance, NULL));
    }
    for (const refl_property *const *at = plan->to_finish; at && *at; at++)
        if (((*at)->flags & REFL_FLAG_ACCESSOR) && finish_property(*at, instance) != REFL_OK)
            return refl_error_in_name((*at)->name);
    return REFL_OK;
}

refl_status refl_finish_instances(const refl_type *type, char *instances, size_t count)
{
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        return refl_failure();
    if (type->kind == REFL_KIND_ARRAY)
        return refl_finish_instances(plan->element, instances, count * type->length);
    for (size_t i = 0; plan->finishes && i < count; i++)
        REFL_TRY(finish_struct(type, plan, instances + i * type->size));
    return REFL_OK;
}

refl_status refl_init_all(const refl_type *type, void *instances, size_t count)
{
    const refl_plan *plan = refl_plan_of(type);
    if (!plan || !plan->image)
        memset(instances, 0, type->size * count);
    if (!plan)
        return refl_failure();
    for (size_t i = 0; plan->image && i < count; i++)
        memcpy((char *)instances + i * type->size, plan->image, type->size);
    const refl_status status =
        plan->finishes ? refl_finish_instances(type, instances, count) : REFL_OK;
    if (status != REFL_OK) {
        refl_release_all(type, instances, count, REFL_EXTENT_INSTANCE);
        memset(instances, 0, type->size * count);
    }
    return status;
}

refl_status refl_init_property(const refl_property *property, void *owner)
{
    bool unfinished = false;
    REFL_TRY(start_property(property, owner, &unfinished));
    return unfinished ? finish_property(property, owner) : REFL_OK;
}

refl_status refl_check_creatable(const refl_type *type)
{
    if (type->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(type);
    const char *reason = why_not_creatable(type);
    return reason ? refl_fail(REFL_ERROR_TYPE, "%s %s", type->name, reason) : REFL_OK;
}

void *refl_allocate_instance(const refl_type *type)
{
    // With the plan built first, releasing the instance cannot fail.
    if (refl_check_creatable(type) != REFL_OK || !refl_plan_of(type))
        return NULL;
    void *instance = refl_allocate_inline(type->size, type->align);
    if (instance)
        memset(instance, 0, type->size);
    return instance;
}
