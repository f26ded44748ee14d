/// Colours in the layouts that programs keep them in.
#include "call/inspect/row.h"
#include "value/assign.h"

#include <string.h>

static bool is_packed(const refl_type *type)
{
    return type->kind == REFL_KIND_UINT && type->size == sizeof(uint32_t);
}

static bool is_channel(const refl_type *type)
{
    return type &&
           (type->kind == REFL_KIND_FLOAT || (type->kind == REFL_KIND_UINT && type->size == 1));
}

size_t refl_color_channels(const refl_type *type)
{
    if (is_packed(type))
        return 4;
    const bool is_array = type->kind == REFL_KIND_ARRAY;
    const size_t count = is_array ? type->length : type->property_count;
    if (count != 3 && count != 4)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (!is_channel(is_array ? refl_element_type(type)
                                 : refl_property_type(&type->properties[i])))
            return 0;
    return count;
}

uint8_t refl_color_byte(float channel)
{
    if (channel >= 1)
        return UINT8_MAX;
    return (uint8_t)(channel > 0 ? channel * 255 + 0.5f : 0);
}

/// Which part holds a channel: in a struct the one with its initial, as in `{b, g, r, a}`.
static size_t part_for(const refl_type *type, size_t channel)
{
    size_t found = channel;
    unsigned named = 0;
    for (size_t i = 0; i < type->property_count; i++) {
        static const char initials[] = "rgba";
        const char *initial = strchr(initials, type->properties[i].name[0] | ('a' - 'A'));
        named |= initial ? 1U << (initial - initials) : 0;
        if (initial == initials + channel)
            found = i;
    }
    return named + 1 == 1U << type->property_count ? found : channel;
}

static bool is_byte(const refl_type *type, size_t part)
{
    return (type->kind == REFL_KIND_ARRAY ? refl_element_type(type)->kind
                                          : type->properties[part].kind) == REFL_KIND_UINT;
}

static refl_status check_color(const refl_row *row, const float *rgba)
{
    if (!row || !rgba)
        return refl_fail_null(row ? "the colour" : "the row");
    return row->widget == REFL_WIDGET_COLOR
               ? REFL_OK
               : refl_fail_row(row, REFL_ERROR_TYPE, "it is not a colour; see REFL_COLOR");
}

refl_status refl_row_color(const refl_row *row, float rgba[4])
{
    REFL_TRY(check_color(row, rgba));
    const refl_type *type = row->ref.type;
    float read[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < row->length; i++) {
        if (is_packed(type)) {
            read[i] = (float)(refl_value_view(row->ref).natural >> (24 - 8 * i) & 0xFF) / 255;
        } else {
            REFL_TRY(refl_get(row->ref, part_for(type, i), &read[i]));
            read[i] /= is_byte(type, part_for(type, i)) ? 255 : 1;
        }
    }
    memcpy(rgba, read, sizeof read);
    return REFL_OK;
}

static refl_status write_channels(const refl_row *row, refl_ref draft, const float *rgba)
{
    const refl_place place = {.type = draft.type, .ptr = draft.ptr, .temporary = true};
    for (size_t i = 0; i < row->length; i++) {
        const size_t part = part_for(draft.type, i);
        const refl_value step = refl_value_uint(part);
        const refl_value channel = is_byte(draft.type, part)
                                       ? refl_value_int(refl_color_byte(rgba[i]))
                                       : refl_value_float(rgba[i]);
        REFL_TRY(refl_set_within(&place, &step, &channel));
    }
    return refl_set(row->root, row->path, draft);
}

static refl_status write_color(const refl_row *row, void *context)
{
    const float *rgba = *(const float **)context;
    REFL_TRY(check_color(row, rgba));
    if (is_packed(row->ref.type)) {
        uint32_t packed = 0;
        for (size_t i = 0; i < 4; i++)
            packed = packed << 8 | refl_color_byte(rgba[i]);
        return refl_set(row->root, row->path, refl_value_uint(packed));
    }
    refl_value draft = {0};
    REFL_TRY(refl_value_box(&draft, row->ref));
    const refl_status status = write_channels(row, draft.ref, rgba);
    refl_value_fini(&draft);
    return status;
}

refl_status refl_set_color_key(refl_ref ref, refl_key key, const float rgba[4])
{
    return refl_with_row(ref, key, write_color, &rgba);
}
