#include "call/inlet.h"

#include "call/frame.h"
#include "core/builtin.h"

#include <float.h>

static const refl_quick_check passes_nothing = {.kind = -1};

/// The integers from `low` to `high`.
typedef struct interval {
    int64_t low, high;
} interval;

static void narrow(interval *it, int64_t low, int64_t high)
{
    it->low = low > it->low ? low : it->low;
    it->high = high < it->high ? high : it->high;
}

/// Keeps the constants that count up from the first, or the flags that do from the lowest bit.
static void narrow_to_constants(interval *it, const refl_type *type)
{
    const bool is_flags = type->kind == REFL_KIND_FLAGS;
    const int64_t first = is_flags || type->constant_count == 0 ? 0 : type->constants[0].value;
    int64_t last = first;
    while (last < INT32_MAX && refl_find_constant_by_value(type, last + 1))
        last += is_flags ? last + 1 : 1;
    narrow(it, first, type->constant_count > 0 ? last : -1);
}

static refl_quick_check integer_check(const refl_type *type, const refl_bounds *bounds)
{
    const bool is_signed = refl_tag_is_signed(type->detail.tag);
    const size_t bits = 8 * type->size - is_signed;
    const int64_t most = bits < 63 ? ((int64_t)1 << bits) - 1 : INT64_MAX;
    interval it = {is_signed ? -most - 1 : 0, most};
    if (bounds && (bounds->low.kind != REFL_NUMBER_INT || bounds->high.kind != REFL_NUMBER_INT))
        return passes_nothing;
    if (bounds)
        narrow(&it, bounds->low.integer, bounds->high.integer);
    if (refl_is_enum(type))
        narrow_to_constants(&it, type);
    return it.low > it.high
               ? passes_nothing
               : (refl_quick_check){UINT64_MAX, (uint64_t)it.low,
                                    (uint64_t)it.high - (uint64_t)it.low, REFL_VALUE_INT};
}

/// Without their signs, doubles are ordered as their bits are.
static refl_quick_check real_check(const refl_type *type, const refl_range *range)
{
    const double most = type->detail.tag == REFL_TAG_FLOAT ? FLT_MAX : DBL_MAX;
    const double low = range ? range->minimum : -most;
    const double high = range && range->maximum < most ? range->maximum : most;
    if (high <= 0 || low > high)
        return passes_nothing;
    const uint64_t start = low > 0 ? refl_value_double(low).natural : 0;
    return (refl_quick_check){low <= -high ? INT64_MAX : UINT64_MAX, start,
                              refl_value_double(high).natural - start, REFL_VALUE_FLOAT};
}

refl_quick_check refl_number_check(const refl_property *parameter, const refl_type *type)
{
    if (!refl_is_scalar(type) || type->detail.tag == REFL_TAG_LDOUBLE)
        return passes_nothing;
    if (type->kind == REFL_KIND_BOOL)
        return parameter->range ? passes_nothing : (refl_quick_check){.kind = REFL_VALUE_BOOL};
    return type->kind == REFL_KIND_FLOAT
               ? real_check(type, parameter->range)
               : integer_check(type, (const refl_bounds *)parameter->range);
}

/// Whether every instance of the type is a valid one, and will be whatever registers later.
static bool needs_no_check(const refl_type *type)
{
    if (!type || type->kind != REFL_KIND_STRUCT)
        return type && refl_is_scalar(type);
    for (size_t i = 0; i < type->property_count; i++)
        if (type->properties[i].range || !needs_no_check(type->properties[i].detail.type))
            return false;
    return !refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE);
}

static refl_inlet inlet_of(const refl_property *parameter)
{
    const refl_type *type = parameter->detail.type;
    refl_inlet inlet = {.number = type ? refl_number_check(parameter, type) : passes_nothing,
                        .type = refl_builtin(REFL_TAG_NONE)};
    if (inlet.number.kind == REFL_VALUE_INT)
        inlet.shift = (uint8_t)(64 - 8 * parameter->size);
    inlet.is_float = inlet.number.kind == REFL_VALUE_FLOAT && parameter->size == sizeof(float);
    if (!type || parameter->range || (type->flags & REFL_FLAG_OWNED))
        return inlet;
    inlet.is_text = type->kind == REFL_KIND_STRING && !(parameter->flags & REFL_FLAG_OUT);
    if (type->kind == REFL_KIND_STRUCT && type->size > 0 && needs_no_check(type)) {
        inlet.type = type;
        inlet.copied = (uint32_t)type->size;
    } else if (type->kind == REFL_KIND_POINTER) {
        inlet.type = refl_recipe_of(type)->element;
        inlet.misalignment = inlet.type->align > 1 ? (uint32_t)inlet.type->align - 1 : 0;
        inlet.writes = !(type->flags & REFL_FLAG_CONST);
    }
    return inlet;
}

REFL_COLD bool refl_open_inlets(const refl_type *signature, refl_inlet *inlets)
{
    size_t end = 0;
    for (size_t i = 0; i < signature->property_count; i++) {
        const refl_property *parameter = &signature->properties[i];
        if (parameter->offset < end || parameter->detail.member->count)
            return false;
        end = parameter->offset + parameter->size;
        inlets[i] = inlet_of(parameter);
    }
    return signature->size + sizeof(uint64_t) <= REFL_FRAME_SIZE &&
           signature->align <= REFL_BASIC_ALIGN;
}
