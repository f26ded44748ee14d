/// The fast reader, for a format that has defined READY, its index among refl_ready keys,
/// QUICK, which names the hooks, has included quick/keys.h, and has:
///
///     open_items(r, at, is_map, &count)        gives the inside of a list or map
///     next_item(r, at, index, count, depth)    the start of an element or key, before the limit
///     close_items(r, at, is_map, index, count, depth) the end, if no item is left
///     close_at_once(at, count)                 the same for a list that is plainly empty
///     ends_input(r, at)
///     starts_value(at)                         whether the rules may be handed this position
///     take_null, take_bool, take_integer, take_float, take_double, take_text, skip_value
///     own_text(r, &text)                       a copy with room for a terminator
///
/// It never goes back over more than one scalar, one array of scalars or one skipped value, so a
/// read stays linear. Functions named read_ give the end of what they read, or NULL with an error.
#include "serial/quick/reading.h"

static const char *read_struct(refl_reader *r, const refl_form *form, const char *at, char *to);
static const char *take_array(refl_reader *r, const refl_form *form, const char *at, char *to,
                              size_t depth);

REFL_INLINE const char *take_sized(refl_reader *r, const char *at, char *to, size_t size,
                                   bool is_signed)
{
    const uint64_t above = UINT64_MAX >> (64 - 8 * size + is_signed);
    uint64_t value = 0;
    const char *stop = take_integer(r, at, is_signed ? above + 1 : 0, above, &value);
    if (REFL_LIKELY(stop))
        refl_store_integer(size, to, value);
    return stop;
}

/// The narrow integers share one copy of the code.
REFL_NOINLINE static const char *take_narrow(refl_reader *r, unsigned leaf, const char *at,
                                             char *to)
{
    const bool is_signed = leaf == REFL_LEAF_INT8 || leaf == REFL_LEAF_INT16;
    return leaf <= REFL_LEAF_UINT8 ? take_sized(r, at, to, 1, is_signed)
                                   : take_sized(r, at, to, 2, is_signed);
}

REFL_INLINE const char *take_leaf(refl_reader *r, unsigned leaf, const char *at, char *to)
{
    switch (leaf) {
    case REFL_LEAF_BOOL:
        return take_bool(r, at, to);
    case REFL_LEAF_INT8:
    case REFL_LEAF_UINT8:
    case REFL_LEAF_INT16:
    case REFL_LEAF_UINT16:
        return take_narrow(r, leaf, at, to);
    case REFL_LEAF_INT32:
        return take_sized(r, at, to, 4, true);
    case REFL_LEAF_UINT32:
        return take_sized(r, at, to, 4, false);
    case REFL_LEAF_INT64:
        return take_sized(r, at, to, 8, true);
    case REFL_LEAF_UINT64:
        return take_sized(r, at, to, 8, false);
    case REFL_LEAF_FLOAT:
        return take_float(r, at, to);
    case REFL_LEAF_DOUBLE:
        return take_double(r, at, to);
    default:
        return NULL;
    }
}

REFL_NOINLINE static const char *take_ranged(refl_reader *r, const refl_form *form, const char *at,
                                             char *to)
{
    char number[sizeof(uint64_t)];
    const char *stop = take_leaf(r, form->bare_leaf, at, number);
    if (!stop || !refl_is_surely_in_range(form, number))
        return NULL;
    refl_store_integer(form->type->size, to, refl_load_integer(form->bare_leaf, number));
    return stop;
}

REFL_NOINLINE static const char *take_constant(refl_reader *r, const refl_form *form,
                                               const char *at, char *to)
{
    refl_raw_text text;
    const char *stop = take_text(r, at, &text);
    const refl_constant_key *key =
        stop && !text.is_escaped ? refl_index_find_inline(form->constants, text.start, text.length)
                                 : NULL;
    if (!key)
        return NULL;
    refl_store_integer(form->type->size, to, (uint64_t)key->constant->value);
    return stop;
}

REFL_NOINLINE static const char *take_chars(refl_reader *r, const refl_form *form, const char *at,
                                            char *to)
{
    refl_raw_text text;
    const char *stop = take_text(r, at, &text);
    if (!stop || text.is_escaped || text.length >= form->type->size)
        return NULL;
    refl_copy_text(to, text.start, text.length);
    return stop;
}

/// The form of the elements, if the rules have found it good and it cannot change.
REFL_INLINE const refl_form *settled_element(const refl_form *form)
{
    const refl_form *element = REFL_LOAD_ACQUIRE(&form->element);
    return element && element->generation == 0 ? element : NULL;
}

/// Reads a full array of scalars. The rules will write the same to what this leaves half done.
static const char *take_array(refl_reader *r, const refl_form *form, const char *at, char *to,
                              size_t depth)
{
    const refl_form *element = settled_element(form);
    size_t count = 0;
    if (!element || depth >= r->options.max_depth || !(at = open_items(r, at, false, &count)))
        return NULL;
    const unsigned shortcut = element->shortcut;
    const size_t length = form->type->length;
    const size_t size = element->type->size;
    for (size_t i = 0; i < length; i++, to += size) {
        if (!(at = next_item(r, at, i, count, depth + 1)))
            return NULL;
        if (REFL_LIKELY(shortcut <= REFL_LEAF_DOUBLE))
            at = take_leaf(r, shortcut, at, to);
        else if (shortcut == REFL_QUICK_ARRAY)
            at = take_array(r, element, at, to, depth + 1);
        else
            at = shortcut == REFL_QUICK_RANGED ? take_ranged(r, element, at, to) : NULL;
        if (!at)
            return NULL;
    }
    return close_items(r, at, false, length, count, depth + 1);
}

/// Adds a step of the path, which is as in refl_frame, to the error.
REFL_COLD static const char *fail_in(refl_reader *r, const char *mark, const refl_string *step)
{
    r->mark = mark;
    if (r->syntax)
        refl_error_in_frame(&(refl_frame){.text = step->text, .length = step->length});
    return NULL;
}

REFL_INLINE const char *read_string(refl_reader *r, const char *at, char *to,
                                    const refl_string *step)
{
    refl_raw_text text;
    const char *stop = take_text(r, at, &text);
    if (!stop)
        return (stop = take_null(at)) ? stop : at;
    char *copy = own_text(r, &text);
    if (REFL_UNLIKELY(!copy))
        return fail_in(r, at, step);
    copy[text.length] = '\0';
    refl_store_pointer(to, copy);
    return stop;
}

REFL_INLINE const char *read_nested(refl_reader *r, const refl_form *form, const char *at, char *to,
                                    const refl_string *step)
{
    if (!starts_value(at))
        return at;
    refl_frame frame;
    refl_enter(r, &frame, step->text, step->length);
    const char *stop = read_struct(r, form, at, to);
    r->frame = frame.parent;
    return REFL_LIKELY(stop) ? stop : fail_in(r, r->mark, step);
}

REFL_NOINLINE static const char *read_elements(refl_reader *r, const refl_form *form,
                                               const char *start, char *to, const refl_string *step)
{
    const refl_form *element = settled_element(form);
    refl_items list = {.start = start};
    const char *at = open_items(r, start, false, &list.count);
    const size_t length = list.count == REFL_UNCOUNTED ? 0 : list.count;
    if (!r->syntax || r->options.merge || !refl_gathers(form, element) || length > r->budget ||
        (length == 0 && !element->movable))
        return start;
    refl_frame frame;
    refl_enter(r, &frame, step->text, step->length);
    r->budget -= length;
    r->depth++;
    r->mark = start;
    r->at = at;
    const refl_status status = refl_read_gathering(r, form, element, &list, to, length);
    return refl_leave(r, &frame, status) == REFL_OK ? r->at : NULL;
}

REFL_INLINE const char *read_list(refl_reader *r, const refl_form *form, const char *start,
                                  char *to, const refl_string *step)
{
    size_t count = 0;
    const char *at = open_items(r, start, false, &count);
    if (!at || !settled_element(form) || r->depth >= r->options.max_depth)
        return start;
    const char *stop = close_at_once(at, count);
    return stop ? stop : read_elements(r, form, start, to, step);
}

/// Gives `at` itself for a value that it leaves to the rules.
REFL_INLINE const char *read_value(refl_reader *r, unsigned shortcut, const refl_form *form,
                                   const char *at, char *to, const refl_string *step)
{
    const char *stop = NULL;
    switch (shortcut) {
#define LEAF(name)                                     \
    case REFL_LEAF_##name:                             \
        stop = take_leaf(r, REFL_LEAF_##name, at, to); \
        break;
        REFL_EACH_SCALAR_LEAF(LEAF)
#undef LEAF
    case REFL_LEAF_STRING:
        return read_string(r, at, to, step);
    case REFL_QUICK_RANGED:
        stop = take_ranged(r, form, at, to);
        break;
    case REFL_QUICK_ENUM:
        stop = take_constant(r, form, at, to);
        break;
    case REFL_QUICK_CHARS:
        stop = take_chars(r, form, at, to);
        break;
    case REFL_QUICK_CHILD:
    case REFL_QUICK_VALUE:
        stop = take_null(at);
        break;
    case REFL_QUICK_STRUCT:
        return read_nested(r, form, at, to, step);
    case REFL_QUICK_ARRAY:
        stop = take_array(r, form, at, to, r->depth);
        break;
    case REFL_QUICK_SEQUENCE:
        return read_list(r, form, at, to, step);
    default:
        break;
    }
    return REFL_LIKELY(stop) ? stop : at;
}

/* ---- Structs ---- */

REFL_NOINLINE static const char *read_by_rules(refl_reader *r, const refl_quick_step *step,
                                               const char *key, const char *at, char *owner,
                                               const void *base)
{
    if (step->shortcut >= REFL_QUICK_VERSION || !starts_value(at) || !r->syntax)
        return at;
    r->mark = key;
    r->at = at;
    return refl_read_field(r, step->field, owner, base) == REFL_OK ? r->at : NULL;
}

/// Gives `at` itself for a member that it leaves to the rules, key and all.
REFL_INLINE const char *read_member(refl_reader *r, const refl_quick_step *step, unsigned shortcut,
                                    const char *key, const char *at, char *owner, const void *base)
{
    if (REFL_UNLIKELY(step->flagged) && shortcut != REFL_QUICK_ENTANGLED)
        owner[step->flag_offset] = true;
    const refl_field *field = step->field;
    const char *stop = read_value(r, shortcut, &field->form, at, owner + step->offset, &field->key);
    return REFL_LIKELY(stop != at) ? stop : read_by_rules(r, step, key, at, owner, base);
}

REFL_NOINLINE static const char *read_anew(refl_reader *r, const refl_form *form, const char *at,
                                           char *to)
{
    r->at = at;
    return r->syntax && refl_read_struct_keeping(r, form, to, NULL, NULL) == REFL_OK ? r->at : NULL;
}

/// Where a read in order has stopped.
typedef struct position {
    const char *start, *at;
    const refl_quick_step *step;
    size_t index, count, waiting;
    uint64_t missing;
} position;

REFL_NOINLINE static const char *read_rest(refl_reader *r, const refl_form *form, char *to,
                                           const position *p)
{
    const refl_quick_steps *steps = form->fields->steps;
    const refl_progress progress = {
        .items = {.count = p->count, .index = p->index, .is_map = true, .start = p->start},
        .passed = (size_t)(p->step - steps->fields),
        .missing = p->missing,
        .waiting = p->waiting,
        .roles = steps->first == steps->fields ? 0 : 1U << REFL_ROLE_VERSION};
    r->mark = p->start;
    r->at = p->at;
    return r->syntax && refl_resume_struct(r, form, to, &progress) == REFL_OK ? r->at : NULL;
}

REFL_NOINLINE static const char *take_version(refl_reader *r, const refl_fields *fields,
                                              const char *at, size_t count)
{
    uint64_t version = 0;
    if (!(at = next_item(r, at, 0, count, r->depth + 1)) ||
        !(at = match_key(r, &fields->steps->first->keys[READY], at)))
        return NULL;
    at = take_integer(r, at, 0, UINT32_MAX, &version);
    return version == fields->version ? at : NULL;
}

/// Reads members for as long as they come as a writer puts them, which needs no marks.
static const char *read_struct(refl_reader *r, const refl_form *form, const char *start, char *to)
{
    const refl_fields *fields = form->fields;
    const refl_quick_steps *steps = fields->steps;
    size_t count = 0;
    size_t index = fields->migrate != NULL;
    const char *at = start < r->limit ? open_items(r, start, true, &count) : NULL;
    if (REFL_UNLIKELY(!at || r->depth >= r->options.max_depth ||
                      (index > 0 && !(at = take_version(r, fields, at, count)))))
        return read_anew(r, form, start, to);
    r->depth++;
    const size_t waiting = REFL_UNLIKELY(fields->finishes) && r->syntax ? refl_waiting(r) : 0;
    uint64_t missing = 0;
    const refl_quick_step *step = steps->fields;
    for (const refl_quick_step *end = steps->end; step < end; step++) {
        const char *key = next_item(r, at, index, count, r->depth);
        const char *value = REFL_LIKELY(key) ? match_key(r, &step->keys[READY], key) : NULL;
        if (REFL_UNLIKELY(!value)) {
            if (!step->optional)
                break;
            missing |= step->optional;
            continue;
        }
        const char *stop = read_member(r, step, step->shortcut, key, value, to, NULL);
        if (REFL_UNLIKELY(!stop))
            return NULL;
        if (REFL_UNLIKELY(stop == value))
            break;
        at = stop;
        index++;
    }
    const char *stop = close_items(r, at, true, index, count, r->depth);
    if (REFL_UNLIKELY(!stop || step < steps->end || fields->finishes ||
                      (missing & steps->need_filling)))
        return read_rest(r, form, to, &(position){start, at, step, index, count, waiting, missing});
    for (missing &= steps->need_initial; REFL_UNLIKELY(missing); missing &= missing - 1) {
        step = steps->fields + refl_trailing_zeros64(missing);
        refl_store_integer(step->field->form.type->size, to + step->offset, step->initial);
    }
    r->depth--;
    r->mark = start;
    return stop;
}

refl_status QUICK(struct)(refl_reader *r, const refl_form *form, void *to)
{
    const char *stop = read_struct(r, form, r->at, to);
    if (!stop)
        return refl_failure();
    r->at = stop;
    return REFL_OK;
}

/// Whether an instance is so simple that staging it needs no transaction.
REFL_INLINE bool is_message(const refl_form *form, size_t room)
{
    return form && form->generation == 0 && form->shortcut == REFL_QUICK_STRUCT &&
           form->plan->flat && !form->prepares && form->type->size <= room &&
           !(form->type->flags & REFL_FLAG_FLEXIBLE);
}

/// Reads a short input, where setting up the rules would take longer than the read. The reader has
/// no syntax, so whatever needs them fails here, with the target as it was.
bool QUICK(message)(refl_reader *r, refl_quick_state *state, refl_ref ref, const char *input,
                    size_t size, const refl_read_options *options)
{
    char staged[256];
    if (!refl_is_short_input(size) || !input || !ref.type || !ref.ptr ||
        (options && (options->merge || options->max_depth || options->max_size)))
        return false;
    const refl_form *form = REFL_LOAD_ACQUIRE(refl_cache_slot(ref.type, REFL_CACHE_SERIAL));
    if (!is_message(form, sizeof staged))
        return false;
    r->syntax = NULL;
    r->frame = NULL;
    r->depth = 0;
    r->options.max_depth = REFL_DEFAULT_MAX_DEPTH;
    r->start = input;
    r->end = input + size;
    refl_allow_shortcuts(r, state);
    refl_zero_bytes(staged, ref.type->size);
    const char *stop = read_struct(r, form, r->start, staged);
    const bool whole = stop && ends_input(r, stop);
    const char *loser = whole ? ref.ptr : staged;
    for (const refl_step *string = form->plan->strings; string < form->plan->end; string++)
        refl_free_inline(refl_load_pointer(loser + string->offset));
    if (!whole)
        return false;
    if (form->plan->whole)
        refl_copy_bytes(ref.ptr, staged, ref.type->size);
    else
        refl_move_members(ref.type, ref.ptr, staged, REFL_EXTENT_SAVED);
    return true;
}

/// Reads members in any order, and skips unknown ones that nobody wants to hear of.
refl_status QUICK(members)(refl_reader *r, refl_members *m)
{
    const refl_fields *fields = m->form->fields;
    if (!fields->steps)
        return REFL_OK;
    const bool skips = r->options.ignore_unknown && !r->options.on_unknown && !fields->rest;
    const size_t depth = r->depth;
    const char *at = r->at;
    for (const char *key; (key = next_item(r, at, m->items.index, m->items.count, depth));
         m->items.index++) {
        const refl_quick_step *step = NULL;
        const char *value = find_key(r, key, fields, depth, m->items.index, &step);
        if (value && !step && skips && (value = skip_value(r, value, depth))) {
            at = value;
            continue;
        }
        if (!value || !step)
            break;
        const size_t index = (size_t)(step - fields->steps->fields);
        if (m->marks[index] != REFL_MARK_MISSING)
            break;
        const bool has_base =
            m->base && step->shortcut >= REFL_QUICK_STRUCT && step->shortcut <= REFL_QUICK_SEQUENCE;
        const char *stop = read_member(r, step, has_base ? REFL_QUICK_RULES : step->shortcut, key,
                                       value, m->to, m->base);
        if (!stop)
            return refl_failure();
        if (stop == value)
            break;
        at = stop;
        m->marks[index] = REFL_MARK_READ;
        m->found++;
    }
    r->at = at;
    return REFL_OK;
}

/* ---- Lists ---- */

/// Reads elements while there is room for them.
refl_status QUICK(elements)(refl_reader *r, refl_gathering *g)
{
    const refl_form *element = g->element;
    const size_t size = element->type->size;
    const size_t count = g->list.count;
    const size_t capacity = element->prepares ? 0 : g->capacity;
    const unsigned shortcut = element->shortcut;
    const char *at = r->at;
    const char *stop = at;
    size_t index = g->count;
    for (char *to = g->items + index * size; stop && index < capacity; index++, to += size) {
        const char *value = next_item(r, at, index, count, r->depth);
        if (!value)
            break;
        if (shortcut > REFL_LEAF_DOUBLE)
            refl_zero_bytes(to, size);
        // After a failure the element counts, so that it is released.
        stop = read_value(r, shortcut, element, value, to, &(refl_string){NULL, index});
        if (REFL_UNLIKELY(stop == value))
            break;
        at = stop;
    }
    g->count = g->list.index = index;
    if (!stop)
        return refl_failure();
    stop = close_items(r, at, false, index, count, r->depth);
    g->closed = stop != NULL;
    r->depth -= g->closed;
    r->at = stop ? stop : at;
    return REFL_OK;
}
