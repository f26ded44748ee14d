/// How a struct's members bear on each other: counts, tags and shared bytes.
#include "core/bits.h"
#include "core/builtin.h"
#include "core/draft.h"

#include <string.h>

typedef struct span {
    size_t start, end;
} span;

static span span_of(const refl_property *property)
{
    const bool backwards = REFL_BIG_ENDIAN && (property->flags & REFL_FLAG_BITS);
    const size_t start = backwards ? property->offset + 1 - property->size : property->offset;
    return (span){start, property->flags & REFL_FLAG_ACCESSOR ? start : start + property->size};
}

static bool intersect(span a, span b)
{
    return a.start < a.end && b.start < b.end && a.start < b.end && b.start < a.end;
}

static refl_status link_tag(const refl_type *type, refl_property *all, refl_property *property)
{
    const refl_note *when = refl_note_find(property->notes, REFL_NOTE_WHEN);
    if (!when)
        return REFL_OK;
    const refl_property *tag = refl_find_entry(type, when->text, strlen(when->text));
    if (!tag || tag->owner != type || tag == property)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "its tag %s must be another property that %s declares", when->text,
                         type->name);
    const refl_member *of_tag = tag->detail.member;
    if (!of_tag->shape.tag || refl_tag_is_real(of_tag->shape.tag) || of_tag->shape.rank > 0 ||
        of_tag->getter || refl_note_find(tag->notes, REFL_NOTE_WHEN))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "its tag %s must be an enum, integer or bool outside the union",
                         when->text);
    for (const refl_note *note = when; note; note = refl_note_find(note->next, REFL_NOTE_WHEN))
        if (strcmp(note->text, when->text) != 0)
            return refl_fail(REFL_ERROR_DECLARATION, "it has two different tags");
    all[tag - all].flags |= REFL_FLAG_TAG;
    property->detail.member->tag = tag;
    return REFL_OK;
}

bool refl_are_exclusive(const refl_property *a, const refl_property *b)
{
    if (!a->detail.member->tag || a->detail.member->tag != b->detail.member->tag)
        return false;
    for (const refl_note *x = a->notes; (x = refl_note_find(x, REFL_NOTE_WHEN)); x = x->next)
        for (const refl_note *y = b->notes; (y = refl_note_find(y, REFL_NOTE_WHEN)); y = y->next)
            if (memcmp(x->data, y->data, sizeof(int64_t)) == 0)
                return false;
    return true;
}

static refl_status link_count(const refl_type *type, refl_property *all, refl_property *array)
{
    const refl_note *count = array->detail.member->count;
    const span bytes = {count->number, count->number + refl_builtin(count->extra)->size};
    if (type->base && bytes.start < type->base->size)
        return refl_fail(REFL_ERROR_DECLARATION, "its count %s must not be in the base",
                         count->text);
    for (refl_property *other = all + type->inherited_count; other < all + type->property_count;
         other++) {
        const refl_note *their_count = other->detail.member->count;
        if (other == array || refl_are_exclusive(other, array))
            continue;
        if (intersect(span_of(other), bytes))
            other->flags |=
                REFL_FLAG_READONLY | (other->size == bytes.end - bytes.start ? REFL_FLAG_COUNT : 0);
        if (their_count && their_count->number == count->number)
            array->detail.member->shares_count = true;
    }
    return REFL_OK;
}

static bool share_a_bit(const refl_property *a, const refl_property *b)
{
    if (!(a->flags & b->flags & REFL_FLAG_BITS))
        return true;
    for (size_t i = 0; i < a->size * b->size; i++) {
        uint8_t a_mask = 0;
        uint8_t b_mask = 0;
        if (refl_bits_byte(a, i / b->size, &a_mask) == refl_bits_byte(b, i % b->size, &b_mask) &&
            (a_mask & b_mask))
            return true;
    }
    return false;
}

static void mark_overlaps(refl_property *own, size_t count)
{
    size_t reached = 0;
    for (size_t i = 0; i < count; i++) {
        const span bytes = span_of(&own[i]);
        // Members nearly always follow each other, which keeps this linear.
        for (size_t j = 0; bytes.start < reached && j < i; j++) {
            if (intersect(bytes, span_of(&own[j])) && !refl_are_exclusive(&own[i], &own[j]) &&
                share_a_bit(&own[i], &own[j])) {
                own[i].flags |= REFL_FLAG_OVERLAPS;
                own[j].flags |= REFL_FLAG_OVERLAPS;
            }
        }
        reached = bytes.end > reached ? bytes.end : reached;
    }
}

/// A write to one member of an untagged union must not change what says where memory is.
static refl_status check_overlap(const refl_property *property)
{
    const uint32_t steering = REFL_FLAG_OWNED | REFL_FLAG_TAG | REFL_FLAG_COUNT;
    if ((property->flags & REFL_FLAG_OVERLAPS) && (property->flags & steering))
        return refl_fail(REFL_ERROR_DECLARATION,
                         "it shares its bytes with another property; give each a REFL_WHEN");
    return REFL_OK;
}

REFL_COLD refl_status refl_relate_properties(refl_type *type, refl_property *properties)
{
    refl_property *const own = properties + type->inherited_count;
    refl_property *const end = properties + type->property_count;
    for (refl_property *property = own; property < end; property++)
        if (link_tag(type, properties, property) != REFL_OK)
            return refl_error_in_name(property->name);
    for (refl_property *property = own; property < end; property++)
        if (property->detail.member->count && link_count(type, properties, property) != REFL_OK)
            return refl_error_in_name(property->name);
    mark_overlaps(own, (size_t)(end - own));
    for (const refl_property *property = own; property < end; property++)
        if (check_overlap(property) != REFL_OK)
            return refl_error_in_name(property->name);
    return REFL_OK;
}
