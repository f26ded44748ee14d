/// Conversions into structs, arrays and containers, and the check of their ranges.
#include "core/bits.h"
#include "value/assign.h"
#include "value/init.h"
#include "value/reach.h"
#include "value/storage.h"
#include "value/transaction.h"

/// How deep conversions are nested on this thread; they re-enter through refl_set.
static REFL_THREAD_LOCAL unsigned nesting;

static refl_status check_instance(const refl_type *type, const char *at, const refl_range *range,
                                  unsigned depth);

static refl_status check_property(const refl_property *property, const char *owner, unsigned depth)
{
    const refl_note *present = property->detail.member->present;
    const refl_type *type = refl_property_type(property);
    if (!type)
        return refl_failure();
    if ((property->flags & (REFL_FLAG_ACCESSOR | REFL_FLAG_OVERLAPS)) ||
        (present && !owner[present->number]) ||
        !refl_is_live(refl_ref_from(property->owner, owner), property))
        return REFL_OK;
    if (!(property->flags & REFL_FLAG_BITS))
        return check_instance(type, owner + property->offset, property->range, depth + 1);
    refl_scalar value;
    refl_number_try_store(type->detail.tag, &value, refl_property_number(property, owner));
    return refl_check_range(property->range, type->detail.tag, &value);
}

static refl_status check_held(const refl_type *type, const char *holder, const refl_range *range,
                              unsigned depth)
{
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, type, holder));
    while (refl_runs_next(&runs)) {
        for (size_t i = 0; i < runs.count; i++) {
            if (check_instance(runs.type, runs.at + i * runs.type->size, range, depth + 1) !=
                REFL_OK) {
                runs.item.index += i;
                return refl_error_in_item(type, &runs.item);
            }
        }
    }
    return REFL_OK;
}

static refl_status check_instance(const refl_type *type, const char *at, const refl_range *range,
                                  unsigned depth)
{
    if (refl_is_scalar(type))
        return refl_check_range(range, type->detail.tag, at);
    const refl_reach *reach = refl_reach_of(type);
    if (!reach)
        return refl_failure();
    if (!range && !reach->has_ranges && !reach->open)
        return REFL_OK;
    if (depth > REFL_MAX_DEPTH)
        return refl_fail(REFL_ERROR_LIMIT, "a value with ranges is nested more than %d deep",
                         REFL_MAX_DEPTH);
    for (size_t i = 0; i < type->property_count; i++)
        if (check_property(&type->properties[i], at, depth) != REFL_OK)
            return refl_error_in_name(type->properties[i].name);
    const bool holds = type->kind == REFL_KIND_ARRAY ||
                       (type->kind >= REFL_KIND_POINTER && (type->flags & REFL_FLAG_OWNED));
    return holds ? check_held(type, at, range, depth) : REFL_OK;
}

refl_status refl_check_ranges(const refl_type *type, const void *instance, const refl_range *range)
{
    return check_instance(type, instance, range, 0);
}

static bool names_a_tag(const refl_type *type, const refl_value *step)
{
    const refl_property *property =
        step->kind == REFL_VALUE_STRING
            ? refl_find_entry(type, step->string.text, step->string.length)
            : NULL;
    return property && (property->flags & REFL_FLAG_TAG);
}

/// Sets the source's entries or elements in `draft`, by the rules of refl_set: those that are tags,
/// which must come before their unions' members, or the rest.
static refl_status set_each(const refl_place *draft, refl_ref source, bool tags)
{
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, source.type, source.ptr));
    while (refl_runs_next(&runs)) {
        for (size_t i = 0; i < runs.count; i++) {
            const refl_value step = source.type->kind == REFL_KIND_MAP
                                        ? refl_map_key_view(runs.plan, &runs.item)
                                        : refl_value_uint(runs.item.index + i);
            const refl_value element =
                refl_value_instance((refl_ref){runs.type, runs.at + i * runs.type->size});
            if (names_a_tag(draft->type, &step) == tags)
                REFL_TRY(refl_set_within(draft, &step, &element));
        }
    }
    return REFL_OK;
}

static refl_status size_draft(const refl_place *draft, size_t length)
{
    const refl_type *type = draft->type;
    if (type->kind == REFL_KIND_ARRAY && length != type->length)
        return refl_fail(REFL_ERROR_RANGE, "%zu elements do not make a %s", length, type->name);
    if (type->kind != REFL_KIND_SEQUENCE)
        return REFL_OK;
    const refl_plan *plan = refl_plan_of(type);
    if (!plan || !refl_plan_of(plan->element))
        return refl_failure();
    REFL_TRY(refl_storage_resize(type, plan, draft->ptr, length));
    for (size_t i = 0; i < length; i++)
        REFL_TRY(refl_init_all(plan->element, refl_storage_at(type, plan, draft->ptr, i), 1));
    return REFL_OK;
}

/// A struct or array starts as it is now, so that what the source leaves out stays. A container
/// starts empty.
static refl_status convert_through(const refl_place *place, const refl_place *draft,
                                   refl_ref source)
{
    if (!refl_plan_of(place->type))
        return refl_failure();
    if (place->type->kind == REFL_KIND_STRUCT || place->type->kind == REFL_KIND_ARRAY)
        REFL_TRY(refl_construct_copy(draft->type, draft->ptr, place->ptr));
    refl_status status = size_draft(draft, refl_storage_length(source.type, source.ptr));
    if (status == REFL_OK && draft->type->kind == REFL_KIND_STRUCT)
        status = set_each(draft, source, true);
    if (status == REFL_OK && (status = set_each(draft, source, false)) == REFL_OK)
        status = refl_replace((refl_ref){place->type, place->ptr}, draft->ptr);
    refl_release_instance(draft->type, draft->ptr);
    return status;
}

static refl_status convert(const refl_place *place, refl_ref source)
{
    if (nesting >= REFL_MAX_DEPTH / 4)
        return refl_fail(REFL_ERROR_LIMIT, "a conversion is nested more than %d deep",
                         REFL_MAX_DEPTH / 4);
    refl_scratch scratch;
    const refl_place draft = {.type = place->type,
                              .ptr = refl_scratch_open(&scratch, place->type),
                              .property = place->property,
                              .temporary = true};
    nesting++;
    const refl_status status =
        draft.ptr ? convert_through(place, &draft, source) : REFL_ERROR_MEMORY;
    nesting--;
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_assign_compound(const refl_place *place, const refl_value *value)
{
    const refl_type *type = place->type;
    if (value->kind < REFL_VALUE_LIST)
        return refl_fail_mismatch(type, value);
    if (type->kind == REFL_KIND_SEQUENCE)
        REFL_TRY(refl_check_resizable(type));
    const refl_ref source = {refl_real_type(value->ref.type, value->ref.ptr), value->ref.ptr};
    if (source.type == type) {
        REFL_TRY(refl_check_ranges(type, source.ptr, refl_place_range(place)));
        return refl_replace((refl_ref){type, place->ptr}, source.ptr);
    }
    const bool by_key = source.type->kind == REFL_KIND_MAP &&
                        (type->kind == REFL_KIND_MAP || type->kind == REFL_KIND_STRUCT);
    if (by_key && (type->flags & REFL_FLAG_IDENTITY))
        return refl_fail(REFL_ERROR_TYPE,
                         "an object cannot be set whole; set each of its properties");
    if (by_key || (refl_is_sequence(source.type) && refl_is_sequence(type)))
        return convert(place, source);
    return refl_fail_mismatch(type, value);
}
