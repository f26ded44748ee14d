/// Choosing a row's widget from its kind, range and hints.
#include "call/inspect/row.h"
#include "value/storage.h"

#include <float.h>
#include <refl/lifetime.h>
#include <refl/text.h>
#include <string.h>

static const char *hint(const refl_row *row, const char *key)
{
    const char *text = row->detail.rules ? refl_meta(row->detail.rules, key) : NULL;
    if (!text && row->detail.vector)
        text = hint(row->detail.vector, key);
    for (const refl_type *type = row->ref.type; type && !text; type = type->base)
        text = refl_meta(type, key);
    return text;
}

static bool asks_for(const refl_row *row, const char *widget)
{
    const char *asked = hint(row, "widget");
    return asked && strcmp(asked, widget) == 0;
}

/// Goes on to what an owned pointer or value holds.
static void open_holders(refl_row *row)
{
    for (unsigned i = 0; i < REFL_MAX_ROW_DEPTH; i++) {
        const refl_type *type = row->ref.type;
        const bool is_child = type->kind == REFL_KIND_POINTER && (type->flags & REFL_FLAG_OWNED);
        if (!is_child && !(type->kind == REFL_KIND_VALUE && ((refl_value *)row->ref.ptr)->owned))
            return;
        const refl_value held = refl_value_view(row->ref);
        if (held.kind < REFL_VALUE_LIST)
            return;
        row->optional |= is_child && !row->read_only;
        row->read_only |= held.read_only;
        row->ref = held.ref;
    }
}

/// A struct is a vector if its members have names such as x, y and z.
static bool is_vector(const refl_type *type)
{
    if (type->kind == REFL_KIND_ARRAY)
        return type->length >= 2 && type->length <= 4 &&
               refl_is_number_type(refl_element_type(type));
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        if (strlen(property->name) != 1 || !refl_is_number_type(refl_property_type(property)) ||
            (property->flags & REFL_FLAG_HIDDEN) || refl_property_tag(property))
            return false;
    }
    return type->property_count >= 2 && type->property_count <= 4;
}

/// A range that spans all that a type can hold says nothing about where a slider should end.
static bool suits_a_slider(const refl_range *range)
{
    return range && range->minimum < range->maximum && range->maximum - range->minimum <= 1e9;
}

static refl_widget widget_for(const refl_row *row)
{
    const refl_type *type = row->ref.type;
    if (asks_for(row, "color") && refl_color_channels(type))
        return REFL_WIDGET_COLOR;
    if (refl_is_number_type(type))
        return suits_a_slider(row->range) ? REFL_WIDGET_SLIDER : REFL_WIDGET_NUMBER;
    switch (type->kind) {
    case REFL_KIND_BOOL:
        return REFL_WIDGET_CHECKBOX;
    case REFL_KIND_ENUM:
        return REFL_WIDGET_CHOICE;
    case REFL_KIND_FLAGS:
        return REFL_WIDGET_FLAGS;
    case REFL_KIND_STRING:
    case REFL_KIND_CHARS:
        return asks_for(row, "multiline") ? REFL_WIDGET_MULTILINE : REFL_WIDGET_TEXT;
    case REFL_KIND_ARRAY:
        return is_vector(type) ? REFL_WIDGET_VECTOR : REFL_WIDGET_LIST;
    case REFL_KIND_STRUCT:
        return is_vector(type) ? REFL_WIDGET_VECTOR : REFL_WIDGET_STRUCT;
    case REFL_KIND_POINTER:
        return type->flags & REFL_FLAG_OWNED ? REFL_WIDGET_ABSENT : REFL_WIDGET_REFERENCE;
    case REFL_KIND_SEQUENCE:
        return REFL_WIDGET_LIST;
    case REFL_KIND_MAP:
        return REFL_WIDGET_MAP;
    case REFL_KIND_VALUE:
        return ((refl_value *)row->ref.ptr)->kind < REFL_VALUE_LIST ? REFL_WIDGET_TEXT
                                                                    : REFL_WIDGET_REFERENCE;
    case REFL_KIND_TYPE:
        return REFL_WIDGET_TYPE;
    default:
        return REFL_WIDGET_LABEL;
    }
}

/// Without a hint, a slider gets the power of ten that gives it from 100 to 1000 steps.
static double step_for(const refl_row *row)
{
    const bool whole = row->ref.type->kind != REFL_KIND_FLOAT;
    const char *given = hint(row, "step");
    refl_value parsed = {0};
    double step = 0;
    if (given && refl_parse_literal(given, NULL, &parsed, NULL) == REFL_OK)
        refl_value_get(&parsed, &step);
    refl_value_fini(&parsed);
    if (step >= (whole ? 1 : DBL_MIN) && step <= DBL_MAX)
        return step;
    if (whole)
        return 1;
    if (!suits_a_slider(row->range))
        return 0.01;
    const double span = row->range->maximum - row->range->minimum;
    double divisor = 1;
    step = 1;
    while (span >= 1000 * step)
        step *= 10;
    while (span * divisor < 100 && divisor < 1e300)
        divisor *= 10;
    return step / divisor;
}

void refl_row_describe(refl_row *row)
{
    row->ref = row->detail.holder;
    open_holders(row);
    row->ref = refl_real(row->ref);
    const refl_type *type = row->ref.type;
    row->range = row->detail.rules ? row->detail.rules->range : NULL;
    row->widget = widget_for(row);
    row->unit = hint(row, "unit");
    if (!row->doc)
        row->doc = refl_doc(type);
    if (type->kind == REFL_KIND_STRING && !(type->flags & REFL_FLAG_OWNED) && !row->detail.borrows)
        row->read_only = true;
    if (row->widget == REFL_WIDGET_COLOR) {
        row->length = refl_color_channels(type);
    } else if (refl_is_number_type(type)) {
        row->step = step_for(row);
    } else if (refl_row_has_parts(row) && type->kind != REFL_KIND_STRUCT) {
        row->length = refl_storage_length(type, row->ref.ptr);
        row->resizable = !row->read_only && type->kind != REFL_KIND_ARRAY &&
                         refl_check_resizable(type) == REFL_OK;
    }
}

static bool can_create(const refl_type *type)
{
    return type->kind != REFL_KIND_OPAQUE &&
           !(type->flags & (REFL_FLAG_ABSTRACT | REFL_FLAG_IDENTITY));
}

size_t refl_row_types(const refl_row *row, const refl_type **types, size_t capacity)
{
    if (!row || (row->widget != REFL_WIDGET_TYPE && row->widget != REFL_WIDGET_ABSENT))
        return 0;
    const bool creates = row->widget == REFL_WIDGET_ABSENT;
    const refl_type *base = refl_recipe_of(row->ref.type)->element;
    const bool derives = !creates || refl_hook_of(base, REFL_HOOK_DYNAMIC_TYPE);
    const size_t most = derives ? refl_list_types(base, NULL, 0) : 0;
    const refl_type **all = refl_allocate((most + 1) * sizeof *all, REFL_ALIGNOF(void *));
    if (!all)
        return 0;
    all[0] = base;
    const size_t listed = refl_list_types(base, all + 1, most);
    size_t count = 0;
    for (size_t i = 0; i <= most && i <= listed; i++)
        if (all[i] && (i == 0 || all[i] != base) && (!creates || can_create(all[i])) &&
            count++ < capacity)
            types[count - 1] = all[i];
    refl_free(all);
    return count;
}
