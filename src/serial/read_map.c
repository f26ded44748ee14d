/// The rules for reading maps.
#include "serial/reader.h"
#include "value/storage.h"

#include <string.h>

typedef struct mapping {
    const refl_form *form, *key, *element;
    void *to;
    const void *base; // the map to merge with, or NULL
    void *listed;     // a map of the input's keys, if all entries are added before any is read
} mapping;

typedef refl_status entry_action(refl_reader *r, const mapping *m, refl_string key);

static void *find(const mapping *m, const void *map, refl_string key)
{
    return refl_ops_of(m->form->type)->find(m->form->type, map, key.text, key.length);
}

static void *insert(const mapping *m, void *map, refl_string key)
{
    return refl_storage_insert(m->form->type, m->form->plan, map, key.text, key.length);
}

static refl_status list_entry(refl_reader *r, const mapping *m, refl_string key)
{
    size_t count = 0;
    if (find(m, m->listed, key))
        return refl_fail_repeated();
    if (!insert(m, m->listed, key) || (!find(m, m->to, key) && !insert(m, m->to, key)))
        return refl_failure();
    return refl_look_past(r, &count);
}

static refl_status read_entry(refl_reader *r, const mapping *m, refl_string key)
{
    void *value = find(m, m->to, key);
    const void *base = m->base ? find(m, m->base, key) : NULL;
    if (value && !m->listed)
        return refl_fail_repeated();
    if (!value && !(value = insert(m, m->to, key)))
        return refl_failure();
    if (base)
        REFL_TRY(
            refl_relocation_add(&r->transaction.relocations, base, m->element->type->size, value));
    REFL_TRY(refl_prepare(m->element, value));
    return refl_read_form(r, m->element, value, base);
}

static refl_status act_on_key(refl_reader *r, const mapping *m, refl_string text, entry_action *act)
{
    const refl_type *type = m->key->type;
    refl_scalar scalar;
    if (type->kind == REFL_KIND_STRING) {
        if (memchr(text.text, '\0', text.length) && m->form->type != refl_typeof(refl_dict))
            return refl_fail(REFL_ERROR_RANGE, "the key has a NUL in it, which char * cannot hold");
        return act(r, m, text);
    }
    REFL_TRY(refl_map_key_parse(m->key, text, &scalar));
    REFL_TRY(refl_check_scalar(m->key, &scalar));
    return act(r, m, (refl_string){(const char *)&scalar, type->size});
}

REFL_NOINLINE refl_status refl_open_map(refl_reader *r, refl_items *items)
{
    refl_token token;
    REFL_TRY(refl_take(r, &token));
    if (token.kind != REFL_TOKEN_MAP)
        return refl_fail_found("an object", &token);
    *items = token.items;
    return REFL_OK;
}

REFL_NOINLINE refl_status refl_next_entry(refl_reader *r, refl_items *items, refl_held_key *key,
                                          bool *more)
{
    refl_token token;
    REFL_TRY(refl_advance(r, items, &token, more));
    return *more ? refl_hold_key(key, &token) : REFL_OK;
}

static refl_status each_entry(refl_reader *r, const mapping *m, entry_action *act)
{
    refl_items items;
    REFL_TRY(refl_open_map(r, &items));
    const bool is_quick = r->syntax->quick_entries && refl_takes_shortcuts(r) && !m->listed &&
                          !m->element->prepares && refl_ops_of(m->form->type) == &refl_map_ops;
    for (;;) {
        bool more = false;
        if (is_quick)
            REFL_TRY(r->syntax->quick_entries(r, m->key, m->element,
                                              (refl_ref){m->form->type, m->to}, &items));
        refl_held_key key = {0};
        REFL_TRY(refl_next_entry(r, &items, &key, &more));
        if (!more)
            return REFL_OK;
        refl_frame frame;
        refl_enter(r, &frame, key.text.text, key.text.length);
        frame.in_map = true;
        const refl_status status = refl_leave(r, &frame, act_on_key(r, m, key.text, act));
        refl_drop_key(&key);
        REFL_TRY(status);
    }
}

/// Adds the keys of the base, or with `values` copies those of its entries that the input lacks.
REFL_NOINLINE static refl_status keep_entries(refl_reader *r, const mapping *m, bool values)
{
    const refl_type *type = m->form->type;
    for (refl_map_item item = {0}; m->base && refl_ops_of(type)->next(type, m->base, &item);
         item.index++) {
        const refl_string key = {item.key, item.key_size};
        if (!values && !insert(m, m->to, key))
            return refl_failure();
        if (values && !find(m, m->listed, key))
            REFL_TRY(refl_stage_kept(r, m->element->type, find(m, m->to, key), item.value,
                                     REFL_EXTENT_INSTANCE));
    }
    return REFL_OK;
}

/// Adds all entries first, which keeps the order in a merge, and keeps values from moving.
static refl_status read_in_two_rounds(refl_reader *r, const mapping *m)
{
    const refl_bookmark start = refl_here(r);
    REFL_TRY(keep_entries(r, m, false));
    REFL_TRY(each_entry(r, m, list_entry));
    refl_go_to(r, start);
    REFL_TRY(each_entry(r, m, read_entry));
    return keep_entries(r, m, true);
}

REFL_NOINLINE static refl_status read_listing(refl_reader *r, mapping *m)
{
    const refl_type *type = m->form->type;
    if (!(m->listed = refl_allocate(type->size, type->align)))
        return REFL_ERROR_MEMORY;
    memset(m->listed, 0, type->size);
    const refl_status status = read_in_two_rounds(r, m);
    refl_storage_release(type, m->listed);
    refl_free(m->listed);
    return status;
}

refl_status refl_read_map(refl_reader *r, const refl_form *form, void *to, const void *base)
{
    mapping m = {.form = form, .to = to, .base = r->options.merge ? base : NULL};
    if (!(m.element = refl_element_form(form)) || !(m.key = refl_form_of(form->plan->key)))
        return refl_failure();
    if (!m.base && (m.element->movable || refl_ops_of(form->type) == &refl_map_ops))
        return each_entry(r, &m, read_entry);
    return read_listing(r, &m);
}
