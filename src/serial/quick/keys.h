/// How the fast reader finds keys, for a format that has defined take_key and after_key.
#include "serial/quick/reading.h"
#include "value/number_lanes.h"

REFL_INLINE bool has_long_key(const refl_reader *r, const refl_ready *key, const char *at)
{
    const size_t last = key->length - 8;
    if (key->length > (size_t)(r->limit - at))
        return false;
    uint64_t difference = refl_load64(at + last) ^ refl_load64(key->text + last);
    for (size_t i = REFL_READY_BLOCK; i < last; i += 8)
        difference |= refl_load64(at + i) ^ refl_load64(key->text + i);
    return difference == 0;
}

/// The start of the value, if that key is at `at`.
REFL_INLINE const char *match_key(const refl_reader *r, const refl_ready *key, const char *at)
{
    if (REFL_UNLIKELY(((refl_load64(at) ^ key->head[0]) & key->mask[0]) |
                      ((refl_load64(at + 8) ^ key->head[1]) & key->mask[1])))
        return NULL;
    if (REFL_UNLIKELY(key->length > REFL_READY_BLOCK) && !has_long_key(r, key, at))
        return NULL;
    return after_key(at + key->length);
}

/// Reads a key and remembers it, unless only the rules can deal with it.
REFL_NOINLINE static const char *learn_key(const refl_reader *r, const char *at,
                                           const refl_fields *fields, unsigned place)
{
    refl_string name;
    const char *stop = take_key(r, at, &name);
    const refl_known_key *known =
        stop && fields ? refl_index_find_inline(&fields->index, name.text, name.length) : NULL;
    if (!stop || (known && !known->field))
        return NULL;
    refl_seen_key *seen = &r->quick->seen[place];
    const size_t length = (size_t)(stop - at);
    memcpy(seen->key.head, at, REFL_READY_BLOCK);
    memcpy(seen->key.mask,
           refl_mask_of_first(length < REFL_READY_BLOCK ? (unsigned)length : REFL_READY_BLOCK),
           REFL_READY_BLOCK);
    seen->key.length = length;
    seen->key.text = at;
    seen->fields = fields;
    seen->step = known ? fields->steps->fields + (known->field - fields->items) : NULL;
    r->quick->has_seen |= UINT64_C(1) << place;
    return after_key(stop);
}

/// The start of the value, for any key. `*step` is its step among `fields`, which may be NULL.
REFL_INLINE const char *find_key(const refl_reader *r, const char *at, const refl_fields *fields,
                                 size_t depth, size_t index, const refl_quick_step **step)
{
    const unsigned place = (unsigned)(depth * 41 + index) % 64;
    const refl_seen_key *seen = &r->quick->seen[place];
    const char *value = REFL_LIKELY((r->quick->has_seen >> place & 1) && seen->fields == fields)
                            ? match_key(r, &seen->key, at)
                            : NULL;
    if (REFL_UNLIKELY(!value) && !(value = learn_key(r, at, fields, place)))
        return NULL;
    *step = seen->step;
    return value;
}
