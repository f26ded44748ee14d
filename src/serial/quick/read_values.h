/// Part of quick/read.h: one value.
#include "serial/quick/reading.h"

static const char *read_struct(refl_reader *r, const refl_form *form, const char *start, char *to);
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

REFL_NOINLINE static const char *take_any_leaf(refl_reader *r, unsigned leaf, const char *at,
                                               char *to)
{
    return take_leaf(r, leaf, at, to);
}

REFL_INLINE const char *take_in_range(refl_reader *r, const refl_form *form, unsigned leaf,
                                      const char *at, char *to, size_t size)
{
    char number[sizeof(uint64_t)];
    const char *stop = take_leaf(r, leaf, at, number);
    if (!stop || !refl_is_surely_in_range(form, leaf, number))
        return NULL;
    refl_store_integer(size, to, refl_load_integer(leaf, number));
    return stop;
}

REFL_NOINLINE static const char *take_any_ranged(refl_reader *r, const refl_form *form,
                                                 const char *at, char *to)
{
    if (form->bare_leaf == REFL_LEAF_DOUBLE)
        return take_in_range(r, form, REFL_LEAF_DOUBLE, at, to, sizeof(double));
    return take_in_range(r, form, form->bare_leaf, at, to, form->type->size);
}

REFL_INLINE const char *take_ranged(refl_reader *r, const refl_form *form, const char *at, char *to)
{
    return form->bare_leaf == REFL_LEAF_INT32
               ? take_in_range(r, form, REFL_LEAF_INT32, at, to, sizeof(int32_t))
               : take_any_ranged(r, form, at, to);
}

REFL_NOINLINE static const char *take_any_constant(refl_reader *r, const refl_form *form,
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

REFL_INLINE const char *take_constant(refl_reader *r, const refl_form *form, const char *at,
                                      char *to)
{
    const refl_quick_names *names = form->names;
    if (!names)
        return take_any_constant(r, form, at, to);
    const refl_string text = guess_text(at);
    const size_t place = refl_guess_index(&names->tables[READY], text);
    const refl_ready *name = &names->names[place][READY];
    // The end is known long before the guess is checked, so what follows goes by that.
    const char *stop = end_of_text(text);
    size_t difference = (size_t)(stop - at) ^ name->length;
    REFL_OPAQUE(difference);
    if (REFL_UNLIKELY(difference || !match_ready(r, name, at)))
        return take_any_constant(r, form, at, to);
    refl_store_integer(form->type->size, to, names->least + place);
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
            at = shortcut == REFL_QUICK_RANGED ? take_any_ranged(r, element, at, to) : NULL;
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
