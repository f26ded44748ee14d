/// The rules for reading a refl_value.
#include "serial/reader.h"
#include "value/assign.h"
#include "value/storage.h"

static refl_status read_list(refl_reader *r, refl_value *to)
{
    REFL_TRY(refl_value_new_list(to));
    const refl_form *form = refl_form_of(to->ref.type);
    return form ? refl_read_sequence(r, form, to->ref.ptr, NULL) : refl_failure();
}

refl_status refl_read_entry(refl_reader *r, refl_value *map, refl_string key,
                            const refl_value *base, bool may_repeat)
{
    if (map->kind == REFL_VALUE_NIL)
        REFL_TRY(refl_value_new_map(map));
    const refl_type *type = map->ref.type;
    refl_value *entry = refl_map_ops.find(type, map->ref.ptr, key.text, key.length);
    if (entry && !may_repeat)
        return refl_fail_repeated();
    if (entry) {
        // Hooks may be waiting to run on what it holds.
        const refl_value earlier = *entry;
        *entry = (refl_value){0};
        if (earlier.owned && !refl_keep(r, earlier))
            return REFL_ERROR_MEMORY;
    } else if (!(entry = refl_storage_insert(type, refl_plan_ready(type), map->ref.ptr, key.text,
                                             key.length))) {
        return refl_failure();
    }
    const bool merges = base && base->kind == REFL_VALUE_MAP;
    return refl_read_value(
        r, entry, merges ? refl_map_ops.find(type, base->ref.ptr, key.text, key.length) : NULL);
}

static refl_status read_entries(refl_reader *r, refl_value *to, const refl_value *base)
{
    refl_items items;
    REFL_TRY(refl_open_map(r, &items));
    REFL_TRY(refl_value_new_map(to));
    for (;;) {
        bool more = false;
        refl_held_key key;
        REFL_TRY(refl_next_entry(r, &items, &key, &more));
        if (!more)
            return base ? refl_fill_entries(r, to, base) : REFL_OK;
        refl_frame frame;
        refl_enter(r, &frame, key.text.text, key.text.length);
        frame.in_map = true;
        const bool may_repeat = r->last_key_wins && !r->options.unique_keys;
        const refl_status status =
            refl_leave(r, &frame, refl_read_entry(r, to, key.text, base, may_repeat));
        refl_drop_key(&key);
        REFL_TRY(status);
    }
}

static refl_status next_key_is(refl_reader *r, refl_items *items, const char *wanted, bool *is)
{
    refl_token key;
    REFL_TRY(refl_advance(r, items, &key, is));
    *is = *is && key.kind == REFL_TOKEN_TEXT && refl_string_is(key.text, wanted);
    return REFL_OK;
}

/// Looks at the start of an open map, and stops at its `$value` if it is a box.
REFL_NOINLINE static refl_status find_box(refl_reader *r, refl_items *items, refl_box *box,
                                          const refl_type **type)
{
    bool fits = false;
    refl_token name;
    REFL_TRY(next_key_is(r, items, REFL_TYPE_KEY, &fits));
    if (!fits || refl_take(r, &name) != REFL_OK || name.kind != REFL_TOKEN_TEXT)
        return REFL_OK;
    refl_held_key held;
    refl_status status = refl_hold_key(&held, &name);
    if (status == REFL_OK && (status = next_key_is(r, items, REFL_VALUE_KEY, &fits)) == REFL_OK &&
        fits)
        status = refl_box_of_name(&r->type_names, held.text, r->options.decode_object != NULL, box,
                                  type);
    refl_drop_key(&held);
    return status;
}

static refl_status read_type(refl_reader *r, refl_value *to)
{
    const refl_form *form = refl_form_of(refl_typeof(const refl_type *));
    const refl_type *type = NULL;
    if (!form)
        return refl_failure();
    REFL_TRY(refl_read_form(r, form, (void *)&type, NULL));
    *to = refl_value_type(type);
    return REFL_OK;
}

static refl_status read_boxed(refl_reader *r, refl_box box, const refl_type *type, refl_value *to,
                              const refl_value *base)
{
    refl_ref ref = {type, NULL};
    if (box == REFL_BOX_MAP)
        return read_entries(r, to, base);
    if (box == REFL_BOX_TYPE)
        return read_type(r, to);
    if (box == REFL_BOX_OBJECT) {
        REFL_TRY(refl_read_object(r, NULL, &ref));
        *to = ref.ptr ? refl_value_instance(ref) : (refl_value){0};
        return REFL_OK;
    }
    const refl_form *form = refl_form_of(type);
    if (!form)
        return refl_failure();
    const bool merges =
        base && base->kind >= REFL_VALUE_LIST && base->owned && base->ref.type == type;
    REFL_TRY(refl_read_new(r, form, merges ? base->ref.ptr : NULL, &ref.ptr));
    *to = (refl_value){.kind = refl_value_kind_of(type), .owned = true, .ref = ref};
    return REFL_OK;
}

REFL_NOINLINE static refl_status read_map(refl_reader *r, refl_value *to, const refl_value *base)
{
    const refl_bookmark start = refl_here(r);
    refl_items items;
    refl_box box = REFL_BOX_NONE;
    const refl_type *type = NULL;
    REFL_TRY(refl_open_map(r, &items));
    if (!r->options.plain_values)
        REFL_TRY(find_box(r, &items, &box, &type));
    if (box == REFL_BOX_NONE) {
        refl_go_to(r, start);
        return read_entries(r, to, base);
    }
    REFL_TRY(read_boxed(r, box, type, to, base));
    return refl_leave_box(r, &items);
}

/// Stays where it is if the next value has items, and says which `kind` that is.
REFL_NOINLINE static refl_status read_leaf(refl_reader *r, refl_value *to, refl_token_kind *kind)
{
    const refl_bookmark start = refl_here(r);
    refl_token token;
    REFL_TRY(refl_take(r, &token));
    *kind = token.kind;
    if (token.kind >= REFL_TOKEN_LIST) {
        refl_go_to(r, start);
        return REFL_OK;
    }
    if (token.kind == REFL_TOKEN_BYTES)
        return refl_list_of_bytes(token.text, to);
    if (token.kind != REFL_TOKEN_TEXT) {
        REFL_TRY(refl_token_value(&token, to));
        return r->decimals && to->kind == REFL_VALUE_FLOAT
                   ? refl_keep_decimal(r->decimals, &token.decimal, to)
                   : REFL_OK;
    }
    const refl_string copy = {refl_own_text(r, token.text), token.text.length};
    if (copy.text)
        *to = (refl_value){.kind = REFL_VALUE_STRING, .owned = true, .string = copy};
    return copy.text ? REFL_OK : REFL_ERROR_MEMORY;
}

refl_status refl_read_value(refl_reader *r, refl_value *to, const refl_value *base)
{
    const refl_value *given = refl_next_in_document(r);
    if (given && !r->options.plain_values &&
        (given->kind == REFL_VALUE_INSTANCE || given->kind == REFL_VALUE_TYPE))
        return refl_value_copy(to, given);
    refl_token_kind kind = REFL_TOKEN_NULL;
    REFL_TRY(read_leaf(r, to, &kind));
    if (kind == REFL_TOKEN_MAP)
        return read_map(r, to, r->options.merge ? base : NULL);
    return kind == REFL_TOKEN_LIST ? read_list(r, to) : REFL_OK;
}

refl_status refl_read_plain(refl_reader *r, refl_value *to)
{
    const bool was_plain = r->options.plain_values;
    const bool last_key_won = r->last_key_wins;
    r->options.plain_values = true;
    r->last_key_wins = false;
    const refl_status status = refl_read_value(r, to, NULL);
    r->options.plain_values = was_plain;
    r->last_key_wins = last_key_won;
    return status;
}
