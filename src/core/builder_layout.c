/// Where the members of a struct that is made at run time lie.
#include "core/builder.h"

#include <string.h>

/// Windows gives a bit-field a whole unit of its type, which only fields of that size share.
#ifdef _WIN32
#define WHOLE_UNITS true
#else
#define WHOLE_UNITS false
#endif

enum {
    MAX_ALIGN = 1 << 28
};

/// Positions count bits. Members are smaller than 2 GiB, so they cannot overflow between checks.
typedef struct layout {
    const refl_struct_spec *spec;
    refl_property *own;
    uint64_t at;
    uint64_t unit_end; // with WHOLE_UNITS: of the unit that bit-fields are filling
    size_t unit_size;
} layout;

static uint64_t round_up(uint64_t bits, size_t align)
{
    const uint64_t unit = (uint64_t)align * 8;
    return (bits + unit - 1) / unit * unit;
}

static refl_status check_align(size_t align)
{
    if ((align & (align - 1)) != 0 || align > MAX_ALIGN)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "an alignment must be a power of two up to 2^28, which %zu is not", align);
    return REFL_OK;
}

static refl_status check_size(uint64_t size)
{
    if (size >= INT32_MAX)
        return refl_fail(REFL_ERROR_LIMIT, "the struct is not smaller than 2 GiB");
    return REFL_OK;
}

static bool has_storage(const refl_member_spec *member)
{
    return !member->hooks || !member->hooks->get;
}

static size_t align_of(const refl_struct_spec *spec, const refl_member_spec *member)
{
    if (!has_storage(member))
        return 1;
    const size_t natural = member->type ? member->type->align : REFL_ALIGNOF(void *);
    const size_t needed = spec->packed ? 1 : natural;
    return member->align > needed ? member->align : needed;
}

/// A bit-field's offset is the byte with its lowest bit, which big-endian targets fill last.
static void put(refl_property *property, uint64_t position)
{
    refl_member *member = property->detail.member;
    property->offset = (size_t)(position / 8);
    if (member->bit_width == 0)
        return;
    const uint64_t last = position + member->bit_width - 1;
    property->size = (size_t)(last / 8 - position / 8 + 1);
    property->offset = (size_t)((REFL_BIG_ENDIAN ? last : position) / 8);
    member->bit_shift = (uint8_t)(REFL_BIG_ENDIAN ? 7 - last % 8 : position % 8);
}

static void close_unit(layout *l)
{
    l->at = l->unit_size > 0 ? l->unit_end : l->at;
    l->unit_size = 0;
}

static void make_room_for_bits(layout *l, size_t size, size_t align, unsigned width)
{
    if (WHOLE_UNITS && (l->unit_size != size || l->at + width > l->unit_end)) {
        close_unit(l);
        l->at = round_up(l->at, align);
        l->unit_end = l->at + size * 8;
        l->unit_size = size;
    } else if (!WHOLE_UNITS && !l->spec->packed && l->at % (align * 8) + width > size * 8) {
        l->at = round_up(l->at, align);
    }
}

static refl_status place(layout *l, size_t index)
{
    const refl_member_spec *member = &l->spec->members[index];
    refl_property *property = &l->own[index];
    const size_t align = align_of(l->spec, member);
    if (member->offset > 0 || member->bit_offset > 0)
        return refl_fail(REFL_ERROR_DECLARATION, "it has an offset, so the struct needs a size");
    if (!has_storage(member))
        return REFL_OK;
    if (member->bits > 0) {
        make_room_for_bits(l, property->size, align, member->bits);
    } else {
        close_unit(l);
        l->at = round_up(l->at, align);
    }
    put(property, l->at);
    l->at += member->bits > 0 ? member->bits : (uint64_t)property->size * 8;
    return check_size(l->at / 8);
}

/// Places the members from `*index` that share its tag, or just that one if it has none.
static refl_status place_group(layout *l, size_t *index)
{
    const refl_member_spec *members = l->spec->members;
    const char *tag = members[*index].tag;
    if (!tag)
        return place(l, (*index)++);
    size_t align = 1;
    size_t end = *index;
    for (; end < l->spec->member_count && members[end].tag && !strcmp(members[end].tag, tag); end++)
        align = align_of(l->spec, &members[end]) > align ? align_of(l->spec, &members[end]) : align;
    close_unit(l);
    const uint64_t start = round_up(l->at, align);
    uint64_t reached = l->at = start;
    while (*index < end) {
        const size_t i = (*index)++;
        REFL_TRY(place(l, i));
        if (*index < end && members[*index].when == members[i].when)
            continue;
        close_unit(l);
        reached = l->at > reached ? l->at : reached;
        l->at = start;
    }
    l->at = round_up(reached, align);
    return REFL_OK;
}

static refl_status lay_out_new(refl_type *type, refl_property *own, const refl_struct_spec *spec)
{
    layout l = {.spec = spec, .own = own, .at = spec->base ? (uint64_t)spec->base->size * 8 : 0};
    for (size_t i = 0; i < spec->member_count;)
        if (place_group(&l, &i) != REFL_OK)
            return refl_error_in_name(own[i - 1].name);
    close_unit(&l);
    const uint64_t size = round_up(l.at, type->align) / 8;
    type->size = (size_t)size;
    return check_size(size);
}

static refl_status adopt_offset(const refl_struct_spec *spec, const refl_member_spec *member,
                                refl_property *property)
{
    const uint64_t bits = member->bits > 0 ? (uint64_t)member->bit_offset + member->bits
                                           : (uint64_t)property->size * 8;
    if (member->offset > spec->size || (bits + 7) / 8 > spec->size - member->offset)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "at offset %zu it does not lie within the struct's %zu bytes",
                         member->offset, spec->size);
    const uint64_t position =
        (uint64_t)member->offset * 8 + (member->bits > 0 ? member->bit_offset : 0);
    if (spec->base && position / 8 < spec->base->size)
        return refl_fail(REFL_ERROR_DECLARATION, "it overlaps the base %s", spec->base->name);
    if (member->bits == 0 && member->offset % align_of(spec, member) != 0)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "offset %zu is not aligned to %zu bytes, and the struct is not packed",
                         member->offset, align_of(spec, member));
    put(property, position);
    return REFL_OK;
}

static refl_status describe_existing(refl_type *type, refl_property *own,
                                     const refl_struct_spec *spec)
{
    REFL_TRY(check_size(spec->size));
    size_t covered = spec->base ? spec->base->size : 0;
    if (covered > spec->size)
        return refl_fail(REFL_ERROR_DECLARATION, "it is smaller than its base");
    for (size_t i = 0; i < spec->member_count; i++) {
        if (!has_storage(&spec->members[i]))
            continue;
        if (adopt_offset(spec, &spec->members[i], &own[i]) != REFL_OK)
            return refl_error_in_name(own[i].name);
        covered += own[i].offset == covered && spec->members[i].bits == 0 ? own[i].size : 0;
    }
    if (spec->align > 0 && spec->align < type->align)
        return refl_fail(REFL_ERROR_DECLARATION, "its members need an alignment of %zu, not %zu",
                         type->align, spec->align);
    if (spec->size % type->align != 0)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "its size %zu is not a multiple of its alignment %zu", spec->size,
                         type->align);
    type->size = spec->size;
    // Bytes that no member covers may be padding, or may be members that the spec leaves out.
    type->flags |= covered != spec->size ? REFL_FLAG_PARTIAL : 0;
    return REFL_OK;
}

refl_status refl_lay_out(refl_type *type, refl_property *own, const refl_struct_spec *spec)
{
    REFL_TRY(check_align(spec->align));
    size_t align = spec->base && !spec->packed ? spec->base->align : 1;
    for (size_t i = 0; i < spec->member_count; i++) {
        if (check_align(spec->members[i].align) != REFL_OK)
            return refl_error_in_name(own[i].name);
        const size_t needed = align_of(spec, &spec->members[i]);
        align = needed > align ? needed : align;
    }
    type->align = spec->align > align ? spec->align : align;
    if (spec->base && spec->base->align > type->align)
        return refl_fail(REFL_ERROR_DECLARATION, "packing would misalign its base %s",
                         spec->base->name);
    return spec->size > 0 ? describe_existing(type, own, spec) : lay_out_new(type, own, spec);
}
