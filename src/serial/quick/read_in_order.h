/// Part of quick/read.h: a struct whose keys come as a writer puts them.
#include "serial/quick/reading.h"

REFL_NOINLINE static const char *read_by_rules(refl_reader *r, const refl_quick_step *step,
                                               const char *key, const char *at, char *owner,
                                               const void *base)
{
    if (step->shortcut >= REFL_QUICK_VERSION || !starts_value(at))
        return at;
    const char *stop =
        step->flagged ? take_any_leaf(r, step->shortcut, at, owner + step->offset) : NULL;
    if (stop) {
        owner[step->flag_offset] = true;
        return stop;
    }
    if (!r->syntax)
        return at;
    r->mark = key;
    r->at = at;
    return refl_read_field(r, step->field, owner, base) == REFL_OK ? r->at : NULL;
}

/// Gives `at` itself for a member that it leaves to the rules, key and all.
REFL_INLINE const char *read_member(refl_reader *r, const refl_quick_step *step, unsigned shortcut,
                                    const char *key, const char *at, char *owner, const void *base)
{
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

REFL_INLINE const char *leave_struct(refl_reader *r, const char *start, const char *stop)
{
    r->depth--;
    r->mark = start;
    return stop;
}

REFL_NOINLINE static const char *resume_by_rules(refl_reader *r, const refl_form *form, char *to,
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

REFL_NOINLINE static const char *read_rest(refl_reader *r, const refl_form *form, char *to,
                                           position *p)
{
    const refl_fields *fields = form->fields;
    if (r->syntax && refl_skips_unknown(r, fields)) {
        if (!read_by_pattern(r, fields, to, p))
            return NULL;
        const char *stop = close_items(r, p->at, true, p->index, p->count, r->depth);
        if (stop && p->step == fields->steps->end && !p->missing && !fields->finishes)
            return leave_struct(r, p->start, stop);
    }
    return resume_by_rules(r, form, to, p);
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
/// `is_usual` promises a struct with no version and nothing to finish.
REFL_INLINE const char *read_in_order(refl_reader *r, const refl_form *form, const char *start,
                                      char *to, bool is_usual)
{
    const refl_fields *fields = form->fields;
    const refl_quick_steps *steps = fields->steps;
    const bool finishes = !is_usual && fields->finishes;
    size_t count = 0;
    size_t index = !is_usual && fields->migrate;
    const char *at = start < r->limit ? open_items(r, start, true, &count) : NULL;
    if (REFL_UNLIKELY(!at || r->depth >= r->options.max_depth ||
                      (index > 0 && !(at = take_version(r, fields, at, count)))))
        return read_anew(r, form, start, to);
    r->depth++;
    const size_t waiting = REFL_UNLIKELY(finishes) && r->syntax ? refl_waiting(r) : 0;
    uint64_t missing = 0;
    const refl_quick_step *step = steps->fields;
    const refl_quick_step *end = steps->end;
    for (; step < end; step++) {
        const char *key = next_item(r, at, index, count, r->depth);
        const char *value = REFL_LIKELY(key) ? match_key(r, &step->keys[READY], key) : NULL;
        if (REFL_UNLIKELY(!value)) {
            if (!step->optional)
                break;
            missing |= step->optional;
            continue;
        }
        const char *stop = read_member(r, step, step->read_as, key, value, to, NULL);
        if (REFL_UNLIKELY(!stop))
            return NULL;
        if (REFL_UNLIKELY(stop == value))
            break;
        at = stop;
        index++;
    }
    const char *stop = close_items(r, at, true, index, count, r->depth);
    const bool is_whole = stop && step == end && !finishes;
    if (REFL_LIKELY(is_whole && !missing))
        return leave_struct(r, start, stop);
    if (REFL_UNLIKELY(!is_whole || (missing & steps->need_filling)))
        return read_rest(r, form, to, &(position){start, at, step, index, count, waiting, missing});
    for (missing &= steps->need_initial; REFL_UNLIKELY(missing); missing &= missing - 1) {
        step = steps->fields + refl_trailing_zeros64(missing);
        refl_store_integer(step->field->form.type->size, to + step->offset, step->initial);
    }
    return leave_struct(r, start, stop);
}

static const char *read_struct(refl_reader *r, const refl_form *form, const char *start, char *to)
{
    return read_in_order(r, form, start, to, false);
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
