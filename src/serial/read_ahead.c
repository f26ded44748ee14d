/// Looking ahead in the input, for a tag, a version, a type or a length.
#include "serial/reader.h"

enum {
    WORTH_REMEMBERING = 128, // bytes; anything shorter is as quickly gone through again
    SHALLOW = 3,             // levels; each goes through what it holds once more at most
};

/// A list or map that has been gone through. Spans are in the order of their starts.
typedef struct span {
    const char *start, *end;
    size_t count;
} span;

static const span *span_at(const refl_pile *spans, const char *start)
{
    const span *first = spans->items;
    for (size_t count = spans->count; count > 1; count -= count / 2)
        first += first[count / 2].start <= start ? count / 2 : 0;
    return spans->count > 0 && first->start == start ? first : NULL;
}

/// Adds to the error the step to an item, which follows `before`. Its key has to be read again.
REFL_COLD static refl_status fail_in_item(refl_reader *r, refl_items items, const char *before)
{
    const char *mark = r->mark;
    refl_held_key key;
    bool more = false;
    r->at = before;
    if (!items.is_map)
        return refl_error_in_index(items.index - 1);
    items.index--;
    if (refl_next_entry(r, &items, &key, &more) == REFL_OK && more) {
        refl_error_in_frame(&(refl_frame){.text = key.text.text, .length = key.text.length});
        refl_drop_key(&key);
    }
    r->mark = mark;
    return refl_failure();
}

/// `*deepest` is raised to the greatest depth in the value.
static refl_status go_through(refl_reader *r, size_t *count, size_t *deepest)
{
    const char *start = r->at;
    refl_token token;
    if (refl_take(r, &token) != REFL_OK) {
        // What no value can hold, such as a foreign CBOR tag, may still be skipped.
        r->at = start;
        return refl_failure() == REFL_ERROR_TYPE ? refl_skip(r) : refl_failure();
    }
    if (token.kind < REFL_TOKEN_LIST)
        return REFL_OK;
    const size_t index = r->spans.count;
    const bool in_order = index == 0 || ((span *)r->spans.items)[index - 1].start < start;
    span *added = in_order ? refl_pile_push(&r->spans, sizeof *added) : NULL;
    if (in_order && !added)
        return REFL_ERROR_MEMORY;
    if (added)
        added->start = start;
    refl_items items = token.items;
    size_t depth = r->depth;
    for (bool more = true; more;) {
        size_t inner = 0;
        const char *before = r->at;
        REFL_TRY(refl_advance(r, &items, &token, &more));
        if (more && go_through(r, &inner, &depth) != REFL_OK)
            return fail_in_item(r, items, before);
    }
    *count = items.index;
    *deepest = depth > *deepest ? depth : *deepest;
    if (in_order && (r->at - start < WORTH_REMEMBERING || depth - r->depth <= SHALLOW))
        r->spans.count = index;
    else if (in_order)
        ((span *)r->spans.items)[index] = (span){start, r->at, items.index};
    return REFL_OK;
}

refl_status refl_look_past(refl_reader *r, size_t *count)
{
    if (refl_next_in_document(r))
        return r->syntax->skip(r, count);
    const span *known = span_at(&r->spans, r->at);
    if (!known)
        return go_through(r, count, &(size_t){0});
    r->at = known->end;
    *count = known->count;
    return REFL_OK;
}

refl_status refl_look_for(refl_reader *r, const char *key, bool *found)
{
    refl_token token;
    *found = false;
    REFL_TRY(refl_take(r, &token));
    if (token.kind != REFL_TOKEN_MAP)
        return REFL_OK;
    refl_items items = token.items;
    for (size_t count = 0;;) {
        REFL_TRY(refl_advance(r, &items, &token, found));
        if (!*found || (token.kind == REFL_TOKEN_TEXT && refl_string_is(token.text, key)))
            return REFL_OK;
        REFL_TRY(refl_look_past(r, &count));
    }
}
