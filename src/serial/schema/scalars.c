/// The schemas of numbers, enums and flags, as values and as the keys of maps.
#include "core/bits.h"
#include "core/builtin.h"
#include "serial/document.h"
#include "serial/schema/schema.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_COMBINATIONS = 256 // of flags, that are listed one by one
};

/// The least number that rounds to infinity as a float.
static const double float_overflow = 0x1.ffffffp127;

/* ---- What the reader's own checks say of a number ---- */

static bool has_bits(refl_slot slot)
{
    return slot.property && (slot.property->flags & REFL_FLAG_BITS);
}

/// These checks record errors, so after a failure they must not run.
static bool fits(const refl_schema *s, refl_slot slot, refl_number number, refl_scalar *scalar)
{
    return s->status == REFL_OK &&
           refl_number_try_store(slot.form->type->detail.tag, scalar, number) &&
           (!has_bits(slot) || refl_bits_check(slot.property, number) == REFL_OK);
}

static bool accepts(const refl_schema *s, refl_slot slot, refl_number number)
{
    refl_scalar scalar = {0};
    return fits(s, slot, number, &scalar) && refl_check_scalar(slot.form, &scalar) == REFL_OK;
}

/* ---- Numbers ---- */

uint64_t refl_schema_most(unsigned tag)
{
    return UINT64_MAX >> (64 - 8 * refl_builtin(tag)->size) >> refl_tag_is_signed(tag);
}

static bool is_less(refl_number a, refl_number b)
{
    return !refl_number_at_most(b, a);
}

/// A range keeps its zero as a real, for the sake of the sign.
static refl_number plain(refl_number bound)
{
    return bound.kind == REFL_NUMBER_REAL && bound.real == 0 ? refl_number_of_int(0) : bound;
}

/// A bound that is no integer, such as 2.5, is as good in a schema as it is in a range.
static void put_integer_bounds(refl_schema *s, refl_slot slot, refl_number low, refl_number high)
{
    const refl_bounds *range = (const refl_bounds *)slot.form->range;
    refl_schema_put(s, "'type':'integer','minimum':%n,'maximum':%n,",
                    range && is_less(low, range->low) ? plain(range->low) : low,
                    range && is_less(range->high, high) ? plain(range->high) : high);
}

static void put_integer(refl_schema *s, refl_slot slot)
{
    const unsigned tag = slot.form->type->detail.tag;
    if (tag == REFL_TAG_CHAR && !has_bits(slot)) { // see refl_store_foreign_char
        put_integer_bounds(s, slot, refl_number_of_int(INT8_MIN), refl_number_of_uint(UINT8_MAX));
        return;
    }
    const bool is_signed = refl_tag_is_signed(tag);
    const uint64_t most =
        has_bits(slot) ? UINT64_MAX >> (64 - slot.property->detail.member->bit_width) >> is_signed
                       : refl_schema_most(tag);
    put_integer_bounds(s, slot, refl_number_of_int(is_signed ? (int64_t)~most : 0),
                       refl_number_of_uint(most));
}

/// The float nearest to a bound is in range, though its text may lie just outside.
static void put_real_bound(refl_schema *s, refl_slot slot, double bound, bool is_upper)
{
    const bool is_single = slot.form->type->detail.tag == REFL_TAG_FLOAT;
    const double sign = is_upper ? 1 : -1;
    if (is_single && bound * sign >= FLT_MAX) {
        refl_schema_put(s, is_upper ? "'exclusiveMaximum':%n," : "'exclusiveMinimum':%n,",
                        refl_number_of_real(sign * float_overflow));
        return;
    }
    const double nearest = is_single ? refl_float_as_written((float)bound) : bound;
    const double widest = nearest * sign > bound * sign ? nearest : bound;
    const double finite = isinf(widest) ? (widest > 0 ? DBL_MAX : -DBL_MAX) : widest;
    refl_schema_put(s, is_upper ? "'maximum':%n," : "'minimum':%n,", refl_number_of_real(finite));
}

static void put_real(refl_schema *s, refl_slot slot)
{
    const refl_range *range = slot.form->range;
    refl_schema_put(s, "'type':'number',");
    put_real_bound(s, slot, range ? range->minimum : -HUGE_VAL, false);
    put_real_bound(s, slot, range ? range->maximum : HUGE_VAL, true);
}

/// Lists what is accepted although it lies outside the bounds, as a fixed array's initial zero is.
static size_t list_exceptions(const refl_schema *s, refl_slot slot, refl_number exceptions[3])
{
    const refl_range *range = slot.form->range;
    const unsigned tag = slot.form->type->detail.tag;
    const refl_scalar zero = {0};
    size_t count = 0;
    if (!range || s->status != REFL_OK)
        return 0;
    if (!refl_in_range(range, tag, &zero) && accepts(s, slot, refl_number_of_int(0)))
        exceptions[count++] = refl_number_of_int(0);
    for (int sign = -1; refl_tag_is_real(tag) && sign <= 1; sign += 2)
        if (accepts(s, slot, refl_number_of_real(sign * HUGE_VAL)))
            exceptions[count++] = refl_number_of_real(sign * HUGE_VAL);
    return count;
}

static void put_number(refl_schema *s, refl_slot slot)
{
    const unsigned tag = slot.form->type->detail.tag;
    const bool is_real = refl_tag_is_real(tag);
    const bool takes_any = is_real && !slot.form->range;
    // No pattern can hold hexadecimal text to a range, and only a long double is written so.
    const bool takes_hex = takes_any || tag == REFL_TAG_LDOUBLE;
    refl_number exceptions[3];
    const size_t count = list_exceptions(s, slot, exceptions);
    const bool has_choice = takes_hex || count > 0;
    refl_schema_put(s, has_choice ? "'anyOf':[{" : "");
    (is_real ? put_real : put_integer)(s, slot);
    refl_schema_put(s, has_choice ? "}," : "");
    for (size_t i = 0; i < count; i++)
        refl_schema_put(s, "{'const':%n},", exceptions[i]);
    if (takes_any)
        refl_schema_put(s, "{'enum':['NaN','Infinity','-Infinity']},");
    if (takes_hex)
        refl_schema_put(s, "{'type':'string','pattern':'^-?0x1[.][0-9a-f]*p[-+]?[0-9]+$'},");
    refl_schema_put(s, has_choice ? "]," : "");
}

/* ---- Enums and flags ---- */

/// Puts `current` with a constant's name in files, and `former` with each that it once had.
static void put_names(refl_schema *s, const refl_constant *constant, const char *current,
                      const char *former)
{
    refl_schema_put(s, current, refl_file_name(constant->notes, constant->name));
    for (const refl_note *note = constant->notes; (note = refl_note_find(note, REFL_NOTE_FORMERLY));
         note = note->next)
        refl_schema_put(s, former, note->text);
}

void refl_schema_spellings(refl_schema *s, const refl_form *form, int64_t value)
{
    const refl_type *type = form->type;
    if (form->kind == REFL_FORM_BOOL) {
        refl_schema_put(s, value ? "true," : "false,");
        return;
    }
    for (size_t i = 0; i < type->constant_count; i++)
        if (type->constants[i].value == value)
            put_names(s, &type->constants[i], "%s,", "%s,");
    refl_schema_put(s, "%n,", refl_number_of_constant(type, value));
}

/// A range is for flags together, so it rules out none of them alone.
static bool is_usable(const refl_schema *s, refl_slot slot, const refl_constant *constant)
{
    const refl_number number = refl_number_of_constant(slot.form->type, constant->value);
    return slot.form->type->kind == REFL_KIND_FLAGS ? fits(s, slot, number, &(refl_scalar){0})
                                                    : accepts(s, slot, number);
}

static void put_constants(refl_schema *s, refl_slot slot)
{
    const refl_type *type = slot.form->type;
    for (size_t i = 0; i < type->constant_count; i++) {
        const refl_constant *constant = &type->constants[i];
        if (!is_usable(s, slot, constant))
            continue;
        refl_schema_put(s, "{");
        refl_schema_doc(s, constant->notes);
        put_names(s, constant, "'const':%s},", "{'const':%s,'deprecated':true},");
    }
}

/// Text such as `A|B`. Each name is followed by a bar and another, or by the end.
static void put_joined_flags(refl_schema *s, refl_slot slot)
{
    const refl_type *type = slot.form->type;
    refl_schema_put(s, "{'type':'string','pattern':'^( *((?!)");
    for (size_t i = 0; i < type->constant_count; i++)
        if (is_usable(s, slot, &type->constants[i]))
            put_names(s, &type->constants[i], "|%p", "|%p");
    refl_schema_put(s, ") *([|](?!$)|$))*$'},");
}

static void put_if_accepted(refl_schema *s, refl_slot slot, int64_t value, const char *format)
{
    const refl_number number = refl_number_of_constant(slot.form->type, value);
    if (accepts(s, slot, number))
        refl_schema_put(s, format, number);
}

static void put_enum_numbers(refl_schema *s, refl_slot slot, bool as_keys)
{
    const refl_type *type = slot.form->type;
    const char *format = as_keys ? "'%n'," : "%n,";
    refl_schema_put(s, "{'enum':[");
    if (!refl_find_constant_by_value(type, 0))
        put_if_accepted(s, slot, 0, format);
    for (const refl_constant *at = type->constants; at < type->constants + type->constant_count;
         at++)
        if (refl_find_constant_by_value(type, at->value) == at)
            put_if_accepted(s, slot, at->value, format);
    refl_schema_put(s, "]},");
}

static void put_flag_numbers(refl_schema *s, refl_slot slot, bool as_keys)
{
    const refl_type *type = slot.form->type;
    uint64_t all = 0;
    size_t combinations = 1;
    for (size_t i = 0; i < type->constant_count; i++)
        if (is_usable(s, slot, &type->constants[i]))
            all |= (uint64_t)type->constants[i].value;
    for (uint64_t rest = all; rest && combinations <= MOST_COMBINATIONS; rest &= rest - 1)
        combinations *= 2;
    const refl_number most = refl_number_of_constant(type, (int64_t)all);
    refl_schema_put(s, "{");
    if (combinations <= MOST_COMBINATIONS) {
        refl_schema_put(s, "'enum':[");
        uint64_t bits = 0;
        for (size_t i = 0; i < combinations; i++, bits = (bits - all) & all)
            put_if_accepted(s, slot, (int64_t)bits, as_keys ? "'%n'," : "%n,");
        refl_schema_put(s, "],");
    } else if (as_keys) {
        refl_schema_put(s, "'pattern':'^(0|-?[1-9][0-9]*)$',");
    } else if (is_less(most, refl_number_of_int(0))) {
        put_integer(s, slot);
    } else {
        put_integer_bounds(s, slot, refl_number_of_int(0), most);
        refl_schema_put(
            s, slot.form->range && accepts(s, slot, refl_number_of_int(0)) ? "},{'const':0," : "");
    }
    refl_schema_put(s, "},");
}

static void put_enum(refl_schema *s, refl_slot slot, bool as_keys)
{
    const bool is_flags = slot.form->type->kind == REFL_KIND_FLAGS;
    refl_schema_put(s, "'anyOf':[");
    if (is_flags && !as_keys) {
        refl_schema_put(s, "{'type':'array','items':{'anyOf':[");
        put_constants(s, slot);
        put_joined_flags(s, slot);
        refl_schema_put(s, "]}},");
    }
    // A codec is not used for keys, which are then only numbers.
    if (slot.form->kind == REFL_FORM_ENUM)
        (is_flags ? put_joined_flags : put_constants)(s, slot);
    (is_flags ? put_flag_numbers : put_enum_numbers)(s, slot, as_keys);
    refl_schema_put(s, "],");
}

void refl_schema_scalar(refl_schema *s, refl_slot slot)
{
    if (slot.form->kind == REFL_FORM_BOOL)
        refl_schema_put(s, "'type':'boolean',");
    else if (slot.form->kind == REFL_FORM_ENUM)
        put_enum(s, slot, false);
    else
        put_number(s, slot);
}

/* ---- Keys ---- */

/// A pattern for 1 to `most`, which has three digits or more: the shorter numbers, those that
/// first fall below it at each digit, and itself.
static void put_pattern_up_to(refl_schema *s, uint64_t most)
{
    const refl_number_label label = refl_label_number(refl_number_of_uint(most));
    const size_t length = strlen(label.text);
    char start[sizeof label.text] = "";
    refl_schema_put(s, "([1-9][0-9]{0,%z}", length - 2);
    for (size_t i = 0; i < length; i++) {
        const size_t least = i == 0, digit = (size_t)(label.text[i] - '0');
        if (digit > least)
            refl_schema_put(s, "|%r[%z-%z][0-9]{%z}", start, least, digit - 1, length - i - 1);
        start[i] = label.text[i];
    }
    refl_schema_put(s, "|%r)", start);
}

void refl_schema_number_keys(refl_schema *s, const refl_form *key)
{
    const unsigned tag = key->type->detail.tag;
    if (refl_is_enum(key->type)) {
        put_enum(s, (refl_slot){.form = key}, true);
        return;
    }
    refl_schema_put(s, "'pattern':'^(0|");
    const bool is_char = tag == REFL_TAG_CHAR;
    put_pattern_up_to(s, refl_schema_most(is_char ? REFL_TAG_UCHAR : tag));
    if (is_char || refl_tag_is_signed(tag)) {
        refl_schema_put(s, "|-");
        put_pattern_up_to(s, refl_schema_most(is_char ? REFL_TAG_SCHAR : tag) + 1);
    }
    refl_schema_put(s, ")$',");
}
