/// The fast writer, for a format that has defined READY, its index among refl_ready keys,
/// QUICK, which names the hook, and:
///
///     margin_of(w)                      the room that indentation takes, which may be 0
///     put_open(w, out, &nest), put_close(w, out, &nest, margin)
///     put_gap(out, &nest, margin)       what comes before an item
///     put_after_key(out, margin)
///     put_null, put_bool, put_int32, put_uint32, put_int64, put_uint64, put_float, put_double
///     put_short_text(out, text, length)
///
/// Those give NULL, with no error, for a value that they leave to the rules. The functions here
/// that are named write_ give the end of the output, or NULL with an error;
/// they may move the buffer.
#include "serial/quick/writing.h"
#include "value/storage.h"

static char *write_struct(refl_writer *w, char *out, const refl_form *form, const char *at);
static char *write_list(refl_writer *w, char *out, const refl_form *form, const char *at);

REFL_NOINLINE static char *grow(refl_writer *w, const char *out, size_t size)
{
    return refl_room(refl_from(w, out), size);
}

REFL_INLINE char *with_room(refl_writer *w, char *out, size_t size)
{
    const refl_buffer *buffer = w->out;
    return REFL_LIKELY(size < (size_t)(buffer->data + buffer->capacity - out)) ? out
                                                                               : grow(w, out, size);
}

REFL_INLINE char *put_leaf(char *out, unsigned leaf, const char *at)
{
    switch (leaf) {
    case REFL_LEAF_BOOL:
        return put_bool(out, *at != 0);
    case REFL_LEAF_INT8:
        return put_int32(out, (int8_t)*at);
    case REFL_LEAF_UINT8:
        return put_uint32(out, (uint8_t)*at);
    case REFL_LEAF_INT16:
        return put_int32(out, (int16_t)refl_load16(at));
    case REFL_LEAF_UINT16:
        return put_uint32(out, refl_load16(at));
    case REFL_LEAF_INT32:
        return put_int32(out, (int32_t)refl_load32(at));
    case REFL_LEAF_UINT32:
        return put_uint32(out, refl_load32(at));
    case REFL_LEAF_INT64:
        return put_int64(out, (int64_t)refl_load64(at));
    case REFL_LEAF_UINT64:
        return put_uint64(out, refl_load64(at));
    case REFL_LEAF_FLOAT:
        return put_float(out, refl_load32(at));
    case REFL_LEAF_DOUBLE:
        return put_double(out, refl_load64(at));
    default:
        return NULL;
    }
}

REFL_NOINLINE static char *put_any_leaf(char *out, unsigned leaf, const char *at)
{
    return put_leaf(out, leaf, at);
}

REFL_INLINE char *put_constant(char *out, const refl_form *form, const char *at)
{
    const refl_quick_names *names = form->names;
    if (!names)
        return NULL;
    const uint64_t place = refl_load_integer(form->bare_leaf, at) - names->least;
    const refl_ready *name = place < names->count ? &names->names[place][READY] : NULL;
    if (!name || name->length - 1 >= REFL_ITEM_ROOM / 2)
        return NULL;
    return form->as_number ? put_any_leaf(out, form->bare_leaf, at) : refl_put_ready(out, name);
}

REFL_INLINE char *write_text(refl_writer *w, char *out, const char *text, size_t length)
{
    char *end = length <= REFL_SHORT_TEXT ? put_short_text(out, text, length) : NULL;
    return REFL_LIKELY(end)
               ? end
               : refl_after(w, w->sink->text(refl_from(w, out), (refl_string){text, length}));
}

/// `field` is NULL for an element, and `at` is then the element itself instead of the owner.
REFL_NOINLINE static char *write_by_rules(refl_writer *w, char *out, const refl_form *form,
                                          const refl_field *field, const char *at)
{
    refl_written_to(w, out);
    return refl_after(w, field ? refl_write_field(w, field, at, NULL)
                               : refl_write_form(w, form, at, NULL));
}

/// There is REFL_ITEM_ROOM at `out`.
REFL_INLINE char *write_value(refl_writer *w, char *out, unsigned shortcut, const refl_form *form,
                              const refl_field *field, const char *owner, const char *at)
{
    char *end = NULL;
    const char *text = NULL;
    switch (shortcut) {
#define LEAF(name)                                 \
    case REFL_LEAF_##name:                         \
        end = put_leaf(out, REFL_LEAF_##name, at); \
        break;
        REFL_EACH_SCALAR_LEAF(LEAF)
#undef LEAF
    case REFL_LEAF_STRING:
        text = refl_load_pointer(at);
        return text ? write_text(w, out, text, strlen(text)) : put_null(out);
    case REFL_QUICK_RANGED:
        end = refl_is_surely_in_range(form, form->bare_leaf, at)
                  ? put_any_leaf(out, form->bare_leaf, at)
                  : NULL;
        break;
    case REFL_QUICK_ENUM:
        end = put_constant(out, form, at);
        break;
    case REFL_QUICK_CHARS:
        if ((text = memchr(at, '\0', form->type->size)))
            return write_text(w, out, at, (size_t)(text - at));
        break;
    case REFL_QUICK_CHILD:
        end = refl_load_pointer(at) ? NULL : put_null(out);
        break;
    case REFL_QUICK_VALUE:
        end = ((const refl_value *)(const void *)at)->kind == REFL_VALUE_NIL ? put_null(out) : NULL;
        break;
    case REFL_QUICK_STRUCT:
        return write_struct(w, out, form, at);
    case REFL_QUICK_ARRAY:
    case REFL_QUICK_SEQUENCE:
        return write_list(w, out, form, at);
    default:
        break;
    }
    return REFL_LIKELY(end) ? end : write_by_rules(w, out, form, field, owner);
}

REFL_INLINE char *write_open(refl_writer *w, char *out, refl_nest *nest)
{
    if (REFL_UNLIKELY(w->depth++ >= w->options.max_depth))
        return refl_fail_too_deep(w->options.max_depth), NULL;
    return put_open(w, out, nest);
}

REFL_INLINE char *write_close(refl_writer *w, char *out, const refl_nest *nest, size_t margin)
{
    w->depth--;
    out = with_room(w, out, REFL_ITEM_ROOM + margin);
    return REFL_LIKELY(out) ? put_close(w, out, nest, margin) : NULL;
}

/* ---- Structs ---- */

typedef enum verdict {
    KEPT,
    LEFT_OUT,
    FAILED
} verdict;

REFL_NOINLINE static verdict judge_by_rules(const refl_field *field, const char *owner)
{
    bool omitted = !refl_property_is_live(field->property, owner);
    if (!omitted && refl_is_omitted(field, owner, NULL, &omitted) != REFL_OK)
        return FAILED;
    return omitted ? LEFT_OUT : KEPT;
}

REFL_INLINE verdict judge(const refl_quick_step *step, const char *owner)
{
    const char *at = owner + step->offset;
    if (step->omission == REFL_OMIT_NEVER)
        return KEPT;
    if (step->omission == REFL_OMIT_NULL)
        return refl_load_pointer(at) ? KEPT : LEFT_OUT;
    if (step->omission == REFL_OMIT_UNFLAGGED)
        return owner[step->flag_offset] ? KEPT : LEFT_OUT;
    if (step->omission == REFL_OMIT_INITIAL)
        return refl_load_integer(step->field->form.bare_leaf, at) != step->initial ? KEPT
                                                                                   : LEFT_OUT;
    return judge_by_rules(step->field, owner);
}

REFL_COLD static char *fail_in_member(const refl_quick_step *step)
{
    refl_error_in_name(step->field->key.text);
    return NULL;
}

REFL_INLINE char *put_key(char *out, const refl_nest *nest, const refl_quick_step *step,
                          size_t margin)
{
    return put_after_key(refl_put_ready(put_gap(out, nest, margin), &step->keys[READY]), margin);
}

/// Writes a member, and those after it that are scalars of the same kind. `*step` ends as the last.
REFL_INLINE char *write_run(refl_writer *w, char *out, unsigned shortcut,
                            const refl_quick_step **step, const char *owner, refl_nest *nest,
                            size_t margin)
{
    for (;; ++*step) {
        const refl_field *field = (*step)->field;
        out = write_value(w, put_key(out, nest, *step, margin), shortcut, &field->form, field,
                          owner, owner + (*step)->offset);
        nest->count++;
        if (shortcut - 1 >= REFL_LEAF_DOUBLE || REFL_UNLIKELY(!out) || !(*step)->repeats)
            return out;
    }
}

REFL_INLINE char *write_any_run(refl_writer *w, char *out, const refl_quick_step **step,
                                const char *owner, refl_nest *nest, size_t margin)
{
    switch ((*step)->shortcut) {
#define RUN(shortcut) \
    case shortcut:    \
        return write_run(w, out, shortcut, step, owner, nest, margin);
#define LEAF(name) RUN(REFL_LEAF_##name)
        REFL_EACH_SCALAR_LEAF(LEAF)
        RUN(REFL_LEAF_STRING)
        RUN(REFL_QUICK_ENUM)
        RUN(REFL_QUICK_STRUCT)
        RUN(REFL_QUICK_SEQUENCE)
#undef LEAF
#undef RUN
    default:
        return write_run(w, out, (*step)->shortcut, step, owner, nest, margin);
    }
}

REFL_INLINE char *write_members(refl_writer *w, char *out, const refl_fields *fields,
                                const char *at, refl_nest *nest, size_t margin)
{
    const refl_quick_steps *steps = fields->steps;
    const size_t room =
        REFL_ITEM_ROOM + REFL_STEPS_IN_ROOM * (REFL_SCALAR_ROOM + steps->longest_key + margin);
    if (REFL_UNLIKELY(fields->migrate)) {
        if (!(out = with_room(w, out, room)))
            return NULL;
        out = put_uint32(put_key(out, nest, steps->first, margin), fields->version);
        nest->count++;
    }
    for (const refl_quick_step *step = steps->fields, *end = steps->end; step < end; step++) {
        if (step->takes_care) {
            if (REFL_UNLIKELY(!(out = with_room(w, out, room))))
                return fail_in_member(step);
            const verdict found = judge(step, at);
            if (REFL_UNLIKELY(found == FAILED))
                return fail_in_member(step);
            if (found == LEFT_OUT)
                continue;
        }
        if (REFL_UNLIKELY(!(out = write_any_run(w, out, &step, at, nest, margin))))
            return fail_in_member(step);
    }
    return write_close(w, out, nest, margin);
}

static char *write_struct(refl_writer *w, char *out, const refl_form *form, const char *at)
{
    refl_nest nest = {.is_map = true, .most = form->fields->steps->count};
    if (!(out = write_open(w, out, &nest)))
        return NULL;
    const size_t margin = margin_of(w);
    return margin == 0 ? write_members(w, out, form->fields, at, &nest, 0)
                       : write_members(w, out, form->fields, at, &nest, margin);
}

/* ---- Lists ---- */

static char *write_list(refl_writer *w, char *out, const refl_form *form, const char *at)
{
    const refl_type *type = form->type;
    const refl_form *element = refl_element_form(form);
    if (REFL_UNLIKELY(!element))
        return NULL;
    refl_nest nest = {.is_terse = element->kind == REFL_FORM_NUMBER, .most = type->length};
    if (form->kind != REFL_FORM_ARRAY && refl_recipe_of(type)->layout == REFL_LAYOUT_VECTOR) {
        nest.most = refl_load_vector(at).count;
        at = refl_load_vector(at).items;
    } else if (form->kind != REFL_FORM_ARRAY) {
        nest.most = refl_storage_length(type, at);
        at = nest.most > 0 ? refl_storage_at(type, form->plan, at, 0) : NULL;
    }
    if (w->sink->bytes && refl_is_byte(element))
        return refl_after(w, w->sink->bytes(refl_from(w, out), at, nest.most));
    if (!(out = write_open(w, out, &nest)))
        return NULL;
    const size_t margin = margin_of(w);
    const size_t size = element->type->size;
    const unsigned shortcut = element->shortcut;
    for (; nest.count < nest.most; nest.count++, at += size) {
        if (REFL_UNLIKELY(!(out = with_room(w, out, REFL_ITEM_ROOM + margin))))
            return NULL;
        out = write_value(w, put_gap(out, &nest, margin), shortcut, element, NULL, at, at);
        if (REFL_UNLIKELY(!out))
            return refl_error_in_index(nest.count), NULL;
    }
    return write_close(w, out, &nest, margin);
}

refl_status QUICK(write)(refl_writer *w, const refl_form *form, const void *at)
{
    char *out = refl_room(w, REFL_ITEM_ROOM);
    if (out)
        out = form->kind == REFL_FORM_STRUCT ? write_struct(w, out, form, at)
                                             : write_list(w, out, form, at);
    return out ? refl_written_to(w, out) : refl_failure();
}
