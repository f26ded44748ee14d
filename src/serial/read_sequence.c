/// The rules for reading arrays and sequences.
#include "serial/reader.h"
#include "value/storage.h"

#include <string.h>

enum {
    ROOM_ON_STACK = 256 // bytes, in which a short list waits until its length is known
};

static refl_status read_element(refl_reader *r, const refl_form *element, size_t index, void *to,
                                const void *base)
{
    refl_frame frame;
    refl_enter(r, &frame, NULL, index);
    return refl_leave(r, &frame, refl_read_form(r, element, to, base));
}

static refl_status read_new_element(refl_reader *r, const refl_form *element, size_t index,
                                    void *to)
{
    return refl_prepare(element, to) == REFL_OK ? read_element(r, element, index, to, NULL)
                                                : refl_error_in_index(index);
}

REFL_COLD static refl_status fail_no_room(const refl_type *type)
{
    return refl_fail(REFL_ERROR_RANGE, "it has room for %zu elements", type->length);
}

/// A shorter list leaves defaults at the end, so that an array can be made longer.
REFL_NOINLINE static refl_status read_array(refl_reader *r, const refl_form *form,
                                            const refl_form *element, refl_items *list, char *to,
                                            const char *base)
{
    const size_t size = element->type->size;
    bool more = true;
    for (size_t i = 0; i < form->type->length; i++) {
        const char *element_base = base ? base + i * size : NULL;
        if (more)
            REFL_TRY(refl_advance(r, list, NULL, &more));
        REFL_TRY(more ? read_element(r, element, i, to + i * size, element_base)
                      : refl_fill(r, element->type, to + i * size, element_base, true));
    }
    if (more)
        REFL_TRY(refl_advance(r, list, NULL, &more));
    return more ? fail_no_room(form->type) : REFL_OK;
}

/// Goes through the list that starts at `start`, unless the input's word for its length will do.
REFL_NOINLINE static refl_status count_ahead(refl_reader *r, refl_bookmark start,
                                             const refl_items *list, size_t *count)
{
    // Each element takes a byte of its own, so an honest input never runs out of budget.
    if (list->count != REFL_UNCOUNTED && (refl_next_in_document(r) || list->count <= r->budget)) {
        r->budget -= list->count <= r->budget ? list->count : 0;
        *count = list->count;
        return REFL_OK;
    }
    const refl_bookmark inside = refl_here(r);
    const char *mark = r->mark;
    refl_go_to(r, start);
    REFL_TRY(refl_look_past(r, count));
    refl_go_to(r, inside);
    r->mark = mark;
    return REFL_OK;
}

static refl_status give_length(const refl_form *form, char *to, size_t length)
{
    const refl_recipe *recipe = refl_recipe_of(form->type);
    if (length == 0)
        return REFL_OK;
    if (!(form->type->flags & REFL_FLAG_OWNED))
        return refl_fail(REFL_ERROR_OWNERSHIP, "the array is borrowed; add REFL_OWNED to load it");
    if (recipe->layout == REFL_LAYOUT_INLINE && length > form->type->length)
        return fail_no_room(form->type);
    const uint64_t shared =
        recipe->shares_count
            ? refl_number_load(recipe->count_tag, to + recipe->count_offset).natural
            : 0;
    if (shared != 0 && shared != length)
        return refl_fail(REFL_ERROR_RANGE,
                         "it has %zu elements, but shares its count with an array of %zu", length,
                         (size_t)shared);
    return refl_storage_resize(form->type, form->plan, to, length);
}

REFL_NOINLINE static refl_status read_in_place(refl_reader *r, const refl_form *form,
                                               const refl_form *element, refl_items *list, char *to,
                                               size_t length)
{
    REFL_TRY(give_length(form, to, length));
    for (bool more = true;;) {
        REFL_TRY(refl_advance(r, list, NULL, &more));
        if (!more || list->index > length)
            return more ? refl_fail(REFL_ERROR_STATE, "the input changed during the read")
                        : REFL_OK;
        const size_t i = list->index - 1;
        // The target may lack the elements of an inline array, as it may a union's member.
        r->transaction.in_union++;
        const refl_status status =
            read_new_element(r, element, i, refl_storage_at(form->type, form->plan, to, i));
        r->transaction.in_union--;
        REFL_TRY(status);
    }
}

static refl_status reserve(refl_gathering *g, size_t capacity)
{
    const refl_type *type = g->element->type;
    const bool is_small = !g->allocated && capacity <= g->count; // as it fits on the stack
    char *items = is_small
                      ? refl_allocate_inline(capacity * type->size, type->align)
                      : refl_reallocate(g->allocated ? g->items : NULL, g->allocated ? g->count : 0,
                                        capacity, type->size, type->align);
    if (!items)
        return REFL_ERROR_MEMORY;
    if (!g->allocated && g->count > 0)
        memcpy(items, g->items, g->count * type->size);
    g->items = items;
    g->capacity = capacity;
    g->allocated = true;
    return REFL_OK;
}

refl_status refl_gathering_grow(refl_gathering *g)
{
    enum {
        SMALL = 1 << 16 // bytes, up to which it is worth wasting some to grow less often
    };
    const bool small = g->count * g->element->type->size < SMALL;
    return reserve(g, g->count + (small ? g->count + 4 : g->count / 2 + 1));
}

refl_status refl_gather(refl_reader *r, refl_gathering *g)
{
    const size_t size = g->element->type->size;
    void *to = memset(g->items + g->count * size, 0, size);
    return read_new_element(r, g->element, g->count++, to);
}

static refl_status gather_all(refl_reader *r, refl_gathering *g)
{
    for (;;) {
        bool more = false;
        if (r->syntax->quick_elements && refl_takes_shortcuts(r))
            REFL_TRY(r->syntax->quick_elements(r, g));
        if (g->closed)
            return REFL_OK;
        REFL_TRY(refl_advance(r, &g->list, NULL, &more));
        if (!more)
            return REFL_OK;
        if (g->count == g->capacity)
            REFL_TRY(refl_gathering_grow(g));
        REFL_TRY(refl_gather(r, g));
    }
}

static refl_status hand_over(refl_gathering *g, const refl_type *type, char *to)
{
    const refl_recipe *recipe = refl_recipe_of(type);
    const bool is_small = g->capacity * g->element->type->size <= 4 * ROOM_ON_STACK;
    if (!g->allocated || g->capacity - g->count > (is_small ? g->count : g->count / 8))
        REFL_TRY(reserve(g, g->count));
    if (recipe->layout == REFL_LAYOUT_VECTOR) {
        const refl_vector vector = {g->items, g->count, g->capacity};
        memcpy(to, &vector, sizeof vector);
        return REFL_OK;
    }
    if (!refl_number_try_store(recipe->count_tag, to + recipe->count_offset,
                               refl_number_of_uint(g->count))) {
        refl_fail(REFL_ERROR_RANGE, "its count cannot hold %zu", g->count);
        return REFL_ERROR_RANGE;
    }
    refl_store_pointer(to, g->items);
    return REFL_OK;
}

refl_status refl_read_gathering(refl_reader *r, const refl_form *form, const refl_form *element,
                                const refl_items *list, char *to, size_t length)
{
    max_align_t room[ROOM_ON_STACK / sizeof(max_align_t)];
    const refl_type *type = element->type;
    refl_gathering g = {.element = element, .items = (char *)room, .list = *list};
    if (length > 0)
        REFL_TRY(reserve(&g, length));
    else if (type->align <= REFL_BASIC_ALIGN && type->size > 0)
        g.capacity = type->size <= sizeof room ? (unsigned)sizeof room / (unsigned)type->size : 0;
    const char *mark = r->mark;
    refl_status status = gather_all(r, &g);
    if (status == REFL_OK)
        r->mark = mark;
    if (g.count > 0) {
        if (status == REFL_OK && (status = hand_over(&g, form->type, to)) == REFL_OK)
            return REFL_OK;
        refl_release_all(type, g.items, g.count, REFL_EXTENT_INSTANCE);
    }
    if (g.allocated)
        refl_free(g.items);
    return status;
}

refl_status refl_list_of_bytes(refl_string bytes, refl_value *list)
{
    REFL_TRY(refl_value_new_list(list));
    const refl_plan *plan = refl_plan_of(list->ref.type);
    if (!plan)
        return refl_failure();
    REFL_TRY(refl_storage_resize(list->ref.type, plan, list->ref.ptr, bytes.length));
    for (size_t i = 0; i < bytes.length; i++)
        ((refl_list *)list->ref.ptr)->items[i] = refl_value_int((unsigned char)bytes.text[i]);
    return REFL_OK;
}

REFL_NOINLINE static refl_status read_bytes(refl_reader *r, const refl_form *form,
                                            const refl_form *element, refl_string bytes, char *to,
                                            const void *base)
{
    const refl_type *type = form->type;
    const bool is_array = form->kind == REFL_FORM_ARRAY;
    if (!refl_is_byte(element) || !refl_is_contiguous(type) ||
        (is_array && bytes.length != type->length)) {
        refl_value list = {0};
        refl_status status = refl_list_of_bytes(bytes, &list);
        if (status == REFL_OK)
            status = refl_read_from(r, &list, form, to, base);
        refl_value_fini(&list);
        return status;
    }
    if (!is_array)
        REFL_TRY(give_length(form, to, bytes.length));
    if (bytes.length > 0)
        memcpy(refl_storage_at(type, form->plan, to, 0), bytes.text, bytes.length);
    return REFL_OK;
}

refl_status refl_replace_sequence(refl_reader *r, const refl_form *form, void *to, const void *base)
{
    r->options.merge = false;
    const refl_status status = refl_read_sequence(r, form, to, base);
    r->options.merge = true;
    return status;
}

refl_status refl_read_sequence(refl_reader *r, const refl_form *form, void *to, const void *base)
{
    if (REFL_UNLIKELY(r->options.merge))
        return refl_replace_sequence(r, form, to, NULL);
    const refl_form *element = refl_element_form(form);
    const refl_bookmark start = refl_here(r);
    refl_token token;
    if (!element)
        return refl_failure();
    REFL_TRY(refl_take(r, &token));
    if (token.kind == REFL_TOKEN_BYTES)
        return read_bytes(r, form, element, token.text, to, base);
    if (token.kind != REFL_TOKEN_LIST)
        return refl_fail_found("an array", &token);
    if (form->kind == REFL_FORM_ARRAY)
        return read_array(r, form, element, &token.items, to, base);
    const bool gathers = refl_gathers(form, element);
    size_t length = 0;
    if (!gathers || !element->movable || token.items.count != REFL_UNCOUNTED)
        REFL_TRY(count_ahead(r, start, &token.items, &length));
    return gathers ? refl_read_gathering(r, form, element, &token.items, to, length)
                   : read_in_place(r, form, element, &token.items, to, length);
}
