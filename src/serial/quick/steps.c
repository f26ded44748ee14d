#include "serial/quick/steps.h"

#include "serial/cbor/head.h"
#include "serial/json/scan.h"
#include "value/storage.h"

#include <string.h>

enum {
    OPTIONAL_FIELDS = 64, // as many as have a bit
    MOST_NAMES = 512,
};

refl_leaf refl_leaf_of_scalar(const refl_type *type)
{
    const unsigned tag = type->detail.tag;
    if (tag == REFL_TAG_BOOL)
        return REFL_LEAF_BOOL;
    if (refl_tag_is_real(tag))
        return tag == REFL_TAG_FLOAT    ? REFL_LEAF_FLOAT
               : tag == REFL_TAG_DOUBLE ? REFL_LEAF_DOUBLE
                                        : REFL_LEAF_NONE;
    return (refl_leaf)(REFL_LEAF_INT8 + 2 * refl_trailing_zeros32((uint32_t)type->size) +
                       !refl_tag_is_signed(tag));
}

/// Narrows a range to the integers, as far as a double counts them exactly.
static bool find_sure_range(refl_form *form)
{
    const double far = 0x1p53 - 1;
    const double nearest = refl_tag_is_signed(form->type->detail.tag) ? -far : 0;
    const double low = form->range->minimum > nearest ? form->range->minimum : nearest;
    const double high = form->range->maximum < far ? form->range->maximum : far;
    if (low > high)
        return false;
    const int64_t first = (int64_t)low + ((double)(int64_t)low < low);
    const int64_t last = (int64_t)high - ((double)(int64_t)high > high);
    form->sure_low = (uint64_t)first;
    form->sure_span = (uint64_t)(last - first);
    return first <= last;
}

static bool holds_its_constants(const refl_type *type)
{
    refl_scalar scalar;
    for (size_t i = 0; i < type->constant_count; i++)
        if (!refl_number_try_store(type->detail.tag, &scalar,
                                   refl_number_of_constant(type, type->constants[i].value)))
            return false;
    return refl_tag_is_integer(type->detail.tag);
}

static refl_shortcut shortcut_of(refl_form *form)
{
    if (form->leaf != REFL_LEAF_NONE)
        return (refl_shortcut)form->leaf;
    switch (form->kind) {
    case REFL_FORM_NUMBER:
        return form->range && form->bare_leaf &&
                       (form->bare_leaf >= REFL_LEAF_FLOAT || find_sure_range(form))
                   ? REFL_QUICK_RANGED
                   : REFL_QUICK_RULES;
    case REFL_FORM_ENUM:
        return !form->range && holds_its_constants(form->type) ? REFL_QUICK_ENUM : REFL_QUICK_RULES;
    case REFL_FORM_CHARS:
        return REFL_QUICK_CHARS;
    case REFL_FORM_CHILD:
        return REFL_QUICK_CHILD;
    case REFL_FORM_VALUE:
        return REFL_QUICK_VALUE;
    case REFL_FORM_STRUCT:
        return form->fields && form->fields->steps && !form->fields->rest ? REFL_QUICK_STRUCT
                                                                          : REFL_QUICK_RULES;
    case REFL_FORM_ARRAY:
        return REFL_QUICK_ARRAY;
    case REFL_FORM_SEQUENCE:
        return refl_is_contiguous(form->type) ? REFL_QUICK_SEQUENCE : REFL_QUICK_RULES;
    default:
        return REFL_QUICK_RULES;
    }
}

void refl_find_shortcut(refl_form *form)
{
    form->bare_leaf = refl_is_scalar(form->type) ? (uint8_t)refl_leaf_of_scalar(form->type) : 0;
    form->shortcut = (uint8_t)shortcut_of(form);
}

/// Whether every format holds the text as it is.
static bool is_plain(refl_string text)
{
    bool high = false;
    const char *end = text.text + text.length;
    return refl_json_find_stop(text.text, end, &high) == end &&
           refl_is_utf8(text.text, text.length);
}

static refl_status make_ready(refl_ready *ready, refl_arena *arena, refl_string before,
                              refl_string text, refl_string after)
{
    ready->length = before.length + text.length + after.length;
    char *bytes = refl_arena_array(arena, ready->length + REFL_READY_BLOCK, 1);
    if (!bytes)
        return REFL_ERROR_MEMORY;
    memcpy(bytes, before.text, before.length);
    memcpy(bytes + before.length, text.text, text.length);
    memcpy(bytes + before.length + text.length, after.text, after.length);
    memcpy(ready->head, bytes, REFL_READY_BLOCK);
    memset(ready->mask, 0xFF, ready->length < REFL_READY_BLOCK ? ready->length : REFL_READY_BLOCK);
    ready->text = bytes;
    return REFL_OK;
}

/// `*longest` grows to the length of the longer result.
static refl_status make_both_ready(refl_ready *both, refl_arena *arena, refl_string text,
                                   const char *json_end, size_t *longest)
{
    char head[REFL_CBOR_HEAD_MAX];
    const char *head_end = refl_cbor_put_head(head, REFL_CBOR_TEXT, text.length);
    REFL_TRY(make_ready(&both[REFL_READY_JSON], arena, refl_string_of("\""), text,
                        refl_string_of(json_end)));
    REFL_TRY(make_ready(&both[REFL_READY_CBOR], arena,
                        (refl_string){head, (size_t)(head_end - head)}, text, refl_string_of("")));
    for (int format = 0; format < REFL_READY_FORMATS; format++)
        *longest = both[format].length > *longest ? both[format].length : *longest;
    return REFL_OK;
}

/// Indexes `count` pairs of ready names, `stride` bytes apart, by what is between their quotes.
static refl_status index_ready(refl_guess_table *tables, refl_arena *arena, const refl_ready *first,
                               size_t count, size_t stride, size_t punctuation)
{
    refl_string room[32];
    refl_pile names = REFL_PILE_IN(room);
    refl_string *name = room;
    for (size_t i = 0; i < count && (name = refl_pile_push(&names, sizeof *name)); i++) {
        const refl_ready *json = (const void *)((const char *)&first[REFL_READY_JSON] + i * stride);
        *name = json->text ? (refl_string){json->text + 1, json->length - punctuation}
                           : (refl_string){0};
    }
    refl_status status =
        name ? refl_guess_table_build(&tables[REFL_READY_CBOR], arena, &names) : REFL_ERROR_MEMORY;
    tables[REFL_READY_JSON] = tables[REFL_READY_CBOR];
    if (status == REFL_OK)
        status = refl_guess_table_shorten(&tables[REFL_READY_JSON], arena, &names, punctuation - 1);
    refl_pile_free(&names);
    return status;
}

static bool is_in_memory(const refl_field *field)
{
    return !(field->property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR));
}

static refl_shortcut shortcut_of_field(const refl_field *field)
{
    const refl_member *member = field->property->detail.member;
    if (member->tag || member->shares_count)
        return REFL_QUICK_ENTANGLED;
    if (!is_in_memory(field) || (field->fallback && field->form.shortcut >= REFL_QUICK_STRUCT))
        return REFL_QUICK_RULES;
    return (refl_shortcut)field->form.shortcut;
}

static bool is_zero_when_missing(const refl_field *field)
{
    const refl_member *member = field->property->detail.member;
    const unsigned kinds = 1U << REFL_FORM_BOOL | 1U << REFL_FORM_NUMBER | 1U << REFL_FORM_ENUM |
                           1U << REFL_FORM_STRING | 1U << REFL_FORM_CHARS |
                           1U << REFL_FORM_SEQUENCE | 1U << REFL_FORM_MAP | 1U << REFL_FORM_CHILD |
                           1U << REFL_FORM_REFERENCE | 1U << REFL_FORM_VALUE;
    return (kinds >> field->form.kind & 1) && is_in_memory(field) && !member->tag &&
           !member->shares_count && !member->fallback &&
           !(field->property->flags & REFL_FLAG_REQUIRED);
}

static bool is_simple_scalar(const refl_field *field)
{
    const refl_shortcut shortcut = shortcut_of_field(field);
    return shortcut != REFL_QUICK_RULES && shortcut != REFL_QUICK_ENTANGLED &&
           field->form.bare_leaf;
}

static refl_omission omission_of(const refl_field *field)
{
    const refl_member *member = field->property->detail.member;
    const refl_form *form = &field->form;
    if (field->always)
        return REFL_OMIT_NEVER;
    if (member->present)
        return member->tag || (field->property->flags & REFL_FLAG_REQUIRED) ? REFL_OMIT_BY_RULES
                                                                            : REFL_OMIT_UNFLAGGED;
    if (is_simple_scalar(field) && (!field->fallback || form->bare_leaf < REFL_LEAF_FLOAT))
        return REFL_OMIT_INITIAL;
    return is_zero_when_missing(field) &&
                   (form->kind == REFL_FORM_STRING || form->kind == REFL_FORM_CHILD)
               ? REFL_OMIT_NULL
               : REFL_OMIT_BY_RULES;
}

static refl_status add_step(refl_quick_steps *steps, refl_quick_step *step, refl_arena *arena,
                            const refl_field *field)
{
    const size_t index = (size_t)(step - steps->fields);
    const refl_note *present = field->property->detail.member->present;
    step->shortcut = (uint8_t)shortcut_of_field(field);
    step->read_as =
        present || step->shortcut == REFL_QUICK_ENTANGLED ? REFL_QUICK_RULES : step->shortcut;
    step->omission = (uint8_t)omission_of(field);
    step->flagged = present != NULL;
    step->offset = field->offset;
    step->flag_offset = present ? present->number : 0;
    step->field = field;
    step->takes_care = !field->always || index % REFL_STEPS_IN_ROOM == 0 ||
                       step[-1].shortcut - 1U >= REFL_LEAF_DOUBLE;
    if (!step->takes_care)
        step[-1].repeats = step[-1].shortcut == step->shortcut;
    step->optional = !field->always && index < OPTIONAL_FIELDS ? UINT64_C(1) << index : 0;
    if (is_simple_scalar(field) && field->fallback)
        step->initial = refl_load_integer(field->form.bare_leaf, field->fallback);
    if (is_simple_scalar(field) && !(field->property->flags & REFL_FLAG_REQUIRED))
        steps->need_initial |= step->initial ? step->optional : 0;
    else if (!is_zero_when_missing(field))
        steps->need_filling |= step->optional;
    return make_both_ready(step->keys, arena, field->key, "\":", &steps->longest_key);
}

REFL_COLD refl_status refl_quick_steps_build(refl_fields *fields, refl_arena *arena)
{
    for (size_t i = 0; i < fields->count; i++)
        if (!is_plain(fields->items[i].key))
            return REFL_OK;
    const size_t count = fields->count + (fields->migrate != NULL);
    refl_quick_steps *steps = REFL_ARENA_NEW(arena, refl_quick_steps);
    refl_quick_step *step = steps ? refl_arena_array(arena, count + 1, sizeof *step) : NULL;
    if (!step)
        return REFL_ERROR_MEMORY;
    *steps = (refl_quick_steps){
        .first = step, .fields = step + count - fields->count, .end = step + count, .count = count};
    if (fields->migrate) {
        step->shortcut = REFL_QUICK_VERSION;
        REFL_TRY(make_both_ready(step++->keys, arena, refl_string_of(REFL_VERSION_KEY),
                                 "\":", &steps->longest_key));
    }
    for (size_t i = 0; i < fields->count; i++)
        REFL_TRY(add_step(steps, step++, arena, &fields->items[i]));
    fields->steps = steps;
    return index_ready(steps->tables, arena, steps->fields->keys, fields->count, sizeof *step,
                       strlen("\"\":"));
}

REFL_COLD refl_status refl_quick_names_build(refl_form *form, refl_arena *arena)
{
    const refl_type *type = form->type;
    int64_t least = INT64_MAX;
    uint64_t span = 0;
    for (size_t i = 0; i < type->constant_count; i++)
        least = type->constants[i].value < least ? type->constants[i].value : least;
    for (size_t i = 0; i < type->constant_count; i++) {
        const uint64_t place = (uint64_t)type->constants[i].value - (uint64_t)least;
        span = place < MOST_NAMES && place >= span ? place + 1 : span;
    }
    if (type->kind == REFL_KIND_FLAGS || span == 0)
        return REFL_OK;
    refl_quick_names *names =
        refl_arena_array(arena, 1, sizeof *names + (size_t)span * sizeof *names->names);
    if (!names)
        return REFL_ERROR_MEMORY;
    names->least = (uint64_t)least;
    names->count = (size_t)span;
    for (size_t i = 0; i < span; i++) {
        const refl_constant *constant =
            refl_find_constant_by_value(type, (int64_t)(names->least + i));
        const refl_string name =
            refl_string_of(constant ? refl_file_name(constant->notes, constant->name) : "");
        if (constant && is_plain(name))
            REFL_TRY(make_both_ready(names->names[i], arena, name, "\"", &names->longest));
    }
    form->names = names;
    return index_ready(names->tables, arena, *names->names, names->count, sizeof *names->names,
                       strlen("\"\""));
}
