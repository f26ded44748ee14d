/// Names and values as people read them.
#include "call/inspect/row.h"
#include "value/reference.h"

#include <inttypes.h>
#include <refl/lifetime.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST = sizeof(refl_label) - sizeof "..."
};

void refl_label_append(refl_label *label, const char *text, size_t length)
{
    const size_t used = strlen(label->text);
    const bool is_cut = used >= LONGEST && strcmp(label->text + used - 3, "...") == 0;
    if (is_cut || length == 0)
        return;
    size_t kept = length;
    if (used + length > LONGEST) {
        kept = LONGEST - used;
        for (int back = 0; back < 3 && kept > 0 && (text[kept] & 0xC0) == 0x80; back++)
            kept--;
    }
    memcpy(label->text + used, text, kept);
    const char *ending = kept < length ? "..." : "";
    memcpy(label->text + used + kept, ending, strlen(ending) + 1);
}

void refl_label_add(refl_label *label, const char *text)
{
    refl_label_append(label, text, strlen(text));
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

/// A word ends at an underscore, and before the capitals in `maxSpeed` and `HTTPPort`.
static size_t word_length(const char *word)
{
    size_t length = 1;
    while (word[length] && word[length] != '_' &&
           !(is_upper(word[length]) && (is_lower(word[length - 1]) || is_lower(word[length + 1]))))
        length++;
    return length;
}

static refl_label words_of(const char *name)
{
    const bool mixed = strpbrk(name, "abcdefghijklmnopqrstuvwxyz") != NULL;
    char text[sizeof(refl_label)];
    size_t used = 0;
    for (const char *word = name; *(word += strspn(word, "_")) && used < sizeof text;) {
        const size_t length = word_length(word);
        const bool is_acronym = mixed && length > 1 && is_upper(word[1]);
        if (used > 0)
            text[used++] = ' ';
        for (size_t i = 0; i < length && used < sizeof text; i++, used++) {
            const bool raise = used == 0 && is_lower(word[i]);
            const bool lower = used > 0 && !is_acronym && is_upper(word[i]);
            text[used] = (char)(raise || lower ? word[i] ^ ('a' - 'A') : word[i]);
        }
        word += length;
    }
    refl_label label = {""};
    refl_label_append(&label, used ? text : name, used ? used : strlen(name));
    return label;
}

refl_label refl_label_of(const char *name, const refl_note *notes)
{
    const char *given = refl_note_text(notes, REFL_NOTE_META, "label");
    if (!given)
        return words_of(name ? name : "");
    refl_label label = {""};
    refl_label_add(&label, given);
    return label;
}

/// The length of the whole words that start every constant's name and end none.
static size_t shared_prefix(const refl_type *type)
{
    const char *first = type->constants[0].name;
    size_t length = strlen(first);
    for (size_t i = 0; i < type->constant_count; i++) {
        const char *name = type->constants[i].name;
        size_t same = 0;
        while (same < length && name[same] == first[same] && name[same + 1])
            same++;
        length = same;
    }
    while (length > 0 && first[length - 1] != '_')
        length--;
    return length;
}

refl_label refl_constant_label(const refl_type *type, const refl_constant *constant)
{
    if (!type || !constant || type->constant_count == 0)
        return (refl_label){""};
    const size_t prefix = shared_prefix(type);
    const bool has_prefix = strncmp(constant->name, type->constants[0].name, prefix) == 0;
    return refl_label_of(constant->name + (has_prefix ? prefix : 0), constant->notes);
}

refl_value refl_title_of(refl_ref instance)
{
    static const char names[][6] = {"name", "title", "label"};
    const uint32_t unsuitable = REFL_FLAG_HIDDEN | REFL_FLAG_ACCESSOR | REFL_FLAG_OVERLAPS;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const refl_property *property = refl_find_property(instance.type, names[i]);
        if (!property || (property->flags & unsuitable) || !refl_is_live(instance, property) ||
            (property->kind != REFL_KIND_STRING && property->kind != REFL_KIND_CHARS))
            continue;
        const refl_value title = refl_value_view(refl_at(instance, property));
        if (title.kind == REFL_VALUE_STRING && title.string.length > 0)
            return title;
    }
    return (refl_value){0};
}

static void add_plain(refl_label *label, refl_value value)
{
    char text[32] = "None";
    if (value.kind == REFL_VALUE_STRING) {
        refl_label_append(label, value.string.text, value.string.length);
        return;
    }
    if (value.kind == REFL_VALUE_BOOL)
        snprintf(text, sizeof text, "%s", value.boolean ? "On" : "Off");
    else if (value.kind == REFL_VALUE_INT)
        snprintf(text, sizeof text, "%" PRId64, value.integer);
    else if (value.kind == REFL_VALUE_UINT)
        snprintf(text, sizeof text, "%" PRIu64, value.natural);
    else if (value.kind == REFL_VALUE_FLOAT)
        snprintf(text, sizeof text, "%.6g", value.real);
    refl_label_add(label, value.kind == REFL_VALUE_TYPE ? value.type->name : text);
}

static void add_constants(refl_label *label, const refl_type *type, refl_value value)
{
    const refl_constant *exact = refl_find_constant_by_value(type, value.integer);
    if (exact) {
        *label = refl_constant_label(type, exact);
        return;
    }
    uint64_t left = value.natural;
    for (size_t i = 0; type->kind == REFL_KIND_FLAGS && i < type->constant_count; i++) {
        const uint64_t bits = (uint64_t)type->constants[i].value;
        if (bits == 0 || (left & bits) != bits)
            continue;
        refl_label_add(label, left == value.natural ? "" : ", ");
        refl_label_add(label, refl_constant_label(type, &type->constants[i]).text);
        left &= ~bits;
    }
    if (left == value.natural) {
        add_plain(label, left || type->kind == REFL_KIND_ENUM ? value : (refl_value){0});
    } else if (left) {
        refl_label_add(label, ", ");
        add_plain(label, refl_value_uint(left));
    }
}

static void add_title(refl_label *label, refl_ref instance)
{
    const refl_value title = refl_title_of(instance);
    add_plain(label, title.kind == REFL_VALUE_NIL ? refl_value_type(instance.type) : title);
}

/// Only a reference to an object is known to be safe to read through.
static void add_reference(refl_label *label, refl_ref holder)
{
    const refl_ref target =
        holder.type->kind == REFL_KIND_VALUE
            ? ((const refl_value *)holder.ptr)->ref
            : (refl_ref){refl_recipe_of(holder.type)->element, refl_load_pointer(holder.ptr)};
    if (!target.ptr || !target.type) {
        add_plain(label, (refl_value){0});
    } else if (target.type->flags & REFL_FLAG_IDENTITY) {
        add_title(label, refl_real(target));
    } else {
        char address[32];
        snprintf(address, sizeof address, " at 0x%" PRIxPTR, (uintptr_t)target.ptr);
        refl_label_add(label, target.type->name);
        refl_label_add(label, address);
    }
}

static void add_color(refl_label *label, const refl_row *row)
{
    float rgba[4] = {0};
    refl_row_color(row, rgba);
    refl_label_add(label, "#");
    for (size_t i = 0; i < row->length; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02X", refl_color_byte(rgba[i]));
        refl_label_add(label, digits);
    }
}

refl_label refl_row_text(const refl_row *row)
{
    refl_label label = {""};
    if (!row)
        return label;
    if (row->problem) {
        refl_label_add(&label, row->problem);
    } else if (row->widget == REFL_WIDGET_LABEL) {
        refl_label_add(&label, row->ref.type->name);
    } else if (row->widget == REFL_WIDGET_COLOR) {
        add_color(&label, row);
    } else if (row->widget == REFL_WIDGET_REFERENCE) {
        add_reference(&label, row->ref);
    } else if (row->ref.type->kind == REFL_KIND_STRUCT) {
        add_title(&label, row->ref);
    } else if (refl_row_has_parts(row)) {
        add_plain(&label, refl_value_uint(row->length));
        refl_label_add(&label, row->length == 1 ? " item" : " items");
    } else if (refl_is_enum(row->ref.type)) {
        add_constants(&label, row->ref.type, refl_value_view(row->ref));
    } else {
        add_plain(&label, refl_value_view(row->ref));
        if (row->unit && refl_is_number_type(row->ref.type)) {
            refl_label_add(&label, strcmp(row->unit, "\xC2\xB0") == 0 ? "" : " "); // degrees
            refl_label_add(&label, row->unit);
        }
    }
    return label;
}
