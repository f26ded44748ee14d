#include "support/random_types.h"
#include "support/testing.h"

#include "core/descriptor.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 4,
    TEXT_SIZE = 64,
};

static refl_value random_text(randomness *r, char *text, size_t size)
{
    static const char *const pieces[] = {"a",
                                         "rope",
                                         " ",
                                         "\"",
                                         "\\",
                                         "/",
                                         "~",
                                         "\n",
                                         "\x01",
                                         ".",
                                         "[0]",
                                         "\xc3\xa9",
                                         "\xe2\x82\xac",
                                         "\xf0\x9f\x8c\xb3",
                                         "twenty bytes of text",
                                         "\xff"};
    size_t length = 0;
    for (size_t left = random_below(r, 6); left > 0; left--) {
        const char *piece = pieces[random_below(r, sizeof pieces / sizeof *pieces - r->saveable)];
        for (const bool fits = length + strlen(piece) < size; fits && *piece; piece++)
            text[length++] = *piece;
    }
    text[length] = '\0';
    return refl_value_of(text);
}

static double random_real(randomness *r, bool is_float, bool finite)
{
    static const double edges[] = {0.0, -0.0, 1.0, 0.1, -1e30, 1e-30, INFINITY, -INFINITY, NAN};
    if (random_below(r, 3) == 0)
        return edges[random_below(r, finite ? 6 : 9 - (size_t)r->saveable)];
    const double fraction = (double)(int64_t)random_bits(r) / 0x1p63;
    const int span = is_float ? 120 : 1000;
    return ldexp(fraction, (int)random_below(r, 2 * (size_t)span) - span);
}

static refl_value random_integer(randomness *r, bool is_signed, unsigned width)
{
    const uint64_t most = UINT64_MAX >> (64 - width) >> is_signed;
    const unsigned shift = (unsigned)random_below(r, 64);
    const uint64_t size = shift < 8 ? most : random_bits(r) >> shift & most;
    return is_signed && random_below(r, 2) ? refl_value_of(-(int64_t)size - 1)
                                           : refl_value_of(size);
}

/// `property` may be NULL.
static refl_value random_scalar(randomness *r, const refl_type *type, const refl_property *property)
{
    const unsigned bits = property ? property->detail.member->bit_width : 0;
    if (property && property->range)
        return refl_value_of(random_below(r, 101));
    if (type->kind == REFL_KIND_FLOAT)
        return refl_value_of(random_real(r, type->size == sizeof(float), false));
    if (type->kind == REFL_KIND_ENUM)
        return refl_value_of(type->constants[random_below(r, type->constant_count)].value);
    if (type->kind == REFL_KIND_FLAGS || type->kind == REFL_KIND_BOOL)
        return refl_value_of(random_below(r, type->kind == REFL_KIND_BOOL ? 2 : 16));
    return random_integer(r, type->kind == REFL_KIND_INT, bits ? bits : (unsigned)type->size * 8);
}

static void fill(randomness *r, refl_ref ref, unsigned depth);

static void fill_struct(randomness *r, refl_ref ref, unsigned depth)
{
    for (size_t i = 0; i < ref.type->property_count; i++) {
        const refl_property *property = &ref.type->properties[i];
        const refl_type *type = refl_property_type(property);
        if ((property->flags & REFL_FLAG_COUNT) || !refl_is_live(ref, property) ||
            random_below(r, 10) == 0)
            continue;
        if (refl_is_scalar(type))
            assert_ok(refl_set(ref, property, random_scalar(r, type, property)));
        else
            fill(r, refl_at(ref, property), depth);
    }
}

static void fill_container(randomness *r, refl_ref ref, unsigned depth)
{
    const size_t length = depth < MAX_DEPTH ? random_below(r, 5 - depth) : 0;
    if (ref.type->kind == REFL_KIND_SEQUENCE)
        assert_ok(refl_resize(ref, "", length));
    for (size_t i = 0; ref.type->kind == REFL_KIND_MAP && i < length; i++) {
        char text[TEXT_SIZE];
        const refl_type *key = refl_key_type(ref.type);
        const refl_value wanted = key->kind == REFL_KIND_STRING ? random_text(r, text, sizeof text)
                                                                : random_scalar(r, key, NULL);
        assert_non_null(refl_put(ref, "", wanted).ptr);
    }
    for (refl_cursor at = refl_iterate(ref, ""); refl_next(&at);)
        fill(r, at.element, depth + (ref.type->kind != REFL_KIND_ARRAY));
}

static void fill_value(randomness *r, refl_value *value, unsigned depth)
{
    char text[TEXT_SIZE];
    const size_t choice = random_below(r, r->saveable ? 8 : 10);
    if (choice == 1)
        assert_ok(refl_value_set(value, (bool)random_below(r, 2)));
    else if (choice == 2 || choice == 3)
        assert_ok(refl_value_set(value, random_integer(r, choice == 2, 64)));
    else if (choice == 4)
        assert_ok(refl_value_set(value, random_real(r, false, r->saveable)));
    else if (choice == 5)
        assert_ok(refl_value_set(value, random_text(r, text, sizeof text)));
    else if (choice == 6 || choice == 7)
        assert_ok(choice == 6 ? refl_value_new_list(value) : refl_value_new_map(value));
    else if (choice == 8)
        assert_ok(refl_value_set(value, refl_typeof(int)));
    else if (choice == 9)
        assert_ok(refl_value_new(value, refl_vector_of(refl_typeof(char *))));
    if (value->kind >= REFL_VALUE_LIST)
        fill(r, value->ref, depth);
}

static void fill_text(randomness *r, refl_ref ref)
{
    char text[TEXT_SIZE];
    const char *constant = random_below(r, 2) ? "borrowed" : NULL;
    if (ref.type->kind == REFL_KIND_CHARS)
        assert_ok(refl_set(ref, "", random_text(r, text, ref.type->size)));
    else if (!(ref.type->flags & REFL_FLAG_OWNED))
        memcpy(ref.ptr, (const void *)&constant, sizeof constant);
    else if (random_below(r, 6) == 0)
        assert_ok(refl_set(ref, "", NULL));
    else
        assert_ok(refl_set(ref, "", random_text(r, text, sizeof text)));
}

static void fill(randomness *r, refl_ref ref, unsigned depth)
{
    assert_non_null(ref.ptr);
    const refl_kind kind = ref.type->kind;
    if (refl_is_scalar(ref.type))
        assert_ok(refl_set(ref, "", random_scalar(r, ref.type, NULL)));
    else if (kind == REFL_KIND_STRING || kind == REFL_KIND_CHARS)
        fill_text(r, ref);
    else if (kind == REFL_KIND_STRUCT)
        fill_struct(r, ref, depth);
    else if (kind == REFL_KIND_VALUE)
        fill_value(r, ref.ptr, depth);
    else if (kind == REFL_KIND_TYPE)
        assert_ok(refl_set(ref, "", random_below(r, 2) ? "int" : "double"));
    else if (kind != REFL_KIND_POINTER)
        fill_container(r, ref, depth);
    else if ((ref.type->flags & REFL_FLAG_OWNED) && depth < MAX_DEPTH && random_below(r, 3) > 0)
        fill(r, refl_emplace(ref, "", NULL), depth + 1);
}

void visit_parts(refl_ref ref, void (*visit)(void *context, refl_ref part), void *context)
{
    const refl_type *type = ref.type;
    visit(context, ref);
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        if (refl_is_live(ref, property) &&
            !(property->flags & (REFL_FLAG_BITS | REFL_FLAG_ACCESSOR)))
            visit_parts(refl_at(ref, property), visit, context);
    }
    if (type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_SEQUENCE ||
        type->kind == REFL_KIND_MAP)
        for (refl_cursor at = refl_iterate(ref, ""); refl_next(&at);)
            visit_parts(at.element, visit, context);
    const bool owns = type->kind == REFL_KIND_VALUE
                          ? ((const refl_value *)ref.ptr)->owned
                          : type->kind == REFL_KIND_POINTER && (type->flags & REFL_FLAG_OWNED);
    if (owns && refl_value_view(ref).kind >= REFL_VALUE_LIST)
        visit_parts(refl_value_view(ref).ref, visit, context);
}

static void collect(void *context, refl_ref part)
{
    parts *all = context;
    if (all->items)
        all->items[all->count] = part;
    all->count++;
}

parts parts_of(refl_ref ref)
{
    parts all = {0};
    visit_parts(ref, collect, &all);
    all = (parts){calloc(all.count + 1, sizeof *all.items), 0};
    assert_non_null(all.items);
    visit_parts(ref, collect, &all);
    return all;
}

/// Comes last, when nothing moves any more. Leaves some references NULL.
static void aim(randomness *r, refl_ref reference, parts all)
{
    static int outside;
    const refl_type *target = refl_element_type(reference.type);
    const size_t start = random_below(r, all.count);
    const size_t choice = random_below(r, 6);
    void *found = choice == 1 && !r->saveable && target == refl_typeof(int) ? &outside : NULL;
    for (size_t i = 0; choice > 1 && !found && i < all.count; i++) {
        const refl_ref part = all.items[(start + i) % all.count];
        if (refl_is_a(part.type, target) && (uintptr_t)part.ptr % target->align == 0)
            found = part.ptr;
    }
    memcpy(reference.ptr, (const void *)&found, sizeof found);
}

refl_ref random_instance(randomness *r, const refl_type *type)
{
    const refl_ref ref = refl_new(type);
    fill(r, ref, 0);
    const parts all = parts_of(ref);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].type->kind == REFL_KIND_POINTER &&
            !(all.items[i].type->flags & REFL_FLAG_OWNED))
            aim(r, all.items[i], all);
    free(all.items);
    return ref;
}
