#include "serial/links.h"

#include "serial/pointer_text.h"
#include "value/number.h"
#include "value/storage.h"

#include <string.h>

/* ---- Keys ---- */

static refl_status append_text(refl_buffer *out, const char *text)
{
    return refl_buffer_append(out, text, strlen(text));
}

static refl_status append_number(refl_buffer *out, refl_number number)
{
    return append_text(out, refl_label_number(number).text);
}

static refl_status append_flags(const refl_type *type, uint64_t value, refl_buffer *out)
{
    uint64_t named = 0;
    size_t index = 0;
    const char *joint = "";
    for (const refl_constant *flag; (flag = refl_next_flag(type, value, &named, &index));
         joint = "|") {
        REFL_TRY(append_text(out, joint));
        REFL_TRY(append_text(out, refl_file_name(flag->notes, flag->name)));
    }
    return REFL_OK;
}

refl_status refl_map_key_text(const refl_form *key, const void *bytes, size_t size,
                              refl_buffer *out)
{
    if (key->type->kind == REFL_KIND_STRING)
        return refl_buffer_append(out, bytes, size);
    const refl_number number = refl_number_load(key->type->detail.tag, bytes);
    if (key->kind != REFL_FORM_ENUM || key->as_number)
        return append_number(out, number);
    const refl_constant *constant = refl_find_constant_by_value(key->type, number.integer);
    if (constant)
        return append_text(out, refl_file_name(constant->notes, constant->name));
    return number.integer == 0 ? append_number(out, number)
                               : append_flags(key->type, number.natural, out);
}

/// Reads a whole number in its plainest spelling, which gives each key just one.
static bool parse_integer(refl_string text, refl_number *number)
{
    const char *end = text.text + text.length;
    refl_decimal decimal;
    uint64_t magnitude = 0;
    if (text.length == 0 || refl_scan_any_decimal(text.text, end, &decimal) != end ||
        !decimal.is_integer || !refl_decimal_to_integer(&decimal, &magnitude) ||
        (decimal.negative && magnitude - 1 > INT64_MAX))
        return false;
    *number = decimal.negative ? refl_number_of_int((int64_t)(0 - magnitude))
                               : refl_number_of_uint(magnitude);
    return true;
}

refl_status refl_map_key_parse(const refl_form *key, refl_string text, refl_scalar *scalar)
{
    refl_number number = {0};
    int64_t constant = 0;
    const bool is_integer = parse_integer(text, &number);
    if (key->kind == REFL_FORM_ENUM) {
        const refl_status status = refl_constant_of_key(key, text, &constant);
        if (status != REFL_OK && !is_integer)
            return status;
        number = status == REFL_OK ? refl_number_of_constant(key->type, constant) : number;
    } else if (!is_integer) {
        return refl_fail(REFL_ERROR_TYPE, "the key \"%.*s\" is not an integer", REFL_QUOTE(text));
    }
    const unsigned tag = key->type->detail.tag;
    return refl_store_foreign_char(tag, scalar, number) ? REFL_OK
                                                        : refl_number_store(tag, scalar, number);
}

/* ---- From an address to a pointer ---- */

/// Instances side by side in memory that the value owns.
typedef struct block {
    refl_spot first;
    size_t size;
    refl_spot holder; // has no form for the root
    refl_map_item item;
} block;

static refl_status map_memory(refl_pile *blocks, refl_spot spot, size_t depth, size_t max_depth);

static refl_status map_holder(refl_pile *blocks, refl_spot holder, size_t depth, size_t max_depth)
{
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, holder.form->type, holder.at));
    for (const refl_form *form = NULL;;) {
        REFL_TRY(refl_next_held(&runs, holder.form, &form));
        if (!form)
            return REFL_OK;
        if (!refl_is_inline(holder.form)) {
            block *added = refl_pile_push(blocks, sizeof *added);
            if (!added)
                return REFL_ERROR_MEMORY;
            *added = (block){{form, runs.at}, runs.type->size * runs.count, holder, runs.item};
        }
        for (size_t i = 0; form->plan->owns && i < runs.count; i++)
            REFL_TRY(map_memory(blocks, (refl_spot){form, runs.at + i * runs.type->size}, depth,
                                max_depth));
    }
}

static refl_status map_memory(refl_pile *blocks, refl_spot spot, size_t depth, size_t max_depth)
{
    const refl_form_kind kind = spot.form->kind;
    depth += kind >= REFL_FORM_STRUCT && kind <= REFL_FORM_MAP;
    if (depth > max_depth)
        return refl_fail_too_deep(max_depth);
    if (kind != REFL_FORM_STRUCT)
        return refl_is_holder(spot.form) ? map_holder(blocks, spot, depth, max_depth) : REFL_OK;
    const refl_fields *fields = spot.form->fields;
    for (const refl_field *field = fields->items; field < fields->items + fields->count; field++)
        if (field->form.plan->owns && refl_has_address(field, spot.at))
            REFL_TRY(map_memory(blocks, (refl_spot){&field->form, spot.at + field->offset}, depth,
                                max_depth));
    return REFL_OK;
}

static int by_address(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t)((const block *)a)->first.at;
    const uintptr_t right = (uintptr_t)((const block *)b)->first.at;
    return (left > right) - (left < right);
}

static bool lies_in(const void *address, const void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size + (size == 0);
}

static const block *block_at(const refl_pile *blocks, const void *address)
{
    const block *first = blocks->items;
    for (size_t count = blocks->count; count > 1; count -= count / 2)
        first += (uintptr_t)first[count / 2].first.at <= (uintptr_t)address ? count / 2 : 0;
    return lies_in(address, first->first.at, first->size) ? first : NULL;
}

static refl_status append_key(refl_buffer *out, const block *entry)
{
    const refl_form *key = refl_form_of(entry->holder.form->plan->key);
    refl_buffer text = {0};
    refl_status status =
        key ? refl_map_key_text(key, entry->item.key, entry->item.key_size, &text) : refl_failure();
    if (status == REFL_OK)
        status = refl_pointer_add_key(out, refl_buffer_text(&text));
    refl_buffer_free(&text);
    return status;
}

static bool is_target(const refl_type *type, const refl_type *target)
{
    return refl_is_a(type, target) || type->detail.storage == target->detail.storage;
}

REFL_COLD static refl_status fail_outside(void)
{
    return refl_fail(REFL_ERROR_OWNERSHIP, "the reference leads outside what is being saved; add "
                                           "REFL_OWNED to save its target, or REFL_TRANSIENT");
}

/// Takes one step towards `address` inside the instance's own bytes.
static refl_status step_towards(refl_spot *spot, const char *address, refl_buffer *out)
{
    const refl_form *form = spot->form;
    if (refl_is_inline(form)) {
        if (!(spot->form = refl_element_form(form)))
            return refl_failure();
        const size_t size = spot->form->type->size;
        const size_t index = size ? (size_t)(address - spot->at) / size : 0;
        if (index >= refl_storage_length(form->type, spot->at))
            return fail_outside();
        spot->at += index * size;
        return refl_pointer_add_index(out, index);
    }
    for (size_t i = 0; form->kind == REFL_FORM_STRUCT && i < form->fields->count; i++) {
        const refl_field *field = &form->fields->items[i];
        if (lies_in(address, spot->at + field->offset, field->form.type->size) &&
            refl_has_address(field, spot->at)) {
            *spot = (refl_spot){&field->form, spot->at + field->offset};
            return refl_pointer_add_key(out, field->key);
        }
    }
    return fail_outside();
}

static refl_status spell(const refl_pile *blocks, const refl_type *target, const char *address,
                         refl_buffer *out)
{
    const block *found = block_at(blocks, address);
    if (!found)
        return fail_outside();
    refl_spot spot = found->first;
    const refl_form *holder = found->holder.form;
    if (holder)
        REFL_TRY(spell(blocks, holder->type, found->holder.at, out));
    if (holder && holder->kind == REFL_FORM_SEQUENCE) {
        const size_t size = spot.form->type->size;
        const size_t index = size ? (size_t)(address - spot.at) / size : 0;
        spot.at += index * size;
        REFL_TRY(refl_pointer_add_index(out, found->item.index + index));
    } else if (holder && holder->kind == REFL_FORM_MAP) {
        REFL_TRY(append_key(out, found));
    }
    while (spot.at != address || !is_target(spot.form->type, target))
        REFL_TRY(step_towards(&spot, address, out));
    return REFL_OK;
}

refl_status refl_link_to(refl_pile *blocks, refl_spot root, size_t max_depth,
                         const refl_type *target, const void *address, refl_buffer *out)
{
    if (blocks->count == 0) {
        block *first = refl_pile_push(blocks, sizeof *first);
        if (!first)
            return REFL_ERROR_MEMORY;
        *first = (block){.first = root, .size = root.form->type->size};
        REFL_TRY(map_memory(blocks, root, 0, max_depth));
        qsort(blocks->items, blocks->count, sizeof *first, by_address);
    }
    REFL_TRY(append_text(out, ""));
    return spell(blocks, target, address, out);
}

/* ---- From a pointer to an address. A spot whose `at` is NULL is nowhere. ---- */

/// Goes from an owned pointer or a value to what it holds.
static refl_status open_holder(refl_spot *spot)
{
    refl_runs runs;
    REFL_TRY(refl_runs_start(&runs, spot->form->type, spot->at));
    spot->at = refl_runs_next(&runs) ? runs.at : NULL;
    if (spot->at && !(spot->form = refl_held_form(spot->form, runs.type)))
        return refl_failure();
    return REFL_OK;
}

static bool holds_one(refl_spot spot)
{
    return spot.at && (spot.form->kind == REFL_FORM_CHILD || spot.form->kind == REFL_FORM_VALUE);
}

static refl_status find_entry(refl_spot map, refl_string step, char **value)
{
    const refl_type *type = map.form->type;
    const refl_form *key = refl_form_of(map.form->plan->key);
    refl_scalar scalar;
    if (!key)
        return refl_failure();
    if (key->type->kind != REFL_KIND_STRING) {
        REFL_TRY(refl_map_key_parse(key, step, &scalar));
        step = (refl_string){(const char *)&scalar, key->type->size};
    }
    *value = refl_ops_of(type)->find(type, map.at, step.text, step.length);
    return REFL_OK;
}

static refl_status take_step(refl_spot *spot, refl_string step)
{
    const refl_spot from = *spot;
    const refl_form *form = from.form;
    spot->at = NULL;
    if (form->kind == REFL_FORM_STRUCT) {
        const refl_field *field = refl_live_field(refl_find_key(form->fields, step), from.at);
        if (field && refl_has_address(field, from.at))
            *spot = (refl_spot){&field->form, from.at + field->offset};
        return REFL_OK;
    }
    if (!refl_is_holder(form))
        return REFL_OK;
    if (!(spot->form = refl_element_form(form)))
        return refl_failure();
    if (form->kind == REFL_FORM_MAP)
        return find_entry(from, step, &spot->at);
    refl_number index = {0};
    if (parse_integer(step, &index) && index.natural < refl_storage_length(form->type, from.at))
        spot->at = refl_storage_at(form->type, form->plan, from.at, (size_t)index.natural);
    return REFL_OK;
}

static refl_status walk(refl_spot *spot, refl_string pointer, const refl_type *target,
                        refl_buffer *step)
{
    while (spot->at) {
        if (holds_one(*spot) && (pointer.length > 0 || !is_target(spot->form->type, target))) {
            REFL_TRY(open_holder(spot));
        } else if (pointer.length > 0) {
            REFL_TRY(refl_pointer_take(&pointer, step));
            REFL_TRY(take_step(spot, refl_buffer_text(step)));
        } else {
            break;
        }
    }
    return REFL_OK;
}

refl_status refl_link_follow(refl_spot root, refl_string pointer, const refl_type *target,
                             refl_buffer *step, void **address)
{
    refl_spot spot = root;
    REFL_TRY(walk(&spot, pointer, target, step));
    if (!spot.at)
        return refl_fail(REFL_ERROR_NOT_FOUND, "the reference \"%.*s\" leads nowhere",
                         REFL_QUOTE(pointer));
    if (!is_target(spot.form->type, target))
        return refl_fail(REFL_ERROR_TYPE, "the reference \"%.*s\" leads to %s, not %s",
                         REFL_QUOTE(pointer), spot.form->type->name, target->name);
    *address = spot.at;
    return REFL_OK;
}
