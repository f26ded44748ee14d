/// How the fast reader finds keys, for a format that has defined guess_text,
/// take_key and after_key.
#include "serial/quick/reading.h"
#include "value/number_lanes.h"

REFL_INLINE bool has_long_key(const refl_reader *r, const refl_ready *key, const char *at)
{
    const size_t last = key->length - 8;
    if ((ptrdiff_t)key->length > r->limit - at)
        return false;
    uint64_t difference = refl_load64(at + last) ^ refl_load64(key->text + last);
    for (size_t i = REFL_READY_BLOCK; i < last; i += 8)
        difference |= refl_load64(at + i) ^ refl_load64(key->text + i);
    return difference == 0;
}

/// The end of that text, if it is at `at`.
REFL_INLINE const char *match_ready(const refl_reader *r, const refl_ready *key, const char *at)
{
    if (REFL_UNLIKELY(((refl_load64(at) ^ key->head[0]) & key->mask[0]) |
                      ((refl_load64(at + 8) ^ key->head[1]) & key->mask[1])))
        return NULL;
    if (REFL_UNLIKELY(key->length > REFL_READY_BLOCK) && !has_long_key(r, key, at))
        return NULL;
    return at + key->length;
}

/// The start of the value, if that key is at `at`.
REFL_INLINE const char *match_key(const refl_reader *r, const refl_ready *key, const char *at)
{
    at = match_ready(r, key, at);
    return REFL_LIKELY(at) ? after_key(at) : NULL;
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
    seen->changes = 0;
    seen->step = known ? fields->steps->fields + (known->field - fields->items) : NULL;
    r->quick->has_seen |= UINT64_C(1) << place;
    return after_key(stop);
}

REFL_INLINE unsigned place_of_key(size_t depth, size_t index)
{
    return (unsigned)(depth * 41 + index) % 64;
}

/// The key that was last in that place, or NULL.
REFL_INLINE const refl_seen_key *key_seen(const refl_reader *r, const refl_fields *fields,
                                          size_t depth, size_t index)
{
    const unsigned place = place_of_key(depth, index);
    const refl_seen_key *seen = &r->quick->seen[place];
    return REFL_LIKELY((r->quick->has_seen >> place & 1) && seen->fields == fields) ? seen : NULL;
}

/// A place whose key keeps changing is given up, since a guess that is right by chance only
/// misleads the processor.
REFL_INLINE void remember_step(refl_quick_state *state, unsigned place, const refl_fields *fields,
                               const refl_quick_step *step)
{
    enum {
        MOST_CHANGES = 8
    };
    const uint64_t bit = UINT64_C(1) << place;
    if (state->given_up & bit)
        return;
    const size_t changes = state->has_seen & bit ? state->seen[place].changes + 1 : 0;
    state->seen[place] = (refl_seen_key){step->keys[READY], fields, step, changes};
    state->given_up |= changes < MOST_CHANGES ? 0 : bit;
    state->has_seen = changes < MOST_CHANGES ? state->has_seen | bit : state->has_seen & ~bit;
}

/// The start of the value, for any key. `*step` is its step among `fields`, which may be NULL.
REFL_INLINE const char *find_key(const refl_reader *r, const char *at, const refl_fields *fields,
                                 size_t depth, size_t index, const refl_quick_step **step)
{
    const unsigned place = place_of_key(depth, index);
    refl_seen_key *seen = &r->quick->seen[place];
    const char *value = key_seen(r, fields, depth, index) ? match_key(r, &seen->key, at) : NULL;
    if (REFL_LIKELY(value)) {
        seen->changes = 0;
    } else if (fields && fields->count > 0) {
        *step =
            fields->steps->fields + refl_guess_index(&fields->steps->tables[READY], guess_text(at));
        if ((value = match_key(r, &(*step)->keys[READY], at))) {
            remember_step(r->quick, place, fields, *step);
            return value;
        }
    }
    if (REFL_UNLIKELY(!value) && !(value = learn_key(r, at, fields, place)))
        return NULL;
    *step = seen->step;
    return value;
}
