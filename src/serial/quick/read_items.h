/// Part of quick/read.h: the hooks that take over an open struct, list or map for a while.
#include "core/hash.h"
#include "serial/quick/reading.h"
#include "value/storage.h"

/// Moves to `at`, and past the end of the items if that comes next.
REFL_INLINE bool move_to_end(refl_reader *r, const char *at, const refl_items *items)
{
    const char *stop = close_items(r, at, items->is_map, items->index, items->count, r->depth);
    r->depth -= stop != NULL;
    r->at = stop ? stop : at;
    return stop != NULL;
}

/* ---- Structs ---- */

/// Skips the value of an unknown key, and those of the unknown keys that followed it last time.
REFL_NOINLINE static const char *skip_members(const refl_reader *r, refl_members *m,
                                              const char *value)
{
    const refl_fields *fields = m->form->fields;
    const size_t depth = r->depth;
    const char *done = NULL;
    size_t last = m->items.index;
    for (size_t index = last; value && (value = skip_value(r, value, depth));) {
        done = value;
        last = index++;
        const refl_seen_key *seen = key_seen(r, fields, depth, index);
        value = seen && !seen->step ? next_item(r, done, index, m->items.count, depth) : NULL;
        value = value ? match_key(r, &seen->key, value) : NULL;
    }
    m->items.index = last;
    return done;
}

/// Reads members in any order, and skips unknown ones that nobody wants to hear of.
refl_status QUICK(members)(refl_reader *r, refl_members *m)
{
    const refl_fields *fields = m->form->fields;
    if (!fields->steps)
        return REFL_OK;
    const bool skips = refl_skips_unknown(r, fields);
    const char *at = r->at;
    for (const char *key; (key = next_item(r, at, m->items.index, m->items.count, r->depth));
         m->items.index++) {
        const refl_quick_step *step = NULL;
        const char *value = find_key(r, key, fields, r->depth, m->items.index, &step);
        if (value && !step && skips && (value = skip_members(r, m, value))) {
            at = value;
            continue;
        }
        if (!value || !step)
            break;
        const size_t index = (size_t)(step - fields->steps->fields);
        if (m->marks[index] != REFL_MARK_MISSING)
            break;
        const bool has_base = m->base && step->read_as >= REFL_QUICK_STRUCT;
        const char *stop = read_member(r, step, has_base ? REFL_QUICK_RULES : step->read_as, key,
                                       value, m->to, m->base);
        if (!stop)
            return refl_failure();
        if (stop == value)
            break;
        at = stop;
        m->marks[index] = REFL_MARK_READ;
        m->found++;
    }
    m->closed = move_to_end(r, at, &m->items);
    return REFL_OK;
}

/* ---- Lists ---- */

/// Makes room for the element at `value` as the rules would.
REFL_NOINLINE static bool grow_for(refl_reader *r, refl_gathering *g, const char *value)
{
    r->mark = value;
    return refl_gathering_grow(g) == REFL_OK;
}

/// The loop below for structs, which share a frame.
REFL_NOINLINE static const char *gather_structs(refl_reader *r, refl_gathering *g, const char *at)
{
    const refl_form *element = g->element;
    const size_t size = element->type->size;
    const bool is_usual = !element->fields->migrate && !element->fields->finishes;
    refl_frame frame;
    refl_enter(r, &frame, NULL, 0);
    for (size_t index = g->count, count = 0; at; index++) {
        const char *value = next_item(r, at, index, g->list.count, r->depth);
        if (!value || !open_items(r, value, true, &count))
            break;
        if (REFL_UNLIKELY(index == g->capacity) && !grow_for(r, g, value)) {
            r->frame = frame.parent;
            return NULL;
        }
        g->count = index + 1;
        frame.length = index;
        frame.lasting = NULL;
        char *to = g->items + index * size;
        refl_zero_bytes(to, size);
        at = REFL_LIKELY(is_usual) ? read_in_order(r, element, value, to, true)
                                   : read_struct(r, element, value, to);
    }
    refl_leave(r, &frame, at ? REFL_OK : refl_failure());
    return at;
}

/// Reads elements while there is room for them. One that fails counts, so that it is released.
REFL_INLINE const char *gather(refl_reader *r, refl_gathering *g, unsigned shortcut, const char *at)
{
    const refl_form *element = g->element;
    const size_t size = element->type->size;
    const size_t count = g->list.count;
    const size_t capacity = g->capacity;
    size_t index = g->count;
    for (char *to = g->items + index * size; at && index < capacity; index++, to += size) {
        const char *value = next_item(r, at, index, count, r->depth);
        if (!value)
            break;
        if (shortcut > REFL_LEAF_DOUBLE)
            refl_zero_bytes(to, size);
        const char *stop = read_value(r, shortcut, element, value, to, &(refl_string){NULL, index});
        if (REFL_UNLIKELY(stop == value))
            break;
        at = stop;
    }
    g->count = index;
    return at;
}

refl_status QUICK(elements)(refl_reader *r, refl_gathering *g)
{
    const unsigned shortcut = g->element->shortcut;
    if (g->element->prepares)
        return REFL_OK;
    const char *at = shortcut == REFL_QUICK_STRUCT ? gather_structs(r, g, r->at)
                     : shortcut == REFL_LEAF_INT32 ? gather(r, g, REFL_LEAF_INT32, r->at)
                     : shortcut == REFL_LEAF_FLOAT ? gather(r, g, REFL_LEAF_FLOAT, r->at)
                                                   : gather(r, g, shortcut, r->at);
    if (!at)
        return refl_failure();
    g->list.index = g->count;
    g->closed = move_to_end(r, at, &g->list);
    return REFL_OK;
}

/* ---- Maps ---- */

/// The bytes of the key that a name stands for, if it is text or plainly a number;
/// `room` is for that.
REFL_INLINE bool key_of_name(const refl_form *key, refl_string name, char *room, refl_string *bytes)
{
    *bytes = name;
    if (key->type->kind == REFL_KIND_STRING)
        return true;
    if (key->leaf < REFL_LEAF_INT32 || key->leaf > REFL_LEAF_UINT64 || name.length - 1 >= 9 ||
        *name.text == '0')
        return false;
    uint32_t number = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (!refl_is_digit(name.text[i]))
            return false;
        number = 10 * number + (uint32_t)(name.text[i] - '0');
    }
    refl_store_integer(key->type->size, room, number);
    *bytes = (refl_string){room, key->type->size};
    return true;
}

/// Adds an entry, and reads its value.
REFL_INLINE refl_status read_entry(refl_reader *r, const refl_form *element, refl_ref map,
                                   refl_string key)
{
    char *to =
        refl_storage_insert(map.type, refl_plan_ready(map.type), map.ptr, key.text, key.length);
    if (!to)
        return refl_failure();
    const char *stop = element->shortcut == REFL_LEAF_INT32
                           ? take_leaf(r, REFL_LEAF_INT32, r->at, to)
                           : take_any_leaf(r, element->shortcut, r->at, to);
    if (!stop)
        return refl_read_form(r, element, to, NULL);
    r->at = stop;
    return REFL_OK;
}

/// Two bits for the hash of each key that a map has, which spares most new keys the search.
typedef struct key_filter {
    uint64_t bits[4];
} key_filter;

/// Notes the key in the filter as well.
REFL_INLINE bool is_repeated(key_filter *filter, refl_ref map, refl_string key)
{
    const uint64_t hash = refl_hash_bytes(0, key.text, key.length) * REFL_GOLDEN;
    const uint64_t bits = UINT64_C(1) << (hash >> 56 & 63) | UINT64_C(1) << (hash >> 50 & 63);
    uint64_t *word = &filter->bits[hash >> 62];
    const bool may_be = (*word & bits) == bits;
    *word |= bits;
    return REFL_UNLIKELY(may_be) && refl_map_ops.find(map.type, map.ptr, key.text, key.length);
}

refl_status QUICK(entries)(refl_reader *r, const refl_form *key, const refl_form *element,
                           refl_ref map, refl_items *items)
{
    key_filter filter;
    memset(&filter, refl_map_ops.length(map.type, map.ptr) > 0 ? 0xFF : 0, sizeof filter);
    for (const char *at; (at = next_item(r, r->at, items->index, items->count, r->depth));
         items->index++) {
        char room[sizeof(uint64_t)];
        refl_string name;
        refl_string bytes;
        // The name has to last while the value is read.
        const char *value = take_key(r, at, &name);
        if (!value || name.text == r->quick->text || !starts_value(value = after_key(value)) ||
            !key_of_name(key, name, room, &bytes) || is_repeated(&filter, map, bytes))
            break;
        refl_frame frame;
        refl_enter(r, &frame, name.text, name.length);
        frame.in_map = true;
        r->mark = at;
        r->at = value;
        REFL_TRY(refl_leave(r, &frame, read_entry(r, element, map, bytes)));
    }
    return REFL_OK;
}
