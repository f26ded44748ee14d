#include "core/bits.h"

#include <string.h>

static uint64_t probe(refl_hook read, uint8_t *instance, size_t offset, uint8_t byte)
{
    uint64_t value = 0;
    instance[offset] = byte;
    read.dispatch(read.which, instance, &value);
    instance[offset] = 0;
    return value;
}

/// Finds the field's lowest bit, counts its bits, and says whether it can be negative.
static unsigned survey(refl_property *property, refl_hook read, uint8_t *instance, size_t size,
                       bool *extends_sign)
{
    unsigned width = 0;
    for (size_t offset = 0; offset < size; offset++) {
        if (probe(read, instance, offset, UINT8_MAX) == 0)
            continue;
        property->size++;
        for (uint8_t bit = 0; bit < 8; bit++) {
            const uint64_t value = probe(read, instance, offset, (uint8_t)(1U << bit));
            width += value != 0;
            *extends_sign |= value >> 62 == 3;
            if (value & 1) {
                property->offset = offset;
                property->detail.member->bit_shift = bit;
            }
        }
    }
    return width;
}

REFL_COLD refl_status refl_bits_locate(refl_property *property, refl_hook read, size_t owner_size)
{
    const refl_member *member = property->detail.member;
    uint8_t *instance = refl_allocate(owner_size, property->owner->align);
    if (!instance)
        return REFL_ERROR_MEMORY;
    memset(instance, 0, owner_size);
    bool extends_sign = false;
    property->size = 0;
    const unsigned width = survey(property, read, instance, owner_size, &extends_sign);
    refl_free(instance);
    if (width != member->bit_width)
        return refl_fail(REFL_ERROR_DECLARATION, "the bit-field has %u bits, not %u", width,
                         member->bit_width);
    if (width < 64 && extends_sign != refl_tag_is_signed(member->shape.tag))
        return refl_fail(REFL_ERROR_DECLARATION, "the bit-field is %s, and %s is not",
                         extends_sign ? "signed" : "unsigned", member->shape.spelling);
    return REFL_OK;
}

/// The part of `value` that lies in the field's byte number `index`.
static uint8_t part_in_byte(const refl_member *member, uint64_t value, size_t index)
{
    if (index == 0)
        return (uint8_t)(value << member->bit_shift);
    return (uint8_t)(value >> (index * 8 - member->bit_shift));
}

size_t refl_bits_byte(const refl_property *property, size_t index, uint8_t *mask)
{
    const refl_member *member = property->detail.member;
    *mask = part_in_byte(member, UINT64_MAX >> (64 - member->bit_width), index);
    return REFL_BIG_ENDIAN ? property->offset - index : property->offset + index;
}

refl_number refl_property_number(const refl_property *property, const void *owner)
{
    const refl_member *member = property->detail.member;
    const uint8_t *bytes = owner;
    if (!(property->flags & REFL_FLAG_BITS))
        return refl_number_load(member->shape.tag, bytes + property->offset);
    uint64_t value = 0;
    for (size_t i = 0; i < property->size; i++) {
        uint8_t mask = 0;
        const size_t offset = refl_bits_byte(property, i, &mask);
        const uint64_t part = bytes[offset] & mask;
        value |= i == 0 ? part >> member->bit_shift : part << (i * 8 - member->bit_shift);
    }
    if (!refl_tag_is_signed(member->shape.tag))
        return refl_number_of_uint(value);
    const uint64_t sign = UINT64_C(1) << (member->bit_width - 1);
    return refl_number_of_int((int64_t)((value ^ sign) - sign));
}

refl_status refl_bits_check(const refl_property *property, refl_number number)
{
    const refl_member *member = property->detail.member;
    const bool is_signed = refl_tag_is_signed(member->shape.tag);
    const uint64_t most = UINT64_MAX >> (64 - member->bit_width) >> is_signed;
    if ((is_signed && number.integer < 0 ? ~number.natural : number.natural) <= most)
        return REFL_OK;
    return refl_fail(REFL_ERROR_RANGE, "%s does not fit a bit-field of %u bit%s",
                     refl_label_number(number).text, member->bit_width,
                     member->bit_width == 1 ? "" : "s");
}

refl_status refl_bits_store(const refl_property *property, void *owner, refl_number number)
{
    REFL_TRY(refl_bits_check(property, number));
    for (size_t i = 0; i < property->size; i++) {
        uint8_t mask = 0;
        uint8_t *byte = (uint8_t *)owner + refl_bits_byte(property, i, &mask);
        const uint8_t part = part_in_byte(property->detail.member, number.natural, i);
        *byte = (uint8_t)((*byte & ~mask) | (part & mask));
    }
    return REFL_OK;
}
